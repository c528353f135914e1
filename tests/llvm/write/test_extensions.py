"""The extensions that are LLVM's own constructs."""

import cProfile
import pstats
from types import SimpleNamespace

import pytest

import spirula
from llvm.write.modules import agreed, assert_holds, inlined, module, written
from referees import tools
from spirula.options import Options
from spirula.result import Result
from spirula.routes.dispatch import run_route

CONSTRUCTS = """
target triple = "spir64-unknown-unknown"

define spir_func i32 @twice(i32 %x) #0 {
  %y = shl i32 %x, 1
  ret i32 %y
}

define spir_kernel void @k(ptr addrspace(1) %p, i64 %n, i1 %c) {
  %stack = call ptr @llvm.stacksave.p0()
  %array = alloca i16, i64 %n, align 16
  %a = load i32, ptr addrspace(1) %p, align 4, !alias.scope !0
  %f = select i1 %c, ptr @twice, ptr null
  %b = call spir_func i32 %f(i32 %a)
  %d = call i32 asm sideeffect "mov $0, \\22$1\\22", "=r,r"(i32 %b)
  %odd = trunc i32 %d to i13
  %back = sext i13 %odd to i32
  store i32 %back, ptr addrspace(1) %p, align 4, !noalias !0
  call void @llvm.stackrestore.p0(ptr %stack)
  ret void
}

attributes #0 = { "referenced-indirectly" }
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
"""
EXTENSIONS = [
    "function_pointers",
    "variable_length_array",
    "inline_assembly",
    "memory_access_aliasing",
    "arbitrary_precision_integers",
]


def test_what_llvm_spirv_writes_comes_back():
    flag = "--spirv-ext=" + ",".join(f"+SPV_INTEL_{name}" for name in EXTENSIONS)
    listing = inlined(written(tools.llvm_spirv(tools.llvm_as(CONSTRUCTS, 19), [flag])))
    assert_holds(
        listing,
        "%stack = call ptr @llvm.stacksave.p0()",
        "%array = alloca i16, i64 %n",
        "%f = select i1 %c, ptr @twice, ptr null",
        "%b = call spir_func i32 %f(i32 %a)",
        r'call i32 asm sideeffect "mov $0, \22$1\22", "=r,r"(i32 %b)',
        "sext i13 %odd to i32",
        "call void @llvm.stackrestore.p0(ptr %stack)",
        '"referenced-indirectly"',
    )
    scopes = listing.split("!alias.scope ")[1].splitlines()[0]
    assert f"!noalias {scopes}" in listing


def test_untyped_pointers_matrices_and_unstructured_loops():
    declarations = """
        %any = OpTypeUntypedPointerKHR Function
        %record = OpTypeStruct %i8 %i32
        %matrix = OpTypeCooperativeMatrixKHR %f32 %c3 %c4 %c6 %c2
        %no_matrix = OpConstantNull %matrix
        %brain = OpTypeFloat 16 BFloat16KHR
        %one = OpConstant %f16 1
        %long = OpConstant %i64 1
    """
    body = """
        %slot = OpUntypedVariableKHR %any Function %record
        %held = OpUntypedVariableKHR %any Function %matrix %no_matrix
        %field = OpUntypedInBoundsAccessChainKHR %any %record %slot %long
        %converted = OpFConvert %brain %one
        OpBranch %loop
        %loop = OpLabel
        %a = OpLoad %i32 %field
        OpLoopControlINTEL 2
        OpSwitch %a %loop 1 %exit
        %exit = OpLabel
    """
    assert_holds(
        inlined(written(module(body, declarations, 'OpName %slot "slot"'))),
        "getelementptr inbounds { i8, i32 }, ptr %slot, i32 0, i32 1",
        'store target("spirv.CooperativeMatrixKHR", float, 3, 4, 6, 2) ',
        "fpext half 0xH3C00 to float",
        "to bfloat",
        "], !llvm.loop",
        '!{!"llvm.loop.unroll.disable"}',
    )


