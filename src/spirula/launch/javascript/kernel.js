/** A `local` pointer argument, to so many bytes of memory that each group has for itself. */
export class LocalMemory {
  constructor(byteLength) {
    this.byteLength = byteCount("LocalMemory", byteLength, 1);
  }

  get [Symbol.toStringTag]() {
    return "LocalMemory";
  }
}

function byteCount(who, given, least) {
  if (!Number.isInteger(given)) throw fault("type", {who, wanted: "a number of bytes", given});
  if (given < least || given > RULES.BUFFER_LIMIT) {
    throw fault("value", {who, wanted: `${least} to ${RULES.BUFFER_LIMIT} bytes`, given});
  }
  return given;
}

const RANGE_OPTIONS = ["globalSize", "localSize", "globalOffset", "grid", "block", "shared", "print"];

/** One call of a kernel. Its `variants` stand in the order of choice. */
class Call {
  constructor(device, {name, variants}, given) {
    const who = this.who = `'${name}'`;
    this.device = device;
    this.variants = variants.filter(each => !device.lacking(each.reflection));
    if (!this.variants.length) {
      throw fault("feature", {who, feature: device.lacking(variants.at(-1).reflection)});
    }
    const {reflection} = this.variants[0], [entry] = reflection.entryPoints;
    const options = given.at(-1), keys = classOf(options) === "Object" ? Object.keys(options) : [];
    if (!keys.some(key => RANGE_OPTIONS.includes(key))) throw fault("no range", {who});
    checkKeys(who, options, RANGE_OPTIONS);
    this.print = options.print ?? (text => console.log(text.replace(/\n$/, "")));
    this.check(reflection, given.slice(0, -1));
    this.range = new LaunchRange(who, reflection, device, options);
    if (hasOpenSize(reflection)) {
      entry.workgroupSizeOverrides.forEach(
        (ids, at) => ids.forEach(id => { this.constants[id] = this.range.local[at]; }));
    }
    if ("dynamicSharedOverride" in entry && options.shared == null) throw fault("no shared", {who});
    this.constants[entry.workDimOverride] = this.range.dimensions;
    this.constants[entry.dynamicSharedOverride] = byteCount("shared", options.shared ?? 0, 0) || 1;
    delete this.constants[undefined];
  }

  check({entryPoints: [entry], bindings}, given) {
    const names = entry.arguments.map(({source}, at) => source.name || `#${at}`);
    if (given.length !== names.length) {
      const words = {wanted: names.length, names: names.join(", "), given: given.length};
      throw fault("count", {who: this.who, ...words});
    }
    this.values = new Uint8Array(bindings.find(each => each.source.kind === "values")?.source.size ?? 0);
    this.spans = [];
    this.images = new Map();
    // By the id of each override; undefined stands for one that the kernel lacks.
    this.constants = {};
    entry.arguments.forEach((argument, at) => {
      const who = `the parameter '${names[at]}' of ${this.who}`, value = given[at];
      const binding = bindings.find(each => each.binding === argument.binding);
      if (argument.kind === "buffer") {
        this.spans.push(takeSpan(who, at, argument, binding, value));
      } else if (argument.kind === "value") {
        pack(who, argument.type, value, this.values.subarray(argument.offset));
      } else if (argument.kind === "image") {
        this.images.set(at, new KernelImage(who, this.device, binding, value));
        Object.assign(this.constants, this.images.get(at).constants(argument));
      } else if (argument.kind === "sampler") {
        this.constants[argument.override] = samplerFlags(who, value);
      } else if (classOf(value) === "LocalMemory") {  // It may be another module's, or minified.
        this.constants[argument.override] = value.byteLength;
      } else {
        throw fault("type", {who, wanted: "a LocalMemory", given: described(value)});
      }
    });
  }

