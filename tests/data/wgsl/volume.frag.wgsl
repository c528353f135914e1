struct Statistics {
  steps: atomic<u32>,
  deepest: atomic<i32>,
}

struct FragmentOutput {
  @builtin(frag_depth) gl_FragDepth: f32,
  @location(0) color: vec4f,
}

@group(0) @binding(0) var density: texture_3d<f32>;
@group(0) @binding(500) var density_sampler: sampler;
@group(0) @binding(1) var<storage, read_write> statistics: Statistics;

@fragment
fn main(@location(0) uv: vec2f) -> FragmentOutput {
  var place = vec3f(uv, 0.0);
  let t1 = uv - 0.5;
  let stride = normalize(vec3f(t1, 1.0)) / 12.0;
  var color = vec4f(0.0);
  var taken = 0;
  loop {
    if taken >= 12 {
      break;
    }
    let cloud = textureSampleLevel(density, density_sampler, place, 0.0);
    if cloud.w < 0.4 {
      continue;
    }
    color += vec4f(cloud.xyz, 1.0) * ((1.0 - color.w) * cloud.w);
    if color.w > 0.95 {
      break;
    }
    continuing {
      taken++;
      place += stride;
    }
  }
  atomicAdd(&statistics.steps, u32(taken));
  atomicMax(&statistics.deepest, taken - 20);
  return FragmentOutput(0.9 * place.z, color);
}
