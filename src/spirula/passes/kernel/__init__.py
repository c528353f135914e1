"""Passes that tighten what LLVM allows into what Kernel SPIR-V allows."""