  /** The first variant that binds each region once, and no more buffers than the device can. */
  choose(regions) {
    const fitting = this.variants.filter(({reflection: {entryPoints: [entry]}}) => regions.every(
      ({spans}) => new Set(spans.map(span => entry.arguments[span.position].binding)).size === 1));
    const limit = "maxStorageBuffersPerShaderStage";
    const variant = fitting.find(({reflection: {bindings}}) =>
      bindings.filter(each => each.layout.buffer?.type.includes("storage")).length <= this.device.limit(limit));
    if (!fitting.length) throw fault("overlap", regions.find(each => each.spans.length > 1).spans[1]);
    return variant ?? fitting[0];
  }

  async run() {
    const {device, who} = this, made = [];
    if (!this.range.dispatches.length) return;
    const regions = findRegions(this.spans), variant = this.choose(regions);
    const pipeline = await device.watch(who, () => {
      if (!device.pipelines.has(variant)) device.pipelines.set(variant, new Pipelines(who, device, variant));
      return device.pipelines.get(variant).pipeline(this.constants);
    });
    const pipelines = device.pipelines.get(variant);
    try {
      const [stores, output] = await device.watch(
        who, () => Promise.all([this.launch(pipelines, pipeline, regions, made), pipelines.output?.read()]));
      stores.forEach(store => store());
      if (output?.text) this.print(output.text);
      if (output?.error) throw output.error;
    } finally {
      made.forEach(each => each.destroy());
    }
  }

  /** Gives the functions that store what was read back. `made` collects what must be destroyed. */
  launch(pipelines, pipeline, regions, made) {
    const {device} = this, {queue} = device.native, {dispatches} = this.range;
    const [{arguments: described}] = pipelines.reflection.entryPoints;
    const numberOf = region => described[region.spans[0].position].binding;
    const bindings = [...new Set(regions.map(numberOf))].map(
      number => [number, new Binding(device, regions.filter(each => numberOf(each) === number))]);

    const resources = new Map(pipelines.resources);
    const parameters = new Uint32Array(pipelines.launch.size / 4);
    for (const [number, binding] of bindings) {
      if (binding.isCopy) made.push(binding.buffer = device.newBuffer(binding.who, binding.size));
      resources.set(number, binding.buffer);
      for (const [at, start] of binding.starts()) {
        if ("startOffset" in described[at]) parameters[described[at].startOffset / 4] = start;
      }
    }
    for (const [at, image] of this.images) resources.set(described[at].binding, image.resource(made));
    const group = pipelines.group(0, resources);
    if (pipelines.values) queue.writeBuffer(pipelines.values, 0, this.values);

    const copies = bindings.map(([, binding]) => binding).filter(binding => binding.isCopy);
    for (const dispatch of dispatches) {
      parameters.set(dispatch.head);
      queue.writeBuffer(pipelines.launch, 0, parameters);
      const encoder = device.native.createCommandEncoder();
      if (dispatch === dispatches[0]) copies.forEach(binding => binding.copyIn(encoder));
      const commands = encoder.beginComputePass();
      commands.setPipeline(pipeline);
      commands.setBindGroup(0, group);
      commands.setBindGroup(1, pipelines.launchGroup);
      commands.dispatchWorkgroups(...dispatch.groups);
      commands.end();
      if (dispatch === dispatches.at(-1)) copies.forEach(binding => binding.copyOut(encoder));
      queue.submit([encoder.finish()]);
    }
    return Promise.all([...copies, ...this.images.values()].flatMap(each => each.readBack()));
  }
}

const copyArrays = value => Array.isArray(value) ? value.map(copyArrays) : value;

/** A call waits for its turn, and meanwhile the caller may change its arrays and objects. */
function snapshot(value) {
  if (value?.constructor !== Object) return copyArrays(value);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyArrays(each)]));
}

/** Every kernel, by its name in the source. */
export const kernels = Object.freeze(Object.fromEntries(KERNELS.map(kernel => [kernel.name, (...given) => {
  const copies = given.map(snapshot);
  return inTurn(device => new Call(device, kernel, copies).run());
}])));
