"""What the extensions carry, and what stands in for them, computes the right values."""

import random
import re

import pytest

import spirula
from extensions import HEADER, back, forward, kernel
from extensions.samples import FUNCTION_POINTERS, GATHER, VARIABLE_ARRAY
from referees import opencl, tools
from spirula.grammar.extensions import all_extensions

# The second index leads far outside the buffer, so an access that ignored its mask would crash.
INDICES = [5, 1 << 30, 4, 8, 40, 50, 0, 0, 0, 0]
GATHERED = [50, 77, 40, 77, 40, 50, 0, 0, 4, 5]
HOST = """@words = addrspace(1) global [{count} x i32] [{words}], align 64
@format = constant [4 x i8] c"%u\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {{
entry:
  call void @main_kernel(ptr addrspace(1) @words)
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr addrspace(1) @words, i32 %n
  %word = load i32, ptr addrspace(1) %at
  call i32 (ptr, ...) @printf(ptr @format, i32 %word)
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, {count}
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}}"""


def on_pocl(program, words):
    return opencl.run_words(program, words, group=1)


def on_host(ir, words):
    """Run IR that calls no builtin with LLVM's own compiler."""
    lines = [line for line in ir.splitlines() if not line.startswith("target ")]
    text = "\n".join(lines).replace("spir_kernel ", "").replace("spir_func ", "")
    text += "\n" + HOST.format(count=len(words), words=", ".join(f"i32 {word}" for word in words))
    return [int(word) for word in tools.run([tools.program("llvm22", "lli")], text).split()]


@pytest.mark.parametrize("pointers", [[], ["SPV_KHR_untyped_pointers"]], ids=["typed", "untyped"])
@pytest.mark.parametrize(
    "ir, extension, words, expected",
    [
        (FUNCTION_POINTERS, "function_pointers", [0, 20], [60, 20]),
        (FUNCTION_POINTERS, "function_pointers", [1, 30], [90, 30]),
        (VARIABLE_ARRAY, "variable_length_array", [9], [42]),
        (GATHER, "masked_gather_scatter", INDICES, GATHERED),
    ],
    ids=["first function", "second function", "array", "gather"],
)
def test_a_round_trip_computes_the_same(ir, extension, words, expected, pointers):
    assert on_host(back(forward(ir, f"SPV_INTEL_{extension}", *pointers).data), words) == expected


def test_masked_accesses_without_the_extension():
    assert on_pocl(forward(GATHER).data, INDICES) == GATHERED


def test_masked_loads_and_stores_as_older_llvm_spells_them():
    ir = kernel(
        """%v = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %p, i32 16,
            <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 9))
        %q = getelementptr i32, ptr addrspace(1) %p, i64 4
        call void @llvm.masked.store.v4i32.p1(<4 x i32> %v, ptr addrspace(1) %q, i32 16,
            <4 x i1> <i1 1, i1 1, i1 1, i1 0>)"""
    )
    assert on_pocl(forward(ir).data, [1, 2, 3, 4, 0, 0, 0, 0])[4:] == [1, 9, 3, 0]


def test_library_functions_on_kept_widths():
    """Each result goes to a word of its own, after the 16 that hold the operands."""
    operations = {"ctpop": "{x}"} | dict.fromkeys(("ctlz", "cttz", "abs"), "{x}, i1 0")
    operations |= dict.fromkeys(("smin", "smax", "umin", "umax"), "{x}, {y}")
    lines = ["%q = getelementptr i32, ptr addrspace(1) %p, i64 8"]
    lines += [f"%wide.{name} = load i256, ptr addrspace(1) %{name}, align 4" for name in "pq"]
    count = 16
    for width in (3, 33, 77, 128, 200):
        type, resize = f"i{width}", "zext" if width < 32 else "trunc"
        lines += [f"%{name}{width} = trunc i256 %wide.{name} to {type}" for name in "pq"]
        x, y = f"{type} %p{width}", f"{type} %q{width}"
        for name, arguments in operations.items():
            lines += [
                f"%r{count} = call {type} @llvm.{name}.{type}({arguments.format(x=x, y=y)})",
                f"%w{count} = {resize} {type} %r{count} to i32",
                f"%at{count} = getelementptr i32, ptr addrspace(1) %p, i64 {count}",
                f"store i32 %w{count}, ptr addrspace(1) %at{count}",
            ]
            count += 1
    ir = kernel("\n".join(lines))
    result = forward(ir, "SPV_INTEL_arbitrary_precision_integers")
    assert "OpTypeInt 200" in result.text
    rng = random.Random(6)
    for sparsity in (0.0, 0.7, 1.0):
        words = [0 if rng.random() < sparsity else rng.getrandbits(32) for _ in range(count)]
        assert on_pocl(result.data, words) == on_host(ir, words)


