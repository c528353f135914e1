struct Rays {
  rays: array<vec4f>,
}

struct Box {
  low: vec3f,
  left: i32,
  high: vec3f,
  right: i32,
}

struct Boxes {
  boxes: array<Box>,
}

@group(0) @binding(1) var<storage, read_write> rays: Rays;
@group(0) @binding(0) var<storage> boxes: Boxes;

fn from_bits_f32(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn is_inf_f32(x: f32) -> bool {
  return (bitcast<u32>(x) & 0x7fffffffu) == 0x7f800000u;
}

fn is_nan_f32(x: f32) -> bool {
  return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
}

fn entry(box: Box, reciprocal: vec3f) -> f32 {
  let a = box.low * reciprocal;
  let b = box.high * reciprocal;
  let near = min(a, b);
  let far = max(a, b);
  let first = max(near.x, max(near.y, near.z));
  let last = min(far.x, min(far.y, far.z));
  return select(from_bits_f32(0x7f800000u), first, first <= last);
}

@compute @workgroup_size(16u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let ray = rays.rays[gl_GlobalInvocationID.x];
  var top = 0;
  var hit = -1;
  var nearest = from_bits_f32(0x7f800000u);
  let t1 = top;
  top++;
  var stack: array<i32, 8>;
  stack[t1] = 0;
  while top > 0 {
    top--;
    let index = stack[top];
    let distance = entry(boxes.boxes[index], 1.0 / ray.xyz);
    if !(distance < nearest) {
      continue;
    }
    if boxes.boxes[index].left < 0 {
      nearest = distance;
      hit = index;
    } else {
      let t2 = top;
      top++;
      stack[t2] = boxes.boxes[index].left;
      let t3 = top;
      top++;
      stack[t3] = boxes.boxes[index].right;
    }
  }
  let weight = select(ray.w, from_bits_f32(0x7fc00000u), ray.w < 0.3);
  rays.rays[gl_GlobalInvocationID.x] = vec4f(
    nearest, f32(hit), f32(is_inf_f32(nearest)), f32(is_nan_f32(weight)),
  );
}
