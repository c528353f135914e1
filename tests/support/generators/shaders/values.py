"""Fill a graph's blocks with instructions that use whatever their dominators define.

A value is a name, or an `int` for a constant. The first letter of a name gives its type: "v" for
a word, "c" for a condition and "p" for a pointer. `v_word` is the invocation's first word.
"""

from generators.shaders.model import CELLS

MULTIPLIER = 0x9E3779B1


def fill(chance, blocks):
    hashes = {}
    for block in blocks:
        hashes[block] = _Filling(chance, block).fill(hashes)
    for block in blocks:
        _connect_phis(chance, block, hashes)


def defined(block):
    return [*block.phis, *(result for result, *_ in block.body if result)]


def _available(block, kind):
    return [name for each in block.dominators for name in defined(each) if name[0] == kind]


class _Filling:
    def __init__(self, chance, block):
        self.chance = chance
        self.block = block
        self.hash = None

    def emit(self, kind, operation, *operands):
        result = kind and f"{kind}{self.block.number}_{len(self.block.body)}"
        self.block.body.append((result, operation, *operands))
        return result

    def fold(self, value):
        """The shift keeps the hash from cancelling against an earlier copy of itself."""
        product = self.emit("v", "IMul", self.hash, MULTIPLIER)
        if isinstance(value, str):
            value = self.emit("v", "ShiftRightLogical", value, 3)
        self.hash = self.emit("v", "IAdd", product, value)

    def earlier(self, kind, probability):
        names = _available(self.block, kind)
        return self.chance.choice(names) if names and self.chance.random() < probability else None

    def fill(self, hashes):
        """Return the hash with which the block ends."""
        block = self.block
        self.hash = self.start(hashes)
        if block.kind == "unreachable":
            return self.hash
        if block.dominators and not block.merge and self.chance.random() < 0.1:
            self.choose_operand()  # A block that holds little or nothing.
            return self.hash
        for name in list(block.phis)[1:]:
            self.fold(name)
        self.fold(self.earlier("v", 0.5) or 2 * block.number + 1)
        self.use_memory()
        self.choose_operand()
        return self.hash

    def start(self, hashes):
        block = self.block
        if not block.dominators:
            return 77
        if not block.predecessors:
            return "v_word"
        if len(block.predecessors) == 1 and self.chance.random() < 0.9:
            return hashes[block.predecessors[0]]
        extra = self.chance.choice([0, 2, 3] if block.continue_target else [0, 0, 1])
        block.phis = {f"v{block.number}_phi{index}": {} for index in range(1 + extra)}
        return next(iter(block.phis))

    def use_memory(self):
        if pointer := self.earlier("p", 0.35):
            old = self.emit("v", "Load", pointer)
            self.emit(None, "Store", pointer, self.hash)
            self.fold(old)
        if self.chance.random() < 0.2:
            index = self.emit("v", "UMod", self.hash, CELLS)
            self.emit("p", self.chance.choice(["cell", "scratch"]), index)

    def choose_operand(self):
        block = self.block
        match block.kind:
            case "return":
                block.operand = self.hash
            case "switch":
                block.operand = self.emit("v", "ShiftRightLogical", self.hash, 29)
            case "never":
                block.operand = self.emit("c", "IEqual", "v_word", 0xDEADBEEF)
            case "if":
                limit = self.chance.randint(3, 7) * (2**32 // 10)
                operation = self.chance.choice(["ULessThan", "UGreaterThanEqual"])
                block.operand = self.earlier("c", 0.1) or self.emit(
                    "c", operation, self.hash, limit
                )


def _connect_phis(chance, block, hashes):
    if not block.phis:
        return
    first, *others = block.phis
    for source in block.predecessors:
        block.phis[first][source] = hashes[source]
        if block in source.dominators and chance.random() < 0.7:
            incoming = others[1:] + others[:1]
        else:
            names = _available(source, "v")
            incoming = [chance.choice([*names, chance.randrange(8, 99)]) for _ in others]
        for name, value in zip(others, incoming, strict=True):
            block.phis[name][source] = value
