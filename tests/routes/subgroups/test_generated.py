"""Generated programs of divergent sub-group code give what their model gives, with no feature."""

import pytest

import spirula
from generators.subgroups import generate
from hosts import kernel_host
from referees import tools, vulkan, webgpu

pytestmark = pytest.mark.executes


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        is_long = metafunc.config.getoption("--long")
        metafunc.parametrize("seed", range(500 if is_long else 3))


def as_shader(program):
    return tools.glslang(program.source, "comp", ["--target-env", "vulkan1.1"])


def test_kernel(seed):
    program = generate(seed, is_glsl=False)
    text = tools.clang(22, program.source, ["-cl-std=CL2.0", ["-O2", "-O0"][seed % 2]])
    runtime = kernel_host.RUNTIMES[seed % 3]
    assert kernel_host.run_words(text, program.words, runtime) == program.expected, program.source


def test_shader(seed):
    program = generate(1000 + seed, is_glsl=True)
    result = spirula.translate(as_shader(program), to="wgsl", sub_group_size=program.size)
    assert result.reflection["features"] == []
    found = webgpu.run_words(webgpu.STACKS[seed % 2], result.text, program.words)
    assert found == program.expected, program.source


@pytest.mark.parametrize("number", [1, 6, 11])
def test_the_model_agrees_with_a_device(number):
    """lavapipe's own sub-groups have eight lanes."""
    program = generate(number, is_glsl=True)
    assert program.size == 8
    assert vulkan.run_words(as_shader(program), program.words) == program.expected
