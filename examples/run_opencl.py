"""Translate collatz.ll to SPIR-V and run it through pyopencl.

Needs `pip install numpy pyopencl`, and an OpenCL driver that takes SPIR-V, such as PoCL.
"""

from pathlib import Path

import numpy as np
import pyopencl as cl

import spirula

module = spirula.translate(Path(__file__).with_name("collatz.ll"), to="opencl").data

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, module).build()

numbers = np.array([1, 6, 7, 27, 97], np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
program.collatz(queue, numbers.shape, None, buffer)

steps = np.empty_like(numbers)
cl.enqueue_copy(queue, steps, buffer)
for number, count in zip(numbers, steps, strict=True):
    print(f"{number} reaches 1 in {count} steps")
