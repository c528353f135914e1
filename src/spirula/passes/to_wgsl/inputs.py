"""The start of an entry point: its parameters, and the Vulkan inputs that are made from them."""

from __future__ import annotations

from spirula.builtins.webgpu import BUILTIN_VALUES
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import EntryPoint, Module
from spirula.ir.values import Annotation, Inst, decoration_value, insert_after_variables
from spirula.passes.common.editing import add_parameter, chain, new_variable
from spirula.passes.common.resources import DRAW_PARAMETERS, Resource
from spirula.passes.to_wgsl.ports import (
    DRAW_PARAMETER_NAMES,
    Leaf,
    builtin_port,
    leaves_of,
    native_builtins,
    ports_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

SUBGROUP_MASKS: Final = (
    BuiltIn.SubgroupEqMask, BuiltIn.SubgroupGeMask, BuiltIn.SubgroupGtMask,
    BuiltIn.SubgroupLeMask, BuiltIn.SubgroupLtMask,
)  # fmt: skip


class Inputs:
    def __init__(self, module: Module, resources: dict[Inst, Resource]) -> None:
        self.module = module
        self.types = module.types
        self.builder = Builder(module)
        self.resources = resources
        self.draw_parameters: Inst | None = None

    def receive(self, entry: EntryPoint, read: list[Inst], values: set[Inst]) -> dict[Inst, Inst]:
        """Fill the variables in `read`; but for those among `values`, return what they hold."""
        builder = self.builder
        builder.replacing(entry.function)
        builder.out = []
        parameters = self._add_parameters(entry, read, values)
        held: dict[Inst, Inst] = {}
        for variable in read:
            for leaf in leaves_of(self.module, variable):
                value = self._value(entry, leaf, parameters.get(leaf.slot))
                if variable in values:
                    held[variable] = value
                    continue
                path = [*leaf.path, 0] if leaf.builtin == BuiltIn.SampleMask else leaf.path
                indices = [builder.u32(index) for index in path]
                builder.store(chain(builder, variable, indices, value.type), value)
        insert_after_variables(entry.function.blocks[0].body, builder.out)
        return held

    def _add_parameters(
        self, entry: EntryPoint, read: list[Inst], values: set[Inst]
    ) -> dict[tuple[int, int, int], Inst]:
        """Unread inputs get no parameter, but they count for the width of a shared location."""
        native = native_builtins(entry.model, StorageClass.Input)
        leaves = [
            leaf
            for variable in dict.fromkeys(read + entry.interface)
            if variable.type.space == StorageClass.Input
            for leaf in leaves_of(self.module, variable)
            if leaf.builtin < 0 or leaf.builtin in native
        ]
        parameters: dict[tuple[int, int, int], Inst] = {}
        wanted = set(read)
        for port in ports_of(self.module, entry.model, leaves):
            if any(leaf.variable in wanted for leaf in port.leaves):
                first = port.leaves[0]
                is_hiding = port.name == first.variable.name and first.variable not in values
                name = f"{port.name}_in" if is_hiding else port.name
                parameter = add_parameter(self.module, entry.function, port.type, name)
                parameter.decorations = port.decorations
                parameters[first.slot] = parameter
        return parameters

    def _value(self, entry: EntryPoint, leaf: Leaf, parameter: Inst | None) -> Inst:
        builder = self.builder
        type = leaf.type.element if leaf.builtin == BuiltIn.SampleMask else leaf.type
        if parameter is None:
            if leaf.builtin in DRAW_PARAMETER_NAMES:
                return builder.bitcast(self._draw_parameter(leaf), type)
            if leaf.builtin in SUBGROUP_MASKS:
                return builder.bitcast(self._subgroup_mask(entry, leaf.builtin), type)
            if leaf.builtin == BuiltIn.PointCoord:  # A point is one pixel, and this its middle.
                return builder.constants.real(type, 0.5)
            return builder.constants.zero(type)  # The device index.
        value = parameter
        if type.lanes == 1 and parameter.type.lanes > 1:
            value = builder.extract(parameter, leaf.component)
        elif type.lanes < parameter.type.lanes:
            narrow = self.types.vector(parameter.type.scalar, type.lanes)
            lanes = tuple(range(leaf.component, leaf.component + type.lanes))
            value = builder.emit(op.VectorShuffle, narrow, [parameter, parameter], lanes)
        return builder.bitcast(value, type)

    def _draw_parameter(self, leaf: Leaf) -> Inst:
        types, builder = self.types, self.builder
        if self.draw_parameters is None:
            block = types.struct([types.i32, types.u32, types.u32, types.u32], "DrawParameters")
            for index, name in enumerate(DRAW_PARAMETER_NAMES.values()):
                block.member_names[index] = name
                block.member_decorations[index] = [Annotation(Decoration.Offset, (4 * index,))]
            self.draw_parameters = new_variable(
                self.module, StorageClass.Uniform, block, "draw_parameters", leaf.variable
            )
            self.module.globals.append(self.draw_parameters)
            self.resources[self.draw_parameters] = Resource(DRAW_PARAMETERS, "")
        index = list(DRAW_PARAMETER_NAMES).index(leaf.builtin)
        type = self.draw_parameters.type.element.members[index]
        return builder.load(chain(builder, self.draw_parameters, [builder.u32(index)], type))

    def _subgroup_mask(self, entry: EntryPoint, builtin: int) -> Inst:
        """Each mask is the bits from one invocation up to, and not including, another."""
        builder = self.builder
        own = self._builtin(entry, BuiltIn.SubgroupLocalInvocationId)
        following = builder.binary_by(op.IAdd, own, 1)
        if builtin in (BuiltIn.SubgroupLtMask, BuiltIn.SubgroupLeMask):
            return self._bits_below(own if builtin == BuiltIn.SubgroupLtMask else following)
        start = following if builtin == BuiltIn.SubgroupGtMask else own
        is_single = builtin == BuiltIn.SubgroupEqMask
        end = following if is_single else self._builtin(entry, BuiltIn.SubgroupSize)
        return builder.binary(op.BitwiseXor, self._bits_below(end), self._bits_below(start))

    def _bits_below(self, count: Inst) -> Inst:
        builder = self.builder
        bit = builder.binary_by(op.BitwiseAnd, count, 31)
        partial = builder.binary_by(
            op.ISub, builder.binary(op.ShiftLeftLogical, builder.u32(1), bit), 1
        )
        word = builder.splat(builder.binary_by(op.ShiftRightLogical, count, 5), 4)
        words = builder.construct(word.type, [builder.u32(index) for index in range(4)])
        is_partial = builder.compare(op.IEqual, words, word)
        rest = builder.select(is_partial, builder.splat(partial, 4), builder.like(word, 0))
        return builder.select(
            builder.compare(op.ULessThan, words, word), builder.like(word, -1), rest
        )

    def _builtin(self, entry: EntryPoint, builtin: int) -> Inst:
        """The parameter for a builtin that is one integer, added if there is none."""
        for parameter in entry.function.parameters:
            if decoration_value(parameter.decorations, Decoration.BuiltIn) == builtin:
                return parameter
        name = BUILTIN_VALUES[builtin][0]
        port = builtin_port(self.module, builtin, self.types.u32, name)
        parameter = add_parameter(self.module, entry.function, port.type, name)
        parameter.decorations = port.decorations
        return parameter
