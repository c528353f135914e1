"""What the builtins of OpenCL, CUDA, LLVM and WebGPU are called, and which instructions they are.

The tables hold no code, so that each direction of translation can index the same rows.
"""
