"""Changes to the lines and tokens of LLVM IR or of SPIR-V assembly."""

import re

TOKEN = re.compile(rb'"[^"\n]*"|[%@!#$]?[-\w.]+|\s+|.', re.DOTALL)
NUMBERS = [0, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 64, 65, 128, 255, 1000, 65536, -1, -2]
NUMBERS += [2**20, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**40, 2**62, 2**63, -(2**63), 2**64, 10**30]
# Words that can often stand for one another, where no input may show that.
KINDRED = [
    b"add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    b"fadd fsub fmul fdiv frem",
    b"zext sext trunc bitcast fptoui fptosi uitofp sitofp fpext fptrunc ptrtoint inttoptr",
    b"eq ne ugt uge ult ule sgt sge slt sle",
    b"oeq one ogt olt ord uno une true false",
    b"float double half bfloat fp128 ptr void label metadata token",
    b"undef poison null zeroinitializer none true false",
    b"private internal external weak linkonce_odr common appending available_externally",
    b"spir_kernel spir_func fastcc",
    b"OpIAdd OpISub OpIMul OpUDiv OpSDiv OpUMod OpSRem OpSMod OpShiftLeftLogical OpBitwiseAnd",
    b"OpFAdd OpFSub OpFMul OpFDiv OpFRem OpFMod",
    b"OpIEqual OpINotEqual OpSLessThan OpULessThan OpSGreaterThan OpUGreaterThanEqual",
    b"OpReturn OpKill OpUnreachable",
    b"unordered monotonic acquire release acq_rel seq_cst",
]
KIN = {word: words.split() for words in KINDRED for word in words.split()}


def _sort(token):
    """Tokens of one sort are likely to fit in each other's place."""
    if token[:1] in b'%@!#$"':
        return token[:1] + (b"T" if re.match(rb"%(_|v\d|u?int$|float$|bool$)", token) else b"")
    if re.fullmatch(rb"i\d+", token):
        return b"i"
    if token.startswith(b"Op"):
        return b"Op"
    return b"0" if re.match(rb"-?\d", token) else b"A" if token[:1].isupper() else b"a"


class Text:
    @classmethod
    def of_all(cls, inputs):
        texts = [cls(data) for data in inputs]
        lines = [line for text in texts for line in text.lines]
        # What follows a token somewhere is likely to fit after it anywhere.
        followers = {}
        for line in lines:
            words = [b"", *(token for token in line if token.strip())]
            for before, token in zip(words, words[1:], strict=False):
                followers.setdefault((_sort(before), before[:12], _sort(token)), {})[token] = None
        followers = {key: list(tokens) for key, tokens in followers.items()}
        for text in texts:
            text.foreign_lines, text.followers = lines, followers
        return texts

    def __init__(self, data):
        self.lines = [TOKEN.findall(line) for line in data.splitlines() if line.strip()]
        self.sorts = {}
        self.weighted_lines = []
        for number, line in enumerate(self.lines):
            is_dull = line[0] in (b";", b"attributes", b"OpName", b"source_filename")
            self.weighted_lines += [number] * (1 if is_dull or line[0][:1] == b"!" else 4)
            for token in line:
                self.sorts.setdefault(_sort(token), []).append(token)
        # In assembly, the ids that could stand for each id: those defined with the same type.
        self.alike = {}
        groups = {}
        for line in self.lines:
            if len(line) > 6 and line[4].startswith(b"Op"):
                self.alike[line[0]] = groups.setdefault(line[6], [])
                self.alike[line[0]].append(line[0])
        self.joined = [b"".join(line) for line in self.lines]

    def mutant(self, dice, changes):
        lines = list(self.joined)
        for _ in range(changes):
            at = dice.choice(self.weighted_lines)
            other = dice.choice(self.weighted_lines)
            match dice.randrange(20):
                case 0:
                    lines[at] = b""
                case 1:
                    lines[at] += b"\n" + lines[other]
                case 2:
                    lines[at], lines[other] = lines[other], lines[at]
                case 3:
                    lines[at - 1], lines[at] = lines[at], lines[at - 1]
                case 4:
                    lines[at] += b"\n" + b"".join(dice.choice(self.foreign_lines))
                case 5 | 6 | 7:
                    lines = self._replace_everywhere(lines, self.lines[at], dice)
                case _:
                    lines[at] = self._changed(self.lines[at], dice)
        return b"\n".join(lines) + b"\n"

    def _position(self, line, dice):
        words = [at for at, token in enumerate(line) if token[-1:].isalnum() or len(token) > 1]
        words = [at for at in words if line[at].strip()]
        if dice.random() < 0.5:  # The last operands are the likeliest to bear a change.
            words = words[-2:]
        return dice.choice(words) if words and dice.random() < 0.95 else dice.randrange(len(line))

    def _replace_everywhere(self, lines, line, dice):
        """A type or a name that changes in all its places leaves the module consistent."""
        at = self._position(line, dice)
        new = self._replacement(line, at, dice)
        pattern = rb"(?<![\w.%@!#])" + re.escape(line[at]) + rb"(?![\w.])"
        old = line[at]
        return [re.sub(pattern, lambda _: new, each) if old in each else each for each in lines]

    def _changed(self, line, dice):
        line = list(line)
        at = self._position(line, dice)
        match dice.randrange(12):
            case 0:
                del line[at]
            case 1:
                line.insert(at, dice.choice(dice.choice(self.foreign_lines)) + b" ")
            case _:
                line[at] = self._replacement(line, at, dice)
        return b"".join(line)

    def _replacement(self, line, at, dice):
        token = line[at]
        sort = _sort(token)
        luck = dice.random()
        if token in self.alike and at and luck < 0.7:
            return dice.choice(self.alike[token])
        if sort == b"0" and luck < 0.9:
            return b"%d" % dice.choice(NUMBERS)
        if sort == b"i" and luck < 0.9:
            return b"i%d" % dice.choice(NUMBERS[:21])
        if token in KIN and luck < 0.7:
            return dice.choice(KIN[token])
        if sort == b"@" and len(token) > 3 and luck < 0.4:  # Near the name of a builtin.
            cut = dice.randrange(1, len(token))
            letter = dice.choice([b"", *re.findall(rb".", b"ijlmfdchvPS_234.")])
            return token[:cut] + letter + token[cut + 1 :]
        if sort[:1] in b"%!#" and luck < 0.9:
            return dice.choice(self.sorts[sort])
        before = next((each for each in reversed(line[:at]) if each.strip()), b"")
        if luck < 0.95:
            return dice.choice(self.followers.get((_sort(before), before[:12], sort), [b""]))
        return dice.choice(dice.choice(self.foreign_lines))
