"""Run a generated function in Python. Each invocation owns `CELLS` words of the buffer."""

import operator

INVOCATIONS = 16
CELLS = 4
MAX_STEPS = 400
ARITHMETIC = {
    "IAdd": operator.add,
    "IMul": operator.mul,
    "UMod": operator.mod,
    "ShiftRightLogical": operator.rshift,
    "IEqual": operator.eq,
    "ULessThan": operator.lt,
    "UGreaterThanEqual": operator.ge,
}


def run(blocks, words):
    """Return the final buffer, or `None` if some invocation takes too long."""
    result = []
    for start in range(0, len(words), CELLS):
        cells = words[start : start + CELLS]
        if not _invoke(blocks[0], cells):
            return None
        result += cells
    return result


class _Values(dict):
    def __missing__(self, constant):
        return constant + 0  # A name that has no value yet is a fault of the generator.


def _invoke(block, cells):
    values = _Values(v_word=cells[0])
    memories = {"cell": cells, "scratch": [0] * CELLS}
    previous = None
    for _ in range(MAX_STEPS):
        values.update({name: values[sources[previous]] for name, sources in block.phis.items()})
        for result, operation, *operands in block.body:
            values[result] = _execute(operation, [values[each] for each in operands], memories)
        if block.kind == "return":
            cells[0] = values[block.operand]
            return True
        previous, block = block, _successor(block, values)
    return False


def _execute(operation, operands, memories):
    match operation, operands:
        case (("cell" | "scratch"), [index]):
            return memories[operation], index
        case "Load", [(memory, index)]:
            return memory[index]
        case "Store", [(memory, index), value]:
            memory[index] = value
            return None
    return ARITHMETIC[operation](*operands) % 2**32


def _successor(block, values):
    if block.kind == "branch":
        return block.targets[0]
    operand = values[block.operand]
    if block.kind != "switch":
        return block.targets[0 if operand else 1]
    return block.targets[block.literals.index(operand) + 1 if operand in block.literals else 0]
