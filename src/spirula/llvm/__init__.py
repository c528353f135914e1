"""LLVM IR in and out. `vocabulary` and `debug_schema` hold what both directions share."""
