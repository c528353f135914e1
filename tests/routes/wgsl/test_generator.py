"""The generator writes valid modules of every shape, and its model agrees with a driver."""

from collections import Counter

import pytest

from generators.shaders import INVOCATIONS, SHAPES, generate
from referees import opencl, tools


def test_every_shape_occurs_and_every_module_is_valid(long_run):
    count = 2000 if long_run else 60
    occurrences = Counter()
    for seed in range(count):
        program = generate(seed)
        tools.spirv_val(tools.spirv_as(program.assembly, "vulkan1.1"), "vulkan1.1")
        occurrences.update(program.shapes)
    assert [shape for shape in SHAPES if not count / 40 <= occurrences[shape] < count] == []


def test_a_seed_gives_one_program():
    assert generate(5).assembly == generate(5).assembly != generate(6).assembly


@pytest.mark.executes
def test_the_model_agrees_with_pocl(long_run):
    for seed in range(200 if long_run else 6):
        program = generate(seed)
        module = tools.spirv_as(program.kernel_assembly, "spv1.2")
        tools.spirv_val_opencl(module)
        assert opencl.run_words(module, program.words, group=INVOCATIONS) == program.expected, seed
