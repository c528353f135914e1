"""A shader's floats are the driver's to rewrite, but for those that it calls precise."""

from __future__ import annotations

from spirula.analysis.scopes import Scopes
from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration, ExecutionMode, FPFastMathMode
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type, decoration_value
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.floats.algebra import is_float
from spirula.passes.floats.fast_math import RELAXED, REORDERING, is_precise, permits
from spirula.passes.floats.guards import Guards
from spirula.passes.math.fused import fma
from spirula.passes.numbers.half_bits import float_to_half, half_to_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ANY_REWRITE: Final = RELAXED | REORDERING
_RESTRICTIONS: Final = (
    Decoration.NoContraction,
    Decoration.FPFastMathMode,
    Decoration.FPRoundingMode,
)


def guard_precise(module: Module, is_relaxed: bool) -> None:
    """With `is_relaxed`, only the conversions with a rounding mode keep their meaning."""
    strict = _strict_types(module)
    build, guards = Formulas(module), Guards(module)
    plain = set() if strict else {each for each in module.functions if _is_plain(each)}
    for function in [each for each in module.functions if each not in plain]:
        has_precise = _mark(function, strict) and not is_relaxed
        _expand(build, function, has_precise)
    for function in [each for each in module.functions if each not in plain and not is_relaxed]:
        guards.isolate_precise(function)
        guards.insert(function, Scopes(function.blocks))
    guards.finish()


def _is_plain(function: Function) -> bool:
    """Whether nothing in it says how to round."""
    for block in function.blocks:
        for inst in block.body:
            if inst.op == op.FmaKHR or (inst.decorations is not None and _is_restricted(inst)):
                return False
    return True


def _is_restricted(inst: Inst) -> bool:
    return any(each.kind in _RESTRICTIONS for each in inst.decorations or [])


def _strict_types(module: Module) -> set[Type]:
    """The floats that execution modes keep from some rewrite."""
    types = set()
    for entry in module.entry_points:
        for mode in entry.modes:
            if mode.kind == ExecutionMode.SignedZeroInfNanPreserve:
                types.add(module.types.floating(mode.literals[0]))
            elif mode.kind == ExecutionMode.FPFastMathDefault:
                flags = known_bits(mode.args[1]) or 0
                if flags & _ANY_REWRITE != _ANY_REWRITE and not flags & FPFastMathMode.Fast:
                    types.add(mode.args[0].type)
    return types


def _mark(function: Function, strict: set[Type]) -> bool:
    """Say in one way what is precise, and return whether anything is."""
    found = False
    for inst in function.instructions():
        if _computes(inst) and not is_precise(inst):
            if inst.decoration(Decoration.FPFastMathMode) is not None:
                is_strict = not permits(inst, _ANY_REWRITE)
            else:
                is_strict = inst.args[0].type.scalar in strict
            if is_strict:
                inst.decorate(Decoration.NoContraction)
        found = found or is_precise(inst)
    return found


def _computes(inst: Inst) -> bool:
    opcode = inst.op
    return (
        op.FConvert <= opcode <= op.Dot
        or opcodes.is_float_compare(opcode)
        or opcode == glsl_std.Fma
    ) and is_float(inst.args[0].type)


def _expand(build: Formulas, function: Function, fuses: bool) -> None:
    """glslang does not mark an `fma`, so any beside precise code is taken to be precise."""
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            build.replacing(inst)
            mode = decoration_value(inst.decorations, Decoration.FPRoundingMode)
            is_fused = inst.op == op.FmaKHR or (inst.op == glsl_std.Fma and fuses)
            if is_fused and inst.type.scalar.width <= 32:
                inst.forward = build.call("fma", fma, [Number(build, x) for x in inst.args]).inst
            elif inst.op == op.FConvert and mode >= 0 and inst.type.scalar.width == 16:
                inst.forward = _to_half(Number(build, inst.args[0]), mode)
            else:
                build.out.append(inst)
        block.body = build.out
    function.follow_forwards()


def _to_half(x: Number, mode: int) -> Inst:
    """The last conversion is exact, so it does not matter how the device rounds."""
    return half_to_float(float_to_half(x, mode)).resize(16).inst
