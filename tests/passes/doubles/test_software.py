"""Each operation on doubles in software gives the bits that the CPU gives, but for a NaN's."""

import re

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from hosts.program_host import in_worker
from hosts.sheets import Sheet, operands
from referees import tools
from referees.launch import Buffer, Launch

LEAST, TINY, MOST = 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308
EDGES = [0.0, LEAST, 3 * LEAST, TINY - LEAST, TINY, TINY + LEAST, 2.0**-537, 2.0**-150, 2.0**-149]
EDGES += [2.0**-126, 0.5 - 2.0**-54, 0.5, 1 - 2.0**-53, 1, 1 + 2.0**-52, 1.5, 2 - 2.0**-52, 2.5, 3]
EDGES += [2.0**31, 2.0**32, 2.0**52 - 0.5, 2.0**52, 2.0**53, 2.0**63, 2.0**64, 2.0**128 - 2.0**103]
EDGES += [2.0**512, MOST, np.inf]
EDGES += [-edge for edge in EDGES] + [np.nan]
MODES = ["_rte", "_rtz", "_rtp", "_rtn"]
INTEGERS = ["char", "ushort", "int", "uint", "long", "ulong"]
COMPARISONS = ["x == y", "x != y", "x < y", "x <= y", "x > y", "x >= y", "islessgreater(x, y)"]
COMPARISONS += [f"!({each})" for each in COMPARISONS[2:]]
FLOAT, HALF = "as_float((uint)as_ulong(x))", "(half *)&bits"
GROUPS = {
    "arithmetic": [
        *[f"r = x {operator} y" for operator in "+-*/"],
        "r = sqrt(x)", "r = sqrt(fabs(y))", "r = fma(x, y, z)",
    ],
    "comparisons": [f"r = as_double((long)({each}))" for each in COMPARISONS],
    "exact functions": [
        "r = fmin(x, y) + 0.0", "r = fmax(x, y) + 0.0",
        *[f"r = {name}(x)" for name in ("floor", "ceil", "trunc", "rint", "round", "fabs", "-")],
    ],
    "floats": [
        f"r = {FLOAT}",
        *[f"r = as_double((ulong)as_uint(convert_float{mode}(x == x ? x : 0)))" for mode in MODES],
        *[f"ushort bits; vstore_half{mode}(x, 0, {HALF}); r = vload_half(0, {HALF})"
          for mode in MODES],
    ],
    "from integers": [
        *[f"r = ({name})(as_long(x) >> (as_long(y) & 63))" for name in INTEGERS],
        *[f"r = convert_double{mode}(as_{name}(x) >> (as_long(y) & 15))"
          for mode in MODES[1:] for name in INTEGERS[-2:]],
    ],
    "to integers": [
        *[f"r = as_double((long)convert_{name}_sat(x))" for name in INTEGERS],
        *[f"r = as_double((long)convert_{name}_sat{mode}(x))"
          for mode in MODES for name in ("int", "ulong")],
    ],
}  # fmt: skip
# Three units in the last place, up or down.
ROUGH = """fn rough(x: f32) -> f32 {
  let bits = bitcast<u32>(x);
  return bitcast<f32>(bits + 6 * (countOneBits(bits) & 1) - 3);
}"""


def columns(count):
    """Long runs of equal bits, near exponents and exact results find what random bits do not."""
    random = np.random.default_rng(15)

    def draw(size):
        bits = random.integers(0, 1 << 52, size, np.uint64)
        run = (np.uint64(1) << random.integers(0, 53, size, np.uint64)) - np.uint64(1)
        fraction = np.choose(random.integers(0, 4, size), [bits, bits, bits | run, bits & ~run])
        centre = random.choice([0, 0, 490, 890, 1010, 1023, 1023, 1023, 1060, 1535, 2047], size)
        near = (centre + random.normal(0, random.choice([1, 25], size))).clip(0, 2047).astype(int)
        field = np.where(random.random(size) < 0.2, random.integers(0, 2048, size), near)
        top = (field + 2048 * random.integers(0, 2, size)).astype(np.uint64)
        return (top << np.uint64(52) | fraction).view("f8")

    x, y, z = data = operands(EDGES, draw, count)
    kind = random.integers(0, 12, len(x)) * (np.arange(len(x)) >= len(EDGES) ** 2)
    nudge = random.integers(-2, 3, len(x))
    with np.errstate(all="ignore"):
        for at, (column, close) in enumerate([(y, x), (y, -x), (x, y * y), (x, y * z)], 1):
            column[kind == at] = (close.view("i8") + nudge).view("f8")[kind == at]
        z[kind == 5] = ((-x * y).view("i8") + nudge).view("f8")[kind == 5]
    return data


