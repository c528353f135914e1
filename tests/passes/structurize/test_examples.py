"""Small programs, and the trees that they should give."""

from pathlib import Path

import spirula
from passes.structurize import building
from referees import tools
from spirula.ir.body_printer import print_tree
from spirula.passes.structurize.structurizer import structurize

CASES = Path(__file__).parents[2] / "data" / "cases"
WORDS = {"if", "switch", "case", "loop", "continuing", "continue", "break_if", "ret", "}"}
WORDS |= {"exit_switch", "exit_loop", "unreachable"}


def outline(text):
    """The control flow of a printed tree on one line, with `set` for setting a flag."""
    words = []
    for line in map(str.split, text.splitlines()):
        if line[:2] == ["}", "else"]:
            words.append("} else {")
        elif line and line[0] in WORDS:
            words.append(line[0] + " {" * (line[-1] == "{"))
        elif line[:1] == ["ControlBarrier"]:
            words.append("barrier")
        elif line[:1] == ["Store"] and line[-1] == "true":
            words.append("set")
    return " ".join(words[:-1])


def of_glsl(body):
    source = f"""#version 450
        layout(binding = 0) buffer Data {{ uint a, b, c; }};
        void main() {{ {body} }}"""
    return outline(spirula.translate(tools.glslang(source), to="tree").text)


def of_graph(**graph):
    module = building.new_module()
    building.from_graph(module, {name: targets.split() for name, targets in graph.items()})
    structurize(module)
    return outline(print_tree(module))


def test_both_arms_leave_the_loop():
    text = spirula.translate(CASES / "both_arms_leave_loop.spvasm", to="tree").text
    assert outline(text) == "loop { if { exit_loop } else { exit_loop } unreachable } ret"


def test_the_printed_form():
    source = """#version 450
        uint clamped(uint x) { if (x > 9u) x = 9u; return x; }
        void main() { clamped(3u); }"""
    assert (
        """\
  if %15 {
    Store %x, 9
    exit_if
  }
  %18: u32 = Load %x
  ret %18
}
"""
        in spirula.translate(tools.glslang(source), to="tree").text
    )


def test_a_for_loop_reads_as_its_source():
    body = "for (uint i = 0; i < a; i++) { if (i == b) continue; if (i == c) break; a--; }"
    assert of_glsl(body) == (
        "loop { if { exit_loop } if { continue } if { exit_loop } continue continuing { } } ret"
    )


def test_a_do_loop_ends_in_break_if():
    assert of_glsl("do { a++; } while (a < b);") == "loop { continue continuing { break_if } } ret"


def test_early_returns_stay_flat():
    body = "if (a == 0) return; if (b == 0) { c++; return; } c--;"
    assert of_glsl(body) == "if { ret } if { ret } ret"


def test_code_before_a_break_stays_in_its_loop():
    body = "while (true) { if (a++ > b) { if (c > 0) c--; break; } }"
    assert "if { if { } exit_loop }" in of_glsl(body)


def test_a_switch_is_left_from_inside_an_if():
    body = "switch (a) { case 1: case 2: if (b > 0) break; c++; break; default: return; }"
    assert of_glsl(body) == "switch { case { if { exit_switch } exit_switch } case { ret } } ret"


def test_a_case_that_is_fallen_into_follows_the_switch():
    assert of_glsl("switch (a) { case 1: b++; case 2: c++; }") == (
        "switch { case { set exit_switch } case { set exit_switch } case { exit_switch } } "
        "if { } ret"
    )


def test_a_switch_with_one_case_stays_only_if_it_saves_a_flag():
    assert of_glsl("switch (0) { default: if (a > 0) break; b++; }") == "if { } else { } ret"
    assert of_glsl("switch (0) { default: if (a > 0) { if (b > 0) break; } c++; }") == (
        "switch { case { if { if { exit_switch } } exit_switch } } ret"
    )


def test_jumps_before_a_barrier_become_nesting():
    body = "if (a == 0) return; barrier(); if (b == 0) return; c++;"
    assert of_glsl(body) == "if { } else { barrier if { ret } ret } ret"


def test_a_loop_with_a_barrier_keeps_its_exit():
    body = "for (uint i = 0; i < 4; i++) { barrier(); if (a == i) continue; b++; }"
    assert (
        of_glsl(body)
        == "loop { if { exit_loop } barrier if { } else { } continue continuing { } } ret"
    )


def test_subgroup_operations_change_nothing_where_merges_are_declared():
    source = """#version 450
        #extension GL_KHR_shader_subgroup_vote : require
        bool anyone(bool x) { return subgroupAny(x); }
        void main() { if (gl_LocalInvocationIndex > 0) return; anyone(false); }"""
    binary = tools.glslang(source, flags=["--target-env", "vulkan1.1"])
    assert outline(spirula.translate(binary, to="tree").text) == "if { ret } ret } ret"


def test_a_loop_needs_no_declared_merge():
    shape = of_graph(entry="head", head="body done", body="head", done="")
    assert shape == "loop { if { exit_loop } continue } ret"


def test_an_exit_from_two_loops_costs_one_test():
    shape = of_graph(entry="outer", outer="inner", inner="done more", more="inner outer", done="")
    assert shape == (
        "loop { loop { if { exit_loop } if { set exit_loop } continue } "
        "if { exit_loop } continue } ret"
    )


def test_a_loop_with_two_entries_chooses_between_them():
    assert of_graph(entry="left right", left="right", right="left done", done="") == (
        "if { } else { } loop { switch { case { if { exit_switch } continue } case { continue } } "
        "exit_loop } ret"
    )


def test_an_endless_loop():
    assert of_graph(entry="spin", spin="spin") == "loop { continue } unreachable"
