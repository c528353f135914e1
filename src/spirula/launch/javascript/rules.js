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
  const help = RULES.LIMIT_HELP[words.limit] ?? RULES.LIMIT_HELP[""];
  const message = texts.join("; ")
    .replace(/_([a-z])/g, (_, letter) => letter.toUpperCase())
    .replace(/\{(\w+)\}/g, (_, key) => ({help, ...words})[key]);
  return new {type: TypeError, value: RangeError, device: DeviceError, kernel: KernelError}[kind](message);
}

function checkKeys(who, object, known) {
  const unknown = Object.keys(object).find(key => !known.includes(key));
  if (unknown) throw fault("type", {who, wanted: known.join(", "), given: unknown});
}

function checkBytes(who, given) {
  if (!isBytes(given)) throw fault("type", {who, wanted: "a typed array", given: described(given)});
}

const roundUp = (size, multiple) => Math.ceil(size / multiple) * multiple;
/** The class of a value, even one from another frame. */
const classOf = value => Object.prototype.toString.call(value).slice(8, -1);
const described = value => value?.constructor?.name ?? String(value);
const isBytes = value => ArrayBuffer.isView(value) || classOf(value).endsWith("ArrayBuffer");
const bytesOf = data => ArrayBuffer.isView(data)
  ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
