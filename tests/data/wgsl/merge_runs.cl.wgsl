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
  let mul_i = global_id.x * run;
  let t4 = mul_i + run;
  let mul7_i = run << 1u;
  let mul9_i = mul7_i * global_id.x;
  let cmp12_i3_not = run == 0u;
  var a_i_0_lcssa_root = 1u;
  var a_i_0_lcssa = mul_i;
  var b_i_0_lcssa_root = 2u;
  var b_i_0_lcssa = mul_i;
  var out_0_i_lcssa = mul9_i;
  var out_0_i6 = mul9_i;
  var b_i_05_root = 2u;
  var b_i_05 = mul_i;
  var a_i_04_root = 1u;
  var a_i_04 = mul_i;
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
      let t5 = select(a_i_04, b_i_05, cmp14_i) + 1u;
      let t6 = select(t5, a_i_04, cmp14_i);
      let t7 = select(a_i_04_root, a_i_04_root, cmp14_i);
      let t8 = select(b_i_05, t5, cmp14_i);
      let t9 = select(b_i_05_root, b_i_05_root, cmp14_i);
      merged[out_0_i6] = u32(min(i32(t1), i32(t3)));
      let t10 = out_0_i6 + 1u;
      out_0_i6 = t10;
      b_i_05_root = t9;
      b_i_05 = t8;
      a_i_04_root = t7;
      a_i_04 = t6;
      a_i_0_lcssa_root = t7;
      a_i_0_lcssa = t6;
      b_i_0_lcssa_root = t9;
      b_i_0_lcssa = t8;
      out_0_i_lcssa = t10;
      if !select(false, t9 != 2u || t8 != t4, t7 != 1u || t6 != t4) {
        break;
      }
    }
  }
  let t11 = select(a_i_0_lcssa_root == 0u, (i32(a_i_0_lcssa) < i32(t4)), a_i_0_lcssa_root == 1u);
  let t12 = select(b_i_0_lcssa, a_i_0_lcssa, t11);
  let t13 = select(b_i_0_lcssa_root, a_i_0_lcssa_root, t11);
  let t14 = t13 == select(2u, 1u, t11);
  var out_1_i11 = out_0_i_lcssa;
  var rest_0_i10 = t12;
  if !(t14 && t12 == t4) {
    loop {
      if t13 == 1u {
        t2 = left[rest_0_i10];
      } else {
        t2 = right[rest_0_i10];
      }
      merged[out_1_i11] = t2;
      let t15 = rest_0_i10 + 1u;
      out_1_i11++;
      rest_0_i10 = t15;
      if t14 && t15 == t4 {
        break;
      }
    }
  }
}
