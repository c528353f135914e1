"""Metadata, decoded only when asked for, and what it means on an instruction."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, LoopControl, MemoryAccess
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, pack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

LOOP: Final = "llvm.loop"
NONTEMPORAL: Final = "nontemporal"
DECORATIONS: Final = "spirv.Decorations"
# The readers pass over every other kind of attachment to an instruction.
INSTRUCTION_KINDS: Final = (LOOP, NONTEMPORAL, DECORATIONS)

_LOOP_CONTROLS: Final = {
    "llvm.loop.unroll.enable": LoopControl.Unroll,
    "llvm.loop.unroll.full": LoopControl.Unroll,
    "llvm.loop.unroll.disable": LoopControl.DontUnroll,
    "llvm.loop.ivdep.enable": LoopControl.DependencyInfinite,
}
_COUNTED_LOOP_CONTROLS: Final = {
    "llvm.loop.ivdep.safelen": LoopControl.DependencyLength,
    "llvm.loop.unroll.count": LoopControl.PartialCount,
}
# fmt: off
_POINTER_DECORATIONS: Final = (
    Decoration.Restrict, Decoration.Aliased, Decoration.Volatile, Decoration.Coherent,
    Decoration.NonWritable, Decoration.NonReadable, Decoration.Alignment, Decoration.MaxByteOffset,
)
_OPERATION_DECORATIONS: Final = (
    Decoration.SaturatedConversion, Decoration.FPRoundingMode, Decoration.FPFastMathMode,
    Decoration.NoContraction, Decoration.NoSignedWrap, Decoration.NoUnsignedWrap,
)
_TYPE_DECORATIONS: Final = (
    Decoration.Block, Decoration.BufferBlock, Decoration.RowMajor, Decoration.ColMajor,
    Decoration.ArrayStride, Decoration.MatrixStride, Decoration.CPacked, Decoration.Offset,
)
# fmt: on
_CACHE_CONTROLS: Final = (Decoration.CacheControlLoadINTEL, Decoration.CacheControlStoreINTEL)


class Node:
    """A metadata node. Each reader has a subclass that knows where it lies in the input."""

    def __init__(self) -> None:
        self._operands: list[Node | Inst | str | None] | None = None

    def decode(self) -> list[Node | Inst | str | None]:
        """The operands of a tuple. A specialized node, such as `!DILocation`, gives none."""
        raise NotImplementedError

    def operands(self) -> list[Node | Inst | str | None]:
        if self._operands is None:
            self._operands = self.decode()
        return self._operands

    def nodes(self) -> list[Node]:
        return [operand for operand in self.operands() if isinstance(operand, Node)]

    def strings(self) -> list[str]:
        return [operand for operand in self.operands() if isinstance(operand, str)]

    def values(self) -> list[Inst]:
        return [operand for operand in self.operands() if isinstance(operand, Inst)]

    def words(self) -> list[int]:
        """The low 32 bits of each operand that is a number."""
        numbers = [known_bits(value) for value in self.values()]
        return [number & 0xFFFFFFFF for number in numbers if number is not None]


def attach(module: Module, kind: str, node: Node, inst: Inst, block: Block) -> None:
    """Apply an attachment of one of `INSTRUCTION_KINDS` to `inst`, which stands in `block`."""
    if kind == LOOP:
        if inst is block.terminator and block.targets:
            block.loop_hint = _loop_hint(node)
    elif kind == NONTEMPORAL:
        if inst.op == op.Load or inst.op == op.Store:
            inst.literals = (inst.literals[0] | MemoryAccess.Nontemporal, inst.literals[1])
    elif inst.type.op != op.TypeVoid:
        decorate(module, inst, node)


def _loop_hint(loop: Node) -> tuple[int, ...]:
    mask = 0
    counts: dict[int, int] = {}
    for hint in loop.nodes():
        name = "".join(hint.strings()[:1])
        mask |= _LOOP_CONTROLS.get(name, 0)
        if name in _COUNTED_LOOP_CONTROLS and hint.words():
            control = _COUNTED_LOOP_CONTROLS[name]
            count = hint.words()[0]
            if control == LoopControl.PartialCount and count == 1:
                mask |= LoopControl.DontUnroll
            elif count:
                mask |= control
                counts[control] = count
    return (mask, *[counts[control] for control in sorted(counts)]) if mask else ()


def decorate(module: Module, target: Inst, decorations: Node) -> None:
    """Apply a list of decorations, each a number and its operands."""
    for node in decorations.nodes():
        new = annotation(module, target, "Decoration", node.operands())
        if not _can_decorate(new.kind, target):
            from spirula.ir.printer import enumerant_name

            name = enumerant_name("Decoration", new.kind)
            module.warn(target, f"the decoration {name} means nothing here, and is dropped")
            continue
        earlier = target.decoration(new.kind)
        if new.kind in _CACHE_CONTROLS and earlier and earlier.literals != new.literals:
            message = f"the cache control hint for level {new.literals[0]} is dropped"
            module.warn(target, message, "spirv-val allows one for loads and one for stores")
            continue
        if new.kind in (Decoration.LinkageAttributes, Decoration.Alignment):
            target.undecorate(new.kind)
        target.decorations = with_annotation(target.decorations or [], new)


def _can_decorate(kind: int, target: Inst) -> bool:
    is_symbol = target.op == op.Function or target.op == op.UntypedVariableKHR
    if kind in _POINTER_DECORATIONS:
        return target.type.is_pointer
    if kind in _OPERATION_DECORATIONS:
        return not is_symbol and target.op != op.FunctionParameter
    if kind in (Decoration.LinkageAttributes, Decoration.Constant, Decoration.BuiltIn):
        return is_symbol
    return kind not in _TYPE_DECORATIONS


def with_annotation(annotations: list[Annotation], new: Annotation) -> list[Annotation]:
    """`annotations` and `new`, unless that is among them."""
    for old in annotations:
        if old.kind == new.kind and old.literals == new.literals and old.args == new.args:
            return annotations
    return [*annotations, new]


def annotation(
    module: Module, target: Inst, kind: str, operands: list[Node | Inst | str | None]
) -> Annotation:
    """A Decoration or an ExecutionMode from its number and operands, checked by the grammar."""
    from spirula.grammar.operands import ENUMERANTS

    number = _word(operands[0]) if operands else None
    if number is None or number not in ENUMERANTS[kind]:
        message = f"metadata asks for an unknown {kind}" + (f", {number}" if number else "")
        raise module.source.unsupported(target.place, message, "remove it from the metadata")
    name, shape = ENUMERANTS[kind][number][:2]
    expected = shape.split()
    if shape.endswith("*"):
        expected = [shape[:-1]] * (len(operands) - 1)
    literals: list[int] = []
    args: list[Inst] = []
    fitting = 0
    for operand_kind, operand in zip(expected, operands[1:], strict=False):
        word = _word(operand)
        if operand_kind == "LiteralString" and isinstance(operand, str):
            literals.extend(pack_string(operand))
        elif operand_kind.startswith("Id") and isinstance(operand, Inst) and word is not None:
            args.append(operand)
        elif operand_kind != "LiteralString" and word is not None:
            literals.append(word)
        else:
            break
        fitting += 1
    if fitting != len(expected) or fitting != len(operands) - 1:
        message = f"metadata gives the {kind} {name} the wrong operands"
        raise module.source.invalid(target.place, message, f"it takes: {shape or 'none'}")
    return Annotation(number, tuple(literals), tuple(args))


def _word(operand: Node | Inst | str | None) -> int | None:
    bits = known_bits(operand) if isinstance(operand, Inst) else None
    return None if bits is None else bits & 0xFFFFFFFF
