"""Every row of the arithmetic tables, conversions and vector accesses, against PoCL's own build."""

import itertools
import random

import numpy as np
import pytest

from referees.launch import Buffer, Launch
from spirula.builtins.arithmetic import ARITHMETIC, RELATIONAL

pytestmark = pytest.mark.executes

ITEMS = 16
SIGNED = ["char", "short", "int", "long"]
UNSIGNED = ["u" + name for name in SIGNED]
FLOATS = ["float", "double"]
KINDS = {"s": SIGNED, "u": UNSIGNED, "i": SIGNED + UNSIGNED, "f": FLOATS, "": ["int", "float"]}
SAME_SIZE = {"float": "int", "double": "long"}
# Where the result is defined only for some inputs.
SOURCES = {"mul24": "small", "mad24": "small", "max": "words", "min": "words", "clamp": "words"}
REALS = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 1.5, 2.5, -2.5, 0.3, 7.25, -100.7, 300.5, 1e-3, 7e4, 3e9]


def vector(scalar, lanes):
    return f"{scalar}{lanes if lanes > 1 else ''}"


class Kernel:
    """Collects expressions over inputs that differ by item, and stores each lane of each."""

    def __init__(self):
        self.lines = []
        self.slots = 0

    def input(self, scalar, lanes, position, source=None):
        source = source or ("reals" if scalar in FLOATS else "words")
        parts = [f"({scalar}){source}[i + {ITEMS * position + 5 * lane}]" for lane in range(lanes)]
        return f"({vector(scalar, lanes)})({', '.join(parts)})"

    def keep(self, scalar, lanes, expression, before=""):
        out = "real_out" if scalar in FLOATS else "word_out"
        parts = [f"r.s{lane:x}" for lane in range(lanes)] if lanes > 1 else ["r"]
        stores = [f"{out}[{(self.slots + n) * ITEMS} + i] = {p};" for n, p in enumerate(parts)]
        self.slots += lanes
        self.lines.append(
            f"{{ {before} {vector(scalar, lanes)} r = {expression}; {' '.join(stores)} }}"
        )

    def check(self, agrees_with_source, tolerance=0.0, reals=REALS):
        source = (
            "kernel void k(global double *reals, global long *words, global long *small,\n"
            "    global double *real_out, global long *word_out) {\n"
            "size_t i = get_global_id(0);\n" + "\n".join(self.lines) + "}"
        )
        rng = random.Random(1)
        edges = [0, 1, -1, 5, 127, 128, -129, 2**15, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63)]
        inputs = [
            np.array([rng.choice(reals) for _ in range(256)]),
            np.array([rng.choice([*edges, rng.getrandbits(63)]) for _ in range(256)], np.int64),
            np.array([rng.randrange(1, 7) for _ in range(256)], np.int64),
            np.zeros(self.slots * ITEMS),
            np.zeros(self.slots * ITEMS, np.int64),
        ]
        launch = Launch("k", (ITEMS,), (1,), [Buffer(data) for data in inputs], tolerance)
        agrees_with_source(source, launch)


def overloads(row, everything, rng):
    """Scalar types and lane counts that OpenCL has for a row."""
    scalars = KINDS[row.kind]
    if row.name.startswith(("half_", "native_", "fast_")):
        scalars = ["float"]
    elif row.name in ("mul24", "mad24"):
        scalars = [name for name in scalars if name.endswith("int")]
    elif row.name == "upsample":
        scalars = scalars[:3]
    elif row.name in ("any", "all"):
        scalars = SIGNED
    lanes = {"cross": [3, 4], "shuffle": [2, 4], "shuffle2": [2, 4]}.get(row.name, [1, 3])
    if everything:
        return list(itertools.product(scalars, lanes))
    splats = "t" in row.shape or "j" in row.shape or row.shape[0] == "N"
    return [(rng.choice(scalars), count) for count in (lanes if splats else lanes[:1])]


