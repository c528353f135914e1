"""Rounding modes, fences, orders and signs are kept, or their loss is refused."""

import pytest

import spirula
from referees import tools
from routes.llvm.support import back, declared, there
from snippets import kernel, kernel_assembly, valid

LOAD = "%x = load float, ptr addrspace(1) %data\n"
STORE = "\nstore float %y, ptr addrspace(1) %data"


def constrained(name, operands, mode):
    arguments = ", ".join(["float %x"] * operands)
    modes = f'metadata !"round.{mode}", metadata !"fpexcept.ignore"'
    call = f"%y = call float @llvm.experimental.constrained.{name}.f32({arguments}, {modes})"
    return kernel(LOAD + call + STORE)


@pytest.mark.parametrize("target", ["opencl", "vulkan", "wgsl"])
@pytest.mark.parametrize(
    ("name", "operands", "mode"),
    [("fadd", 2, "upward"), ("fma", 3, "towardzero"), ("sqrt", 1, "tonearestaway")],
)
def test_directed_arithmetic_is_a_loss(target, name, operands, mode):
    text = constrained(name, operands, mode)
    with pytest.raises(spirula.Unsupported, match="--accept rounding-mode"):
        spirula.translate(text, to=target)
    assert spirula.translate(text, to=target, accept=["rounding-mode"]).warnings


def test_rounding_to_a_whole_number_follows_the_mode():
    assert " ceil " in spirula.translate(constrained("nearbyint", 1, "upward")).text
    assert not spirula.translate(constrained("frem", 2, "upward")).warnings


def test_llvm_cannot_be_told_a_rounding_mode():
    needs = 'OpCapability RoundingModeRTZ\nOpExtension "SPV_KHR_float_controls"'
    mode = '"main_kernel"\nOpExecutionMode %main RoundingModeRTZ 32'
    before = "%float = OpTypeFloat 32\n%third = OpConstant %float 0.3"
    text = kernel_assembly("%y = OpFMul %float %third %third", before, needs)
    text = text.replace('"main_kernel"', mode)
    with pytest.raises(spirula.Unsupported, match="--accept rounding-mode"):
        spirula.translate(text, to="llvm")


def test_a_cycle_counter_is_a_loss_if_it_is_used():
    clock = "%now = call i64 @llvm.readcyclecounter()"
    with pytest.raises(spirula.Unsupported, match="--accept cycle-counter"):
        spirula.translate(kernel(clock + "\nstore i64 %now, ptr addrspace(1) %data"))
    assert not valid(kernel(clock)).warnings


def test_only_afn_permits_an_approximate_function():
    def size(flags):
        call = f"%y = call {flags} float @llvm.sin.f32(float %x)"
        return len(spirula.translate(kernel(LOAD + call + STORE), to="wgsl").text)

    assert size("afn nnan ninf nsz reassoc") < size("nnan ninf nsz reassoc")


def test_nothing_is_rearranged_across_a_dropped_fence():
    body = """%product = fmul fast float %x, %x
  %fenced = call float @llvm.arithmetic.fence.f32(float %product)
  %y = fadd fast float %fenced, %x"""
    text = valid(kernel(LOAD + body + STORE)).text
    assert "ContractionOff" in text
    assert "|Fast" not in text
    assert "|Fast" in valid(kernel(LOAD + "%y = fadd fast float %x, %x" + STORE)).text


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("atomicrmw add ptr addrspace(1) %data, i32 1 monotonic", "10atomic_add"),
        ('fence syncscope("workgroup") acq_rel', "9mem_fence"),
        ("atomicrmw add ptr addrspace(1) %data, i32 1 release", "atomic_fetch_add_explicit"),
        ('fence syncscope("workgroup") seq_cst', "atomic_work_item_fence"),
        ('fence syncscope("device") acquire', "atomic_work_item_fence"),
        ("call void @__spirv_ControlBarrier(i32 2, i32 1, i32 528)", "work_group_barrier"),
        ("call void @__spirv_ControlBarrier(i32 2, i32 1, i32 272)", "7barrier"),
    ],
)
def test_the_oldest_spelling_weakens_no_order(body, name):
    text = kernel(body, "declare void @__spirv_ControlBarrier(i32, i32, i32)")
    result = back(there(text), "cl1.2")
    assert [name in symbol for symbol in declared(result.text)] == [True]
    assert not result.warnings


def test_a_volatile_object_has_volatile_accesses():
    body = "%next = OpPtrAccessChain %buffer %data %one\nOpStore %next %one"
    text = kernel_assembly(body, "%one = OpConstant %uint 1")
    text = text.replace('"main_kernel"', '"main_kernel"\nOpDecorate %data Volatile')
    assert "store volatile" in spirula.translate(text, to="llvm").text


@pytest.mark.parametrize("sign", ["i", "ui"])
def test_the_sign_of_texels_is_kept_and_never_guessed(sign):
    source = f"""kernel void k(read_only image2d_t a, write_only image2d_t b) {{
        write_image{sign}(b, (int2)0, read_image{sign}(a, (int2)0));
    }}"""
    text = tools.clang(22, source, ["-O2"])
    returned = back(there(text), "cl1.2").text
    assert f"write_image{sign}14" in returned
    assert f"read_image{sign}14" in returned
    old = spirula.translate(text, spirv_version="1.2").data
    assert "_imagei" not in back(old, "cl1.2").text
    with pytest.raises(spirula.Unsupported, match="--accept image-format"):
        spirula.translate(old, to="vulkan")
    told = spirula.translate(old, to="wgsl", image_formats={0: "r32sint", 1: "r32sint"})
    assert "texture_2d<i32>" in told.text
    assert not told.warnings
