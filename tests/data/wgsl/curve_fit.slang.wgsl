struct RWStructuredBuffer {
  data: array<vec4f>,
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
  data: f32,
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

@group(0) @binding(0) var<storage, read_write> parameters: RWStructuredBuffer;

fn s_apply_sin(x: f32) -> Tuple {
  return Tuple(sin(x));
}

fn s_apply_loss(arg0: vec4f) -> Tuple_1 {
  var t1 = s_minCtx_s_bwdCallableCtx_loss();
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
  return Tuple_1(total, t1);
}

fn _d_sin(dpx: ptr<function, DiffPair_float>, dOut: f32) {
  *dpx = DiffPair_float((*dpx).primal, cos((*dpx).primal) * dOut);
}

fn s_bwdProp_sin(ctx: s_bwdCallableCtx_sin, d_x: ptr<function, f32>, d_out: f32) {
  var t1: DiffPair_float;
  t1.primal = ctx.data;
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
  for (var _dc = 4; _dc >= 0; _dc--) {
    let t7 = _dc < 4;
    var t8: f32;
    var t10: f32;
    var t11: s_bwdCallableCtx_sin;
    var t12: f32;
    var t13: bool;
    var _runFlag: bool;
    var t14: i32;
    var t15: f32;
    var t16: f32;
    if t7 {
      t8 = f32(_dc);
      let t9 = t1.y * t8 + t1.z;
      t10 = s_apply_sin(t9).value0;
      t11 = s_bwdCallableCtx_sin(t9);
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
    } else {
      t14 = 0;
      _runFlag = false;
      t15 = 0.0;
      t16 = 0.0;
      t12 = 0.0;
      t13 = false;
      t10 = 0.0;
      t11 = s_bwdCallableCtx_sin();
      t8 = 0.0;
    }
    var t17: f32;
    if t14 == 1 {
      t17 = 0.0;
    } else {
      let t18 = t2;
      t2 = 0.0;
      t17 = t18;
    }
    if t7 {
      var t20: f32;
      if _runFlag {
        let t19 = t12 * (t16 * t2);
        t17 += t2 + t15 * t2;
        t20 = t19 + t19;
        t2 = 0.0;
      } else {
        t20 = 0.0;
      }
      var t21 = 0.0;
      s_bwdProp_sin(t11, &t21, t1.x * t20);
      t3 += t20;
      t4 += t10 * t20;
      t5 += t21;
      t6 += t8 * t21;
      t2 = select(t17, t2 + t17, t13);
    } else {
      t2 = t17;
    }
  }
  *arg1 = vec4f(t4, t6, t5, t3);
}

fn function_1(arg0: ptr<function, DiffPair_vector_float_4>, arg1: f32) {
  var t1 = s_bwdCallableCtx_loss(
    s_paramCtx_s_bwdCallableCtx_loss((*arg0).primal), s_apply_loss((*arg0).primal).value1,
  );
  var t2 = (*arg0).differential;
  s_bwdProp_loss(&t1, &t2, arg1);
  (*arg0).differential = t2;
}

@compute @workgroup_size(8)
fn computeMain(@builtin(global_invocation_id) global_invocation_id: vec3u) {
  var pair = DiffPair_vector_float_4(parameters.data[global_invocation_id.x], vec4f(0.0));
  function_1(&pair, 1.0);
  parameters.data[global_invocation_id.x] -= pair.differential * 0.1;
}
