"""Writing LLVM IR, as text (`text`) and as bitcode (`bitcode`).

Each writer knows only its syntax. What the output means is settled once, for both, by `exporter`.
"""
