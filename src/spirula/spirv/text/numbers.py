"""Numbers as SPIR-V assembly spells them. Text that is not such a number raises ValueError."""

from __future__ import annotations

from spirula.grammar.enums import FPEncoding
from spirula.ir.constants import float_value, sign_extended

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Bits of the exponent, by width for IEEE formats and by encoding for the others.
_IEEE_EXPONENTS: Final = {16: 5, 32: 8, 64: 11}
_OTHER_EXPONENTS: Final = {
    FPEncoding.BFloat16KHR: 8,
    FPEncoding.Float8E4M3EXT: 4,
    FPEncoding.Float8E5M2EXT: 5,
}
_DECIMAL: Final = "0123456789"
_HEXADECIMAL: Final = "0123456789abcdef"
# No float has an exponent anywhere near this, in either base.
_HUGE_EXPONENT: Final = 20000


class NumberType:
    """An integer type if `exponent_bits` is 0, and otherwise a float."""

    def __init__(self, width: int, signed: bool = False, exponent_bits: int = 0) -> None:
        self.width = width
        self.signed = signed
        self.exponent_bits = exponent_bits
        self.fraction_bits = width - 1 - exponent_bits
        self.bias = (1 << exponent_bits) // 2 - 1

    def parse(self, text: str) -> int:
        """The bits of the number."""
        is_negative = text.startswith("-")
        digits = (text[1:] if text.startswith(("-", "+")) else text).lower()
        if not self.exponent_bits:
            return self._parse_integer(digits, is_negative)
        is_hexadecimal = digits.startswith("0x")
        bits = self._parse_hex_float(digits[2:]) if is_hexadecimal else self._parse_decimal(digits)
        return bits | 1 << (self.width - 1) if is_negative else bits

    def _parse_integer(self, digits: str, is_negative: bool) -> int:
        is_hexadecimal = digits.startswith("0x")
        if is_hexadecimal:
            value = _natural(digits[2:], _HEXADECIMAL)
        else:
            value = _natural(digits, _DECIMAL[:8] if digits.startswith("0") else _DECIMAL)
        limit = 1 << self.width
        if is_negative:
            limit = limit // 2 + 1 if self.signed else 0
        elif self.signed and not is_hexadecimal:  # Hexadecimal gives the bits, whatever the sign.
            limit //= 2
        if value >= limit:
            raise ValueError(digits)
        return (-value if is_negative else value) & ((1 << self.width) - 1)

    def _parse_hex_float(self, digits: str) -> int:
        """One past the largest exponent spells infinity and the NaNs. Extra digits are cut off."""
        mantissa, _, exponent = digits.partition("p")
        whole, _, fraction = mantissa.partition(".")
        value = _natural(whole + fraction, _HEXADECIMAL)
        shift = _exponent(exponent) - 4 * len(fraction)
        bits = self._encode(value << max(shift, 0), 1 << max(-shift, 0), False)
        return self._infinity() if bits >> (self.width - 1) else bits

    def _parse_decimal(self, digits: str) -> int:
        mantissa, marker, exponent = digits.partition("e")
        whole, _, fraction = mantissa.partition(".")
        value = _natural(whole + fraction, _DECIMAL)
        power = (_exponent(exponent) if marker else 0) - len(fraction)
        numerator: int = value * 10 ** max(power, 0)
        denominator: int = 10 ** max(-power, 0)
        if self.width >= 32:
            bits = self._encode(numerator, denominator, True)
        else:
            # spirv-as rounds to 32 bits first, and from there towards zero.
            single = NumberType(32, False, 8)._parse_decimal(digits)
            numerator, denominator = float_value(single, 32).as_integer_ratio()
            bits = self._encode(numerator, denominator, False)
        # E4M3 has no infinity, and a single NaN.
        if bits >= (0x7F if self.exponent_bits == 4 else self._infinity()):
            raise ValueError(digits)
        return bits

    def _infinity(self) -> int:
        return ((1 << self.exponent_bits) - 1) << self.fraction_bits

    def _encode(self, numerator: int, denominator: int, to_nearest: bool) -> int:
        """The bits of a ratio, with an exponent field that may overflow."""
        if numerator == 0:
            return 0
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        exponent = max(exponent, 1 - self.bias)
        shift = self.fraction_bits - exponent
        denominator <<= max(-shift, 0)
        units, rest = divmod(numerator << max(shift, 0), denominator)
        if to_nearest and 2 * rest + (units & 1) > denominator:
            units += 1
        return ((exponent + self.bias - 1) << self.fraction_bits) + units

    def format(self, bits: int) -> str:
        """Text that `parse` turns back into these bits."""
        bits &= (1 << self.width) - 1
        if not self.exponent_bits:
            return str(sign_extended(bits, self.width) if self.signed else bits)
        magnitude = bits & ((1 << (self.width - 1)) - 1)
        is_normal = 1 << self.fraction_bits <= magnitude < self._infinity()
        if self.width < 32 or (magnitude and not is_normal):
            return "-" * (bits != magnitude) + self._format_hex_float(magnitude)
        value = float_value(bits, self.width)
        if self.width == 32:
            for digits in range(6, 10):
                text = format(value, f".{digits}g")
                if self._round_trips(text, bits):
                    return text
        return repr(value).removesuffix(".0")

    def _round_trips(self, text: str, bits: int) -> bool:
        try:
            return self.parse(text) == bits
        except ValueError:
            return False

    def _format_hex_float(self, magnitude: int) -> str:
        if magnitude == 0:
            return "0x0p+0"
        field = magnitude >> self.fraction_bits
        units = magnitude - (max(field - 1, 0) << self.fraction_bits)
        point = units.bit_length() - 1
        exponent = max(field, 1) - self.bias - self.fraction_bits + point
        fraction = format(units << -point % 4, "x")[1:].rstrip("0")
        return f"0x1{'.' if fraction else ''}{fraction}p{exponent:+d}"


def float_type(width: int, encoding: int | None) -> NumberType | None:
    bits = _IEEE_EXPONENTS.get(width) if encoding is None else _OTHER_EXPONENTS.get(encoding)
    return NumberType(width, False, bits) if bits is not None and bits + 1 < width <= 64 else None


def _natural(digits: str, alphabet: str) -> int:
    if digits.strip(alphabet) or "_" in digits:
        raise ValueError(digits)
    return int(digits, len(alphabet))


def _exponent(text: str) -> int:
    size = min(_natural(text[1:] if text[:1] in "+-" else text, _DECIMAL), _HUGE_EXPONENT)
    return -size if text.startswith("-") else size
