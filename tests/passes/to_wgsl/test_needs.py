"""What the output needs of a compiler and of a device is in the reflection, and is warned of."""

import itertools

import pytest

import spirula
from hosts.building import evaluate, limits_for
from passes.to_wgsl.support import build, messages, translate
from referees import tools

DATA = "layout(binding = 0) buffer Data { uint d[]; };"
STORAGE_TEXTURES = "readonly_and_readwrite_storage_textures"


@pytest.mark.parametrize(
    ("declarations", "statements", "features", "language"),
    [
        ("", "d[0] = dotPacked4x8EXT(d[1], d[2]);", [], ["packed_4x8_integer_dot_product"]),
        ("uint dot4U8Packed() { return 1; }", "d[0] = dot4U8Packed();", [], []),
        (
            "layout(binding = 1, r32f) uniform writeonly image2D mask;",
            "imageStore(mask, ivec2(0), vec4(1)); memoryBarrierImage(); barrier();",
            [],
            [STORAGE_TEXTURES],
        ),
        (
            "layout(binding = 1, r8) uniform image2D mask;",
            "imageStore(mask, ivec2(0), imageLoad(mask, ivec2(1)));",
            ["texture-formats-tier1", "texture-formats-tier2"],
            [STORAGE_TEXTURES, "texture_formats_tier1"],
        ),
        ("", "d[0] = gl_SubgroupID;", ["subgroups"], ["subgroup_id"]),
    ],
)
def test_features(declarations, statements, features, language):
    source = f"""#extension GL_EXT_integer_dot_product : enable
        {DATA} {declarations} void main() {{ {statements} }}"""
    reflection = spirula.translate(build(source), to="wgsl").reflection
    assert (reflection["features"], reflection["languageFeatures"]) == (features, language)


def listed(pattern, count):
    return "".join(pattern.replace("#", str(at)) for at in range(count))


@pytest.mark.parametrize(
    ("most", "words", "source"),
    [
        (2048, "private", lambda n: f"uint a[{n}]; void main() {{ a[d[0]]++; d[1] = a[d[2]]; }}"),
        (2048, "function", lambda n: f"void main() {{ uint a[{n}]; a[d[0]]++; d[1] = a[d[2]]; }}"),
        (
            1023,
            "members",
            lambda n: f"struct S {{ {listed('uint m#;', n)} }} s; void main() {{ s.m0 = 1; }}",
        ),
        (15, "nesting", lambda n: f"uint a{'[1]' * n}; void main() {{ a{'[0]' * n} = 1; }}"),
        (
            1022,
            "cases",
            lambda n: f"void main() {{ switch (d[0]) {{ {listed('case #u:', n)} d[1] = 1; }} }}",
        ),
        (
            2047,
            "constructor",
            lambda n: (
                f"layout(binding = 1) buffer All {{ uint all[{n}]; }};"
                f"void main() {{ all = uint[]({listed('#,', n)[:-1]}); }}"
            ),
        ),
    ],
)
def test_more_than_wgsl_promises_is_warned_of(most, words, source):
    assert not spirula.translate(build(DATA + source(most)), to="wgsl").warnings
    (warning,) = spirula.translate(build(DATA + source(most + 1)), to="wgsl").warnings
    assert words in warning.message


@pytest.mark.parametrize(
    ("length", "model"),
    [
        ("(a + 3) / 4 * b % 7 + 1", lambda a, b: (a + 3) // 4 * b % 7 + 1),
        ("(a << b) - (a >> 1) + (a & ~3) + -1", lambda a, b: (a << b) - (a >> 1) + (a & ~3) - 1),
        ("a >= b && a != 5 ? a | b : a ^ 8", lambda a, b: a | b if a >= b and a != 5 else a ^ 8),
        ("!(a <= b) || b > 2 ? 3 : 5", lambda a, b: 3 if a > b or b > 2 else 5),
        ("gl_WorkGroupSize.x * a", lambda a, b: 2 * a),
    ],
)
def test_workgroup_storage_follows_the_overrides(length, model):
    result = translate(f"""{DATA} layout(local_size_x_id = 2) in;
        layout(constant_id = 0) const int a = 4; layout(constant_id = 1) const int b = 1;
        shared vec3 tile[{length}]; shared uint count;
        void main() {{ tile[d[0]].x = count; }}""")
    formula = result.reflection["entryPoints"][0]["limitFormulas"]["maxComputeWorkgroupStorageSize"]
    for a, b in itertools.product([2, 5, 21], [1, 2, 5]):
        assert evaluate(formula, {0: a, 1: b, 2: 2}) == 16 * model(a, b) + 16


def test_a_formula_that_would_be_huge_is_null():
    steps = "".join(f"const int s{at + 1} = s{at} * s{at};" for at in range(40))
    source = f"""{DATA} layout(constant_id = 0) const int s0 = 1; {steps}
        shared uint tile[s40]; void main() {{ tile[d[0]] = 1; }}"""
    (entry,) = spirula.translate(build(source), to="wgsl").reflection["entryPoints"]
    assert entry["limitFormulas"] == {"maxComputeWorkgroupStorageSize": None}


def test_vulkans_limits_have_vulkans_names_and_count_no_placeholder():
    source = f"""kernel void sum({listed("global int *b#, ", 5)} local long *room) {{
        room[b0[0]] = b1[0];
        b0[1] = room[b2[0]];
    }}"""
    result = spirula.translate(tools.clang(22, source, ["-O2"]), to="vulkan", local_size=[256])
    (entry,) = result.reflection["entryPoints"]
    fixed = {
        "maxComputeWorkGroupInvocations": 256,
        "maxComputeWorkGroupSize[0]": 256,
        "maxPerStageDescriptorStorageBuffers": 5,
    }
    assert result.reflection["limits"] == fixed
    assert not messages(result.warnings)
    limits = limits_for(result.reflection, entry, {entry["arguments"][5]["override"]: 32000})
    assert limits == fixed | {"maxComputeSharedMemorySize": 32000}
