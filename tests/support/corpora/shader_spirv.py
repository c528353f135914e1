"""The tests of Tint, from Shader SPIR-V to WGSL."""

import re

import spirula
from referees import tools, webgpu

TIERS = ("unit", "reader", "writer")


def counts(row):
    return row["tint"] == "yes"


def judge(path, row):
    """Tint and naga must both accept the WGSL."""
    module = tools.spirv_as(path.read_bytes(), row["target_env"], ["--preserve-numeric-ids"])
    source = spirula.translate(module, to="wgsl").text
    webgpu.validate(source, ["dawn"])
    # wgpu applies its device's limit of 8 groups before naga has judged the text.
    webgpu.validate(re.sub(r"@group\(\d\d+\)", "@group(7)", source), ["wgpu"])
