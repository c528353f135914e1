"""What a port is told where WebGPU differs: in the reflection, in warnings and in refusals."""

import numpy as np
import pytest

import shaders
import spirula
from hosts import shader_host
from passes.to_wgsl.support import build
from referees import vulkan, webgpu
from referees.outcomes import Wrong
from referees.pipelines import Draw, Stage, compare


def translate(name, stage=0, flavor="plain", **options):
    module, _ = shaders.build(name, flavor)[stage]
    return spirula.translate(module, to="wgsl", accept=shaders.LOSSES.get(name, []), **options)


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


PROBES = """
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 place;
    layout(location = 1) out vec4 slopes;
    void main() {
        place = vec4(gl_FragCoord.xyz, gl_FrontFacing ? 1 : 2);
        slopes = vec4(uv, dFdx(uv.x), dFdy(uv.y));
    }"""
CORNERS = """
    layout(location = 0) in vec3 corner;
    layout(location = 0) out vec2 uv;
    void main() { uv = corner.xy; gl_Position = vec4(corner, 1); }"""


@pytest.mark.executes
@pytest.mark.parametrize("y_up", [False, True])
def test_the_picture_is_vulkans_with_its_facing_coordinates_derivatives_and_depth(y_up):
    one_way = [[-0.9, -0.9, 0.1], [0.9, -0.6, 0.5], [0.1, 0.8, 0.9]]
    other_way = [[-0.9, 0.7, 0.3], [0.7, 0.9, 0.4], [-0.3, -0.7, 0.6]]
    job = Draw({}, {0: np.float32(one_way + other_way)}, 6, targets=2, depth=True, y_up=y_up)
    modules = [build(CORNERS, "vert"), build(PROBES, "frag")]
    expected = vulkan.run([Stage(module) for module in modules], job)
    assert set(expected[0][..., 3].ravel()) == {0, 1, 2}

    def draw(stack, **options):
        results = [(spirula.translate(each, to="wgsl", **options), "main") for each in modules]
        return shader_host.run(stack, results, job)

    right, wrong = ({"flip_y": False}, {}) if y_up else ({}, {"flip_y": False})
    for stack in webgpu.STACKS:
        compare(draw(stack, **right), expected, 1e-5)
        with pytest.raises(Wrong):
            compare(draw(stack, **wrong), expected, 1e-5)
