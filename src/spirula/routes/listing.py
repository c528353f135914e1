"""The kernels of an input, which need not all be translatable."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from spirula.input import formats
from spirula.passes.from_llvm.cuda.reachable import static_variables
from spirula.routes.reading import read_module

if TYPE_CHECKING:
    from spirula.frontend.compiler import Compiled
    from spirula.options import Options


class Listing(NamedTuple):
    # The names of each kernel's arguments.
    kernels: dict[str, list[str]]
    has_static_variables: bool


def list_kernels(name: str, data: bytes, options: Options, compiled: Compiled | None) -> Listing:
    if compiled is None:
        module = read_module(*formats.identify(name, data))
    else:
        from spirula.routes.source import read_compiled

        module = read_compiled(name, compiled, "wgsl", options)
    is_cuda = compiled is not None and compiled.language.is_cuda
    if not module.is_kernel or not (module.entry_points or is_cuda):
        help = "give a source, LLVM IR or Kernel SPIR-V that has one"
        raise module.source.unsupported(0, "the input has no kernel", help)
    kernels = {
        entry.name: [parameter.name for parameter in entry.function.parameters]
        for entry in module.entry_points
    }
    return Listing(kernels, bool(static_variables(module)))
