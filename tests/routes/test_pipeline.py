"""The pipeline keeps the form, and prints, times and verifies on request."""

import re

import pytest

from ir import modules
from spirula.ir.body_printer import print_tree
from spirula.ir.form import GRAPHS, MERGES, SPIRV, TREES
from spirula.ir.module_printer import print_module
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.structurizer import structurize
from spirula.routes.pipeline import Pipeline
from spirula.routes.watch import Watch


def route(watch):
    module = modules.graph()
    pipeline = Pipeline(module, SPIRV, watch)
    pipeline.run(structurize, module, sets=TREES, clears=GRAPHS | MERGES)
    text = pipeline.write(print_tree, module, needs_no=GRAPHS)
    if watch is not None:
        watch.finish()
    return text


@pytest.mark.parametrize("watch", [None, Watch([], False, True)])
def test_a_sound_route_is_silent(watch, capsys):
    assert route(watch) == print_tree(modules.tree())
    assert capsys.readouterr() == ("", "")


def test_a_pass_out_of_order_does_not_run():
    module = modules.graph()
    with pytest.raises(AssertionError, match=r"^flatten cannot take GRAPHS$"):
        Pipeline(module, SPIRV).run(flatten, module, needs_no=GRAPHS)


def test_print_after(capsys):
    read = f"; after read\n{print_module(modules.graph())}\n"
    structurized = f"; after structurize\n{print_module(modules.tree())}\n"
    route(Watch(["structurize"], False, False))
    assert capsys.readouterr() == ("", structurized)
    route(Watch(["all"], False, False))
    assert capsys.readouterr() == ("", read + structurized)
    route(Watch(["mem2reg"], False, False))
    assert capsys.readouterr().err == "; no pass 'mem2reg' ran, only: read, structurize\n"


def test_time_passes(capsys):
    route(Watch([], True, False))
    names = re.findall(r"^ *\d+\.\d{3} ms  (\w+)$", capsys.readouterr().err, re.MULTILINE)
    assert names == ["read", "structurize", "print_tree", "total"]


def test_verify_each_blames_the_pass():
    def lose_a_function(module):
        del module.functions[0]

    module = modules.graph()
    pipeline = Pipeline(module, SPIRV, Watch([], False, True))
    with pytest.raises(AssertionError, match="after lose_a_function:\nin 'main': the operand %tw"):
        pipeline.run(lose_a_function, module)


def test_verify_each_holds_a_pass_to_what_it_states():
    module = modules.graph()
    pipeline = Pipeline(module, SPIRV, Watch([], False, True))
    with pytest.raises(AssertionError, match="the form excludes TREES"):
        pipeline.run(structurize, module, clears=GRAPHS)
