"""Builds test functions straight in the IR, with no reader in between."""

from spirula.grammar import op
from spirula.grammar.enums import (
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    StorageClass,
)
from spirula.input.source import Source
from spirula.ir.builder import Builder
from spirula.ir.graph import Merge, Phi
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Annotation

OPCODES = {"add": op.IAdd, "sub": op.ISub, "mul": op.IMul, "xor": op.BitwiseXor}
OPCODES |= {"lshr": op.ShiftRightLogical, "urem": op.UMod}


def new_module():
    module = Module(Source("built", b"", False))
    module.capabilities = [Capability.Shader]
    return module


def _function(module, name, result, parameters, names):
    function = Function(module.types.function(result, parameters), name)
    module.functions.append(function)
    build = Builder(module)
    blocks = {name: build.new_block(str(name)) for name in names}
    function.blocks = list(blocks.values())
    return function, build, blocks


def _barrier(build):
    build.emit(op.ControlBarrier, build.types.void, [build.u32(2), build.u32(2), build.u32(264)])


def _branch(build, block, index, targets, is_switch=False):
    """Go to `targets[index]`."""
    if len(targets) > 2 or is_switch:
        cases = tuple(range(len(targets) - 1))
        block.terminator = build.make(op.Switch, build.types.void, [index], cases)
        block.targets = [targets[-1], *targets[:-1]]
    elif len(targets) == 2:
        build.branch_if(block, build.compare(op.IEqual, index, build.u32(0)), *targets)
    else:
        build.branch(block, targets[0])


def from_program(module, program, barriers=()):
    """Add a program of `generators.graphs` as a function, with barriers in the named blocks."""
    u32 = module.types.u32
    function, build, blocks = _function(module, program.name, u32, [u32], program.blocks)
    values = {"word": function.parameters[0]}
    for name, source in program.blocks.items():
        values |= {phi: Phi(u32, [], []) for phi in source.phis}
        values |= {step[0]: build.make(OPCODES[step[1]], u32, []) for step in source.steps}
        blocks[name].phis = [values[phi] for phi in source.phis]

    def value(operand):
        return values[operand] if isinstance(operand, str) else build.u32(operand)

    for name, source in program.blocks.items():
        block = blocks[name]
        build.out = block.body
        for phi, incoming in source.phis.items():
            values[phi].args = [value(operand) for operand in incoming.values()]
            values[phi].sources = [blocks[each] for each in incoming]
        for result, _, *operands in source.steps:
            values[result].args = [value(operand) for operand in operands]
            block.body.append(values[result])
        if name in barriers:
            _barrier(build)
        if source.terminator == "ret":
            block.terminator = build.make(op.ReturnValue, build.types.void, [value(source.operand)])
        elif source.successors:
            targets = [blocks[each] for each in source.successors]
            _branch(build, block, value(source.operand), targets, source.terminator == "switch")
    return function


def from_graph(module, graph, merges=None, barriers=()):
    """Add a function whose path follows from a hash of its argument and of the path so far.

    `merges` maps headers to (merge, continue target or None).
    """
    u32 = module.types.u32
    function, build, blocks = _function(module, "walk", u32, [u32], graph)
    build.out = function.blocks[0].body
    state = _variable(build, function.parameters[0])
    for number, (name, successors) in enumerate(graph.items()):
        build.out = blocks[name].body
        mixed = _mix(build, state, number)
        if name in barriers:
            _barrier(build)
        if successors:
            index = _index(build, mixed, len(successors))
            _branch(build, blocks[name], index, [blocks[each] for each in successors])
        else:
            blocks[name].terminator = build.make(op.ReturnValue, build.types.void, [mixed])
    for header, (merge, again) in (merges or {}).items():
        blocks[header].merge = Merge(blocks[merge], blocks.get(again), (0,))
    return function


def compute_shader(graph, divergent, barriers):
    """A module as the WGSL writer takes it. Only the `divergent` blocks look at the local index."""
    module = new_module()
    types = module.types
    inputs = [types.u32, types.vector(types.u32, 3)]
    function, build, blocks = _function(module, "main", types.void, inputs, graph)
    local, group = function.parameters
    local.decorate(Decoration.BuiltIn, (BuiltIn.LocalInvocationIndex,))
    group.decorate(Decoration.BuiltIn, (BuiltIn.WorkgroupId,))
    build.out = function.blocks[0].body
    shared = _variable(build, build.extract(group, 0))
    for number, (name, successors) in enumerate(graph.items()):
        build.out = blocks[name].body
        if name in barriers:
            _barrier(build)
            _mix(build, shared, number)
        if successors:
            value = local if name in divergent else build.load(shared)
            index = _index(build, value, len(successors))
            _branch(build, blocks[name], index, [blocks[each] for each in successors])
        else:
            blocks[name].terminator = build.make(op.Return, types.void, [])
    add_entry_point(module, function)
    return module


def add_entry_point(module, function=None):
    if function is None:
        function, build, blocks = _function(module, "main", module.types.void, [], ["entry"])
        blocks["entry"].terminator = build.make(op.Return, module.types.void, [])
    entry = EntryPoint(ExecutionModel.GLCompute, function, "main")
    entry.modes.append(Annotation(ExecutionMode.LocalSize, (8, 1, 1)))
    module.entry_points.append(entry)


def _variable(build, initial):
    pointer = build.types.pointer(StorageClass.Function, initial.type)
    variable = build.make(op.Variable, pointer, [], (StorageClass.Function,))
    build.out.insert(0, variable)
    build.store(variable, initial)
    return variable


def _mix(build, state, number):
    scaled = build.binary_by(op.IMul, build.load(state), 0x9E3779B1)
    mixed = build.binary_by(op.IAdd, scaled, 2 * number + 1)
    build.store(state, mixed)
    return mixed


def _index(build, value, count):
    if count == 1:
        return value
    return build.binary_by(op.UMod, build.binary_by(op.ShiftRightLogical, value, 13), count)
