"""Compiles spirula with mypyc where there is a C compiler; the rest is in pyproject.toml.

SPIRULA_INTERPRETED=1 skips the compilation, and SPIRULA_OPT_LEVEL (default 1) sets its level.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE = Path("src/spirula")
# The public surface stays ordinary Python, which can be inspected, subclassed and pickled. So does
# what is rarely run or mostly text, since each literal of the library is made at every start.
INTERPRETED = [
    "__init__.py", "__main__.py", "api.py", "errors.py", "result.py", "gc_lock.py",
    "cli/__init__.py", "cli/batch", "cli/check.py", "cli/llvm_spirv/declarations.py",
    "cli/messages.py", "cli/repair.py", "cli/view.py",
    "grammar/__init__.py", "grammar/aliases.py", "grammar/enums.py", "grammar/extended.py",
    "grammar/instructions.py", "grammar/operands.py", "input/wrong_format.py", "drawing",
    "frontend", "launch", "cli/javascript.py", "reflection/schema.py", "reflection/printf.py",
    "routes/fragment.py", "routes/listing.py", "routes/source.py", "routes/view.py",
    "builtins/cpp_names.py", "builtins/cuda.py", "builtins/printf.py", "builtins/vendor.py",
    # Formulas that are built once for a module, and rare families of builtins.
    "passes/doubles/conversions.py", "passes/math/matrices.py",
    "passes/to_compute/memory/printf.py",
    *[f"passes/from_llvm/builtin_calls/{name}.py" for name in (
        "bit_gathering", "constrained", "cuda_runtime", "enqueue", "fixed_point", "flat_matrices",
        "float_conversions", "lanes", "libdevice", "matrices", "nvvm", "predicated", "small_floats",
        "vendor",
    )],
    "passes/from_llvm/builtin_calls/ptx", "llvm/read/vector_compute.py",
    *[f"passes/to_llvm/builtin_calls/{name}.py" for name in ("enqueue", "runtime", "vendor")],
]  # fmt: skip
# Each C file starts with the declarations of the whole package, so they are compiled in batches.
BATCHES = 12
# An installer runs this file for these too, and generating the C takes a minute each time.
METADATA_COMMANDS = {"egg_info", "dist_info", "sdist"}


def compiled_sources() -> list[str]:
    return [
        path.as_posix()
        for path in sorted(PACKAGE.rglob("*.py"))
        if not any(path.is_relative_to(PACKAGE / part) for part in INTERPRETED)
    ]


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
    """Uses every core, also within the one library that holds nearly all of the code."""

    def build_extensions(self) -> None:
        compile_files = self.compiler.compile

        def compile_in_parallel(sources: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = pool.map(lambda one: compile_files([one], **options), batched(sources))
                return [name for names in objects for name in names]

        if self.compiler.compiler_type == "unix":
            self.compiler.compile = compile_in_parallel
        library, *shims = self.extensions
        self.build_extension(library)
        self.precompile_python_header(shims[0])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(self.build_extension, shims))

    def precompile_python_header(self, shim: Extension) -> None:
        """Each module has a shim of a few lines, whose build is nearly all the reading of Python.h.

        GCC takes a precompiled header from the include path if it fits, and others ignore it.
        """
        if self.compiler.compiler_type != "unix":
            return
        header = Path(sysconfig.get_path("include"), "Python.h")
        command = [*self.compiler.compiler_so, *shim.extra_compile_args, "-x", "c-header", header]
        subprocess.run([*command, "-o", Path(self.build_temp, "Python.h.gch")], check=False)
        self.compiler.include_dirs.insert(0, self.build_temp)


def batched(sources: list[str]) -> list[str]:
    """Neighbouring modules share a batch, so that calls between them can be inlined."""
    modules = [Path(source) for source in sources if "__native_spirula___" in source]
    others = [source for source in sources if Path(source) not in modules]
    size = len(modules) // BATCHES + 1
    batches = []
    for start in range(0, len(modules), size):
        batch = modules[start].with_name(f"batch{start}.c")
        batch.write_text("".join(f'#include "{m.name}"\n' for m in modules[start : start + size]))
        batches.append(str(batch))
    return batches + others


def extensions() -> list[Extension]:
    if os.environ.get("SPIRULA_INTERPRETED") == "1" or METADATA_COMMANDS & set(sys.argv):
        return []
    if not has_c_compiler():
        print("spirula: no C compiler was found, so it will run interpreted", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    level = os.environ.get("SPIRULA_OPT_LEVEL", "1")
    return mypycify(
        compiled_sources(), opt_level=level, debug_level="0", multi_file=True, group_name="spirula"
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
