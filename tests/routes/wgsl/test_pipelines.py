"""Each test kernel and shader builds on a device with just its reflection's features and limits."""

import pytest

import shaders
import spirula
from hosts.building import build, limits_for
from kernels import KERNELS
from passes.to_wgsl import support
from referees import CHECKOUT, tools, webgpu
from referees.launch import Local
from referees.outcomes import Rejected

pytestmark = pytest.mark.executes

CASES = CHECKOUT / "tests" / "data" / "cases"
LIBRARY = "hash_library.clcpp"  # It has no kernel.


@pytest.fixture
def stacks(long_run):
    return webgpu.STACKS if long_run else ["dawn"]


def required(result, value=4):
    return {each["id"]: value for each in result.reflection["overrides"] if each.get("required")}


def assert_builds(stacks, result, constants):
    for entry in result.reflection["entryPoints"]:
        for stack in stacks:
            lacking = build(stack, result, entry, constants)
            if lacking:  # Dawn has no further texture formats on lavapipe.
                assert lacking == ["texture-formats-tier1"]
                assert build("wgpu", result, entry, constants) == []


@pytest.mark.parametrize("name", shaders.sources())
def test_shaders(name, stacks):
    for module in dict(shaders.build(name)):
        result = spirula.translate(module, to="wgsl", accept=shaders.LOSSES.get(name, []))
        assert_builds(stacks, result, {})


@pytest.mark.parametrize("name", sorted(KERNELS))
def test_kernels(name, stacks):
    launch = KERNELS[name].launch
    result = spirula.translate(KERNELS[name].compile(22, "-O2"), to="wgsl")
    (entry,) = result.reflection["entryPoints"]
    constants = required(result, 1)
    for ids, size in zip(entry.get("workgroupSizeOverrides", []), launch.local_size, strict=False):
        constants |= dict.fromkeys(ids, size)
    for described, given in zip(entry["arguments"], launch.arguments, strict=True):
        if isinstance(given, Local):
            constants[described["override"]] = given.size
    assert_builds(stacks, result, constants)


@pytest.mark.parametrize("name", sorted({path.name for path in CASES.glob("*.*")} - {LIBRARY}))
def test_cases(name, stacks):
    path = CASES / name
    compilers = {
        ".comp": tools.glslang,
        ".cl": lambda text: tools.clang(22, text, ["-O2"]),
        ".ll": str.encode,
        ".spvasm": tools.spirv_as,
    }
    result = spirula.translate(compilers[path.suffix](path.read_text()), to="wgsl")
    assert_builds(stacks, result, required(result))


def many(declaration, use, count, body="b = {};"):
    declarations = "".join(declaration.replace("#", str(at)) for at in range(1, count + 1))
    uses = " + ".join(use.replace("#", str(at)) for at in range(1, count + 1))
    return f"{declarations} void main() {{ {body.format(uses)} }}"


OUT = "layout(binding = 0) buffer Out { vec4 b; };"
COLOUR = "layout(location = 0) out vec4 b;"
BEYOND = [
    (
        "maxStorageBuffersPerShaderStage",
        9,
        "comp",
        OUT + many("layout(binding = #) buffer B# { vec4 b#; };", "b#", 8),
    ),
    (
        "maxSampledTexturesPerShaderStage",
        17,
        "frag",
        COLOUR
        + many("layout(binding = #) uniform texture2D t#;", "texelFetch(t#, ivec2(0), 0)", 17),
    ),
    (
        "maxStorageTexturesPerShaderStage",
        5,
        "comp",
        OUT + many("layout(binding = #, r32f) uniform image2D t#;", "imageLoad(t#, ivec2(0))", 5),
    ),
    (
        "maxComputeWorkgroupStorageSize",
        16400,
        "comp",
        OUT + "shared float a[4093], c; void main() { a[int(b.x)] = c; }",
    ),
    (
        "maxComputeInvocationsPerWorkgroup",
        512,
        "comp",
        "layout(local_size_x = 32, local_size_y = 16) in; void main() {}",
    ),
    (
        "maxComputeWorkgroupSizeZ",
        65,
        "comp",
        "layout(local_size_z_id = 0, local_size_z = 64) in; void main() {}",
    ),
    (
        "maxVertexAttributes",
        21,
        "vert",
        "layout(location = 20) in vec4 a; void main() { gl_Position = a; }",
    ),
    (
        "maxInterStageShaderVariables",
        17,
        "vert",
        "layout(location = 15) out vec4 a; out float gl_ClipDistance[1];"
        "void main() { gl_ClipDistance[0] = 1; }",
    ),
    (
        "maxInterStageShaderVariables",
        18,
        "frag",
        COLOUR + "layout(location = 17) in vec4 a; void main() { b = a; }",
    ),
    (
        "maxInterStageShaderVariables",
        17,
        "frag",
        COLOUR
        + "layout(location = 0) in vec4 a0;"
        + many("layout(location = #) in vec4 a#;", "a#", 15, "b = gl_FrontFacing ? a0 : {};"),
    ),
]


@pytest.mark.parametrize(("limit", "needed", "stage", "source"), BEYOND, ids=range(len(BEYOND)))
def test_a_limit_is_enough_and_one_less_is_not(limit, needed, stage, source):
    result = support.translate(source, stage)
    (entry,) = result.reflection["entryPoints"]
    constants = {0: needed} if result.reflection["overrides"] else {}
    if not constants:
        assert result.reflection["limits"] == {limit: needed}
        assert [limit in each.message for each in result.warnings] == [True]
    assert limits_for(result.reflection, entry, constants)[limit] == needed
    assert build("dawn", result, entry, constants) == []
    with pytest.raises(Rejected):
        build("dawn", result, entry, constants, limits={limit: needed - 1})


def test_a_high_set_needs_more_groups():
    result = support.translate(OUT.replace("binding", "set = 5, binding") + "void main() { b++; }")
    (entry,) = result.reflection["entryPoints"]
    assert result.reflection["limits"] == {"maxBindGroups": 6}
    assert build("wgpu", result, entry) == []
    with pytest.raises(Rejected):
        build("wgpu", result, entry, limits={})


def test_a_feature_that_is_left_out_is_missed():
    result = support.translate(
        "layout(binding = 0) buffer B { float16_t h; }; void main() { h++; }"
    )
    (entry,) = result.reflection["entryPoints"]
    assert build("dawn", result, entry) == []
    with pytest.raises(Rejected):
        build("dawn", result, entry, features=[])


def test_a_kernels_storage_grows_with_its_local_argument_and_its_workgroup():
    source = """kernel void sums(global uint *data, local uint *bins) {
        bins[data[0]] = data[1];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[2] = work_group_reduce_add(bins[data[3]]);
    }"""
    result = spirula.translate(tools.clang(22, source, ["-O2", "-cl-std=CL2.0"]), to="wgsl")
    (entry,) = result.reflection["entryPoints"]
    assert result.reflection["limits"] == {}
    constants = {0: 150, 1: 2, entry["arguments"][1]["override"]: 20001}
    limits = limits_for(result.reflection, entry, constants)
    assert limits["maxComputeInvocationsPerWorkgroup"] == 300
    assert limits["maxComputeWorkgroupStorageSize"] == 20016 + 4 * 300
    assert build("dawn", result, entry, constants) == []
    with pytest.raises(Rejected):
        smaller = limits | {"maxComputeWorkgroupStorageSize": 20015 + 4 * 300}
        build("dawn", result, entry, constants, limits=smaller)
