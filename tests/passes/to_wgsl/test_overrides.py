"""Specialization constants: as overrides, fixed by the user, and fixed because WGSL demands it."""

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import assert_same, build, dispatch, messages, translate, words
from referees import tools, vulkan, webgpu
from referees.pipelines import Stage, compare

EXPRESSIONS = """
    layout(constant_id = 0) const int A = 7;
    layout(constant_id = 1) const uint B = 3;
    layout(constant_id = 2) const bool C = true;
    layout(constant_id = 3) const float F = 0.1;
    const ivec3 V = ivec3(A, -2, 5) * 3;
    layout(binding = 0) buffer R { float f; int r[18]; };
    void main() {
        f = F;
        r = int[](A / -2, (A + 20) % 4, A >> 1, -A, ~A, A << B, int(B / 2u), int(B % 2u),
            int(B >> 1), A & 12, A | 9, A ^ 5, C ? A : 1, int(A < 0), int(B >= 3u),
            int(C && A != 7), int(!C || A == 7), V.zx.y);
    }"""
SETTINGS = {0: np.int32(-9), 1: np.uint32(5), 2: np.uint32(0), 3: np.float32(2.5)}


@pytest.mark.executes
@pytest.mark.parametrize("constants", [{}, SETTINGS])
def test_expressions_over_overrides(constants):
    (result,) = assert_same([build(EXPRESSIONS)], dispatch(words(0)), constants=constants)
    assert [each["default"] for each in result.reflection["overrides"]] == [7, 3, True, 0.1]


@pytest.mark.executes
def test_fixed_constants_are_folded_as_vulkan_folds_them():
    module, job = build(EXPRESSIONS), dispatch(words(0))
    result = spirula.translate(module, to="wgsl", spec={0: -9, 1: 5, 2: False, 3: 2.5})
    assert "override" not in result.text
    expected = vulkan.run([Stage(module, constants=SETTINGS)], job)
    compare(shader_host.run("dawn", [(result, "main")], job), expected)


@pytest.mark.executes
@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.3"])
def test_an_override_sizes_the_workgroup_and_its_memory(environment):
    source = """
        layout(local_size_x_id = 4, local_size_y = 2) in;
        layout(constant_id = 4) const uint WIDTH = 1;
        shared uint cells[gl_WorkGroupSize.x * 2];
        layout(binding = 0) buffer R { uint r[]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            cells[i] = i * WIDTH;
            barrier();
            r[i] = cells[cells.length() - 1 - i] + (WIDTH > 2 ? cells[5] : 0);
        }"""
    module = build(source, environment=environment)
    (result,) = assert_same([module], dispatch(words(0)), constants={4: np.uint32(6)})
    (entry,) = result.reflection["entryPoints"]
    assert (entry["workgroupSize"], entry["workgroupSizeOverrides"]) == ([1, 2, 1], [[4], [], []])
    assert not result.warnings


SIZED = """
    layout(constant_id = 5) const int N = 2;
    layout(constant_id = 6) const int FREE = 1;
    layout(binding = 0) buffer R { int r[]; };
    void main() { int local[N * 2]; local[r[0]] = FREE; r[1] = local[r[2]]; }"""


def test_a_constant_that_sizes_another_array_is_fixed_with_a_warning():
    result = translate(SIZED)
    assert "array<i32, 4>" in result.text
    assert [each.help for each in result.warnings] == ["choose another value with --spec 5=VALUE"]
    assert [each["name"] for each in result.reflection["overrides"]] == ["FREE"]
    assert result.reflection["adaptations"] == [{"kind": "constant-fixed", "id": 5}]


def test_the_user_can_choose_that_size():
    result = translate(SIZED, spec={5: 3, 9: 1})
    assert "array<i32, 6>" in result.text
    assert messages(result.warnings) == "no specialization constant has the id 9"


@pytest.mark.parametrize(
    ("value", "expected"), [(0, "the length 0"), (1.5, "cannot be 1.5"), (1 << 31, "cannot be")]
)
def test_a_value_that_does_not_fit_is_an_error(value, expected):
    with pytest.raises(spirula.InvalidInput, match=expected):
        translate(SIZED, spec={5: value})


