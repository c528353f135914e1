@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn linked_list(@builtin(global_invocation_id) global_id: vec3u) {
  var head_i: array<u32, 2>;
  var pool_i: array<u32, 32>;
  var t1: u32;
  var t2: u32;
  var t3: u32;
  var t4: u32;
  var t5: u32;
  var t6: u32;
  var t7: u32;
  var t8: u32;
  var t9: u32;
  var t10: u32;
  var t11: u32;
  var t12: u32;
  var t13: u32;
  var t14: u32;
  var t15: u32;
  var t16: u32;
  var t17: u32;
  var t18: u32;
  var t19: u32;
  var t20: u32;
  var t21: u32;
  var t22: u32;
  var t23: u32;
  var t24: u32;
  var t25: u32;
  var t26: u32;
  var t27: u32;
  var t28: u32;
  var t29: u32;
  var t30: u32;
  var t31: u32;
  var t32: u32;
  var t33: u32;
  var t34: u32;
  var t35: u32;
  var t36: u32;
  var t37: u32;
  var t38: u32;
  var t39: u32;
  var t40: u32;
  var t41: u32;
  var t42: u32;
  var t43: u32;
  var t44: u32;
  var t45: u32;
  var t46: u32;
  var t47: u32;
  var t48: u32;
  head_i[0] = 0u;
  head_i[1] = 0u;
  let t49 = global_id.x * 8u;
  let pre_pre = keys[t49];
  var link_0_i_root = 3u;
  var link_0_i = 0u;
  loop {
    t19 = link_0_i_root;
    t20 = link_0_i;
    if link_0_i_root == 2u {
      let t50 = link_0_i >> 2u;
      t1 = pool_i[t50];
      t2 = pool_i[t50 + 1u];
    } else {
      let t51 = link_0_i >> 2u;
      t1 = head_i[t51];
      t2 = head_i[t51 + 1u];
    }
    t17 = t1;
    let t52 = t2 + (t1 >> 31u);
    t18 = t52;
    if t52 == 0u && t1 == 0u {
      break;
    }
    let cmp1_i = i32(pool_i[(t1 + 8u) >> 2u]) < i32(pre_pre);
    link_0_i_root = t52;
    link_0_i = t1;
    if !cmp1_i {
      break;
    }
  }
  pool_i[2] = pre_pre;
  pool_i[0] = t17;
  pool_i[1] = t18 - (t17 >> 31u);
  if t19 == 2u {
    let t53 = t20 >> 2u;
    pool_i[t53] = 0u;
    pool_i[t53 + 1u] = 2u;
  } else {
    let t54 = t20 >> 2u;
    head_i[t54] = 0u;
    head_i[t54 + 1u] = 2u;
  }
  let pre_pre_1 = keys[t49 + 1u];
  var link_0_i_1_root = 3u;
  var link_0_i_1 = 0u;
  loop {
    t23 = link_0_i_1_root;
    t24 = link_0_i_1;
    if link_0_i_1_root == 2u {
      let t55 = link_0_i_1 >> 2u;
      t3 = pool_i[t55];
      t4 = pool_i[t55 + 1u];
    } else {
      let t56 = link_0_i_1 >> 2u;
      t3 = head_i[t56];
      t4 = head_i[t56 + 1u];
    }
    t21 = t3;
    let t57 = t4 + (t3 >> 31u);
    t22 = t57;
    if t57 == 0u && t3 == 0u {
      break;
    }
    let cmp1_i_1 = i32(pool_i[(t3 + 8u) >> 2u]) < i32(pre_pre_1);
    link_0_i_1_root = t57;
    link_0_i_1 = t3;
    if !cmp1_i_1 {
      break;
    }
  }
  pool_i[6] = pre_pre_1;
  pool_i[4] = t21;
  pool_i[5] = t22 - (t21 >> 31u);
  if t23 == 2u {
    let t58 = t24 >> 2u;
    pool_i[t58] = 16u;
    pool_i[t58 + 1u] = 2u;
  } else {
    let t59 = t24 >> 2u;
    head_i[t59] = 16u;
    head_i[t59 + 1u] = 2u;
  }
  let pre_pre_2 = keys[t49 + 2u];
  var link_0_i_2_root = 3u;
  var link_0_i_2 = 0u;
  loop {
    t27 = link_0_i_2_root;
    t28 = link_0_i_2;
    if link_0_i_2_root == 2u {
      let t60 = link_0_i_2 >> 2u;
      t5 = pool_i[t60];
      t6 = pool_i[t60 + 1u];
    } else {
      let t61 = link_0_i_2 >> 2u;
      t5 = head_i[t61];
      t6 = head_i[t61 + 1u];
    }
    t25 = t5;
    let t62 = t6 + (t5 >> 31u);
    t26 = t62;
    if t62 == 0u && t5 == 0u {
      break;
    }
    let cmp1_i_2 = i32(pool_i[(t5 + 8u) >> 2u]) < i32(pre_pre_2);
    link_0_i_2_root = t62;
    link_0_i_2 = t5;
    if !cmp1_i_2 {
      break;
    }
  }
  pool_i[10] = pre_pre_2;
  pool_i[8] = t25;
  pool_i[9] = t26 - (t25 >> 31u);
  if t27 == 2u {
    let t63 = t28 >> 2u;
    pool_i[t63] = 32u;
    pool_i[t63 + 1u] = 2u;
  } else {
    let t64 = t28 >> 2u;
    head_i[t64] = 32u;
    head_i[t64 + 1u] = 2u;
  }
  let pre_pre_3 = keys[t49 + 3u];
  var link_0_i_3_root = 3u;
  var link_0_i_3 = 0u;
  loop {
    t31 = link_0_i_3_root;
    t32 = link_0_i_3;
    if link_0_i_3_root == 2u {
      let t65 = link_0_i_3 >> 2u;
      t7 = pool_i[t65];
      t8 = pool_i[t65 + 1u];
    } else {
      let t66 = link_0_i_3 >> 2u;
      t7 = head_i[t66];
      t8 = head_i[t66 + 1u];
    }
    t29 = t7;
    let t67 = t8 + (t7 >> 31u);
    t30 = t67;
    if t67 == 0u && t7 == 0u {
      break;
    }
    let cmp1_i_3 = i32(pool_i[(t7 + 8u) >> 2u]) < i32(pre_pre_3);
    link_0_i_3_root = t67;
    link_0_i_3 = t7;
    if !cmp1_i_3 {
      break;
    }
  }
  pool_i[14] = pre_pre_3;
  pool_i[12] = t29;
  pool_i[13] = t30 - (t29 >> 31u);
  if t31 == 2u {
    let t68 = t32 >> 2u;
    pool_i[t68] = 48u;
    pool_i[t68 + 1u] = 2u;
  } else {
    let t69 = t32 >> 2u;
    head_i[t69] = 48u;
    head_i[t69 + 1u] = 2u;
  }
  let pre_pre_4 = keys[t49 + 4u];
  var link_0_i_4_root = 3u;
  var link_0_i_4 = 0u;
  loop {
    t35 = link_0_i_4_root;
    t36 = link_0_i_4;
    if link_0_i_4_root == 2u {
      let t70 = link_0_i_4 >> 2u;
      t9 = pool_i[t70];
      t10 = pool_i[t70 + 1u];
    } else {
      let t71 = link_0_i_4 >> 2u;
      t9 = head_i[t71];
      t10 = head_i[t71 + 1u];
    }
    t33 = t9;
    let t72 = t10 + (t9 >> 31u);
    t34 = t72;
    if t72 == 0u && t9 == 0u {
      break;
    }
    let cmp1_i_4 = i32(pool_i[(t9 + 8u) >> 2u]) < i32(pre_pre_4);
    link_0_i_4_root = t72;
    link_0_i_4 = t9;
    if !cmp1_i_4 {
      break;
    }
  }
  pool_i[18] = pre_pre_4;
  pool_i[16] = t33;
  pool_i[17] = t34 - (t33 >> 31u);
  if t35 == 2u {
    let t73 = t36 >> 2u;
    pool_i[t73] = 64u;
    pool_i[t73 + 1u] = 2u;
  } else {
    let t74 = t36 >> 2u;
    head_i[t74] = 64u;
    head_i[t74 + 1u] = 2u;
  }
  let pre_pre_5 = keys[t49 + 5u];
  var link_0_i_5_root = 3u;
  var link_0_i_5 = 0u;
  loop {
    t39 = link_0_i_5_root;
    t40 = link_0_i_5;
    if link_0_i_5_root == 2u {
      let t75 = link_0_i_5 >> 2u;
      t11 = pool_i[t75];
      t12 = pool_i[t75 + 1u];
    } else {
      let t76 = link_0_i_5 >> 2u;
      t11 = head_i[t76];
      t12 = head_i[t76 + 1u];
    }
    t37 = t11;
    let t77 = t12 + (t11 >> 31u);
    t38 = t77;
    if t77 == 0u && t11 == 0u {
      break;
    }
    let cmp1_i_5 = i32(pool_i[(t11 + 8u) >> 2u]) < i32(pre_pre_5);
    link_0_i_5_root = t77;
    link_0_i_5 = t11;
    if !cmp1_i_5 {
      break;
    }
  }
  pool_i[22] = pre_pre_5;
  let t78 = t38 - (t37 >> 31u);
  pool_i[20] = t37;
  pool_i[21] = t78;
  if t39 == 2u {
    let t79 = t40 >> 2u;
    pool_i[t79] = 80u;
    pool_i[t79 + 1u] = 2u;
  } else {
    let t80 = t40 >> 2u;
    head_i[t80] = 80u;
    head_i[t80 + 1u] = 2u;
  }
  let pre_pre_6 = keys[t49 + 6u];
  var link_0_i_6_root = 3u;
  var link_0_i_6 = 0u;
  loop {
    t43 = link_0_i_6_root;
    t44 = link_0_i_6;
    if link_0_i_6_root == 2u {
      let t81 = link_0_i_6 >> 2u;
      t13 = pool_i[t81];
      t14 = pool_i[t81 + 1u];
    } else {
      let t82 = link_0_i_6 >> 2u;
      let t83 = head_i[t82 + 1u];
      t13 = head_i[t82];
      t14 = t83;
    }
    t41 = t13;
    let t84 = t14 + (t13 >> 31u);
    t42 = t84;
    if t84 == 0u && t13 == 0u {
      break;
    }
    let cmp1_i_6 = i32(pool_i[(t13 + 8u) >> 2u]) < i32(pre_pre_6);
    link_0_i_6_root = t84;
    link_0_i_6 = t13;
    if !cmp1_i_6 {
      break;
    }
  }
  pool_i[26] = pre_pre_6;
  pool_i[24] = t41;
  pool_i[25] = t42 - (t41 >> 31u);
  if t43 == 2u {
    let t85 = t44 >> 2u;
    pool_i[t85] = 96u;
    pool_i[t85 + 1u] = 2u;
  } else {
    let t86 = t44 >> 2u;
    head_i[t86] = 96u;
    head_i[t86 + 1u] = 2u;
  }
  let pre_pre_7 = keys[t49 + 7u];
  var link_0_i_7_root = 3u;
  var link_0_i_7 = 0u;
  loop {
    t47 = link_0_i_7_root;
    t48 = link_0_i_7;
    if link_0_i_7_root == 2u {
      let t87 = link_0_i_7 >> 2u;
      t15 = pool_i[t87];
      t16 = pool_i[t87 + 1u];
    } else {
      let t88 = link_0_i_7 >> 2u;
      t15 = head_i[t88];
      t16 = head_i[t88 + 1u];
    }
    t45 = t15;
    let t89 = t16 + (t15 >> 31u);
    t46 = t89;
    if t89 == 0u && t15 == 0u {
      break;
    }
    let cmp1_i_7 = i32(pool_i[(t15 + 8u) >> 2u]) < i32(pre_pre_7);
    link_0_i_7_root = t89;
    link_0_i_7 = t15;
    if !cmp1_i_7 {
      break;
    }
  }
  pool_i[30] = pre_pre_7;
  pool_i[28] = t45;
  pool_i[29] = t46 - (t45 >> 31u);
  if t47 == 2u {
    let t90 = t48 >> 2u;
    pool_i[t90] = 112u;
    pool_i[t90 + 1u] = 2u;
  } else {
    let t91 = t48 >> 2u;
    head_i[t91] = 112u;
    head_i[t91 + 1u] = 2u;
  }
  let t92 = head_i[0];
  let t93 = head_i[1] + (t92 >> 31u);
  if !(t93 == 0u && t92 == 0u) {
    var node_0_i5_root = t93;
    var node_0_i5 = t92;
    var row_0_i4 = t49;
    loop {
      let mul17_i = pool_i[(node_0_i5 + 8u) >> 2u] << 3u;
      let t94 = (node_0_i5 >> 4u) | ((node_0_i5_root - (node_0_i5 >> 31u) - 2u) << 28u);
      let add_i = mul17_i + t94;
      keys[row_0_i4] = add_i;
      let t95 = node_0_i5 >> 2u;
      let t96 = pool_i[t95];
      let t97 = pool_i[t95 + 1u] + (t96 >> 31u);
      node_0_i5_root = t97;
      node_0_i5 = t96;
      row_0_i4++;
      if t97 == 0u && t96 == 0u {
        break;
      }
    }
  }
}
