"""Parses constants and metadata, and the operations that constants share with instructions."""

from __future__ import annotations

from spirula.grammar import op
from spirula.input.limits import MAX_CONSTANT_NESTING
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.constants import ConstantMaker
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.operations import Operations, fraction_width
from spirula.llvm.read.symbols import Symbols
from spirula.llvm.read.text import lexer as token
from spirula.llvm.read.text.floats import parse_float
from spirula.llvm.read.text.lexer import Lexer
from spirula.llvm.read.text.types import NUMBER_WORDS, TypeParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# An operation's code is its group, plus its number in `vocabulary` where the group has several.
INTEGER_OPERATOR: Final = 0x100
FLOAT_OPERATOR: Final = 0x200
CAST: Final = 0x300
ADDRESS: Final = 0x400
_INTEGER_COMPARISON: Final = 0x401
_FLOAT_COMPARISON: Final = 0x402
_SELECT: Final = 0x403
_NEGATE: Final = 0x404
_EXTRACT_ELEMENT: Final = 0x405
_INSERT_ELEMENT: Final = 0x406
_SHUFFLE: Final = 0x407
_EXTRACT_VALUE: Final = 0x408
_INSERT_VALUE: Final = 0x409


def _numbered(words: tuple[str, ...], first: int) -> dict[str, int]:
    return {word: first + position for position, word in enumerate(words) if word}


_OPERATIONS: Final = {
    **_numbered(llvm.INTEGER_OPERATORS, INTEGER_OPERATOR),
    **_numbered(llvm.FLOAT_OPERATORS, FLOAT_OPERATOR),
    **_numbered(llvm.CASTS, CAST),
    "getelementptr": ADDRESS,
    "icmp": _INTEGER_COMPARISON,
    "fcmp": _FLOAT_COMPARISON,
    "select": _SELECT,
    "fneg": _NEGATE,
    "extractelement": _EXTRACT_ELEMENT,
    "insertelement": _INSERT_ELEMENT,
    "shufflevector": _SHUFFLE,
    "extractvalue": _EXTRACT_VALUE,
    "insertvalue": _INSERT_VALUE,
}
_INTEGER_PREDICATES: Final = _numbered(llvm.INTEGER_PREDICATES, llvm.FIRST_INTEGER_PREDICATE)
_FLOAT_PREDICATES: Final = _numbered(llvm.FLOAT_PREDICATES, 0)
# fmt: off
_FLAGS: Final = {
    "nuw": llvm.NUW, "nsw": llvm.NSW, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16,
    "contract": llvm.CONTRACT, "afn": 64, "reassoc": llvm.REASSOC, "fast": llvm.FAST,
    # These promise things that SPIR-V cannot say.
    "exact": 0, "disjoint": 0, "nneg": 0, "samesign": 0,
}
CONSTANT_WORDS: Final = frozenset([
    "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "c", "splat",
    *llvm.REFUSED_CONSTANTS, *_OPERATIONS,
])
# fmt: on


