"""Seeded reducible graphs in which all work-items meet at a barrier in every uniform block.

Each item has a value of its own, and all have one in common. A uniform block changes the common
one, and hands each item's value to its neighbour, which goes wrong unless the barriers hold. Each
program is a kernel for one group, which takes a buffer of `LANES` words and `SEED`.
"""

import random
from dataclasses import dataclass, field

from generators import graphs
from generators.graphs import LANES, MASK
from referees import flow

SEED = 0x9E3779B9
STEP_LIMIT = 200


@dataclass
class Program:
    name: str
    graph: dict
    uniform: set  # The blocks that all items enter together.
    divergent: set  # The blocks that branch on the item's own value.
    factors: dict
    inputs: list = field(default_factory=list)
    results: list = field(default_factory=list)


def generate(seed, size=14):
    """Return a program with a divergent branch, and a barrier that stands under a branch."""
    chance = random.Random(seed)
    while True:
        graph = _returning(graphs.shape(chance, chance.randint(4, size), False))
        if not graph or flow.irreducible_blocks(graph):
            continue
        branches = [name for name in graph if len(set(graph[name])) > 1]
        divergent = {name for name in branches if chance.random() < 0.35}
        deciders, uniform = _deciders(graph), set(graph)
        while parted := {name for name in uniform if deciders[name] & divergent}:
            uniform -= parted
            divergent |= parted
        if not divergent or not any(deciders[name] for name in uniform):
            continue
        factors = {name: chance.getrandbits(32) | 1 for name in graph}
        program = Program(f"program_{seed}", graph, uniform, divergent, factors)
        program.inputs = [chance.getrandbits(32) for _ in range(LANES)]
        program.results = _run(program)
        if program.results:
            return program


def _returning(graph):
    """Keep the live blocks from which a return can be reached."""
    kept = {name for name in flow.live(graph) if not graph[name]}
    while more := {name for name in flow.live(graph) - kept if kept.intersection(graph[name])}:
        kept |= more
    return {name: [each for each in graph[name] if each in kept] for name in graph if name in kept}


def _deciders(graph):
    """For each block, those on whose branch it is control dependent."""
    after = {name: set(graph) if graph[name] else {name} for name in graph}
    for _ in graph:
        for name in filter(graph.get, graph):
            after[name] = {name} | set.intersection(*(after[each] for each in graph[name]))
    deciders = {name: set() for name in graph}
    for name, successors in graph.items():
        for successor in successors:
            for decided in after[successor] - (after[name] - {name}):
                deciders[decided].add(name)
    return deciders


def _item(program, own):
    """Yield the item's value at each barrier, and last its result."""
    name, common = next(iter(program.graph)), SEED
    for _ in range(STEP_LIMIT):
        factor, successors = program.factors[name], program.graph[name]
        if name in program.uniform:
            common = (common * factor + 1) & MASK
            own ^= yield name, own
        own = (own * factor + common) & MASK
        if not successors:
            yield "return", own
        name = successors[((own if name in program.divergent else common) >> 16) % len(successors)]
    yield "endless", 0


def _run(program):
    items, passed = [_item(program, word) for word in program.inputs], [None] * LANES
    while True:
        places, values = zip(*map(lambda item, value: item.send(value), items, passed), strict=True)
        if "endless" in places:
            return []
        assert len(set(places)) == 1
        if places[0] == "return":
            return list(values)
        passed = [value >> 1 for value in values[1:] + values[:1]]


def source(programs):
    """The programs as OpenCL C."""
    return "\n".join(line for program in programs for line in _kernel(program))


def _kernel(program):
    lines = [
        f"__attribute__((reqd_work_group_size({LANES}, 1, 1)))",
        f"kernel void {program.name}(global uint *data, uint common) {{",
        f"  local uint ring[{LANES}];",
        "  uint lane = get_local_id(0), own = data[lane];",
    ]
    for name, successors in program.graph.items():
        factor = program.factors[name]
        lines.append(f"{name}:")
        if name in program.uniform:
            lines += [
                f"  common = common * {factor}u + 1;",
                "  ring[lane] = own >> 1;",
                "  barrier(CLK_LOCAL_MEM_FENCE);",
                f"  own ^= ring[(lane + 1) % {LANES}];",
                "  barrier(CLK_LOCAL_MEM_FENCE);",
            ]
        lines.append(f"  own = own * {factor}u + common;")
        choice = f"({'own' if name in program.divergent else 'common'} >> 16) % {len(successors)}"
        *others, last = [f"goto {each};" for each in successors] or ["data[lane] = own; return;"]
        if len(others) > 1:
            cases = " ".join(f"case {index}: {jump}" for index, jump in enumerate(others))
            lines.append(f"  switch ({choice}) {{ {cases} default: {last} }}")
        else:
            lines += [*(f"  if ({choice} == 0) {jump}" for jump in others), f"  {last}"]
    return [*lines, "}", ""]
