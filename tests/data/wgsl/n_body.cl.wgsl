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
  var pull = opaque_vec4(vec4f(0.0, 0.0, 0.0, 0.0), zero);
  for (var group = 0u; group < num_groups.x; group++) {
    let t3 = group * workgroup_size_x;
    var t4 = workgroup_size_x;
    let t5 = t4 * workgroup_size_y * workgroup_size_z;
    for (var t6 = local_index; t6 < workgroup_size_x; t6 += t5) {
      tile[t6] = bodies[t3 + t6];
    }
    workgroupBarrier();
    storageBarrier();
    if !t2 {
      var pull_1 = pull.xyz;
      for (var i = 0u; i < workgroup_size_x; i++) {
        let t7 = tile[i];
        let t8 = (t7 - t1).xyz;
        let t9 = opaque(inverseSqrt(arguments.softening + dot(t8, t8)), zero);
        let t10 = opaque_vec3(vec3f(t9 * opaque(t9 * opaque(t7.w * t9, zero_1), zero_1)), zero);
        pull_1 = fma(t8, t10, pull_1);
      }
      pull = vec4f(pull_1, 0.0);
    }
    workgroupBarrier();
  }
  let t11 = bitcast<vec3u>(t1.xyz);
  let t12 = t11 & vec3u(0x7fffffffu);
  let t13 = t12 == vec3u(0x7f800000u);
  var t14 = vec3u(0x3f800000u);
  let t15 = bitcast<vec3f>((t14 & vec3u(0x7fffffffu)) | (t11 & vec3u(0x80000000u)));
  let t16 = select(t1.xyz, select(vec3f(0.0), t15, t13), any(t13));
  let t17 = bitcast<vec3u>(t16) & vec3u(0x7fffffffu);
  let t18 = min(max(max(max(t17.x, t17.y), t17.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t19 = opaque_vec3(t16, zero) * bitcast<f32>(0x7f000000u - t18);
  let t20 = opaque_vec3(t19, zero);
  let t21 = dot(t20, opaque_vec3(t19, zero_1));
  let t22 = opaque_vec3(vec3f(select(inverseSqrt(t21), 1.0, opaque(t21, zero) == 0.0)), zero);
  let t23 = select(t20 * t22, vec3f(from_bits_f32(0x7fc00000u)), any(t12 > vec3u(0x7f800000u)));
  let t24 = opaque(pull.y, zero);
  let t25 = opaque(t23.z, zero);
  let t26 = opaque(pull.z, zero);
  let t27 = opaque(t23.y, zero);
  let t28 = opaque(t23.x, zero);
  let t29 = opaque(pull.x, zero);
  let t30 = bitcast<vec3u>(pull.xyz) & vec3u(0x7fffffffu);
  let t31 = min(max(max(max(t30.x, t30.y), t30.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t32 = pull.xyz * bitcast<f32>(0x7f000000u - t31);
  let t33 = opaque(sqrt(dot(opaque_vec3(t32, zero), opaque_vec3(t32, zero_1))), zero);
  pulls[global_id.x] = vec4f(opaque(t24 * t25, zero) - opaque(t26 * t27, zero_1), opaque(t26 * t28, zero) - opaque(t29 * t25, zero_1), opaque(t29 * t27, zero) - opaque(t24 * t28, zero_1), t33 * bitcast<f32>(t31));
}
