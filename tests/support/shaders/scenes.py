"""The pipelines that the shaders form, each with seeded data as a Vulkan program would bind it."""

from dataclasses import dataclass, field, replace

import numpy as np

from referees.pipelines import Buffer, Combined, Dispatch, Draw, Sampler, Texture

_chance = np.random.default_rng(2026)


@dataclass(frozen=True)
class Scene:
    """`constants` specializes the stages that have them; `fixed` is given to the translator."""

    sources: str
    job: Dispatch | Draw
    constants: dict = field(default_factory=dict)
    fixed: dict = field(default_factory=dict)
    tolerance: float = 2e-4


def floats(*shape):
    return _chance.uniform(0.05, 0.95, shape).astype("f4")


def words(*shape):
    return _chance.integers(0, 2**32, shape, "u4")


def integers(limit, *shape):
    return _chance.integers(-limit, limit, shape, "i4")


def matrices(count, rows=4):
    """Near enough to the identity to keep a mesh in view, and never symmetric."""
    return (np.eye(rows, 4) + 0.2 * (floats(count, rows, 4) - 0.4)).astype("f4")


def packed(*parts):
    """Join arrays and numbers as 32-bit words. The result is typed as floats, to be compared so."""
    parts = [np.int32(part) if isinstance(part, int) else part for part in parts]
    parts = [np.float32(part) if isinstance(part, float) else part for part in parts]
    return np.frombuffer(b"".join(part.tobytes() for part in parts), "f4")


def uniform(*parts):
    return Buffer(packed(*parts), "uniform")


def readable(data):
    return Buffer(data, "read-only-storage")


def picture(dimension="2d", layers=1, levels=1):
    height = 1 if dimension == "1d" else 8
    data, *smaller = (floats(layers, height >> at, 8 >> at, 4) for at in range(levels))
    return Texture(data, dimension, smaller=tuple(smaller))


def sampled(dimension="2d", layers=1, levels=1):
    return Combined(picture(dimension, layers, levels), Sampler())


def shadow(dimension="2d", layers=1):
    depths = Texture((floats(layers, 8, 8, 1) * 65535).astype("u2"), dimension)
    return Combined(depths, Sampler(compare="less"))


def storage(data, dimension="2d"):
    return Texture(data, dimension, "storage")


def group(index, *resources):
    """Number resources from binding 0, with `None` for a gap."""
    return {(index, at): each for at, each in enumerate(resources) if each is not None}


def dispatch(*resources, **options):
    return Dispatch(group(0, *resources), **options)


def draw(*resources, **options):
    return Draw(group(0, *resources), **options)


# Two triangles, one facing each way.
POSITIONS = np.float32(
    [
        [-0.9, -0.8, 0.3],
        [0.9, -0.9, 0.5],
        [-0.8, 0.9, 0.6],
        [0.9, 0.8, 0.4],
        [0.9, -0.7, 0.2],
        [-0.7, 0.9, 0.7],
    ]
)
MESH = {"attributes": {0: POSITIONS, 1: floats(6, 3), 2: floats(6, 2)}, "vertices": 6}
CAMERA = uniform(matrices(2), np.float32([0.2, 0.3, 2, 0]))


def on_mesh(*material, frame=(), **options):
    return Draw(group(0, CAMERA, *frame) | group(1, *material), **{**MESH, **options})


def lit(frame=(None, None), **options):
    maps = sampled(levels=3), sampled(), sampled("cube", 6, 3)
    lights = uniform(floats(32), 3)
    return on_mesh(*maps, frame=(*frame, lights), push=floats(6).tobytes(), **options)


def box_tree():
    boxes = np.zeros(7, [("low", "3f4"), ("left", "i4"), ("high", "3f4"), ("right", "i4")])
    boxes["low"][3:], boxes["high"][3:] = 0.1 + 0.5 * floats(4, 3), 0.7 + 0.3 * floats(4, 3)
    boxes["high"][:3] = 1
    boxes["left"], boxes["right"] = [1, 3, 5, -1, -1, -1, -1], [2, 4, 6, -1, -1, -1, -1]
    return boxes


def records(data, fields):
    """View words as records, so that floats are compared as floats and the rest exactly."""
    return data.ravel().view(list(zip("abcdefgh", fields.split(), strict=False)))


SUN_SHADOW = shadow()
GLYPHS = sampled(), sampled("1d")
CASCADES = on_mesh(
    shadow("2d-array", 3), uniform(matrices(3), np.sort(floats(16))), shadow("cube", 6)
)

