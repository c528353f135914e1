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
  var t1 = table;
  var _runFlag = true;
  var i = 0;
  var total = 0.0;
  var _pc = 0;
  var total_1: f32;
  loop {
    t1.value0[_pc] = total;
    if !_runFlag {
      break;
    }
    let t2 = i < 4;
    var t5: i32;
    if t2 {
      let t3 = f32(i);
      let t4 = arg0.x * s_apply_sin(arg0.y * t3 + arg0.z).value0 + arg0.w - 0.2 * t3;
      var _runFlag_1: bool;
      if t4 > 0.9 {
        _runFlag_1 = false;
        t5 = 1;
      } else {
        _runFlag_1 = t2;
        t5 = 0;
      }
      if _runFlag_1 {
        total_1 = total + t4 * t4 * (1.0 + total);
        t5 = 1;
      } else {
        total_1 = total;
      }
    } else {
      t5 = 0;
    }
    if t5 != 1 {
      _runFlag = false;
    }
    if _runFlag {
      i++;
      total = total_1;
    }
    _pc++;
  }
  var t6: Tuple_1;
  t6.value0 = total;
  t6.value1 = t1;
  return t6;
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
  let t1 = (*arg0).value0.value0;
  var t2 = arg2;
  var t3 = 0.0;
  var t4 = 0.0;
  var t5 = 0.0;
  var t6 = 0.0;
  var t11: s_bwdCallableCtx_sin;
  for (var _dc = 4; _dc >= 0; _dc--) {
    let t7 = _dc < 4;
    var t8: f32;
    var t10: f32;
    var t12: f32;
    var t13: bool;
    var _runFlag: bool;
    var t14: i32;
    var t15: f32;
    var t16: f32;
    var t17: s_bwdCallableCtx_sin;
    if t7 {
      t8 = f32(_dc);
      let t9 = t1.y * t8 + t1.z;
      t10 = s_apply_sin(t9).value0;
      t11._member0 = t9;
      t12 = t1.x * t10 + t1.w - 0.2 * t8;
      t13 = t12 > 0.9;
      if t13 {
        _runFlag = false;
        t14 = 1;
      } else {
        _runFlag = t7;
        t14 = 0;
      }
      if _runFlag {
        t15 = t12 * t12;
        t16 = 1.0 + (*arg0).value1.value0[_dc];
        t14 = 1;
      } else {
        t15 = 0.0;
        t16 = 0.0;
      }
      t17 = t11;
    } else {
      t14 = 0;
      _runFlag = false;
      t15 = 0.0;
      t16 = 0.0;
      t12 = 0.0;
      t13 = false;
      t10 = 0.0;
      t17 = s_bwdCallableCtx_sin(0.0);
      t8 = 0.0;
    }
    var t18: f32;
    if t14 == 1 {
      t18 = 0.0;
    } else {
      let t19 = t2;
      t2 = 0.0;
      t18 = t19;
    }
    if t7 {
      var t21: f32;
      if _runFlag {
        let t20 = t12 * (t16 * t2);
        t18 += t2 + t15 * t2;
        t21 = t20 + t20;
        t2 = 0.0;
      } else {
        t21 = 0.0;
      }
      var t22 = 0.0;
      s_bwdProp_sin(t17, &t22, t1.x * t21);
      t3 += t21;
      t4 += t10 * t21;
      t5 += t22;
      t6 += t8 * t22;
      t2 = select(t18, t2 + t18, t13);
    } else {
      t2 = t18;
    }
  }
  *arg1 = vec4f(t4, t6, t5, t3);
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
