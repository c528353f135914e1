"""The spellings of floats that LLVM 23 brought: any decimal, C's hexadecimals, and NaNs by name."""

from __future__ import annotations

from spirula.ir.constants import float_bits

_LONGEST = 2000


def parse_float(text: str, width: int, fraction_width: int) -> int:
    """The bits of the nearest float. Raises `ValueError` if it is none, or out of range."""
    if text.startswith("f0x"):
        if len(text) != 3 + width // 4 or not text.isalnum():
            raise ValueError(text)
        return int(text[3:], 16)
    sign = 1 << width - 1 if text.startswith("-") else 0
    infinity = (1 << width - 1) - (1 << fraction_width)
    quiet = 1 << fraction_width - 1
    name, _, payload = text[1:].removesuffix(")").partition("(")
    if text[0] in "+-" and text[1:] in ("inf", "qnan"):
        return sign | infinity | (quiet if name == "qnan" else 0)
    if name in ("nan", "snan"):
        bits = int(payload, 16) & quiet - 1
        return sign | infinity | (quiet | bits if name == "nan" else bits or quiet >> 1)
    if len(text) > _LONGEST or "." not in text:
        raise ValueError(text)
    magnitude = _nearest(text.lstrip("+-"), width, fraction_width)
    if magnitude >= infinity:
        raise ValueError(text)
    return sign | magnitude


def _nearest(text: str, width: int, fraction_width: int) -> int:
    """Rounded once from the exact value, since by way of a double a near tie can go wrong."""
    is_hexadecimal = text.startswith("0x")
    try:
        double = float.fromhex(text) if is_hexadecimal else float(text)
    except OverflowError:
        raise ValueError(text) from None
    if double == float("inf"):
        raise ValueError(text)
    if width == 64 or double == 0:
        return float_bits(double, 64)
    digits, _, power = text.lower().removeprefix("0x").partition("p" if is_hexadecimal else "e")
    whole, _, part = digits.partition(".")
    numerator, denominator = int(whole + part, 16 if is_hexadecimal else 10), 1
    base = 2 if is_hexadecimal else 10
    scale = int(power or "0") - len(part) * (4 if is_hexadecimal else 1)
    if scale < 0:
        denominator = base**-scale
    else:
        numerator *= base**scale
    least = 2 - (1 << width - fraction_width - 2)
    exponent = numerator.bit_length() - denominator.bit_length()
    if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
        exponent -= 1
    exponent = max(exponent, least)
    shift = fraction_width - exponent
    denominator <<= max(-shift, 0)
    significand, rest = divmod(numerator << max(shift, 0), denominator)
    if 2 * rest + (significand & 1) > denominator:
        significand += 1
    return (exponent - least << fraction_width) + significand