DRAWS = {
    "pbr": Scene("mesh.vert pbr.frag", lit(), tolerance=2e-3),
    "skinning": Scene(
        "skinning.vert pbr.frag",
        lit(
            (readable(matrices(5, 3)), uniform(floats(24))),
            attributes=MESH["attributes"] | {3: words(6, 4) % 5, 4: floats(6, 4)},
        ),
        tolerance=2e-3,
    ),
    "gbuffer": Scene("mesh.vert gbuffer.frag", on_mesh(picture(levels=2), Sampler(), targets=3)),
    "deferred_lighting": Scene(
        "fullscreen.vert deferred_lighting.frag",
        draw(
            *(Texture(floats(1, 16, 16, 4), kind="attachment") for _ in range(2)),
            Texture(words(1, 16, 16, 1), kind="attachment"),
            readable(floats(4 + 3 * 8)),
        ),
    ),
    "shadow_pcf": Scene(
        "mesh.vert shadow_pcf.frag", on_mesh(shadow(), uniform(matrices(1), floats(4)), sampled())
    ),
    "shadow_cascades": Scene("mesh.vert shadow_cascades.frag", CASCADES, {0: np.True_}),
    "parallax": Scene("mesh.vert parallax.frag", on_mesh(sampled(), sampled(levels=3))),
    "foliage": Scene("mesh.vert foliage.frag", on_mesh(sampled("2d-array", 3))),
    "instances": Scene(
        "instances.vert instances.frag",
        draw(
            readable(floats(6, 4)),
            attributes={0: POSITIONS} | {at: floats(6, 2) for at in (1, 2, 3)},
            instances=2,
            first_vertex=3,
            first_instance=4,
            push=packed(0.9, 0.3, -0.4, 1.1, floats(3)).tobytes(),
        ),
    ),
    "terrain": Scene(
        "terrain.vert terrain.frag",
        draw(
            sampled(),
            [sampled() for _ in range(3)],
            [picture(), picture()],
            Sampler("nearest"),
            attributes={0: POSITIONS},
            vertices=6,
            push=packed(1).tobytes(),
        ),
    ),
    "water": Scene(
        "water.vert glyphs.frag",
        draw(uniform(floats(21)), *GLYPHS, attributes={0: POSITIONS}, vertices=6),
        tolerance=2e-3,
    ),
    "sprites": Scene(
        "sprites.vert glyphs.frag",
        draw(None, *GLYPHS, None, readable(np.hstack([POSITIONS, floats(6, 5)])), vertices=6),
    ),
    "skybox": Scene(
        "fullscreen.vert skybox.frag", draw(uniform(matrices(1), 0.3), sampled("cube-array", 12))
    ),
    "tonemap": Scene(
        "fullscreen.vert tonemap.frag",
        draw(sampled(), sampled("3d", 4)),
        {0: np.int32(3), 1: np.float32(1.8), 2: np.uint32(3)},
    ),
    "bloom": Scene(
        "fullscreen.vert bloom.frag", draw(sampled(levels=2)), {1: np.int32(1)}, {0: np.int32(5)}
    ),
    "fxaa": Scene("fullscreen.vert fxaa.frag", draw(sampled())),
    "ssao": Scene(
        "fullscreen.vert ssao.frag",
        draw(
            sampled(),
            Combined(Texture(abs(integers(99, 1, 4, 4, 1))), Sampler("nearest")),
            uniform(floats(40), 0.3, 1),
        ),
    ),
    "volume": Scene(
        "fullscreen.vert volume.frag",
        draw(sampled("3d", 4), Buffer(np.int32([0, -99])), depth=True),
    ),
    "sprite": Scene("sprite.hlsl", draw(uniform(floats(4)), sampled(), **MESH)),
    "phong": Scene(
        "phong.hlsl",
        draw(
            CAMERA,
            uniform(floats(24)),
            SUN_SHADOW.texture,
            SUN_SHADOW.sampler,
            picture(),
            Sampler(address="mirror-repeat"),
            **MESH,
        ),
    ),
    "depth_of_field": Scene(
        "depth_of_field.hlsl",
        draw(picture(levels=3), picture(), Sampler(), targets=2, push=floats(2).tobytes()),
        {3: np.int32(2)},
    ),
    "materials": Scene("materials.slang", on_mesh(picture(), Sampler(), sampled())),
    "billboards": Scene(
        "billboards.slang",
        draw(
            readable(floats(3, 8)),
            sampled("2d-array", 3),
            instances=3,
            first_vertex=6,
            first_instance=2,
            depth=True,
            push=floats(4).tobytes(),
        ),
    ),
    "decals": Scene(
        "fullscreen.vert decals.spvasm",
        draw(
            uniform(floats(8), 0.5, floats(3), 1),
            sampled(),
            shadow(),
            Buffer(np.zeros(256, "u4")),
            Buffer(np.int32([0])),
        ),
    ),
}
DRAWS["tonemap_defaults"] = replace(DRAWS["tonemap"], constants={})

