"""The lines of one function, and the folding of values into the expressions that use them.

A value with one use, in its own sequence, stays *inline*: its text waits to be taken by that use.
An inline value that touches memory is *pending*, and is bound to a `let` as soon as something that
conflicts with it is written. Pending values therefore never conflict with one another, and may be
evaluated in any order.

Memory is divided into *regions*, one bit each. Variables that share a bit only cost a `let`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.wgsl.terms import (
    CONSTANT,
    PRIMARY,
    RUNTIME,
    SIMPLE,
    Construction,
    Reinterpretation,
    Term,
    call,
)
from spirula.wgsl.unit import Unit
from spirula.wgsl.usage import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Not memory, but the set of running invocations: derivatives and subgroup operations read it, and
# whatever must not be skipped or reordered writes it.
ORDER: Final = 1
# What other invocations see: writable buffers and textures, which may overlap, and the workgroup.
SHARED: Final = 2
FIRST_PRIVATE: Final = 4
OUTSIDE: Final = (1 << 30) - 1
FIRST_LOCAL: Final = 1 << 30
EVERYTHING: Final = (1 << 60) - 1
REGIONS_OF_A_KIND: Final = 28

# Bits of `Body.collective`. The last two ask the entry point to hand on a builtin value.
DERIVATIVES: Final = 1
SUBGROUPS: Final = 2
SUBGROUP_LANE: Final = 4
SUBGROUP_SIZE: Final = 8

# A longer operand gets a name, which keeps lines readable and bounds the depth of expressions.
_LONGEST_OPERAND: Final = 64
_MOST_PENDING: Final = 32


class Body:
    """With `in_function` false there is nowhere to put a `let`, and only expressions are made."""

    def __init__(self, unit: Unit, in_function: bool) -> None:
        self.unit = unit
        self.usage = unit.usage
        self.types = unit.module.types
        self.in_function = in_function
        self.lines: list[str] = []
        self.indent = "  "
        self._pending: list[Value] = []
        # What the operands taken for the current instruction touch, and when they are evaluated.
        self.reads: i64 = 0
        self.writes: i64 = 0
        self.stage: i64 = CONSTANT
        # Whether to `hide` the next operand.
        self.hides_next = False
        # What the whole function does, for its callers.
        self.all_reads: i64 = 0
        self.all_writes: i64 = 0
        self.collective: i64 = 0
        # Whether some invocations may not get as far as the current line.
        self.is_conditional = False

    def line(self, text: str) -> None:
        self.lines.append(self.indent + text)

    def begin(self, inst: Inst) -> None:
        self.unit.at = inst
        self.reads = 0
        self.writes = 0
        self.stage = CONSTANT

    def peek(self, inst: Inst) -> Term:
        """An operand's term, without using it up."""
        return self.usage.value(inst).term or self.unit.constant(inst)

    def take(self, inst: Inst) -> Term:
        """An operand. Each is taken at most once for each time that it is an argument."""
        value = self.usage.value(inst)
        term = value.term
        if value.is_inline and term is not None and len(term.text) > _LONGEST_OPERAND:
            self._bind(value, term)
        term = self._use(value)
        if self.hides_next:
            self.hides_next = False
            term = self.hide(term)
        if term.stage < self.stage:
            self.stage = term.stage
        return term

    def take_whole(self, inst: Inst) -> Term:
        """The operand that makes up the rest of a statement, however long it is."""
        term = self._use(self.usage.value(inst))
        self.stage = min(self.stage, term.stage)
        return term

    def take_as(self, inst: Inst, signed: bool) -> Term:
        return self.with_sign(self.take(inst), signed)

    def _use(self, value: Value) -> Term:
        if value.is_inline:
            self.reads |= value.reads
            self.writes |= value.writes
            value.uses -= 1
            value.is_inline = value.uses > 0
        elif value.is_stable:
            self.reads |= value.reads
        return value.term or self.unit.constant(value.inst)

    def define(self, value: Value, term: Term) -> None:
        """Record `term`, made of the operands taken since `begin`, as the value."""
        if self.stage > term.stage:
            term.stage = self.stage
        value.term = term
        touches = self.reads | self.writes
        is_free = term.level == SIMPLE or term.constant is not None
        if value.inst.name:
            self._bind(value, term)
        elif value.uses == 0:
            if not is_free:
                self.line(f"_ = {term.text};")
        elif is_free and (touches == 0 or (value.is_stable and term.level == SIMPLE)):
            value.reads = touches
        elif value.is_local and (value.uses == 1 or (is_free and touches & SHARED == 0)):
            value.is_inline = True
            value.reads = self.reads
            value.writes = self.writes
            if touches != 0:
                if len(self._pending) >= _MOST_PENDING:
                    self._sweep(0, 0)
                    if len(self._pending) >= _MOST_PENDING // 2:
                        self.flush()
                self._pending.append(value)
        else:
            self._bind(value, term)

    def _bind(self, value: Value, term: Term) -> None:
        value.term = self.let(term, value.inst.name)
        value.is_inline = False

    def let(self, term: Term, name: str = "") -> Term:
        name = self.unit.names.in_function(name)
        # When naga fills in overrides, it evaluates all that it can, and sees through a `let`.
        keyword = "var" if term.stage != RUNTIME and self.unit.has_overrides else "let"
        self.lines.append(f"{self.indent}{keyword} {name} = {term.text};")
        named = Term(name, SIMPLE, term.type)
        named.constant = term.constant
        return named

    def var(self, term: Term, name: str = "") -> Term:
        name = self.unit.names.in_function(name)
        self.lines.append(f"{self.indent}var {name} = {term.text};")
        self.stage = RUNTIME
        return Term(name, SIMPLE, term.type)

    def share(self, term: Term) -> Term:
        """`term` in a form that may be repeated."""
        if not self.in_function or term.constant is not None:
            return term
        return term if term.level == SIMPLE and self.reads & SHARED == 0 else self.let(term)

    def hide(self, term: Term) -> Term:
        """`term` as a value of run time, where nothing that it does is an error."""
        if term.stage == RUNTIME or not self.in_function:
            return term
        self.stage = RUNTIME
        return self.let(term)

    def touch(self, reads: i64, writes: i64) -> None:
        """Note what the current instruction itself does, once it has taken its operands."""
        self.stage = RUNTIME
        self.reads |= reads
        self.writes |= writes
        self.all_reads |= reads
        self.all_writes |= writes
        if len(self._pending) > 0 and reads | writes != 0:
            self._sweep(reads, writes)

    def flush(self) -> None:
        """Bind every pending value, before control goes elsewhere."""
        if len(self._pending) > 0:
            self._sweep(EVERYTHING, EVERYTHING)

    def _sweep(self, reads: i64, writes: i64) -> None:
        pending = self._pending
        kept: i64 = 0
        for value in pending:
            term = value.term
            if not value.is_inline or term is None:
                continue
            if value.reads & writes != 0 or value.writes & (reads | writes) != 0:
                self._bind(value, term)
            else:
                pending[kept] = value
                kept += 1
        while len(pending) > kept:
            pending.pop()

    def cooperate(self, kinds: i64) -> None:
        """Note an operation that WGSL wants all invocations to reach together."""
        self.touch(ORDER, 0)
        self.collective |= kinds
        if self.is_conditional:
            if kinds & DERIVATIVES != 0:
                self.unit.silenced.add("derivative_uniformity")
            if kinds & SUBGROUPS != 0:
                self.unit.silenced.add("subgroup_uniformity")

    def construct(self, type: Type, parts: list[Term]) -> Term:
        return Construction(self.unit.types.name(type), parts, type)

    def call_helper(self, stem: str, arguments: list[Term], type: Type) -> Term:
        """A call of the helper function made for the type of the first argument."""
        self.stage = RUNTIME
        return call(self.unit.helper(stem, arguments[0].type), arguments, type)

    def as_float(self, term: Term, width: int) -> Term:
        """A float of any width as one of this width."""
        if term.type.scalar.width == width:
            return term
        return self.construct(self.types.shaped_like(term.type, self.types.floating(width)), [term])

    def with_sign(self, term: Term, signed: bool) -> Term:
        scalar = term.type.scalar
        if scalar.op != op.TypeInt or scalar.signed == signed:
            return term
        type = self.types.shaped_like(term.type, self.types.integer(scalar.width, signed))
        return self.reinterpret(term, type)

    def reinterpret(self, term: Term, type: Type) -> Term:
        """The same bits as another type."""
        if term.type is type:
            return term
        constant = term.constant
        if constant is not None and term.stage == CONSTANT and term.type.lanes == type.lanes:
            bits = known_bits(constant)
            if bits is not None:
                number = self.unit.number(type, bits)
                self.stage = min(self.stage, number.stage)
                return number
        name = self.unit.types.name(type)
        if term.type.scalar.op != op.TypeInt or type.scalar.op != op.TypeInt:
            return Term(f"bitcast<{name}>({self.hide(term).text})", PRIMARY, type)
        if isinstance(term, Reinterpretation) and term.operand.type is type:
            return term.operand
        return Reinterpretation(name, term, type)
