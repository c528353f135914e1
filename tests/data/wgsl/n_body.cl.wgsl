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

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_vec3(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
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
    for (var local_index_1 = local_index; local_index_1 < workgroup_size_x; local_index_1 += t5) {
      tile[local_index_1] = bodies[t3 + local_index_1];
    }
    workgroupBarrier();
    storageBarrier();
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
  let t10 = bitcast<vec3u>(t1.xyz);
  let t11 = t10 & vec3u(0x7fffffffu);
  let t12 = t11 == vec3u(0x7f800000u);
  var t13 = vec3u(0x3f800000u);
  let t14 = bitcast<vec3f>((t13 & vec3u(0x7fffffffu)) | (t10 & vec3u(0x80000000u)));
  let t15 = select(t1.xyz, select(vec3f(0.0), t14, t12), any(t12));
  let t16 = bitcast<vec3u>(t15) & vec3u(0x7fffffffu);
  let t17 = min(max(max(max(t16.x, t16.y), t16.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t18 = opaque_vec3(t15, zero) * bitcast<f32>(0x7f000000u - t17);
  let t19 = opaque_vec3(t18, zero);
  let t20 = dot(t19, opaque_vec3(t18, zero_1));
  let t21 = opaque_vec3(vec3f(select(inverseSqrt(t20), 1.0, opaque(t20, zero) == 0.0)), zero);
  let t22 = select(t19 * t21, vec3f(from_bits_f32(0x7fc00000u)), any(t11 > vec3u(0x7f800000u)));
  let t23 = opaque(pull.y, zero);
  let t24 = opaque(t22.z, zero);
  let t25 = opaque(pull.z, zero);
  let t26 = opaque(t22.y, zero);
  let t27 = opaque(t22.x, zero);
  let t28 = opaque(pull.x, zero);
  let t29 = bitcast<vec3u>(pull.xyz) & vec3u(0x7fffffffu);
  let t30 = min(max(max(max(t29.x, t29.y), t29.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t31 = pull.xyz * bitcast<f32>(0x7f000000u - t30);
  let t32 = opaque(sqrt(dot(opaque_vec3(t31, zero), opaque_vec3(t31, zero_1))), zero);
  pulls[global_id.x] = vec4f(opaque(t23 * t24, zero) - opaque(t25 * t26, zero_1), opaque(t25 * t27, zero) - opaque(t28 * t24, zero_1), opaque(t28 * t26, zero) - opaque(t23 * t27, zero_1), t32 * bitcast<f32>(t30));
}
