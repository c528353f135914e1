"""How the WGSL reads, and that both compilers take it."""

import struct
from textwrap import dedent

import pytest

import spirula
from referees import tools, webgpu
from spirula.input.source import Source
from spirula.ir.module import Module
from spirula.wgsl.literals import literal
from spirula.wgsl.names import identifier, member_names
from wgsl.support import assembly, glsl, to_wgsl


def accepted(module):
    text = to_wgsl(module)
    webgpu.validate(text)
    return text


def function(text, name):
    start = text.index(f"fn {name}(")
    return text[start : text.index("\n}\n", start) + 3]


def test_statements_have_the_shapes_of_the_source():
    text = accepted(
        glsl("""
        float shade(vec3 normal, float gain) {
            float sum = 0.0;
            for (int i = 0; i < 4; i++) {
                if (normal.x < 0.25) sum += gain * (normal.y - 1.0);
                else if (normal.x < 0.5 && gain > 0.0) sum *= 0.1;
                else normal.xy = normal.yx;
            }
            while (sum > 8.0) sum /= 2.0;
            return -sum + length(1.0 - normal.zyx);
        }
        void main() { words[words[1] & 3u] ^= uint(shade(vec3(words[2]), 2.0)); }
        """)
    )
    assert "  for (var i = 0; i < 4; i++) {\n" in text
    assert "      sum += gain * (" in text
    assert "    } else if " in text
    assert " < 0.5 && gain > 0.0 {\n      sum *= 0.1;\n" in text
    assert "  while sum > 8.0 {\n    sum /= 2.0;\n  }\n" in text
    assert "  return -sum + length(1.0 - " in text


def test_a_loop_of_phis_is_a_for_loop():
    body = """
        OpBranch %head
        %head = OpLabel
        %at = OpPhi %u %u0 %start %next %latch
        %more = OpULessThan %b %at %u8
        OpLoopMerge %done %latch None
        OpBranchConditional %more %work %done
        %work = OpLabel
        %word = OpAccessChain %pword %data %u0 %at
        %square = OpIMul %u %at %at
        OpStore %word %square
        OpBranch %latch
        %latch = OpLabel
        %next = OpIAdd %u %at %u1
        OpBranch %head
        %done = OpLabel
    """
    assert function(accepted(assembly(body, "", 'OpName %at "at"')), "main") == dedent("""\
        fn main() {
          for (var at = 0u; at < 8u; at++) {
            data.words[at] = at * at;
          }
        }
        """)


def test_parentheses_stand_where_wgsl_demands_them():
    text = accepted(
        glsl("""
        uint bits(uint a, uint b) { return a & b | a ^ b << 2 + a; }
        uint sums(uint a, uint b) { return a - (b - a) * b - (a + b) / (a * b); }
        bool truth(uint a, uint b) { return a < b && b < 9u || a == b; }
        bool template_(uint a, uint b) { return all(bvec2(a < b, b > a)); }
        void main() { words[0] = bits(1, 2) + sums(3, 4) + uint(truth(5, 6) != template_(7, 8)); }
        """)
    )
    assert "return (a & b) | (a ^ (b << (2u + a)));" in text
    assert "return a - (b - a) * b - (a + b) / (a * b);" in text
    assert "return (a < b && b < 9u) || a == b;" in text
    assert "return all(vec2<bool>((a < b), b > a));" in text


def test_a_builtin_s_name_is_kept_unless_the_builtin_is_called():
    text = accepted(
        glsl("""
        void main() {
            float distance = float(words[0]), step = step(distance, 2.0);
            words[0] = uint(distance * step);
        }""")
    )
    assert "let distance = " in text
    assert "let step_1 = step(distance, 2.0);" in text


def test_a_helper_is_declared_once_and_nothing_is_enabled_needlessly():
    text = accepted(glsl("void main() { words[0] = uint(mod(mod(float(words[1]), 9.0), 4.0)); }"))
    assert text.count("fn mod_f32(") == 1
    assert "enable" not in text
    assert "diagnostic" not in text


def test_a_long_chain_of_operations_is_cut_into_short_lines():
    steps = [f"%x{n + 1} = OpIMul %u %u3 %x{n}" for n in range(3000)]
    body = ["%word = OpAccessChain %pword %data %u0 %u0", "%x0 = OpLoad %u %word", *steps]
    text = accepted(assembly("\n".join([*body, "OpStore %word %x3000"])))
    assert max(len(line) for line in text.splitlines()) <= 100


