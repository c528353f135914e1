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
  var vecinit_i = vec3u();
  vecinit_i.x = global_id.x;
  vecinit_i.y = global_id.y;
  vecinit_i.z = global_id.z;
  let t1 = num_groups.x * workgroup_size_x;
  var vecinit12_i = vec3u();
  vecinit12_i.x = t1;
  let t2 = num_groups.y * workgroup_size_y;
  vecinit12_i.y = t2;
  vecinit12_i.z = num_groups.z * workgroup_size_z;
  let sub_i1 = vecinit12_i + 0xffffffffu;
  let t3 = vec3u(min(max(vec3i(vecinit_i), vec3i(0)), vec3i(sub_i1)));
  let t4 = before[(t3.z * t2 + t3.y) * t1 + t3.x];
  let add_i = vecinit_i + vec3u(1u, 0u, 0u);
  let t5 = vec3u(min(max(vec3i(add_i), vec3i(0)), vec3i(sub_i1)));
  let sub_i = vecinit_i + vec3u(0xffffffffu, 0u, 0u);
  let t6 = vec3u(min(max(vec3i(sub_i), vec3i(0)), vec3i(sub_i1)));
  let add47_i = before[(t5.z * t2 + t5.y) * t1 + t5.x] + before[(t6.z * t2 + t6.y) * t1 + t6.x];
  let add48_i = opaque(fma(t4, opaque(-2.0, zero), opaque(add47_i, zero)), zero) + opaque(0.0, zero);
  let add_i_1 = vecinit_i + vec3u(0u, 1u, 0u);
  let t7 = vec3u(min(max(vec3i(add_i_1), vec3i(0)), vec3i(sub_i1)));
  let sub_i_1 = vecinit_i + vec3u(0u, 0xffffffffu, 0u);
  let t8 = vec3u(min(max(vec3i(sub_i_1), vec3i(0)), vec3i(sub_i1)));
  let add47_i_1 = before[(t7.z * t2 + t7.y) * t1 + t7.x] + before[(t8.z * t2 + t8.y) * t1 + t8.x];
  let t9 = opaque(fma(t4, opaque(-2.0, zero), opaque(add47_i_1, zero)), zero_1);
  let add48_i_1 = opaque(add48_i, zero) + t9;
  let add_i_2 = vecinit_i + vec3u(0u, 0u, 1u);
  let t10 = vec3u(min(max(vec3i(add_i_2), vec3i(0)), vec3i(sub_i1)));
  let sub_i_2 = vecinit_i + vec3u(0u, 0u, 0xffffffffu);
  let t11 = vec3u(min(max(vec3i(sub_i_2), vec3i(0)), vec3i(sub_i1)));
  let add47_i_2 = before[(t10.z * t2 + t10.y) * t1 + t10.x] + before[(t11.z * t2 + t11.y) * t1 + t11.x];
  let t12 = opaque(fma(t4, opaque(-2.0, zero), opaque(add47_i_2, zero)), zero_1);
  let add48_i_2 = opaque(add48_i_1, zero) + t12;
  let mul_i = t2 * global_id.z;
  let add50_i = mul_i + global_id.y;
  let mul51_i = add50_i * t1;
  let add52_i = mul51_i + global_id.x;
  after[add52_i] = fma(rate, opaque(add48_i_2, zero), t4);
}
