"""Sampling integers, the query for a level and a least level give what Vulkan gives."""

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import COVERING_TRIANGLE, assert_same, bindings, build, translate
from referees import CHECKOUT, tools, vulkan, webgpu
from referees.pipelines import Combined, Draw, Sampler, Stage, Texture

pytestmark = pytest.mark.executes

chance = np.random.default_rng(15)
MODES = ("repeat", "mirror-repeat", "clamp-to-edge")
# Vulkan lets a device approximate a level.
LEVEL_TOLERANCE = 0.05


def case(name):
    return tools.glslang((CHECKOUT / "tests/data/cases/features" / name).read_text(), "frag")


def texture(dimension, dtype="u4", layers=1, levels=3):
    def level(at):
        height = 1 if dimension.startswith("1d") else (16 if "cube" in dimension else 8) >> at
        shape = (layers >> at if dimension == "3d" else layers, height, 16 >> at, 4)
        return chance.integers(0, 250, shape).astype(dtype)

    return Texture(level(0), dimension, smaller=tuple(map(level, range(1, levels))))


def drawing(declarations, *colours):
    """Its `at` is a point of three coordinates, none of which is on the edge of a texel."""
    outputs = "".join(f"colours[{at}] = vec4({each});" for at, each in enumerate(colours))
    source = f"""#extension GL_ARB_sparse_texture_clamp : enable
        layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colours[{len(colours)}];
        {declarations}
        void main() {{
            vec3 at = vec3(uv * 3.013 - 1.007, uv.x * 1.31 - uv.y * 0.873);
            {outputs}
        }}"""
    return [build(COVERING_TRIANGLE, "vert"), build(source, "frag")]


def test_the_case_of_an_integer_texture():
    vertex = build(COVERING_TRIANGLE.replace("0.5, 1);", "0.5, 1); uv = uv * 2.77 - 0.9;"), "vert")
    job = Draw({(0, 0): Combined(texture("2d"), Sampler("nearest"))})
    _, result = assert_same([vertex, case("integer_texture_sampled.frag")], job, 1e-6)
    assert {name: place[1] for name, place in bindings(result).items()} == {
        "tiles": 0,
        "tiles_state": 900,
    }


@pytest.mark.parametrize(
    ("type", "dimension", "layers", "samples"),
    [
        ("1D", "1d", 1, ["texture(t, at.x)", "textureProjLod(t, vec2(at.x, 1.7), 0.8)"]),
        ("1DArray", "1d-array", 2, ["texture(t, at.xz)", "textureLodOffset(t, at.yx, 1.0, 3)"]),
        ("2D", "2d", 1, ["textureOffset(t, at.xy, ivec2(-3, 5), -2.0)",
                         "textureClampARB(t, at.xy / 9, 1.8)"]),
        ("2D", "2d", 1, ["textureGrad(t, at.xy, vec2(0.12, 0), vec2(0, 0.1))",
                         "textureProj(t, vec3(at.xy, 3.1))"]),
        ("2DArray", "2d-array", 3, ["texture(t, vec3(at.xy, at.z * 4))",
                                    "textureLod(t, at, at.z * 3)"]),
        ("3D", "3d", 4, ["textureLod(t, at * 2, 0.0)",
                         "textureLodOffset(t, at, 1.2, ivec3(1, 2, -3))"]),
        ("Cube", "cube", 6, ["textureLod(t, at - 0.4, 0.0)", "textureLod(t, 0.3 - at.zxy, 1.0)"]),
        ("CubeArray", "cube-array", 12, ["textureLod(t, vec4(at.yzx - 0.4, at.x), 0.0)",
                                         "textureSize(t, 1), 0"]),
    ],
)  # fmt: skip
def test_integers_of_every_shape(type, dimension, layers, samples):
    stages = drawing(f"layout(binding = 0) uniform isampler{type} t;", *samples)
    image = texture(dimension, "i4", layers)
    job = Draw({(0, 0): Combined(image, Sampler("nearest", MODES))}, targets=2)
    assert_same(stages, job, stacks=[webgpu.STACKS[layers % 2]])


