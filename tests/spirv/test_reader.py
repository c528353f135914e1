"""What the SPIR-V reader puts in the IR, and what it refuses."""

import pytest

from referees import tools
from referees.outcomes import Rejected
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.input.source import Source
from spirula.ir.target import Target
from spirula.spirv.read.reader import read_assembly, read_binary
from spirula.spirv.splice import read_for_repair
from spirula.spirv.write.writer import write_binary

SHADER = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{annotations}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%v3uint = OpTypeVector %uint 3
%pointer = OpTypePointer Function %uint
%signature = OpTypeFunction %void
%true = OpConstantTrue %bool
%one = OpConstant %uint 1
%half = OpConstant %float 0.5
{declarations}
%main = OpFunction %void None %signature
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def shader(body="", declarations="", annotations=""):
    text = SHADER.format(body=body, declarations=declarations, annotations=annotations)
    return Source("in.spvasm", text.replace(" / ", "\n").encode(), True)


def rewritten(module):
    binary = write_binary(module, Target("spirv"))
    tools.spirv_val(binary)
    return tools.spirv_dis(binary)


def test_constants_are_interned_unless_decorated():
    module = read_assembly(
        shader(
            "%a = OpIAdd %uint %null %zero / %u = OpUndef %v3uint / %b = OpIAdd %v3uint %size %same"
            " / %c = OpNot %v3uint %u",
            "%null = OpConstantNull %uint / %zero = OpConstant %uint 0"
            " / %size = OpConstantComposite %v3uint %one %one %one"
            " / %same = OpConstantComposite %v3uint %one %one %one",
            "OpDecorate %size BuiltIn WorkgroupSize",
        )
    )
    a, b, c = module.functions[0].blocks[0].body
    assert a.args == [module.constants.number(module.types.u32, 0)] * 2
    assert module.globals == [b.args[0]]
    assert b.args[1] is module.constants.number(b.type, 1)
    assert c.args == [module.constants.undefined(c.type)]
    assert "BuiltIn WorkgroupSize" in rewritten(module)


def test_arrays_keep_strides_and_specializable_lengths():
    module = read_assembly(
        shader(
            "%a = OpCopyObject %s %u",
            "%n = OpSpecConstant %uint 5 / %m = OpSpecConstantOp %uint IMul %n %n"
            " / %x = OpTypeArray %uint %one / %y = OpTypeArray %uint %one"
            " / %z = OpTypeArray %uint %m / %s = OpTypeStruct %x %y %z / %u = OpUndef %s",
            "OpDecorate %g ArrayStride 16 / %g = OpDecorationGroup / OpGroupDecorate %g %y",
        )
    )
    plain, strided, sized = module.functions[0].blocks[0].body[0].type.members
    assert plain is module.types.array(module.types.u32, 1)
    assert strided is module.types.array(module.types.u32, 1, 16)
    assert (sized.count, sized.args) == (25, [module.globals[1]])


def test_member_groups_names_and_lines():
    module = read_assembly(
        shader(
            "OpLine %file 7 3 / %a = OpCopyObject %s %u / OpNoLine / %b = OpCopyObject %s %a",
            "%s = OpTypeStruct %uint %uint / %u = OpUndef %s",
            '%file = OpString "a.comp" / OpName %entry "top" / OpMemberName %s 1 "y"'
            " / OpDecorate %g RelaxedPrecision / %g = OpDecorationGroup"
            " / OpGroupMemberDecorate %g %s 1",
        )
    )
    block = module.functions[0].blocks[0]
    a, b = block.body
    assert (block.name, a.type.member_names) == ("top", {1: "y"})
    assert a.type.member_decoration(1, Decoration.RelaxedPrecision)
    assert (a.location.file, a.location.line, a.location.column) == ("a.comp", 7, 3)
    assert b.location is None
    assert " 7 3\n" in rewritten(module)


def test_forward_pointers_close_their_cycles():
    text = """OpCapability Kernel / OpCapability Addresses / OpCapability Linkage
    OpMemoryModel Physical64 OpenCL / OpTypeForwardPointer %to_a CrossWorkgroup
    OpTypeForwardPointer %to_b CrossWorkgroup / %a = OpTypeStruct %to_b %to_a
    %b = OpTypeStruct %a %to_a / %to_a = OpTypePointer CrossWorkgroup %a
    %to_b = OpTypePointer CrossWorkgroup %b / %v = OpVariable %to_{} CrossWorkgroup"""
    for first in "ab":
        source = Source("", text.format(first).replace(" / ", "\n").encode(), True)
        module = read_assembly(source)
        pointee = module.globals[0].type.element
        a = pointee if first == "a" else pointee.members[0]
        assert a.members[1].element is a
        assert a.members[0].element.members[0] is a
        assert "OpTypeForwardPointer" in rewritten(module)


