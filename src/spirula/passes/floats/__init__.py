"""IEEE's results from drivers that treat floats as real numbers.

Vulkan and WGSL let a driver cancel `(x + c) - c`, fold `x * 0` and combine constants. `algebra`
shows a function as such a driver sees it, in `nodes`; `hazards` finds what it could rewrite, and
`guards` passes those operands through an operation that it cannot see through.
"""
