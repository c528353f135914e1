"""Run softmax.cu on any GPU, and compare it with NumPy.

Needs `pip install "spirula[run,clang]"`, and no CUDA.
"""

from pathlib import Path

import numpy as np

import spirula

x = np.random.default_rng(0).normal(size=(64, 1000)).astype(np.float32)
out = np.empty_like(x)
program = spirula.Program(Path(__file__).with_name("softmax.cu"))
program["softmax"](out, x, x.shape[1], grid=len(x), block=256, shared=4 * 8)

expected = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
print("It agrees with NumPy:", np.allclose(out, expected))
