"""LLVM's operators, in the order in which bitcode numbers them. Both readers pass these numbers."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
INTEGER_OPERATORS: Final[tuple[str, ...]] = (
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
)
FLOAT_OPERATORS: Final[tuple[str, ...]] = ("fadd", "fsub", "fmul", "", "fdiv", "", "frem")
ADD: Final = 0
SUB: Final = 1
MUL: Final = 2
UREM: Final = 5
SREM: Final = 6
SHL: Final = 7
AND: Final = 10
OR: Final = 11
XOR: Final = 12

CASTS: Final[tuple[str, ...]] = (
    "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext",
    "ptrtoint", "inttoptr", "bitcast", "addrspacecast", "ptrtoaddr",
)
TRUNC: Final = 0
ZEXT: Final = 1
SEXT: Final = 2
FPTOUI: Final = 3
FPTOSI: Final = 4
UITOFP: Final = 5
SITOFP: Final = 6
FPTRUNC: Final = 7
FPEXT: Final = 8
PTRTOINT: Final = 9
INTTOPTR: Final = 10
BITCAST: Final = 11
ADDRSPACECAST: Final = 12
PTRTOADDR: Final = 13

FLOAT_PREDICATES: Final[tuple[str, ...]] = (
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
)
# These are numbered from FIRST_INTEGER_PREDICATE.
INTEGER_PREDICATES: Final[tuple[str, ...]] = (
    "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
)
FIRST_INTEGER_PREDICATE: Final = 32

ORDERINGS: Final[tuple[str, ...]] = (
    "", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst",
)
ATOMIC_OPERATIONS: Final[tuple[str, ...]] = (
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub",
    "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
)

# Flags of integer arithmetic, of getelementptr, and of floating-point operations.
NUW: Final = 1
NSW: Final = 2
INBOUNDS: Final = 1
CONTRACT: Final = 32
REASSOC: Final = 128
FAST: Final = 254

_NO_EXCEPTIONS: Final = "compile with -fno-exceptions"
# The instructions that SPIR-V cannot express, by record code, each with the way out.
REFUSED_INSTRUCTIONS: Final[dict[int, tuple[str, str]]] = {
    13: ("invoke", _NO_EXCEPTIONS),
    23: ("va_arg", "give the function a fixed list of parameters"),
    31: ("indirectbr", "use a switch in place of the computed goto"),
    39: ("resume", _NO_EXCEPTIONS),
    47: ("landingpad", _NO_EXCEPTIONS),
    48: ("cleanupret", _NO_EXCEPTIONS),
    49: ("catchret", _NO_EXCEPTIONS),
    50: ("catchpad", _NO_EXCEPTIONS),
    51: ("cleanuppad", _NO_EXCEPTIONS),
    52: ("catchswitch", _NO_EXCEPTIONS),
    57: ("callbr", "remove the inline assembly"),
}
# Likewise for constants: what each is, and the way out.
REFUSED_CONSTANTS: Final[dict[str, tuple[str, str]]] = {
    "blockaddress": ("'blockaddress'", "use a switch in place of the computed goto"),
    "dso_local_equivalent": ("'dso_local_equivalent'", "refer to the function itself"),
    "no_cfi": ("'no_cfi'", "compile without control-flow integrity"),
    "ptrauth": ("'ptrauth'", "compile without pointer authentication"),
}
# fmt: on
