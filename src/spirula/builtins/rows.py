"""The form of a table row, and the little language in which it states a signature.

A shape is a letter for the result, a colon, and a letter for each parameter: `fmax` is `T:Tt`.

    T  the type that the builtin is overloaded on    v  void
    t  T, or its scalar, to be splatted              b  bool
    s  the scalar of T                               i  a 32-bit integer
    B  bools, one for each lane of T                 z  any integer scalar
    I  32-bit integers, one for each lane of T       4  a vector of four 32-bit integers
    j  I, or one integer, to be splatted             *  any pointer
    N  any integers, one for each lane of T          p  a pointer to T
    F  any floats, one for each lane of T            q  a pointer to I
    U  integers of the size of T                     .  anything
    W  integers of twice the size of T               +  any further parameters

The letters of `HANDLES` are the opaque types, which older IR spells as plain pointers (and the
oldest a sampler as an integer).
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

HANDLES: Final = {
    "M": op.TypeImage,
    "S": op.TypeSampler,
    "E": op.TypeEvent,
    "D": op.TypeDeviceEvent,
    "Q": op.TypeQueue,
    "P": op.TypePipe,
    "R": op.TypeReserveId,
}

# What T may be made of. SPIR-V's integers have no sign, so a mangled name tells these two apart:
SIGNED: Final = "s"
UNSIGNED: Final = "u"
# An integer of 8, 16, 32 or 64 bits, of either sign.
INTEGER: Final = "i"
# An integer of any width, or a bool.
BITS: Final = "n"
FLOAT: Final = "f"
ANY: Final = ""


class Row:
    """One overload of a builtin. Of several rows for one operation, the first is the way back.

    `variant` is whatever else the family needs to tell operations apart.
    """

    def __init__(self, name: str, kind: str, shape: str, opcode: int, variant: int = 0) -> None:
        self.name = name
        self.kind = kind
        self.shape = shape
        self.opcode = opcode
        self.variant = variant


def by_name(rows: list[Row]) -> dict[str, list[Row]]:
    index: dict[str, list[Row]] = {}
    for row in rows:
        index.setdefault(row.name, []).append(row)
    return index


def letters(shape: str) -> str:
    """The letters of a shape, in the order of a signature's members."""
    return shape[0] + shape[2:].rstrip("+")


def fits(shape: str, kind: str, types: list[Type]) -> bool:
    """Whether a result and parameters have this shape, with T of this kind."""
    wanted = letters(shape)
    if len(types) < len(wanted) or (len(types) > len(wanted) and not shape.endswith("+")):
        return False
    generic = types[max(wanted.find("T"), 0)]
    if not is_kind(generic, kind):
        return False
    for position in range(len(wanted)):
        if not _fits_letter(wanted[position], types[position], generic):
            return False
    return True


def is_kind(type: Type, kind: str) -> bool:
    scalar = type.scalar
    if kind == FLOAT:
        # A second literal names an encoding other than IEEE's.
        return scalar.op == op.TypeFloat and len(scalar.literals) == 1 and scalar.width <= 64
    if kind == BITS:
        return scalar.op in (op.TypeInt, op.TypeBool)
    return kind == ANY or (scalar.op == op.TypeInt and scalar.width in (8, 16, 32, 64))


def _fits_letter(letter: str, type: Type, generic: Type) -> bool:
    if letter in "Tts":
        return (letter != "s" and type is generic) or (letter != "T" and type is generic.scalar)
    if letter in "*pq":
        return type.is_pointer
    if letter in HANDLES:
        is_old_sampler = letter == "S" and type.op == op.TypeInt
        return type.op == HANDLES[letter] or type.is_pointer or is_old_sampler
    if letter in "v.":
        return letter == "." or type.op == op.TypeVoid
    if letter in "biz4":
        lanes = 4 if letter == "4" else 1
    else:
        lanes = 1 if letter == "j" and type.lanes == 1 else generic.lanes
    if type.lanes != lanes:
        return False
    if letter in "bB":
        return type.scalar.op == op.TypeBool
    if letter in "NF":
        return is_kind(type, BITS if letter == "N" else FLOAT)
    if letter in "UW":
        width = generic.scalar.width * (2 if letter == "W" else 1)
    else:
        width = type.scalar.width if letter in "zj" else 32
    return type.scalar.op == op.TypeInt and type.scalar.width == width
