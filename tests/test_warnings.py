"""Every warning that the source can give is listed here, with the reason why no result can change.

Anything else must be a loss, which is refused unless the caller accepts its word.
"""

import ast
import re
from collections import Counter

from referees import CHECKOUT
from spirula.options import LOSSES

HINT = "A hint or a promise is dropped, which changes only speed."
NON_SEMANTIC = "SPIR-V defines the instruction to have no meaning."
LINK_FAILS = "Uses in the module are right, and a link to the missing symbol fails."
BIND_FAILS = "The layout has the guess, and WebGPU refuses to bind any other texture."
PIPELINE_FAILS = "A device either builds the pipeline with its whole meaning, or refuses it."
STATED = "The reflection states what to bind, and a host that follows it is right."
IDLE_OPTION = "The option has nothing to act on."
MECHANISM = "It passes on the warnings of others."

# For each function, by file and name, the reason for each warning that it gives.
HARMLESS = {
    "annotations:warn_of_fpga_hints": [HINT],
    "attachments:_loop_hint": [HINT],
    "attachments:decorate": ["SPIR-V gives the decoration no meaning on that target.", HINT],
    "auxiliary:attach": [NON_SEMANTIC],
    "auxiliary:restore": [NON_SEMANTIC],
    "controls:_expressible": [HINT, HINT],
    "controls:header_controls": [HINT, HINT],
    "descriptor_options:apply_descriptor_options": [IDLE_OPTION],
    "describe:for_webgpu": [PIPELINE_FAILS],
    "reading:read_for_llvm": ["The merge is read as meant, and LLVM IR has no merges."],
    "expansions:_skip_extended": [NON_SEMANTIC],
    "hints:_control": [HINT],
    "option_table:report_idle_options": [IDLE_OPTION],
    "images:_guess_sign": [BIND_FAILS],
    "images:_declare_image": [f"{BIND_FAILS} For a buffer: {STATED}"],
    "immediates:use_immediates": [STATED],
    "hints:_breakpoint": ["Execution goes on after a breakpoint."],
    "kernels:__init__": [IDLE_OPTION],
    "kernels:_warn_of_fpga_hints": [HINT],
    "kernels:finish_module": ["Each instruction states its own order and scope, which are kept."],
    "loops:_hints": [HINT],
    "loops:_is_entry": ["Merged loops run the same blocks in the same order."],
    "loops:hint_latches": [HINT],
    "program:lose": ["It is about debug information."],
    "module:lose": [MECHANISM],
    "module:warn": [MECHANISM],
    "module:warn_at": [MECHANISM],
    "module:warn_once": [MECHANISM],
    "needs:warn": [PIPELINE_FAILS],
    "prune:_clean_block": [NON_SEMANTIC],
    "repair:repair": ["It lists the changes that the caller asked for."],
    "specialize:fix_at_default": ["The default is right, and a pipeline that sets the id fails."],
    "specialize:warn_of_unknown_ids": [IDLE_OPTION],
    "storage:variable": ["It is about the speed of drivers."],
    "symbols:export_alias": [LINK_FAILS],
    "texel_buffers:_format": [STATED],
    "textures:_assumed_format": [BIND_FAILS],
    "traps:_called_from_outside": [LINK_FAILS],
    "types:_check_members": ["Offset is checked and Volatile refused; the rest are promises."],
    "universal_limits:_check": [PIPELINE_FAILS],
    "writer:publish": [MECHANISM],
    "main:_remarks": ["It is about debug information."],
}
# For each function, the word that must have been given for each of its warnings.
ACCEPTED = {
    "addresses:_access": ["stored-pointers"],
    "bindings:_find_writable_aliases": ["aliased-buffers"],
    "bindings:yield_bindings": ["aliased-buffers"],
    "constrained:_lose_rounding": ["rounding-mode"],
    "demotion:lose_precision": ["doubles-as-floats"],
    "fixed_function:drop_invariance": ["invariance"],
    "fixed_function:drop_mode": ["early-tests", "reconvergence", "transform-feedback"],
    "fixed_function:drop_point_size": ["point-size"],
    "floats:compute_float": ["rounding-mode"],
    "images:_guess_sign": ["image-format"],
    "queries:_clock": ["cycle-counter"],
    "queries:_set_rounding": ["rounding-mode"],
    "modes:check_float_modes": ["rounding-mode", "subnormals"],
    "modes:check_rounding": ["rounding-mode"],
    "ordering:check_ordering": ["relaxed-atomics", "relaxed-atomics"],
    "rounding:check_rounding_modes": ["rounding-mode"],
    "threads:special_register": ["cycle-counter"],
    "traps:_called_from_outside": ["trap"],
    "traps:_check_barriers": ["divergent-barrier"],
}


def survey(name, source):
    """The function of each warning, and the words of each function's losses."""
    warnings, losses = Counter(), {}
    for function in ast.walk(ast.parse(source)):
        if not isinstance(function, ast.FunctionDef):
            continue
        key, nodes = f"{name}:{function.name}", list(ast.walk(function))
        tested = [n for node in nodes if isinstance(node, ast.Compare) for n in ast.walk(node)]
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                warnings[key] += node.func.attr in ("warn", "warn_at", "warn_once")
                words = [a.value for a in node.args[:2] if getattr(a, "value", None) in LOSSES]
                if node.func.attr == "lose" and words:
                    losses[key] = sorted([*losses.get(key, []), *words])
            elif isinstance(node, ast.Constant) and node not in tested:
                warnings[key] += bool(re.match("warning(:|$)", str(node.value)))
    return +warnings, losses


def test_each_warning_has_its_reason():
    warnings, losses = Counter(), {}
    for path in sorted((CHECKOUT / "src" / "spirula").rglob("*.py")):
        found = survey(path.stem, path.read_text())
        warnings, losses = warnings + found[0], losses | found[1]
    assert dict(warnings) == {key: len(reasons) for key, reasons in HARMLESS.items()}
    assert losses == ACCEPTED


def test_a_new_warning_is_seen():
    source = """def drop(module, inst):
        module.warn(inst, "dropped")
        module.diagnostics.append(module.diagnostic("warning", inst, "dropped", ""))"""
    assert survey("new", source)[0] == {"new:drop": 2}


def test_the_manual_has_each_word_with_its_targets():
    page = (CHECKOUT / "docs" / "exactness.md").read_text()
    rows = re.findall(r"^\| `([a-z-]+)` \| (`.*?) \|", page, re.MULTILINE)
    assert {word: tuple(re.findall(r"\w+", targets)) for word, targets in rows} == LOSSES
    used = {word for words in ACCEPTED.values() for word in words}
    assert used == set(LOSSES) - {"fast-math"}
