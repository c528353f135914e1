"""SPIR-V in and out: binary to IR and back, and assembly to binary and back."""
