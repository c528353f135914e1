"""Telling an input's format from its content."""

from __future__ import annotations

from spirula.input.limits import check_file_size
from spirula.input.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

LLVM_TEXT: Final = 0
LLVM_BITCODE: Final = 1
SPIRV_BINARY: Final = 2
SPIRV_ASSEMBLY: Final = 3
# Anything else, such as a source for clang.
OTHER: Final = 4

_BINARY_MAGIC: Final = {
    b"BC\xc0\xde": LLVM_BITCODE,
    b"\xde\xc0\x17\x0b": LLVM_BITCODE,
    b"\x03\x02\x23\x07": SPIRV_BINARY,
    b"\x07\x23\x02\x03": SPIRV_BINARY,
}
_LLVM_OPENINGS: Final = (
    b"source_filename", b"target ", b"target\t", b"define ", b"define\t", b"declare ", b"declare\t",
    b"attributes ", b"module ", b"uselistorder", b"%", b"@", b"!", b"$", b"^",
)  # fmt: skip


def identify(name: str, data: bytes) -> tuple[Source, int]:
    """The input as its reader wants it, and its format, which is LLVM's or SPIR-V's."""
    source, format = recognize(name, data)
    if format == OTHER:
        from spirula.input.wrong_format import refuse_wrong_format

        raise refuse_wrong_format(source)
    return source, format


def recognize(name: str, data: bytes) -> tuple[Source, int]:
    check_file_size(name, len(data))
    binary = _BINARY_MAGIC.get(data[:4])
    if binary is not None:
        return Source(name, data, False), binary
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(b"\xef\xbb\xbf")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    opening = _opening(data)
    if b"\x1b" in opening:  # A terminal's colour codes, which no reader takes.
        opening = b"?"
    if _is_spirv_assembly(opening):
        # A string may span lines. Its line ends are its own only if they differ from the file's.
        if opening.endswith(b"\r\n") and data.count(b"\r\n") == data.count(b"\n"):
            data = data.replace(b"\r\n", b"\n")
        return Source(name, data, True), SPIRV_ASSEMBLY
    return Source(name, data, True), LLVM_TEXT if _is_llvm_text(opening, data) else OTHER


def _opening(text: bytes) -> bytes:
    """What follows the first blanks and comments, to the end of its line."""
    at = 0
    while at < len(text):
        if text[at] in b" \t\n\v\f\r":
            at += 1
        elif text.startswith(b"/*", at) and (end := text.find(b"*/", at + 2)) >= 0:
            at = end + 2
        else:
            end = text.find(b"\n", at) + 1 or len(text)
            if not text.startswith(b";", at):
                return text[at:end]
            at = end
    return b""


def _is_spirv_assembly(opening: bytes) -> bool:
    if opening.startswith(b"%"):
        opening = opening.partition(b"=")[2].lstrip()
    return opening.startswith(b"!0x") or (opening.startswith(b"Op") and opening[2:3].isupper())


def _is_llvm_text(opening: bytes, text: bytes) -> bool:
    if opening.startswith((b"@", b"%", b"$")):
        # WGSL starts with attributes, such as `@group(0)`.
        name, equals, _ = opening.partition(b"=")
        return bool(equals) and (name[1:2] == b'"' or len(name.split()) == 1)
    return opening.startswith(_LLVM_OPENINGS) or (not opening and b"; ModuleID" in text)
