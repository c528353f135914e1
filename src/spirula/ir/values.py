"""Types and instructions: the two things that every other part of the IR is made of.

Both follow SPIR-V's grammar. Operands that are ids go in `args` (and, for a type, `members`), all
others in `literals`, each in the grammar's order; the operand shape tells how they interleave. The
IR departs from SPIR-V only here:

- `OpenCL.std` and `GLSL.std.450` instructions have opcodes of their own (`opencl_std.fmin`). Any
  other set is `op.ExtInst`, with its `op.ExtInstImport` as first argument and its number as first
  literal.
- A number whose width depends on its type (a constant, a case of a switch) is one literal: its
  bits, as an unsigned integer. A string is its words (`pack_string`).
- Blocks are never arguments: see `graph.Block` and `graph.Phi`.
- A type that is an argument is wrapped, by `Types.operand`.
- Until passes tighten them, integers have any width, vectors any length, arrays may be empty, and
  pointers may be untyped.
"""

from __future__ import annotations

from spirula.grammar import op

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Final

    from mypy_extensions import i64

    from spirula.ir.debug.model import Entity

# Bits of `Inst.flags`: promises that the producer made, which a target may always ignore. The low
# twenty bits are an FPFastMathMode mask.
FAST_MATH: Final = 0xFFFFF
# LLVM's `afn`, which takes a bit that the mask leaves free.
APPROXIMATE: Final = 1 << 19
NO_SIGNED_WRAP: Final = 1 << 20
NO_UNSIGNED_WRAP: Final = 1 << 21
# The 16-bit integers that a load or a store moves are the bits of halves.
HALF_BITS: Final = 1 << 22
# This bit is no promise. It marks a specialization constant whose default is only a placeholder,
# or a variable whose contents come from the host.
SET_BY_HOST: Final = 1 << 30
# Nor is this. It marks a buffer whose contents only the host reads, so that they need no order.
READ_BY_HOST: Final = 1 << 29
# Nor is this. It marks a quotient of overrides whose divisor is zero if the pipeline is to fail.
CHECKS_DIVISOR: Final = 1 << 31

_NON_SEMANTIC_SETS: Final = ("NonSemantic.", "DebugInfo", "OpenCL.DebugInfo.", "SPIRV.debug")


class Annotation:
    """A decoration or an execution mode: an enumerant and its operands. Never changed once made."""

    def __init__(
        self, kind: i64, literals: tuple[int, ...] = (), args: tuple[Inst, ...] = ()
    ) -> None:
        self.kind = kind
        self.literals = literals
        self.args = args


def find_annotation(annotations: list[Annotation] | None, kind: i64) -> Annotation | None:
    if annotations is not None:
        for annotation in annotations:
            if annotation.kind == kind:
                return annotation
    return None


def decoration_value(decorations: list[Annotation] | None, kind: int, default: int = -1) -> int:
    """The number that a decoration holds."""
    found = find_annotation(decorations, kind)
    return default if found is None or not found.literals else found.literals[0]


class Type:
    """A type. `Types` makes and interns them, so compare with `is`."""

    def __init__(
        self, opcode: i64, members: list[Type], args: list[Inst], literals: tuple[int, ...]
    ) -> None:
        self.op = opcode
        # The types that it is made of: an element, a pointee, fields, or result and parameters.
        self.members = members
        # Constants that it depends on. An array has one only if its length can be specialized.
        self.args = args
        self.literals = literals
        # Bits of an integer or a float; 1 for bool.
        self.width = 0
        self.signed = False
        # Elements of a vector or an array, or columns of a matrix.
        self.count = 0
        # The storage class of a pointer; -1 for any other type.
        self.space: i64 = -1
        self.name = ""
        self.decorations: list[Annotation] | None = None
        self.member_names: dict[int, str] = {}
        self.member_decorations: dict[int, list[Annotation]] = {}
        self.id: i64 = 0
        # Nesting, not counting what lies behind a pointer to a struct that was not yet defined.
        self.depth: i64 = 0
        # Kept by `Constants`, and by `Types.operand`.
        self.numbers: dict[int, Inst] = {}
        self.operand: Inst | None = None

    @property
    def element(self) -> Type:
        """What a vector, matrix or array holds, or what a typed pointer points at."""
        return self.members[0]

    @property
    def scalar(self) -> Type:
        """The element of a vector; any other type itself."""
        return self.members[0] if self.op == op.TypeVector else self

    @property
    def lanes(self) -> int:
        return self.count if self.op == op.TypeVector else 1

    @property
    def part_count(self) -> int:
        """The members of a struct, or the `count` of a vector, matrix or array."""
        return len(self.members) if self.op == op.TypeStruct else self.count

    @property
    def is_pointer(self) -> bool:
        return self.space >= 0

    def member(self, index: int) -> Type:
        """The type that `index` selects in a struct, array, matrix or vector."""
        return self.members[index if self.op == op.TypeStruct else 0]

    def decoration(self, kind: i64) -> Annotation | None:
        return find_annotation(self.decorations, kind)

    def member_decoration(self, index: int, kind: i64) -> Annotation | None:
        return find_annotation(self.member_decorations.get(index), kind)


