"""The corners of SPIR-V's text form."""

import random

import pytest

from referees import tools
from spirula.errors import InvalidInput
from spirula.input.source import Source
from spirula.spirv.text.assembler import assemble
from spirula.spirv.text.disassembler import disassemble

TYPES = """
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%i8 = OpTypeInt 8 1
%i16 = OpTypeInt 16 1
%u16 = OpTypeInt 16 0
%i32 = OpTypeInt 32 1
%u32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 1
%u64 = OpTypeInt 64 0
"""
LITERALS = {
    "f16": "0 -0 1.5 0.1 65504 6e-8 1e-20 0x1p+16 -0x1.8p+16 0x1.ffcp+15 0x1p-24 0x1.fffp+0",
    "f32": "0.1 -0.0 .5 3. 1E3 3.4028235e38 1e-45 16777217 1.00000005960464477539062500001"
    " 0x1p+128 -0x1.8p+128 0x1.0002p+128 0x1p-149 0x1.fffffcp-127 0x0p+0 0x0.8p+1 0x1.ffffffp+0",
    "f64": "0.1 1.7976931348623157e308 5e-324 0x1p+1024 0x1.8p+1024 0x1p-1074 123456789012345678",
    "i8": "-128 127 0xff",
    "i16": "-1 0x8000 32767",
    "u16": "65535 0xFFFF",
    "i32": "-2147483648 0xffffffff -0x10 +7",
    "u32": "4294967295 010",
    "i64": "-9223372036854775808 -1 0xffffffffffffffff",
    "u64": "18446744073709551615 4294967296",
}
FORMS = {
    "strings": 'OpName %a "say \\"hi\\" \\\\ ; é\ntwo\\lines"\nOpName %b "" ; "\nOpName %c "abcd"',
    "numeric ids": "%x = OpTypeVoid\n%1 = OpTypeBool\n%y = OpTypeFunction %x %1 %3\n%900 = OpLabel",
    "masks": "%r = OpImageSampleExplicitLod %t %s %c ConstOffset|Grad %x %y %o\n"
    "OpLoopMerge %m %c PartialCount|DependencyLength 4 2\n"
    "OpCopyMemory %a %b Aligned|MakePointerAvailable 4 %s Volatile",
    "aliases": 'OpCapability StorageUniform16\nOpDecorateStringGOOGLE %a HlslSemanticGOOGLE "x"',
    "sets": '%cl = OpExtInstImport "OpenCL.std"\n%d = OpExtInstImport "OpenCL.DebugInfo.100"\n'
    '%n = OpExtInstImport "NonSemantic.Ours"\n%1 = OpExtInst %t %cl vstore_half_r %a %b %c RTZ\n'
    "%2 = OpExtInst %t %d DebugTypePointer %a Function FlagIsLocal|FlagPrototyped\n"
    "%3 = OpExtInst %t %d DebugOperation BitPiece 1 2\n%4 = OpExtInst %t %n 77 %a %b",
    "constant operations": "%1 = OpSpecConstantOp %t VectorShuffle %a %b 0 3\n"
    "%2 = OpSpecConstantOp %t IAdd %a %b",
    "switches": TYPES + "%w = OpUndef %i64\n%n = OpUndef %i8\n"
    "OpSwitch %w %d -1 %a 4294967296 %b\nOpSwitch %n %d -3 %a",
    "layout": "\t%a\r\n=\r\nOpTypeInt 32;c\r\n0 %b = OpTypeBool OpNop ; the end",
}
RAW = 'OpNop\n!0x00040015 %a 32 0\nOpCapability !1\n%b = OpVariable !9 7\n%c = OpString !65 "x"'


def ours(text):
    return assemble(Source("in.spvasm", text.encode("utf-8", "surrogateescape"), True))


def theirs(text):
    return tools.spirv_as(text, "spv1.6", ["--preserve-numeric-ids"])


def renumbered(binary):
    return tools.spirv_as(tools.spirv_dis(binary, ["--raw-id"]), "spv1.6")