def test_constant_indices_out_of_range_still_make_a_pipeline():
    declarations = """
        %row = OpTypeArray %u %u4
        %prow = OpTypePointer Private %row
        %pitem = OpTypePointer Private %u
        %items = OpVariable %prow Private
        %huge = OpConstant %u 0x7fffffff
        %far = OpSpecConstant %u 99
    """
    body = "\n".join(
        f"%at{n} = OpAccessChain %pitem %items {index}\nOpStore %at{n} %u1"
        for n, index in enumerate(["%u4", "%huge", "%far"])
    )
    body += "\n%word = OpAccessChain %pword %data %u0 %huge\nOpStore %word %u1"
    body += "\n%first = OpAccessChain %pword %data %u0 %u0\nOpStore %first %u7"
    text = accepted(assembly(body, declarations, "OpDecorate %far SpecId 0"))
    for stack in webgpu.STACKS:
        assert webgpu.run_words(stack, text, [0, 0])[0] == 7


FRAGMENT = """#version 450
layout(location = 0) in float x;
layout(location = 0) out float color;
"""


def test_derivatives_under_a_condition_get_a_directive():
    straight = FRAGMENT + "float slope() { return dFdx(x); } void main() { color = slope(); }"
    assert "diagnostic" not in accepted(tools.glslang(straight, "frag"))
    guarded = straight.replace("{ color =", "{ if (x > 0.0) color =")
    assert "diagnostic(off, derivative_uniformity);" in accepted(tools.glslang(guarded, "frag"))


def test_a_discard_in_a_callee_ends_the_caller_s_loop():
    source = """
        float next(float v) { if (v > 9.0) discard; return v + x; }
        void main() { for (color = 0.0; color != 5.0; ) color = next(color); }"""
    text = accepted(tools.glslang(FRAGMENT + source, "frag"))
    assert "discard;\n    discarded = true;" in text
    assert "if discarded {\n      return" in function(text, "main")


def test_a_fence_joins_the_barrier_and_is_dropped_if_it_orders_nothing():
    joined = glsl("void main() { words[0] = 1; memoryBarrierBuffer(); barrier(); }", size=2)
    result = spirula.translate(joined, to="wgsl")
    assert "workgroupBarrier();\n  storageBarrier();" in result.text
    assert not result.warnings
    alone = glsl("void main() { words[0] = 1; memoryBarrierBuffer(); words[1] = 1; }")
    assert not spirula.translate(alone, to="wgsl").warnings


def test_all_that_wgsl_lacks_is_refused_in_one_report():
    source = """
        layout(binding = 1) uniform sampler2DRect pixels;
        layout(binding = 2) uniform sampler2D colors;
        void main() {
            words[1] = uint(texture(pixels, vec2(0)).x);
            words[2] = uint(textureLodOffset(colors, vec2(0), 0.0, ivec2(words[3])).x);
        }"""
    extensions = ["EXT_texture_offset_non_const"]
    with pytest.raises(spirula.Unsupported) as refusal:
        to_wgsl(glsl(source, extensions))
    for construct in ("a rectangle texture", "sampling offset"):
        assert any(construct in d.message and d.help for d in refusal.value.diagnostics)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.0, "1.0"),
        (0.1, "0.1"),
        (1 / 3, "0.33333334"),
        (16777216.0, "16777216.0"),
        (1e-7, "1e-7"),
        (-1e30, "-1e30"),
        (3.4028234663852886e38, "0x1.fffffep+127"),
    ],
)
def test_floats_have_their_shortest_spelling(value, text):
    f32 = Module(Source("", b"", False)).types.f32
    assert literal(f32, struct.unpack("I", struct.pack("f", value))[0]) == text


def test_names_become_legal():
    given = ["shade(vf3;f1;", "in.var.COLOR", "__x", "_", "3d", "größe", "a\n}b", "\udc80"]
    wanted = ["shade", "in_var_COLOR", "_x", "value", "value_3d", "größe", "a__b", "value"]
    assert [identifier(name, "value") for name in given] == wanted
    assert member_names(["fn", "", "a", "a"]) == ["fn_", "member1", "a", "a_3"]
