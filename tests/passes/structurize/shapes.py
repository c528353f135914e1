"""Families of graphs that are deep or wide. Each has about `size` blocks, or edges if dense."""


def _ended(graph):
    """Put a block of its own first, and let the blocks that are only named return."""
    named = {target: [] for targets in graph.values() for target in targets if target not in graph}
    return {"entry": [next(iter(graph))], **graph, **named}


def nested_ifs(size):
    count = size // 2
    graph = {("if", n): [("if", n + 1), ("join", n)] for n in range(count)}
    graph["if", count] = [("join", count - 1)]
    return _ended(graph | {("join", n): [("join", n - 1)] for n in range(count)})


def else_if_chain(size):
    graph = {("if", n): [("then", n), ("if", n + 1)] for n in range(size // 2)}
    return _ended(graph | {("then", n): ["end"] for n in range(size // 2)})


def early_returns(size):
    return _ended({n: [("return", n), n + 1] for n in range(size // 2)})


def diamonds(size):
    graph = {n: [("left", n), ("right", n)] for n in range(size // 3)}
    sides = {(side, n): [n + 1] for n in range(size // 3) for side in ("left", "right")}
    return _ended(graph | sides)


def crossed_ladder(size):
    rungs = range(size // 2)
    graph = {(side, n): [(0, n + 1), (1, n + 1)] for n in rungs for side in (0, 1)}
    return _ended({"top": [(0, 0), (1, 0)], **graph})


def skips(size):
    return _ended({n: [n + 1, n + 2] for n in range(size)})


def wide_switch(size):
    return _ended({"switch": list(range(size)), **{n: ["end"] for n in range(size)}})


def fall_through(size):
    return _ended({"switch": list(range(size)), **{n: [n + 1] for n in range(size)}})


def loop_with_many_exits(size):
    count = size // 2
    graph = {n: [("exit", n), (n + 1) % count] for n in range(count)}
    return _ended(graph | {("exit", n): ["end"] for n in range(count)})


def nested_loops(size):
    """Latches can leave the whole nest, and deep headers their loop, which keeps runs short."""
    count = size // 2
    graph = {("head", n): [("head", n + 1)] + [("latch", n)] * (n > 40) for n in range(count)}
    graph["head", count] = [("latch", count - 1)]
    latches = {("latch", n): [("head", n), ("latch", n - 1), "end"] for n in range(count)}
    return _ended(graph | latches)


def two_way_chain(size):
    """Entered at both ends, so that each loop has two entries and holds another such."""
    graph = {n: [max(n - 1, 0), min(n + 1, size - 1), "end"] for n in range(size)}
    return _ended({"top": [0, size - 1], **graph})


def complete(size):
    nodes = list(range(int(size**0.5) + 1))
    return _ended({n: [*nodes, "end"] for n in nodes})


FAMILIES = [
    nested_ifs, else_if_chain, early_returns, diamonds, crossed_ladder, skips, wide_switch,
    fall_through, loop_with_many_exits, nested_loops, two_way_chain, complete,
]  # fmt: skip
