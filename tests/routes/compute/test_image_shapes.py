"""1D, array, depth and buffer images, and the queries for a format, give what PoCL's do."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import CHECKOUT, opencl, tools
from referees.launch import Buffer, Image, Launch, Sampler, compare

pytestmark = pytest.mark.executes

CASES = CHECKOUT / "tests/data/cases/features"
chance = np.random.RandomState(3)


def floats(*shape):
    return chance.uniform(0, 1, shape).astype("f4")


def compiled(source, level="-O2"):
    return tools.clang(22, source, [level, "-cl-std=CL3.0"])


def assert_agrees(source, launch, runtimes=kernel_host.RUNTIMES, level="-O2", **options):
    expected = opencl.run(source, launch, ["-cl-std=CL3.0"])
    for runtime in runtimes:
        answer = kernel_host.run(compiled(source, level), launch, runtime, **options)
        compare(answer, expected, launch.tolerance)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_cases(level):
    texels = Image(chance.randint(0, 1 << 32, (4, 4), "u4"), kind="buffer")
    launch = Launch("main_kernel", (4,), (4,), [Buffer(np.zeros((4, 4), "u4")), texels])
    assert_agrees((CASES / "buffer_image.cl").read_text(), launch, level=level)
    images = [Image(floats(2, 3, 4, 4), kind="array"), Image(floats(4, 4))]
    launch = Launch("main_kernel", (4,), (4,), [Buffer(floats(4, 4)), *images])
    assert_agrees((CASES / "layered_image.cl").read_text(), launch, level=level)


@pytest.mark.parametrize(
    ("type", "shape", "at", "runtime"),
    [
        ("1d", (5,), "at.x", "wgpu"),
        ("1d_array", (3, 5), "(float2)(at.x, at.z * 3)", "vulkan"),
        ("2d_array", (3, 4, 5), "(float4)(at.xy, at.z * 3, 0)", "dawn"),
    ],
)
def test_samplers_leave_the_layer_alone(type, shape, at, runtime):
    to_texel = f"convert_int{len(shape) * 2 - 2 or ''}"
    source = f"""kernel void k(read_only image{type}_t image, global float4 *places,
                               global float4 *out, sampler_t tiled, sampler_t bordered) {{
        int id = get_global_id(0);
        float4 at = places[id];
        out[2 * id] = read_imagef(image, tiled, {at});
        out[2 * id + 1] = read_imagef(image, bordered, {to_texel}({at} * 2));
    }}"""
    places = (chance.randint(-48, 80, (32, 4)) * 2 + 1).astype("f4") / 64
    image = Image(floats(*shape, 4), kind="array" if "array" in type else "")
    samplers = [Sampler(True, "repeat", "linear"), Sampler(False, "clamp")]
    arguments = [image, Buffer(places), Buffer(floats(64, 4)), *samplers]
    assert_agrees(source, Launch("k", (32,), (32,), arguments, 1e-5), [runtime])


def test_each_shape_is_written_and_measured():
    source = """kernel void k(write_only image1d_t a, write_only image1d_array_t b,
                              write_only image2d_array_t c, write_only image1d_buffer_t d) {
        int x = get_global_id(0), y = get_global_id(1);
        if (y == 0) write_imagei(a, x, (int4)(x, get_image_width(a), get_image_width(d), -1));
        write_imagei(b, (int2)(x, y), (int4)(x, y, get_image_width(b), get_image_array_size(b)));
        write_imagei(c, (int4)(x, 1, y, 0), (int4)(get_image_dim(c), get_image_array_size(c), y));
        write_imagei(d, 4 * y + x, (int4)(x, y, -x, -y));
    }"""
    shapes = [((5,), ""), ((3, 6), "array"), ((3, 2, 7), "array"), ((13,), "buffer")]
    images = [Image(np.zeros((*shape, 4), "i4"), True, kind) for shape, kind in shapes]
    assert_agrees(source, Launch("k", (4, 3), (4, 1), images))


@pytest.mark.parametrize(
    ("format", "dtype", "suffix", "runtime"),
    [
        ("rgba8unorm", "u1", "f", "vulkan"),
        ("rgba16float", "f2", "f", "dawn"),
        ("rgba16sint", "i2", "i", "wgpu"),
        ("r32uint", "u4", "ui", "dawn"),
        ("r8unorm", "u1", "f", "vulkan"),
    ],
)
def test_a_buffer_image_has_the_format_that_is_given(format, dtype, suffix, runtime):
    source = f"""kernel void k(read_only image1d_buffer_t a, write_only image1d_buffer_t b) {{
        int id = get_global_id(0);
        write_image{suffix}(b, id, read_image{suffix}(a, 7 - id) * 2);
    }}"""
    shape = (8, 4 if "rgba" in format else 1)
    data = (floats(*shape) * min(256 ** np.dtype(dtype).itemsize - 1, 30000)).astype(dtype)
    images = [Image(data, kind="buffer"), Image(np.ones(shape, dtype), True, "buffer")]
    launch = Launch("k", (8,), (8,), images)
    assert_agrees(source, launch, [runtime], image_formats={0: format, 1: format})


def test_the_reflection_says_how_a_buffer_image_is_laid_out():
    text = compiled((CASES / "buffer_image.cl").read_text())
    for options, format, size in [({}, "rgba32uint", 16), ({1: "rg8uint"}, "rg8uint", 2)]:
        result = kernel_host.translate(text, "vulkan", image_formats=options)
        binding = result.reflection["bindings"][1]
        assert binding["layout"]["buffer"]["type"] == "read-only-storage"
        assert binding["source"]["texels"] == {"format": format, "size": size, "offset": 0}
        assert len(result.warnings) == (0 if options else 1)


def test_texels_smaller_than_a_word_cannot_be_counted():
    source = "kernel void k(image1d_buffer_t a, global int *n) { *n = get_image_width(a); }"
    with pytest.raises(spirula.Unsupported, match="how many texels of r8unorm"):
        spirula.translate(compiled(source), "wgsl", image_formats={0: "r8unorm"})


@pytest.mark.parametrize("formats", [{}, {0: "r32float", 1: "rgba8unorm"}])
def test_the_channel_queries(formats):
    source = """kernel void k(image2d_t a, image2d_t b, global int4 *out) {
        *out = (int4)(get_image_channel_order(a), get_image_channel_data_type(a),
                      get_image_channel_order(b), get_image_channel_data_type(b));
    }"""
    images = [Image(floats(2, 2, 1)), Image(np.zeros((2, 2, 4), "u1"))]
    launch = Launch("k", (1,), (1,), [*images, Buffer(np.zeros(4, "i4"))])
    assert_agrees(source, launch, ["dawn", "vulkan"], image_formats=formats)


@pytest.mark.parametrize("runtime", ["dawn", "vulkan"])
def test_a_depth_image_is_one_channel_of_floats(runtime):
    source = """kernel void k(read_only image2d_array_depth_t a, write_only image2d_depth_t b) {
        int x = get_global_id(0);
        const sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        float beside = read_imagef(a, bordered, (int4)(x + 1, 0, 0, 0));
        write_imagef(b, (int2)(x, 0), read_imagef(a, (int4)(x, 0, 1, 0)) + beside);
    }"""
    depths = floats(2, 1, 4, 1)
    images = [Image(depths, kind="array"), Image(floats(1, 4, 1), True)]
    answer = kernel_host.run(compiled(source), Launch("k", (4,), (4,), images), runtime)
    assert (
        answer[1].ravel().tolist()
        == (depths[1].ravel() + np.append(depths[0, 0, 1:], np.float32(0))).tolist()
    )
