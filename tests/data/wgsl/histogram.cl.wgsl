struct Arguments {
  count: u32,
}

struct Struct {
  member0: u32,
  member1: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> samples: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> extremes: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> total: array<atomic<u32>>;
var<workgroup> histogram_near: array<atomic<u32>, 16>;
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
  let cmp_i = local_id.x < 16u;
  if cmp_i {
    atomicStore(&histogram_near[local_id.x], 0u);
  }
  workgroupBarrier();
  let cmp2_i3 = global_id.x < count;
  if cmp2_i3 {
    var i_0_i4 = global_id.x;
    loop {
      let t1 = samples[i_0_i4];
      let div_i = u32(i32(t1) / 128);
      let add_i = div_i + 8u;
      atomicAdd(&histogram_near[u32(min(max(i32(add_i), 0), 15))], 1u);
      let t2 = i32(t1);
      var t3 = atomicLoad(&extremes[0]);
      loop {
        let attempt = atomicCompareExchangeWeak(&extremes[0], t3, u32(min(i32(t3), t2)));
        t3 = attempt.old_value;
        if attempt.exchanged {
          break;
        }
      }
      let t4 = i32(t1);
      var t5 = atomicLoad(&extremes[1]);
      loop {
        let attempt_1 = atomicCompareExchangeWeak(&extremes[1], t5, u32(max(i32(t5), t4)));
        t5 = attempt_1.old_value;
        if attempt_1.exchanged {
          break;
        }
      }
      atomicXor(&extremes[2], t1);
      let t6 = num_groups.x * workgroup_size_x;
      let t7 = t6 + i_0_i4;
      let cmp2_i = t7 < count && t7 >= t6;
      i_0_i4 = t7;
      if !cmp2_i {
        break;
      }
    }
  }
  workgroupBarrier();
  if cmp_i {
    atomicAdd(&bins[local_id.x], atomicLoad(&histogram_near[local_id.x]));
    let t8 = atomicLoad(&histogram_near[local_id.x]);
    let t9 = local_id.x * t8;
    let t10 = Struct(local_id.x * t8, mul_high_u32(local_id.x, t8)).member1;
    let t11 = firstLeadingBit(t10);
    let t12 = t11 + 1u;
    let t13 = t12 & 31u;
    let t14 = 32u - t12;
    let t15 = select(t10 >> t13, (t9 >> t13) | ((t10 << 1u) << (t13 ^ 31u)), (t12 & 32u) == 0u);
    let t16 = f32(t15 | min(select(0u, t9 << (t14 & 31u), (t14 & 32u) == 0u), 1u));
    let conv24_i = t16 * bitcast<f32>((t11 + 128u) << 23u);
    var seen_0_i = atomicLoad(&total[0]);
    loop {
      let astype_i = bitcast<f32>(seen_0_i);
      let add_i1 = conv24_i + astype_i;
      let astype1_i = bitcast<u32>(add_i1);
      let t17 = astype1_i;
      let t18 = seen_0_i;
      var t19 = t18;
      loop {
        let attempt_2 = atomicCompareExchangeWeak(&total[0], t19, t17);
        t19 = attempt_2.old_value;
        if attempt_2.exchanged || t19 != t18 {
          break;
        }
      }
      let t20 = t19;
      let cmp_not_i = t20 == seen_0_i;
      seen_0_i = t20;
      if cmp_not_i {
        break;
      }
    }
  }
}
