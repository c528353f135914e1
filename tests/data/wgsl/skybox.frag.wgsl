struct Camera {
  viewProjection: mat4x4f,
  hour: f32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var skies: texture_cube_array<f32>;
@group(0) @binding(501) var skies_sampler: sampler;

fn inverse4_mat4x4f(m: mat4x4f) -> mat4x4f {
  let s = cross(m[0].xyz, m[1].xyz);
  let t = cross(m[2].xyz, m[3].xyz);
  let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
  let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
  let rows = mat4x4f(
    vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
    vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
    vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
    vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
  );
  return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));
}

@fragment
fn main(@location(0) uv: vec2f) -> FragmentOutput {
  let t1 = uv * 4.0 - 2.0;
  let far = inverse4_mat4x4f(camera.viewProjection) * vec4f(t1, 1.0, 1.0);
  let ray = normalize(far.xyz / far.w);
  let up = faceForward(vec3f(0.0, 0.0, 1.0), ray, vec3f(0.0, 0.0, 1.0));
  let t2 = refract(ray, up, 0.75);
  var color = mix(
    textureSample(skies, skies_sampler, ray, 0), textureSample(skies, skies_sampler, t2, 1),
    camera.hour,
  );
  let t3 = vec3i(vec3u(textureDimensions(skies, 0), textureNumLayers(skies)));
  color.w = atan2(ray.y, ray.x) + acos(ray.z) + f32(t3.z);
  return FragmentOutput(color);
}
