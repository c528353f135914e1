"""Make a vertex shader fit its fragment shader, which stays as it is.

Vulkan lets the fragment shader read fewer components, and choose the interpolation alone. WebGPU
wants both sides of a location alike. The fragment shader may be of another module.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionModel
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.printer import type_name
from spirula.ir.values import Inst, Type, decoration_value
from spirula.passes.common.editing import set_result, with_lanes


def link_stages(module: Module, fragment: Function) -> None:
    """Inputs and outputs are parameters and results by now, of the types that WGSL will have."""
    inputs = {
        decoration_value(each.decorations, Decoration.Location): each
        for each in fragment.parameters
        if each.decoration(Decoration.Location) is not None
    }
    is_foreign = fragment not in module.functions
    for entry in module.entry_points:
        if entry.model == ExecutionModel.Vertex:
            _Linker(module, entry.function, is_foreign).run(inputs)


class _Linker(Builder):
    """A module's own fragment shader need not be meant for each of its vertex shaders.

    So only for a `foreign` one are outputs added, and those of another kind of number refused.
    """

    def __init__(self, module: Module, vertex: Function, is_foreign: bool) -> None:
        super().__init__(module)
        self._vertex = vertex
        self._is_foreign = is_foreign

    def run(self, inputs: dict[int, Inst]) -> None:
        old = self._vertex.result_type
        members, names = list(old.members), dict(old.member_names)
        decorations = dict(old.member_decorations)
        positions = {decoration_value(d, Decoration.Location): at for at, d in decorations.items()}
        for location, wanted in inputs.items():
            type = self._own(wanted.type)
            if location not in positions and self._is_foreign:
                positions[location] = len(members)
                names[len(members)] = f"location_{location}"
                members.append(type)
            at = positions.get(location)
            if at is not None and self._can_feed(members[at], type, location):
                members[at], decorations[at] = type, list(wanted.decorations or [])
        new = old if members == old.members else self.types.struct(members, old.name)
        new.member_names, new.member_decorations = names, decorations
        if new is not old:
            self._return(new)

    def _own(self, type: Type) -> Type:
        """The same type of number, in this module."""
        scalar = self.types.get(type.scalar.op, [], type.scalar.literals)
        return self.types.shaped_like(type, scalar)

    def _can_feed(self, output: Type, input: Type, location: int) -> bool:
        is_alike = output.scalar.op == input.scalar.op and output.scalar.width == input.scalar.width
        if self._is_foreign and not is_alike:
            message = (
                f"location {location} is written as {type_name(output)}, "
                f"and the fragment shader reads it as {type_name(input)}"
            )
            help = "declare both with one kind of number"
            raise self.module.unsupported(self._vertex, message, help)
        return is_alike

    def _return(self, result: Type) -> None:
        set_result(self.module, self._vertex, result)
        for block in self._vertex.blocks:
            if block.terminator.op == op.ReturnValue:
                self.out = block.body
                self.replacing(block.terminator)
                whole = block.terminator.args[0]
                parts = [
                    self._fitted(self.extract(whole, at), type)
                    if at < len(whole.type.members)
                    else self.constants.zero(type)
                    for at, type in enumerate(result.members)
                ]
                block.terminator.args = [self.construct(result, parts)]

    def _fitted(self, value: Inst, type: Type) -> Inst:
        """What the vertex shader does not write is undefined in Vulkan, and zero here."""
        if value.type is type:
            return value
        return self.bitcast(with_lanes(self, value, type.lanes), type)
