"""One backward sweep over a function, which lists what is to be written and how it is used.

Access chains and the instructions that pass a texture along are *transparent*: they are spelled
anew at each use, so a use of one counts as a use of its root and indices.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.constants import is_constant
from spirula.ir.images import is_handle, is_reference
from spirula.ir.module import Function
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst, is_non_semantic
from spirula.wgsl.choices import ShortCircuit, as_choice
from spirula.wgsl.names import source_name
from spirula.wgsl.values import Construct, Scope, Store, Value, Variable, common_scope
from spirula.wgsl.wholes import as_whole_store, join_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MANY_SCOPES: Final = -1


class Usage:
    """Holds one function at a time, so that the next one's values take the same memory."""

    def __init__(self, was_kernel: bool) -> None:
        self.was_kernel = was_kernel
        # An instruction's mark is an index into the first `_count` of these, which are used again
        # for each function, or else counts down from -2 through `_others`.
        self._values: list[Value] = []
        self._count: i64 = 0
        # Variables and constants. Those of the module come first, and stay.
        self._others: list[Value] = []
        self._staying: i64 = 0
        self._position: i64 = 0
        self._start: i64 = 0
        self._scope = Scope(None, False)
        self._next_jump: i64 = 0
        self.variables: list[Variable] = []
        # The module's variables that the function names.
        self.globals: list[Inst] = []
        # The variable of each instruction that may write one, from last to first.
        self.written: list[Variable] = []
        # In pairs: a variable, and another from which it gets a value or which gets the same.
        self.copies: list[Variable] = []

    def value(self, inst: Inst) -> Value:
        mark = inst.mark
        if 0 <= mark < self._count:
            if self._values[mark].inst is inst:
                return self._values[mark]
        elif 0 <= -2 - mark < len(self._others) and self._others[-2 - mark].inst is inst:
            return self._others[-2 - mark]
        if inst.op == op.Variable and inst.type.space == StorageClass.Function:
            variable = Variable(inst, source_name(inst, self.was_kernel))
            self.variables.append(variable)
            return self._add_other(variable)
        if isinstance(inst, ShortCircuit):
            return self._add_other(Construct(inst))
        return self._add_other(Value(inst)) if _is_of_module(inst) else self._add(inst)

    def with_identity(self, identity: i64) -> Value:
        return self._values[identity] if identity >= 0 else self._others[-2 - identity]

    def _add(self, inst: Inst) -> Value:
        if self._count == len(self._values):
            self._values.append(Value(inst))
        value = self._values[self._count]
        value.start_over(inst)
        inst.mark = value.identity = self._count
        self._count += 1
        return value

    def _add_other(self, value: Value) -> Value:
        value.inst.mark = value.identity = -2 - len(self._others)
        self._others.append(value)
        return value

    def sweep(self, function: Function) -> Scope:
        self._forget_function()
        self._start = self._position
        root = self._scope = Scope(None, False)
        self._fill(root, function.tree or [], None)
        return root

    def _forget_function(self) -> None:
        recent = self._others[self._staying :]
        del self._others[self._staying :]
        for value in recent:
            if _is_of_module(value.inst):
                self._add_other(value)
        self._staying, self._count = len(self._others), 0
        self.variables, self.globals, self.written, self.copies = [], [], [], []

    def _fill(self, scope: Scope, sequence: list[Inst], result: Inst | None) -> Scope:
        outer = self._scope
        self._scope = scope
        self._position += 1
        scope.end = self._position
        scope.first_write = len(self.written)
        if result is not None:
            self._use(result)
        self._sequence(sequence)
        scope.last_write = len(self.written)
        if len(scope.steps) > 1:
            scope.steps.reverse()
        self._scope = outer
        return scope

    def _sequence(self, sequence: list[Inst]) -> None:
        index: i64 = len(sequence)
        while index > 0:
            index -= 1
            inst = sequence[index]
            self._position += 1
            if isinstance(inst, If):
                previous = sequence[index - 1] if index > 0 else None
                choice = as_choice(inst, previous, self.was_kernel)
                if choice is None:
                    self._construct(inst, [inst.then, inst.otherwise])
                else:
                    self._sequence(choice.instructions)
                    index -= 1 if choice.takes_previous else 0
            elif inst.op == op.Store:
                whole = as_whole_store(sequence, index)
                if whole is None:
                    self._store(inst)
                else:
                    self._sequence(whole)
                    index -= len(whole) - 3
            elif isinstance(inst, Loop):
                after = self._next_jump
                self._construct(inst, _parts_of_loop(inst))
                self._next_jump = after
            elif inst.op == opcodes.SWITCH:
                self._construct(inst, tree.children(inst))
            elif isinstance(inst, ShortCircuit):
                self._short_circuit(inst)
            elif not is_transparent(inst) and not _is_ignored(inst):
                self._operation(inst)

    def _construct(self, inst: Inst, sequences: list[list[Inst]]) -> None:
        construct = Construct(inst)
        construct.last_use = self._position
        construct.arms = [Scope(self._scope, inst.op == opcodes.LOOP) for _ in sequences]
        for index in range(len(sequences) - 1, -1, -1):
            self._fill(construct.arms[index], sequences[index], None)
        self._position += 1
        self._step(construct)
        for arg in inst.args:
            self._use(arg)

    def _short_circuit(self, inst: ShortCircuit) -> None:
        construct = self.value(inst)
        assert isinstance(construct, Construct)
        construct.is_local = True
        construct.arms.append(self._fill(Scope(self._scope, False), inst.right, inst.args[1]))
        self._position += 1
        self._step(construct)
        self._use(inst.args[0])

    def _step(self, value: Value) -> None:
        value.position = self._position
        self._scope.steps.append(value)

    def _store(self, inst: Inst) -> None:
        self._step(self._add(inst))
        pointer, source = inst.args[0], inst.args[1]
        stored = self._use(source)
        variable = self._use_target(pointer, pointer.op == op.Variable)
        if variable is None or variable.inst is not pointer:
            return
        variable.starts_with_store = variable.scope is self._scope
        variable.is_local = variable.used_in == self._scope.end
        if is_constant(source):
            return
        origin = stored.origin
        if origin is None and stored.store is not None:
            origin = stored.store.variable
        if origin is not None and origin is not variable:
            self.copies.append(variable)
            self.copies.append(origin)
        stored.store = Store(variable, self._position, self._scope.end)

    def _operation(self, inst: Inst) -> None:
        if inst.op == op.CompositeConstruct and inst.type.op == op.TypeMatrix:
            join_columns(inst)
        opcode = inst.op
        args = inst.args
        value = self.value(inst)
        if value.uses > 0:
            value.is_local = value.used_in == self._scope.end
            if value.store is not None and not self._can_hoist(value.store):
                value.store = None
        elif _is_left_out(inst):
            return
        elif opcodes.is_construct_exit(opcode):
            self._next_jump = self._position
        self._step(value)
        makes_vector = opcode == op.VectorShuffle or opcode == op.CompositeConstruct
        if opcode == op.Load or (makes_vector and is_splat(inst)):
            self._use(args[0])
        elif opcode == op.CompositeExtract and opcodes.is_extended_arithmetic(args[0].op):
            self._use(args[0].args[0])
            self._use(args[0].args[1])
        else:
            for arg in args:
                if arg.type.space >= 0:
                    self._use_target(arg, False)
                elif arg.op != op.Function:
                    self._use(arg)

    def _can_hoist(self, store: Store) -> bool:
        """Whether the store could stand here, since nothing up to it needs what it overwrites."""
        return (
            store.scope == self._scope.end
            and store.position > self._next_jump
            and store.position >= store.variable.next_need
        )

    def _use(self, inst: Inst) -> Value:
        """Count a use, and return the value at the root of it."""
        is_whole = True
        while is_transparent(inst):
            for position in range(1, len(inst.args)):
                self._use(inst.args[position]).subscripts += 1
            inst = inst.args[0]
            is_whole = False
        value = self.value(inst)
        if value.last_use <= self._start:
            value.last_use = self._position
            value.used_in = self._scope.end
            if inst.op == op.Variable and inst.type.space != StorageClass.Function:
                self.globals.append(inst)
        elif value.used_in != self._scope.end:
            value.used_in = _MANY_SCOPES
        value.uses += 1
        if isinstance(value, Variable):
            if value.scope is not self._scope:
                value.scope = common_scope(value.scope or self._scope, self._scope)
            value.first_use = value.next_need = self._position
            value.starts_with_store = False
            value.is_plain = value.is_plain and is_whole
        elif inst.op == op.Load and inst.args[0].op == op.Variable:
            origin = value.origin or self.value(inst.args[0])
            if isinstance(origin, Variable):
                value.origin, origin.next_need = origin, self._position
        return value

    def _use_target(self, pointer: Inst, is_whole_store: bool) -> Variable | None:
        variable = self._use(pointer)
        if not isinstance(variable, Variable):
            return None
        variable.writers += 1
        variable.is_plain = variable.is_plain and is_whole_store
        self.written.append(variable)
        return variable


