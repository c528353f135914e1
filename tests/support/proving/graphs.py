"""All small graphs and random large ones, taken through each pass that is proved.

A graph is a list of each block's successors. Block 0 is the entry, which nothing may branch to.
"""

import contextlib
import random

from spirula.analysis.control_flow_rules.merges import merge_faults
from spirula.analysis.dominators import Dominators
from spirula.analysis.order import reversed_edges
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.grammar.enums import Capability, LoopControl, MemoryModel, StorageClass
from spirula.input.source import Source
from spirula.ir.builder import Builder
from spirula.ir.graph import Merge, Phi
from spirula.ir.module import Function, Module
from spirula.passes.barriers.barrier_loop import build_barrier_loops
from spirula.passes.common.block_order import order_blocks
from spirula.passes.repair.closing import close_loops
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.structurizer import structurize
from spirula.passes.to_opencl.loop_hints.declare import declare_hinted_loops
from spirula.proof.meeting import prove_all_meet

ENDS = [op.Return] * 4 + [op.Kill, op.Unreachable]


class Chance(random.Random):
    """The library's exact draws would take a third of the time."""

    def choice(self, options):
        return options[int(self.random() * len(options))]

    def randint(self, low, high):
        return low + int(self.random() * (high - low + 1))


def all_graphs(size):
    """Each in which all `size` blocks are reached, once: blocks are numbered as first named.

    The order of two successors counts, and they may be one block.
    """

    def extend(graph, named):
        if len(graph) == named:
            if named == size:
                yield graph
            return
        yield from extend([*graph, []], named)
        for first in range(1, min(named + 1, size)):
            with_first = max(named, first + 1)
            yield from extend([*graph, [first]], with_first)
            for second in range(1, min(with_first + 1, size)):
                yield from extend([*graph, [first, second]], max(with_first, second + 1))

    return extend([], 1)


def random_graph(chance, most, fewest=2):
    """From nearly structured to a tangle, with switches and with blocks that are never reached."""
    size = chance.randint(fewest, most)
    reach = chance.choice([2, 4, 12, size])
    backward, wide, ending = (chance.choice([0, 0.05, 0.3]) for _ in range(3))

    def target(source):
        step = chance.randint(1, reach)
        return max(1, source + 1 - step) if chance.random() < backward else source + step

    graph = [[] for _ in range(size)]
    for source in range(size):
        if source == 0 or chance.random() >= ending:
            count = chance.randint(3, 6) if chance.random() < wide else chance.choice([1, 2, 2])
            graph[source] = [each for each in map(target, [source] * count) if each < size]
    entered = {each for source in range(size) for each in graph[source] if each > source}
    for block in range(1, size):
        if chance.random() < 0.97 and block not in entered:
            graph[chance.randint(max(0, block - reach), block - 1)].append(block)
    return graph


def build(graph, chance, barriers=0.0, ends=ENDS):
    """A module of one function. It has phis, empty blocks, and values and pointers used afar."""
    module = Module(Source("built", b"", False))
    module.capabilities = [Capability.Shader]
    make, u32 = Builder(module), module.types.u32
    function = Function(module.types.function(u32, [u32, module.types.boolean]), "built")
    module.functions.append(function)
    blocks = function.blocks = [make.new_block(f"b{number}") for number in range(len(graph))]
    make.out = blocks[0].body
    pointer = module.types.pointer(StorageClass.Function, u32)
    cell = make.emit(op.Variable, pointer, [make.u32(1)], (StorageClass.Function,))
    sources = reversed_edges([sorted(set(targets)) for targets in graph])
    dominators = Dominators(graph, sources)
    word, truth = function.parameters
    start = {"words": [word], "truths": [truth], "cells": [cell]}
    seen = {}
    for number in dict.fromkeys([*dominators.search.preorder, *range(len(graph))]):
        above = seen.get(dominators.immediate[number], start)
        values = seen[number] = {kind: found[-3:] for kind, found in above.items()}
        block = blocks[number]
        if sources[number] and dominators.is_reachable(number):
            ways = [blocks[source] for source in sources[number]]
            block.phis = [Phi(u32, [], list(ways)) for _ in range(chance.choice([0, 1, 2]))]
            values["words"] += block.phis
        make.out = block.body
        _fill(make, chance, values, barriers)
        _end(make, chance, block, [blocks[target] for target in graph[number]], values, ends)
    for number, block in enumerate(blocks):
        for phi in block.phis:
            phi.args = [chance.choice(seen[source]["words"]) for source in sources[number]]
            if chance.random() < 0.1:
                phi.args[-1] = module.constants.undefined(u32)
    return module


