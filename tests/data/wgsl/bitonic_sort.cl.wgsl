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
  tile[local_id.x] = keys[global_id.x];
  workgroupBarrier();
  for (var run = 2u; run <= workgroup_size_x; run <<= 1u) {
    if run != 0u {
      var gap = run >> 1u;
      let t1 = (run & local_id.x) == 0u;
      loop {
        let t2 = gap ^ local_id.x;
        if t2 > local_id.x {
          let t3 = tile[local_id.x];
          let t4 = tile[t2];
          var t5: u32;
          var t6: u32;
          if t1 {
            t5 = u32(min(i32(t3), i32(t4)));
            t6 = u32(max(i32(t3), i32(t4)));
          } else {
            t5 = u32(max(i32(t3), i32(t4)));
            t6 = u32(min(i32(t3), i32(t4)));
          }
          tile[local_id.x] = t5;
          tile[t2] = t6;
        }
        workgroupBarrier();
        gap >>= 1u;
        if gap == 0u {
          break;
        }
      }
    }
  }
  keys[global_id.x] = tile[local_id.x];
}
