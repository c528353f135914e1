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
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = num_groups.x * workgroup_size_x;
  let t2 = num_groups.y * workgroup_size_y;
  let t3 = vec3u(t1, t2, num_groups.z * workgroup_size_z) - 1u;
  let t4 = vec3u(min(max(vec3i(global_id), vec3i(0)), vec3i(t3)));
  let t5 = before[(t4.z * t2 + t4.y) * t1 + t4.x];
  let t6 = vec3u(min(max(vec3i(global_id + vec3u(1u, 0u, 0u)), vec3i(0)), vec3i(t3)));
  let t7 = vec3u(max(vec3i(global_id + vec3u(0xffffffffu, 0u, 0u)), vec3i(0)));
  let t8 = vec3u(min(vec3i(t7), vec3i(t3)));
  let t9 = opaque(-2.0, zero);
  let t10 = before[(t6.z * t2 + t6.y) * t1 + t6.x] + before[(t8.z * t2 + t8.y) * t1 + t8.x];
  let t11 = vec3u(min(max(vec3i(global_id + vec3u(0u, 1u, 0u)), vec3i(0)), vec3i(t3)));
  let t12 = vec3u(max(vec3i(global_id + vec3u(0u, 0xffffffffu, 0u)), vec3i(0)));
  let t13 = vec3u(min(vec3i(t12), vec3i(t3)));
  let t14 = before[(t11.z * t2 + t11.y) * t1 + t11.x] + before[(t13.z * t2 + t13.y) * t1 + t13.x];
  let t15 = opaque(opaque(fma(t5, t9, opaque(t10, zero)), zero) + opaque(0.0, zero), zero);
  let t16 = vec3u(min(max(vec3i(global_id + vec3u(0u, 0u, 1u)), vec3i(0)), vec3i(t3)));
  let t17 = vec3u(max(vec3i(global_id + vec3u(0u, 0u, 0xffffffffu)), vec3i(0)));
  let t18 = vec3u(min(vec3i(t17), vec3i(t3)));
  let t19 = before[(t16.z * t2 + t16.y) * t1 + t16.x] + before[(t18.z * t2 + t18.y) * t1 + t18.x];
  let t20 = opaque(t15 + opaque(fma(t5, t9, opaque(t14, zero)), zero_1), zero);
  let t21 = opaque(t20 + opaque(fma(t5, t9, opaque(t19, zero)), zero_1), zero);
  after[(t2 * global_id.z + global_id.y) * t1 + global_id.x] = fma(arguments.rate, t21, t5);
}
