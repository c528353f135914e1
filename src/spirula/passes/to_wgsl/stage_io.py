"""Shader I/O lowering: inputs become parameters of entry points, and outputs their results.

An input is used as a plain value if only entry points read it, and also if it is uniform, which
WGSL would not see through a variable. Other inputs, and outputs, live on in ordinary variables,
which the entry point fills first and reads last.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage, indices_of, is_chain, root_of
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, decoration_value
from spirula.passes.common.editing import Helper, add_parameter, retype, retype_chains, variables_in
from spirula.passes.common.resources import Resource
from spirula.passes.to_wgsl.inputs import Inputs
from spirula.passes.to_wgsl.outputs import return_outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNIFORM: Final = (
    BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.SubgroupSize, BuiltIn.NumSubgroups,
    BuiltIn.SubgroupId,
)  # fmt: skip


def lower_stage_io(
    module: Module, resources: dict[Inst, Resource], usage: Usage, flip_y: bool
) -> None:
    _wrap_entry_points(module, usage)
    users = usage.users()
    entries = {entry.function for entry in module.entry_points}
    # The inputs to be used as values, and the functions that need them.
    values = {
        variable: users[variable][:]
        for variable in variables_in(module, StorageClass.Input)
        if variable in users and _is_value(variable, usage, users[variable], entries)
    }
    held: dict[Function, dict[Inst, Inst]] = {}
    inputs = Inputs(module, resources)
    for entry in module.entry_points:
        reached = usage.reached_variables(entry.function)
        read = [each for each in reached if each.type.space == StorageClass.Input]
        held[entry.function] = inputs.receive(entry, read, set(values))
        written = return_outputs(module, entry, reached, flip_y)
        for variable in read + written:
            users.setdefault(variable, []).append(entry.function)
    _pass_values(module, usage, values, held)

    kept: list[Inst] = []
    has_moved = False
    for variable in module.globals:
        if variable.type.space not in (StorageClass.Input, StorageClass.Output):
            kept.append(variable)
        elif variable in users and variable not in values:
            owner = users[variable][0]
            is_local = owner in entries and all(user is owner for user in users[variable])
            space = StorageClass.Function if is_local else StorageClass.Private
            retype(module, variable, space, variable.type.element)
            variable.decorations = None
            has_moved = True
            if is_local:
                owner.blocks[0].body.insert(0, variable)
            else:
                kept.append(variable)
    module.globals = kept
    if has_moved:
        retype_chains(module)


def _wrap_entry_points(module: Module, usage: Usage) -> None:
    """Give an entry point a function of its own, and one place to gather its outputs."""
    shared = set(usage.callers())
    seen: set[Function] = set()
    for entry in module.entry_points:
        (shared if entry.function in seen else seen).add(entry.function)
    for entry in module.entry_points:
        body = entry.function
        returns = [block for block in body.blocks if block.terminator.op == op.Return]
        has_outputs = entry.model != ExecutionModel.GLCompute
        if body in shared or (has_outputs and len(returns) > 1):
            helper = Helper(Builder(module), entry.name, module.types.void)
            helper.function.source_pos = body.source_pos
            block = helper.begin()
            helper.builder.emit(op.FunctionCall, body.result_type, [body])
            helper.leave(block, None)
            if body.name in ("", entry.name):
                body.name = f"{entry.name}_body"
            entry.function = helper.function
            usage.callees[entry.function] = [body]
            usage.variables[entry.function] = []


def _is_value(variable: Inst, usage: Usage, users: list[Function], entries: set[Function]) -> bool:
    if not variable.type.element.scalar.width or variable in usage.written:
        return False
    is_uniform = decoration_value(variable.decorations, Decoration.BuiltIn) in _UNIFORM
    return is_uniform or all(user in entries for user in users)


def _pass_values(
    module: Module,
    usage: Usage,
    values: dict[Inst, list[Function]],
    known: dict[Function, dict[Inst, Inst]],
) -> None:
    """Replace loads of the inputs in `values`, adding parameters on the way from entry points."""
    callers = usage.callers()
    for variable, waiting in values.items():
        for function in waiting:
            held = known.setdefault(function, {})
            if variable not in held:
                type = variable.type.element
                held[variable] = add_parameter(module, function, type, variable.name)
                waiting += callers.get(function, [])
    builder = Builder(module)
    for function, held in known.items():
        if held:
            _replace_loads(builder, function, known)


def _replace_loads(
    builder: Builder, function: Function, known: dict[Function, dict[Inst, Inst]]
) -> None:
    held = known[function]
    for block in function.blocks:
        builder.out = []
        for inst in block.body:
            if inst.op == op.FunctionCall:
                callee = inst.args[0]
                if isinstance(callee, Function) and callee in known:
                    inst.args += [held[variable] for variable in known[callee]]
            elif (inst.op == op.Load or is_chain(inst)) and root_of(inst.args[0]) in held:
                if inst.op == op.Load:
                    builder.replacing(inst)
                    inst.forward = _lane(builder, held[root_of(inst.args[0])], inst.args[0])
                continue
            builder.out.append(inst)
        block.body = builder.out
    function.follow_forwards()


def _lane(builder: Builder, value: Inst, pointer: Inst) -> Inst:
    indices = indices_of(pointer)
    if not indices:
        return value
    lane = known_bits(indices[0])
    if lane is None:
        return builder.emit(op.VectorExtractDynamic, value.type.element, [value, indices[0]])
    return builder.extract(value, min(lane, value.type.count - 1))
