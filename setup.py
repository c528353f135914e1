"""Compiles spirula with mypyc where there is a C compiler; the rest is in pyproject.toml.

SPIRULA_INTERPRETED=1 skips the compilation, and SPIRULA_OPT_LEVEL sets one level for all the code.
"""

import os
import re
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
INTERPRETED = {
    "": "__init__ __main__ api errors result gc_lock drawing frontend launch",
    "cli": "__init__ batch check javascript llvm_spirv/declarations llvm_spirv/flags "
    "llvm_spirv/main messages repair view",
    "grammar": "__init__ aliases enums extended extensions instructions operands",
    "input": "wrong_format",
    "routes": "cuda fragment listing source tree view watch",
    "reflection": "joining printf schema",
    "builtins": "cpp_names cuda groups operand_kinds operand_types printf runtime suffixes vendor",
    "llvm": "read/auxiliary read/vector_compute write/export/auxiliary",
    "spirv": "text/friendly_names universal_limits",
    # Formulas that are built once for a module, and rare families of builtins.
    "passes": "doubles/arithmetic doubles/conversions math/matrices numbers/library_calls "
    "from_llvm/private_globals to_compute/memory/printf",
    "passes/from_llvm/builtin_calls": "atomic_updates bfloats bit_gathering constrained "
    "cuda_runtime dot_products enqueue fixed_point flat_matrices float_conversions groups handles "
    "hints images lanes libdevice masked matrices nvvm operand_checks predicated ptx queries "
    "reductions runtime small_floats spirv_names subwords target_intrinsics vendor",
    "passes/subgroups": "counting derivatives intel operations",
    "passes/to_llvm/builtin_calls": "built_in_pointers enqueue groups images intrinsics objects "
    "runtime spirv_names vendor",
    "passes/to_opencl": "auxiliary code_space hints",
    "passes/to_wgsl": "descriptor_options immediates levels port_widths",
}
# Most of the compiled code's time is spent in these, a sixth of it. They get -O2, and the rest
# -Og, which compiles three times as fast. Each row is compiled as one file, so that calls inline.
HOT = [
    {
        "ir": "atomic builder constants graph module opcodes tree values",
        "analysis": "ancestry calls dominators order scopes subgroups uniformity/rules usage",
        "passes": "common/block_order common/dead_code from_llvm/unreached "
        "to_opencl/pointees/casts to_opencl/pointees/inference",
        "spirv": "binary read/decoder read/functions read/uses shapes write/encoder "
        "write/functions",
        "verify": "types",
    },
    {
        "passes": "floats/algebra floats/hazards floats/integers floats/nodes simplify/numbering "
        "simplify/sweep structurize/placement structurize/strictness structurize/variables",
        "proof": "layout shapes snapshot walk",
        "wgsl": "body expressions memory statements terms usage values",
    },
    {
        "llvm/read": "bitcode/bitstream bitcode/bodies importer operations text/lexer",
        "llvm/write": "bitcode/bodies bitstream export/bodies export/emitter",
    },
]
# Each C file starts with the declarations of the whole package, so the rest are in batches too.
BATCHES = 8
MODULE = "__native_spirula___"
# An installer runs this file for these too, and generating the C takes a minute each time.
METADATA_COMMANDS = {"egg_info", "dist_info", "sdist"}


def paths_in(table: dict[str, str]) -> list[Path]:
    return [Path(folder, name) for folder, names in table.items() for name in names.split()]


def compiled_sources() -> list[str]:
    left = [PACKAGE / path for path in paths_in(INTERPRETED)]
    return [
        path.as_posix()
        for path in sorted(PACKAGE.rglob("*.py"))
        if not any(path.with_suffix("").is_relative_to(each) for each in left)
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

        def compile_in_parallel(sources: list[str], extra_postargs: list[str], **options: object):
            def compile_one(source: str, level: str) -> list[str]:
                flags = [*extra_postargs, "-O" + os.environ.get("SPIRULA_OPT_LEVEL", level)]
                return compile_files([source], extra_postargs=flags, **options)

            batches = batched(sources)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = pool.map(compile_one, batches, batches.values())
                return [name for names in objects for name in names]

        library, *shims = self.extensions
        if self.compiler.compiler_type == "unix":
            self.compiler.compile = compile_in_parallel
        self.build_extension(library)
        self.compiler.compile = compile_files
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


def batched(sources: list[str]) -> dict[str, str]:
    """The files to compile, longest first, and the level of each."""
    folder = Path(sources[0]).parent
    names = [Path(source).name for source in sources]
    hot = [[f"{MODULE}{'___'.join(path.parts)}.c" for path in paths_in(row)] for row in HOT]
    hot.append(["misc_ops.c"])  # It makes the library's strings.
    rest = [name for name in names if not any(name in row for row in hot)]
    cold = [name for name in rest if name.startswith(MODULE)]
    size = len(cold) // BATCHES + 1
    prelude = write_prelude(folder)
    batches = [([prelude, Path("mypyc_fast_paths.h").resolve(), *row], "2") for row in hot]
    batches += [([prelude, *cold[at : at + size]], "g") for at in range(0, len(cold), size)]
    batches += [([name], "2") for name in rest if name not in cold]
    levels = {}
    for number, (files, level) in enumerate(batches):
        batch = folder / f"batch{number}.c"
        batch.write_text("".join(f'#include "{file}"\n' for file in files), "utf-8")
        levels[str(batch)] = level
    return levels


def write_prelude(folder: Path) -> str:
    """A third of the C runs only as a module is imported, or called from Python. It gets -O0."""
    header = "__native_internal_spirula.h"
    pattern = r"^extern (.*(?:__top_level__|CPyPy_).*;)$"
    rare = re.findall(pattern, (folder / header).read_text("utf-8"), re.MULTILINE)
    lines = [f'__attribute__((optimize("O0"))) {declaration}' for declaration in rare]
    text = "\n".join([f'#include "{header}"', "#ifndef __clang__", *lines, "#endif", ""])
    (folder / "prelude.h").write_text(text, "utf-8")
    return "prelude.h"


def extensions() -> list[Extension]:
    if os.environ.get("SPIRULA_INTERPRETED") == "1" or METADATA_COMMANDS & set(sys.argv):
        return []
    if not has_c_compiler():
        print("spirula: no C compiler was found, so it will run interpreted", file=sys.stderr)
        return []
    from mypyc import build

    build.format_modules = lambda _: []  # Nobody reads this listing of 30 MB.
    level = os.environ.get("SPIRULA_OPT_LEVEL", "1")
    # Interpreted modules import NumPy, which the build must neither need nor find by chance.
    arguments = ["--no-site-packages", "--follow-imports=silent", *compiled_sources()]
    return build.mypycify(
        arguments, opt_level=level, debug_level="0", multi_file=True, group_name="spirula"
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