def check(cells, data, lanes=1, **options):
    sheet = Sheet(cells, data, "double", "double", lanes)
    wanted, lines = sheet.on_pocl(), []
    holds_integer = np.array([["r = as_double" in cell] for cell in cells])
    for runtime, got in sheet.on(**options):
        are_nans = np.isnan(got) & np.isnan(wanted) & ~holds_integer
        is_right = (got.view("u8") == wanted.view("u8")) | are_nans
        lines += sheet.complaints(runtime, got, wanted, is_right)
    assert not lines, "\n".join(lines)


@pytest.mark.executes
@pytest.mark.parametrize("group", GROUPS)
def test_operations(group, long_run):
    count = 1_000_000 if long_run else 20_000
    options = {} if long_run or group == "arithmetic" else {"runtimes": ["dawn"]}
    check(GROUPS[group], columns(count), **options)


@pytest.mark.executes
def test_with_native_long_integers(long_run):
    data = columns(1_000_000 if long_run else 20_000)
    check(GROUPS["arithmetic"], data, runtimes=["vulkan"], features=["int64"])


@pytest.mark.executes
def test_a_device_may_guess_roughly(long_run):
    """Quotients and roots start from a float's. Lavapipe's are better than a GPU's need be."""
    sheet = Sheet(
        ["r = x / y", "r = sqrt(fabs(x))"],
        columns(10**6 if long_run else 20_000),
        "double",
        "double",
    )
    result = spirula.translate(tools.clang(19, sheet.source(), ["-O1"]), to="wgsl")
    text, count = re.subn(r"[\d.]+e18 / f32\(\w+\)|inverseSqrt\(.*\)", r"rough(\g<0>)", result.text)
    assert count == 2
    result = spirula.Result(text + ROUGH, reflection=result.reflection)
    got = kernel_host.execute(result, sheet.launch(), "dawn")[1]
    x, y, _ = sheet.columns
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(got, [x / y, np.sqrt(np.abs(x))])


@pytest.mark.executes
def test_vectors():
    cells = ["r = x / y", "r = x < y ? z.yx : -x", "r = C(double)(C(float)(x))"]
    check(cells, columns(1000), lanes=2, runtimes=["wgpu"], level="-O0")


@pytest.mark.executes
def test_a_kernels_sub_groups():
    source = """kernel void k(global double *x) {
        uint i = get_global_id(0);
        x[i] = sub_group_scan_inclusive_add(x[i]) + sub_group_reduce_max(x[i]);
    }"""
    module = tools.clang(19, source, ["-O2", "-cl-std=CL3.0"])
    result = kernel_host.translate(module, "vulkan", features=["subgroups"])
    given = np.array([3, 2.0**-40, -7, 2.0**9])
    (got,) = kernel_host.execute(result, Launch("k", (4,), (4,), [Buffer(given)]), "vulkan")
    assert got.tolist() == (given.cumsum() + given.max()).tolist()


@in_worker
def test_a_program_takes_doubles():
    source = "kernel void k(global double *x, double a, double2 b) { *x = *x / a + b.y; }"
    x = np.array([0.1])
    spirula.Program(source)["k"](x, 0.7, (0, 1e-9), global_size=1)
    assert x.tolist() == [0.1 / 0.7 + 1e-9]
