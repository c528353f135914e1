"""Putting functions back into a module's own words."""

import pytest

from referees import tools
from referees.outcomes import Rejected
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.input.source import Source
from spirula.ir.values import Inst
from spirula.spirv.read.reader import read_binary
from spirula.spirv.splice import read_for_repair
from spirula.spirv.text.assembler import assemble

MODULE = """OpCapability Shader / {capability}
OpMemoryModel Logical GLSL450 / OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 1 1 1
%file = OpString "a.comp" / OpName %2 "old" / OpName %3 "kept" / OpDecorate %2 RelaxedPrecision
{annotations}
%void = OpTypeVoid / %uint = OpTypeInt 32 0 / %signature = OpTypeFunction %void
%one = OpConstant %uint 1 / %first = OpTypeArray %uint %one / %twin = OpTypeArray %uint %one
%pointer = OpTypePointer Private %twin / %array = OpVariable %pointer Private
{declarations}
%1 = OpFunction %void None %signature / %entry = OpLabel
%2 = OpNot %uint %one / OpLine %file 4 2 / %3 = OpLoad %twin %array
{body}
OpReturn / OpFunctionEnd
"""
UNKNOWN = {
    "a capability": {"capability": "OpCapability !4000"},
    "a function control": {
        "body": "OpReturn / OpFunctionEnd / %f = OpFunction %void !0x4000 %signature / %l = OpLabel"
    },
    "a decoration": {"annotations": "OpDecorate %3 !4000 7 8"},
    "a type and a constant": {
        "declarations": "OpNop / !0x00030FA0 %new 9 / OpNop / !0x00040FA1 %new %c %one / OpNop",
        "body": "%sum = OpIAdd %new %c %c",
    },
    "an opcode": {"body": "%a = OpNot %uint %2 / !0x00040FA2 %uint %b %a / %c = OpNot %uint %b"},
    "a terminator": {"body": "%a = OpNot %uint %2 / !0x00010FA3 / %next = OpLabel"},
    "a mask": {"body": "%a = OpLoad %twin %array !0x40000000 %2"},
    "an extended instruction": {
        "capability": '%std = OpExtInstImport "GLSL.std.450"',
        "body": "%a = OpExtInst %uint %std 999 %2 / %b = OpExtInst %uint %std UMin %a %a",
    },
}


def binary(**parts):
    blanks = dict.fromkeys(["capability", "annotations", "declarations", "body"], "")
    text = MODULE.format(**blanks | parts).replace(" / ", "\n")
    return assemble(Source("", text.encode(), True))


def read(data):
    return read_for_repair(Source("", data, False))


@pytest.mark.parametrize("what", UNKNOWN)
def test_what_the_grammar_lacks_passes_through(what):
    data = binary(**UNKNOWN[what])
    with pytest.raises(InvalidInput, match="known"):
        read_binary(Source("", data, False))
    original = read(data)
    assert not original.faults
    # An OpLine lasts to the end of its block, so these functions come out word for word.
    assert original.rewritten(original.module.functions) == data


def test_names_follow_the_values_that_come_and_go():
    original = read(binary(body="%u = OpUndef %uint / %a = OpNot %uint %u"))
    module = original.module
    new = Inst(op.LogicalNot, module.types.boolean, [module.constants.zero(module.types.boolean)])
    new.name = "new"
    module.functions[0].blocks[0].body[0] = new
    written = original.rewritten(module.functions)
    tools.spirv_val(written)
    text = tools.spirv_dis(written)
    assert "%new = OpLogicalNot %bool %false" in text
    assert "%kept = OpLoad" in text
    assert "old" not in text
    assert "RelaxedPrecision" not in text


def test_a_line_between_merge_and_branch_is_a_fault_that_rewriting_mends():
    body = "OpSelectionMerge %m None / OpLine %file 5 1 / OpSwitch %one %m / %m = OpLabel"
    data = binary(body=body)
    with pytest.raises(Rejected):
        tools.spirv_val(data)
    original = read(data)
    assert [fault.rule for fault in original.faults] == ["merge-placement"]
    tools.spirv_val(original.rewritten(original.module.functions))


def test_sound_modules_stay_sound(samples):
    for sample in samples:
        original = read(sample.binary)
        assert not original.faults, sample.name
        assert original.rewritten([]) == sample.binary, sample.name
        tools.spirv_val(original.rewritten(original.module.functions), sample.environment)
