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
  var stack: array<i32, 8>;
  var t1: Box;
  var t2: f32;
  let ray = rays.rays[gl_GlobalInvocationID.x];
  var top = 0;
  var hit = -1;
  var nearest = from_bits_f32(0x7f800000u);
  let t3 = top;
  top++;
  stack[t3] = 0;
  while top > 0 {
    let t4 = top - 1;
    top = t4;
    let index = stack[t4];
    let t5 = boxes.boxes[index];
    t1.low = t5.low;
    t1.left = t5.left;
    t1.high = t5.high;
    t1.right = t5.right;
    let distance = entry(t1, 1.0 / ray.xyz);
    if !(distance < nearest) {
      continue;
    }
    if boxes.boxes[index].left < 0 {
      nearest = distance;
      hit = index;
    } else {
      let t6 = top;
      top++;
      stack[t6] = boxes.boxes[index].left;
      let t7 = top;
      top++;
      stack[t7] = boxes.boxes[index].right;
    }
  }
  if ray.w < 0.3 {
    t2 = from_bits_f32(0x7fc00000u);
  } else {
    t2 = ray.w;
  }
  let weight = t2;
  rays.rays[gl_GlobalInvocationID.x] = vec4f(nearest, f32(hit), f32(is_inf_f32(nearest)), f32(is_nan_f32(weight)));
}
