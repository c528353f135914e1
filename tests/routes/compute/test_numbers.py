"""Integers of any width, halves and long vectors keep their meaning, and indices stay cheap."""

import random

import numpy as np
import pytest

import snippets
import spirula
from generators import arithmetic
from hosts import kernel_host
from hosts.sheets import Sheet, operands
from referees import opencl, tools, webgpu
from referees.launch import Buffer, Launch, Value, compare

C_TYPES = {"widths": [8, 16, 32, 64], "lengths": [0, 0, 0, 2, 3, 4, 8, 16]}
NATIVE = [[], ["int64"], [], ["int16", "int64"], ["int8", "int16", "int64", "float64"]]


def arithmetic_faults(seed, target):
    """A seed picks the program, the features and, for WGSL, the stack that runs it."""
    runtime = "vulkan" if target == "vulkan" else webgpu.STACKS[seed % 2]
    features = NATIVE[seed % len(NATIVE)] if target == "vulkan" else []
    program = arithmetic.Program(seed, floats=(16, 32, 64), **(C_TYPES if seed % 3 == 2 else {}))
    module = arithmetic.module([program])
    words = kernel_host.run_words(
        module, program.words, runtime, program.name, 1, features=features
    )
    return program.differences(words)


def ported_arithmetic_faults(seed):
    """The route from a shader to WGSL, given the Vulkan shader that the program becomes."""
    program = arithmetic.Program(seed, floats=(16, 32), **(C_TYPES if seed % 3 == 2 else {}))
    shader = spirula.translate(arithmetic.module([program]), to="vulkan")
    text = spirula.translate(shader.data, to="wgsl").text
    words = webgpu.run_words(webgpu.STACKS[seed % 2], text, program.words, program.name)
    return program.differences(words)


@pytest.mark.executes
def test_random_arithmetic_in_shaders(long_run):
    for seed in range(2000 if long_run else 4):
        assert not ported_arithmetic_faults(seed), seed


@pytest.mark.executes
@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_random_arithmetic(long_run, target):
    # Seed 129 has the device's own doubles, in vectors that are too long for it.
    for seed in range(2000) if long_run else [*range(6), 129]:
        assert not arithmetic_faults(seed, target), seed


@pytest.mark.executes
@pytest.mark.parametrize("features", [[], ["int64", "float64"]])
def test_a_conversion_rounds_although_another_follows(features):
    number = 2**24 + np.arange(32, dtype="i8") ** 6
    cells = ["r = (int)(float)(int)x", "r = (long)(float)(long)x", "r = (uint)(float)(uint)x"]
    wanted = [number.astype("f4")] * 3
    if features:
        cells += ["r = (double)(float)x", "r = (double)(float)((double)x + 0.25)"]
        wanted += [number.astype("f4"), (number + 0.25).astype("f4")]
    sheet = Sheet(cells, np.array([number] * 3).view("u8"), "ulong", "ulong")
    sheet.assert_exact(np.array(wanted, "i8").view("u8"), runtimes=["vulkan"], features=features)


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


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_half_constants_keep_their_bits(stack):
    draw = random.Random(3).randrange
    numbers = [0x0400, 0x7BFF, 0xA000, 0xB640, *[draw(0x0400, 0x7C00) for _ in range(60)]]
    lines = ["%one = load half, ptr addrspace(1) %data"]
    for at, bits in enumerate(numbers):
        lines.append(f"%at{at} = getelementptr i32, ptr addrspace(1) %data, i32 {at}")
        lines.append(f"%v{at} = fmul half %one, 0xH{bits:04X}")
        lines.append(f"store half %v{at}, ptr addrspace(1) %at{at}, align 4")
    source = snippets.kernel("\n".join(lines))
    words = [0x3C00] * len(numbers)
    assert kernel_host.run_words(source, words, stack, group=1, features=["float16"]) == numbers


HALF_NANS = [0xFFFF, 0x7C7C, 0x7C01, 0xFE00, 0x7DFF, 0x7E01]
MOVES_OF_A_HALF = [
    "load half, ptr addrspace(1) %at{at}, align 4",
    "bitcast i16 {bits} to half",
    "select i1 %yes, half 0xH{bits:04X}, half 1.0",
    "extractelement <2 x half> <half 0.0, half 0xH{bits:04X}>, i32 %one",
]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", ["vulkan", *webgpu.STACKS])
def test_a_half_that_is_only_moved_keeps_the_payload_of_a_nan(runtime):
    """Compilers copy any two bytes as a half, and fill memory with halves of any bits."""
    lines = ["%one = load i32, ptr addrspace(1) %data", "%yes = icmp eq i32 %one, 1"]
    cases = [(move, bits) for move in MOVES_OF_A_HALF for bits in HALF_NANS]
    for at, (move, bits) in enumerate(cases, 1):
        lines += [
            f"%at{at} = getelementptr i32, ptr addrspace(1) %data, i32 {at}",
            f"%v{at} = " + move.format(at=at, bits=bits),
            f"%upper{at} = getelementptr half, ptr addrspace(1) %at{at}, i32 1",
            f"store half %v{at}, ptr addrspace(1) %upper{at}",
        ]
    words = [1, *(bits for _, bits in cases)]
    after = kernel_host.run_words(snippets.kernel("\n".join(lines)), words, runtime, group=1)
    assert after == [1, *(bits * 0x10001 for _, bits in cases)]


