"""Construction of instructions, with the folding that keeps lowered code short."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Inst, Location, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Builder:
    """Appends instructions to `out`, each at the source position of the one that it replaces.

    A pass that expands instructions sets `out` to a new list, and for each old instruction either
    appends it or calls `replacing` and builds; then it puts the new list in the block.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self.types = module.types
        self.constants = module.constants
        self.out: list[Inst] = []
        self.source_pos: i64 = 0
        self.location: Location | None = None

    def replacing(self, inst: Inst) -> None:
        self.source_pos = inst.source_pos
        self.location = inst.location

    def make(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...] = ()
    ) -> Inst:
        """An instruction that stands nowhere yet."""
        inst = Inst(opcode, type, args, literals)
        inst.source_pos = self.source_pos
        inst.location = self.location
        return inst

    def emit(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...] = ()
    ) -> Inst:
        inst = self.make(opcode, type, args, literals)
        self.out.append(inst)
        return inst

    def u32(self, value: int) -> Inst:
        return self.constants.number(self.types.u32, value)

    def like(self, value: Inst, bits: int) -> Inst:
        """The constant `bits` in the type of `value`."""
        return self.constants.number(value.type, bits)

    def unary(self, opcode: i64, value: Inst) -> Inst:
        return self.emit(opcode, value.type, [value])

    def binary(self, opcode: i64, left: Inst, right: Inst) -> Inst:
        """An operation whose result has the type of `left`."""
        second = known_bits(right)
        if second is not None:
            first = known_bits(left)
            width = left.type.scalar.width
            # What an oversized shift gives is left to the target.
            if first is not None and (second < width or not opcodes.is_shift(opcode)):
                from spirula.ir.fold import fold_arithmetic

                folded = fold_arithmetic(opcode, first, second, width)
                if folded is not None:
                    return self.like(left, folded)
            if second == right_identity(opcode, width):
                return left
        elif (
            opcode in (op.IAdd, op.BitwiseOr) and known_bits(left) == 0 and left.type is right.type
        ):
            return right
        return self.emit(opcode, left.type, [left, right])

    def binary_by(self, opcode: i64, left: Inst, right: int) -> Inst:
        """`binary` with a constant on the right."""
        return self.binary(opcode, left, self.like(left, right))

    def compare(self, opcode: i64, left: Inst, right: Inst) -> Inst:
        return self.emit(
            opcode, self.types.shaped_like(left.type, self.types.boolean), [left, right]
        )

    def select(self, condition: Inst, if_true: Inst, if_false: Inst) -> Inst:
        known = known_bits(condition)
        if known is not None or if_true is if_false:
            return if_true if known else if_false
        if condition.type.lanes != if_true.type.lanes:
            # SPIR-V before 1.4 wants a condition for each lane.
            condition = self.splat(condition, if_true.type.lanes)
        return self.emit(op.Select, if_true.type, [condition, if_true, if_false])

    def splat(self, scalar: Inst, lanes: int) -> Inst:
        if lanes == 1:
            return scalar
        return self.construct(self.types.vector(scalar.type, lanes), [scalar] * lanes)

    def construct(self, type: Type, parts: list[Inst]) -> Inst:
        is_whole = type.op != op.TypeVector or len(parts) == type.count
        if is_whole and all(opcodes.is_fixed_constant(part.op) for part in parts):
            return self.constants.composite(type, parts)
        return self.emit(op.CompositeConstruct, type, parts)

    def extract(self, composite: Inst, index: int) -> Inst:
        known = self.constants.part(composite, index)
        if known is not None:
            return known
        type = composite.type
        if composite.op == op.CompositeConstruct and (
            type.op != op.TypeVector or len(composite.args) == type.count
        ):
            return composite.args[index]
        return self.emit(op.CompositeExtract, type.member(index), [composite], (index,))

    def bitcast(self, value: Inst, type: Type) -> Inst:
        if value.type is type:
            return value
        known = known_bits(value)
        if known is not None and type.scalar.width == value.type.scalar.width:
            return self.constants.number(type, known)
        return self.emit(op.Bitcast, type, [value])

    def resize(self, value: Inst, type: Type, signed: bool = False) -> Inst:
        """An integer, cut or extended to the width of `type`."""
        width = value.type.scalar.width
        if width == type.scalar.width:
            return self.bitcast(value, type)
        known = known_bits(value)
        if known is not None:
            return self.constants.number(type, sign_extended(known, width) if signed else known)
        return self.emit(op.SConvert if signed else op.UConvert, type, [value])

    def load(self, pointer: Inst) -> Inst:
        """A load through a typed pointer."""
        return self.emit(op.Load, pointer.type.element, [pointer])

    def store(self, pointer: Inst, value: Inst) -> Inst:
        return self.emit(op.Store, self.types.void, [pointer, value])

    def new_block(self, name: str) -> Block:
        """A block that is in no function yet, and ends in `op.Unreachable`."""
        return Block(name, self.make(op.Unreachable, self.types.void, []))

    def branch(self, block: Block, target: Block) -> None:
        block.terminator = self.make(op.Branch, self.types.void, [])
        block.targets = [target]

    def branch_if(self, block: Block, condition: Inst, if_true: Block, if_false: Block) -> None:
        block.terminator = self.make(op.BranchConditional, self.types.void, [condition])
        block.targets = [if_true, if_false]


def right_identity(opcode: i64, width: int) -> int:
    """The right operand that leaves the left one unchanged, or -1."""
    if opcode in (op.IMul, op.UDiv):
        return 1
    if opcode == op.BitwiseAnd:
        return (1 << width) - 1
    if opcode in (op.IAdd, op.ISub, op.BitwiseOr, op.BitwiseXor) or opcodes.is_shift(opcode):
        return 0
    return -1
