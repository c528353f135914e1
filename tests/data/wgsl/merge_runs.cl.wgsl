struct Arguments {
  run: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> left: array<u32>;
@group(0) @binding(1) var<storage> right: array<u32>;
@group(0) @binding(2) var<storage, read_write> merged: array<u32>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn merge_runs(@builtin(global_invocation_id) global_id: vec3u) {
  let run = arguments.run;
  var a = global_id.x * run;
  let t1 = a + run;
  var out = (run << 1u) * global_id.x;
  var a_root = 1u;
  var b_root = 2u;
  var b = a;
  if run != 0u {
    loop {
      var t2: u32;
      if b_root == 1u {
        t2 = left[b];
      } else {
        t2 = right[b];
      }
      var t3: u32;
      if a_root == 1u {
        t3 = left[a];
      } else {
        t3 = right[a];
      }
      let t4 = i32(t2) < i32(t3);
      let t5 = select(a, b, t4) + 1u;
      a = select(t5, a, t4);
      a_root = select(a_root, a_root, t4);
      b = select(b, t5, t4);
      b_root = select(b_root, b_root, t4);
      merged[out] = u32(min(i32(t2), i32(t3)));
      out++;
      if (a_root == 1u && a == t1) || (b_root == 2u && b == t1) {
        break;
      }
    }
  }
  let t6 = select(a_root == 0u, (i32(a) < i32(t1)), a_root == 1u);
  var rest = select(b, a, t6);
  let t7 = select(b_root, a_root, t6);
  let t8 = t7 == select(2u, 1u, t6);
  if !(t8 && rest == t1) {
    loop {
      var t9: u32;
      if t7 == 1u {
        t9 = left[rest];
      } else {
        t9 = right[rest];
      }
      merged[out] = t9;
      rest++;
      out++;
      if t8 && rest == t1 {
        break;
      }
    }
  }
}
