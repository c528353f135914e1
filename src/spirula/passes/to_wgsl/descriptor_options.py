"""What the caller says of descriptors, since the shader does not: lengths and formats.

An option names a descriptor as the source does, or as SET.BINDING, or by its binding in set 0.
"""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.grammar import op
from spirula.grammar.enums import Dim, StorageClass
from spirula.ir.images import AS_STORAGE, DIM, SAMPLED, image_in
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.editing import display_name, innermost, quoted_name, retype, variables_in
from spirula.passes.common.resources import BUFFER_SPACES, set_and_binding
from spirula.passes.images.formats import channel_type


def apply_descriptor_options(module: Module, options: Options) -> dict[tuple[int, int], int]:
    """Gives unsized arrays their lengths. Returns the formats of images, by set and binding."""
    formats: dict[tuple[int, int], int] = {}
    idle = {f"--array-length {key}" for key in options.array_lengths}
    idle.update([f"--image-format {key}" for key in options.image_formats])
    for variable in variables_in(module, StorageClass.UniformConstant, *BUFFER_SPACES):
        place = set_and_binding(variable)
        keys = [f"{place[0]}.{place[1]}", display_name(variable)]
        for key in keys + [str(place[1])] * (place[0] == 0):
            type = variable.type.element
            if key in options.array_lengths and type.op == op.TypeRuntimeArray:
                idle.discard(f"--array-length {key}")
                sized = module.types.array(type.element, options.array_lengths[key])
                retype(module, variable, variable.type.space, sized)
            if key in options.image_formats and _takes_format(variable):
                idle.discard(f"--image-format {key}")
                formats[place] = _format(module, variable, options.image_formats[key])
    # The other stage of a pair may have a use for them.
    for option in sorted(idle) if options.fragment is None else []:
        help = "name an unsized array, or a storage image or texel buffer, or give its SET.BINDING"
        module.warn_at(0, f"{option} has no effect on this shader", help)
    return formats


def _takes_format(variable: Inst) -> bool:
    image = image_in(innermost(variable.type.element))
    if image.op != op.TypeImage or image.literals[DIM] == Dim.SubpassData:
        return False
    return image.literals[SAMPLED] == AS_STORAGE or image.literals[DIM] == Dim.Buffer


def _format(module: Module, variable: Inst, name: str) -> int:
    texel = image_in(innermost(variable.type.element)).element
    fitting = {
        row[0]: format
        for format, row in FORMATS.items()
        if channel_type(module.types, row[0]) is texel
    }
    if name not in fitting:
        message = f"the image {quoted_name(variable)} cannot have the format '{name}'"
        raise module.unsupported(variable, message, f"use: {', '.join(fitting) or '32-bit texels'}")
    return fitting[name]