def _fill(make, chance, values, barriers):
    words, truths, cells = values.values()
    if chance.random() < 0.7:
        loaded = make.load(chance.choice(cells))
        words.append(make.emit(op.IAdd, loaded.type, [loaded, chance.choice(words)]))
        make.store(chance.choice(cells), words[-1])
        truths.append(make.compare(op.ULessThan, words[-1], chance.choice(words)))
    if chance.random() < 0.15:
        cells.append(make.emit(op.AccessChain, cells[-1].type, [cells[-1]]))
    if chance.random() < barriers:
        make.emit(op.ControlBarrier, make.types.void, [make.u32(2), make.u32(2), make.u32(264)])


def _end(make, chance, block, targets, values, ends):
    void, word = make.types.void, chance.choice(values["words"])
    if not targets:
        end = chance.choice(ends)
        is_return = end == op.Return and ends is ENDS
        block.terminator = make.make(
            *(op.ReturnValue, void, [word]) if is_return else (end, void, [])
        )
    elif len(targets) > 2 or chance.random() < 0.1:
        block.terminator = make.make(op.Switch, void, [word], tuple(range(len(targets) - 1)))
        block.targets = targets
    elif len(targets) == 2:
        make.branch_if(block, chance.choice(values["truths"]), *targets)
    else:
        make.branch(block, targets[0])


def _with_barriers(graph, chance):
    """The second time round, the graph has merges."""
    module = build(graph, chance, barriers=0.3)
    for step in (structurize, flatten, structurize):
        step(module)


def _in_a_barrier_loop(graph, chance):
    module = build(graph, chance, barriers=0.4, ends=[op.Return, op.Unreachable])
    (function,) = module.functions
    function.type = module.types.function(module.types.void, function.type.members[1:])
    build_barrier_loops(module, [function])
    structurize(module)
    prove_all_meet(function)


def _with_loop_hints(graph, chance):
    module = build(graph, chance)
    module.memory_model, module.capabilities = MemoryModel.OpenCL, [Capability.Kernel]
    order_blocks(module, module.functions)
    if chance.random() < 0.5:
        close_loops(module)
    for block in module.functions[0].blocks:
        block.loop_hint = (LoopControl.DontUnroll,) if block.targets else ()
    declare_hinted_loops(module)


def _with_any_merges(graph, chance):
    """Most are wrong. They may steer the layout, or be refused, but not change the result."""
    module = build(graph, chance, barriers=chance.choice([0, 0.3]))
    blocks = module.functions[0].blocks
    dominators = Dominators(graph, reversed_edges(graph))
    taken = set()
    for header in chance.sample(range(len(graph)), min(len(graph), chance.randint(1, 8))):
        below = [each for each in range(len(graph)) if dominators.dominates(header, each)]
        free = [each for each in below if each != header and each not in taken]
        if free:
            merge, again = chance.choice(free), chance.choice(below)
            is_loop = again != merge and (len(graph[header]) == 1 or chance.random() < 0.5)
            blocks[header].merge = Merge(blocks[merge], blocks[again] if is_loop else None, (0,))
            taken.add(merge)
    with contextlib.suppress(InvalidInput):
        structurize(module)
        flatten(module)


def _closed(graph, chance):
    module = build(graph, chance)
    order_blocks(module, module.functions)
    close_loops(module)


def prove(graph, seed, rarity=1):
    """Each graph becomes a tree and a graph again. One in `rarity` takes one more road too."""
    chance = Chance(seed)
    module = build(graph, chance)
    structurize(module)
    flatten(module)
    if chance.random() * rarity >= 1:
        return
    assert not merge_faults(module, module.functions[0])  # The proof takes this as implied.
    roads = [_with_barriers, _in_a_barrier_loop, _with_loop_hints, _with_any_merges, _closed]
    chance.choice(roads)(graph, chance)


def prove_random(seed, rarity=1, most=200):
    """Sizes start above those of `all_graphs`, and each doubling of them is as likely."""
    chance = Chance(seed)
    size = round(7 * (most / 7) ** chance.random())
    prove(random_graph(chance, size, size), seed, rarity)
