"""Each builtin on floats is as exact as the manual says, with PoCL's doubles as the truth."""

import re

import numpy as np
import pytest

from hosts import kernel_host
from hosts.sheets import Sheet, operands
from referees import CHECKOUT, tools
from spirula.builtins.arithmetic import ARITHMETIC, RELATIONAL
from spirula.passes.math.rows import EXACT
from spirula.passes.math.table import ROWS

EDGES = [0.0, 0.25, 0.49999997, 0.5, 0.99999994, 1, 1.5, 2, 2.5, 3, 8, 88.5, 8388609, 1e-30, 1e30]
EDGES += [3.4028235e38, np.inf]
EDGES += [-edge for edge in EDGES] + [np.nan, np.pi, np.pi / 2, 1.0000001, 1.17549435e-38]
FLOAT_ROWS = [row for row in ARITHMETIC + RELATIONAL if row.kind == "f"]
GEOMETRIC = ("dot", "cross", "length", "distance", "normalize")
# The size of the largest term, for the rule "sum".
TERMS = {
    "mad": lambda x, y, z: x * y + z,
    "mix": lambda x, y, z: x + (x + y) * z,
    "dot": lambda x, y, z: x * y + y * z + z * x,
    "cross": lambda x, y, z: y * x + z * z,
}
# Calls whose operands must be in order, or are not floats. `N` is a small or extreme integer.
ARGUMENTS = {
    "clamp": "C(W)(x), C(W)(fmin(y, z)), C(W)(fmax(y, z))",
    "smoothstep": "fmin(y, z), fmax(y, z), x",
    "nan": "C(U)(N)",
    "select": "x, y, C(I)(N)",
}
# OpenCL promises seven bits of a quotient, and a sign of 0 at a pole, where PoCL gives 1 or -1.
SECOND_RESULTS = {
    "remquo": "C(R)(second % 128)",
    "lgamma_r": "C(R)(C(int)(x > 0 || x != floor(x)) * C(int)(x == x) * second)",
}


def accuracy(row):
    return ROWS[row.opcode].accuracy if row.opcode in ROWS else EXACT


# OpenCL C has the others only for floats.
ON_DOUBLES = [row for row in FLOAT_ROWS if accuracy(row).rule != "device"]


def cells_of(row, lanes):
    """Statements for each result of a builtin, on operands of the type `W`."""
    letters, name = row.shape[2:], row.name
    if name.removeprefix("fast_") in GEOMETRIC:
        vectors = ["(W3)(x, y, z)", "(W3)(y, z, x)"][: len(letters)]
        lane = ".x" if row.shape[0] == "T" else ""
        return [f"r = {name}({', '.join(vectors)}){lane}"] if lanes == 1 else []
    values = iter("xyz")
    special = {"p": "&second", "q": "&second", "j": "N"}
    arguments = [special.get(letter) or f"C(W)({next(values)})" for letter in letters]
    call = f"{name}({ARGUMENTS.get(name) or ', '.join(arguments)})"
    if letters[-1] not in "pq":
        return [f"r = C(R)({call})"]
    before = f"V({'W' if letters[-1] == 'p' else 'int'}) second; r = C(R)({call})"
    return [before, f"{before}; r = {SECOND_RESULTS.get(name, 'C(R)(second)')}"]


def spelled(cell, working, result, lanes):
    words = {"W": working, "W3": f"{working}3", "R": result}
    words["N"] = f"convert_int{lanes if lanes > 1 else ''}_sat(y)"
    words |= {"I": "long", "U": "ulong"} if working == "double" else {"I": "int", "U": "uint"}
    return re.sub(r"\b(W3|[WRNIU])\b", lambda found: words[found[0]], cell)


def columns(count, dtype, flushes):
    random = np.random.default_rng(4)

    def draw(size):
        scale = random.choice([1.0, 1, 1, 4, 4, 30, 1e-3, 1e5], size)
        anywhere = 2.0 ** (random.uniform(-0.8, 0.99, size) * np.finfo(dtype).maxexp)
        scale = np.where(random.random(size) < 0.15, anywhere, scale)
        return (random.uniform(-1.5, 1.5, size) * scale).astype(dtype)

    edges = np.array(EDGES, "f4").tolist()
    edges += [-740.3, -170.5, 26.9, 171.3, 1.7e308] if dtype == "f8" else []
    edges += [] if flushes else [5e-324, -3e-320, 1e-310, 3e-308, -1e-306, -1.7e308]
    return operands(edges, draw, count)


def is_within(row, got, wanted, flushes, x, y, z):
    """Where `got` keeps the manual's promise."""
    promise, kind = accuracy(row), np.finfo(got.dtype)
    size, ulps = np.abs(wanted), promise.ulps
    applies = np.ones(len(x), bool)
    if promise.rule == "power":
        ulps = ulps + 2 * np.fmin(np.abs(y), 2 * kind.maxexp)
    elif promise.rule == "sum":
        size = TERMS[row.name](np.abs(x), np.abs(y), np.abs(z))
        size = np.maximum(
            size, float(kind.tiny) / float(kind.eps)
        )  # A subnormal term may be flushed.
        applies = (size < kind.max) & (np.abs(x) + np.abs(y) < kind.max)
    elif promise.rule == "finite":
        applies = (np.abs(x) + np.abs(y) + np.abs(z) < kind.max) & (y != z)
    elif promise.rule == "device":
        applies = np.all([(each >= 0.1) & (each <= 1.5) for each in (x, y, z)], axis=0)
    elif row.name == "fma":  # A result that is subnormal before it is rounded may be flushed.
        applies = size != kind.tiny
    elif row.name == "distance":
        applies = np.abs(x) + np.abs(y) + np.abs(z) < kind.max
    assert applies.sum() >= 10
    unit = 2.0 ** np.floor(np.log2(size)) * float(kind.eps)
    unit = unit if flushes else np.maximum(unit, kind.smallest_subnormal)
    absolute = promise.absolute * (1e-8 if got.dtype == "f8" else 1)
    allowed = np.nan_to_num(ulps * unit, posinf=0) + absolute
    overflows = np.abs(wanted) + allowed > kind.max
    return (
        ~applies
        | (got == wanted.astype(got.dtype))
        | (np.abs(got - wanted) <= allowed)
        | (np.isnan(got) & np.isnan(wanted))
        | (overflows & np.isfinite(wanted) & (got == np.copysign(np.inf, wanted)))
        | (flushes & (np.abs(wanted) < kind.tiny + allowed) & (np.abs(got) <= kind.tiny))
    )


