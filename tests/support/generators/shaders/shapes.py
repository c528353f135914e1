"""Name the odd shapes in a function, from its finished graph and not from how it was drawn.

Each test is asked of every live block.
"""

from generators.shaders.values import defined


def find(blocks):
    live = [block for block in blocks if block.dominators]
    return {name for name, test in SHAPES.items() if any(map(test, live))}


def _headers(block):
    """Return the headers of the constructs that hold a block, from the outermost in."""
    above = block.structural_dominators
    return [each for each in above if each.merge and each.merge not in above]


def _innermost(block, test):
    return next((header for header in reversed(_headers(block)) if test(header)), None)


def _loop(block):
    return _innermost(block, lambda header: header.continue_target)


def _switch(block):
    """Return the switch that a `break` in this block would leave."""
    header = _innermost(block, lambda header: header.continue_target or header.kind == "switch")
    return header if header and header.kind == "switch" else None


def _live_sources(block):
    return [each for each in block.predecessors if each.dominators and block not in each.dominators]


def _early_meeting(block):
    """Return the `if` whose arms meet at this block, ahead of its merge."""
    declared = [each for above in block.structural_dominators for each in _declared(above)]
    outer = [header for header in _headers(block) if header is not block]
    return len(_live_sources(block)) > 1 and block not in declared and outer[-1]


def _declared(header):
    cases = header.targets if header.kind == "switch" else []
    return [header.merge, header.continue_target, *cases]


def _is_bypassed(block, header):
    return any(block not in source.dominators for source in _live_sources(header.merge))


def _both_arms_leave(block):
    loop = _loop(block)
    if not (loop and block.merge and block is not loop and block.kind == "if"):
        return False
    leaving = [each for each in _live_sources(loop.merge) if block in each.dominators]
    return not block.merge.dominators and all(
        any(arm in each.dominators for each in leaving) for arm in block.targets
    )


def _continuing(block):
    """Return the loops in whose continue construct a block stands."""
    above = block.structural_dominators
    return [
        loop for loop in _headers(block) if loop.continue_target in above[above.index(loop) + 1 :]
    ]


def _sources(block, kinds):
    """Return the blocks that define the values, of these kinds, which a block uses."""
    used = {block.operand, *(operand for _, _, *operands in block.body for operand in operands)}
    return [
        each
        for each in block.dominators
        if any(name in used and name[0] in kinds for name in defined(each))
    ]


def _continue_uses_body(block):
    return any(
        loop in source.dominators[:-1] and loop.continue_target not in source.dominators
        for loop in _continuing(block)
        for source in _sources(block, "vc")
    )


def _escapes(block, kinds):
    """The header of a selection stands outside it; that of a loop does not."""
    return any(
        header not in _headers(block) and (header is not source or header.continue_target)
        for source in _sources(block, kinds)
        for header in _headers(source)
    )


def _falls_through(block):
    return any(
        header.kind == "switch" and block in header.targets and source is not header
        for header in _headers(block)
        for source in _live_sources(block)
    )


def _leaves_switch_for(block, field):
    return _switch(block) and _loop(block) and getattr(_loop(block), field) in block.targets


def _phis_swap(block):
    return any(
        value != name and value in block.phis and block.phis[value][source] == name
        for name, sources in block.phis.items()
        for source, value in sources.items()
    )


SHAPES = {
    "arms meet on all paths": lambda b: (h := _early_meeting(b)) and not _is_bypassed(b, h),
    "arms meet on some paths": lambda b: (h := _early_meeting(b)) and _is_bypassed(b, h),
    "both arms leave a loop": _both_arms_leave,
    "unreachable merge": lambda b: b.merge and not b.merge.dominators,
    "unreachable continue target": lambda b: b.continue_target and not b.continue_target.dominators,
    "one-block loop": lambda b: b in b.targets,
    "endless loop": lambda b: b.kind == "never",
    "loop header that branches": lambda b: b.continue_target and b.kind == "if",
    "branch with no merge": lambda b: b.kind == "if" and not b.merge,
    "continue construct uses the body's values": _continue_uses_body,
    "loop in a continue construct": lambda b: b.continue_target and _continuing(b),
    "fall-through": _falls_through,
    "switch break inside an if": lambda b: (
        (switch := _switch(b)) and switch.merge in b.targets and _headers(b)[-1] is not switch
    ),
    "loop break inside a switch": lambda b: _leaves_switch_for(b, "merge"),
    "continue inside a switch": lambda b: _leaves_switch_for(b, "continue_target"),
    "return inside a loop": lambda b: b.kind == "return" and _loop(b),
    "phis that swap": _phis_swap,
    "value used outside its construct": lambda b: _escapes(b, "vc"),
    "pointer used outside its construct": lambda b: _escapes(b, "p"),
}
