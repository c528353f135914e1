struct Light {
  position: vec4f,
  color: vec3f,
  radius: f32,
}

struct Lights {
  ambient: vec4f,
  lights: array<Light>,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(0) var positions: texture_2d<f32>;
@group(0) @binding(1) var normals: texture_2d<f32>;
@group(0) @binding(2) var materials: texture_2d<u32>;
@group(0) @binding(3) var<storage> lights: Lights;
var<private> pixel: vec4f;

fn direction() -> vec3f {
  return normalize(textureLoad(normals, vec2i(pixel.xy), 0).xyz);
}

@fragment
fn main(@builtin(position) pixel_in: vec4f) -> FragmentOutput {
  pixel = pixel_in;
  let position = textureLoad(positions, vec2i(pixel.xy), 0).xyz;
  let normal = direction();
  let albedo = unpack4x8unorm(textureLoad(materials, vec2i(pixel.xy), 0).x);
  var color = lights.ambient * albedo;
  for (var i = 0; i < i32(arrayLength(&lights.lights)); i++) {
    let toLight = lights.lights[i].position.xyz - position;
    let attenuation = lights.lights[i].radius / (dot(toLight, toLight) + 1.0);
    let t1 = lights.lights[i].color * albedo.xyz * max(0.0, dot(normal, normalize(toLight)));
    let t2 = color.xyz + t1 * attenuation;
    color.x = t2.x;
    color.y = t2.y;
    color.z = t2.z;
  }
  return FragmentOutput(color);
}
