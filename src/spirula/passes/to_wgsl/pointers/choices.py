"""Points-to analysis: traces each pointer and texture back to a variable or a parameter.

Copies are removed, as are function variables that only ever hold one pointer or texture. What is
left is chosen at run time (variable pointers). Such a pointer has a few possible *routes*, each a
root and a path of members; it becomes a condition and a list of indices for each of them.
"""

from __future__ import annotations

from spirula.analysis.usage import is_chain
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.images import is_handle, is_reference
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import Helper, chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# In a route's path, the step into an array, a matrix or a vector.
_ANY_ELEMENT: Final = -1
_MOST_ROUTES: Final = 24


def resolve_choices(module: Module, function: Function) -> list[Inst]:
    """Returns the function's calls."""
    calls = []
    is_plain = not is_reference(function.result_type)
    for block in function.blocks:
        for phi in block.phis:
            is_plain = is_plain and not is_reference(phi.type)
        for inst in block.body:
            opcode: i64 = inst.op
            if opcode == op.FunctionCall:
                calls.append(inst)
                is_plain = is_plain and not is_reference(inst.type)
            elif opcode == op.Store:
                is_plain = is_plain and not is_reference(inst.args[1].type)
            elif opcode == op.CopyObject or opcode == op.Select or opcode == op.PtrAccessChain:
                is_plain = is_plain and not is_reference(inst.type)
            elif opcode == op.AccessChain or opcode == op.InBoundsAccessChain:
                is_plain = is_plain and len(inst.args) > 1
            elif opcode == op.SampledImage:
                is_plain = is_plain and inst.args[0].op != op.Image
    if is_plain:
        return calls
    _remove_copies(function)
    _refuse_escapes(module, function)
    _Choices(module, function).lower()
    return [inst for inst in function.instructions() if inst.op == op.FunctionCall]


def _remove_copies(function: Function) -> None:
    instructions = function.instructions()
    stores: dict[Inst, list[Inst]] = {}
    for inst in instructions:
        is_copy = inst.op == op.CopyObject or (is_chain(inst) and len(inst.args) == 1)
        if is_copy and is_reference(inst.type):
            inst.forward = inst.args[0]
        elif inst.op == op.Image and inst.args[0].resolved().op == op.SampledImage:
            inst.forward = inst.args[0].resolved().args[0]
        elif inst.op == op.Store and is_reference(inst.args[1].type):
            stores.setdefault(inst.args[0].resolved(), []).append(inst)
    # A load is replaced only after the store, so that what it forwards to is never itself.
    held: dict[Inst, Inst] = {}
    gone: set[Inst] = set()
    for inst in instructions:
        variable = inst.args[0].resolved() if inst.args else inst
        if inst.op == op.Store and variable.op == op.Variable and stores.get(variable) == [inst]:
            held[variable] = inst.args[1]
            gone.update([variable, inst])
        elif inst.op == op.Load and variable in held:
            inst.forward = held[variable]
    for block in function.blocks:
        block.body = [inst for inst in block.body if inst.forward is None and inst not in gone]
    function.follow_forwards()


def _refuse_escapes(module: Module, function: Function) -> None:
    for inst in function.instructions():
        if inst.op == op.Store and is_reference(inst.args[1].type):
            construct = "a variable that holds different pointers or textures"
        elif inst.op == op.FunctionCall and is_reference(inst.type):
            construct = "a function that returns a pointer or a texture"
        elif inst.op in (op.Phi, op.Select) and is_handle(inst.type):
            construct = "a texture that is chosen at run time"
        elif inst.op == op.Load and inst.type.is_pointer:
            construct = "a pointer that is loaded from memory"
        else:
            continue
        help = "use an index instead, or run spirv-opt --legalize-hlsl first"
        raise module.unsupported(inst, f"WGSL cannot express {construct}", help)


class _Route:
    """One place that a pointer may point at. Made by `_Choices._route`, so compare with `is`."""

    def __init__(self, root: Inst, path: tuple[int, ...], pointee: Type) -> None:
        self.root = root
        self.path = path
        self.pointee = pointee


