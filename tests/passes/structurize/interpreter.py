"""Runs a function of 32-bit integer code, in either body shape, and checks the rules of trees."""

import operator

from spirula.grammar import op
from spirula.ir import form, opcodes, tree
from spirula.ir.constants import known_bits
from spirula.verify import trees
from spirula.verify.report import Report

STEP_LIMIT = 5_000_000
OPERATIONS = {
    op.IAdd: operator.add,
    op.ISub: operator.sub,
    op.IMul: operator.mul,
    op.UMod: operator.mod,
    op.BitwiseAnd: operator.and_,
    op.BitwiseXor: operator.xor,
    op.ShiftRightLogical: operator.rshift,
    op.IEqual: operator.eq,
    op.ULessThan: operator.lt,
    op.UGreaterThanEqual: operator.ge,
    op.LogicalNot: operator.not_,
}
UNSET = "unset"  # No operation takes it, so reading a variable too early fails.


class Machine:
    """A pointer is a list and an index. `given` has the values of parameters and globals."""

    def __init__(self, given):
        self.values = dict(given)
        self.steps = 0
        self.result = None

    def run(self, function):
        if function.tree is None:
            self._graph(function.blocks[0])
        else:
            assert self._sequence(function.tree) in (op.Return, op.ReturnValue)
        return self.result

    def _read(self, value):
        if value in self.values:
            return self.values[value]
        if value.op == op.ConstantNull and value.type.op == op.TypeArray:
            return [0] * value.type.count
        assert known_bits(value) is not None
        return known_bits(value)

    def _execute(self, inst):
        self.steps += 1
        assert self.steps < STEP_LIMIT
        match inst.op, [self._read(arg) for arg in inst.args]:
            case op.Variable, initial:
                result = initial or [UNSET], 0
            case op.AccessChain, [(memory, at), *indices]:
                for index in indices:
                    memory, at = memory[at], index
                result = memory, at
            case op.Load, [(memory, at)]:
                result = memory[at]
            case op.Store, [(memory, at), value]:
                result = memory[at] = value
            case op.CompositeExtract, [parts]:
                result = parts[inst.literals[0]]
            case op.ReturnValue, [value]:
                result = self.result = value
            case ((op.Return | op.ControlBarrier), _):
                result = None
            case opcode, operands:
                assert UNSET not in operands
                result = OPERATIONS[opcode](*operands) % 2**32
        self.values[inst] = result

    def _graph(self, block):
        previous = None
        while True:
            self.values |= {p: self._read(p.args[p.sources.index(previous)]) for p in block.phis}
            for inst in block.body:
                self._execute(inst)
            end, way = block.terminator, 0
            if not block.targets:
                return self._execute(end)
            if end.op == op.BranchConditional:
                way = 0 if self._read(end.args[0]) else 1
            elif end.op == op.Switch and self._read(end.args[0]) in end.literals:
                way = 1 + end.literals.index(self._read(end.args[0]))
            previous, block = block, block.targets[way]

    def _sequence(self, sequence):
        """Return the opcode of the jump that is under way, if there is one."""
        for inst in sequence:
            jump = None
            match inst.op:
                case opcodes.IF:
                    assert self._read(inst.args[0]) != UNSET
                    jump = self._sequence(inst.then if self._read(inst.args[0]) else inst.otherwise)
                case opcodes.SWITCH:
                    jump = self._switch(inst)
                case opcodes.LOOP:
                    jump = self._loop(inst)
                case opcodes.BREAK_IF:
                    jump = opcodes.EXIT_LOOP if self._read(inst.args[0]) else None
                case opcodes.EXIT_LOOP | opcodes.EXIT_SWITCH | opcodes.CONTINUE:
                    jump = inst.op
                case _:
                    self._execute(inst)
                    jump = inst.op if tree.is_exit(inst) else None
            if jump:
                return jump
        return None

    def _switch(self, switch):
        value = self._read(switch.args[0])
        assert value != UNSET
        cases = [case for case in switch.cases if value in case.values]
        (case,) = cases or [case for case in switch.cases if case.is_default]
        jump = self._sequence(case.body)
        return None if jump == opcodes.EXIT_SWITCH else jump

    def _loop(self, loop):
        while True:
            self.steps += 1
            assert self.steps < STEP_LIMIT
            jump = self._sequence(loop.body)
            if jump in (None, opcodes.CONTINUE):
                jump = self._sequence(loop.continuing)
            if jump:
                return None if jump == opcodes.EXIT_LOOP else jump


def call(function, *arguments):
    return Machine(zip(function.parameters, arguments, strict=True)).run(function)


def check_tree(function):
    """Assert what `ir.tree` promises, and return how deep the constructs are nested."""
    report = Report(form.TREES)
    trees.check_tree(function, function.tree, report)
    assert not [str(violation) for violation in report.violations]
    instructions = function.instructions()
    assert len(set(instructions)) == len(instructions), "an instruction stands twice"
    assert not any(arg.op == op.Phi for inst in instructions for arg in inst.args)
    variables = [inst for inst in instructions if inst.op == op.Variable]
    assert function.tree[: len(variables)] == variables
    assert not any(inst.type.element.is_pointer for inst in variables)
    return _depth(function.tree)


def _depth(sequence):
    return max([1 + _depth(arm) for inst in sequence for arm in tree.children(inst)], default=0)
