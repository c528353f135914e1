"""A function's body as a graph of blocks, in SSA form."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Phi(Inst):
    """`args[n]` arrives from `sources[n]`. A predecessor stands once, however many edges it has."""

    def __init__(self, type: Type, args: list[Inst], sources: list[Block]) -> None:
        super().__init__(op.Phi, type, args)
        self.sources = sources


class Merge:
    """What a header declares. A selection has no continue target. Nothing here need be valid."""

    def __init__(
        self, block: Block, continue_target: Block | None, control: tuple[int, ...]
    ) -> None:
        self.block = block
        self.continue_target = continue_target
        # The selection or loop control mask, followed by its parameters.
        self.control = control


class Block:
    """A basic block.

    `targets` are the labels of the terminator in its own order, repeats included: true then false,
    or the default then one for each of the switch's `literals`.
    """

    def __init__(self, name: str, terminator: Inst) -> None:
        self.name = name
        self.phis: list[Phi] = []
        self.body: list[Inst] = []
        self.terminator = terminator
        self.targets: list[Block] = []
        # A field, not an instruction, so nothing can come between it and the branch.
        self.merge: Merge | None = None
        # LLVM puts a loop's hints on its latches: a loop control mask and parameters, or nothing.
        self.loop_hint: tuple[int, ...] = ()
        # Its position in `Function.blocks`, as of the last `analysis.order.Flow`.
        self.index: i64 = 0
        self.id: i64 = 0