GLSL = """#version 450
layout(binding = 0) buffer Data { uint words[]; };
struct Pair { uint a, b; };
uint sum(Pair p) { return p.a + p.b; }
void main() { for (uint i = 0; i < 4; i++) words[i] = sum(Pair(i, i > 1 && words[i] > 2 ? 1 : 2)); }
"""


@pytest.mark.parametrize("passes", [[], ["-O"]])
@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_debug_information_is_kept(flag, passes):
    optimizer = [tools.program("vulkan", "spirv-opt"), *passes, "-o", "-", "-"]
    binary = tools.run(optimizer, tools.glslang(GLSL, flags=[flag]))
    text = rewritten(read_binary(Source("", binary, False)))
    for word in ("OpExtInst ", "OpString", "OpSource", "OpPhi"):
        assert text.count(word) == tools.spirv_dis(binary).count(word)


DIAMOND = "OpBranchConditional %true %a %m / %a = OpLabel / OpBranch %m / %m = OpLabel"
FAULTS = {
    "between the merge instruction of %entry and": "OpSelectionMerge %m None"
    " / %x = OpNot %uint %one / " + DIAMOND,
    "second merge": "OpSelectionMerge %a None / OpSelectionMerge %m None / " + DIAMOND,
    "OpSelectionMerge of %entry needs": "OpSelectionMerge %m None / OpBranch %m / %m = OpLabel",
    "lists %a more than once": DIAMOND + " / %p = OpPhi %uint %one %a %one %entry %one %a",
    "%p of %m lists %m, which is not a predecessor": DIAMOND
    + " / %p = OpPhi %uint %one %a %one %entry %one %m",
    "%x is used in %entry before": "%x = OpIAdd %uint %one %x",
    "%x is used in %a before": "OpReturn / %a = OpLabel / %y = OpNot %uint %x"
    " / OpReturn / %b = OpLabel / %x = OpNot %uint %one",
    "no value for the predecessor %entry": DIAMOND + " / %p = OpPhi %uint %one %a",
    "not a phi": DIAMOND + " / %x = OpNot %uint %one / %p = OpPhi %uint %one %a %one %entry",
    "which dominates it": "OpBranch %b / %c = OpLabel / OpSwitch %x %d !1 %d / %b = OpLabel"
    " / %x = OpNot %uint %one / OpBranch %c / %d = OpLabel",
    "does not dominate": DIAMOND.replace("OpBranch %m", "%x = OpNot %uint %one / OpBranch %m")
    + " / %y = OpNot %uint %x",
    "first block": "OpBranch %entry / %b = OpLabel",
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_of_control_flow_are_refused_or_listed(message):
    with pytest.raises(InvalidInput, match=message):
        read_assembly(shader(FAULTS[message]))
    original = read_for_repair(shader(FAULTS[message]))
    module = original.module
    assert [message in fault.diagnostic(module).message for fault in original.faults] == [True]
    with pytest.raises(Rejected):
        tools.spirv_val(original.rewritten([]))
    for block in module.functions[0].blocks:
        assert all(len(set(phi.sources)) == len(phi.args) for phi in block.phis)


def test_a_phi_in_the_first_block_is_refused():
    with pytest.raises(InvalidInput, match="the first block of a function has a phi"):
        read_for_repair(shader("%p = OpPhi %uint"))


def test_a_wrong_merge_is_kept():
    module = read_assembly(shader("OpSelectionMerge %entry None / " + DIAMOND))
    entry = module.functions[0].blocks[0]
    assert (entry.merge.block, entry.terminator.op) == (entry, op.BranchConditional)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%x = OpIAdd %uint %one %missing", "%missing is never defined"),
        ("%x = OpIAdd %uint %one %half", "integer operands"),
        ("%x = OpIAdd %uint %one %uint", "values as its operands"),
        ("%x = OpIAdd %uint %one %entry", "is a label"),
        ("%x = OpIAdd %one %one %one", "%one is not a type"),
        ("%one = OpNot %uint %one", "defined twice"),
        ("%x = OpLoad %uint %one", "a pointer"),
        ("%x = OpCompositeExtract %uint %one 0", "indices"),
        ("%x = OpFunctionCall %void %main %one", "number of arguments"),
        ("%x = OpVariable %pointer Private", "its own storage class"),
        ("%x = OpLabel", "no terminator"),
        ("%x = OpTypeBool", "cannot stand in a block"),
        ("OpBranch %one / %b = OpLabel", "not a block of this function"),
        ("OpReturnValue %one / %b = OpLabel", "result type"),
    ],
)
def test_refusals_name_their_line(line, message):
    with pytest.raises(InvalidInput, match=message) as refusal:
        read_assembly(shader(line))
    assert refusal.value.diagnostics[0].excerpt == line.split(" / ")[0]
