"""Names, linkage, attributes, and what is said of kernels."""

import pytest

import spirula
from llvm.write.modules import agreed, assert_holds, inlined, module, written
from referees import tools

EMPTY = "%{0} = OpFunction %void {1} %main_type\n%{0}_p = OpFunctionParameter %global\n"


def defined(name, control="None", body=""):
    return f"{EMPTY.format(name, control)}%{name}_b = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"


def declared(name, control="None"):
    return f"{EMPTY.format(name, control)}OpFunctionEnd\n"


def test_names_are_escaped_and_unique():
    names = {
        "a": "x",
        "b": "x",
        "entry": "x",
        "c": "x.1",
        "d": "7",
        "e": 'é \\"\\\\',
        "f": "y" * 2000,
    }
    names |= {"s": "a b", "t": "a b", "g": "main_kernel", "h": "llvm.sin.f32"}
    annotations = "".join(f'OpName %{id} "{name}"\n' for id, name in names.items())
    declarations = """
        %s = OpTypeStruct %i32
        %t = OpTypeStruct %s %i8
        %to_t = OpTypePointer Workgroup %t
        %g = OpVariable %to_t Workgroup
    """
    body = "".join(f"%{id} = OpLoad %i32 %words\n" for id in "abcdef")
    assert_holds(
        written(module(body, declarations, annotations, defined("h"))),
        "\nx:\n  %x.1 = load",
        "%x.2 = load",
        "%x.1.1 = load",
        '%"7" = load',
        r'%"\C3\A9 \22\\" = load',
        '%"a b.1" = type { %"a b", i8 }',
        "@main_kernel.1 = internal addrspace(3) global",
        "define internal spir_func void @_llvm.sin.f32(",
        "define spir_kernel void @main_kernel(",
    )


def test_linkage_and_attributes():
    annotations = """
        OpDecorate %out LinkageAttributes "out" Export
        OpDecorate %out Constant
        OpDecorate %out Alignment 32
        OpDecorate %out HostAccessINTEL ReadINTEL "outside"
        OpDecorate %in LinkageAttributes "in" Import
        OpDecorate %once LinkageAttributes "once" LinkOnceODR
        OpDecorate %pure LinkageAttributes "pure" Import
        OpDecorate %again LinkageAttributes "pure" Import
        OpDecorate %take LinkageAttributes "take" Import
        OpDecorate %take FuncParamAttr Sext
        OpDecorate %result FuncParamAttr NoWrite
        OpDecorate %result FuncParamAttr NoReadWrite
        OpDecorate %copied FuncParamAttr ByVal
        OpDecorate %copied Alignment 8
        OpDecorate %small FuncParamAttr Zext
        OpDecorate %words CacheControlLoadINTEL 1 CachedINTEL
    """
    declarations = """
        %out = OpVariable %global CrossWorkgroup %c3
        %in = OpVariable %global CrossWorkgroup
        %take_type = OpTypeFunction %i16 %global %private %i8
        %byte = OpConstant %i8 1
    """
    take = """
        %take = OpFunction %i16 None %take_type
        %result = OpFunctionParameter %global
        %copied = OpFunctionParameter %private
        %small = OpFunctionParameter %i8
        OpFunctionEnd
    """
    functions = take + declared("pure", "Pure") + declared("again") + defined("once", "OptNoneEXT")
    body = """
        %slot = OpVariable %private Function
        %1 = OpFunctionCall %i16 %take %in %slot %byte
        %2 = OpFunctionCall %void %again %out
    """
    listing = inlined(written(module(body, declarations, annotations, functions)))
    assert_holds(
        listing,
        "@out = addrspace(1) constant i32 3, align 32",
        '!spirv.Decorations !{!{i32 6188, i32 1, !"outside"}}',
        "@in = external addrspace(1) global i32",
        "convergent noinline nounwind optnone\ndefine linkonce_odr spir_func void @once(",
        "convergent nounwind memory(read)\ndeclare spir_func void @pure(",
        "call spir_func void @pure(ptr addrspace(1) @out)",
        "call spir_func signext i16 @take(ptr addrspace(1) readnone @in, ptr byval(i32) align 8 %2,"
        " i8 zeroext 1)",
        "!spirv.ParameterDecorations !{!{!{i32 6442, i32 1, i32 1}}}",
    )
    assert listing.count("declare") == 2


