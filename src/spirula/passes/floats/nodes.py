"""The graph of a function's floats, which `algebra` builds and `hazards` walks."""

from __future__ import annotations

from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The kinds of node.
LEAF: Final = 0  # Algebra says nothing of it.
CHOICE: Final = 1  # One of its inputs.
NEGATION: Final = 2
FOLLOWER: Final = 3  # It equals an input for many inputs, as `max` and `floor` do.
SUM: Final = 4
PRODUCT: Final = 5
QUOTIENT: Final = 6  # Or a root: a product can undo it.
CONVERSION: Final = 7
COMPARISON: Final = 8
LOOP: Final = 9  # A phi with a back edge, whose inputs from there are its `carried` ones.
CALL: Final = 10
# Its second input is the store before it. It has `carried` if a load before it may see it.
STORE: Final = 11
LOAD: Final = 12

# What a driver may know of a node: that it is an ordinary constant, or a special one.
CONSTANT: Final = 1
ZERO: Final = 2
NOT_FINITE: Final = 4
ANY_CONSTANT: Final = CONSTANT | ZERO | NOT_FINITE
# It was in a struct or an array, so it may be anything that was seen before.
UNTRACKED: Final = 8


class Node:
    def __init__(self, kind: i64, inst: Inst, order: i64, inputs: list[Edge]) -> None:
        self.kind = kind
        self.inst = inst
        # Its position in `Algebra.nodes`, and that of the first node of its block.
        self.order = order
        self.block_start: i64 = 0
        self.inputs = inputs
        self.carried = NO_EDGES
        self.is_relaxed = False
        # Whether two ways can lead from it to one node: it has two readers, or one in a loop.
        self.is_shared = False
        self.is_read = False
        self.facts: i64 = 0
        # For `hazards`: its own bit, and the bits of the shared nodes that it is a sum of, that
        # those terms are products of, and that a later node would cancel.
        self.bit = 0
        self.terms = 0
        self.factors = 0
        self.cancelled = 0
        self.shows_seed = False


class Edge:
    """`position` is that of the reader's operand, or -1 within one instruction."""

    def __init__(self, node: Node, position: i64) -> None:
        self.node = node
        self.position = position


# Most nodes share this list, which is never changed.
NO_EDGES: Final[list[Edge]] = []
