"""Function specialization, to leave the pointer parameters that all WGSL compilers take.

Those are whole function variables. A function that is passed anything else (a global variable, a
texture, a part of a variable, or one variable twice) is copied for each distinct *shape* of its
arguments. The copy works the pointer out for itself, from the global or from new parameters for the
local variable and the indices.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.input.limits import INLINING_BUDGET, INLINING_GROWTH, MAX_TYPE_DEPTH
from spirula.ir.constants import is_constant
from spirula.ir.images import is_handle, is_reference
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type, insert_after_variables
from spirula.passes.common.copying import copy_blocks, copy_instruction
from spirula.passes.common.dead_code import remove_unused
from spirula.passes.common.growth import Growth
from spirula.passes.to_wgsl.pointers.choices import resolve_choices
from spirula.passes.to_wgsl.pointers.values import pass_by_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DERIVATIONS: Final = (op.AccessChain, op.InBoundsAccessChain, op.Load, op.SampledImage, op.Image)


def specialize_pointers(module: Module) -> None:
    _Specializer(module).run()
    pass_by_value(module)


class _Arguments:
    """The arguments of one call, split into what the callee can rebuild and what it must get."""

    def __init__(self, module: Module, call: Inst) -> None:
        self._module = module
        self._call = call
        # What is passed, by position, and what is rebuilt, each after its operands.
        self.passed: list[Inst] = []
        self.rebuilt: list[Inst] = []
        self.shape: list[object] = [call.args[0]]
        # For each value of the caller, the position of its parameter.
        self.positions: dict[Inst, int] = {}
        self._steps: dict[Inst, int] = {}
        # For each access chain, its indices: an `Inst` for those that are part of the shape.
        self.indices: dict[Inst, list[object]] = {}
        # For each argument that is plain data, the position of its parameter; else -1.
        self.plain: list[int] = []
        for arg in call.args[1:]:
            if is_reference(arg.type):
                self.plain.append(-1)
                self.shape.append(self._describe(arg, 0))
            else:
                self.plain.append(len(self.passed))
                self.passed.append(arg)

    def _describe(self, value: Inst, depth: int) -> object:
        if depth > 2 * MAX_TYPE_DEPTH:  # Only a texture and a sampler can be paired so often.
            message = f"an argument is derived from its variable in over {2 * MAX_TYPE_DEPTH} steps"
            raise self._module.unsupported(self._call, message, "pass what was loaded")
        if value.op == op.Variable and value.type.space != StorageClass.Function:
            return value
        if value.op not in _DERIVATIONS or (value.op == op.Load and not is_handle(value.type)):
            if value.op != op.Variable and value.op != op.FunctionParameter:
                message = "WGSL cannot express a pointer or texture that is chosen at run time"
                raise self._module.unsupported(self._call, message, "pass an index instead")
            return self._pass(value)
        if value not in self._steps:
            operands = [self._describe(value.args[0], depth + 1)]
            if value.op == op.SampledImage:
                operands.append(self._describe(value.args[1], depth + 1))
            elif value.op != op.Load:
                operands.extend(self._indices(value))
            self.shape.append((value.op, value.type, *operands))
            self._steps[value] = len(self.rebuilt)
            self.rebuilt.append(value)
        return -1 - self._steps[value]

    def _indices(self, chain: Inst) -> list[object]:
        """Constants that choose a member or a resource belong to the shape; others are passed."""
        described: list[object] = []
        base = chain.args[0]
        type = base.type.element if len(chain.args) > 1 else base.type
        is_resource = base.op == op.Variable and base.type.space not in (
            StorageClass.Function,
            StorageClass.Private,
            StorageClass.Workgroup,
        )
        for index in chain.args[1:]:
            is_member = type.op == op.TypeStruct
            is_resource = is_resource and not is_member
            if is_member or (is_resource and is_constant(index)):
                described.append(index)
            else:
                described.append((self._pass(index), index.type))
            type = type.member(index.literals[0] if is_member and index.literals else 0)
        self.indices[chain] = described
        return described

    def _pass(self, value: Inst) -> int:
        if value not in self.positions:
            self.positions[value] = len(self.passed)
            self.passed.append(value)
            self.shape.append(value.type)
        return self.positions[value]


class _Specializer:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._copies: dict[tuple[object, ...], Function] = {}
        # Copies of copies can multiply, as inlining does.
        self._growth = Growth(module, INLINING_BUDGET, INLINING_GROWTH)

    def run(self) -> None:
        module = self._module
        reached = list(dict.fromkeys([entry.function for entry in module.entry_points]))
        seen = set(reached)
        originals: dict[Function, Function] = {}
        for function in reached:
            calls = resolve_choices(module, function)
            for call in calls:
                callee = call.args[0]
                if not isinstance(callee, Function):
                    continue
                if not _is_acceptable(call):
                    copy = self._specialize(call, callee)
                    originals[copy] = originals.get(callee, callee)
                    callee = copy
                if callee not in seen:
                    seen.add(callee)
                    reached.append(callee)
            if calls and self._copies:
                # No later pass must take what was only derived to be passed for a use.
                remove_unused(function, _is_derivation)
        order = {function: position for position, function in enumerate(module.functions)}
        ranks = {function: order[originals.get(function, function)] for function in reached}
        module.functions = sorted(reached, key=lambda function: ranks[function])

    def _specialize(self, call: Inst, callee: Function) -> Function:
        arguments = _Arguments(self._module, call)
        key = tuple(arguments.shape)
        copy = self._copies.get(key)
        if copy is None:
            copy = self._copies[key] = self._copy(call, callee, arguments)
        call.args = [copy, *arguments.passed]
        return copy

    def _copy(self, call: Inst, callee: Function, arguments: _Arguments) -> Function:
        module = self._module
        types: list[Type] = [value.type for value in arguments.passed]
        copy = Function(module.types.function(callee.result_type, types), callee.name)
        copy.source_pos = callee.source_pos
        copy.control = callee.control
        inside = {value: copy.parameters[at] for value, at in arguments.positions.items()}
        prologue = []
        for value in arguments.rebuilt:
            twin = copy_instruction(value, keeps_ids=True)
            twin.args = [inside.get(arg, arg) for arg in value.args]
            for position, index in enumerate(arguments.indices.get(value, [])):
                if isinstance(index, Inst):
                    twin.args[position + 1] = index
            inside[value] = twin
            prologue.append(twin)
        values: dict[Inst, Inst] = {}
        for parameter, arg, at in zip(
            callee.parameters, call.args[1:], arguments.plain, strict=True
        ):
            new = values[parameter] = copy.parameters[at] if at >= 0 else inside.get(arg, arg)
            if new.op == op.FunctionParameter and not new.name:
                new.name = parameter.name
        copy.blocks = copy_blocks(callee.blocks, values, keeps_ids=True)
        if not self._growth.allows(len(copy.instructions())):
            message = "too many combinations of pointers and textures are passed to functions"
            raise module.unsupported(call, message, "pass values or indices instead")
        insert_after_variables(copy.blocks[0].body, prologue)
        return copy


def _is_acceptable(call: Inst) -> bool:
    variables: set[Inst] = set()
    for arg in call.args[1:]:
        if is_reference(arg.type):
            is_whole = arg.op == op.Variable or arg.op == op.FunctionParameter
            if not is_whole or arg.type.space != StorageClass.Function or arg in variables:
                return False
            variables.add(arg)
    return True


def _is_derivation(inst: Inst) -> bool:
    return inst.op in _DERIVATIONS and is_reference(inst.type)
