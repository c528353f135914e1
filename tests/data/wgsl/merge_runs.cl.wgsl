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
  var t1: u32;
  var t2: u32;
  var t3: u32;
  let run = arguments.run;
  let t4 = global_id.x * run;
  let t5 = t4 + run;
  let t6 = (run << 1u) * global_id.x;
  let cmp12_i3_not = run == 0u;
  var a_i_0_lcssa = t4;
  var b_i_0_lcssa = t4;
  var out_0_i_lcssa = t6;
  var out_0_i6 = t6;
  var b_i_05 = t4;
  var a_i_04 = t4;
  if !cmp12_i3_not {
    loop {
      if false {
        t1 = left[b_i_05];
      } else {
        t1 = right[b_i_05];
      }
      if true {
        t3 = left[a_i_04];
      } else {
        t3 = right[a_i_04];
      }
      let cmp14_i = i32(t1) < i32(t3);
      let t7 = select(a_i_04, b_i_05, cmp14_i) + 1u;
      let t8 = select(t7, a_i_04, cmp14_i);
      let t9 = select(b_i_05, t7, cmp14_i);
      merged[out_0_i6] = u32(min(i32(t1), i32(t3)));
      let t10 = out_0_i6 + 1u;
      out_0_i6 = t10;
      b_i_05 = t9;
      a_i_04 = t8;
      a_i_0_lcssa = t8;
      b_i_0_lcssa = t9;
      out_0_i_lcssa = t10;
      if !select(false, t9 != t5, t8 != t5) {
        break;
      }
    }
  }
  let t11 = i32(a_i_0_lcssa) < i32(t5);
  let t12 = select(b_i_0_lcssa, a_i_0_lcssa, t11);
  var out_1_i11 = out_0_i_lcssa;
  var rest_0_i10 = t12;
  if t12 != t5 {
    loop {
      if t11 {
        t2 = left[rest_0_i10];
      } else {
        t2 = right[rest_0_i10];
      }
      merged[out_1_i11] = t2;
      let t13 = rest_0_i10 + 1u;
      out_1_i11++;
      rest_0_i10 = t13;
      if t13 == t5 {
        break;
      }
    }
  }
}
