"""The end of an entry point: its result, which is made from the Vulkan outputs."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, ExecutionModel, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import chain, set_result
from spirula.passes.to_wgsl.ports import Leaf, Port, builtin_port, is_color, leaves_of, ports_of


def output_leaves(module: Module, entry: EntryPoint, reached: list[Inst]) -> list[Leaf]:
    """An output at a location counts even if it is never written: the next stage may read it."""
    written = set(reached)
    return [
        leaf
        for variable in dict.fromkeys(entry.interface + reached)
        if variable.type.space == StorageClass.Output
        for leaf in leaves_of(module, variable)
        if leaf.builtin < 0 or variable in written or _is_initialized(leaf)
    ]


def _is_initialized(leaf: Leaf) -> bool:
    if not leaf.variable.args:
        return False
    value = leaf.variable.args[0]
    if leaf.builtin in (BuiltIn.ClipDistance, BuiltIn.CullDistance):
        # Distances of zero neither clip nor cull.
        return any(known_bits(part) != 0 for part in value.args)
    return leaf.builtin != BuiltIn.PointSize or value.op != op.ConstantNull


def return_outputs(
    module: Module, entry: EntryPoint, reached: list[Inst], flip_y: bool
) -> list[Inst]:
    """Make the entry point return its outputs. Returns the variables that it reads for that."""
    leaves = output_leaves(module, entry, reached)
    leaves = [leaf for leaf in leaves if leaf.builtin != BuiltIn.PointSize]
    ports = ports_of(module, entry.model, leaves)
    is_vertex = entry.model == ExecutionModel.Vertex
    if is_vertex and all(leaf.builtin != BuiltIn.Position for leaf in leaves):
        position = module.types.vector(module.types.f32, 4)
        ports.insert(0, builtin_port(module, BuiltIn.Position, position, "position"))
    if not ports:
        return []
    name = "VertexOutput" if is_vertex else "FragmentOutput"
    result = module.types.struct([port.type for port in ports], name)
    for index, port in enumerate(ports):
        result.member_names[index] = port.name
        result.member_decorations[index] = port.decorations
    set_result(module, entry.function, result)
    builder = Builder(module)
    for block in entry.function.blocks:
        if block.terminator.op == op.Return:
            builder.replacing(block.terminator)
            builder.out = block.body
            parts = [_output_value(builder, entry.model, port, flip_y) for port in ports]
            block.terminator.become(op.ReturnValue, [builder.construct(result, parts)])
    return [leaf.variable for leaf in leaves]


def _output_value(builder: Builder, model: int, port: Port, flip_y: bool) -> Inst:
    scalar = port.type.scalar
    lanes = [builder.constants.zero(scalar)] * port.type.lanes
    if port.leaves and is_color(model, port.leaves[0]):
        # Vulkan leaves an alpha that is not written undefined. This one is opaque when blended.
        is_float = scalar.op == op.TypeFloat
        constants = builder.constants
        lanes[3] = constants.real(scalar, 1.0) if is_float else constants.number(scalar, 1)
    for leaf in port.leaves:
        path = [*leaf.path, 0] if leaf.builtin == BuiltIn.SampleMask else leaf.path
        type = leaf.type.element if leaf.builtin == BuiltIn.SampleMask else leaf.type
        value = builder.load(chain(builder, leaf.variable, [builder.u32(at) for at in path], type))
        if leaf.builtin == BuiltIn.Position and flip_y:
            signs = [builder.constants.real(scalar, sign) for sign in (1.0, -1.0, 1.0, 1.0)]
            return builder.binary(op.FMul, value, builder.construct(type, signs))
        if type.lanes == port.type.lanes:
            return builder.bitcast(value, port.type)
        for lane in range(type.lanes):
            part = builder.extract(value, lane) if type.lanes > 1 else value
            lanes[leaf.component + lane] = builder.bitcast(part, scalar)
    return builder.construct(port.type, lanes)
