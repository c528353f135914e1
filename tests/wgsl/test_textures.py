"""Texture operations in a compute shader, on Vulkan and on both WebGPU stacks."""

import numpy as np
import pytest

from referees import vulkan, webgpu
from referees.pipelines import Buffer, Dispatch, Sampler, Stage, Texture
from wgsl.support import as_floats, glsl, to_wgsl

pytestmark = pytest.mark.executes
DECLARATIONS = """
layout(binding = 1) uniform sampler smooth_;
layout(binding = 2) uniform samplerShadow compare;
layout(binding = 3) uniform texture2D flat_;
layout(binding = 4) uniform texture2DArray layers;
layout(binding = 5) uniform texture3D volume;
layout(binding = 6) uniform textureCube cube;
layout(binding = 7) uniform texture2DArray shadows;
layout(binding = 8) uniform texture2D shadow;
layout(binding = 9) uniform itexture2D numbers;
layout(binding = 10, r32ui) writeonly uniform uimage2DArray counts;
#define FLAT sampler2D(flat_, smooth_)
#define LAYERS sampler2DArray(layers, smooth_)
#define SHADOW sampler2DShadow(shadow, compare)
uint next = 1;
void put(vec4 v) { for (int i = 0; i < 4; i++) words[next++] = floatBitsToUint(v[i]); }
vec4 passed(texture2D t, sampler s, vec2 at) { return textureLod(sampler2D(t, s), at, 0.0); }
"""
EXPRESSIONS = [
    "textureLod(FLAT, p.xy, 0.5)",
    "textureLodOffset(FLAT, p.xy, 0.0, ivec2(-1, 2))",
    "textureGrad(FLAT, p.xy, vec2(0.5, 0), vec2(0, 0.5))",
    "textureProjLod(FLAT, p.xyw, 0.0)",
    "textureProjLod(FLAT, p, 1.0)",
    "textureProjLod(FLAT, vec3(0.5, 1, 2), 0.0)",
    "textureLod(LAYERS, p.xyz + vec3(0, 0, 1), 0.0)",
    "textureLod(LAYERS, vec3(p.xy, -3.0 * p.w), 0.0)",
    "textureLod(LAYERS, vec3(0.25, 0.5, 0.75), 0.0)",
    "textureLod(sampler3D(volume, smooth_), p.xyz, 0.0)",
    "textureLod(samplerCube(cube, smooth_), p.xwz, 0.0)",
    "textureGather(FLAT, p.xy, 2)",
    "textureGatherOffset(LAYERS, p.xyz, ivec2(1, -1), 1)",
    "textureGatherOffset(FLAT, p.xy, k)",
    "textureGatherOffset(FLAT, p.xy, ivec2(9, -11))",
    "textureGatherOffsets(FLAT, p.xy, ivec2[](ivec2(0), ivec2(1, 0), ivec2(-1, 2), ivec2(9)), 3)",
    "textureGather(SHADOW, p.xy, 0.5)",
    "textureGather(sampler2DArrayShadow(shadows, compare), p.xyz, 0.5)",
    "textureLod(SHADOW, p.xyz, 0.0)",
    "textureLodOffset(SHADOW, p.xyz, 0.0, ivec2(1))",
    "textureProjLod(SHADOW, p, 0.0)",
    "texelFetch(shadow, k, 0).x",
    "texelFetch(flat_, k.xx, 1)",
    "texelFetchOffset(flat_, k, 0, ivec2(2, -1))",
    "texelFetch(layers, k.xyy, 0)",
    "texelFetch(numbers, k, 0).x",
    "textureSize(flat_, k.x), textureQueryLevels(flat_), 0",
    "textureSize(layers, 0), textureSize(cube, 0).y",
    "textureSize(volume, 0), 0",
    "imageSize(counts), 0",
    "passed(flat_, smooth_, p.yx)",
]
MAIN = """
void main() {{
    vec4 p = vec4(0.3125, 0.5625, 0.625, 1.25) * float(words[0]);
    ivec2 k = ivec2(1, 2) * int(words[0]);
    imageStore(counts, k.yxx, uvec4(99));
    {}
}}
"""


def job():
    rng = np.random.default_rng(1)

    def colors(layers, size=4):
        return rng.integers(0, 256, (layers, size, size, 4), np.uint8)

    def depths(layers):
        return rng.integers(0, 1 << 16, (layers, 4, 4, 1), np.uint16)

    resources = [
        Buffer(np.ones(1 + 4 * len(EXPRESSIONS), np.uint32)),
        Sampler(),
        Sampler(compare="less"),
        Texture(colors(1), smaller=(colors(1, 2),)),
        Texture(colors(3), "2d-array"),
        Texture(colors(2), "3d"),
        Texture(colors(6), "cube"),
        Texture(depths(2), "2d-array"),
        Texture(depths(1)),
        Texture(rng.integers(-99, 99, (1, 4, 4, 1), np.int32)),
        Texture(rng.integers(0, 50, (2, 4, 4, 1), np.uint32), "2d-array", "storage"),
    ]
    return Dispatch({(0, binding): resource for binding, resource in enumerate(resources)})


def test_texture_operations_agree_with_vulkan():
    lines = "\n".join(f"put(vec4({expression}));" for expression in EXPRESSIONS)
    module = glsl(DECLARATIONS + MAIN.format(lines), ["EXT_samplerless_texture_functions"])
    expected = vulkan.run([Stage(module)], job())
    wanted = as_floats(expected[0, 0][1:]).reshape(-1, 4)
    assert wanted.any()
    for stack in webgpu.STACKS:
        actual = webgpu.run(stack, [Stage(to_wgsl(module))], job())
        rows = as_floats(actual[0, 0][1:]).reshape(-1, 4)
        for expression, row, want in zip(EXPRESSIONS, rows, wanted, strict=True):
            assert row == pytest.approx(want, abs=0.005), f"{stack}: {expression}"
        assert (actual[0, 10] == expected[0, 10]).all()
