"""Code asks `ir/opcodes.py` what an instruction is, and does not compare opcodes by their order."""

import ast
import re
from pathlib import Path

from referees import CHECKOUT
from spirula.ir import opcodes

PACKAGE = CHECKOUT / "src" / "spirula"
# Beside the predicates, these walk through the grammar section by section.
TABLES = {
    "ir/opcodes.py",
    "spirv/shapes.py",
    "spirv/read/functions.py",
    "spirv/validate/operations.py",
    "spirv/write/unstated.py",
    "verify/images.py",
    "verify/types.py",
}
# Ranges that one place needs, and that have no name. Take lines out of this file; add none.
UNNAMED = Path(__file__).with_name("unnamed_ranges.txt")
# Which instruction set an opcode is in may be asked anywhere.
SET_BOUNDS = re.compile(r"(\w+\.)?(FIRST\w*|RAW)")
OPCODE = re.compile(r"(op|cl|opencl_std|glsl_std|opcodes)\.\w+")
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def is_opcode(node):
    return bool(OPCODE.fullmatch(ast.unparse(node))) or (
        isinstance(node, ast.Name) and node.id.isupper() and hasattr(opcodes, node.id)
    )


def is_range_call(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range"


def ranges_in(source):
    """Each test of a range, with `_` for what is tested."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ORDERINGS):
            terms = [node.left, *node.comparators]
            if any(is_opcode(t) and not SET_BOUNDS.fullmatch(ast.unparse(t)) for t in terms):
                first, *rest = [term if is_opcode(term) else ast.Name("_") for term in terms]
                yield ast.unparse(ast.Compare(first, node.ops, rest))
        elif is_range_call(node) and is_opcode(node.args[0]):
            yield ast.unparse(node)


def ranges_outside_tables():
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        if name not in TABLES:
            yield from [(name, found) for found in ranges_in(path.read_text())]


def test_no_new_range_of_opcodes():
    known = UNNAMED.read_text().splitlines()
    assert not [f"{name}: {found}" for name, found in ranges_outside_tables() if found not in known]


def test_ranges_are_seen():
    source = "op.IAdd <= a.op < op.Dot; a >= LOOP; range(op.Any, op.All); a == op.Dot; a >= RAW"
    assert set(ranges_in(source)) == {"op.IAdd <= _ < op.Dot", "_ >= LOOP", "range(op.Any, op.All)"}
