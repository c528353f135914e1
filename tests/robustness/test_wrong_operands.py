"""Operands of the wrong type, each of which once reached a pass that trusted it."""

import pytest

import spirula
from extensions.samples import CACHE_CONTROLS
from fuzzing.mutate_bitcode import Bitcode, record
from referees import tools
from snippets import kernel, kernel_assembly, shader, valid

IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'
SAMPLER = 'target("spirv.Sampler")'
CALLS = [
    ("i1", "_Z13__spirv_IsNanf", ["i8 1"]),
    ("i32", "_Z14__spirv_Selectbii", ["<2 x i32> undef", "i32 1", "i32 2"]),
    ("i32", "_Z12__spirv_FMul", ["i32 1", "i32 2"]),
    (
        "<4 x float>",
        "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f",
        [f"{IMAGE} %image", f"{SAMPLER} %sampler", "i32 1"],
    ),
]


@pytest.mark.parametrize(("result", "name", "arguments"), CALLS, ids=[row[1] for row in CALLS])
@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_a_builtin_declared_with_wrong_types(result, name, arguments, target):
    types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
    body = f"%r = call {result} @{name}({', '.join(arguments)})\n"
    text = kernel(
        f"{body}store {result} %r, ptr addrspace(1) %data", f"declare {result} @{name}({types})"
    )
    text = text.replace("%data) {", f"%data, {IMAGE} %image, {SAMPLER} %sampler) {{")
    with pytest.raises(spirula.Error, match=" needs "):
        spirula.translate(text, target)


@pytest.mark.parametrize(
    "instruction",
    [
        "OpExtInst %pointer %std sqrt %p",
        "OpFunctionPointerCallINTEL %uint",
        "OpUCountLeadingZerosINTEL %uint %sampler",
        "OpCooperativeMatrixLoadKHR %uint %p %one",
        "OpMaskedGatherINTEL %uint %p 4 %one %one",
        "OpUntypedPtrAccessChainKHR %pointer %uint %pointer %one",
    ],
)
def test_an_instruction_with_wrong_types(instruction):
    text = f"""OpCapability Addresses / OpCapability Kernel / %std = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical32 OpenCL / OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid / %uint = OpTypeInt 32 0 / %handle = OpTypeSampler
        %pointer = OpTypeUntypedPointerKHR CrossWorkgroup / %one = OpConstant %uint 1
        %action = OpTypeFunction %void %pointer %handle / %main = OpFunction %void None %action
        %p = OpFunctionParameter %pointer / %sampler = OpFunctionParameter %handle
        %entry = OpLabel / %r = {instruction} / OpReturn / OpFunctionEnd"""
    for target in ("llvm", "vulkan", "wgsl"):
        with pytest.raises(spirula.InvalidInput, match=" needs "):
            spirula.translate(text.replace(" / ", "\n"), target)


@pytest.mark.parametrize("size", [0, 2**32 - 1])
def test_an_impossible_workgroup(size):
    text = shader("", f"%one = OpConstant %uint 1\n%size = OpConstant %uint {size}").replace(
        "OpExecutionMode %main LocalSize 1 1 1",
        "OpExecutionModeId %main LocalSizeId %one %size %one",
    )
    with pytest.raises(spirula.Error, match="workgroup"):
        spirula.translate(text, "wgsl")


def test_inline_assembly_in_place_of_a_value():
    body = 'call void asm "nop", ""()\nstore ptr null, ptr addrspace(1) %data'
    module = Bitcode(tools.llvm_as(kernel(body)))
    function_block, store = 12, 44
    block, at = next(
        (block, at)
        for block, at in module.weighted
        if (block.id, block.entries[at].values[0]) == (function_block, store)
    )
    values = list(block.entries[at].values)
    values[2] = 3 - values[2]  # The other of the function's two constants.
    changed = {id(block.entries[at]): [record(block, values)]}
    with pytest.raises(spirula.InvalidInput, match="used as a value"):
        spirula.translate(
            module.rewritten(changed, module.chains[id(block)]),
            extensions=["SPV_INTEL_inline_assembly"],
        )


