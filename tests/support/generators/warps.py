"""Random CUDA kernels whose warps and lanes diverge and return early, for `referees.cuda` to judge.

Each keeps a mask of the lanes that come to the present place, which may still name some that have
returned. What it takes from another lane, it first makes sure is there.
"""

import random

import numpy as np

from generators.subgroups import DIGEST, GROUP, LANE, SUBGROUP, VARIABLES, hashed

BLOCKS = [(32,), (64,), (96,), (48,), (16, 4), (10, 7)]
# `x` is an operand, `m` the mask, `k` a small constant and `w` a width.
EXCHANGES = [
    "__ballot_sync({m}, {x} % 3u == 0u)",
    "__any_sync({m}, {x} % 19u == 0u)",
    "__all_sync({m}, {x} % 19u != 1u)",
    "if_there({m}, __shfl_sync({m}, {x}, {y} % 32u), {y} % 32u)",
    "if_there({m}, __shfl_xor_sync({m}, {x}, {k}), lane ^ {k})",
    "if_there({m}, __shfl_down_sync({m}, {x}, {k}, {w}), lane + (lane % {w} + {k} < {w}) * {k})",
    "if_there({m}, __shfl_up_sync({m}, (float)({x} & 255u), {k}), lane - (lane >= {k}) * {k})",
    "if_there({m}, __shfl_xor_sync({m}, {x} * 0x10001ull, {k}) >> 8, lane ^ {k})",
]
# A device's own sub-groups are not used for these.
RARE_EXCHANGES = [
    "__match_any_sync({m}, {x} % 5u)",
    "__match_any_sync({m}, (unsigned long long)({x} % 3u) << 40)",
    "__reduce_add_sync({m}, {x})",
    "__reduce_min_sync({m}, (int)({x} << 9))",
]
VOTES = ["count({x} % 3u)", "or({x} % 90u == 0u)", "and({x} % 90u)"]
PRELUDE = """
__device__ unsigned if_there(unsigned mask, unsigned taken, unsigned source) {
    return __ballot_sync(mask, 1) >> source & 1u ? taken : 0u;
}
"""
KERNEL = """
extern "C" __global__ void {name}(unsigned *data) {{
    __shared__ unsigned ring[128], row[128];
    unsigned id = threadIdx.y * blockDim.x + threadIdx.x, count = blockDim.x * blockDim.y;
    unsigned lane = id % 32u, group = id / 32u, all = blockIdx.x + {all}u, m0 = ~0u;
    data += blockIdx.x * count;
    unsigned a = data[id], b = a >> 3, c = id, d = 1u;
    ring[id] = a;
    __syncthreads();
{body}
    data[id] = {digest};
}}
"""


class Program:
    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.name, self.block = f"program_{seed}", rng.choice(BLOCKS)
        self.words = np.uint32([rng.getrandbits(32) for _ in range(2 * np.prod(self.block))])
        self.widest = rng.choice([GROUP, SUBGROUP, LANE, LANE, LANE])
        self.exchanges = EXCHANGES + RARE_EXCHANGES * rng.randint(0, 1)
        self.counters = []
        body = self.block_of(rng.randint(4, 7), GROUP, "m0", 1)
        self.text = KERNEL.format(
            name=self.name, all=rng.getrandbits(16), body="\n".join(body), digest=DIGEST
        )

    def word(self, grade=LANE):
        return hashed(self.rng, grade, self.counters)

    def block_of(self, length, flow, mask, depth):
        lines = [line for _ in range(length) for line in self.statement(flow, mask, depth)]
        return ["    " + line for line in lines]

    def statement(self, flow, mask, depth):
        rng = self.rng
        kinds = ["exchange"] * 4 + ["return", "row"] + ["if", "if", "loop"] * (depth < 4)
        kinds += ["ring", "vote"] * (flow == GROUP) + ["tile"] * (flow < LANE)
        kinds += ["two places"] * (self.widest == LANE)
        target, grade = rng.choice(VARIABLES), rng.randint(GROUP, self.widest)
        match rng.choice(kinds):
            case "return":
                return [f"if ({self.word(grade)} % 6u == 0u) {{ data[id] = {DIGEST}; return; }}"]
            case "if":
                return self.selection(flow, grade, mask, depth)
            case "loop":
                return self.loop(flow, grade, mask, depth)
            case "ring":
                read = f"{target} += ring[(id + {rng.randint(1, 70)}u) % count];"
                return [f"ring[id] = {self.word()};", "__syncthreads();", read, "__syncthreads();"]
            case "vote":
                return [f"{target} += __syncthreads_{rng.choice(VOTES).format(x=self.word())};"]
            case "row":
                k, wait = rng.randint(1, 31), f"__syncwarp({mask});"
                read = (
                    f"if (__ballot_sync({mask}, 1) >> (lane ^ {k}) & 1u) {target} += row[id ^ {k}];"
                )
                return [f"row[id] = {self.word()};", wait, read, wait]
            case "tile":
                return [self.exchange(EXCHANGES[0], "0xffu << (lane & 24u)")]
            case "two places":
                # From Volta on, lanes meet by their mask, wherever each stands.
                form, k = rng.choice(self.exchanges), rng.randint(1, 7)
                first, second = [self.exchange(form, mask, k) for _ in range(2)]
                return [f"if ({self.word()} % 2u) {first}", f"else {second}"]
        return [self.exchange(rng.choice(self.exchanges), mask)]

    def exchange(self, form, mask, k=None):
        rng = self.rng
        k, width, target = k or rng.randint(1, 7), rng.choice([8, 16, 32]), rng.choice(VARIABLES)
        value = form.format(m=mask, x=self.word(), y=self.word(), k=k, w=width)
        return f"{target} = {target} * 3u + {value};"

    def selection(self, flow, grade, mask, depth):
        condition, inner = f"{self.word(grade)} % 3u", f"m{depth}"
        if grade == LANE:
            head = f"bool is = {condition}; unsigned {inner} = __ballot_sync({mask}, is);"
            head += f" if (!is) {inner} = {mask} & ~{inner};"
        else:
            head, inner = f"bool is = {condition};", mask
        then, otherwise = [
            self.block_of(self.rng.randint(least, 2), max(flow, grade), inner, depth + 1)
            for least in (1, 0)
        ]
        return [f"{{ {head} if (is) {{", *then, "} else {", *otherwise, "} }"]

    def loop(self, flow, grade, mask, depth):
        i, inner = f"i{depth}", f"m{depth}"
        head = f"for (unsigned {i} = 0u, n = {self.word(grade)} % 4u, {inner} = {mask};; {i}++) {{"
        self.counters.append(i)
        lines = [head]
        for stays in [f"{i} < n", f"{self.word(grade)} % 4u"][: self.rng.randint(1, 2)]:
            vote = f"{inner} = __ballot_sync({inner}, {stays}); " * (grade == LANE)
            lines.append(f"    {vote}if (!({stays})) break;")
            lines += self.block_of(self.rng.randint(1, 2), max(flow, grade), inner, depth + 1)
        self.counters.pop()
        return [*lines, "}"]


def source_of(programs):
    return PRELUDE + "".join(program.text for program in programs)
