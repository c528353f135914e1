"""Imports point one way: readers, passes and writers meet only in the IR. Late imports count."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

from referees import CHECKOUT

PACKAGE = CHECKOUT / "src" / "spirula"
# A part may import itself and earlier layers, but not another part of its own layer.
LAYERS = [
    ["errors", "grammar", "options"],
    ["input", "gc_lock"],
    ["ir", "frontend"],
    ["analysis", "builtins"],
    ["verify"],
    ["proof"],
    ["llvm", "spirv", "wgsl", "passes", "drawing"],
    ["reflection"],
    ["routes"],
    ["result"],
    ["api"],
    ["launch"],
    ["__init__"],
    ["cli"],
    ["__main__"],
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
# For a package, each of its folders and the others that it may import. The package's own files
# serve them all.
FOLDERS = {
    "passes": {
        "common": "",
        "structurize": "",
        "repair": "common",
        "simplify": "common",
        "numbers": "common simplify",
        "math": "common numbers",
        "floats": "common numbers math",
        "doubles": "common numbers math",
        "images": "common numbers",
        "from_llvm": "common numbers",
        "to_opencl": "common from_llvm",
        "to_llvm": "common from_llvm",
        "to_compute": "common numbers math floats doubles images from_llvm",
        "to_vulkan": "common to_compute",
        "to_wgsl": "common numbers images",
        "barriers": "common structurize to_compute to_wgsl",
        "subgroups": "common barriers",
    },
    "llvm": {"read": "", "write": ""},
    "llvm.read": {"debug": "", "text": "debug", "bitcode": "debug"},
    "llvm.write": {"export": "", "text": "", "bitcode": "export"},
    "spirv": {
        "text": "",
        "read": "text",
        "write": "",
        "debug": "",
        "validate": "read write",  # It holds an interface against the one that would be written.
    },
}
# The IR's types that refer to each other. The first of each pair names the second in annotations.
MUTUAL = {("ir.values", "ir.debug.model"), ("ir.module", "ir.debug.program")}
# These two make their names on first use, which only an `__init__.py` can.
LAZY_PACKAGES = {"__init__", "grammar"}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in sorted(PACKAGE.rglob("*.py"))}


@cache
def imports_of(module):
    found = set()
    for node in ast.walk(ast.parse(PATHS[module].read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in names:
            package, _, inner = name.partition(".")
            if package == "spirula":
                while inner and inner not in PATHS:
                    inner = inner.rpartition(".")[0]
                found.add(inner or "__init__")
    return found


def all_imports():
    return [(module, other) for module in PATHS for other in sorted(imports_of(module))]


def test_imports_point_one_way():
    def part(module):
        return module.partition(".")[0]

    assert not [
        f"{module} imports {other}"
        for module, other in all_imports()
        if part(other) != part(module) and LEVELS[part(other)] >= LEVELS[part(module)]
    ]


@pytest.mark.parametrize("package", FOLDERS)
def test_a_folder_imports_only_those_in_its_row(package):
    rows = FOLDERS[package]
    present = PATHS[package].parent.glob("*/__init__.py")
    assert {path.parent.name for path in present} == set(rows)
    TopologicalSorter({name: row.split() for name, row in rows.items()}).prepare()

    def folder(module):
        return module.startswith(f"{package}.") and module[len(package) + 1 :].partition(".")[0]

    assert not [
        f"{module} imports {other}"
        for module, other in all_imports()
        if folder(module) in rows
        and folder(other) in rows
        and folder(other) not in [folder(module), *rows[folder(module)].split()]
    ]


def test_no_files_import_each_other_in_a_circle():
    assert set(all_imports()) >= MUTUAL
    graph = {
        module: [other for other in imports_of(module) if (module, other) not in MUTUAL]
        for module in PATHS
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_an_init_file_does_no_work():
    """It holds a docstring, and at most some plain imports that speed up the start."""
    for module, path in PATHS.items():
        if path.name == "__init__.py" and module not in LAZY_PACKAGES:
            tree = ast.parse(path.read_text())
            assert ast.get_docstring(tree), module
            assert all(isinstance(node, ast.Import) for node in tree.body[1:]), module


def test_the_map_has_a_row_for_each_part():
    page = (CHECKOUT / "docs" / "architecture.md").read_text()
    heads = " ".join(line.split("|")[1] for line in page.splitlines() if line.startswith("|"))
    parts = [part for part in [*LEVELS, *FOLDERS["passes"]] if not part.startswith("__")]
    assert [part for part in parts if f"`{part}`" not in heads] == []
