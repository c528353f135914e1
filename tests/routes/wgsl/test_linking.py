"""Pairs of stages link, and what passes between the host and the stages arrives."""

import subprocess
import sys

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import (
    COVERING_TRIANGLE,
    assert_same,
    bindings,
    build,
    dispatch,
    messages,
    words,
)
from referees import CHECKOUT, tools, vulkan, webgpu
from referees.outcomes import Rejected
from referees.pipelines import Buffer, Combined, Draw, Sampler, Stage, Texture, compare

pytestmark = pytest.mark.executes

CASES = CHECKOUT / "tests/data/cases/features"
COVER = "gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.5, 1);"


def pair():
    text = (CASES / "stages_that_do_not_link.glsl").read_text()
    return tools.glslang(text, "vert", ["-DVERTEX"]), tools.glslang(text, "frag")


def linked(vertex, fragment, **options):
    first = spirula.translate(vertex, "wgsl", fragment=fragment, **options)
    return [(first, "main"), (spirula.translate(fragment, "wgsl", **options), "main")]


def assert_links(vertex, fragment, job):
    expected = vulkan.run([Stage(vertex), Stage(fragment)], job)[0][..., :3]
    results = linked(vertex, fragment)
    for stack in webgpu.STACKS:
        compare({0: shader_host.run(stack, results, job)[0][..., :3]}, {0: expected}, 1e-5)
    return results[0][0]


def test_the_case_links_only_when_translated_together():
    assert_links(*pair(), Draw({}))
    apart = [(spirula.translate(each, "wgsl"), "main") for each in pair()]
    with pytest.raises(Rejected):
        shader_host.run("dawn", apart, Draw({}))


def test_each_way_in_which_two_sides_can_differ():
    vertex = f"""
        layout(location = 0) flat out vec4 smooth_here; layout(location = 1) out ivec3 signs;
        layout(location = 2) out Block {{ mat2 turn; vec4 parts; }};
        layout(location = 5) out vec4 unread;
        void main() {{
            {COVER}
            smooth_here = parts = gl_Position.xyyx * vec4(1, 2, 3, 4);
            signs = ivec3(7, 8, 9);
            turn = mat2(gl_Position);
            gl_Position *= 1 + gl_VertexIndex;
        }}"""
    fragment = """
        layout(location = 0) noperspective centroid in float smooth_here;
        layout(location = 1) flat in uvec2 signs; layout(location = 2) in vec2 column;
        layout(location = 4, component = 1) flat in vec2 middle;
        layout(location = 7) in vec2 unwritten;
        layout(location = 0) out vec3 colour;
        void main() {
            colour = vec3(smooth_here + signs.y, column + middle);
            if (gl_FragCoord.x < 0) colour.xy = unwritten;
        }"""
    assert_links(build(vertex, "vert"), build(fragment, "frag"), Draw({}))


def test_narrow_integers_link_as_the_words_that_they_become():
    """lavapipe crashes on the SPIR-V."""
    vertex = f"layout(location = 0) out i16vec3 n; void main() {{ {COVER} n = i16vec3(-3, 4, 5); }}"
    fragment = """layout(location = 0) flat in i16vec2 n; layout(location = 0) out vec4 colour;
        void main() { colour = n.xyxy; }"""
    results = linked(build(vertex, "vert"), build(fragment, "frag"))
    assert (shader_host.run("wgpu", results, Draw({}))[0] == [-3, 4, -3, 4]).all()


def test_bindings_that_one_layout_cannot_hold_are_moved():
    """Each stage alone gives the highest spare number to another element."""
    declared = (
        "layout(binding = 60) uniform sampler2D maps[3]; layout(binding = 1) uniform U { vec4 u; };"
    )
    vertex = f"""{declared} layout(location = 0) out vec4 tint;
        void main() {{ {COVER} tint = u + texelFetch(maps[1], ivec2(0), 0); }}"""
    fragment = f"""{declared}
        layout(location = 0) in vec4 tint; layout(location = 0) out vec4 colour;
        void main() {{ colour = tint * u * texelFetch(maps[2], ivec2(0), 0); }}"""
    maps = [Combined(Texture(np.full((1, 1, 1, 4), at, "f4")), Sampler()) for at in (2, 3, 5)]
    job = Draw({(0, 60): maps, (0, 1): Buffer(np.float32([1, 2, 3, 4]), "uniform")})
    result = assert_links(build(vertex, "vert"), build(fragment, "frag"), job)
    assert sorted(place[1] for place in bindings(result).values()) == [1, 996]


@pytest.mark.parametrize(
    ("vertex", "fragment", "expected"),
    [
        ("layout(location = 0) out int a; void main() { a = 1; }",
         "layout(location = 0) in float a; void main() { gl_FragDepth = a; }",
         "location 0 is written as i32"),
        ("layout(binding = 0) readonly buffer B { vec4 a; }; void main() { gl_Position = a; }",
         "layout(binding = 0) buffer B { vec4 a; }; void main() { a = vec4(1); }",
         "the fragment shader writes 'B'"),
    ],
)  # fmt: skip
def test_a_pair_that_cannot_link_is_refused(vertex, fragment, expected):
    with pytest.raises(spirula.Unsupported, match=expected):
        linked(build(vertex, "vert"), build(fragment, "frag"))


