"""Draw what `run.py` measures: the ratios to the peers, and the growth of time with size."""

import matplotlib.pyplot as pyplot
from matplotlib.ticker import FuncFormatter, NullFormatter

SHADES = {"small": "#9ecae1", "medium": "#4292c6", "large": "#08306b"}


def draw(races, growths, bound, path):
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(12, 4.2), layout="constrained")
    _draw_races(left, {names: pairs for names, pairs in races.items() if "spirula" not in names[1]})
    _draw_growths(right, growths, bound)
    for axes in (left, right):
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}x"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    figure.savefig(path, dpi=100, metadata={"Software": None})


def _draw_races(axes, races):
    for size, shade in SHADES.items():
        pairs = [(row, each[size]) for row, each in enumerate(races.values()) if size in each]
        ratios = [theirs.seconds / ours.seconds for _, (ours, theirs) in pairs]
        axes.scatter(ratios, [row for row, _ in pairs], color=shade, label=size, s=60, zorder=2)
    axes.set_yticks(
        range(len(races)), ["\nbeside ".join(names).replace("`", "") for names in races]
    )
    axes.axvline(1, color="grey", linewidth=1)
    axes.grid(axis="y", color="#eeeeee")
    axes.set(xscale="log", title="Times as fast as the peer (right of the line is faster)")
    axes.legend(loc="upper left", frameon=True)


def _draw_growths(axes, growths, bound):
    routes = list(dict.fromkeys(route for route, _ in growths))
    rows = [routes.index(route) for route, _ in growths]
    axes.scatter([growth for _, growth in growths], rows, color=SHADES["medium"], alpha=0.5)
    axes.set_yticks(range(len(routes)), routes)
    axes.axvline(10, color="grey", linewidth=1)
    axes.axvline(bound, color="grey", linewidth=1, linestyle="--")
    axes.set_xlim(left=0)
    axes.set_title("Time for ten times the input (a dot is a shape)")
