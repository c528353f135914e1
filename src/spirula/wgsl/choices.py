"""The `if`s that are not written as such: as `select`, `&&` or `||`, or as their one live arm.

The tree stays as it is. The writer goes through other instructions in the place of such an `if`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.tree import If, all_sequences, is_exit
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# In instructions. Both arms of a `select` are evaluated, so they must cost next to nothing.
_LONGEST_SELECTED: Final = 5
_LONGEST_SKIPPED: Final = 32


class ShortCircuit(Inst):
    """A `LogicalAnd` or `LogicalOr` whose second argument is made by `right`, if it is needed."""

    def __init__(self, opcode: i64, first: Inst, second: Inst, right: list[Inst]) -> None:
        super().__init__(opcode, first.type, [first, second])
        self.right = right


class Choice:
    def __init__(self, instructions: list[Inst], takes_previous: bool) -> None:
        self.instructions = instructions
        # Whether they also do the work of the store before the `if`.
        self.takes_previous = takes_previous


def as_choice(branch: If, previous: Inst | None, was_kernel: bool) -> Choice | None:
    then, otherwise = branch.then, branch.otherwise
    is_negated = branch.args[0].op == op.LogicalNot
    test = branch.args[0].args[0] if is_negated else branch.args[0]
    # A kernel's bindings stay in its pipeline even if only the arm that is left out uses them.
    if was_kernel and (test.op == op.ConstantTrue or test.op == op.ConstantFalse):
        holds = (test.op == op.ConstantTrue) != is_negated
        return _live_arm(then, otherwise) if holds else _live_arm(otherwise, then)
    arm = then if len(then) > 0 else otherwise
    if len(arm) == 0 or arm[-1].op != op.Store or arm[-1].args[0].op != op.Variable:
        return None
    variable = arm[-1].args[0]
    type = variable.type.element
    if variable.type.space != StorageClass.Function or type.scalar.width == 0:
        return None
    if len(then) == 0 or len(otherwise) == 0:
        if type.op != op.TypeBool or previous is None or not _stores(previous, variable):
            return None
        logical = _logical(branch, arm, previous.args[1])
        return None if logical is None else Choice(logical, True)
    if not _stores(otherwise[-1], variable):
        return None
    if type.op == op.TypeBool:
        logical = _logical(branch, then, otherwise[0].args[1]) if len(otherwise) == 1 else None
        if logical is None and len(then) == 1:
            logical = _logical(branch, otherwise, then[0].args[1])
        if logical is not None:
            return Choice(logical, False)
    if was_kernel and type.scalar.op == op.TypeFloat:
        return None  # Its floats were guarded with its branches in view.
    return Choice(_selection(branch), False) if _is_cheap(then) and _is_cheap(otherwise) else None


def _live_arm(live: list[Inst], dead: list[Inst]) -> Choice | None:
    """A call stays, since the variables that a function uses are counted for all its callers."""
    calls = any(inst.op == op.FunctionCall for each in all_sequences(dead) for inst in each)
    return None if calls or (len(live) > 0 and is_exit(live[-1])) else Choice(live, False)


def _selection(branch: If) -> list[Inst]:
    store = branch.then[-1]
    operands = [branch.args[0], store.args[1], branch.otherwise[-1].args[1]]
    chosen = Inst(op.Select, store.args[1].type, operands)
    return branch.then[:-1] + branch.otherwise[:-1] + _stored(store, [chosen], chosen)


def _logical(branch: If, arm: list[Inst], skipped: Inst) -> list[Inst] | None:
    """`skipped` is the result if the arm does not run."""
    store = arm[-1]
    condition = branch.args[0]
    runs_if = arm is branch.then
    if condition.op == op.LogicalNot:
        condition, runs_if = condition.args[0], not runs_if
    bits = int(not runs_if) if skipped is condition else known_bits(skipped)
    if bits is None or not _only_reads(arm[:-1], store.args[0]):
        return None
    made: list[Inst] = []
    if runs_if == (bits == 1):
        condition = Inst(op.LogicalNot, condition.type, [condition])
        made.append(condition)
    opcode = op.LogicalOr if bits == 1 else op.LogicalAnd
    second = store.args[1]
    if len(arm) > 1:
        made.append(ShortCircuit(opcode, condition, second, arm[:-1]))
    elif known_bits(second) == 1 - bits:
        return _stored(store, made, condition)
    else:
        made.append(Inst(opcode, condition.type, [condition, second]))
    return _stored(store, made, made[-1])


def _stored(store: Inst, made: list[Inst], result: Inst) -> list[Inst]:
    made.append(Inst(op.Store, store.type, [store.args[0], result]))
    for inst in made:
        inst.source_pos = store.source_pos
    return made


def _stores(inst: Inst, variable: Inst) -> bool:
    return inst.op == op.Store and inst.args[0] is variable


def _is_cheap(arm: list[Inst]) -> bool:
    if len(arm) > _LONGEST_SELECTED + 1:
        return False
    for position in range(len(arm) - 1):
        inst = arm[position]
        opcode = inst.op
        if inst.name:
            return False
        if opcode == op.Load:
            space = inst.args[0].type.space
            if space == StorageClass.StorageBuffer or space == StorageClass.Workgroup:
                return False
        elif opcode == op.AccessChain:
            if not all(is_constant(index) for index in inst.args[1:]):
                return False
        elif not _is_cheap_operation(opcode):
            return False
    return True


def _is_cheap_operation(opcode: i64) -> bool:
    if opcodes.is_arithmetic(opcode):
        return opcode in (
            op.SNegate, op.FNegate, op.IAdd, op.FAdd, op.ISub, op.FSub, op.IMul, op.FMul,
        )  # fmt: skip
    is_rearranging = opcode in (op.VectorShuffle, op.CompositeConstruct, op.CompositeExtract)
    return is_rearranging or opcodes.is_computation(opcode)


def _only_reads(sequence: list[Inst], result: Inst) -> bool:
    """Older releases of naga evaluate both operands of `&&`, so a call stays under its `if`."""
    if len(sequence) > _LONGEST_SKIPPED:
        return False
    for inst in sequence:
        if isinstance(inst, If):
            if not _only_reads(inst.then, result) or not _only_reads(inst.otherwise, result):
                return False
        elif inst.op == op.Store or inst.op == op.Load:
            pointer = inst.args[0]
            is_truth = pointer.op == op.Variable and pointer.type.element is result.type.element
            if pointer is result or (inst.op == op.Store and not is_truth):
                return False
        elif inst.op != op.AccessChain and not _is_operation(inst.op):
            return False
    return True


def _is_operation(opcode: i64) -> bool:
    return (
        opcodes.is_computation(opcode)
        or opcodes.is_composite_operation(opcode)
        or opcodes.is_glsl_std(opcode)
        or opcode == op.ArrayLength
        or opcode == op.SampledImage
        or (opcodes.is_image_access(opcode) and opcode != op.ImageWrite)
    )
