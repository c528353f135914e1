/** The device lacks what a launch needs, or is lost. */
export class DeviceError extends Error {
  name = "DeviceError";
}

/** An assertion failed in a kernel that ran. */
export class KernelError extends Error {
  name = "KernelError";
}

function fault(name, words) {
  const [kind, ...texts] = RULES.FAULTS[name];
  const way = RULES.WAYS_OUT[words.limit] ?? RULES.WAYS_OUT[""];
  const message = texts.join("; ")
    .replace(/_([a-z])/g, (_, letter) => letter.toUpperCase())
    .replace(/\{(\w+)\}/g, (_, key) => ({way, ...words})[key]);
  return new {type: TypeError, value: RangeError, device: DeviceError, kernel: KernelError}[kind](message);
}

const roundUp = (size, multiple) => Math.ceil(size / multiple) * multiple;
/** The class of a value, even one from another frame. */
const classOf = value => Object.prototype.toString.call(value).slice(8, -1);
const described = value => value?.constructor?.name ?? String(value);
const isBytes = value => ArrayBuffer.isView(value) || classOf(value).endsWith("ArrayBuffer");
const bytesOf = data => ArrayBuffer.isView(data)
  ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
