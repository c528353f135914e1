struct Quads {
  quads: array<vec4i>,
}

struct Words {
  words: array<u32>,
}

struct Vertex {
  normal: vec4f,
  uv: vec2f,
  detail: vec2f,
  repacked: vec4u,
}

struct Vertices {
  vertices: array<Vertex>,
}

@group(0) @binding(0) var<storage> quads: Quads;
@group(0) @binding(997) var<storage> words: Words;
@group(0) @binding(1) var<storage, read_write> vertices: Vertices;

@compute @workgroup_size(8u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let id = gl_GlobalInvocationID.x;
  let quad = quads.quads[id];
  let tenBits = vec3i(
    extractBits(quad.x, 0u, 10u), extractBits(quad.x, 10u, 10u), extractBits(quad.x, 20u, 10u),
  );
  let t1 = vec3f(tenBits);
  let t2 = vec4f(t1, f32(extractBits(words.words[id * 4u], 30u, 2u))) / 511.0;
  let normal = t2 + unpack4x8snorm(u32(quad.y));
  let uv = unpack2x16float(words.words[id * 4u + 2u] & 0xbbffbbffu);
  let detail = unpack2x16snorm(u32(quad.w)) + unpack2x16unorm(u32(quad.z));
  let repacked = vec4u(
    pack4x8snorm(normal), pack4x8unorm(normal), pack2x16float(uv),
    pack2x16unorm(uv) ^ pack2x16snorm(uv),
  );
  vertices.vertices[id].normal = normal;
  vertices.vertices[id].uv = uv;
  vertices.vertices[id].detail = detail;
  vertices.vertices[id].repacked = repacked & vec4u(0xffffu);
}
