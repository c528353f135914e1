"""Random programs whose sub-groups and lanes diverge, in OpenCL C and in GLSL, with a model.

The model runs a whole workgroup in step under a mask, as the specification of maximal reconvergence
describes it. Each invocation has four words, and writes a digest of them when it returns.
"""

import random
import re
from dataclasses import dataclass, field

import numpy as np

SIZES = (4, 8, 16, 32, 64)
# How far a condition, or the flow at some place, may differ between invocations.
GROUP, SUBGROUP, LANE = range(3)
VARIABLES = "abcd"
MASK = 0xFFFFFFFF
DIGEST = "a + b * 3u + c * 5u + d * 7u"


def signed(word):
    return word - (word >> 31 << 32)


# What combines two words, its identity, and the type that the source gives them.
COMBINERS = {
    "add": (lambda x, y: x + y & MASK, 0, "uint"),
    "mul": (lambda x, y: x * y & MASK, 1, "uint"),
    "min": (lambda x, y: min(x, y, key=signed), MASK >> 1, "int"),
    "max": (max, 0, "uint"),
    "xor": (lambda x, y: x ^ y, 0, "uint"),
    "and": (lambda x, y: x & y, MASK, "uint"),
}
SCANS = {"reduce": "", "scan_inclusive": "Inclusive", "scan_exclusive": "Exclusive"}
# In OpenCL C and in GLSL. `some` marks the form for flow in which only some lanes are active.
OPERATIONS = {
    "elect": ("(uint)(sub_group_elect() != 0)", "uint(subgroupElect())"),
    "first": ("sub_group_broadcast_first({x})", "subgroupBroadcastFirst({x})"),
    "any": (
        "(uint)(sub_group_{some}any({x} % 5u == 0u) != 0)",
        "uint(subgroupAny({x} % 5u == 0u))",
    ),
    "all": (
        "(uint)(sub_group_{some}all({x} % 9u != 0u) != 0)",
        "uint(subgroupAll({x} % 9u != 0u))",
    ),
    "equal": (
        "(uint)(sub_group_non_uniform_all_equal({x} % 17u / 16u) != 0)",
        "uint(subgroupAllEqual({x} % 17u / 16u))",
    ),
    "ballot": (
        "digest(sub_group_ballot({x} % 3u == 0u))",
        "digest(subgroupBallot({x} % 3u == 0u))",
    ),
    "rank": (
        "sub_group_ballot_exclusive_scan(sub_group_ballot({x} % 3u != 0u))",
        "subgroupBallotExclusiveBitCount(subgroupBallot({x} % 3u != 0u))",
    ),
    "last": (
        "sub_group_ballot_find_msb(sub_group_ballot(1))",
        "subgroupBallotFindMSB(subgroupBallot(true))",
    ),
    "shuffle": (
        "from_active(sub_group_shuffle({x}, {source}), {source})",
        "from_active(subgroupShuffle({x}, {source}), {source})",
    ),
    "cluster": ("sub_group_clustered_reduce_add({x}, 4)", "subgroupClusteredAdd({x}, 4)"),
    "float": (
        "(uint)sub_group_{some}reduce_add((float)({x} & 255u))",
        "uint(subgroupAdd(float({x} & 255u)))",
    ),
    "wide": (
        "(uint)(sub_group_{some}reduce_add((ulong){x} << 7) >> 16)",
        "uint(subgroupAdd(uint64_t({x}) << 7) >> 16)",
    ),
}
OPENCL = """
uint digest(uint4 v) {{ return v.x + v.y * 3u + v.z * 5u + v.w * 7u; }}
uint from_active(uint x, uint lane) {{
    return sub_group_ballot_bit_extract(sub_group_ballot(1), lane) ? x : 0u;
}}
__attribute__((intel_reqd_sub_group_size({size}))) {attribute}
kernel void main_kernel(global uint *data) {{
    local uint ring[{count}], row[{count}];
    uint id = get_local_id(0), lane = get_sub_group_local_id(), group = get_sub_group_id();
    uint all = get_group_id(0) + {all}u, a = data[id], b = a >> 3, c = id, d = 1u;
    ring[id] = row[id] = a;
    barrier(CLK_LOCAL_MEM_FENCE);
{body}
}}
"""
GLSL = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = {count}) in;
layout(binding = 0) buffer Data {{ uint data[]; }};
shared uint ring[{count}], row[{count}];
uint digest(uvec4 v) {{ return v.x + v.y * 3u + v.z * 5u + v.w * 7u; }}
uint from_active(uint x, uint lane) {{
    if (subgroupBallotBitExtract(subgroupBallot(true), lane)) return x;
    return 0u;
}}
void main() {{
    uint id = gl_LocalInvocationID.x, lane = gl_SubgroupInvocationID, group = gl_SubgroupID;
    uint all = gl_WorkGroupID.x + {all}u, a = data[id], b = a >> 3, c = id, d = 1u;
    ring[id] = row[id] = a;
    barrier();
{body}
}}
"""
BARRIERS = {
    "ring": ("barrier(CLK_LOCAL_MEM_FENCE);", "barrier();"),
    "row": ("sub_group_barrier(CLK_LOCAL_MEM_FENCE);", "subgroupBarrier();"),
}


@dataclass
class Statement:
    kind: str
    # C's text of a word, which is Python's too once the suffixes are gone.
    value: str = ""
    target: str = ""
    detail: tuple = ()
    bodies: list = field(default_factory=list)
    # Whether all lanes of the sub-group that have not returned come here together.
    is_whole: bool = False


@dataclass
class Program:
    is_glsl: bool
    size: int
    words: list
    all: int
    is_size_fixed: bool
    body: list

    @property
    def source(self):
        count = len(self.words)
        attribute = f"__attribute__((reqd_work_group_size({count}, 1, 1)))"
        return (GLSL if self.is_glsl else OPENCL).format(
            size=self.size,
            count=count,
            all=self.all,
            attribute=attribute if self.is_size_fixed else "",
            body="\n".join(_Printer(self).lines(self.body, 1)),
        )

    @property
    def expected(self):
        return _Model(self).run()


def generate(seed, is_glsl):
    rng = random.Random(seed)
    size = SIZES[seed % len(SIZES)]
    # The last sub-group is at times not full.
    count = size * rng.randint(1, 3) - rng.choice([0, 0, 0, 1, size // 2])
    # In a quarter the workgroup stays in step, and in another only whole sub-groups part.
    generator = _Generator(rng, is_glsl, rng.choice([GROUP, SUBGROUP, LANE, LANE]))
    body = [*generator.block(GROUP, 0, None, rng.randint(4, 7)), Statement("return")]
    words = [rng.getrandbits(32) for _ in range(count)]
    return Program(is_glsl, size, words, rng.getrandbits(16), rng.random() < 0.5, body)


def hashed(rng, grade, counters):
    """The text of a word that varies as the grade says, and with the innermost loop's counter."""
    names = [["all"], ["group"], [*VARIABLES, "lane"]][grade]
    term = " + ".join([rng.choice(names), *counters[-1:]])
    return f"(({term} + {rng.randint(1, 99)}u) * {rng.getrandbits(31) | 1}u >> 9)"


