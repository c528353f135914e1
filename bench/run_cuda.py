"""Time a CUDA matrix product on wgpu and lavapipe, beside WGSL that was written for the same work.

python bench/run_cuda.py [--runs N]
"""

import argparse
import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import numpy as np
from run_kernels import SHADERS

import spirula
from clangs import clang_at
from referees import webgpu

SIZE, TILE = 384, 16


def least_time(device, text, runs):
    """The least CPU time of a dispatch. A first one, which is not timed, compiles it."""
    a, b = np.random.RandomState(0).uniform(0, 1, (2, SIZE, SIZE)).astype("f4")
    buffers = [
        device.create_buffer_with_data(data=data, usage="STORAGE|UNIFORM|COPY_SRC")
        for data in (a, b, np.zeros_like(a), np.full(4, SIZE, "u4"))
    ]
    stage = {"module": device.create_shader_module(code=text), "entry_point": "matrix_product"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    entries = [{"binding": at, "resource": {"buffer": each}} for at, each in enumerate(buffers)]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    times = []
    for _ in range(1 + runs):
        began = time.process_time()
        encoder = device.create_command_encoder()
        work = encoder.begin_compute_pass()
        work.set_pipeline(pipeline)
        work.set_bind_group(0, group)
        work.dispatch_workgroups(SIZE // TILE, SIZE // TILE)
        work.end()
        device.queue.submit([encoder.finish()])
        product = device.queue.read_buffer(buffers[2])
        times.append(time.process_time() - began)
    np.testing.assert_allclose(np.frombuffer(product, "f4"), (a @ b).ravel(), rtol=1e-4)
    return min(times[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    os.environ.update(webgpu.environment("wgpu"))
    from referees.webgpu_driver import start

    source = SHADERS / "matrix_product.cu"
    translated = spirula.translate(source, "wgsl", clang=clang_at(22), local_size=[TILE, TILE])
    ours = least_time(start(), translated.text, runs)
    theirs = least_time(start(), source.with_suffix(".wgsl").read_text(), runs)
    print("| Kernel | Translated, ms | WGSL, ms | Ratio |\n|---|--:|--:|--:|")
    print(f"| `matrix_product` | {ours * 1000:.0f} | {theirs * 1000:.0f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