def constants(literals):
    lines = [f"OpConstant %{type} {text}" for type, texts in literals.items() for text in texts]
    return TYPES + "\n".join(f"%c{at} = {line}" for at, line in enumerate(lines))


@pytest.mark.parametrize("form", [*FORMS, "literals"])
def test_forms_both_ways(form):
    text = FORMS.get(form) or constants({type: row.split() for type, row in LITERALS.items()})
    binary = ours(text)
    assert binary[12:] == theirs(text)[12:]
    assert renumbered(theirs(disassemble(binary))) == renumbered(binary)
    assert renumbered(ours(disassemble(binary))) == renumbered(binary)


def test_raw_words():
    assert ours(RAW)[12:] == theirs(RAW)[12:]


def test_any_float_survives_both_ways(long_run):
    dice = random.Random(4)
    count = 20_000 if long_run else 400
    raw = {
        "f16": [f"!{dice.getrandbits(16)}" for _ in range(count)],
        "f32": [f"!{dice.getrandbits(32)}" for _ in range(count)],
        "f64": [f"!{dice.getrandbits(32)} !{dice.getrandbits(32)}" for _ in range(count)],
    }
    binary = theirs(constants(raw))
    text = disassemble(binary)
    assert theirs(text)[12:] == ours(text)[12:] == binary[12:]
    assert ours(tools.spirv_dis(binary))[12:] == binary[12:]


def test_names_that_clash_stay_apart():
    names = ["a b", "a_b", "a_b_0", "7", "", "uint", "a\nb"]
    text = "".join(f'OpName %{at + 1} "{name}"\n' for at, name in enumerate(names))
    text += "%9 = OpTypeInt 32 0\n" + "".join(f"%{at + 1} = OpUndef %9\n" for at in range(8))
    assert renumbered(theirs(disassemble(ours(text)))) == renumbered(ours(text))


HEAD = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"


@pytest.mark.parametrize(
    ("text", "minor"),
    [
        (HEAD, 0),
        ("; SPIR-V\n; Version: 1.5\n" + HEAD, 5),
        (HEAD + "; Version: 1.5", 0),
        ("OpCapability GroupNonUniform\n" + HEAD, 3),
        (HEAD + "%p = OpTypePointer StorageBuffer %t", 3),
        ('OpCapability MultiView\nOpExtension "SPV_KHR_multiview"\n' + HEAD, 0),
        (HEAD + 'OpEntryPoint GLCompute %f "main" %v\n%v = OpVariable %p Private', 4),
        (HEAD + "%v = OpTypeVector %t 2\n%c = OpUndef %bool\n%r = OpSelect %v %c %a %b", 4),
    ],
)
def test_version(text, minor):
    assert tools.spirv_version(ours(text)) == (1, minor)


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("OpFrobnicate", 1, "expected an instruction"),
        ("OpTypeVoid", 1, "needs a result id"),
        ("%r = OpReturn", 1, "has no result"),
        ("%t = OpTypeInt 32", 6, "lacks an operand"),
        ("OpCapability Shadow", 14, "a known Capability"),
        ('OpName %a "open', 11, "no closing quote"),
        ("%c = OpConstant %u32 -1", 22, "32-bit unsigned integer"),
        ("%c = OpConstant %i8 128", 21, "8-bit signed integer"),
        ("%c = OpConstant %f32 1e39", 22, "32-bit float"),
        ("%c = OpConstant %f32 1_0", 22, "32-bit float"),
        ("%c = OpConstant %none 1", 23, "not a scalar type"),
        ("OpBranch %a %b OpReturn", 13, "one operand too many"),
    ],
)
def test_refusals_point_at_the_token(line, column, message):
    with pytest.raises(InvalidInput, match=message) as refusal:
        ours(TYPES + line)
    diagnostic = refusal.value.diagnostics[0]
    assert (diagnostic.line, diagnostic.column) == (TYPES.count("\n") + 1, column)
