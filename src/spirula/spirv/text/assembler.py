"""SPIR-V assembly to words, as `spirv-as --preserve-numeric-ids` does it."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.input.source import Source
from spirula.ir.values import pack_string
from spirula.spirv.binary import MAGIC, MAX_INSTRUCTION_WORDS, literal_words, to_bytes
from spirula.spirv.shapes import Expected, Shape
from spirula.spirv.text.lowest_version import LowestVersion
from spirula.spirv.text.notation import Notation, Vocabulary, names_an_instruction
from spirula.spirv.text.numbers import NumberType
from spirula.spirv.text.tokens import Tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_ID_CHARACTERS: Final = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"


def assemble(source: Source) -> bytes:
    return to_bytes(Assembler(source).assemble())


class Assembler:
    def __init__(self, source: Source) -> None:
        # Where each instruction starts in the text.
        self.positions: list[int] = []
        self._source = source
        tokens = Tokens(source)
        self._tokens = tokens.texts
        self._token_positions = tokens.positions
        self._at: i64 = 0
        self._notation = Notation()
        self._lowest = LowestVersion(self._notation.value_types)
        self._ids = _numeric_ids(tokens.texts)
        self._reserved = set(self._ids.values())
        self._last_named_id: i64 = 0

    def assemble(self) -> list[int]:
        words = [MAGIC, 0, 0, 0, 0]
        while self._at < len(self._tokens):
            self.positions.append(self._token_positions[self._at])
            words.extend(self._instruction())
        words[1] = _stated_version(self._source.data) or self._lowest.version
        words[3] = max([0, *self._ids.values()]) + 1
        return words

    def spellings(self) -> dict[int, str]:
        """The name that the text has for each id."""
        return {id: token[1:] for token, id in self._ids.items()}

    def _invalid(self, token: i64, message: str) -> InvalidInput:
        source_pos = self._token_positions[min(token, len(self._tokens) - 1)]
        return self._source.invalid(source_pos, message)

    def _expected(self, what: str) -> InvalidInput:
        """The refusal of the token just taken."""
        found = self._tokens[self._at - 1]
        found = "a string" if found.startswith('"') else f"'{found[:60]}'"
        return self._invalid(self._at - 1, f"expected {what}, not {found}")

    def _take(self) -> str:
        if self._at == len(self._tokens):
            raise self._invalid(self._at, "the text ends inside an instruction")
        self._at += 1
        return self._tokens[self._at - 1]

    def _has_operand(self) -> bool:
        """Whether a token follows that does not start an instruction."""
        at = self._at
        if at == len(self._tokens):
            return False
        token = self._tokens[at]
        if token.startswith("%"):
            return at + 1 == len(self._tokens) or self._tokens[at + 1] != "="
        return not (token.startswith("Op") and token[2:3].isupper())

    def _instruction(self) -> list[int]:
        first = self._at
        token = self._take()
        if token.startswith("!"):
            words = [self._number(token[1:], self._notation.plain)[0]]
            self._raw_operands(words, -1, -1)
            return words
        result: i64 = -1
        if token.startswith("%"):
            result = first
            if self._take() != "=":
                raise self._invalid(first, f"'{token}' is one operand too many, or lacks its '='")
            token = self._take()
        opcode = self._opcode(token)
        shape = self._notation.shape(opcode)
        if shape.has_result != (result >= 0):
            fault = "needs a result id, as in '%name = ...'" if result < 0 else "has no result"
            raise self._invalid(first, f"{token} {fault}")
        words = [opcode]
        if self._operands(opcode, shape, words, result):
            self._lowest.see(opcode, words)
        self._notation.record(opcode, words)
        if len(words) > MAX_INSTRUCTION_WORDS:
            raise self._invalid(first, f"{token} is longer than {MAX_INSTRUCTION_WORDS} words")
        words[0] |= len(words) << 16
        return words

    def _opcode(self, token: str) -> i64:
        opcode = _look_up(self._notation.opcodes, "", token[2:]) if token.startswith("Op") else None
        if opcode is None:
            raise self._expected("an instruction")
        self._lowest.use(INSTRUCTIONS[opcode])
        return opcode

    def _operands(self, opcode: i64, shape: Shape, words: list[int], result: i64) -> bool:
        """Add the operands to `words`. False if a raw word put an end to following the grammar."""
        name = self._at - 1
        if shape.has_type:
            if self._has_operand() and self._tokens[self._at].startswith("!"):
                self._raw_operands(words, result, 2)
                return False
            words.append(self._id(self._take()))
        if result >= 0:
            words.append(self._result_id(result))
        expected = Expected(shape.kinds)
        while self._has_operand():
            kind = expected.take()
            if not kind:
                break
            if self._tokens[self._at].startswith("!"):
                self._raw_operands(words, -1, -1)
                return False
            self._operand(opcode, kind, words, expected)
        if expected.missing():
            message = f"{self._tokens[name]} lacks an operand of kind {expected.missing()}"
            raise self._invalid(name, message)
        return True

    def _operand(self, opcode: i64, kind: str, words: list[int], expected: Expected) -> None:
        token = self._take()
        if kind.startswith("Id"):
            words.append(self._id(token))
        elif kind == "LiteralString":
            words.extend(self._string(token))
        elif names_an_instruction(kind):
            self._wrapped_instruction(kind, token, words, expected)
        elif kind.startswith("Literal"):
            type = self._notation.literal_type(opcode, kind, words)
            if type is None:
                message = "the type of this number is not a scalar type that is defined by now"
                raise self._invalid(self._at - 1, message)
            words.extend(self._number(token, type))
        else:
            self._enumerant(kind, token, words, expected)

    def _wrapped_instruction(
        self, kind: str, token: str, words: list[int], expected: Expected
    ) -> None:
        vocabulary = self._notation.vocabulary(kind, words)
        is_extended = kind == "LiteralExtInstInteger"
        number = _look_up(vocabulary, kind if is_extended else "", token)
        row = None if number is None else vocabulary.row(number)
        if number is not None and row is not None:
            words.append(number)
            expected.replace(row)
        elif is_extended and token.isdigit():
            words.extend(self._number(token, self._notation.plain))
        else:
            raise self._expected("an instruction of that set" if is_extended else "an opcode")

    def _enumerant(self, kind: str, token: str, words: list[int], expected: Expected) -> None:
        vocabulary = self._notation.vocabulary(kind, words)
        value = 0
        for name in token.split("|") if vocabulary.is_mask else [token]:
            found = _look_up(vocabulary, kind, name)
            if found is None:
                raise self._expected(f"a known {kind}")
            value |= found
        words.append(value)
        rows = vocabulary.rows_of(value) or []
        expected.add_parameters(rows)
        for row in rows:
            self._lowest.use(row)

    def _raw_operands(self, words: list[int], result: i64, result_position: i64) -> None:
        """After a raw word, each token's own form tells its kind."""
        while self._has_operand():
            token = self._take()
            if token.startswith("%"):
                words.append(self._id(token))
            elif token.startswith('"'):
                words.extend(self._string(token))
            elif token.startswith("!"):
                words.extend(self._number(token[1:], self._notation.plain))
            elif "." in token:
                words.extend(self._number(token, self._notation.single))
            else:
                words.extend(self._number(token, NumberType(32, token.startswith("-"))))
            if len(words) == result_position:
                words.append(self._result_id(result))

    def _result_id(self, position: i64) -> int:
        resume = self._at
        self._at = position
        id = self._id(self._take())
        self._at = resume
        return id

    def _id(self, token: str) -> int:
        id = self._ids.get(token)
        if id is not None:
            return id
        if not token.startswith("%") or len(token) == 1 or token[1:].strip(_ID_CHARACTERS):
            raise self._expected("an id, which is '%' and then letters, digits or '_'")
        self._last_named_id += 1
        while self._last_named_id in self._reserved:
            self._last_named_id += 1
        self._ids[token] = self._last_named_id
        return self._last_named_id

    def _string(self, token: str) -> tuple[int, ...]:
        if not token.startswith('"') or "\0" in token:
            raise self._expected("a string in quotes, with no NUL in it")
        return pack_string(token[1:].encode("latin-1").decode("utf-8", "surrogateescape"))

    def _number(self, token: str, type: NumberType) -> tuple[int, ...]:
        try:
            return literal_words(type.parse(token), type.width, type.signed)
        except ValueError:
            kind = "signed integer" if type.signed else "unsigned integer"
            kind = "float" if type.exponent_bits else kind
            raise self._expected(f"a number that fits a {type.width}-bit {kind}") from None


