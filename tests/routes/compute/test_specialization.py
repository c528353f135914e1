"""A kernel's own specialization constants stay the host's to set."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees.launch import on_words
from referees.outcomes import Rejected

u32 = np.uint32


def kernel(constants, body, ids="", modes=""):
    """`%c0` has the id 0. The body leaves `%result`, which goes into the buffer's first word."""
    return f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability Int8
        OpCapability Int16
        OpCapability Int64
        OpCapability Float16
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "main_kernel"
        {modes}
        OpDecorate %c0 SpecId 0
        {ids}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %u8 = OpTypeInt 8 0
        %u16 = OpTypeInt 16 0
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %f16 = OpTypeFloat 16
        %f32 = OpTypeFloat 32
        %pair = OpTypeVector %u32 2
        %zero = OpConstant %u32 0
        %two = OpConstant %u32 2
        %five = OpConstant %u32 5
        {constants}
        %ptr = OpTypePointer CrossWorkgroup %u32
        %fn = OpTypeFunction %void %ptr
        %main = OpFunction %void None %fn
        %out = OpFunctionParameter %ptr
        %entry = OpLabel
        {body}
        OpStore %out %result
        OpReturn
        OpFunctionEnd""".encode()


def first_word(result, runtime, constants=None, group=1):
    launch = on_words([0] * 4, "main_kernel", group)
    return kernel_host.execute(result, launch, runtime, constants=constants)[0][0]


PLAIN = kernel("%c0 = OpSpecConstant %u32 7", "%result = OpCopyObject %u32 %c0")
SQUARED = "%x = OpSpecConstantOp {0} IMul %c0 %c0"
# The constants, the body, the result by default, a setting, and the result with that.
KINDS = {
    "word": ("%c0 = OpSpecConstant %u32 7", "OpCopyObject %u32 %c0", 7, u32(9), 9),
    "bool": ("%c0 = OpSpecConstantTrue %bool", "OpSelect %u32 %c0 %two %five", 2, u32(0), 5),
    "byte": (
        "%c0 = OpSpecConstant %u8 7\n" + SQUARED.format("%u8"),
        "OpUConvert %u32 %x", 49, u32(20), 400 % 256,
    ),
    "short": ("%c0 = OpSpecConstant %u16 65535", "OpSConvert %u32 %c0", 2**32 - 1, u32(3), 3),
    "long": (
        "%c0 = OpSpecConstant %u64 131072\n" + SQUARED.format("%u64")
        + "\n%by = OpConstant %u64 32\n%y = OpSpecConstantOp %u64 ShiftRightLogical %x %by",
        "OpUConvert %u32 %y", 4, u32(3 << 16), 9,
    ),
    "half": ("%c0 = OpSpecConstant %f16 2.5", "OpConvertFToU %u32 %c0", 2, np.float32(6.5), 6),
    "float": (
        "%c0 = OpSpecConstant %f32 2.5\n%x = OpSpecConstantOp %f32 FMul %c0 %c0",
        "OpConvertFToU %u32 %x", 6, np.float32(3.5), 12,
    ),
    "composite": (
        "%c0 = OpSpecConstant %u32 7\n%x = OpSpecConstantComposite %pair %two %c0\n"
        "%both = OpTypeStruct %u32 %pair\n%y = OpSpecConstantComposite %both %five %x",
        "OpCompositeExtract %u32 %y 1 1", 7, u32(9), 9,
    ),
}  # fmt: skip


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_constant_keeps_its_id_and_can_be_set(kind, runtime):
    constants, body, default, setting, expected = KINDS[kind]
    source = kernel(constants, "%result = " + body)
    result = kernel_host.translate(source, runtime)
    assert not result.warnings
    assert result.reflection["entryPoints"][0]["workgroupSizeOverrides"] == [[1], [2], [3]]
    assert first_word(result, runtime) == default
    assert first_word(result, runtime, {0: setting}) == expected
    if runtime == "vulkan":
        fixed = kernel_host.translate(source, runtime, spec={0: setting.item()})
        assert [each["id"] for each in fixed.reflection["overrides"]] == [1, 2, 3]
        assert fixed.reflection["adaptations"] == [{"kind": "constant-fixed", "id": 0}]
        assert first_word(fixed, runtime) == expected


@pytest.mark.executes
def test_a_type_that_the_device_has_stays():
    body = "%x = OpUDiv %u64 %c0 %big\n%result = OpUConvert %u32 %x"
    source = kernel(
        "%c0 = OpSpecConstant %u64 0x300000000\n%big = OpConstant %u64 0x100000000", body
    )
    result = kernel_host.translate(source, "vulkan", features=["int64"])
    assert result.reflection["overrides"][0]["type"] == "u64"
    assert first_word(result, "vulkan", {0: np.uint64(9 << 32)}) == 9
    with pytest.raises(spirula.Unsupported, match="--spec 0=VALUE"):
        kernel_host.translate(source, "vulkan")


@pytest.mark.parametrize("target", ["vulkan", "wgsl", "llvm"])
@pytest.mark.parametrize("value", [2.5, (1 << 32) + 5, -(1 << 31) - 1, float("nan")])
def test_values_are_checked_on_every_route(target, value):
    with pytest.raises(spirula.InvalidInput, match="cannot be"):
        spirula.translate(PLAIN, to=target, spec={0: value})


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_options_without_effect_say_so(target):
    source = PLAIN.replace(b"OpDecorate", b"OpExecutionMode %main LocalSize 1 1 1\nOpDecorate")
    warnings = spirula.translate(source, to=target, spec={0: 1, 1: 8}, local_size=[8]).warnings
    assert ["has no effect" in f"{each.message} {each.help}" for each in warnings] == [True, True]
    assert not spirula.translate(PLAIN, to=target, spec={0: 1}, local_size=[8]).warnings


def array_in(space, type="%u32"):
    """An array of `%c0` elements, whose element `%c0 - 1` is stored before 1 and 0 are."""
    variable = f"%cells = OpVariable %whole {space}"
    constants = f"""
        %c0 = OpSpecConstant {type} 2
        %one = OpConstant {type} 1
        %array = OpTypeArray %u32 %c0
        %whole = OpTypePointer {space} %array
        %cell = OpTypePointer {space} %u32
        {variable if space == "Workgroup" else ""}"""
    body = f"""
        {variable if space == "Function" else ""}
        %at = OpISub {type} %c0 %one
        %last = OpInBoundsPtrAccessChain %cell %cells %zero %at
        OpStore %last %five
        %middle = OpInBoundsPtrAccessChain %cell %cells %zero %one
        %first = OpInBoundsPtrAccessChain %cell %cells %zero %zero
        OpStore %middle %two
        OpStore %first %two
        %result = OpLoad %u32 %last"""
    return kernel(constants, body)


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
@pytest.mark.parametrize("type", ["%u32", "%u64"])
def test_a_constant_sizes_a_workgroup_array(type, runtime):
    result = kernel_host.translate(array_in("Workgroup", type), runtime)
    assert not result.warnings
    assert first_word(result, runtime) == 2
    assert first_word(result, runtime, {0: u32(100)}) == 5


@pytest.mark.executes
def test_a_constant_that_must_be_fixed_cannot_be_set_unnoticed():
    source = array_in("Function")
    with pytest.raises(spirula.Unsupported, match="--spec 0=VALUE"):
        kernel_host.translate(source, "vulkan")
    assert first_word(kernel_host.translate(source, "vulkan", spec={0: 100}), "vulkan") == 5
    for runtime in ("dawn", "wgpu"):
        result = kernel_host.translate(source, runtime)
        assert (len(result.warnings), first_word(result, runtime)) == (1, 2)
        with pytest.raises(Rejected, match="not found"):
            first_word(result, runtime, {0: u32(100)})


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_a_constant_is_the_workgroup_size(runtime):
    constants = "%c0 = OpSpecConstant %u32 1\n%one = OpConstant %u32 1"
    body = "%old = OpAtomicIAdd %u32 %out %one %zero %five\n%result = OpCopyObject %u32 %zero"
    source = kernel(constants, body, modes="OpExecutionModeId %main LocalSizeId %c0 %one %one")
    result = kernel_host.translate(source.replace(b"OpStore %out %result", b""), runtime)
    assert first_word(result, runtime, group=4) == 20


FROM_LLVM = b"""
    target triple = "spirv64"
    declare spir_func i8 @_Z20__spirv_SpecConstantia(i32, i8)
    declare spir_func i64 @_Z20__spirv_SpecConstantil(i32, i64)
    declare spir_func <2 x i64> @_Z29__spirv_SpecConstantCompositell(i64, i64)
    define spir_kernel void @main_kernel(ptr addrspace(1) %out) {
      %a = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 -3)
      %b = call spir_func i64 @_Z20__spirv_SpecConstantil(i32 4, i64 10)
      %c = call spir_func i64 @_Z20__spirv_SpecConstantil(i32 4, i64 10)
      %both = call spir_func <2 x i64> @_Z29__spirv_SpecConstantCompositell(i64 %b, i64 %c)
      %second = extractelement <2 x i64> %both, i32 1
      %wide = sext i8 %a to i64
      %sum = add i64 %wide, %second
      %word = trunc i64 %sum to i32
      store i32 %word, ptr addrspace(1) %out
      ret void
    }"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_constants_of_llvm_ir(runtime):
    result = kernel_host.translate(FROM_LLVM, runtime)
    assert [each["id"] for each in result.reflection["overrides"]] == [0, 4, 5, 6, 7]
    assert first_word(result, runtime) == 7
    assert first_word(result, runtime, {0: u32(2), 4: u32(30)}) == 32
    assert first_word(kernel_host.translate(FROM_LLVM, runtime, spec={0: -5}), runtime) == 5
