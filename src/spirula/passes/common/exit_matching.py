"""A largest matching of loops to their exits.

A greedy choice would add a needless block when one loop has the exits X and Y, and another only X.
"""

from __future__ import annotations


def match(choices: dict[int, list[int]], taken: set[int]) -> dict[int, int]:
    """Give as many loops as possible an exit each. Earlier loops and earlier choices go first.

    A loop that is left out has only exits that are `taken`, or that earlier loops hold.
    """
    holder: dict[int, int] = {}
    chosen: dict[int, int] = {}
    # A failed search shows that none of the exits it saw can ever be freed.
    exhausted = set(taken)
    for loop in choices:
        wanted_by, free = _search(loop, choices, holder, exhausted)
        if free is None:
            exhausted.update(wanted_by)
        while free is not None:
            taker = wanted_by[free]
            released = chosen.get(taker)
            chosen[taker] = free
            holder[free] = taker
            free = released
    return chosen


def _search(
    start: int, choices: dict[int, list[int]], holder: dict[int, int], exhausted: set[int]
) -> tuple[dict[int, int], int | None]:
    """Search breadth first for an augmenting path: who would take each exit, and a free one."""
    wanted_by: dict[int, int] = {}
    queue = [start]
    for loop in queue:
        for target in choices[loop]:
            if target not in wanted_by and target not in exhausted:
                wanted_by[target] = loop
                if target not in holder:
                    return wanted_by, target
                queue.append(holder[target])
    return wanted_by, None
