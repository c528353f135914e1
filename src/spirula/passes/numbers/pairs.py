"""Arithmetic on a 64-bit integer that is held as two words."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Number, vector_of
from spirula.passes.simplify.bits import possible_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.passes.common.formulas import Formula


class Pair:
    def __init__(self, low: Number, high: Number) -> None:
        self.low = low.with_sign(False)
        self.high = high.with_sign(False)

    def joined(self) -> Number:
        return vector_of([self.low, self.high])

    def words(self) -> list[Inst]:
        return [self.low.inst, self.high.inst]

    @property
    def is_short(self) -> bool:
        """Whether the upper word is known to be zero."""
        return self.high.known == 0

    @property
    def is_sign_extended(self) -> bool:
        """Whether the upper word is known to repeat the sign of the lower."""
        low, high = self.low.known, self.high.inst
        if low is not None:
            return self.high.known == (low >> 31) * 0xFFFFFFFF
        return high.op == op.ShiftRightArithmetic and high.args == [
            self.low.inst,
            self.low.like(31).inst,
        ]

    def is_negative(self) -> Number:
        return self.high.with_sign() < 0


def taken_apart(words: Number) -> Pair:
    return Pair(words.lane(0), words.lane(1))


def extended(word: Number) -> Pair:
    return Pair(word, word >> 31 if word.signed else word.like(0))


def pick(condition: Number, if_true: Pair, if_false: Pair) -> Pair:
    low = condition.pick(if_true.low, if_false.low)
    if if_true.is_sign_extended and if_false.is_sign_extended and not if_true.is_short:
        return extended(low.with_sign())
    return Pair(low, condition.pick(if_true.high, if_false.high))


def add(left: Pair, right: Pair) -> Pair:
    low = left.low + right.low
    if left.low.known == 0 or right.low.known == 0:
        return Pair(low, left.high + right.high)
    return Pair(low, left.high + right.high + (low < left.low).pick(1, 0))


def subtract(left: Pair, right: Pair) -> Pair:
    return Pair(left.low - right.low, left.high - right.high - (left.low < right.low).pick(1, 0))


def negate(value: Pair) -> Pair:
    return subtract(extended(value.low.like(0)), value)


def negate_if(condition: Number, value: Pair) -> Pair:
    return pick(condition, negate(value), value)


def magnitude(value: Pair) -> Pair:
    if value.is_sign_extended:
        return extended(value.low.abs())
    return negate_if(value.is_negative(), value)


def multiply(left: Pair, right: Pair) -> Pair:
    crossed = left.low * right.high + left.high * right.low
    return Pair(left.low * right.low, _upper_product(left.low, right.low) + crossed)


def _upper_product(left: Number, right: Number) -> Number:
    known = right.known
    if known is not None and not known & (known - 1):
        return left >> 33 - known.bit_length() if known > 1 else left.like(0)
    build = left.build
    type = build.types.literal_struct([left.type, left.type])
    both = build.emit(op.UMulExtended, type, [left.inst, right.inst])
    return left.sibling(build.extract(both, 1))


def shift_left(value: Pair, amount: Number) -> Pair:
    if _is_long_shift(value, amount):
        return _shared_shift("shift_left_64", _shifted_left, value, amount)
    return _shift_left(value, amount)


def shift_right(value: Pair, amount: Number, signed: bool) -> Pair:
    if not _is_long_shift(value, amount):
        return _shift_right(value, amount, signed)
    if signed:
        return _shared_shift("shift_right_signed_64", _shifted_right_signed, value, amount)
    return _shared_shift("shift_right_64", _shifted_right, value, amount)


def _is_long_shift(value: Pair, amount: Number) -> bool:
    """Whether it takes a dozen operations, and so reads better as a call."""
    return possible_bits(amount.inst) >= 32 and amount.known is None and not value.is_short


def _shared_shift(name: str, formula: Formula, value: Pair, amount: Number) -> Pair:
    operands = [value.low, value.high, amount.bits()]
    return taken_apart(amount.build.call(f"{name}(low, high, amount)", formula, operands))


def _shifted_left(low: Number, high: Number, amount: Number) -> Number:
    return _shift_left(Pair(low, high), amount).joined()


def _shifted_right(low: Number, high: Number, amount: Number) -> Number:
    return _shift_right(Pair(low, high), amount, False).joined()


def _shifted_right_signed(low: Number, high: Number, amount: Number) -> Number:
    return _shift_right(Pair(low, high), amount, True).joined()


def _shift_left(value: Pair, amount: Number) -> Pair:
    bits = amount & 31
    low = value.low << bits
    high = value.high << bits | _spilled(value.low, bits, op.ShiftRightLogical)
    return pick((amount & 32).equals(0), Pair(low, high), Pair(low.like(0), low))


def _shift_right(value: Pair, amount: Number, signed: bool) -> Pair:
    bits = amount & 31
    high = value.high.with_sign(signed) >> bits
    low = value.low >> bits | _spilled(value.high, bits, op.ShiftLeftLogical)
    is_near = (amount & 32).equals(0)
    if is_near.known is not None:
        return Pair(low, high) if is_near.known else extended(high)
    return pick(is_near, Pair(low, high), extended(high))


def _spilled(word: Number, bits: Number, opposite: int) -> Number:
    """What a shift by `bits` moves out of a word. A shift by 32 is undefined."""
    known = bits.known
    if known is None:
        return word.binary(opposite, 1).binary(opposite, bits ^ 31)
    return word.binary(opposite, 32 - known) if known else word.like(0)


def equal(left: Pair, right: Pair) -> Number:
    if left.is_sign_extended and right.is_sign_extended:
        return left.low.equals(right.low)
    return left.low.equals(right.low) & left.high.equals(right.high)


def less(left: Pair, right: Pair, signed: bool) -> Number:
    if left.is_sign_extended and right.is_sign_extended:
        return left.low.with_sign(signed) < right.low
    if left.is_short and not right.is_short and not signed:
        is_long = right.low.with_sign() < 0 if right.is_sign_extended else right.high.differs(0)
        return is_long | (left.low < right.low)
    by_low = (left.low < right.low) & left.high.equals(right.high)
    return (left.high.with_sign(signed) < right.high) | by_low


def divide(left: Pair, right: Pair) -> tuple[Pair, Pair]:
    """The unsigned quotient and remainder."""
    if left.is_short:
        fits = right.high.equals(0)
        divisor = fits.pick(right.low, 1)
        quotient = extended(fits.pick(left.low / divisor, 0))
        return quotient, extended(fits.pick(left.low % divisor, left.low))
    words = [left.low, left.high, right.low, right.high]
    signature = "divide_64(low, high, by_low, by_high)"
    quotient = taken_apart(left.low.build.call(signature, _quotient, words))
    return quotient, subtract(left, multiply(quotient, right))


def _quotient(low: Number, high: Number, by_low: Number, by_high: Number) -> Number:
    """Knuth's algorithm D, with no loop: both sizes of divisor share one step of 64 by 32 bits."""
    left, right = Pair(low, high), Pair(by_low, by_high)
    is_small = by_high.equals(0)
    word = by_low.max(1)
    zeros = is_small.pick(word, by_high).apply(glsl_std.FindUMsb) ^ 31
    divisor = is_small.pick(word << zeros, _shift_left(right, zeros).high)
    dividend = pick(
        is_small, shift_left(Pair(low, high % word), zeros), shift_right(left, low.like(1), False)
    )
    upper, rest = _digit(dividend.high, dividend.low >> 16, divisor)
    estimate = upper << 16 | _digit(rest, dividend.low & 0xFFFF, divisor)[0]
    # For a large divisor the estimate, scaled back, is right or one too large.
    under = (estimate >> (zeros ^ 31)).max(1) - 1
    is_final = less(subtract(left, multiply(extended(under), right)), right, False)
    large = extended(under + is_final.pick(0, 1))
    return pick(is_small, Pair(estimate, high / word), large).joined()


