"""Emulated subgroups in shaders, and derivatives in compute shaders."""

import numpy as np
import pytest

import spirula
from hosts import shader_host
from referees import pipelines, tools, vulkan, webgpu

WORDS = np.random.RandomState(2).randint(1, 100, 24).tolist()
EXTENSIONS = "arithmetic ballot clustered quad shuffle shuffle_relative vote"


def compiled(body, head="layout(local_size_x = 24) in;", stage="comp"):
    extensions = [f"GL_KHR_shader_subgroup_{name}" for name in EXTENSIONS.split()]
    source = f"""#version 450
        {chr(10).join(f"#extension {name} : require" for name in extensions)}
        {head}
        layout(binding = 0) buffer Data {{ uint data[]; }};
        void main() {{ {body} }}"""
    return tools.glslang(source, stage, ["--target-env", "vulkan1.1"])


def on_own_word(body, *more):
    return compiled(f"uint id = gl_LocalInvocationIndex, x = data[id]; {body} data[id] = x;", *more)


@pytest.mark.executes
@pytest.mark.parametrize(
    "body",
    [
        """uint lane = gl_SubgroupInvocationID, up = subgroupShuffleUp(x, 2);
        x = subgroupQuadSwapDiagonal(x) + 3 * subgroupQuadBroadcast(x, 1) + (lane > 1 ? up : 0)
            + uint(subgroupInclusiveMax(vec3(1, x, 2)).y) + subgroupMin(ivec2(-x, 3)).x
            + uint(subgroupXor(bvec2(x > 30, true)).x) + uint(subgroupAllEqual(vec2(id / 12, 1)))
            + gl_SubgroupLeMask[x & 1] + subgroupBallotBitCount(gl_SubgroupGeMask)
            + uint(subgroupInverseBallot(uvec4(0x55))) + gl_NumSubgroups * gl_SubgroupSize;""",
        # Each value is served in an iteration of its own.
        """for (;;) if (subgroupBroadcastFirst(x % 3) == x % 3) { x = subgroupAdd(x); break; }""",
        """switch (x % 4) { case 0: x = subgroupAdd(x); break; case 1: return; default: x++; }
        x += subgroupExclusiveAdd(x);""",
    ],
)
def test_emulated_subgroups_do_what_a_devices_do(body):
    binary = on_own_word(body)
    result = spirula.translate(binary, to="wgsl", sub_group_size=8)
    assert result.reflection["features"] == []
    assert webgpu.run_words("dawn", result.text, WORDS) == vulkan.run_words(binary, WORDS)


@pytest.mark.executes
def test_a_workgroup_that_the_host_sizes():
    head = "layout(local_size_x_id = 0, local_size_y = 2) in;"
    binary = on_own_word("if (gl_SubgroupID > 0) x = subgroupAdd(x) + gl_NumSubgroups;", head)
    result = spirula.translate(binary, to="wgsl", sub_group_size=16)
    job = pipelines.on_words(WORDS, 1)
    for stack in webgpu.STACKS:
        answer = shader_host.run(stack, [(result, "main")], job, {0: np.uint32(12)})
        assert answer[0, 0].tolist() == WORDS[:16] + [sum(WORDS[16:]) + 2] * 8


def test_emulation_keeps_maximal_reconvergence():
    head = "#extension GL_EXT_maximal_reconvergence : require\nlayout(local_size_x = 24) in;"
    binary = on_own_word("if (x > 5) x = subgroupAdd(x);", head)
    text = tools.spirv_dis(binary).replace(
        "OpExecutionMode %main",
        "OpExecutionMode %main MaximallyReconvergesKHR\nOpExecutionMode %main",
    )
    with pytest.raises(spirula.Unsupported, match="--sub-group-size"):
        spirula.translate(text, to="wgsl")
    assert not spirula.translate(text, to="wgsl", sub_group_size=32).warnings


QUAD_CONTROL = "#extension GL_EXT_shader_quad_control : require\n"


@pytest.mark.executes
def test_quad_votes_are_emulated():
    body = "x = uint(subgroupQuadAny(x > 80)) + 2 * uint(subgroupQuadAll(x > 20));"
    binary = on_own_word(body, QUAD_CONTROL + "layout(local_size_x = 24) in;")
    quads = np.reshape(WORDS, (-1, 4))
    votes = ((quads > 80).any(1) + 2 * (quads > 20).all(1)).repeat(4).tolist()
    assert len(set(votes)) > 2
    assert webgpu.run_words("dawn", spirula.translate(binary, to="wgsl").text, WORDS) == votes


