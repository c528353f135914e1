"""Reading a module that may be faulty, and putting repaired functions back into its words."""

from __future__ import annotations

from spirula.errors import Diagnostic
from spirula.grammar import op
from spirula.input.source import Source
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.target import Target
from spirula.ir.values import Inst, Type
from spirula.spirv.binary import HEADER_WORDS, to_bytes, unpack_words
from spirula.spirv.read.reader import Reader
from spirula.spirv.write.annotations import AnnotationWriter
from spirula.spirv.write.encoder import Encoder
from spirula.spirv.write.functions import FunctionWriter
from spirula.spirv.write.requirements import Requirements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UP_TO_NAMES: Final = (
    op.Capability, op.Extension, op.ExtInstImport, op.MemoryModel, op.EntryPoint, op.ExecutionMode,
    op.ExecutionModeId, op.String, op.Source, op.SourceContinued, op.SourceExtension, op.Name,
    op.MemberName,
)  # fmt: skip
_UP_TO_DECORATIONS: Final = (
    op.ModuleProcessed, op.Decorate, op.DecorateId, op.DecorateString, op.MemberDecorate,
    op.MemberDecorateString, op.MemberDecorateIdEXT, op.DecorationGroup, op.GroupDecorate,
    op.GroupMemberDecorate,
)  # fmt: skip


def read_for_repair(source: Source) -> Original:
    """Read either form, letting through faults of layout and all that the grammar lacks."""
    reader = Reader(source, source.is_text)
    reader.decoder.is_lenient = True
    module = reader.read()
    reader.name_by_spelling()
    return Original(module, reader)


class Original:
    """A module with its faults of layout and its words. It can be `rewritten` once."""

    def __init__(self, module: Module, reader: Reader) -> None:
        self.module = module
        self.faults: list[Fault] = reader.faults
        # The warnings of `check_conformance`, of what is past a universal limit.
        self.excess: list[Diagnostic] = []
        self._decoder = reader.decoder
        self._words = unpack_words(reader.decoder.data)
        self._extents = reader.extents
        self._ids = {function: _defined_ids(function) for function in module.functions}

    def check_conformance(self, for_vulkan: bool = False) -> None:
        """Refuse what is invalid apart from control flow. Call this before any change."""
        from spirula.spirv.validate.conformance import check_conformance

        earlier = len(self.module.diagnostics)
        check_conformance(self._decoder, for_vulkan)
        self.excess = self.module.diagnostics[earlier:]

    def rewritten(self, functions: list[Function]) -> bytes:
        """The input as a little-endian binary, with just these functions written anew."""
        words = self._words
        if not functions:
            return self._decoder.data
        needs = Requirements(self.module, Target("spirv"))
        needs.is_lenient = True
        encoder = Encoder(needs)
        undefined = self._undefined_in(functions)
        replaced = self._adopt_all_but(functions, encoder)
        bodies: dict[Function, bytes] = {}
        for function in functions:
            writer = FunctionWriter(encoder)
            function.location = None  # The OpLine that stands before it is kept.
            writer.write(function)
            bodies[function] = writer.code.to_bytes()
        annotations = AnnotationWriter(encoder)
        annotations.write_from(words[3])
        encoder.check_promises()
        vanished = {id for id in replaced if not encoder.is_defined(id)}
        at = self._extents[self.module.functions[0]][0]
        pieces = [to_bytes([*words[:3], self.module.bound, words[4]])]
        pieces += self._globals(at, vanished, annotations)
        pieces += [to_bytes(undefined), encoder.declarations.to_bytes()]
        for function, (start, end) in self._extents.items():
            if function in bodies:
                pieces += [to_bytes(words[at:start]), bodies[function]]
                at = end
        pieces.append(to_bytes(words[at:]))
        return b"".join(pieces)

    def _instructions(self, start: int, end: int) -> list[list[int]]:
        found = []
        while start < end:
            found.append(self._words[start : start + (self._words[start] >> 16)])
            start += len(found[-1])
        return found

    def _undefined_in(self, functions: list[Function]) -> list[int]:
        """The words of their OpUndefs. These become global, as the IR has them in no block."""
        words: list[int] = []
        for function in functions:
            start, end = self._extents[function]
            for instruction in self._instructions(start, end):
                if instruction[0] & 0xFFFF == op.Undef:
                    words += instruction
                    value = self._decoder.meaning(instruction[2])
                    if isinstance(value, Inst):
                        value.id = value.id or instruction[2]
        return words

    def _adopt_all_but(self, functions: list[Function], encoder: Encoder) -> set[int]:
        """Tell the encoder of all that stays as it is, and return the ids of the rest."""
        replaced: set[int] = set()
        for function in functions:
            replaced.update(self._ids[function])
        for id in range(int(self._decoder.id_limit())):
            meaning = self._decoder.meaning(id)
            if isinstance(meaning, (Inst, Type, Block)) and id not in replaced:
                encoder.adopt(id, meaning)
        encoder.set_ids = {first: id for id, first in self._decoder.inline_sets.items()}
        return replaced

    def _globals(self, end: int, vanished: set[int], added: AnnotationWriter) -> list[bytes]:
        """All from the header to `end`, with names and decorations taken out and put in."""
        kept: list[int] = []
        names_end = decorations_end = 0
        for instruction in self._instructions(HEADER_WORDS, end):
            opcode = instruction[0] & 0xFFFF
            if opcode == op.GroupDecorate:
                targets = [id for id in instruction[2:] if id not in vanished]
                kept += [opcode | (len(targets) + 2) << 16, instruction[1], *targets]
            elif not (_annotates_a_value(opcode) and instruction[1] in vanished):
                kept += instruction
            if opcode in _UP_TO_NAMES:
                names_end = decorations_end = len(kept)
            elif opcode in _UP_TO_DECORATIONS:
                decorations_end = len(kept)
        return [
            to_bytes(kept[:names_end]),
            added.names.to_bytes(),
            to_bytes(kept[names_end:decorations_end]),
            added.decorations.to_bytes(),
            to_bytes(kept[decorations_end:]),
        ]


def _defined_ids(function: Function) -> list[int]:
    ids: list[int] = [function.id]
    ids += [block.id for block in function.blocks]
    ids += [inst.id for inst in function.parameters + function.instructions() if inst.id]
    return ids


def _annotates_a_value(opcode: int) -> bool:
    return opcode in (op.Name, op.Decorate, op.DecorateId, op.DecorateString)
