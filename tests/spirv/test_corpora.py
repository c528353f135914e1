"""Assembler, disassembler, reader and writer against SPIRV-Tools, on other projects' modules."""

import re
from collections import Counter

from referees import tools
from spirula.input.source import Source
from spirula.ir.target import Target
from spirula.spirv.read.reader import read_binary
from spirula.spirv.text.assembler import assemble
from spirula.spirv.text.disassembler import disassemble
from spirula.spirv.write.writer import write_binary

# The words before the id bound hold the version and the generator.
BOUND = 12


def read(sample):
    return read_binary(Source(sample.name, sample.binary, False))


def test_assembly_gives_the_words_of_spirv_as(samples):
    for sample in samples:
        ours = assemble(Source(sample.name, sample.text, True))
        assert ours[BOUND:] == sample.binary[BOUND:], sample.name


def test_assembly_without_a_version_gets_one_that_is_valid(samples):
    for sample in samples:
        text = re.sub(rb"; Version: .*", b"", sample.text)
        ours = assemble(Source(sample.name, text, True))
        assert tools.spirv_version(ours) <= tools.spirv_version(sample.binary), sample.name
        tools.spirv_val(ours)


def test_disassembly_is_read_back_as_that_of_spirv_dis_is(samples):
    for sample in samples:
        ours = tools.spirv_as(disassemble(sample.binary), sample.environment)
        theirs = tools.spirv_as(tools.spirv_dis(sample.binary), sample.environment)
        assert ours == theirs, sample.name


def summary(binary):
    """Each instruction's opcode and literals, but for what is interned, or dropped when unused."""
    merged = "Type|Constant|Undef|Line|NoLine|Nop|Name|Member|ExtInstImport|Capability|Extension"
    merged += "|Decorate (ArrayStride|Block|BufferBlock|CPacked)|DecorationGroup|GroupDecorate"
    lines = tools.spirv_dis(binary, ["--raw-id", "--no-header", "--no-indent"]).splitlines()
    lines = [re.sub(r"%\d+( =)? ?", "", line).strip() for line in lines]
    return Counter(line for line in lines if not re.match(f"Op({merged})", line))


def test_read_then_written_is_valid_and_loses_nothing(samples):
    for sample in samples:
        written = write_binary(read(sample), Target("spirv"))
        tools.spirv_val(written, sample.environment)
        ours, theirs = summary(written), summary(sample.binary)
        if b"OpDecorationGroup" in sample.text:  # Expanding a group repeats its decorations.
            assert set(ours) == set(theirs), sample.name
        else:
            assert ours == theirs, sample.name
        read_binary(Source(sample.name, written, False))


def test_requirements_are_found_without_the_declarations(samples):
    for sample in samples:
        module = read(sample)
        if module.extensions or sample.environment.startswith("vulkan") == module.is_kernel:
            continue
        module.capabilities = []
        tools.spirv_val(write_binary(module, Target("spirv")), sample.environment)


def test_big_endian_is_read_alike(samples):
    for sample in samples[::10]:
        data = sample.binary
        swapped = b"".join(data[at : at + 4][::-1] for at in range(0, len(data), 4))
        written = write_binary(read_binary(Source("", swapped, False)), Target("spirv"))
        assert written == write_binary(read(sample), Target("spirv"))
        assert disassemble(swapped) == disassemble(data)
