"""The reflection is a stored format, so version 1 must go on saying what these files say.

Keys may be added. Change nothing else in a `.json` file here: add a new version beside it.
"""

import json
from pathlib import Path

import pytest

import spirula
from referees import tools, webgpu

FOLDER = Path(__file__).parent / "reflections"


def stored_part(actual, stored):
    """`actual` without the keys that have been added since `stored` was written."""
    if isinstance(actual, dict) and isinstance(stored, dict):
        return {key: stored_part(actual[key], stored[key]) for key in stored if key in actual}
    if isinstance(actual, list) and isinstance(stored, list) and len(actual) == len(stored):
        return [stored_part(*pair) for pair in zip(actual, stored, strict=True)]
    return actual


@pytest.mark.parametrize("stage", ["vert", "frag", "comp"])
def test_version_1_is_kept(stage):
    source = FOLDER / f"example.{stage}"
    module = tools.glslang(source.read_text(), stage)
    result = spirula.translate(module, to="wgsl", accept=["point-size"])
    webgpu.validate(result.text)
    stored = json.loads((FOLDER / f"example.{stage}.v1.json").read_text())
    # As text, so that true does not pass for 1.
    assert json.dumps(stored_part(result.reflection, stored), indent=1) == json.dumps(
        stored, indent=1
    )
    for named in result.reflection["bindings"] + result.reflection["overrides"]:
        assert f" {named['name']}: " in result.text


def test_the_manual_shows_a_real_reflection():
    manual = (Path(__file__).parents[3] / "docs" / "reflection.md").read_text()
    source, shown = (manual.split(f"```{kind}\n")[1].split("```")[0] for kind in ("glsl", "json"))
    result = spirula.translate(tools.glslang(source, "frag"), to="wgsl")
    assert result.reflection == json.loads(shown)
