"""Textbook analyses of a graph, given as a dict from block to successors with the entry first.

They are slow and plain on purpose, and share nothing with the translator's own.
"""


def reachable(graph, starts, avoiding=None):
    """Return the blocks that paths from `starts` reach without touching `avoiding`."""
    seen, pending = set(), list(starts)
    while pending:
        block = pending.pop()
        if block not in seen and block != avoiding:
            seen.add(block)
            pending += graph[block]
    return seen


def live(graph, avoiding=None):
    return reachable(graph, [next(iter(graph))], avoiding)


def predecessors(graph):
    """Return each block's predecessors, with one entry for each edge."""
    result = {block: [] for block in graph}
    for block, successors in graph.items():
        for successor in successors:
            result[successor].append(block)
    return result


def dominators(graph):
    """Return the blocks that dominate each live block, itself included, in the graph's order."""
    alive = live(graph)
    result = {block: [] for block in graph if block in alive}
    for block in result:
        for dominated in alive - live(graph, avoiding=block):
            result[dominated].append(block)
    return result


def latches(graph):
    """Return the sources of the back edges to each loop header."""
    result = {}
    for block, above in dominators(graph).items():
        for header in above:
            if header in graph[block]:
                result.setdefault(header, []).append(block)
    return result


def loops(graph):
    """Return the blocks of each header's natural loop."""
    alive, backwards = live(graph), predecessors(graph)
    return {
        header: {header} | (reachable(backwards, sources, avoiding=header) & alive)
        for header, sources in latches(graph).items()
    }


def exits(graph, loop):
    return {successor for block in loop for successor in graph[block]} - loop


def irreducible_blocks(graph):
    """Return the live blocks that are still on a cycle once the back edges are gone."""
    forward = {
        block: [successor for successor in graph[block] if successor not in above]
        for block, above in dominators(graph).items()
    }
    return [block for block in forward if block in reachable(forward, forward[block])]


def matching_size(choices):
    """Return how many of the sets in `choices` can each be given a member of its own."""
    owners = {}

    def assign(index, tried):
        for member in choices[index]:
            if member not in tried:
                tried.add(member)
                if member not in owners or assign(owners[member], tried):
                    owners[member] = index
                    return True
        return False

    return sum(assign(index, set()) for index in range(len(choices)))
