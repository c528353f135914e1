// WebGPU's flags for the usage of a texture.
const TEXTURE_USAGES = {COPY_SRC: 1, COPY_DST: 2, TEXTURE_BINDING: 4, STORAGE_BINDING: 8};

function samplerFlags(who, given) {
  if (classOf(given) !== "Object") throw fault("type", {who, wanted: "a sampler", given: described(given)});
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
  constructor(who, device, binding, given) {
    const layout = binding.layout.texture ?? binding.layout.storageTexture;
    this.device = device;
    this.isWritten = "format" in layout;
    this.viewDimension = layout.viewDimension;
    this.dimension = layout.viewDimension.replace("-array", "");
    this.usage = this.isWritten ? "STORAGE_BINDING" : "TEXTURE_BINDING";
    const kind = texelKind(layout.format ?? layout.sampleType);
    if (given?.createView) this.takeTexture(who, kind, given);
    else if (ArrayBuffer.isView(given?.data)) this.takeArray(who, kind, given);
    else throw fault("type", {who, wanted: "{data, width, height} or a texture", given: described(given)});
    // Nothing here can translate again.
    if (this.isWritten && this.format !== layout.format) {
      const given = `${this.format}, for which it must be translated with --image-format`;
      throw fault("type", {who, wanted: `an image of ${layout.format}`, given});
    }
  }

  takeTexture(who, kind, texture) {
    if (texelKind(texture.format) !== kind || texture.dimension !== this.dimension) {
      const given = `a ${texture.dimension} one of ${texture.format}`;
      throw fault("type", {who, wanted: `a ${this.dimension} texture of ${kind}`, given});
    }
    if (!(texture.usage & TEXTURE_USAGES[this.usage])) throw fault("usage", {who, usage: this.usage});
    this.texture = texture;
    this.format = texture.format;
  }

  takeArray(who, kind, {data, width, height = 1, depth = 1}) {
    const ending = RULES.TEXELS[classOf(data).replace(/Clamped|Array/g, "").toLowerCase()]?.[kind];
    if (!ending) {
      const names = Object.keys(RULES.TEXELS).filter(name => kind in RULES.TEXELS[name]);
      throw fault("type", {who, wanted: `an array of ${names.join(" or ")}`, given: described(data)});
    }
    this.size = sizes(who, "the size", [width, height, depth], 1);
    const channels = RULES.CHANNELS[data.length / (width * height * depth)];
    if (!channels || (this.viewDimension === "2d" && depth > 1)) {
      const wanted = `a ${this.viewDimension} image with 1, 2 or 4 channels`;
      throw fault("value", {who, wanted, given: `${data.length} numbers for ${this.size.join(" x ")}`});
    }
    const limit = `maxTextureDimension${this.dimension.toUpperCase()}`;
    const limits = [limit, limit, this.viewDimension === "2d-array" ? "maxTextureArrayLayers" : limit];
    limits.forEach((limit, at) => this.device.require(who, limit, this.size[at]));
    this.rows = {bytesPerRow: data.byteLength / (height * depth), rowsPerImage: height};
    this.data = bytesOf(data);
    this.format = channels + ending;
  }

  get borderAlpha() {
    return /^(rgba|bgra|rgb10a)/.test(this.format) ? 0 : 1;
  }

  /** `made` collects what must be destroyed after the launch. */
  view(made) {
    if (this.data) {
      const {size, dimension, format, device: {native}} = this;
      const usage = TEXTURE_USAGES[this.usage] | TEXTURE_USAGES.COPY_SRC | TEXTURE_USAGES.COPY_DST;
      made.push(this.texture = native.createTexture({size, dimension, format, usage}));
      native.queue.writeTexture({texture: this.texture}, this.data, this.rows, size);
    }
    return this.texture.createView({dimension: this.viewDimension, mipLevelCount: 1});
  }

  readBack() {
    if (!this.data || !this.isWritten) return [];
    const row = this.rows.bytesPerRow, count = this.data.length / row, bytesPerRow = roundUp(row, 256);
    const copy = (encoder, buffer) => encoder.copyTextureToBuffer(
      {texture: this.texture}, {...this.rows, buffer, bytesPerRow}, this.size);
    return [this.device.fetch(count * bytesPerRow, copy).then(data => () => {
      for (let at = 0; at < count; at++) {
        this.data.set(data.subarray(at * bytesPerRow, at * bytesPerRow + row), at * row);
      }
    })];
  }
}
