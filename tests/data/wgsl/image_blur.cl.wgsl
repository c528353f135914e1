@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var target_1: texture_storage_2d<rgba32float, write>;
@group(0) @binding(2) var constant_sampler: sampler;

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn read_source(at: vec2u) -> vec4f {
  let t1 = vec2u(clamp(vec2i(at), vec2i(0), vec2i(textureDimensions(source, 0u) - 1u)));
  return textureLoad(source, t1, 0u);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn image_blur(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  _ = constant_sampler;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  if i32(textureDimensions(target_1).x) > i32(global_id.x) {
    var sum = opaque_vec4(vec4f(), zero);
    var y = 0xffffffffu;
    if i32(textureDimensions(target_1).y) > i32(global_id.y) {
      while i32(y) < 2 {
        var t1 = 0xffffffffu;
        let t2 = u32(abs(i32(y)));
        let t3 = opaque_vec4(vec4f(f32(4u >> ((t2 + u32(abs(i32(t1)))) & 31u))), zero);
        var t4 = 0u;
        let t5 = opaque_vec4(vec4f(f32(4u >> ((t2 + u32(abs(i32(t4)))) & 31u))), zero);
        var t6 = 1u;
        let t7 = opaque_vec4(vec4f(f32(4u >> ((t2 + u32(abs(i32(t6)))) & 31u))), zero);
        let t8 = fma(
          read_source(vec2u(0u, y) + global_id.xy), t5,
          fma(read_source(vec2u(0xffffffffu, y) + global_id.xy), t3, sum),
        );
        sum = fma(read_source(vec2u(1u, y) + global_id.xy), t7, t8);
        y++;
      }
      textureStore(target_1, global_id.xy, opaque_vec4(sum, zero) * 0.0625);
    }
  }
}
