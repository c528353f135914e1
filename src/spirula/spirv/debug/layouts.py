"""The instructions that the sets of debug information share, and the operands of each."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

OPENCL_SET: Final = "OpenCL.DebugInfo.100"
NON_SEMANTIC_SET: Final = "NonSemantic.Shader.DebugInfo.100"
NON_SEMANTIC_EXTENSION: Final = "SPV_KHR_non_semantic_info"

NONE: Final = 0
UNIT: Final = 1
BASIC: Final = 2
POINTER: Final = 3
QUALIFIER: Final = 4
ARRAY: Final = 5
VECTOR: Final = 6
TYPEDEF: Final = 7
SIGNATURE: Final = 8
ENUMERATION: Final = 9
COMPOSITE: Final = 10
MEMBER: Final = 11
INHERITANCE: Final = 12
MEMBER_POINTER: Final = 13
TEMPLATE: Final = 14
TEMPLATE_PARAMETER: Final = 15
GLOBAL: Final = 18
DECLARATION: Final = 19
FUNCTION: Final = 20
BLOCK: Final = 21
DISCRIMINATOR: Final = 22
SCOPE: Final = 23
NO_SCOPE: Final = 24
INLINED_AT: Final = 25
LOCAL: Final = 26
DECLARE: Final = 28
VALUE: Final = 29
OPERATION: Final = 30
EXPRESSION: Final = 31
IMPORT: Final = 34
SOURCE: Final = 35
MODULE: Final = 36
# Only in the non-semantic set.
DEFINITION: Final = 101
LINE: Final = 103
NO_LINE: Final = 104
MATRIX: Final = 108
# Only in llvm-spirv's version 200 of it.
SUBRANGE: Final = 201

_POSITION: Final = "source #line #column"
# A field with "#" is a literal in the OpenCL set, and a constant in the other. One with "@" is
# only in the OpenCL set. Whatever follows the last field is a list.
_FIELDS: Final = {
    UNIT: "#version #dwarf source #number",
    BASIC: "name size #number",
    POINTER: "type #number #flags",
    QUALIFIER: "type #number",
    ARRAY: "type",
    VECTOR: "type #count",
    TYPEDEF: f"name type {_POSITION} scope",
    SIGNATURE: "#flags type",
    ENUMERATION: f"name type {_POSITION} scope size #flags",
    COMPOSITE: f"name #number {_POSITION} scope linkage size #flags",
    MEMBER: f"name type {_POSITION} @scope offset size #flags value",
    INHERITANCE: "@scope type offset size #flags",
    MEMBER_POINTER: "type declaration",
    TEMPLATE: "target",
    TEMPLATE_PARAMETER: f"name type value {_POSITION}",
    GLOBAL: f"name type {_POSITION} scope linkage value #flags declaration",
    DECLARATION: f"name type {_POSITION} scope linkage #flags",
    FUNCTION: f"name type {_POSITION} scope linkage #flags #number @function declaration",
    BLOCK: f"{_POSITION} scope name",
    DISCRIMINATOR: "source #number scope",
    SCOPE: "scope call",
    INLINED_AT: "#line scope call",
    LOCAL: f"name type {_POSITION} scope #flags #number",
    DECLARE: "variable value expression",
    VALUE: "variable value expression",
    IMPORT: "name #number source declaration #line #column scope",
    SOURCE: "name",
    MODULE: "name source scope #line",
    DEFINITION: "target function",
    LINE: "source #line #last_line #column #last_column",
    MATRIX: "type #count",
    SUBRANGE: "lower upper count",
}


def fields_of(number: int, is_non_semantic: bool) -> list[str]:
    """Their names, with "#" but without "@"."""
    fields = _FIELDS.get(number, "").split()
    return [one.lstrip("@") for one in fields if not (is_non_semantic and one.startswith("@"))]
