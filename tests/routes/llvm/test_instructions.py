"""Instructions that no OpenCL C makes, and the corners of spelling a call."""

import re

import numpy as np
import pytest

import spirula
from referees import opencl, tools
from routes.llvm.support import SPELLINGS, back, declared, imported, there
from spirula.cli.llvm_spirv import main as llvm_spirv

every_spelling = pytest.mark.parametrize("spelling", SPELLINGS)


def module(body, before="", header="", notes="", interface="", environment="spv1.2"):
    """`%w0` to `%w7` are the buffer's words, `%p0` to `%p7` point at them, and `%c5` is 5."""
    numbers = "\n".join(f"%c{n} = OpConstant %uint {n}" for n in range(17))
    loads = "\n".join(
        f"%p{n} = OpInBoundsPtrAccessChain %words %data %c{n}\n%w{n} = OpLoad %uint %p{n}"
        for n in range(8)
    )
    text = f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability Linkage
        OpCapability Int64
        OpCapability GenericPointer
        {header}
        %cl = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "main_kernel" {interface}
        {notes}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %ulong = OpTypeInt 64 0
        %float = OpTypeFloat 32
        %words = OpTypePointer CrossWorkgroup %uint
        %signature = OpTypeFunction %void %words
        {numbers}
        {before}
        %main = OpFunction %void None %signature
        %data = OpFunctionParameter %words
        %entry = OpLabel
        {loads}
        {body}
        OpReturn
        OpFunctionEnd
    """
    binary = tools.spirv_as(text, environment)
    tools.spirv_val(binary)
    return binary


def run(binary, spelling, words):
    """The words that one work item leaves, by way of LLVM IR."""
    given = [word & 0xFFFFFFFF for word in words] + [0] * (8 - len(words))
    return opencl.run_words(there(back(binary, spelling).data), given, group=1)


def bits(numbers):
    return np.array(numbers, "f4").view("u4").tolist()


def floats(count):
    return "\n".join(f"%f{n} = OpBitcast %float %w{n}" for n in range(count))


def keep(at, value):
    return f"%kept{at} = OpBitcast %uint {value}\nOpStore %p{at} %kept{at}\n"


@pytest.mark.executes
def test_a_modulo_has_the_sign_of_its_divisor():
    body = floats(8) + "".join(
        f"\n%m{n} = OpFMod %float %f{2 * n} %f{2 * n + 1}\n{keep(n, f'%m{n}')}" for n in range(4)
    )
    given = [7.5, 2, -7.5, 2, 7.5, -2, 6, -2]
    assert run(module(body), "cl1.2", bits(given))[:4] == bits([1.5, 0.5, -0.5, 0])
    body = "".join(
        f"%m{n} = OpSMod %uint %w{2 * n} %w{2 * n + 1}\nOpStore %p{n} %m{n}\n" for n in range(4)
    )
    assert run(module(body), "cl1.2", [7, 3, -7, 3, 7, -3, 6, -3])[:4] == [1, 2, 2**32 - 2, 0]


TWO_HALVES = "".join(
    f"%r{n} = Op{name} %pair %w0 %w1\n"
    + "".join(
        f"%h{n}{half} = OpCompositeExtract %uint %r{n} {half}\n"
        f"OpStore %p{2 * n + half} %h{n}{half}\n"
        for half in (0, 1)
    )
    for n, name in enumerate(["IAddCarry", "ISubBorrow", "UMulExtended", "SMulExtended"])
)


@pytest.mark.executes
@pytest.mark.parametrize(("a", "b"), [(3, 2), (5, 2**32 - 2)])
def test_results_of_two_halves(a, b):
    binary = module(TWO_HALVES, "%pair = OpTypeStruct %uint %uint")
    signed = b - (b >> 31 << 32)
    wholes = [a + b, (a - b) % 2**32 + ((a < b) << 32), a * b, a * signed]
    expected = [whole >> shift & 0xFFFFFFFF for whole in wholes for shift in (0, 32)]
    assert run(binary, "cl1.2", [a, b]) == expected


def test_a_struct_is_returned_through_a_pointer():
    text = back(module(TWO_HALVES, "%pair = OpTypeStruct %uint %uint"), "spirv").text
    assert len(re.findall(r"declare .*void @_Z\d+__spirv_\w+\(ptr sret", text)) == 4
    assert "OpSMulExtended" in tools.spirv_dis(there(text))


@pytest.mark.executes
def test_matrices_and_long_dot_products():
    before = """
        %column = OpTypeVector %float 2
        %matrix = OpTypeMatrix %column 2
        %long = OpTypeVector %float 8
    """
    body = f"""
        {floats(6)}
        %left = OpCompositeConstruct %column %f0 %f1
        %right = OpCompositeConstruct %column %f2 %f3
        %v = OpCompositeConstruct %column %f4 %f5
        %m = OpCompositeConstruct %matrix %left %right
        %turned = OpTranspose %matrix %m
        %outer = OpOuterProduct %matrix %v %left
        %product = OpMatrixTimesMatrix %matrix %turned %outer
        %scaled = OpMatrixTimesScalar %matrix %product %f4
        %after = OpMatrixTimesVector %column %scaled %right
        %before = OpVectorTimesMatrix %column %right %scaled
        %all = OpCompositeConstruct %long %after %before %v %left
        %dot = OpDot %float %all %all
        {keep(4, "%dot")}
    """
    body += "".join(
        f"%x{n} = OpCompositeExtract %float %all {n}\n{keep(n, f'%x{n}')}" for n in range(4)
    )
    left, right, v = np.array([[1, 2], [3, -1], [2, 1]])
    scaled = np.array([left, right]) @ np.outer(v, left) * v[0]
    lanes = np.concatenate([scaled @ right, right @ scaled, v, left])
    binary = module(body, before, "OpCapability Matrix\nOpCapability Vector16")
    assert run(binary, "cl2.0", bits([*left, *right, *v]))[:5] == bits([*lanes[:4], lanes @ lanes])


BUILT_IN = {
    "before": """
        %three = OpTypeVector %ulong 3
        %input = OpTypePointer Input %three
        %lane = OpTypePointer Input %ulong
        %half = OpTypePointer Input %uint
        %size = OpVariable %input Input
    """,
    "notes": "OpDecorate %size BuiltIn GlobalSize",
    "interface": "%size",
}


@pytest.mark.executes
@every_spelling
def test_a_built_in_variable_is_read_whole_by_lane_and_through_pointers(spelling):
    body = """
        %whole = OpLoad %three %size
        %doubled = OpIAdd %three %whole %whole
        %a = OpCompositeExtract %ulong %doubled 0
        %again = OpLoad %three %size
        %b = OpVectorExtractDynamic %ulong %again %w0
        %at = OpInBoundsAccessChain %lane %size %w1
        %c = OpLoad %ulong %at
        %ab = OpIAdd %ulong %a %b
        %abc = OpIAdd %ulong %ab %c
        %sum = OpUConvert %uint %abc
        OpStore %p5 %sum
        %low = OpBitcast %half %size
        %high = OpPtrAccessChain %half %low %c1
        %d = OpLoad %uint %low
        %e = OpLoad %uint %high
        OpStore %p6 %d
        OpStore %p7 %e
    """
    onward = there(back(module(body, **BUILT_IN), spelling).data)
    given = [0, 1, 9, 9, 9, 9, 9, 9]
    assert opencl.run_words(onward, given, group=4)[5:] == [2 * 4 + 4 + 1, 4, 0]


def test_the_address_of_a_built_in_variable_is_refused():
    binary = module("%address = OpConvertPtrToU %uint %size\nOpStore %p0 %address", **BUILT_IN)
    with pytest.raises(spirula.Unsupported, match="other than by loading"):
        spirula.translate(binary, to="llvm")


def test_built_in_variables_may_stay_globals():
    body = "%whole = OpLoad %three %size\n%x = OpCompositeExtract %ulong %whole 1"
    flags = ["-r", "--spirv-target-env=SPV-IR", "--spirv-builtin-format=global"]
    bitcode = llvm_spirv.translate(flags, module(body, **BUILT_IN))
    text = tools.llvm_dis(bitcode)
    assert "@__spirv_BuiltInGlobalSize = external" in text
    assert declared(text) == set()
    assert "BuiltIn GlobalSize" in tools.spirv_dis(there(bitcode))


@pytest.mark.executes
@every_spelling
def test_atomics_leave_and_give_the_right_values(spelling):
    body = """
        %missed = OpAtomicCompareExchange %uint %p0 %c1 %c16 %c2 %c9 %c8
        %hit = OpAtomicCompareExchange %uint %p1 %c1 %c16 %c2 %c9 %c8
        %least = OpAtomicSMin %uint %p2 %c1 %c0 %c3
        %lowest = OpAtomicUMin %uint %p3 %c1 %c0 %c3
        %less = OpAtomicIDecrement %uint %p4 %c1 %c0
        %seen = OpAtomicLoad %uint %p4 %c1 %c2
        OpAtomicFlagClear %p5 %c1 %c0
        %first = OpAtomicFlagTestAndSet %bool %p5 %c1 %c0
        %second = OpAtomicFlagTestAndSet %bool %p5 %c1 %c0
        %once = OpSelect %uint %first %c0 %missed
        %twice = OpSelect %uint %second %hit %c0
        OpAtomicStore %p5 %c1 %c4 %seen
        OpStore %p6 %once
        OpStore %p7 %twice
    """
    found = run(module(body), spelling, [7, 8, -1, -1, 5, 1])
    assert found == [7, 9, 2**32 - 1, 3, 4, 4, 7, 8]


def test_scopes_and_orders_need_not_be_constants():
    binary = module("%old = OpAtomicIAdd %uint %p0 %w0 %w1 %c1\nOpControlBarrier %c2 %w0 %w1")
    text = back(binary, "cl2.0").text
    # LLVM folds what is computed from them, once they are known.
    for scope, semantics, expected in [(0, 0x10, "5, i32 3"), (3, 0xA04, "3, i32 4")]:
        known = iter([scope, semantics])
        fixed = re.sub(
            r"= load i32.*", lambda _, known=known: f"= add i32 0, {next(known, 0)}", text
        )
        folded = tools.run([tools.program("llvm22", "opt"), "-passes=instsimplify", "-S"], fixed)
        assert f"i32 1, i32 {expected})" in folded.decode()
        assert f"scope(i32 {6 if scope else 0}, i32 {expected[-1]})" in folded.decode()


def test_opencl_1_fences_an_ordered_atomic_only_where_that_is_enough():
    def calls(scope, semantics):
        atomic = f"%old = OpAtomicIAdd %uint %p0 %c{scope} %c{semantics} %c1"
        result = back(module(atomic), "cl1.2")
        assert not result.warnings
        return re.findall(r"call .*@_Z\d+(mem_fence|atomic_[a-z_]+)", result.text)

    assert calls(1, 0) == ["atomic_add"]
    assert calls(2, 2) == ["atomic_add", "mem_fence"]
    assert calls(2, 4) == ["mem_fence", "atomic_add"]
    assert calls(2, 8) == ["mem_fence", "atomic_add", "mem_fence"]
    assert calls(1, 2) == calls(2, 16) == ["atomic_fetch_add_explicit"]


OWN_MAXIMUM = """
    %binary = OpTypeFunction %uint %uint %uint
    %own = OpFunction %uint None %binary
    %x = OpFunctionParameter %uint
    %y = OpFunctionParameter %uint
    %start = OpLabel
    %greater = OpExtInst %uint %cl s_max %x %y
    %more = OpIAdd %uint %greater %c1
    OpReturnValue %more
    OpFunctionEnd
