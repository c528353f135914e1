"""The worker that makes mutants and translates them, under caps on memory and CPU time."""

import functools
import os
import resource
import signal
import traceback
from unittest import mock

import spirula
from fuzzing import inputs
from fuzzing.mutants import Mutants
from spirula.routes.dispatch import VERIFY_EACH

MEMORY = 1 << 30
# For each call. No handler is set, since compiled loops would not run it: the signal kills.
CPU_SECONDS = 2 if not spirula.errors.__file__.endswith(".py") else 20

LLVM_TARGETS = ("opencl", "vulkan", "opencl", "wgsl", "opencl", "tree", "view")
KERNEL_TARGETS = ("opencl", "vulkan", "llvm", "wgsl", "llvm", "repair", "tree", "view")
SHADER_TARGETS = ("wgsl", "vulkan", "wgsl", "repair", "wgsl", "tree", "view")
OPENCL_MEMORY_MODELS = [b"\x0e\0\3\0\1\0\0\0\2\0\0\0", b"\x0e\0\3\0\2\0\0\0\2\0\0\0", b" OpenCL\n"]


def start():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


mutants = functools.cache(Mutants)


@functools.cache
def _targets(reader, path):
    if reader in ("ll", "bc"):
        return LLVM_TARGETS
    is_kernel = any(model in path.read_bytes() for model in OPENCL_MEMORY_MODELS)
    return KERNEL_TARGETS if is_kernel else SHADER_TARGETS


def case(folder, reader, seed):
    """Return a mutant, and the target whose turn it is."""
    maker = mutants(folder, reader)
    which, data = maker.make(seed)
    targets = _targets(reader, maker.paths[which])
    return data, targets[seed % len(targets)]


def run(folder, reader, seeds):
    """Return (seed, target, outcome, detail) for each seed. The detail may be the output."""
    answers = []
    for seed in seeds:
        data, target = case(folder, reader, seed)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        answers.append((seed, target, *attempt(data, target, seed)))
        signal.setitimer(signal.ITIMER_PROF, 0)
    return answers


def attempt(data, target, seed):
    try:
        try:
            return "translated", _call(data, target, seed)
        except spirula.Error as error:
            assert ": error: " in str(error), "a refusal with no message"
            return "refused", type(error).__name__
    except MemoryError as error:
        return "memory", _place(error)
    except Exception as error:
        if str(error).startswith("the IR is broken"):
            with mock.patch.dict(os.environ):
                del os.environ[VERIFY_EACH]
                outcome, detail = attempt(data, target, seed)
            is_clean = outcome in ("translated", "refused")
            return ("broken", str(error)[:120]) if is_clean else (outcome, detail)
        return "traceback", f"{_place(error)} {type(error).__name__}: {str(error)[:100]}"


def _call(data, target, seed):
    """Other digits of the seed than those that chose the target choose the options."""
    luck = seed // 56
    if target == "view":
        return spirula.view(data, lcssa=bool(luck & 1)).encode("utf-8", "surrogateescape")
    if target == "repair":
        result = spirula.repair(data, lcssa=bool(luck & 1))
    else:
        options = {"extensions": inputs.extensions()} if luck & 1 else {}
        if luck & 2 and target == "llvm":
            options["builtins"] = "spirv"
        if luck % 8 == 2 and target in ("opencl", "vulkan"):
            options["spirv_version"] = "1.2"
        result = spirula.translate(data, to=target, **options)
    for diagnostic in result.warnings + result.notes:
        str(diagnostic)
    if luck % 16 == 3:
        assert isinstance(result.text, str)
    return result.data


def _place(error):
    """The innermost two of our frames. Compiled code keeps its files and lines too."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    places = [
        f"{code.co_filename.rpartition('spirula' + os.sep)[2]}:{line}" for code, line in frames[-2:]
    ]
    return "<".join(reversed(places))
