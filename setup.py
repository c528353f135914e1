"""Compiles spirula with mypyc where there is a C compiler; the rest is in pyproject.toml.

SPIRULA_INTERPRETED=1 skips the compilation, and SPIRULA_OPT_LEVEL (default 2) sets its level.
"""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE = Path("src/spirula")
# The public surface stays ordinary Python, which can be inspected, subclassed and pickled. The
# grammar's tables load faster from bytecode, and only when they are needed.
INTERPRETED = ["__init__.py", "__main__.py", "api.py", "errors.py", "result.py", "cli", "grammar"]


def compiled_sources() -> list[str]:
    paths = sorted(PACKAGE.rglob("*.py"))
    return [
        path.as_posix()
        for path in paths
        if path.relative_to(PACKAGE).parts[0] not in INTERPRETED and has_code(path)
    ]


def has_code(path: Path) -> bool:
    """A package that only has a docstring is not worth a shared object."""
    return path.name != "__init__.py" or "import" in path.read_text(encoding="utf-8").split()


def has_c_compiler() -> bool:
    """Whether an extension module can be built, which also takes Python's headers."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        command = build_ext(Distribution({"ext_modules": [Extension("probe", [str(source)])]}))
        command.build_lib = command.build_temp = folder
        try:
            command.ensure_finalized()
            command.run()
        except (CCompilerError, ExecError, PlatformError, OSError):
            return False
    return True


class ParallelBuild(build_ext):
    """Compiles the files of one extension side by side: nearly all are in the shared library."""

    def build_extensions(self) -> None:
        from concurrent.futures import ThreadPoolExecutor

        compile_files = self.compiler.compile

        def compile_in_parallel(sources: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = pool.map(lambda source: compile_files([source], **options), sources)
                return [name for names in objects for name in names]

        if self.compiler.compiler_type == "unix":
            self.compiler.compile = compile_in_parallel
        super().build_extensions()


def extensions() -> list[Extension]:
    if os.environ.get("SPIRULA_INTERPRETED") == "1":
        return []
    if not has_c_compiler():
        print("spirula: no C compiler was found, so it will run interpreted", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    level = os.environ.get("SPIRULA_OPT_LEVEL", "2")
    return mypycify(
        compiled_sources(), opt_level=level, debug_level="0", multi_file=True, group_name="spirula"
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
