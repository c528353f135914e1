/** The buffer of some program-scope variables, by its position in STORES. */
function storeBuffer(device, position) {
  if (!device.stores.has(position)) {
    const {size, initializer} = STORES[position];
    const buffer = device.newBuffer("a program-scope variable", size);
    const digits = initializer?.match(/../g) ?? [];
    device.write(buffer, 0, Uint8Array.from(digits, pair => parseInt(pair, 16)));
    device.stores.set(position, buffer);
  }
  return device.stores.get(position);
}

/** WebGPU copies whole words, so this reads all that hold the variable's bytes. */
async function withVariable(device, name, array) {
  const who = `the variable '${name}'`;
  const all = STORES.flatMap((source, position) =>
    source.kind === "tables" ? [] : (source.variables ?? [source]).map(each => ({...each, position})));
  const {position, offset = 0, size} = all.find(each => each.name === name) ?? {};
  if (position === undefined) {
    throw fault("value", {who: "a variable", wanted: `one of: ${all.map(each => each.name).join(", ")}`, given: name});
  }
  checkBytes(who, array);
  if (array.byteLength > size) throw fault("value", {who, wanted: `${size} bytes`, given: array.byteLength});
  const start = offset - offset % 4, length = roundUp(offset % 4 + array.byteLength, 4);
  const words = await device.watch(who, () => device.read(storeBuffer(device, position), start, length));
  const bytes = words.subarray(offset % 4, offset % 4 + array.byteLength);
  const store = () => device.watch(who, () => device.write(storeBuffer(device, position), start, words));
  return {bytes, store};
}

/** Fill a typed array from a program-scope variable, and return it. */
export function readVariable(name, array) {
  return inTurn(async device => {
    const {bytes} = await withVariable(device, name, array);
    bytesOf(array).set(bytes);
    return array;
  });
}

/** Fill a program-scope variable, which all the kernels share, from a typed array. */
export function writeVariable(name, array) {
  return inTurn(async device => {
    const {bytes, store} = await withVariable(device, name, array);
    bytes.set(bytesOf(array));
    await store();
  });
}
