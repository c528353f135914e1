"""The kinds of `!DI...` node: the names of their fields in text, and their order in bitcode."""

from __future__ import annotations

from spirula.grammar.enums import SourceLanguage, StorageClass
from spirula.ir.debug import model
from spirula.ir.debug.expressions import OPERATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The value of the flag "Debug Info Version".
METADATA_VERSION: Final = 3

# The forms of a field. Any other is a number that text spells with the words of that prefix.
REFERENCE: Final = "reference"
STRING: Final = "string"
_NUMBER: Final = "number"
TRUTH: Final = "truth"
# A number that bitcode holds as a reference to a constant: always, or from LLVM 21 on.
BOUND: Final = "bound"
SIZE: Final = "size"
# A number that bitcode holds plus one, and as 0 if there is none.
OPTIONAL: Final = "optional"
# An enumerator's value, which takes the rest of the record.
WIDE: Final = "wide"
_FORMS: Final = {
    "!": REFERENCE,
    '"': STRING,
    "#": _NUMBER,
    "?": TRUTH,
    "<": BOUND,
    "=": SIZE,
    "+": OPTIONAL,
    "~": WIDE,
}


class Kind:
    """`layout` has the fields of a record after the first: a name with the sign of its form, a
    name with a colon and a prefix, or a dash for one that means nothing here.
    """

    def __init__(self, name: str, code: int, version: int, layout: str, new_sizes: int = 0) -> None:
        self.name = name
        self.code = code
        # The first field: this, plus one if the node is distinct, plus `new_sizes` from LLVM 21.
        self.version = version
        self.new_sizes = new_sizes
        self.fields: list[tuple[str, str]] = []
        for field in layout.split():
            if field[-1] in _FORMS:
                self.fields.append((field[:-1], _FORMS[field[-1]]))
            else:
                label, _, prefix = field.partition(":")
                self.fields.append((label, prefix) if prefix else ("", _NUMBER))


_TYPE: Final = 'tag:DW_TAG_ name" file! line# scope! baseType! size= - offset= flags:DIFlag'
_ALL: Final = [
    Kind("DISubrange", 13, 4, "count< lowerBound< upperBound< -"),
    Kind("DIEnumerator", 14, 4, '- name" value~'),
    Kind("DIBasicType", 15, 0, 'tag:DW_TAG_ name" size= - encoding:DW_ATE_ -', 2),
    Kind("DIFile", 16, 0, 'filename" directory" - -'),
    Kind("DIDerivedType", 17, 0, f"{_TYPE} extraData! dwarfAddressSpace+ - -", 2),
    Kind("DICompositeType", 18, 2, f'{_TYPE} elements! - - templateParams! identifier"', 4),
    Kind("DISubroutineType", 19, 2, "flags:DIFlag types! -"),
    Kind(
        "DICompileUnit",
        20,
        0,
        'language:DW_LANG_ file! producer" isOptimized? - - - emissionKind:Emission enums!'
        " retainedTypes! - globals! imports! - - splitDebugInlining? - nameTableKind:NameTable",
    ),
    Kind(
        "DISubprogram",
        21,
        6,
        'scope! name" linkageName" file! line# type! scopeLine# - spFlags:DISPFlag - flags:DIFlag'
        " unit! templateParams! declaration! retainedNodes! - -",
    ),
    Kind("DILexicalBlock", 22, 0, "scope! file! line# column#"),
    Kind("DILexicalBlockFile", 23, 0, "scope! file! discriminator#"),
    Kind("DINamespace", 24, 0, 'scope! name"'),
    Kind("DITemplateTypeParameter", 25, 0, 'name" type! -'),
    Kind("DITemplateValueParameter", 26, 0, 'tag:DW_TAG_ name" type! - value!'),
    Kind(
        "DIGlobalVariable",
        27,
        4,
        'scope! name" linkageName" file! line# type! isLocal? isDefinition? declaration! - - -',
    ),
    Kind("DILocalVariable", 28, 2, 'scope! name" file! line# type! arg# flags:DIFlag - -'),
    Kind("DIImportedEntity", 31, 0, 'tag:DW_TAG_ scope! entity! line# name" file! -'),
    Kind("DIModule", 32, 0, '- scope! name"'),
    Kind("DIGlobalVariableExpression", 37, 0, "var! expr!"),
    Kind("DILabel", 40, 0, ""),
    Kind("DIStringType", 41, 0, '- name" - - - size=', 2),
    Kind("DICommonBlock", 44, 0, 'scope! - name"'),
    # These three are laid out in ways of their own.
    Kind("DILocation", 7, 0, "line# column# scope! inlinedAt!"),
    Kind("DIExpression", 29, 6, ""),
    Kind("DIArgList", 46, 0, ""),
]
KINDS: Final = {kind.name: kind for kind in _ALL}
CODES: Final = {kind.code: kind for kind in _ALL}