def test_a_length_is_made_of_a_constant_that_another_array_fixed():
    result = translate("""
        layout(constant_id = 3) const uint ROWS = 2;
        layout(constant_id = 4) const uint COLUMNS = 4;
        layout(binding = 0) buffer R { uint r[]; };
        void main() {
            uint row[ROWS], all[ROWS * COLUMNS];
            row[r[0]] = 1; all[r[1]] = row[r[2]]; r[3] = all[r[4]];
        }""")
    assert "array<u32, 8>" in result.text


def test_defaults_that_leave_an_array_empty_are_named():
    source = """
        layout(constant_id = 3) const uint TILE = 8;
        layout(constant_id = 4) const uint PARTS = 4;
        layout(binding = 0) buffer R { uint r[]; };
        void main() { uint local[TILE / PARTS]; local[r[0]] = 1; r[1] = local[r[2]]; }"""
    text = tools.spirv_dis(build(source)).replace(
        "OpSpecConstant %uint 8", "OpSpecConstant %uint 2"
    )
    with pytest.raises(spirula.InvalidInput, match="'TILE', 'PARTS' give") as raised:
        spirula.translate(text, to="wgsl")
    assert "--spec 3=VALUE --spec 4=VALUE" in raised.value.diagnostics[0].help
    webgpu.validate(spirula.translate(text, to="wgsl", spec={3: 8}).text)


@pytest.mark.executes
@pytest.mark.parametrize("type", ["float", "float16_t"])
def test_a_default_of_negative_zero_keeps_its_sign(type):
    module = build(f"""
        layout(constant_id = 0) const {type} ZERO = {type}(-0.0);
        layout(binding = 0) buffer R {{ {type} r[]; }};
        void main() {{ r[0] = ZERO; }}""")
    (result,) = assert_same([module], dispatch(words(0)))
    assert "has a default of -0" in messages(result.warnings)


def test_a_texel_offset_is_fixed():
    result = translate("""
        layout(constant_id = 0) const int SHIFT = 2;
        layout(binding = 0) uniform sampler2D map;
        layout(binding = 1) buffer R { vec4 r; };
        void main() { r = textureLodOffset(map, r.xy, 0, ivec2(SHIFT, 1)); }""")
    assert (len(result.warnings), result.reflection["overrides"]) == (1, [])


@pytest.mark.executes
@pytest.mark.parametrize("type", ["uint", "int"])
@pytest.mark.parametrize("constants", [{}, {0: np.uint32(2)}, {0: np.uint32(4)}])
def test_a_size_and_a_constant_with_one_id_keep_their_own_defaults(type, constants):
    source = f"""
        layout(local_size_x = 4, local_size_x_id = 0) in;
        layout(constant_id = 0) const {type} WIDTH = 2;
        layout(binding = 0) buffer R {{ uint r[]; }};
        void main() {{ r[gl_LocalInvocationID.x] = WIDTH * 10 + gl_LocalInvocationID.x; }}"""
    (result,) = assert_same([build(source)], dispatch(words(0)), constants=constants)
    assert result.reflection["entryPoints"][0]["workgroupSize"] == [4, 1, 1]
    assert not result.warnings


@pytest.mark.executes
def test_other_constants_with_one_id_and_two_defaults_are_fixed():
    module = build("""
        layout(constant_id = 0) const uint A = 2;
        layout(constant_id = 1) const uint B = 3;
        layout(binding = 0) buffer R { uint r[]; };
        void main() { r[0] = A * 10 + r[1], r[1] = B; }""")
    module = tools.spirv_as(tools.spirv_dis(module).replace("SpecId 1", "SpecId 0"))
    (result,) = assert_same([module], dispatch(words(0)))
    assert (len(result.warnings), result.reflection["overrides"]) == (1, [])


@pytest.mark.executes
def test_equal_expressions_are_one_override():
    source = """
        layout(constant_id = 0) const int A = 6;
        shared uint cells[A / 2 + 1], more[A / 2 + 1];
        layout(binding = 0) buffer R { uint r[3]; };
        void main() {
            cells[A / 2] = uint(A);
            more[A / 2] = uint(A) * 2u;
            r = uint[](cells[A / 2], more[A / 2], uint(A) / 1u * 2u);
        }"""
    (result,) = assert_same([build(source)], dispatch(words(0)), constants={0: np.int32(10)})
    lines = [line for line in result.text.splitlines() if line.startswith("override")]
    assert len(lines) == 4 and "+ 0u" not in result.text, lines
