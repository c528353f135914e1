"""lavapipe, Dawn and wgpu agree on shaders written for each, and find against wrong ones."""

import numpy as np
import pytest

from referees import tools, vulkan, webgpu
from referees.outcomes import Rejected, Wrong
from referees.pipelines import Buffer, Combined, Dispatch, Draw, Sampler, Stage, Texture, compare

pytestmark = pytest.mark.executes

COMPUTE_GLSL = """#version 450
layout(local_size_x = 2) in;
layout(constant_id = 7) const uint factor = 1u;
layout(push_constant) uniform Push { uint offset; };
layout(binding = 0) buffer Data { uint words[]; };
layout(binding = 1, r32ui) uniform writeonly uimage2D picture;
void main() {
    uint i = gl_GlobalInvocationID.x;
    words[i] = words[i] * factor + offset;
    imageStore(picture, ivec2(i, 0), uvec4(words[i]));
}"""
COMPUTE_WGSL = """
@id(7) override factor = 1u;
@group(1) @binding(0) var<uniform> offset: u32;
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var picture: texture_storage_2d<r32uint, write>;
@compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
    words[id.x] = words[id.x] * factor + offset;
    textureStore(picture, vec2(id.x, 0), vec4(words[id.x]));
}"""
VERTEX_GLSL = """#version 450
layout(location = 2) in vec3 corner;
layout(location = 0) out vec2 uv;
void main() { uv = corner.xy; gl_Position = vec4(corner, 1); }"""
FRAGMENT_GLSL = """#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(picture, uv) + vec4(gl_FrontFacing, dFdy(uv.y), gl_FragCoord.xy); }"""
DRAW_WGSL = """
struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
@vertex fn vertex(@location(2) corner: vec3f) -> Varyings {
    return Varyings(vec4(corner, 1), corner.xy);
}
@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let probes = vec4(f32(front), dpdy(in.uv.y), in.position.xy);
    return textureSample(picture, smooth_sampler, in.uv) + probes;
}"""


def test_tint_and_naga_each_reject_what_the_other_accepts():
    endless = "@compute @workgroup_size(1) fn main() { loop {} }"
    unreturned = "fn f() -> u32 { loop { return 1u; } }"
    sources = [COMPUTE_WGSL, endless, unreturned]
    assert [bool(each) for each in webgpu.complaints("dawn", sources)] == [False, True, False]
    assert [bool(each) for each in webgpu.complaints("wgpu", sources)] == [False, False, True]
    webgpu.validate(COMPUTE_WGSL)
    with pytest.raises(Rejected, match="wgpu"):
        webgpu.validate(unreturned)


@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_dispatches_tell_right_from_wrong(stack):
    resources = {
        (0, 0): Buffer(np.uint32([1, 2, 3, 4])),
        (0, 1): Texture(np.zeros((1, 1, 4, 1), np.uint32), kind="storage"),
    }
    offset, constants = np.uint32([5]), {7: np.uint32(10)}
    stage = Stage(tools.glslang(COMPUTE_GLSL), constants=constants)
    expected = vulkan.run([stage], Dispatch(resources, (2, 1, 1), offset.tobytes()))
    assert expected[0, 0].tolist() == expected[0, 1].ravel().tolist() == [15, 25, 35, 45]
    job = Dispatch({**resources, (1, 0): Buffer(offset, "uniform")}, (2, 1, 1))
    compare(webgpu.run(stack, [Stage(COMPUTE_WGSL, constants=constants)], job), expected)
    with pytest.raises(Wrong):
        compare(webgpu.run(stack, [Stage(COMPUTE_WGSL)], job), expected)
    with pytest.raises(Rejected):
        webgpu.run(stack, [Stage(COMPUTE_WGSL)], Dispatch(resources))


@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_draws_tell_right_from_wrong(stack):
    picture = Texture(np.random.default_rng(1).random((1, 4, 4, 4), np.float32))
    triangle = {2: np.float32([[-1, -1, 0.1], [1, -0.5, 0.5], [0, 1, 0.9]])}
    modules = [tools.glslang(VERTEX_GLSL, "vert"), tools.glslang(FRAGMENT_GLSL, "frag")]
    job = Draw({(0, 0): Combined(picture, Sampler())}, triangle, depth=True, y_up=True)
    expected = vulkan.run([Stage(module) for module in modules], job)
    assert 64 < np.count_nonzero(expected[0][..., 3]) == np.count_nonzero(expected["depth"] < 1)
    job = Draw({(0, 0): picture, (0, 1): Sampler()}, triangle, depth=True)

    def draw(source):
        return webgpu.run(stack, [Stage(source, "vertex"), Stage(source, "fragment")], job)

    compare(draw(DRAW_WGSL), expected, 1e-5)
    with pytest.raises(Wrong):
        compare(draw(DRAW_WGSL.replace("sampler, in.uv", "sampler, in.uv.yx")), expected, 1e-5)


def test_lavapipe_rounds_doubles_without_avx_512(monkeypatch):
    source = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { dvec2 both[]; };
void main() {
  double x = both[gl_LocalInvocationIndex].x;
  both[gl_LocalInvocationIndex] = dvec2(trunc(x), roundEven(x));
}"""
    given = np.array([1.5, -2.5, 2**24 + 0.25, 2**40 + 0.75])
    monkeypatch.setenv("GALLIUM_OVERRIDE_CPU_CAPS", "avx")
    monkeypatch.setattr(vulkan, "worker", vulkan.worker.__wrapped__)
    words = vulkan.run_words(tools.glslang(source), given.repeat(2).view("u4").tolist())
    got = np.array(words, "u4").view("f8").reshape(4, 2).T
    assert got.tolist() == [np.trunc(given).tolist(), np.rint(given).tolist()]
