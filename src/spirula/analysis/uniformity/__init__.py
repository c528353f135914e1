"""WGSL's uniformity analysis: which values and program points are alike for all invocations."""
