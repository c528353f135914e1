"""Each referee passes a right module and finds against one that is known to be wrong."""

import os
import subprocess
import sys

import numpy as np
import pytest

from referees import CHECKOUT, opencl, tools
from referees.launch import compare, on_words
from referees.outcomes import Crashed, Rejected, TimedOut, Wrong
from referees.worker import Broken, Worker

DOUBLING = """
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main_kernel"
%void = OpTypeVoid
%word = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %word
%signature = OpTypeFunction %void %pointer
%main = OpFunction %void None %signature
%buffer = OpFunctionParameter %pointer
%entry = OpLabel
%old = OpLoad %word %buffer
%new = OpIAdd %word %old %old
OpStore %buffer %new
OpReturn
OpFunctionEnd
"""


def test_spirv_val():
    module = tools.spirv_as(DOUBLING, "spv1.0")
    tools.spirv_val_opencl(module)
    assert "OpIAdd" in tools.spirv_dis(module)
    with pytest.raises(Rejected, match="FAdd"):
        tools.spirv_val(tools.spirv_as(DOUBLING.replace("OpIAdd", "OpFAdd")))


def test_llvm_verifier():
    text = "define i32 @f() {\n  %a = add i32 1, 1\n  %b = add i32 %a, 1\n  ret i32 %b\n}"
    tools.opt_verify(tools.llvm_dis(tools.llvm_as(text)))
    with pytest.raises(Rejected, match="dominate"):
        tools.opt_verify(text.replace("i32 1, 1", "i32 %b, 1"))


@pytest.mark.parametrize("version", tools.CLANGS)
def test_clang(version):
    source = "kernel void k(global int *p) { *p = get_global_id(0); }"
    assert f"clang version {version}." in tools.clang(version, source)
    assert tools.clang(version, source, bitcode=True).startswith(b"BC")
    with pytest.raises(Rejected, match="undeclared"):
        tools.clang(version, source.replace("*p =", "*q ="))


def test_glslang():
    tools.spirv_val(tools.glslang("#version 450\nvoid main() {}"), "vulkan1.1")
    with pytest.raises(Rejected, match="undeclared"):
        tools.glslang("#version 450\nvoid main() { x = 1; }")


@pytest.mark.executes
def test_pocl_tells_right_from_wrong_and_rejected():
    launch = on_words([21])
    expected = opencl.run("kernel void main_kernel(global uint *p) { *p *= 2; }", launch)
    assert expected[0].tolist() == [42]
    compare(opencl.run(tools.spirv_as(DOUBLING), launch), expected)
    with pytest.raises(Wrong, match="441"):
        compare(opencl.run(tools.spirv_as(DOUBLING.replace("IAdd", "IMul")), launch), expected)
    with pytest.raises(Rejected):
        opencl.run("kernel void main_kernel(", launch)


def test_floats_are_compared_within_the_tolerance():
    expected = [np.float32([1, np.nan])]
    compare([np.float32([1.0001, np.nan])], expected, 1e-3)
    for wrong in ([1.01, np.nan], [1, 0]):
        with pytest.raises(Wrong):
            compare([np.float32(wrong)], expected, 1e-3)


def test_worker_outlives_crashes_and_time_outs():
    worker = Worker("os")
    first = worker.call("getpid")
    assert worker.call("write", 1, b"noise") == 5
    assert worker.output() == "noise"
    with pytest.raises(Crashed, match="status 3"):
        worker.call("_exit", 3)
    with pytest.raises(TimedOut):
        worker.call("system", "sleep 60", timeout=0.1)
    with pytest.raises(Broken, match="TypeError"):
        worker.call("getpid", 1)
    assert worker.call("getpid") != first


def test_a_referee_that_does_not_start_is_no_verdict():
    with pytest.raises(Broken, match="ModuleNotFoundError"):
        Worker("no_such_driver").call("run")


@pytest.mark.parametrize(("ci", "summary"), [("", "1 skipped"), ("true", "1 failed")])
@pytest.mark.slow
def test_a_missing_referee_skips_but_fails_in_ci(tmp_path, ci, summary):
    command = [sys.executable, "-m", "pytest", "-pno:cacheprovider", f"{__file__}::test_glslang"]
    variables = {**os.environ, "SPIRULA_CACHE": str(tmp_path), "CI": ci}
    done = subprocess.run(command, env=variables, cwd=CHECKOUT, capture_output=True, text=True)
    assert summary in done.stdout
    assert (done.returncode == 0) == (not ci)


NEEDY_TESTS = """
import pytest
from referees import install, shared

def test_plain(): pass
def test_referee(): install.prefix("vulkan")
def test_corpus(): shared("corpus")
def test_property(long_run): pass
@pytest.mark.executes
def test_driver(): pass
"""


@pytest.mark.parametrize(
    ("folder", "flags", "summary"),
    [
        ("shared/corpus", ["-k", "corpus"], "1 passed, 4 deselected"),
        ("shared", ["-k", "corpus"], "1 failed, 4 deselected"),
        ("other", ["-k", "corpus"], "1 skipped, 4 deselected"),
        ("other", ["--quick"], "1 passed, 2 skipped, 2 deselected"),
    ],
)
@pytest.mark.slow
def test_what_ci_may_leave_out(folder, flags, summary, tmp_path):
    tests = tmp_path / "clone" / "tests"
    (tests / "support" / "referees").mkdir(parents=True)
    for name in ("conftest.py", "support/referees/__init__.py", "support/referees/install.py"):
        (tests / name).write_bytes((CHECKOUT / "tests" / name).read_bytes())
    (tests / "test_needs.py").write_text(NEEDY_TESTS)
    (tmp_path / folder).mkdir(parents=True)
    variables = {**os.environ, "SPIRULA_SHARED": "", "PYTHONPATH": "support", "CI": "true"}
    command = [sys.executable, "-m", "pytest", *flags]
    done = subprocess.run(command, env=variables, cwd=tests, capture_output=True, text=True)
    assert summary in done.stdout
