// WebGPU's flags for the usage of a texture.
const TEXTURE_USAGES = {COPY_SRC: 1, COPY_DST: 2, TEXTURE_BINDING: 4, STORAGE_BINDING: 8};

function samplerFlags(who, given) {
  if (classOf(given) !== "Object") throw fault("type", {who, wanted: "a sampler", given: described(given)});
  checkKeys(who, given, ["normalized", "addressing", "filter"]);
  const {normalized = false, addressing = "clamp-to-edge", filter = "nearest"} = given;
  for (const [word, words] of [[addressing, RULES.ADDRESSING], [filter, RULES.FILTERS]]) {
    if (!Object.hasOwn(words, word)) {
      throw fault("value", {who, wanted: `one of ${Object.keys(words).join(", ")}`, given: word});
    }
  }
  return (normalized ? 1 : 0) | RULES.ADDRESSING[addressing] | RULES.FILTERS[filter];
}

/** Of a format or a sample type. */
const texelKind = word => word.match(/[su]int$/)?.[0] ?? "float";

/** A texture of the caller's, or an object like an ImageData. */
class KernelImage {
  constructor(who, device, {layout, source}, given) {
    const format = (source.texels ?? layout.storageTexture ?? source).format;
    Object.assign(this, {who, device, onlyFormat: source.format});
    // An `image1d_buffer_t` is a storage buffer.
    this.isBuffer = "buffer" in layout;
    this.isWritten = "storageTexture" in layout || layout.buffer?.type === "storage";
    this.viewDimension = (layout.texture ?? layout.storageTexture)?.viewDimension ?? "1d";
    this.dimension = this.viewDimension.replace("-array", "");
    this.usage = this.isWritten ? "STORAGE_BINDING" : "TEXTURE_BINDING";
    const kind = texelKind(format ?? layout.texture.sampleType);
    if (ArrayBuffer.isView(given?.data)) {
      this.takeArray(kind, source.viewDimension ?? this.viewDimension, given);
    } else if (given?.createView && !this.isBuffer) {
      this.takeTexture(kind, given);
    } else {
      const wanted = this.isBuffer ? "{data, width}" : "{data, width, height} or a texture";
      throw fault("type", {who, wanted, given: described(given)});
    }
    // Nothing here can translate again.
    if (format && this.format !== format) {
      const given = this.format + (source.format ? "" : ", for which it must be translated with --image-format");
      throw fault("type", {who, wanted: `an image of ${format}`, given});
    }
  }

  takeTexture(kind, texture) {
    const {who} = this;
    if (texelKind(texture.format) !== kind || texture.dimension !== this.dimension) {
      const given = `a ${texture.dimension} one of ${texture.format}`;
      throw fault("type", {who, wanted: `a ${this.dimension} texture of ${kind}`, given});
    }
    if (!(texture.usage & TEXTURE_USAGES[this.usage])) throw fault("usage", {who, usage: this.usage});
    this.bound = texture;
    this.format = texture.format;
  }

  takeArray(kind, shape, {data, width, height = 1, depth = 1}) {
    const {who} = this;
    this.size = sizes(who, "the size", [width, height, depth], 1);
    const channels = RULES.CHANNELS[data.length / (width * height * depth)];
    if (!channels || (shape.startsWith("1d") && height > 1) || (/^[12]d$/.test(shape) && depth > 1)) {
      const wanted = `a ${shape} image with 1, 2 or 4 channels`;
      throw fault("value", {who, wanted, given: `${data.length} numbers for ${this.size.join(" x ")}`});
    }
    this.data = bytesOf(data);
    this.format = this.formatOf(kind, channels, data);
    if (this.isBuffer) return this.device.require(who, "maxStorageBufferBindingSize", data.byteLength);
    const limit = `maxTextureDimension${this.dimension.toUpperCase()}`;
    const limits = [limit, limit, this.viewDimension === "2d-array" ? "maxTextureArrayLayers" : limit];
    limits.forEach((limit, at) => this.device.require(who, limit, this.size[at]));
    this.rows = {bytesPerRow: data.byteLength / (height * depth), rowsPerImage: height};
  }

  formatOf(kind, channels, data) {
    const ending = RULES.TEXELS[classOf(data).replace(/Clamped|Array/g, "").toLowerCase()]?.[kind];
    const names = Object.keys(RULES.TEXELS).filter(name => kind in RULES.TEXELS[name]);
    const size = RULES.SURFACE_BYTES[this.onlyFormat];
    if (size === channels.length * data.BYTES_PER_ELEMENT) return this.onlyFormat;
    if (!size && ending) return channels + ending;
    const wanted = size ? `texels of ${size} bytes` : `an array of ${names.join(" or ")}`;
    throw fault("type", {who: this.who, wanted, given: described(data)});
  }

  /** What no shader can ask a texture, by the id of each override. */
  constants(argument) {
    const [, order, ending] = this.format.match(/^([a-z]*)(.*)/);
    const facts = Object.entries({
      borderAlphaOverride: +!/^(rgba|bgra|rgb10a)/.test(this.format),
      channelOrderOverride: RULES.CHANNEL_ORDERS[argument.source.type.includes("depth") ? "depth" : order],
      channelDataTypeOverride: RULES.CHANNEL_TYPES[ending],
    }).filter(([key]) => key in argument);
    if (facts.some(([, fact]) => fact === undefined)) {
      throw fault("value", {who: this.who, wanted: "a format of OpenCL's", given: this.format});
    }
    return Object.fromEntries(facts.map(([key, fact]) => [argument[key], fact]));
  }

  /** What is bound. `made` collects what must be destroyed after the launch. */
  resource(made) {
    const {size, dimension, format, device} = this;
    if (this.isBuffer) {  // Its size tells the kernel its width.
      made.push(this.bound = device.newBuffer(this.who, this.data.length, 4));
      device.write(this.bound, 0, this.data);
      return this.bound;
    }
    if (this.data) {
      const usage = TEXTURE_USAGES[this.usage] | TEXTURE_USAGES.COPY_SRC | TEXTURE_USAGES.COPY_DST;
      made.push(this.bound = device.native.createTexture({size, dimension, format, usage}));
      device.native.queue.writeTexture({texture: this.bound}, this.data, this.rows, size);
    }
    return this.bound.createView({dimension: this.viewDimension, mipLevelCount: 1});
  }

  readBack() {
    if (!this.data || !this.isWritten) return [];
    if (this.isBuffer) {
      return [this.device.read(this.bound, 0, this.data.length).then(data => () => this.data.set(data))];
    }
    const row = this.rows.bytesPerRow, count = this.data.length / row, bytesPerRow = roundUp(row, 256);
    const copy = (encoder, buffer) => encoder.copyTextureToBuffer(
      {texture: this.bound}, {...this.rows, buffer, bytesPerRow}, this.size);
    return [this.device.fetch(count * bytesPerRow, copy).then(data => () => {
      for (let at = 0; at < count; at++) {
        this.data.set(data.subarray(at * bytesPerRow, at * bytesPerRow + row), at * row);
      }
    })];
  }
}
