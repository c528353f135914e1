"""Imports point one way: readers, passes and writers meet only in the IR."""

import ast

from referees import CHECKOUT

PACKAGE = CHECKOUT / "src" / "spirula"
# A part may import itself and earlier layers, but not another part of its own layer.
LAYERS = [
    ["errors", "grammar", "options"],
    ["limits"],
    ["source", "turns", "extensions"],
    ["ir", "near_misses"],
    ["analysis", "builtins", "formats"],
    ["verify"],
    ["llvm", "spirv", "wgsl", "passes", "rules", "drawing"],
    ["reflection"],
    ["routes"],
    ["result"],
    ["api"],
    ["__init__"],
    ["cli"],
    ["__main__"],
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in names:
            package, _, rest = name.partition(".")
            part = rest.partition(".")[0]
            if package == "spirula":
                yield part if part in LEVELS else "__init__"


def test_imports_point_one_way():
    wrong = []
    for path in sorted(PACKAGE.rglob("*.py")):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for part in imported_parts(path):
            if part != own and LEVELS[part] >= LEVELS[own]:
                wrong.append(f"{path.relative_to(PACKAGE)} imports {part}")
    assert not wrong
