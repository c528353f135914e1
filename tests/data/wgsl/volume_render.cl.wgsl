struct pixels_buffer {
  data: array<vec4f>,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override sampler_flags: u32;

@group(0) @binding(3) var<storage, read_write> pixels: pixels_buffer;
@group(0) @binding(0) var volume: texture_3d<f32>;
@group(0) @binding(1) var sampler_1: sampler;
@group(0) @binding(2) var palette: texture_2d<u32>;

fn opaque(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_2(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn read_volume(at: vec3f) -> vec4f {
  let t1 = textureDimensions(volume, 0u);
  let t2 = vec3f(t1);
  let t3 = select(select(at, at - floor(at), (sampler_flags & 14u) == 6u), abs(at - round(at * 0.5) * 2.0), (sampler_flags & 14u) == 8u);
  let t4 = select(at, t3 * t2, (sampler_flags & 1u) == 1u);
  let t5 = vec3u(vec3i(clamp(floor(t4), vec3f(-2.0), t2)));
  let t6 = t1 - 1u;
  let t7 = select(select(t5, t5 + t1, vec3i(t5) < vec3i(0)), t5 - t1, vec3i(t5) > vec3i(t6));
  let t8 = vec3u(clamp(vec3i(select(t5, t7, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t6)));
  let t9 = textureLoad(volume, t8, 0u);
  let t10 = t4 - 0.5;
  let t11 = vec3u(vec3i(clamp(floor(t10), vec3f(-2.0), t2)));
  let t12 = t10 - floor(t10);
  let t13 = t1 - 1u;
  let t14 = select(select(t11, t11 + t1, vec3i(t11) < vec3i(0)), t11 - t1, vec3i(t11) > vec3i(t13));
  let t15 = vec3u(clamp(vec3i(select(t11, t14, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t13)));
  let t16 = textureLoad(volume, t15, 0u);
  let t17 = t11 + vec3u(1u, 0u, 0u);
  let t18 = t1 - 1u;
  let t19 = select(select(t17, t17 + t1, vec3i(t17) < vec3i(0)), t17 - t1, vec3i(t17) > vec3i(t18));
  let t20 = vec3u(clamp(vec3i(select(t17, t19, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t18)));
  let t21 = textureLoad(volume, t20, 0u);
  let t22 = t11 + vec3u(0u, 1u, 0u);
  let t23 = t1 - 1u;
  let t24 = select(select(t22, t22 + t1, vec3i(t22) < vec3i(0)), t22 - t1, vec3i(t22) > vec3i(t23));
  let t25 = vec3u(clamp(vec3i(select(t22, t24, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t23)));
  let t26 = textureLoad(volume, t25, 0u);
  let t27 = t11 + vec3u(1u, 1u, 0u);
  let t28 = t1 - 1u;
  let t29 = select(select(t27, t27 + t1, vec3i(t27) < vec3i(0)), t27 - t1, vec3i(t27) > vec3i(t28));
  let t30 = vec3u(clamp(vec3i(select(t27, t29, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t28)));
  let t31 = textureLoad(volume, t30, 0u);
  let t32 = t11 + vec3u(0u, 0u, 1u);
  let t33 = t1 - 1u;
  let t34 = select(select(t32, t32 + t1, vec3i(t32) < vec3i(0)), t32 - t1, vec3i(t32) > vec3i(t33));
  let t35 = vec3u(clamp(vec3i(select(t32, t34, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t33)));
  let t36 = textureLoad(volume, t35, 0u);
  let t37 = t11 + vec3u(1u, 0u, 1u);
  let t38 = t1 - 1u;
  let t39 = select(select(t37, t37 + t1, vec3i(t37) < vec3i(0)), t37 - t1, vec3i(t37) > vec3i(t38));
  let t40 = vec3u(clamp(vec3i(select(t37, t39, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t38)));
  let t41 = textureLoad(volume, t40, 0u);
  let t42 = t11 + vec3u(0u, 1u, 1u);
  let t43 = t1 - 1u;
  let t44 = select(select(t42, t42 + t1, vec3i(t42) < vec3i(0)), t42 - t1, vec3i(t42) > vec3i(t43));
  let t45 = vec3u(clamp(vec3i(select(t42, t44, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t43)));
  let t46 = textureLoad(volume, t45, 0u);
  let t47 = t11 + 1u;
  let t48 = t1 - 1u;
  let t49 = select(select(t47, t47 + t1, vec3i(t47) < vec3i(0)), t47 - t1, vec3i(t47) > vec3i(t48));
  let t50 = vec3u(clamp(vec3i(select(t47, t49, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t48)));
  let t51 = textureLoad(volume, t50, 0u);
  let t52 = vec4f(t12.x);
  let t53 = select(t16, select(t16, vec4f(0.0), any(t15 != t11)), (sampler_flags & 14u) == 4u);
  let t54 = select(t21, select(t21, vec4f(0.0), any(t20 != t17)), (sampler_flags & 14u) == 4u);
  let t55 = select(t26, select(t26, vec4f(0.0), any(t25 != t22)), (sampler_flags & 14u) == 4u);
  let t56 = select(t31, select(t31, vec4f(0.0), any(t30 != t27)), (sampler_flags & 14u) == 4u);
  let t57 = select(t36, select(t36, vec4f(0.0), any(t35 != t32)), (sampler_flags & 14u) == 4u);
  let t58 = select(t41, select(t41, vec4f(0.0), any(t40 != t37)), (sampler_flags & 14u) == 4u);
  let t59 = select(t46, select(t46, vec4f(0.0), any(t45 != t42)), (sampler_flags & 14u) == 4u);
  let t60 = select(t51, select(t51, vec4f(0.0), any(t50 != t47)), (sampler_flags & 14u) == 4u);
  let t61 = vec4f(t12.y);
  let t62 = mix(mix(mix(t53, t54, t52), mix(t55, t56, t52), t61), mix(mix(t57, t58, t52), mix(t59, t60, t52), t61), t12.z);
  let t63 = select(t9, select(t9, vec4f(0.0), any(t8 != t5)), (sampler_flags & 14u) == 4u);
  return select(t63, t62, (sampler_flags & 32u) == 32u);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn volume_render(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  _ = sampler_1;
  var t1: vec4f;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let conv8_i = f32(i32(global_id.y));
  let and_i = global_id.y & 1u;
  var z_0_i = 0u;
  var colour_0_i = vec4f();
  loop {
    t1 = colour_0_i;
    let call3_i = textureDimensions(volume, 0u).z;
    let cmp_i = i32(z_0_i) < i32(call3_i);
    let cmp5_i = colour_0_i.w < 0.95;
    let t2 = colour_0_i.w;
    if !select(false, cmp5_i, cmp_i) {
      break;
    }
    let add_i = z_0_i + global_id.x;
    let conv7_i = f32(i32(add_i));
    var vecinit_i = vec3f();
    vecinit_i.x = conv7_i;
    vecinit_i.y = conv8_i;
    let conv10_i = f32(z_0_i);
    vecinit_i.z = conv10_i;
    let add13_i = opaque(vecinit_i, zero) + 0.5;
    let vecinit_i1 = add13_i.xyzx;
    var vecinit2_i = vecinit_i1;
    vecinit2_i.w = 0.0;
    let sub_i = 1.0 - opaque_1(t2, zero);
    let mul_i = opaque_1(sub_i, zero) * read_volume(vecinit2_i.xyz).x;
    let t3 = textureDimensions(palette, 0u).x;
    var vecinit18_i = vec2u();
    vecinit18_i.x = z_0_i - u32(i32(z_0_i) / i32(t3)) * t3;
    vecinit18_i.y = and_i;
    let call22_i = vec3f(textureLoad(palette, vecinit18_i, 0u).xyz);
    let div_i = call22_i / opaque(vec3f(255.0), zero);
    let vecinit23_i = div_i.xyzx;
    var vecinit24_i = vecinit23_i;
    vecinit24_i.w = 1.0;
    var splat_splatinsert_i = vec4f();
    splat_splatinsert_i.x = mul_i;
    let splat_splat_i = splat_splatinsert_i.xxxx;
    let inc_i = z_0_i + 1u;
    let t4 = fma(opaque_2(vecinit24_i, zero), opaque_2(splat_splat_i, zero), opaque_2(colour_0_i, zero_1));
    z_0_i = inc_i;
    colour_0_i = opaque_2(t4, zero);
  }
  pixels.data[num_groups.x * workgroup_size_x * global_id.y + global_id.x] = t1;
}
