"""Run OpenCL C source or Kernel SPIR-V on PoCL."""

import atexit
import functools
import importlib.util
import shutil
import tempfile

from referees import Missing, install
from referees.launch import on_words
from referees.worker import Worker


def environment():
    """Return the variables that make pyopencl find PoCL and nothing else."""
    if importlib.util.find_spec("pyopencl") is None:
        raise Missing("pyopencl is not installed")
    builds = tempfile.mkdtemp(prefix="spirula-pocl-")  # PoCL would keep every build for ever.
    atexit.register(shutil.rmtree, builds, ignore_errors=True)
    return {
        "OCL_ICD_VENDORS": str(install.prefix("pocl") / "etc" / "OpenCL" / "vendors"),
        "PYOPENCL_NO_CACHE": "1",
        "POCL_CACHE_DIR": builds,
    }


@functools.cache
def worker():
    return Worker("referees.opencl_driver", environment())


def run_all(program, launches, options=(), timeout=300):
    """Build `program` once (`str` is source, `bytes` SPIR-V) and return each launch's answer."""
    return worker().call("run", program, list(launches), list(options), timeout=timeout)


def run(program, launch, options=(), timeout=300):
    return run_all(program, [launch], options, timeout)[0]


def run_words(program, words, entry="main_kernel", group=None):
    """Run one group on one buffer of 32-bit words, and return the words that it leaves."""
    return run(program, on_words(words, entry, group))[0].tolist()
