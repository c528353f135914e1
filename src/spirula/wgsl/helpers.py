"""The text of the helper functions that stand in for operations that WGSL lacks.

Each follows `fn name`. `$T` is the type that it is made for, and `$B`, `$U` and `$F` are bool, u32
and f32 in the same shape. `$X` is `x` as `$F`, and `$<` and `$>` spread a u32 over that shape.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

TEMPLATES: Final = {
    # A call is never a constant expression, which may not be infinite or NaN.
    "from_bits": """
(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}""",
    "from_half_bits": """
(bits: u32) -> f16 {
  return f16(unpack2x16float(bits).x);
}""",
    # Compilers may assume that `x != x` is false, but they leave the bits alone.
    "is_nan": """
(x: $T) -> $B {
  return (bitcast<$U>($X) & $<0x7fffffffu$>) > $<0x7f800000u$>;
}""",
    "is_inf": """
(x: $T) -> $B {
  return (bitcast<$U>($X) & $<0x7fffffffu$>) == $<0x7f800000u$>;
}""",
    # Through naga, `min` and `max` may give the operand that is NaN.
    "min_number": """
(x: $T, y: $T) -> $T {
  let is_nan = (bitcast<$U>($X) & $<0x7fffffffu$>) > $<0x7f800000u$>;
  return select(x, y, (y < x) | is_nan);
}""",
    "max_number": """
(x: $T, y: $T) -> $T {
  let is_nan = (bitcast<$U>($X) & $<0x7fffffffu$>) > $<0x7f800000u$>;
  return select(x, y, (y > x) | is_nan);
}""",
    # naga cannot evaluate it in an override's initializer.
    "quantize": """
(x: $T) -> $T {
  return quantizeToF16(x);
}""",
    "less_or_greater": """
(x: $T, y: $T) -> $B {
  return (x < y) | (x > y);
}""",
    "mod": """
(x: $T, y: $T) -> $T {
  return x - y * floor(x / y);
}""",
    # WGSL's `%` has the sign of the dividend, and this that of the divisor.
    "modulo": """
(x: $T, y: $T) -> $T {
  let rest = x % y;
  return select(rest, rest + y, (rest != $T()) & ((rest ^ y) < $T()));
}""",
    "mul_high": """
(x: $T, y: $T) -> $T {
  let half = $<16u$>;
  let mask = $<0xffffu$>;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}""",
    "choose": """
(source: $T, result: $T, i: bool) -> $T {
  if i {
    return result;
  }
  return source;
}""",
    "inverse2": """
(m: $T) -> $T {
  return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}""",
    "inverse3": """
(m: $T) -> $T {
  let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return transpose(rows) * (1.0 / dot(rows[2], m[2]));
}""",
    "inverse4": """
(m: $T) -> $T {
  let s = cross(m[0].xyz, m[1].xyz);
  let t = cross(m[2].xyz, m[3].xyz);
  let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
  let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
  let rows = $T(
    vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
    vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
    vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
    vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
  );
  return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));
}""",
    "ballot_bit": """
(ballot: vec4u, lane: u32) -> bool {
  return ((ballot[lane / 32u] >> (lane % 32u)) & 1u) != 0u;
}""",
    "ballot_count": """
(ballot: vec4u, end: u32) -> u32 {
  var count = 0u;
  for (var word = 0u; word * 32u < end; word++) {
    count += countOneBits(extractBits(ballot[word], 0u, end - word * 32u));
  }
  return count;
}""",
    "ballot_first": """
(ballot: vec4u) -> u32 {
  let lanes = firstTrailingBit(ballot) | vec4u(0u, 32u, 64u, 96u);
  return min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));
}""",
    "ballot_last": """
(ballot: vec4u, end: u32) -> u32 {
  var last = 0xffffffffu;
  for (var word = 0u; word * 32u < end; word++) {
    let bits = extractBits(ballot[word], 0u, end - word * 32u);
    last = select(last, word * 32u + firstLeadingBit(bits), bits != 0u);
  }
  return last;
}""",
}

# Combines `x` over the active lanes from `first` up to `end`, by the expression `$COMBINE`.
SUBGROUP_FOLD: Final = """
(x: $T, identity: $T, first: u32, end: u32) -> $T {
  let lanes = subgroupBallot(true);
  var total = identity;
  for (var word = 0u; word < 4u; word++) {
    for (var bits = lanes[word]; bits != 0u; bits &= bits - 1u) {
      let lane = word * 32u + firstTrailingBit(bits);
      let other = subgroupShuffle(x, lane);
      total = select(total, $COMBINE, first <= lane && lane < end);
    }
  }
  return total;
}"""
