"""Graphs with declared merges: odd but valid ones, and ones whose merges are damaged."""

import random

import pytest

import spirula
from generators import shaders
from generators.shaders.model import CELLS
from passes.structurize import building
from passes.structurize.interpreter import Machine, check_tree
from referees import tools
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.input.source import Source
from spirula.ir.builder import Builder
from spirula.ir.graph import Merge
from spirula.ir.target import Target
from spirula.ir.tree import Loop
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.structurizer import structurize
from spirula.spirv.read.reader import read_binary
from spirula.spirv.write.writer import write_binary


@pytest.fixture(scope="module")
def samples(long_run):
    programs = [shaders.generate(seed) for seed in range(2000 if long_run else 60)]
    return [(program, tools.spirv_as(program.assembly, "vulkan1.1")) for program in programs]


def read(binary):
    return read_binary(Source("generated", binary, False))


def assert_right(module, program, invocations=6):
    words = list(program.words)
    for invocation in range(invocations):
        memories = {StorageClass.Input: [invocation, 0, 0], StorageClass.StorageBuffer: [words]}
        given = {variable: ([memories[variable.type.space]], 0) for variable in module.globals}
        Machine(given).run(module.functions[0])
    assert words[: invocations * CELLS] == program.expected[: invocations * CELLS], program.assembly


@pytest.mark.parametrize("strict", [False, True])
def test_the_tree_computes_what_the_model_does(samples, strict):
    for seed, (program, binary) in enumerate(samples):
        module = read(binary)
        if strict:
            build = Builder(module)
            build.out = random.Random(seed).choice(module.functions[0].blocks).body
            build.emit(op.ControlBarrier, module.types.void, [])
        structurize(module)
        check_tree(module.functions[0])
        assert_right(module, program)


def test_flattened_trees_are_valid_and_compute_the_same(samples):
    for program, binary in samples:
        module = read(binary)
        structurize(module)
        flatten(module)
        written = write_binary(module, Target("spirv"))
        tools.spirv_val(written, "vulkan1.1")
        assert_right(read(written), program)


def test_damaged_merges_are_refused_or_do_no_harm(samples):
    refused = 0
    for seed, (program, binary) in enumerate(samples * 3):
        chance = random.Random(seed)
        module = read(binary)
        blocks = module.functions[0].blocks
        for block in chance.sample(blocks, 2):
            merge, again = chance.choices(blocks[blocks.index(block) :], k=2)
            block.merge = chance.choice([None, Merge(merge, None, (0,)), Merge(merge, again, (0,))])
        try:
            structurize(module)
        except spirula.InvalidInput:
            refused += 1
            continue
        check_tree(module.functions[0])
        assert_right(module, program)
    assert 0 < refused < 3 * len(samples)


DIAMONDS = {"a": ["b", "c"], "b": ["d", "e"], "c": ["e"], "d": ["e"], "e": []}


@pytest.mark.parametrize(
    ("merges", "message"),
    [
        ({"a": ("e", None), "b": ("e", None)}, "the header %b has the same merge block as %a"),
        ({"b": ("e", None)}, "the header %b does not dominate its merge block %e"),
        ({"b": ("d", "c")}, "the header %b does not dominate its continue target %c"),
        ({"a": ("a", None)}, "the header %a needs a merge block outside its own construct"),
        ({"b": ("d", "d")}, "the header %b needs a merge block outside its own construct"),
    ],
)
def test_invalid_merges_are_named(merges, message):
    module = building.new_module()
    building.from_graph(module, DIAMONDS, merges)
    with pytest.raises(spirula.InvalidInput, match=message):
        structurize(module)


def test_a_loop_that_the_first_block_declares_is_no_loop():
    module = building.new_module()
    function = building.from_graph(module, {"a": ["b"], "b": ["c"], "c": []}, {"a": ("c", "b")})
    structurize(module)
    assert not any(isinstance(inst, Loop) for inst in function.instructions())


def test_a_branch_to_the_first_block_is_refused():
    module = building.new_module()
    building.from_graph(module, {"a": ["b"], "b": ["a", "c"], "c": []})
    with pytest.raises(spirula.InvalidInput, match="a branch to the first block"):
        structurize(module)


def test_a_value_from_dead_code_is_refused():
    module = building.new_module()
    live, dead = building.from_graph(module, {"live": [], "dead": []}).blocks
    live.terminator.args = dead.terminator.args
    with pytest.raises(spirula.InvalidInput, match="may not yet be defined"):
        structurize(module)