class _Generator:
    def __init__(self, rng, is_glsl, widest):
        self.rng, self.is_glsl, self.widest = rng, is_glsl, widest
        self.counters = []

    def word(self, grade):
        return hashed(self.rng, grade, self.counters)

    def block(self, flow, depth, loop, length):
        """`loop` is the grade of the conditions on which the innermost loop may be left."""
        return [self.statement(flow, depth, loop) for _ in range(length)]

    def statement(self, flow, depth, loop):
        rng = self.rng
        kinds = ["operation"] * 3 + ["fold"] * 2 + ["return"] * (rng.random() < 0.5)
        kinds += ["if", "if", "loop"] * (depth < 3) + ["break", "continue"] * (loop is not None)
        kind = rng.choice(kinds + ["ring"] * (flow == GROUP) + ["row"] * (flow < LANE))
        target, grade = rng.choice(VARIABLES), rng.randint(GROUP, self.widest)
        is_whole = flow < LANE and rng.random() < 0.7
        if kind == "if":
            inner = max(flow, grade)
            # A jump out of this would make the loop as divergent as this is.
            inner_loop = loop if loop is not None and grade <= loop else None
            lengths = [rng.randint(1, 2), rng.randint(0, 2)]
            arms = [self.block(inner, depth + 1, inner_loop, length) for length in lengths]
            return Statement(kind, f"{self.word(grade)} % 3u", bodies=arms)
        if kind == "loop":
            bound, counter = f"{self.word(grade)} % 4u", f"i{depth}"
            self.counters.append(counter)
            body = self.block(max(flow, grade), depth + 1, grade, rng.randint(1, 3))
            self.counters.pop()
            return Statement(kind, bound, counter, bodies=[body])
        if kind in ("break", "continue", "return"):
            # Only merges say that what stands before a jump belongs to the loop.
            before = self.block(LANE, 3, None, rng.randint(0, 1)) if self.is_glsl else []
            condition = self.word(grade if kind == "return" else rng.randint(GROUP, loop))
            odds = 7 if kind == "return" else 3
            arms = [[], [*before, Statement(kind)]]
            return Statement("if", f"{condition} % {odds}u", bodies=arms)
        if kind == "fold":
            detail = (rng.choice(list(SCANS)), rng.choice(list(COMBINERS)))
        elif kind == "operation":
            detail = (rng.choice(list(OPERATIONS)), self.word(LANE))
        else:
            detail = (rng.randint(1, 70),)
        return Statement(kind, self.word(LANE), target, detail, is_whole=is_whole)


