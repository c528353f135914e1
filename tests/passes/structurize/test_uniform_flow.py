"""What is uniform in the graph is provably so in the tree, and our analysis agrees with Tint's."""

import random

from generators import graphs
from passes.structurize import building
from referees import flow, webgpu
from spirula.analysis.uniformity.rules import Uniformity
from spirula.passes.structurize.structurizer import structurize
from spirula.wgsl.writer import write_wgsl


def with_one_latch(graph):
    """Invocations meet at the end of each iteration, and any iteration may be their last."""
    loops = flow.loops(graph)
    joined = {name: list(targets) for name, targets in graph.items()}
    for header, loop in loops.items():
        joined[f"{header}.end"] = [header, *sorted(flow.exits(graph, loop))]
    for header, latches in flow.latches(graph).items():
        inner_ends = [
            f"{other}.end" for other in loops if other != header and other in loops[header]
        ]
        for latch in latches + inner_ends:
            joined[latch] = [f"{header}.end" if to == header else to for to in joined[latch]]
    return joined


def uniform_blocks(graph, divergent):
    """Those that no divergent branch reaches before its paths have all met again."""
    graph = {name: targets or ["exit"] for name, targets in with_one_latch(graph).items()}
    graph["exit"] = []
    after = flow.dominators({"exit": [], **flow.predecessors(graph)})
    uniform = set(graph)
    for name in divergent:
        meeting = max(set(after[name]) - {name}, key=lambda other: len(after[other]))
        uniform -= flow.reachable(graph, graph[name], avoiding=meeting)
    return uniform


def draw(chance):
    """A reducible graph with no endless loop, and the blocks whose branches are divergent."""
    while True:
        graph = graphs.shape(chance, chance.randint(4, 20), irreducible=False)
        live = flow.live(graph)
        graph = {name: targets for name, targets in graph.items() if name in live}
        ends = [name for name in graph if not graph[name]]
        if flow.reachable(flow.predecessors(graph), ends) == live:
            return graph, [name for name in graph if chance.random() < 0.25]


def test_tint_accepts_barriers_in_all_uniform_blocks(long_run):
    sources = []
    for seed in range(2000 if long_run else 100):
        graph, divergent = draw(random.Random(seed))
        module = building.compute_shader(graph, divergent, uniform_blocks(graph, divergent))
        structurize(module)
        assert Uniformity(module).divergent_barriers() == [], seed
        sources.append(write_wgsl(module))
    assert webgpu.complaints("dawn", sources) == [None] * len(sources)


def test_the_analysis_gives_the_verdict_of_tint(long_run):
    verdicts, sources = [], []
    for seed in range(2000 if long_run else 100):
        chance = random.Random(seed)
        graph, divergent = draw(chance)
        module = building.compute_shader(graph, divergent, chance.sample(list(graph), 2))
        structurize(module)
        divergent = Uniformity(module).divergent_barriers()
        assert set(divergent) <= set(Uniformity(module, is_exact=False).divergent_barriers()), seed
        verdicts.append(divergent == [])
        sources.append(write_wgsl(module))
    complaints = webgpu.complaints("dawn", sources)
    assert all("uniform control flow" in complaint for complaint in complaints if complaint)
    assert [complaint is None for complaint in complaints] == verdicts
    assert set(verdicts) == {False, True}
