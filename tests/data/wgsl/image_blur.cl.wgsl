@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var target_1: texture_storage_2d<rgba32float, write>;
@group(0) @binding(2) var constant_sampler: sampler;

fn opaque(x: vec4f, zero: u32) -> vec4f {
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
    var sum = opaque(vec4f(), zero);
    var y = 0xffffffffu;
    if i32(textureDimensions(target_1).y) > i32(global_id.y) {
      loop {
        var t1 = 0xffffffffu;
        let t2 = u32(abs(i32(y)));
        var t3 = 0u;
        let t4 = fma(read_source(vec2u(0xffffffffu, y) + global_id.xy), opaque(vec4f(f32(4u >> ((t2 + u32(abs(i32(t1)))) & 31u))), zero), sum);
        var t5 = 1u;
        let t6 = fma(read_source(vec2u(0u, y) + global_id.xy), opaque(vec4f(f32(4u >> ((t2 + u32(abs(i32(t3)))) & 31u))), zero), t4);
        sum = fma(read_source(vec2u(1u, y) + global_id.xy), opaque(vec4f(f32(4u >> ((t2 + u32(abs(i32(t5)))) & 31u))), zero), t6);
        let t7 = i32(y) < 1;
        y++;
        if !t7 {
          break;
        }
      }
      textureStore(target_1, global_id.xy, opaque(sum, zero) * 0.0625);
    }
  }
}
