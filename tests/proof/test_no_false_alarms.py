"""The proof accepts what the passes make of any graph. `scripts/prove.py` runs the full sizes."""

import itertools

import pytest

from proving import graphs

pytestmark = pytest.mark.slow


def test_the_small_graphs_are_all_there():
    def by_brute_force(size):
        """Up to renaming: each is renamed in every way, and the least stands for it."""
        exits = [way for n in range(3) for way in itertools.product(range(1, size), repeat=n)]
        return {
            least_renaming(graph)
            for graph in itertools.product(exits, repeat=size)
            if len(reached(graph)) == size
        }

    def reached(graph):
        found = [0]
        for block in found:
            found += set(graph[block]) - set(found)
        return found

    def least_renaming(graph):
        orders = [(0, *rest) for rest in itertools.permutations(range(1, len(graph)))]
        return min(
            tuple(tuple(order.index(target) for target in graph[block]) for block in order)
            for order in orders
        )

    listed = [least_renaming(graph) for graph in graphs.all_graphs(4)]
    assert sorted(listed) == sorted(by_brute_force(4))


@pytest.mark.parametrize(("size", "stride"), [(1, 1), (2, 1), (3, 1), (4, 11), (5, 401)])
def test_small_graphs(size, stride, long_run):
    numbered = enumerate(graphs.all_graphs(size))
    for seed, graph in itertools.islice(numbered, 0, None, 1 if long_run else stride):
        graphs.prove(graph, seed)


def test_random_graphs(long_run):
    for seed in range(5000 if long_run else 40):
        graphs.prove_random(seed)
