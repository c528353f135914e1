struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct FragmentOutput {
  @location(0) targets_0: vec4f,
  @location(1) targets_1: vec4f,
  @location(2) position: vec4f,
}

@group(1) @binding(0) var albedoMap: texture_2d<f32>;
@group(1) @binding(1) var trilinear: sampler;
var<private> discarded: bool;

fn octahedral(n: ptr<function, vec3f>) -> vec2f {
  *n /= abs((*n).x) + abs((*n).y) + abs((*n).z);
  var t1: vec2f;
  if (*n).z >= 0.0 {
    t1 = (*n).xy;
  } else {
    t1 = (1.0 - abs((*n).yx)) * select(vec2f(-1.0), vec2f(1.0), (*n).xy >= vec2f(0.0));
  }
  return t1;
}

fn cutOut(alpha: f32) {
  if alpha < 0.35 {
    discard;
    discarded = true;
    return;
  }
}

@fragment
fn main(
  @builtin(position) gl_FragCoord: vec4f,
  @builtin(front_facing) gl_FrontFacing: bool,
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  let surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  let albedo = textureSampleBias(albedoMap, trilinear, surface.uv, 0.5);
  cutOut(albedo.w);
  if discarded {
    return FragmentOutput();
  }
  var targets: array<vec4f, 2>;
  targets[0] = albedo;
  var param = normalize(select(-surface.normal, surface.normal, gl_FrontFacing));
  let t1 = octahedral(&param);
  targets[1].x = t1.x;
  targets[1].y = t1.y;
  targets[1].z = gl_FragCoord.z;
  targets[1].w = gl_FragCoord.w;
  let position = vec4f(surface.world, length(surface.toEye));
  return FragmentOutput(targets[0], targets[1], position);
}
