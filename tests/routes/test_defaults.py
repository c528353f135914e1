"""With no option given, each file of cases/defaults does what its comments say, on each route.

| Comment | Meaning |
|---|---|
| `route:` | The targets. `llvm` is to Kernel SPIR-V and back |
| `input:`, `expect:` | The words of the one buffer, before and after; or `expect: refused` |
| `or: stopped` | A refusal, or a pipeline that fails to build, is right too |
| `block:` | The invocations of the one group, if they are not 4 |
| `clang:`, `glslang:`, `flags:` | More flags for the compiler, and for spirula |

The host here sets no override. What a file says in prose is checked in `PROMISES`.
"""

import re

import numpy as np
import pytest

import spirula
from referees import CHECKOUT, opencl, pipelines, tools, vulkan, webgpu
from referees.outcomes import Rejected

FOLDER = CHECKOUT / "tests" / "data" / "cases" / "defaults"
OPTIONS = {
    "--local-size": lambda word: {"local_size": [int(word)]},
    "--spec": lambda word: {"spec": dict([map(int, word.split("="))])},
}


class Case:
    def __init__(self, name, level="-O2"):
        self.path, self.level = FOLDER / name, level
        self.text = self.path.read_text()
        self.notes = dict(re.findall(r"^(?://|;) (\w+): (.*)$", self.text, re.MULTILINE))

    def words(self, key):
        return self.notes.get(key, "").split()

    def source(self):
        suffix = self.path.suffix[1:]
        if suffix == "cl":
            return tools.clang(22, self.text, [self.level, *self.words("clang")])
        if suffix in ("comp", "frag"):
            return tools.glslang(
                self.text, suffix, self.words("glslang") or ["--target-env", "vulkan1.1"]
            )
        return self.text

    def translate(self, target, **options):
        flags = self.words("flags")
        for flag, word in zip(flags[::2], flags[1::2], strict=True):
            if flag == "--feature":
                options["features"] = [*options.get("features", []), word]
            else:
                options |= OPTIONS[flag](word)
        return spirula.translate(self.source(), to=target, **options)


def outcomes(case, route):
    """What each runtime of the route leaves in the buffer; nothing if there is none to run on."""
    words, block = list(map(int, case.words("input"))), int(case.notes.get("block", 4))
    result = case.translate("opencl" if route == "llvm" else route)
    assert not any(warning.loss for warning in result.warnings)
    if route in ("opencl", "llvm"):
        tools.spirv_val(result.data)
        module = result.data
        if route == "llvm":
            module = spirula.translate(spirula.translate(module, to="llvm").data).data
        return [opencl.run_words(module, words, group=block)] if words else []
    (entry, *_) = result.reflection["entryPoints"]
    job = pipelines.Dispatch({(0, 0): pipelines.Buffer(np.uint32(words), "storage")})
    if route == "vulkan":
        tools.spirv_val(result.data, "vulkan1.1")
        answers = [vulkan.run([pipelines.Stage(result.data, entry["name"])], job)] if words else []
    elif words:
        layout = {(0, 0): result.reflection["bindings"][0]["layout"]}
        stages = [pipelines.Stage(result.text, entry["name"])]
        answers = [webgpu.run(stack, stages, job, layout) for stack in webgpu.STACKS]
    else:
        # No one text with subgroups passes both compilers.
        webgpu.validate(result.text, ["dawn"] if "subgroup" in result.text else webgpu.STACKS)
        answers = []
    return [np.asarray(answer[0, 0]).view("u4").tolist() for answer in answers]


@pytest.mark.executes
@pytest.mark.parametrize(
    ("name", "level", "route"),
    [
        (path.name, level, route)
        for path in sorted(FOLDER.iterdir())
        for level in (["-O0", "-O2"] if path.suffix == ".cl" else [""])
        for route in Case(path.name).words("route")
    ],
)
def test_case(name, level, route):
    case = Case(name, level)
    if case.words("expect") == ["refused"]:
        with pytest.raises(spirula.Unsupported):
            case.translate(route)
        return
    try:
        found = outcomes(case, route)
    except (spirula.Unsupported, Rejected):
        if case.notes.get("or") != "stopped":
            raise
        return
    assert found == [list(map(int, case.words("expect")))] * len(found)
    assert found or "expect" not in case.notes


