@group(0) @binding(0) var before: texture_storage_3d<r32float, read>;
@group(0) @binding(1) var total: texture_storage_2d_array<r32float, read_write>;
@group(0) @binding(2) var gradient: texture_storage_3d<rgba32sint, write>;

fn at(place: vec3i) -> f32 {
  let t1 = textureLoad(before, clamp(place, vec3i(0), vec3i(textureDimensions(before)) - 1));
  return t1.x;
}

@compute @workgroup_size(2u, 2u, 2u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let place = vec3i(gl_GlobalInvocationID);
  var flow = -6.0 * at(place);
  var slope: vec3f;
  for (var axis = 0; axis < 3; axis++) {
    var offset = vec3i(0);
    offset[axis] = 1;
    slope[axis] = at(place + offset) - at(place - offset);
    flow += at(place + offset) + at(place - offset);
  }
  textureStore(total, place.xy, place.z, textureLoad(total, place.xy, place.z) + 0.1 * flow);
  let t1 = vec3i(slope * 100.0);
  let t2 = vec3i(vec3u(textureDimensions(total), textureNumLayers(total))).z;
  textureStore(gradient, place, vec4i(t1, t2));
}
