"""Reading names and decorations, which a module gives before the things that they describe."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration
from spirula.input.limits import MAX_GROUP_DECORATIONS
from spirula.ir.constants import is_constant
from spirula.ir.graph import Block
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, is_variable
from spirula.ir.values import Annotation, Inst, Type
from spirula.spirv.read.decoder import Decoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Annotations:
    def __init__(self, decoder: Decoder) -> None:
        self.names: dict[int, str] = {}
        self.decorations: dict[int, list[Annotation]] = {}
        self._decoder = decoder
        self._member_names: dict[int, dict[int, str]] = {}
        self._member_decorations: dict[int, dict[int, list[Annotation]]] = {}
        self._groups: set[int] = set()
        self._group_decorations = 0
        self._decoded: dict[bytes, Annotation] = {}
        # The first instruction that mentions each id.
        self._positions: dict[int, int] = {}
        # Annotations whose arguments are not yet defined, with the instruction that gathers them.
        self._waiting: list[tuple[Annotation, Inst]] = []

    def read(self) -> bool:
        """Take in the current instruction, if it is a name or a decoration."""
        decoder = self._decoder
        opcode = decoder.opcode
        if opcode == op.Name:
            id = self._target()
            self.names[id] = decoder.string()
        elif opcode == op.MemberName:
            names = self._member_names.setdefault(self._target(), {})
            index = decoder.word()
            names[index] = decoder.string()
        elif opcode in (op.Decorate, op.DecorateId, op.DecorateString):
            self.decorations.setdefault(self._target(), []).append(self._decoration())
        elif opcode in (op.MemberDecorate, op.MemberDecorateString, op.MemberDecorateIdEXT):
            self._member().append(self._decoration())
        elif opcode == op.DecorationGroup:
            self._groups.add(decoder.word())
        elif opcode in (op.GroupDecorate, op.GroupMemberDecorate):
            self._expand_group()
        else:
            return False
        decoder.finish()
        return True

    def annotation(self, kind: str) -> Annotation:
        """The decoration or execution mode that fills the rest of the instruction."""
        decoder = self._decoder
        holder = Inst(op.Nop, decoder.module.types.void, [])
        decoder.operands(holder, [kind])
        annotation = Annotation(holder.literals[0], holder.literals[1:], tuple(holder.args))
        if not decoder.complete(holder):
            self._waiting.append((annotation, holder))
        return annotation

    def _decoration(self) -> Annotation:
        """Producers repeat a few decorations very often, so each is decoded only once."""
        decoder = self._decoder
        key = decoder.data[decoder.at << 2 : decoder.end << 2]
        found = self._decoded.get(key)
        if found is None:
            found = self._decoded[key] = self.annotation("Decoration")
        decoder.at = decoder.end
        return found

    def stride(self, id: i64) -> int:
        for decoration in self.decorations.get(id, []):
            if decoration.kind == Decoration.ArrayStride:
                return decoration.literals[0]
        return 0

    def apply(self) -> None:
        """Hand each name and decoration to its target, now that all ids are defined."""
        for annotation, holder in self._waiting:
            annotation.args = tuple(holder.args)
        for id in self._positions:
            target = self._decoder.meaning(id)
            name = self.names.get(id, "")
            if id in self._member_names or id in self._member_decorations:
                self._apply_to_members(id, target)
            decorations = self.decorations.get(id)
            if decorations is not None and target is not None:
                for decoration in decorations:
                    if not _may_stand_on(decoration, target):
                        raise self._invalid(id, "cannot be that built-in, or have linkage")
            if isinstance(target, Inst):
                target.name = target.name or name
                target.decorations = decorations or target.decorations
            elif isinstance(target, Type):
                target.name = target.name or name
                _decorate_type(target, decorations or [])
            elif isinstance(target, Block):
                target.name = name
            elif id not in self._groups and not self._decoder.is_lenient:
                raise self._invalid(id, "has a name or a decoration, but is never defined")

    def _apply_to_members(self, id: int, target: object) -> None:
        if not isinstance(target, Type) or target.op != op.TypeStruct:
            raise self._invalid(id, "is not a struct, so it has no members to name or decorate")
        target.member_names = self._member_names.get(id, {})
        target.member_decorations = self._member_decorations.get(id, {})
        last = max([*target.member_names, *target.member_decorations])
        if last >= len(target.members):
            raise self._invalid(id, f"has no member {last}")

    def _invalid(self, id: int, fault: str) -> Exception:
        message = f"{self._decoder.spell(id)} {fault}"
        return self._decoder.module.source.invalid(self._positions[id], message)

    def _target(self) -> i64:
        id = self._decoder.word()
        self._positions.setdefault(id, self._decoder.source_pos)
        return id

    def _member(self) -> list[Annotation]:
        members = self._member_decorations.setdefault(self._target(), {})
        return members.setdefault(self._decoder.word(), [])

    def _expand_group(self) -> None:
        decoder = self._decoder
        group = decoder.word()
        if group not in self._groups:
            raise decoder.invalid(f"{decoder.spell(group)} is not a decoration group")
        shared = list(self.decorations.get(group, []))
        while decoder.at < decoder.end:
            self._group_decorations += len(shared)
            if self._group_decorations > MAX_GROUP_DECORATIONS:
                message = f"groups hand out more than {MAX_GROUP_DECORATIONS} decorations"
                raise decoder.unsupported(message, "leave out those that repeat")
            if decoder.opcode == op.GroupMemberDecorate:
                self._member().extend(shared)
                continue
            id = self._target()
            if id in self._groups:
                raise decoder.invalid("a decoration group cannot be applied to a group")
            if shared:
                self.decorations.setdefault(id, []).extend(shared)


def _may_stand_on(decoration: Annotation, target: object) -> bool:
    """Passes take whatever has one of these two for a symbol, or for the workgroup's size."""
    kind = decoration.kind
    if kind != Decoration.BuiltIn and kind != Decoration.LinkageAttributes:
        return True
    if not isinstance(target, Inst):
        return False
    is_function = target.op == op.Function and kind == Decoration.LinkageAttributes
    is_size = is_constant(target) and decoration.literals == (BuiltIn.WorkgroupSize,)
    is_size = is_size and target.type.lanes == 3 and target.type.scalar.op == op.TypeInt
    return is_function or is_size or is_variable(target.op) or target.op >= FIRST_VENDOR_OPCODE


def _decorate_type(type: Type, decorations: list[Annotation]) -> None:
    for decoration in decorations:
        # Several ids may stand for one interned type, which has its stride already.
        if type.op == op.TypeStruct or type.decoration(decoration.kind) is None:
            if type.decorations is None:
                type.decorations = []
            type.decorations.append(decoration)
