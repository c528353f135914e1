"""Texel buffers, images with atomics, and what options say of descriptors, held against Vulkan."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import (
    COVERING_TRIANGLE,
    assert_same,
    bindings,
    build,
    dispatch,
    messages,
    translate,
)
from referees import CHECKOUT, tools, vulkan, webgpu
from referees.pipelines import Buffer, Draw, Sampler, Stage, TexelBuffer, Texture, compare
from spirula.builtins.webgpu import FORMATS
from spirula.passes.images.formats import TexelFormat

pytestmark = pytest.mark.executes

chance = np.random.default_rng(15)
NAMES = [row[0] for row in FORMATS.values()]
BATCHES = [(NAMES[at::4], webgpu.STACKS[at % 2]) for at in range(4)]
ENTRIES = """layout(location = 0) flat out int entry; layout(location = 1) flat out uint material;
void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.5, 1);
    entry = 2;
}"""


def case(name, stage="frag"):
    return tools.glslang((CHECKOUT / "tests/data/cases/features" / name).read_text(), stage)


def floats(*shape):
    return chance.uniform(0, 1, shape).astype("f4")


def prefix(format):
    return "i" if format.endswith("sint") else "u" if format.endswith("uint") else ""


def test_the_case_of_a_texel_buffer():
    job = Draw({(0, 0): TexelBuffer(floats(5, 4), "rgba32float")}, size=2)
    _, result = assert_same([build(ENTRIES, "vert"), case("texel_buffer_fetch.frag")], job)
    (binding,) = result.reflection["bindings"]
    assert binding["layout"]["buffer"]["type"] == "read-only-storage"
    assert binding["source"]["type"] == "uniform-texel-buffer"
    assert binding["source"]["texels"] == {"format": "rgba32float", "size": 16, "offset": 0}
    assert "it must hold rgba32float" in messages(result.warnings)


def test_formats_are_converted_as_vulkan_converts_them(long_run):
    """Every day a quarter of them is read and another written, and with `--long` all are both."""
    for at, (names, stack) in enumerate(BATCHES):
        if long_run or at == 0:
            assert_read(names, stack)
        if long_run or at == 1:
            assert_written(names, stack)


def assert_read(names, stack):
    declarations = [
        f"layout(binding = {at + 1}) uniform {prefix(name)}samplerBuffer t{at};"
        for at, name in enumerate(names)
    ]
    reads = [f"seen[{at}][id] = vec4(texelFetch(t{at}, id));" for at in range(len(names))]
    source = f"""layout(local_size_x = 64) in;
        layout(binding = 0) buffer B {{ vec4 seen[][64]; }}; {" ".join(declarations)}
        void main() {{ int id = int(gl_LocalInvocationIndex); {" ".join(reads)} }}"""
    texels = [TexelBuffer(chance.integers(0, 256, 1024, "u1"), name) for name in names]
    job = dispatch(Buffer(np.zeros((len(names), 64, 4), "f4")), *texels)
    formats = {f"t{at}": name for at, name in enumerate(names)}
    (result,) = assert_same([build(source)], job, 1e-6, stacks=[stack], image_formats=formats)
    assert "no format" not in messages(result.warnings)


def assert_written(names, stack):
    """Vulkan leaves open how a float rounds, and what an integer out of range gives."""
    declarations, writes, targets = [], [], []
    for at, name in enumerate(names):
        kind, format = prefix(name), TexelFormat(name)
        declarations.append(f"layout(binding = {at}) writeonly uniform {kind}imageBuffer t{at};")
        value = {"i": "lanes - 30", "u": "lanes & ivec4(63, 63, 63, 3)"}.get(kind)
        value = value or ("(lanes - 20) / 4.0" if "float" in name else "(lanes - 20) / 25.3")
        writes.append(f"imageStore(t{at}, id, {kind}vec4({value}));")
        targets.append(TexelBuffer(np.full(64 * format.size, 0x5A, "u1"), name, "storage"))
    source = f"""layout(local_size_x = 61) in; {" ".join(declarations)}
        void main() {{
            int id = int(gl_LocalInvocationIndex) + 1;
            ivec4 lanes = id * ivec4(1, 3, 5, 7) % 64;
            {" ".join(writes)}
        }}"""
    formats = dict(enumerate(names))
    assert_same([build(source)], dispatch(*targets), stacks=[stack], image_formats=formats)


def test_texels_smaller_than_a_word_are_counted_by_a_header():
    source = """layout(binding = 0) buffer B { uvec2 seen; };
        layout(binding = 1, r8ui) uniform uimageBuffer bytes;
        void main() {
            seen = uvec2(imageSize(bytes), imageLoad(bytes, 4));
            imageStore(bytes, imageSize(bytes) - 1, uvec4(99));
        }"""
    texels = TexelBuffer(np.arange(7, dtype="u1"), "r8uint", "storage")
    assert_same([build(source)], dispatch(Buffer(np.zeros(2, "u4")), texels))


def test_atomics_and_sizes_of_every_shape():
    shapes = {
        "1D": ("1d", (1, 1, 5), "id % 5"),
        "2D": ("2d", (1, 3, 5), "ivec2(id % 5, id % 3)"),
        "2DArray": ("2d-array", (2, 3, 5), "ivec3(id % 5, id % 3, id & 1)"),
        "1DArray": ("1d-array", (3, 1, 5), "ivec2(id % 5, id % 3)"),
        "3D": ("3d", (4, 3, 5), "ivec3(id % 5, id % 3, id & 3)"),
        "Cube": ("cube", (6, 2, 2), "ivec3(id & 1, id >> 4, id % 6)"),
        "CubeArray": ("cube-array", (12, 2, 2), "ivec3(id & 1, id >> 4, id % 12)"),
        "Buffer": (None, (7,), "id % 7"),
    }
    updates = ["Add", "Max", "Min", "Xor", "Or", "And", "Add", "Max"]
    lines, images = [], []
    for at, (shape, (dimension, size, position)) in enumerate(shapes.items()):
        kind = "iu"[at % 2]
        data = chance.integers(0, 99, (*size, 1)).astype(f"{kind}4")
        name = f"r32{'su'[at % 2]}int"
        images.append(
            Texture(data, dimension, "storage") if dimension else TexelBuffer(data, name, "storage")
        )
        lines.append(f"""
            layout(binding = {at + 1}, r32{"u" * (at % 2)}i) uniform {kind}image{shape} t{at};
            void update{at}(int id) {{
                imageAtomic{updates[at]}(t{at}, {position}, {"u" * (at % 2)}int(id * 7 - 40));
                if (id == 0) sizes[{at}] = padded(imageSize(t{at}));
            }}""")
    calls = [f"update{at}(int(gl_LocalInvocationIndex));" for at in range(len(shapes))]
    source = f"""layout(local_size_x = 32) in;
        layout(binding = 0) buffer B {{ ivec4 sizes[]; }};
        ivec4 padded(int a) {{ return ivec4(a, 0, 0, 0); }}
        ivec4 padded(ivec2 a) {{ return ivec4(a, 0, 0); }}
        ivec4 padded(ivec3 a) {{ return ivec4(a, 0); }}
        {"".join(lines)}
        void main() {{ {"".join(calls)} }}"""
    assert_same([build(source)], dispatch(Buffer(np.zeros((8, 4), "i4")), *images))


def test_loads_stores_and_exchanges_beside_atomics_in_an_array_and_across_a_barrier():
    source = """layout(local_size_x = 4) in;
        layout(binding = 0) buffer B { uvec4 seen[4]; };
        layout(binding = 1, r32ui) coherent uniform uimage2D counts[];
        void main() {
            uint id = gl_LocalInvocationIndex;
            ivec2 at = ivec2(id, 1);
            imageStore(counts[1], at, uvec4(id + 5));
            memoryBarrierImage();
            barrier();
            seen[id] = imageLoad(counts[1], ivec2(3 - id, 1));
            seen[id].y = imageAtomicCompSwap(counts[nonuniformEXT(id & 1)], ivec2(id, 0), 3, 40);
            seen[id].z = imageAtomicExchange(counts[0], at, id);
        }"""
    images = [Texture(np.arange(8, dtype="u4").reshape(1, 2, 4, 1), kind="storage") for _ in "ab"]
    job = dispatch(Buffer(np.zeros((4, 4), "u4")), images)
    (result,) = assert_same([build(source)], job, array_lengths={"counts": 2})
    assert "storageBarrier" in result.text


def test_the_case_of_a_counter_and_a_position_outside_it():
    counts = Texture(chance.integers(1, 99, (1, 4, 4, 1), "u4"), kind="storage")
    stages = [build(COVERING_TRIANGLE, "vert"), case("image_counter.frag")]
    results = assert_same(stages, Draw({(0, 0): counts}, size=4))
    assert results[1].reflection["bindings"][0]["source"]["texels"]["offset"] == 16
    answer = shader_host.run("dawn", [(r, "main") for r in results], Draw({(0, 0): counts}, size=6))
    assert (answer[0, 0] == counts.data + 1).all()
    assert not answer[0][4:].any() and not answer[0][:, 4:].any()


def test_an_exchange_that_never_succeeds_ends_in_a_fragment_shader():
    """So it may be in a helper invocation. The stand-in counts the attempts."""
    source = """#extension GL_EXT_shader_atomic_float : require
        layout(binding = 0, r32f) uniform image2D sums; layout(binding = 1) buffer B { uint n[2]; };
        void main() { imageAtomicAdd(sums, ivec2(0), 1.0); atomicCompSwap(n[0], 0u, 5u); }"""
    stages = [build(COVERING_TRIANGLE, "vert"), build(source, "frag")]
    sums = Texture(np.zeros((1, 1, 1, 1), "f4"), kind="storage")
    job = Draw({(0, 0): sums, (0, 1): Buffer(np.zeros(2, "u4"))}, size=1, targets=0, depth=True)
    vertex, fragment = assert_same(stages, job)
    text = (
        re.sub(r"atomicCompareExchangeWeak\(.*\);", "fail();", fragment.text)
        + """
        struct Attempt { old_value: u32, exchanged: bool }
        fn fail() -> Attempt { atomicAdd(&b.n[1], 1u); return Attempt(); }"""
    )
    failing = SimpleNamespace(text=text, reflection=fragment.reflection)
    assert shader_host.run("wgpu", [(vertex, "main"), (failing, "main")], job)[0, 1][1] == 512


def test_atomics_on_an_image_show_early_tests():
    source = """layout(early_fragment_tests) in; layout(binding = 0, r32ui) uniform uimage2D counts;
        void main() { imageAtomicAdd(counts, ivec2(0), 1u); }"""
    with pytest.raises(spirula.Unsupported, match="writes to an image"):
        translate(source, "frag")


@pytest.mark.parametrize("key", ["result", "0.0", 0])
def test_the_case_of_an_image_without_a_format(key):
    job = dispatch(Texture(np.zeros((1, 1, 4, 4), "u1"), kind="storage"))
    module = case("formatless_output_image.comp", "comp")
    stacks = webgpu.STACKS[: 2 if key == "result" else 0]
    (result,) = assert_same([module], job, stacks=stacks, image_formats={key: "rgba8unorm"})
    assert (bindings(result)["result"][2]["format"], result.warnings) == ("rgba8unorm", ())


def test_a_format_must_suit_the_texels_and_may_replace_the_declared_one():
    source = """layout(binding = 0, rg16f) uniform image2D a;
        void main() { imageStore(a, ivec2(0), imageLoad(a, ivec2(1))); }"""
    assert (
        bindings(translate(source, image_formats={"a": "r32float"}))["a"][2]["format"] == "r32float"
    )
    with pytest.raises(spirula.Unsupported, match="cannot have the format 'r32uint'"):
        translate(source, image_formats={"a": "r32uint"})
    with pytest.raises(
        spirula.Unsupported, match="atomics need 'counts' to have the format r32uint"
    ):
        spirula.translate(case("image_counter.frag"), "wgsl", image_formats={0: "rgba8uint"})


def test_an_option_that_names_nothing_says_so():
    result = translate("void main() {}", image_formats={"a": "r32float"}, array_lengths={"1.2": 3})
    assert [each.message for each in result.warnings] == [
        "--array-length 1.2 has no effect on this shader",
        "--image-format a has no effect on this shader",
    ]


def test_the_case_of_an_unsized_array():
    vertex = COVERING_TRIANGLE.replace(
        "void main() {", "layout(location = 1) flat out uint material; void main() { material = 2;"
    )
    stages = [build(vertex, "vert"), case("unsized_texture_array.frag")]
    with pytest.raises(spirula.Unsupported, match="--array-length maps=N"):
        spirula.translate(stages[1], "wgsl")
    job = Draw({(0, 0): [Texture(floats(1, 4, 4, 4)) for _ in range(3)], (0, 1): Sampler()})
    assert_same(stages, job, 1e-4, array_lengths={"maps": 3})


def test_an_unsized_array_of_buffers():
    source = """layout(local_size_x = 3) in;
        layout(binding = 0) buffer B { uint sums[]; };
        layout(set = 0, binding = 1) readonly buffer Part { uint words[]; } parts[];
        void main() {
            uint id = gl_LocalInvocationIndex;
            sums[id] = parts[nonuniformEXT(id)].words[1] + parts[0].words.length();
        }"""
    parts = [
        Buffer(np.arange(2 + at, dtype="u4") * (at + 3), "read-only-storage") for at in range(3)
    ]
    module, job = build(source), dispatch(Buffer(np.zeros(3, "u4")), parts)
    result = spirula.translate(module, "wgsl", array_lengths={"0.1": 3})
    compare(shader_host.run("wgpu", [(result, "main")], job), vulkan.run([Stage(module)], job))
