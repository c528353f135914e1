"""Choosing what each pointer points at.

Variables and access chains say so themselves. Every other pointer is a node of a union-find, joined
with those that it flows to, and its class takes the best evidence that any member has.
"""

from __future__ import annotations

from spirula.analysis.loops import find_root
from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.module import Function, Module, linkage
from spirula.ir.values import Inst, Type
from spirula.passes.to_opencl.pointees.declared import declared_pointees
from spirula.passes.to_opencl.pointees.typed_forms import TypedForms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Ranks of evidence. Bytes are next to none, since LLVM spells all address arithmetic with them.
_NONE: Final = 0
_BYTES: Final = 1
_USED: Final = 2
_DEFINED: Final = 3

# Operations whose result points at what their pointer operands point at.
_FLOWS: Final = (
    op.Phi, op.Select, op.CopyObject,
    op.PtrCastToGeneric, op.GenericCastToPtr, op.GenericCastToPtrExplicit,
)  # fmt: skip


def infer_pointees(module: Module, forms: TypedForms) -> None:
    """Give every parameter, result and function its typed type."""
    inference = _Inference(module, forms)
    for function in module.functions:
        inference.declare(function)
    for function in module.functions:
        inference.visit_body(function)
    inference.conclude()


def accessed_type(inst: Inst) -> Type | None:
    """What the first operand must point at, if this is a load, a store or an atomic."""
    opcode = inst.op
    if opcode == op.Load:
        return inst.type
    if opcode in (op.Store, op.AtomicStore):
        return inst.args[1 if opcode == op.Store else 3].type
    if opcodes.is_atomic(opcode):
        return inst.type
    return None


class _Inference:
    def __init__(self, module: Module, forms: TypedForms) -> None:
        self.module = module
        self.types = module.types
        self.forms = forms
        self.nodes: dict[Inst, int] = {}
        self.links: list[int] = []
        self.pointees: list[Type] = []
        self.ranks: list[int] = []
        # Stand-ins for what each function returns, and for what each pointer variable holds.
        self.results: dict[Inst, Inst] = {}
        self.contents: dict[Inst, Inst] = {}

    def declare(self, function: Function) -> None:
        # Separate modules must agree on a linked function's type, so its body has no say.
        is_linked = linkage(function) is not None or function in self.forms.addressed
        declared = declared_pointees(self.module, function)
        for position, parameter in enumerate(function.parameters):
            pointee = declared.get(position)
            if parameter.type.op != op.TypeUntypedPointerKHR:
                parameter.type = self.forms.type(parameter.type)
            elif is_linked or pointee is not None:
                target = self.types.u8 if pointee is None else self.forms.type(pointee)
                parameter.type = self.types.pointer(parameter.type.space, target)
            else:
                self._node(parameter)
            parameter.args = []
        result = self.results[function] = Inst(op.Nop, function.result_type, [])
        if is_linked or result.type.op != op.TypeUntypedPointerKHR:
            result.type = self.forms.type(result.type)
        else:
            self._node(result)

    def visit_body(self, function: Function) -> None:
        for block in function.blocks:
            for phi in block.phis:
                self._type_result(phi)
            for inst in block.body:
                if inst.type.width == 0 or not opcodes.is_computation(inst.op):
                    self._visit(inst)
            if block.terminator.op == op.ReturnValue:
                self._join(self.results[function], block.terminator.args[0])
        for block in function.blocks:
            for phi in block.phis:
                if phi.type.is_pointer:
                    for arg in phi.args:
                        self._join(phi, arg)

    def conclude(self) -> None:
        types = self.types
        for value, node in self.nodes.items():
            value.type = types.pointer(value.type.space, self.pointees[find_root(self.links, node)])
        for variable, content in self.contents.items():
            variable.type = types.pointer(variable.type.space, content.type)
        for function in self.module.functions:
            parameters = [parameter.type for parameter in function.parameters]
            function.type = types.function(self.results[function].type, parameters)

    def _visit(self, inst: Inst) -> None:
        opcode = inst.op
        args = inst.args
        if opcode in (op.UntypedInBoundsPtrAccessChainKHR, op.UntypedPtrAccessChainKHR):
            self._suggest(args[1], self.forms.type_access_chain(inst), _USED)
        elif opcode == op.UntypedVariableKHR:
            if args[0].type.op == op.TypeUntypedPointerKHR:
                self.contents[inst] = Inst(op.Nop, args[0].type, [])
                self._node(self.contents[inst])
            self.forms.type_variable(inst)
        elif opcode == op.UntypedVariableLengthArrayINTEL:
            self.forms.type_variable(inst)
            inst.op = op.VariableLengthArrayINTEL
        elif opcode == op.CompositeExtract:
            inst.type = self.forms.type(inst.type)
        else:
            self._type_result(inst)
            self._relate(inst)

    def _type_result(self, inst: Inst) -> None:
        if inst.type.op == op.TypeUntypedPointerKHR:
            self._node(inst)
        elif inst.type.width == 0 and inst.type.members:
            inst.type = self.forms.type(inst.type)

    def _relate(self, inst: Inst) -> None:
        args = inst.args
        accessed = accessed_type(inst)
        if accessed is not None:
            if accessed.is_pointer and args[0] in self.contents:
                self._join(self.contents[args[0]], args[1] if inst.op == op.Store else inst)
            if args[0].type.op == op.TypeUntypedPointerKHR:
                self._suggest(args[0], self.forms.type(accessed), _USED)
        elif inst.op == op.FunctionCall:
            callee = args[0]
            assert isinstance(callee, Function)
            self._join(inst, self.results[callee])
            for position, parameter in enumerate(callee.parameters):
                self._join(parameter, args[position + 1])
        elif inst.type.is_pointer:
            if inst.op == op.Bitcast:
                self._relate_cast(inst, args[0])
            elif inst.op in _FLOWS:
                for arg in args:
                    self._join(inst, arg)

    def _relate_cast(self, cast: Inst, source: Inst) -> None:
        if cast.type.op == op.TypePointer:
            self._suggest(source, cast.type.element, _USED)
        else:
            self._join(cast, source)

    def _node(self, value: Inst) -> None:
        self.nodes[value] = len(self.links)
        self.links.append(len(self.links))
        self.pointees.append(self.types.u8)
        self.ranks.append(_NONE)

    def _root(self, value: Inst) -> i64:
        """The class of a pointer that is still open, or -1."""
        if value.type.op != op.TypeUntypedPointerKHR:
            return -1
        node = self.nodes.get(value)
        return -1 if node is None else find_root(self.links, node)

    def _suggest(self, pointer: Inst, pointee: Type, rank: int) -> None:
        root = self._root(pointer)
        if root >= 0:
            rank = _BYTES if pointee is self.types.u8 else rank
            if rank > self.ranks[root]:
                self.pointees[root], self.ranks[root] = pointee, rank

    def _join(self, first: Inst, second: Inst) -> None:
        if not (first.type.is_pointer and second.type.is_pointer):
            return
        if first.type.op == op.TypePointer:
            self._suggest(second, first.type.element, _DEFINED)
        elif second.type.op == op.TypePointer:
            self._suggest(first, second.type.element, _DEFINED)
        else:
            self._unite(self._root(first), self._root(second))

    def _unite(self, first: i64, second: i64) -> None:
        if first < 0 or second < 0:
            return
        if self.ranks[first] < self.ranks[second]:
            first, second = second, first
        # Two classes that are each sure of a different type stay apart, with a cast between them.
        if self.ranks[second] < _DEFINED or self.pointees[first] is self.pointees[second]:
            self.links[second] = first
