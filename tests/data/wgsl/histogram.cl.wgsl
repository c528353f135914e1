struct Arguments {
  count: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> samples: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> extremes: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> total: array<atomic<u32>>;
var<workgroup> near: array<atomic<u32>, 16>;
@group(0) @binding(4) var<uniform> arguments: Arguments;

fn mul_high_u32(x: u32, y: u32) -> u32 {
  let half = 16u;
  let mask = 0xffffu;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn histogram(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let count = arguments.count;
  let t1 = local_id.x < 16u;
  if t1 {
    atomicStore(&near[local_id.x], 0u);
  }
  workgroupBarrier();
  if global_id.x < count {
    var i = global_id.x;
    loop {
      let t2 = samples[i];
      atomicAdd(&near[u32(min(max(i32(t2) / 128 + 8, 0), 15))], 1u);
      let t3 = i32(t2);
      var t4 = atomicLoad(&extremes[0]);
      loop {
        let attempt = atomicCompareExchangeWeak(&extremes[0], t4, u32(min(i32(t4), t3)));
        t4 = attempt.old_value;
        if attempt.exchanged {
          break;
        }
      }
      let t5 = i32(t2);
      var t6 = atomicLoad(&extremes[1]);
      loop {
        let attempt_1 = atomicCompareExchangeWeak(&extremes[1], t6, u32(max(i32(t6), t5)));
        t6 = attempt_1.old_value;
        if attempt_1.exchanged {
          break;
        }
      }
      atomicXor(&extremes[2], t2);
      let t7 = num_groups.x * workgroup_size_x;
      i += t7;
      if i >= count || i < t7 {
        break;
      }
    }
  }
  workgroupBarrier();
  if t1 {
    atomicAdd(&bins[local_id.x], atomicLoad(&near[local_id.x]));
    let t8 = atomicLoad(&near[local_id.x]);
    let t9 = local_id.x * t8;
    let t10 = mul_high_u32(local_id.x, t8);
    let t11 = firstLeadingBit(t10);
    let t12 = t11 + 1u;
    let t13 = t12 & 31u;
    let t14 = 32u - t12;
    let t15 = select(t10 >> t13, (t9 >> t13) | ((t10 << 1u) << (t13 ^ 31u)), (t12 & 32u) == 0u);
    let t16 = f32(t15 | min(select(0u, t9 << (t14 & 31u), (t14 & 32u) == 0u), 1u));
    let t17 = t16 * bitcast<f32>((t11 + 128u) << 23u);
    var seen = atomicLoad(&total[0]);
    loop {
      let t18 = bitcast<u32>(t17 + bitcast<f32>(seen));
      var t19 = seen;
      loop {
        let attempt_2 = atomicCompareExchangeWeak(&total[0], t19, t18);
        t19 = attempt_2.old_value;
        if attempt_2.exchanged || t19 != seen {
          break;
        }
      }
      let t20 = t19 == seen;
      seen = t19;
      if t20 {
        break;
      }
    }
  }
}