KERNEL = """
typedef struct { int a; float b; } S;
__attribute__((reqd_work_group_size(1, 2, 3), vec_type_hint(float4), work_group_size_hint(4, 5, 6)))
kernel void k(global float4 *restrict out, read_only image2d_t image, sampler_t sampler, S s,
              uchar c, volatile local int *shared, write_only image1d_buffer_t line) {
    out[c] = read_imagef(image, sampler, (int2)(s.a, *shared));
    write_imagef(line, 0, *out);
}
"""


@pytest.fixture(scope="module")
def kernel_bitcode():
    return tools.clang(19, KERNEL, ["-O2", "-cl-std=CL1.2"], bitcode=True)


def test_a_kernel_of_llvm_spirv_comes_back_as_one_function(kernel_bitcode):
    result = spirula.translate(tools.llvm_spirv(kernel_bitcode), to="llvm")
    listing = inlined(agreed(result))
    assert listing.count("define ") == 1
    assert_holds(
        listing,
        'target triple = "spir64-unknown-unknown"',
        "ptr addrspace(1) %image, ptr addrspace(2) %sampler",
        "!kernel_arg_addr_space !{i32 1, i32 1, i32 0, i32 0, i32 0, i32 3, i32 1}",
        '!{!"none", !"read_only", !"none", !"none", !"none", !"none", !"write_only"}',
        '!kernel_arg_type !{!"float4*", !"image2d_t", !"sampler_t", !"struct S", !"uchar", !"int*",'
        ' !"image1d_buffer_t"}',
        '!kernel_arg_type_qual !{!"restrict", !"", !"", !"", !"", !"volatile", !""}',
        "!reqd_work_group_size !{i32 1, i32 2, i32 3}",
        "!work_group_size_hint !{i32 4, i32 5, i32 6}",
        "!vec_type_hint !{<4 x float> undef, i32 1}",
        "!opencl.ocl.version = !{!{i32 1, i32 2}}",
    )
    assert "kernel_arg_name" not in listing
    tools.spirv_val(tools.llvm_spirv(result.data))


def test_target_types_and_stated_argument_types(kernel_bitcode):
    flag = "--preserve-ocl-kernel-arg-type-metadata-through-string"
    assert_holds(
        inlined(written(tools.llvm_spirv(kernel_bitcode, [flag]), builtins="spirv")),
        'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler',
        'target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 1) %line',
        '!kernel_arg_type !{!"float4*", !"image2d_t", !"sampler_t", !"S",',
    )


def test_entry_points_that_share_a_function_and_their_modes():
    annotations = """
        OpEntryPoint Kernel %main "twin"
        OpEntryPoint Kernel %start "start"
        OpExecutionMode %start Initializer
        OpExecutionMode %start ContractionOff
        OpExecutionMode %start DenormPreserve 32
        OpExecutionModeId %main LocalSizeId %size %c1 %c1
        OpDecorate %size SpecId 0
    """
    source = module("", "%size = OpSpecConstant %i32 1", annotations, defined("start"))
    listing = inlined(written(source.replace("Physical64", "Physical32"), spec={0: 64}))
    assert listing.count("!reqd_work_group_size !{i32 64, i32 1, i32 1}") == 2
    assert listing.count("call spir_func void @function(") == 2
    assert "FP_CONTRACT" not in listing
    assert_holds(
        listing,
        'target triple = "spir-unknown-unknown"',
        "define spir_kernel void @twin(",
        "@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }]",
        "!spirv.ExecutionMode = !{!{ptr @start, i32 31}, !{ptr @start, i32 4459, i32 32}}",
    )


@pytest.mark.parametrize(
    ("pointer", "message"),
    [
        ("OpTypeUntypedPointerKHR Function", "does not say what it points at"),
        ("OpTypePointer Function %huge", "4 GiB"),
    ],
)
def test_a_copied_parameter_that_llvm_rejects_is_refused(pointer, message):
    declarations = f"""
        %length = OpConstant %i32 0x40000000
        %huge = OpTypeArray %i32 %length
        %pointer = {pointer}
        %type = OpTypeFunction %void %pointer
    """
    function = "%f = OpFunction %void None %type\n%p = OpFunctionParameter %pointer\nOpFunctionEnd"
    annotations = 'OpDecorate %p FuncParamAttr ByVal\nOpDecorate %f LinkageAttributes "f" Import'
    with pytest.raises(spirula.Unsupported, match=message):
        spirula.translate(module("", declarations, annotations, function), to="llvm")


