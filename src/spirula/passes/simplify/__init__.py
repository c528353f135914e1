"""Simplification of a shader's values, which leaves its blocks and branches as they are.

`sweep` visits each instruction once, after its operands. It tries the rules of `integers` and
`composites`, then asks `numbering` for an equal value, and at the end drops what is dead.

Floats are only moved and shared, never computed with: `passes/floats` counts on that. Nothing that
touches memory or depends on other invocations is moved or shared.
"""
