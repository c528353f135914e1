"""Stage inputs and outputs, builtins, and modules with several entry points."""

import numpy as np
import pytest

import spirula
from passes.to_wgsl.support import (
    assemble,
    assert_same,
    build,
    dispatch,
    messages,
    translate,
    words,
)
from referees import webgpu
from referees.pipelines import Draw

CORNERS = np.float32([[-1, -1, 0.2, 1], [6, -2, 0.9, 2], [-3, 9, 0.6, 3]])


@pytest.mark.executes
def test_blocks_arrays_matrices_components_and_interpolation():
    interface = """
        struct Pair { vec2 a; float b[2]; };
        layout(location = 0) {0} Block { Pair pair; flat int id; noperspective vec2 even; } block;
        layout(location = 5) {0} mat2 turn;
        layout(location = 7, component = 1) {0} vec2 middle;
        layout(location = 7, component = 3) {0} float last;
        layout(location = 8, component = 2) flat {0} uint upper[2];
        layout(location = 8) flat {0} uint lower;
        layout(location = 10) centroid {0} float unwritten;"""
    vertex = """
        layout(location = 0) in vec4 corner;
        layout(location = 1) in mat2 given;
        void fill() { block.pair = Pair(corner.xy, float[](corner.z, corner.w)); block.id = -3; }
        void main() {
            fill();
            gl_Position = corner;
            turn = given; middle = corner.wz; last = corner.x; block.even = corner.zw;
            upper = uint[](4, 5); lower = 6;
            if (gl_VertexIndex == 1) return;
            last = corner.y;
        }"""
    fragment = """
        layout(location = 0) out vec4 colours[2];
        layout(location = 2, component = 2) out vec2 back;
        layout(location = 2) out vec2 front;
        void main() {
            int odd = int(gl_FragCoord.x) & 1;
            colours[0] = vec4(block.pair.a, block.pair.b[odd], block.id + int(upper[odd] * lower));
            colours[1] = vec4(turn[odd], block.even);
            front = vec2(last, gl_FragCoord[odd]); back = vec2(middle[odd], gl_FrontFacing);
            gl_FragDepth = 0.25 * odd;
        }"""
    modules = [
        build(interface.replace("{0}", "out") + vertex, "vert"),
        build(interface.replace("{0}", "in") + fragment, "frag"),
    ]
    attributes = {0: CORNERS, 1: CORNERS[:, :2].copy(), 2: CORNERS[:, 2:].copy()}
    assert_same(modules, Draw({}, attributes, targets=3, depth=True), 1e-4)


@pytest.mark.executes
def test_clip_distances_and_the_sample_mask():
    vertex = """
        layout(location = 0) in vec4 corner;
        invariant gl_Position;
        void main() {
            gl_Position = corner;
            gl_ClipDistance[0] = 1;
            gl_ClipDistance[1] = 1.3 - corner.x;
        }"""
    fragment = """
        layout(location = 0) out vec4 colour;
        void main() {
            colour = vec4(gl_SampleMaskIn[0], gl_SampleID, 2, 3);
            gl_SampleMask[0] = -1;
        }"""
    modules = [build(vertex, "vert"), build(fragment, "frag")]
    result, _ = assert_same(modules, Draw({}, {0: CORNERS}))
    assert result.reflection["features"] == ["clip-distances"]
    assert "@invariant" in result.text


def test_dual_source_blending():
    result = translate(
        """layout(location = 0) out vec4 colour; layout(location = 0, index = 1) out vec4 weight;
        void main() { colour = vec4(1); weight = vec4(0.5); }""",
        "frag",
    )
    assert [each["blendSrc"] for each in result.reflection["entryPoints"][0]["outputs"]] == [0, 1]
    assert result.reflection["features"] == ["dual-source-blending"]


@pytest.mark.executes
def test_uniform_builtins_reach_barriers_in_helpers_as_values():
    source = """
        layout(local_size_x = 2) in;
        layout(binding = 0) buffer B { uint r[]; };
        shared uint cell;
        void inner() {
            if (gl_WorkGroupID.x + 1 < gl_NumWorkGroups.x) {
                if (gl_LocalInvocationID.x == 1) cell = gl_GlobalInvocationID.x;
                barrier();
                r[gl_GlobalInvocationID.x] = cell;
            }
        }
        void outer() { inner(); }
        void main() { outer(); }"""
    (result,) = assert_same([build(source)], dispatch(words(0), groups=(3, 1, 1)))
    assert result.reflection["adaptations"] == []
    assert result.text.count("workgroupBarrier") == 1


@pytest.mark.executes
def test_subgroup_masks():
    source = """
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer B { uvec4 r[][5]; };
        void main() {
            r[gl_LocalInvocationIndex] = uvec4[](gl_SubgroupEqMask, gl_SubgroupGeMask,
                gl_SubgroupGtMask, gl_SubgroupLeMask, gl_SubgroupLtMask);
        }"""
    assert_same([build(source)], dispatch(words(0)))


SHARED_VARIABLES = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vertex "main" %in %out %position
    OpEntryPoint Fragment %fragment "main" %varying %out
    OpEntryPoint Fragment %fragment "let" %varying %out
    OpExecutionMode %fragment OriginUpperLeft
    OpDecorate %in Location 0
    OpDecorate %varying Location 0
    OpDecorate %varying NoPerspective
    OpDecorate %out Location 0
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %in = OpVariable %input Input
    %varying = OpVariable %input Input
    %out = OpVariable %output Output
    %position = OpVariable %output Output
    %vertex = OpFunction %void None %signature
    %1 = OpLabel
    OpCopyMemory %position %in
    OpCopyMemory %out %in
    OpReturn
    OpFunctionEnd
    %fragment = OpFunction %void None %signature
    %2 = OpLabel
    OpCopyMemory %out %varying
    OpReturn
    OpFunctionEnd"""


def test_entry_points_may_share_names_functions_and_variables():
    result = spirula.translate(assemble(SHARED_VARIABLES), to="wgsl")
    webgpu.validate(result.text)
    entries = result.reflection["entryPoints"]
    assert [each["source"]["name"] for each in entries] == ["main", "main", "let"]
    assert len({each["name"] for each in entries} - {"let"}) == 3


@pytest.mark.executes
def test_a_vertex_shader_takes_the_interpolation_of_its_modules_fragment_shader():
    text = SHARED_VARIABLES.replace('OpEntryPoint Fragment %fragment "main" %varying %out', "")
    module = assemble(text)
    assert_same([(module, "main"), (module, "let")], Draw({}, {0: CORNERS}), 1e-4)


def test_all_that_an_interface_lacks_is_in_one_report_and_unused_builtins_are_not():
    source = """
        layout(location = 0) out vec4 colour;
        layout(location = 0) flat in dvec3 wide;
        layout(binding = 0) uniform sampler2D maps[];
        void main() { colour = texture(maps[gl_Layer], vec2(gl_ViewportIndex)) * float(wide); }"""
    with pytest.raises(spirula.Unsupported) as refusal:
        translate(source, "frag")
    report = messages(refusal.value.diagnostics)
    assert [each for each in ("Viewport", "Layer", "wide", "maps") if each not in report] == []
    assert not translate("void main() { gl_Position = vec4(1); }", "vert").warnings
