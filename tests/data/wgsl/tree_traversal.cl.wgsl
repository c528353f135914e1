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
  var stack_i: array<u32, 16>;
  var hits_2_i: u32;
  var inc6_i: u32;
  let limit = arguments.limit;
  let t1 = points[global_id.x];
  stack_i[0] = 0u;
  var depth_0_i8 = 1u;
  var hits_0_i7 = 0u;
  var visited_0_i6 = 0u;
  loop {
    let dec_i = depth_0_i8 + 0xffffffffu;
    let inc6_i_1 = visited_0_i6 + 1u;
    inc6_i = inc6_i_1;
    let t2 = stack_i[dec_i] * 4u;
    let cmp7_i = t1 < bitcast<f32>(nodes[t2]);
    var hits_1_i = hits_0_i7;
    var depth_2_i = dec_i;
    if !cmp7_i {
      let cmp8_i = t1 > bitcast<f32>(nodes[t2 + 1u]);
      hits_1_i = hits_0_i7;
      depth_2_i = dec_i;
      if !cmp8_i {
        let t3 = t2 + 2u;
        let cmp10_i = i32(nodes[t3]) < 0;
        if cmp10_i {
          let inc12_i = hits_0_i7 + 1u;
          let cmp13_i = inc12_i == limit;
          hits_2_i = limit;
          hits_1_i = inc12_i;
          depth_2_i = dec_i;
          if cmp13_i {
            break;
          }
        } else {
          stack_i[depth_0_i8 - 1u] = nodes[t3];
          stack_i[depth_0_i8] = nodes[t2 + 3u];
          hits_1_i = hits_0_i7;
          depth_2_i = depth_0_i8 + 1u;
        }
      }
    }
    let cmp_i = i32(depth_2_i) > 0;
    depth_0_i8 = depth_2_i;
    hits_0_i7 = hits_1_i;
    visited_0_i6 = inc6_i_1;
    hits_2_i = hits_1_i;
    if !cmp_i {
      break;
    }
  }
  let vecinit25_i = vec2u(hits_2_i, inc6_i);
  found[global_id.x] = vecinit25_i;
}