# fmt: off
# The words that stand for numbers, by their prefix. The two without "D" are spelled bare.
WORDS: Final = {
    "DW_TAG_": {
        "array_type": 1, "class_type": 2, "enumeration_type": 4, "imported_declaration": 8,
        "member": 13, "pointer_type": 15, "reference_type": 16, "structure_type": 19,
        "typedef": 22, "union_type": 23, "inheritance": 28, "ptr_to_member_type": 31,
        "base_type": 36, "const_type": 38, "template_value_parameter": 48, "variable": 52,
        "volatile_type": 53, "restrict_type": 55, "imported_module": 58, "unspecified_type": 59,
        "rvalue_reference_type": 66, "atomic_type": 71,
    },
    "DW_ATE_": {
        "address": 1, "boolean": 2, "float": 4, "signed": 5, "signed_char": 6, "unsigned": 7,
        "unsigned_char": 8, "UTF": 16,
    },
    "DW_LANG_": {
        "C89": 1, "C": 2, "C_plus_plus": 4, "C99": 12, "OpenCL": 21, "C_plus_plus_03": 25,
        "C_plus_plus_11": 26, "C11": 29, "C_plus_plus_14": 33, "C_plus_plus_17": 42,
        "C_plus_plus_20": 43, "C17": 44, "HIP": 48, "OpenCL_CPP": 55, "CPP_for_OpenCL": 56,
        "SYCL": 57,
    },
    "DIFlag": {
        "Public": 3, "Private": 1, "Protected": 2, "FwdDecl": 1 << 2, "Artificial": 1 << 6,
        "Explicit": 1 << 7, "Prototyped": 1 << 8, "ObjectPointer": 1 << 10, "Vector": 1 << 11,
        "StaticMember": 1 << 12, "LValueReference": 1 << 13, "RValueReference": 1 << 14,
        "BitField": 1 << 19, "TypePassByValue": 1 << 22, "TypePassByReference": 1 << 23,
        "EnumClass": 1 << 24,
    },
    "DISPFlag": {"LocalToUnit": 1 << 2, "Definition": 1 << 3, "Optimized": 1 << 4},
    "Emission": {"NoDebug": 0, "FullDebug": 1, "LineTablesOnly": 2, "DebugDirectivesOnly": 3},
    "NameTable": {"None": 2},
    "DW_OP_": {row[0]: opcode for opcode, row in OPERATIONS.items()},
}
TAGS: Final = WORDS["DW_TAG_"]
FLAGS: Final = WORDS["DIFlag"]

# What the model has for LLVM's words. Where two share a meaning, the first is the way back.
MODEL_FLAGS: Final = {
    "FwdDecl": model.IS_DECLARED_ONLY, "Artificial": model.IS_ARTIFICIAL,
    "Explicit": model.IS_EXPLICIT, "Prototyped": model.IS_PROTOTYPED,
    "ObjectPointer": model.IS_OBJECT_POINTER, "StaticMember": model.IS_STATIC,
    "LValueReference": model.IS_LVALUE_REFERENCE, "RValueReference": model.IS_RVALUE_REFERENCE,
    "TypePassByValue": model.IS_PASSED_BY_VALUE, "EnumClass": model.IS_ENUM_CLASS,
    "TypePassByReference": model.IS_PASSED_BY_REFERENCE,
}
MODEL_FUNCTION_FLAGS: Final = {
    "LocalToUnit": model.IS_LOCAL, "Definition": model.IS_DEFINITION,
    "Optimized": model.IS_OPTIMIZED,
}
# Private and protected change places, whichever way one goes.
ACCESS: Final = (0, 2, 1, 3)
MODEL_ENCODINGS: Final = {
    "address": 1, "boolean": 2, "float": 3, "signed": 4, "signed_char": 5, "unsigned": 6,
    "unsigned_char": 7, "UTF": 6,
}
# By DWARF's number for an address space.
SPACES: Final = (
    StorageClass.Function, StorageClass.CrossWorkgroup, StorageClass.UniformConstant,
    StorageClass.Workgroup, StorageClass.Generic,
)
MODEL_QUALIFIERS: Final = ("const_type", "volatile_type", "restrict_type", "atomic_type")
MODEL_COMPOSITES: Final = ("class_type", "structure_type", "union_type")
MODEL_LANGUAGES: Final = {
    **dict.fromkeys(["OpenCL", "C89", "C", "C99", "C11", "C17"], SourceLanguage.OpenCL_C),
    **dict.fromkeys(
        ["C_plus_plus_14", "C_plus_plus", "C_plus_plus_03", "C_plus_plus_11", "OpenCL_CPP", "HIP"],
        SourceLanguage.OpenCL_CPP,
    ),
    **dict.fromkeys(
        ["C_plus_plus_17", "C_plus_plus_20", "CPP_for_OpenCL", "SYCL"],
        SourceLanguage.CPP_for_OpenCL,
    ),
}
# fmt: on


def spelled(prefix: str, word: str) -> str:
    return prefix + word if prefix.startswith("D") else word


def word_for(prefix: str, number: int) -> str:
    """Without its prefix. Empty if the number has no word here."""
    for word, value in WORDS[prefix].items():
        if value == number:
            return word
    return ""
