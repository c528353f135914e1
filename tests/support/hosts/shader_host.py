"""A WebGPU host that knows a Vulkan program's resources and the reflection, and never reads WGSL.

It does what docs/reflection.md tells a user to do.
"""

from dataclasses import replace

import numpy as np

from referees import webgpu
from referees.pipelines import Buffer, Combined, Stage, TexelBuffer

PREFERRED = {"unfilterable-float": "float", "filtering": "non-filtering"}
ADDRESS_MODES = ["clamp-to-edge", "repeat", "mirror-repeat"]


def run(stack, translations, job, constants=None, view=0):
    """Run a Vulkan job on (result, input's entry point) for each stage; answer as Vulkan would."""
    stages, bindings, immediate = [], {}, 0
    for result, entry_name in translations:
        reflection = result.reflection
        assert reflection["version"] == 1
        (entry,) = [e for e in reflection["entryPoints"] if e["source"]["name"] == entry_name]
        overrides = {override["id"] for override in reflection["overrides"]}
        given = {key: value for key, value in (constants or {}).items() if key in overrides}
        stages.append(Stage(result.text, entry["name"], given))
        immediate = max(immediate, entry.get("immediateSize", 0))
        for position in entry["bindings"]:
            add_binding(bindings, reflection["bindings"][position])
    layout = {key: binding["layout"] for key, binding in bindings.items()}
    resources = {key: _resource(binding, job, view) for key, binding in bindings.items()}
    push = job.push.ljust(immediate, b"\0")[:immediate]
    answer = webgpu.run(stack, stages, replace(job, resources=resources, push=push), layout)
    sources = {key: binding["source"] for key, binding in bindings.items() if key in answer}
    places = {key: (source["set"], source["binding"]) for key, source in sources.items()}
    for key, source in sources.items():
        if "texels" in source:
            like = _descriptor(source, job).data
            texels = answer[key].tobytes()[source["texels"]["offset"] :][: like.nbytes]
            answer[key] = np.frombuffer(texels, like.dtype).reshape(like.shape)
    return {places.get(key, key): data for key, data in answer.items()}


def add_binding(bindings, binding):
    """Join a binding with what an earlier stage has in its place."""
    key = binding["group"], binding["binding"]
    earlier = bindings.get(key, binding)
    for field in ("kind", "set", "binding", "element"):
        assert earlier["source"].get(field) == binding["source"].get(field), (earlier, binding)
    bindings[key] = {**binding, "layout": _join(None, earlier["layout"], binding["layout"])}


def _join(key, first, second):
    if isinstance(first, dict):
        return {name: _join(name, first[name], second[name]) for name in first}
    if key == "visibility":
        return first | second
    if key == "minBindingSize":
        return max(first, second)
    if first != second:
        assert PREFERRED.get(first, first) == PREFERRED.get(second, second)
        return PREFERRED.get(first, first)
    return first


def _descriptor(source, job):
    resource = job.resources[source["set"], source["binding"]]
    return resource[source["element"]] if isinstance(resource, list) else resource


def _sampler_state(sampler):
    words = [*map(ADDRESS_MODES.index, sampler.modes), sampler.filter == "linear"]
    data = np.uint32(words).tobytes() + np.float32(sampler.levels).tobytes()
    return Buffer(np.frombuffer(data, "u1"), "uniform")


def _texels(image, texels, kind):
    assert texels["format"] == image.format
    depth, height, width = 1, 1, image.data.nbytes // texels["size"]
    if not isinstance(image, TexelBuffer):
        depth, height, width, _ = image.data.shape
    header = np.uint32([width, height, depth, width]).tobytes()[: texels["offset"]]
    data = header + image.data.tobytes()
    return Buffer(np.frombuffer(data + bytes(-len(data) % 4), "u1"), kind)


def _resource(binding, job, view):
    source, layout = binding["source"], binding["layout"]
    if source["kind"] == "push-constants":
        resource = Buffer(np.frombuffer(job.push, "u1"), "uniform")
    elif source["kind"] == "draw-parameters":
        resource = Buffer(np.int32([job.first_vertex, job.first_instance, 0, view]), "uniform")
    elif source["kind"] == "sampler-state":
        owner = _descriptor(source, job)
        resource = _sampler_state(owner.sampler if isinstance(owner, Combined) else owner)
    else:
        assert source["kind"] == "descriptor"
        resource = _descriptor(source, job)
    if "texels" in source:
        resource = _texels(resource, source["texels"], layout["buffer"]["type"])
    if isinstance(resource, Combined):
        resource = resource.sampler if "sampler" in layout else resource.texture
    if "viewDimension" in source:
        wanted = layout.get("texture") or layout["storageTexture"]
        return replace(resource, dimension=wanted["viewDimension"])
    if isinstance(resource, Buffer) and resource.data.nbytes < layout["buffer"]["minBindingSize"]:
        padded = resource.data.tobytes().ljust(layout["buffer"]["minBindingSize"], b"\0")
        return replace(resource, data=np.frombuffer(padded, "u1"))
    return resource
