struct Arguments {
  corner: vec2f,
  pitch: f32,
  limit: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> times: array<atomic<u32>>;
@group(0) @binding(1) var<uniform> arguments: Arguments;

fn store_bits_to_times(index: u32, mask: u32, bits: u32) {
  var old = atomicLoad(&times[index]);
  loop {
    let t1 = &times[index];
    let t2 = (old & ~mask) | bits;
    let t3 = old;
    var t4 = t3;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t4, t2);
      t4 = attempt.old_value;
      if attempt.exchanged || t4 != t3 {
        break;
      }
    }
    let t5 = t4;
    let t6 = t5 == old;
    old = t5;
    if t6 {
      break;
    }
  }
}

fn opaque(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn mandelbrot(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  _ = &times;
  var to___clang_ocl_kern_imp_mandelbrot_exit_loopexit_split_loop_exit = false;
  var t1: u32;
  let corner = arguments.corner;
  let pitch = arguments.pitch;
  let limit = arguments.limit;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let splat_splat_i = vec2f(pitch);
  let mul_i = splat_splat_i * vec2f(f32(global_id.x), f32(global_id.y));
  let add_i = corner + mul_i;
  let cmp_i4 = i32(limit) > 0;
  var time_0_i_lcssa_off0 = 0u;
  if cmp_i4 {
    let t2 = limit & 0xffffu;
    var z_0_i6 = opaque(vec2f(), zero);
    var time_0_i5 = 0u;
    loop {
      t1 = time_0_i5;
      let mul5_i = z_0_i6 * z_0_i6;
      let add6_i = mul5_i.x + mul5_i.y;
      let cmp7_i = add6_i > 4.0;
      if cmp7_i {
        to___clang_ocl_kern_imp_mandelbrot_exit_loopexit_split_loop_exit = true;
        break;
      }
      let sub_i = mul5_i.x - mul5_i.y;
      let mul11_i = z_0_i6.x * 2.0;
      let mul12_i = z_0_i6.y * opaque_1(mul11_i, zero);
      let vecinit13_i = vec2f(sub_i, mul12_i);
      let add14_i = add_i + vecinit13_i;
      let inc_i = time_0_i5 + 1u;
      let cmp_i = i32(inc_i) < i32(limit);
      z_0_i6 = add14_i;
      time_0_i5 = inc_i;
      time_0_i_lcssa_off0 = t2;
      if !cmp_i {
        break;
      }
    }
    if to___clang_ocl_kern_imp_mandelbrot_exit_loopexit_split_loop_exit {
      let extract_t_le = t1 & 0xffffu;
      time_0_i_lcssa_off0 = extract_t_le;
    }
  }
  let mul18_i = num_groups.x * workgroup_size_x * global_id.y;
  let t3 = (mul18_i + global_id.x) * 2u;
  let t4 = (t3 & 3u) * 8u;
  store_bits_to_times(t3 >> 2u, 0xffffu << t4, time_0_i_lcssa_off0 << t4);
}
