"""From DOT to SVG, by the Graphviz that the `pygraphviz` package carries."""

from __future__ import annotations

from importlib import import_module
from threading import Lock

from spirula.input.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Graphviz's time grows faster than the graph, and a larger picture is of no use to the eye.
MAX_BLOCKS: Final = 1000

# Graphviz keeps its state in globals.
_GRAPHVIZ: Final = Lock()


def to_svg(source: Source, dot: str) -> str:
    try:
        graphviz = import_module("pygraphviz")
    except ImportError:
        help = "install spirula's extra 'view' (pip install pygraphviz), or write a .dot file"
        raise source.unsupported(0, "drawing needs the package pygraphviz", help) from None
    with _GRAPHVIZ:
        svg: bytes = graphviz.AGraph(string=dot).draw(format="svg", prog="dot")
    return svg[svg.index(b"<svg") :].decode()
