"""The intermediate representation: SPIR-V's instructions, in a graph or in a tree."""
