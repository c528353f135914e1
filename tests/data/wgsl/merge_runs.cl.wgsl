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
  let t6 = t4 + run;
  let t7 = (run << 1u) * global_id.x;
  let cmp12_i3_not = run == 0u;
  var a_i_0_lcssa_root = 1u;
  var a_i_0_lcssa = t4;
  var b_i_0_lcssa_root = 2u;
  var b_i_0_lcssa = t4;
  var out_0_i_lcssa = t7;
  var out_0_i6 = t7;
  var b_i_05_root = 2u;
  var b_i_05 = t4;
  var a_i_04_root = 1u;
  var a_i_04 = t4;
  if !cmp12_i3_not {
    loop {
      if b_i_05_root == 1u {
        t1 = left[b_i_05];
      } else {
        t1 = right[b_i_05];
      }
      if a_i_04_root == 1u {
        t3 = left[a_i_04];
      } else {
        t3 = right[a_i_04];
      }
      let cmp14_i = i32(t1) < i32(t3);
      let t8 = select(a_i_04, b_i_05, cmp14_i);
      let t9 = select(a_i_04_root, b_i_05_root, cmp14_i);
      let t10 = select(t8 + 1u, a_i_04, cmp14_i);
      let t11 = select(t9, a_i_04_root, cmp14_i);
      let t12 = select(b_i_05, t8 + 1u, cmp14_i);
      let t13 = select(b_i_05_root, t9, cmp14_i);
      merged[out_0_i6] = u32(min(i32(t1), i32(t3)));
      let t14 = out_0_i6 + 1u;
      out_0_i6++;
      b_i_05_root = t13;
      b_i_05 = t12;
      a_i_04_root = t11;
      a_i_04 = t10;
      a_i_0_lcssa_root = t11;
      a_i_0_lcssa = t10;
      b_i_0_lcssa_root = t13;
      b_i_0_lcssa = t12;
      out_0_i_lcssa = t14;
      if !select(false, t13 != 2u || t12 != t6, t11 != 1u || t10 != t5) {
        break;
      }
    }
  }
  let t15 = select((a_i_0_lcssa_root < 1u), (i32(a_i_0_lcssa) < i32(t5)), a_i_0_lcssa_root == 1u);
  let t16 = select(b_i_0_lcssa, a_i_0_lcssa, t15);
  let t17 = select(b_i_0_lcssa_root, a_i_0_lcssa_root, t15);
  let t18 = select(t6, t5, t15);
  let t19 = select(2u, 1u, t15);
  var out_1_i11 = out_0_i_lcssa;
  var rest_0_i10 = t16;
  if !(t17 == t19 && t16 == t18) {
    loop {
      if t17 == 1u {
        t2 = left[rest_0_i10];
      } else {
        t2 = right[rest_0_i10];
      }
      merged[out_1_i11] = t2;
      out_1_i11++;
      let t20 = t17 == t19 && rest_0_i10 + 1u == t18;
      rest_0_i10++;
      if t20 {
        break;
      }
    }
  }
}
