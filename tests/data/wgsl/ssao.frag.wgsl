struct Stride16 {
  @size(16) value: vec2f,
}

struct Kernel {
  taps: array<Stride16, 8>,
  skew: array<Stride16, 2>,
  radius: f32,
  fade: u32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(2) var<uniform> kernel: Kernel;
@group(0) @binding(0) var depths: texture_2d<f32>;
@group(0) @binding(500) var depths_sampler: sampler;
@group(0) @binding(1) var noise: texture_2d<i32>;

fn modulo_i32(x: i32, y: i32) -> i32 {
  let rest = x % y;
  return select(rest, rest + y, (rest != i32()) & ((rest ^ y) < i32()));
}

fn accumulate(difference: f32, occlusion: ptr<function, f32>, near: ptr<function, bool>) {
  *near = abs(difference) < kernel.radius;
  if *near {
    var t1: f32;
    if kernel.fade != 0u {
      t1 = smoothstep(0.0, kernel.radius, difference);
    } else {
      t1 = step(0.0, difference);
    }
    *occlusion += t1;
  }
}

fn load_from_kernel() -> array<vec2f, 8> {
  var elements: array<vec2f, 8>;
  for (var i = 0u; i < 8u; i++) {
    elements[i] = kernel.taps[i].value;
  }
  return elements;
}

@fragment
fn main(@builtin(position) gl_FragCoord: vec4f, @location(0) uv: vec2f) -> FragmentOutput {
  let pixel = vec2i(gl_FragCoord.xy);
  let centre = textureLoad(depths, pixel / 2, 0).x;
  var occlusion = 0.0;
  let t1 = modulo_i32(textureLoad(noise, (pixel & vec2i(1)) + vec2i(1, 2), 0).x, 7);
  let angle = f32(t1);
  let t2 = mat2x2f(vec2f(cos(angle), sin(angle)), vec2f(-sin(angle), cos(angle)));
  let turn = mat2x2f(kernel.skew[0].value, kernel.skew[1].value) * t2;
  let taps = load_from_kernel();
  var used = 0;
  var param_1: bool;
  for (var i = 0; i < 8; i++) {
    let t3 = textureSampleLevel(depths, depths_sampler, uv + turn * taps[i], 0.0);
    var param = occlusion;
    accumulate(centre - t3.x, &param, &param_1);
    occlusion = param;
    let near = param_1;
    used += i32(near);
  }
  let color = vec4f(1.0 - occlusion / 8.0, f32(used), angle, 1.0);
  return FragmentOutput(color);
}
