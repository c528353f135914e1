"""Dominators and loops agree with their definitions on random graphs."""

import random

from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import Loops
from spirula.analysis.order import reversed_edges


def reached(edges, starts, avoided=None):
    found = {start for start in starts if start != avoided}
    pending = list(found)
    while pending:
        fresh = set(edges[pending.pop()]) - found - {avoided}
        found |= fresh
        pending += fresh
    return found


def test_random_graphs(long_run):
    for seed in range(5000 if long_run else 300):
        chance = random.Random(seed)
        nodes = range(chance.randint(2, 16))
        successors = [chance.sample(nodes, chance.randint(1, 2)) for _ in nodes]
        predecessors = reversed_edges(successors)
        dominators = Dominators(successors, predecessors)
        loops = Loops(predecessors, dominators)
        live = reached(successors, [0])
        for above in nodes:
            dominated = live - reached(successors, [0], above) if above in live else set()
            assert {node for node in nodes if dominators.dominates(above, node)} == dominated
            latches = dominated.intersection(predecessors[above])
            assert (above in loops.headers) == bool(latches)
            if latches:
                body = live & reached(predecessors, latches, above) | {above}
                assert {node for node in nodes if loops.contains(above, node)} == body


def test_a_deep_nest_needs_no_recursion():
    depth = 20_000
    last = 2 * depth
    successors = [[node + 1] for node in range(depth)]
    successors += [[node + 1, last - 1 - node] for node in range(depth, last)] + [[]]
    predecessors = reversed_edges(successors)
    loops = Loops(predecessors, Dominators(successors, predecessors))
    assert len(loops.headers) == depth
    assert loops.contains(0, depth)
    assert not loops.contains(0, last)
