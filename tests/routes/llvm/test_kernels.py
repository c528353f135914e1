"""Realistic kernels, from three producers of SPIR-V, come back and compute the same."""

import pytest

from kernels import KERNELS
from referees import tools
from referees.launch import compare
from referees.outcomes import Failure
from routes.llvm.support import (
    SPELLINGS,
    UNOPTIMIZED,
    assert_same_flow,
    back,
    imported,
    run_onward,
    there,
)

pytestmark = pytest.mark.executes

BUILDS = [
    (producer, level) for level in ("-O2", "-O0") for producer in ("spirula", "llvm-spirv", "clang")
]
QUICK = [
    ("histogram", "spirula", "-O2", "cl1.2"),
    ("compaction", "llvm-spirv", "-O2", "cl2.0"),
    ("fir_filter", "clang", "-O0", "spirv"),
]


def pytest_generate_tests(metafunc):
    """Each kernel is run twice in each spelling."""
    builds = [
        (name, *build, SPELLINGS[(index + place + place // 3) % 3])
        for index, name in enumerate(KERNELS)
        for place, build in enumerate(BUILDS)
    ]
    chosen = builds if metafunc.config.getoption("--long") else QUICK
    metafunc.parametrize(("name", "producer", "level", "spelling"), chosen)


def from_a_peer(kernel, producer, level):
    """The peer's module, or None if it writes no valid one."""
    try:
        if producer == "clang":
            module = tools.clang_spirv(kernel.source, [kernel.standard, level])
        else:
            module = tools.llvm_spirv(kernel.compile(19, level, bitcode=True))
        tools.spirv_val(module)
    except Failure:
        return None
    return module


def from_spirula(kernel, level):
    """Every block has a name, and every loop is closed."""
    command = [tools.program("llvm22", "opt"), "-passes=lcssa,instnamer"]
    return there(tools.run(command, kernel.compile(22, level, bitcode=True)))


def test_comes_back_and_computes_the_same(name, producer, level, spelling, record_property):
    """Where a peer fails, spirula's module takes the place of the peer's."""
    kernel = KERNELS[name]
    module = None if producer == "spirula" else from_a_peer(kernel, producer, level)
    is_ours = module is None
    record_property("producer", "spirula" if is_ours else producer)
    module = module or from_spirula(kernel, level)
    result = back(module, spelling)
    if is_ours:
        assert_same_flow(module, result.text)
    assert set(imported(there(result.data))) <= set(imported(module))
    # Unless it optimizes, PoCL fails on n_body's SPIR-V, also before the way back.
    # It also leaves `get_global_id` undefined in the `noinline` body that clang -O0 gives a kernel,
    # and does the same after llvm-spirv's own way back.
    must_optimize = name == "n_body" or (producer, level) == ("clang", "-O0")
    answer = run_onward(result, kernel.launch, [] if must_optimize else UNOPTIMIZED)
    compare(answer, kernel.expected, kernel.launch.tolerance)
