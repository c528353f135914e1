const CONVERSION = /%([-+ #0]*)(\d+|\*)?(?:\.(\d*|\*))?(?:v\d+)?(hh|hl|h|ll|l|z|j|t)?([diouxXcspfFeEgGaA%])/g;

/** A `printf` buffer. Its first word counts the others. */
class Output {
  constructor(who, device, source) {
    Object.assign(this, {who, device, source, buffer: device.newBuffer(who, source.size)});
  }

  /** What the launch printed, and the error for an assertion that failed in it. */
  async read() {
    const {who, device, source, buffer} = this;
    const [count] = new Uint32Array((await device.read(buffer, 0, 4)).buffer);
    if (!count) return {};
    const records = readRecords(source, await device.read(buffer, 0, Math.min(4 + 4 * count, buffer.size)));
    device.write(buffer, 0, new Uint8Array(4));
    const hasOverflowed = 4 + 4 * count > buffer.size, failures = records.filter(each => each.hasFailed);
    let text = records.filter(each => !each.hasFailed).map(each => each.text).join(""), error;
    if (failures.length) {
      const count = `${hasOverflowed ? "over " : ""}${failures.length}`;
      error = fault("assertion", {who, first: failures[0].text.trimEnd(), count});
    } else if (hasOverflowed) {
      text += `${/(^|\n)$/.test(text) ? "" : "\n"}[printf buffer overflowed]\n`;
      if (source.formats.some(each => each.assert)) error = fault("printf overflow", {who});
    }
    return {text, error};
  }
}

function readRecords({formats, strings}, bytes) {
  const view = new DataView(bytes.buffer), records = [];
  const pool = Uint8Array.from(strings?.match(/../g) ?? [], pair => parseInt(pair, 16));
  const stringAt = start => new TextDecoder().decode(pool.subarray(start, pool.indexOf(0, start)));
  let at = 4;
  const take = (method, size) => view[method]((at += size) - size, true);
  const readers = {
    u32: () => BigInt(take("getUint32", 4)), u64: () => take("getBigUint64", 8),
    f32: () => take("getFloat32", 4), f64: () => take("getFloat64", 8),
    string: () => stringAt(take("getUint32", 4)),
  };
  for (let format; at < bytes.length && (format = formats[take("getUint32", 4) - 1]);) {
    const given = format.arguments.map(
      ({type, lanes}) => ({type, lanes: Array.from({length: lanes}, readers[type])}));
    records.push({text: formatRecord(format.text ?? given.shift().lanes[0], given), hasFailed: format.assert});
  }
  return records;
}

function formatRecord(format, given) {
  const star = () => Number(BigInt.asIntN(32, BigInt(given.shift()?.lanes[0] ?? 0)));
  return format.replace(CONVERSION, (whole, flags, width, precision, length, letter) => {
    if (letter === "%") return "%";
    width = width === "*" ? star() : +(width ?? 0);
    precision = precision === "*" ? star() : +(precision ?? -1);
    const argument = given.shift();
    const bits = {hh: 8, h: 16}[length] ?? (argument?.type === "u64" ? 64 : 32);
    return argument?.lanes.map(lane => {
      let [prefix, body, takesZeros] = formatLane(lane, letter.toLowerCase(), flags, precision, bits);
      if (/[XFEGA]/.test(letter)) [prefix, body] = [prefix.toUpperCase(), body.toUpperCase()];
      if (flags.includes("-") || width < 0) return (prefix + body).padEnd(Math.abs(width));
      if (takesZeros && flags.includes("0")) return prefix + body.padStart(width - prefix.length, "0");
      return (prefix + body).padStart(width);
    }).join() ?? whole;
  });
}

/** What stands before any zeros that pad it, what stands after, and whether zeros may. */
function formatLane(value, letter, flags, precision, bits) {
  const sign = isNegative => isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const isAlternative = flags.includes("#");
  if (letter === "s" || typeof value === "string") {
    return ["", String(value).slice(0, precision < 0 ? undefined : precision)];
  }
  if ("fega".includes(letter)) {
    const size = Math.abs(Number(value)), prefix = sign(value < 0 || Object.is(value, -0));
    if (!isFinite(size)) return [prefix, isNaN(size) ? "nan" : "inf"];
    if (letter === "a") return [`${prefix}0x`, formatHexFloat(size, precision, isAlternative), true];
    return [prefix, formatFloat(size, letter, precision < 0 ? 6 : precision, isAlternative), true];
  }
  const whole = typeof value === "bigint" ? value : BigInt(isFinite(value) ? Math.trunc(value) : 0);
  if (letter === "c") return ["", String.fromCharCode(Number(whole & 255n))];
  const isSigned = "di".includes(letter), number = (isSigned ? BigInt.asIntN : BigInt.asUintN)(bits, whole);
  let digits = (number < 0 ? -number : number).toString({o: 8, x: 16, p: 16}[letter] ?? 10);
  digits = (number || precision ? digits : "").padStart(precision, "0");
  if (letter === "o" && isAlternative && digits[0] !== "0") digits = `0${digits}`;
  const isHex = letter === "p" || (letter === "x" && isAlternative && number);
  return [isSigned ? sign(number < 0) : isHex ? "0x" : "", digits, precision < 0];
}

/** `size * base ** power`, rounded to even as C does it. `toFixed` would round ties up. */
function scaled(size, base, power) {
  let bottom = 1n;
  for (; !Number.isInteger(size); size *= 2) bottom *= 2n;
  const top = BigInt(size) * base ** BigInt(Math.max(power, 0));
  bottom *= base ** BigInt(Math.max(-power, 0));
  const whole = top / bottom, twiceRest = 2n * (top % bottom);
  return whole + BigInt(twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n));
}

function withPoint(digits, places, keepsPoint) {
  const all = digits.padStart(places + 1, "0"), point = all.length - places;
  return all.slice(0, point) + (places || keepsPoint ? "." : "") + all.slice(point);
}

function formatFloat(size, letter, precision, isAlternative) {
  const fixed = places => withPoint(String(scaled(size, 10n, places)), places, isAlternative);
  if (letter === "f") return fixed(precision);
  const places = letter === "g" ? Math.max(precision - 1, 0) : precision;
  let exponent = +size.toExponential(99).split("e")[1];
  if (String(scaled(size, 10n, places - exponent)).length > places + 1) exponent++;
  const trimmed = text => letter === "g" && !isAlternative ? text.replace(/(\.\d*?)0*$/, "$1").replace(/\.$/, "") : text;
  if (letter === "g" && exponent >= -4 && exponent <= places) return trimmed(fixed(places - exponent));
  const digits = withPoint(String(scaled(size, 10n, places - exponent)), places, isAlternative);
  return `${trimmed(digits)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function formatHexFloat(size, precision, isAlternative) {
  let exponent = size ? -1022 : 0;
  while (size >= 2 ** (exponent + 1)) exponent++;
  const places = precision < 0 ? 13 : precision;
  let digits = withPoint(scaled(size, 2n, 4 * places - exponent).toString(16), places, isAlternative);
  if (precision < 0) digits = digits.replace(isAlternative ? /0*$/ : /\.?0*$/, "");
  return `${digits}p${exponent < 0 ? "" : "+"}${exponent}`;
}
