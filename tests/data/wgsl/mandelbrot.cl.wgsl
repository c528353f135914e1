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
    var t3 = old;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t3, t2);
      t3 = attempt.old_value;
      if attempt.exchanged || t3 != old {
        break;
      }
    }
    let t4 = t3 == old;
    old = t3;
    if t4 {
      break;
    }
  }
}

fn opaque_vec2(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn mandelbrot(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let limit = arguments.limit;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = arguments.corner + arguments.pitch * vec2f(f32(global_id.x), f32(global_id.y));
  var time = 0u;
  if i32(limit) > 0 {
    let t2 = limit & 0xffffu;
    var z = opaque_vec2(vec2f(), zero);
    var time_2: u32;
    var to_mandelbrot_exit = false;
    for (var time_1 = 0u; i32(time_1) < i32(limit); time_1++) {
      time_2 = time_1;
      let t3 = z * z;
      if t3.x + t3.y > 4.0 {
        to_mandelbrot_exit = true;
        break;
      }
      z = t1 + vec2f(t3.x - t3.y, z.y * opaque(z.x * 2.0, zero));
      time = t2;
    }
    if to_mandelbrot_exit {
      time = time_2 & 0xffffu;
    }
  }
  let t4 = (num_groups.x * workgroup_size_x * global_id.y + global_id.x) * 2u;
  let t5 = (t4 & 3u) * 8u;
  store_bits_to_times(t4 >> 2u, 0xffffu << t5, time << t5);
}
