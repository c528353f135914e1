"""Proves that a graph is the image of a tree, which `flatten` only reads. No walk is needed.

Each block is met once, in order, with the next instructions of the tree. Each construct must have
a header, whose merge block comes right after the construct's own blocks. Such a graph has just the
paths of the tree, and obeys SPIR-V's rules of structure because the tree obeys its own.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst
from spirula.proof.snapshot import control_flow_fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def prove_flattened(function: Function, root: list[Inst]) -> None:
    matcher = _Matcher(function)
    matcher.sequence(root, None, None, None)
    if matcher.count != len(function.blocks) or len(set(function.blocks)) != matcher.count:
        raise control_flow_fault("flatten", function, "a block is left over, or stands twice")


class _Matcher:
    """It recurses on the tree, whose depth is bounded."""

    def __init__(self, function: Function) -> None:
        self._function = function
        # How many blocks have been met.
        self.count: i64 = 0

    def sequence(
        self, sequence: list[Inst], after: Block | None, exit: Block | None, again: Block | None
    ) -> Block:
        """Returns its first block. Its end, an exit and a `continue` lead to the other three."""
        first = block = self._next(None)
        position: i64 = 0
        for inst in sequence:
            if position < len(block.body):
                if block.body[position] is not inst or opcodes.is_control(inst.op):
                    raise self._fault(block, "has other code than the tree")
                position += 1
            elif opcodes.is_construct(inst.op):
                block, position = self._construct(inst, block, exit, again), 0
            elif opcodes.is_control(inst.op):
                self._jump(inst, block, after, exit, again)
                return first
            else:
                raise self._fault(block, "has less code than the tree")
        if position < len(block.body):
            raise self._fault(block, "has more code than the tree")
        self._goes_on(block, after)
        return first

    def _jump(
        self, inst: Inst, block: Block, after: Block | None, exit: Block | None, again: Block | None
    ) -> None:
        if inst.op == opcodes.BREAK_IF:
            self._end(block, op.BranchConditional, inst.args, [exit, after])
        elif opcodes.is_construct_exit(inst.op):
            self._goes_on(block, again if inst.op == opcodes.CONTINUE else exit)
        else:
            self._end(block, inst.op, inst.args, [])

    def _construct(
        self, inst: Inst, header: Block, exit: Block | None, again: Block | None
    ) -> Block:
        """Returns its merge block."""
        if isinstance(inst, Loop):
            before, header = header, self._next(None)
            self._goes_on(before, header)
        merge = header.merge
        if merge is None or (merge.continue_target is not None) != isinstance(inst, Loop):
            raise self._fault(header, "does not declare its construct")
        after = merge.block
        targets: list[Block | None] = []
        if isinstance(inst, If):
            targets.append(self.sequence(inst.then, after, exit, again))
            targets.append(self._arm(inst.otherwise, after, exit, again))
            self._branch(header, op.BranchConditional, inst.args, targets)
        elif isinstance(inst, Switch):
            targets.append(None)
            for case in inst.cases:
                start = self._arm(case.body, after, after, again)
                targets.extend([start] * len(case.values))
                if case.is_default:
                    targets[0] = start
            self._branch(header, op.Switch, inst.args, targets)
            if list(header.terminator.literals) != [n for case in inst.cases for n in case.values]:
                raise self._fault(header, "has other cases than the tree")
        elif isinstance(inst, Loop):
            again = merge.continue_target
            targets.append(self.sequence(inst.body, again, after, again))
            self._branch(header, op.Branch, [], targets)
            if self.sequence(inst.continuing, header, after, None) is not again or header.body:
                raise self._fault(header, "is not the header of its loop")
        return self._next(after)

    def _arm(
        self, sequence: list[Inst], after: Block, exit: Block | None, again: Block | None
    ) -> Block:
        return self.sequence(sequence, after, exit, again) if sequence else after

    def _next(self, expected: Block | None) -> Block:
        blocks = self._function.blocks
        if self.count == len(blocks):
            raise control_flow_fault("flatten", self._function, "a block is missing")
        block = blocks[self.count]
        self.count += 1
        if block.phis or (expected is not None and block is not expected):
            raise self._fault(block, "has a phi, or stands where a merge block belongs")
        return block

    def _goes_on(self, block: Block, target: Block | None) -> None:
        """Most blocks end so, and it takes no lists to see it."""
        end = block.terminator
        is_plain = end.op == op.Branch and not end.args and block.merge is None
        if not (is_plain and len(block.targets) == 1 and block.targets[0] is target):
            self._end(block, op.Branch, [], [target])

    def _end(
        self, block: Block, opcode: i64, args: list[Inst], targets: list[Block | None]
    ) -> None:
        """Of a block that is no header."""
        if block.merge is not None:
            raise self._fault(block, "declares a construct that the tree lacks")
        self._branch(block, opcode, args, targets)

    def _branch(
        self, block: Block, opcode: i64, args: list[Inst], targets: list[Block | None]
    ) -> None:
        end = block.terminator
        if end.op != opcode or end.args != args or len(block.targets) != len(targets):
            raise self._fault(block, "ends in another way than the tree")
        for position, target in enumerate(block.targets):
            if target is not targets[position]:
                edge = f"the edge from {self._label(block)} to {self._label(targets[position])}"
                message = f"{edge} leads to {self._label(target)}"
                raise control_flow_fault("flatten", self._function, message)

    def _fault(self, block: Block, what: str) -> AssertionError:
        return control_flow_fault("flatten", self._function, f"{self._label(block)} {what}")

    def _label(self, block: Block | None) -> str:
        blocks = self._function.blocks
        return f"#{blocks.index(block)}" if block is not None and block in blocks else "no block"
