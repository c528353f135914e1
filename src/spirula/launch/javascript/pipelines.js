const OPERATORS = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b, "<<": (a, b) => a << b, ">>": (a, b) => a >> b, "&": (a, b) => a & b,
  "|": (a, b) => a | b, "^": (a, b) => a ^ b, "<": (a, b) => +(a < b), "==": (a, b) => +(a == b),
  "?": (a, b, c) => a ? b : c, roundUp,
};

function evaluate(formula, overrides) {
  if (!Array.isArray(formula)) return formula;
  const [operator, ...operands] = formula;
  if (operator === "override") return +overrides[operands[0]];
  return OPERATORS[operator](...operands.map(each => evaluate(each, overrides)));
}

/** A variant on a device: its layouts, and the pipelines that are kept. */
class Pipelines {
  constructor(who, device, {wgsl, reflection}) {
    for (const [limit, needed] of Object.entries(reflection.limits)) device.require(who, limit, needed);
    const {native} = Object.assign(this, {who, device, reflection}).device;
    this.module = native.createShaderModule({code: wgsl});
    this.layouts = [0, 1].map(group => native.createBindGroupLayout({
      entries: reflection.bindings.filter(each => each.group === group).map(each => each.layout),
    }));
    this.layout = native.createPipelineLayout({bindGroupLayouts: this.layouts});
    this.pipelines = new Map();
    // What is bound at every launch, by its binding.
    this.resources = new Map();
    const uniform = size => native.createBuffer({size, usage: UNIFORM | COPY_DST});
    for (const {binding, layout, source} of reflection.bindings) {
      if (source.kind === "launch-parameters") {
        this.launch = uniform(source.size);
        this.launchGroup = this.group(1, [[0, this.launch]]);
      } else if (source.kind === "values") {
        this.resources.set(binding, this.values = uniform(source.size));
      } else if (source.kind === "store") {
        this.resources.set(binding, storeBuffer(device, source.position));
      } else if (source.kind === "printf") {
        this.output = new Output(who, device, source);
        this.resources.set(binding, this.output.buffer);
      } else if (layout.sampler) {  // The shader does the sampling itself.
        this.resources.set(binding, native.createSampler());
      }
    }
  }

  async pipeline(wanted) {
    const key = JSON.stringify(wanted), {entryPoints: [entry], overrides} = this.reflection;
    if (!this.pipelines.has(key)) {
      const given = overrides.filter(({id}) => id in wanted);
      const constants = Object.fromEntries(given.map(({id}) => [id, wanted[id]]));
      const all = {...Object.fromEntries(overrides.map(each => [each.id, each.default])), ...constants};
      for (const [limit, formula] of Object.entries(entry.limitFormulas ?? {})) {
        if (formula !== null) this.device.require(this.who, limit, evaluate(formula, all));
      }
      const compute = {module: this.module, entryPoint: entry.name, constants};
      const pipeline = await this.device.native.createComputePipelineAsync({layout: this.layout, compute});
      if (this.pipelines.size >= RULES.MOST_KEPT) this.pipelines.delete(this.pipelines.keys().next().value);
      this.pipelines.set(key, pipeline);
    }
    return this.pipelines.get(key);
  }

  group(index, resources) {
    const entries = Array.from(
      resources, ([binding, each]) => ({binding, resource: each.mapAsync ? {buffer: each} : each}));
    return this.device.native.createBindGroup({layout: this.layouts[index], entries});
  }
}