def test_the_stages_must_be_the_right_ones():
    vertex, fragment = pair()
    for first, second, expected in [
        (fragment, fragment, "goes with a vertex shader"),
        (vertex, vertex, "one fragment shader, and this has 0"),
        (vertex, "void main() {}", "is not SPIR-V"),
    ]:
        with pytest.raises(spirula.Error, match=expected):
            spirula.translate(first, "wgsl", fragment=second)


def test_the_command(tmp_path):
    for name, module in zip(("v.spv", "f.spv"), pair(), strict=True):
        (tmp_path / name).write_bytes(module)
    command = [sys.executable, "-m", "spirula", "translate", "v.spv", "--fragment", "f.spv"]
    subprocess.run([*command, "-o", "v.wgsl", "--array-length", "a=2"], cwd=tmp_path, check=True)
    assert (tmp_path / "v.wgsl").read_text() == linked(*pair())[0][0].text


def test_the_case_of_a_point():
    vertex = """void main() {
        gl_Position = vec4(vec2(gl_VertexIndex * 2 + 1) / 8 - 1, 0.5, 1);
        gl_PointSize = 1;
    }"""
    fragment = tools.glslang((CASES / "point_coord.frag").read_text(), "frag")
    assert_same([build(vertex, "vert"), fragment], Draw({}, size=8, topology="point-list"), 1e-5)


def test_the_view_index_comes_with_the_draw_parameters():
    extension = "#extension GL_EXT_multiview : enable\n"
    vertex = f"layout(location = 0) out float seen; void main() {{ {COVER} seen = gl_ViewIndex; }}"
    fragment = """layout(location = 0) in float seen; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(seen, gl_ViewIndex, 0, 1); }"""
    stages = [build(extension + vertex, "vert"), build(extension + fragment, "frag")]
    results = [(each, "main") for each in assert_same(stages, Draw({}, size=2))]
    assert np.allclose(shader_host.run("dawn", results, Draw({}), view=3)[0], [3, 3, 0, 1])


PUSHED = """layout(push_constant) uniform P {{ {} }} p;
    layout(binding = 0) buffer B {{ vec4 seen; }};
    void main() {{ seen = {}; }}"""


def test_push_constants_as_immediates():
    wide = PUSHED.format(
        "layout(offset = 8) uint n; float gain; mat3 turn;", "vec4(p.turn[p.n & 1], p.gain)"
    )
    job = dispatch(Buffer(np.zeros(4, "f4")), push=words(1, 16).data.tobytes())
    (result,) = assert_same([build(wide)], job, features=["immediates"])
    assert result.reflection["entryPoints"][0]["immediateSize"] == 64
    assert result.reflection["languageFeatures"] == ["immediate_address_space"]
    assert (list(bindings(result)), result.reflection["limits"]) == (["b"], {})


def test_immediates_in_both_stages_and_beyond_the_default_limit():
    block = "layout(push_constant) uniform P { vec4 tint; mat4 turn; } p;"
    vertex = COVERING_TRIANGLE.replace("void main() {", block + "void main() {")
    vertex = build(vertex.replace("0.5, 1);", "0.5, 1); uv *= p.turn[3].zw;"), "vert")
    fragment = f"""{block} layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
        void main() {{ colour = p.tint * uv.xyxy; }}"""
    job = Draw({}, push=np.arange(1, 21, dtype="f4").tobytes())
    results = assert_same(
        [vertex, build(fragment, "frag")], job, 1e-5, stacks=["wgpu"], features=["immediates"]
    )
    assert results[0].reflection["limits"] == {"maxImmediateSize": 80}


def test_push_constants_with_an_array_stay_in_a_buffer():
    module = build(PUSHED.format("float weights[4];", "vec4(p.weights[3])"))
    job = dispatch(Buffer(np.zeros(4, "f4")), push=words(1, 4).data.tobytes())
    (result,) = assert_same([module], job, stacks=["dawn"], features=["immediates"])
    assert "stay in a uniform buffer" in messages(result.warnings)


def test_a_uniform_buffer_with_the_layout_of_a_storage_buffer():
    source = """struct Small { float a; };
        layout(binding = 1, std430) uniform U { float weights[5]; Small small; mat2 turn; uint n; };
        layout(binding = 0) buffer B { vec4 seen; };
        void main() { seen = vec4(weights[n & 3], small.a, turn[n & 1]); }"""
    job = dispatch(Buffer(np.zeros(4, "f4")), words(1, 16, "uniform"))
    (result,) = assert_same([build(source)], job, stacks=["dawn"], features=["uniform-layout"])
    assert "weights: array<f32, 5>" in result.text
    assert result.reflection["languageFeatures"] == ["uniform_buffer_standard_layout"]
