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
    var t3 = old;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t3, t2);
      t3 = attempt.old_value;
      if attempt.exchanged || t3 != old {
        break;
      }
    }
    let t4 = t3 == old;
    old = t3;
    if t4 {
      break;
    }
  }
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn edit_distance(@builtin(global_invocation_id) global_id: vec3u) {
  let t1 = (pattern[0] & 255u) == 0u;
  var length = 0u;
  if !t1 {
    length = 1u;
    if ((pattern[0] >> 8u) & 255u) != 0u {
      length = 2u;
      if ((pattern[0] >> 16u) & 255u) != 0u {
        length = 3u;
        if (pattern[0] >> 24u) != 0u {
          length = 4u;
          if (pattern[1] & 255u) != 0u {
            length = 5u;
            if ((pattern[1] >> 8u) & 255u) != 0u {
              length = 6u;
              if ((pattern[1] >> 16u) & 255u) != 0u {
                length = 7u;
                if (pattern[1] >> 24u) != 0u {
                  length = 8u;
                  if (pattern[2] & 255u) != 0u {
                    length = 9u;
                    if ((pattern[2] >> 8u) & 255u) != 0u {
                      length = 10u;
                      if ((pattern[2] >> 16u) & 255u) != 0u {
                        length = 11u;
                        if (pattern[2] >> 24u) != 0u {
                          length = 12u;
                          if (pattern[3] & 255u) != 0u {
                            length = 13u;
                            if ((pattern[3] >> 8u) & 255u) != 0u {
                              length = 14u;
                              if ((pattern[3] >> 16u) & 255u) != 0u {
                                length = select(16u, 15u, (pattern[3] >> 24u) == 0u);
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
  let t2 = length + 1u;
  var i = 0u;
  var to_for_body = false;
  var row: array<u32, 5>;
  if length < 3u {
    to_for_body = true;
  } else {
    i = t2 & 60u;
    var index = 0u;
    var vec = vec4u(0u, 1u, 2u, 3u);
    loop {
      row[index >> 2u] = vec.x | (vec.y << 8u) | (vec.z << 16u) | (vec.w << 24u);
      index += 4u;
      vec = (vec + 4u) & vec4u(255u);
      if index == i {
        break;
      }
    }
    if t2 != i {
      to_for_body = true;
    }
  }
  if to_for_body {
    loop {
      let t3 = (i & 3u) * 8u;
      let t4 = i >> 2u;
      row[t4] = (row[t4] & ~(255u << t3)) | ((i & 255u) << t3);
      let t5 = i < length;
      i++;
      if !t5 {
        break;
      }
    }
  }
  let t6 = words[global_id.x * 4u] & 255u;
  if t6 != 0u {
    var store_forwarded = row[0] & 255u;
    var c = global_id.x * 16u;
    var t8: u32;
    for (var t7 = t6; t7 != 0u; t7 = (words[c >> 2u] >> ((c & 3u) * 8u)) & 255u) {
      let t10 = store_forwarded;
      t8 = (store_forwarded + 1u) & 255u;
      if !t1 {
        let t9 = select(t7, (t7 + 32u) & 255u, ((t7 + 191u) & 255u) < 26u);
        store_forwarded = t8;
        var i13 = 1u;
        var diagonal = t10;
        loop {
          let t11 = i13 - 1u;
          let t12 = (pattern[t11 >> 2u] >> ((t11 & 3u) * 8u)) & 255u;
          let t13 = t9 != select(t12, (t12 + 32u) & 255u, ((t12 + 191u) & 255u) < 26u);
          let t14 = (i13 & 3u) * 8u;
          let t15 = i13 >> 2u;
          let t16 = (diagonal + u32(t13)) & 255u;
          diagonal = (row[t15] >> t14) & 255u;
          store_forwarded = min(t16, (min(diagonal, store_forwarded) + 1u) & 255u);
          row[t15] = (row[t15] & ~(255u << t14)) | (store_forwarded << t14);
          let t17 = i13 < length;
          i13++;
          if !t17 {
            break;
          }
        }
      }
      c++;
      store_forwarded = t8;
    }
    row[0] = (row[0] & 0xffffff00u) | t8;
  }
  let t18 = (global_id.x & 3u) * 8u;
  store_bits_to_distances(
    global_id.x >> 2u, 255u << t18, ((row[length >> 2u] >> ((length & 3u) * 8u)) & 255u) << t18,
  );
}
