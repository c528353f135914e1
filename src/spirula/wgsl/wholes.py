"""What a compiler has done a part at a time, and a person would write as one operation."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MOST_PARTS: Final = 8
# How many instructions may stand between the stores of two parts.
_LONGEST_GAP: Final = 8


def as_whole_store(sequence: list[Inst], last: i64) -> list[Inst] | None:
    """For a store of a variable's last part, which follows those of all the others.

    The result is the stretch from the first store on, with a `Nop` for each, and two more.
    """
    store = sequence[last]
    pointer = store.args[0]
    space = pointer.type.space
    is_own = space == StorageClass.Function or space == StorageClass.Private
    if pointer.op != op.AccessChain or not is_own:
        return None
    variable = pointer.args[0]
    type = variable.type.element
    count: i64 = type.part_count
    if variable.op != op.Variable or not 0 < count <= _MOST_PARTS or len(type.args) > 0:
        return None
    parts: list[Inst] = []
    kept: list[Inst] = []
    index, gap = last, 0
    while len(parts) < count:
        if index < 0 or gap > _LONGEST_GAP:
            return None
        inst = sequence[index]
        index -= 1
        if _stores_part(inst, variable, count - 1 - len(parts)):
            parts.append(inst.args[1])
            kept.append(Inst(op.Nop, store.type, []))
            gap = 0
        elif len(parts) > 0 and _is_apart(inst, variable):
            kept.append(inst)
            gap += 1
        else:
            return None
    whole = _put_together(type, parts[::-1])
    stored = Inst(op.Store, store.type, [variable, whole])
    whole.source_pos = stored.source_pos = store.source_pos
    return [*kept[::-1], whole, stored]


def _put_together(type: Type, parts: list[Inst]) -> Inst:
    """glslang copies a struct from a buffer by members, as its layout makes it another type."""
    source = parts[0].args[0] if parts[0].op == op.CompositeExtract else parts[0]
    is_twin = source.type.op == type.op and source.type.part_count == len(parts)
    if not is_twin or source.type.name != type.name or source.type.members != type.members:
        return Inst(op.CompositeConstruct, type, parts)
    for index, part in enumerate(parts):
        if (
            part.op != op.CompositeExtract
            or part.args[0] is not source
            or part.literals != (index,)
        ):
            return Inst(op.CompositeConstruct, type, parts)
    return Inst(op.CopyLogical, type, [source])


def _stores_part(inst: Inst, variable: Inst, index: int) -> bool:
    if inst.op != op.Store or inst.args[0].op != op.AccessChain:
        return False
    chain = inst.args[0].args
    return len(chain) == 2 and chain[0] is variable and known_bits(chain[1]) == index


def _is_apart(inst: Inst, variable: Inst) -> bool:
    """Whether it surely goes on to the next instruction, and leaves the variable alone."""
    if inst.op == op.AccessChain:
        return True
    is_in_reach = inst.op == op.FunctionCall and variable.type.space == StorageClass.Private
    if is_in_reach or opcodes.is_control(inst.op):
        return False
    for arg in inst.args:
        while arg.type.space >= 0 and arg.op != op.Variable and len(arg.args) > 0:
            arg = arg.args[0]
        if arg is variable:
            return False
    return True


def join_columns(matrix: Inst) -> None:
    """Turn the construction of a matrix into a transposition, a sum or a difference, if it is."""
    columns = matrix.args
    first = columns[0]
    if any(column.op != first.op for column in columns):
        return
    if first.op == op.FAdd or first.op == op.FSub:
        sides = [_source([column.args[side] for column in columns]) for side in range(2)]
        whole = [side for side in sides if side is not None and side.type is matrix.type]
        if len(whole) == 2:
            matrix.become(first.op, whole)
    elif first.op == op.CompositeConstruct:
        rows = [_source(column.args, lane) for lane, column in enumerate(columns)]
        source = rows[0]
        if source is not None and all(row is source for row in rows):
            shape = source.type.count, source.type.element.count
            if shape == (first.type.count, len(columns)):
                matrix.become(op.Transpose, [source])


def _source(parts: list[Inst], lane: int = -1) -> Inst | None:
    """The matrix whose columns these are, in their order, or one lane of each."""
    found: Inst | None = None
    for index, part in enumerate(parts):
        path: tuple[int, ...] = ()
        wanted = (index,) if lane < 0 else (index, lane)
        while part.op == op.CompositeExtract and len(path) < len(wanted):
            path, part = part.literals + path, part.args[0]
        if path != wanted or part.type.op != op.TypeMatrix or part is not (found or part):
            return None
        found = part
    return found
