"""Realistic kernels give what their source gives on the host."""

from functools import cache

import pytest

from hosts import cuda_host
from kernels.cuda_launches import FOLDER, LAUNCHES
from referees import cuda
from referees.launch import compare

KERNELS = [(file, at) for file, launches in LAUNCHES.items() for at in range(len(launches))]


@cache
def expected(file):
    return cuda.run_all((FOLDER / f"{file}.cu").read_text(), LAUNCHES[file])


@pytest.mark.executes
@pytest.mark.parametrize(("file", "at"), KERNELS, ids=[LAUNCHES[f][at].entry for f, at in KERNELS])
def test_kernel(file, at, long_run):
    """Each has one runtime, or in a long run all of them, and a second clang."""
    source, launch = (FOLDER / f"{file}.cu").read_text(), LAUNCHES[file][at]
    own = cuda_host.RUNTIMES[KERNELS.index((file, at)) % 3]
    runs = [(runtime, 22) for runtime in cuda_host.RUNTIMES] + [(own, 19)]
    for runtime, clang in runs if long_run else [(own, 22)]:
        answer = cuda_host.run(source, launch, runtime, clang=clang)
        compare(answer, expected(file)[at], launch.tolerance)