@pytest.mark.parametrize(
    "body",
    [
        "%r = OpArbitraryFloatSqrtALTERA %pointer %v 2 2 2 2 0\n%x = OpLoad %uint %r",
        "%r = OpUCountLeadingZerosINTEL %void %yes\nOpStore %untyped %r",
    ],
    ids=["a pointer", "nothing"],
)
def test_what_an_unchecked_instruction_gives(body):
    before = "%pointer = OpTypePointer Private %uint\n%v = OpVariable %pointer Private\n"
    before += "%any = OpTypeUntypedPointerKHR Private\n%untyped = OpUndef %any"
    with pytest.raises(spirula.InvalidInput, match=" needs "):
        spirula.translate(shader(body, before), "tree")


def test_a_compute_shader_with_a_location():
    text = shader(
        "%x = OpLoad %uint %v", "%p = OpTypePointer Input %uint\n%v = OpVariable %p Input"
    )
    text = text.replace('"main"', '"main" %v').replace(
        "%void =", "OpDecorate %v Location 0\n%void ="
    )
    with pytest.raises(spirula.Unsupported, match="no built-in"):
        spirula.translate(text, "wgsl")


MATRIX = 'target("spirv.CooperativeMatrixKHR", {}, 3, 8, 8, 2)'
MATRIX_LOAD = "_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil"
CODE = "%code = inttoptr i64 8 to ptr addrspace(9)\n"
EXTENSIONS = ["SPV_INTEL_function_pointers", "SPV_KHR_cooperative_matrix"]


def loading_a_matrix(element, layout):
    matrix = MATRIX.format(element)
    return kernel(
        f"%m = call {matrix} @{MATRIX_LOAD}(ptr addrspace(1) %data, i32 {layout}, i64 8)",
        f"declare {matrix} @{MATRIX_LOAD}(ptr addrspace(1), i32, i64)",
    )


ONLY_VALID_IN_LLVM = {
    "takes no initializer": kernel("", "@input = addrspace(7) global i32 1"),
    "an atomic or": kernel(f"{CODE}%old = atomicrmw add ptr addrspace(9) %code, i32 1 monotonic"),
    "holds code": kernel(
        f"{CODE}%v = call <2 x i32> @_Z6vload2mPU3AS9Ki(i64 0, ptr addrspace(9) %code)",
        "declare <2 x i32> @_Z6vload2mPU3AS9Ki(i64, ptr addrspace(9))",
    ),
    "not a scope of kernels": kernel(
        "call void @_Z21__spirv_MemoryBarrierii(i32 5, i32 272)",
        "declare void @_Z21__spirv_MemoryBarrierii(i32, i32)",
    ),
    "CooperativeMatrixKHR": loading_a_matrix("i1", 0),
    "as its layout": loading_a_matrix("i32", "undef"),
}


@pytest.mark.parametrize("message", ONLY_VALID_IN_LLVM)
def test_what_llvm_allows_and_spirv_does_not(message):
    tools.opt_verify(ONLY_VALID_IN_LLVM[message])
    with pytest.raises(spirula.Error, match=message):
        spirula.translate(ONLY_VALID_IN_LLVM[message], extensions=EXTENSIONS)


def test_a_cache_control_attached_to_an_annotation():
    text = CACHE_CONTROLS.replace("null)", "null), !spirv.DecorationCacheControlINTEL !0")
    assert text != CACHE_CONTROLS
    tools.spirv_val(spirula.translate(text, extensions=["SPV_INTEL_cache_controls"]).data)


