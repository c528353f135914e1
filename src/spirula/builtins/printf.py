"""The conversions in a format of `printf`: C's, and OpenCL's for vectors."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The groups are the flags, the width, the precision, the length and the letter.
CONVERSION: Final = re.compile(
    r"%([-+ #0]*)([0-9]+|\*)?(?:\.([0-9]*|\*))?(?:v[0-9]+)?(hh|hl|h|ll|l|z|j|t)?"
    r"([diouxXcspfFeEgGaA%])"
)
# In the format of a failed `assert` of CUDA's, this stands between the function and the test.
FAILED_ASSERTION: Final = ": block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `"


def argument_letters(format: str) -> str:
    """The letter that converts each argument. A width or a precision has `*`."""
    letters: list[str] = []
    for match in CONVERSION.finditer(format):
        if match[5] != "%":
            letters += ["*" for given in (match[2], match[3]) if given == "*"]
            letters.append(match[5])
    return "".join(letters)
