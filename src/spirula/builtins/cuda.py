"""CUDA's builtins: NVVM's intrinsics and the functions of libdevice.

Each is one of OpenCL's functions, or a few instructions of PTX. Those are written as LLVM writes
inline assembly: `$0` is the result, and the arguments follow. A bare mnemonic takes them in order.
"""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, INTEGER, Row
from spirula.grammar import op
from spirula.grammar import opencl_std as cl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# libdevice has OpenCL's functions on floats by the same names, and these. A name may end in `f`.
LIBDEVICE: Final = [
    Row("nearbyint", FLOAT, "T:T", cl.rint),
    Row("powi", FLOAT, "T:Tj", cl.pown),
    Row("scalbn", FLOAT, "T:Tj", cl.ldexp),
    Row("frsqrt_rn", FLOAT, "T:T", cl.rsqrt),
    Row("fast_cos", FLOAT, "T:T", cl.native_cos),
    Row("fast_exp", FLOAT, "T:T", cl.native_exp),
    Row("fast_exp10", FLOAT, "T:T", cl.native_exp10),
    Row("fast_fdivide", FLOAT, "T:TT", cl.native_divide),
    Row("fast_log", FLOAT, "T:T", cl.native_log),
    Row("fast_log10", FLOAT, "T:T", cl.native_log10),
    Row("fast_log2", FLOAT, "T:T", cl.native_log2),
    Row("fast_pow", FLOAT, "T:TT", cl.native_powr),
    Row("fast_sin", FLOAT, "T:T", cl.native_sin),
    Row("fast_tan", FLOAT, "T:T", cl.native_tan),
    Row("fast_tanh", FLOAT, "T:T", cl.tanh),
    Row("hadd", INTEGER, "T:TT", cl.s_hadd),
    Row("uhadd", INTEGER, "T:TT", cl.u_hadd),
    Row("rhadd", INTEGER, "T:TT", cl.s_rhadd),
    Row("urhadd", INTEGER, "T:TT", cl.u_rhadd),
]
# These give 1 or 0. A name may end in `f` or `d`.
LIBDEVICE_TESTS: Final = [
    Row("finite", FLOAT, "N:T", op.IsFinite),
    Row("isfinite", FLOAT, "N:T", op.IsFinite),
    Row("isinf", FLOAT, "N:T", op.IsInf),
    Row("isnan", FLOAT, "N:T", op.IsNan),
    Row("signbit", FLOAT, "N:T", op.SignBitSet),
]

# In the two tables below a pattern is for the whole name, and the PTX has its groups as `{1}` and
# so on. `{R}` and `{A}` are the types of the result and of the first argument, which for an
# integer are only its width. Within a group, each of `WORDS` stands for what PTX calls it.
WORDS: Final = {
    "rd": "rm", "ru": "rp", "int": "s32", "uint": "u32", "ll": "s64", "ull": "u64", "i": "s32",
    "ui": "u32", "s": "s16", "us": "u16", "f": "f32", "d": "f64", "float": "f32", "double": "f64",
    "half": "f16", "h": "f16", "xchg": "exch",
}  # fmt: skip

_MODE: Final = "_(rn|rz|ru|rd)"
LIBDEVICE_AS_PTX: Final = [
    (f"[fd](add|sub|mul|div|rcp|sqrt){_MODE}", "{1}.{2}.{R}"),
    (f"fmaf?(?:_ieee)?{_MODE}", "fma.{1}.{R}"),
    (f"(?:float|double)2(u?int|u?ll){_MODE}", "cvt.{2}i.{1}.{A}"),
    (f"(u?int|u?ll|float|double)2(float|double|half){_MODE}", "cvt.{3}.{2}.{1}"),
    ("half2float", "cvt.f32.f16"),
    ("ll?rintf?", "cvt.rni.s{R}.{A}"),
    (r"\w+_as_\w+", "mov.b32"),
    ("double2hiint", "mov.b64 {{_, $0}}, $1"),
    ("double2loint", "mov.b64 {{$0, _}}, $1"),
    ("hiloint2double", "mov.b64 $0, {{$2, $1}}"),
    ("saturatef", "cvt.sat.f32.f32"),
    ("(?:ll)?(abs|min|max)", "{1}.s{R}"),
    ("u(?:ll)?(min|max)", "{1}.u{R}"),
    ("(brev|clz|popc)(?:ll)?", "{1}.b{A}"),
    ("ffs(?:ll)?", "neg.s{A} x, $1; and.b{A} x, x, $1; clz.b{A} n, x; sub.s32 $0, {A}, n"),
    ("byte_perm", "and.b32 x, $3, 0x7777; prmt.b32 $0, $1, $2, x"),
    ("mul(?:64)?hi", "mul.hi.s{R}"),
    ("umul(?:64)?hi", "mul.hi.u{R}"),
    ("mul24", "mul24.lo.s32"),
    ("umul24", "mul24.lo.u32"),
    ("sad", "sad.s32"),
    ("usad", "sad.u32"),
]

