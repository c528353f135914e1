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
  var link_root_1: u32;
  var link_1: u32;
  var pool: array<u32, 32>;
  loop {
    link_root_1 = link_root;
    link_1 = link;
    var t4: u32;
    if link_root == 2u {
      let t3 = link >> 2u;
      link = pool[t3];
      t4 = pool[t3 + 1u];
    } else {
      let t5 = link >> 2u;
      link = head[t5];
      t4 = head[t5 + 1u];
    }
    link_root = t4 + (link >> 31u);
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
  if link_root_1 == 2u {
    let t6 = link_1 >> 2u;
    pool[t6] = 0u;
    pool[t6 + 1u] = 2u;
  } else {
    let t7 = link_1 >> 2u;
    head[t7] = 0u;
    head[t7 + 1u] = 2u;
  }
  let t8 = keys[t1 + 1u];
  var link_root_2 = 3u;
  var link_2 = 0u;
  var link_root_3: u32;
  var link_3: u32;
  loop {
    link_root_3 = link_root_2;
    link_3 = link_2;
    var t10: u32;
    if link_root_2 == 2u {
      let t9 = link_2 >> 2u;
      link_2 = pool[t9];
      t10 = pool[t9 + 1u];
    } else {
      let t11 = link_2 >> 2u;
      link_2 = head[t11];
      t10 = head[t11 + 1u];
    }
    link_root_2 = t10 + (link_2 >> 31u);
    if link_root_2 == 0u && link_2 == 0u {
      break;
    }
    if i32(pool[(link_2 + 8u) >> 2u]) >= i32(t8) {
      break;
    }
  }
  pool[6] = t8;
  pool[4] = link_2;
  pool[5] = link_root_2 - (link_2 >> 31u);
  if link_root_3 == 2u {
    let t12 = link_3 >> 2u;
    pool[t12] = 16u;
    pool[t12 + 1u] = 2u;
  } else {
    let t13 = link_3 >> 2u;
    head[t13] = 16u;
    head[t13 + 1u] = 2u;
  }
  let t14 = keys[t1 + 2u];
  var link_root_4 = 3u;
  var link_4 = 0u;
  var link_root_5: u32;
  var link_5: u32;
  loop {
    link_root_5 = link_root_4;
    link_5 = link_4;
    var t16: u32;
    if link_root_4 == 2u {
      let t15 = link_4 >> 2u;
      link_4 = pool[t15];
      t16 = pool[t15 + 1u];
    } else {
      let t17 = link_4 >> 2u;
      link_4 = head[t17];
      t16 = head[t17 + 1u];
    }
    link_root_4 = t16 + (link_4 >> 31u);
    if link_root_4 == 0u && link_4 == 0u {
      break;
    }
    if i32(pool[(link_4 + 8u) >> 2u]) >= i32(t14) {
      break;
    }
  }
  pool[10] = t14;
  pool[8] = link_4;
  pool[9] = link_root_4 - (link_4 >> 31u);
  if link_root_5 == 2u {
    let t18 = link_5 >> 2u;
    pool[t18] = 32u;
    pool[t18 + 1u] = 2u;
  } else {
    let t19 = link_5 >> 2u;
    head[t19] = 32u;
    head[t19 + 1u] = 2u;
  }
  let t20 = keys[t1 + 3u];
  var link_root_6 = 3u;
  var link_6 = 0u;
  var link_root_7: u32;
  var link_7: u32;
  loop {
    link_root_7 = link_root_6;
    link_7 = link_6;
    var t22: u32;
    if link_root_6 == 2u {
      let t21 = link_6 >> 2u;
      link_6 = pool[t21];
      t22 = pool[t21 + 1u];
    } else {
      let t23 = link_6 >> 2u;
      link_6 = head[t23];
      t22 = head[t23 + 1u];
    }
    link_root_6 = t22 + (link_6 >> 31u);
    if link_root_6 == 0u && link_6 == 0u {
      break;
    }
    if i32(pool[(link_6 + 8u) >> 2u]) >= i32(t20) {
      break;
    }
  }
  pool[14] = t20;
  pool[12] = link_6;
  pool[13] = link_root_6 - (link_6 >> 31u);
  if link_root_7 == 2u {
    let t24 = link_7 >> 2u;
    pool[t24] = 48u;
    pool[t24 + 1u] = 2u;
  } else {
    let t25 = link_7 >> 2u;
    head[t25] = 48u;
    head[t25 + 1u] = 2u;
  }
  let t26 = keys[t1 + 4u];
  var link_root_8 = 3u;
  var link_8 = 0u;
  var link_root_9: u32;
  var link_9: u32;
  loop {
    link_root_9 = link_root_8;
    link_9 = link_8;
    var t28: u32;
    if link_root_8 == 2u {
      let t27 = link_8 >> 2u;
      link_8 = pool[t27];
      t28 = pool[t27 + 1u];
    } else {
      let t29 = link_8 >> 2u;
      link_8 = head[t29];
      t28 = head[t29 + 1u];
    }
    link_root_8 = t28 + (link_8 >> 31u);
    if link_root_8 == 0u && link_8 == 0u {
      break;
    }
    if i32(pool[(link_8 + 8u) >> 2u]) >= i32(t26) {
      break;
    }
  }
  pool[18] = t26;
  pool[16] = link_8;
  pool[17] = link_root_8 - (link_8 >> 31u);
  if link_root_9 == 2u {
    let t30 = link_9 >> 2u;
    pool[t30] = 64u;
    pool[t30 + 1u] = 2u;
  } else {
    let t31 = link_9 >> 2u;
    head[t31] = 64u;
    head[t31 + 1u] = 2u;
  }
  let t32 = keys[t1 + 5u];
  var link_root_10 = 3u;
  var link_10 = 0u;
  var link_root_11: u32;
  var link_11: u32;
  loop {
    link_root_11 = link_root_10;
    link_11 = link_10;
    var t34: u32;
    if link_root_10 == 2u {
      let t33 = link_10 >> 2u;
      link_10 = pool[t33];
      t34 = pool[t33 + 1u];
    } else {
      let t35 = link_10 >> 2u;
      link_10 = head[t35];
      t34 = head[t35 + 1u];
    }
    link_root_10 = t34 + (link_10 >> 31u);
    if link_root_10 == 0u && link_10 == 0u {
      break;
    }
    if i32(pool[(link_10 + 8u) >> 2u]) >= i32(t32) {
      break;
    }
  }
  pool[22] = t32;
  pool[20] = link_10;
  pool[21] = link_root_10 - (link_10 >> 31u);
  if link_root_11 == 2u {
    let t36 = link_11 >> 2u;
    pool[t36] = 80u;
    pool[t36 + 1u] = 2u;
  } else {
    let t37 = link_11 >> 2u;
    head[t37] = 80u;
    head[t37 + 1u] = 2u;
  }
  let t38 = keys[t1 + 6u];
  var link_root_12 = 3u;
  var link_12 = 0u;
  var link_root_13: u32;
  var link_13: u32;
  loop {
    link_root_13 = link_root_12;
    link_13 = link_12;
    var t40: u32;
    if link_root_12 == 2u {
      let t39 = link_12 >> 2u;
      link_12 = pool[t39];
      t40 = pool[t39 + 1u];
    } else {
      let t41 = link_12 >> 2u;
      link_12 = head[t41];
      t40 = head[t41 + 1u];
    }
    link_root_12 = t40 + (link_12 >> 31u);
    if link_root_12 == 0u && link_12 == 0u {
      break;
    }
    if i32(pool[(link_12 + 8u) >> 2u]) >= i32(t38) {
      break;
    }
  }
  pool[26] = t38;
  let t42 = link_root_12 - (link_12 >> 31u);
  pool[24] = link_12;
  pool[25] = t42;
  if link_root_13 == 2u {
    let t43 = link_13 >> 2u;
    pool[t43] = 96u;
    pool[t43 + 1u] = 2u;
  } else {
    let t44 = link_13 >> 2u;
    head[t44] = 96u;
    head[t44 + 1u] = 2u;
  }
  let t45 = keys[t1 + 7u];
  var link_root_14 = 3u;
  var link_14 = 0u;
  var link_root_15: u32;
  var link_15: u32;
  loop {
    link_root_15 = link_root_14;
    link_15 = link_14;
    var t47: u32;
    if link_root_14 == 2u {
      let t46 = link_14 >> 2u;
      link_14 = pool[t46];
      t47 = pool[t46 + 1u];
    } else {
      let t48 = link_14 >> 2u;
      link_14 = head[t48];
      t47 = head[t48 + 1u];
    }
    link_root_14 = t47 + (link_14 >> 31u);
    if link_root_14 == 0u && link_14 == 0u {
      break;
    }
    if i32(pool[(link_14 + 8u) >> 2u]) >= i32(t45) {
      break;
    }
  }
  pool[30] = t45;
  pool[28] = link_14;
  pool[29] = link_root_14 - (link_14 >> 31u);
  if link_root_15 == 2u {
    let t49 = link_15 >> 2u;
    pool[t49] = 112u;
    pool[t49 + 1u] = 2u;
  } else {
    let t50 = link_15 >> 2u;
    head[t50] = 112u;
    head[t50 + 1u] = 2u;
  }
  let t51 = head[0];
  let t52 = head[1] + (t51 >> 31u);
  if t52 != 0u || t51 != 0u {
    var node_root = t52;
    var node = t51;
    var row = t1;
    loop {
      keys[row] = (pool[(node + 8u) >> 2u] << 3u) + ((node >> 4u) | ((node_root - (node >> 31u) - 2u) << 28u));
      let t53 = node >> 2u;
      node = pool[t53];
      node_root = pool[t53 + 1u] + (node >> 31u);
      row++;
      if node_root == 0u && node == 0u {
        break;
      }
    }
  }
}
