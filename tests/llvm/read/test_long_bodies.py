"""The first pass over text skips a long body in leaps, and must still find its true end."""

import pytest

import spirula

FILLER = "".join(f"  %f{number} = add i32 %x, {number} ; plain\n" for number in range(20))
MODULE = """target triple = "spir64"
define spir_func i32 @first(i32 %x) {{
{filler}{line}
  ret i32 %x
}}
define spir_func i32 @second(i32 %x) {{
  ret i32 %x
}}
"""
LINES = {
    "a closer in a comment": "  ; } define",
    "an opener in a comment": "  ; {",
    "a quote in a comment": '  ; "',
    "a block comment": "  /* \n}\n */",
    "a closer in a name": '  %"a\n}" = add i32 %x, 1',
    "a struct": "  %s = insertvalue { i32, { i32 } } undef, i32 %x, 0",
}


@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_both_functions_are_found(line, newline):
    text = MODULE.format(filler=FILLER, line=line).replace("\n", newline)
    assert spirula.translate(text).text.count("OpFunctionEnd") == 2
