"""The order of a module's instructions."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, is_variable
from spirula.spirv.binary import word_at
from spirula.spirv.validate.listing import Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SECTIONS: Final[list[tuple[int, ...]]] = [
    (op.Capability,),
    (op.Extension,),
    (op.ExtInstImport,),
    (op.MemoryModel,),
    (op.EntryPoint,),
    (op.ExecutionMode, op.ExecutionModeId),
    (op.String, op.Source, op.SourceContinued, op.SourceExtension),
    (op.Name, op.MemberName),
    (op.ModuleProcessed,),
    (
        op.Decorate, op.DecorateId, op.DecorateString, op.MemberDecorate, op.MemberDecorateString,
        op.MemberDecorateIdEXT, op.DecorationGroup, op.GroupDecorate, op.GroupMemberDecorate,
    ),
]  # fmt: skip
_RANKS: Final = {opcode: rank for rank, opcodes in enumerate(_SECTIONS) for opcode in opcodes}
_TYPES: Final = len(_SECTIONS)
_DECLARATIONS: Final = _TYPES + 1
_DEFINITIONS: Final = _TYPES + 2
_DEBUGGING: Final[tuple[int, ...]] = (op.Line, op.NoLine, op.ExtInst, op.ExtInstWithForwardRefsKHR)


def check_sections(listing: Listing) -> None:
    if word_at(listing.decoder.data, 4):
        raise listing.module.source.invalid(0, "the last word of the header is not 0")
    reached = 0
    leader = listing.statements[0]
    is_inside = takes_variables = False
    for statement in listing.statements:
        opcode = statement.op
        if is_inside:
            if is_variable(opcode) and not takes_variables:
                raise listing.invalid(statement, "a variable follows another kind of instruction")
            if opcode not in _DEBUGGING and not is_variable(opcode):
                takes_variables = opcode == op.Label
            is_inside = opcode != op.FunctionEnd
            continue
        rank = _RANKS.get(opcode, _TYPES)
        if opcode == op.Function:
            function = listing.decoder.meaning(statement.words[1])
            is_inside = True
            is_defined = isinstance(function, Function) and not function.is_declaration
            rank = _DEFINITIONS if is_defined else _DECLARATIONS
        elif opcode == op.Nop:
            raise listing.invalid(statement, "OpNop stands outside a function")
        elif opcode in _DEBUGGING:
            rank = max(rank, reached)
        elif opcode >= FIRST_VENDOR_OPCODE and opcode not in _RANKS:
            continue  # Each extension has its own idea of where its instructions stand.
        if rank < reached:
            what = "a function's declaration" if opcode == op.Function else statement.name
            raise listing.invalid(statement, f"{what} must stand before {leader.name}")
        if rank > reached:
            reached, leader = rank, statement
