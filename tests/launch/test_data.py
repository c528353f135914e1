"""Images, doubles, tables and the cases give the right results, from Python and from a page."""

import functools
import re

import numpy as np
import pytest

from hosts import program_host
from referees import CHECKOUT, opencl
from referees.launch import Buffer, Image, Launch, Value, compare, on_words

pytestmark = pytest.mark.executes

CASES = [
    path
    for path in sorted((CHECKOUT / "tests" / "data" / "cases").glob("*/*.c[lu]"))
    if "// route: run" in path.read_text() and "// or: stopped" not in path.read_text()
]
SOURCE = """
kernel void reads(global int4 *out, image1d_t a, image1d_array_t b, image2d_array_t c,
                  image1d_buffer_t d) {
    int x = get_global_id(0);
    out[x] = read_imagei(a, x) + read_imagei(b, (int2)(x, 2)) + read_imagei(c, (int4)(x, 1, 2, 0))
        + read_imagei(d, x).x;
    out[x] += (int4)(get_image_width(d), get_image_array_size(b), get_image_dim(c));
}
kernel void writes(write_only image1d_t a, write_only image1d_array_t b,
                   write_only image1d_buffer_t c) {
    int x = get_global_id(0);
    write_imagef(a, x, x);
    write_imagef(b, (int2)(x, 1), get_image_array_size(b));
    write_imagef(c, x, (float4)(x / 4.0f, 0, 1, 2));
}
kernel void formats(global int4 *out, image2d_t a, image2d_t b) {
    *out = (int4)(get_image_channel_order(a), get_image_channel_data_type(a),
                  get_image_channel_order(b), get_image_channel_data_type(b));
}
constant ushort FIRST[200] = {1, 2, [199] = 3}, SECOND[200] = {4, 5, [199] = 6};
kernel void tables(global int *p) { p[get_global_id(0)] = FIRST[p[get_global_id(0)]] + SECOND[1]; }
kernel void doubles(global double *y, double a, double2 b) { y[get_global_id(0)] *= a + b.y; }
"""


def image(*shape, dtype="i4", **words):
    return Image(np.arange(np.prod(shape)).reshape(shape).astype(dtype), **words)


LAUNCHES = {
    "reads": [
        Buffer(np.zeros((3, 4), "i4")),
        image(5, 4),
        image(3, 4, 4, kind="array"),
        image(3, 2, 7, 4, kind="array"),
        image(5, 1, kind="buffer"),
    ],
    "writes": [
        image(5, 4, dtype="f4", writable=True),
        image(2, 4, 4, dtype="f4", writable=True, kind="array"),
        image(5, 4, dtype="u1", writable=True, kind="buffer"),
    ],
    "formats": [Buffer(np.zeros(4, "i4")), image(2, 2, 1, dtype="f4"), image(2, 2, 4, dtype="u1")],
    "tables": [Buffer(np.int32([199, 1, 100]))],
    "doubles": [Buffer(np.arange(3) / 7), Value(np.float64(0.1)), Value(np.float64([0, 1e-12]))],
}
# A page must be told these in advance.
FORMATS = {"reads": {"d": "r32sint"}, "writes": {"c": "rgba8unorm"}}


def launch(name):
    return Launch(name, (3,), None, LAUNCHES[name])


@functools.cache
def expected():
    return dict(zip(LAUNCHES, opencl.run_all(SOURCE, map(launch, LAUNCHES)), strict=True))


@pytest.mark.parametrize("name", LAUNCHES)
def test_python(name):
    compare(program_host.run(SOURCE, launch(name)), expected()[name])


@pytest.mark.parametrize("name", LAUNCHES)
def test_javascript(page, name):
    answer = page.run(SOURCE, launch(name), entry=name, image_formats=FORMATS.get(name, {}))
    compare(answer, expected()[name])


def test_the_cases(host, long_run):
    for path in CASES if long_run else [each for each in CASES if each.suffix == ".cl"]:
        notes = dict(re.findall(r"^// (\w+): ([\d ]+)$", path.read_text(), re.MULTILINE))
        words = {key: list(map(int, each.split())) for key, each in notes.items()}
        (grid,), (block,) = words.get("grid", [1]), words.get("block", [4])
        arguments = [Buffer(np.uint32(words["input"]))]
        launch = Launch("main_kernel", (grid * block,), (block,), arguments)
        answer = host.run(path, launch, shared=words.get("shared", [0])[0])
        assert answer[0].tolist() == words["expect"], path.name


@pytest.mark.parametrize(
    ("attribute", "options"),
    [("__attribute__((intel_reqd_sub_group_size(32)))", {}), ("", {"sub_group_size": 32})],
)
def test_sub_groups_have_the_size_that_is_asked_for(host, attribute, options):
    """No device of the tests has 32 lanes."""
    source = f"""{attribute} kernel void k(global uint *p) {{
        p[get_global_id(0)] = sub_group_reduce_add(p[get_global_id(0)]);
    }}"""
    answer = host.run(source, on_words(range(64), "k", 64), std="CL2.0", **options)
    assert answer[0].tolist() == [sum(range(32))] * 32 + [sum(range(32, 64))] * 32
