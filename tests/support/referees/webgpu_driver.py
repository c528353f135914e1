"""The part of `referees.webgpu` that runs in the worker. Dawn and wgpu have one Python API."""

import functools
import os
import re

import numpy as np

from referees import vulkan
from referees.outcomes import Rejected
from referees.pipelines import Buffer, Draw, Sampler, Texture, is_written

wgpu = vulkan.import_binding(os.environ["SPIRULA_WEBGPU"])

# Only what a browser can offer. wgpu has its own names for subgroups, formats and immediates.
FEATURES = {
    "clip-distances",
    "core-features-and-limits",
    "dual-source-blending",
    "float32-filterable",
    "immediates",
    "primitive-index",
    "shader-f16",
    "subgroups",
    "subgroup",
    "texture-adapter-specific-format-features",
    "texture-format16bit-norm",
}
_MORE_FORMATS = ["texture-adapter-specific-format-features", "texture-format16bit-norm"]
NATIVE_NAMES = {
    "subgroups": ["subgroups", "subgroup"],
    "texture-formats-tier1": ["texture-formats-tier1", *_MORE_FORMATS],
    "texture-formats-tier2": ["texture-formats-tier2", *_MORE_FORMATS],
}
VERTEX_FORMATS = {"float32": "float32", "uint32": "uint32", "int32": "sint32"}
SAMPLE_TYPES = {"uint16": "depth", "uint32": "uint", "int32": "sint"}


@functools.cache
def _instance():
    if wgpu.__name__ == "wgpu":
        from wgpu.backends.wgpu_native.extras import set_instance_extras

        set_instance_extras(backends=["Vulkan"])
    return wgpu.gpu


@functools.cache
def start():
    """Return the device that has all that the adapter has."""
    adapter = _instance().request_adapter_sync()
    return adapter.request_device_sync(required_features=sorted(FEATURES & adapter.features))


@functools.lru_cache(8)
def _device(features, limits):
    """Return a device as a browser gives it. Left alone, this API would raise every limit."""
    adapter = _instance().request_adapter_sync()
    wanted = {name for feature in features for name in NATIVE_NAMES.get(feature, [feature])}
    wanted = (wanted | {"core-features-and-limits"}) & adapter.features
    limits = {_snake(key).replace("_", "-"): value for key, value in limits}
    lacking = [each for each in features if not wanted & set(NATIVE_NAMES.get(each, [each]))]
    lacking += [key for key, value in limits.items() if value > adapter.limits[key]]
    if lacking:
        return None, lacking
    return adapter.request_device_sync(required_features=sorted(wanted), required_limits=limits), []


def _compile(source, device=None):
    if wgpu.__name__ == "wgpu" and isinstance(source, str):
        source = source.replace("enable subgroups;", "")  # naga has them without, and not with.
    return (device or start()).create_shader_module(code=source)


def build(stages, layout, features, limits, state):
    device, lacking = _device(tuple(features), tuple(sorted(limits.items())))
    if lacking:
        return lacking
    try:
        groups = [[] for _ in range(1 + max((group for group, _ in layout), default=-1))]
        for (group, _), entry in layout.items():
            groups[group].append(_snake_case(entry))
        layouts = [device.create_bind_group_layout(entries=entries) for entries in groups]
        whole = device.create_pipeline_layout(bind_group_layouts=layouts)
        parts = {name: _stage(stage, device) for name, stage in stages.items()}
        if "compute" in parts:
            device.create_compute_pipeline(layout=whole, **parts)
        else:
            parts = {name: parts.get(name, {}) | extra for name, extra in state.items()}
            device.create_render_pipeline(layout=whole, **parts)
    except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
        raise Rejected(f"{wgpu.__name__}: {error}") from None
    return []


def complaints(sources):
    return [_complaint(source) for source in sources]


def _complaint(source):
    try:
        _compile(source)
    except wgpu.GPUError as error:
        return str(error).strip()
    return None


def run(stages, job, layout):
    try:
        return _Run(job, layout).answer(stages)
    except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
        raise Rejected(f"{wgpu.__name__}: {error}") from None


def _default_entry(resource, job):
    visibility = 4 if not isinstance(job, Draw) else 2 if is_written(resource) else 3
    match resource:
        case Buffer(kind=kind):
            entry = {"buffer": {"type": kind}}
        case Sampler(compare=compare):
            entry = {"sampler": {"type": "comparison" if compare else "filtering"}}
        case Texture(kind="storage", dimension=dimension, format=format):
            entry = {"storageTexture": {"format": format, "viewDimension": dimension}}
        case Texture(data=data, dimension=dimension):
            sample_type = SAMPLE_TYPES.get(data.dtype.name, "float")
            entry = {"texture": {"sampleType": sample_type, "viewDimension": dimension}}
    return {"visibility": visibility, **entry}


def _snake(name):
    return re.sub("([A-Z])", r"_\1", name).lower()


def _snake_case(entry):
    if not isinstance(entry, dict):
        return entry
    return {_snake(key): _snake_case(value) for key, value in entry.items()}


def _stage(stage, device=None):
    constants = {str(key): float(value) for key, value in stage.constants.items()}
    module = _compile(stage.code, device)
    return {"module": module, "entry_point": stage.entry, "constants": constants}


