"""The WGSL writer. `writer.write_wgsl` is the way in, and each row imports only those above it:

- `terms`, `literals`, `names`, `needs`, `helpers`, `refusals`, `syntax`: text and facts,
- `values`, `choices`, `wholes`, `usage`, `coalescing`: what is known of a function beforehand,
- `context`, `types`, `unit`: what stands outside functions,
- `body`: the statements of one function,
- `composites`, `memory`, `variables`, `operators`, `builtins`, `subgroups`, `synchronization`,
  `textures`: a family of instructions each,
- `expressions`: the way from an instruction to its family,
- `overrides`, `rotation`, `statements`, `shapes`, `writer`.
"""
