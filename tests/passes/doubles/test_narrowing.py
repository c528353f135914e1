"""Doubles are computed as floats where that gives the same bits, or where the caller accepts it."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from hosts.sheets import Sheet, operands
from referees import tools
from referees.launch import Buffer, Launch, Value

ORDERS = ["<", "<=", ">", ">=", "==", "!="]
FREE = [
    "x * 0.5", "0.75 - x", "(double)x * y", "(double)x + y", "x / 4.0", "x * 0.5 + 0.25",
    "1.0 - x * 2.0", "x / 8.0 - 3.0", "(double)(int)as_uint(x)", "(double)as_uchar4(x).x * y",
    "floor((double)x) + 0.5", "fmax((double)x, 0.25) * y", "-fabs((double)x) * 3.0",
    "(int)(clamp(x == x ? x : 0, -9.0f, 9.0f) * 256.0)", "(double)x < (double)y",
    *[f"x {order} {limit}" for order in ORDERS for limit in ("0.1", "-0.7", "1e300", "-1e300")],
    *[f"!(0.1 {order} x) + 2 * (0.7 {order} x)" for order in ORDERS],
]  # fmt: skip
# In floats, each of these would be wrong somewhere, or might be on some device.
COSTLY = [
    "x * 0.1", "x / 3.0", "(double)x / y", "sqrt((double)x)", "x * 3.0 + 1.0", "x * 2.0 - y",
    "(double)x + y + z", "(int)(fmin(fabs(x), 1e9f) + 0.5)", "(double)(int)as_uint(x) * y",
    "x * 0x1p-140 * 0x1p140",
]  # fmt: skip
EDGES = [0.0, 0.1, 0.099999994, 0.7, 0.70000005, 0.49999997, 1, 3, 8388609, 3.4028235e38, np.inf]
EDGES += [-edge for edge in EDGES] + [np.nan]


def sheet(expressions):
    random = np.random.default_rng(2)

    def draw(size):
        return (random.normal(size=size) * 2.0 ** random.integers(-30, 30, size)).astype("f4")

    cells = [f"r = {each}" for each in expressions]
    return Sheet(cells, operands(EDGES, draw, 3000), "float", "float")


def translate(source, level="-O0", **options):
    return spirula.translate(tools.clang(19, source, [level, "-w"]), to="wgsl", **options)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_these_need_no_software(level):
    assert "spirula_f64" not in translate(sheet(FREE).source(), level).text


@pytest.mark.executes
def test_the_bits_are_the_same():
    table = sheet([*FREE, *COSTLY])
    wanted = table.on_pocl()
    for runtime, got in table.on(["vulkan"], level="-O0"):
        is_right = (got.view("u4") == wanted.view("u4")) | (np.isnan(got) & np.isnan(wanted))
        assert not table.complaints(runtime, got, wanted, is_right)


@pytest.mark.parametrize("expression", ["x / 3.0", "sqrt((double)x)", "x > 1e-40"])
def test_what_a_device_may_do_otherwise_stays_in_software(expression):
    """Lavapipe's own division and root are exact, so running them would not tell."""
    assert "spirula_f64" in translate(sheet([expression]).source()).text


SERIES = """kernel void k(global double *data, global double *copy, double rate, int steps) {
    size_t i = get_global_id(0);
    double sum = copy[i] = data[i], cosine;
    for (int step = 0; step < steps; step++)
        sum = sum * 0.1 + (sum > 2 ? sincos(sum, &cosine) * cosine : sqrt(sum) / rate);
    data[i] = sum;
}"""


@pytest.mark.executes
@pytest.mark.parametrize(("runtime", "level"), [("vulkan", "-O2"), ("dawn", "-O0")])
def test_doubles_as_floats_keeps_the_layout(runtime, level):
    data = np.linspace(0.1, 1.9, 8)
    arguments = [Buffer(data), Buffer(data * 0), Value(np.float64(0.9)), Value(np.int32(5))]
    module = tools.clang(19, SERIES, [level])
    result = kernel_host.translate(module, runtime, accept=["doubles-as-floats"])
    assert [warning.loss for warning in result.warnings] == ["doubles-as-floats"]
    got, copy, *_ = kernel_host.execute(result, Launch("k", (8,), (8,), arguments), runtime)
    assert copy.tolist() == data.tolist()
    for _ in range(5):
        data = data * 0.1 + np.where(data > 2, np.sin(data) * np.cos(data), np.sqrt(data) / 0.9)
    assert got.tolist() == got.astype("f4").tolist() == pytest.approx(data, rel=1e-5)


def test_doubles_as_floats_only_converts():
    text = translate(SERIES, accept=["doubles-as-floats"]).text
    helpers = {
        line.split("(")[0] for line in text.splitlines() if line.startswith("fn spirula_f64")
    }
    assert helpers == {"fn spirula_f64_to_float", "fn spirula_f64_from_float"}


def test_explain_says_what_doubles_cost():
    source = "kernel void k(global float *x) { *x = *x * 0.1; }"
    notes = [note.message for note in translate(source).notes]
    assert any("with integers, in 3 of the operations" in note for note in notes), notes
