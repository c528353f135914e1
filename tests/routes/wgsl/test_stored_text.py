"""The WGSL of each test kernel and shader is stored, so that a change to it shows in a review.

Other tests judge whether it is right. `--renew` writes the files.
"""

import pytest

import shaders
import spirula
from kernels import KERNELS
from referees import CHECKOUT

STORED = CHECKOUT / "tests" / "data" / "wgsl"


def text_of(source, **options):
    try:
        return spirula.translate(source, to="wgsl", **options).text
    except spirula.Unsupported as refusal:
        return "".join(f"// {each.message}\n" for each in refusal.diagnostics)


@pytest.mark.parametrize("name", KERNELS)
def test_kernel(name, stored):
    stored(STORED / f"{name}.cl.wgsl", text_of(KERNELS[name].compile(22, "-O2")))


@pytest.mark.parametrize("name", shaders.sources())
def test_shader(name, stored):
    modules = dict.fromkeys(module for module, _ in shaders.build(name))
    texts = [text_of(module, accept=shaders.LOSSES.get(name, [])) for module in modules]
    stored(STORED / f"{name}.wgsl", "\n// The next stage\n\n".join(texts))
