"""Readable names for the ids in a disassembly, in the manner of spirv-dis."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.grammar.operands import ENUMERANTS
from spirula.ir import opcodes
from spirula.ir.values import unpack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_SIMPLE: Final = {
    op.TypeVoid: "void",
    op.TypeBool: "bool",
    op.TypeSampler: "sampler",
    op.TypeEvent: "Event",
    op.TypeDeviceEvent: "DeviceEvent",
    op.TypeReserveId: "ReserveId",
    op.TypeQueue: "Queue",
}
_INTEGERS: Final = {8: "char", 16: "short", 32: "int", 64: "long"}
_FLOATS: Final = {16: "half", 32: "float", 64: "double"}
# Names are built from other names, so without a limit they could grow with the module.
_MAX_LENGTH: Final = 200


class FriendlyNames:
    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        # Each name in use, with the next suffix to try for it.
        self._taken: dict[str, int] = {}

    def of(self, id: int) -> str:
        return self._names.get(id) or str(id)

    def see(self, opcode: i64, words: list[int], last_operand: str) -> None:
        """Take a name from an instruction that has all its operands. The first for an id stays."""
        if opcode == op.Name:
            self._give(words[1], unpack_string(tuple(words[2:])))
        elif opcode == op.Decorate and words[2] == Decoration.BuiltIn:
            self._give(words[1], f"gl_{last_operand}")
        elif opcode == op.ConstantTrue or opcode == op.ConstantFalse:
            self._give(words[2], "true" if opcode == op.ConstantTrue else "false")
        elif opcode == op.Constant:
            self._give(words[2], f"{self.of(words[1])}_{last_operand.replace('-', 'n')}")
        elif opcodes.is_core_type(opcode):
            self._give(words[1], self._type_name(opcode, words))

    def _type_name(self, opcode: i64, words: list[int]) -> str:
        if opcode == op.TypeInt:
            if words[2] in _INTEGERS:
                return ("" if words[3] else "u") + _INTEGERS[words[2]]
            return f"{'i' if words[3] else 'u'}{words[2]}"
        if opcode == op.TypeFloat:
            return _FLOATS.get(words[2], "") if len(words) == 3 else f"fp{words[2]}"
        if opcode == op.TypeVector or opcode == op.TypeMatrix:
            return f"{'v' if opcode == op.TypeVector else 'mat'}{words[3]}{self.of(words[2])}"
        if opcode == op.TypeArray:
            return f"_arr_{self.of(words[2])}_{self.of(words[3])}"
        if opcode == op.TypeRuntimeArray:
            return f"_runtimearr_{self.of(words[2])}"
        if opcode == op.TypePointer:
            return f"_ptr_{ENUMERANTS['StorageClass'][words[2]][0]}_{self.of(words[3])}"
        return f"_struct_{words[1]}" if opcode == op.TypeStruct else _SIMPLE.get(opcode, "")

    def _give(self, id: int, wish: str) -> None:
        if not wish or id in self._names:
            return
        stem = "".join([c if c.isascii() and c.isalnum() else "_" for c in wish[:_MAX_LENGTH]])
        if stem[0].isdigit():  # It would be taken for a numeric id.
            stem = "_" + stem
        name = stem
        while name in self._taken:
            name = f"{stem}_{self._taken[stem]}"
            self._taken[stem] += 1
        self._taken[name] = 0
        self._names[id] = name