def test_const_on_an_import_promises_only_that_it_writes_nothing():
    """llvm-spirv up to 15 gives it to functions that read memory."""
    annotations = 'OpDecorate %f LinkageAttributes "f" Import'
    listing = written(module("", "", annotations, declared("f", "Const")))
    assert_holds(listing, "convergent nounwind memory(read)\ndeclare spir_func void @f(")


ADDRESS_OF = """
    %code = OpTypePointer CodeSectionINTEL %main_type
    %address = OpConstantFunctionPointerINTEL %code %inner
    %to_code = OpTypePointer CrossWorkgroup %code
    %table = OpVariable %to_code CrossWorkgroup %address
"""


@pytest.mark.parametrize("entry", ["%inner", "%outer"])
@pytest.mark.parametrize("is_called_through_it", [False, True])
def test_the_address_of_a_kernel_that_is_also_called(entry, is_called_through_it):
    annotations = f'OpEntryPoint Kernel {entry} "k"\nOpName %inner "k"\n'
    annotations += "OpDecorate %inner ReferencedIndirectlyINTEL" * is_called_through_it
    functions = defined("inner") + defined(
        "outer", body="%1 = OpFunctionCall %void %inner %outer_p"
    )
    body = "%2 = OpFunctionCall %void %inner %words\nOpStore %table %address"
    listing = written(module(body, ADDRESS_OF, annotations, functions))
    address = "@k.1" if is_called_through_it else "@k"
    assert_holds(
        listing, "spir_kernel void @k(", f"global ptr {address}\n", f"store ptr {address},"
    )
    assert "call spir_func void @k(" not in listing


def test_a_kernel_keeps_its_own_copied_parameters_and_its_exported_name():
    annotations = """
        OpEntryPoint Kernel %outer "k"
        OpName %inner "k"
        OpDecorate %outer_p FuncParamAttr ByVal
        OpDecorate %main LinkageAttributes "other" Export
    """
    functions = defined("inner") + defined(
        "outer", body="%1 = OpFunctionCall %void %inner %outer_p"
    )
    assert_holds(
        written(module("", "", annotations, functions)),
        "spir_kernel void @k(ptr addrspace(1) byval(i32) ",
        "define spir_func void @other(",
        "define spir_kernel void @main_kernel(",
    )


def test_sret_stays_only_where_llvm_allows_it():
    annotations = "".join(f"OpDecorate %{id} FuncParamAttr Sret\n" for id in ("a", "b", "words"))
    function = """
        %f = OpFunction %void None %two
        %a = OpFunctionParameter %private
        %b = OpFunctionParameter %private
        OpFunctionEnd
    """
    annotations += 'OpDecorate %f LinkageAttributes "f" Import'
    source = module("", "%two = OpTypeFunction %void %private %private", annotations, function)
    assert_holds(written(source), "@f(ptr sret(i32), ptr)", "@main_kernel(ptr addrspace(1) %0)")


def test_a_call_of_an_import_that_has_the_name_of_a_kernel_is_refused():
    annotations = 'OpDecorate %f LinkageAttributes "main_kernel" Import'
    source = module("%1 = OpFunctionCall %void %f %words", "", annotations, declared("f"))
    with pytest.raises(spirula.InvalidInput, match="names two things"):
        spirula.translate(source, to="llvm")


def test_a_variable_that_holds_images_starts_undefined():
    declarations = """
        %image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
        %images = OpTypeArray %image %c2
        %pointer = OpTypePointer CrossWorkgroup %images
        %g = OpVariable %pointer CrossWorkgroup
    """
    assert_holds(written(module("", declarations), builtins="spirv"), ")] undef")


def test_two_definitions_of_one_name_are_refused():
    annotations = "\n".join(f'OpDecorate %{id} LinkageAttributes "f" Export' for id in "ab")
    with pytest.raises(spirula.InvalidInput, match="'f' is defined twice"):
        spirula.translate(module("", "", annotations, defined("a") + defined("b")), to="llvm")
