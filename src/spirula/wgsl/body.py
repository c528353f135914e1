"""The statements of one function, and the folding of values into the expressions that use them.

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
from spirula.wgsl.names import is_incidental, source_name
from spirula.wgsl.syntax import DECLARATION, OTHER, Compound, Statement
from spirula.wgsl.terms import (
    CONSTANT,
    PRIMARY,
    RUNTIME,
    SIMPLE,
    SUM,
    Binary,
    Construction,
    Reinterpretation,
    Term,
    call,
)
from spirula.wgsl.unit import Unit
from spirula.wgsl.values import UNKNOWN, Contents, Value, Variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Not memory, but the set of running invocations: derivatives and subgroup operations read it, and
# whatever must not be skipped or reordered writes it.
ORDER: Final = 1
# What other invocations see: writable buffers and textures, which may overlap, and the workgroup.
SHARED: Final = 2
# Not memory either. A call reads it if it runs a loop, which may be long or endless.
LOOPS: Final = 4
FIRST_PRIVATE: Final = 8
OUTSIDE: Final = (1 << 30) - 1
FIRST_LOCAL: Final = 1 << 30
EVERYTHING: Final = (1 << 60) - 1
REGIONS_OF_A_KIND: Final = 27

# Bits of `Body.collective`. The last two ask the entry point to hand on a builtin value.
DERIVATIVES: Final = 1
SUBGROUPS: Final = 2
SUBGROUP_LANE: Final = 4
SUBGROUP_SIZE: Final = 8

# A longer operand gets a name, which keeps lines readable and bounds the depth of expressions.
_LONGEST_OPERAND: Final = 64
_MOST_PENDING: Final = 32


def is_inert(reads: i64, writes: i64) -> bool:
    """Whether it does no harm to evaluate such an expression needlessly."""
    return writes == 0 and reads & (ORDER | LOOPS) == 0


class Body:
    """With `in_function` false there is nowhere to put a `let`, and only expressions are made."""

    def __init__(self, unit: Unit, in_function: bool) -> None:
        self.unit = unit
        self.usage = unit.usage
        self.types = unit.module.types
        self.in_function = in_function
        # Those of the innermost braces.
        self.statements: list[Statement] = []
        self.contents = Contents()
        self.declared: list[Inst] = []
        self._regions: i64 = 0
        # Only the first `_waiting` of these count.
        self._pending: list[Value] = []
        self._waiting: i64 = 0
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
        self.statements.append(Statement(text, OTHER, ""))

    def open(self) -> list[Statement]:
        """Begin new braces. The result is for `close`."""
        outer = self.statements
        self.statements = []
        return outer

    def close(self, head: str, outer: list[Statement]) -> None:
        outer.append(Compound(head, self.statements))
        self.statements = outer

    def new_region(self) -> i64:
        self._regions += 1
        return FIRST_LOCAL << (self._regions % REGIONS_OF_A_KIND)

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
        elif value.home is not None:
            if value.home.content == value.identity:
                self.reads |= value.home.region
            else:
                self._copy_out(value)
        term = value.term
        if term is not None:
            return term
        if isinstance(value, Variable):
            return self.declare(value, None)
        return self.unit.constant(value.inst)

    def _copy_out(self, value: Value) -> None:
        """Its variable has changed since, so it gets a `let` where it was made."""
        place, term = value.made_after, value.term
        if place is not None and term is not None:
            name = self.unit.names.temporary()
            if place.copies is None:
                place.copies = []
            place.copies.append(Statement(f"let {name} = {term.text};", DECLARATION, name))
            value.term, value.home = Term(name, SIMPLE, term.type), None

    def define(self, value: Value, term: Term) -> None:
        """Record `term`, made of the operands taken since `begin`, as the value."""
        if self.stage > term.stage:
            term.stage = self.stage
        value.term = term
        touches = self.reads | self.writes
        is_free = term.level == SIMPLE or term.constant is not None
        if term.level == SUM and value.subscripts == value.uses > 1 and isinstance(term, Binary):
            is_free = term.left.level == SIMPLE and term.right.constant is not None  # `a[i + 1]`
        if self.demands_name(value):
            self._bind(value, term)
        elif value.uses == 0:
            if not is_free:
                self.line(f"_ = {term.text};")
        elif is_free and touches == 0:
            return
        elif value.is_local and (value.uses == 1 or (is_free and touches & SHARED == 0)):
            value.is_inline = True
            value.reads = self.reads
            value.writes = self.writes
            if touches != 0:
                if self._waiting >= _MOST_PENDING:
                    self._sweep(0, 0)
                    if self._waiting >= _MOST_PENDING // 2:
                        self.flush()
                if self._waiting == len(self._pending):
                    self._pending.append(value)
                self._pending[self._waiting] = value
                self._waiting += 1
        else:
            self._bind(value, term)

    def demands_name(self, value: Value) -> bool:
        """Whether it gets a `let` for the sake of its name, as the source had it."""
        if not value.inst.name or not self.name_of(value):
            return False
        return value.uses > 1 or not (self.usage.was_kernel or is_incidental(value.inst.name))

    def name_of(self, value: Value) -> str:
        return source_name(value.inst, self.usage.was_kernel)

    def _bind(self, value: Value, term: Term) -> None:
        value.term = self.let(term, self.name_of(value))
        if not is_inert(value.reads, value.writes):
            self.statements[-1].kind = OTHER
        value.is_inline = False

    def let(self, term: Term, name: str = "") -> Term:
        name = self.unit.names.in_function(name)
        # When naga fills in overrides, it evaluates all that it can, and sees through a `let`.
        keyword = "var" if term.stage != RUNTIME and self.unit.has_overrides else "let"
        self._declaration(f"{keyword} {name} = {term.text};", name)
        named = Term(name, SIMPLE, term.type)
        named.constant = term.constant
        return named

    def var(self, term: Term, name: str = "") -> Term:
        name = self.unit.names.in_function(name)
        self._declaration(f"var {name} = {term.text};", name)
        self.stage = RUNTIME
        return Term(name, SIMPLE, term.type)

    def _declaration(self, text: str, name: str) -> None:
        kind = DECLARATION if is_inert(self.reads, self.writes) else OTHER
        self.statements.append(Statement(text, kind, name))

    def declare(self, variable: Variable, first: Term | None) -> Term:
        """At its first use: with the value that this stores, or else in a scope around all uses."""
        inst = variable.inst
        self.declared.append(inst)
        variable.region = self.new_region()
        if first is not None:
            term = variable.term = self.var(first, variable.name)
            self.statements[-1].last_use = variable.last_use
            return term
        name = self.unit.names.in_function(variable.name)
        if len(inst.args) > 0:
            text = f"var {name} = {self.unit.constant(inst.args[0]).text};"
        else:
            text = f"var {name}: {self.unit.types.name(inst.type.element)};"
        variable.lasting_scope().statements.append(Statement(text, DECLARATION, name))
        term = variable.term = Term(name, SIMPLE, inst.type.element)
        return term

    def note_change(self, pointer: Value) -> None:
        """What it points at has been written in part, or by a callee."""
        if isinstance(pointer, Variable):
            self.contents.set(pointer, UNKNOWN)

    def awaits(self, region: i64) -> bool:
        """Whether a pending value reads the region."""
        for index in range(self._waiting):
            value = self._pending[index]
            if value.is_inline and value.reads & region != 0:
                return True
        return False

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
        if self._waiting > 0 and reads | writes != 0:
            self._sweep(reads, writes)

    def flush(self) -> None:
        """Bind every pending value, before control goes elsewhere."""
        if self._waiting > 0:
            self._sweep(EVERYTHING, EVERYTHING)

    def _sweep(self, reads: i64, writes: i64) -> None:
        pending = self._pending
        kept: i64 = 0
        for index in range(self._waiting):
            value = pending[index]
            term = value.term
            if not value.is_inline or term is None:
                continue
            if value.reads & writes != 0 or value.writes & (reads | writes) != 0:
                self._bind(value, term)
            else:
                pending[kept] = value
                kept += 1
        self._waiting = kept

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
        if scalar.width == 32:
            other = self.types.i32 if signed else self.types.u32
        else:
            other = self.types.integer(scalar.width, signed)
        return self.reinterpret(term, self.types.shaped_like(term.type, other))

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
