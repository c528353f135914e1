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

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage, read_write> packed_: Packed;
@group(0) @binding(2) var<storage, read_write> padded: Padded;

fn inverse2_mat2x2f(m: mat2x2f) -> mat2x2f {
  return mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

@compute @workgroup_size(2u)
fn main(@builtin(local_invocation_id) gl_LocalInvocationID: vec3u) {
  let id = gl_LocalInvocationID.x;
  let t1 = mat2x2f(source.nodes[id].shear[0][0].value, source.nodes[id].shear[0][1].value);
  let t2 = mat2x2f(source.nodes[id].shear[1][0].value, source.nodes[id].shear[1][1].value);
  let t3 = mat3x2f(
    source.nodes[id].tangents[0].value, source.nodes[id].tangents[1].value,
    source.nodes[id].tangents[2].value,
  );
  var node: Node_1;
  node.rotation = transpose(source.nodes[id].rotation);
  node.shear[0] = transpose(t1);
  node.shear[1] = transpose(t2);
  node.bounds.low = source.nodes[id].bounds.low;
  node.bounds.pad[0] = source.nodes[id].bounds.pad[0].value;
  node.bounds.pad[1] = source.nodes[id].bounds.pad[1].value;
  node.bounds.extent = source.nodes[id].bounds.extent;
  node.tangents = transpose(t3);
  node.scale = source.nodes[id].scale;
  node.rotation *= packed_.nodes[id].rotation;
  let t4 = 1u - id;
  let t5 = 1u - id;
  let t6 = vec2f(source.nodes[t5].shear[1][0].value[id], source.nodes[t5].shear[1][1].value[id]);
  node.shear[id][t4] += t6 * source.weight;
  node.bounds.pad[id] = source.nodes[id].tangents[2u - id].value[id];
  let t7 = packed_.nodes[id];
  padded.nodes[id].rotation = t7.rotation;
  padded.nodes[id].shear[0][0].value = t7.shear[0][0];
  padded.nodes[id].shear[0][1].value = t7.shear[0][1];
  padded.nodes[id].shear[1][0].value = t7.shear[1][0];
  padded.nodes[id].shear[1][1].value = t7.shear[1][1];
  padded.nodes[id].bounds.low = t7.bounds.low;
  padded.nodes[id].bounds.pad[0].value = t7.bounds.pad[0];
  padded.nodes[id].bounds.pad[1].value = t7.bounds.pad[1];
  padded.nodes[id].bounds.extent = t7.bounds.extent;
  padded.nodes[id].tangents = t7.tangents;
  padded.nodes[id].scale = t7.scale;
  let t8 = 1u - id;
  let t9 = mat2x2f(node.shear[0][0] + vec2f(2.0, 0.0), node.shear[0][1] + vec2f(0.0, 2.0));
  let t10 = inverse2_mat2x2f(t9);
  padded.nodes[id].shear[t8][0].value = t10[0];
  padded.nodes[id].shear[t8][1].value = t10[1];
  packed_.nodes[id].rotation = node.rotation;
  packed_.nodes[id].shear[0] = node.shear[0];
  packed_.nodes[id].shear[1] = node.shear[1];
  packed_.nodes[id].bounds.low = node.bounds.low;
  packed_.nodes[id].bounds.pad[0] = node.bounds.pad[0];
  packed_.nodes[id].bounds.pad[1] = node.bounds.pad[1];
  packed_.nodes[id].bounds.extent = node.bounds.extent;
  packed_.nodes[id].tangents = node.tangents;
  packed_.nodes[id].scale = node.scale;
  let t11 = packed_.origin;
  let t12 = node.bounds.extent;
  packed_.nodes[id].tangents = mat2x3f(t11 * t12.x, t11 * t12.y);
  let t13 = mat2x2f(node.shear[0][0] * node.shear[1][0], node.shear[0][1] * node.shear[1][1]);
  let t14 = t13[id];
  padded.views[id][0][id + 1u] = t14.x;
  padded.views[id][1][id + 1u] = t14.y;
  padded.views[id][1][0] = packed_.count + f32(i32(arrayLength(&packed_.nodes)));
}
