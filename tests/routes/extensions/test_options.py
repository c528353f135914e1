"""The meaning of llvm-spirv's flags, and the refusals that come with extensions."""

import re
import runpy
from pathlib import Path

import pytest

import spirula
from extensions import forward, kernel
from extensions.samples import IMAGE, MATRIX, SCOPES, P, call, update
from referees import tools
from spirula.cli.llvm_spirv import main as llvm_spirv
from spirula.grammar.extensions import all_extensions, is_known

ROOT = Path(__file__).resolve().parents[3]


def with_flags(ir, *flags):
    module = llvm_spirv.translate(list(flags), tools.llvm_as(ir))
    tools.spirv_val(module)
    return tools.spirv_dis(module)


@pytest.mark.parametrize("mode, strict, loose", [("on", 1, 0), ("off", 1, 1), ("fast", 0, 0)])
def test_fp_contract(mode, strict, loose):
    for flag, expected in (("", strict), ("contract", loose)):
        ir = update("float", f"fmul {flag} float %v, %v\n%s = fadd {flag} float %r, %v")
        assert with_flags(ir, f"--spirv-fp-contract={mode}").count("ContractionOff") == expected


def test_fmuladd():
    ir = call("float", "llvm.fmuladd.f32", "float", "float", "float")
    assert " mad " in with_flags(ir)
    text = with_flags(ir, "--spirv-replace-fmuladd-with-ocl-mad=false")
    assert " mad " not in text and "OpFMul" in text and "OpFAdd" in text


def test_unknown_intrinsics():
    ir = call("i32", "llvm.acme.count", P)
    for flag in ("", "=llvm.other,llvm.acme"):
        assert '"llvm.acme.count" Import' in with_flags(
            ir, f"--spirv-allow-unknown-intrinsics{flag}"
        )
    with pytest.raises(spirula.Unsupported, match=r"llvm\.acme\.count"):
        with_flags(ir, "--spirv-allow-unknown-intrinsics=llvm.other")


def test_argument_types_as_strings():
    after = "!kernel_arg_type !0 !kernel_arg_type_qual !1"
    ir = kernel(
        "", '!0 = !{!"word*", !"int"}\n!1 = !{!"const", !""}', "ptr addrspace(1) %p, i32 %n", after
    )
    assert "kernel_arg_type" not in with_flags(ir)
    text = with_flags(ir, "--preserve-ocl-kernel-arg-type-metadata-through-string")
    assert '"kernel_arg_type.main_kernel.word*,int,"' in text
    assert '"kernel_arg_type_qual.main_kernel.const,,"' in text


def test_a_stated_error_bound():
    ir = update("float", 'call float @llvm.fpbuiltin.sin.f32(float %v) "fpbuiltin-max-error"="4"')
    assert "FPMaxErrorDecorationINTEL 4" in forward(ir, "SPV_INTEL_fp_max_error").text
    with pytest.raises(spirula.Unsupported, match="SPV_INTEL_fp_max_error"):
        forward(ir)


def test_a_matrix_is_known_by_its_mangled_name():
    other = MATRIX.replace("8, 8", "4, 8")
    name = "_Z19__spirv_AccessChainPPU3AS141__spirv_CooperativeMatrixKHR__int_3_4_8_2l"
    rest = f"declare void @f({MATRIX}, {other})"
    text = forward(call("ptr", name, "ptr", "i64", rest=rest), "SPV_KHR_cooperative_matrix").text
    matrix = re.search(r"(%\w+) = OpTypeCooperativeMatrixKHR %uint %uint_3 %uint_4", text)[1]
    assert f"OpTypePointer Function {matrix}\n" in text


def test_a_scope_that_is_declared_in_a_loop_is_dropped():
    ir = kernel(
        """br label %loop
        loop:
        call void @llvm.experimental.noalias.scope.decl(metadata !3)
        %again = load i1, ptr addrspace(1) %p, !alias.scope !3
        store i32 0, ptr addrspace(1) %p, !noalias !3
        br i1 %again, label %loop, label %done
        done:""",
        SCOPES,
    )
    assert "Alias" not in forward(ir, "SPV_INTEL_memory_access_aliasing").text


