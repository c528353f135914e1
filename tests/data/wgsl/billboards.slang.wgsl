diagnostic(off, derivative_uniformity);

struct Billboard_std430 {
  centre: vec2f,
  size: f32,
  spin: f32,
  color: vec4f,
}

struct StructuredBuffer {
  data: array<Billboard_std430>,
}

struct cbuffer_vector_float_4__t {
  data: vec4f,
}

struct DrawParameters {
  base_vertex: i32,
  base_instance: u32,
  draw_index: u32,
  view_index: u32,
}

struct Varyings {
  position: vec4f,
  corner: vec2f,
  index: u32,
}

struct Billboard_std430_logical {
  centre: vec2f,
  size: f32,
  spin: f32,
  color: vec4f,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat) index: u32,
}

struct FragmentOutput {
  @location(0) result: vec4f,
}

const table = array<vec2f, 3>(vec2f(-1.0), vec2f(1.0, -1.0), vec2f(0.0, 1.0));

@group(0) @binding(0) var<storage> billboards: StructuredBuffer;
@group(0) @binding(1) var flipbook: texture_2d_array<f32>;
@group(0) @binding(501) var flipbook_sampler: sampler;
@group(0) @binding(999) var<uniform> fog: cbuffer_vector_float_4__t;
@group(0) @binding(998) var<uniform> draw_parameters: DrawParameters;

fn Varyings__init(position: vec4f, corner: vec2f, index: u32) -> Varyings {
  return Varyings(position, corner, index);
}

@vertex
fn vertexMain(
  @builtin(vertex_index) vertex_index: u32,
  @builtin(instance_index) instance_index: u32,
) -> VertexOutput {
  let t1 = u32(i32(instance_index) - i32(draw_parameters.base_instance));
  let t2 = billboards.data[t1].spin;
  let t3 = Billboard_std430_logical(
    billboards.data[t1].centre, billboards.data[t1].size, t2, billboards.data[t1].color,
  );
  let t4 = cos(t2);
  let t5 = sin(t2);
  let t6 = u32(i32(vertex_index) - draw_parameters.base_vertex);
  let t7 = table[t6] * mat2x2f(vec2f(t4, -t5), vec2f(t5, t4)) * (0.5 + t3.size);
  let t8 = Varyings__init(vec4f(t3.centre - 0.5 + t7, 0.2 + 0.5 * t2, 1.0), table[t6], t1);
  return VertexOutput(t8.position * vec4f(1.0, -1.0, 1.0, 1.0), t8.corner, t8.index);
}

@fragment
fn fragmentMain(
  @builtin(position) position: vec4f,
  @location(0) input_corner: vec2f,
  @location(1) @interpolate(flat) input_index: u32,
) -> FragmentOutput {
  if length(input_corner) > 0.9 {
    discard;
    return FragmentOutput();
  }
  let sampled = textureSample(flipbook, flipbook_sampler, input_corner, input_index);
  let t1 = mix(sampled * billboards.data[input_index].color, fog.data, position.z);
  return FragmentOutput(t1);
}