_ALL: Final = r"(?:\.cta\.sync(?:\.aligned)?\.all|\.sync|\.n)"
_FLAGS: Final = r"((?:\.(?:r[nzmp]|approx|full|ftz|nan|relu|sat))*)"
_NUMBER: Final = r"(f|d|f32|f64|b?f16(?:x2)?)"
INTRINSICS_AS_PTX: Final = [
    (r"read\.ptx\.sreg\.([\w.]+)", "mov.u{R} $0, %{1}"),
    (rf"barrier0|bar(?:rier)?{_ALL}", "bar.sync 0"),
    (r"barrier0\.popc", "setp.ne.u32 p, $1, 0; bar.red.popc.u32 $0, 0, p"),
    (r"barrier0\.(and|or)", "setp.ne.u32 p, $1, 0; bar.red.{1}.pred p, 0, p; selp.u32 $0, 1, 0, p"),
    (r"barrier\.cta\.red\.popc(?:\.aligned)?\.all", "bar.red.popc.u32"),
    (r"barrier\.cta\.red\.(and|or)(?:\.aligned)?\.all", "bar.red.{1}.pred"),
    (r"barrier(?:\.cta\.sync(?:\.aligned)?\.count|\.sync\.cnt)?", "bar.sync"),
    (r"(membar\.\w+|bar\.warp\.sync|activemask|prmt|nanosleep|exit)", "{1}"),
    (r"shfl\.sync\.(\w+)\.[if]32", "shfl.sync.{1}.b32 $0, $2, $3, $4, $1"),
    (r"shfl\.sync\.(\w+)\.[if]32p", "shfl.sync.{1}.b32 $0|$1, $3, $4, $5, $2"),
    (r"shfl\.(\w+)\.[if]32", "activemask.b32 m; shfl.sync.{1}.b32 $0, $1, $2, $3, m"),
    (r"vote\.(\w+)\.sync", "vote.sync.{1} $0, $2, $1"),
    (r"vote\.(all|any|uni|ballot)", "activemask.b32 m; vote.sync.{1} $0, $1, m"),
    (r"match\.any\.sync\.i(32|64)", "match.any.sync.b{1} $0, $2, $1"),
    (r"match\.all\.sync\.i(32|64)p?", "match.all.sync.b{1} $0|$1, $3, $2"),
    (r"redux\.sync\.u(min|max)", "redux.sync.{1}.u32"),
    (r"redux\.sync\.(add|min|max|and|or|xor)", "redux.sync.{1}.s32"),
    (r"atomic\.load\.(inc|dec)\.32\..*", "atom.{1}.u32 $0, [$1], $2"),
    (r"atomic\.load\.add\.(f32|f64)\..*", "atom.add.{1} $0, [$1], $2"),
    (r"atomic\.cas\.gen\.i\.(cta|sys)\..*", "atom.{1}.cas.b{R} $0, [$1], $2, $3"),
    (r"atomic\.add\.gen\.f\.(cta|sys)\..*", "atom.{1}.add.{R} $0, [$1], $2"),
    # NVPTX's own back end takes these two as signed, whatever the source had.
    (r"atomic\.(min|max)\.gen\.i\.(cta|sys)\..*", "atom.{2}.{1}.s{R} $0, [$1], $2"),
    (r"atomic\.(\w+)\.gen\.i\.(cta|sys)\..*", "atom.{2}.{1}.u{R} $0, [$1], $2"),
    (rf"f(min|max|abs){_FLAGS}\.{_NUMBER}", "{1}{2}.{3}"),
    (rf"(add|mul|div|fma|rcp|neg|abs|r?sqrt|ex2|lg2|sin|cos){_FLAGS}\.{_NUMBER}", "{1}{2}.{3}"),
    (rf"div{_FLAGS}", "div{1}.f32"),
    (rf"floor{_FLAGS}\.[fd]", "cvt.rmi{1}.{R}.{R}"),
    (rf"ceil{_FLAGS}\.[fd]", "cvt.rpi{1}.{R}.{R}"),
    (rf"trunc{_FLAGS}\.[fd]", "cvt.rzi{1}.{R}.{R}"),
    (rf"saturate{_FLAGS}\.[fd]", "cvt.sat{1}.{R}.{R}"),
    (r"[fd]2(u?i|u?ll)\.(r[nzmp])(\.ftz|)", "cvt.{2}i{3}.{1}.{A}"),
    (rf"(u?i|u?ll|f|d)2([fdh]|bf16){_FLAGS}", "cvt{3}.{2}.{1}"),
    (rf"ff2(b?f16x2){_FLAGS}", "cvt{2}.{1}.f32"),
    (r"bitcast\.\w+", "mov.b32"),
    (r"d2i\.hi", "mov.b64 {{_, $0}}, $1"),
    (r"d2i\.lo", "mov.b64 {{$0, _}}, $1"),
    (r"lohi\.i2d", "mov.b64 $0, {{$1, $2}}"),
    (r"mulhi\.(\w+)", "mul.hi.{1}"),
    (r"mul24\.(\w+)", "mul24.lo.{1}"),
    (r"sad\.(\w+)", "sad.{1}"),
    (r"(suld|sust)(?:\.b)?\.(.d)\.(v.|)i(\d+)\.(\w+)", "{1}.b.{2}.{3}.b{4}.{5}"),
    (r"(suld|sust)(?:\.b)?\.(.d)\.array\.(v.|)i(\d+)\.(\w+)", "{1}.b.a{2}.{3}.b{4}.{5}"),
    (r"tex\.unified\.(.d|cube)(\.level|)\.v4(\w+)\.(\w+)", "tex{2}.{1}.v4.{3}.{4}"),
    (r"tex\.unified\.(.d)\.array(\.level|)\.v4(\w+)\.(\w+)", "tex{2}.a{1}.v4.{3}.{4}"),
]
