"""One backward sweep over each function, which finds how often and where every value is used.

Access chains and the instructions that pass a texture along are *transparent*: they are spelled
anew at each use, so a use of one counts as a use of its root and indices.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.constants import known_bits
from spirula.ir.images import is_handle, is_reference
from spirula.ir.module import Function
from spirula.ir.values import Inst, is_non_semantic
from spirula.wgsl.terms import Term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MANY_SEQUENCES: Final = -1


class _Span:
    """A loop. Its `start` is 0 until the sweep has passed all of it."""

    def __init__(self, outer: _Span | None) -> None:
        self.outer = outer
        self.start: i64 = 0


class Value:
    """What the writer knows of one instruction's result.

    Positions count backwards from the end of the function, and a sequence is known by the position
    of its end.
    """

    def __init__(self, inst: Inst) -> None:
        self.inst = inst
        self.uses: i64 = 0
        self.last_use: i64 = 0
        self.sequence: i64 = 0
        # Whether all its uses are in the sequence that defines it.
        self.is_local = False
        self.term: Term | None = None
        # Whether `term` is an expression that awaits its uses, and what evaluating it touches.
        self.is_inline = False
        self.reads: i64 = 0
        self.writes: i64 = 0
        # Of a variable: its region (see `body`), how many instructions may write it, and the store
        # that can declare it because it comes before every other use, and in a scope around them.
        self.region: i64 = 0
        self.writers: i64 = 0
        self.declarer: Inst | None = None
        # Of a variable, while sweeping: the next write in the text, and the loop around that.
        self.next_write: i64 = 0
        self.writing_loop: _Span | None = None
        # Of a load: whether its variable keeps that value until its last use, and can stand for it.
        self.is_stable = False

    @property
    def is_immutable(self) -> bool:
        """Whether it is a variable that merely names the value stored in it."""
        return self.writers == 1 and self.declarer is not None


class Usage:
    def __init__(self) -> None:
        self._values: list[Value] = []
        self._position: i64 = 0
        self._sequence: i64 = 0
        self._loop: _Span | None = None
        self.callees: dict[Function, list[Function]] = {}
        # The memory semantics of all fences together.
        self.fenced: int = 0
        # The loops whose `continuing` uses a value of their body.
        self.carrying: set[Inst] = set()

    def value(self, inst: Inst) -> Value:
        index = inst.mark
        if 0 <= index < len(self._values):
            found = self._values[index]
            if found.inst is inst:
                return found
        found = Value(inst)
        inst.mark = len(self._values)
        self._values.append(found)
        return found

    def count(self, function: Function) -> None:
        """A construct's own `Value` has the position just after it as its `last_use`."""
        callees = self.callees[function] = []
        stack = [_Cursor(function.tree or [], function)]
        while stack:
            cursor = stack[-1]
            if cursor.sequence == 0:
                self._position += 1
                cursor.sequence = self._position
            self._sequence = cursor.sequence
            if cursor.remaining == 0:
                stack.pop()
                continue
            inst = cursor.instructions[cursor.remaining - 1]
            self._position += 1
            if opcodes.is_construct(inst.op) and not cursor.is_inside:
                cursor.is_inside = True
                self.value(inst).last_use = self._position
                if inst.op == opcodes.LOOP:
                    self._loop = _Span(self._loop)
                stack.extend([_Cursor(child, inst) for child in tree.children(inst)])
                continue
            if inst.op == opcodes.LOOP and self._loop is not None:
                self._loop.start = self._position
                self._loop = self._loop.outer
            cursor.is_inside = False
            cursor.remaining -= 1
            self._visit(inst, cursor.owner, callees)

    def _visit(self, inst: Inst, owner: Inst, callees: list[Function]) -> None:
        opcode = inst.op
        args = inst.args
        if opcode == op.Store:
            self._use_target(args[0], inst)
            self._use(args[1])
            return
        if is_transparent(inst) or is_ignored(inst):
            return
        value = self.value(inst)
        if value.uses > 0 and opcode != op.Variable:
            value.is_local = value.sequence == self._sequence
            if opcode == op.Load and args[0].op == op.Variable and self._is_stable(value, args[0]):
                value.is_stable = True
                variable = self._use(args[0])
                variable.last_use = min(variable.last_use, value.last_use)
                return
            if value.last_use < self._sequence:
                self.carrying.add(owner)
        elif is_only_data_movement(opcode):
            return
        if opcode == op.VectorShuffle or opcode == op.CompositeConstruct:
            if is_splat(inst):
                self._use(args[0])
                return
        elif opcode == op.MemoryBarrier:
            self.fenced |= known_bits(args[1]) or 0
        may_write = opcode != op.Load
        for arg in args:
            if may_write and arg.type.space >= 0:
                self._use_target(arg, inst)
            elif not isinstance(arg, Function):
                self._use(arg)
            elif opcode == op.FunctionCall:
                callees.append(arg)

    def _is_stable(self, load: Value, pointer: Inst) -> bool:
        if pointer.type.space != StorageClass.Function or load.inst.name:
            return False
        variable = self.value(pointer)
        write = variable.next_write
        # A write in a later loop comes before all uses in that loop, the second time round.
        loop = variable.writing_loop
        while loop is not None and loop.start != 0:
            write = loop.start
            loop = loop.outer
        return write <= load.last_use

    def _use(self, inst: Inst) -> Value:
        """Count a use, and return the value at the root of it."""
        while is_transparent(inst):
            for position in range(1, len(inst.args)):
                self._use(inst.args[position])
            inst = inst.args[0]
        value = self.value(inst)
        if value.uses == 0:
            value.last_use = self._position
            value.sequence = self._sequence
        elif value.sequence != self._sequence:
            value.sequence = _MANY_SEQUENCES
        value.uses += 1
        value.declarer = None
        return value

    def _use_target(self, pointer: Inst, user: Inst) -> None:
        variable = self._use(pointer)
        variable.writers += 1
        variable.next_write = self._position
        variable.writing_loop = self._loop
        if (
            user.op == op.Store
            and pointer.op == op.Variable
            and pointer.type.space == StorageClass.Function
            and not pointer.args
            and variable.last_use > self._sequence
        ):
            variable.declarer = user
            variable.is_local = variable.sequence == self._sequence


