"""Each file of cases/cuda leaves the words that its comments expect."""

import re

import numpy as np
import pytest

import spirula
from hosts import cuda_host
from referees import CHECKOUT, cuda
from referees.launch import Buffer, Local
from referees.outcomes import Rejected, Wrong

CASES = sorted((CHECKOUT / "tests" / "data" / "cases" / "cuda").iterdir())
pytestmark = pytest.mark.executes


def read_case(path):
    """Its text, its launch, and the expected words."""
    text = path.read_text()
    notes = dict(re.findall(r"^// (\w+): ([\d ]+)$", text, re.MULTILINE))
    notes = {key: list(map(int, words.split())) for key, words in notes.items()}
    arguments = [Buffer(np.uint32(notes["input"])), *map(Local, notes.get("shared", []))]
    sizes = notes.get("grid", 1), notes.get("block", 4)
    return text, cuda_host.launch("main_kernel", *sizes, *arguments), notes["expect"]


@pytest.mark.parametrize("runtime", ["opencl", "vulkan", "dawn"])
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, runtime):
    text, launch, expected = read_case(path)
    if runtime == "dawn" and "64-bit atomicAdd" in text:
        with pytest.raises(spirula.Unsupported, match="atomic operation on 64 bits"):
            cuda_host.run(text, launch, runtime)
    else:
        assert cuda_host.run(text, launch, runtime)[0].tolist() == expected


def test_the_referee_agrees_with_the_cases(long_run):
    for path in CASES if long_run else CASES[-1:]:
        text, launch, expected = read_case(path)
        assert cuda.run(text, launch)[0].tolist() == expected, path.name


def test_the_referee_finds_a_race_and_a_deadlock():
    source = """
    __global__ void race(int *a) { a[threadIdx.x] = a[1 - threadIdx.x] + 1; }
    __global__ void stuck(int *a) { if (threadIdx.x) __syncwarp(); else __syncthreads(); }
    """
    for entry, failure in ("race", Wrong), ("stuck", Rejected):
        with pytest.raises(failure, match=r"order of threads|never comes"):
            cuda.run(source, cuda_host.launch(entry, 1, 2, Buffer(np.int32([0, 0]))))
