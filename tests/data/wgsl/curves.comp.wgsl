struct Samples {
  samples: array<array<vec4f, 7>>,
}

struct ResType {
  fraction: vec4f,
  whole: vec4f,
}

struct ResType_1 {
  fraction: vec4f,
  exponent: vec4i,
}

@group(0) @binding(0) var<storage, read_write> samples: Samples;

fn mod_f32(x: f32, y: f32) -> f32 {
  return x - y * floor(x / y);
}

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

@compute @workgroup_size(16u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let id = gl_GlobalInvocationID.x;
  let t = samples.samples[id][0];
  let s = t * 8.0 - 4.0;
  samples.samples[id][0] = vec4f(sinh(s.x), cosh(s.y), tanh(s.z), tan(t.w));
  samples.samples[id][1] = vec4f(asinh(s.x), acosh(1.0 + t.y), atanh(t.z), asin(t.w) + atan(s.w));
  let t1 = modf(s);
  let t2 = ResType(t1.fract, t1.whole);
  let whole = t2.whole;
  samples.samples[id][2] = t2.fraction + whole * 10.0;
  let t3 = frexp(s);
  let t4 = ResType_1(t3.fract, t3.exp);
  let exponent = t4.exponent;
  samples.samples[id][3] = t4.fraction + ldexp(t, exponent + 1);
  samples.samples[id][4] = vec4f(round(f32(id) * 0.5), trunc(s.y), ceil(s.z), fract(s.w));
  let t5 = 0.8;
  samples.samples[id][5] = vec4f(
    mod_f32(s.x, -1.5), fma(s.x, s.y, s.z), degrees(log(t.z)), smoothstep(t5, 0.2, t.w),
  );
  let t6 = vec4f(1.0);
  let basis = mat4x4f(
    t + vec4f(9.0, 0.0, 0.0, 0.0), s.yzwx + vec4f(0.0, 9.0, 0.0, 0.0),
    t.wzyx * t + vec4f(0.0, 0.0, 9.0, 0.0), t6 + vec4f(0.0, 0.0, 0.0, 9.0),
  );
  let t7 = vec4f(
    determinant(basis) / 100.0, sign(s.x), reflect(vec2f(s.y, 0.0), vec2f(1.0, 0.0)).x,
    refract(vec2f(t.x, 0.0), vec2f(-1.0, 0.0), 0.5).x,
  );
  samples.samples[id][6] = t7 + t * inverse4_mat4x4f(basis);
}
