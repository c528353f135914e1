"""The WGSL writer. `writer.write_wgsl` is the way in, and each row imports only those above it:

- `terms`, `literals`, `names`, `needs`, `helpers`, `refusals`, `usage`: text and facts,
- `context`, `types`, `unit`: what stands outside functions,
- `body`: the lines of one function,
- `composites`, `memory`, `operators`, `builtins`, `subgroups`, `synchronization`, `textures`:
  a family of instructions each,
- `expressions`: the way from an instruction to its family,
- `overrides`, `statements`, `writer`.
"""
