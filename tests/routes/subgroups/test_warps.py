"""CUDA's warps on every target, held against the referee that runs CUDA on the host."""

import pytest

from generators.warps import Program, source_of
from hosts import cuda_host, kernel_host
from referees import cuda, opencl, webgpu
from referees.launch import Buffer

BATCH = 4


def pytest_generate_tests(metafunc):
    if "first_seed" in metafunc.fixturenames:
        count = 500 if metafunc.config.getoption("--long") else BATCH
        metafunc.parametrize("first_seed", range(0, count, BATCH))


def run_all(source, launches, runtime):
    result = cuda_host.translate(source, runtime)
    if runtime == "opencl":
        return opencl.run_all(result.data, launches)
    return [kernel_host.execute(result, launch, runtime) for launch in launches]


def check(source, launches, runtimes):
    expected = cuda.run_all(source, launches)
    for runtime in runtimes:
        answers = run_all(source, launches, runtime)
        for launch, found, wanted in zip(launches, answers, expected, strict=True):
            assert found[0].tolist() == wanted[0].tolist(), (launch.entry, runtime)


@pytest.mark.executes
def test_generated(first_seed):
    programs = [Program(first_seed + at) for at in range(BATCH)]
    launches = [cuda_host.launch(p.name, 2, p.block, Buffer(p.words)) for p in programs]
    check(
        source_of(programs), launches, ["opencl", "vulkan", webgpu.STACKS[first_seed // BATCH % 2]]
    )
