"""What WGSL cannot do is refused."""

import pytest

import spirula
from passes.to_wgsl.support import EXTENSIONS, build
from referees import tools

SAMPLING = """
layout(binding = 0) uniform {} image;
layout(location = 0) out vec4 color;
void main() {{ color = vec4(texture(image, gl_FragCoord.xy)); }}"""
SECOND_SOURCE = "layout(location = 0, index = 1) out vec4 more; void main() { more = vec4(1); }"


@pytest.mark.parametrize(
    ("source", "stage", "expected"),
    [
        (SAMPLING.format("usampler2DRect"), "frag", "sampling a rectangle texture"),
        (SAMPLING.format("sampler2DRect"), "frag", "sampling a rectangle texture"),
        ("void main() { gl_Position = vec4(subgroupBallot(true)); }", "vert", "in a vertex shader"),
        ("float all[65536]; void main() { all[1] = 1; }", "comp", "more than 65535 elements"),
        ("void main() { float all[65536]; all[1] = 1; }", "comp", "more than 65535 elements"),
        ("float all[2][65536]; void main() { all[1][1] = 1; }", "comp", "than 65535 elements"),
        (
            "layout(binding = 0) uniform U { vec4 all[65536]; }; void main() { vec4 v = all[1]; }",
            "comp",
            "than 65535 elements",
        ),
        (
            "layout(binding = 0, rg16f) uniform image2D a;"
            "void main() { imageStore(a, ivec2(0), imageLoad(a, ivec2(1))); }",
            "comp",
            "cannot both read and write rg16float",
        ),
        (SECOND_SOURCE, "frag", "dual-source"),
        (
            f"layout(location = 0) out vec4 two[2]; {SECOND_SOURCE}",
            "frag",
            "dual-source",
        ),
    ],
)
def test_refusals(source, stage, expected):
    module = tools.glslang(EXTENSIONS + source, stage, ["--target-env", "vulkan1.1"])
    with pytest.raises(spirula.Unsupported, match=expected):
        spirula.translate(module, to="wgsl")


def test_inputs_that_overlap_are_not_taken_for_one():
    source = """
        float4 main([[vk::location(0)]] float2 uv : UV, nointerpolation uint id : ID) : SV_Target {
            return float4(uv, id, 1);
        }"""
    with pytest.raises(spirula.InvalidInput, match="overlaps another at location 0"):
        spirula.translate(tools.glslang(source, "frag", ["-D", "-e", "main"]), to="wgsl")


def test_a_block_that_becomes_an_array_keeps_its_name():
    module = build("""
        layout(push_constant) uniform Tuning { float gap; float weights[3]; };
        layout(binding = 0) buffer Data { float x; };
        void main() { x = weights[int(x)]; }""")
    assert "var<uniform> tuning: array<" in spirula.translate(module, to="wgsl").text
