struct Arguments {
  rows: u32,
  inner: u32,
  columns: u32,
}

@group(0) @binding(0) var<storage> a: array<f32>;
@group(0) @binding(1) var<storage> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
var<workgroup> left: array<f32, 64>;
var<workgroup> right: array<f32, 64>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(8u, 8u)
fn matrix_product(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let rows = arguments.rows;
  let inner = arguments.inner;
  let columns = arguments.columns;
  var sum = 0.0;
  let t1 = i32(rows) > i32(global_id.y);
  let t2 = inner * global_id.y + local_id.x;
  let t3 = local_id.y * 8u;
  let t4 = t3 + local_id.x;
  let t5 = i32(columns) > i32(global_id.x);
  for (var base = 0u; i32(base) < i32(inner); base += 8u) {
    var t6 = 0.0;
    if t1 && i32(base + local_id.x) < i32(inner) {
      t6 = a[t2 + base];
    }
    left[t4] = t6;
    let t7 = base + local_id.y;
    var t8 = 0.0;
    if i32(t7) < i32(inner) && t5 {
      t8 = b[t7 * columns + global_id.x];
    }
    right[t4] = t8;
    workgroupBarrier();
    let t9 = fma(left[t3 + 1u], right[local_id.x + 8u], fma(left[t3], right[local_id.x], sum));
    let t10 = fma(
      left[t3 + 3u], right[local_id.x + 24u], fma(left[t3 + 2u], right[local_id.x + 16u], t9),
    );
    let t11 = fma(
      left[t3 + 5u], right[local_id.x + 40u], fma(left[t3 + 4u], right[local_id.x + 32u], t10),
    );
    sum = fma(
      left[t3 + 7u], right[local_id.x + 56u], fma(left[t3 + 6u], right[local_id.x + 48u], t11),
    );
    workgroupBarrier();
  }
  if i32(rows) > i32(global_id.y) && i32(columns) > i32(global_id.x) {
    c[columns * global_id.y + global_id.x] = sum;
  }
}
