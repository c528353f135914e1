"""`spirula-llvm-spirv`, which takes llvm-spirv's flags."""