class Location:
    """A position in the program that the input was compiled from. Instructions share these."""

    def __init__(self, file: str, line: int, column: int) -> None:
        self.file = file
        self.line = line
        self.column = column
        # With debug information: the function or block that it lies in, and the call that was
        # inlined to bring it here. Each inlined call is an object of its own.
        self.scope: Entity | None = None
        self.inlined_at: Location | None = None

    def calls_outside(self, known: Container[Location | None]) -> list[Location]:
        """The calls that it is inlined at, outermost first, up to the first that is `known`."""
        calls: list[Location] = []
        call = self.inlined_at
        while call is not None and call not in known:
            calls.append(call)
            call = call.inlined_at
        return calls[::-1]


class Inst:
    """An instruction and its result. Constants, variables and parameters are instructions too.

    One with no result has the type void. There are no use lists: to replace a value, change it in
    place, or set its `forward` and call `Function.follow_forwards` once the pass is done.
    """

    def __init__(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...] = ()
    ) -> None:
        self.op = opcode
        self.type = type
        self.args = args
        self.literals = literals
        self.name = ""
        self.decorations: list[Annotation] | None = None
        self.flags: i64 = 0
        # Where it came from in the input (see `input.source`), and in the input's own source.
        self.source_pos: i64 = 0
        self.location: Location | None = None
        # Its SPIR-V id: the input's, or 0 until the writer gives it one.
        self.id: i64 = 0
        # Scratch for the running pass, which must set it before reading it.
        self.mark: i64 = 0
        self.forward: Inst | None = None

    def become(self, opcode: i64, args: list[Inst], literals: tuple[int, ...] = ()) -> None:
        """Turn into another operation with the same result, which leaves every use right."""
        self.op = opcode
        self.args = args
        self.literals = literals

    def resolved(self) -> Inst:
        """The value at the end of the chain of forwards."""
        value = self
        while value.forward is not None:
            value = value.forward
        link = self
        while link.forward is not None:  # Shortening the chain keeps a sweep linear.
            following = link.forward
            link.forward = value
            link = following
        return value

    def decorate(self, kind: i64, literals: tuple[int, ...] = ()) -> None:
        if self.decorations is None:
            self.decorations = []
        self.decorations.append(Annotation(kind, literals))

    def decoration(self, kind: i64) -> Annotation | None:
        return find_annotation(self.decorations, kind)

    def undecorate(self, kind: i64) -> None:
        if self.decorations is not None:
            self.decorations = [other for other in self.decorations if other.kind != kind] or None


def is_variable(inst: Inst) -> bool:
    return inst.op == op.Variable or inst.op == op.UntypedVariableKHR


def insert_after_variables(body: list[Inst], insts: list[Inst]) -> None:
    """Put instructions at the start of a first block or a tree, as early as they may stand."""
    start = 0
    while start < len(body) and is_variable(body[start]):
        start += 1
    body[start:start] = insts


def is_non_semantic(inst: Inst) -> bool:
    """Whether an `op.ExtInst` only carries information for tools."""
    return unpack_string(inst.args[0].literals).startswith(_NON_SEMANTIC_SETS)


def pack_string(text: str) -> tuple[int, ...]:
    """The words of a literal string, with its terminator."""
    data = text.encode("utf-8", "surrogateescape")
    return tuple([int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data) + 1, 4)])


def unpack_string(words: tuple[int, ...]) -> str:
    """The string at the start of `words`."""
    data = b"".join([word.to_bytes(4, "little") for word in words])
    return data.split(b"\0", 1)[0].decode("utf-8", "surrogateescape")


def split_string(words: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """The string at the start of `words`, and the words after it."""
    text = unpack_string(words)
    return text, words[len(text.encode("utf-8", "surrogateescape")) // 4 + 1 :]
