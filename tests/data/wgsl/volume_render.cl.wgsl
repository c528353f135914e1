@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override sampler_flags: u32;

@group(0) @binding(3) var<storage, read_write> pixels: array<vec4f>;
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

fn read_volume(at: vec4f) -> vec4f {
  let t1 = textureDimensions(volume, 0u);
  let t2 = vec3f(t1);
  let t3 = select(at.xyz, at.xyz - floor(at.xyz), (sampler_flags & 14u) == 6u);
  let t4 = select(t3, abs(at.xyz - round(at.xyz * 0.5) * 2.0), (sampler_flags & 14u) == 8u);
  let t5 = select(at.xyz, t4 * t2, (sampler_flags & 1u) == 1u);
  let t6 = vec3u(vec3i(clamp(floor(t5), vec3f(-2.0), t2)));
  let t7 = t1 - 1u;
  let t8 = select(select(t6, t6 + t1, vec3i(t6) < vec3i(0)), t6 - t1, vec3i(t6) > vec3i(t7));
  let t9 = vec3u(clamp(vec3i(select(t6, t8, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t7)));
  let t10 = textureLoad(volume, t9, 0u);
  let t11 = t5 - 0.5;
  let t12 = vec3u(vec3i(clamp(floor(t11), vec3f(-2.0), t2)));
  let t13 = t11 - floor(t11);
  let t14 = t1 - 1u;
  let t15 = select(select(t12, t12 + t1, vec3i(t12) < vec3i(0)), t12 - t1, vec3i(t12) > vec3i(t14));
  let t16 = vec3u(clamp(vec3i(select(t12, t15, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t14)));
  let t17 = textureLoad(volume, t16, 0u);
  let t18 = t12 + vec3u(1u, 0u, 0u);
  let t19 = t1 - 1u;
  let t20 = select(select(t18, t18 + t1, vec3i(t18) < vec3i(0)), t18 - t1, vec3i(t18) > vec3i(t19));
  let t21 = vec3u(clamp(vec3i(select(t18, t20, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t19)));
  let t22 = textureLoad(volume, t21, 0u);
  let t23 = t12 + vec3u(0u, 1u, 0u);
  let t24 = t1 - 1u;
  let t25 = select(select(t23, t23 + t1, vec3i(t23) < vec3i(0)), t23 - t1, vec3i(t23) > vec3i(t24));
  let t26 = vec3u(clamp(vec3i(select(t23, t25, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t24)));
  let t27 = textureLoad(volume, t26, 0u);
  let t28 = t12 + vec3u(1u, 1u, 0u);
  let t29 = t1 - 1u;
  let t30 = select(select(t28, t28 + t1, vec3i(t28) < vec3i(0)), t28 - t1, vec3i(t28) > vec3i(t29));
  let t31 = vec3u(clamp(vec3i(select(t28, t30, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t29)));
  let t32 = textureLoad(volume, t31, 0u);
  let t33 = t12 + vec3u(0u, 0u, 1u);
  let t34 = t1 - 1u;
  let t35 = select(select(t33, t33 + t1, vec3i(t33) < vec3i(0)), t33 - t1, vec3i(t33) > vec3i(t34));
  let t36 = vec3u(clamp(vec3i(select(t33, t35, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t34)));
  let t37 = textureLoad(volume, t36, 0u);
  let t38 = t12 + vec3u(1u, 0u, 1u);
  let t39 = t1 - 1u;
  let t40 = select(select(t38, t38 + t1, vec3i(t38) < vec3i(0)), t38 - t1, vec3i(t38) > vec3i(t39));
  let t41 = vec3u(clamp(vec3i(select(t38, t40, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t39)));
  let t42 = textureLoad(volume, t41, 0u);
  let t43 = t12 + vec3u(0u, 1u, 1u);
  let t44 = t1 - 1u;
  let t45 = select(select(t43, t43 + t1, vec3i(t43) < vec3i(0)), t43 - t1, vec3i(t43) > vec3i(t44));
  let t46 = vec3u(clamp(vec3i(select(t43, t45, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t44)));
  let t47 = textureLoad(volume, t46, 0u);
  let t48 = t12 + 1u;
  let t49 = t1 - 1u;
  let t50 = select(select(t48, t48 + t1, vec3i(t48) < vec3i(0)), t48 - t1, vec3i(t48) > vec3i(t49));
  let t51 = vec3u(clamp(vec3i(select(t48, t50, (sampler_flags & 14u) == 6u)), vec3i(0), vec3i(t49)));
  let t52 = textureLoad(volume, t51, 0u);
  let t53 = vec4f(t13.x);
  let t54 = select(t17, select(t17, vec4f(0.0), any(t16 != t12)), (sampler_flags & 14u) == 4u);
  let t55 = select(t22, select(t22, vec4f(0.0), any(t21 != t18)), (sampler_flags & 14u) == 4u);
  let t56 = select(t27, select(t27, vec4f(0.0), any(t26 != t23)), (sampler_flags & 14u) == 4u);
  let t57 = select(t32, select(t32, vec4f(0.0), any(t31 != t28)), (sampler_flags & 14u) == 4u);
  let t58 = select(t37, select(t37, vec4f(0.0), any(t36 != t33)), (sampler_flags & 14u) == 4u);
  let t59 = select(t42, select(t42, vec4f(0.0), any(t41 != t38)), (sampler_flags & 14u) == 4u);
  let t60 = select(t47, select(t47, vec4f(0.0), any(t46 != t43)), (sampler_flags & 14u) == 4u);
  let t61 = select(t52, select(t52, vec4f(0.0), any(t51 != t48)), (sampler_flags & 14u) == 4u);
  let t62 = vec4f(t13.y);
  let t63 = mix(mix(mix(t54, t55, t53), mix(t56, t57, t53), t62), mix(mix(t58, t59, t53), mix(t60, t61, t53), t62), t13.z);
  let t64 = select(t10, select(t10, vec4f(0.0), any(t9 != t6)), (sampler_flags & 14u) == 4u);
  return select(t64, t63, (sampler_flags & 32u) == 32u);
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
    let mul_i = opaque_1(sub_i, zero) * read_volume(vecinit2_i).x;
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
  pixels[num_groups.x * workgroup_size_x * global_id.y + global_id.x] = t1;
}
