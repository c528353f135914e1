"""Each pass alone: a small input, and the printed IR that is expected after the pass.

An input is `FOLDER/filetests/PASS[.VARIANT].EXTENSION`, beside `PASS[.VARIANT].expected`. Comments
give its route, as in `to: vulkan`, and perhaps `options: {...}`, the `occurrence:` of a pass that
runs more than once, or a target to go `through:` first. For a pass that only checks, what is
expected is what it says. `--renew` writes the expected files.
"""

import ast
import re
from pathlib import Path

import pytest

import spirula
from pass_ir import watched
from referees import tools
from spirula.routes.forms import PASSES

INPUTS = [p for p in sorted(Path(__file__).parent.glob("*/filetests/*")) if p.suffix != ".expected"]
# These leave no IR to look at. Their answers are tested through the passes that take them.
ANALYSES = {
    "analyze_barriers",
    "find_argument_types",
    "find_escapes",
    "find_lacking_types",
    "find_native_functions",
    "find_resources",
}
# It takes a second module: see routes/wgsl/test_linking.py.
FOR_PAIRS = {"yield_bindings"}
WRITERS = {
    "export", "print_tree", "strip_debug", "write_binary", "write_bitcode", "write_original",
    "write_text", "write_wgsl",
}  # fmt: skip


def pass_of(path):
    return path.name.partition(".")[0]


def outcome(path):
    text = path.read_text()
    notes = dict(re.findall(r"^(?://|;) (\w+): (.*)$", text, re.MULTILINE))
    source = text
    if path.suffix in (".comp", ".frag", ".vert"):
        source = tools.glslang(text, path.suffix[1:], ["--target-env", "vulkan1.1"])
    if "through" in notes:
        source = spirula.translate(source, notes["through"]).data
    options = ast.literal_eval(notes.get("options", "{}"))
    printed, said = watched(source, notes["to"], **options)
    runs = [at for at, (name, _) in enumerate(printed) if name == pass_of(path)]
    at = runs[int(notes.get("occurrence", 0))] if runs else 0
    if runs and printed[at][1] != printed[at - 1][1]:
        return printed[at][1]
    assert said, "the pass changed nothing and said nothing"
    return f"; after {printed[at if runs else -1][0]}\n" + "".join(f"{each}\n" for each in said)


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_pass(path, stored):
    stored(path.with_suffix(".expected"), outcome(path))


def test_every_pass_has_a_test():
    assert set(map(pass_of, INPUTS)) == set(PASSES) - ANALYSES - FOR_PAIRS - WRITERS