class _Printer:
    def __init__(self, program):
        self.program = program

    def lines(self, body, depth):
        return [
            "    " * depth + line.strip() if not line.startswith(" ") else line
            for statement in body
            for line in self.statement(statement, depth)
        ]

    def statement(self, s, depth):
        size, count, is_glsl = self.program.size, len(self.program.words), self.program.is_glsl
        inner = [self.lines(body, depth + 1) for body in s.bodies]
        match s.kind:
            case "if":
                return [f"if ({s.value} != 0u) {{", *inner[0], "} else {", *inner[1], "}"]
            case "loop":
                i = s.target
                return [
                    f"for (uint {i} = 0u, n{i} = {s.value}; {i} < n{i}; {i}++) {{",
                    *inner[0],
                    "}",
                ]
            case "break" | "continue":
                return [f"{s.kind};"]
            case "return":
                return [f"data[id] = {DIGEST};", "return;"]
            case "ring" | "row":
                wait, other = BARRIERS[s.kind][is_glsl], _partner(s, size, count)
                read = f"{s.target} += {s.kind}[{other}];"
                return [f"{s.kind}[id] = {s.value};", wait, read, wait]
        return [f"{s.target} = {s.target} * 3u + {self.call(s)};"]

    def call(self, s):
        is_glsl = self.program.is_glsl
        some = "" if s.is_whole else "non_uniform_"
        if s.kind == "operation":
            source = f"{s.detail[1]} % {self.program.size}u"
            return OPERATIONS[s.detail[0]][is_glsl].format(x=s.value, some=some, source=source)
        scan, name = s.detail
        type = COMBINERS[name][2]
        if is_glsl:
            return f"uint(subgroup{SCANS[scan]}{name.title()}({type}({s.value} | 1u)))"
        some = some if name in ("add", "min", "max") else "non_uniform_"
        return f"(uint)sub_group_{some}{scan}_{name}(({type})({s.value} | 1u))"


def _partner(statement, size, count):
    (distance,) = statement.detail
    if statement.kind == "ring":
        return f"(id + {distance}u) % {count}u"
    return f"min(id - lane + (lane + {distance}u) % {size}u, {count - 1}u)"


