"""Integer builtins and operators, conversions, and halves give PoCL's bits."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from hosts.sheets import Sheet, operands
from referees import opencl, tools
from referees.launch import Buffer, Launch, compare
from spirula.builtins.arithmetic import ARITHMETIC

WIDTHS = {"char": 8, "short": 16, "int": 32, "long": 64}
WIDTHS |= {f"u{name}": width for name, width in WIDTHS.items()}
MODES = ("", "_rte", "_rtz", "_rtp", "_rtn")
NATIVE = ["int8", "int16", "int64"]
pytestmark = pytest.mark.executes


def integer_columns(count):
    random = np.random.default_rng(5)
    edges = [0, 1, 2, 31, 0x1000001, 0x8000008000000001]
    edges += [(1 << bit) - less for bit in (7, 8, 15, 16, 31, 32, 63) for less in (0, 1)]
    edges += [(1 << 64) - less for less in (1, 2, 1 << 31, 1 << 32)]

    def draw(size):
        bits = random.integers(0, 1 << 64, size, "u8") >> random.integers(0, 64, size, "u8")
        return np.where(random.random(size) < 0.3, ~bits, bits)

    return operands(edges, draw, count)


def integer_cells(type, lanes):
    width, unsigned = WIDTHS[type], "u" + type.removeprefix("u")
    calls = [
        "a * b + c" if type == unsigned and width > 16 else "a ^ b",
        f"a << (b & (V({type}))7)",
        "a >> b",
        "-a",
        "a < b",
        "a >= b",
    ]
    calls += ["a / divisor", "a % divisor", f"a / (V({type}))10", f"a % (V({type}))8"]
    for row in ARITHMETIC:
        if row.kind not in ("i", "u" if type == unsigned else "s"):
            continue
        arguments = ", ".join("abc"[: len(row.shape) - 2])
        if row.name == "clamp":
            arguments = "a, min(b, c), max(b, c)"
        elif row.name == "upsample":
            arguments = f"a, C({unsigned})(b)" if width < 64 else ""
        elif row.name.endswith("24"):
            arguments = arguments.replace("a, b", "a >> 8, b >> 8") if width == 32 else ""
        calls += [f"{row.name}({arguments})"] * bool(arguments)
    if type != unsigned:
        calls += [f"(V(int))({name}(a))" for name in ("any", "all")]
    n = lanes if lanes > 1 else ""
    calls += [f"convert_{other}{n}_sat(a)" for other in WIDTHS]
    values = f"V({type}) a = C({type})(x), b = C({type})(y), c = C({type})(z), one = 1"
    divisor = f"V({type}) divisor = select(b, one, C({type})(b == one - one || b == -one))"
    if type == unsigned:
        divisor = f"V({type}) divisor = max(b, one)"
    return [f"{values}; {divisor}; r = C(ulong)({call})" for call in calls]


@pytest.mark.parametrize("native", [False, True])
def test_every_integer_builtin(long_run, native):
    types = WIDTHS if long_run else ["short", "ulong"] if native else ["char", "uint", "long"]
    cells = [cell for type in types for cell in integer_cells(type, 1)]
    sheet = Sheet(cells, integer_columns(20_000 if long_run else 1000), "ulong", "ulong")
    options = {"runtimes": ["vulkan"], "features": NATIVE} if native else {}
    sheet.assert_exact(sheet.on_pocl(), **options)


def test_integer_builtins_on_vectors(long_run):
    shapes = [("char", 16), ("ushort", 8), ("int", 4), ("long", 2)]
    for type, lanes in shapes if long_run else [("short", 8)]:
        cells = integer_cells(type, lanes)[:: 1 if long_run else 7]
        a, b, mask = f"C({type})(x)", f"C({type})(y)", f"C(u{type.removeprefix('u')})(z)"
        cells += [
            f"r = C(ulong)(shuffle({a}, {mask}))",
            f"r = C(ulong)(shuffle2({a}, {b}, {mask}))",
        ]
        sheet = Sheet(cells, integer_columns(400), "ulong", "ulong", lanes)
        sheet.assert_exact(sheet.on_pocl())


def test_integers_to_floats(long_run):
    columns = integer_columns(20_000 if long_run else 1000)
    types = ("int", "uint", "long", "ulong", "char", "ushort")
    cells = [f"r = convert_float{mode}(({type})x)" for type in types for mode in MODES]
    wanted = [
        [rounded(int(value), "f4", mode) for value in columns[0].astype(dtype(type))]
        for type in types
        for mode in MODES
    ]
    Sheet(cells, columns, "ulong", "float").assert_exact(np.array(wanted, "f4"))


def dtype(type):
    return f"{'u' if type[0] == 'u' else 'i'}{WIDTHS[type] // 8}"


def rounded(value, dtype, mode):
    """Worked out here, since PoCL rounds some of these twice. Python compares exactly."""
    with np.errstate(over="ignore"):
        guess = np.dtype(dtype).type(value)
        near = [guess, np.nextafter(guess, guess.dtype.type(-np.inf))]
        near.append(np.nextafter(guess, guess.dtype.type(np.inf)))
    below = max(each for each in near if float(each) <= value)
    above = min(each for each in near if float(each) >= value)
    if mode in ("", "_rte"):
        if not isinstance(value, int):
            return guess
        excess = 2 * value - int(below) - int(above)
        return above if excess > 0 or (excess == 0 and below.view("u4") & 1) else below
    return below if mode == "_rtn" or (mode == "_rtz" and value > 0) else above


def float_columns(count):
    random = np.random.default_rng(6)
    edges = [0.0, 0.5, 1.5, 2.5, 127.5, 255.5, 65504, 65519.996, 65520, 2**31, 2**32, 2**63, 2**64]
    edges += [2**-24, 2**-25, 1.5 * 2**-24, 6.1e-5, 1 + 2**-11, 1e-30, np.inf]
    edges += [-edge for edge in edges]

    def draw(size):
        return (random.uniform(-1, 1, size) * 2.0 ** random.integers(-26, 66, size)).astype("f4")

    return operands(edges, draw, count)


def test_floats_to_integers(long_run):
    columns = float_columns(20_000 if long_run else 400)
    columns[0, 0] = np.nan
    ways = dict(zip(MODES, [np.trunc, np.rint, np.trunc, np.ceil, np.floor], strict=True))
    cells, wanted = [], []
    for type in WIDTHS:
        limits = np.iinfo(dtype(type))
        for mode, way in ways.items():
            whole = np.nan_to_num(way(columns[0].astype("f8"))).tolist()
            cells.append(f"r = convert_{type}_sat{mode}(x)")
            wanted.append([min(max(int(n), limits.min), limits.max) % (1 << 64) for n in whole])
        cells.append(f"r = x > 0 && x < {limits.max // 2}.0f ? ({type})x : 0")
        end = np.float32(limits.max // 2)
        wanted.append([int(x) if 0 < x < end else 0 for x in columns[0]])
    Sheet(cells, columns, "float", "ulong").assert_exact(np.array(wanted, "u8"))


def test_half_stores_round_as_told(long_run):
    columns = float_columns(20_000 if long_run else 400)
    stores = [f"ushort h; vstore_half{mode}(x, 0, (half *)&h); r = " for mode in MODES]
    cells = [
        store + result for result in ("h", "as_uint(vload_half(0, (half *)&h))") for store in stores
    ]
    halves = np.array([[rounded(float(x), "f2", mode) for x in columns[0]] for mode in MODES])
    halves = np.copysign(halves, np.copysign(1, columns[0]).astype("f2"))
    wanted = np.concatenate([halves.view("u2"), halves.astype("f4").view("u4")])
    Sheet(cells, columns, "float", "ulong").assert_exact(wanted.astype("u8"))


def test_doubles_are_rounded_once():
    columns = float_columns(400)
    columns[0] *= np.resize([1, 1 + 2.0**-40, 1 - 2.0**-40], columns.shape[1])
    types = {"float": "f4", "half": "f2"}
    cells = [f"r = convert_{type}{mode}(x)" for type in types for mode in MODES]
    wanted = [
        [rounded(float(x), kind, mode) for x in columns[0]]
        for kind in types.values()
        for mode in MODES
    ]
    sheet = Sheet(cells, columns, "double", "double")
    sheet.assert_exact(np.array(wanted, "f8"), runtimes=["vulkan"], features=["float64"])


TRANSFERS = """
kernel void transfers(global const half *halves, global half *narrowed, global float *floats,
                      global const uchar *bytes, global uchar *moved, global int *copied) {
  size_t i = get_global_id(0), first = get_group_id(0) * 40;
  vstore3(vload_half3(i, halves + 1) + vloada_half3(i, halves), i, floats);
  vstore_half8_rtz(vload_half16(i, halves).odd * 3, i, narrowed + 3);
  vstorea_half3(vload_half4(i, halves).zyx, 150 + i, narrowed);
  vstore_half(2.0f, 603 + 4 * i, narrowed);  // PoCL writes to the padding.
  vstore3(vload16(i, bytes + 5).s07f, i, moved + 1);
  local int tile[40];
  local uchar3 triples[20];
  event_t events[2];
  events[0] = async_work_group_strided_copy(tile, (global const int *)bytes + first, 40, 3, 0);
  events[1] = async_work_group_copy(triples, (global const uchar3 *)bytes + first, 20, 0);
  prefetch(bytes, 4);
  wait_group_events(2, events);
  tile[get_local_id(0)] += triples[19 - get_local_id(0)].z;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t last = async_work_group_strided_copy(copied + 2 * first, tile, 40, 2, 0);
  wait_group_events(1, &last);
}
"""


def test_vector_accesses_and_group_copies(long_run):
    random = np.random.default_rng(7)
    arrays = [random.uniform(-9, 9, 1024).astype("f2"), np.ones(1024, "f2"), np.ones(200, "f4")]
    arrays += [random.integers(0, 256, 2048, "u1"), np.ones(200, "u1"), np.ones(320, "i4")]
    launch = Launch("transfers", (64,), (16,), [Buffer(array) for array in arrays])
    wanted = opencl.run(TRANSFERS, launch)
    for level in ["-O0", "-O2"][: 2 if long_run else 1]:
        module = tools.clang(22, TRANSFERS, [level])
        for runtime in kernel_host.RUNTIMES:
            compare(kernel_host.run(module, launch, runtime), wanted)
        compare(kernel_host.run(spirula.translate(module).data, launch, "vulkan"), wanted)
