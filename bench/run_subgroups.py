"""Time emulated sub-groups and CUDA's warps on lavapipe, beside its own sub-groups.

python bench/run_subgroups.py [--runs N]
"""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import numpy as np
from run_kernels import SHADERS, least_times

import spirula
from clangs import clang_at
from referees import tools, vulkan
from referees.pipelines import Buffer, Dispatch, Stage

# lavapipe has no more lanes than this.
LANES = 16
GROUP, ROWS, ROW = 128, 1 << 14, 256
KERNELS = ["row_sums", "guarded_row_sums", "shuffles", "divergent_sums"]


def native_and_emulated(file, name, size):
    for features in (["subgroups"], []):
        options = {"local_size": [GROUP], "features": features, "sub_group_size": size}
        result = spirula.translate(
            SHADERS / file, "vulkan", entry=name, clang=clang_at(22), **options
        )
        assert bool(result.reflection["features"]) == bool(features)
        tools.spirv_val(result.data, "vulkan1.1")
        yield Stage(result.data, name)


def dispatch():
    values = np.random.RandomState(0).uniform(0, 1, ROWS * ROW).astype("f4")
    count = Buffer(np.array([ROWS, 0, 0, 0], "u4"), "uniform")
    buffers = {(0, 0): Buffer(values), (0, 1): Buffer(np.zeros(ROWS, "f4")), (0, 2): count}
    return Dispatch(buffers, (ROWS * LANES // GROUP, 1, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    os.environ.update(vulkan.environment("vulkan", LANES))
    job = dispatch()
    print("| Kernel | Native, ms | Emulated |\n|---|--:|--:|")
    for name in KERNELS:
        native, emulated = least_times(native_and_emulated("subgroups.cl", name, LANES), job, runs)
        print(f"| `{name}` | {native * 1000:.1f} | {emulated / native:.1f}x |", flush=True)
    text = (SHADERS / "warp_reduction.comp").read_text()
    shader = Stage(tools.glslang(text, flags=["--target-env", "vulkan1.1"]))
    translated = native_and_emulated("warp_reduction.cu", "warp_reduction", 32)
    direct, *others = least_times([shader, *translated], job, runs)
    print("\n| CUDA | GLSL, ms | Native | Emulated |\n|---|--:|--:|--:|")
    ratios = " | ".join(f"{taken / direct:.2f}x" for taken in others)
    print(f"| `warp_reduction` | {direct * 1000:.1f} | {ratios} |")


if __name__ == "__main__":
    main()