class _Cursor:
    def __init__(self, instructions: list[Inst], owner: Inst) -> None:
        self.instructions = instructions
        self.owner = owner
        self.remaining: i64 = len(instructions)
        self.sequence: i64 = 0
        self.is_inside = False


def is_transparent(inst: Inst) -> bool:
    opcode = inst.op
    if opcode == op.Load:
        return is_handle(inst.type)
    if opcode == op.CopyObject:
        return is_reference(inst.type)
    return (
        opcode == op.AccessChain
        or opcode == op.InBoundsAccessChain
        or opcode == op.SampledImage
        or opcode == op.Image
    )


def is_ignored(inst: Inst) -> bool:
    opcode = inst.op
    if opcode == op.ExtInst or opcode == op.ExtInstWithForwardRefsKHR:
        return is_non_semantic(inst)
    return opcode <= op.Line or opcode == op.NoLine or opcode == op.AssumeTrueKHR


def is_only_data_movement(opcode: i64) -> bool:
    """Whether an unused instruction is left out. Others stay, as the source had them."""
    return opcode in (
        op.Load,
        op.VectorShuffle,
        op.CompositeConstruct,
        op.CompositeExtract,
        op.CompositeInsert,
        op.CopyObject,
    )


def is_splat(inst: Inst) -> bool:
    """Whether a shuffle or the construction of a vector has one operand, repeated."""
    if inst.type.op != op.TypeVector:
        return False
    first = inst.args[0]
    for arg in inst.args:
        if arg is not first:
            return False
    return inst.op == op.VectorShuffle or first.type.op != op.TypeVector
