"""Realistic kernels, as three clangs build them, are valid and compute what their source does."""

import functools
import os
import subprocess
import sys

import pytest

import spirula
from kernels import KERNELS
from referees import CHECKOUT, blocks, opencl, tools
from referees.launch import Buffer, Image, compare

BUILDS = [(clang, level) for level in ("-O0", "-O2", "-O3 -g") for clang in (19, 22)]
BUILDS.append((14, "-O2"))

TRANSLATE_EACH = """
import pathlib, spirula, sys
for path in map(pathlib.Path, sys.argv[1:]):
    path.with_suffix(".spv").write_bytes(spirula.translate(path, to="opencl", check=True).data)
"""


def chosen_builds(long_run):
    """A short run gives each kernel two of the builds, in rotation."""
    return [
        (name, *build)
        for index, name in enumerate(KERNELS)
        for place, build in enumerate(BUILDS)
        if long_run or (place - index) % len(BUILDS) in (0, 3)
    ]


def pytest_generate_tests(metafunc):
    if "level" in metafunc.fixturenames:
        builds = chosen_builds(metafunc.config.getoption("--long"))
        metafunc.parametrize(("name", "clang", "level"), builds)


@functools.cache
def bitcode(name, clang, level):
    return KERNELS[name].compile(clang, level, bitcode=True)


def translate(source):
    return spirula.translate(source, to="opencl", check=True).data


def test_valid_and_the_same_from_text_and_bitcode(name, clang, level):
    module = translate(bitcode(name, clang, level))
    tools.spirv_val_opencl(module)
    from_text = translate(KERNELS[name].compile(clang, level))
    if from_text != module:
        assert tools.spirv_dis(from_text).splitlines() == tools.spirv_dis(module).splitlines()
    assert from_text == module


@pytest.mark.executes
def test_computes_what_the_source_does(name, clang, level):
    kernel = KERNELS[name]
    answer = opencl.run(translate(bitcode(name, clang, level)), kernel.launch)
    compare(answer, kernel.expected, kernel.launch.tolerance)
    assert any(
        isinstance(argument, Buffer | Image) and argument.data.tobytes() != after.tobytes()
        for argument, after in zip(kernel.launch.arguments, answer, strict=True)
    )


@pytest.mark.parametrize("name", KERNELS)
def test_keeps_its_blocks_and_loop_closed_form(name):
    command = [tools.program("llvm22", "opt"), "-passes=lcssa,instnamer", "-S"]
    text = tools.run(command, bitcode(name, 22, "-O2")).decode()
    assert not any(function.escapes() for function in blocks.read_llvm(text).values())
    blocks.judge(text, translate(text))


@pytest.mark.executes
def test_the_interpreted_source_gives_the_same_bytes(tmp_path, long_run):
    """What runs right from the compiled build thus runs right from the interpreted one."""
    builds = {
        tmp_path / f"{name}{clang}{level}.bc": bitcode(name, clang, level)
        for name, clang, level in chosen_builds(long_run)
    }
    for path, data in builds.items():
        path.write_bytes(data)
    variables = {**os.environ, "PYTHONPATH": str(CHECKOUT / "src"), "PYTHONHASHSEED": "random"}
    python = functools.partial(subprocess.check_output, env=variables, text=True)
    assert "interpreted" in python([sys.executable, "-m", "spirula", "--version"])
    python([sys.executable, "-c", TRANSLATE_EACH, *builds])
    for path, data in builds.items():
        assert path.with_suffix(".spv").read_bytes() == translate(data), path.name
