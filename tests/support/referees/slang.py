"""Compile Slang to SPIR-V with the compiler library inside the slangpy package, in a worker."""

import ctypes
import functools
import importlib.util
from pathlib import Path

from referees import Missing
from referees.outcomes import Rejected
from referees.worker import Worker


def compile_file(path, flags=()):
    """Return one module with all the file's entry points. `flags` are those of `slangc`."""
    return _worker().call("run", str(_library_path()), [str(path), *flags])


def _library_path():
    package = importlib.util.find_spec("slangpy")
    if package is None:
        raise Missing("slangpy is not installed")
    return next(Path(package.origin).parent.glob("libslang-compiler.so*"))


@functools.cache
def _worker():
    return Worker("referees.slang")


@functools.cache
def _session(library_path):
    library = ctypes.CDLL(library_path)
    library.spCreateSession.restype = library.spCreateCompileRequest.restype = ctypes.c_void_p
    library.spGetCompileRequestCode.restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def run(library_path, arguments):
    """In the worker: do what `slangc` does."""
    library, session = _session(library_path)
    request = ctypes.c_void_p(library.spCreateCompileRequest(session))
    words = [*arguments, "-target", "spirv", "-fvk-use-entrypoint-name", "-o", "unwritten.spv"]
    vector = (ctypes.c_char_p * len(words))(*(word.encode() for word in words))
    status = library.spProcessCommandLineArguments(request, vector, len(words))
    if status < 0 or library.spCompile(request) < 0:
        raise Rejected(f"Slang: {library.spGetDiagnosticOutput(request).decode()}")
    size = ctypes.c_size_t()
    code = library.spGetCompileRequestCode(request, ctypes.byref(size))
    module = ctypes.string_at(code, size.value)
    library.spDestroyCompileRequest(request)
    return module
