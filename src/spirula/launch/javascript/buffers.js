/** One argument's memory: a buffer of the device, bytes of the host, or neither for null. */
function takeSpan(who, position, argument, binding, given) {
  const element = argument.elementType;
  const span = {
    who, position, element, address: 0, size: 0,
    isWritten: binding.layout.buffer.type === "storage",
    isObserved: "startOffset" in argument,
  };
  if (given === null) return {...span, isNull: true};
  if (given?.mapAsync) {
    if (!(given.usage & STORAGE)) throw fault("usage", {who, usage: "STORAGE"});
    if (given.size % 4 || !given.size) {
      throw fault("value", {who, wanted: "whole words", given: `${given.size} bytes`});
    }
    return {...span, owner: given, buffer: given, size: given.size};
  }
  if (!isBytes(given) || !holds(given, element)) {
    const wanted = element ? `an array of ${spelled(element)}` : "an array";
    throw fault("type", {who, wanted, given: described(given)});
  }
  const data = bytesOf(given);
  return {...span, owner: data.buffer, data, address: data.byteOffset, size: data.length};
}

/** Spans that overlap. The first has the lowest address. */
class Region {
  constructor(span) {
    this.spans = [span];
    this.buffer = span.buffer;
    this.size = span.size;
    this.offset = 0;  // Where it lies in the buffer that is bound.
  }

  startOf(span) {
    return span.address - this.spans[0].address;
  }

  get isWritten() {
    return this.spans.some(span => span.isWritten);
  }
}

/** An overlap counts only where the kernel could tell. */
function findRegions(spans) {
  const regions = [], last = new Map();
  for (const span of [...spans].sort((a, b) => a.address - b.address)) {
    const region = last.get(span.owner);
    if (region && region.startOf(span) < region.size) {
      region.spans.push(span);
      region.size = Math.max(region.size, region.startOf(span) + span.size);
    } else {
      regions.push(new Region(span));
      last.set(span.owner, regions.at(-1));
    }
  }
  return regions.flatMap(region => {
    if (!region.isWritten && !region.spans.some(span => span.isObserved)) {
      return region.spans.map(span => new Region(span));
    }
    const misaligned = region.spans.find(span => region.startOf(span) % alignment(span.element));
    if (misaligned) throw fault("misaligned", misaligned);
    return [region];
  });
}

/** The regions of one binding. Unless they are one buffer already, they are copied into one. */
class Binding {
  constructor(device, regions) {
    this.device = device;
    this.who = regions[0].spans[0].who;
    this.regions = regions;
    this.filled = regions.filter(region => region.size);
    this.buffer = this.filled.length === 1 ? this.filled[0].buffer : undefined;
    this.size = 0;
    for (const region of this.filled) {
      region.offset = roundUp(this.size, RULES.BUFFER_ALIGNMENT);
      this.size = region.offset + region.size;
    }
    this.isCopy = !this.buffer;
    if (this.isCopy) {
      this.size = roundUp(Math.max(this.size, 1), RULES.BLOCK);
      for (const {buffer, isWritten, spans: [{who}]} of this.filled) {
        const needed = COPY_SRC | (isWritten ? COPY_DST : 0);
        if (buffer && ~buffer.usage & needed) throw fault("usage", {who, usage: "COPY_SRC and COPY_DST"});
      }
    }
    device.require(this.who, "maxStorageBufferBindingSize", this.size);
  }

  /** Each argument's position, and its start for the launch parameters. */
  starts() {
    return this.regions.flatMap(region => region.spans.map(
      span => [span.position, span.isNull ? RULES.NULL : region.offset + region.startOf(span)]));
  }

  copyIn(encoder) {
    for (const {buffer, offset, size, spans: [first]} of this.filled) {
      if (buffer) encoder.copyBufferToBuffer(buffer, 0, this.buffer, offset, size);
      else this.device.write(this.buffer, offset, new Uint8Array(first.owner, first.address, size));
    }
  }

  copyOut(encoder) {
    for (const {buffer, offset, size, isWritten} of this.filled) {
      if (buffer && isWritten) encoder.copyBufferToBuffer(this.buffer, offset, buffer, 0, size);
    }
  }

  /** Starts the reads, and gives a promise for each of what will store its bytes. */
  readBack() {
    return this.filled.filter(region => !region.buffer && region.isWritten).map(async region => {
      const data = await this.device.read(this.buffer, region.offset, region.size);
      return () => region.spans.filter(span => span.isWritten).forEach(
        span => span.data.set(data.subarray(region.startOf(span)).subarray(0, span.size)));
    });
  }
}
