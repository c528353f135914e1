"""Textures, samplers, arrays of descriptors, and the numbers that they get."""

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import (
    COVERING_TRIANGLE,
    assemble,
    assert_same,
    bindings,
    build,
    dispatch,
    messages,
    translate,
    words,
)
from referees import webgpu
from referees.outcomes import Rejected
from referees.pipelines import Combined, Draw, Sampler, Texture

NEAREST = Sampler("nearest")
FRAGMENT = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"


def picture(seed, **settings):
    return Texture(np.random.default_rng(seed).random((1, 4, 4, 4), "f4"), **settings)


def draw(source, *resources):
    modules = [build(COVERING_TRIANGLE, "vert"), build(FRAGMENT + source, "frag")]
    return assert_same(modules, Draw(dispatch(*resources).resources), 1e-4)[1]


@pytest.mark.executes
def test_one_texture_compared_and_sampled_through_parameters():
    depths = Texture(np.random.default_rng(1).integers(0, 65535, (1, 4, 4, 1), "u2"))
    source = """
        layout(binding = 0) uniform texture2D map;
        layout(binding = 1) uniform samplerShadow test;
        layout(binding = 2) uniform sampler point;
        float lit(texture2D t, samplerShadow s) {
            return texture(sampler2DShadow(t, s), vec3(uv, 0.5));
        }
        float biased(texture2D t, sampler s) { return texture(sampler2D(t, s), uv, 0.25).r; }
        void main() {
            colour = vec4(lit(map, test), biased(map, point), texelFetch(map, ivec2(1), 0).r, 1);
        }"""
    found = bindings(draw(source, depths, Sampler("nearest", compare="less"), NEAREST))
    assert {name: (at, next(iter(kind.values()))) for name, (_, at, kind) in found.items()} == {
        "map": (0, "depth"),
        "test": (1, "comparison"),
        "point": (2, "non-filtering"),
        "map_plain": (997, "unfilterable-float"),
    }


@pytest.mark.executes
def test_arrays_of_textures_and_of_samplers_with_unknown_indices():
    source = """
        layout(binding = 0) uniform texture2D maps[4];
        layout(binding = 1) uniform sampler modes[2];
        layout(binding = 2) uniform sampler2D pair[2];
        vec4 both(sampler2D s[2], int i) { return textureOffset(s[i], uv, ivec2(1, 0)); }
        void main() {
            for (int i = 0; i < 8; i++) {
                colour = (i == 0 ? vec4(0) : colour * 0.7) + both(pair, i & 1)
                    + texture(sampler2D(maps[i * 3 / 7], modes[i >> 1 & 1]), uv * 2);
            }
        }"""
    modes = [NEAREST, Sampler("nearest", "clamp-to-edge")]
    pair = [Combined(picture(4), modes[0]), Combined(picture(5), modes[1])]
    draw(source, [picture(seed) for seed in range(4)], modes, pair)


@pytest.mark.executes
def test_arrays_of_buffers():
    source = """
        layout(binding = 0) uniform U { float f[2]; } u[2];
        layout(binding = 1) buffer B { uint n; float f[]; } b[2];
        layout(binding = 2) buffer R { float r[]; };
        void main() {
            for (int i = 0; i < 2; i++) {
                r[i] = u[i].f[1 - i];
                r[i + 2] = b[i].f[b[i].f.length() - 1];
            }
        }"""
    uniforms = [words(seed, kind="uniform") for seed in (0, 1)]
    stored = [words(seed, 8 * seed, "read-only-storage") for seed in (2, 3)]
    assert_same([build(source)], dispatch(uniforms, stored, words(4)))


@pytest.mark.executes
def test_storage_images_take_their_access_from_their_uses():
    source = """
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 0, rgba32f) uniform image2D from;
        layout(binding = 1, rgba32f) uniform image2D to;
        layout(binding = 2, r32ui) uniform uimage2D both;
        void main() {
            ivec2 at = ivec2(gl_LocalInvocationID);
            imageStore(to, at, imageLoad(from, at.yx));
            imageStore(both, at, imageLoad(both, at) + at.x);
        }"""
    counts = Texture(np.ones((1, 4, 4, 1), "u4"), kind="storage")
    job = dispatch(picture(0, kind="storage"), picture(1, kind="storage"), counts)
    (result,) = assert_same([build(source)], job)
    access = [layout["access"] for _, _, layout in bindings(result).values()]
    assert access == ["read-only", "write-only", "read-write"]


def test_a_storage_image_without_a_format_gets_one_and_a_warning():
    result = translate("""
        layout(binding = 0) writeonly uniform uimageCube faces;
        layout(binding = 1, r8) writeonly uniform image2D mask;
        void main() {
            imageStore(faces, ivec3(1), uvec4(2));
            imageStore(mask, ivec2(0), vec4(1));
        }""")
    assert bindings(result)["faces"][2] == {
        "access": "write-only",
        "format": "rgba32uint",
        "viewDimension": "2d-array",
    }
    assert result.reflection["bindings"][0]["source"]["viewDimension"] == "cube"
    assert "'faces' has no format" in messages(result.warnings)
    assert result.reflection["features"] == ["texture-formats-tier1"]


def test_a_storage_image_written_with_scalars_gets_one_channel():
    module = assemble("""
        OpCapability Shader
        OpCapability StorageImageWriteWithoutFormat
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %line DescriptorSet 0
        OpDecorate %line Binding 0
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %ivec2 = OpTypeVector %int 2
        %seven = OpConstant %int 7
        %origin = OpConstantNull %ivec2
        %image = OpTypeImage %int 2D 2 0 0 2 Unknown
        %pointer = OpTypePointer UniformConstant %image
        %line = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %signature
        %start = OpLabel
        %loaded = OpLoad %image %line
        OpImageWrite %loaded %origin %seven
        OpReturn
        OpFunctionEnd""")
    assert "texture_storage_2d<r32sint, write>" in spirula.translate(module, to="wgsl").text