def _digit(upper: Number, digit: Number, divisor: Number) -> tuple[Number, Number]:
    """One 16-bit digit of a quotient, and what remains. The divisor's top bit is set."""
    top, bottom = divisor >> 16, divisor & 0xFFFF
    guess = upper / top
    taken, available = guess * bottom, (upper - guess * top) << 16 | digit
    guess = guess - (taken > available).pick((taken - available > divisor).pick(2, 1), 0)
    return guess, (upper << 16 | digit) - guess * divisor


def to_float(value: Pair, width: int) -> Number:
    """Round once: convert the top 32 bits, with a sticky bit for all that lie below."""
    if value.is_short:
        return value.low.to_float(width)
    if width == 64:
        return value.high.to_float(64) * 2.0**32 + value.low.to_float(64)
    excess = value.high.bit_length()
    top = _shift_right(value, excess, False).low
    lost = _shift_left(value, excess.like(32) - excess).low
    scale = (excess + 127 << 23).as_float()
    return ((top | lost.min(1)).to_float() * scale).resize(width)


def from_float(x: Number) -> Pair:
    """Of a float that is not negative. Every step is exact."""
    x = x.resize(max(x.width, 32))
    high = (x * 2.0**-32).apply(glsl_std.Trunc)
    return Pair((x - high * 2.0**32).to_integer(False), high.to_integer(False))
