"""The numbers that bitcode gives to operators, blocks and records, for the readers and the writers.

Operators go by these numbers in text too.
"""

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
    "fmaximumnum", "fminimumnum",
)
# A flag on those: each lane is an atomic of its own.
ELEMENTWISE: Final = 32

# Flags of integer arithmetic, of getelementptr, and of floating-point operations.
NUW: Final = 1
NSW: Final = 2
INBOUNDS: Final = 1
CONTRACT: Final = 32
AFN: Final = 64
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

# What an abbreviation id stands for in the bitstream.
STREAM_END_BLOCK: Final = 0
STREAM_ENTER_BLOCK: Final = 1
STREAM_DEFINE_ABBREVIATION: Final = 2
STREAM_UNABBREVIATED: Final = 3
STREAM_FIRST_ABBREVIATION: Final = 4

# The encodings of the steps of an abbreviation.
STEP_LITERAL: Final = 0
STEP_FIXED: Final = 1
STEP_VARIABLE: Final = 2
STEP_ARRAY: Final = 3
STEP_CHARACTER: Final = 4
STEP_BLOB: Final = 5

# Blocks.
MODULE_BLOCK: Final = 8
ATTRIBUTE_LISTS_BLOCK: Final = 9
ATTRIBUTE_GROUPS_BLOCK: Final = 10
CONSTANTS_BLOCK: Final = 11
FUNCTION_BLOCK: Final = 12
IDENTIFICATION_BLOCK: Final = 13
NAMES_BLOCK: Final = 14
METADATA_BLOCK: Final = 15
ATTACHMENTS_BLOCK: Final = 16
TYPES_BLOCK: Final = 17
METADATA_KINDS_BLOCK: Final = 22
STRINGS_BLOCK: Final = 23
SCOPE_NAMES_BLOCK: Final = 26

# Records of the module's block.
MODULE_VERSION: Final = 1
MODULE_TRIPLE: Final = 2
MODULE_DATA_LAYOUT: Final = 3
MODULE_ASSEMBLY: Final = 4
MODULE_VARIABLE: Final = 7
MODULE_FUNCTION: Final = 8
MODULE_ALIAS: Final = 14
MODULE_IFUNC: Final = 15

# Records of the type table. The writers tell kinds of type apart by them, too.
TYPE_COUNT: Final = 1
TYPE_VOID: Final = 2
TYPE_FLOAT: Final = 3
TYPE_DOUBLE: Final = 4
TYPE_OPAQUE: Final = 6
TYPE_INTEGER: Final = 7
TYPE_TYPED_POINTER: Final = 8
TYPE_HALF: Final = 10
TYPE_ARRAY: Final = 11
TYPE_VECTOR: Final = 12
TYPE_METADATA: Final = 16
TYPE_LITERAL_STRUCT: Final = 18
TYPE_NAME: Final = 19
TYPE_STRUCT: Final = 20
TYPE_FUNCTION: Final = 21
TYPE_BFLOAT: Final = 23
TYPE_POINTER: Final = 25
TYPE_TARGET: Final = 26
TYPE_BYTE: Final = 27

# Records of a block of constants.
CONSTANT_SET_TYPE: Final = 1
CONSTANT_NULL: Final = 2
CONSTANT_UNDEF: Final = 3
CONSTANT_INTEGER: Final = 4
CONSTANT_WIDE_INTEGER: Final = 5
CONSTANT_FLOAT: Final = 6
CONSTANT_AGGREGATE: Final = 7
CONSTANT_STRING: Final = 8
CONSTANT_C_STRING: Final = 9
CONSTANT_BINARY: Final = 10
CONSTANT_CAST: Final = 11
CONSTANT_OLD_GEP: Final = 12
CONSTANT_SELECT: Final = 13
CONSTANT_EXTRACT_ELEMENT: Final = 14
CONSTANT_INSERT_ELEMENT: Final = 15
CONSTANT_SHUFFLE: Final = 16
CONSTANT_COMPARE: Final = 17
CONSTANT_RESIZING_SHUFFLE: Final = 19
CONSTANT_OLD_INBOUNDS_GEP: Final = 20
CONSTANT_DATA: Final = 22
CONSTANT_OLD_INRANGE_GEP: Final = 24
CONSTANT_NEGATE: Final = 25
CONSTANT_POISON: Final = 26
CONSTANT_OLD_ASSEMBLY: Final = 28
CONSTANT_ASSEMBLY: Final = 30
CONSTANT_INRANGE_GEP: Final = 31
CONSTANT_GEP: Final = 32
CONSTANT_BYTE: Final = 35
CONSTANT_WIDE_BYTE: Final = 36

