"""Escape analysis: which program-scope variables may be written, and whose addresses are stored.

Memory outlives a launch, so each kernel must know what the others do with it. So this runs
before `--entry` leaves out any kernel that shares a variable. It ignores the order of code.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS, MAX_CASTS, origin
from spirula.ir.constants import is_constant
from spirula.ir.module import Function, Module, initializer_parts
from spirula.ir.values import SET_BY_HOST, Inst
from spirula.passes.common.chains import CASTS, is_address, is_plain_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DERIVING: Final = (*CHAINS, *CASTS, op.GenericCastToPtrExplicit, op.Phi, op.Select)
_MAYBE_GLOBAL: Final = (StorageClass.CrossWorkgroup, StorageClass.Generic)
_LOOKING: Final = (
    op.PtrEqual, op.PtrNotEqual, op.PtrDiff, op.LifetimeStart, op.LifetimeStop, opencl_std.printf,
)  # fmt: skip


class Escapes:
    def __init__(self) -> None:
        self.written: set[Inst] = set()
        # The variables whose addresses may lie in memory.
        self.stored: dict[Inst, None] = {}
        # Whether a pointer into an argument may too, which means nothing to another kernel.
        self.stores_arguments = False
        # Whether several kernels put pointers in global memory, so that one may find another's.
        self.has_several_linkers = False


def find_escapes(module: Module, had_several_linkers: bool) -> Escapes:
    escapes = Escapes()
    escapes.has_several_linkers = had_several_linkers or has_several_linkers(module)
    variables = [
        each
        for each in module.globals
        if each.op == op.UntypedVariableKHR
        and is_address(each.type)
        and each.type.space != StorageClass.Workgroup
    ]
    if not any(_is_writable(each) or each.flags & SET_BY_HOST for each in variables):
        return escapes
    flow = _Flow(module)
    written, stored = flow.trace(flow.written), flow.trace([flow.memory])
    escapes.written = {each for each in variables if each in written and _is_writable(each)}
    escapes.stored = {each: None for each in variables if each in stored}
    escapes.stores_arguments = any(
        each in stored for entry in module.entry_points for each in entry.function.parameters
    )
    return escapes


def _is_writable(variable: Inst) -> bool:
    is_declared_constant = variable.decoration(Decoration.Constant) is not None
    return not is_declared_constant and variable.type.space != StorageClass.UniformConstant


def has_several_linkers(module: Module) -> bool:
    """It can also be asked of LLVM IR as it was read."""
    if len(module.entry_points) < 2:
        return False
    storing = [each for each in module.functions if _stores_links(each)]
    reaching = Usage(module).with_callers(storing) if storing else set()
    return len([entry for entry in module.entry_points if entry.function in reaching]) > 1


def _stores_links(function: Function) -> bool:
    for block in function.blocks:
        for inst in block.body:
            if not opcodes.is_pure(inst.op) and _stores_link(inst):
                return True
    return False


def _stores_link(inst: Inst) -> bool:
    """Whether it may write a pointer to global memory."""
    if inst.op == op.Load or (inst.op == op.Store and not _is_pointer_value(inst.args[1])):
        return False
    args, callee = inst.args, ""
    if inst.op == op.FunctionCall and len(args) > 2:
        args, callee = args[1:], args[0].name
    if inst.op == op.CopyMemorySized or callee.startswith(("llvm.memcpy.", "llvm.memmove.")):
        source = origin(args[1])
        has_pointer = source.op == op.UntypedVariableKHR and not is_plain_data(source.args[0].type)
    elif inst.op == op.Store or opcodes.is_atomic(inst.op):
        has_pointer = any(_is_pointer_value(value) for value in args[1:])
    elif "atom" in callee:
        has_pointer = any(value.op == op.ConvertPtrToU for value in args[1:])
    else:
        return False
    return has_pointer and _base(args[0]).type.space in _MAYBE_GLOBAL


def _is_pointer_value(value: Inst) -> bool:
    if value.type.width:
        return value.op == op.ConvertPtrToU
    return not is_constant(value) and not is_plain_data(value.type)


def _base(pointer: Inst) -> Inst:
    for _ in range(MAX_CASTS):
        pointer = origin(pointer)
        if pointer.op not in CHAINS:
            break
        pointer = pointer.args[1]
    return pointer


class _Flow:
    """Where each pointer may come from. A function stands for its results.

    All memory is one node, but for private variables that hold a pointer and are only ever loaded
    and stored, as unoptimised code has for each of its own.
    """

    def __init__(self, module: Module) -> None:
        self._module = module
        self.memory = self._new_node()
        # The pointers that something writes through.
        self.written: list[Inst] = []
        self._sources = {self.memory: list(initializer_parts(module))}
        self._globals = set(module.globals)
        self._contents: dict[Inst, Inst] = {}
        self._pending = [entry.function for entry in module.entry_points]
        self._reached = set(self._pending)
        while self._pending:
            function = self._pending.pop()
            for inst in function.instructions():
                self._visit(function, inst)

    def trace(self, ends: list[Inst]) -> set[Inst]:
        pending, found = list(ends), set(ends)
        while pending:
            for source in self._sources.get(pending.pop(), []):
                if source not in found:
                    found.add(source)
                    pending.append(source)
        return found

    def _visit(self, function: Function, inst: Inst) -> None:
        args = inst.args
        if inst.op == op.Load:
            self._flow(self._place(args[0], inst.type.is_pointer), inst)
            return
        if inst.op == op.Store:
            self.written.append(args[0])
            self._flow(args[1], self._place(args[0], args[1].type.is_pointer))
            self._expose(args[1])
            return
        is_derived = inst.op in _DERIVING and inst.type.is_pointer
        if inst.op == op.Bitcast and not args[0].type.is_pointer:
            is_derived = False
        if inst.op in _LOOKING or (is_derived and self._slot(inst) is not None):
            return
        for arg in args:
            self._expose(arg)
        callee = args[0] if inst.op == op.FunctionCall else None
        if isinstance(callee, Function) and callee.blocks:
            self._call(inst, callee)
        elif inst.op == op.ReturnValue:
            self._flow(args[0], function)
        elif is_derived:
            for arg in args:
                self._flow(arg, inst)
        elif inst.op == op.CopyMemory or inst.op == op.CopyMemorySized:
            self.written.append(args[0])
        else:
            self._use(inst)

    def _use(self, inst: Inst) -> None:
        """A pointer that becomes an integer or a part of a struct is as good as in memory."""
        kept = inst.args[1:] if opcodes.is_atomic(inst.op) else []
        if opcodes.writes_memory(inst.op):
            self.written.extend(inst.args)
        elif not opcodes.reads_memory(inst.op):
            kept = inst.args
        for value in kept:
            self._flow(value, self.memory)
        if not opcodes.is_variable(inst.op):
            self._flow(self.memory, inst)

    def _call(self, call: Inst, callee: Function) -> None:
        for value, parameter in zip(call.args[1:], callee.parameters, strict=False):
            self._flow(value, parameter)
        self._flow(callee, call)
        if callee not in self._reached:
            self._reached.add(callee)
            self._pending.append(callee)

    def _place(self, address: Inst, is_pointer: bool) -> Inst:
        """The node for what an access reads or writes."""
        variable = self._slot(address)
        if variable is None:
            return self.memory
        if not is_pointer:
            self._expose(variable)
        return self._contents_of(variable)

    def _expose(self, pointer: Inst) -> None:
        """If it is a private variable, that is now like any other memory."""
        variable = self._slot(pointer)
        if variable is not None:
            self._flow(self._contents_of(variable), self.memory)
            self._flow(self.memory, self._contents_of(variable))

    def _slot(self, pointer: Inst) -> Inst | None:
        """The private variable that it is the address of, if that is declared as a pointer."""
        variable = origin(pointer) if pointer.type.is_pointer else pointer
        if variable.op != op.UntypedVariableKHR or variable in self._globals:
            return None
        return variable if len(variable.args) == 1 and variable.args[0].type.is_pointer else None

    def _contents_of(self, variable: Inst) -> Inst:
        if variable not in self._contents:
            self._contents[variable] = self._new_node()
        return self._contents[variable]

    def _new_node(self) -> Inst:
        return Inst(op.Undef, self._module.types.untyped_pointer(StorageClass.Generic), [])

    def _flow(self, source: Inst, into: Inst) -> None:
        if _carries_pointer(source) and _carries_pointer(into):
            self._sources.setdefault(into, []).append(source)


def _carries_pointer(node: Inst) -> bool:
    return node.type.is_pointer or node.op == op.Function
