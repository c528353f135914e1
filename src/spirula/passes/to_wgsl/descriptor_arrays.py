"""Descriptor scalar replacement: each element of an array of resources gets its own variable.

An operation on an element whose index is not constant moves into a helper, which switches on the
index and repeats the operation for each element. Only the elements that are used get a variable.
"""

from __future__ import annotations

from spirula.analysis.usage import is_chain
from spirula.errors import Diagnostic, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.graph import Block
from spirula.ir.images import is_handle
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import (
    Helper,
    display_name,
    innermost,
    is_array,
    new_variable,
    quoted_name,
    replace_globals,
)
from spirula.passes.common.resources import Resource, option_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WebGPU promises a stage 16 textures, and few devices offer more than 48.
_MAX_CHOICES: Final = 48
_WHOLE: Final = "is used as a whole"


def split_descriptor_arrays(module: Module, resources: dict[Inst, Resource]) -> None:
    arrays = [variable for variable in resources if is_array(variable.type.element)]
    if arrays:
        _Splitter(module, resources, arrays).run()


def find_unbounded_choices(module: Module, variables: list[Inst]) -> list[Diagnostic]:
    """The refusals that show before the arrays among these resources are split, for one report."""
    arrays = {each for each in variables if _choice_fault(each)}
    return [
        _refusal(module, inst, inst.args[0], _choice_fault(inst.args[0]))
        for function in (module.functions if arrays else [])
        for inst in function.instructions()
        if is_chain(inst) and len(inst.args) > 1 and inst.args[0] in arrays
        if known_bits(inst.args[1]) is None
    ]


def _choice_fault(array: Inst) -> str:
    """Why no switch can choose among its elements, or nothing."""
    count = 1
    for length in _lengths(array):
        count *= length
    if 0 < count <= _MAX_CHOICES:
        return ""
    size = f"has more than {_MAX_CHOICES} elements" if count else "has no fixed length"
    return f"{size} and an index that is not constant"


def _refusal(module: Module, inst: Inst, array: Inst, fault: str) -> Diagnostic:
    message = f"WGSL has no arrays of descriptors, and {quoted_name(array)} {fault}"
    help = "use an array texture, or a shorter array"
    if array.type.element.op == op.TypeRuntimeArray:
        help = f"give its length with --array-length {option_key(array)}=N"
    return module.diagnostic("error", inst, message, help)


class _Selection:
    """An array, and the indices so far on the way to one of its descriptors."""

    def __init__(self, array: Inst, indices: list[Inst]) -> None:
        self.array = array
        self.indices = indices


