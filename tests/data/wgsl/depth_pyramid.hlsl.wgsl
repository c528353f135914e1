@group(0) @binding(1) var farthest: texture_storage_2d<r32float, read_write>;
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(2) var summary: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(2, 2)
fn computeMain(@builtin(global_invocation_id) id: vec3u) {
  let t1 = textureDimensions(farthest);
  if !any(id.xy >= t1) {
    let t2 = vec2i(2u * id.xy);
    let t3 = vec4f(
      textureLoad(source, 2u * id.xy, 0).x, textureLoad(source, 2u * id.xy + vec2u(1u, 0u), 0).x,
      textureLoad(source, t2 + vec2i(0, 1), 0).x, textureLoad(source, 2u * id.xy + 1u, 0).x,
    );
    let t4 = max(textureLoad(farthest, id.xy).x, max(max(t3.x, t3.y), max(t3.z, t3.w)));
    textureStore(farthest, id.xy, vec4f(t4, 0.0, 0.0, 0.0));
    let t5 = vec4u(
      pack2x16float(vec2f(0.25 * floor(9.0 * t3.x), 0.0)), firstLeadingBit(id.x),
      countOneBits(bitcast<u32>(t3.z)), u32(all(t3 > vec4f(0.3))),
    );
    textureStore(summary, id.xy, t5);
  }
}
