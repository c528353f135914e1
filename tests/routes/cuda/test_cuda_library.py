"""CUDA's intrinsics, its math library and inline PTX, each against a model in Python.

With SPIRULA_CUDA_PATH set to a toolkit, the same expressions are also read with NVIDIA's headers.
"""

import math
import os
from fractions import Fraction

import numpy as np
import pytest

from hosts import cuda_host
from referees.launch import Buffer

COUNT = 48
RANDOM = np.random.default_rng(5)
EDGES = [0, 1, 31, 32, 33, 0x7F80_7F80, 0x8000_0000, 0xFFFF_FFFF]
WORDS = RANDOM.permuted([EDGES + RANDOM.integers(0, 2**32, COUNT - 8).tolist()] * 3, axis=1)
# Some lie halfway between two halves, two bfloats or two integers.
REALS = np.float32([[1.00048828125, -1.00390625, 2.5, -3.5, *RANDOM.normal(0, 3, COUNT - 4)]] * 3)
REALS = RANDOM.permuted(REALS, axis=1)
TOOLKITS = [None, *filter(None, [os.environ.get("SPIRULA_CUDA_PATH")])]
KERNEL = """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define PTX(text) ({ unsigned d; asm(text : "=r"(d) : "r"(a), "r"(b), "r"(c), "f"(x), "f"(y)); d; })
__global__ void k(unsigned *out, const unsigned *words, const float *reals) {
  unsigned i = threadIdx.x, a = words[i], b = words[48 + i], c = words[96 + i];
  float x = reals[i], y = reals[48 + i], z = reals[96 + i];
  half h = __float2half(x), g = __float2half(y), f = __float2half(z);
  nv_bfloat16 p = __float2bfloat16(x), q = __float2bfloat16(y), r = __float2bfloat16(z);
  BODY
}
"""


