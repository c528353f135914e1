"""Random OpenCL C with the loops that LLVM's vectorizers take: maps, sums, searches and the like.

`program(seed)` is a kernel of that name for one work-item and `WORDS` words. It has no undefined
behaviour, and is also plain C, so that a host compiler can say what it computes.
"""

import random
import re

COUNT = 48
WORDS = 4 * COUNT
TYPES = ["uchar", "ushort", "uint", "ulong", "char", "short", "int"]
# Each has values `X` and `Y`, and a condition `C`. Only `out` and `r` are written.
LOOPS = [
    "FOR out[i] = X;",
    "FOR if (C) out[i] = X;",
    "FOR out[N - 1 - i] = X;",
    "FOR { out[2 * (i / 2)] = X; out[2 * (i / 2) + 1] = Y; }",
    "FOR out[(X) % N] += Y;",
    "FOR out[i] = 7;",
    "FOR r += X;",
    "FOR r ^= X;",
    "FOR { uint v = X; r = v > r ? v : r; }",
    "FOR { int v = X; r = v < (int)r ? v : r; }",
    "FOR r += C;",
    "FOR if (C) r = i;",
    "FOR if (C) r = X;",
    "FOR if (C) r = 3;",
    "FOR if (C) { r += i; break; }",
    "for (uint i = 0; i < 32; i++) if (!((r >> i) & 1)) { r += i; break; }",
    "{ uint n = 0; FOR if (C) out[n++] = X; r += n; }",
    "{ uint last = r; FOR { uint v = X; out[i] = v + last; last = v; } }",
    "{ float sum = 0; FOR sum += (float)((X) & 255); r += (uint)sum; }",
    "FOR out[i] = (uint)((float)((X) & 1023) * 0.5f + (float)((Y) & 7));",
    "{ TYPE t[N]; for (uint i = 0; i < N; i++) t[i] = X; FOR r += t[N - 1 - i] * (Y); }",
    "{ uchar t[N]; for (uint i = 0; i < N; i++) t[i] = X; "
    "for (uint i = 0; i < N; i++) if (t[i] == (uchar)r) { r = i; break; } }",
]
VALUES = [
    "(X + Y)", "(X - Y)", "(X * Y)", "(X ^ Y)", "(X & Y)", "(X >> (Y & 31))", "(X << (Y & 31))",
    "(X / (Y | 1))", "(X % 7)", "(C ? X : Y)", "(uint)(TYPE)X", "(uint)((ulong)X * Y >> 32)",
    "SATURATED(X, Y)", "DISTANCE((uchar)X, (uchar)Y)", "ROTATED(X)", "(uint)__builtin_popcount(X)",
    "(uint)__builtin_clz(X | 1)", "__builtin_bswap32(X)", "(uint)ORDER(X, Y)",
]  # fmt: skip
LEAVES = ["a[i]", "b[i]", "a[N - 1 - i]", "b[i / 2]", "a[b[i] % N]", "a[2 * i % N]", "i", "key"]
PRELUDE = f"""
#define N {COUNT}u
#define HELPER static inline __attribute__((always_inline)) uint
HELPER SATURATED(uint x, uint y) {{ return x + y < x ? ~0u : x + y; }}
HELPER DISTANCE(int x, int y) {{ return x < y ? y - x : x - y; }}
HELPER ROTATED(uint x) {{ return x << 5 | x >> 27; }}
HELPER ORDER(uint x, uint y) {{ return (x > y) - (x < y); }}
"""
AS_C = """
typedef unsigned char uchar; typedef unsigned short ushort;
typedef unsigned uint; typedef unsigned long ulong;
#define kernel
#define global
"""


def _fill(text, rng, depth):
    parts = []
    for word in re.split(r"\b", text):
        if word in ("X", "Y"):
            is_leaf = depth == 0 or rng.random() < 0.3
            word = rng.choice(LEAVES) if is_leaf else _fill(rng.choice(VALUES), rng, depth - 1)
        elif word == "C":
            word = _fill(rng.choice(["(X < Y)", "(X % 8 == 1)", "((int)X > (int)Y)"]), rng, 0)
        elif word == "TYPE":
            word = rng.choice(TYPES[:3] if "t[N]" in text else TYPES)
        elif word == "FOR":
            width = rng.choice(["", "", *[f" vectorize_width({n})" for n in (2, 4, 8, 16)]])
            hints = rng.choice(["", " interleave_count(2)", " vectorize_predicate(enable)"])
            word = f'_Pragma("clang loop vectorize(enable){width}{hints}") ' * (rng.random() < 0.8)
            word += f"for (uint i = 0; i < {rng.choice(['N', 'count', '16', '19'])}; i++)"
        parts.append(word)
    return "".join(parts)


def program(seed):
    rng = random.Random(seed)
    loops = [_fill(rng.choice(LOOPS), rng, 2) + f" results[{n}] = r;" for n in range(3)]
    return f"""
static inline __attribute__((always_inline)) void loops_{seed}(global const uint *restrict a,
    global const uint *restrict b, global uint *restrict out, global uint *restrict results)
{{
    uint key = a[0], count = b[0] % N, r = a[1];
    {chr(10).join(loops)}
}}
kernel void program_{seed}(global uint *data)
{{
    loops_{seed}(data, data + N, data + 2 * N, data + 3 * N);
}}
"""


def source(seeds):
    return PRELUDE + "".join(map(program, seeds))


def words(seed):
    rng = random.Random(seed)
    return [rng.getrandbits(rng.choice([3, 8, 32, 32])) for _ in range(WORDS)]


def as_c_program(seeds):
    """It writes the words that each kernel leaves, as bytes."""
    calls = [
        f"{{ static uint data[] = {{{', '.join(f'{word}u' for word in words(seed))}}}; "
        f"program_{seed}(data); write(1, data, sizeof data); }}"
        for seed in seeds
    ]
    main = f"long write(int, void *, ulong);\nint main() {{ {' '.join(calls)} }}"
    return AS_C + source(seeds) + main
