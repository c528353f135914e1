"""A kernel's texture and surface objects, which are numbers, give way to images.

`lower_calls` has added the images and samplers as parameters. Each image now takes the place of its
number, if that is a parameter and not a variable. The rest follow, and the samplers after those.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.editing import set_result


def pass_textures(module: Module, handles: dict[Function, dict[Inst, list[Inst]]]) -> None:
    for kernel, images in handles.items():
        remove_dead_code(kernel)
        _refuse_other_uses(module, kernel, images)
        moved = {images[number][0] for number in kernel.parameters if number in images}
        kept = [images.get(each, [each])[0] for each in kernel.parameters if each not in moved]
        # OpenCL's argument for dynamic shared memory stays the last.
        kept.sort(key=_rank)
        kernel.parameters = kept
        if kernel.parameter_type_names:
            kernel.parameter_type_names += [""] * (len(kept) - len(kernel.parameter_type_names))
        set_result(module, kernel, kernel.result_type)


def _rank(parameter: Inst) -> int:
    return (
        2
        if parameter.type.space == StorageClass.Workgroup
        else int(parameter.type.op == op.TypeSampler)
    )


def _refuse_other_uses(module: Module, kernel: Function, images: dict[Inst, list[Inst]]) -> None:
    for inst in kernel.instructions():
        for number in inst.args:
            if number in images:
                message = f"the texture or surface '{number.name}' is used as a number"
                is_call = inst.op == op.FunctionCall
                help = "mark the function __forceinline__" if is_call else "only access it"
                raise module.unsupported(inst, message, help)