@pytest.mark.parametrize("space", ["Function", "Workgroup", "CrossWorkgroup"])
@pytest.mark.parametrize("target", ["opencl", "vulkan", "llvm"])
def test_an_untyped_variable_without_a_data_type(space, target):
    pointer = f"%any = OpTypeUntypedPointerKHR {space}\n"
    variable = f"%v = OpUntypedVariableKHR %any {space}\n"
    local, outer = (variable, "") if space == "Function" else ("", variable)
    needs = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"'
    text = kernel_assembly(f"{local}%n = OpLoad %uint %v\nOpStore %data %n", pointer + outer, needs)
    if (space, target) == ("CrossWorkgroup", "opencl"):
        tools.spirv_val(spirula.translate(text, to=target).data)
    else:
        with pytest.raises(spirula.Error, match="it holds"):
            spirula.translate(text, to=target)


NUMBERS = "%two = OpConstant %uint 2\n%three = OpConstant %uint 3\n"
GENERIC = "%anywhere = OpTypePointer Generic %uint"
CLUSTERED = "%n = Op{} %uint %three ClusteredReduce %two\nOpStore %data %n"
# The message, then the body and the declarations of a kernel.
BEYOND_THE_GRAMMAR = [
    ("cluster size", CLUSTERED.format("GroupNonUniformIAdd"), NUMBERS),
    ("cluster size", CLUSTERED.format("GroupIAdd"), NUMBERS),
    ("cluster size", CLUSTERED.format("GroupIMulKHR"), NUMBERS),
    ("as many bits", "%n = OpBitcast %uint %data\nOpStore %data %n", ""),
    ("as many bits", "%p = OpBitcast %buffer %two\nOpStore %p %two", NUMBERS),
    *[
        (
            "result's storage class",
            "%g = OpPtrCastToGeneric %anywhere %data\n"
            f"%p = OpGenericCastToPtrExplicit %buffer %g {space}",
            GENERIC,
        )
        for space in ("PushConstant", "Workgroup")
    ],
]


@pytest.mark.parametrize(("message", "body", "before"), BEYOND_THE_GRAMMAR)
@pytest.mark.parametrize("target", ["llvm", "wgsl"])
def test_operands_that_contradict_one_another(message, body, before, target):
    with pytest.raises(spirula.InvalidInput, match=message):
        spirula.translate(kernel_assembly(body, before), to=target)


@pytest.mark.parametrize("target", ["vulkan", "wgsl", "llvm"])
@pytest.mark.parametrize(
    ("name", "instruction", "message"),
    [
        ("SPV_AMD_shader_trinary_minmax", "UMin3AMD", "SPV_AMD_shader_trinary_minmax"),
        ("NonSemantic.Things", "7", "values as its operands"),
    ],
)
def test_a_value_from_another_instruction_set(name, instruction, message, target):
    body = f"%n = OpExtInst %uint %set {instruction} %two %two %two\nOpStore %data %n"
    text = kernel_assembly(body, NUMBERS, f'%set = OpExtInstImport "{name}"')
    with pytest.raises(spirula.Error, match=message):
        spirula.translate(text, to=target)


def test_a_vendors_instruction_on_a_function_that_is_gone():
    other = "%other = OpFunction %void None %action\n%p = OpFunctionParameter %buffer\n"
    other += "%start = OpLabel\nOpReturn\nOpFunctionEnd"
    text = kernel_assembly("OpReadPipeBlockingINTEL %other %other %other %other", other)
    with pytest.raises(spirula.Unsupported, match="PipeBlocking"):
        spirula.translate(text, to="wgsl")


def test_a_vendors_instruction_on_a_non_semantic_one():
    body = "%note = OpExtInst %void %notes 1\nOpReadPipeBlockingINTEL %note %note %note %note"
    needs = 'OpExtension "SPV_KHR_non_semantic_info"\n%notes = OpExtInstImport "NonSemantic.Notes"'
    with pytest.raises(spirula.InvalidInput, match="non-semantic"):
        spirula.translate(kernel_assembly(body, "", needs), to="wgsl")