def test_stages_translated_apart_agree_on_invented_numbers():
    declarations = """
        layout(set = 1, binding = 2) uniform sampler2D maps[3];
        layout(set = 1, binding = 3) uniform sampler2D other;
        layout(set = 1, binding = 2001) uniform Far { vec4 far; };
        layout(push_constant) uniform Push { vec4 tint; };
        vec4 common_() { return textureLod(maps[2], tint.xy, 0) + far; }"""
    vertex = "void main() { gl_Position = common_(); }"
    fragment = "void main() { colour = common_() + texture(maps[0], uv) + texture(other, uv); }"
    first = bindings(translate(declarations + vertex, "vert"))
    second = bindings(translate(FRAGMENT + declarations + fragment, "frag"))
    assert first.items() <= second.items()
    assert [(group, binding) for group, binding, _ in second.values()] == [
        (0, 999), (1, 2), (1, 3), (1, 134), (1, 203), (1, 502), (1, 503), (1, 634),
    ]  # fmt: skip


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_a_wrong_guess_at_a_storage_format_cannot_be_bound(stack):
    result = translate("""
        layout(binding = 0) uniform writeonly image2D canvas;
        void main() { imageStore(canvas, ivec2(0), vec4(0.5)); }""")

    def run(dtype):
        canvas = Texture(np.zeros((1, 1, 1, 4), dtype), kind="storage")
        return shader_host.run(stack, [(result, "main")], dispatch(canvas))[0, 0].ravel().tolist()

    assert run("f4") == [0.5] * 4
    with pytest.raises(Rejected):
        run("u1")


def test_a_sampler_that_also_gathers_integers_still_filters_colours():
    source = """
        layout(binding = 0) uniform sampler mode;
        layout(binding = 1) uniform texture2D map;
        layout(binding = 2) uniform utexture2D ids;
        void main() {
            colour = textureGather(usampler2D(ids, mode), uv) * texture(sampler2D(map, mode), uv);
        }"""
    result = translate(FRAGMENT + source, "frag")
    assert bindings(result)["mode"] == (0, 0, {"type": "filtering"})
    assert bindings(result)["mode_nearest"] == (0, 500, {"type": "non-filtering"})
    assert "ids, mode_nearest," in result.text
    assert "map, mode," in result.text


def test_resources_that_share_a_binding_move_apart():
    source = """
        layout(binding = 0) uniform sampler mode;
        layout(binding = 0) uniform texture2D map;
        layout(binding = 1) buffer Floats { float f[]; } floats;
        layout(binding = 1) buffer Words { uint u[]; } bits;
        layout(binding = 2) buffer Halves { float16_t h; } halves;
        layout(binding = 2) buffer Whole { float f; } whole;
        layout(binding = 500) uniform Taken { vec2 at; } taken;
        void main() {
            whole.f = floats.f[bits.u[0]] + halves.h
                + textureLod(sampler2D(map, mode), taken.at, 0).x;
        }"""
    result = translate(source)
    numbers = {name: binding for name, (_, binding, _) in bindings(result).items()}
    kept = {"map": 0, "floats": 1, "whole": 2, "taken": 500}
    assert numbers == kept | {"bits": 997, "mode": 996}  # 'halves' is written, through 'whole'.


@pytest.mark.executes
def test_draw_parameters_and_an_input_attachment():
    vertex = """
        layout(location = 0) flat out ivec3 draw;
        void main() {
            int corner = gl_VertexIndex - gl_BaseVertex;
            gl_Position = vec4(vec2(corner & 1, corner >> 1) * 4 - 1, 0, 1);
            draw = ivec3(gl_BaseVertex, gl_BaseInstance, gl_DrawID);
        }"""
    fragment = """
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;
        layout(location = 0) flat in ivec3 draw;
        layout(location = 0) out vec4 colour;
        vec4 read() { return subpassLoad(before); }
        void main() { colour = read() + vec4(draw, gl_FragCoord.x); }"""
    job = Draw({(0, 0): picture(0, kind="attachment")}, first_vertex=5, first_instance=7, size=4)
    assert_same([build(vertex, "vert"), build(fragment, "frag")], job)


@pytest.mark.parametrize(
    ("declaration", "value", "expected"),
    [
        ("uniform sampler2D maps[]", "texelFetch(maps[n], ivec2(0), 0).x", "no fixed length"),
        ("uniform sampler2D maps[49]", "texelFetch(maps[n], ivec2(0), 0).x", "more than 48"),
        ("uniform sampler2DMSArray layers", "textureSize(layers).z", "multisampled array"),
    ],
)
def test_resources_that_webgpu_lacks_are_refused_by_name(declaration, value, expected):
    source = f"""layout(binding = 0) buffer B {{ int n; }}; layout(binding = 1) {declaration};
        void main() {{ n = int({value}); }}"""
    with pytest.raises(spirula.Unsupported) as refusal:
        translate(source)
    assert expected in messages(refusal.value.diagnostics)


def test_a_resource_that_only_dead_code_reads_keeps_its_binding():
    source = """
        layout(binding = 0) uniform Tint { vec4 tint; };
        struct Light { vec4 colour; };
        void main() { Light unused; unused.colour = tint; colour = vec4(uv, 0, 1); }"""
    result = translate(FRAGMENT + source, "frag")
    assert result.reflection["entryPoints"][0]["bindings"] == [0]
    assert "_ = &" in result.text
