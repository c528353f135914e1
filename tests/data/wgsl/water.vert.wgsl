enable clip_distances;

struct Wave {
  direction: vec2f,
  steepness: f32,
  wavelength: f32,
}

struct Sea {
  waves: array<Wave, 3>,
  planes: array<vec4f, 2>,
  time: f32,
}

struct VertexOutput {
  @builtin(position) gl_Position: vec4f,
  @builtin(clip_distances) gl_ClipDistance: array<f32, 2>,
  @location(0) @interpolate(perspective, centroid) uv: vec2f,
}

@group(0) @binding(0) var<uniform> sea: Sea;

@vertex
fn main(@location(0) position: vec3f) -> VertexOutput {
  var moved = position;
  for (var i = 0; i < 3; i++) {
    let t1 = 6.2831855 / sea.waves[i].wavelength * dot(sea.waves[i].direction, position.xy);
    let phase = t1 - sea.time;
    let t2 = sea.waves[i].direction * cos(phase);
    moved += vec3f(t2, sin(phase)) * (0.05 * sea.waves[i].steepness);
  }
  let uv = moved.xy;
  let gl_Position = vec4f(moved, 1.0);
  var gl_ClipDistance: array<f32, 2>;
  for (var i_1 = 0; i_1 < 2; i_1++) {
    gl_ClipDistance[i_1] = dot(sea.planes[i_1], gl_Position);
  }
  return VertexOutput(gl_Position * vec4f(1.0, -1.0, 1.0, 1.0), gl_ClipDistance, uv);
}
