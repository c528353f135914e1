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
  _ = source;
  _ = constant_sampler;
  var t1: vec4f;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let conv_i = global_id.x;
  let conv2_i = global_id.y;
  let vecinit3_i = vec2u(conv_i, conv2_i);
  let call4_i = textureDimensions(target_1).x;
  let cmp_not_i = i32(call4_i) > i32(conv_i);
  if cmp_not_i {
    let call6_i = textureDimensions(target_1).y;
    let cmp7_not_i = i32(call6_i) > i32(conv2_i);
    var y_0_i4 = 0xffffffffu;
    var sum_0_i3 = opaque(vec4f(), zero);
    if cmp7_not_i {
      loop {
        let vecinit18_i = vec2u(0xffffffffu, y_0_i4);
        let add_i = vecinit18_i + vecinit3_i;
        var t2 = 0xffffffffu;
        let t3 = u32(abs(i32(y_0_i4)));
        let add22_i = t3 + u32(abs(i32(t2)));
        let shr_mask_i = add22_i & 31u;
        let shr_i = 4u >> shr_mask_i;
        let conv23_i = f32(shr_i);
        let splat_splat_i = vec4f(conv23_i);
        let vecinit18_i_1 = vec2u(0u, y_0_i4);
        let add_i_1 = vecinit18_i_1 + vecinit3_i;
        var t4 = 0u;
        let add22_i_1 = t3 + u32(abs(i32(t4)));
        let shr_mask_i_1 = add22_i_1 & 31u;
        let shr_i_1 = 4u >> shr_mask_i_1;
        let conv23_i_1 = f32(shr_i_1);
        let splat_splat_i_1 = vec4f(conv23_i_1);
        let vecinit18_i_2 = vec2u(1u, y_0_i4);
        let add_i_2 = vecinit18_i_2 + vecinit3_i;
        var t5 = 1u;
        let add22_i_2 = t3 + u32(abs(i32(t5)));
        let shr_mask_i_2 = add22_i_2 & 31u;
        let shr_i_2 = 4u >> shr_mask_i_2;
        let conv23_i_2 = f32(shr_i_2);
        let splat_splat_i_2 = vec4f(conv23_i_2);
        let t6 = fma(read_source(add_i_1), opaque(splat_splat_i_1, zero), fma(read_source(add_i), opaque(splat_splat_i, zero), sum_0_i3));
        let t7 = fma(read_source(add_i_2), opaque(splat_splat_i_2, zero), t6);
        t1 = t7;
        let inc25_i = y_0_i4 + 1u;
        let cmp9_i = i32(y_0_i4) < 1;
        y_0_i4 = inc25_i;
        sum_0_i3 = t7;
        if !cmp9_i {
          break;
        }
      }
      let div_i = opaque(t1, zero) * 0.0625;
      textureStore(target_1, vecinit3_i, div_i);
    }
  }
}
