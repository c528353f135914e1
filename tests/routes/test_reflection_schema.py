"""Real reflections have the keys and the types that `reflection/schema.py` gives them."""

import json
import typing

import pytest

import spirula
from ir import modules
from referees import CHECKOUT
from routes.test_pipeline import KERNEL
from spirula.reflection import schema


def assert_fits(value, kind, path):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if typing.is_typeddict(kind):
        hints = typing.get_type_hints(kind)
        assert kind.__required_keys__ <= set(value) <= set(hints), path
        for key in value:
            assert_fits(value[key], hints[key], f"{path}.{key}")
    elif origin in (list, dict):
        assert isinstance(value, origin), path
        for each in value.values() if origin is dict else value:
            assert_fits(each, parts[-1], f"{path}[]")
    else:
        assert isinstance(value, kind), path


@pytest.mark.parametrize(
    ("source", "target"), [(KERNEL, "vulkan"), (KERNEL, "wgsl"), (modules.SHADER, "wgsl")]
)
def test_a_new_reflection_fits(source, target):
    assert_fits(spirula.translate(source, to=target).reflection, schema.Reflection, "")


def test_the_stored_reflections_fit():
    paths = sorted((CHECKOUT / "tests" / "passes" / "to_wgsl" / "reflections").glob("*.json"))
    assert paths
    for path in paths:
        # Keys have been added since some were stored.
        reflection = {"limits": {}, **json.loads(path.read_text())}
        assert_fits(reflection, schema.Reflection, path.name)