class _Model:
    def __init__(self, program):
        self.program = program
        words, size = np.uint32(program.words), program.size
        ids = np.arange(len(words), dtype="u4")
        self.names = {
            "id": ids, "lane": ids % size, "group": ids // size, "all": ids * 0 + program.all,
            "a": words.copy(), "b": words >> 3, "c": ids.copy(), "d": ids * 0 + 1,
            "ring": words.copy(), "row": words.copy(), "min": np.minimum,
        }  # fmt: skip
        self.result = words.copy()
        self.broken = self.continued = ids < 0

    def run(self):
        self.block(self.program.body, self.names["id"] >= 0)
        return self.result.tolist()

    def value(self, text):
        return eval(re.sub(r"(?<=\d)u", "", text), {}, self.names)

    def block(self, body, active):
        """Returns who comes to its end."""
        for statement in body:
            active = self.statement(statement, active)
        return active

    def statement(self, s, active):
        names = self.names
        match s.kind:
            case "if":
                taken = self.value(s.value) != 0
                first = self.block(s.bodies[0], active & taken)
                return first | self.block(s.bodies[1], active & ~taken)
            case "loop":
                return self.loop(s, active)
            case "break":
                self.broken = self.broken | active
            case "continue":
                self.continued = self.continued | active
            case "return":
                self.result[active] = self.value(DIGEST)[active]
            case "ring" | "row":
                names[s.kind][active] = self.value(s.value)[active]
                other = self.value(_partner(s, self.program.size, len(active)))
                names[s.target][active] += names[s.kind][other][active]
                return active
            case _:
                names[s.target][active] = (names[s.target] * 3 + self.call(s, active))[active]
                return active
        return active & False

    def loop(self, s, active):
        outer = self.broken, self.continued
        bound, self.broken = self.value(s.value), active & False
        for turn in range(4):
            self.names[s.target] = bound * 0 + turn
            self.broken, self.continued = self.broken | active & (turn >= bound), active & False
            active = self.block(s.bodies[0], active & (turn < bound))
            active = active | self.continued
        left, (self.broken, self.continued) = self.broken, outer
        return left

    def call(self, s, active):
        size, words = self.program.size, self.value(s.value).tolist()
        sources = (self.value(s.detail[1]) % size).tolist() if s.kind == "operation" else words
        results = np.zeros(len(active), "u4")
        for id in np.flatnonzero(active).tolist():
            start = id - id % size
            peers = {
                n - start: words[n] for n in range(start, start + size) if active[n:][:1].any()
            }
            if s.kind == "fold":
                results[id] = _fold(*s.detail, peers, id - start)
            else:
                results[id] = _operation(s.detail[0], peers, id - start, sources[id]) & MASK
        return results


def _fold(scan, name, peers, own):
    combine, total, _ = COMBINERS[name]
    end = {"reduce": max(SIZES), "scan_inclusive": own + 1, "scan_exclusive": own}[scan]
    for lane, word in peers.items():
        total = combine(total, word | 1) if lane < end else total
    return total


def _operation(name, peers, own, source):
    """`peers` has the operand of each active lane."""
    words = peers.values()
    match name:
        case "elect":
            return own == min(peers)
        case "first":
            return peers[min(peers)]
        case "any":
            return any(word % 5 == 0 for word in words)
        case "all":
            return all(word % 9 != 0 for word in words)
        case "equal":
            return len({word % 17 // 16 for word in words}) == 1
        case "ballot":
            bits = sum(1 << lane for lane, word in peers.items() if word % 3 == 0)
            return (bits & MASK) + 3 * (bits >> 32)
        case "rank":
            return sum(word % 3 != 0 for lane, word in peers.items() if lane < own)
        case "last":
            return max(peers)
        case "shuffle":
            return peers.get(source, 0)
        case "cluster":
            return sum(word for lane, word in peers.items() if lane // 4 == own // 4)
        case "float":
            return sum(word & 255 for word in words)
    return sum(words) << 7 >> 16
