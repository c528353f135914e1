@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn linked_list(@builtin(global_invocation_id) global_id: vec3u) {
  var head = array<u32, 2>(0u, 0u);
  let t1 = global_id.x * 8u;
  let t2 = keys[t1];
  var link_root = 3u;
  var link = 0u;
  var t3: u32;
  var t4: u32;
  var pool: array<u32, 32>;
  loop {
    t3 = link_root;
    t4 = link;
    var t6: u32;
    if link_root == 2u {
      let t5 = link >> 2u;
      link = pool[t5];
      t6 = pool[t5 + 1u];
    } else {
      let t7 = link >> 2u;
      link = head[t7];
      t6 = head[t7 + 1u];
    }
    link_root = t6 + (link >> 31u);
    if link_root == 0u && link == 0u {
      break;
    }
    if i32(pool[(link + 8u) >> 2u]) >= i32(t2) {
      break;
    }
  }
  pool[2] = t2;
  pool[0] = link;
  pool[1] = link_root - (link >> 31u);
  if t3 == 2u {
    let t8 = t4 >> 2u;
    pool[t8] = 0u;
    pool[t8 + 1u] = 2u;
  } else {
    let t9 = t4 >> 2u;
    head[t9] = 0u;
    head[t9 + 1u] = 2u;
  }
  let t10 = keys[t1 + 1u];
  var link_root_1 = 3u;
  var link_1 = 0u;
  var t11: u32;
  var t12: u32;
  loop {
    t11 = link_root_1;
    t12 = link_1;
    var t14: u32;
    if link_root_1 == 2u {
      let t13 = link_1 >> 2u;
      link_1 = pool[t13];
      t14 = pool[t13 + 1u];
    } else {
      let t15 = link_1 >> 2u;
      link_1 = head[t15];
      t14 = head[t15 + 1u];
    }
    link_root_1 = t14 + (link_1 >> 31u);
    if link_root_1 == 0u && link_1 == 0u {
      break;
    }
    if i32(pool[(link_1 + 8u) >> 2u]) >= i32(t10) {
      break;
    }
  }
  pool[6] = t10;
  pool[4] = link_1;
  pool[5] = link_root_1 - (link_1 >> 31u);
  if t11 == 2u {
    let t16 = t12 >> 2u;
    pool[t16] = 16u;
    pool[t16 + 1u] = 2u;
  } else {
    let t17 = t12 >> 2u;
    head[t17] = 16u;
    head[t17 + 1u] = 2u;
  }
  let t18 = keys[t1 + 2u];
  var link_root_2 = 3u;
  var link_2 = 0u;
  var t19: u32;
  var t20: u32;
  loop {
    t19 = link_root_2;
    t20 = link_2;
    var t22: u32;
    if link_root_2 == 2u {
      let t21 = link_2 >> 2u;
      link_2 = pool[t21];
      t22 = pool[t21 + 1u];
    } else {
      let t23 = link_2 >> 2u;
      link_2 = head[t23];
      t22 = head[t23 + 1u];
    }
    link_root_2 = t22 + (link_2 >> 31u);
    if link_root_2 == 0u && link_2 == 0u {
      break;
    }
    if i32(pool[(link_2 + 8u) >> 2u]) >= i32(t18) {
      break;
    }
  }
  pool[10] = t18;
  pool[8] = link_2;
  pool[9] = link_root_2 - (link_2 >> 31u);
  if t19 == 2u {
    let t24 = t20 >> 2u;
    pool[t24] = 32u;
    pool[t24 + 1u] = 2u;
  } else {
    let t25 = t20 >> 2u;
    head[t25] = 32u;
    head[t25 + 1u] = 2u;
  }
  let t26 = keys[t1 + 3u];
  var link_root_3 = 3u;
  var link_3 = 0u;
  var t27: u32;
  var t28: u32;
  loop {
    t27 = link_root_3;
    t28 = link_3;
    var t30: u32;
    if link_root_3 == 2u {
      let t29 = link_3 >> 2u;
      link_3 = pool[t29];
      t30 = pool[t29 + 1u];
    } else {
      let t31 = link_3 >> 2u;
      link_3 = head[t31];
      t30 = head[t31 + 1u];
    }
    link_root_3 = t30 + (link_3 >> 31u);
    if link_root_3 == 0u && link_3 == 0u {
      break;
    }
    if i32(pool[(link_3 + 8u) >> 2u]) >= i32(t26) {
      break;
    }
  }
  pool[14] = t26;
  pool[12] = link_3;
  pool[13] = link_root_3 - (link_3 >> 31u);
  if t27 == 2u {
    let t32 = t28 >> 2u;
    pool[t32] = 48u;
    pool[t32 + 1u] = 2u;
  } else {
    let t33 = t28 >> 2u;
    head[t33] = 48u;
    head[t33 + 1u] = 2u;
  }
  let t34 = keys[t1 + 4u];
  var link_root_4 = 3u;
  var link_4 = 0u;
  var t35: u32;
  var t36: u32;
  loop {
    t35 = link_root_4;
    t36 = link_4;
    var t38: u32;
    if link_root_4 == 2u {
      let t37 = link_4 >> 2u;
      link_4 = pool[t37];
      t38 = pool[t37 + 1u];
    } else {
      let t39 = link_4 >> 2u;
      link_4 = head[t39];
      t38 = head[t39 + 1u];
    }
    link_root_4 = t38 + (link_4 >> 31u);
    if link_root_4 == 0u && link_4 == 0u {
      break;
    }
    if i32(pool[(link_4 + 8u) >> 2u]) >= i32(t34) {
      break;
    }
  }
  pool[18] = t34;
  pool[16] = link_4;
  pool[17] = link_root_4 - (link_4 >> 31u);
  if t35 == 2u {
    let t40 = t36 >> 2u;
    pool[t40] = 64u;
    pool[t40 + 1u] = 2u;
  } else {
    let t41 = t36 >> 2u;
    head[t41] = 64u;
    head[t41 + 1u] = 2u;
  }
  let t42 = keys[t1 + 5u];
  var link_root_5 = 3u;
  var link_5 = 0u;
  var t43: u32;
  var t44: u32;
  loop {
    t43 = link_root_5;
    t44 = link_5;
    var t46: u32;
    if link_root_5 == 2u {
      let t45 = link_5 >> 2u;
      link_5 = pool[t45];
      t46 = pool[t45 + 1u];
    } else {
      let t47 = link_5 >> 2u;
      link_5 = head[t47];
      t46 = head[t47 + 1u];
    }
    link_root_5 = t46 + (link_5 >> 31u);
    if link_root_5 == 0u && link_5 == 0u {
      break;
    }
    if i32(pool[(link_5 + 8u) >> 2u]) >= i32(t42) {
      break;
    }
  }
  pool[22] = t42;
  pool[20] = link_5;
  pool[21] = link_root_5 - (link_5 >> 31u);
  if t43 == 2u {
    let t48 = t44 >> 2u;
    pool[t48] = 80u;
    pool[t48 + 1u] = 2u;
  } else {
    let t49 = t44 >> 2u;
    head[t49] = 80u;
    head[t49 + 1u] = 2u;
  }
  let t50 = keys[t1 + 6u];
  var link_root_6 = 3u;
  var link_6 = 0u;
  var t51: u32;
  var t52: u32;
  loop {
    t51 = link_root_6;
    t52 = link_6;
    var t54: u32;
    if link_root_6 == 2u {
      let t53 = link_6 >> 2u;
      link_6 = pool[t53];
      t54 = pool[t53 + 1u];
    } else {
      let t55 = link_6 >> 2u;
      link_6 = head[t55];
      t54 = head[t55 + 1u];
    }
    link_root_6 = t54 + (link_6 >> 31u);
    if link_root_6 == 0u && link_6 == 0u {
      break;
    }
    if i32(pool[(link_6 + 8u) >> 2u]) >= i32(t50) {
      break;
    }
  }
  pool[26] = t50;
  let t56 = link_root_6 - (link_6 >> 31u);
  pool[24] = link_6;
  pool[25] = t56;
  if t51 == 2u {
    let t57 = t52 >> 2u;
    pool[t57] = 96u;
    pool[t57 + 1u] = 2u;
  } else {
    let t58 = t52 >> 2u;
    head[t58] = 96u;
    head[t58 + 1u] = 2u;
  }
  let t59 = keys[t1 + 7u];
  var link_root_7 = 3u;
  var link_7 = 0u;
  var t60: u32;
  var t61: u32;
  loop {
    t60 = link_root_7;
    t61 = link_7;
    var t63: u32;
    if link_root_7 == 2u {
      let t62 = link_7 >> 2u;
      link_7 = pool[t62];
      t63 = pool[t62 + 1u];
    } else {
      let t64 = link_7 >> 2u;
      link_7 = head[t64];
      t63 = head[t64 + 1u];
    }
    link_root_7 = t63 + (link_7 >> 31u);
    if link_root_7 == 0u && link_7 == 0u {
      break;
    }
    if i32(pool[(link_7 + 8u) >> 2u]) >= i32(t59) {
      break;
    }
  }
  pool[30] = t59;
  pool[28] = link_7;
  pool[29] = link_root_7 - (link_7 >> 31u);
  if t60 == 2u {
    let t65 = t61 >> 2u;
    pool[t65] = 112u;
    pool[t65 + 1u] = 2u;
  } else {
    let t66 = t61 >> 2u;
    head[t66] = 112u;
    head[t66 + 1u] = 2u;
  }
  let t67 = head[0];
  let t68 = head[1] + (t67 >> 31u);
  if t68 != 0u || t67 != 0u {
    var node_root = t68;
    var node = t67;
    var row = t1;
    loop {
      keys[row] = (pool[(node + 8u) >> 2u] << 3u) + ((node >> 4u) | ((node_root - (node >> 31u) - 2u) << 28u));
      let t69 = node >> 2u;
      node = pool[t69];
      node_root = pool[t69 + 1u] + (node >> 31u);
      row++;
      if node_root == 0u && node == 0u {
        break;
      }
    }
  }
}
