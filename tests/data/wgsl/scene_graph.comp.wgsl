struct Stride16 {
  @size(16) value: vec2f,
}

struct Stride16_1 {
  @size(16) value: f32,
}

struct Bounds {
  @size(16) low: vec3f,
  pad: array<Stride16_1, 2>,
  extent: vec2f,
}

struct Node {
  rotation: mat3x3f,
  shear: array<array<Stride16, 2>, 2>,
  bounds: Bounds,
  tangents: array<Stride16, 3>,
  scale: f32,
}

struct Source {
  @size(48) weight: f32,
  nodes: array<Node, 2>,
}

struct Bounds_1 {
  low: vec3f,
  pad: array<f32, 2>,
  extent: vec2f,
}

struct Node_1 {
  rotation: mat3x3f,
  shear: array<mat2x2f, 2>,
  bounds: Bounds_1,
  tangents: mat2x3f,
  scale: f32,
}

struct Packed {
  origin: vec3f,
  count: f32,
  nodes: array<Node_1>,
}

struct Node_2 {
  rotation: mat3x3f,
  shear: array<array<Stride16, 2>, 2>,
  bounds: Bounds,
  tangents: mat2x3f,
  scale: f32,
}

struct Padded {
  nodes: array<Node_2, 2>,
  @align(16) views: array<array<array<f32, 4>, 2>, 2>,
}

struct Bounds_2 {
  @size(16) low: vec3f,
  @size(32) pad: array<f32, 2>,
  extent: vec2f,
}

struct Node_3 {
  rotation: mat3x3f,
  @size(64) shear: array<mat2x2f, 2>,
  bounds: Bounds_2,
  @size(48) tangents: mat2x3f,
  scale: f32,
}

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage, read_write> packed_: Packed;
@group(0) @binding(2) var<storage, read_write> padded: Padded;

fn inverse2_mat2x2f(m: mat2x2f) -> mat2x2f {
  return mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

@compute @workgroup_size(2u)
fn main(@builtin(local_invocation_id) gl_LocalInvocationID: vec3u) {
  var node: Node_1;
  let id = gl_LocalInvocationID.x;
  let t1 = mat2x2f(source.nodes[id].shear[0][0].value, source.nodes[id].shear[0][1].value);
  let t2 = mat2x2f(source.nodes[id].shear[1][0].value, source.nodes[id].shear[1][1].value);
  let t3 = array<f32, 2>(source.nodes[id].bounds.pad[0].value, source.nodes[id].bounds.pad[1].value);
  let t4 = mat3x2f(source.nodes[id].tangents[0].value, source.nodes[id].tangents[1].value, source.nodes[id].tangents[2].value);
  let t5 = Bounds_2(source.nodes[id].bounds.low, t3, source.nodes[id].bounds.extent);
  let t6 = Node_3(transpose(source.nodes[id].rotation), array<mat2x2f, 2>(transpose(t1), transpose(t2)), t5, transpose(t4), source.nodes[id].scale);
  node.rotation = t6.rotation;
  node.shear[0] = t6.shear[0];
  node.shear[1] = t6.shear[1];
  node.bounds.low = t6.bounds.low;
  node.bounds.pad[0] = t6.bounds.pad[0];
  node.bounds.pad[1] = t6.bounds.pad[1];
  node.bounds.extent = t6.bounds.extent;
  node.tangents = t6.tangents;
  node.scale = t6.scale;
  node.rotation *= packed_.nodes[id].rotation;
  let t7 = 1u - id;
  let t8 = 1u - id;
  let t9 = vec2f(source.nodes[t8].shear[1][0].value[id], source.nodes[t8].shear[1][1].value[id]);
  node.shear[id][t7] += t9 * source.weight;
  node.bounds.pad[id] = source.nodes[id].tangents[2u - id].value[id];
  let t10 = packed_.nodes[id];
  padded.nodes[id].rotation = t10.rotation;
  padded.nodes[id].shear[0][0].value = t10.shear[0][0];
  padded.nodes[id].shear[0][1].value = t10.shear[0][1];
  padded.nodes[id].shear[1][0].value = t10.shear[1][0];
  padded.nodes[id].shear[1][1].value = t10.shear[1][1];
  padded.nodes[id].bounds.low = t10.bounds.low;
  padded.nodes[id].bounds.pad[0].value = t10.bounds.pad[0];
  padded.nodes[id].bounds.pad[1].value = t10.bounds.pad[1];
  padded.nodes[id].bounds.extent = t10.bounds.extent;
  padded.nodes[id].tangents = t10.tangents;
  padded.nodes[id].scale = t10.scale;
  let t11 = 1u - id;
  let t12 = mat2x2f(node.shear[0][0] + vec2f(2.0, 0.0), node.shear[0][1] + vec2f(0.0, 2.0));
  let t13 = inverse2_mat2x2f(t12);
  padded.nodes[id].shear[t11][0].value = t13[0];
  padded.nodes[id].shear[t11][1].value = t13[1];
  packed_.nodes[id].rotation = node.rotation;
  packed_.nodes[id].shear[0] = node.shear[0];
  packed_.nodes[id].shear[1] = node.shear[1];
  packed_.nodes[id].bounds.low = node.bounds.low;
  packed_.nodes[id].bounds.pad[0] = node.bounds.pad[0];
  packed_.nodes[id].bounds.pad[1] = node.bounds.pad[1];
  packed_.nodes[id].bounds.extent = node.bounds.extent;
  packed_.nodes[id].tangents = node.tangents;
  packed_.nodes[id].scale = node.scale;
  let t14 = packed_.origin;
  let t15 = node.bounds.extent;
  packed_.nodes[id].tangents = mat2x3f(t14 * t15.x, t14 * t15.y);
  let t16 = id + 1u;
  let t17 = mat2x2f(node.shear[0][0] * node.shear[1][0], node.shear[0][1] * node.shear[1][1]);
  let t18 = t17[id];
  padded.views[id][0][t16] = t18.x;
  padded.views[id][1][t16] = t18.y;
  padded.views[id][1][0] = packed_.count + f32(i32(arrayLength(&packed_.nodes)));
}
