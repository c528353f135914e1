// WebGPU's flags for the usage of a buffer.
const MAP_READ = 1, COPY_SRC = 4, COPY_DST = 8, UNIFORM = 64, STORAGE = 128;

class Device {
  constructor(native) {
    if (!native?.createComputePipeline) {
      throw fault("type", {who: "useDevice", wanted: "a GPUDevice", given: described(native)});
    }
    this.native = native;
    this.pipelines = new Map();
    this.stores = new Map();
    native.lost.then(info => { this.loss = info.message || info.reason; });
  }

  limit(name) {
    const most = name === "maxStorageBufferBindingSize" ? RULES.BUFFER_LIMIT : Infinity;
    return Math.min(this.native.limits[name], most);
  }

  require(who, limit, needed) {
    const offered = this.limit(limit);
    if (needed > offered) throw fault("limit", {who, limit, needed, offered});
  }

  /** The first feature that a variant needs and cannot have. */
  lacking({features, languageFeatures, entryPoints: [{subgroupSize}]}) {
    const {subgroupMinSize, subgroupMaxSize} = this.native.adapterInfo ?? {};
    if (subgroupSize && (subgroupMinSize !== subgroupSize || subgroupMaxSize !== subgroupSize)) {
      return `subgroups of ${subgroupSize} lanes`;
    }
    const language = globalThis.navigator?.gpu?.wgslLanguageFeatures;
    return features.find(each => !this.native.features.has(each))
      ?? languageFeatures.find(each => language?.has(each) === false);
  }

  newBuffer(who, bytes, unit = RULES.BLOCK) {
    const size = roundUp(Math.max(bytes, 1), unit);
    this.require(who, "maxBufferSize", size);
    return this.native.createBuffer({size, usage: STORAGE | COPY_SRC | COPY_DST});
  }

  /** WebGPU copies whole words, so zeros fill the last. */
  write(buffer, offset, bytes) {
    const whole = bytes.length - bytes.length % 4, last = new Uint8Array(4);
    this.native.queue.writeBuffer(buffer, offset, bytes, 0, whole);
    last.set(bytes.subarray(whole));
    if (whole < bytes.length) this.native.queue.writeBuffer(buffer, offset + whole, last);
  }

  /** `copy` records the command that fills a buffer of `size` bytes, which are then read. */
  async fetch(size, copy) {
    const staging = this.native.createBuffer({size: roundUp(size, 4), usage: MAP_READ | COPY_DST});
    try {
      const encoder = this.native.createCommandEncoder();
      copy(encoder, staging);
      this.native.queue.submit([encoder.finish()]);
      await staging.mapAsync(MAP_READ);
      return new Uint8Array(staging.getMappedRange().slice(0, size));
    } finally {
      staging.destroy();
    }
  }

  read(buffer, offset, size) {
    return this.fetch(size, (encoder, to) => encoder.copyBufferToBuffer(buffer, offset, to, 0, to.size));
  }

  /** WebGPU reports most errors to no one unless it is asked. `work` must not wait before its end. */
  async watch(who, work) {
    const filters = ["validation", "out-of-memory", "internal"];
    filters.forEach(filter => this.native.pushErrorScope(filter));
    const outcome = new Promise(resolve => resolve(work()));
    const scopes = filters.map(() => this.native.popErrorScope());
    const [result, ...errors] = await Promise.allSettled([outcome, ...scopes]);
    if ([TypeError, RangeError, DeviceError].some(kind => result.reason instanceof kind)) {
      throw result.reason;
    }
    const error = errors.find(each => each.value)?.value ?? result.reason;
    if (error && !this.loss) await new Promise(resolve => setTimeout(resolve));
    if (this.loss) {
      if (this.isShared) current = undefined;
      throw fault("lost", {cause: this.loss});
    }
    if (error) throw fault("refused", {who, cause: error.message});
    return result.value;
  }
}

let current, queue = Promise.resolve();

/** Calls run one after the other, so none need be awaited before the next is made. */
function inTurn(work) {
  const chosen = current;
  const result = queue.then(async () => work(chosen ?? (current ??= await requestDevice())));
  queue = result.then(() => {}, () => {});
  return result.finally(() => {});  // So that a failure which the caller ignores is reported.
}

async function requestDevice() {
  const gpu = globalThis.navigator?.gpu;
  const adapter = await gpu?.requestAdapter({powerPreference: "high-performance"});
  if (!adapter) {
    const cause = gpu ? "the browser offers none" : "navigator.gpu needs https or localhost";
    throw fault("no adapter", {cause});
  }
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === "number") requiredLimits[name] = adapter.limits[name];
  }
  const requiredFeatures = RULES.WANTED_FEATURES.filter(each => adapter.features.has(each));
  const native = await adapter.requestDevice({requiredFeatures, requiredLimits});
  return Object.assign(new Device(native), {isShared: true});
}

/** From now on, run on a device of your own. */
export function useDevice(device) {
  if (current?.native !== device) current = new Device(device);
}

/** The device that kernels run on, for making buffers and textures of your own. */
export function getDevice() {
  return inTurn(device => device.native);
}
