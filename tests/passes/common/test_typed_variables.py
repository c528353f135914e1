"""The passes that began with kernels, on a shader's typed variables and chains."""

from ir.modules import read
from snippets import shader
from spirula.ir.module_printer import print_module
from spirula.ir.target import Target
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.inline import inline_functions, keep_called_functions
from spirula.passes.common.mem2reg import promote_variables
from spirula.passes.numbers.narrow_integers import widen_narrow_integers
from spirula.verify.module import verify

DECLARATIONS = """\
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%pair = OpTypeVector %uint 2
%ones = OpConstantComposite %pair %one %one
%to_uint = OpTypePointer Function %uint
%to_pair = OpTypePointer Function %pair
%to_private = OpTypePointer Private %uint
%out = OpVariable %to_private Private
"""


def module_of(body, before="", head=""):
    text = shader(body, DECLARATIONS + before).replace("OpMemoryModel", f"{head}\nOpMemoryModel")
    return read(text.replace("%void =", 'OpName %out "out"\n%void ='))


def main_of(module):
    assert not verify(module, module.form)
    lines = print_module(module).split("-> void {\n")[-1].splitlines()
    return [line.strip() for line in lines if line.startswith(" ")]


def test_a_variable_with_constant_chains_becomes_values():
    module = module_of("""\
%v = OpVariable %to_pair Function %ones
%y = OpAccessChain %to_uint %v %one
OpSelectionMerge %join None
OpBranchConditional %yes %then %join
%then = OpLabel
OpStore %y %two
OpBranch %join
%join = OpLabel
%got = OpLoad %uint %y
OpStore %out %got""")
    promote_variables(module, module.functions)
    assert main_of(module) == [
        "selection_merge ^3",
        "br true, ^2, ^3",
        "%2: vector<u32, 2> = CompositeInsert 2, {1, 1}, 1",
        "br ^3",
        "%3: vector<u32, 2> = Phi {1, 1} from ^1, %2 from ^2",
        "%4: u32 = CompositeExtract %3, 1",
        "Store %out, %4",
        "ret",
    ]


def test_a_variable_with_a_computed_index_stays():
    module = module_of("""\
%v = OpVariable %to_pair Function
%at = OpLoad %uint %out
%y = OpAccessChain %to_uint %v %at
OpStore %y %two""")
    before = main_of(module)
    promote_variables(module, module.functions)
    assert main_of(module) == before


def test_a_function_that_takes_a_pointer_is_inlined():
    callee = """\
%setter = OpTypeFunction %void %to_uint
%set = OpFunction %void None %setter
%where = OpFunctionParameter %to_uint
%start = OpLabel
OpStore %where %two
OpReturn
OpFunctionEnd"""
    body = """\
%v = OpVariable %to_uint Function
%call = OpFunctionCall %void %set %v
%got = OpLoad %uint %v
OpStore %out %got"""
    module = module_of(body, callee)
    keep_called_functions(module)
    promote_variables(module, inline_functions(module))
    assert len(module.functions) == 1
    assert main_of(module) == ["br ^2", "br ^3", "Store %out, 2", "ret"]


def test_a_retyper_follows_variables_and_chains():
    declarations = """\
%byte = OpTypeInt 8 1
%last = OpConstant %byte -1
%bytes = OpTypeArray %byte %two
%to_bytes = OpTypePointer Function %bytes
%to_byte = OpTypePointer Function %byte"""
    body = """\
%v = OpVariable %to_bytes Function
%y = OpAccessChain %to_byte %v %one
OpStore %y %last"""
    module = module_of(body, declarations, "OpCapability Int8")
    module.target = Target("wgsl")
    widen_narrow_integers(module, set())
    assert main_of(module) == [
        "%2: ptr<Function, array<u32, 2>> = Variable Function",
        "%3: ptr<Function, u32> = AccessChain %2, 1",
        "Store %3, 255",
        "ret",
    ]


def test_an_unused_result_stays_if_its_instruction_stores():
    declarations = """\
%float = OpTypeFloat 32
%half = OpConstant %float 0.5
%to_float = OpTypePointer Function %float"""
    body = """\
%v = OpVariable %to_float Function
%floor = OpExtInst %float %glsl Floor %half
%rest = OpExtInst %float %glsl Modf %half %v"""
    module = module_of(body, declarations, '%glsl = OpExtInstImport "GLSL.std.450"')
    remove_dead_code(module.functions[0])
    assert main_of(module) == [
        "%2: ptr<Function, f32> = Variable Function",
        "%3: f32 = Modf 0.5, %2",
        "ret",
    ]
