struct RWStructuredBuffer {
  _member0: array<vec4f>,
}

struct Tuple {
  value0: f32,
}

struct s_minCtx_s_bwdCallableCtx_loss {
  value0: array<f32, 6>,
}

struct Tuple_1 {
  value0: f32,
  value1: s_minCtx_s_bwdCallableCtx_loss,
}

struct DiffPair_float {
  primal: f32,
  differential: f32,
}

struct s_bwdCallableCtx_sin {
  _member0: f32,
}

struct s_paramCtx_s_bwdCallableCtx_loss {
  value0: vec4f,
}

struct s_bwdCallableCtx_loss {
  value0: s_paramCtx_s_bwdCallableCtx_loss,
  value1: s_minCtx_s_bwdCallableCtx_loss,
}

struct DiffPair_vector_float_4 {
  primal: vec4f,
  differential: vec4f,
}

const table = s_minCtx_s_bwdCallableCtx_loss(array<f32, 6>(0.0, 0.0, 0.0, 0.0, 0.0, 0.0));

@group(0) @binding(0) var<storage, read_write> parameters: RWStructuredBuffer;

fn s_apply_sin(x: f32) -> Tuple {
  return Tuple(sin(x));
}

fn s_apply_loss(arg0: vec4f) -> Tuple_1 {
  var t1: i32;
  var total: f32;
  var _runFlag: bool;
  var t2: i32;
  var t3: Tuple_1;
  var t4 = table;
  var _runFlag_1 = true;
  var i = 0;
  var total_1 = 0.0;
  var _pc = 0;
  loop {
    t4.value0[_pc] = total_1;
    if !_runFlag_1 {
      break;
    }
    let t5 = i < 4;
    if t5 {
      let t6 = f32(i);
      let t7 = arg0.x * s_apply_sin(arg0.y * t6 + arg0.z).value0 + arg0.w - 0.2 * t6;
      if t7 > 0.9 {
        _runFlag = false;
        t1 = 1;
      } else {
        _runFlag = t5;
        t1 = 0;
      }
      if _runFlag {
        let total_2 = total_1 + t7 * t7 * (1.0 + total_1);
        t2 = 1;
        total = total_2;
      } else {
        t2 = t1;
        total = total_1;
      }
      t1 = t2;
    } else {
      t1 = 0;
    }
    if t1 != 1 {
      _runFlag_1 = false;
    }
    if _runFlag_1 {
      i++;
      total_1 = total;
    }
    _pc++;
  }
  t3.value0 = total_1;
  t3.value1 = t4;
  return t3;
}

fn _d_sin(dpx: ptr<function, DiffPair_float>, dOut: f32) {
  *dpx = DiffPair_float((*dpx).primal, cos((*dpx).primal) * dOut);
}

fn s_bwdProp_sin(ctx: s_bwdCallableCtx_sin, d_x: ptr<function, f32>, d_out: f32) {
  var t1: DiffPair_float;
  t1.primal = ctx._member0;
  _d_sin(&t1, d_out);
  *d_x = t1.differential;
}

fn s_bwdProp_loss(
  arg0: ptr<function, s_bwdCallableCtx_loss>,
  arg1: ptr<function, vec4f>,
  arg2: f32,
) {
  var t1: i32;
  var t2: f32;
  var t3: f32;
  var t4: f32;
  var t5: f32;
  var t6: f32;
  var _runFlag: bool;
  var t7: bool;
  var t8: s_bwdCallableCtx_sin;
  var t9: s_bwdCallableCtx_sin;
  var t10: i32;
  var t11: f32;
  var t12: f32;
  var t13: f32;
  var t14: f32;
  var t15: f32;
  var t16: f32;
  let t17 = (*arg0).value0.value0;
  var _dc = 4;
  var t18 = arg2;
  var t19 = 0.0;
  var t20 = 0.0;
  var t21 = 0.0;
  var t22 = 0.0;
  while _dc >= 0 {
    let t23 = _dc < 4;
    if t23 {
      let t24 = f32(_dc);
      let t25 = t17.y * t24 + t17.z;
      let t26 = s_apply_sin(t25).value0;
      t9._member0 = t25;
      let t27 = t17.x * t26 + t17.w - 0.2 * t24;
      let t28 = t27 > 0.9;
      if t28 {
        _runFlag = false;
        t1 = 1;
      } else {
        _runFlag = t23;
        t1 = 0;
      }
      if _runFlag {
        t10 = 1;
        t2 = t27 * t27;
        t3 = 1.0 + (*arg0).value1.value0[_dc];
      } else {
        t10 = t1;
        t2 = 0.0;
        t3 = 0.0;
      }
      t1 = t10;
      t4 = t27;
      t7 = t28;
      t5 = t26;
      t8 = t9;
      t6 = t24;
    } else {
      t1 = 0;
      _runFlag = false;
      t2 = 0.0;
      t3 = 0.0;
      t4 = 0.0;
      t7 = false;
      t5 = 0.0;
      t8 = s_bwdCallableCtx_sin(0.0);
      t6 = 0.0;
    }
    if t1 == 1 {
      t11 = t18;
      t12 = 0.0;
    } else {
      t11 = 0.0;
      t12 = t18;
    }
    if t23 {
      if _runFlag {
        let t29 = t4 * (t3 * t11);
        t13 = 0.0;
        t14 = t11 + t2 * t11 + t12;
        t15 = t29 + t29;
      } else {
        t13 = t11;
        t14 = t12;
        t15 = 0.0;
      }
      if t7 {
        t16 = t13 + t14;
      } else {
        t16 = t14;
      }
      var t30 = 0.0;
      s_bwdProp_sin(t8, &t30, t17.x * t15);
      t18 = t16;
      t19 = t15 + t19;
      t20 = t5 * t15 + t20;
      t21 = t30 + t21;
      t22 = t6 * t30 + t22;
    } else {
      t18 = t12;
    }
    _dc--;
  }
  *arg1 = vec4f(t20, t22, t21, t19);
}

fn function_1(arg0: ptr<function, DiffPair_vector_float_4>, arg1: f32) {
  var t1: s_paramCtx_s_bwdCallableCtx_loss;
  t1.value0 = (*arg0).primal;
  var t2 = s_bwdCallableCtx_loss(t1, s_apply_loss((*arg0).primal).value1);
  var t3 = (*arg0).differential;
  s_bwdProp_loss(&t2, &t3, arg1);
  (*arg0).differential = t3;
}

@compute @workgroup_size(8)
fn computeMain(@builtin(global_invocation_id) global_invocation_id: vec3u) {
  var pair = DiffPair_vector_float_4(parameters._member0[global_invocation_id.x], vec4f(0.0));
  function_1(&pair, 1.0);
  parameters._member0[global_invocation_id.x] -= pair.differential * 0.1;
}