def add_call(kernel, row, scalar, lanes):
    same_size = SAME_SIZE.get(scalar, scalar.removeprefix("u"))
    arguments, extra = [], None
    for position, letter in enumerate(row.shape[2:]):
        if letter in "pq":
            extra = scalar if letter == "p" else "int"
            arguments.append("&extra")
        elif letter == "j":
            arguments.append(kernel.input("int", 1 if row.name == "ldexp" else lanes, 1, "small"))
        elif letter == "U" or (row.name, position) == ("upsample", 1):
            arguments.append(kernel.input("u" + same_size, lanes, position))
        else:
            is_scalar = letter == "t" and not row.name.endswith("_sat")
            source = SOURCES.get(row.name)
            arguments.append(kernel.input(scalar, 1 if is_scalar else lanes, position, source))
    if row.name in ("clamp", "smoothstep"):  # The limits must be in order.
        first = row.name == "clamp"
        arguments[first : first + 2] = [f"({scalar})1", f"({scalar})100"]
    result = {
        "s": (scalar, 1),
        "i": ("int", 1),
        "I": ("int", lanes),
        "N": (same_size if lanes > 1 else "int", lanes),
    }.get(row.shape[0], (scalar, lanes))
    if row.name == "upsample":
        result = (KINDS[row.kind][KINDS[row.kind].index(scalar) + 1], lanes)
    elif row.name.startswith("abs"):
        result = ("u" + same_size, lanes)
    call = f"{row.name}({', '.join(arguments)})"
    declaration = f"{vector(extra, lanes)} extra;" if extra else ""
    kernel.keep(*result, call, declaration)
    if extra:
        kernel.keep(extra, lanes, f"({call}, extra)", declaration)


@pytest.mark.parametrize("part", ["floats", "integers"])
def test_every_row(part, agrees_with_source, long_run):
    kernel, rng = Kernel(), random.Random(2)
    for row in ARITHMETIC + RELATIONAL:
        if (row.kind == "f") == (part == "floats"):
            for scalar, lanes in overloads(row, long_run, rng):
                add_call(kernel, row, scalar, lanes)
    kernel.check(agrees_with_source, 1e-5, [*REALS, float("inf"), float("nan")])


def test_conversions(agrees_with_source, long_run):
    kernel, rng = Kernel(), random.Random(3)
    scalars = SIGNED + UNSIGNED + FLOATS
    for source, target in itertools.product(scalars, scalars):
        # A float that is out of range has no defined result unless it saturates.
        saturations = ["_sat"] if source in FLOATS else ["", "_sat"]
        saturations = [""] if target in FLOATS else saturations
        roundings = ["", "_rte", "_rtz", "_rtp", "_rtn"]
        if not long_run and source not in FLOATS and target not in FLOATS:
            roundings = [rng.choice(roundings)]
        elif not long_run:
            roundings = rng.sample(roundings, 2)
        for saturation, rounding in itertools.product(saturations, roundings):
            lanes = rng.choice([1, 1, 2])
            name = f"convert_{vector(target, lanes)}{saturation}{rounding}"
            kernel.keep(target, lanes, f"{name}({kernel.input(source, lanes, 0)})")
    kernel.check(agrees_with_source)


def test_vector_accesses(agrees_with_source):
    kernel = Kernel()
    for lanes, scalar in zip(
        [2, 3, 4, 8, 16], ["long", "float", "short", "uchar", "int"], strict=True
    ):
        store = f"{scalar} m[32] = {{0}}; vstore{lanes}({kernel.input(scalar, lanes, 0)}, 1, m);"
        kernel.keep(scalar, lanes, f"vload{lanes}(0, m + {lanes - 1})", store)
    for lanes, aligned, rounding in [
        (1, "", ""), (1, "", "_rtp"), (2, "", "_rtz"), (3, "", ""), (3, "a", ""), (4, "a", "_rtn"),
    ]:  # fmt: skip
        name, data = f"{aligned}_{vector('half', lanes)}", kernel.input("float", lanes, 0)
        store = f"ulong4 m = 0; half *h = (half *)&m; vstore{name}{rounding}({data}, 1, h);"
        kernel.keep("float", lanes, f"vload{name}(1, h)", store)
        kernel.keep("ulong", 2, "m.lo", store)
    kernel.check(agrees_with_source)
