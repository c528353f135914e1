"""Numeric instructions on edge values, through Dawn and wgpu against the SPIR-V on lavapipe."""

import random

import numpy as np
import pytest

from referees import vulkan, webgpu
from wgsl.operations import OPERATIONS, SPECIALIZABLE, Program
from wgsl.support import as_floats, to_wgsl

pytestmark = pytest.mark.executes
MODES = ["memory", "constant", "override", "derived"]


def programs(mode, long_run, is_wild):
    for seed in range(16 if long_run else 1):
        rng = random.Random(f"{mode} {seed}")
        operations = SPECIALIZABLE if mode == "derived" else OPERATIONS
        # lavapipe's time grows faster than the size of a shader.
        for start in range(0, len(operations), 40):
            program = Program(rng, mode)
            for operation in operations[start : start + 40]:
                program.add(operation, rng.choice(operation.lanes), is_wild)
            yield program


@pytest.mark.parametrize("mode", MODES)
def test_defined_operations_agree_with_vulkan(mode, long_run):
    for program in programs(mode, long_run, is_wild=False):
        module = program.assemble()
        expected = vulkan.run_words(module, program.words)
        text = to_wgsl(module)
        assert ("override " in text) == (mode in ("override", "derived"))
        for stack in webgpu.STACKS:
            actual = webgpu.run_words(stack, text, program.words)
            close = np.isclose(as_floats(actual), as_floats(expected), 1e-4, 1e-5, equal_nan=True)
            wrong = [
                f"{stack}: {label}: {actual[at]:#x}, not {expected[at]:#x}"
                for at, is_float, label in program.outputs
                if not (close[at] if is_float else actual[at] == expected[at])
            ]
            assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("mode", MODES[1:])
def test_undefined_operations_on_constants_still_make_a_pipeline(mode, long_run):
    """SPIR-V leaves only their result undefined, but WGSL would refuse the whole shader."""
    for program in programs(mode, long_run, is_wild=True):
        text = to_wgsl(program.assemble())
        for stack in webgpu.STACKS:
            words = webgpu.run_words(stack, text, program.words)
            assert words != program.words