class _Run:
    def __init__(self, job, layout):
        self.device = start()
        self.job = job
        self.objects = {each: self._upload(each) for each in set(job.resources.values())}
        self.targets = {}
        if layout is None:
            layout = {key: _default_entry(each, job) for key, each in job.resources.items()}
        count = 1 + max((group for group, _ in layout), default=-1)
        pairs = [self._group(index, layout) for index in range(count)]
        self.layout = self.device.create_pipeline_layout(
            bind_group_layouts=[a for a, _ in pairs], immediate_size=len(job.push)
        )
        self.groups = [group for _, group in pairs]

    def answer(self, stages):
        encoder = self.device.create_command_encoder()
        (self._draw if isinstance(self.job, Draw) else self._dispatch)(encoder, *stages)
        self.device.queue.submit([encoder.finish()])
        written = {key: each for key, each in self.job.resources.items() if is_written(each)}
        answer = {
            key: self._download(self.objects[each], each.data) for key, each in written.items()
        }
        for key, texture in self.targets.items():
            like = np.empty((1, texture.height, texture.width, 1 if key == "depth" else 4), "f4")
            answer[key] = self._download(texture, like)[0]
        return answer

    def _upload(self, resource):
        match resource:
            case Buffer(data):
                usage = "STORAGE|UNIFORM|COPY_SRC"
                return self.device.create_buffer_with_data(data=data.tobytes(), usage=usage)
            case Sampler(filter, _, compare, (low, high)):
                filters = {f"{name}_filter": filter for name in ("mag", "min", "mipmap")}
                modes = {f"address_mode_{a}": m for a, m in zip("uvw", resource.modes, strict=True)}
                levels = {"lod_min_clamp": low, "lod_max_clamp": high}
                return self.device.create_sampler(**filters, **modes, **levels, compare=compare)
        return self._upload_texture(resource)

    def _upload_texture(self, resource):
        binding = "STORAGE_BINDING" if is_written(resource) else "TEXTURE_BINDING"
        texture = self.device.create_texture(
            size=resource.data.shape[2::-1],
            mip_level_count=len(resource.levels),
            dimension=resource.dimension if resource.dimension in ("1d", "3d") else "2d",
            format=resource.format,
            usage=f"{binding}|COPY_SRC|COPY_DST",
        )
        for level, data in enumerate(resource.levels):
            rows = {"bytes_per_row": data[0, 0].nbytes, "rows_per_image": data.shape[1]}
            place = {"texture": texture, "mip_level": level}
            self.device.queue.write_texture(place, data.tobytes(), rows, data.shape[2::-1])
        return texture

    def _download(self, source, like):
        if isinstance(source, wgpu.GPUBuffer):
            data = self.device.queue.read_buffer(source)[: like.nbytes]
        else:
            rows = {"bytes_per_row": like[0, 0].nbytes, "rows_per_image": like.shape[1]}
            data = self.device.queue.read_texture({"texture": source}, rows, source.size)
        return np.frombuffer(bytes(data), like.dtype).reshape(like.shape)

    def _group(self, index, layout):
        bindings = [binding for group, binding in layout if group == index]
        entries = [{**_snake_case(layout[index, each]), "binding": each} for each in bindings]
        group_layout = self.device.create_bind_group_layout(entries=entries)
        entries = [{"binding": each, "resource": self._bound(index, each)} for each in bindings]
        return group_layout, self.device.create_bind_group(layout=group_layout, entries=entries)

    def _bound(self, *key):
        resource = self.job.resources[key]
        made = self.objects[resource]
        if isinstance(resource, Buffer):
            return {"buffer": made, "offset": 0, "size": made.size}
        if isinstance(resource, Texture):
            return made.create_view(dimension=resource.dimension)
        return made

    def _bind(self, commands, pipeline):
        commands.set_pipeline(pipeline)
        for index, group in enumerate(self.groups):
            commands.set_bind_group(index, group)
        if self.job.push:
            commands.set_immediates(0, self.job.push, 0, len(self.job.push))

    def _dispatch(self, encoder, compute):
        pipeline = self.device.create_compute_pipeline(layout=self.layout, compute=_stage(compute))
        commands = encoder.begin_compute_pass()
        self._bind(commands, pipeline)
        commands.dispatch_workgroups(*self.job.groups)
        commands.end()

    def _target(self, key, format):
        size, usage = (self.job.size, self.job.size, 1), "RENDER_ATTACHMENT|COPY_SRC"
        self.targets[key] = self.device.create_texture(size=size, format=format, usage=usage)
        return self.targets[key].create_view()

    def _draw(self, encoder, vertex, fragment):
        job = self.job
        pipeline = self._render_pipeline(vertex, fragment)
        clear = {"load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 0)}
        colors = [{"view": self._target(at, "rgba32float"), **clear} for at in range(job.targets)]
        depth = None
        if job.depth:
            depth = {"view": self._target("depth", "depth32float"), "depth_clear_value": 1.0}
            depth |= {"depth_load_op": "clear", "depth_store_op": "store"}
        commands = encoder.begin_render_pass(
            color_attachments=colors, depth_stencil_attachment=depth
        )
        self._bind(commands, pipeline)
        for slot, data in enumerate(job.attributes.values()):
            buffer = self.device.create_buffer_with_data(data=data.tobytes(), usage="VERTEX")
            commands.set_vertex_buffer(slot, buffer)
        commands.draw(job.vertices, job.instances, job.first_vertex, job.first_instance)
        commands.end()

    def _render_pipeline(self, vertex, fragment):
        buffers = []
        for location, data in self.job.attributes.items():
            format = f"{VERTEX_FORMATS[data.dtype.name]}x{data.shape[1]}".removesuffix("x1")
            attribute = {"format": format, "offset": 0, "shader_location": location}
            buffers.append({"array_stride": data[0].nbytes, "attributes": [attribute]})
        depth = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"}
        targets = [{"format": "rgba32float"}] * self.job.targets
        return self.device.create_render_pipeline(
            layout=self.layout,
            vertex={**_stage(vertex), "buffers": buffers},
            fragment={**_stage(fragment), "targets": targets},
            primitive={"topology": self.job.topology, "front_face": "ccw"},
            depth_stencil=depth if self.job.depth else None,
        )
