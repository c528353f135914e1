struct Stride16 {
  @size(16) value: f32,
}

struct Morph {
  weight: array<Stride16, 3>,
  offset: array<vec3f, 3>,
}

struct Palette {
  joints: array<mat3x4f>,
}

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

@group(0) @binding(2) var<uniform> morph: Morph;
@group(0) @binding(1) var<storage> palette: Palette;
@group(0) @binding(0) var<uniform> camera: Camera;

@vertex
fn main(
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) joint: vec4u,
  @location(4) weight: vec4f,
) -> VertexOutput {
  var morphed = position;
  for (var i = 0; i < 3; i++) {
    morphed += morph.offset[i] * (0.1 * morph.weight[i].value);
  }
  var skin = mat4x3f();
  for (var i_1 = 0; i_1 < 4; i_1++) {
    skin += transpose(palette.joints[joint[i_1]] * weight[i_1]);
  }
  skin *= 1.0 / dot(weight, vec4f(1.0));
  var surface: Surface;
  surface.world = skin * vec4f(morphed, 1.0);
  surface.normal = mat3x3f(skin[0], skin[1], skin[2]) * normal;
  let t1 = vec2f(palette.joints[joint.x][0].w, palette.joints[joint.x][1].w);
  surface.uv = uv + t1;
  surface.toEye = camera.eye - surface.world;
  let t2 = camera.viewProjection * vec4f(surface.world, 1.0) * vec4f(1.0, -1.0, 1.0, 1.0);
  return VertexOutput(t2, surface.world, surface.normal, surface.uv, surface.toEye);
}
