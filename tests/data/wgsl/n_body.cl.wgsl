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

fn opaque(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_2(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn n_body(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
  @builtin(local_invocation_index) local_index: u32,
) {
  var t1: vec3f;
  var t2: vec4f;
  let softening = arguments.softening;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t3 = bodies[global_id.x];
  var cmp5_i1_not = workgroup_size_x == 0u;
  var group_0_i = 0u;
  var pull_sroa_0_0_i = opaque(vec4f(0.0, 0.0, 0.0, 0.0), zero);
  loop {
    t2 = pull_sroa_0_0_i;
    let cmp_i = group_0_i < num_groups.x;
    if !cmp_i {
      break;
    }
    let t4 = group_0_i * workgroup_size_x;
    var t5 = workgroup_size_x;
    let t6 = t5 * workgroup_size_y * workgroup_size_z;
    var t7 = local_index;
    while t7 < workgroup_size_x {
      tile[t7] = bodies[t4 + t7];
      t7 += t6;
    }
    workgroupBarrier();
    storageBarrier();
    workgroupBarrier();
    var pull_sroa_0_1_i_lcssa = pull_sroa_0_0_i;
    if !cmp5_i1_not {
      var pull_sroa_0_1_i3 = pull_sroa_0_0_i.xyz;
      var i_0_i2 = 0u;
      loop {
        let t8 = tile[i_0_i2];
        let sub_i = (t8 - t3).xyz;
        let add_i = softening + dot(sub_i, sub_i);
        let t9 = opaque_1(inverseSqrt(add_i), zero);
        let mul20_i = t8.w * t9;
        let mul21_i = t9 * opaque_1(mul20_i, zero_1);
        let mul22_i = t9 * opaque_1(mul21_i, zero_1);
        let splat_splat_i = vec3f(mul22_i);
        let t10 = fma(sub_i, opaque_2(splat_splat_i, zero), pull_sroa_0_1_i3);
        t1 = t10;
        let t11 = i_0_i2 + 1u;
        let cmp5_i = t11 < workgroup_size_x;
        pull_sroa_0_1_i3 = t10;
        i_0_i2 = t11;
        if !cmp5_i {
          break;
        }
      }
      let extractVec26_i = vec4f(t1, 0.0);
      pull_sroa_0_1_i_lcssa = extractVec26_i;
    }
    workgroupBarrier();
    group_0_i++;
    pull_sroa_0_0_i = pull_sroa_0_1_i_lcssa;
  }
  let extractVec31_i = t2.xyz;
  let t12 = bitcast<vec3u>(t3.xyz);
  let t13 = t12 & vec3u(0x7fffffffu);
  let t14 = t13 == vec3u(0x7f800000u);
  var t15 = vec3u(0x3f800000u);
  let t16 = bitcast<vec3f>((t15 & vec3u(0x7fffffffu)) | (t12 & vec3u(0x80000000u)));
  let t17 = select(t3.xyz, select(vec3f(0.0), t16, t14), any(t14));
  let t18 = bitcast<vec3u>(t17) & vec3u(0x7fffffffu);
  let t19 = min(max(max(max(t18.x, t18.y), t18.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t20 = opaque_2(t17, zero) * bitcast<f32>(0x7f000000u - t19);
  let t21 = opaque_2(t20, zero);
  let t22 = dot(t21, opaque_2(t20, zero_1));
  let t23 = opaque_2(vec3f(select(inverseSqrt(t22), 1.0, opaque_1(t22, zero) == 0.0)), zero);
  let t24 = select(t21 * t23, vec3f(from_bits_f32(0x7fc00000u)), any(t13 > vec3u(0x7f800000u)));
  let t25 = opaque_1(t2.y, zero);
  let t26 = opaque_1(t24.z, zero);
  let t27 = opaque_1(t2.z, zero);
  let t28 = opaque_1(t24.y, zero);
  let t29 = opaque_1(t24.x, zero);
  let t30 = opaque_1(t2.x, zero);
  let t31 = bitcast<vec3u>(extractVec31_i) & vec3u(0x7fffffffu);
  let t32 = min(max(max(max(t31.x, t31.y), t31.z) & 0xff800000u, 0x800000u), 0x7e800000u);
  let t33 = extractVec31_i * bitcast<f32>(0x7f000000u - t32);
  let t34 = opaque_1(sqrt(dot(opaque_2(t33, zero), opaque_2(t33, zero_1))), zero);
  let vecinit39_i = vec4f(opaque_1(t25 * t26, zero) - opaque_1(t27 * t28, zero_1), opaque_1(t27 * t29, zero) - opaque_1(t30 * t26, zero_1), opaque_1(t30 * t28, zero) - opaque_1(t25 * t29, zero_1), t34 * bitcast<f32>(t32));
  pulls[global_id.x] = vecinit39_i;
}
