"""Whole toolchains, with spirula in llvm-spirv's place or behind their compiler."""

import os
import subprocess
import sys

import pytest

import spirula
from clangs import clang_at
from hosts import kernel_host
from referees import CHECKOUT, LEFT_OUT, Missing, install, opencl, tools

FOLDER = CHECKOUT / "tests" / "data" / "toolchains"
pytestmark = pytest.mark.executes


@pytest.fixture
def only_long(long_run):
    if not long_run:
        raise Missing(f"{LEFT_OUT}this toolchain takes minutes; pass --long")


@pytest.mark.parametrize("level", ["-O0", "-O2 -g"])
def test_sycl(level, only_long, tmp_path):
    """DPC++ runs the llvm-spirv beside it and no other, so that one is replaced."""
    prefix = install.prefix("dpcpp")
    translator = prefix / "bin" / "compiler" / "llvm-spirv"
    translator.unlink()
    translator.write_text(
        f"#!{sys.executable}\nfrom spirula.cli.llvm_spirv.main import run\nrun()\n"
    )
    translator.chmod(0o755)
    program = tmp_path / "program"
    command = [prefix / "bin" / "icpx", "-fsycl", *level.split(), f"--gcc-toolchain={prefix}"]
    command += [
        "--target=x86_64-conda-linux-gnu",
        f"--sysroot={prefix}/x86_64-conda-linux-gnu/sysroot",
    ]
    command += [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    tools.run([*command, FOLDER / "three_kernels.cpp", "-o", program])
    environment = {**os.environ, "OCL_ICD_VENDORS": str(prefix / "etc" / "OpenCL" / "vendors")}
    done = subprocess.run([program], capture_output=True, text=True, env=environment, timeout=600)
    values = [10 ** (i % 4) * i + 5 for i in range(64)]
    assert done.stdout.split() == [str(sum(values)), "20", str(values[2].bit_count())], done.stderr


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_hip(level):
    command = [clang_at(22), "-xhip", "--offload=spirv64", "--cuda-device-only", "-nogpuinc"]
    command += ["-nogpulib", level, "-emit-llvm", "-c", "-o-", FOLDER / "histogram.hip"]
    bitcode = tools.run(command)
    module = spirula.translate(bitcode).data
    tools.spirv_val(module)
    assert opencl.run_words(module, [1, 5, 2, 9]) == [0, 201, 1, 0]
    assert kernel_host.run_words(bitcode, [1, 5, 2, 9], "dawn") == [0, 201, 1, 0]


@pytest.mark.parametrize("mode", ["ReleaseFast", "ReleaseSafe"])
def test_zig(mode, only_long, tmp_path):
    """Zig writes LLVM IR for kernels only if they are NVPTX's or AMD's."""
    target = "nvptx64-cuda"
    command = [clang_at("zig"), "build-obj", FOLDER / "search.zig", "-target", target, "-O", mode]
    command += ["-fllvm", "-fno-emit-bin", "-femit-llvm-ir=out.ll", "-fno-ubsan-rt", "-fstrip"]
    tools.run([*command, "--global-cache-dir", tmp_path], folder=tmp_path)
    result = spirula.translate(tmp_path / "out.ll", "opencl")
    tools.spirv_val(result.data)
    (entry,) = [line.split('"')[1] for line in result.text.splitlines() if "OpEntryPoint" in line]
    assert opencl.run_words(result.data, [2, 3, 4, 5], entry, 1) == [7, 69, 19, 75]
