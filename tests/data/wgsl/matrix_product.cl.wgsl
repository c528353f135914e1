struct Arguments {
  rows: u32,
  inner: u32,
  columns: u32,
}

@group(0) @binding(0) var<storage> a: array<f32>;
@group(0) @binding(1) var<storage> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
var<workgroup> matrix_product_left: array<f32, 64>;
var<workgroup> matrix_product_right: array<f32, 64>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(8u, 8u)
fn matrix_product(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let rows = arguments.rows;
  let inner = arguments.inner;
  let columns = arguments.columns;
  let conv_i = local_id.x;
  let conv2_i = local_id.y;
  let conv4_i = global_id.x;
  let conv6_i = global_id.y;
  let cmp_i3 = i32(inner) > 0;
  var sum_0_i_lcssa = 0.0;
  if cmp_i3 {
    let cmp8_i = i32(rows) > i32(conv6_i);
    let mul_i = inner * conv6_i;
    let add12_i = mul_i + conv_i;
    let t1 = conv2_i * 8u;
    let t2 = t1 + conv_i;
    let cmp22_i = i32(columns) > i32(conv4_i);
    var base_0_i5 = 0u;
    var sum_0_i4 = 0.0;
    loop {
      let add_i = base_0_i5 + conv_i;
      let cmp10_i = i32(add_i) < i32(inner);
      let or_cond_i = select(false, cmp10_i, cmp8_i);
      var cond_i = 0.0;
      if or_cond_i {
        let add13_i = add12_i + base_0_i5;
        cond_i = a[add13_i];
      }
      matrix_product_left[t2] = cond_i;
      let add18_i = base_0_i5 + conv2_i;
      let cmp19_i = i32(add18_i) < i32(inner);
      let or_cond93_i = select(false, cmp22_i, cmp19_i);
      var cond32_i = 0.0;
      if or_cond93_i {
        let mul26_i = add18_i * columns;
        let add27_i = mul26_i + conv4_i;
        cond32_i = b[add27_i];
      }
      matrix_product_right[t2] = cond32_i;
      workgroupBarrier();
      let t3 = fma(matrix_product_left[t1], matrix_product_right[conv_i], sum_0_i4);
      let t4 = fma(matrix_product_left[t1 + 1u], matrix_product_right[conv_i + 8u], t3);
      let t5 = fma(matrix_product_left[t1 + 2u], matrix_product_right[conv_i + 16u], t4);
      let t6 = fma(matrix_product_left[t1 + 3u], matrix_product_right[conv_i + 24u], t5);
      let t7 = fma(matrix_product_left[t1 + 4u], matrix_product_right[conv_i + 32u], t6);
      let t8 = fma(matrix_product_left[t1 + 5u], matrix_product_right[conv_i + 40u], t7);
      let t9 = fma(matrix_product_left[t1 + 6u], matrix_product_right[conv_i + 48u], t8);
      let t10 = fma(matrix_product_left[t1 + 7u], matrix_product_right[conv_i + 56u], t9);
      workgroupBarrier();
      let add52_i = base_0_i5 + 8u;
      let cmp_i = i32(add52_i) < i32(inner);
      base_0_i5 = add52_i;
      sum_0_i4 = t10;
      sum_0_i_lcssa = t10;
      if !cmp_i {
        break;
      }
    }
  }
  let cmp54_i = i32(rows) > i32(conv6_i);
  let cmp57_i = i32(columns) > i32(conv4_i);
  let or_cond94_i = select(false, cmp57_i, cmp54_i);
  if or_cond94_i {
    let mul59_i = columns * conv6_i;
    let add60_i = mul59_i + conv4_i;
    c[add60_i] = sum_0_i_lcssa;
  }
}