DISPATCHES = {
    "particles": Scene(
        "particles.comp",
        dispatch(
            Buffer(records(floats(16, 8), "7f4 u4")),
            uniform(floats(24)),
            groups=(2, 1, 1),
            push=packed(0.3, 13).tobytes(),
        ),
        {0: np.uint32(8), 1: np.float32(0.75)},
    ),
    "culling": Scene(
        "culling.comp",
        dispatch(
            readable(floats(30, 4)),
            Buffer(words(32, 5)),
            uniform(floats(24) + 0.2),
            Buffer(packed(np.zeros(5, "u4"), 0.2).view("u4")),
            groups=(2, 1, 1),
        ),
    ),
    "prefix_sum": Scene(
        "prefix_sum.comp", dispatch(Buffer(integers(99, 32)), groups=(2, 1, 1)), {0: np.uint32(8)}
    ),
    "histogram": Scene(
        "histogram.comp",
        dispatch(
            storage(words(1, 7, 6, 4).astype("u1")), Buffer(np.zeros(18, "i4")), groups=(2, 2, 1)
        ),
    ),
    "light_tiles": Scene(
        "light_tiles.comp",
        dispatch(readable(floats(16, 4)), storage(floats(1, 8, 8, 4)), groups=(2, 2, 1)),
    ),
    "heat": Scene(
        "heat.comp",
        dispatch(
            storage(floats(4, 4, 4, 1), "3d"),
            storage(floats(4, 4, 4, 1), "2d-array"),
            storage(integers(9, 4, 4, 4, 4), "3d"),
            groups=(2, 2, 2),
        ),
    ),
    "compaction": Scene(
        "compaction.comp", dispatch(readable(integers(99, 16)), Buffer(integers(9, 16, 12)))
    ),
    "half_layer": Scene(
        "half_layer.comp",
        dispatch(readable(floats(24).astype("f2")), Buffer(floats(8, 4).astype("f2"))),
        tolerance=4e-3,
    ),
    "scene_graph": Scene(
        "scene_graph.comp",
        dispatch(uniform(floats(140)), Buffer(floats(4 + 2 * 40)), Buffer(floats(144))),
    ),
    "vertex_unpack": Scene(
        "vertex_unpack.comp",
        dispatch(readable(words(8, 4)), Buffer(records(floats(8, 12), "8f4 4u4"))),
    ),
    "random": Scene("random.comp", dispatch(Buffer(words(16, 20)))),
    "curves": Scene("curves.comp", dispatch(Buffer(floats(16, 28)))),
    "ray_boxes": Scene("ray_boxes.comp", dispatch(readable(box_tree()), Buffer(floats(16, 4)))),
    "material_machine": Scene("material_machine.comp", dispatch(Buffer(words(16, 2)))),
    "hash_grid": Scene(
        "hash_grid.comp",
        dispatch(readable(floats(16, 4)), Buffer(words(16, 4)), Buffer(words(16, 4))),
    ),
    "nbody": Scene(
        "nbody.hlsl",
        dispatch(
            readable(floats(16, 8)), Buffer(floats(16, 8)), uniform(0.1, 0.2, 2), groups=(2, 1, 1)
        ),
    ),
    "bitonic_sort": Scene(
        "bitonic_sort.hlsl", dispatch(Buffer(integers(999, 32)), Buffer(words(2)), groups=(2, 1, 1))
    ),
    "depth_pyramid": Scene(
        "depth_pyramid.hlsl",
        dispatch(
            picture(), storage(floats(1, 3, 4, 1)), storage(words(1, 3, 4, 4)), groups=(2, 2, 1)
        ),
    ),
    "cloth": Scene(
        "cloth.slang",
        dispatch(readable(floats(16, 8)), Buffer(floats(16, 8)), uniform(floats(24))),
        {0: np.int32(4)},
    ),
    "curve_fit": Scene("curve_fit.slang", dispatch(Buffer(floats(8, 4)))),
    "exposure": Scene(
        "exposure.slang",
        dispatch(
            picture(),
            storage(np.zeros((1, 8, 8, 4), "f2")),
            Buffer(np.zeros(2, "u4")),
            groups=(2, 2, 1),
        ),
        tolerance=2e-3,
    ),
}

SCENES = DRAWS | DISPATCHES
