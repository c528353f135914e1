"""Seeded programs with arbitrary control flow: their shape, their model and their LLVM text.

    programs = [generate(seed, irreducible=True) for seed in range(50)]
    text, words, expected = module(programs), inputs(programs), results(programs)

A program maps one 32-bit word to another. `main_kernel` runs as one group of `LANES` items on one
buffer, and replaces each program's `LANES` words. Only on its own inputs is a program sure to
return: other paths lead into endless loops or to `unreachable`.
"""

import itertools
import operator
import random
from dataclasses import dataclass, field

from referees import flow

LANES = 8
STEP_LIMIT = 300
VARIABLES = 4
MASK = 0xFFFFFFFF

OPERATIONS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "xor": operator.xor}
OPERATIONS |= {"lshr": operator.rshift, "urem": operator.mod}
HINTS = [
    '!"llvm.loop.unroll.disable"',
    '!"llvm.loop.unroll.enable"',
    '!"llvm.loop.unroll.count", i32 2',
    '!"llvm.loop.unroll.count", i32 3',
    '!"llvm.loop.mustprogress"',  # This one asks for no loop control.
]


@dataclass
class Block:
    """Operands are value names or integers. The last successor is a switch's default."""

    successors: list
    phis: dict = field(default_factory=dict)  # {name: {predecessor: operand}}
    steps: list = field(default_factory=list)  # (name, operation, operand, operand)
    terminator: str = "unreachable"  # Or "ret", "jump", "branch" or "switch".
    operand: str | int = 0  # The result, or the index of the successor to take.
    hint: tuple | None = None  # (header, index into HINTS)


@dataclass
class Program:
    name: str
    blocks: dict  # By name, in the order of the text.
    inputs: list = field(default_factory=list)

    @property
    def graph(self):
        return {name: block.successors for name, block in self.blocks.items()}


def generate(seed, *, irreducible=False, hints=True, closed=False, size=14):
    """Return a program of about `size` blocks at most.

    It is irreducible if and only if asked; `closed` promises loop-closed SSA form.
    """
    chance = random.Random(seed)
    while True:
        graph = shape(chance, chance.randint(3, size), irreducible)
        if bool(flow.irreducible_blocks(graph)) != irreducible:
            continue
        program = Program(f"program_{seed}", _fill(chance, graph, closed))
        if hints:
            _add_hints(chance, program)
        if _choose_inputs(chance, program):
            return program


# The shape


def shape(chance, size, irreducible):
    """Return a graph whose blocks, but for the entry, stand in any order."""
    names = [f"b{index}" for index in range(size)]
    graph = _acyclic(chance, names)
    if chance.random() < 0.4:
        _add_loops_with_one_exit(chance, graph)
    if chance.random() < 0.25:
        _add_endless_loop(chance, graph)
    _add_back_edges(chance, graph)
    for _ in range(chance.randint(1, 3) if irreducible else 0):
        graph[chance.choice(names[1:-1])].append(chance.choice(names[1:-1]))
    dead = [f"dead{index}" for index in range(chance.choice([0, 0, 1, 3]))]
    for name in dead:
        graph[name] = chance.choices(names[1:] + dead, k=chance.randint(0, 3))
    for successors in graph.values():
        while successors and chance.random() < 0.12:
            successors.append(chance.choice(successors))
        chance.shuffle(successors)
    entry, *others = graph
    chance.shuffle(others)
    return {name: graph[name] for name in [entry, *others]}


