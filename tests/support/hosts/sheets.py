"""Many expressions in one kernel, which a work item works out on its own row of operands."""

import itertools
import warnings

import numpy as np

from hosts import kernel_host
from referees import opencl, tools
from referees.launch import Buffer, Launch

GROUP = 32
PRELUDE = "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif"


def operands(edges, draw, count):
    """Three columns: every pair of `edges`, and then some `count` rows from `draw(size)`."""
    pairs = list(itertools.product(range(len(edges)), repeat=2))
    rows = [(edges[i], edges[j], edges[(i * 7 + j * 3) % len(edges)]) for i, j in pairs]
    size = count + -(len(rows) + count) % (16 * GROUP)
    drawn = np.stack([draw(size) for _ in range(3)])
    return np.concatenate([np.array(rows, drawn.dtype).T, drawn], axis=1)


class Sheet:
    """Each cell is statements that set `r`, from the operands `x`, `y` and `z` of type `given`.

    With several lanes these are vectors, which `V(type)` and `C(type)(value)` name and convert to.
    """

    def __init__(self, cells, columns, given, result, lanes=1):
        self.cells, self.columns, self.lanes = list(cells), columns, lanes
        self.given, self.result = given, result

    def source(self):
        n, rows = self.lanes, self.columns.shape[1] // self.lanes
        suffix = f"##{n}" if n > 1 else ""
        load = f"vload{n}(at, in)" if n > 1 else "in[at]"
        store = f"vstore{n}(r, at, out)" if n > 1 else "out[at] = r"
        cells = "\n".join(
            f"{{ V({self.result}) r; {cell}; STORE({at * rows} + i); }}"
            for at, cell in enumerate(self.cells)
        )
        return f"""{PRELUDE}
#define V(type) type{suffix}
#define C(type) convert_##type{suffix}
#define LOAD(at) {load}
#define STORE(at) {store}
kernel void sheet(global const {self.given} *in, global {self.result} *out) {{
  uint i = get_global_id(0);
  V({self.given}) x = LOAD(i), y = LOAD({rows} + i), z = LOAD({2 * rows} + i);
{cells}
}}"""

    def launch(self):
        kinds = {"float": "f4", "double": "f8", "ulong": "u8"}
        out = np.zeros((len(self.cells), self.columns.shape[1]), kinds[self.result])
        rows = self.columns.shape[1] // self.lanes
        given = np.ascontiguousarray(self.columns, kinds[self.given])
        return Launch("sheet", (rows,), (GROUP,), [Buffer(given), Buffer(out)])

    def on_pocl(self):
        with warnings.catch_warnings(action="ignore"):
            return opencl.run(self.source(), self.launch(), ["-cl-std=CL3.0", "-w"])[1]

    def on(self, runtimes=kernel_host.RUNTIMES, level="-O1", **options):
        """The table of results from each runtime, by its name."""
        module = tools.clang(19, self.source(), ["-cl-std=CL3.0", *level.split(), "-w"])
        translated = {}
        for runtime in runtimes:
            is_vulkan = runtime == "vulkan"
            if is_vulkan not in translated:
                translated[is_vulkan] = kernel_host.translate(module, runtime, **options)
            yield runtime, kernel_host.execute(translated[is_vulkan], self.launch(), runtime)[1]

    def complaints(self, runtime, got, wanted, is_right):
        """A line for each cell that is wrong somewhere."""
        lines = []
        for at in np.flatnonzero(~is_right.all(axis=1)):
            rows = np.flatnonzero(~is_right[at])
            shown = [
                f"{self.columns[:, row].tolist()} gives {got[at, row]}, not {wanted[at, row]}"
                for row in rows[:: max(1, len(rows) // 2)][:2]
            ]
            lines.append(f"{runtime}: {self.cells[at]}: {len(rows)} wrong: {'; '.join(shown)}")
        return lines

    def assert_exact(self, wanted, **options):
        lines = []
        for runtime, got in self.on(**options):
            lines += self.complaints(runtime, got, wanted, got == wanted)
        assert not lines, "\n".join(lines)
