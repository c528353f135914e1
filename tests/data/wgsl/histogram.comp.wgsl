struct Histogram {
  bins: array<atomic<u32>, 16>,
  darkest: atomic<i32>,
  seen: atomic<u32>,
}

var<workgroup> bins: array<atomic<u32>, 16>;
@group(0) @binding(0) var scene: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(1) var<storage, read_write> histogram: Histogram;

@compute @workgroup_size(4u, 4u)
fn main(
  @builtin(global_invocation_id) gl_GlobalInvocationID: vec3u,
  @builtin(local_invocation_index) gl_LocalInvocationIndex: u32,
) {
  atomicStore(&bins[gl_LocalInvocationIndex], 0u);
  workgroupBarrier();
  let t1 = vec2i(gl_GlobalInvocationID.xy) < vec2i(textureDimensions(scene));
  if all(t1) {
    let luminance = dot(
      textureLoad(scene, vec2i(gl_GlobalInvocationID.xy)).xyz, vec3f(0.21, 0.72, 0.07),
    );
    let bin = u32(clamp(log2(luminance + 0.01) * 4.0 + 16.0, 0.0, 15.0));
    atomicAdd(&bins[bin], 1u);
    atomicMin(&histogram.darkest, i32(bin) - 16);
    atomicOr(&histogram.seen, 1u << bin);
  }
  workgroupBarrier();
  atomicAdd(&histogram.bins[gl_LocalInvocationIndex], atomicLoad(&bins[gl_LocalInvocationIndex]));
}
