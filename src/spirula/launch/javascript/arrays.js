/** Copy a typed array to a new GPUBuffer, which stays on the device between launches. */
export function toDevice(array) {
  return inTurn(device => device.watch("an array", () => {
    checkBytes("toDevice", array);
    const buffer = device.newBuffer("the array", array.byteLength);
    device.write(buffer, 0, bytesOf(array));
    return buffer;
  }));
}

/** Fill a typed array from the start of a GPUBuffer, and return it. */
export function fromDevice(buffer, array) {
  return inTurn(device => device.watch("to read an array", async () => {
    const who = "fromDevice";
    if (!buffer?.mapAsync) throw fault("type", {who, wanted: "a GPUBuffer", given: described(buffer)});
    checkBytes(who, array);
    if (array.byteLength > buffer.size) {
      throw fault("value", {who, wanted: `at most ${buffer.size} bytes`, given: array.byteLength});
    }
    bytesOf(array).set(await device.read(buffer, 0, array.byteLength));
    return array;
  }));
}
