"""The pipeline keeps the form, and prints, times and verifies on request."""

import copy
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ir import modules
from pass_ir import around, printed_passes
from spirula import routes
from spirula.ir.body_printer import print_tree
from spirula.ir.form import GRAPHS, SPIRV, TREES
from spirula.ir.module_printer import print_module
from spirula.options import make_options
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.structurizer import structurize
from spirula.routes.dispatch import VERIFY_EACH, run_route
from spirula.routes.forms import PASSES
from spirula.routes.pipeline import Pipeline
from spirula.routes.watch import Watch

KERNEL = """
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca i32
  store i32 7, ptr %slot
  %value = load i32, ptr %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}
"""


def pipeline_of(watch=None):
    module = modules.graph()
    module.form = SPIRV
    return Pipeline(module, watch)


def route(watch):
    pipeline = pipeline_of(watch)
    pipeline.run(structurize, pipeline.module)
    text = pipeline.write(print_tree, pipeline.module)
    if watch is not None:
        watch.finish()
    return text


@pytest.mark.parametrize("watch", [None, Watch([], False, True)])
def test_a_sound_route_is_silent(watch, capsys):
    assert route(watch) == print_tree(modules.tree())
    assert capsys.readouterr() == ("", "")


def test_the_module_says_its_form():
    pipeline = pipeline_of()
    pipeline.run(structurize, pipeline.module)
    assert pipeline.module.form & (GRAPHS | TREES) == TREES


def test_a_pass_out_of_order_does_not_run():
    pipeline = pipeline_of()
    with pytest.raises(AssertionError, match=r"^flatten cannot take GRAPHS$"):
        pipeline.run(flatten, pipeline.module)


def test_every_row_is_of_a_pass_that_a_route_runs():
    text = "".join(path.read_text() for path in Path(routes.__file__).parent.glob("*.py"))
    assert set(re.findall(r"pipeline\.(?:run\w*|write)\(\s*(\w+)", text)) == set(PASSES)


def test_print_after(capsys):
    read = f"; after read\n{print_module(modules.graph())}\n"
    structurized = f"; after structurize\n{print_module(modules.tree())}\n"
    route(Watch(["structurize"], False, False))
    assert capsys.readouterr() == ("", structurized)
    route(Watch(["all"], False, False))
    assert capsys.readouterr() == ("", read + structurized)
    route(Watch(["lower_traps"], False, False))
    assert capsys.readouterr().err == "; no pass 'lower_traps' ran, only: read, structurize\n"


def test_time_passes(capsys):
    route(Watch([], True, False))
    names = re.findall(r"^ *\d+\.\d{3} ms  (\w+)$", capsys.readouterr().err, re.MULTILINE)
    assert names == ["read", "structurize", "print_tree", "total"]


def test_verify_each_blames_the_pass():
    def prune(module):
        del module.functions[0]

    pipeline = pipeline_of(Watch([], False, True))
    with pytest.raises(AssertionError, match="after prune:\nin 'main': the operand %tw"):
        pipeline.run(prune, pipeline.module)


def test_verify_each_holds_a_pass_to_its_row():
    def prune(module):
        structurize(module)

    pipeline = pipeline_of(Watch([], False, True))
    with pytest.raises(AssertionError, match="the form excludes TREES"):
        pipeline.run(prune, pipeline.module)


def test_the_suite_verifies_each_pass():
    assert os.environ[VERIFY_EACH] == "1"


@pytest.mark.parametrize("target", ["opencl", "vulkan", "wgsl", "tree"])
def test_the_options_are_never_changed(target):
    options = make_options(features=["int64"] if target != "opencl" else [])
    names = getattr(options, "__mypyc_attrs__", None) or vars(options)
    before = {name: copy.copy(getattr(options, name)) for name in names}
    run_route("k.ll", KERNEL.encode(), target, options)
    assert {name: getattr(options, name) for name in names} == before


def test_kernels_and_shaders_share_the_passes_to_wgsl():
    shared = ["resolve_overrides", "lower_stage_io", "retype_atomics", "structurize"]
    for source in (KERNEL, modules.SHADER):
        assert [name for name, _ in printed_passes(source, "wgsl") if name in shared] == shared


def test_the_ir_around_a_pass():
    before, after = around("promote_variables", KERNEL, "vulkan")
    assert "%slot" in before
    assert "%slot" not in after


def command(*words):
    environment = {**os.environ, VERIFY_EACH: ""}
    line = [sys.executable, "-m", "spirula", "translate", "-", "--to", "wgsl", *words]
    return subprocess.run(line, input=KERNEL, capture_output=True, text=True, env=environment)


def test_the_flags_write_only_to_standard_error():
    plain = command()
    watched = command("--print-after", "lower_memory", "--time-passes", "--verify-each")
    assert (watched.returncode, watched.stdout) == (0, plain.stdout)
    assert re.findall(r"^; after (\w+)$", watched.stderr, re.MULTILINE) == ["lower_memory"]
    assert re.search(r" ms  write_wgsl\n.* ms  total\n$", watched.stderr)


def test_an_unknown_pass_is_a_usage_error():
    done = command("--print-after", "nonsense")
    assert (done.returncode, done.stdout) == (2, "")
    assert "there is no pass 'nonsense'; this route has: read, order_blocks, " in done.stderr


# Each invocation's own word says in which iterations it waits.
OVERTAKING = """
target triple = "spir64"
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
define spir_kernel void @k(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  br label %head
head:
  %word = load i32, ptr addrspace(1) %own
  %less = add i32 %word, -1
  store i32 %less, ptr addrspace(1) %own
  %waits = trunc i32 %word to i1
  br i1 %waits, label %wait, label %latch
wait:
  call spir_func void @_Z7barrierj(i32 1)
  br label %latch
latch:
  %done = icmp eq i32 %less, 0
  br i1 %done, label %end, label %head
end:
  ret void
}
"""


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_a_kernel_enters_the_barrier_loop_without_being_read_again(target):
    names = [name for name, _ in printed_passes(OVERTAKING, target)]
    assert names.count("read") == names.count("lower_memory") == 1
    assert names.count("build_barrier_loops") == 1
    assert names.count("structurize") == 2
