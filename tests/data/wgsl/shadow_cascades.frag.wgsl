struct Stride16 {
  @size(16) value: f32,
}

struct Sun {
  toLight: array<mat4x4f, 3>,
  split: array<Stride16, 3>,
  lamp: vec3f,
}

struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@id(0) override SHOW_CASCADES: bool = false;

@group(1) @binding(1) var<uniform> sun: Sun;
@group(1) @binding(0) var cascades: texture_depth_2d_array;
@group(1) @binding(500) var cascades_sampler: sampler_comparison;
@group(1) @binding(2) var lampShadow: texture_depth_cube;
@group(1) @binding(502) var lampShadow_sampler: sampler_comparison;

@fragment
fn main(
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  let surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  var cascade = 0u;
  while cascade < 2u && surface.uv.x > sun.split[cascade].value {
    cascade++;
  }
  let place = sun.toLight[cascade] * vec4f(surface.world, 1.0);
  let lit = textureSampleCompare(cascades, cascades_sampler, place.xy, cascade, place.z);
  let fromLamp = surface.world - sun.lamp;
  let t1 = 0.5 * length(fromLamp);
  let t2 = textureSampleCompare(lampShadow, lampShadow_sampler, fromLamp, t1);
  var color = vec4f(lit, t2, 0.0, 1.0);
  if SHOW_CASCADES {
    switch cascade {
      case 0u {
        color.z = 0.25;
      }
      case 1u {
        color.z = 0.5;
      }
      default {
        let t3 = vec3i(vec3u(textureDimensions(cascades, 0), textureNumLayers(cascades)));
        color.z = f32(t3.z);
      }
    }
  }
  return FragmentOutput(color);
}
