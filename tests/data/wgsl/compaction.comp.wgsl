enable subgroups;
diagnostic(off, subgroup_uniformity);

struct Input {
  values: array<i32>,
}

struct Output {
  @align(16) results: array<array<array<i32, 4>, 3>>,
}

@group(0) @binding(0) var<storage> input: Input;
@group(0) @binding(1) var<storage, read_write> output: Output;
var<private> subgroup_lane: u32;
var<private> subgroup_lanes: u32;

fn ballot_count_vec4u(ballot: vec4u, end: u32) -> u32 {
  var count = 0u;
  for (var word = 0u; word * 32u < end; word++) {
    count += countOneBits(extractBits(ballot[word], 0u, end - word * 32u));
  }
  return count;
}

@compute @workgroup_size(16u)
fn main(
  @builtin(global_invocation_id) gl_GlobalInvocationID: vec3u,
  @builtin(subgroup_size) gl_SubgroupSize: u32,
  @builtin(subgroup_invocation_id) gl_SubgroupInvocationID: u32,
) {
  subgroup_lane = gl_SubgroupInvocationID;
  subgroup_lanes = gl_SubgroupSize;
  let id = gl_GlobalInvocationID.x;
  let value = input.values[id];
  let keep = value > 0;
  let kept = subgroupBallot(keep);
  let t1 = &output.results[id][0];
  let t2 = vec4i(
    i32(ballot_count_vec4u(kept, subgroup_lane)), i32(ballot_count_vec4u(kept, subgroup_lanes)),
    subgroupInclusiveAdd(value), subgroupExclusiveAdd(value),
  );
  (*t1)[0] = t2.x;
  (*t1)[1] = t2.y;
  (*t1)[2] = t2.z;
  (*t1)[3] = t2.w;
  let t3 = subgroupShuffle(value, (gl_SubgroupInvocationID + 3u) % gl_SubgroupSize);
  let t4 = &output.results[id][1];
  let t5 = vec4i(
    subgroupMin(value), i32(subgroupMax(u32(value))), subgroupShuffleXor(value, 1u), t3,
  );
  (*t4)[0] = t5.x;
  (*t4)[1] = t5.y;
  (*t4)[2] = t5.z;
  (*t4)[3] = t5.w;
  let t6 = u32(keep);
  let t7 = &output.results[id][2];
  let t8 = vec4i(
    i32(subgroupAny(value > 90)), i32(subgroupAll(t6 == subgroupBroadcastFirst(t6))),
    subgroupBroadcast(value, 2u), subgroupBroadcastFirst(value),
  );
  (*t7)[0] = t8.x;
  (*t7)[1] = t8.y;
  (*t7)[2] = t8.z;
  (*t7)[3] = t8.w;
  if keep {
    output.results[id][2][0] += 2 * subgroupAdd(value);
  }
}
