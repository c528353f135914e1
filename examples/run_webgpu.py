"""Translate mandelbrot.ll to WGSL and run it through wgpu, set up from the reflection.

Needs `pip install numpy wgpu`.
"""

import re
from pathlib import Path

import numpy as np
import wgpu

import spirula


def request_device(reflection):
    """wgpu-py spells limits with hyphens, and WebGPU with capitals."""
    limits = {
        re.sub("([A-Z])", r"-\1", name).lower(): value
        for name, value in reflection["limits"].items()
    }
    adapter = wgpu.gpu.request_adapter_sync()
    features = reflection["features"]
    return adapter.request_device_sync(required_features=features, required_limits=limits)


def overrides(entry, local_size, arguments):
    """What OpenCL learns at a launch, WebGPU needs for the pipeline."""
    sizes = zip(entry.get("workgroupSizeOverrides", []), local_size, strict=False)
    values = {id: size for ids, size in sizes for id in ids}
    values[entry.get("workDimOverride")] = len(local_size)
    for described, value in zip(entry["arguments"], arguments, strict=True):
        # The bytes of a `local` argument, or the flags of a sampler.
        values[described.get("override")] = value
    return {str(id): value for id, value in values.items() if id is not None}


def run(device, result, global_size, local_size, *arguments):
    """Run a module's first kernel. Its buffers are numpy arrays, which are updated in place.

    A value is a numpy scalar or array, and a `local` argument is its size in bytes.
    """
    entry = result.reflection["entryPoints"][0]
    layouts, entries, written = [], [], []
    for position in entry["bindings"]:
        binding = result.reflection["bindings"][position]
        source, kind = binding["source"], binding["layout"]["buffer"]["type"]
        if source["kind"] == "values":
            data = bytearray(source["size"])
            for described, value in zip(entry["arguments"], arguments, strict=True):
                if described["kind"] == "value":
                    start = described["offset"]
                    data[start : start + value.nbytes] = value.tobytes()
        else:
            data = arguments[source["argument"]]
        buffer = device.create_buffer_with_data(data=data, usage="STORAGE|UNIFORM|COPY_SRC")
        layouts.append({**binding["layout"], "buffer": {"type": kind}})
        entries.append({"binding": binding["binding"], "resource": {"buffer": buffer}})
        if kind == "storage":
            written.append((buffer, data))

    layout = device.create_bind_group_layout(entries=layouts)
    pipeline = device.create_compute_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
        compute={
            "module": device.create_shader_module(code=result.text),
            "entry_point": entry["name"],
            "constants": overrides(entry, local_size, arguments),
        },
    )
    encoder = device.create_command_encoder()
    commands = encoder.begin_compute_pass()
    commands.set_pipeline(pipeline)
    commands.set_bind_group(0, device.create_bind_group(layout=layout, entries=entries))
    commands.dispatch_workgroups(*(np.array(global_size) // local_size).tolist())
    commands.end()
    device.queue.submit([encoder.finish()])
    for buffer, array in written:
        data = device.queue.read_buffer(buffer)
        array[...] = np.frombuffer(data, array.dtype, array.size).reshape(array.shape)


result = spirula.translate(Path(__file__).with_name("mandelbrot.ll"), to="wgsl")
device = request_device(result.reflection)
pixels = np.zeros((40, 48, 4), np.uint8)
corner, pitch, limit = np.float32([-2.125, -1.25]), np.float32(1 / 16), np.int32(16)
run(device, result, (48, 40), (8, 8), pixels, corner, pitch, limit)
for row in pixels[::2, :, 0]:
    print("".join(" .:-=+*#"[shade // 32] for shade in row))
