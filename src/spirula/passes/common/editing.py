"""Small pieces that the passes to Vulkan and WGSL share: variables, names and helper functions."""

from __future__ import annotations

from spirula.analysis.usage import is_chain, root_of
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type


def is_array(type: Type) -> bool:
    return type.op == op.TypeArray or type.op == op.TypeRuntimeArray


def innermost(type: Type) -> Type:
    """The element of an array of arrays; any other type itself."""
    while is_array(type):
        type = type.element
    return type


def variables_in(module: Module, *spaces: int) -> list[Inst]:
    return [each for each in module.globals if each.op == op.Variable and each.type.space in spaces]


def display_name(variable: Inst) -> str:
    """The name that its author knows it by. GLSL's blocks often have only the type's."""
    return variable.name or innermost(variable.type.element).name


def quoted_name(variable: Inst) -> str:
    name = display_name(variable) if variable.op == op.Variable else variable.name
    return f"'{name}'" if name else f"%{variable.id}"


def new_variable(module: Module, space: int, type: Type, name: str, origin: Inst) -> Inst:
    """A variable that stands nowhere yet, and that diagnostics place at `origin`."""
    variable = Inst(op.Variable, module.types.pointer(space, type), [], (space,))
    variable.name = name
    variable.source_pos = origin.source_pos
    return variable


def retype(module: Module, variable: Inst, space: int, type: Type) -> None:
    """Move a variable. If its space changes, call `retype_chains` once all are moved."""
    variable.type = module.types.pointer(space, type)
    variable.literals = (space,)


def retype_chains(module: Module) -> None:
    """Give each access chain the storage class of its root."""
    for function in module.functions:
        for inst in function.instructions():
            if is_chain(inst) and inst.type.space != root_of(inst).type.space:
                inst.type = module.types.pointer(root_of(inst).type.space, inst.type.element)


def replace_globals(module: Module, replacements: dict[Inst, list[Inst]]) -> None:
    module.globals = [new for old in module.globals for new in replacements.get(old, [old])]


def chain(builder: Builder, root: Inst, indices: list[Inst], pointee: Type) -> Inst:
    if not indices:
        return root
    pointer = builder.types.pointer(root.type.space, pointee)
    return builder.emit(op.AccessChain, pointer, [root, *indices])


def with_lanes(builder: Builder, value: Inst, count: int) -> Inst:
    """The first lanes of a number, followed by zeros if it has too few."""
    lanes, scalar = value.type.lanes, value.type.scalar
    if count == lanes:
        return value
    if count == 1:
        return builder.extract(value, 0)
    type = builder.types.vector(scalar, count)
    if count < lanes:
        return builder.emit(op.VectorShuffle, type, [value, value], tuple(range(count)))
    return builder.construct(type, [value] + [builder.constants.zero(scalar)] * (count - lanes))


def add_parameter(module: Module, function: Function, type: Type, name: str) -> Inst:
    parameter = Inst(op.FunctionParameter, type, [])
    parameter.name = name
    function.parameters.append(parameter)
    set_result(module, function, function.result_type)
    return parameter


def set_result(module: Module, function: Function, result: Type) -> None:
    function.type = module.types.function(result, [each.type for each in function.parameters])


class Helper:
    """A new function that takes over part of a caller's work, which spares splitting its blocks.

    `builder` writes into the block that was begun last.
    """

    def __init__(self, caller: Builder, name: str, result: Type) -> None:
        module = caller.module
        self.builder = Builder(module)
        self.builder.source_pos = caller.source_pos
        self.builder.location = caller.location
        self.function = Function(module.types.function(result, []), name)
        self.function.source_pos = caller.source_pos
        module.functions.append(self.function)
        # The caller's values, and the parameters that stand for them.
        self.parameters: dict[Inst, Inst] = {}

    def take(self, value: Inst, name: str = "") -> Inst:
        """A value of the caller, as the helper sees it."""
        if is_constant(value):
            return value
        if value not in self.parameters:
            module = self.builder.module
            self.parameters[value] = add_parameter(module, self.function, value.type, name)
        return self.parameters[value]

    def begin(self) -> Block:
        block = self.builder.new_block("")
        self.function.blocks.append(block)
        self.builder.out = block.body
        return block

    def leave(self, block: Block, value: Inst | None) -> None:
        void = self.builder.types.void
        if value is None or value.type is void:
            block.terminator = self.builder.make(op.Return, void, [])
        else:
            block.terminator = self.builder.make(op.ReturnValue, void, [value])

    def call_arguments(self) -> list[Inst]:
        return [self.function, *self.parameters]