class _Splitter:
    def __init__(self, module: Module, resources: dict[Inst, Resource], arrays: list[Inst]) -> None:
        self.module = module
        self.builder = Builder(module)
        self.resources = resources
        self.elements: dict[Inst, dict[int, Inst]] = {array: {} for array in arrays}
        self.lengths = {array: _lengths(array) for array in arrays}
        self.selections = {array: _Selection(array, []) for array in arrays}
        # For each pointer or handle that depends on an unknown index: it, and how many it can be.
        self.choices: dict[Inst, tuple[Inst, int]] = {}
        self.helpers: dict[tuple[object, ...], Function] = {}

    def run(self) -> None:
        # Helpers join the list as it is walked, since each removes only one unknown index.
        for function in self.module.functions:
            for block in function.blocks:
                block.body = [inst for inst in block.body if self._rewrite(inst)]
            function.follow_forwards()
        replacements: dict[Inst, list[Inst]] = {}
        for array, elements in self.elements.items():
            replacements[array] = [elements[index] for index in sorted(elements)]
            del self.resources[array]
        replace_globals(self.module, replacements)

    def _rewrite(self, inst: Inst) -> bool:
        """Returns whether the instruction stays."""
        if not inst.args:
            return True
        if inst.args[0] in self.selections:
            return self._select(inst, self.selections[inst.args[0]])
        for arg in inst.args:
            if arg in self.choices:
                if _is_reference(inst):
                    self.choices[inst] = self.choices[arg]
                    return False
                self._outline(inst, self.choices[arg][0], self.choices[arg][1])
                return True
            if arg in self.selections:
                raise Unsupported(_refusal(self.module, inst, self.selections[arg].array, _WHOLE))
        return True

    def _select(self, inst: Inst, selection: _Selection) -> bool:
        array = selection.array
        lengths = self.lengths[array]
        if is_chain(inst):
            indices = selection.indices + inst.args[1:]
        elif inst.op in (op.Load, op.CompositeExtract) and is_handle(innermost(inst.type)):
            steps = inst.literals if inst.op == op.CompositeExtract else ()
            indices = selection.indices + [self.builder.u32(step) for step in steps]
        else:
            raise Unsupported(_refusal(self.module, inst, array, _WHOLE))
        if len(indices) < len(lengths):
            self.selections[inst] = _Selection(array, indices)
            return False
        element = 0
        for position, length in enumerate(lengths):
            index = known_bits(indices[position])
            if index is None:
                if _choice_fault(array):
                    raise Unsupported(_refusal(self.module, inst, array, _choice_fault(array)))
                self.choices[inst] = (indices[position], length)
                return False
            element = element * length + (min(index, length - 1) if length else index)
        variable = self._element(array, element)
        if not is_chain(inst):
            inst.become(op.Load, [variable])
        elif len(indices) > len(lengths):
            inst.args = [variable, *indices[len(lengths) :]]
        else:
            inst.forward = variable
        return inst.forward is None

    def _element(self, array: Inst, index: int) -> Inst:
        elements = self.elements[array]
        if index not in elements:
            name = f"{display_name(array) or 'element'}_{index}"
            type = innermost(array.type.element)
            variable = new_variable(self.module, array.type.space, type, name, array)
            variable.decorations = list(array.decorations or [])
            self.resources[variable] = self.resources[array].copy()
            self.resources[variable].element = index
            elements[index] = variable
        return elements[index]

    def _outline(self, inst: Inst, index: Inst, count: int) -> None:
        """Turn `inst` into a call. Operations that differ only in their values share a helper."""
        steps = _derivation(inst)
        numbers = {step: number for number, step in enumerate(steps)}
        values = [index] if not is_constant(index) else []
        parts: list[object] = []
        for step in steps:
            parts += [step.op, step.type, step.literals]
            for arg in step.args:
                if arg in numbers:
                    parts.append(numbers[arg])
                elif _is_global(arg):
                    parts.append(arg)
                else:
                    if arg not in values:
                        values.append(arg)
                    parts.append((values.index(arg), arg.type))
        key = tuple(parts)
        if key not in self.helpers:
            self.builder.replacing(inst)
            self.helpers[key] = self._helper(steps, values, index, count)
        inst.become(op.FunctionCall, [self.helpers[key], *values])

    def _helper(self, steps: list[Inst], values: list[Inst], index: Inst, count: int) -> Function:
        arrays = [arg for step in steps for arg in step.args if arg in self.elements]
        name = f"use_{display_name(arrays[0]) or 'element'}"
        helper = Helper(self.builder, name, steps[-1].type)
        names = {index: "index"}
        if is_handle(steps[-1].args[0].type) and len(steps[-1].args) > 1:
            names.setdefault(steps[-1].args[1], "coordinates")
        taken = {value: helper.take(value, names.get(value, value.name)) for value in values}
        head = helper.begin()
        cases: list[Block] = []
        for choice in range(count):
            cases.append(helper.begin())
            copies = dict(taken)
            copies[index] = helper.builder.like(index, choice)
            for step in steps:
                args = [copies.get(arg, arg) for arg in step.args]
                copies[step] = helper.builder.emit(step.op, step.type, args, step.literals)
            helper.leave(cases[-1], copies[steps[-1]])
        # An index out of range is undefined, so the last element may as well be the default.
        head.terminator = helper.builder.make(
            op.Switch, self.module.types.void, [helper.take(index)], tuple(range(count - 1))
        )
        head.targets = [cases[-1], *cases[:-1]]
        return helper.function


def _lengths(array: Inst) -> list[int]:
    """The length of each dimension; 0 for one that is set at run time."""
    lengths: list[int] = []
    type = array.type.element
    while is_array(type):
        lengths.append(type.count)
        type = type.element
    return lengths


def _is_global(value: Inst) -> bool:
    if value.op == op.Variable:
        return value.type.space != StorageClass.Function
    return is_constant(value) or value.op == op.Function


def _is_reference(inst: Inst) -> bool:
    """Whether it only names a resource or a part of one, and so cannot be a helper's argument."""
    if inst.type.is_pointer:
        return inst.type.space != StorageClass.Function and inst.op != op.Variable
    return is_handle(innermost(inst.type))


def _derivation(inst: Inst) -> list[Inst]:
    """The references that `inst` is made from, each after its own, and last `inst`."""
    found: dict[Inst, None] = {}
    stack = [inst]
    while stack:
        top = stack[-1]
        top.args = [arg.resolved() for arg in top.args]
        waiting = [arg for arg in top.args if _is_reference(arg) and arg not in found]
        if waiting and top.op != op.Phi:
            stack.extend(waiting)
        else:
            found[stack.pop()] = None
    return list(found)
