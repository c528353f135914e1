enable subgroups;

struct RWStructuredBuffer {
  data: array<atomic<u32>>,
}

var<workgroup> sum: atomic<u32>;
@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> totals: RWStructuredBuffer;
@group(0) @binding(1) var exposed: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16)
fn computeMain(
  @builtin(workgroup_id) workgroup_id: vec3u,
  @builtin(local_invocation_index) local_invocation_index: u32,
) {
  let t1 = 4u * workgroup_id.xy + vec2u(local_invocation_index % 4u, local_invocation_index / 4u);
  if local_invocation_index == 0u {
    atomicStore(&sum, 0u);
  }
  workgroupBarrier();
  let sampled = textureLoad(scene, t1, 0);
  let t2 = subgroupAdd(u32(255.0 * dot(sampled.xyz, vec3f(0.2, 0.7, 0.1))));
  if subgroupExclusiveAdd(1u) == 0u {
    atomicAdd(&sum, t2);
  }
  workgroupBarrier();
  if local_invocation_index == 0u {
    atomicAdd(&totals.data[0], atomicLoad(&sum));
  }
  atomicMax(&totals.data[1], t2);
  textureStore(exposed, t1, sampled * 2048.0 / f32(atomicLoad(&sum)));
}
