struct Arguments {
  rate: f32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn stencil(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let rate = arguments.rate;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let conv_i = global_id.x;
  let conv2_i = global_id.y;
  let conv5_i = global_id.z;
  let vecinit6_i = vec3u(conv_i, conv2_i, conv5_i);
  let conv11_i = num_groups.x * workgroup_size_x;
  let conv14_i = num_groups.y * workgroup_size_y;
  let conv17_i = num_groups.z * workgroup_size_z;
  let vecinit18_i = vec3u(conv11_i, conv14_i, conv17_i);
  let sub_i1 = vecinit18_i + 0xffffffffu;
  let t1 = vec3u(min(max(vec3i(vecinit6_i), vec3i(0)), vec3i(sub_i1)));
  let t2 = before[(t1.z * conv14_i + t1.y) * conv11_i + t1.x];
  let add_i = vecinit6_i + vec3u(1u, 0u, 0u);
  let t3 = vec3u(min(max(vec3i(add_i), vec3i(0)), vec3i(sub_i1)));
  let sub_i = vecinit6_i + vec3u(0xffffffffu, 0u, 0u);
  let t4 = vec3u(min(max(vec3i(sub_i), vec3i(0)), vec3i(sub_i1)));
  let add47_i = before[(t3.z * conv14_i + t3.y) * conv11_i + t3.x] + before[(t4.z * conv14_i + t4.y) * conv11_i + t4.x];
  let t5 = opaque(-2.0, zero);
  let add48_i = opaque(fma(t2, t5, opaque(add47_i, zero)), zero) + opaque(0.0, zero);
  let add_i_1 = vecinit6_i + vec3u(0u, 1u, 0u);
  let t6 = vec3u(min(max(vec3i(add_i_1), vec3i(0)), vec3i(sub_i1)));
  let sub_i_1 = vecinit6_i + vec3u(0u, 0xffffffffu, 0u);
  let t7 = vec3u(min(max(vec3i(sub_i_1), vec3i(0)), vec3i(sub_i1)));
  let add47_i_1 = before[(t6.z * conv14_i + t6.y) * conv11_i + t6.x] + before[(t7.z * conv14_i + t7.y) * conv11_i + t7.x];
  let add48_i_1 = opaque(add48_i, zero) + opaque(fma(t2, t5, opaque(add47_i_1, zero)), zero_1);
  let add_i_2 = vecinit6_i + vec3u(0u, 0u, 1u);
  let t8 = vec3u(min(max(vec3i(add_i_2), vec3i(0)), vec3i(sub_i1)));
  let sub_i_2 = vecinit6_i + vec3u(0u, 0u, 0xffffffffu);
  let t9 = vec3u(min(max(vec3i(sub_i_2), vec3i(0)), vec3i(sub_i1)));
  let add47_i_2 = before[(t8.z * conv14_i + t8.y) * conv11_i + t8.x] + before[(t9.z * conv14_i + t9.y) * conv11_i + t9.x];
  let add48_i_2 = opaque(add48_i_1, zero) + opaque(fma(t2, t5, opaque(add47_i_2, zero)), zero_1);
  let mul_i = conv14_i * conv5_i;
  let add50_i = mul_i + conv2_i;
  let mul51_i = add50_i * conv11_i;
  let add52_i = mul51_i + conv_i;
  after[add52_i] = fma(rate, opaque(add48_i_2, zero), t2);
}
