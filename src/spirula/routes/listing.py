"""The kernels of an input, which need not all be translatable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spirula.input import formats
from spirula.routes.reading import read_module

if TYPE_CHECKING:
    from spirula.frontend.compiler import Compiled
    from spirula.options import Options


def list_kernels(
    name: str, data: bytes, options: Options, compiled: Compiled | None
) -> dict[str, list[str]]:
    """The names of each one's arguments."""
    if compiled is None:
        module = read_module(*formats.identify(name, data))
    else:
        from spirula.routes.source import read_compiled

        module = read_compiled(name, compiled, "wgsl", options)
    if not module.is_kernel or not module.entry_points:
        help = "give OpenCL C, LLVM IR or Kernel SPIR-V that has one"
        raise module.source.unsupported(0, "the input has no kernel", help)
    return {
        entry.name: [parameter.name for parameter in entry.function.parameters]
        for entry in module.entry_points
    }
