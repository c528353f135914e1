"""Lists the metadata that can be reached, and gives every value and node its final number."""

from __future__ import annotations

from spirula.ir.opcodes import FIRST_FORM
from spirula.ir.values import Inst
from spirula.llvm.write.export.constants import ConstantPool
from spirula.llvm.write.metadata import ArgumentList, Metadata, Node, String, Value
from spirula.llvm.write.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def is_local(metadata: Metadata) -> bool:
    """Whether it belongs to one function, and so has no number in the module."""
    if isinstance(metadata, Value):
        return metadata.value.op >= FIRST_FORM
    return isinstance(metadata, ArgumentList)


def list_metadata(program: Program, pool: ConstantPool) -> None:
    lister = _Lister(program, pool)
    for nodes in program.attachments.named.values():
        for node in nodes:
            lister.visit(node)
    for pairs in program.attachments.attached.values():
        for _, node in pairs:
            lister.visit(node)
    for location in program.attachments.locations.values():
        lister.visit_all(location.operands)
        if location.is_distinct:
            lister.visit(location)
    for routine in program.routines:
        for argument in routine.metadata_arguments:
            if isinstance(argument.metadata, ArgumentList):
                lister.visit_all(argument.metadata.operands)
            else:
                lister.visit(argument.metadata)
    everything: list[Metadata] = [*program.strings, *program.values, *program.nodes]
    for number, metadata in enumerate(everything):
        metadata.number = number


class _Lister:
    def __init__(self, program: Program, pool: ConstantPool) -> None:
        self._program = program
        self._pool = pool

    def visit_all(self, operands: list[Metadata | None]) -> None:
        for operand in operands:
            if operand is not None:
                self.visit(operand)

    def visit(self, root: Metadata) -> None:
        """List each node after its operands, as far as cycles allow: LLVM reads that fastest."""
        if not self._enter(root):
            return
        assert isinstance(root, Node)
        path = [root]
        positions = [0]
        while path:
            node = path[-1]
            position: i64 = positions[-1]
            if position == len(node.operands):
                self._program.nodes.append(path.pop())
                positions.pop()
                continue
            positions[-1] = position + 1
            operand = node.operands[position]
            if operand is not None and self._enter(operand):
                assert isinstance(operand, Node)
                path.append(operand)
                positions.append(0)

    def _enter(self, metadata: Metadata) -> bool:
        """List a string or a value. Return whether it is a node that has not been met."""
        if metadata.number >= 0:
            return False
        if isinstance(metadata, Value):
            metadata.value = metadata.value.resolved()
            if is_local(metadata):
                return False
            metadata.value = self._pool.use_if_possible(metadata.value)
            self._program.values.append(metadata)
        elif isinstance(metadata, String):
            self._program.strings.append(metadata)
        metadata.number = 0
        return isinstance(metadata, Node)


def number_values(program: Program, merged: dict[Inst, Inst]) -> None:
    """`merged` pairs each symbol that is not written with the one that stands for it."""
    values = [variable.value for variable in program.variables]
    values.extend([routine.value for routine in program.routines])
    values.extend(program.constants)
    number: i64 = -len(values)
    for value in values:
        value.mark = number
        number += 1
    for gone, owner in merged.items():
        gone.mark = owner.mark
