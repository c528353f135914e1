struct Camera {
  viewProjection: mat4x4f,
  model: mat4x4f,
  eye: vec3f,
}

struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct VertexOutput {
  @builtin(position) gl_Position: vec4f,
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
}

@group(0) @binding(0) var<uniform> camera: Camera;

fn inverse3_mat3x3f(m: mat3x3f) -> mat3x3f {
  let rows = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return transpose(rows) * (1.0 / dot(rows[2], m[2]));
}

@vertex
fn main(
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
) -> VertexOutput {
  let world = camera.model * vec4f(position, 1.0);
  var surface: Surface;
  surface.world = world.xyz;
  let t1 = mat3x3f(camera.model[0].xyz, camera.model[1].xyz, camera.model[2].xyz);
  surface.normal = normal * inverse3_mat3x3f(t1);
  surface.uv = uv;
  surface.toEye = camera.eye - world.xyz;
  return VertexOutput(
    camera.viewProjection * world * vec4f(1.0, -1.0, 1.0, 1.0), surface.world, surface.normal,
    surface.uv, surface.toEye,
  );
}
