"""The version of assembly that does not state one: the lowest in which it can be valid."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.values import unpack_string
from spirula.options import OLDEST_VERSION
from spirula.spirv.binary import ends_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.grammar.table import Row

# Extensions that are written against a later version than the first.
_EXTENSION_VERSIONS: Final = {
    "SPV_KHR_vulkan_memory_model": 0x10300,
    "SPV_KHR_workgroup_memory_explicit_layout": 0x10400,
    "SPV_EXT_mesh_shader": 0x10400,
    "SPV_NV_shader_invocation_reorder": 0x10400,
}


class LowestVersion:
    """Is shown each instruction in turn, and the rows of the grammar that it uses."""

    def __init__(self, value_types: dict[int, int]) -> None:
        self.version: i64 = OLDEST_VERSION
        self._value_types = value_types
        self._extensions: set[str] = set()
        # Capabilities come before the extensions that provide them.
        self._waiting: list[Row] | None = []
        self._type_opcodes: dict[int, int] = {}
        self._constants: set[int] = set()
        self._interface: set[int] = set()
        self._read_only: set[int] = set()

    def use(self, row: Row) -> None:
        if row[2] <= self.version:
            return
        if self._waiting is not None:
            self._waiting.append(row)
        elif self._extensions.isdisjoint(row[4]):
            self.version = row[2]

    def see(self, opcode: i64, words: list[int]) -> None:
        if opcode == op.MemoryModel:
            waiting = self._waiting or []
            self._waiting = None
            for row in waiting:
                self.use(row)
        elif opcode == op.Extension:
            name = unpack_string(tuple(words[1:]))
            self._extensions.add(name)
            self.version = max(self.version, _EXTENSION_VERSIONS.get(name, 0))
        elif op.TypeVector <= opcode <= op.TypeStruct:
            self._type_opcodes[words[1]] = opcode
        elif opcodes.is_constant(opcode):
            self._constants.add(words[2])
        elif opcode == op.EntryPoint:
            at = 3
            while not ends_string(words[at]):
                at += 1
            self._interface.update(words[at + 1 :])
        elif opcode == op.Decorate and words[2] == Decoration.NonWritable:
            self._read_only.add(words[1])
        else:
            self.version = max(self.version, self._unstated(opcode, words))

    def _unstated(self, opcode: i64, words: list[int]) -> i64:
        """The version that an instruction needs by rules that the grammar does not give."""
        is_newer = False
        if opcode == op.Variable or opcode == op.UntypedVariableKHR:
            if words[2] in self._interface:
                is_newer = words[3] not in (StorageClass.Input, StorageClass.Output)
            if words[2] in self._read_only:
                is_newer = is_newer or words[3] in (StorageClass.Private, StorageClass.Function)
        elif opcode == op.Select:
            condition = self._type_opcodes.get(self._value_types.get(words[3], 0))
            is_newer = condition is None and words[1] in self._type_opcodes
        elif opcode == op.CopyMemory or opcode == op.CopyMemorySized:
            masks = words[3 if opcode == op.CopyMemory else 4 :]
            # Aligned, MakePointerAvailable and MakePointerVisible each have one parameter.
            is_newer = bool(masks) and len(masks) > 1 + bin(masks[0] & 0x1A).count("1")
        elif opcode == op.GroupNonUniformBroadcast or opcode == op.GroupNonUniformQuadBroadcast:
            return 0 if words[5] in self._constants else 0x10500
        elif opcode == op.ExtInstImport:
            is_non_semantic = unpack_string(tuple(words[2:])).startswith("NonSemantic.")
            if is_non_semantic and "SPV_KHR_non_semantic_info" not in self._extensions:
                return 0x10600
        return 0x10400 if is_newer else 0