def test_bfloat_arithmetic_is_done_in_float():
    ir = kernel(
        """%v = load <2 x bfloat>, ptr addrspace(1) %p
        %square = fmul <2 x bfloat> %v, %v
        %negated = fneg <2 x bfloat> %square
        %is_less = fcmp olt <2 x bfloat> %v, %square
        %r = select <2 x i1> %is_less, <2 x bfloat> %negated, <2 x bfloat> %v
        store <2 x bfloat> %r, ptr addrspace(1) %p"""
    )
    # 3 and 0.5 become -9 and 0.5.
    assert on_host(back(forward(ir, "SPV_KHR_bfloat16").data), [0x3F004040]) == [0x3F00C110]


@pytest.mark.parametrize(
    "operation, expected",
    [
        # 17 * 17 and 7 * 37 lie halfway between two bfloats, and 0xR2000 is 2^-63.
        ("call bfloat @llvm.fma.bf16(bfloat 17.0, bfloat 17.0, bfloat 0xR2000)", 0x4391),
        ("call bfloat @llvm.fma.bf16(bfloat 17.0, bfloat -17.0, bfloat 0xRA000)", 0xC391),
        ("call bfloat @llvm.fma.bf16(bfloat 7.0, bfloat 37.0, bfloat 0xRA000)", 0x4381),
        ("call bfloat @llvm.fma.bf16(bfloat 7.0, bfloat 37.0, bfloat 0.0)", 0x4382),
        # 256 + 1 is 256, each time.
        ("call bfloat @llvm.vector.reduce.fadd(bfloat 256.0, <4 x bfloat> %ones)", 0x4380),
        ("fneg bfloat 0xR7F81", 0xFF81),
        ("call bfloat @llvm.fabs.bf16(bfloat 0xRFF81)", 0x7F81),
    ],
)
def test_bfloats_where_a_float_would_differ(operation, expected):
    ir = kernel(
        f"""%ones = freeze <4 x bfloat> splat (bfloat 1.0)
        %r = {operation}
        store bfloat %r, ptr addrspace(1) %p"""
    )
    text = back(forward(ir, "SPV_KHR_bfloat16").data)
    text = text.replace("_Z3fmafff", "fmaf").replace("_Z4fabsf", "fabsf")
    assert on_host(text, [0]) == [expected]


def test_atomics_move_bfloats_as_integers():
    ir = kernel(
        """%first = load atomic bfloat, ptr addrspace(1) %p monotonic, align 2
        %second = atomicrmw xchg ptr addrspace(1) %p, bfloat %first monotonic
        store atomic bfloat %second, ptr addrspace(1) %p monotonic, align 2"""
    )
    text = back(forward(ir, "SPV_KHR_bfloat16").data)
    builtins = [line for line in text.splitlines() if line.startswith("declare ")]
    assert builtins and all(" i32 @" in line and "bfloat" not in line for line in builtins)


def test_a_signalling_bfloat_is_told_from_a_quiet_one():
    ir = kernel(
        """%v = load <2 x bfloat>, ptr addrspace(1) %p
        %signals = call <2 x i1> @llvm.is.fpclass.v2bf16(<2 x bfloat> %v, i32 1)
        %r = zext <2 x i1> %signals to <2 x i16>
        store <2 x i16> %r, ptr addrspace(1) %p"""
    )
    assert on_host(back(forward(ir, "SPV_KHR_bfloat16").data), [0x7FC17F81]) == [1]


