"""Draw a random graph that obeys SPIR-V's structured rules and no compiler's habits.

It is built backwards: each method takes the block to go on to, and returns a new block to start at.
"""

from dataclasses import dataclass, field, replace

MAX_DEPTH = 5


@dataclass(eq=False)
class Block:
    """`kind` is "branch", "if", "never", "switch", "return" or "unreachable".

    A "never" is an "if" that always takes its second target. A switch has its default first in
    `targets`, and a literal for each of the others.
    """

    kind: str
    targets: list = field(default_factory=list, repr=False)
    merge: "Block | None" = field(default=None, repr=False)
    continue_target: "Block | None" = field(default=None, repr=False)
    literals: list = field(default_factory=list)
    number: int = 0
    predecessors: list = field(default_factory=list, repr=False)
    # Both hold the block itself and run from the entry down. The first is empty if it is dead.
    dominators: list = field(default_factory=list, repr=False)
    structural_dominators: list = field(default_factory=list, repr=False)
    # What `values.fill` adds: {result: {predecessor: value}}, and (result, operation, *operands).
    phis: dict = field(default_factory=dict, repr=False)
    body: list = field(default_factory=list, repr=False)
    operand: str | None = None

    @property
    def structural_targets(self):
        return [each for each in (self.merge, self.continue_target) if each] + self.targets


@dataclass(frozen=True)
class Scope:
    """Where a branch may go. `local` exits are closed to nested constructs."""

    loop_exits: tuple = ()
    switch_exits: tuple = ()
    local: tuple = ()
    in_continue: bool = False
    depth: int = 0

    @property
    def exits(self):
        return self.loop_exits + self.switch_exits + self.local

    def nested(self, **changes):
        return replace(self, **{"local": (), "depth": self.depth + 1, **changes})


