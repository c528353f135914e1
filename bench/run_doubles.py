"""Time doubles in software on lavapipe, beside the processor's own.

python bench/run_doubles.py [--runs N]
"""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import numpy as np
from run_kernels import SHADERS, least_times

import spirula
from referees import tools, vulkan
from referees.pipelines import Buffer, Dispatch, Stage

GROUP = 64
# The type and the count of the numbers in each buffer.
WORK = {
    "attraction": ("f8", 1 << 13),
    "smoothing": ("f8", 1 << 18),
    "library": ("f8", 1 << 17),
    "literals": ("f4", 1 << 20),
}
# The first is the measure of the others.
FORMS = {
    "`--feature float64`": {"features": ["float64"]},
    "Software": {},
    "Software, `--feature int64`": {"features": ["int64"]},
    "`--accept doubles-as-floats`": {"accept": ["doubles-as-floats"]},
}


def stages(bitcode, name):
    for options in FORMS.values():
        result = spirula.translate(bitcode, "vulkan", entry=name, local_size=(GROUP,), **options)
        tools.spirv_val(result.data, "vulkan1.1")
        yield Stage(result.data, name)


def dispatch(name):
    type, count = WORK[name]
    given = np.random.RandomState(0).uniform(0, 1, count).astype(type)
    buffers = [
        Buffer(given),
        Buffer(given * 0),
        Buffer(np.array([count, 0, 0, 0], "u4"), "uniform"),
    ]
    return Dispatch({(0, at): each for at, each in enumerate(buffers)}, (count // GROUP, 1, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    os.environ.update(vulkan.environment("vulkan"))
    bitcode = tools.clang(22, (SHADERS / "doubles.cl").read_text(), ["-O2"], bitcode=True)
    native, *others = FORMS
    print(f"| Kernel | {native}, ms | {' | '.join(others)} |\n|---|{'--:|' * len(FORMS)}")
    for name in WORK:
        first, *rest = least_times(stages(bitcode, name), dispatch(name), runs)
        ratios = " | ".join(f"{taken / first:.1f}x" for taken in rest)
        print(f"| `{name}` | {first * 1000:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