def _acyclic(chance, names):
    """Give every block an earlier parent, then add edges, many of them to one popular block."""
    graph = {name: [] for name in names}
    for index, name in enumerate(names[1:], 1):
        graph[names[max(0, index - chance.choice([1, 1, 1, 2, 3]))]].append(name)
    popular = chance.choice(names[len(names) // 2 :])
    for index, name in enumerate(names[:-1], 1):
        later = names[index:]
        if chance.random() < (0.35 if graph[name] else 0.8):
            graph[name].append(
                popular if popular in later and _coin(chance) else chance.choice(later)
            )
    return graph


def _add_loops_with_one_exit(chance, graph):
    """Put two loops, one of them maybe a nest, beside an edge, all leaving to its target."""
    source = chance.choice([name for name in graph if graph[name]])
    target = chance.choice(graph[source])
    graph[source] += ["left", "right"]
    graph["left"] = ["left", target]
    if _coin(chance):
        graph["right"] = ["right", target]
    else:
        graph["right"] = chance.choice([["inner"], ["inner", target]])
        graph["inner"] = ["inner_latch", target, *chance.choice([[], ["right"]])]
        graph["inner_latch"] = ["inner"] if "right" in graph["inner"] else ["inner", "right_latch"]
        if "right_latch" in graph["inner_latch"]:
            graph["right_latch"] = chance.choice([["right"], ["right", target]])


def _add_endless_loop(chance, graph):
    graph[chance.choice([name for name in graph if graph[name]])].append("spin")
    graph["spin"] = chance.choice([["spin"], ["spin_more"], ["spin", "spin_more"]])
    if "spin_more" in graph["spin"]:
        graph["spin_more"] = chance.choice([["spin"], ["spin_more"]])


def _add_back_edges(chance, graph):
    """An edge to a dominator changes no dominance, so the graph stays reducible."""
    for name, above in flow.dominators(graph).items():
        numbered = name.startswith("b") and name != "b0"
        while numbered and graph[name] and chance.random() < 0.33:
            graph[name].append(chance.choice(above[1:]))


def _coin(chance):
    return chance.random() < 0.5


def _add_hints(chance, program):
    """Hint loops on all their latches. A latch of two loops would make its hint ambiguous."""
    latches = flow.latches(program.graph)
    every_latch = [latch for sources in latches.values() for latch in sources]
    for header, sources in latches.items():
        if chance.random() < 0.85 and all(every_latch.count(latch) == 1 for latch in sources):
            hint = header, chance.randrange(len(HINTS))
            for latch in sources:
                program.blocks[latch].hint = hint
    for name in flow.irreducible_blocks(program.graph):
        if name not in every_latch and chance.random() < 0.1:
            program.blocks[name].hint = f"{name}.cycle", 0


# The values


def _fill(chance, graph, closed):
    """Thread the variables through the graph. The first is a hash of the path taken."""
    blocks = {name: Block(successors) for name, successors in graph.items()}
    sources = {name: list(dict.fromkeys(edges)) for name, edges in flow.predecessors(graph).items()}
    dominators, loops = flow.dominators(graph), flow.loops(graph).values()

    def may_use(user, home):
        return not closed or all(user in loop for loop in loops if home in loop)

    leaving = {}
    for name in sorted(dominators, key=lambda name: len(dominators[name])):
        block = blocks[name]
        if not sources[name]:
            values = ["word", "word", *(chance.getrandbits(32) for _ in range(VARIABLES - 2))]
        elif len(sources[name]) == 1 and may_use(name, sources[name][0]):
            values = list(leaving[sources[name][0]])
        else:
            values = [f"{name}.in{index}" for index in range(VARIABLES)]
            block.phis = {value: {} for value in values}
        homes = [blocks[home] for home in dominators[name] if home != name and may_use(name, home)]
        leaving[name] = _compute(chance, name, block, values, _defined(homes))
    anything = ["word", *_defined(blocks.values())]  # Dead code may use a value from anywhere.
    for name in graph:
        if name not in dominators:
            values = chance.choices(anything, k=VARIABLES)
            leaving[name] = _compute(chance, name, blocks[name], values, anything)
    for name, block in blocks.items():
        for source in sources[name] if block.phis else []:
            for incoming, value in zip(
                block.phis.values(), _pass_on(chance, leaving[source]), strict=True
            ):
                incoming[source] = value
    return blocks


def _defined(blocks):
    return [name for block in blocks for name in [*block.phis, *(step[0] for step in block.steps)]]


def _pass_on(chance, values):
    """Permute the values on an edge, so that the phis of a loop trade places."""
    path, *others = values
    if _coin(chance):
        chance.shuffle(others)
    if chance.random() < 0.1:
        others[0] = chance.getrandbits(32)
    return [path, *others]


def _compute(chance, name, block, values, distant):
    """Write a block's steps and terminator, and return the values that it leaves."""

    def step(operation, left, right):
        block.steps.append((f"{name}.v{len(block.steps)}", operation, left, right))
        return block.steps[-1][0]

    count = len(block.successors)
    if count == 0:
        block.terminator = "unreachable" if chance.random() < 0.15 else "ret"
        block.operand = values[0]
        for value in values[1:]:
            block.operand = step("add", step("mul", block.operand, 31), value)
        return values
    if count > 1 or chance.random() < 0.7:
        mixed = step("mul", values[0], chance.getrandbits(32) | 1)
        values[0] = step("add", mixed, chance.choice([*values[1:], chance.getrandbits(32)]))
        if _coin(chance):
            index, other = chance.randrange(1, VARIABLES), chance.choice(values + distant[-12:])
            values[index] = step(chance.choice(["add", "sub", "xor"]), values[index], other)
    is_switch = count > 2 or chance.random() < 0.1
    block.terminator = "switch" if is_switch else "branch" if count == 2 else "jump"
    if block.terminator != "jump":
        block.operand = step("urem", step("lshr", values[0], chance.randint(8, 24)), count)
    return values


# The model


def run(program, word):
    """Return the result and the blocks visited. The result is `None` if there is none in time."""
    values, path = {"word": word}, []

    def read(operand):
        return values[operand] if isinstance(operand, str) else operand

    name = next(iter(program.blocks))
    while len(path) < STEP_LIMIT:
        block = program.blocks[name]
        values |= {phi: read(incoming[path[-1]]) for phi, incoming in block.phis.items()}
        for result, operation, left, right in block.steps:
            values[result] = OPERATIONS[operation](read(left), read(right)) & MASK
        path.append(name)
        if not block.successors:
            return (read(block.operand) if block.terminator == "ret" else None), path
        name = block.successors[read(block.operand)]
    return None, path


def _choose_inputs(chance, program):
    """Keep the inputs that return after taking the most edges; say whether there are enough."""
    visits = {}
    for word in [chance.getrandbits(32) for _ in range(5 * LANES)]:
        result, path = run(program, word)
        if result is not None:
            visits[word] = len(set(itertools.pairwise(path))), len(path)
    program.inputs = sorted(visits, key=visits.get)[-LANES:]
    return len(program.inputs) == LANES


def inputs(programs):
    return [word for program in programs for word in program.inputs]


def results(programs):
    return [run(program, word)[0] for program in programs for word in program.inputs]


# The LLVM text


def module(programs):
    nodes = [*(f"!{{{hint}}}" for hint in HINTS), f"!{{i32 {LANES}, i32 1, i32 1}}"]
    lines = ['target triple = "spir64-unknown-unknown"', ""]
    for program in programs:
        lines += _function(program, nodes)
    lines += _kernel(programs, size_node=len(HINTS))
    return "\n".join([*lines, *(f"!{index} = {node}" for index, node in enumerate(nodes)), ""])


def _function(program, nodes):
    lines = [f"define spir_func i32 @{program.name}(i32 %word) {{"]
    edges, loop_ids = flow.predecessors(program.graph), {}
    for name, block in program.blocks.items():
        lines.append(f"{name}:")
        for phi, incoming in block.phis.items():
            entries = ", ".join(f"[ {_spell(incoming[edge])}, %{edge} ]" for edge in edges[name])
            lines.append(f"  %{phi} = phi i32 {entries}")
        for result, operation, left, right in block.steps:
            lines.append(f"  %{result} = {operation} i32 {_spell(left)}, {_spell(right)}")
        lines += _terminator(name, block)
        if block.hint:
            if block.hint not in loop_ids:
                loop_ids[block.hint] = len(nodes)
                nodes.append(f"distinct !{{!{len(nodes)}, !{block.hint[1]}}}")
            lines[-1] += f", !llvm.loop !{loop_ids[block.hint]}"
    return [*lines, "}", ""]


def _terminator(name, block):
    operand, labels = _spell(block.operand), [f"label %{each}" for each in block.successors]
    match block.terminator:
        case "ret":
            return [f"  ret i32 {operand}"]
        case "jump":
            return [f"  br {labels[0]}"]
        case "branch":
            test = f"%{name}.test"
            return [f"  {test} = icmp eq i32 {operand}, 0", f"  br i1 {test}, {', '.join(labels)}"]
        case "switch":
            cases = [f"    i32 {index}, {label}" for index, label in enumerate(labels[:-1])]
            return [f"  switch i32 {operand}, {labels[-1]} [", *cases, "  ]"]
    return ["  unreachable"]


def _spell(operand):
    return f"%{operand}" if isinstance(operand, str) else str(operand)


def _kernel(programs, size_node):
    pointer, size = "ptr addrspace(1)", f"!reqd_work_group_size !{size_node}"
    lines = [
        "declare spir_func i64 @_Z13get_global_idj(i32)",
        "",
        f"define spir_kernel void @main_kernel({pointer} %data) {size} {{",
        "entry:",
        "  %lane = call spir_func i64 @_Z13get_global_idj(i32 0)",
    ]
    for index, program in enumerate(programs):
        lines += [
            f"  %index{index} = add i64 %lane, {index * LANES}",
            f"  %slot{index} = getelementptr inbounds i32, {pointer} %data, i64 %index{index}",
            f"  %word{index} = load i32, {pointer} %slot{index}, align 4",
            f"  %result{index} = call spir_func i32 @{program.name}(i32 %word{index})",
            f"  store i32 %result{index}, {pointer} %slot{index}, align 4",
        ]
    return [*lines, "  ret void", "}", ""]