# Records of metadata.
METADATA_VALUE: Final = 2
METADATA_NODE: Final = 3
METADATA_NAME: Final = 4
METADATA_DISTINCT_NODE: Final = 5
METADATA_KIND: Final = 6
METADATA_LOCATION: Final = 7
METADATA_NAMED_LIST: Final = 10
METADATA_ATTACHMENT: Final = 11
METADATA_STRINGS: Final = 35
METADATA_SYMBOL_ATTACHMENTS: Final = 36
METADATA_INDEX_OFFSET: Final = 38
METADATA_INDEX: Final = 39
METADATA_ARGUMENT_LIST: Final = 46

# Records of a function's block.
INST_BLOCK_COUNT: Final = 1
INST_BINARY: Final = 2
INST_CAST: Final = 3
INST_EXTRACT_ELEMENT: Final = 6
INST_INSERT_ELEMENT: Final = 7
INST_SHUFFLE: Final = 8
INST_RETURN: Final = 10
INST_BRANCH: Final = 11
INST_SWITCH: Final = 12
INST_UNREACHABLE: Final = 15
INST_PHI: Final = 16
INST_ALLOCA: Final = 19
INST_LOAD: Final = 20
INST_EXTRACT_VALUE: Final = 26
INST_INSERT_VALUE: Final = 27
INST_COMPARE: Final = 28
INST_SELECT: Final = 29
INST_SAME_LOCATION: Final = 33
INST_CALL: Final = 34
INST_LOCATION: Final = 35
INST_FENCE: Final = 36
INST_ATOMIC_LOAD: Final = 41
INST_GEP: Final = 43
INST_STORE: Final = 44
INST_ATOMIC_STORE: Final = 45
INST_COMPARE_EXCHANGE: Final = 46
INST_OPERAND_BUNDLE: Final = 55
INST_NEGATE: Final = 56
INST_FREEZE: Final = 58
INST_ATOMIC_UPDATE: Final = 59
INST_FIRST_DEBUG_RECORD: Final = 61
INST_LAST_DEBUG_RECORD: Final = 66
CALL_HAS_FLAGS: Final = 1 << 17

# Records of a block of names.
NAME_OF_VALUE: Final = 1
NAME_OF_BLOCK: Final = 2

# The forms that an attribute takes.
FORM_FLAG: Final = 0
FORM_NUMBER: Final = 1
FORM_STRING: Final = 3
FORM_STRING_PAIR: Final = 4
FORM_NO_TYPE: Final = 5
FORM_TYPE: Final = 6
FORM_RANGE: Final = 7
FORM_RANGE_LIST: Final = 8
# The slot of a function's own attributes. The result has slot 0, and the parameters follow.
FUNCTION_SLOT: Final = 0xFFFFFFFF

# Calling conventions.
C_CONVENTION: Final = 0
SPIR_FUNC: Final = 75
SPIR_KERNEL: Final = 76
PTX_KERNEL: Final = 71

BITCODE_MAGIC: Final = b"BC\xc0\xde"
# fmt: off
LINKAGE_CODES: Final = {
    "external": 0, "appending": 2, "internal": 3, "extern_weak": 7, "common": 8, "private": 9,
    "available_externally": 12, "weak": 16, "weak_odr": 17, "linkonce": 18, "linkonce_odr": 19,
}
# The attributes that are read and written: of functions, then of parameters and results.
FUNCTION_ATTRIBUTE_CODES: Final = {
    "alwaysinline": 2, "inlinehint": 4, "minsize": 6, "nobuiltin": 10, "noduplicate": 12,
    "noimplicitfloat": 13, "noinline": 14, "noreturn": 17, "nounwind": 18, "optsize": 19,
    "readnone": 20, "readonly": 21, "cold": 36, "optnone": 37, "convergent": 43, "norecurse": 48,
    "speculatable": 53, "strictfp": 54, "willreturn": 61, "nofree": 62, "nosync": 63, "nomerge": 66,
    "null_pointer_is_valid": 67, "mustprogress": 70, "nocallback": 71, "hot": 72,
}
ATTRIBUTE_CODES: Final = {
    **FUNCTION_ATTRIBUTE_CODES, "align": 1, "byval": 3, "noalias": 9, "nocapture": 11,
    "signext": 24, "sret": 29, "zeroext": 34, "elementtype": 77,
}
# fmt: on
