const isScalar = type => type.kind === "int" || type.kind === "float";

function spelled(type) {
  const {kind, size} = type;
  if (isScalar(type)) return `${type.signed === false ? "u" : ""}${kind}${8 * size}`;
  if (type.element) return `${type.count} of ${spelled(type.element)}`;
  if (kind === "opaque") return `${size} bytes`;
  const members = type.members.map(each => `${spelled(each.type)} at ${each.offset}`);
  return `a struct of ${size} bytes (${members.join(", ")})`;
}

/** Write a value into `bytes`, which has the size of its type. */
function pack(who, type, value, bytes) {
  const {kind, size} = type, words = {who, wanted: spelled(type), given: described(value)};
  const isWhole = Number.isSafeInteger(value) || ["bigint", "boolean"].includes(typeof value);
  if (kind === "int" && isWhole) {
    const number = BigInt(value), isSigned = type.signed ?? number < 0;
    if (number !== (isSigned ? BigInt.asIntN : BigInt.asUintN)(8 * size, number)) {
      throw fault("value", {...words, given: value});
    }
    bytes.set(bytesOf(BigInt64Array.of(number)).subarray(0, size));
  } else if (kind === "float" && typeof value === "number") {
    const rounded = size === 2 ? toHalf(value) : (size === 4 ? Float32Array : Float64Array).of(value);
    const isInfinite = size === 2 ? (rounded[0] & 0x7fff) === 0x7c00 : !isFinite(rounded[0]);
    if (isInfinite && isFinite(value)) throw fault("value", {...words, given: value});
    bytes.set(bytesOf(rounded));
  } else if (Array.isArray(value) && (type.element || type.members)) {
    let parts = partsOf(type);
    if (parts.length !== value.length && type.members) parts = parts.filter(part => !mayBePadding(type, part));
    if (parts.length !== value.length) throw fault("value", {...words, given: `${value.length} values`});
    parts.forEach((part, at) => pack(who, part.type, value[at], bytes.subarray(part.offset)));
  } else if (isBytes(value) && holds(value, type)) {
    const isUnpadded = kind === "vector" && value.byteLength === type.count * type.element.size;
    if (value.byteLength !== size && !isUnpadded) {
      throw fault("value", {...words, given: `${value.byteLength} bytes`});
    }
    bytes.set(bytesOf(value));
  } else {
    throw fault("type", typeof value === "number" ? {...words, given: value} : words);
  }
}

/** clang writes some padding as a member, and so the one byte of an empty struct. */
function mayBePadding(struct, {offset, type}) {
  return struct.size === 1 || offset > 0 && type.kind === "array" && type.element.size === 1;
}

/** Rounds to even. Not every browser has Float16Array. */
function toHalf(number) {
  const size = Math.abs(number), sign = number < 0 || Object.is(number, -0) ? 0x8000 : 0;
  if (!(size < 65520)) return Uint16Array.of(sign | (isNaN(size) ? 0x7e00 : 0x7c00));
  let exponent = -14;
  while (size >= 2 ** (exponent + 1)) exponent++;
  const fraction = size / 2 ** (exponent - 10) + 2 ** 52 - 2 ** 52;
  return Uint16Array.of(sign | (exponent + 14 << 10) + fraction);
}

function partsOf({members, element, count}) {
  return members ?? Array.from({length: count}, (_, at) => ({offset: at * element.size, type: element}));
}

/** The kinds of number in a type. */
function leaves(type) {
  if (isScalar(type)) return [type];
  return type.element ? leaves(type.element) : (type.members ?? []).flatMap(each => leaves(each.type));
}

/**
 * Whether a typed array has numbers of the kind and size that `type` has. As in C, the sign of an
 * integer does not count, and a struct may be given as its bytes. A Uint16Array may hold halves.
 */
function holds(array, type) {
  const size = array.BYTES_PER_ELEMENT, kind = classOf(array).startsWith("Float") ? "float" : "int";
  if (!type || !size) return true;
  const fits = leaf => leaf.size === size && (leaf.kind === kind || size === 2 && kind === "int");
  if (isScalar(type) || type.kind === "vector") return fits(type.element ?? type);
  const numbers = leaves(type), wide = numbers.filter(leaf => leaf.size > 1);
  if (numbers.length && !wide.length) return kind === "int";  // Bytes may come packed in wider integers.
  return size === 1 || wide.every(fits);
}

/** What the address of such an element is a multiple of, at most. */
function alignment(type) {
  const size = type?.size || 1;
  if (type?.kind !== "struct" && type?.kind !== "array") return Math.min(size & -size, 16);
  const parts = type.members?.map(each => each.type) ?? [type.element];
  return Math.min(size & -size, Math.max(1, ...parts.map(alignment)));
}