def test_a_constant_that_the_host_fills_is_no_table_of_zeros():
    for target in ("vulkan", "wgsl"):
        bindings = Case("hip_constant_set_by_host.ll").translate(target).reflection["bindings"]
        assert [each["source"]["name"] for each in bindings] == ["data", "weights"]


def test_the_memory_model_changes_nothing():
    case = Case("coherent_memory_model.comp")
    with_model = case.translate("wgsl").text
    case.text = case.text.replace("#pragma use_vulkan_memory_model", "")
    assert with_model == case.translate("wgsl").text and "atomicLoad" in with_model


def test_an_unsigned_image_stays_unsigned():
    module = Case("unsigned_image.cl").translate("opencl").data
    assert "write_imageui" in spirula.translate(module, to="llvm").text


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_a_kernel_keeps_its_own_constant(target):
    case = Case("kernel_spec_constants.spvasm")
    for spec, ids in [({}, [0, 1, 2, 3]), ({0: 5}, [1, 2, 3])]:
        reflection = case.translate(target, spec=spec).reflection
        assert [each["id"] for each in reflection["overrides"]] == ids
        assert reflection["entryPoints"][0]["workgroupSizeOverrides"] == [[1], [2], [3]]
    for value in (2.5, 4294967301):
        with pytest.raises(spirula.Error, match="cannot be"):
            case.translate(target, spec={0: value})


def has_scalars_in_memory(result):
    return not re.search(
        r"^(var<workgroup>|  \w+:).*(vec|mat)\d",
        result.text.split("\nfn ")[0].split("@compute")[0],
        re.MULTILINE,
    )


def sample_types(result):
    layouts = [each["layout"] for each in result.reflection["bindings"]]
    return [layout["texture"]["sampleType"] for layout in layouts if "texture" in layout]


PROMISES = {
    "beyond_default_limits.cl": lambda result: (
        {"maxStorageBuffersPerShaderStage": 9, "maxComputeInvocationsPerWorkgroup": 512}.items()
        <= result.reflection["limits"].items()
        and result.reflection["limits"]["maxComputeWorkgroupStorageSize"] == 20000
    ),
    "collective_room.cl": lambda result: "1024" not in result.text,
    "lane_stores.comp": has_scalars_in_memory,
    "language_features.comp": lambda result: (
        {"packed_4x8_integer_dot_product", "readonly_and_readwrite_storage_textures"}
        <= set(result.reflection["languageFeatures"])
        and "texture-formats-tier1" in result.reflection["features"]
    ),
    "nine_tables.cl": lambda result: result.text.count("var<private>") <= 8,
    "row_major_columns.comp": has_scalars_in_memory,
    "sampler_flags_fixed.cl": lambda result: sample_types(result) == ["unfilterable-float"],
    "shuffle_own_mask.comp": lambda result: not re.search("subgroupShuffle[XU]", result.text),
    "spec_sized_arrays.comp": lambda result: (
        [each["name"] for each in result.reflection["overrides"]] == ["ROWS"]
    ),
    "subgroup_long_sum.cl": lambda result: (
        "shaderSubgroupExtendedTypes" in result.reflection["features"]
    ),
    "vec3_output.frag": lambda result: (
        result.reflection["entryPoints"][0]["outputs"][0]["type"] == "vec4<f32>"
    ),
    "volatile_flag.cl": lambda result: "atomicLoad" in result.text and "atomicStore" in result.text,
}


@pytest.mark.parametrize("name", PROMISES)
def test_what_the_prose_promises(name):
    case = Case(name)
    result = case.translate(case.words("route")[0])
    assert PROMISES[name](result), (result.text, result.reflection)