class ValueParser:
    def __init__(self, lexer: Lexer, symbols: Symbols, types: TypeParser) -> None:
        self.lexer = lexer
        self.symbols = symbols
        self.types = types
        self.constants = ConstantMaker(symbols.types)
        self.globals: dict[str | int, Inst] = {}
        # Where each alias has its aliasee, and each numbered metadata node its definition.
        self.aliasees: dict[str | int, int] = {}
        self.node_definitions: dict[str | int, int] = {}
        self._nodes: dict[str | int, Node] = {}
        self._depth: i64 = 0
        for spelling, code in _OPERATIONS.items():
            lexer.word_for(spelling.encode()).operation = code
        for spelling, flag in _FLAGS.items():
            lexer.word_for(spelling.encode()).flag = flag

    def local(self, type: Type) -> Inst:
        """The value that the current token names, for a subclass that parses function bodies."""
        raise self.lexer.error("a constant cannot use a local value")

    def typed_value(self) -> Inst:
        return self.value(self.types.parse())

    def value(self, type: Type) -> Inst:
        lexer = self.lexer
        source_pos = lexer.source_pos
        if lexer.kind == token.LOCAL and self._depth == 0:
            value = self.local(type)
            lexer.advance()
        elif lexer.kind == token.INTEGER and type.op != op.TypeVector:
            self.constants.source_pos = source_pos
            value = self.constants.integer(type, lexer.number)
            lexer.advance()
        else:
            self._descend()
            value = self._constant(type)
            self._depth -= 1
        if value.type is not type:
            spell = self.symbols.types.spell
            message = f"this value has the type '{spell(value.type)}', not '{spell(type)}'"
            raise lexer.source.invalid(source_pos, message)
        return value

    def lone_constant(self, type: Type) -> Inst:
        """For a caller that goes on parsing after an error."""
        try:
            return self.value(type)
        finally:
            self._depth = 0

    def recover(self) -> None:
        """Forget what a refusal has left unfinished."""
        self._depth = 0
        self.types.recover()

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_CONSTANT_NESTING:
            message = f"a constant is nested more than {MAX_CONSTANT_NESTING} deep"
            raise self.lexer.source.unsupported(self.lexer.source_pos, message, "simplify it")

    def global_value(self) -> Inst:
        lexer = self.lexer
        key = lexer.key
        value = self.globals.get(key)
        if value is None:
            if key not in self.aliasees:
                raise lexer.error(f"'@{key}' is not defined")
            value = self.aliasee(key)
        lexer.advance()
        return value

    def aliasee(self, key: str | int) -> Inst:
        lexer = self.lexer
        resume = lexer.start
        lexer.seek(self.aliasees[key])
        self._descend()
        # An expression is written without its type here.
        is_expression = lexer.word.operation != 0
        value = self.globals[key] = self._expression() if is_expression else self.typed_value()
        self._depth -= 1
        lexer.seek(resume)
        return value

    def _constant(self, type: Type) -> Inst:
        lexer = self.lexer
        self.constants.source_pos = lexer.source_pos
        if lexer.kind == token.GLOBAL:
            return self.global_value()
        if lexer.kind == token.WORD and lexer.text.startswith(NUMBER_WORDS):
            return self._real(type) if lexer.text[0] == "f" else self._hexadecimal(type)
        if lexer.kind == token.WORD:
            return self._expression() if lexer.word.operation else self._keyword(type)
        if lexer.kind == token.REAL:
            return self._real(type)
        if lexer.kind in (token.OPEN_BRACKET, token.OPEN_BRACE, token.LESS):
            return self._aggregate(type)
        raise lexer.expected("a constant" if lexer.kind == token.LOCAL else "a value")

    def _keyword(self, type: Type) -> Inst:
        lexer = self.lexer
        constants = self.constants
        word = lexer.text
        if word in llvm.REFUSED_CONSTANTS:
            what, help = llvm.REFUSED_CONSTANTS[word]
            raise constants.unsupported(what, help)
        if word not in CONSTANT_WORDS or (word == "null" and type.scalar.width):
            raise lexer.expected(f"a value of type '{self.symbols.types.spell(type)}'")
        lexer.advance()
        if word == "true" or word == "false":
            return constants.integer(constants.types.boolean, 1 if word == "true" else 0)
        if word == "undef" or word == "poison":
            return constants.undefined(type)
        if word == "c":
            data = lexer.take_bytes()
            return constants.numbers(
                constants.types.array(constants.types.u8, len(data)), list(data)
            )
        if word == "splat":
            lexer.expect(token.OPEN_PAREN)
            lane = self.typed_value()
            lexer.expect(token.CLOSE_PAREN)
            return constants.aggregate(type, [lane] * type.lanes)
        return constants.zero(type)

    def _real(self, type: Type) -> Inst:
        lexer = self.lexer
        text = lexer.spelling()
        if text.endswith("nan") and text[1] != "q":
            lexer.advance()
            lexer.expect(token.OPEN_PAREN)
            text += f"({lexer.spelling()})"
            lexer.advance()
            if lexer.kind != token.CLOSE_PAREN:
                raise lexer.expected("')'")
        try:
            if text.startswith(("0xH", "0xR")) and len(text) <= 7 and type.width == 16:
                value = self.constants.real(type, int(text[3:], 16))
            elif text.startswith("0x") and len(text) <= 18 and "." not in text:
                value = self.constants.from_double(type, int(text, 16))
            elif type.op == op.TypeFloat:
                value = self.constants.real(
                    type, parse_float(text, type.width, fraction_width(type))
                )
            else:
                value = self.constants.real(type, 0)
        except ValueError:
            raise lexer.expected(f"a number of type '{self.symbols.types.spell(type)}'") from None
        lexer.advance()
        return value

    def _hexadecimal(self, type: Type) -> Inst:
        """`u0xFF` is 255. `s0xFF` is -1, since its highest bit that is set is its sign."""
        lexer = self.lexer
        try:
            number = int(lexer.text[1:], 16)
        except ValueError:
            raise lexer.expected("a hexadecimal number") from None
        if number and lexer.text[0] == "s":
            number -= 1 << number.bit_length()
        lexer.advance()
        return self.constants.integer(type, number)

    def _aggregate(self, type: Type) -> Inst:
        lexer = self.lexer
        source_pos = lexer.source_pos
        closer = lexer.kind + 2
        lexer.advance()
        is_packed = closer == token.GREATER and lexer.accept(token.OPEN_BRACE)
        if is_packed:
            closer = token.CLOSE_BRACE
        parts: list[Inst] = []
        while lexer.kind != closer and (not parts or lexer.accept(token.COMMA)):
            parts.append(self.value(self.types.parse()))
        lexer.expect(closer)
        if is_packed:
            lexer.expect(token.GREATER)
        self.constants.source_pos = source_pos
        if type.op == op.TypeArray and not parts and type.count == 0:
            return self.constants.undefined(type)  # As LLVM reads `[]`.
        return self.constants.aggregate(type, parts)

    def _expression(self) -> Inst:
        source_pos = self.lexer.source_pos
        code = self.lexer.word.operation
        self.lexer.advance()
        value = self.operation(self.constants, code, source_pos)
        self.lexer.expect(token.CLOSE_PAREN)
        return value

    def flags(self) -> i64:
        lexer = self.lexer
        flags: i64 = 0
        while lexer.word.flag >= 0:
            flags |= lexer.word.flag
            lexer.advance()
        return flags

    def more(self) -> bool:
        """Pass a comma, and tell whether an operand follows it rather than an attachment."""
        return self.lexer.accept(token.COMMA) and self.lexer.kind != token.METADATA_NAME

    def next_value(self) -> Inst:
        self.lexer.expect(token.COMMA)
        return self.typed_value()

    def operation(self, maker: Operations, code: i64, source_pos: i64) -> Inst:
        """What follows an operation's word, but for the closing parenthesis of an expression."""
        lexer = self.lexer
        if code == ADDRESS:
            return self._address(maker, source_pos)
        flags = self.flags()
        is_comparison = code in (_INTEGER_COMPARISON, _FLOAT_COMPARISON)
        predicate = self._predicate(code) if is_comparison else 0
        is_expression = maker is self.constants
        if is_expression:
            lexer.expect(token.OPEN_PAREN)
            flags = 0
        first = self.typed_value()
        if code < CAST or is_comparison:
            lexer.expect(token.COMMA)
            second = self.typed_value() if is_expression else self.value(first.type)
            maker.source_pos = source_pos
            if is_comparison:
                return maker.comparison(predicate, first, second, flags)
            if (first.type.scalar.op == op.TypeFloat) != (code >= FLOAT_OPERATOR):
                raise maker.wrong_type(
                    "floats" if code >= FLOAT_OPERATOR else "integers", first.type
                )
            return maker.arithmetic(code & 0xFF, first, second, flags)
        if code < ADDRESS:
            lexer.expect_word("to")
            type = self.types.parse()
            maker.source_pos = source_pos
            return maker.convert(code & 0xFF, first, type)
        if code == _NEGATE:
            maker.source_pos = source_pos
            return maker.negate(first, flags)
        return self._rearrangement(maker, code, first, source_pos)

    def _predicate(self, code: i64) -> i64:
        known = _INTEGER_PREDICATES if code == _INTEGER_COMPARISON else _FLOAT_PREDICATES
        predicate = known.get(self.lexer.text)
        if predicate is None:
            raise self.lexer.expected("a comparison such as 'ult'")
        self.lexer.advance()
        return predicate

    def _rearrangement(self, maker: Operations, code: i64, first: Inst, source_pos: i64) -> Inst:
        second = first if code == _EXTRACT_VALUE else self.next_value()
        third = self.next_value() if code in (_SELECT, _INSERT_ELEMENT, _SHUFFLE) else second
        maker.source_pos = source_pos
        if code == _SELECT:
            return maker.choose(first, second, third)
        if code == _EXTRACT_ELEMENT:
            return maker.extract_element(first, second)
        if code == _INSERT_ELEMENT:
            return maker.insert_element(first, second, third)
        if code == _SHUFFLE:
            return maker.shuffle(first, second, third)
        indices: list[int] = []
        while self.more():
            indices.append(self.lexer.take_count())
        if code == _EXTRACT_VALUE:
            return maker.extract_value(first, indices)
        return maker.insert_value(first, second, indices)

    def _address(self, maker: Operations, source_pos: i64) -> Inst:
        lexer = self.lexer
        flags: i64 = 0
        while lexer.text in ("inbounds", "nuw", "nusw"):
            if lexer.text == "inbounds":
                flags = llvm.INBOUNDS
            lexer.advance()
        if maker is self.constants:
            if lexer.accept_word("inrange") and lexer.kind == token.OPEN_PAREN:
                lexer.skip_group()
            lexer.expect(token.OPEN_PAREN)
        type = self.types.parse()
        operands = [maker.types.operand(type)]
        while self.more():
            lexer.accept_word("inrange")
            operands.append(self.typed_value())
        maker.source_pos = source_pos
        return maker.address(type, operands, flags)

    # Metadata

    def node(self) -> Node:
        """A reference to a node, or one written in place. Neither is decoded yet."""
        lexer = self.lexer
        if lexer.kind != token.METADATA_NUMBER:
            node: Node = TextNode(self, lexer.start)
            self.skip_node()
            return node
        key = lexer.key
        if key not in self._nodes:
            if key not in self.node_definitions:
                raise lexer.error(f"the metadata '!{key}' is not defined")
            self._nodes[key] = TextNode(self, self.node_definitions[key])
        lexer.advance()
        return self._nodes[key]

    def skip_node(self) -> None:
        lexer = self.lexer
        if lexer.accept(token.METADATA_NUMBER):
            return
        lexer.accept_word("distinct")
        opener = token.OPEN_BRACE if lexer.kind == token.BANG else token.OPEN_PAREN
        if (
            not (lexer.accept(token.BANG) or lexer.accept(token.METADATA_NAME))
            or lexer.kind != opener
        ):
            raise lexer.expected("a metadata node")
        lexer.skip_group()

    def metadata_string(self) -> str | None:
        """Take a string such as `!"text"`, if one stands here."""
        lexer = self.lexer
        start = lexer.start
        if lexer.accept(token.BANG):
            if lexer.kind == token.STRING:
                return lexer.take_string()
            lexer.seek(start)
        return None

    def at_node(self) -> bool:
        kind = self.lexer.kind
        return kind in (token.METADATA_NUMBER, token.METADATA_NAME, token.BANG)

    def node_operands(self, position: int) -> list[Node | Inst | str | None]:
        lexer = self.lexer
        resume = lexer.start
        lexer.seek(position)
        lexer.accept_word("distinct")
        operands: list[Node | Inst | str | None] = []
        if lexer.kind != token.METADATA_NAME:
            lexer.expect(token.BANG)
            lexer.expect(token.OPEN_BRACE)
            self._descend()
            while lexer.kind != token.CLOSE_BRACE and (not operands or lexer.accept(token.COMMA)):
                operands.append(self._node_operand())
            self._depth -= 1
            lexer.expect(token.CLOSE_BRACE)
        lexer.seek(resume)
        return operands

    def _node_operand(self) -> Node | Inst | str | None:
        if self.lexer.accept_word("null"):
            return None
        string = self.metadata_string()
        if string is not None:
            return string
        return self.node() if self.at_node() else self.typed_value()


class TextNode(Node):
    def __init__(self, parser: ValueParser, position: int) -> None:
        super().__init__()
        self._parser = parser
        self.position = position

    def decode(self) -> list[Node | Inst | str | None]:
        return self._parser.node_operands(self.position)