def test_a_narrow_argument_through_a_function_pointer():
    ir = kernel(
        """%held = alloca ptr
        store volatile ptr @widen, ptr %held
        %callee = load volatile ptr, ptr %held
        %word = load volatile i32, ptr addrspace(1) %p
        %byte = trunc i32 %word to i8
        %r = call spir_func i32 %callee(i8 signext %byte)
        store i32 %r, ptr addrspace(1) %p""",
        """define internal spir_func i32 @widen(i8 signext %byte) {
          %r = sext i8 %byte to i32
          ret i32 %r
        }""",
    )
    text = back(forward(ir, "SPV_INTEL_function_pointers").data)
    assert "signext" not in text
    assert on_host(text, [0x123405]) == [5]


def test_a_table_longer_than_an_instruction():
    data = "".join(chr(65 + n % 23) for n in range(70000))
    ir = kernel(
        """%n = load i32, ptr addrspace(1) %p
        %at = getelementptr [70000 x i8], ptr addrspace(2) @table, i32 0, i32 %n
        %byte = load i8, ptr addrspace(2) %at
        store i8 %byte, ptr addrspace(1) %p""",
        f'@table = internal addrspace(2) constant [70000 x i8] c"{data}"',
    )
    assert on_pocl(forward(ir).data, [69999])[0] & 0xFF == ord(data[69999])


def test_long_composites():
    """spirv-val takes no continued instruction, so its disassembly is checked."""
    data = "".join(chr(65 + n % 23) for n in range(66000))
    ir = kernel(f'store [66000 x i8] c"{data}", ptr addrspace(1) %p')
    with pytest.raises(spirula.Unsupported, match="SPV_INTEL_long_composites"):
        spirula.translate(ir, to="opencl")
    module = spirula.translate(ir, to="opencl", extensions=["SPV_INTEL_long_composites"]).data
    lines = [
        line.split() for line in tools.spirv_dis(module).splitlines() if "OpConstantCo" in line
    ]
    assert [len(lines[0]) - 4, len(lines[1]) - 1] == [65532, 468]
    assert lines[1][0] == "OpConstantCompositeContinuedINTEL"
    assert data in back(module)


def test_host_access(tmp_path):
    """spirv-val cannot read this decoration, so llvm-spirv is the judge."""
    ir = f"""{HEADER}@g = addrspace(1) global i32 0, !spirv.Decorations !0
        !0 = !{{!1}}
        !1 = !{{i32 6147, i32 1, !"name"}}"""
    allowed = ["SPV_INTEL_global_variable_host_access"]
    module = spirula.translate(ir, to="opencl", extensions=allowed).data
    (tmp_path / "in.spv").write_bytes(module)
    theirs = tools.run(
        [
            tools.program("pocl", "llvm-spirv-19"),
            "-r",
            "--spirv-target-env=SPV-IR",
            "-o",
            "-",
            tmp_path / "in.spv",
        ]
    )
    for text in (tools.llvm_dis(theirs), back(module)):
        assert re.search(r'i32 6188, i32 1, !"name"', text), text


ORDINARY = """
static uint mix_in(const global uint *restrict from, global uint *restrict to, uint n) {
    *to = *from * 3 + n;
    return *from;
}
kernel void main_kernel(global uint *p) {
    ulong squares = 0;
    for (uint n = 0; n < p[0]; n++) squares += n * n;
    float ratio = fma((float)p[1], 2.0f, 1.0f) / (float)p[2];
    uint kept = mix_in(p + 1, p + 3, squares);
    #pragma unroll 2
    for (uint n = 0; n < p[0]; n++) p[4] += __builtin_expect(n, 1) + __builtin_bitreverse32(n);
    p[5] = kept + (uint)ratio + atomic_add(p + 2, 1);
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_all_extensions_leave_a_kernel_that_pocl_runs(level):
    module = forward(tools.clang(22, ORDINARY, [level]), *all_extensions()).data
    words = [9, 20, 4, 0, 0, 0]
    assert on_pocl(module, words) == on_pocl(ORDINARY, words)
