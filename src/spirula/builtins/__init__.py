"""What OpenCL's builtins and LLVM's intrinsics are called, and which instructions they are.

The tables hold no code, so that each direction of translation can index the same rows.
"""
