"""The sweep that replaces operations on doubles."""

from __future__ import annotations

from spirula.ir.module import Function, follow_forwards
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Formulas
from spirula.passes.numbers.rules import is_double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def replace_operations(
    build: Formulas, function: Function, replace: Callable[[Formulas, Inst], Inst | None]
) -> bool:
    """`replace` builds what stands for an instruction on doubles, or gives None to keep it.

    Returns whether there was any.
    """
    has_doubles = False
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            follow_forwards(inst)
            if is_double(inst.type) or any(is_double(arg.type) for arg in inst.args):
                has_doubles = True
                build.replacing(inst)
                inst.forward = replace(build, inst)
            if inst.forward is None:
                build.out.append(inst)
            elif inst.forward in build.out[-1:]:
                inst.forward.name = inst.name
        block.body = build.out
    function.follow_forwards()
    return has_doubles
