"""Facts about SPIR-V. All but `table` are written by `scripts/generate_grammar.py`."""

# One instruction or enumerant: its name; its operand kinds, split by spaces, each perhaps followed
# by `?` or `*`; the first core version that has it (0 if none); the capabilities, any one of which
# enables it; the extensions, any one of which provides it.
Row = tuple[str, str, int, tuple[int, ...], tuple[str, ...]]
