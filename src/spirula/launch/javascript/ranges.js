const AXES = [0, 1, 2];
const inThree = (given, filler) => AXES.map(at => given[at] ?? filler);

/** A number stands for an array of one. */
function sizes(who, name, given, least) {
  if (given == null) return undefined;
  const found = typeof given === "object" ? Array.from(given) : [given];
  const wanted = `one to three whole numbers from ${least} on`;
  const words = {who: `${name} of ${who}`, wanted, given: String(given)};
  if (!found.every(Number.isInteger)) throw fault("type", words);
  if (found.length < 1 || found.length > 3 || Math.min(...found) < least) throw fault("value", words);
  return found;
}

class LaunchRange {
  constructor(who, reflection, device, options) {
    let size = sizes(who, "globalSize", options.globalSize, 0);
    let local = sizes(who, "localSize", options.localSize, 1);
    let offset = sizes(who, "globalOffset", options.globalOffset, 0);
    const grid = sizes(who, "grid", options.grid, 0), block = sizes(who, "block", options.block, 1);
    if (grid && block && !size && !local) {
      this.dimensions = Math.max(grid.length, block.length);
      local = inThree(block, 1);
      size = inThree(grid, 1).map((count, at) => count * local[at]);
    } else if (size && !grid && !block) {
      this.dimensions = size.length;
      for (const [name, other] of [["localSize", local], ["globalOffset", offset]]) {
        if (other && other.length !== size.length) throw fault("dimensions", {who, name});
      }
    } else {
      throw fault("no range", {who});
    }
    size = inThree(size, 1);
    offset = inThree(offset ?? [], 0);
    if (AXES.some(at => Math.max(size[at], size[at] + offset[at] - 1) >= RULES.ID_LIMIT)) {
      throw fault("range", {who});
    }
    this.local = localSize(who, reflection, device, size, local && inThree(local, 1));
    const groups = AXES.map(at => Math.ceil(size[at] / this.local[at]));
    const most = device.limit("maxComputeWorkgroupsPerDimension");
    const [xs, ys, zs] = groups.map(n => Array.from({length: Math.ceil(n / most)}, (_, at) => at * most));
    // For each dispatch: the start of its launch parameters, and its number of groups.
    this.dispatches = xs.flatMap(x => ys.flatMap(y => zs.map(z => [x, y, z]))).map(first => ({
      head: [offset, size, groups, first].flatMap(three => [...three, 0]),
      groups: AXES.map(at => Math.min(most, groups[at] - first[at])),
    }));
  }
}

/** Whether the host chooses the size of a group. */
function hasOpenSize({entryPoints: [entry], overrides}) {
  return overrides.some(each => each.required && entry.workgroupSizeOverrides?.[0].includes(each.id));
}

function localSize(who, reflection, device, size, given) {
  const [entry] = reflection.entryPoints, text = three => three.join(" x ");
  const mustDivide = given || entry.usesGroups;
  let local = given;
  if (!hasOpenSize(reflection)) {
    local = entry.workgroupSize;
    if (given && text(given) !== text(local)) {
      throw fault("required size", {who, wanted: text(local), given: text(given)});
    }
  } else if (!local) {
    const room = Math.min(RULES.GROUP_SIZE, device.limit("maxComputeInvocationsPerWorkgroup"));
    const most = [..."XYZ"].map(axis => device.limit(`maxComputeWorkgroupSize${axis}`));
    local = (mustDivide ? dividing : covering)(size, room, most);
  }
  if (mustDivide && AXES.some(at => size[at] % local[at])) {
    throw fault("partial group", {who, local: text(local), size: text(size)});
  }
  return local;
}

/** The largest divisor of each size in turn. */
function dividing(size, room, most) {
  return AXES.map(at => {
    let count = Math.min(room, most[at]);
    while (size[at] % count) count--;
    room = Math.floor(room / count);
    return count;
  });
}

/** Powers of two, so that all large launches of a kernel share one pipeline. */
function covering(size, room, most) {
  const local = [1, 1, 1];
  for (let step = 0; step < 3 * Math.log2(RULES.GROUP_SIZE); step++) {
    const at = step % 3;
    if (room > 1 && local[at] < size[at] && 2 * local[at] <= most[at]) {
      local[at] *= 2;
      room >>= 1;
    }
  }
  return local;
}
