"""Realistic shaders are accepted, and give on WebGPU the buffers and pixels of Vulkan.

Each is compiled in one flavor, taken in turn, and with `--long` in all of them.
"""

import numpy as np
import pytest

import shaders
import spirula
from hosts import shader_host
from referees import vulkan, webgpu
from referees.pipelines import Stage, compare
from shaders.scenes import SCENES


def flavors(name, long_run):
    """A scene is compiled as its last source is, so the two tests share most modules."""
    everything = list(shaders.FLAVORS)
    return everything if long_run else [everything[shaders.sources().index(name) % len(everything)]]


def test_every_shader_is_in_a_scene():
    run = {name for scene in SCENES.values() for name in scene.sources.split()}
    assert set(shaders.sources()) - run == {"resolve.frag"}  # The referees do not multisample.


@pytest.mark.parametrize("name", shaders.sources())
def test_accepted(name, long_run):
    accept = shaders.LOSSES.get(name, [])
    for flavor in flavors(name, long_run):
        for module in dict(shaders.build(name, flavor)):
            webgpu.validate(spirula.translate(module, to="wgsl", accept=accept).text)


@pytest.mark.executes
@pytest.mark.parametrize("name", SCENES)
def test_webgpu_agrees_with_vulkan(name, long_run):
    scene = SCENES[name]
    sources = scene.sources.split()
    fixed = {key: value.item() for key, value in scene.fixed.items()}
    accept = [loss for source in sources for loss in shaders.LOSSES.get(source, [])]
    for flavor in flavors(sources[-1], long_run):
        stages = [stage for source in sources for stage in shaders.build(source, flavor)]
        constants = scene.constants | scene.fixed
        expected = vulkan.run([Stage(*stage, constants) for stage in stages], scene.job)
        assert any(_shows_work(scene.job, *result) for result in expected.items())
        *earlier, (last, entry) = stages
        translations = [
            (spirula.translate(module, to="wgsl", accept=accept), name) for module, name in earlier
        ]
        translations.append((spirula.translate(last, to="wgsl", spec=fixed, accept=accept), entry))
        for stack in webgpu.STACKS:
            answer = shader_host.run(stack, translations, scene.job, scene.constants)
            compare(answer, expected, scene.tolerance)


def _shows_work(job, key, result):
    if key in job.resources:
        return np.count_nonzero(result != job.resources[key].data) > result.size / 4
    return len(np.unique(result)) > 100
