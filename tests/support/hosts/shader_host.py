"""A WebGPU host that knows a Vulkan program's resources and the reflection, and never reads WGSL.

It does what docs/reflection.md tells a user to do.
"""

from dataclasses import replace

import numpy as np

from referees import webgpu
from referees.pipelines import Buffer, Combined, Stage

PREFERRED = {"unfilterable-float": "float", "filtering": "non-filtering"}


def run(stack, translations, job, constants=None):
    """Run a Vulkan job on (result, input's entry point) for each stage; answer as Vulkan would."""
    stages, bindings = [], {}
    for result, entry_name in translations:
        reflection = result.reflection
        assert reflection["version"] == 1
        (entry,) = [e for e in reflection["entryPoints"] if e["source"]["name"] == entry_name]
        overrides = {override["id"] for override in reflection["overrides"]}
        given = {key: value for key, value in (constants or {}).items() if key in overrides}
        stages.append(Stage(result.text, entry["name"], given))
        for position in entry["bindings"]:
            add_binding(bindings, reflection["bindings"][position])
    layout = {key: binding["layout"] for key, binding in bindings.items()}
    resources = {key: _resource(binding, job) for key, binding in bindings.items()}
    answer = webgpu.run(stack, stages, replace(job, resources=resources), layout)
    sources = {key: binding["source"] for key, binding in bindings.items() if key in answer}
    places = {key: (source["set"], source["binding"]) for key, source in sources.items()}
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


def _resource(binding, job):
    source, layout = binding["source"], binding["layout"]
    if source["kind"] == "push-constants":
        resource = Buffer(np.frombuffer(job.push, "u1"), "uniform")
    elif source["kind"] == "draw-parameters":
        resource = Buffer(np.int32([job.first_vertex, job.first_instance, 0, 0]), "uniform")
    else:
        assert source["kind"] == "descriptor"
        resource = job.resources[source["set"], source["binding"]]
    if isinstance(resource, list):
        resource = resource[source["element"]]
    if isinstance(resource, Combined):
        resource = resource.sampler if "sampler" in layout else resource.texture
    if "texture" in layout and resource.dimension == "1d":
        return replace(resource, dimension=layout["texture"]["viewDimension"])
    if isinstance(resource, Buffer) and resource.data.nbytes < layout["buffer"]["minBindingSize"]:
        padded = resource.data.tobytes().ljust(layout["buffer"]["minBindingSize"], b"\0")
        return replace(resource, data=np.frombuffer(padded, "u1"))
    return resource
