"""Build a pipeline from a reflection alone, on a device that has only what the reflection lists."""

import operator
import re

from hosts.shader_host import add_binding
from referees import webgpu
from referees.pipelines import Stage

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b) if b else 0,
    "%": lambda a, b: a % b if b else 0,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "==": operator.eq,
    "?": lambda a, b, c: b if a else c,
    "roundUp": lambda a, b: -(-a // b) * b,
}
ATTRIBUTES = {"f32": "float32", "f16": "float32", "u32": "uint32", "i32": "sint32"}
TARGETS = {"f32": "rgba8unorm", "f16": "rgba8unorm", "u32": "rgba8uint", "i32": "rgba8sint"}
# What eight targets can be within the bytes of a default device.
SMALL_TARGETS = {"f32": "rg8unorm", "f16": "rg8unorm", "u32": "rg8uint", "i32": "rg8sint"}
DEPTH = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"}


def evaluate(formula, values):
    if isinstance(formula, int):
        return formula
    name, *operands = formula
    if name == "override":
        return values[operands[0]]
    return int(OPERATORS[name](*[evaluate(each, values) for each in operands]))


def limits_for(reflection, entry, constants):
    """Return `requiredLimits` for an entry point whose overrides are given these values."""
    values = {each["id"]: each.get("default") for each in reflection["overrides"]} | constants
    limits = dict(reflection["limits"])
    for name, formula in entry.get("limitFormulas", {}).items():
        limits[name] = max(limits.get(name, 0), evaluate(formula, values))
    return limits


def build(stack, result, entry, constants=None, *, limits=None, features=None):
    """Build one entry point's pipeline, with a stand-in for a fragment shader's vertex shader.

    Returns what the adapter lacks. `limits` and `features` replace the reflection's.
    """
    reflection, constants = result.reflection, constants or {}
    bindings = {}
    for position in entry["bindings"]:
        add_binding(bindings, reflection["bindings"][position])
    stages = {entry["stage"]: Stage(result.text, entry["name"], constants)}
    state = None
    if entry["stage"] == "vertex":
        state = {"vertex": {"buffers": _buffers(entry)}, "depth_stencil": DEPTH}
    elif entry["stage"] == "fragment":
        stages["vertex"] = Stage(_feeder(entry))
        state = {"vertex": {}, "fragment": {"targets": _targets(entry)}, "depth_stencil": DEPTH}
    return webgpu.build(
        stack,
        stages,
        {key: binding["layout"] for key, binding in bindings.items()},
        reflection["features"] if features is None else features,
        limits_for(reflection, entry, constants) if limits is None else limits,
        state,
    )


def _located(ports):
    return {port["location"]: port for port in ports if "location" in port}


def _scalar(port):
    return re.search(r"[fiu]\d\d", port["type"])[0]


def _buffers(entry):
    attributes = [
        {"format": ATTRIBUTES[_scalar(port)], "offset": 0, "shader_location": location}
        for location, port in _located(entry["inputs"]).items()
    ]
    return [{"array_stride": 4, "attributes": attributes}] if attributes else []


def _targets(entry):
    ports = _located(entry["outputs"])
    count = 1 + max(ports, default=-1)
    formats = TARGETS if count <= 4 else SMALL_TARGETS
    unwritten = {"format": "r8unorm", "write_mask": 0}
    return [
        {"format": formats[_scalar(ports[at])]} if at in ports else unwritten for at in range(count)
    ]


def _feeder(entry):
    members = ["@builtin(position) position: vec4f"]
    for location, port in _located(entry["inputs"]).items():
        # wgpu tells a default that is spelled out from one that is not.
        words = [w for w in port.get("interpolation", {}).values() if w not in ("first", "center")]
        attribute = f"@interpolate({', '.join(words)})" if words else ""
        members.append(f"@location({location}) {attribute} v{location}: {port['type']}")
    enable = "enable f16;" if any("f16" in each for each in members) else ""
    struct = f"struct Out {{ {', '.join(members)} }}"
    return f"{enable} {struct} @vertex fn main() -> Out {{ return Out(); }}"
