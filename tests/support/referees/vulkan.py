"""Run Shader SPIR-V on lavapipe, which validates nothing: call `tools.spirv_val` first."""

import ctypes
import functools
import importlib.util
import itertools
import os

from referees import Missing, install
from referees.pipelines import Stage, on_words
from referees.worker import Worker

CAPABILITY, FLOAT64 = 0x20011, 10


def environment(package, lanes=8):
    """Return the variables that make a Python binding find lavapipe and nothing else."""
    if importlib.util.find_spec(package) is None:
        raise Missing(f"{package} is not installed")
    prefix = install.prefix("vulkan")
    (driver,) = (prefix / "share" / "vulkan" / "icd.d").glob("lvp_icd*.json")
    return {
        "VK_DRIVER_FILES": str(driver),
        "SPIRULA_VULKAN_LOADER": str(prefix / "lib" / "libvulkan.so.1"),
        "LP_NATIVE_VECTOR_WIDTH": str(32 * lanes),  # The same subgroups on any processor.
        "MESA_SHADER_CACHE_DISABLE": "true",
    }


def import_binding(package):
    """In a process that has `environment`, import a binding so that it uses our Vulkan loader."""
    ctypes.CDLL(os.environ["SPIRULA_VULKAN_LOADER"])
    return importlib.import_module(package)


@functools.cache
def worker(lanes):
    return Worker("referees.vulkan_driver", environment("vulkan", lanes))


def has_doubles(module):
    words = memoryview(module).cast("I")
    pairs = zip(words[5::2], words[6::2], strict=False)
    return (CAPABILITY, FLOAT64) in itertools.takewhile(lambda pair: pair[0] == CAPABILITY, pairs)


def run(stages, job, timeout=300):
    """Run a `Dispatch` with [compute] or a `Draw` with [vertex, fragment]; return the answer."""
    # Without AVX-512, lavapipe gets Trunc and RoundEven of eight doubles wrong.
    lanes = 4 if any(has_doubles(stage.code) for stage in stages) else 8
    return worker(lanes).call("run", stages, job, timeout=timeout)


def run_words(module, words, entry="main", groups=1):
    """Run on one buffer of 32-bit words, and return the words that it leaves."""
    return run([Stage(module, entry)], on_words(words, groups))[0, 0].tolist()
