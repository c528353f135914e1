"""Variables that share a name, loops that are turned back, and the names of a kernel's values."""

import operator
import random

import numpy as np
import pytest

import spirula
from kernels import KERNELS
from referees import tools, webgpu
from wgsl.support import glsl, run_everywhere, to_wgsl

MASK = 0xFFFFFFFF
RELATIONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne,
}  # fmt: skip
AS_WRITTEN = ["-O2", "-fno-unroll-loops", "-fno-vectorize"]


def kernel(body, flags):
    source = "kernel void k(global uint *words) {\n" + body + "\n}"
    return spirula.translate(tools.clang(22, source, flags), to="wgsl", local_size=(1, 1, 1))


def test_a_rotated_loop_is_a_for_loop_again():
    body = """
        uint sum = 0, count = words[0];
        for (uint i = 0; i < count; i++) sum = sum * 3 + words[i + 1];
        words[0] = sum;"""
    text = kernel(body, AS_WRITTEN).text
    assert "loop {" not in text
    assert "if " not in text
    assert text.count("var sum") == 1


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_debug_information_names_what_clang_has_not(level):
    body = "uint total = words[0] * 7; words[1] = total; words[2] = total / words[3];"
    result = kernel(body, [level, "-g", "-fdiscard-value-names"])
    assert "var<storage, read_write> words:" in result.text
    assert "let total = " in result.text
    assert not result.warnings


def counted_loop(rng):
    """A loop that LLVM rotates, or a `do` loop that only looks like one, and what it leaves."""
    kind = rng.choice(["int", "uint"])
    relation, step = rng.choice([("<", 1), ("<=", 2), ("<", 3), (">", -1), (">=", -2), ("!=", 1)])
    start = rng.choice([2, 5, 9]) if relation != "!=" else 2
    fixed = rng.choice([0, 0, 3, 24])
    # No guard is a `for` loop. The others are `do` loops, under a test of n or under none.
    guard = rng.choice([None, ">"] if relation == "!=" else [None, None, "", *RELATIONS])
    test, work = f"i {relation} n", "{ uint old = a; a = b * 3 + i; b ^= old; }"
    loop = f"do {work} while (i += {step}, {test});"
    if guard is None:
        loop = f"for (; {test}; i += {step}) {work}"
    elif guard:
        loop = f"if (n {guard} {start}) {loop}"

    def model(n, a, b):
        i, n = start, fixed or n
        goes_on = RELATIONS[relation](i, n) if guard is None else True
        goes_on = RELATIONS[guard](n, start) if guard else goes_on
        while goes_on:
            a, b = (b * 3 + i) & MASK, b ^ a
            i += step
            goes_on = RELATIONS[relation](i, n)
        return a, (b + i) & MASK

    return f"{{ {kind} i = {start}, n = {fixed or 'words[0]'}; {loop} b += i; }}", model


def test_a_test_moves_to_the_start_only_if_it_holds_there(long_run):
    for seed in range(40 if long_run else 2):
        rng = random.Random(seed)
        loops = [counted_loop(rng) for _ in range(12)]
        body = "".join([source for source, _ in loops])
        text = kernel(f"uint a = 1, b = 2; {body} words[1] = a; words[2] = b;", AS_WRITTEN).text
        for n in (2, 5, 6, 9, 10):
            a, b = 1, 2
            for _, model in loops:
                a, b = model(n, a, b)
            assert webgpu.run_words("dawn", text, [n, 0, 0], "k") == [n, a, b], (seed, text)


def test_values_that_outlive_their_variable_are_copied():
    module = glsl("""
        void main() {
            uint a = words[0], b = words[1], c = 0, before = 0;
            for (uint i = 0; i < words[2]; i++) {
                before = a;
                uint old = a; a = b; b = c + old;
                if (b % 3u == 0u) continue;
                c = c * 5u + before;
                if (c > 900u) break;
                switch (c & 3u) { case 0u: a++; case 1u: b += old; break; default: c = b; }
            }
            words[0] = a; words[1] = b; words[2] = c; words[3] = before;
        }""")
    command = [tools.program("vulkan", "spirv-opt"), "--ssa-rewrite", "-o", "-", "-"]
    run_everywhere(tools.run(command, module), [1, 2, 9, 0])


def test_a_choice_keeps_the_calls_that_it_skips():
    module = glsl("""
        bool bump() { return words[3]++ > 1u; }
        void main() {
            bool near = words[0] < 4u && words[words[0]] == 2u;
            bool far = near || bump();
            words[2] = uint(far) + (near ? words[0] : 7u) * 2u + uint(!near && bump());
        }""")
    assert "words[0] < 4u && " in to_wgsl(module)
    for words in ([1, 2, 0, 0], [1, 3, 0, 1]):
        run_everywhere(module, words)


def test_row_major_matrices_are_transposed_whole_or_not_at_all():
    module = glsl("""
        layout(binding = 1, row_major) uniform Rows { mat4 a; mat3x4 b; };
        void main() {
            mat3x4 both = a * b + b;
            mat2x3 m = mat2x3(both);
            mat3x2 turned = mat3x2(m[0].x, m[1].x, m[0].y, m[1].y, m[0].z, m[1].z);
            words[0] = uint((a * a[2]).x + (turned * vec3(words[1])).y);
        }""")
    text = to_wgsl(module)
    webgpu.validate(text)
    assert "transpose(rows.b * rows.a + rows.b)" in text
    assert "transpose(rows.a)[2] * rows.a" in text


@pytest.mark.executes
def test_sums_and_multiples_of_row_major_matrices_need_no_transposition():
    module = tools.glslang("""#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0, row_major) buffer Rows { mat2x4 a, b, c; };
        void main() { c = a * 3.0 - b + a; }""")
    run_everywhere(module, np.arange(24, dtype=np.float32).view(np.uint32).tolist())
    assert "transpose" not in to_wgsl(module)


def test_a_branch_that_the_local_size_decides_is_left_out():
    text = to_wgsl(KERNELS["reduction"].compile(22, "-O2"), local_size=(128, 1, 1))
    webgpu.validate(text)
    assert "workgroupBarrier" in text and "false" not in text and "true" not in text
