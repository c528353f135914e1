"""The WGSL writer. `writer.write_wgsl` is the way in."""