def test_a_freeze_that_changes_the_type():
    with pytest.raises(spirula.InvalidInput, match="an operand of its result type"):
        spirula.translate(kernel_assembly("%n = OpFreezeKHR %void %data"), to="llvm")


def test_the_address_of_what_is_no_function():
    before = "%address = OpConstantFunctionPointerINTEL %buffer %void"
    with pytest.raises(spirula.InvalidInput, match="a function as its operand"):
        spirula.translate(kernel_assembly("", before), to="llvm")


@pytest.mark.parametrize("form", [str, tools.llvm_as])
def test_a_kernel_whose_refusal_is_deferred(form):
    text = 'target triple = "spir64"\ndefine spir_kernel void @k() addrspace(8) {\nret void\n}'
    with pytest.raises(spirula.Unsupported, match="address space 8"):
        spirula.translate(form(text))


def test_a_pipe_of_an_unknown_type_is_handed_on():
    before = f"{NUMBERS}{GENERIC}\n%pipe = OpTypePipe ReadOnly\n%from = OpUndef %pipe"
    body = "%g = OpPtrCastToGeneric %anywhere %data\n%n = OpReadPipe %uint %from %g %two %two"
    needs = "OpCapability Pipes\nOpCapability GenericPointer"
    known = tools.spirv_as(kernel_assembly(body, before, needs), "spv1.0")
    unknown = known.replace(b"\x26\0\3\0", b"\x26\x80\3\0")
    assert unknown != known
    assert spirula.repair(unknown).data == unknown


def test_two_symbols_of_one_name_in_bitcode():
    twin = "define spir_kernel void @main_kerneL() {\nret void\n}"
    module = tools.llvm_as(kernel("", twin)).replace(b"main_kerneL", b"main_kernel")
    with pytest.raises(spirula.InvalidInput, match="'@main_kernel' is defined twice"):
        spirula.translate(module)


@pytest.mark.parametrize("type", ["half", "<4 x half>"])
def test_a_half_is_not_stored_as_if_it_were_a_float(type):
    name = "_Z11vstore_halffmPU3AS1Dh" if type == "half" else "_Z12vstore_half4Dv4_fmPU3AS1Dh"
    body = f"call void @{name}({type} zeroinitializer, i64 0, ptr addrspace(1) %data)"
    text = kernel(body, f"declare void @{name}({type}, i64, ptr addrspace(1))")
    with pytest.raises(spirula.Error, match="vstore_half"):
        spirula.translate(text, to="vulkan")
    module = spirula.translate(text).data
    tools.spirv_val(module)
    assert "OpExtInst " not in tools.spirv_dis(module)


def test_a_builtin_on_the_address_of_a_built_in_variable():
    load = "@_Z10vload_halfmPU3AS7KDh"
    before = f"declare float {load}(i64, ptr addrspace(7))"
    body = "%input = load ptr addrspace(7), ptr addrspace(1) %data\n"
    body += f"%r = call float {load}(i64 0, ptr addrspace(7) %input)\n"
    with pytest.raises(spirula.Unsupported, match="address of a built-in variable"):
        spirula.translate(kernel(f"{body}store float %r, ptr addrspace(1) %data", before))


def test_a_multisampled_image_with_a_sampler():
    image = 'target("spirv.Image", void, 1, 0, 0, 1, 0, 0, 0)'
    read = "<4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f"
    body = f"%r = call {read}({image} %image, {SAMPLER} %sampler, <2 x float> undef)\n"
    body += "store <4 x float> %r, ptr addrspace(1) %data"
    text = kernel(body, f"declare {read}({image}, {SAMPLER}, <2 x float>)")
    text = text.replace("%data) {", f"%data, {image} %image, {SAMPLER} %sampler) {{")
    with pytest.raises(spirula.Unsupported, match="multisampled image"):
        spirula.translate(text)


