"""The grammar's tables find each of their rows, and nothing else."""

import ast
from pathlib import Path

from spirula import grammar
from spirula.grammar import enums, op, opencl_std
from spirula.grammar.extended import EXTENDED_ENUMERANTS, EXTENDED_SETS
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS


def test_a_row_has_its_fields():
    assert INSTRUCTIONS[op.IAdd] == ("IAdd", "IdResultType IdResult IdRef IdRef", 0x10000, (), ())
    assert INSTRUCTIONS[opencl_std.fmin][0] == "fmin"
    row = ("NonPrivateTexel", "", 0x10500, (5345,), ("SPV_KHR_vulkan_memory_model",))
    assert ENUMERANTS["ImageOperands"][1024] == row


def test_each_number_is_found_and_its_neighbours_only_if_listed():
    groups = (ENUMERANTS, EXTENDED_SETS, EXTENDED_ENUMERANTS)
    for table in [INSTRUCTIONS, *(table for group in groups for table in group.values())]:
        names = dict(table.names())
        for number in {number + step for number in [0, *names] for step in (-1, 0, 1)}:
            row = table.get(number)
            assert (row and row[0]) == names.get(number)


def test_a_name_is_not_confused_with_another_field():
    assert INSTRUCTIONS.number_of("Capability") == op.Capability
    assert INSTRUCTIONS.number_of("fmin", opencl_std.FIRST) == opencl_std.fmin
    assert INSTRUCTIONS.number_of("IdRef") == INSTRUCTIONS.number_of("Nop|") == -1


def test_run_time_gives_what_the_stubs_declare():
    def constants(body):
        return [(each.target.id, each.value.value) for each in body if hasattr(each, "target")]

    def stub(name):
        return ast.parse(Path(grammar.__file__).with_name(f"{name}.pyi").read_text()).body

    holders = [(getattr(grammar, name), stub(name)) for name in ("op", "opencl_std", "glsl_std")]
    classes = [each for each in stub("enums") if isinstance(each, ast.ClassDef)]
    holders += [(getattr(enums, each.name), each.body) for each in classes]
    for holder, body in holders:
        declared = constants(body)
        assert declared
        assert [(name, getattr(holder, name)) for name, _ in declared] == declared
    assert not hasattr(op, "fmin")
    assert not hasattr(enums.Dim, "Function")
