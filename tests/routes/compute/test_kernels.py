"""Realistic kernels, as two clangs build them, compute on Vulkan and WebGPU what PoCL does."""

import re

import pytest

import spirula
from hosts import kernel_host
from kernels import KERNELS
from referees import CHECKOUT, tools
from referees.launch import compare

BUILDS = [(clang, level) for level in ("-O0", "-O2", "-O3 -g") for clang in (19, 22)]
CORE_CAPABILITIES = {"Shader", "ImageQuery", "StorageImageWriteWithoutFormat"}


def pytest_generate_tests(metafunc):
    """A short run gives each kernel one build and one runtime, in rotation."""
    if "runtimes" in metafunc.fixturenames:
        is_long = metafunc.config.getoption("--long")
        rows = [
            pytest.param(
                name,
                *build,
                kernel_host.RUNTIMES
                if is_long
                else [kernel_host.RUNTIMES[(index + index // 6) % 3]],
                id=f"{name}-{build[0]}{build[1]}",
            )
            for index, name in enumerate(KERNELS)
            for build in (BUILDS if is_long else [BUILDS[index % len(BUILDS)]])
        ]
        metafunc.parametrize(("name", "clang", "level", "runtimes"), rows)


@pytest.mark.executes
def test_computes_what_the_source_does(name, clang, level, runtimes):
    kernel = KERNELS[name]
    source = kernel.compile(clang, level, bitcode=True)
    for runtime in runtimes:
        result = kernel_host.translate(source, runtime)
        assert set(result.reflection["features"]) <= {"shaderStorageImageWriteWithoutFormat"}
        assert result.reflection["languageFeatures"] == []
        if runtime == "vulkan":
            assembly = tools.spirv_dis(result.data)
            assert set(re.findall(r"OpCapability (\w+)", assembly)) <= CORE_CAPABILITIES
            assert "OpExtension" not in assembly
        answer = kernel_host.execute(result, kernel.launch, runtime)
        compare(answer, kernel.expected, kernel.launch.tolerance)


@pytest.mark.executes
@pytest.mark.parametrize("name", ["particles", "reduction", "volume_render"])
def test_from_kernel_spirv(name):
    kernel = KERNELS[name]
    module = spirula.translate(kernel.compile(22, "-O2"), to="opencl").data
    compare(
        kernel_host.run(module, kernel.launch, "dawn"), kernel.expected, kernel.launch.tolerance
    )


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", ["byte_stores", "two_entry_loop"])
def test_reports_give_the_words_that_they_state(name, level):
    text = (CHECKOUT / "tests" / "data" / "cases" / f"{name}.cl").read_text()
    given, expected = (
        [int(word) for word in re.search(rf"// {label}: (.*)", text)[1].split()]
        for label in ("input", "expect")
    )
    source = tools.clang(22, text, [level, "-cl-std=CL1.2"])
    for runtime in kernel_host.RUNTIMES:
        assert kernel_host.run_words(source, given, runtime, group=4) == expected
