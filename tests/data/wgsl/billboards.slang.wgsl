diagnostic(off, derivative_uniformity);

struct Billboard_std430 {
  centre: vec2f,
  size: f32,
  spin: f32,
  color: vec4f,
}

struct StructuredBuffer {
  _member0: array<Billboard_std430>,
}

struct cbuffer_vector_float_4__t {
  _member0: vec4f,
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
  @location(0) entryPointParam_vertexMain_corner: vec2f,
  @location(1) @interpolate(flat) entryPointParam_vertexMain_index: u32,
}

struct FragmentOutput {
  @location(0) entryPointParam_fragmentMain: vec4f,
}

const table = array<vec2f, 3>(vec2f(-1.0), vec2f(1.0, -1.0), vec2f(0.0, 1.0));

@group(0) @binding(0) var<storage> billboards: StructuredBuffer;
@group(0) @binding(1) var flipbook: texture_2d_array<f32>;
@group(0) @binding(501) var flipbook_sampler: sampler;
@group(0) @binding(999) var<uniform> fog: cbuffer_vector_float_4__t;
@group(0) @binding(998) var<uniform> draw_parameters: DrawParameters;

fn Varyings__init(position: vec4f, corner: vec2f, index: u32) -> Varyings {
  var t1: Varyings;
  t1.position = position;
  t1.corner = corner;
  t1.index = index;
  return t1;
}

@vertex
fn vertexMain(
  @builtin(vertex_index) vertex_index: u32,
  @builtin(instance_index) instance_index: u32,
) -> VertexOutput {
  let t1 = u32(i32(instance_index) - i32(draw_parameters.base_instance));
  var t2: Billboard_std430_logical;
  t2.centre = billboards._member0[t1].centre;
  t2.size = billboards._member0[t1].size;
  let t3 = billboards._member0[t1].spin;
  t2.spin = t3;
  t2.color = billboards._member0[t1].color;
  let t4 = cos(t3);
  let t5 = sin(t3);
  let t6 = u32(i32(vertex_index) - draw_parameters.base_vertex);
  let t7 = table[t6] * mat2x2f(vec2f(t4, -t5), vec2f(t5, t4)) * (0.5 + t2.size);
  let t8 = Varyings__init(vec4f(t2.centre - 0.5 + t7, 0.2 + 0.5 * t3, 1.0), table[t6], t1);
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
  let sampled = textureSample(flipbook, flipbook_sampler, input_corner, i32(round(f32(input_index))));
  let t1 = mix(sampled * billboards._member0[input_index].color, fog._member0, position.z);
  return FragmentOutput(t1);
}
