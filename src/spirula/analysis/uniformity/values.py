"""What WGSL's rules of uniformity say of values: each varies as its operands and its memory do.

Few values decide who comes to a barrier, so a value's sources are found only when asked for.
"""

from __future__ import annotations

from spirula.analysis.uniformity.facts import AGREED, UNIFORM, UNKNOWN, Fact
from spirula.analysis.usage import is_chain
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, BuiltIn, Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.images import ACCESS
from spirula.ir.values import Annotation, Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_UNIFORM_INPUTS: Final = (
    BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.SubgroupSize, BuiltIn.NumSubgroups,
)  # fmt: skip


class Output:
    """What a call's result, or what it leaves behind a pointer, depends on."""

    def __init__(self, inputs: list[int], others: Fact) -> None:
        self.inputs = inputs
        self.others = others


class Values:
    def __init__(self) -> None:
        # Every fact, in the order of the text as far as they are of the flow.
        self.facts: list[Fact] = []
        self.known: dict[Inst, Fact] = {}
        self.constant = self.add([])
        # The result of each function that has no other effect, and whose calls are thus values.
        self.results: dict[Inst, Output] = {}
        # The flow at each load and at each such call, by its `mark`.
        self._flows: list[Fact] = []
        self._stored: dict[Inst, Fact] = {}

    def add(self, sources: list[Fact], floor: i64 = UNIFORM) -> Fact:
        fact = Fact(sources, floor)
        self.facts.append(fact)
        return fact

    def of(self, value: Inst) -> Fact:
        if value.op == op.Variable or opcodes.is_constant(value.op):
            return self.constant
        fact = self.known.get(value)
        if fact is None:
            fact = self.known[value] = self.add([])
            fact.unexplored = value
        return fact

    def note_flow(self, inst: Inst, flow: Fact) -> None:
        inst.mark = len(self._flows)
        self._flows.append(flow)

    def stored_in(self, variable: Inst) -> Fact:
        """All that is ever stored in a private variable, or in another that is not followed."""
        fact = self._stored.get(variable)
        if fact is None:
            is_private = variable.type.space == StorageClass.Private
            fact = self._stored[variable] = self.add([], AGREED if is_private else UNIFORM)
            fact.is_shared = is_private
        return fact

    def sources_of(self, fact: Fact) -> list[Fact]:
        """Its `floor` is right only after this."""
        value = fact.unexplored
        if value is not None:
            fact.unexplored = None
            if value.op == op.Load:
                self.read(fact, value.args[0], self._flows[value.mark], value)
            elif value.op == op.FunctionCall:
                result = self.results[value.args[0]]
                fact.sources = [self.of(value.args[at + 1]) for at in result.inputs]
                fact.sources += [self._flows[value.mark], result.others]
            elif not opcodes.is_barrier(value.op):
                fact.sources = [self.of(arg) for arg in value.args]
                fact.floor = UNKNOWN if _varies(value) else UNIFORM
        return fact.all_sources()

    def behind(self, starts: list[Fact]) -> list[Fact]:
        """These facts, and all that they depend on."""
        found = set(starts)
        pending = list(starts)
        while pending:
            for source in self.sources_of(pending.pop()):
                if source not in found:
                    found.add(source)
                    pending.append(source)
        return [fact for fact in self.facts if fact in found]

    def read(self, fact: Fact, pointer: Inst, flow: Fact, load: Inst | None) -> None:
        """Make `fact` that of what is read from anything but a variable that is followed."""
        root = variable_of(pointer)
        space = root.type.space
        fact.sources = [self.of(pointer), flow]
        if space == StorageClass.Function or space == StorageClass.Private:
            fact.sources.append(self.stored_in(root))
        elif space == StorageClass.Input:
            fact.floor = input_grade(root)
        else:
            fact.floor = _memory_grade(root)
            if space == StorageClass.Workgroup:
                fact.load = load
            elif load is not None and is_volatile(load):
                fact.floor = UNKNOWN


def variable_of(value: Inst) -> Inst:
    """The variable or parameter that a pointer or a handle comes from."""
    while is_chain(value) or value.op == op.CopyObject or value.op == op.Load:
        value = value.args[0]
    return value


def _varies(inst: Inst) -> bool:
    """Whatever its operands are."""
    opcode = inst.op
    if opcode == op.ImageRead:
        type = variable_of(inst.args[0]).type
        return type.is_pointer and type.element.literals[ACCESS:] == (AccessQualifier.ReadWrite,)
    return (
        opcodes.is_subgroup_operation(opcode)
        or opcodes.takes_derivatives(opcode)
        or opcodes.is_atomic(opcode)
    )


def _memory_grade(variable: Inst) -> i64:
    """The grade of a load from a uniform address."""
    space = variable.type.space
    if space == StorageClass.Workgroup:
        return AGREED
    if space != StorageClass.StorageBuffer or variable.decoration(Decoration.NonWritable):
        return UNIFORM
    # Another workgroup may write such a buffer between one invocation's load and the next one's.
    for decorations in [variable.decorations, *variable.type.element.member_decorations.values()]:
        for decoration in decorations or []:
            if decoration.kind in (Decoration.Volatile, Decoration.Coherent):
                return UNKNOWN
    return AGREED


def input_grade(parameter: Inst) -> i64:
    """WGSL counts a struct of inputs as uniform only if all of them are."""
    type = parameter.type
    builtins: list[Annotation | None] = [parameter.decoration(Decoration.BuiltIn)]
    if type.op == op.TypeStruct:
        builtins = [type.member_decoration(n, Decoration.BuiltIn) for n in range(len(type.members))]
    is_uniform = all(
        builtin is not None and builtin.literals[0] in _UNIFORM_INPUTS for builtin in builtins
    )
    return UNIFORM if is_uniform else UNKNOWN
