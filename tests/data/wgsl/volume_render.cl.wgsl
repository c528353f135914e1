@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override sampler_flags: u32;

@group(0) @binding(3) var<storage, read_write> pixels: array<vec4f>;
@group(0) @binding(0) var volume: texture_3d<f32>;
@group(0) @binding(1) var sampler_1: sampler;
@group(0) @binding(2) var palette: texture_2d<u32>;

fn opaque_vec3(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn read_volume(at: vec4f) -> vec4f {
  let t1 = textureDimensions(volume, 0u);
  let t2 = vec3f(t1);
  var t3 = sampler_flags & 14u;
  let t4 = t3 == 6u;
  let t5 = select(
    select(at.xyz, at.xyz - floor(at.xyz), t4), abs(at.xyz - round(at.xyz * 0.5) * 2.0), t3 == 8u,
  );
  let t6 = select(at.xyz, t5 * t2, (sampler_flags & 1u) == 1u);
  let t7 = vec3u(vec3i(clamp(floor(t6), vec3f(-2.0), t2)));
  let t8 = t1 - 1u;
  let t9 = select(select(t7, t7 + t1, vec3i(t7) < vec3i(0)), t7 - t1, vec3i(t7) > vec3i(t8));
  let t10 = vec3u(clamp(vec3i(select(t7, t9, t4)), vec3i(0), vec3i(t8)));
  let t11 = textureLoad(volume, t10, 0u);
  let t12 = t3 == 4u;
  let t13 = t6 - 0.5;
  let t14 = floor(t13);
  let t15 = vec3u(vec3i(clamp(t14, vec3f(-2.0), t2)));
  let t16 = t13 - t14;
  let t17 = select(select(t15, t15 + t1, vec3i(t15) < vec3i(0)), t15 - t1, vec3i(t15) > vec3i(t8));
  let t18 = vec3u(clamp(vec3i(select(t15, t17, t4)), vec3i(0), vec3i(t8)));
  let t19 = textureLoad(volume, t18, 0u);
  let t20 = t15 + vec3u(1u, 0u, 0u);
  let t21 = select(select(t20, t20 + t1, vec3i(t20) < vec3i(0)), t20 - t1, vec3i(t20) > vec3i(t8));
  let t22 = vec3u(clamp(vec3i(select(t20, t21, t4)), vec3i(0), vec3i(t8)));
  let t23 = textureLoad(volume, t22, 0u);
  let t24 = t15 + vec3u(0u, 1u, 0u);
  let t25 = select(select(t24, t24 + t1, vec3i(t24) < vec3i(0)), t24 - t1, vec3i(t24) > vec3i(t8));
  let t26 = vec3u(clamp(vec3i(select(t24, t25, t4)), vec3i(0), vec3i(t8)));
  let t27 = textureLoad(volume, t26, 0u);
  let t28 = t15 + vec3u(1u, 1u, 0u);
  let t29 = select(select(t28, t28 + t1, vec3i(t28) < vec3i(0)), t28 - t1, vec3i(t28) > vec3i(t8));
  let t30 = vec3u(clamp(vec3i(select(t28, t29, t4)), vec3i(0), vec3i(t8)));
  let t31 = textureLoad(volume, t30, 0u);
  let t32 = t15 + vec3u(0u, 0u, 1u);
  let t33 = select(select(t32, t32 + t1, vec3i(t32) < vec3i(0)), t32 - t1, vec3i(t32) > vec3i(t8));
  let t34 = vec3u(clamp(vec3i(select(t32, t33, t4)), vec3i(0), vec3i(t8)));
  let t35 = textureLoad(volume, t34, 0u);
  let t36 = t15 + vec3u(1u, 0u, 1u);
  let t37 = select(select(t36, t36 + t1, vec3i(t36) < vec3i(0)), t36 - t1, vec3i(t36) > vec3i(t8));
  let t38 = vec3u(clamp(vec3i(select(t36, t37, t4)), vec3i(0), vec3i(t8)));
  let t39 = textureLoad(volume, t38, 0u);
  let t40 = t15 + vec3u(0u, 1u, 1u);
  let t41 = select(select(t40, t40 + t1, vec3i(t40) < vec3i(0)), t40 - t1, vec3i(t40) > vec3i(t8));
  let t42 = vec3u(clamp(vec3i(select(t40, t41, t4)), vec3i(0), vec3i(t8)));
  let t43 = textureLoad(volume, t42, 0u);
  let t44 = t15 + 1u;
  let t45 = select(select(t44, t44 + t1, vec3i(t44) < vec3i(0)), t44 - t1, vec3i(t44) > vec3i(t8));
  let t46 = vec3u(clamp(vec3i(select(t44, t45, t4)), vec3i(0), vec3i(t8)));
  let t47 = textureLoad(volume, t46, 0u);
  let t48 = vec4f(t16.x);
  let t49 = vec4f(t16.y);
  let t50 = mix(
    select(t19, select(t19, vec4f(0.0), any(t18 != t15)), t12),
    select(t23, select(t23, vec4f(0.0), any(t22 != t20)), t12), t48,
  );
  let t51 = mix(
    select(t27, select(t27, vec4f(0.0), any(t26 != t24)), t12),
    select(t31, select(t31, vec4f(0.0), any(t30 != t28)), t12), t48,
  );
  let t52 = mix(
    select(t35, select(t35, vec4f(0.0), any(t34 != t32)), t12),
    select(t39, select(t39, vec4f(0.0), any(t38 != t36)), t12), t48,
  );
  let t53 = mix(
    select(t43, select(t43, vec4f(0.0), any(t42 != t40)), t12),
    select(t47, select(t47, vec4f(0.0), any(t46 != t44)), t12), t48,
  );
  return select(
    select(t11, select(t11, vec4f(0.0), any(t10 != t7)), t12),
    mix(mix(t50, t51, t49), mix(t52, t53, t49), t16.z), (sampler_flags & 32u) == 32u,
  );
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn volume_render(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  _ = sampler_1;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = f32(i32(global_id.y));
  let t2 = global_id.y & 1u;
  var z = 0u;
  var colour = vec4f();
  loop {
    let t3 = colour.w;
    if !(i32(z) < i32(textureDimensions(volume, 0u).z) && colour.w < 0.95) {
      break;
    }
    let t4 = opaque_vec3(vec3f(f32(i32(z + global_id.x)), t1, f32(z)), zero) + 0.5;
    let t5 = textureDimensions(palette, 0u).x;
    let t6 = textureLoad(palette, vec2u(z - u32(i32(z) / i32(t5)) * t5, t2), 0u);
    let t7 = vec3f(t6.xyz) / opaque_vec3(vec3f(255.0), zero);
    let t8 = opaque(1.0 - opaque(t3, zero), zero) * read_volume(vec4f(t4, 0.0)).x;
    z++;
    let t9 = fma(
      opaque_vec4(vec4f(t7, 1.0), zero), opaque_vec4(vec4f(t8), zero), opaque_vec4(colour, zero_1),
    );
    colour = opaque_vec4(t9, zero);
  }
  pixels[num_groups.x * workgroup_size_x * global_id.y + global_id.x] = colour;
}
