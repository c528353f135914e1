"""The text of a `printf` buffer. While it is made, each character stands for a byte, as in C."""

from __future__ import annotations

import math
import struct

from spirula.builtins.printf import CONVERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Mapping
    from typing import Any, Final

    from spirula.reflection import schema

    # An argument's type, and its lanes.
    Argument = tuple[str, list[Any]]
    # A record's text, and whether it tells of a failed assertion.
    Record = tuple[str, bool]

_CODES: Final = {"u32": "I", "u64": "Q", "f32": "f", "f64": "d", "string": "I"}
_BITS: Final = {"hh": 8, "h": 16}
_BASES: Final = {"o": "o", "x": "x", "p": "x"}
# Of a width or a precision. OpenCL C promises 4,095.
_LONGEST: Final = 0xFFFF
_OVERFLOWED: Final = "[printf buffer overflowed]\n"


def format_printf(reflection: Mapping[str, Any], data: bytes | bytearray | memoryview) -> str:
    sources = [each["source"] for each in reflection["bindings"]]
    source = next((each for each in sources if each["kind"] == "printf"), None)
    if source is None:
        raise ValueError("the reflection has no printf buffer")
    records, has_overflowed = read_records(source, bytes(data))
    return join_records([text for text, _ in records], has_overflowed)


def read_records(source: schema.BindingSource, data: bytes) -> tuple[list[Record], bool]:
    """With them comes whether any were lost."""
    end = 4 + 4 * int.from_bytes(data[:4], "little")
    try:
        return _records(source, data[4:end]), end > len(data)
    except (IndexError, struct.error):
        raise ValueError("the data is no printf buffer of this reflection") from None


def join_records(texts: list[str], has_overflowed: bool) -> str:
    text = "".join(texts)
    if has_overflowed:
        text += ("\n" if text[-1:] not in "\n" else "") + _OVERFLOWED
    return text.encode("latin-1").decode("utf-8", "replace")


def _records(source: schema.BindingSource, data: bytes) -> list[Record]:
    pool = bytes.fromhex(source.get("strings", "")).decode("latin-1") + "\0"
    records: list[Record] = []
    at = 0
    while at + 4 <= len(data) and (number := struct.unpack_from("<I", data, at)[0]):
        format = source["formats"][number - 1]
        at += 4
        given: list[Argument] = []
        for argument in format["arguments"]:
            layout = f"<{argument['lanes']}{_CODES[argument['type']]}"
            lanes = list(struct.unpack_from(layout, data, at))
            at += struct.calcsize(layout)
            if argument["type"] == "string":
                lanes = [pool[lanes[0] : pool.find("\0", lanes[0])]]
            given.append((argument["type"], lanes))
        text = format["text"]
        text = given.pop(0)[1][0] if text is None else text.encode().decode("latin-1")
        records.append((_record(text, given[::-1]), "assert" in format))
    return records


def _record(text: str, pending: list[Argument]) -> str:
    """A conversion that has no argument stays as it is."""

    def number(word: str) -> int:
        if word != "*":
            return min(int(word.lstrip("0")[:6] or 0), _LONGEST)
        given = _signed(_whole(pending.pop()[1][0]), 32) if pending else 0
        return max(min(given, _LONGEST), -_LONGEST)

    def convert(match: re.Match[str]) -> str:
        flags, given_width, given_precision, length, letter = match.groups()
        if letter == "%":
            return "%"
        width = number(given_width or "")
        precision = -1 if given_precision is None else number(given_precision)
        if not pending:
            return match[0]
        type, lanes = pending.pop()
        bits = _BITS.get(length, 64 if type == "u64" else 32)
        return ",".join([_padded(lane, letter, flags, width, precision, bits) for lane in lanes])

    return CONVERSION.sub(convert, text)


def _padded(value: Any, letter: str, flags: str, width: int, precision: int, bits: int) -> str:
    lower = letter.lower()
    prefix, takes_zeros = "", False
    if letter == "s" or isinstance(value, str):
        body = str(value) if precision < 0 else str(value)[:precision]
    elif letter == "c":
        body = chr(_whole(value) & 0xFF)
    elif lower in "fega":
        prefix, body = _float(float(value), lower, flags, precision)
        takes_zeros = math.isfinite(value)
    else:
        prefix, body = _integer(_whole(value) % (1 << bits), lower, flags, precision, bits)
        takes_zeros = precision < 0
    if letter != lower and not isinstance(value, str):
        prefix, body = prefix.upper(), body.upper()
    if "-" in flags or width < 0:
        return (prefix + body).ljust(abs(width))
    if takes_zeros and "0" in flags:
        return prefix + body.rjust(width - len(prefix), "0")
    return (prefix + body).rjust(width)


def _integer(value: int, letter: str, flags: str, precision: int, bits: int) -> tuple[str, str]:
    """What stands before any zeros that pad it, and what stands after."""
    is_signed = letter in "di"
    value = _signed(value, bits) if is_signed else value
    digits = format(abs(value), _BASES.get(letter, "d")) if value or precision else ""
    digits = digits.rjust(precision, "0")
    if is_signed:
        return _sign(value < 0, flags), digits
    if letter == "o" and "#" in flags and digits[:1] != "0":
        return "", "0" + digits
    return "0x" if letter == "p" or (letter == "x" and "#" in flags and value) else "", digits


def _float(value: float, letter: str, flags: str, precision: int) -> tuple[str, str]:
    sign = _sign(not math.isnan(value) and math.copysign(1, value) < 0, flags)
    alternative = "#" if "#" in flags else ""
    if letter == "a" and math.isfinite(value):
        return sign + "0x", _hexadecimal(abs(value), precision, bool(alternative))
    style = f"{alternative}.{6 if precision < 0 else precision}{letter.replace('a', 'f')}"
    return sign, format(abs(value), style)


def _hexadecimal(size: float, precision: int, keeps_point: bool) -> str:
    fraction, _, exponent = size.hex()[2:].partition("p")
    digits = fraction.replace(".", "").ljust(14, "0")
    if precision < 0:
        digits = digits[0] + digits[1:].rstrip("0")
    elif precision < 13:
        # Dividing floats by a power of two is exact, and `round` takes ties to even.
        digits = format(round(int(digits, 16) / 16 ** (13 - precision)), f"0{precision + 1}x")
    places = digits[1:].ljust(precision, "0")
    return f"{digits[0]}{'.' if places or keeps_point else ''}{places}p{exponent}"


def _sign(is_negative: bool, flags: str) -> str:
    return "-" if is_negative else "+" if "+" in flags else " " if " " in flags else ""


def _whole(value: Any) -> int:
    """An argument of the wrong type is converted."""
    return int(value) if not isinstance(value, str) and math.isfinite(value) else 0


def _signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half
