"""`freeze` stops poison. Core SPIR-V has none, and drivers bring LLVM's poison back.

So whatever a frozen value is computed from is made to give a value for all operands: each
operation that could give poison loses its promise, or gets an operand that is in range.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    Capability,
    Decoration,
    ExecutionMode,
    FPFastMathMode,
    StorageClass,
)
from spirula.ir.addresses import origin
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.images import is_handle
from spirula.ir.module import Module
from spirula.ir.values import (
    NO_SIGNED_WRAP,
    NO_UNSIGNED_WRAP,
    Annotation,
    Inst,
    Type,
    find_annotation,
    is_variable,
)
from spirula.passes.common.volatile import make_volatile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_POISONING_FLAGS: Final = (
    NO_SIGNED_WRAP | NO_UNSIGNED_WRAP
    | FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.Fast
)  # fmt: skip
_POISONING_DECORATIONS: Final = (
    Decoration.NoSignedWrap, Decoration.NoUnsignedWrap, Decoration.FPFastMathMode,
)  # fmt: skip
# Each has an operand with a limited range.
_PARTIAL: Final = (
    op.ShiftLeftLogical, op.ShiftRightLogical, op.ShiftRightArithmetic, op.ConvertFToS,
    op.ConvertFToU, op.VectorExtractDynamic, op.VectorInsertDynamic,
)  # fmt: skip
_EXTENSION: Final = "SPV_KHR_poison_freeze"
_UNDEFINED_LANE: Final = 0xFFFFFFFF
_LARGEST_FLOATS: Final = {16: 65504.0, 32: 3.4028234663852886e38, 64: 1.7976931348623157e308}


def remove_freezes(module: Module) -> Freezes:
    """Before builtins are lowered, so that they see through."""
    freezes = Freezes(module)
    freezes.remove()
    return freezes


def define_frozen_values(freezes: Freezes) -> None:
    """After builtins are lowered."""
    freezes.define()


def _is_plain(type: Type) -> bool:
    """Whether no later pass changes it."""
    return (
        type.scalar.width in (1, 8, 16, 32, 64)
        and type.lanes in (1, 2, 3, 4, 8, 16)
        and (type.count != 1)
    )


class Freezes(Builder):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._pending: list[Inst] = []
        self._defined: dict[Inst, Inst] = {}
        # The instructions whose operand arrives at a parameter, a call or a load, by the
        # parameter, the function or the type. Each comes with the position of that operand.
        self._feeders: dict[object, list[tuple[Inst, int]]] = {}

    def remove(self) -> None:
        module = self.module
        module.capabilities.remove(Capability.PoisonFreezeKHR)
        has_freeze = not module.target.runs_shaders and _EXTENSION in module.target.extensions
        if has_freeze:
            for entry in module.entry_points:
                if find_annotation(entry.modes, ExecutionMode.ArithmeticPoisonKHR) is None:
                    entry.modes.append(Annotation(ExecutionMode.ArithmeticPoisonKHR))
        for function in self.module.functions:
            count = len(self._pending)
            for block in function.blocks:
                freezes = [
                    inst
                    for inst in block.body
                    if inst.op == op.FreezeKHR and not (has_freeze and _is_plain(inst.type))
                ]
                for inst in freezes:
                    value = inst.args[0].resolved()
                    # Only unreachable code can freeze its own result.
                    value = self.constants.undefined(inst.type) if value is inst else value
                    inst.forward = self._without_undefined(value)
                if freezes:
                    self._pending.extend(freezes)
                    block.body = [
                        i for i in block.body if i.op != op.FreezeKHR or i.forward is None
                    ]
            if len(self._pending) > count:
                function.follow_forwards()

    def define(self) -> None:
        self._find_feeders()
        seen: set[Inst] = set()
        while self._pending:
            value = self._pending.pop().resolved()
            if value not in seen and not is_constant(value) and value.op != op.Function:
                seen.add(value)
                self._follow(value)
        partial = {inst for inst in seen if inst.op in _PARTIAL}
        for function in self.module.functions if partial else []:
            for block in function.blocks:
                self.out = []
                for inst in block.body:
                    if inst in partial:
                        self._keep_in_range(inst)
                    self.out.append(inst)
                block.body = self.out

    def _find_feeders(self) -> None:
        parameters: dict[Inst, list[Inst]] = {f: f.parameters for f in self.module.functions}
        for function in self.module.functions:
            for inst in function.instructions():
                if inst.op == op.Store:
                    self._feeders.setdefault(inst.args[1].type, []).append((inst, 1))
                elif inst.op == op.ReturnValue:
                    self._feeders.setdefault(function, []).append((inst, 0))
                elif inst.op == op.FunctionCall:
                    for position, parameter in enumerate(parameters.get(inst.args[0], [])):
                        self._feeders.setdefault(parameter, []).append((inst, position + 1))

    def _follow(self, inst: Inst) -> None:
        if inst.op == op.FunctionParameter:
            self._follow_feeders(inst)
        elif inst.op == op.Load:
            self._follow_load(inst)
        elif not is_variable(inst) and inst.op != op.FreezeKHR:
            _drop_promises(inst)
            if inst.op == op.FunctionCall:
                self._follow_feeders(inst.args[0])
            for position in range(len(inst.args)):
                self._follow_operand(inst, position)

    def _follow_load(self, load: Inst) -> None:
        """Private memory may never have been written. A driver must not look into it."""
        if StorageClass.Function in (load.args[0].type.space, origin(load.args[0]).type.space):
            make_volatile(load)
        if load.args[0].type.space not in (StorageClass.Input, StorageClass.UniformConstant):
            self._follow_feeders(load.type)

    def _follow_feeders(self, key: Inst | Type) -> None:
        for inst, position in self._feeders.pop(key, []):
            self._follow_operand(inst, position)

    def _follow_operand(self, inst: Inst, position: int) -> None:
        inst.args[position] = self._without_undefined(inst.args[position])
        self._pending.append(inst.args[position])

    def _without_undefined(self, value: Inst) -> Inst:
        if value.op == op.Undef and not is_handle(value.type):
            return self.constants.zero(value.type)
        if value.op != op.ConstantComposite:
            return value
        if value not in self._defined:
            parts = [self._without_undefined(part) for part in value.args]
            self._defined[value] = self.constants.composite(value.type, parts)
        return self._defined[value]

    def _keep_in_range(self, inst: Inst) -> None:
        self.replacing(inst)
        args = inst.args
        if inst.op == op.ConvertFToS or inst.op == op.ConvertFToU:
            if inst.decoration(Decoration.SaturatedConversion) is None:
                args[0] = self._convertible(args[0], inst.type, inst.op == op.ConvertFToS)
        elif inst.op == op.VectorExtractDynamic or inst.op == op.VectorInsertDynamic:
            args[-1] = self._below(args[-1], args[0].type.count)
        else:
            args[1] = self._below(args[1], inst.type.scalar.width)

    def _below(self, value: Inst, limit: int) -> Inst:
        """`value` if it is less than `limit`, and otherwise any number that is."""
        most = known_bits(value.args[1] if value.op == op.BitwiseAnd else value)
        if limit >> value.type.scalar.width or (most is not None and most < limit):
            return value
        if limit & (limit - 1) == 0:
            return self.binary_by(op.BitwiseAnd, value, limit - 1)
        is_below = self.compare(op.ULessThan, value, self.like(value, limit))
        return self.select(is_below, value, self.like(value, 0))

    def _convertible(self, value: Inst, integer: Type, is_signed: bool) -> Inst:
        """`value` if `integer` can hold its whole part, and otherwise any number that it can."""
        bits: int = integer.scalar.width - (1 if is_signed else 0)
        limit = 2.0**bits if bits < 1024 else float("inf")
        least = -min(limit, _LARGEST_FLOATS[value.type.scalar.width]) if is_signed else 0.0
        low, high = self.constants.real(value.type, least), self.constants.real(value.type, limit)
        raised = self.select(self.compare(op.FOrdGreaterThanEqual, value, low), value, low)
        return self.select(self.compare(op.FOrdLessThan, raised, high), raised, low)


def _drop_promises(inst: Inst) -> None:
    inst.flags &= ~_POISONING_FLAGS
    for kind in _POISONING_DECORATIONS:
        inst.undecorate(kind)
    if inst.op == op.UntypedInBoundsPtrAccessChainKHR:
        inst.op = op.UntypedPtrAccessChainKHR
    elif inst.op == op.VectorShuffle:
        inst.literals = tuple([0 if lane == _UNDEFINED_LANE else lane for lane in inst.literals])