def test_auxiliary_data_and_argument_names_only_when_asked_for():
    texts = ["mustprogress", "key", "value", "note", "flag", "g", "dbg"]
    annotations = "".join(f'%{text}_s = OpString "{text}"\n' for text in texts)
    annotations += 'OpName %words "words"\nOpDecorate %g LinkageAttributes "g" Export'
    declarations = """
        %g = OpVariable %global CrossWorkgroup %c1
        %1 = OpExtInst %void %set 0 %main %note_s %value_s %c5
        %2 = OpExtInst %void %set 1 %main %mustprogress_s
        %3 = OpExtInst %void %set 1 %main %key_s %value_s
        %4 = OpExtInst %void %set 2 %g %key_s %value_s %c5
        %5 = OpExtInst %void %set 3 %g_s %flag_s
        %6 = OpExtInst %void %set 4 %g %c0
        %7 = OpExtInst %void %set 0 %main %dbg_s %c5
    """
    head = '%set = OpExtInstImport "NonSemantic.AuxData"'
    source = module("", declarations, annotations, head=head)
    assert "note" not in spirula.translate(source, to="llvm").text

    def output(as_text):
        options = Options()
        options.preserve_auxdata = options.kernel_arg_name_md = True
        options.as_text = as_text
        return Result(*run_route("input", source.encode(), "llvm", options))

    listing = inlined(agreed(SimpleNamespace(data=output(False).data, text=output(True).text)))
    assert_holds(
        listing,
        '@g = available_externally addrspace(1) global i32 1, !key !{!"value", i32 5}',
        '!note !{!"value", i32 5} {',
        '{ convergent mustprogress nounwind "key"="value" }',
        '{ "flag" }',
        '!kernel_arg_name !{!"words"}',
    )
    assert ["%7 =" in warning.excerpt for warning in output(True).warnings] == [True]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (
            {"declarations": "%p = OpTypePointer Uniform %i32\n%v = OpVariable %p Uniform"},
            "the storage class Uniform",
        ),
        (
            {
                "head": '%set = OpExtInstImport "SPV_AMD_gcn_shader"',
                "body": "%x = OpExtInst %i64 %set 3",
            },
            "of the set 'SPV_AMD_gcn_shader'",
        ),
        ({"body": "OpAbortKHR %i32 %c1\n%after = OpLabel"}, "OpAbortKHR"),
        ({"body": "%x = OpLoad %i32 %words MakePointerVisible %c1"}, "Vulkan's memory model"),
        (
            {
                "declarations": "%s = OpTypeStruct %i32\n%p = OpTypePointer Function %s",
                "annotations": "OpMemberDecorate %s 0 Offset 4",
                "body": "%v = OpVariable %p Function",
            },
            "an Offset that is not OpenCL's",
        ),
        (
            {
                "annotations": "OpDecorate %global ArrayStride 8",
                "body": "%next = OpPtrAccessChain %global %words %c1",
            },
            "an ArrayStride that is not the element's size",
        ),
        (
            {
                "declarations": "%s = OpTypeVector %bool 4\n%p = OpTypePointer Function %s\n"
                "%q = OpTypePointer Function %bool",
                "body": "%v = OpVariable %p Function\n%lane = OpAccessChain %q %v %c1",
            },
            "packs the lanes",
        ),
    ],
)
def test_what_llvm_cannot_say_is_refused_by_name(parts, message):
    with pytest.raises(spirula.Unsupported, match=message):
        spirula.translate(module(**parts), to="llvm")


def test_auxiliary_data_takes_linear_work():
    def calls(count):
        annotations = "".join(f'%s{at} = OpString "name{at}"\n' for at in range(count))
        facts = "".join(
            f"%fact{at}_{kind} = OpExtInst %void %set {kind} %main %s{at}\n"
            for at in range(count)
            for kind in (0, 1)
        )
        source = module("", facts, annotations, head='%set = OpExtInstImport "NonSemantic.AuxData"')
        options = Options()
        options.preserve_auxdata = options.as_text = True
        profile = cProfile.Profile()
        text = profile.runcall(run_route, "input", source.encode(), "llvm", options)[0]
        assert text.count('"name') == text.count("!name") == count
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(600) < 4 * calls(150)
