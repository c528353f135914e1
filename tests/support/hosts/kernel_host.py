"""A host that knows a translated kernel only by its reflection, on each of three runtimes."""

import numpy as np

import spirula
from referees import pipelines, tools, vulkan, webgpu
from referees.launch import Buffer, Image, Local, Sampler, Value, on_words

RUNTIMES = ("vulkan", *webgpu.STACKS)
# OpenCL's addressing modes in the order of their flags, with the nearest that WebGPU has.
ADDRESSING = {
    "none": "clamp-to-edge",
    "clamp_to_edge": "clamp-to-edge",
    "clamp": "clamp-to-edge",
    "repeat": "repeat",
    "mirrored_repeat": "mirror-repeat",
}
CHANNEL_DATA_TYPES = {"float32": 0x10DE, "int32": 0x10D9, "uint32": 0x10DC, "uint8": 0x10D2}


def translate(source, runtime, **options):
    """Translate for a runtime. The WebGPU stacks validate by themselves, and lavapipe does not."""
    if runtime != "vulkan":
        return spirula.translate(source, to="wgsl", **options)
    result = spirula.translate(source, to="vulkan", check=True, **options)
    tools.spirv_val(result.data, "vulkan1.1")
    return result


def run(source, launch, runtime, **options):
    """Translate and launch. The answer has the form of `referees.opencl.run`'s."""
    return execute(translate(source, runtime, **options), launch, runtime)


def run_words(source, words, runtime, entry="main_kernel", group=None, **options):
    """Run one group on one buffer of 32-bit words, and return the words that it leaves."""
    return run(source, on_words(words, entry, group), runtime, **options)[0].tolist()


def execute(result, launch, runtime, constants=None, variables=None, printed=None):
    """`constants` set overrides by id, or unset them by `None`. `variables` go by name.

    The name "printf" stands for that buffer, whose text is added to the list `printed`.
    """
    reflection = result.reflection
    (entry,) = [e for e in reflection["entryPoints"] if e["source"]["name"] == launch.entry]
    bindings = [reflection["bindings"][position] for position in entry["bindings"]]
    resources = {
        (b["group"], b["binding"]): _resource(b, entry, launch, variables or {}) for b in bindings
    }
    groups = [all // one for all, one in zip(launch.global_size, launch.local_size, strict=True)]
    job = pipelines.Dispatch(resources, (*groups, 1, 1)[:3])
    constants = _constants(entry, launch) | (constants or {})
    constants = {id: value for id, value in constants.items() if value is not None}
    if runtime == "vulkan":
        answer = vulkan.run([pipelines.Stage(result.data, entry["name"], constants)], job)
    else:
        layout = {(each["group"], each["binding"]): each["layout"] for each in bindings}
        stage = pipelines.Stage(result.text, entry["name"], constants)
        answer = webgpu.run(runtime, [stage], job, layout)
    for each in bindings:
        if each["source"]["kind"] == "printf" and printed is not None:
            printed.append(spirula.format_printf(reflection, answer[0, each["binding"]].tobytes()))
    return [
        _final(given, answer.get((0, described.get("binding"))))
        for described, given in zip(entry["arguments"], launch.arguments, strict=True)
    ]


def _constants(entry, launch):
    constants = {}
    overrides = entry.get("workgroupSizeOverrides", [[], [], []])
    for axis, size in enumerate((*launch.local_size, 1, 1)[:3]):
        assert overrides[axis] or entry["workgroupSize"][axis] == size
        constants |= dict.fromkeys(overrides[axis], size)
    if "workDimOverride" in entry:
        constants[entry["workDimOverride"]] = len(launch.global_size)
    for described, given in zip(entry["arguments"], launch.arguments, strict=True):
        match given:
            case Image(data):
                facts = _format_facts(data)
                constants |= {described[key]: facts[key] for key in facts if key in described}
            case Local(size) if "override" in described:
                constants[described["override"]] = size
            case Sampler(normalized, addressing, filter) if "override" in described:
                flags = normalized | list(ADDRESSING).index(addressing) << 1
                constants[described["override"]] = flags | (0x20 if filter == "linear" else 0x10)
    return {key: np.uint32(value) for key, value in constants.items()}


def _format_facts(data):
    has_alpha = data.shape[-1] == 4
    return {
        "borderAlphaOverride": 0 if has_alpha else 1,
        "channelOrderOverride": 0x10B5 if has_alpha else 0x10B0,
        "channelDataTypeOverride": CHANNEL_DATA_TYPES.get(data.dtype.name),
    }


def _resource(binding, entry, launch, variables):
    source, layout = binding["source"], binding["layout"]
    if source["kind"] == "constant-sampler":
        return pipelines.Sampler()
    if source["kind"] in ("variable", "globals", "tables", "printf"):
        first = bytes.fromhex(source.get("initializer", "")).ljust(source["size"], b"\0")
        data = variables.get(source.get("name", source["kind"]), np.frombuffer(first, "u1"))
        return pipelines.Buffer(data, layout["buffer"]["type"])
    if source["kind"] == "values":
        data = np.zeros(source["size"], "u1")
        for described, given in zip(entry["arguments"], launch.arguments, strict=True):
            if isinstance(given, Value):
                assert given.data.nbytes == described["size"]
                data[described["offset"] :][: described["size"]] = list(given.data.tobytes())
        return pipelines.Buffer(data, "uniform")
    match launch.arguments[source["argument"]]:
        case Buffer(data) | Image(data, kind="buffer"):
            size = max(-(-data.nbytes // 4) * 4, layout["buffer"]["minBindingSize"])
            padded = np.frombuffer(data.tobytes().ljust(size, b"\0"), "u1")
            return pipelines.Buffer(padded, layout["buffer"]["type"])
        case Image(data):
            kind = "sampled" if "texture" in layout else "storage"
            form = layout.get("texture") or layout["storageTexture"]
            if source.get("viewDimension") == "1d-array":
                data = data[:, None]
            texels = data.reshape((1,) * (4 - data.ndim) + data.shape)
            return pipelines.Texture(texels, form["viewDimension"], kind)
        case Sampler(_, addressing, filter):
            return pipelines.Sampler(filter, ADDRESSING[addressing])


def _final(given, written):
    if not isinstance(given, Buffer | Image):
        return None
    data = given.data
    if written is None:
        return data
    return np.frombuffer(written.tobytes()[: data.nbytes], data.dtype).reshape(data.shape)
