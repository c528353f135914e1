"""Store merging, and its like for loads: narrow accesses of a block to one word become one access.

Stores sink to the last of them, and loads rise to the first. None passes an access that may reach
its bytes, or anything by which invocations order their accesses, so only a data race in the kernel
could tell. A merged access has just the bytes of its members: those of a word that they leave out
may be other invocations', and are treated as they are for any narrow access.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import HALF_BITS, Inst
from spirula.passes.common.chains import accessed_type, may_alias
from spirula.passes.common.words import WHOLE_WORD, from_words, to_words
from spirula.passes.numbers.support import Support
from spirula.passes.to_compute.memory.addresses import Access
from spirula.passes.to_compute.memory.offsets import MAX_UNIT, Offset
from spirula.passes.to_compute.memory.roots import Root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# These two keep the time linear.
_MOST_OPEN_WORDS: Final = 32
_DEEPEST_COMPARISON: Final = 4


def merge_narrow_accesses(module: Module, accesses: dict[Inst, Access]) -> None:
    merger = _Merger(module, accesses)
    for function in callees_first(module):
        if not any(merger.is_seen_by_callers(inst) for inst in function.instructions()):
            merger.harmless.add(function)
        for block in function.blocks:
            merger.merge(block)


class _Word:
    """Loads, or stores, that are to become one."""

    def __init__(self, access: Access, is_stored: bool) -> None:
        self.root = access.root
        self.offset = access.offset.plus(-access.offset.byte_in_word)
        self.is_stored = is_stored
        self.members: list[Inst] = []
        # The bits that the members have, and those that no load may take from the first.
        self.mask = 0
        self.stale = 0
        self.parts: dict[int, Inst] = {}


class _Merger:
    def __init__(self, module: Module, accesses: dict[Inst, Access]) -> None:
        self._build = Builder(module)
        self._accesses = accesses
        self._support = Support(module.target.features)
        # A host may pass one buffer twice, though not in WebGPU if it is written.
        self._has_aliases = module.target.kind == "vulkan"
        # The functions that an access may be moved past.
        self.harmless: set[Inst] = set()
        # The words that may get more members.
        self._open: list[_Word] = []

    def is_seen_by_callers(self, inst: Inst) -> bool:
        access = self._accesses.get(inst)
        if access is None or self._is_ordering(inst):
            return self._is_ordering(inst)
        return not access.root.is_table and access.root.function is None

    def merge(self, block: Block) -> None:
        self._open = []
        words: dict[Inst, _Word] = {}
        for inst in block.body:
            if self._is_ordering(inst):
                self._open = []
            elif inst in self._accesses:
                self._visit(inst, self._accesses[inst], words)
        build = self._build
        build.out = []
        for inst in block.body:
            word = words.get(inst)
            if word is None or len(word.members) == 1:
                build.out.append(inst)
            else:
                self._replace(inst, word)
        block.body = build.out

    def _is_ordering(self, inst: Inst) -> bool:
        opcode = inst.op
        if opcode == op.FunctionCall:
            return inst.args[0] not in self.harmless
        if opcode == op.Load or opcode == op.Store:
            access = self._accesses.get(inst)
            if access is not None and access.root.origin.decoration(Decoration.Volatile):
                return True
            return is_volatile(inst)
        return (
            opcodes.writes_memory(opcode)
            or opcodes.is_atomic(opcode)
            or opcodes.is_convergent(opcode)
        )

    def _visit(self, inst: Inst, access: Access, words: dict[Inst, _Word]) -> None:
        is_store, type = inst.op == op.Store, accessed_type(inst)
        size = type.lanes * type.scalar.width // 8 or self._build.types.size(type)
        byte = access.offset.byte_in_word
        mask = (1 << 8 * size) - 1 << 8 * byte if 0 <= byte <= 4 - size else WHOLE_WORD
        kept: list[_Word] = []
        for word in self._open:
            if self._may_overlap(word, access, size):
                if word.is_stored and word.mask & mask:
                    continue
                if is_store and not word.is_stored:
                    word.stale |= mask
            kept.append(word)
        self._open = kept[-_MOST_OPEN_WORDS:]
        if mask != WHOLE_WORD and self._is_lacking(inst):
            word = words[inst] = self._word_for(access, is_store, mask)
            word.members.append(inst)
            word.mask |= mask

    def _is_lacking(self, inst: Inst) -> bool:
        """Whether it is of narrow numbers that the target cannot hold as they are."""
        types, scalar = self._build.types, accessed_type(inst).scalar
        if scalar.width not in (8, 16) or self._support.has(types.u8):
            return False
        if inst.flags & HALF_BITS and self._support.has(types.floating(16)):
            return False
        return not (self._support.has(scalar) or self._support.has(types.integer(scalar.width)))

    def _word_for(self, access: Access, is_store: bool, mask: int) -> _Word:
        for word in self._open:
            if word.is_stored == is_store and word.root is access.root and not word.stale & mask:
                distance = _distance(word.offset, access.offset)
                if distance is not None and 0 <= distance < 4:
                    return word
        new = _Word(access, is_store)
        for word in [] if is_store else self._open:
            # These stores may yet sink below the load.
            if word.is_stored and self._may_overlap(word, access, 1):
                new.stale |= word.mask
        self._open.append(new)
        return new

    def _may_overlap(self, word: _Word, access: Access, size: int) -> bool:
        """Buffers start at words, so a byte has the same place in its word in each of them."""
        if word.root is not access.root:
            return self._has_aliases and _is_aliasable(word.root) and _is_aliasable(access.root)
        distance = _distance(word.offset, access.offset)
        return distance is None or -size < distance < 4

    def _replace(self, inst: Inst, word: _Word) -> None:
        build, types = self._build, self._build.types
        build.replacing(inst)
        byte = self._accesses.pop(inst).offset.byte_in_word
        merged = Access(word.root, word.offset, MAX_UNIT, word.mask)
        if word.is_stored:
            to_words(build, inst.args[1].resolved(), byte, word.parts)
            if inst is word.members[-1]:
                store = build.emit(op.Store, types.void, [inst.args[0], word.parts[0]])
                self._accesses[store] = merged
            return
        if inst is word.members[0]:
            word.parts[0] = build.emit(op.Load, types.u32, [inst.args[0]])
            self._accesses[word.parts[0]] = merged
        inst.forward = from_words(build, inst.type, byte, word.parts)
        inst.forward.name = inst.name


def _is_aliasable(root: Root) -> bool:
    return root.is_argument and root.space == StorageClass.CrossWorkgroup and may_alias(root.origin)


def _distance(start: Offset, end: Offset) -> int | None:
    """In bytes, if it is constant."""
    if start.scale != end.scale:
        return None
    if start.index and end.index and not _is_same(start.index, end.index, _DEEPEST_COMPARISON):
        return None
    return (end.constant - start.constant + (1 << 31) & WHOLE_WORD) - (1 << 31)


def _is_same(first: Inst, second: Inst, depth: int) -> bool:
    """Code that was not optimized computes an index anew for each access."""
    first, second = first.resolved(), second.resolved()
    if first is second:
        return True
    if depth == 0 or first.op != second.op or first.type is not second.type:
        return False
    if not opcodes.is_computation(first.op) or first.decorations != second.decorations:
        return False
    return all(_is_same(arg, second.args[at], depth - 1) for at, arg in enumerate(first.args))