def test_each_sampler_has_its_own_modes_and_range_of_levels():
    stages = drawing(
        "layout(binding = 0) uniform utexture2D t; layout(binding = 1) uniform sampler s[2];",
        "textureLod(usampler2D(t, s[0]), at.xy, at.z * 4)",
        "textureLod(usampler2D(t, s[int(uv.x * 2)]), at.xy, 2.0)",
    )
    samplers = [Sampler("nearest", levels=(0.7, 32)), Sampler("nearest", MODES[2], levels=(0, 1.2))]
    assert_same(stages, Draw({(0, 0): texture("2d"), (0, 1): samplers}, targets=2))


def test_the_case_of_a_level_query_asks_nothing_of_the_host():
    vertex = build(COVERING_TRIANGLE.replace("0.5, 1);", "0.5, 1); uv *= 2;"), "vert")
    job = Draw({(0, 0): Combined(texture("2d", "f4"), Sampler())})
    _, result = assert_same([vertex, case("level_query.frag")], job, 1e-3)
    assert list(bindings(result)) == ["ground", "ground_sampler"]


@pytest.mark.parametrize(
    ("type", "dimension", "layers", "point", "sampler"),
    [
        ("1D", "1d", 1, "at.x", Sampler()),
        ("2D", "2d", 1, "at.xy / 7", Sampler()),
        ("2DArray", "2d-array", 2, "at.yz * 9", Sampler(levels=(0, 1.5))),
        ("3D", "3d", 8, "at", Sampler(levels=(1.9, 8))),
        ("Cube", "cube", 6, "vec3(at.x, 2.5, at.z)", Sampler()),
    ],
)
def test_both_levels_of_a_query(type, dimension, layers, point, sampler):
    stages = drawing(
        f"layout(binding = 0) uniform sampler{type} t;", f"textureQueryLod(t, {point}), 0, 1"
    )
    job = Draw({(0, 0): Combined(texture(dimension, "f4", layers), sampler)})
    expected = vulkan.run([Stage(each) for each in stages], job)[0]
    results = [(spirula.translate(each, "wgsl"), "main") for each in stages]
    answer = shader_host.run(webgpu.STACKS[layers % 2], results, job)[0]
    assert np.abs(answer - expected).max() < LEVEL_TOLERANCE


def test_the_level_that_a_nearest_sampler_reads_is_whole():
    stages = drawing("layout(binding = 0) uniform sampler2D t;", "textureQueryLod(t, at.xy), 0, 1")
    job = Draw({(0, 0): Combined(texture("2d", "f4"), Sampler("nearest"))})
    results = [(spirula.translate(each, "wgsl"), "main") for each in stages]
    expected = np.float32([2, np.log2(3.013), 0, 1])
    assert np.allclose(shader_host.run("dawn", results, job)[0], expected, atol=1e-3)


def test_a_least_level():
    stages = drawing(
        "layout(binding = 0) uniform sampler2D t;",
        "textureOffsetClampARB(t, uv * 2, ivec2(1, 2), floor(uv.x * 4) / 2, -0.5)",
        "textureGradClampARB(t, at.xy, vec2(0.125, 0), vec2(0), floor(uv.y * 4) / 2)",
    )
    job = Draw({(0, 0): Combined(texture("2d", "f4"), Sampler())}, targets=2)
    _, result = assert_same(stages, job, 1e-3)
    assert list(bindings(result)) == ["t", "t_sampler"]


def test_a_comparison_with_a_least_level_is_refused():
    source = """#extension GL_ARB_sparse_texture_clamp : enable
        layout(binding = 0) uniform sampler2DShadow t; layout(location = 0) out float lit;
        void main() { lit = textureClampARB(t, gl_FragCoord.xyz, 1.0); }"""
    with pytest.raises(spirula.Unsupported, match="comparison with a minimum level"):
        translate(source, "frag")