def _parts_of_loop(loop: Loop) -> list[list[Inst]]:
    """Its body and `continuing`. If no `continue` goes from one to the other, they are one."""
    body, continuing = loop.body, loop.continuing
    if len(body) > 0 and body[-1].op == opcodes.CONTINUE:
        body = body[:-1]
    if len(continuing) == 0:
        return [body]
    if has_continue(body) or (len(body) > 0 and tree.is_exit(body[-1])):
        return [body, continuing]
    whole = body + continuing
    last = whole[-1]
    if last.op == opcodes.BREAK_IF:
        test = whole[-1] = If(last.type, last.args[0])
        test.then.append(Inst(opcodes.EXIT_LOOP, last.type, []))
    return [whole]


def has_continue(sequence: list[Inst]) -> bool:
    for inst in sequence:
        if inst.op == opcodes.CONTINUE:
            return True
        if isinstance(inst, If):
            if has_continue(inst.then) or has_continue(inst.otherwise):
                return True
        elif isinstance(inst, Switch) and any(has_continue(case.body) for case in inst.cases):
            return True
    return False


def _is_of_module(inst: Inst) -> bool:
    if inst.op == op.Variable:
        return inst.type.space != StorageClass.Function
    return is_constant(inst)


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


def _is_ignored(inst: Inst) -> bool:
    """A variable is declared by its first use, and the barriers do a fence's work."""
    opcode = inst.op
    if opcode == op.ExtInst or opcode == op.ExtInstWithForwardRefsKHR:
        return is_non_semantic(inst)
    return (
        opcode <= op.Line
        or opcode == op.Variable
        or opcode == op.MemoryBarrier
        or opcode == op.NoLine
        or opcode == op.AssumeTrueKHR
    )


def _is_left_out(inst: Inst) -> bool:
    """Whether it is, if nothing uses it. Others stay, as the source had them."""
    opcode = inst.op
    if opcode == op.FAdd or opcode == op.FSub:
        return inst.args[0].op == op.CompositeExtract and inst.type.op == op.TypeVector  # A column.
    return opcodes.is_extended_arithmetic(opcode) or opcode in (
        op.Load, op.LogicalNot, op.VectorShuffle, op.CompositeConstruct, op.CompositeExtract,
        op.CompositeInsert, op.CopyObject,
    )  # fmt: skip


def is_splat(inst: Inst) -> bool:
    """Whether a shuffle or the construction of a vector has one operand, repeated."""
    if inst.type.op != op.TypeVector:
        return False
    first = inst.args[0]
    for arg in inst.args:
        if arg is not first:
            return False
    return inst.op == op.VectorShuffle or first.type.op != op.TypeVector