def check(rows, given, count, lanes=1, working=None, **options):
    cells = [(row, cell) for row in rows for cell in cells_of(row, lanes)]
    flushes = given == "float" or "features" in options  # Only software keeps subnormals.
    data = columns(count, "f4" if given == "float" else "f8", flushes)
    if working == "half":
        with np.errstate(over="ignore"):
            data = data.astype("f2").astype("f8")
    is_rounded = [accuracy(row).ulps > 0 and accuracy(row).rule != "device" for row, _ in cells]
    truths = [
        spelled(cell, "double" if is_rounded[at] else given, "double", lanes)
        for at, (_, cell) in enumerate(cells)
    ]
    wanted = Sheet(truths, data, given, "double", lanes).on_pocl()
    texts = [spelled(cell, working or given, given, lanes) for _, cell in cells]
    sheet = Sheet(texts, data, given, given, lanes)
    lines = []
    for runtime, got in sheet.on(**options):
        with np.errstate(all="ignore"):
            got = got.astype("f2") if working == "half" else got
            is_right = [
                is_within(row, got[at], wanted[at], flushes, *data.astype("f8"))
                for at, (row, _) in enumerate(cells)
            ]
        lines += sheet.complaints(runtime, got, wanted, np.array(is_right))
    assert not lines, "\n".join(lines)


@pytest.mark.executes
def test_every_builtin_on_floats(long_run):
    check(FLOAT_ROWS, "float", 60_000 if long_run else 4000)


@pytest.mark.executes
def test_builtins_on_long_vectors(long_run):
    names = ("round", "fmin", "fract", "frexp", "ldexp", "exp", "isnan", "select", "mix", "sign")
    rows = [row for row in FLOAT_ROWS if long_run or row.name in names]
    check(rows, "float", 500, lanes=2 if long_run else 8)


@pytest.mark.executes
def test_builtins_on_doubles(long_run):
    rows, count = (ON_DOUBLES, 30_000) if long_run else (ON_DOUBLES[::6], 1000)
    check(rows, "double", count, runtimes=["vulkan"], features=["float64"])


@pytest.mark.executes
def test_builtins_on_doubles_in_software(long_run):
    """A few at a time, since a driver's time to compile grows faster than the code."""
    few = [row for row in ON_DOUBLES if row.name in ("exp", "log", "frexp", "remainder")]
    rows = ON_DOUBLES if long_run else few
    for at in range(0, len(rows), 4):
        check(rows[at : at + 4], "double", 10_000 if long_run else 1000, runtimes=["dawn"])


def test_the_devices_functions_are_not_for_doubles():
    text = """target triple = "spir64"
    declare spir_func double @_Z10native_expd(double)
    define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
      %y = call spir_func double @_Z10native_expd(double %x)
      store double %y, ptr addrspace(1) %out
      ret void
    }"""
    assert " exp(" not in kernel_host.translate(text, "dawn").text
    kernel_host.translate(text, "vulkan", features=["float64"])


@pytest.mark.executes
def test_builtins_on_halves(long_run):
    # These read or make the bits of their type, so floats cannot stand in as the truth.
    unlike = ("bitselect", "select", "nan", "nextafter", "isnormal", "fract", "smoothstep")
    rows = [r for r in FLOAT_ROWS if r.name not in unlike and accuracy(r).rule != "device"]
    if long_run:
        check(rows, "float", 2000, working="half", runtimes=["vulkan"], features=["float16"])
    check(rows[:: 1 if long_run else 15], "float", 500, working="half", runtimes=["vulkan"])


def test_relaxed_math_takes_the_devices_functions():
    source = "kernel void k(global float *out) { *out = exp(*out); }"
    plain, relaxed = (
        kernel_host.translate(tools.clang(22, source, ["-O2", *flags]), "dawn").text
        for flags in ([], ["-cl-fast-relaxed-math"])
    )
    assert "spirula_exp(" in plain
    assert "spirula_exp(" not in relaxed and " exp(" in relaxed


def table_of_accuracy():
    groups = {}
    for row in FLOAT_ROWS:
        promise = accuracy(row)
        key = (promise.ulps, promise.absolute, promise.rule)
        groups.setdefault(key, []).append(row.name)
    lines = ["| Builtins | Error | Rule |", "|---|---|---|"]
    for (ulps, absolute, rule), names in sorted(groups.items()):
        parts = [f"{ulps} ULP"] * bool(ulps) + [f"{absolute:.2g}"] * bool(absolute)
        listed = " ".join(f"`{name}`" for name in sorted(names))
        error = " + ".join(parts) or "exact"
        lines.append(f"| {listed} | {error} | {rule} |")
    return "\n".join(lines)


def test_the_manual_states_the_tested_accuracy():
    table = table_of_accuracy()
    assert table in (CHECKOUT / "docs" / "kernel-builtins.md").read_text(), table