def _numeric_ids(tokens: list[str]) -> dict[str, int]:
    ids = {}
    for token in tokens:
        if token.startswith("%") and token not in ids:
            digits = token[1:]
            is_number = digits.isascii() and digits.isdigit() and not digits.startswith("0")
            if is_number and len(digits) <= 10 and int(digits) < 0xFFFFFFFF:
                ids[token] = int(digits)
    return ids


def _look_up(vocabulary: Vocabulary, kind: str, name: str) -> int | None:
    """The value of a name or of an alias. Opcodes have no `kind`."""
    value = vocabulary.value(name)
    if value is not None:
        return value
    from spirula.grammar.aliases import ENUMERANT_ALIASES, INSTRUCTION_ALIASES

    return ENUMERANT_ALIASES.get((kind, name)) if kind else INSTRUCTION_ALIASES.get(name)


def _stated_version(text: bytes) -> int:
    """From `; Version: 1.3` among the comments that open the text, as spirv-dis writes it; or 0."""
    for line in text[:4096].split(b"\n"):
        parts = line.replace(b";", b"; ", 1).split()
        if parts and parts[0] != b";":
            break
        if len(parts) == 3 and parts[1] == b"Version:":
            major, _, minor = parts[2].partition(b".")
            if major == b"1" and len(minor) == 1 and minor.isdigit():
                return 0x10000 | int(minor) << 8
    return 0
