"""The metadata that is to be written, and what it is attached to."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.ir.opcodes import METADATA_ARGUMENT, TYPE_METADATA
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Metadata:
    def __init__(self) -> None:
        # Its index among the strings, the values or the nodes, once it is known to be written.
        self.number: i64 = -1


class String(Metadata):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class Value(Metadata):
    """A constant, a global or a function. In an `Argument` it may also be a local value."""

    def __init__(self, value: Inst) -> None:
        super().__init__()
        self.value = value


class Node(Metadata):
    """A tuple. A specialized node is a subclass with its own `text`, `code` and `record`.

    `operands` hold everything that it refers to. They may be filled in later, to make a cycle.
    """

    def __init__(self, operands: list[Metadata | None], is_distinct: bool = False) -> None:
        super().__init__()
        self.operands = operands
        self.is_distinct = is_distinct
        # Whether text spells it out at each use, as it must a `DIExpression`.
        self.is_inline = False

    def text(self, operands: list[str]) -> str:
        """Its text without `distinct`, given each operand's: `null`, `!7`, `!"a"` or `i32 1`."""
        return "!{" + ", ".join(operands) + "}"

    def code(self) -> int:
        """The code of its bitcode record."""
        return llvm.METADATA_DISTINCT_NODE if self.is_distinct else llvm.METADATA_NODE

    def record(self, operands: list[int]) -> list[int]:
        """The fields of its record, given each operand's id plus one, or 0 for null."""
        return operands


def self_referring(operands: list[Metadata | None]) -> Node:
    """A distinct node whose first operand is itself, as loops and alias scopes are."""
    node = Node(operands, True)
    operands.insert(0, node)
    return node


class DebugLocation(Node):
    def __init__(
        self,
        line: int,
        column: int,
        scope: Node,
        inlined_at: Node | None,
        is_distinct: bool = False,
    ) -> None:
        super().__init__([scope, inlined_at], is_distinct)
        self.line = line
        # LLVM has sixteen bits for a column, and 0 for one that it does not know.
        self.column = column if column < 1 << 16 else 0

    def text(self, operands: list[str]) -> str:
        inlined = "" if self.operands[1] is None else f", inlinedAt: {operands[1]}"
        position = f"line: {self.line}, column: {self.column}"
        return f"!DILocation({position}, scope: {operands[0]}{inlined})"

    def code(self) -> int:
        return llvm.METADATA_LOCATION

    def record(self, operands: list[int]) -> list[int]:
        return [int(self.is_distinct), self.line, self.column, operands[0] - 1, operands[1], 0]


class ArgumentList(Node):
    """A `DIArgList` of `Value`s. Only an `Argument` may hold one."""

    def text(self, operands: list[str]) -> str:
        return "!DIArgList(" + ", ".join(operands) + ")"

    def code(self) -> int:
        return llvm.METADATA_ARGUMENT_LIST

    def record(self, operands: list[int]) -> list[int]:
        return [operand - 1 for operand in operands]


class Argument(Inst):
    """Metadata as the argument of a call. Each use needs one of its own."""

    def __init__(self, type: Type, metadata: Metadata) -> None:
        super().__init__(METADATA_ARGUMENT, type, [])
        self.metadata = metadata


class Attachments:
    """Where metadata stands. Only what can be reached from here or from a call is written."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._strings: dict[str, String] = {}
        self._values: dict[Inst, Value] = {}
        self._tuples: dict[tuple[object, ...], Node] = {}
        self.named: dict[str, list[Node]] = {}
        # The kinds and nodes of each instruction, function and global variable that has any.
        self.attached: dict[Inst, list[tuple[str, Node]]] = {}
        # The `!dbg` of each instruction that has one.
        self.locations: dict[Inst, DebugLocation] = {}

    def attach(self, holder: Inst, kind: str, node: Node) -> None:
        self.attached.setdefault(holder, []).append((kind, node))

    def add_named(self, name: str, node: Node) -> None:
        self.named.setdefault(name, []).append(node)

    def metadata_type(self) -> Type:
        return self._module.types.get(TYPE_METADATA, [])

    def argument(self, metadata: Metadata) -> Inst:
        return Argument(self.metadata_type(), metadata)

    def string(self, text: str) -> String:
        found = self._strings.get(text)
        if found is None:
            found = self._strings[text] = String(text)
        return found

    def constant(self, value: Inst) -> Value:
        found = self._values.get(value)
        if found is None:
            found = self._values[value] = Value(value)
        return found

    def integer(self, number: int, width: int = 32) -> Value:
        types = self._module.types
        type = types.boolean if width == 1 else types.integer(width)
        return self.constant(self._module.constants.number(type, number))

    def node(self, operands: list[Metadata | None]) -> Node:
        """The one tuple of these operands."""
        key = tuple(operands)
        found = self._tuples.get(key)
        if found is None:
            found = self._tuples[key] = Node(operands)
        return found

    def integers(self, numbers: list[int]) -> Node:
        return self.node([self.integer(number) for number in numbers])

    def strings(self, texts: list[str]) -> Node:
        return self.node([self.string(text) for text in texts])
