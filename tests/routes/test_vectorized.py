"""What the newest optimizers make of realistic kernels and of generated loops, on every route."""

import numpy as np
import pytest

import spirula
from generators import loops
from hosts import kernel_host
from kernels import KERNELS
from referees import libllvm, opencl, tools
from referees.launch import on_words

LEVELS = ["-O1", "-O2", "-O3", "-Os", "-O2 -cl-fast-relaxed-math"]
BATCH = 10


def pytest_generate_tests(metafunc):
    is_long = metafunc.config.getoption("--long")
    if "name" in metafunc.fixturenames:
        builds = [
            (name, clang, level) for name in KERNELS for clang in (22, 23) for level in LEVELS
        ]
        few = [(name, 22, LEVELS[n % 5]) for n, name in enumerate(list(KERNELS)[::4])]
        metafunc.parametrize(("name", "clang", "level"), builds if is_long else few)
    if "batch" in metafunc.fixturenames:
        metafunc.parametrize("batch", range(100 if is_long else 1))


@pytest.mark.executes
def test_a_realistic_kernel_translates(name, clang, level):
    """clang 23 is too big for every run, so there LLVM 23 spells what clang 22 made."""
    forms = [KERNELS[name].compile(clang, level, bitcode=each) for each in (False, True)]
    forms += libllvm.rewrite(forms[1]) if clang == 22 else []
    modules = [spirula.translate(form).data for form in forms]
    assert modules[::2] == modules[1::2]
    tools.spirv_val_opencl(modules[-1])
    libllvm.rewrite(spirula.translate(modules[-1], "llvm").text)
    libllvm.rewrite(spirula.translate(modules[-1], "llvm").data)
    kernel_host.translate(forms[-1], "vulkan")
    kernel_host.translate(forms[-2], "dawn")


def on_host(seeds):
    compiler = [tools.program("llvm22", "clang-22"), "-w", "-xc", "-emit-llvm", "-c", "-o-", "-"]
    module = tools.run(compiler, loops.as_c_program(seeds))
    output = tools.run([tools.program("llvm22", "lli-22"), "-O0"], module)
    return np.frombuffer(output, "u4").reshape(len(seeds), -1).tolist()


@pytest.mark.executes
def test_generated_loops(batch):
    """Each runs on OpenCL. One in five runs as a shader too, and all are translated to one."""
    seeds = range(batch * BATCH, (batch + 1) * BATCH)
    flags = ["-w", *LEVELS[(batch + 1) % 5].split()]
    bitcode = tools.clang(22 + batch % 2, loops.source(seeds), flags, bitcode=True)
    expected = on_host(seeds)
    launches = [on_words(loops.words(seed), f"program_{seed}", 1) for seed in seeds]
    module = spirula.translate(bitcode).data
    tools.spirv_val(module)
    answers = opencl.run_all(module, launches, ["-cl-opt-disable"])
    assert [answer[0].tolist() for answer in answers] == expected
    for place, runtime in enumerate(("vulkan", "dawn")):
        result = kernel_host.translate(bitcode, runtime, local_size=[1])
        (answer,) = kernel_host.execute(result, launches[place], runtime)
        assert answer.tolist() == expected[place], launches[place].entry