def draw(chance, size):
    """Return the blocks of a function, each after its dominators."""
    drawing = _Drawing(chance, chance.randint(max(1, size // 2), size))
    start = Block("return")
    while drawing.budget > 0:
        start = drawing.statement(start, Scope())
    blocks = _in_order(Block("branch", [start]), chance if chance.random() < 0.3 else None)
    _analyse(blocks)
    return blocks


class _Drawing:
    def __init__(self, chance, budget):
        self.chance = chance
        self.budget = budget

    def maybe(self, probability):
        return self.chance.random() < probability

    def either(self, first, second, **fields):
        return Block("if", self.chance.sample([first, second], 2), **fields)

    def sequence(self, after, scope):
        start = self.statement(after, scope)
        return self.statement(start, scope) if self.maybe(0.25) else start

    def statement(self, after, scope):
        exits = [each for each in scope.exits if each is not after]
        if exits and self.maybe(0.2):
            return self.either(self.chance.choice(exits), after)
        if self.budget <= 0 or scope.depth >= MAX_DEPTH or self.maybe(0.3):
            return Block("branch", [after])
        self.budget -= 1
        makers = {
            self.selection: 4,
            self.arms_that_meet: 1.5,
            self.short_circuit: 0.5,
            self.arms_that_leave: 4 if scope.loop_exits or scope.switch_exits else 0,
            self.switch: 7 if scope.loop_exits else 3,
            self.loop: 7,
            self.one_block_loop: 1,
            self.endless_loop: 0 if scope.in_continue else 0.5,
        }
        (make,) = self.chance.choices(list(makers), list(makers.values()))
        return make(self.merge_block(after, scope), scope)

    def merge_block(self, after, scope):
        """A merge block is often the header of the next construct."""
        return self.statement(after, scope) if self.maybe(0.3) else Block("branch", [after])

    def help(self, scope):
        """Return a target outside the innermost construct, if there is one."""
        exits = scope.loop_exits + scope.switch_exits
        if not scope.in_continue and self.maybe(0.15 if exits else 0.5):
            return Block("return")
        return self.chance.choice(exits) if exits else None

    def arm(self, after, scope):
        if self.maybe(0.25):
            after = self.help(scope) or after
        return self.sequence(after, scope)

    def selection(self, merge, scope):
        inner = scope.nested(local=(merge,))
        other = self.arm(merge, inner) if self.maybe(0.6) else self.chance.choice(inner.exits)
        return self.either(self.arm(merge, inner), other, merge=merge)

    def arms_that_meet(self, merge, scope):
        inner = scope.nested(local=(merge,))
        join = self.sequence(merge, inner)
        if self.maybe(0.5):
            inner = scope.nested()
        first = self.sequence(join, inner)
        if inner.local and self.maybe(0.7):
            first = self.either(first, merge)
        other = self.sequence(join, inner) if self.maybe(0.7) else join
        return self.either(first, other, merge=merge)

    def short_circuit(self, merge, scope):
        """The blocks of `if (a && b && ...) {...} else {...}`, under one merge."""
        inner = scope.nested(local=(merge,))
        start, otherwise = self.arm(merge, inner), self.arm(merge, inner)
        for _ in range(self.chance.randint(1, 3)):
            start = self.either(start, otherwise)
        return self.either(start, otherwise, merge=merge)

    def arms_that_leave(self, merge, scope):
        if not scope.in_continue and self.maybe(0.7):
            merge = Block("unreachable")
        first = self.help(scope)
        second = first if first.kind != "return" and self.maybe(0.6) else self.help(scope)
        arms = [self.sequence(target, scope.nested()) for target in (first, second)]
        return self.either(*arms, merge=merge)

    def switch(self, merge, scope):
        inner = scope.nested(switch_exits=(merge,))
        cases = []
        for _ in range(self.chance.randint(1, 4)):
            if cases and self.maybe(0.4):
                cases.insert(0, self.sequence(cases[0], replace(inner, local=(cases[0],))))
            else:
                cases.insert(0, self.arm(merge, inner))
        default = self.chance.choice([*cases, merge])
        labelled = [each for each in cases if each is not default or self.maybe(0.2)]
        targets = [each for each in labelled for _ in range(1 + self.maybe(0.2))]
        if len(targets) < 7 and self.maybe(0.2):
            targets.append(merge)
        literals = self.chance.sample(range(8), len(targets))
        return Block("switch", [default, *targets], merge, literals=literals)

    def loop(self, merge, scope):
        header = Block("branch", merge=merge)
        start = self.either(header, merge) if self.maybe(0.5) else Block("branch", [header])
        continuing = Scope(in_continue=True, depth=scope.depth + 1)
        if self.maybe(0.35):
            start = self.sequence(start, continuing)
        if start.continue_target is start:
            start = Block("branch", [start])  # A block is the continue target of one loop only.
        header.continue_target = start
        inner = scope.nested(loop_exits=(merge, start), switch_exits=())
        body = start if self.maybe(0.05) else self.arm(start, inner)
        header.targets = [body]
        if self.maybe(0.5):
            other = start if body is not start and self.maybe(0.3) else merge
            header.kind, header.targets = "if", self.chance.sample([body, other], 2)
        return header

    def one_block_loop(self, merge, _scope):
        header = Block("if", merge=merge)
        header.continue_target, header.targets = header, self.chance.sample([header, merge], 2)
        return header

    def endless_loop(self, merge, _scope):
        header = Block("branch", merge=Block("unreachable"))
        header.continue_target = Block("branch", [header])
        header.targets = [header.continue_target]
        return Block("never", [header, merge], merge)


def _in_order(entry, shuffler):
    """Return a reverse postorder: as a compiler lays blocks out, or any other."""
    seen, finished = set(), []

    def visit(block):
        seen.add(block)
        targets = block.structural_targets
        for target in shuffler.sample(targets, len(targets)) if shuffler else targets:
            if target not in seen:
                visit(target)
        finished.append(block)

    visit(entry)
    return finished[::-1]


def _analyse(blocks):
    parents = {block: [] for block in blocks}
    for number, block in enumerate(blocks):
        block.number = number
        live = [each.dominators for each in block.predecessors if each.dominators]
        if live or number == 0:
            block.dominators = [*_common(live), block]
        above = [each.structural_dominators for each in parents[block]]
        block.structural_dominators = [*_common(above), block]
        for target in dict.fromkeys(block.targets):
            target.predecessors.append(block)
        for target in block.structural_targets:
            parents[target].append(block)


def _common(paths):
    return [first for first, *rest in zip(*paths, strict=False) if all(first is b for b in rest)]