def test_a_fragment_shader_has_no_quad_votes():
    binary = compiled("data[0] = uint(subgroupQuadAny(data[1] > 0));", QUAD_CONTROL, "frag")
    with pytest.raises(spirula.Unsupported, match="vote within a quad"):
        spirula.translate(binary, "wgsl")


def test_a_fragment_shader_cannot_emulate():
    with pytest.raises(spirula.Unsupported, match="no workgroup memory"):
        spirula.translate(
            compiled("data[0] = subgroupAdd(1);", "", "frag"), "wgsl", sub_group_size=8
        )


@pytest.mark.executes
@pytest.mark.parametrize("grouping", ["quads", "linear"])
def test_derivatives(grouping):
    head = f"""#extension GL_NV_compute_shader_derivatives : require
        layout(local_size_x = 6, local_size_y = 4, derivative_group_{grouping}NV) in;
        float slope(float v) {{ return dFdxFine(v); }}"""
    body = """float v = float(x), d = slope(v);
        if (gl_LocalInvocationID.y > 1) d += 3 * dFdyFine(vec2(1, v)).y + 5 * fwidthFine(v);
        x = uint(d + 1000);"""
    grid = np.float32(WORDS).reshape(4, 6)
    quads = grid.reshape(2, 2, 3, 2) if grouping == "quads" else grid.reshape(6, 2, 1, 2)
    along_x = np.diff(quads, axis=3).repeat(2, 3).reshape(4, 6)
    along_y = np.diff(quads, axis=1).repeat(2, 1).reshape(4, 6)
    expected = along_x + 1000
    expected[2:] += (3 * along_y + 5 * (abs(along_x) + abs(along_y)))[2:]
    text = spirula.translate(on_own_word(body, head), to="wgsl").text
    for stack in webgpu.STACKS:
        assert webgpu.run_words(stack, text, WORDS) == expected.ravel().tolist()


@pytest.mark.executes
def test_sampling_finds_its_level():
    head = """#extension GL_NV_compute_shader_derivatives : require
        layout(local_size_x = 6, local_size_y = 4, derivative_group_quadsNV) in;
        layout(binding = 1) uniform sampler2D levels;"""
    body = """vec2 at = vec2(gl_LocalInvocationID.xy) / 4;
        x = uint(texture(levels, at).x + 10 * texture(levels, at, 1.0).x + 0.5);
        if (id / 12 == 1) x += uint(100 * textureProj(levels, vec3(at, 2)).x + 0.5);"""
    first, *smaller = [np.full((1, 8 >> n, 8 >> n, 4), n + 1, "f2") for n in range(4)]
    texture = pipelines.Combined(pipelines.Texture(first, smaller=smaller), pipelines.Sampler())
    job = pipelines.Dispatch({(0, 0): pipelines.Buffer(np.uint32(WORDS)), (0, 1): texture})
    result = spirula.translate(on_own_word(body, head), to="wgsl")
    assert shader_host.run("dawn", [(result, "main")], job)[0, 0].tolist() == [32] * 12 + [132] * 12


@pytest.mark.executes
def test_narrow_and_wide_numbers_and_partitions():
    kinds = ["int8", "int16", "int64", "float16"]
    names = [f"GL_EXT_shader_subgroup_extended_types_{kind}" for kind in kinds]
    names += ["GL_EXT_shader_explicit_arithmetic_types", "GL_NV_shader_subgroup_partitioned"]
    head = "".join(f"#extension {name} : require\n" for name in names)
    body = """if (x > 20) x = subgroupPartitionedAddNV(x, subgroupPartitionNV(x % 2))
        + uint(subgroupMax(i8vec3(0, -int(x), 1)).y) + uint(subgroupMin(float16_t(x)))
        + uint(subgroupAdd(i16vec2(x)).y) + uint(subgroupAdd(dvec3(x)).z)
        + uint(subgroupMax(int64_t(x) << 40) >> 40);"""
    result = spirula.translate(on_own_word(body, head + "layout(local_size_x = 24) in;"), "wgsl")
    active = [word for word in WORDS if word > 20]
    assert webgpu.run_words("dawn", result.text, WORDS) == [
        sum(w for w in active if w % 2 == x % 2) + 2 * sum(active) + max(active) if x > 20 else x
        for x in WORDS
    ]
