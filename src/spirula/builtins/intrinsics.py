"""LLVM's intrinsics that are one instruction, by their names without `llvm.` and type suffixes."""

from __future__ import annotations

from spirula.builtins.rows import ANY, BITS, FLOAT, INTEGER, Row
from spirula.grammar import op
from spirula.grammar import opencl_std as cl
from spirula.grammar.enums import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Parameters past the instruction's operands only say when the result may be poison.
INTRINSICS: Final = [
    Row("smin", BITS, "T:TT", cl.s_min),
    Row("smax", BITS, "T:TT", cl.s_max),
    Row("umin", BITS, "T:TT", cl.u_min),
    Row("umax", BITS, "T:TT", cl.u_max),
    Row("abs", BITS, "T:T+", cl.s_abs),
    Row("ctlz", BITS, "T:T+", cl.clz),
    Row("cttz", BITS, "T:T+", cl.ctz),
    Row("ctpop", BITS, "T:T", op.BitCount),
    Row("sadd.sat", INTEGER, "T:TT", cl.s_add_sat),
    Row("uadd.sat", INTEGER, "T:TT", cl.u_add_sat),
    Row("ssub.sat", INTEGER, "T:TT", cl.s_sub_sat),
    Row("usub.sat", INTEGER, "T:TT", cl.u_sub_sat),
    Row("fabs", FLOAT, "T:T", cl.fabs),
    Row("copysign", FLOAT, "T:TT", cl.copysign),
    Row("minnum", FLOAT, "T:TT", cl.fmin),
    Row("maxnum", FLOAT, "T:TT", cl.fmax),
    Row("fma", FLOAT, "T:TTT", cl.fma),
    Row("fmuladd", FLOAT, "T:TTT", cl.mad),
    Row("floor", FLOAT, "T:T", cl.floor),
    Row("ceil", FLOAT, "T:T", cl.ceil),
    Row("trunc", FLOAT, "T:T", cl.trunc),
    Row("round", FLOAT, "T:T", cl.round),
    Row("rint", FLOAT, "T:T", cl.rint),
    Row("nearbyint", FLOAT, "T:T", cl.rint),
    Row("roundeven", FLOAT, "T:T", cl.rint),
    Row("sqrt", FLOAT, "T:T", cl.sqrt),
    Row("pow", FLOAT, "T:TT", cl.pow),
    Row("powi", FLOAT, "T:TI", cl.pown),
    Row("ldexp", FLOAT, "T:TI", cl.ldexp),
    Row("exp", FLOAT, "T:T", cl.exp),
    Row("exp2", FLOAT, "T:T", cl.exp2),
    Row("exp10", FLOAT, "T:T", cl.exp10),
    Row("log", FLOAT, "T:T", cl.log),
    Row("log2", FLOAT, "T:T", cl.log2),
    Row("log10", FLOAT, "T:T", cl.log10),
    Row("sin", FLOAT, "T:T", cl.sin),
    Row("cos", FLOAT, "T:T", cl.cos),
    Row("tan", FLOAT, "T:T", cl.tan),
    Row("asin", FLOAT, "T:T", cl.asin),
    Row("acos", FLOAT, "T:T", cl.acos),
    Row("atan", FLOAT, "T:T", cl.atan),
    Row("atan2", FLOAT, "T:TT", cl.atan2),
    Row("sinh", FLOAT, "T:T", cl.sinh),
    Row("cosh", FLOAT, "T:T", cl.cosh),
    Row("tanh", FLOAT, "T:T", cl.tanh),
    Row("spv.distance", FLOAT, "s:TT", cl.distance),
    Row("spv.length", FLOAT, "s:T", cl.length),
    Row("spv.normalize", FLOAT, "T:T", cl.normalize),
    Row("spv.smoothstep", FLOAT, "T:TTT", cl.smoothstep),
]

# As `execution.WORK_ITEMS`.
WORK_ITEM_INTRINSICS: Final = [
    Row("spv.thread.id", ANY, "z:z", op.Load, BuiltIn.GlobalInvocationId),
    Row("spv.thread.id.in.group", ANY, "z:z", op.Load, BuiltIn.LocalInvocationId),
    Row("spv.group.id", ANY, "z:z", op.Load, BuiltIn.WorkgroupId),
    Row("spv.global.offset", ANY, "z:z", op.Load, BuiltIn.GlobalOffset),
    Row("spv.global.size", ANY, "z:z", op.Load, BuiltIn.GlobalSize),
    Row("spv.workgroup.size", ANY, "z:z", op.Load, BuiltIn.WorkgroupSize),
    Row("spv.num.workgroups", ANY, "z:z", op.Load, BuiltIn.NumWorkgroups),
    Row("spv.flattened.thread.id.in.group", ANY, "z:", op.Load, BuiltIn.LocalInvocationIndex),
    Row("spv.subgroup.size", ANY, "z:", op.Load, BuiltIn.SubgroupSize),
    Row("spv.subgroup.max.size", ANY, "z:", op.Load, BuiltIn.SubgroupMaxSize),
    Row("spv.num.subgroups", ANY, "z:", op.Load, BuiltIn.NumSubgroups),
    Row("spv.subgroup.id", ANY, "z:", op.Load, BuiltIn.SubgroupId),
    Row("spv.subgroup.local.invocation.id", ANY, "z:", op.Load, BuiltIn.SubgroupLocalInvocationId),
]
