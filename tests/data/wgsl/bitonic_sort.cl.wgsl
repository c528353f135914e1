@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override tile_bytes: u32;
override tile_padded: u32 = tile_bytes + 3u;
override tile_length: u32 = tile_padded / 4u;

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;
var<workgroup> tile: array<u32, tile_length>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn bitonic_sort(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var call1_sink_i: u32;
  var cond8_i: u32;
  let idxprom_i = local_id.x;
  tile[idxprom_i] = keys[global_id.x];
  workgroupBarrier();
  var cmp_not_i6 = workgroup_size_x < 2u;
  var run_0_i7 = 2u;
  if !cmp_not_i6 {
    loop {
      let cmp7_not_i4 = run_0_i7 == 0u;
      if !cmp7_not_i4 {
        let gap_0_i3 = run_0_i7 >> 1u;
        let and_i = run_0_i7 & idxprom_i;
        let cmp17_i = and_i == 0u;
        var gap_0_i5 = gap_0_i3;
        loop {
          let xor_i = gap_0_i5 ^ idxprom_i;
          let cmp11_i = xor_i > idxprom_i;
          if cmp11_i {
            let t1 = tile[idxprom_i];
            let t2 = tile[xor_i];
            if cmp17_i {
              call1_sink_i = u32(min(i32(t1), i32(t2)));
              cond8_i = u32(max(i32(t1), i32(t2)));
            } else {
              call1_sink_i = u32(max(i32(t1), i32(t2)));
              cond8_i = u32(min(i32(t1), i32(t2)));
            }
            tile[idxprom_i] = call1_sink_i;
            tile[xor_i] = cond8_i;
          }
          workgroupBarrier();
          let gap_0_i = gap_0_i5 >> 1u;
          let cmp7_not_i = gap_0_i == 0u;
          gap_0_i5 = gap_0_i;
          if cmp7_not_i {
            break;
          }
        }
      }
      let mul_i = run_0_i7 << 1u;
      let cmp_not_i = mul_i > workgroup_size_x;
      run_0_i7 = mul_i;
      if cmp_not_i {
        break;
      }
    }
  }
  keys[global_id.x] = tile[idxprom_i];
}
