"""Derivatives in compute shaders: differences within four emulated lanes."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import ImageOperands
from spirula.ir import opcodes
from spirula.ir.images import DEPTH_COMPARISONS, count_axes
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Number, vector_of
from spirula.passes.subgroups.lanes import Lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ALONG_X: Final = (op.DPdx, op.DPdxFine, op.DPdxCoarse)
_ALONG_Y: Final = (op.DPdy, op.DPdyFine, op.DPdyCoarse)


def differentiate(lanes: Lanes, inst: Inst) -> Number:
    """A coarse derivative may be the fine one."""
    if opcodes.is_image_sample(inst.op):
        return _sample(lanes, inst)
    if not opcodes.is_derivative(inst.op):
        message = "this needs derivatives, which a compute shader has only for sampling"
        raise lanes.module.unsupported(inst, message, "compute it from dFdx and dFdy")
    along_x, along_y = _gradients(lanes, Number(lanes, inst.args[0]))
    if inst.op in _ALONG_X:
        return along_x
    return along_y if inst.op in _ALONG_Y else along_x.abs() + along_y.abs()


def _gradients(lanes: Lanes, value: Number) -> list[Number]:
    lanes.meet(value)
    others = [lanes.take(value.type, lanes.lane ^ step) for step in (1, 2)]
    lanes.part()
    return [
        (lanes.lane & at + 1).equals(0).pick(other - value, value - other)
        for at, other in enumerate(others)
    ]


def _sample(lanes: Lanes, inst: Inst) -> Number:
    """With explicit gradients, which a bias scales."""
    given = Number(lanes, inst.args[1]).lanes()
    axes = count_axes(inst.args[0].type.element)
    point = vector_of(given[:axes])
    if opcodes.is_projective_sample(inst.op):
        point = point / given[axes].spread(point)
    gradients = _gradients(lanes, point)
    first = 3 if inst.op in DEPTH_COMPARISONS else 2
    mask, rest = inst.literals[0] if inst.literals else 0, inst.args[first:]
    if mask & ImageOperands.Bias:
        scale = Number(lanes, rest.pop(0)).apply(glsl_std.Exp2).spread(point)
        gradients = [gradient * scale for gradient in gradients]
    args = [*inst.args[:first], *[gradient.inst for gradient in gradients], *rest]
    mask = mask & ~ImageOperands.Bias | ImageOperands.Grad
    return Number(lanes, lanes.emit(inst.op + 1, inst.type, args, (mask,)))  # The explicit form.
