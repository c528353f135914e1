"""Buffers of random types and layouts end up byte for byte as on Vulkan, padding included."""

import numpy as np
import pytest

import spirula
from generators import layouts
from hosts import shader_host
from referees import tools, vulkan, webgpu
from referees.pipelines import Buffer, Dispatch, Stage

# Distinct words, all of them ordinary numbers when read as floats.
DATA = np.arange(3 * layouts.WORDS, dtype="u4").reshape(3, -1) + 0x3F000000
JOB = Dispatch(
    {(0, 0): Buffer(DATA[0], "uniform"), (0, 1): Buffer(DATA[1]), (0, 2): Buffer(DATA[2])}
)
# Seeds at which a struct has its alignment only from an `@align` inside it.
NESTED_ALIGNMENTS = [161, 268, 282]


def differences(seed):
    """From SPIR-V 1.4 on, glslang copies aggregates whole, with `OpCopyLogical`."""
    environment = ("vulkan1.0", "vulkan1.2")[seed % 2]
    module = tools.glslang(layouts.generate(seed), flags=["--target-env", environment])
    tools.spirv_val(module, environment, ["--scalar-block-layout"])
    expected = vulkan.run([Stage(module)], JOB)
    result = spirula.translate(module, to="wgsl")
    for stack in webgpu.STACKS:
        answer = shader_host.run(stack, [(result, "main")], JOB)
        for key, words in expected.items():
            if (answer.get(key, JOB.resources[key].data) != words).any():
                yield seed, stack, key


@pytest.mark.executes
def test_copies_between_layouts_move_the_same_bytes(long_run):
    seeds = range(300) if long_run else [*range(8), *NESTED_ALIGNMENTS]
    assert [each for seed in seeds for each in differences(seed)] == []
