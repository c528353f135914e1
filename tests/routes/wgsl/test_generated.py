"""Generated shaders of every odd shape pass Tint and naga, and compute what their model does."""

import pytest

import spirula
from generators.shaders import SHAPES, generate
from referees import webgpu

BATCHES = 4
# lavapipe gets these wrong under both stacks, so they run on SwiftShader.
MISRUN_BY_LAVAPIPE = [939]


def translated(program):
    return spirula.translate(program.assembly, to="wgsl").text


def test_all_are_accepted(long_run):
    programs = [generate(seed) for seed in range(2000 if long_run else 60)]
    assert {shape for program in programs for shape in program.shapes} == set(SHAPES)
    sources = [translated(program) for program in programs]
    for stack in webgpu.STACKS:
        complaints = enumerate(webgpu.complaints(stack, sources))
        assert {seed: complaint for seed, complaint in complaints if complaint} == {}


@pytest.mark.executes
@pytest.mark.parametrize("batch", range(BATCHES))
def test_all_compute_what_the_model_computes(batch, long_run):
    wrong = []
    for seed in range(batch, 2000 if long_run else 24, BATCHES):
        program = generate(seed)
        source = translated(program)
        run = webgpu.run_words_on_swiftshader if seed in MISRUN_BY_LAVAPIPE else webgpu.run_words
        for stack in webgpu.STACKS:
            if run(stack, source, program.words) != program.expected:
                wrong.append((seed, stack))
    assert wrong == []


@pytest.mark.executes
@pytest.mark.parametrize("seed", MISRUN_BY_LAVAPIPE)
def test_what_lavapipe_misruns_is_right_on_swiftshader(seed):
    program = generate(seed)
    for stack in webgpu.STACKS:
        words = webgpu.run_words_on_swiftshader(stack, translated(program), program.words)
        assert words == program.expected
