"""Each of OpenCL's rules for a launch gives PoCL's results, from Python and from a page."""

import functools

import numpy as np
import pytest

from hosts import program_host
from referees import opencl
from referees.launch import Buffer, Launch, Local, Same, Value, compare

pytestmark = pytest.mark.executes

MANY = 32
POINTERS = ", ".join(f"global {('int', 'float', 'uchar')[n % 3]} *p{n}" for n in range(MANY))
SOURCE = f"""
kernel void optional(global int *out, global const int *bias, global int *log) {{
    size_t id = get_global_id(0);
    global const int *from = id % 2 ? bias : 0;
    out[id] += (from ? from[id] : -1) + 100 * (bias == 0);
    if (log) log[id] = id;
}}
kernel void twice(global int *a, global int *b, global const int *c, global int *same) {{
    size_t id = get_global_id(0);
    a[id] += 1;
    b[id] *= 2;
    same[id] = c[id] + 1000 * (a == b) + 2000 * (a == c) + 4000 * (b + 1 == c + 1);
}}
kernel void readers(global const int *a, global const int *b, global int *out) {{
    out[get_global_id(0)] = a[get_global_id(0)] + (a == b);
}}
__attribute__((noinline)) uint id_of(uint axis) {{ return get_global_id(axis); }}
kernel void ids(global uint4 *out) {{
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] +=
        (uint4)(id_of(0), id_of(1), id_of(2), 10 * get_global_linear_id() + get_work_dim());
}}
kernel void groups(global uint *out, uint axis) {{
    out[get_global_linear_id()] += get_group_id(axis) + 3 * get_num_groups(axis)
        + 5 * get_local_id(axis) + 7 * get_global_id(axis) + 11 * get_global_size(axis);
}}
kernel void total(global const int *in, global int *sum, local int *part) {{
    part[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(sum, part[get_local_size(0) - 1 - get_local_id(0)]);
}}
kernel void many({POINTERS}, constant short *table) {{
    const short own[] = {{3, 4}};
    size_t id = get_global_id(0);
    {" ".join(f"p{n}[id] += p{n + 1}[id] + table[{n // 2}];" for n in range(0, MANY, 2))}
    if (p1 && p3 == 0) p0[id] = own[id % 2];
}}
"""


def numbers(count, start=0, kind="i4"):
    return Buffer((start + np.arange(count) % 50).astype(kind))


def ids(size, local=None, offset=None):
    return Launch("ids", size, local, [numbers(4 * np.prod(size), 0, "u4")], 0, offset)


def groups(size, local, axis, offset=None):
    arguments = [numbers(np.prod(size), 0, "u4"), Value(np.uint32(axis))]
    return Launch("groups", size, local, arguments, 0, offset)


def many(same=None):
    arguments = [numbers(7 + n, n, ("i4", "f4", "u1")[n % 3]) for n in range(MANY)]
    if same:
        arguments[same] = Same(0)
    return Launch("many", (7,), None, [*arguments, numbers(17, 1, "i2")])


def small(entry, *arguments):
    return Launch(entry, (6,), None, list(arguments))


LAUNCHES = {
    "no null": small("optional", numbers(6), numbers(6, 10), numbers(6)),
    "null input": small("optional", numbers(6), None, numbers(6)),
    "two nulls": small("optional", numbers(6), None, None),
    "null beside one array twice": small("optional", numbers(6), Same(0), None),
    "distinct arrays": small("twice", numbers(6), numbers(6), numbers(6), numbers(6)),
    "written twice": small("twice", numbers(6), Same(0), numbers(6), numbers(6)),
    "written and read": small("twice", numbers(6), numbers(6, 9), Same(1), numbers(6)),
    "three times": small("twice", numbers(6), Same(0), Same(0), numbers(6)),
    "only compared": small("readers", numbers(6), Same(0), numbers(6)),
    "offset": ids((12,), (4,), (1000,)),
    "offset in 3D": ids((5, 3, 7), None, (1, 20, 4_000_000_000)),
    "offset with groups": groups((12, 4), (3, 2), 1, (5, 9)),
    "prime size": ids((1009,)),
    "prime sizes": ids((37, 11)),
    "prime size with a barrier": Launch(
        "total", (263,), None, [numbers(263), numbers(1), Local(4 * 263)]
    ),
    "70,000 groups": groups((140_000,), (2,), 0),
    "70,000 groups in height": groups((2, 70_000), (2, 1), 1, (0, 3)),
    "70,000 groups in depth": groups((1, 1, 70_000), (1, 1, 1), 2),
    "33 buffers": many(),
    "33 buffers, one twice": many(same=9),
}
# Arrays of the device take other paths only where buffers are joined.
every_place = pytest.mark.parametrize(
    ("rule", "resident"),
    [(rule, False) for rule in LAUNCHES]
    + [(rule, True) for rule in ("null beside one array twice", "written and read")]
    + [("33 buffers, one twice", True)],
)


@functools.cache
def expected():
    return dict(
        zip(LAUNCHES, opencl.run_all(SOURCE, LAUNCHES.values(), ["-cl-std=CL3.0"]), strict=True)
    )


@every_place
def test_python(rule, resident):
    limits = {"max_storage_buffers_per_shader_stage": 8}
    answer = program_host.run(SOURCE, LAUNCHES[rule], limits=limits, resident=resident)
    compare(answer, expected()[rule])


@every_place
def test_javascript(page, rule, resident):
    launch = LAUNCHES[rule]
    compare(page.run(SOURCE, launch, resident, entry=launch.entry), expected()[rule])
