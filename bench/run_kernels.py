"""Time translated kernels on lavapipe, beside GLSL that was written for the same work.

python bench/run_kernels.py [--runs N] [--level=-O2] [--clang 22] [KERNEL ...]
"""

import argparse
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import numpy as np

import spirula
from referees import tools, vulkan
from referees.pipelines import Buffer, Dispatch, Stage, compare

SHADERS = Path(__file__).with_name("shaders")
# The workgroup size, the number of groups, the words in each buffer, the argument `n`, and the type
# of a word.
WORK = {
    "matrix_product": ((16, 16), (24, 24, 1), [384 * 384] * 3, 384, "f4"),
    "reduction": ((128,), (1024, 1, 1), [1 << 23, 1024], 1 << 23, "f4"),
    "stencil": ((16, 16), (96, 96, 1), [1536 * 1536] * 2, 1536, "f4"),
    "tint": ((128,), (1 << 15, 1, 1), [1 << 22] * 2, 1 << 22, "u4"),
    "hash64": ((128,), (2048, 1, 1), [1 << 19] * 2, 64, "u4"),
    "checksum": ((128,), (256, 1, 1), [1 << 20, 1 << 15], 32, "u4"),
}


def modules(name, options):
    """The translated kernel and the shader, which has the kernel's bindings."""
    bitcode = tools.clang(
        options.clang, (SHADERS / f"{name}.cl").read_text(), [options.level], bitcode=True
    )
    translated = spirula.translate(bitcode, to="vulkan", local_size=WORK[name][0]).data
    tools.spirv_val(translated, "vulkan1.1")
    direct = tools.glslang((SHADERS / f"{name}.comp").read_text())
    return Stage(translated, name), Stage(direct)


def dispatch(name):
    _, groups, counts, n, word = WORK[name]
    chance = np.random.RandomState(0)
    end = 1 if word == "f4" else 1 << 32
    buffers = [Buffer(chance.uniform(0, end, count).astype(word)) for count in counts]
    buffers.append(Buffer(np.array([n, 0, 0, 0], "u4"), "uniform"))
    return Dispatch({(0, binding): each for binding, each in enumerate(buffers)}, groups)


def least_times(stages, job, count):
    """The least CPU time of each. A first run, which is not timed, compiles and checks them."""
    from referees.vulkan_driver import Run
    from referees.vulkan_memory import Memory

    with ExitStack() as stack:
        runs, answers = [], []
        for stage in stages:
            runs.append(Run(stack.enter_context(Memory()), job))
            answers.append(runs[-1].answer([stage]))
            compare(answers[-1], answers[0], tolerance=1e-4)
        times = [[] for _ in runs]
        for _ in range(count):
            for run, taken in zip(runs, times, strict=True):
                start = time.process_time()
                run.memory.repeat()
                taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--level", default="-O2")
    parser.add_argument("--clang", type=int, default=22, choices=tools.CLANGS)
    parser.add_argument("kernels", nargs="*", default=list(WORK))
    options = parser.parse_args()
    os.environ.update(vulkan.environment("vulkan"))
    print("| Kernel | Translated, ms | GLSL, ms | Ratio |\n|---|---|---|---|")
    for name in options.kernels:
        ours, theirs = least_times(modules(name, options), dispatch(name), options.runs)
        print(f"| `{name}` | {ours * 1000:.0f} | {theirs * 1000:.0f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
