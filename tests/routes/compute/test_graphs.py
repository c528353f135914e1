"""Generated graphs, with and without barriers, compute on Vulkan and WebGPU what a model does."""

import numpy as np
import pytest

from generators import barrier_graphs, graphs
from hosts import kernel_host
from referees import tools
from referees.launch import Buffer, Launch, Value

pytestmark = pytest.mark.executes

# lavapipe's time grows faster than the size of a shader.
BATCH = 10
BARRIER_BATCH = 10


def pytest_generate_tests(metafunc):
    is_long = metafunc.config.getoption("--long")
    if "batch" in metafunc.fixturenames:
        metafunc.parametrize("batch", range((2000 if is_long else 30) // BATCH))
    if "barrier_batch" in metafunc.fixturenames:
        metafunc.parametrize("barrier_batch", range((400 if is_long else 10) // BARRIER_BATCH))


def wrong(programs, words, expected):
    pairs = enumerate(zip(words, expected, strict=True))
    return {programs[at // graphs.LANES].name for at, (got, wanted) in pairs if got != wanted}


def test_any_graph(batch):
    seeds = range(batch * BATCH, (batch + 1) * BATCH)
    programs = [graphs.generate(seed, irreducible=seed % 3 == 0) for seed in seeds]
    text, given = graphs.module(programs), graphs.inputs(programs)
    for runtime in ("vulkan", "wgpu" if batch % 2 else "dawn"):
        words = kernel_host.run_words(text, given, runtime, group=graphs.LANES)
        assert not wrong(programs, words, graphs.results(programs)), runtime


def test_barriers_in_uniform_blocks(barrier_batch):
    seeds = range(barrier_batch * BARRIER_BATCH, (barrier_batch + 1) * BARRIER_BATCH)
    programs = [barrier_graphs.generate(seed) for seed in seeds]
    # Without optimisation, the graph that arrives is the one that was generated.
    text = tools.clang(22, barrier_graphs.source(programs), ["-O0", "-cl-std=CL1.2"])
    size, seed = (graphs.LANES,), Value(np.uint32(barrier_graphs.SEED))
    for runtime in ("dawn", "vulkan"):
        result = kernel_host.translate(text, runtime)
        assert not result.warnings
        for program in programs:
            launch = Launch(
                program.name, size, size, [Buffer(np.array(program.inputs, "u4")), seed]
            )
            words = kernel_host.execute(result, launch, runtime)[0].tolist()
            assert words == program.results, (program.name, runtime)
