"""Barriers under conditions that WGSL cannot see to be uniform, through the whole route."""

import random

import pytest

import spirula
from passes.structurize import barrier_programs
from referees import tools, vulkan, webgpu

WORDS = [3, 1, 4, 1, 5, 9, 2, 6]
HEAD = """#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint words[]; };
shared uint ring[8];
shared uint count;
uint me, mine;

// Everyone takes the value of the next invocation, which works only if the barriers do.
void rotate() {
    ring[me] = mine;
    barrier();
    mine = ring[(me + 1) % 8];
    barrier();
}
"""


def translate(body, helpers="", optimize=False):
    source = f"""{HEAD}{helpers}
        void main() {{
            me = gl_LocalInvocationID.x;
            mine = words[me];
            if (me == 0) count = mine;
            barrier();
            {body}
            barrier();
            words[me] = mine;
        }}"""
    return spirula.translate(compiled(source, optimize), to="wgsl")


def compiled(source, optimize):
    binary = tools.glslang(source, flags=["-g"])
    if optimize:
        return tools.run([tools.program("vulkan", "spirv-opt"), "-O", "-o", "-", "-"], binary)
    return binary


def assert_rotated(result, steps):
    for stack in webgpu.STACKS:
        assert webgpu.run_words(stack, result.text, WORDS) == WORDS[steps:] + WORDS[:steps]


@pytest.mark.executes
@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize(
    ("body", "helpers", "steps"),
    [
        ("for (uint i = 0; i < count; i++) rotate();", "", 3),
        ("uint n = count; if (n > 1) for (uint i = 1; i < n; i++) rotate();", "", 2),
        ("for (uint i = 0; i < words[4]; i++) { if (i == words[1]) continue; rotate(); }", "", 4),
        ("switch (words[2]) { case 4: rotate(); case 5: rotate(); break; default: break; }", "", 2),
        ("uint i = 0; do rotate(); while (++i < words[6]);", "", 2),
        ("if (count > 5) return; rotate();", "", 1),
        ("atomicAdd(count, 1); barrier(); for (uint i = 5; i < count; i++) rotate();", "", 6),
        ("atomicOr(words[0], 0); barrier(); if (words[0] == 3) rotate();", "", 1),
        ("if (me == 0) go = true; barrier(); if (go) rotate();", "shared bool go;", 1),
        ("if (gl_WorkGroupID.x == 0) rotate();", "", 1),
        ("limit = 5; spin();", "uint limit; void spin() { while (limit-- > 0) rotate(); }", 5),
        (
            "uint n; fetch(n); spin(n);",
            "void fetch(out uint n) { n = count; } void spin(uint n) { while (n-- > 0) rotate(); }",
            3,
        ),
        (
            "mine = same(mine); if (same(2) > 1) rotate();",
            "uint same(uint x) { if (x == 100) return 0; return x; }",
            1,
        ),
    ],
)
def test_conditions_that_all_share(body, helpers, steps, optimize):
    result = translate(body, helpers, optimize)
    assert not result.warnings
    assert_rotated(result, steps)


@pytest.mark.executes
@pytest.mark.parametrize(
    ("body", "steps"),
    [
        ("if (words[me] > 0) rotate();", 1),
        ("if (atomicAdd(count, 0) == 3) rotate();", 1),
        ("if (gl_GlobalInvocationID.x / 8 == 0) rotate();", 1),
        ("for (uint i = me; i < 24; i += 8) rotate();", 3),
    ],
)
def test_conditions_that_only_the_barrier_vouches_for(body, steps):
    result = translate(body)
    assert not result.warnings
    assert_rotated(result, steps)


@pytest.mark.executes
@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize(
    ("body", "helpers", "added"),
    [
        ("for (uint i = me; i < 11; i += 8) { barrier(); mine += 10; }", "", [20] * 3 + [10] * 5),
        ("for (uint i = 0; i < me; i++) { mine += 10; barrier(); }", "", range(0, 80, 10)),
        ("if (mine > 3) { barrier(); mine += 10; }", "", [0, 0, 10, 0, 10, 10, 0, 10]),
        ("if (me >= count) return; barrier(); mine += 10;", "", [10] * 3 + [0] * 5),
        (
            "count_up(mine, me & 3); count_up(mine, 1);",
            "void count_up(inout uint x, uint n) { while (n-- > 0) { barrier(); x++; } }",
            [1, 2, 3, 4] * 2,
        ),
    ],
)
def test_invocations_that_part_do_only_their_own_work(body, helpers, added, optimize):
    text = translate(body, helpers, optimize).text
    expected = [word + more for word, more in zip(WORDS, added, strict=True)]
    for stack in webgpu.STACKS:
        assert webgpu.run_words(stack, text, WORDS) == expected


def test_a_shared_bound_is_loaded_uniformly():
    text = translate("uint n = count; for (uint i = 0; i < n; i++) rotate();").text
    assert text.count("workgroupUniformLoad") == text.count("workgroupUniformLoad(&count)") == 1


def test_uniform_flow_is_left_alone():
    body = "for (uint i = 0; i < 3; i++) { rotate(); if (me == i) continue; mine += count; }"
    text = translate(body).text
    assert "workgroupUniformLoad" not in text
    webgpu.validate(text)


@pytest.mark.executes
def test_random_programs_are_unchanged(long_run):
    """Their barriers order nothing, so lavapipe can run the source without them for comparison."""
    outcomes = set()
    for seed in range(1000 if long_run else 12):
        source = barrier_programs.generate(random.Random(seed))
        result = spirula.translate(compiled(source, optimize=seed % 2), to="wgsl")
        assert webgpu.complaints("dawn", [result.text]) == [None], seed
        outcomes.add("workgroupUniformLoad" in result.text)
        plain = tools.glslang(source.replace("barrier(); // idle", ""))
        words = WORDS * 2
        assert webgpu.run_words("dawn", result.text, words) == vulkan.run_words(plain, words), seed
    assert outcomes == {True, False}
