"""`--accept doubles-as-floats`: each operation that rounds is done in floats.

Its operands are narrowed and its result is widened, so memory still holds doubles. Narrowing then
drops the conversions between one operation and the next.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir.graph import Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.doubles.replacing import replace_operations
from spirula.passes.numbers.rules import is_double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROUNDING: Final = (
    op.FAdd, op.FSub, op.FMul, op.FDiv, glsl_std.Fma, glsl_std.Sqrt, glsl_std.InverseSqrt,
)  # fmt: skip
_ACCESSES: Final = (op.Load, op.Store, op.AccessChain)


def demote_doubles(module: Module) -> None:
    build = Formulas(module)
    for function in module.functions:
        if replace_operations(build, function, _demoted):
            _demote_variables(build, function)
            _demote_phis(build, function)


def lose_precision(module: Module, inst: Inst) -> None:
    message = "doubles are computed with the precision and the range of floats"
    module.lose(inst, "doubles-as-floats", message, "use float")


def _demoted(build: Formulas, inst: Inst) -> Inst | None:
    if inst.op not in _ROUNDING:
        return None
    lose_precision(build.module, inst)
    first, *others = [Number(build, arg).resize(32) for arg in inst.args]
    result = first.apply(inst.op, others)
    result.inst.flags, result.inst.decorations = inst.flags, inst.decorations
    return result.resize(64).inst


def _demote_variables(build: Formulas, function: Function) -> None:
    """A shader's own variables that are given floats, if no pointer to them gets away."""
    roots: dict[Inst, Inst] = {}
    wanted: set[Inst] = set()
    escaped: set[Inst] = set()
    for inst in function.instructions():
        for at, arg in enumerate(inst.args):
            if arg in roots and (at or inst.op not in _ACCESSES):
                escaped.add(roots[arg])
        if inst.op == op.Variable and not inst.args and is_double(inst.type.element):
            if inst.type.element.op != op.TypeMatrix:
                roots[inst] = inst
        elif inst.op == op.AccessChain and inst.args[0] in roots:
            roots[inst] = roots[inst.args[0]]
        elif inst.op == op.Store and inst.args[0] in roots and inst.args[1].op == op.FConvert:
            wanted.add(roots[inst.args[0]])
    chosen = wanted - escaped
    types = build.types
    for pointer, root in roots.items():
        if root in chosen:
            held = types.shaped_like(pointer.type.element, types.f32)
            pointer.type = types.pointer(pointer.type.space, held)
    if chosen:
        replace_operations(build, function, _converted_access)


def _converted_access(build: Formulas, inst: Inst) -> Inst | None:
    pointer = inst.args[0] if inst.op in (op.Load, op.Store) else None
    if pointer is None or is_double(pointer.type.element):
        return None
    lose_precision(build.module, inst)
    if inst.op == op.Load:
        return Number(build, build.load(pointer)).resize(64).inst
    return build.store(pointer, Number(build, inst.args[1]).resize(32).inst)


def _demote_phis(build: Formulas, function: Function) -> None:
    """Those that a float flows into, so that a loop converts nothing."""
    chosen = _widened_phis(function)
    for block in function.blocks:
        build.out = []
        for at, old in enumerate(block.phis):
            if old in chosen:
                lose_precision(build.module, old)
                type = build.types.shaped_like(old.type, build.types.f32)
                phi = block.phis[at] = Phi(type, old.args, old.sources)
                phi.name, phi.source_pos = old.name, old.source_pos
                build.replacing(old)
                old.forward = Number(build, phi).resize(64).inst
        block.body[:0] = build.out
    for block in function.blocks:
        for phi in block.phis:
            for at, source in enumerate(phi.sources):
                if is_double(phi.args[at].type) and not is_double(phi.type):
                    build.replacing(phi)
                    build.out = source.body
                    phi.args[at] = Number(build, phi.args[at]).resize(32).inst
    function.follow_forwards()


def _widened_phis(function: Function) -> set[Inst]:
    users: dict[Inst, list[Inst]] = {}
    for block in function.blocks:
        for phi in block.phis:
            if is_double(phi.type):
                for arg in phi.args:
                    users.setdefault(arg, []).append(phi)
    pending = [value for value in users if value.op == op.FConvert]
    found: set[Inst] = set()
    while pending:
        for user in users.pop(pending.pop(), []):
            found.add(user)
            pending.append(user)
    return found
