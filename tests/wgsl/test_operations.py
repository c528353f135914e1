"""Numeric instructions on edge values, through Dawn and wgpu against the SPIR-V on lavapipe."""

import itertools
import random

import numpy as np
import pytest

from referees import vulkan, webgpu
from wgsl.operations import OPERATIONS, SOURCES, SPECIALIZABLE, Program
from wgsl.support import as_floats, glsl, to_wgsl

pytestmark = pytest.mark.executes
MODES = [*SOURCES, "derived", "mixed"]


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
        assert ("override " in text) == (mode not in ("memory", "constant"))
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


@pytest.mark.parametrize(
    ("type", "suffix", "sizes"),
    [("float", "", [3e38, 1.0, 2e-38, 1e-40]), ("float16_t", "hf", [6e4, 1.0, 1e-4, 1e-7])],
)
def test_any_constant_edges_of_smoothstep_make_a_pipeline(type, suffix, sizes):
    """Tint computes with the edges although the third operand is unknown, and refuses overflow."""
    edges = [f"{edge}{suffix}" for size in sizes for edge in (size, -size)] + [f"0.0{suffix}"]
    lines = [
        f"words[{at}] = uint(9.0{suffix} * smoothstep({low}, {high}, {type}(words[{at}])));"
        for at, (low, high) in enumerate(itertools.product(edges, edges))
    ]
    module = glsl(f"void main() {{ {''.join(lines)} }}", ["EXT_shader_explicit_arithmetic_types"])
    text = to_wgsl(module, features=["float16"])
    assert "smoothstep(0.0" in text
    webgpu.validate(text)