"""
CALL_OWN = "%result = OpFunctionCall %uint %own %w0 %w1\nOpStore %p0 %result"


@pytest.mark.executes
def test_a_builtin_takes_its_name_from_an_internal_function():
    binary = module(CALL_OWN, OWN_MAXIMUM, notes='OpName %own "_Z3maxii"')
    assert run(binary, "cl1.2", [-3, 7])[0] == 8


def test_a_builtin_with_the_name_of_an_exported_function_is_refused():
    binary = module(
        CALL_OWN, OWN_MAXIMUM, notes='OpDecorate %own LinkageAttributes "_Z3maxii" Export'
    )
    with pytest.raises(spirula.Unsupported, match="'_Z3maxii' has the name of another function"):
        spirula.translate(binary, to="llvm")
    assert declared(back(binary, "spirv").text) == {"_Z17__spirv_ocl_s_maxii"}


def test_overloads_that_differ_only_in_their_results_get_two_names():
    body = "%a = OpBitCount %uint %w0\n%b = OpBitCount %ulong %w0"
    result = back(module(body), "spirv")
    assert len(declared(result.text)) == 2
    assert tools.spirv_dis(there(result.data)).count("OpBitCount") == 2


def test_unsigned_texels_keep_their_functions():
    before = """
        %image = OpTypeImage %void 1D 0 0 0 0 Unknown ReadWrite
        %texel = OpTypeVector %uint 4
        %handle = OpUndef %image
    """
    body = "%t = OpImageRead %texel %handle %w0 ZeroExtend\nOpImageWrite %handle %w1 %t ZeroExtend"
    header = "OpCapability ImageReadWrite\nOpCapability Image1D"
    assert declared(back(module(body, before, header, environment="spv1.4"), "cl2.0").text) == {
        "_Z12read_imageui14ocl_image1d_rwi",
        "_Z13write_imageui14ocl_image1d_rwiDv4_j",
    }


@every_spelling
def test_instructions_of_extensions_come_back(spelling):
    extensions = {
        "SPV_KHR_expect_assume": "ExpectAssumeKHR",
        "SPV_KHR_cooperative_matrix": "CooperativeMatrixKHR",
        "SPV_KHR_shader_clock": "ShaderClockKHR",
        "SPV_INTEL_bfloat16_conversion": "BFloat16ConversionINTEL",
        "SPV_INTEL_masked_gather_scatter": "MaskedGatherScatterINTEL",
    }
    header = "".join(f"OpCapability {name}\n" for name in ["Int16", *extensions.values()])
    header += "".join(f'OpExtension "{name}"\n' for name in extensions)
    before = """
        %ushort = OpTypeInt 16 0
        %two = OpTypeVector %uint 2
        %truths = OpTypeVector %bool 2
        %pointers = OpTypeVector %words 2
        %tile = OpTypeCooperativeMatrixKHR %uint %c3 %c8 %c8 %c2
        %ones = OpConstantComposite %tile %c1
    """
    body = f"""
        {floats(1)}
        %likely = OpExpectKHR %uint %w0 %c1
        %same = OpIEqual %bool %likely %w1
        OpAssumeTrueKHR %same
        %time = OpReadClockKHR %ulong %c3
        %short = OpConvertFToBF16INTEL %ushort %f0
        %loaded = OpCooperativeMatrixLoadKHR %tile %p0 %c0 %c8
        %sum = OpIAdd %tile %loaded %ones
        OpCooperativeMatrixStoreKHR %p1 %sum %c0 %c8
        %length = OpCooperativeMatrixLengthKHR %uint %tile
        %places = OpCompositeConstruct %pointers %p2 %p3
        %mask = OpCompositeConstruct %truths %same %same
        %gathered = OpMaskedGatherINTEL %two %places 4 %mask %c5
        OpMaskedScatterINTEL %gathered %places 4 %mask
    """
    binary = module(body, before, header, environment="spv1.6")
    again = there(back(binary, spelling).data, list(extensions))
    assert imported(again) == []
    special = re.compile(r"= (OpIAdd)|(Op(?!Type)\w+(?:KHR|INTEL))")
    before, after = (special.findall(tools.spirv_dis(each)) for each in (binary, again))
    assert after == before
