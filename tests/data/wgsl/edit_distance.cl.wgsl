@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage> pattern: array<u32>;
@group(0) @binding(2) var<storage, read_write> distances: array<atomic<u32>>;

fn store_bits_to_distances(index: u32, mask: u32, bits: u32) {
  var old = atomicLoad(&distances[index]);
  loop {
    let t1 = &distances[index];
    let t2 = (old & ~mask) | bits;
    let t3 = old;
    var t4 = t3;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t4, t2);
      t4 = attempt.old_value;
      if attempt.exchanged || t4 != t3 {
        break;
      }
    }
    let t5 = t4;
    let t6 = t5 == old;
    old = t5;
    if t6 {
      break;
    }
  }
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn edit_distance(@builtin(global_invocation_id) global_id: vec3u) {
  _ = &distances;
  var row_i: array<u32, 5>;
  var to_for_body_i_preheader = false;
  var inc12_i: u32;
  let tobool_not_i = (pattern[0] & 255u) == 0u;
  var length_0_i_lcssa = 0u;
  if !tobool_not_i {
    let tobool_not_i_1 = ((pattern[0] >> 8u) & 255u) == 0u;
    length_0_i_lcssa = 1u;
    if !tobool_not_i_1 {
      let tobool_not_i_2 = ((pattern[0] >> 16u) & 255u) == 0u;
      length_0_i_lcssa = 2u;
      if !tobool_not_i_2 {
        let tobool_not_i_3 = (pattern[0] >> 24u) == 0u;
        length_0_i_lcssa = 3u;
        if !tobool_not_i_3 {
          let tobool_not_i_4 = (pattern[1] & 255u) == 0u;
          length_0_i_lcssa = 4u;
          if !tobool_not_i_4 {
            let tobool_not_i_5 = ((pattern[1] >> 8u) & 255u) == 0u;
            length_0_i_lcssa = 5u;
            if !tobool_not_i_5 {
              let tobool_not_i_6 = ((pattern[1] >> 16u) & 255u) == 0u;
              length_0_i_lcssa = 6u;
              if !tobool_not_i_6 {
                let tobool_not_i_7 = (pattern[1] >> 24u) == 0u;
                length_0_i_lcssa = 7u;
                if !tobool_not_i_7 {
                  let tobool_not_i_8 = (pattern[2] & 255u) == 0u;
                  length_0_i_lcssa = 8u;
                  if !tobool_not_i_8 {
                    let tobool_not_i_9 = ((pattern[2] >> 8u) & 255u) == 0u;
                    length_0_i_lcssa = 9u;
                    if !tobool_not_i_9 {
                      let tobool_not_i_10 = ((pattern[2] >> 16u) & 255u) == 0u;
                      length_0_i_lcssa = 10u;
                      if !tobool_not_i_10 {
                        let tobool_not_i_11 = (pattern[2] >> 24u) == 0u;
                        length_0_i_lcssa = 11u;
                        if !tobool_not_i_11 {
                          let tobool_not_i_12 = (pattern[3] & 255u) == 0u;
                          length_0_i_lcssa = 12u;
                          if !tobool_not_i_12 {
                            let tobool_not_i_13 = ((pattern[3] >> 8u) & 255u) == 0u;
                            length_0_i_lcssa = 13u;
                            if !tobool_not_i_13 {
                              let tobool_not_i_14 = ((pattern[3] >> 16u) & 255u) == 0u;
                              length_0_i_lcssa = 14u;
                              if !tobool_not_i_14 {
                                let tobool_not_i_15 = (pattern[3] >> 24u) == 0u;
                                let spec_select = select(16u, 15u, tobool_not_i_15);
                                length_0_i_lcssa = spec_select;
                              }
                            }
                          }
                        }
                      }
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  }
  let t1 = length_0_i_lcssa + 1u;
  let min_iters_check = length_0_i_lcssa < 3u;
  var i_0_i6_ph = 0u;
  if min_iters_check {
    to_for_body_i_preheader = true;
  } else {
    let n_vec = t1 & 60u;
    var index = 0u;
    var vec_ind = vec4u(0u, 1u, 2u, 3u);
    loop {
      row_i[index >> 2u] = vec_ind.x | (vec_ind.y << 8u) | (vec_ind.z << 16u) | (vec_ind.w << 24u);
      let index_next = index + 4u;
      let vec_ind_next = (vec_ind + 4u) & vec4u(255u);
      index = index_next;
      vec_ind = vec_ind_next;
      if index_next == n_vec {
        break;
      }
    }
    let cmp_n = t1 == n_vec;
    i_0_i6_ph = n_vec;
    if !cmp_n {
      to_for_body_i_preheader = true;
    }
  }
  if to_for_body_i_preheader {
    var i_0_i6 = i_0_i6_ph;
    loop {
      let conv3_i = i_0_i6 & 255u;
      let t2 = (i_0_i6 & 3u) * 8u;
      let t3 = i_0_i6 >> 2u;
      row_i[t3] = (row_i[t3] & ~(255u << t2)) | (conv3_i << t2);
      let inc6_i = i_0_i6 + 1u;
      let cmp1_not_i_not = i_0_i6 < length_0_i_lcssa;
      i_0_i6 = inc6_i;
      if !cmp1_not_i_not {
        break;
      }
    }
  }
  let t4 = words[global_id.x * 4u] & 255u;
  let tobool8_not_i11 = t4 == 0u;
  if !tobool8_not_i11 {
    let row_i_promoted = row_i[0] & 255u;
    var t5 = t4;
    var c_0_i13 = global_id.x * 16u;
    var inc12_i1012 = row_i_promoted;
    loop {
      let inc12_i_1 = (inc12_i1012 + 1u) & 255u;
      inc12_i = inc12_i_1;
      if !tobool_not_i {
        let or_cond_i = ((t5 + 191u) & 255u) < 26u;
        let add_i1 = (t5 + 32u) & 255u;
        let cond_off0_i = select(t5, add_i1, or_cond_i);
        var store_forwarded = inc12_i_1;
        var i13_0_i9 = 1u;
        var diagonal_0_i8 = inc12_i1012;
        loop {
          let t6 = i13_0_i9 - 1u;
          let t7 = (pattern[t6 >> 2u] >> ((t6 & 3u) * 8u)) & 255u;
          let or_cond_i2 = ((t7 + 191u) & 255u) < 26u;
          let add_i3 = (t7 + 32u) & 255u;
          let cond_off0_i4 = select(t7, add_i3, or_cond_i2);
          let cmp26_i = cond_off0_i != cond_off0_i4;
          let conv27_i = u32(cmp26_i);
          let add_i = (diagonal_0_i8 + conv27_i) & 255u;
          let t8 = (i13_0_i9 & 3u) * 8u;
          let t9 = i13_0_i9 >> 2u;
          let t10 = (row_i[t9] >> t8) & 255u;
          let add38_i = (min(t10, store_forwarded) + 1u) & 255u;
          let t11 = min(add_i, add38_i);
          row_i[t9] = (row_i[t9] & ~(255u << t8)) | (t11 << t8);
          let inc44_i = i13_0_i9 + 1u;
          let cmp15_not_i_not = i13_0_i9 < length_0_i_lcssa;
          store_forwarded = t11;
          i13_0_i9 = inc44_i;
          diagonal_0_i8 = t10;
          if !cmp15_not_i_not {
            break;
          }
        }
      }
      let t12 = c_0_i13 + 1u;
      let t13 = (words[t12 >> 2u] >> ((t12 & 3u) * 8u)) & 255u;
      let tobool8_not_i = t13 == 0u;
      t5 = t13;
      c_0_i13 = t12;
      inc12_i1012 = inc12_i_1;
      if tobool8_not_i {
        break;
      }
    }
    row_i[0] = (row_i[0] & 0xffffff00u) | inc12_i;
  }
  let t14 = (global_id.x & 3u) * 8u;
  let t15 = (row_i[length_0_i_lcssa >> 2u] >> ((length_0_i_lcssa & 3u) * 8u)) & 255u;
  store_bits_to_distances(global_id.x >> 2u, 255u << t14, t15 << t14);
}