def signed(word, width=32):
    return (word + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def lanes(word, width=8, sign=False):
    parts = [word >> at & (1 << width) - 1 for at in range(0, 32, width)]
    return [signed(part, width) for part in parts] if sign else parts


def lanewise(function, a, b, width=8, sign=False):
    results = map(function, lanes(a, width, sign), lanes(b, width, sign))
    return sum(int(each) % (1 << width) << at * width for at, each in enumerate(results))


def permute(a, b, choices):
    octets = [(lanes(a) + lanes(b))[choices >> 4 * at & 7] for at in range(4)]
    octets = [255 * (o >> 7) if choices >> 4 * at & 8 else o for at, o in enumerate(octets)]
    return int.from_bytes(bytes(octets), "little")


def narrow(value, digits, whole=round):
    """To so many binary digits. No result here is subnormal or overflows."""
    step = Fraction(2) ** (math.frexp(value)[1] - digits)
    return whole(Fraction(value) / step) * step


def half(value, whole=round):
    return narrow(value, 11, whole)


def bfloat(value, whole=round):
    return narrow(value, 8, whole)


# Each expression has a model, in which `a`, `b` and `c` are words and `x`, `y` and `z` are floats.
# `h`, `g` and `f` are those floats as halves, and `p`, `q` and `r` as bfloats.
INTEGERS = {
    "__dp2a_hi((int)a, (int)b, (int)c)": "np.dot(lanes(a, 16, True), lanes(b, 8, True)[2:]) + c",
    "__dp2a_lo(a, b, c)": "np.dot(lanes(a, 16), lanes(b)[:2]) + c",
    "__half2short_rd(h) + __half2ushort_rz(g)": "math.floor(h) + max(int(g), 0)",
    "__bfloat162short_rn(p * nv_bfloat16(16384))": "min(max(round(p * 16384), -32768), 32767)",
    "__popc(a) + __popcll(~0ull * b)": "a.bit_count() + (-b % 2**64).bit_count()",
    "__clz(a) + 64 * __clzll(b)": "32 - a.bit_length() + 64 * (64 - b.bit_length())",
    "__ffs(a) + 64 * __ffsll(b * 4ull)": "(a & -a).bit_length() + 64 * (4 * (b & -b)).bit_length()",
    "__brev(a)": "int(f'{a:032b}'[::-1], 2)",
    "__brevll(a) >> 32": "int(f'{a:032b}'[::-1], 2)",
    "__byte_perm(a, b, c)": "permute(a, b, c & 0x7777)",
    "__funnelshift_l(a, b, c)": "(b << 32 | a) << c % 32 >> 32",
    "__funnelshift_rc(a, b, c)": "(b << 32 | a) >> min(c, 32)",
    "__mul24(a, b) + __umul24(a, c)": "signed(a, 24) * signed(b, 24) + a % 2**24 * (c % 2**24)",
    "__mulhi(a, b) + __umulhi(a, c)": "(signed(a) * signed(b) >> 32) + (a * c >> 32)",
    "__umul64hi(-1ull - a, 5ull * b)": "(2**64 - 1 - a) * 5 * b >> 64",
    "__hadd((int)a, (int)b) ^ __urhadd(a, c)": "signed(a) + signed(b) >> 1 ^ a + c + 1 >> 1",
    "__sad(a, b, c) + __usad(a, b, 0)": "abs(signed(a) - signed(b)) + c + abs(a - b)",
    "min((int)a, b) + max((int)a, (int)b)": "min(a, b) + max(signed(a), signed(b))",
    "__vadd4(a, b)": "lanewise(int.__add__, a, b)",
    "__vsubus4(a, b)": "lanewise(lambda s, t: max(s - t, 0), a, b)",
    "__vaddss2(a, b)": "lanewise(lambda s, t: np.clip(s + t, -32768, 32767), a, b, 16, True)",
    "__vmaxs4(a, b)": "lanewise(max, a, b, 8, True)",
    "__vavgu2(a, b)": "lanewise(lambda s, t: s + t + 1 >> 1, a, b, 16)",
    "__vcmpltu4(a, b)": "lanewise(lambda s, t: -(s < t), a, b)",
    "__vsadu4(a, b)": "sum(lanes(lanewise(lambda s, t: abs(s - t), a, b)))",
    "__dp4a((int)a, (int)b, (int)c)": "np.dot(lanes(a, 8, True), lanes(b, 8, True)) + c",
    "__float2int_rn(x) + 99 * __float2int_ru(y)": "round(x) + 99 * math.ceil(y)",
    "__float2uint_rd(x * 0x1p30f)": "np.clip(math.floor(x * 2**30), 0, 2**32 - 1)",
    "__float2ll_rz(x * 0x1p40f) >> 20": "int(x * 2**40) >> 20",
    "lroundf(x) + 99 * lrintf(y)": "int(x + math.copysign(0.5, x)) + 99 * round(y)",
    "__double2hiint(x)": "int(np.float64(x).view('u8')) >> 32",
    "__half2int_rd(h) + 99 * __bfloat162int_rn(p)": "math.floor(h) + 99 * round(p)",
    "__hlt(h, g) + 2 * __hge(p, q) + 4 * (h == h)": "(h < g) + 2 * (p >= q) + 4",
    "!!signbit(x) + 2 * !!isinf(x * 0x1p127f)": "(x < 0) + 2 * (abs(x) >= 2)",
}
PTX = {
    "bfe.u32 %0, %1, 5, 11;": "a >> 5 & 2047",
    "bfe.s32 %0, %1, 28, 9;": "signed(a) >> 28",
    "bfe.s32 %0, %1, 3, 7;": "signed(a >> 3, 7)",
    "bfind.s32 %0, %1;": "max(signed(a), ~signed(a)).bit_length() - 1",
    "bfi.b32 %0, %1, %2, 4, 8;": "b & ~0xFF0 | a << 4 & 0xFF0",
    "prmt.b32 %0, %1, %2, %3;": "permute(a, b, c)",
    "lop3.b32 %0, %1, %2, %3, 0xCA;": "a & b | ~a & c",
    "shl.b32 %0, %1, %2;": "a << min(b, 32)",
    "shr.s32 %0, %1, %2;": "signed(a) >> min(b, 32)",
    "shf.r.wrap.b32 %0, %1, %2, %3;": "(b << 32 | a) >> c % 32",
    "add.sat.s32 %0, %1, %2;": "np.clip(signed(a) + signed(b), -2**31, 2**31 - 1)",
    "{.reg .u64 w; mul.wide.s32 w, %1, %2; mov.b64 {_, %0}, w;}": "signed(a) * signed(b) >> 32",
    "mad.hi.u32 %0, %1, %2, %3;": "(a * b >> 32) + c",
    "{.reg .pred t; setp.lo.u32 t, %1, %2; mov.b32 %0, 7; @!t neg.s32 %0, %3;}": (
        "7 if a < b else -c"
    ),
    "{.reg .b32 t; mov.b32 t, 010; {.reg .b32 t; not.b32 t, %1;} add.u32 %0, t, -1;}": "7",
    "{.reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l};}": "a >> 16 | a << 16",
    "cvt.sat.s8.s32 %0, %1;": "np.clip(signed(a), -128, 127)",
    "cvt.rmi.s16.f32 %0, %4;": "math.floor(x)",
    "set.gtu.u32.f32 %0, %4, 0f3F800000;": "-(x > 1)",
    "dp2a.hi.u32.s32 %0, %1, %2, %3;": "np.dot(lanes(a, 16), lanes(b, 8, True)[2:]) + c",
    "vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;": (
        "sum(lanes(lanewise(lambda s, t: abs(s - t), a, b))) + c"
    ),
    "cvt.rn.f16x2.f32 %0, %4, %5;": "np.float16([y, x]).view('u4')[0]",
    "{.reg .b32 t; cvt.rz.bf16x2.f32 t, %4, %5; fma.rn.bf16x2 %0, t, t, t;}": (
        "sum(int(np.float32(bfloat(t * t + t)).view('u4')) >> n"
        " for t, n in [(bfloat(x, int), 0), (bfloat(y, int), 16)])"
    ),
    "{.reg .b32 t; cvt.rn.f16x2.f32 t, %4, %5; fma.rn.relu.f16x2 %0, t, t, t;}": (
        "np.float16([max(half(t * t + t), 0) for t in (g, h)]).view('u4')[0]"
    ),
}
EXACT = {
    "__half2float(__float2half_rd(x))": "half(x, math.floor)",
    "__half2float(__uint2half_ru(a >> 18))": "half(a >> 18, math.ceil)",
    "__bfloat162float(__float2bfloat16_ru(x))": "bfloat(x, math.ceil)",
    "__bfloat162float(__int2bfloat16_rn(a))": "bfloat(signed(a))",
    "__half2float(__hfma(h, g, f))": "half(h * g + f)",
    "__half2float(__hmul(h, g))": "half(h * g)",
    "__high2float(__hsub2(__halves2half2(f, h), __half2half2(g)))": "half(h - g)",
    "__half2float(__hadd_sat(h, g))": "min(max(half(h + g), 0), 1)",
    "__half2float(__hmax(__habs(h), __hneg(g)))": "max(abs(h), -g)",
    "__bfloat162float(__hfma(p, q, r))": "bfloat(p * q + r)",
    "__bfloat162float(p * q)": "bfloat(p * q)",
    "__low2float(__hadd2(__halves2bfloat162(p, r), __bfloat162bfloat162(q)))": "bfloat(p + q)",
    "__uint2float_rz(a)": "narrow(a, 24, int)",
    "__fadd_rn(__fmul_rn(x, y), z)": "narrow(narrow(x * y, 24) + Fraction(z), 24)",
    "fmaf(x, y, z)": "narrow(Fraction(x * y) + Fraction(z), 24)",
    "__saturatef(x)": "min(max(x, 0), 1)",
    "fmodf(x, y)": "math.fmod(x, y)",
    "scalbnf(x, 3)": "8 * x",
    "(float)__hmax_nan(h, g) * __hisnan(__hmin_nan(h, CUDART_NAN_FP16))": "max(h, g)",
    "({ volatile half v = f; v = h, v = -half(v); g = v; (float)g; })": "-h",
    "({ int e; frexpf(x, &e); e; })": "math.frexp(x)[1]",
}
CLOSE = {
    **{
        f"{name}f(x)": f"math.{name}(x)" for name in ["erf", "exp", "expm1", "atan", "tanh", "cbrt"]
    },
    "logf(fabsf(x)) + __log2f(fabsf(y))": "math.log(abs(x)) + math.log2(abs(y))",
    "__expf(x) * __cosf(y / 4)": "math.exp(x) * math.cos(y / 4)",
    "pow(x, 3) + powf(fabsf(y), z / 4)": "x**3 + abs(y) ** (z / 4)",
    "rnorm3df(x, y, z) + rcbrtf(x)": "1 / math.hypot(x, y, z) + 1 / math.cbrt(x)",
    "normcdff(x)": "math.erfc(-x / 2**0.5) / 2",
    "erff(erfinvf(x / 12))": "x / 12",
    "normcdfinvf(normcdff(-fabsf(x)))": "-abs(x)",
    "({ float s, t; sincospif(x, &s, &t); s - t; })": "np.sin(np.pi * x) - np.cos(np.pi * x)",
    "__half2float(hexp(h / __float2half(4))) / 999": "half(math.exp(h / 4)) / 999",
}
TABLES = {"integers": INTEGERS, "ptx": PTX, "exact": EXACT, "close": CLOSE}


def modelled(model):
    code, results = compile(model, "model", "eval"), []
    for words, reals in zip(WORDS.T.tolist(), REALS.T.tolist(), strict=True):
        values = [*words, *reals, *map(half, reals), *map(bfloat, reals)]
        results.append(eval(code, globals() | dict(zip("abcxyzhgfpqr", values, strict=True))))
    return results


@pytest.mark.executes
@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize("name", TABLES)
def test_expressions(name, toolkit, long_run):
    table, is_real = TABLES[name], name in ("exact", "close")
    form = 'PTX("{}")' if name == "ptx" else "__float_as_uint({})" if is_real else "{}"
    body = "".join(f"out[{COUNT * at} + i] = {form.format(e)};\n" for at, e in enumerate(table))
    out = Buffer(np.zeros((len(table), COUNT), "f4" if is_real else "u4"))
    launch = cuda_host.launch("k", 1, COUNT, out, Buffer(np.uint32(WORDS)), Buffer(REALS))
    for runtime in ["opencl", "vulkan", "dawn"] if long_run else ["opencl" if is_real else "dawn"]:
        got = cuda_host.run(KERNEL.replace("BODY", body), launch, runtime, cuda_path=toolkit)[0]
        wrong = []
        for (expression, model), row in zip(table.items(), got, strict=True):
            expected = [float(each) if is_real else int(each) % 2**32 for each in modelled(model)]
            tolerance = 2e-5 if name == "close" else 0
            if not np.allclose(row, expected, tolerance, tolerance):
                wrong.append(expression)
        assert not wrong, runtime
