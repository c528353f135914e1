struct Arguments {
  limit: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> nodes: array<u32>;
@group(0) @binding(1) var<storage> points: array<f32>;
@group(0) @binding(2) var<storage, read_write> found: array<vec2u>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn tree_traversal(@builtin(global_invocation_id) global_id: vec3u) {
  let limit = arguments.limit;
  let t1 = points[global_id.x];
  var stack: array<u32, 16>;
  stack[0] = 0u;
  var depth = 1u;
  var hits = 0u;
  var visited = 0u;
  var t2: u32;
  var hits_1: u32;
  loop {
    let t4 = depth;
    depth--;
    t2 = visited + 1u;
    let t3 = stack[depth] * 4u;
    if !(t1 < bitcast<f32>(nodes[t3])) {
      if !(t1 > bitcast<f32>(nodes[t3 + 1u])) {
        if i32(nodes[t3 + 2u]) < 0 {
          hits++;
          hits_1 = limit;
          if hits == limit {
            break;
          }
        } else {
          stack[t4 - 1u] = nodes[t3 + 2u];
          stack[t4] = nodes[t3 + 3u];
          depth = t4 + 1u;
        }
      }
    }
    visited = t2;
    hits_1 = hits;
    if i32(depth) <= 0 {
      break;
    }
  }
  found[global_id.x] = vec2u(hits_1, t2);
}
