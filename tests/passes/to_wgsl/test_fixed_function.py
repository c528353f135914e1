"""What a shader asks of the pipeline around it is a loss just where that can be observed."""

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import COVERING_TRIANGLE, assemble, build, translate
from referees import tools, webgpu
from referees.pipelines import Draw

EARLY = "layout(early_fragment_tests) in;"
AFTER_DEPTH = "#extension GL_ARB_post_depth_coverage : enable\nlayout(post_depth_coverage) in;"
MAXIMAL = "#extension GL_EXT_maximal_reconvergence : enable\n"
FRAGMENT = """{}
    layout(binding = 0) buffer Count {{ uint count; }};
    layout(binding = 1, r32f) uniform image2D marks;
    layout(location = 0) out vec4 colour;
    void act() {{ {} }}
    void main() {{ colour = vec4(count); act(); }}"""
BALLOT = "layout(binding = 0) buffer B { uvec4 b; }; void main() [[maximally_reconverges]]"


@pytest.mark.parametrize(
    ("loss", "stage", "source"),
    [
        ("early-tests", "frag", FRAGMENT.format(EARLY, "count = 1;")),
        ("early-tests", "frag", FRAGMENT.format(EARLY, "atomicAdd(count, 1);")),
        ("early-tests", "frag", FRAGMENT.format(EARLY, "imageStore(marks, ivec2(0), colour);")),
        ("early-tests", "frag", FRAGMENT.format(EARLY, "if (count > 1) discard;")),
        ("early-tests", "frag", FRAGMENT.format(EARLY, "gl_SampleMask[0] = 1;")),
        ("early-tests", "frag", FRAGMENT.format(AFTER_DEPTH, "colour.x = gl_SampleMaskIn[0];")),
        ("point-size", "vert", "void main() { gl_PointSize = 2; }"),
        ("point-size", "vert", "void main() { gl_PointSize = 1; gl_PointSize += gl_VertexIndex; }"),
        (
            "point-size",
            "vert",
            "layout(constant_id = 0) const float size = 1; void main() { gl_PointSize = size; }",
        ),
        (
            "transform-feedback",
            "vert",
            "layout(location = 0, xfb_offset = 0) out float kept; void main() { kept = 1; }",
        ),
        (
            "invariance",
            "vert",
            "layout(location = 0) invariant out float x; void main() { x = 1; }",
        ),
        ("reconvergence", "comp", MAXIMAL + BALLOT + "{ if (b.x > 0) b = subgroupBallot(true); }"),
    ],
)
def test_a_loss_is_refused_until_it_is_accepted(loss, stage, source):
    with pytest.raises(spirula.Unsupported) as refusal:
        translate(source, stage)
    assert [each.help.split("--accept ")[1] for each in refusal.value.diagnostics] == [loss]
    assert len(translate(source, stage, accept=[loss]).warnings) == 1


def test_a_depth_that_early_tests_ignore_is_a_loss():
    module = tools.spirv_dis(build("void main() { gl_FragDepth = 0.5; }", "frag"))
    early = module.replace(
        "OriginUpperLeft", "OriginUpperLeft\nOpExecutionMode %main EarlyFragmentTests"
    )
    with pytest.raises(spirula.Unsupported, match="writes the depth"):
        spirula.translate(tools.spirv_as(early, "vulkan1.2"), to="wgsl")


@pytest.mark.parametrize(
    ("stage", "source"),
    [
        ("frag", FRAGMENT.format(EARLY, "colour += imageLoad(marks, ivec2(0));")),
        ("frag", FRAGMENT.format(AFTER_DEPTH, "")),
        ("frag", FRAGMENT.format("", "count = 1; discard;")),
        ("vert", "void main() { gl_PointSize = 1; gl_Position = vec4(gl_PointSize); }"),
        ("vert", "invariant gl_Position; void main() { gl_Position = vec4(1); }"),
        ("comp", MAXIMAL + BALLOT + "{ b = subgroupBallot(true); }"),
        ("comp", MAXIMAL + BALLOT + "{ if (b.x > 0) b.y = 1; }"),
    ],
)
def test_what_cannot_be_observed_is_dropped_in_silence(stage, source):
    assert not translate(source, stage).warnings


def test_a_point_size_of_1_may_start_as_zero_and_be_stored_through_a_copied_pointer():
    text = """
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %size
        OpDecorate %size BuiltIn PointSize
        %void = OpTypeVoid
        %Main = OpTypeFunction %void
        %float = OpTypeFloat 32
        %ToFloat = OpTypePointer Output %float
        %zero = OpConstantNull %float
        %given = OpConstant %float {}
        %size = OpVariable %ToFloat Output %zero
        %main = OpFunction %void None %Main
        %start = OpLabel
        %copy = OpCopyObject %ToFloat %size
        OpStore %copy %given
        OpReturn
        OpFunctionEnd"""
    assert not spirula.translate(assemble(text.format(1)), to="wgsl").warnings
    with pytest.raises(spirula.Unsupported, match="--accept point-size"):
        spirula.translate(assemble(text.format(3)), to="wgsl")


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_narrow_colours_are_drawn_to_rgba_targets_and_are_opaque(stack):
    source = """
        layout(location = 0) out vec3 rgb;
        layout(location = 1, component = 1) out float green;
        void main() { rgb = vec3(2, 3, 4); green = 5; }"""
    stages = [(translate(COVERING_TRIANGLE, "vert"), "main"), (translate(source, "frag"), "main")]
    answer = shader_host.run(stack, stages, Draw({}, targets=2))
    assert np.all(answer[0] == [2, 3, 4, 1])
    assert np.all(answer[1] == [0, 5, 0, 1])


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ("layout(location = 0) out uint a; layout(location = 1) out ivec2 b;", ["u32", "i32"]),
        (
            "layout(location = 0) out vec3 a; layout(location = 0, index = 1) out float b;",
            ["f32"] * 2,
        ),
    ],
)
def test_integers_and_both_sources_of_a_blend_are_widened(outputs, expected):
    (entry,) = translate(outputs + "void main() {}", "frag").reflection["entryPoints"]
    assert [each["type"] for each in entry["outputs"]] == [f"vec4<{each}>" for each in expected]
