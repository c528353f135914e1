"""Deep and wide graphs give trees that are shallow, of linear size, and right."""

import pytest

from passes.structurize import building, shapes
from passes.structurize.interpreter import call, check_tree
from referees import webgpu
from spirula.passes.structurize.placement import NESTING_BUDGET
from spirula.passes.structurize.structurizer import structurize
from spirula.wgsl.writer import write_wgsl

LOOP_NESTS = (shapes.nested_loops, shapes.two_way_chain)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("family", shapes.FAMILIES)
def test_large_shapes(family, strict, long_run):
    graph = family(100_000 if long_run else 1100)
    module = building.new_module()
    function = building.from_graph(module, graph, barriers=set(graph) if strict else ())
    size = len(function.instructions()) + sum(len(targets) for targets in graph.values())
    expected = [call(function, word) for word in range(3)]
    structurize(module)
    assert check_tree(function) <= (60 if family in LOOP_NESTS else NESTING_BUDGET)
    assert len(function.instructions()) < 3 * size
    assert [call(function, word) for word in range(3)] == expected
    assert len(module.diagnostics) == (family in LOOP_NESTS)


def test_wgsl_compilers_take_the_deepest_trees():
    sources = []
    for family in shapes.FAMILIES:
        module = building.compute_shader(family(200), (), ())
        structurize(module)
        sources.append(write_wgsl(module))
    for stack in webgpu.STACKS:
        assert webgpu.complaints(stack, sources) == [None] * len(sources)
