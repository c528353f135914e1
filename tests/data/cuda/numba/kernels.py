"""Writes the .ll files beside it. It needs numba-cuda and NVIDIA's NVVM, but no GPU."""

import math
from pathlib import Path

from numba import cuda, float32, int32
from numba.cuda import compiler


def row_norms(out, x):
    partial = cuda.shared.array(8, float32)
    row, lane = cuda.blockIdx.x, cuda.threadIdx.x
    total = float32(0)
    for column in range(lane, x.shape[1], 8):
        total += x[row, column] * x[row, column]
    partial[lane] = total
    cuda.syncthreads()
    if lane < 4:
        cuda.atomic.add(out, row, math.sqrt(partial[lane] + partial[-1 - lane]))


def warp_sums(out, x):
    value = x[cuda.grid(1)]
    odd = cuda.popc(cuda.ballot_sync(-1, value & 1 == 1))
    for step in (16, 8, 4, 2, 1):
        value = int32(value + cuda.shfl_down_sync(-1, value, step))
    if cuda.laneid == 0:
        out[cuda.threadIdx.x // 32] = value * 100 + odd


for kernel, types in (row_norms, (float32[::1], float32[:, :])), (warp_sums, (int32[::1],) * 2):
    library, _ = compiler._compile_pyfunc_with_fixup(
        kernel, types, device=False, cc=(8, 0), abi="numba"
    )
    Path(__file__).with_name(f"{kernel.__name__}.ll").write_text(library.get_llvm_str())