class _Choices:
    def __init__(self, module: Module, function: Function) -> None:
        self._module = module
        self._function = function
        self._builder = Builder(module)
        self._known_routes: dict[tuple[Inst, tuple[int, ...]], _Route] = {}
        # For each pointer and each of its routes: the condition, and the index of each element.
        self._parts: dict[Inst, dict[_Route, list[Inst]]] = {}

    def lower(self) -> None:
        derived = [inst for inst in self._function.instructions() if _is_derived(inst)]
        if all(is_chain(inst) for inst in derived):
            return
        self._find_routes(derived)
        phis: list[Phi] = []
        for block in self._function.blocks:
            phis.extend([phi for phi in block.phis if _is_derived(phi)])
            block.phis = [new for phi in block.phis for new in self._split_phi(phi)]
        for block in self._function.blocks:
            body = self._builder.out = []
            for inst in block.body:
                self._builder.replacing(inst)
                if _is_derived(inst):
                    self._derive(inst)
                else:
                    self._use(inst)
            block.body = body
        for phi in phis:
            for route, parts in self._parts[phi].items():
                incoming = [self._parts_for(arg, route) for arg in phi.args]
                for position, part in enumerate(parts):
                    if part.op == op.Phi:
                        part.args = [each[position] for each in incoming]

    def _route(self, root: Inst, path: tuple[int, ...], pointee: Type) -> _Route:
        return self._known_routes.setdefault((root, path), _Route(root, path, pointee))

    def _extended(self, route: _Route, inst: Inst) -> _Route:
        path = list(route.path)
        type = route.pointee
        for index in inst.args[2 if inst.op == op.PtrAccessChain else 1 :]:
            path.append((known_bits(index) or 0) if type.op == op.TypeStruct else _ANY_ELEMENT)
            type = type.member(path[-1])
        return self._route(route.root, tuple(path), type)

    def _parts_of(self, pointer: Inst) -> dict[_Route, list[Inst]]:
        parts = self._parts.get(pointer)
        if parts is None:
            parts = self._parts[pointer] = {}
            if pointer.op == op.Variable or pointer.op == op.FunctionParameter:
                parts[self._route(pointer, (), pointer.type.element)] = [self._truth(True)]
        return parts

    def _parts_for(self, pointer: Inst, route: _Route) -> list[Inst]:
        absent = [self._truth(False)] + [self._builder.u32(0)] * route.path.count(_ANY_ELEMENT)
        return self._parts_of(pointer).get(route) or absent

    def _truth(self, value: bool) -> Inst:
        return self._module.constants.number(self._module.types.boolean, int(value))

    def _find_routes(self, derived: list[Inst]) -> None:
        users: dict[Inst, list[Inst]] = {}
        for inst in derived:
            for arg in inst.args:
                users.setdefault(arg, []).append(inst)
        work = list(derived)
        for inst in work:
            routes = self._parts_of(inst)
            count = len(routes)
            is_choice = inst.op == op.Phi or inst.op == op.Select
            for arg in [arg for arg in inst.args if arg.type.is_pointer]:
                for route in list(self._parts_of(arg)):
                    routes.setdefault(route if is_choice else self._extended(route, inst), [])
            if len(routes) > _MOST_ROUTES:
                message = f"a pointer may point into more than {_MOST_ROUTES} places"
                raise self._module.unsupported(inst, message, "index one array instead")
            if len(routes) > count:
                work.extend(users.get(inst, []))

    def _split_phi(self, phi: Phi) -> list[Phi]:
        if not _is_derived(phi):
            return [phi]
        types = self._module.types
        routes = self._parts[phi]
        made = []
        for route, parts in routes.items():
            conditions = [types.boolean] if len(routes) > 1 else []
            if not conditions:
                parts.append(self._truth(True))
            for type in conditions + [types.u32] * route.path.count(_ANY_ELEMENT):
                made.append(Phi(type, [], list(phi.sources)))
                parts.append(made[-1])
        return made

    def _derive(self, inst: Inst) -> None:
        builder = self._builder
        routes = self._parts[inst]
        if inst.op == op.Select:
            for route in routes:
                first, second = [self._parts_for(arg, route) for arg in inst.args[1:]]
                pairs = zip(first, second, strict=True)
                routes[route] = [builder.select(inst.args[0], a, b) for a, b in pairs]
            return
        indices = [builder.resize(index, builder.types.u32) for index in inst.args[1:]]
        for route, before in self._parts_of(inst.args[0]).items():
            parts = list(before)
            if inst.op == op.PtrAccessChain and known_bits(indices[0]) != 0:
                if route.path[-1:] != (_ANY_ELEMENT,):
                    message = "WGSL cannot express pointer arithmetic outside an array"
                    raise self._module.unsupported(inst, message, "index an array instead")
                parts[-1] = builder.binary(op.IAdd, parts[-1], indices[0])
            extended = self._extended(route, inst)
            steps = extended.path[len(route.path) :]
            pairs_of_steps = zip(steps, indices[len(indices) - len(steps) :], strict=True)
            parts.extend([index for step, index in pairs_of_steps if step == _ANY_ELEMENT])
            routes[extended] = parts

    def _use(self, inst: Inst) -> None:
        """Emit `inst` with an access chain for each pointer that it uses."""
        position = 0
        while position < len(inst.args):
            pointer = inst.args[position]
            position += 1
            if not _is_derived(pointer) or pointer not in self._parts:
                continue
            routes = self._parts[pointer]
            if not routes or (len(routes) > 1 and is_reference(inst.type)):
                message = "WGSL cannot express a null pointer, or a choice between textures"
                raise self._module.unsupported(inst, message, "use an index instead")
            chains = [self._chain(route, parts[1:]) for route, parts in routes.items()]
            if len(chains) == 1:
                inst.args[position - 1] = chains[0]
            else:
                self._dispatch(inst, pointer, chains, [parts[0] for parts in routes.values()])
                position = 0
        self._builder.out.append(inst)

    def _chain(self, route: _Route, elements: list[Inst]) -> Inst:
        builder = self._builder
        indices = [elements.pop(0) if s == _ANY_ELEMENT else builder.u32(s) for s in route.path]
        return chain(builder, route.root, indices, route.pointee)

    def _dispatch(self, inst: Inst, pointer: Inst, chains: list[Inst], tests: list[Inst]) -> None:
        """Turn `inst` into the call of a function that does it through the right chain."""
        helper = Helper(self._builder, "through_pointer", inst.type)
        builder = helper.builder
        block = helper.begin()
        for target, test in zip(chains, tests, strict=True):
            asking = block
            if target is not chains[-1]:
                block = helper.begin()
            args = [
                arg if isinstance(arg, Function) else helper.take(target if arg is pointer else arg)
                for arg in inst.args
            ]
            helper.leave(block, builder.emit(inst.op, inst.type, args, inst.literals))
            if asking is not block:
                taken, block = block, helper.begin()
                builder.branch_if(asking, helper.take(test), taken, block)
        inst.become(op.FunctionCall, helper.call_arguments())


def _is_derived(inst: Inst) -> bool:
    return inst.type.is_pointer and (
        is_chain(inst) or inst.op in (op.Phi, op.Select, op.PtrAccessChain)
    )
