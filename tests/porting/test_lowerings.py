"""What a port is told where WebGPU differs: in the reflection, in warnings and in refusals."""

from dataclasses import replace

import pytest

import shaders
import spirula
from porting import host
from referees import vulkan, webgpu
from referees.outcomes import Wrong
from referees.pipelines import Stage, compare
from shaders.scenes import SCENES


def translate(name, stage=0, flavor="plain", **options):
    module, _ = shaders.build(name, flavor)[stage]
    return spirula.translate(module, to="wgsl", **options)


def sources(result, **wanted):
    bindings = result.reflection["bindings"]
    return [each for each in bindings if wanted.items() <= each["source"].items()]


@pytest.mark.parametrize(
    ("name", "stage", "wanted", "count"),
    [
        ("pbr.frag", 0, {"type": "combined-image-sampler"}, 6),
        ("pbr.frag", 0, {"kind": "push-constants"}, 1),
        ("instances.vert", 0, {"kind": "draw-parameters"}, 1),
        ("deferred_lighting.frag", 0, {"type": "input-attachment"}, 3),
        ("terrain.frag", 0, {"binding": 1, "element": 2}, 2),
        ("sprite.hlsl", 1, {"binding": 1}, 2),
        ("vertex_unpack.comp", 0, {"binding": 0}, 2),
    ],
)
def test_each_lowering_is_in_the_reflection(name, stage, wanted, count):
    places = {(b["group"], b["binding"]) for b in sources(translate(name, stage), **wanted)}
    assert len(places) == count


def test_other_bindings_keep_their_numbers():
    found = sources(translate("phong.hlsl", 1), kind="descriptor")
    assert len(found) == 6
    assert all((b["group"], b["binding"]) == (0, b["source"]["binding"]) for b in found)


@pytest.mark.parametrize(
    ("name", "words"), [("sprites.vert", "point size"), ("bloom.frag", "radius")]
)
def test_what_is_dropped_or_fixed_is_a_warning(name, words):
    assert [each for each in translate(name).warnings if words in each.message.lower()]


def test_sampling_in_non_uniform_flow_gets_a_directive():
    assert "derivative_uniformity" in translate("fxaa.frag").text
    assert "diagnostic" not in translate("skybox.frag").text


def test_names_are_kept():
    text = translate("pbr.frag").text
    for name in ("fn main(", "fn fresnel(", "albedoMap", "struct Light", "roughness"):
        assert name in text


def test_one_entry_point_can_be_picked():
    def names(**options):
        entries = translate("materials.slang", **options).reflection["entryPoints"]
        return [entry["name"] for entry in entries]

    assert names() == ["vertexMain", "fragmentMain"]
    assert names(entry="fragmentMain") == ["fragmentMain"]


@pytest.mark.parametrize(
    ("name", "constructs"),
    [
        ("traced_shadows.frag", ["ray quer", "address", "sparse"]),
        ("wireframe.geom", ["geometry"]),
    ],
)
def test_all_that_wgsl_lacks_is_named_in_one_report(name, constructs):
    with pytest.raises(spirula.Unsupported) as refusal:
        translate(name, flavor="debug")
    report = " ".join(each.message for each in refusal.value.diagnostics).lower()
    assert [construct for construct in constructs if construct not in report] == []


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_flip_y_gives_the_picture_of_an_ordinary_vulkan_viewport(stack):
    scene = SCENES["gbuffer"]
    stages = [stage for name in scene.sources.split() for stage in shaders.build(name)]
    expected = vulkan.run([Stage(*stage) for stage in stages], replace(scene.job, y_down=True))

    def draw(**options):
        results = [(spirula.translate(each, to="wgsl", **options), name) for each, name in stages]
        return host.run(stack, results, scene.job)

    compare(draw(flip_y=True), expected, scene.tolerance)
    with pytest.raises(Wrong):
        compare(draw(), expected, scene.tolerance)
