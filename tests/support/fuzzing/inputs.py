"""The sound inputs that mutants are made from, for each reader.

They are the project's own test inputs, and the many short programs beside this file. Each is a file
`FOLDER/READER/NAME`, so that a long run builds them once.
"""

import contextlib
import functools
import re
from pathlib import Path

import shaders
import spirula
from extensions.samples import SAMPLES
from fuzzing.validators import complaints
from kernels import KERNELS
from referees import tools
from referees.outcomes import Failure
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS

READERS = ("ll", "bc", "spv", "spvasm")
TESTS = Path(__file__).parents[2]
DATA = TESTS / "data"
# A larger input costs more for each mutant, and shows little more.
LARGEST = {"ll": 8000, "bc": 8000, "spv": 5000, "spvasm": 12000}


def build(folder, every=1):
    """Write the inputs, or only one in `every` of them."""
    for name, text, bitcode in _llvm_modules(every):
        _write(folder, name, "ll", text.encode())
        _write(folder, name, "bc", bitcode)
        with contextlib.suppress(spirula.Error):
            allowed = extensions() if len(text) % 3 == 0 or name.startswith("SPV_") else []
            _write_spirv(folder, name, spirula.translate(text, extensions=allowed).data)
        if "-19-" in name or "-14-" in name:
            with contextlib.suppress(Failure):
                module = tools.run(
                    [tools.program("pocl", "llvm-spirv-19"), "-o", "-", "-"], bitcode
                )
                _write_spirv(folder, f"{name}-khronos", module)
    for name, module in _shader_modules(every):
        _write_spirv(folder, name, module)


@functools.cache
def extensions():
    """Every extension that the grammar names."""
    tables = [INSTRUCTIONS, *ENUMERANTS.values()]
    return sorted({name for table in tables for row in table.values() for name in row[4]})


def _write(folder, name, reader, data):
    if len(data) <= LARGEST[reader]:
        (folder / reader).mkdir(parents=True, exist_ok=True)
        (folder / reader / name).write_bytes(data)


def _write_spirv(folder, name, module):
    if len(module) > LARGEST["spv"] or complaints("universal spv", [module]) != [None]:
        return  # Some of llvm-spirv's modules are invalid as they are.
    _write(folder, name, "spv", module)
    _write(folder, name, "spvasm", tools.spirv_dis(module, ["--no-indent"]).encode())


def _programs(name):
    return (DATA / "fuzzing" / name).read_text().split("\n\n")


def _llvm_modules(every):
    jobs = []
    for number, source in enumerate(_programs("small_kernels.cl")):
        name = re.search(r"kernel void (\w+)", source)[1]
        other = [(14, "-O1"), (19, "-O0"), (22, "-O1 -g"), (19, "-O0 -g")][number % 4]
        jobs += [(name, source, "-cl-std=CL2.0", *way) for way in [(22, "-O2"), other]]
    for kernel in KERNELS.values():
        if len(kernel.source) < 700:
            jobs.append((kernel.name, kernel.source, kernel.standard, 19, "-O1"))
    for name, source, standard, version, level in jobs[::every]:
        flags = [standard, *level.split(), "-fdiscard-value-names" if version == 19 else "-w"]
        text = tools.clang(version, source, flags)
        bitcode = tools.clang(version, source, flags, bitcode=True)
        yield f"{name}-{version}{level.replace(' ', '')}", text, bitcode
    for path in sorted(TESTS.rglob("*.ll"))[::every]:
        with contextlib.suppress(Failure):
            yield path.stem, path.read_text(), tools.llvm_as(path.read_text())
    for name, sample in list(SAMPLES.items())[::every]:
        # spirv-val cannot parse what some extensions bring, so it could judge no mutant of theirs.
        module = spirula.translate(sample.ir, extensions=extensions()).data
        if complaints("spv", [module]) == [None]:
            yield f"SPV_{name}", sample.ir, tools.llvm_as(sample.ir)


def _shader_modules(every):
    for number, program in list(enumerate(_programs("small_shaders.glsl")))[::every]:
        heading, _, text = program.partition("\n")
        for environment in ("vulkan1.1", "vulkan1.3"):
            flags = ["--target-env", environment, *(["-g"] if number % 4 == 0 else [])]
            module = tools.glslang(f"#version 450\n{text}", heading[3:], flags)
            is_optimized = environment == "vulkan1.3"
            yield (
                f"shader{number}-{environment}",
                shaders.optimize(module) if is_optimized else module,
            )
    for path in sorted((DATA / "cases").glob("*.spvasm"))[::every]:
        yield path.stem, tools.spirv_as(path.read_text())
    for path in sorted((DATA / "shaders" / "glsl").iterdir())[::every]:
        if path.stat().st_size < 900:
            yield path.name, shaders.build(path.name, "optimized")[0][0]
