"""Scalarization: vectors that SPIR-V lacks become arrays, and their operations one a lane."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.ir import opcodes
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.retyper import Retyper, is_typed_access
from spirula.passes.numbers.rules import is_odd_vector, is_vector_of_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNDEFINED_LANE: Final = 0xFFFFFFFF
_REDUCTIONS: Final = {op.Any: op.LogicalOr, op.All: op.LogicalAnd}
# OpenCL's `select` tests a lane's top bit, but all of a scalar.
_NOT_BY_LANE: Final = frozenset([
    op.VectorTimesScalar, op.MatrixTimesVector, op.VectorTimesMatrix, opencl_std.cross,
    opencl_std.shuffle, opencl_std.shuffle2, opencl_std.select, glsl_std.Cross, glsl_std.Normalize,
    glsl_std.FaceForward, glsl_std.Reflect, glsl_std.Refract,
])  # fmt: skip
_ALSO_BY_LANE: Final = (op.FmaKHR, op.ArithmeticFenceEXT, op.ExpectKHR)


def legalize_odd_vectors(module: Module, keeps_vectors: bool) -> None:
    (FewerOddVectors(module) if keeps_vectors else OddVectors(module)).run()


class OddVectors(Retyper):
    """An array is as long as the room that the vector takes: the next power of two."""

    def is_odd(self, type: Type) -> bool:
        return is_odd_vector(type)

    def replace_type(self, type: Type) -> Type | None:
        if not self.is_odd(type):
            return None
        return self.types.array(type.element, 1 << (type.count - 1).bit_length())

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.ConstantComposite or not self.is_odd(constant.type):
            return None
        new = self.type(constant.type)
        return self.constants.composite(new, self._padded(new, self.values(constant.args)))

    def rewrite(self, inst: Inst) -> Inst:
        build = self.build
        args = inst.args
        if is_typed_access(inst):
            return self.copy(inst)
        if inst.op == op.Load and self.is_odd(inst.type):
            return self._join(inst.type, self._access_lanes(inst, inst.type))
        if inst.op == op.Store and self.is_odd(args[1].type):
            return self._access_lanes(inst, args[1].type)[-1]
        if inst.op == op.VectorShuffle:
            pool = self._lanes(args[0]) + self._lanes(args[1])
            undefined = self.constants.undefined(inst.type.element)
            picked = [undefined if at == _UNDEFINED_LANE else pool[at] for at in inst.literals]
            return self._join(inst.type, picked)
        if inst.op == op.CompositeConstruct and self.is_odd(inst.type):
            return self._join(inst.type, [lane for arg in args for lane in self._lanes(arg)])
        if inst.op == op.VectorExtractDynamic:
            result, *others = self._lanes(args[0])
            for position, lane in enumerate(others, 1):
                result = build.select(self._is_at(args[1], position), lane, result)
            return result
        if inst.op == op.VectorInsertDynamic:
            lanes = [
                build.select(self._is_at(args[2], position), self.value(args[1]), lane)
                for position, lane in enumerate(self._lanes(args[0]))
            ]
            return self._join(inst.type, lanes)
        if inst.op in _REDUCTIONS:
            result, *others = self._lanes(args[0])
            for lane in others:
                result = build.binary(_REDUCTIONS[inst.op], result, lane)
            return result
        if inst.type.op == op.TypeVector and works_lane_by_lane(inst):
            return self._lane_by_lane(inst)
        return super().rewrite(inst)

    def _lane_by_lane(self, inst: Inst) -> Inst:
        operands = [self._lanes(arg) for arg in inst.args]
        results = []
        for position in range(inst.type.count):
            args = [lanes[position % len(lanes)] for lanes in operands]
            lane = self.build.emit(inst.op, inst.type.element, args, inst.literals)
            lane.decorations, lane.flags = inst.decorations, inst.flags
            results.append(lane)
        return self._join(inst.type, results)

    def _access_lanes(self, access: Inst, vector: Type) -> list[Inst]:
        """An access must not touch the padding."""
        size = self.types.size(vector.element)
        stored = self._lanes(access.args[1]) if access.op == op.Store else []
        return [
            self.access_part(access, at * size, vector.element, stored[at] if stored else None)
            for at in range(vector.count)
        ]

    def _is_at(self, index: Inst, position: int) -> Inst:
        if position >> index.type.width:
            return self.constants.zero(self.types.boolean)
        return self.build.compare(op.IEqual, self.value(index), self.build.like(index, position))

    def _lanes(self, old: Inst) -> list[Inst]:
        new = self.value(old)
        if old.type.op != op.TypeVector:
            return [new]
        return [self.build.extract(new, position) for position in range(old.type.count)]

    def _join(self, vector: Type, lanes: list[Inst]) -> Inst:
        new = self.type(vector)
        return self.build.construct(new, self._padded(new, lanes))

    def _padded(self, type: Type, lanes: list[Inst]) -> list[Inst]:
        return lanes + [self.constants.zero(type.element)] * (type.count - len(lanes))


class FewerOddVectors(OddVectors):
    """For SPV_EXT_long_vector, which has vectors of numbers in any length."""

    def is_odd(self, type: Type) -> bool:
        return is_odd_vector(type) and (type.count == 1 or not is_vector_of_numbers(type))


def works_lane_by_lane(inst: Inst) -> bool:
    opcode: int = inst.op
    if opcode in (opencl_std.normalize, opencl_std.fast_normalize):
        return inst.type.count == 1
    if opcode in _NOT_BY_LANE or any(arg.type.is_pointer for arg in inst.args):
        return False
    return opcodes.is_computation(opcode) or opcodes.is_extended(opcode) or opcode in _ALSO_BY_LANE
