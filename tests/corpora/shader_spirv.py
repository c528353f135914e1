"""The tests of Tint, from Shader SPIR-V to WGSL."""

import spirula
from referees import tools, webgpu

TIERS = ("unit", "reader", "writer")


def counts(row):
    return row["tint"] == "yes"


def judge(path, row):
    """Tint must accept the WGSL, and naga too unless the shader needs something that it lacks."""
    module = tools.spirv_as(path.read_bytes(), row["target_env"], ["--preserve-numeric-ids"])
    webgpu.validate(spirula.translate(module, to="wgsl").text)
