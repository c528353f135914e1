"""Integers of any width, halves and long vectors keep their meaning, and indices stay cheap."""

import numpy as np
import pytest

import spirula
from compute import host
from compute.sheets import Sheet, operands
from generators import arithmetic
from referees import opencl, tools
from referees.launch import Buffer, Launch, Value, compare

C_TYPES = {"widths": [8, 16, 32, 64], "lengths": [0, 0, 0, 2, 3, 4, 8, 16]}


@pytest.mark.executes
@pytest.mark.parametrize("shapes", [C_TYPES, {}], ids=["c", "any"])
def test_random_arithmetic(long_run, shapes):
    for seed in range(40 if long_run else 1):
        program = arithmetic.Program(seed, steps=12, **shapes)
        module = arithmetic.module([program])
        features = ["int8", "int16", "int64"][seed % 3 :]
        for runtime, native in [*((each, []) for each in host.RUNTIMES), ("vulkan", features)]:
            words = host.run_words(module, program.words, runtime, program.name, 1, features=native)
            assert not program.differences(words), (runtime, native, program.name)


@pytest.mark.executes
@pytest.mark.parametrize("features", [[], ["float16"]])
def test_half_arithmetic_is_rounded_at_each_step(features):
    random = np.random.default_rng(8)
    columns = operands([1, 0.5, 3, -7], lambda n: random.uniform(0.5, 9, n).astype("f2"), 400)
    x, y, z = columns
    wanted = {
        "a + b": x + y,
        "a * b": x * y,
        "fmax(-a, b)": np.fmax(-x, y),
        "round(a)": np.trunc(x + np.copysign(0.5, x.astype("f4"))),
        "copysign(a, -b)": np.copysign(x, -y),
        "fmod(a, b)": np.fmod(x, y),
        "nextafter(a, b)": np.nextafter(x, y),
        "a < b ? a : b": np.where(x < y, x, y),
        "as_half2(as_uint((half2)(a, b)) >> 16).x": y,
        "((half8)(a, b, a, b, a, b, a, b) * b).s6": x * y,
        "convert_half_rtp(x + 0x1p-16f)": np.nextafter(x, np.float16(np.inf)),
    }
    if not features:  # A driver may skip this rounding of its own halves.
        wanted["(half)(int)(z * 300)"] = (z.astype("f4") * 300).astype("i4").astype("f2")
    cells = [f"half a = x, b = y; r = {expression}" for expression in wanted]
    sheet = Sheet(cells, columns, "float", "float")
    sheet.assert_exact(np.array(list(wanted.values()), "f4"), features=features)


def kernel(body):
    parameters = "global float *out, global const float *in, int n, uint m"
    return f"kernel void k({parameters}) {{ size_t i = get_global_id(0); {body} }}"


INDEXING = [
    "out[i] = in[i];",
    "if (i < m) out[i] = in[2 * i + 1];",
    "int j = i; if (j < n) out[j] = in[j * n + 3] + in[j - 1];",
    "out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = in[i * n + get_global_id(1)];",
    "float sum = 0; for (size_t j = 0; j < m; j++) sum += in[i * m + j]; out[i] = sum;",
    "float sum = 0; for (int j = 0; j < n; j++) sum += in[i + j]; out[i] = sum;",
    "float sum = 0; for (long j = 0; j < n; j++) sum += in[j]; out[i] = sum;",
    "size_t j = get_group_id(1) * get_local_size(1) + get_local_id(1); if (j < m) out[j] = 1;",
    "for (size_t s = get_local_size(0) / 2; s > 0; s >>= 1) if (i < s) out[i] += in[i + s];",
    "out[i / m] = in[i % m] + i;",
]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_plain_indexing_needs_no_upper_words(level):
    source = "\n".join(kernel(body).replace(" k(", f" k{n}(") for n, body in enumerate(INDEXING))
    module = tools.clang(22, source, [level])
    text = tools.spirv_dis(spirula.translate(module, to="vulkan").data)
    for sign in (
        "MulExtended",
        "OpSelect ",
        "LogicalAnd",
        "OpShiftRightArithmetic",
        "v2uint",
        "divide_64",
    ):
        assert sign not in text


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_narrowing_keeps_what_passes_32_bits(level):
    source = kernel("""
        ulong total = 0, j = m - i;
        for (; j <= m; j += 3) total += j >> 31;
        for (size_t k = m - 4; k < (size_t)m + i; k++) total += k >> 32;
        for (long k = n; k < (long)i; k++) total += k < 0;
        for (size_t k = i; k + 2 != 0; k--) total += k >> 62;
        for (long k = n * 0x20000000L; k > -0x180000000L; k -= 0x40000000 + i) total += k >> 32 & 3;
        switch (j) { case 0: total += 100; break; case 0x100000000: total += 200; break;
                     case 0x100000001: total += 300; }
        out[i] = total + (j >> 32) * 1000 + (i < (size_t)n) * 10000 + i / (size_t)n + i % (size_t)n;
    """)
    buffers = [Buffer(np.zeros(16, "f4")), Buffer(np.zeros(1, "f4"))]
    launch = Launch("k", (16,), (16,), [*buffers, Value(np.int32(-3)), Value(np.uint32(2**32 - 1))])
    wanted = opencl.run(source, launch)
    module = tools.clang(22, source, [level])
    for runtime in host.RUNTIMES:
        compare(host.run(module, launch, runtime), wanted)