@pytest.mark.executes
@pytest.mark.parametrize(
    ("runtime", "features"), [("vulkan", []), ("vulkan", ["int16", "int64"]), ("dawn", [])]
)
@pytest.mark.parametrize(("source", "result"), [(64, 32), (16, 32), (32, 64), (32, 16)])
def test_a_count_of_bits_of_another_width(runtime, features, source, result):
    def resized(name, value, old, new):
        return f"%{name} = {'OpCopyObject' if old == new else 'OpSConvert'} {types[new]} %{value}"

    types = {16: "%ushort", 32: "%uint", 64: "%ulong"}
    body = ["%word = OpLoad %uint %data", resized("x", "word", 32, source)]
    body += [f"%count = OpBitCount {types[result]} %x"]
    body += [f"%sum = OpIAdd {types[result]} %count %count", resized("r", "sum", result, 32)]
    text = snippets.kernel_assembly(
        "\n".join([*body, "OpStore %data %r"]),
        "%ushort = OpTypeInt 16 0\n%ulong = OpTypeInt 64 0",
        "OpCapability Int16\nOpCapability Int64",
    )
    words = kernel_host.run_words(text, [0xFFFFFFFE], runtime, group=1, features=features)
    assert words == [2 * (source - 1)]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", ["opencl", "vulkan", "dawn"])
@pytest.mark.parametrize("width", [1, 7, 8, 24, 33, 64, 65, 128])
def test_an_initializer_with_a_negative_index_of_any_width(runtime, width):
    third = "getelementptr (i32, ptr addrspace(2) @table, i32 2)"
    before = f"""@table = addrspace(2) constant [3 x i32] [i32 5, i32 7, i32 9]
        @second = addrspace(2) constant ptr addrspace(2)
          getelementptr (i32, ptr addrspace(2) {third}, i{width} -1)"""
    body = """%at = load ptr addrspace(2), ptr addrspace(2) @second
        %word = load i32, ptr addrspace(2) %at
        store i32 %word, ptr addrspace(1) %data"""
    text = snippets.kernel(body, before)
    if runtime == "opencl":
        assert snippets.run(text, [0]) == [7]
    else:
        assert kernel_host.run_words(text, [0], runtime, group=1) == [7]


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
    for runtime in kernel_host.RUNTIMES:
        compare(kernel_host.run(module, launch, runtime), wanted)


def random_loop(choose):
    """A counter that starts, steps and ends near the edges of one word."""

    def term():
        value = choose(["(uint)", "(int)", "(ushort)", ""]) + choose("yz")
        return choose([value] * 3 + ["0", "0x7fffffffL", "0xfffffffeL", "-0x80000000L"])

    type, order = choose(["long", "ulong"]), choose(["<", "<", "<=", ">", ">=", "!="])
    start = choose([term(), "(uint)x", "(int)x"])
    # Sums are unsigned, since a signed one may not overflow.
    step = choose(["k + 1UL", "k + 1UL", "k - 1UL", "k + 2UL", "k >> 1", f"(ulong)k + {term()}"])
    use = choose(["k", "k + 1UL", "k - 1UL", "k * 2UL", "k >> 1", "k / 3", f"k & {term()}"])
    loop = f"for ({type} k = {start}; k {order} ({type}){term()}; k = {step})"
    return f"r = 0; int turns = 0; {loop} {{ r = r * 31 + ({use}); if (++turns == 5) break; }}"


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O1 -fno-unroll-loops"])
def test_random_counters_keep_their_upper_words(long_run, level):
    edges = [(base + step) % 2**64 for base in (0, 2**31, 2**32, -(2**31)) for step in range(-3, 2)]
    draw = np.random.default_rng(9).choice
    columns = operands(edges, lambda size: draw(np.array(edges, "u8"), size), 400)
    for seed in range(20 if long_run else 1):
        choose = random.Random(seed).choice
        sheet = Sheet([random_loop(choose) for _ in range(16)], columns, "ulong", "ulong")
        sheet.assert_exact(sheet.on_pocl(), runtimes=["vulkan"], level=level)


@pytest.mark.executes
def test_kernel_spirv_with_carries_of_64_bits():
    source = """
        OpCapability Addresses
        OpCapability Kernel
        OpCapability Int64
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "main_kernel"
        %void = OpTypeVoid
        %long = OpTypeInt 64 0
        %both = OpTypeStruct %long %long
        %pointer = OpTypePointer CrossWorkgroup %both
        %signature = OpTypeFunction %void %pointer
        %main = OpFunction %void None %signature
        %data = OpFunctionParameter %pointer
        %entry = OpLabel
        %given = OpLoad %both %data
        %x = OpCompositeExtract %long %given 0
        %y = OpCompositeExtract %long %given 1
        %result = OPERATION %both %x %y
        OpStore %data %result
        OpReturn
        OpFunctionEnd
    """
    x, y = 0xF123456789ABCDEF, 0xFEDCBA9876543210
    wanted = {"IAddCarry": x + y, "ISubBorrow": x - y + 2**65, "UMulExtended": x * y}
    wanted["SMulExtended"] = (x - 2**64) * (y - 2**64)
    for name, number in wanted.items():
        words = [(y << 64 | x) >> shift & 0xFFFFFFFF for shift in range(0, 128, 32)]
        words = kernel_host.run_words(
            source.replace("OPERATION", f"Op{name}"), words, "vulkan", group=1
        )
        assert sum(word << 32 * at for at, word in enumerate(words)) == number, name