def test_a_scope_of_one_call_is_kept_only_in_a_kernel():
    ir = kernel(
        """call void @llvm.experimental.noalias.scope.decl(metadata !3)
        store i32 0, ptr addrspace(1) %p, !noalias !3""",
        SCOPES,
    )
    assert "NoAliasINTEL" in forward(ir, "SPV_INTEL_memory_access_aliasing").text
    function = ir.replace("spir_kernel", "spir_func")
    assert "Alias" not in forward(function, "SPV_INTEL_memory_access_aliasing").text


BLOCK_WRITE = "_Z28intel_sub_group_block_write214ocl_image2d_woDv2_j"


def on_event(operation):
    ir = kernel(f"%r = {operation}", parameters="%opencl.event_t* %event")
    return ir.replace("define", "%opencl.event_t = type opaque\ndefine")


@pytest.mark.parametrize(
    "ir, message",
    [
        (call("float", "__spirv_ComplexFMulINTEL", "float"), "SPV_INTEL_complex_float_mul_div"),
        (call("i32", "__spirv_ReadPipe", "i32", P, "i32", "i32"), "OpReadPipe cannot take u32"),
        (call("i32", "__spirv_SubgroupShuffleINTEL", "float", "i32"), "cannot take f32"),
        (call("i32", "__spirv_SDotKHR", "i32", "i32"), "needs their packed format"),
        (call("half", "__spirv_CreatePipeFromPipeStorage", P), "cannot take"),
        (call("ptr", "__spirv_GroupNonUniformShuffle", "i32=3", "ptr=null", "i32"), "only numbers"),
        (
            call("void", BLOCK_WRITE, "ptr addrspace(1)=null", "<2 x i32>"),
            "OpenCL object where it takes a pointer",
        ),
        (kernel("", "declare void @f(metadata)"), "cannot take metadata"),
        (on_event("bitcast %opencl.event_t* %event to i8*"), "as an address"),
        (on_event("icmp eq %opencl.event_t* %event, null"), "as an address"),
        (call("i32", "__spirv_GroupAll", "i32=2", "i32"), "OpGroupAll cannot take"),
        (call("<4 x float>", "__spirv_ImageRead", f"{IMAGE}=%image", "i32"), "OpImageRead cannot"),
        (call("i32", "__spirv_ImageQuerySizeLod", f"{IMAGE}=%image", "i32"), "cannot take"),
        (call("i16", "__builtin_spirv_ConvertFP16ToE4M3EXT", "half"), "E4M3 has 8 bits"),
        (call("float", "_Z5fractfPU3AS2f", "float", "ptr addrspace(2)=null"), "writes to constant"),
        (
            call("void", "_Z7vstore2Dv2_fmPU3AS2f", "<2 x float>", "i64", "ptr addrspace(2)=null"),
            "to constant",
        ),
        (
            call("i32", "_Z10atomic_incPU3AS2Vi", "ptr addrspace(2)=null"),
            "writes to constant memory",
        ),
        (
            kernel("call i65 (ptr, ...) @printf(ptr null, i32 1)", "declare i65 @printf(ptr, ...)"),
            "variadic",
        ),
        (call("i32", "__write_pipe_2", 'target("spirv.Pipe", 0)', P, "i32", "i32"), "write-only"),
        (call("void", "__spirv_MemoryBarrier", "i32=9", "i32=2"), "9 is not a scope"),
        (call("void", "__spirv_MemoryBarrier", "i32=2", "i32=6"), "only one order"),
        (kernel("call void %f(ptr byval(i32) null)", parameters="ptr %f"), "byval"),
        (kernel("", "!0 = !{i32 0, i32 1, i32 1}", after="!reqd_work_group_size !0"), "of 0"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_refusals(ir, message):
    with pytest.raises(spirula.Error, match=message):
        forward(ir, "SPV_KHR_bfloat16", "SPV_INTEL_function_pointers")


def test_variables_stay_first_when_a_parameter_is_legalized():
    rest = "define void @f(i34 %n) {\n%v = alloca i34\nstore i34 %n, ptr %v\nret void }"
    assert re.search("OpVariable.*OpBitwiseAnd", forward(kernel("", rest)).text, re.S)


def test_known_names():
    assert all(is_known(name) for name in all_extensions())
    assert is_known("SPV_INTEL_fpga_reg") and is_known("SPV_INTEL_joint_matrix")
    assert not is_known("SPV_KHR_no_such_thing") and not is_known("KHR_fma")


def test_the_manual_is_current():
    script = runpy.run_path(ROOT / "scripts" / "generate_extensions.py")
    assert script["table"]() in (ROOT / "docs" / "extensions.md").read_text()


def test_a_sampled_image_is_made_in_the_block_that_uses_it():
    sampler, sampled = 'target("spirv.Sampler")', IMAGE.replace("Image", "SampledImage")
    ir = kernel(
        f"""%both = call {sampled} @__spirv_SampledImage({IMAGE} %image, {sampler} %sampler)
        br label %next
        next:
        call <4 x float> @__spirv_ImageSampleExplicitLod({sampled} %both,
            <2 x float> zeroinitializer, i32 2, float 0.0)""",
        f"""declare {sampled} @__spirv_SampledImage({IMAGE}, {sampler})
        declare <4 x float> @__spirv_ImageSampleExplicitLod({sampled}, <2 x float>, i32, float)""",
        f"{IMAGE} %image, {sampler} %sampler, ptr %p",
    )
    assert forward(ir).text.count("OpSampledImage") == 2
    with pytest.raises(spirula.Unsupported, match="joined with its sampler"):
        forward(ir.replace("br label", f"store {sampled} %both, ptr %p\nbr label"))


def annotated(texts):
    """A kernel that annotates a variable with each text, twice."""
    rest = "declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)\n"
    body = "%v = alloca i32\n"
    for at, text in enumerate(texts):
        rest += f"@s{at} = private addrspace(1) constant [{len(text) + 1} x i8] "
        rest += f'c"{text}\\00", section "llvm.metadata"\n'
        string = f"addrspacecast (ptr addrspace(1) @s{at} to ptr)"
        arguments = f"ptr %v, ptr {string}, ptr null, i32 0, ptr null"
        body += f"call void @llvm.var.annotation.p0.p0({arguments})\n" * 2
    return kernel(body, rest)


def looping(hints):
    rest = "!0 = distinct !{!0, " + ", ".join(f'!{{!"llvm.loop.{h}", i32 2}}' for h in hints) + "}"
    loop = "br label %l{0}\nl{0}:\nbr i1 %c, label %l{0}, label %e{0}, !llvm.loop !0\ne{0}:\n"
    return kernel("%c = load i1, ptr addrspace(1) %p\n" + loop.format(0) + loop.format(1), rest)


@pytest.mark.parametrize(
    "ir, dropped",
    [
        (looping(["ii.count", "unroll.count", "intel.hyperopt"]), ["ii.count", "intel.hyperopt"]),
        (looping(["vectorize.width"]), []),
        (kernel("", "!0 = !{i32 1}", after="!stall_enable !0 !other !0"), ["!stall_enable"]),
        (kernel("", "!0 = !{i32 1}", after="!kernel_arg_buffer_location !0"), ["location"]),
        (kernel("", "!0 = !{i32 -1}", after="!kernel_arg_buffer_location !0"), []),
        (
            annotated(["{memory:MLAB}{size:4}", "{5825}{memory:X}"]),
            ["memory", "RegisterALTERA"],
        ),
        (annotated(["__builtin_intel_fpga_reg", "memory", "{44:4}", "{99999}"]), ["fpga_reg"]),
    ],
)
def test_each_kind_of_fpga_hint_gives_one_warning(ir, dropped):
    for source in (ir, tools.llvm_as(ir)):
        messages = [warning.message for warning in spirula.translate(source).warnings]
        assert len(messages) == len(dropped)
        for message, name in zip(messages, dropped, strict=True):
            assert message.startswith("the FPGA hint") and message.endswith(f"{name} is dropped")
