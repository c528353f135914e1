"""Which functions and global variables each function uses, and which variables are written."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import is_arithmetic
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Usage:
    """One sweep over a module with logical pointers. Every list is in order of first use."""

    def __init__(self, module: Module) -> None:
        self.callees: dict[Function, list[Function]] = {}
        self.variables: dict[Function, list[Inst]] = {}
        # The global variables whose address goes anywhere but into loads.
        self.written: set[Inst] = set()
        self._followed: set[Inst] = set()
        for function in module.functions:
            self._sweep(function)

    def reached_functions(self, root: Function) -> list[Function]:
        """`root`, and all that it calls, however indirectly."""
        found = [root]
        seen = {root}
        for function in found:
            for callee in self.callees[function]:
                if callee not in seen:
                    seen.add(callee)
                    found.append(callee)
        return found

    def reached_variables(self, root: Function) -> list[Inst]:
        found: dict[Inst, None] = {}
        for function in self.reached_functions(root):
            for variable in self.variables[function]:
                found[variable] = None
        return list(found)

    def users(self) -> dict[Inst, list[Function]]:
        """For each global variable that is used, the functions that name it."""
        users: dict[Inst, list[Function]] = {}
        for function, variables in self.variables.items():
            for variable in variables:
                users.setdefault(variable, []).append(function)
        return users

    def callers(self) -> dict[Function, list[Function]]:
        callers: dict[Function, list[Function]] = {}
        for function, callees in self.callees.items():
            for callee in callees:
                callers.setdefault(callee, []).append(function)
        return callers

    def with_callers(self, functions: list[Function]) -> set[Function]:
        """`functions`, and all that call one of them, however indirectly."""
        callers = self.callers()
        found = set(functions)
        waiting = list(functions)
        while waiting:
            new = [each for each in callers.get(waiting.pop(), []) if each not in found]
            found.update(new)
            waiting += new
        return found

    def _sweep(self, function: Function) -> None:
        callees: dict[Function, None] = {}
        variables: dict[Inst, None] = {}
        for inst in function.instructions():
            opcode: i64 = inst.op
            if is_arithmetic(opcode):
                continue
            if opcode == op.FunctionCall:
                callee = inst.args[0]
                if isinstance(callee, Function):
                    callees[callee] = None
            for arg in inst.args:
                space: i64 = arg.type.space
                if space < 0 or space == StorageClass.Function:
                    continue
                if arg.op == op.Variable:
                    variables[arg] = None
                if opcode != op.Load and opcode != op.ArrayLength and not is_chain(inst):
                    self._note_written(arg)
        self.callees[function] = list(callees)
        self.variables[function] = list(variables)

    def _note_written(self, pointer: Inst) -> None:
        """Each chain is followed once, since any number without indices may stand in a row."""
        while is_chain(pointer):
            if pointer in self._followed:
                return
            self._followed.add(pointer)
            pointer = pointer.args[0]
        self.written.add(pointer)


def is_chain(inst: Inst) -> bool:
    return inst.op == op.AccessChain or inst.op == op.InBoundsAccessChain


def root_of(pointer: Inst) -> Inst:
    """What a pointer is derived from by access chains.

    Call it only once `specialize_pointers` has removed the chains without indices. Each of the rest
    goes a level into a type, so the limit on the nesting of types bounds the walk.
    """
    while is_chain(pointer):
        pointer = pointer.args[0]
    return pointer


def indices_of(pointer: Inst) -> list[Inst]:
    """The indices that lead from `root_of(pointer)` to it."""
    indices: list[Inst] = []
    while is_chain(pointer):
        indices.extend(reversed(pointer.args[1:]))
        pointer = pointer.args[0]
    indices.reverse()
    return indices
