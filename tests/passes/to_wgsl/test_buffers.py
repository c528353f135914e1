"""Layouts that the random ones in `porting` do not reach, compared byte for byte with Vulkan."""

import pytest

import spirula
from passes.to_wgsl.support import (
    assemble,
    assert_same,
    bindings,
    build,
    dispatch,
    messages,
    translate,
    words,
)
from referees import tools

# Each shader has a uniform buffer and two storage buffers; `i` is 0, 1 and 2.
CASES = {
    "push constants": """
        layout(push_constant) uniform P {
            layout(offset = 24) float x; vec4 v; float w[5]; mat2 m;
        };
        layout(binding = 1) buffer B { float r[]; };
        void run(uint i) { r[i] = w[i + 2]; r[i + 4] = m[i & 1][i >> 1]; r[8] = x; r[9] = v.z; }""",
    "misaligned push constants": """
        layout(push_constant) uniform P { int n; float w[3]; uint k; layout(row_major) mat3x2 m; };
        layout(binding = 1) buffer B { float r[8]; int s; uint t; mat3x2 c; };
        void run(uint i) { r[i] = w[i]; r[i + 4] = m[i].y; s = n; t = k; c = m; }""",
    "vectors packed as in HLSL": """
        layout(scalar, binding = 0) uniform U { float a; vec3 v; float b; ivec2 n; } u;
        layout(scalar, binding = 1) buffer B { float r[3]; vec3 v; ivec2 n; float s[3]; };
        void run(uint i) { r[i] = u.v[i]; v = u.v; n = u.n; s[i] = u.b; }""",
    "long arrays as whole values": """
        struct S { float f[7]; mat2 m[5]; };
        layout(binding = 0) uniform U { S s[3]; } u;
        layout(scalar, row_major, binding = 1) buffer B { float x; S s[3]; vec3 v[9]; } b;
        layout(std140, binding = 2) buffer C { vec3 v[9]; } c;
        void run(uint i) { b.s[i] = u.s[2 - i]; if (i == 0) b.v = c.v; }""",
    "half floats": """
        layout(scalar, binding = 0) uniform U { float16_t h[5]; float f; f16mat2x3 m; } u;
        layout(scalar, binding = 1) buffer B { float16_t r[3]; f16vec3 v[3]; float f; };
        layout(row_major, binding = 2) buffer C { layout(offset = 2) float16_t h; f16mat2x3 m; } c;
        void run(uint i) { r[i] = u.h[i + 2]; v[i] = u.m[i & 1]; f = u.f; c.h = u.h[1]; c.m = u.m; }
        """,
    "members that WGSL lacks, unused": """
        struct S { double d; float f; uint8_t k; };
        layout(binding = 0) uniform U { uint64_t a; float x; S s[3]; dvec2 e; } u;
        layout(binding = 1) buffer B { int64_t first; float x; S s[]; } b;
        void run(uint i) { b.s[i].f = u.s[i].f; b.x = u.x; }""",
    "views of one written buffer": """
        struct S { mat2 m; int n; };
        layout(binding = 1) buffer Items { vec4 head; S items[]; };
        layout(binding = 1) buffer Signed { int signs[]; };
        layout(binding = 1) readonly buffer Words { uvec2 pairs[]; };
        void run(uint i) {
            head[i] = pairs[i + 40].y + items.length() + pairs.length();
            items[i].m = items[i + 9].m;
            items[i].n = atomicMin(signs[i + 100], -int(i));
        }""",
    "atomics and lengths": """
        struct S { uint n; uvec3 v; uint k; };
        layout(scalar, binding = 1) buffer B { uint count; uvec3 total; S s[]; };
        void run(uint i) {
            atomicAdd(total[i & 1], i + 5); atomicMax(s[i].v.z, ~i); count = s.length();
        }""",
}
MAIN = "layout(local_size_x = 3) in; void main() { run(gl_LocalInvocationIndex); }"


@pytest.mark.executes
@pytest.mark.parametrize("name", CASES)
def test_layouts_keep_every_byte(name):
    job = dispatch(words(0, kind="uniform"), words(1), words(2), push=words(3, 32).data.tobytes())
    assert_same([build(CASES[name] + MAIN)], job)


@pytest.mark.executes
def test_members_out_of_order_and_whole_copies():
    module = assemble("""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %S BufferBlock
        OpMemberDecorate %S 0 Offset 96
        OpMemberDecorate %S 1 Offset 16
        OpMemberDecorate %S 1 ColMajor
        OpMemberDecorate %S 1 MatrixStride 32
        OpMemberDecorate %S 2 Offset 8
        OpDecorate %from DescriptorSet 0
        OpDecorate %from Binding 0
        OpDecorate %to DescriptorSet 0
        OpDecorate %to Binding 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vec2 = OpTypeVector %float 2
        %mat2 = OpTypeMatrix %vec2 2
        %S = OpTypeStruct %vec2 %mat2 %float
        %pointer = OpTypePointer Uniform %S
        %from = OpVariable %pointer Uniform
        %to = OpVariable %pointer Uniform
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpCopyMemory %to %from
        OpReturn
        OpFunctionEnd""")
    assert_same([module], dispatch(words(0, kind="read-only-storage"), words(1)))


@pytest.mark.executes
def test_a_constant_buffer_of_hlsl():
    source = """
        cbuffer U : register(b0)
            { float a; float3 v; float2x2 m; float w[2]; row_major float3x2 n; }
        RWStructuredBuffer<float3> r : register(u1);
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            r[i] = float3(m[i], w[i]); r[i + 2] = v; r[i + 4] = float3(n[i + 1], a);
        }"""
    module = tools.glslang(source, "comp", ["-D", "-e", "main", "--hlsl-offsets"])
    assert_same([module], dispatch(words(0, kind="uniform"), words(1)))


def test_a_layout_that_wgsl_has_is_left_alone():
    text = translate("""
        struct Light { vec3 position; float range; vec2 cone; };
        layout(binding = 0) uniform Scene { mat4 view; Light lights[4]; } scene;
        layout(binding = 1) buffer Out { vec3 points[]; } result;
        void main() { result.points[1] = scene.lights[gl_WorkGroupID.x].position; }""").text
    assert "result.points[1] = scene.lights[gl_WorkGroupID.x].position;" in text
    assert "@size" not in text


def test_the_least_binding_size_counts_the_alignment_of_an_atomic_vector():
    module = build("""
        layout(binding = 0) buffer B { uvec3 v; };
        void main() { atomicAdd(v.y, 1u); }""")
    (result,) = assert_same([module], dispatch(words(0)))
    assert bindings(result)["b"][2]["minBindingSize"] == 16


def test_buffers_are_read_only_unless_written():
    result = translate("""
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) buffer B { uint b[]; };
        layout(binding = 2) buffer C { uint c; };
        layout(binding = 3) buffer Unused { uint d; };
        void set() { b[a.length()] = a[0]; }
        void main() { set(); atomicAdd(c, 1); }""")
    kinds = [layout["type"] for _, _, layout in bindings(result).values()]
    assert kinds == ["read-only-storage", "storage", "storage"]


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("vert", "buffer B { float f; }; void main() { f = 1; }", "'B' is writable"),
    ],
)
def test_buffers_that_webgpu_cannot_have_are_refused(stage, source, expected):
    with pytest.raises(spirula.Unsupported) as refusal:
        translate("layout(binding = 0) " + source, stage)
    assert expected in messages(refusal.value.diagnostics)
