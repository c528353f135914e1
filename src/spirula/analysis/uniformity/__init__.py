"""WGSL's uniformity analysis: which values and places are alike for all invocations."""
