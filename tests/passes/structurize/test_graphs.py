"""Any graph becomes a lawful tree that computes the same, and a valid graph again."""

import random

import pytest

from generators import graphs
from passes.structurize import building
from passes.structurize.interpreter import call, check_tree
from referees import flow, tools
from spirula.ir.target import Target
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.structurizer import structurize
from spirula.spirv.write.writer import write_binary


def programs(long_run, first):
    for seed in range(first, first + (3000 if long_run else 80)):
        size = 60 if seed % 10 == 0 else 14
        yield graphs.generate(seed, irreducible=seed % 3 == 0, hints=False, size=size)


def assert_right(function, program):
    results = [call(function, word) for word in program.inputs]
    assert results == graphs.results([program]), program.name


@pytest.mark.parametrize("strict", [False, True])
def test_the_tree_computes_what_the_graph_does(strict, long_run):
    for program in programs(long_run, 10_000 * strict):
        chance = random.Random(program.name)
        barriers = chance.sample(list(program.blocks), 2 if strict else 0)
        module = building.new_module()
        function = building.from_program(module, program, barriers)
        live = flow.live(program.graph)
        code = [inst for block in function.blocks if block.name in live for inst in block.body]
        structurize(module)
        check_tree(function)
        assert set(code) <= set(function.instructions())
        assert_right(function, program)


def test_flattened_trees_are_valid_shaders_and_compute_the_same(long_run):
    module = building.new_module()
    built = [(building.from_program(module, each), each) for each in programs(long_run, 20_000)]
    building.add_entry_point(module)
    structurize(module)
    flatten(module)
    tools.spirv_val(write_binary(module, Target("spirv")), "vulkan1.1")
    for function, program in built:
        assert_right(function, program)
    structurize(module)
    for function, program in built:
        check_tree(function)
        assert_right(function, program)
