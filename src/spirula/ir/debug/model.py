"""The things of the source program: its scopes, types and variables."""

from __future__ import annotations

from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Kinds of entity, with what `number` and other fields mean for each.
UNIT: Final = 0  # number: a SourceLanguage
NAMESPACE: Final = 1
FUNCTION: Final = 2  # number: the line where its body opens
BLOCK: Final = 3
FILE_BLOCK: Final = 4  # Not a scope of names: its lines lie in another file than its parent's.
BASIC: Final = 5  # number: an encoding
POINTER: Final = 6  # number: a StorageClass, or NO_SPACE; a flag makes it a reference
QUALIFIED: Final = 7  # number: const, volatile, restrict or atomic, from 0
TYPEDEF: Final = 8
ARRAY: Final = 9  # counts: one for each dimension, 0 if unknown
VECTOR: Final = 10  # counts: one
SIGNATURE: Final = 11  # parts: the parameters' types; type: the result
ENUMERATION: Final = 12  # parts: enumerators
COMPOSITE: Final = 13  # number: class, struct or union, from 0; parts: members and bases
MEMBER_POINTER: Final = 14  # declaration: the class
ENUMERATOR: Final = 15  # number: its value
MEMBER: Final = 16
BASE: Final = 17
TEMPLATE_PARAMETER: Final = 18  # value: a constant, unless it is a type parameter
LOCAL: Final = 19  # number: its position among the parameters, from 1
GLOBAL: Final = 20  # value: the variable, or a constant
IMPORT: Final = 21  # number: 0 for a namespace, 1 for one name; declaration: what is imported

# Encodings and flags are numbered as in SPIR-V.
UNSPECIFIED: Final = 0
SIGNED: Final = 4
SIGNED_CHARACTER: Final = 5
NO_SPACE: Final = -1
STRUCT: Final = 1
UNION: Final = 2
# The name of the basic type that stands for void, where a type cannot be left out.
VOID: Final = "void"

ACCESS: Final = 3  # 1 is protected, 2 private and 3 public.
IS_LOCAL: Final = 1 << 2
IS_DEFINITION: Final = 1 << 3
IS_DECLARED_ONLY: Final = 1 << 4
IS_ARTIFICIAL: Final = 1 << 5
IS_EXPLICIT: Final = 1 << 6
IS_PROTOTYPED: Final = 1 << 7
IS_OBJECT_POINTER: Final = 1 << 8
IS_STATIC: Final = 1 << 9
IS_LVALUE_REFERENCE: Final = 1 << 11
IS_RVALUE_REFERENCE: Final = 1 << 12
IS_OPTIMIZED: Final = 1 << 13
IS_ENUM_CLASS: Final = 1 << 14
IS_PASSED_BY_VALUE: Final = 1 << 15
IS_PASSED_BY_REFERENCE: Final = 1 << 16

# Operations of DWARF's stack machine: each is its opcode and its operands.
Expression = tuple[tuple[int, ...], ...]


class Entity:
    """A scope, a type or a variable. `repair` states what a writer may rely on."""

    def __init__(self, kind: int, name: str = "") -> None:
        self.kind = kind
        self.name = name
        self.linkage_name = ""
        self.file = ""
        self.line = 0
        self.column = 0
        self.scope: Entity | None = None
        # What it is of, points at or stands for. None is void.
        self.type: Entity | None = None
        # In bits.
        self.size = 0
        self.offset = 0
        self.flags = 0
        self.number = 0
        self.counts: list[int] = []
        self.parts: list[Entity] = []
        self.template_parameters: list[Entity] = []
        # For the definition of a function or of a static member.
        self.declaration: Entity | None = None
        self.value: Inst | None = None
        # `repair` sets these: the function that it is or lies in, its unit, and what its `type` is
        # behind typedefs, qualifiers and enumerations.
        self.function: Entity | None = None
        self.unit: Entity | None = None
        self.plain_type: Entity | None = None

    @property
    def is_type(self) -> bool:
        return BASIC <= self.kind <= MEMBER_POINTER

    @property
    def is_local_scope(self) -> bool:
        is_body = self.kind == FUNCTION and self.flags & IS_DEFINITION != 0
        return is_body or self.kind == BLOCK or self.kind == FILE_BLOCK

    @property
    def is_signed(self) -> bool:
        """Whether its values are."""
        type = self.plain_type
        return type is not None and type.kind == BASIC and type.number in (SIGNED, SIGNED_CHARACTER)
