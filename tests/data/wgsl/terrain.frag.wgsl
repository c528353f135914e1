diagnostic(off, derivative_uniformity);

struct Choice {
  detail: i32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(1) var layers_0: texture_2d<f32>;
@group(0) @binding(501) var layers_0_sampler: sampler;
@group(0) @binding(117) var layers_1: texture_2d<f32>;
@group(0) @binding(617) var layers_1_sampler: sampler;
@group(0) @binding(118) var layers_2: texture_2d<f32>;
@group(0) @binding(618) var layers_2_sampler: sampler;
@group(0) @binding(2) var details_0: texture_2d<f32>;
@group(0) @binding(133) var details_1: texture_2d<f32>;
@group(0) @binding(999) var<uniform> choice: Choice;
@group(0) @binding(3) var detailSampler: sampler;

fn use_layers(index: i32, coordinates: vec2f) -> vec4f {
  switch index {
    case 0 {
      return textureSample(layers_0, layers_0_sampler, coordinates);
    }
    case 1 {
      return textureSample(layers_1, layers_1_sampler, coordinates);
    }
    default {
      return textureSample(layers_2, layers_2_sampler, coordinates);
    }
  }
}

fn use_details(index: i32, coordinates: vec2f) -> vec4f {
  switch index {
    case 0 {
      return textureSample(details_0, detailSampler, coordinates);
    }
    default {
      return textureSample(details_1, detailSampler, coordinates);
    }
  }
}

@fragment
fn main(
  @location(0) slope_uv_height: vec4f,
  @location(1) weights_0: f32,
  @location(2) weights_1: f32,
  @location(3) weights_2: f32,
) -> FragmentOutput {
  let weights = array<f32, 3>(weights_0, weights_1, weights_2);
  var color = textureSample(layers_2, layers_2_sampler, slope_uv_height.yx) * slope_uv_height.w;
  for (var i = 0; i < 3; i++) {
    color += use_layers(i, slope_uv_height.xy * f32(i + 1)) * weights[i];
  }
  let t1 = use_details(choice.detail, slope_uv_height.xy) * slope_uv_height.z;
  color += t1;
  return FragmentOutput(color);
}
