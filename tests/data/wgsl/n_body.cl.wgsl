struct Arguments {
  softening: f32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override tile_bytes: u32;
override tile_padded: u32 = tile_bytes + 15u;
override tile_length: u32 = tile_padded / 16u;

@group(0) @binding(0) var<storage> bodies: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> pulls: array<vec4f>;
var<workgroup> tile: array<vec4f, tile_length>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn from_bits_f32(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn opaque_vec3(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn spirula_normalize(x: vec3f, num_groups: vec3u) -> vec3f {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = bitcast<vec3u>(x);
  let t2 = t1 & vec3u(0x7fffffffu);
  let t3 = t2 == vec3u(0x7f800000u);
  let t4 = select(vec3f(0.0), bitcast<vec3f>((t1 & vec3u(0x80000000u)) | vec3u(0x3f800000u)), t3);
  let t5 = select(x, t4, any(t3));
  let t6 = bitcast<vec3u>(t5) & vec3u(0x7fffffffu);
  let t7 = min(max(max(max(t6.x, t6.y), t6.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t8 = opaque_vec3(t5, zero) * bitcast<f32>(0x7f000000u - t7);
  let t9 = opaque_vec3(t8, zero);
  let t10 = dot(t9, opaque_vec3(t8, zero << 1u));
  let t11 = opaque_vec3(vec3f(select(inverseSqrt(t10), 1.0, opaque(t10, zero) == 0.0)), zero);
  return select(t9 * t11, vec3f(from_bits_f32(0x7fc00000u)), any(t2 > vec3u(0x7f800000u)));
}

fn spirula_cross(x: vec3f, y: vec3f) -> vec3f {
  return vec3f(x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x);
}

fn spirula_length(x: vec3f, num_groups: vec3u) -> f32 {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = bitcast<vec3u>(x) & vec3u(0x7fffffffu);
  let t2 = min(max(max(max(t1.x, t1.y), t1.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t3 = x * bitcast<f32>(0x7f000000u - t2);
  let t4 = opaque(sqrt(dot(opaque_vec3(t3, zero), opaque_vec3(t3, zero << 1u))), zero);
  return t4 * bitcast<f32>(t2);
}

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn n_body(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
  @builtin(local_invocation_index) local_index: u32,
) {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = bodies[global_id.x];
  var t2 = workgroup_size_x == 0u;
  var pull = opaque_vec4(vec4f(0.0), zero);
  for (var group = 0u; group < num_groups.x; group++) {
    let t3 = group * workgroup_size_x;
    var t4 = workgroup_size_x;
    let t5 = t4 * workgroup_size_y * workgroup_size_z;
    for (var element = local_index; element < workgroup_size_x; element += t5) {
      tile[element] = bodies[t3 + element];
    }
    workgroupBarrier();
    if !t2 {
      var pull_1 = pull.xyz;
      for (var i = 0u; i < workgroup_size_x; i++) {
        let t6 = tile[i];
        let t7 = (t6 - t1).xyz;
        let t8 = opaque(inverseSqrt(arguments.softening + dot(t7, t7)), zero);
        let t9 = opaque_vec3(vec3f(t8 * opaque(t8 * opaque(t6.w * t8, zero_1), zero_1)), zero);
        pull_1 = fma(t7, t9, pull_1);
      }
      pull = vec4f(pull_1, 0.0);
    }
    workgroupBarrier();
  }
  let t10 = spirula_cross(pull.xyz, opaque_vec3(spirula_normalize(t1.xyz, num_groups), zero));
  pulls[global_id.x] = vec4f(t10, spirula_length(pull.xyz, num_groups));
}
