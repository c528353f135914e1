"""Translate between LLVM IR, SPIR-V and WGSL."""

__version__ = "0.1.0"
