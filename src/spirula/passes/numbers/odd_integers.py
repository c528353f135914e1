"""Integer promotion: an odd width lives in the next legal one, with the bits above it zero."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.ir.addresses import CHAINS
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.retyper import Retyper, is_typed_access
from spirula.passes.numbers.rules import container_width, is_odd_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Operations that take the zeros as they are and leave them so.
_CLEAN: Final = frozenset([
    op.UDiv, op.UMod, op.ShiftRightLogical, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor,
    op.IEqual, op.INotEqual, op.ULessThan, op.ULessThanEqual, op.UGreaterThan,
    op.UGreaterThanEqual, op.ConvertUToF, op.ConvertUToPtr, op.BitCount, op.Switch,
    op.VectorShuffle, op.VectorExtractDynamic, op.VectorInsertDynamic,
    opencl_std.u_min, opencl_std.u_max, opencl_std.popcount, glsl_std.UMin, glsl_std.UMax,
])  # fmt: skip
# Operations that may set the upper bits.
_SPILLING: Final = frozenset([
    op.IAdd, op.ISub, op.IMul, op.SNegate, op.Not, op.ShiftLeftLogical,
    op.ConvertFToU, op.ConvertFToS, op.ConvertPtrToU,
])  # fmt: skip
# Operations that want the sign in the upper bits.
_SIGNED: Final = frozenset([
    op.SDiv, op.SRem, op.SMod, op.ShiftRightArithmetic, op.ConvertSToF,
    op.SLessThan, op.SLessThanEqual, op.SGreaterThan, op.SGreaterThanEqual,
    opencl_std.s_min, opencl_std.s_max, opencl_std.s_abs, glsl_std.SMin, glsl_std.SMax,
    glsl_std.SAbs,
])  # fmt: skip


def widen_odd_integers(module: Module, keeps_nibbles: bool) -> None:
    (OddIntegersButNibbles(module) if keeps_nibbles else OddIntegers(module)).run()


class OddIntegers(Retyper):
    def is_odd(self, type: Type) -> bool:
        return is_odd_integer(type)

    def replace_type(self, type: Type) -> Type | None:
        return self.types.integer(container_width(type.width)) if self.is_odd(type) else None

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.Constant:
            return None
        return self.constants.number(self.type(constant.type), constant.literals[0])

    def receive(self, parameter: Inst, old: Type) -> Inst:
        return self._cleared(parameter, old)

    def rewrite(self, inst: Inst) -> Inst:
        build = self.build
        opcode: int = inst.op
        if opcode in _CLEAN:
            return self.copy(inst)
        if opcode in _SPILLING:
            return self._cleared(self.copy(inst), inst.type)
        if opcode in _SIGNED:
            return self._cleared(self.copy(inst, [self._signed(v) for v in inst.args]), inst.type)
        if opcode in (op.UConvert, op.SConvert):
            return self._convert(inst)
        if opcode == opencl_std.clz:
            spare = self.type(inst.type).scalar.width - inst.type.scalar.width
            return build.binary_by(op.ISub, self.copy(inst), spare)
        if opcode == opencl_std.ctz:
            width = inst.type.scalar.width
            return self.copy(
                inst, [build.binary_by(op.BitwiseOr, self.value(inst.args[0]), 1 << width)]
            )
        if is_typed_access(inst):
            return self.copy(inst)  # An index with its sign set is out of bounds either way.
        if opcode == op.Load and self.is_odd(inst.type):
            return self._load(inst)
        if opcode == op.Store and self.is_odd(inst.args[1].type):
            return self._store(inst)
        if opcode in CHAINS and any(self.is_odd(index.type) for index in inst.args[2:]):
            return self.copy(
                inst, self.values(inst.args[:2]) + [self._signed(v) for v in inst.args[2:]]
            )
        new = super().rewrite(inst)
        # What comes out of memory or out of another module's function may hold anything above.
        is_foreign = opcode in (op.FunctionCall, op.FunctionPointerCallINTEL) or (
            opcode == op.CompositeExtract and inst.args[0].type.op != op.TypeVector
        )
        return self._cleared(new, inst.type) if is_foreign else new

    def _cleared(self, value: Inst, old: Type) -> Inst:
        if not self.is_odd(old.scalar):
            return value
        width = old.scalar.width
        return self.build.binary_by(op.BitwiseAnd, value, (1 << width) - 1)

    def _signed(self, old: Inst) -> Inst:
        value = self.value(old)
        spare = value.type.scalar.width - old.type.scalar.width
        if not spare:
            return value
        raised = self.build.binary_by(op.ShiftLeftLogical, value, spare)
        return self.build.binary_by(op.ShiftRightArithmetic, raised, spare)

    def _convert(self, inst: Inst) -> Inst:
        source = inst.args[0]
        widens = inst.type.scalar.width > source.type.scalar.width
        signed = widens and inst.op == op.SConvert
        value = self._signed(source) if signed else self.value(source)
        result = self.build.resize(value, self.type(inst.type), signed)
        return result if widens and not signed else self._cleared(result, inst.type)

    def _load(self, load: Inst) -> Inst:
        build = self.build
        whole = self.type(load.type)
        result = self.constants.zero(whole)
        for offset, type in self._pieces(load.type):
            piece = build.resize(self.access_part(load, offset, type, None), whole)
            shifted = build.binary_by(op.ShiftLeftLogical, piece, 8 * offset)
            result = build.binary(op.BitwiseOr, result, shifted)
        return self._cleared(result, load.type) if load.type.width % 8 else result

    def _store(self, store: Inst) -> Inst:
        value = self.value(store.args[1])
        for offset, type in self._pieces(store.args[1].type):
            shifted = self.build.binary_by(op.ShiftRightLogical, value, 8 * offset)
            self.access_part(store, offset, type, self.build.resize(shifted, type))
        return self.build.out[-1]

    def _pieces(self, type: Type) -> list[tuple[int, Type]]:
        """Legal integers that cover exactly its bytes: an i24 must not touch a fourth one."""
        pieces = []
        offset = 0
        size = (type.width + 7) // 8
        while offset < size:
            step = min(8, 1 << (size - offset).bit_length() - 1)
            pieces.append((offset, self.types.integer(8 * step)))
            offset += step
        return pieces


class OddIntegersButNibbles(OddIntegers):
    """For SPV_INTEL_int4."""

    def is_odd(self, type: Type) -> bool:
        return is_odd_integer(type) and type.width != 4
