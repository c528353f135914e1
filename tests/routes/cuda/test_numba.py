"""Numba's own IR, which is in NVIDIA's older dialect and not optimized."""

import numpy as np
import pytest

from hosts import cuda_host
from kernels.cuda_launches import FOLDER
from referees.launch import Buffer, Value, compare

pytestmark = pytest.mark.executes


def run(name, grid, block, runtime, *arrays):
    """The first array, afterwards. A view goes with the whole of its base."""
    arguments = []
    for array in arrays:
        numbers = [0, 0, array.size, array.itemsize, *array.shape, *array.strides]
        values = [Value(np.int64(number)) for number in numbers]
        arguments += [*values[:4], Buffer(array if array.base is None else array.base), *values[4:]]
    text = (FOLDER / "numba" / f"{name}.ll").read_text()
    return cuda_host.run(text, cuda_host.launch(name, grid, block, *arguments), runtime)[4]


def test_strides_shared_memory_and_atomics(some_runtime):
    x = np.random.default_rng(1).normal(size=(3, 32)).astype("f4")[:, ::2]
    squares = (x * x).reshape(3, 2, 8).sum(1)
    expected = np.sqrt(squares[:, :4] + squares[:, :3:-1]).sum(1)
    compare([run("row_norms", 3, 8, some_runtime, np.zeros(3, "f4"), x)], [expected], 1e-5)


def test_shuffles_and_votes(some_runtime):
    x = np.random.default_rng(2).integers(-99, 99, 64).astype("i4")
    expected = (x * 100 + x % 2).reshape(2, 32).sum(1)
    assert run("warp_sums", 1, 64, some_runtime, np.zeros(2, "i4"), x).tolist() == expected.tolist()