def test_a_gather_that_fills_with_another_type():
    before = f"""{NUMBERS}
        %bool = OpTypeBool / %bools = OpTypeVector %bool 2 / %mask = OpConstantNull %bools
        %buffers = OpTypeVector %buffer 2 / %places = OpUndef %buffers
        %couple = OpTypeVector %uint 2""".replace(" / ", "\n")
    needs = 'OpCapability MaskedGatherScatterINTEL\nOpExtension "SPV_INTEL_masked_gather_scatter"'
    text = kernel_assembly("%n = OpMaskedGatherINTEL %couple %places 4 %mask %data", before, needs)
    with pytest.raises(spirula.InvalidInput, match="operand 3 to be the type of the result"):
        spirula.translate(text, to="llvm")


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_a_group_copy_of_no_numbers(target):
    before = f"""{NUMBERS}
        %event = OpTypeEvent / %none = OpConstantNull %event
        %nothing = OpTypePointer Workgroup %void / %shared = OpTypePointer Workgroup %uint
        %tile = OpVariable %shared Workgroup""".replace(" / ", "\n")
    body = "%to = OpBitcast %nothing %tile\n"
    body += "%done = OpGroupAsyncCopy %event %two %to %data %two %two %none"
    with pytest.raises(spirula.Unsupported, match="what numbers they point at"):
        spirula.translate(kernel_assembly(body, before), to=target)


@pytest.mark.parametrize(
    ("instruction", "message"),
    [
        ("OpSizeOf %buffer %data", "an integer as its result"),
        ("OpGroupNonUniformQuadAnyKHR %uint %two", "of the type bool"),
        ("OpGroupNonUniformIAdd %uint %two PartitionedReduceEXT %two", "a ballot"),
    ],
)
def test_a_rare_instruction_with_wrong_types(instruction, message):
    with pytest.raises(spirula.InvalidInput, match=message):
        spirula.translate(kernel_assembly(f"%r = {instruction}", NUMBERS), to="wgsl")


def test_a_buffer_cast_to_an_input():
    before = "%input = OpTypePointer Input %uint"
    body = "%cast = OpBitcast %input %data\n%word = OpLoad %uint %cast\nOpStore %data %word"
    with pytest.raises(spirula.InvalidInput, match="Input pointer"):
        spirula.translate(kernel_assembly(body, before), to="wgsl")


def test_a_fetch_at_a_fraction():
    read = "<4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i"
    body = f"%r = call {read}({IMAGE} %image, <2 x float> undef)\n"
    body += "store <4 x float> %r, ptr addrspace(1) %data"
    text = kernel(body, f"declare {read}({IMAGE}, <2 x float>)")
    with pytest.raises(spirula.InvalidInput, match="integer coordinates"):
        spirula.translate(text.replace("%data) {", f"%data, {IMAGE} %image) {{"), to="wgsl")


@pytest.mark.parametrize("name", ["_Z9normalizeDv8_f", "_Z5crossDv8_fS_"])
def test_a_geometric_function_on_a_long_vector_is_no_builtin(name):
    count = 2 if "cross" in name else 1
    body = f"%r = call <8 x float> @{name}({', '.join(['<8 x float> undef'] * count)})\n"
    body += "store <8 x float> %r, ptr addrspace(1) %data"
    before = f"declare <8 x float> @{name}({', '.join(['<8 x float>'] * count)})"
    assert f'"{name}" Import' in tools.spirv_dis(valid(kernel(body, before)).data)


def test_the_address_of_a_function_whose_warps_are_emulated():
    text = """target triple = "nvptx64-nvidia-cuda"
        declare void @llvm.nvvm.bar.warp.sync(i32)
        define void @meet() {
          call void @llvm.nvvm.bar.warp.sync(i32 -1)
          ret void
        }
        define ptx_kernel void @k(ptr %out) {
          store ptr @meet, ptr %out
          call void @meet()
          ret void
        }"""
    with pytest.raises(spirula.Unsupported, match="the address of 'meet' is taken"):
        spirula.translate(text, extensions=["SPV_INTEL_function_pointers"])
