"""Traces each pointer and texture of a function back to a variable or a parameter.

Copies are removed, as are function variables that only ever hold one pointer or texture. What is
left is chosen at run time (variable pointers). Such a pointer becomes a condition and a list of
indices for each route that it may take.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.analysis.usage import is_chain
from spirula.grammar import op
from spirula.grammar.enums import Capability, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.images import is_handle, is_reference
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.dead_code import remove_unused
from spirula.passes.common.editing import Helper, chain
from spirula.passes.to_wgsl.pointers.points_to import ANY_ELEMENT, PointsTo, Route, is_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def may_have_variable_pointers(module: Module) -> bool:
    """A module from HLSL that is not yet legalized holds and returns them with no capability."""
    return any(
        each in (Capability.VariablePointers, Capability.VariablePointersStorageBuffer)
        for each in module.capabilities
    ) or any(type.members and type.element.is_pointer for type in module.types.all_interned())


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
    remove_copies(function)
    _refuse_escapes(module, function)
    _lower_within(module, function)
    return [inst for inst in function.instructions() if inst.op == op.FunctionCall]


def remove_copies(function: Function) -> None:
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
    for variable in _unsure_variables(function, stores):
        del stores[variable]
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


def _unsure_variables(function: Function, stores: dict[Inst, list[Inst]]) -> list[Inst]:
    """Those in which a load may find another pointer than the one that is stored first."""
    variables = [each for each, found in stores.items() if found[0].args[1].type.is_pointer]
    if not variables:
        return []
    flow = Flow(function.blocks)
    dominators = Dominators(flow.successors, flow.predecessors)
    unsure = {each for each in variables if each.args or each.type.space != StorageClass.Function}
    # The block of each variable's first store.
    homes: dict[Inst, int] = {}
    for block in function.blocks:
        for inst in [*block.phis, *block.body, block.terminator]:
            for position, arg in enumerate([] if inst.forward else inst.args):
                variable = arg.resolved()
                home = homes.get(variable, -1) if inst.op == op.Load else -1
                if inst.op == op.Store and position == 0:
                    homes.setdefault(variable, block.index)
                elif home < 0 or not dominators.dominates(home, block.index):
                    unsure.add(variable)
    return [each for each in variables if each in unsure]


def _refuse_escapes(module: Module, function: Function) -> None:
    for inst in function.instructions():
        if inst.op == op.Store and is_reference(inst.args[1].type):
            construct = "a variable that holds different textures, or pointers to private memory"
        elif inst.op == op.FunctionCall and is_reference(inst.type):
            construct = "a function that returns a texture, or a pointer to private memory"
        elif inst.op in (op.Phi, op.Select) and is_handle(inst.type):
            construct = "a texture that is chosen at run time"
        elif inst.op == op.Load and inst.type.is_pointer:
            construct = "a pointer that is loaded from memory"
        else:
            continue
        help = "use an index instead, or run spirv-opt --legalize-hlsl first"
        raise module.unsupported(inst, f"WGSL cannot express {construct}", help)


def _lower_within(module: Module, function: Function) -> None:
    """Parameters count as roots."""
    derived = [inst for inst in function.instructions() if _is_derived(inst)]
    if all(is_chain(inst) for inst in derived):
        return
    points_to = PointsTo(module)
    routes: dict[Inst, list[Route]] = {inst: [] for inst in derived}
    users: dict[Inst, list[Inst]] = {}
    for inst in derived:
        for arg in [arg for arg in inst.args if arg.type.is_pointer]:
            users.setdefault(arg, []).append(inst)
            if _is_root(arg):
                routes[arg] = [points_to.whole(arg)]
    points_to.solve(routes, users)
    Choices(module, function, points_to, routes).lower()


class Choices:
    """Lowers the function's pointers that `routes` lists, and conversions to and from words."""

    def __init__(
        self,
        module: Module,
        function: Function,
        points_to: PointsTo,
        routes: dict[Inst, list[Route]],
    ) -> None:
        self._module = module
        self._function = function
        self._points_to = points_to
        self._builder = Builder(module)
        self._original = set(function.instructions())
        # For each pointer and each of its routes: the condition, and the index of each element.
        self._parts: dict[Inst, dict[Route, list[Inst]]] = {
            inst: {route: [] for route in routes[inst]}
            for inst in function.instructions()
            if inst in routes and _is_derived(inst)
        }

    def lower(self) -> None:
        phis: list[Phi] = []
        for block in self._function.blocks:
            phis.extend([phi for phi in block.phis if phi in self._parts])
            block.phis = [new for phi in block.phis for new in self._split_phi(phi)]
        for block in self._function.blocks:
            body = self._builder.out = []
            for inst in block.body:
                self._builder.replacing(inst)
                if inst in self._parts:
                    self._derive(inst)
                elif inst.op == op.ConvertPtrToU and inst.type.op == op.TypeStruct:
                    self._encode(inst)
                else:
                    self._use(inst)
            block.body = body
        for phi in phis:
            for route, parts in self._parts[phi].items():
                incoming = [self._parts_for(arg, route) for arg in phi.args]
                for position, part in enumerate(parts):
                    part.args = [each[position] for each in incoming]
        remove_unused(self._function, lambda inst: inst not in self._original)

    def _parts_of(self, pointer: Inst) -> dict[Route, list[Inst]]:
        if _is_root(pointer):
            return {self._points_to.whole(pointer): [self._truth(True)]}
        return self._parts.get(pointer, {})

    def _parts_for(self, pointer: Inst, route: Route) -> list[Inst]:
        absent = [self._truth(False)] + [self._builder.u32(0)] * route.index_count
        return self._parts_of(pointer).get(route) or absent

    def _truth(self, value: bool) -> Inst:
        return self._module.constants.number(self._module.types.boolean, int(value))

    def _split_phi(self, phi: Phi) -> list[Phi]:
        if phi not in self._parts:
            return [phi]
        types = self._module.types
        made = []
        for route, parts in self._parts[phi].items():
            for type in [types.boolean] + [types.u32] * route.index_count:
                made.append(Phi(type, [], list(phi.sources)))
                parts.append(made[-1])
        return made

    def _encode(self, inst: Inst) -> None:
        builder = self._builder
        words = [builder.u32(0)] * len(inst.type.members)
        for route, parts in self._parts_of(inst.args[0]).items():
            for at, word in enumerate([builder.u32(route.number), *parts[:0:-1]]):
                words[at] = builder.select(parts[0], word, words[at])
        inst.become(op.CompositeConstruct, words)
        builder.out.append(inst)

    def _decode(self, words: Inst, route: Route) -> list[Inst]:
        builder = self._builder
        is_taken = builder.compare(op.IEqual, builder.extract(words, 0), builder.u32(route.number))
        return [is_taken, *[builder.extract(words, at) for at in range(route.index_count, 0, -1)]]

    def _derive(self, inst: Inst) -> None:
        builder = self._builder
        routes = self._parts[inst]
        if inst.op == op.ConvertUToPtr:
            for route in routes:
                routes[route] = self._decode(inst.args[0], route)
            return
        if inst.op == op.Select:
            for route in routes:
                first, second = [self._parts_for(arg, route) for arg in inst.args[1:]]
                pairs = zip(first, second, strict=True)
                routes[route] = [builder.select(inst.args[0], a, b) for a, b in pairs]
            return
        indices = [builder.resize(index, builder.types.u32, True) for index in inst.args[1:]]
        for route, before in self._parts_of(inst.args[0]).items():
            parts = list(before)
            if inst.op == op.PtrAccessChain and known_bits(indices[0]) != 0:
                self._points_to.check_arithmetic(inst, route)
                parts[-1] = builder.binary(op.IAdd, parts[-1], indices[0])
            extended = self._points_to.extended(route, inst)
            steps = extended.path[len(route.path) :]
            pairs_of_steps = zip(steps, indices[len(indices) - len(steps) :], strict=True)
            parts.extend([index for step, index in pairs_of_steps if step == ANY_ELEMENT])
            routes[extended] = parts

    def _use(self, inst: Inst) -> None:
        """Emit `inst` with an access chain for each pointer that it uses."""
        position = 0
        while position < len(inst.args):
            pointer = inst.args[position]
            position += 1
            if pointer not in self._parts:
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

    def _chain(self, route: Route, elements: list[Inst]) -> Inst:
        builder = self._builder
        indices = [elements.pop(0) if s == ANY_ELEMENT else builder.u32(s) for s in route.path]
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


def _is_root(pointer: Inst) -> bool:
    return pointer.op == op.Variable or pointer.op == op.FunctionParameter


def _is_derived(inst: Inst) -> bool:
    if inst.op == op.ConvertUToPtr:
        return inst.args[0].type.op == op.TypeStruct
    return inst.type.is_pointer and (is_step(inst) or inst.op == op.Phi or inst.op == op.Select)
