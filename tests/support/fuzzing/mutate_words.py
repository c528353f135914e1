"""Changes to the instructions, opcodes, ids and numbers of a SPIR-V binary."""

from array import array

from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS

NUMBERS = [0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 32, 33, 64, 255, 0xFFFF, 0x10000, 0x3FFFFF]
NUMBERS += [0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
OPCODES = [opcode for opcode in INSTRUCTIONS if opcode <= 0xFFFF]
SHARE_OF_LIKELY_CHANGES = 0.6
# Instructions whose operands are mostly numbers.
NUMERIC = (
    op.Constant,
    op.SpecConstant,
    op.TypeInt,
    op.TypeImage,
    op.Decorate,
    op.MemberDecorate,
    op.ExecutionMode,
    op.CompositeExtract,
    op.VectorShuffle,
)


class Words:
    @classmethod
    def of_all(cls, inputs):
        modules = [cls(data) for data in inputs]
        everything = [each for module in modules for each in module.instructions[1:]]
        for module in modules:
            module.foreign = everything
        return modules

    def __init__(self, data):
        words = array("I", data).tolist()
        self.bound = words[3]
        # The header counts as one, and a word count is set when the mutant is written.
        self.instructions = [words[:5]]
        at = 5
        while at < len(words):
            self.instructions.append([words[at] & 0xFFFF, *words[at + 1 : at + (words[at] >> 16)]])
            at += words[at] >> 16
        self.encoded = [array("I", words[:5]).tobytes(), *map(_encode, self.instructions[1:])]
        # The ids that could stand for each id: values of its type, or types of its opcode.
        self.alike = {}
        groups = {}
        for opcode, *operands in self.instructions[1:]:
            kinds = INSTRUCTIONS[opcode][1].split()
            if "IdResult" in kinds:
                at = kinds.index("IdResult")
                group = groups.setdefault(operands[0] if at else -opcode, [])
                group.append(operands[at])
                self.alike[operands[at]] = group
        # Names and strings (opcodes to 7) take much room, and mean little.
        self.weighted = [
            at
            for at, each in enumerate(self.instructions[1:], 1)
            for _ in range(1 if each[0] <= 7 else 4)
        ]

    def mutant(self, dice, changes):
        pieces = list(self.encoded)
        for _ in range(changes):
            at, other = dice.choice(self.weighted), dice.choice(self.weighted)
            match dice.randrange(40):
                case 0 | 1 | 2:
                    pieces[at] = b""
                case 3:
                    pieces[at] += pieces[other]
                case 4:
                    pieces[at], pieces[other] = pieces[at] + pieces[other], b""
                case 5 | 6:
                    pieces[at - 1], pieces[at] = pieces[at], pieces[at - 1]
                case 7 | 8:
                    pieces[at] += _encode(dice.choice(self.foreign))
                case 10 | 11:
                    pieces[at] = _encode(self._other_instruction(self.instructions[at], dice))
                case 9:
                    pieces[0] = self._header(dice)
                case _:
                    pieces[at] = _encode(self._changed(list(self.instructions[at]), dice))
        return b"".join(pieces)

    def _header(self, dice):
        header = list(self.instructions[0])
        if dice.random() < 0.7:
            header[1] = 0x10000 | dice.randrange(8) << 8
        else:
            header[dice.randrange(1, 5)] = dice.choice(NUMBERS)
        return array("I", header).tobytes()

    def _changed(self, words, dice):
        at = dice.randrange(1, len(words)) if len(words) > 1 else 0
        if at and dice.random() < SHARE_OF_LIKELY_CHANGES:
            return self._likely_valid(words, dice)
        match dice.randrange(16) if at else 0:
            case 0:
                words[0] = dice.choice([dice.randrange(420), dice.choice(self.foreign)[0]])
            case 1 | 2:
                words[0] = max(0, words[0] + dice.choice([-4, -2, -1, 1, 2, 4]))
            case 3:
                words.pop()
            case 4:
                words.append(dice.choice([dice.randrange(self.bound), 0, 1, 2]))
            case 5 | 6:
                words[at] = dice.choice(NUMBERS)
            case 7:
                words[at] ^= 1 << dice.choice([dice.randrange(8), dice.randrange(32)])
            case 8 | 9 | 10:
                words[at] = (words[at] + dice.choice([-2, -1, 1, 2])) & 0xFFFFFFFF
            case 11 | 12 | 13:
                alike = [each for each in self.instructions if each[0] == words[0]]
                words[at] = dice.choice([each[at] for each in alike if at < len(each)])
            case _:
                words[at] = dice.randrange(self.bound)
        return words

    def _other_instruction(self, old, dice):
        """Any instruction of the grammar, with the old one's result and some of its operands."""
        opcode = dice.choice(OPCODES)
        words = [opcode]
        for position, kind in enumerate(INSTRUCTIONS[opcode][1].split(), 1):
            if kind.startswith("IdResult") and position < len(old):
                words.append(old[position])
            elif kind[-1] not in "?*" or dice.random() < 0.5:
                ids = [*old[3:], dice.randrange(self.bound)]
                words.append(dice.choice(ids) if kind.startswith("Id") else dice.randrange(3))
        return words

    def _likely_valid(self, words, dice):
        """Such a mutant reaches the passes."""
        opcode = words[0]
        kinds = INSTRUCTIONS[opcode][1]
        first = min(1 + kinds.count("IdResult"), len(words) - 1)
        at = dice.randrange(first, len(words))
        if op.ConvertFToU <= opcode <= op.AtomicXor and dice.random() < 0.5:
            words[0] += dice.choice([-2, -1, 1, 2, 4])
        elif opcode == op.ExtInst and dice.random() < 0.5:
            words[4] = dice.randrange(112 if words[4] < 112 else 205)
        elif words[at] in self.alike and opcode not in NUMERIC:
            words[at] = dice.choice(self.alike[words[at]])
        else:
            words[at] = dice.choice([dice.randrange(48), dice.choice(NUMBERS)])
        return words


def _encode(words):
    return array("I", [words[0] | len(words) << 16, *words[1:]]).tobytes()
