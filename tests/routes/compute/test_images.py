"""Images and samplers read what PoCL's do."""

import itertools

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import CHECKOUT, opencl, tools, webgpu
from referees.launch import Buffer, Image, Launch, Sampler, compare
from referees.outcomes import Rejected

pytestmark = pytest.mark.executes

SAMPLERS = [
    Sampler(normalized, addressing, filter)
    for normalized, addressing, filter in itertools.product(
        (False, True), list(kernel_host.ADDRESSING)[1:], ("nearest", "linear")
    )
    if normalized or "repeat" not in addressing
]
COUNT = 64
chance = np.random.RandomState(2)


def compiled(source):
    return tools.clang(22, source, ["-O2", "-cl-std=CL3.0"])


def expected(source, launch):
    return opencl.run(source, launch, ["-cl-std=CL3.0"])


def flags(sampler):
    words = [
        f"NORMALIZED_COORDS_{sampler.normalized}",
        f"ADDRESS_{sampler.addressing}",
        f"FILTER_{sampler.filter}",
    ]
    return " | ".join(f"CLK_{word.upper()}" for word in words)


def reading(shape, reads, more=()):
    """A kernel that makes each read at each of many places, in and around an image."""
    dimensions = len(shape)
    lines = [f"*out++ = read_imagef(image, {sampler}, {at});" for sampler, at in reads]
    source = f"""kernel void k(read_only image{dimensions}d_t image, global float4 *places,
                               global float4 *out {", sampler_t given" * len(more)}) {{
        float{2 * dimensions - 2} unit = places[get_global_id(0)].{"xyzw"[: 2 * dimensions - 2]};
        float{2 * dimensions - 2} texels = unit * 8;
        out += get_global_id(0) * {len(reads)};
        {" ".join(lines)}
    }}"""
    # Odd multiples of 1/64 are exact, and never on the border between two texels.
    places = (chance.randint(-48, 80, (COUNT, 4)) * 2 + 1).astype("f4") / 64
    image = Image(chance.uniform(0, 1, (*shape, 4)).astype("f4"))
    out = Buffer(np.zeros((COUNT, len(reads), 4), "f4"))
    return source, Launch("k", (COUNT,), (COUNT,), [image, Buffer(places), out, *more])


@pytest.mark.parametrize(("shape", "runtime"), [((3, 5), "dawn"), ((3, 6, 5), "vulkan")])
def test_every_constant_sampler(shape, runtime):
    reads = [(flags(each), "unit" if each.normalized else "texels") for each in SAMPLERS]
    whole = f"convert_int{2 * len(shape) - 2}(texels)"
    plain = [each for each in SAMPLERS if not each.normalized and each.filter == "nearest"]
    source, launch = reading(shape, reads + [(flags(each), whole) for each in plain])
    compare(kernel_host.run(compiled(source), launch, runtime), expected(source, launch), 1e-5)


@pytest.mark.parametrize("index", [2, 3, 8, 11])
def test_a_sampler_argument_follows_its_override(index):
    sampler = SAMPLERS[index]
    source, launch = reading((3, 5), [("given", "unit")], [sampler])
    answer = kernel_host.run(compiled(source), launch, kernel_host.RUNTIMES[index % 3])
    compare(answer, expected(source, launch), 1e-5)


def bordered(lanes):
    return compiled(f"""kernel void k(read_only image2d_t image, global float *out) {{
        *out = read_imagef(image, {flags(Sampler(addressing="clamp"))}, (int2)-1).{lanes};
    }}""")


@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
@pytest.mark.parametrize(
    ("options", "alpha"),
    [
        ({}, 0),
        ({"spec": {3: 1}}, 1),
        ({"image_formats": {0: "r32float"}}, 1),
        ({"image_formats": {0: "rgba32float"}}, 0),
    ],
)
def test_the_border_is_opaque_if_the_format_has_no_alpha(runtime, options, alpha):
    arguments = [Image(np.full((2, 2, 4), 0.5, "f4")), Buffer(np.full(1, 7, "f4"))]
    answer = kernel_host.run(bordered("w"), Launch("k", (1,), (1,), arguments), runtime, **options)
    assert answer[1].tolist() == [alpha]


@pytest.mark.parametrize(("lanes", "is_asked"), [("w", True), ("x", False)])
def test_the_host_is_asked_only_for_an_alpha_that_is_used(lanes, is_asked):
    (entry,) = kernel_host.translate(bordered(lanes), "dawn").reflection["entryPoints"]
    assert ("borderAlphaOverride" in entry["arguments"][0]) == is_asked


