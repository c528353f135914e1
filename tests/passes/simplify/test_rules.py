"""Random expressions that are rich in constants and repeats keep their values, by a model."""

import operator
import random

import pytest

from passes.structurize.building import new_module
from spirula.grammar import glsl_std, op
from spirula.ir.builder import Builder
from spirula.ir.module import Function
from spirula.passes.simplify.sweep import simplify

WIDTH = 8
CONSTANTS = [0, 0, 1, 1, 2, 3, 4, 7, 15, 31, 32, 127, 128, 240, 254, 255, 255]


def signed(operation):
    return lambda *bits: operation(*[each - 256 * (each >> 7) for each in bits])


ARITHMETIC = {
    op.IAdd: operator.add, op.ISub: operator.sub, op.IMul: operator.mul,
    op.BitwiseAnd: operator.and_, op.BitwiseOr: operator.or_, op.BitwiseXor: operator.xor,
    glsl_std.UMin: min, glsl_std.UMax: max, glsl_std.SMin: signed(min),
}  # fmt: skip
# These take a constant for which they are defined.
BY_CONSTANTS = {
    op.ShiftLeftLogical: operator.lshift, op.ShiftRightLogical: operator.rshift,
    op.ShiftRightArithmetic: signed(operator.rshift), op.UDiv: operator.floordiv,
    op.UMod: operator.mod,
}  # fmt: skip
COMPARISONS = {
    op.IEqual: operator.eq, op.INotEqual: operator.ne,
    op.ULessThan: operator.lt, op.ULessThanEqual: operator.le,
    op.UGreaterThan: operator.gt, op.UGreaterThanEqual: operator.ge,
    op.SLessThan: signed(operator.lt), op.SLessThanEqual: signed(operator.le),
    op.SGreaterThan: signed(operator.gt), op.SGreaterThanEqual: signed(operator.ge),
}  # fmt: skip
LOGIC = {
    op.LogicalAnd: operator.and_, op.LogicalOr: operator.or_, op.LogicalEqual: operator.eq,
    op.LogicalNotEqual: operator.ne,
}  # fmt: skip
MODEL = ARITHMETIC | BY_CONSTANTS | COMPARISONS | LOGIC | {
    op.Not: operator.invert, op.SNegate: operator.neg, op.LogicalNot: operator.not_,
    op.Select: lambda condition, first, second: first if condition else second,
    op.UConvert: int, op.Bitcast: int, op.CopyObject: int,
}  # fmt: skip


class Program:
    """A function of two bytes, which returns all that it computes."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.module = new_module()
        types, self.build = self.module.types, Builder(self.module)
        self.byte, self.boolean = types.integer(WIDTH), types.boolean
        self.function = Function(types.function(types.void, [self.byte] * 2), "f")
        self.function.blocks = [block := self.build.new_block("")]
        self.build.out = block.body
        self.values = {self.byte: list(self.function.parameters), self.boolean: []}
        for _ in range(40):
            value = self.operation()
            self.values[value.type].append(value)
        # Nothing but the model looks at this, so it may have any operands.
        block.terminator = self.build.make(op.ReturnValue, types.void, list(block.body))

    def operand(self, type):
        if not self.values[type] or self.random.random() < 0.4:
            return self.module.constants.number(type, self.random.choice(CONSTANTS))
        return self.random.choice(self.values[type][-3:] + self.values[type][:2])

    def operation(self):
        choose, emit, types = self.random.choice, self.build.emit, self.module.types
        byte, boolean, operand = self.byte, self.boolean, self.operand
        opcode = choose([*MODEL, *ARITHMETIC, op.Select, op.Select, op.CompositeInsert])
        if opcode in ARITHMETIC or opcode in COMPARISONS:
            return emit(opcode, byte if opcode in ARITHMETIC else boolean, self.two(byte))
        if opcode in BY_CONSTANTS:
            amount = self.module.constants.number(byte, choose(range(1, WIDTH)))
            return emit(opcode, byte, [operand(byte), amount])
        if opcode in LOGIC or opcode == op.LogicalNot:
            return emit(opcode, boolean, self.two(boolean)[: 2 if opcode in LOGIC else 1])
        if opcode == op.Select:
            type = choose([byte, byte, boolean])
            return emit(opcode, type, [operand(boolean), *self.two(type)])
        if opcode in (op.UConvert, op.Bitcast):
            other = types.u32 if opcode == op.UConvert else types.integer(WIDTH, True)
            return emit(opcode, byte, [emit(opcode, other, [operand(byte)])])
        return self.lane() if opcode == op.CompositeInsert else emit(opcode, byte, [operand(byte)])

    def two(self, type):
        return [self.operand(type), self.operand(type)]

    def lane(self):
        """One of a vector that is made, changed and shuffled."""
        emit, below, type = (
            self.build.emit,
            self.random.randrange,
            self.module.types.vector(self.byte, 2),
        )
        first = emit(op.CompositeConstruct, type, self.two(self.byte))
        vectors = [first, emit(op.Not, type, [first])]
        for _ in range(below(4)):
            some = self.random.choices(vectors, k=2)
            if below(2):
                vectors.append(emit(op.VectorShuffle, type, some, (below(4), below(4))))
            else:
                args = [self.operand(self.byte), some[0]]
                vectors.append(emit(op.CompositeInsert, type, args, (below(2),)))
        return emit(op.CompositeExtract, self.byte, [vectors[-1]], (below(2),))

    def run(self, *arguments):
        known = {each: [x] for each, x in zip(self.function.parameters, arguments, strict=True)}

        def lanes(value):
            if value.op == op.ConstantComposite:
                return [lanes(each)[0] for each in value.args]
            return known.get(value) or list(value.literals or [value.op == op.ConstantTrue])

        (block,) = self.function.blocks
        for inst in block.body:
            args = [lanes(arg) for arg in inst.args]
            pool = [lane for arg in args for lane in arg]
            if inst.op == op.CompositeInsert:
                result = [pool[0] if at in inst.literals else x for at, x in enumerate(args[1])]
            elif inst.op in MODEL:
                result = map(MODEL[inst.op], *args)
            else:
                result = [pool[at] for at in inst.literals] or pool
            known[inst] = [int(each) % (1 << inst.type.scalar.width) for each in result]
        return [lanes(arg) for arg in block.terminator.args]


@pytest.mark.parametrize("part", range(2))
def test_values_are_kept(part, long_run):
    before = after = 0
    for seed in range(part, 20_000 if long_run else 300, 2):
        program = Program(seed)
        inputs = [(0, 255), (255, 1), *[program.random.choices(range(256), k=2) for _ in range(4)]]
        expected = [program.run(*each) for each in inputs]
        before += len(program.function.instructions())
        simplify(program.module, [program.function])
        after += len(program.function.instructions())
        assert [program.run(*each) for each in inputs] == expected, f"seed {seed}"
    assert after < 0.6 * before
