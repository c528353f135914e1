"""Facts about SPIR-V, written by `scripts/generate_grammar.py`.

These modules stay interpreted: their constants are inlined into compiled code anyway, and a table
in the shared library would be built at start-up whether it is used or not.
"""

# One instruction or enumerant: its name; its operand kinds, split by spaces, each perhaps followed
# by `?` or `*`; the first core version that has it (0 if none); the capabilities, any one of which
# enables it; the extensions, any one of which provides it.
Row = tuple[str, str, int, tuple[int, ...], tuple[str, ...]]