@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_a_sampler_argument_and_a_constant_border_on_an_image_of_one_channel(runtime):
    source = (CHECKOUT / "tests/data/cases/defaults/sampler_argument.cl").read_text()
    picture = Image(np.float32([[[10], [20], [30], [40]]]))
    launch = Launch("main_kernel", (4,), (4,), [Buffer(np.zeros(8, "f4")), picture, Sampler()])
    result = kernel_host.translate(compiled(source), runtime)
    assert kernel_host.execute(result, launch, runtime)[0].tolist() == [10, 20, 30, 40, 1, 1, 1, 1]
    assert [each.get("required") for each in result.reflection["overrides"]] == [True, True]
    for override in result.reflection["overrides"] if runtime != "vulkan" else []:
        with pytest.raises(Rejected):
            kernel_host.execute(result, launch, runtime, {override["id"]: None})


GIVEN_BORDER = """kernel void k(read_only image2d_t image, global float *out, sampler_t given) {
    *out = read_imagef(image, given, (int2)-1).w;
}
kernel void other(global float *out) { *out = 3; }"""


@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_a_sampler_argument_needs_the_alpha_only_if_it_has_a_border(stack):
    result = kernel_host.translate(compiled(GIVEN_BORDER), stack)
    alpha = result.reflection["overrides"][-1]
    assert (alpha["name"], alpha.get("required")) == ("image_border_alpha", None)

    def read(addressing, channels, constants):
        image, out = Image(np.full((2, 2, channels), 0.5, "f4")), Buffer(np.full(1, 7, "f4"))
        launch = Launch("k", (1,), (1,), [image, out, Sampler(addressing=addressing)])
        return kernel_host.execute(result, launch, stack, constants)[1].tolist()

    assert read("clamp_to_edge", 4, {alpha["id"]: None}) == [0.5]
    assert (read("clamp", 4, {}), read("clamp", 1, {})) == ([0], [1])
    with pytest.raises(Rejected, match=r"must_be_set|by zero"):
        read("clamp", 1, {alpha["id"]: None})
    other = Launch("other", (1,), (1,), [Buffer(np.zeros(1, "f4"))])
    assert kernel_host.execute(result, other, stack)[0].tolist() == [3]


def test_vulkan_cannot_fail_a_pipeline_and_so_always_requires_the_alpha():
    result = kernel_host.translate(compiled(GIVEN_BORDER), "vulkan", entry="k")
    assert result.reflection["overrides"][-1]["required"]


def test_an_image_that_a_sampler_argument_reads_need_not_be_filterable():
    source, _ = reading((3, 5), [("given", "unit")], [Sampler()])
    binding = kernel_host.translate(compiled(source), "dawn").reflection["bindings"][0]
    assert binding["layout"]["texture"]["sampleType"] == "unfilterable-float"


@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_integer_texels_and_writes_to_a_volume(runtime):
    source = """kernel void k(read_only image2d_t a, read_only image3d_t b, write_only image3d_t c,
                              write_only image2d_t d) {
        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
        write_imagei(c, at, read_imagei(a, at.xy) / 3 + get_image_dim(c));
        if (at.z == 1)
            write_imageui(d, at.xy, read_imageui(b, at) / 3 + get_image_height(d));
    }"""
    images = [
        Image(chance.randint(-99, 99, (3, 4, 4)).astype("i4")),
        Image(chance.randint(0, 1 << 32, (2, 3, 4, 4), "u4")),
        Image(np.zeros((2, 3, 4, 4), "i4"), True),
        Image(np.zeros((3, 4, 4), "u4"), True),
    ]
    launch = Launch("k", (4, 3, 2), (2, 1, 1), images)
    compare(kernel_host.run(compiled(source), launch, runtime), expected(source, launch))


def test_the_format_of_a_written_image():
    text = compiled("kernel void k(write_only image2d_t out) { write_imagef(out, (int2)0, 1); }")
    (warning,) = kernel_host.translate(text, "dawn").warnings
    assert "rgba32float" in warning.message
    for key in ("out", 0):
        result = kernel_host.translate(text, "dawn", image_formats={key: "rgba8unorm"})
        webgpu.validate(result.text)
        assert "rgba8unorm" in result.text
        assert not result.warnings
    unformatted = kernel_host.translate(text, "vulkan")
    assert "Rgba" not in unformatted.text
    assert unformatted.reflection["features"] == ["shaderStorageImageWriteWithoutFormat"]
    assert not unformatted.warnings
    assert "Rgba8" in kernel_host.translate(text, "vulkan", image_formats={0: "rgba8unorm"}).text
    for formats, words in [({0: "r32uint"}, "cannot have"), ({1: "r32float"}, "no image")]:
        with pytest.raises(spirula.Unsupported, match=words):
            kernel_host.translate(text, "dawn", image_formats=formats)
