"""The fragment shader that a vertex shader must fit. It is translated first, to see its needs."""

from __future__ import annotations

from spirula.grammar.enums import ExecutionModel
from spirula.input import formats
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.resources import Resource
from spirula.passes.to_wgsl.bindings import yield_bindings
from spirula.reflection.describe import Reflector
from spirula.reflection.joining import can_join, is_same_resource, is_writable
from spirula.routes.pipeline import Pipeline
from spirula.routes.reading import read_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.reflection import schema


def read_fragment(vertex: Module, options: Options) -> Module:
    if all(entry.model != ExecutionModel.Vertex for entry in vertex.entry_points):
        message = "--fragment goes with a vertex shader, and this has none"
        raise vertex.source.unsupported(0, message, "give the vertex shader as the input")
    assert options.fragment is not None
    source, format = formats.recognize(options.fragment[0], options.fragment[1])
    if format not in (formats.SPIRV_BINARY, formats.SPIRV_ASSEMBLY):
        raise source.unsupported(0, "the fragment shader is not SPIR-V", "compile it first")
    module = read_module(source, format)
    module.wants_notes = False
    count = [entry.model for entry in module.entry_points].count(ExecutionModel.Fragment)
    if count != 1:
        message = f"--fragment takes a module with one fragment shader, and this has {count}"
        raise source.unsupported(0, message, "write one out with: spirula translate --entry NAME")
    return module


def fragment_options(options: Options) -> Options:
    """Those that decide its bindings. What it loses is a matter for its own translation."""
    own = Options()
    own.features, own.accept = options.features, options.accept
    own.image_formats, own.array_lengths = options.image_formats, options.array_lengths
    return own


class Fragment:
    def __init__(self, module: Module, reflection: schema.Reflection) -> None:
        at = [entry.model for entry in module.entry_points].index(ExecutionModel.Fragment)
        self.function = module.entry_points[at].function
        used = [reflection["bindings"][each] for each in reflection["entryPoints"][at]["bindings"]]
        self._bindings = {(each["group"], each["binding"]): each for each in used}

    def share_layout(self, pipeline: Pipeline, resources: dict[Inst, Resource]) -> None:
        """Move those of the vertex shader's bindings that one pipeline layout could not hold."""
        theirs = self._bindings
        writable = [each for each in theirs.values() if is_writable(each)]
        taken = set(theirs)
        clashing: list[Inst] = []
        written: list[Inst] = []
        for variable, ours in Reflector(pipeline.module, resources, Adaptations()).bindings.items():
            place = (ours["group"], ours["binding"])
            taken.add(place)
            if ours["layout"]["visibility"] & 1:  # A vertex shader sees it.
                if place in theirs and not can_join(ours, theirs[place]):
                    clashing.append(variable)
                if any(is_same_resource(ours, each) for each in writable):
                    written.append(variable)
        pipeline.run(yield_bindings, pipeline.module, resources, clashing, written, taken)
