"""Small shaders that other translators refuse or get wrong, each with its expected words."""

import re

import pytest

import spirula
from referees import CHECKOUT, tools, webgpu
from shaders import optimize

CASES = CHECKOUT / "tests" / "data" / "cases"
BOTH_ARMS = CASES / "both_arms_leave_loop.spvasm"
REPORTS = [
    "atomics_beside_plain.comp",
    "barrier_loop_shared_bound.comp",
    "loop_exit_from_switch.spvasm",
    "phi_rotation.spvasm",
    "spec_constant_expressions.comp",
    "switch_fallthrough.comp",
]


def listed(text, label):
    return [int(word) for word in re.search(f"{label}: (.*)", text)[1].split()]


def test_both_arms_leaving_a_loop_give_one_return_after_it():
    lines = spirula.translate(BOTH_ARMS, to="tree").text.splitlines()

    def only(word):
        (found,) = [at for at, line in enumerate(lines) if re.match(rf"\s*(.* = )?{word}\b", line)]
        return found

    def indent(at):
        return len(lines[at]) - len(lines[at].lstrip())

    assert only("loop") < only("ret")
    assert indent(only("loop")) == indent(only("ret"))


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_both_arms_leaving_a_loop_run_right(stack):
    source = spirula.translate(BOTH_ARMS, to="wgsl").text
    expected = [3 * word + (1 if word % 2 else 2) for word in range(64)]
    assert webgpu.run_words(stack, source, range(64)) == expected


@pytest.mark.executes
@pytest.mark.parametrize("name", REPORTS)
def test_reports_give_their_expected_words(name):
    text = (CASES / name).read_text()
    module = tools.glslang(text) if name.endswith(".comp") else tools.spirv_as(text, "vulkan1.1")
    for variant in (module, optimize(module)):
        source = spirula.translate(variant, to="wgsl").text
        for stack in webgpu.STACKS:
            assert webgpu.run_words(stack, source, listed(text, "input")) == listed(text, "expect")
