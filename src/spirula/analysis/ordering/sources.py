"""What values are computed from, without regard to order or to the caller."""

from __future__ import annotations

from spirula.analysis.usage import root_of
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst


class Sources:
    def __init__(self, module: Module) -> None:
        # A variable stands for what it holds, a function for its result, and a construct for the
        # fact that control is in it.
        self._sources: dict[Inst, list[Inst]] = {}
        self._loops: list[Inst] = []
        self._expected: list[Inst] = []
        self.used: set[Inst] = set()
        for function in module.functions:
            self._function = function
            self._sequence(function.tree or [], [], [])

    def ending_loops(self) -> set[Inst]:
        """The values that have a bearing on when some loop ends."""
        return self._behind(self._loops, True)

    def expected(self) -> set[Inst]:
        """The values that a compare-exchange expects to find, as they are or as other types."""
        return self._behind(self._expected, False)

    def _behind(self, values: list[Inst], is_any_use: bool) -> set[Inst]:
        found = set(values)
        pending = list(values)
        while pending:
            value = pending.pop()
            if is_any_use or value.op in (op.Load, op.Variable, op.Bitcast):
                new = [each for each in self._sources.get(value, []) if each not in found]
                found.update(new)
                pending += new
        return found

    def _flow(self, sources: list[Inst], target: Inst) -> None:
        self._sources.setdefault(target, []).extend(sources)

    def _sequence(self, sequence: list[Inst], guard: list[Inst], loops: list[Inst]) -> None:
        for inst in sequence:
            opcode, args = inst.op, inst.args
            self.used.update(args)
            self._flow(args, inst)
            if opcode == opcodes.LOOP:
                self._loops.append(inst)
                for child in tree.children(inst):
                    self._sequence(child, [], [*loops, inst])
            elif opcodes.is_construct(opcode):
                self._flow(guard, inst)
                for child in tree.children(inst):
                    self._sequence(child, [inst], loops)
            elif opcode in (opcodes.BREAK_IF, opcodes.EXIT_LOOP, opcodes.CONTINUE):
                self._flow(args + guard, loops[-1])
            elif opcode == op.Return or opcode == op.ReturnValue:
                for target in [self._function, *loops]:
                    self._flow(args + guard, target)
            elif opcode == op.Store and args[0].type.space != StorageClass.StorageBuffer:
                self._flow([args[1], *guard], root_of(args[0]))
            elif opcode == op.AtomicCompareExchange:
                self._expected.append(args[5])
            elif opcode == op.FunctionCall:
                self._call(args[0], args[1:])

    def _call(self, callee: Inst, arguments: list[Inst]) -> None:
        assert isinstance(callee, Function)
        for parameter, argument in zip(callee.parameters, arguments, strict=True):
            self._flow([argument], parameter)
            if argument.type.is_pointer:
                self._flow([parameter], root_of(argument))
