"""LLVM IR, as text (`parser`) and as bitcode (`bitcode`).

Each reader knows only its syntax. What the input means is settled once, for both:

- `target`, `types` and `opaque_types` give types,
- `constants` gives constants,
- `operations`, `importer` and `atomics` give instructions,
- `symbols`, `kernels` and `metadata` give everything outside function bodies.
"""
