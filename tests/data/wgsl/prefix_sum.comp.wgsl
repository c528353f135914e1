struct Values {
  values: array<i32>,
}

@id(0) override workgroup_size_x: u32 = 16u;
override derived: u32 = 2u * workgroup_size_x;

var<private> gl_LocalInvocationIndex: u32;
var<workgroup> tree: array<i32, derived>;
@group(0) @binding(0) var<storage, read_write> values: Values;

fn combine(active_: u32, stride: u32, down: bool) {
  workgroupBarrier();
  let id = gl_LocalInvocationIndex;
  let left = stride * (2u * id + 1u) - 1u;
  let right = left + stride;
  if id >= active_ {
    return;
  }
  let old = tree[left];
  if down {
    tree[left] = tree[right];
  }
  tree[right] += old;
}

@compute @workgroup_size(workgroup_size_x)
fn main(
  @builtin(num_workgroups) gl_NumWorkGroups: vec3u,
  @builtin(workgroup_id) gl_WorkGroupID: vec3u,
  @builtin(local_invocation_index) gl_LocalInvocationIndex_in: u32,
) {
  gl_LocalInvocationIndex = gl_LocalInvocationIndex_in;
  let id = gl_LocalInvocationIndex;
  var size = workgroup_size_x;
  let base = 2u * size * gl_WorkGroupID.x;
  tree[id] = values.values[base + id];
  tree[id + size] = values.values[base + id + size];
  for (var count = size; count > 0u; count >>= 1u) {
    combine(count, size / count, false);
  }
  if id == 0u {
    tree[2u * size - 1u] = i32(gl_NumWorkGroups.x);
  }
  for (var count_1 = 1u; count_1 <= size; count_1 <<= 1u) {
    combine(count_1, size / count_1, true);
  }
  workgroupBarrier();
  values.values[base + id] = tree[id];
  values.values[base + id + size] = tree[id + size];
}
