"""Parses types, and the attributes that stand around them."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.input.limits import MAX_NESTING
from spirula.ir.values import Type
from spirula.llvm.read.symbols import Attributes
from spirula.llvm.read.text import lexer as token
from spirula.llvm.read.text.lexer import Lexer
from spirula.llvm.read.types import FOREIGN_TYPES, TypeMaker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_PRIMITIVES: Final = frozenset(
    ["void", "half", "bfloat", "float", "double", "label", "metadata", "token", *FOREIGN_TYPES]
)
# How the numbers start that look like words.
NUMBER_WORDS: Final = ("f0x", "u0x", "s0x")


class TypeParser:
    """Named types are parsed on first use, from the positions in `definitions`."""

    def __init__(self, lexer: Lexer, maker: TypeMaker) -> None:
        self._lexer = lexer
        self._maker = maker
        self.definitions: dict[str | int, int] = {}
        self._vectors: dict[bytes, Type] = {}
        self._named: dict[str | int, Type] = {}
        self._unfinished: set[str | int] = set()
        self._refused: dict[str | int, Unsupported] = {}
        self._depth: i64 = 0
        # While this is set, named types are not looked into.
        self._is_skimming = False

    def recover(self) -> None:
        self._unfinished = set()
        self._depth = 0
        self._is_skimming = False

    def starts_type(self, word: str) -> bool:
        return word in _PRIMITIVES or word in ("ptr", "target") or _width(word) >= 0

    def parse(self) -> Type:
        lexer = self._lexer
        if (known := lexer.word.type) is not None:
            type = known
            lexer.advance()
        else:
            type = self._parse_several_tokens()
        while lexer.kind == token.OPEN_PAREN or self._at_pointer_suffix():
            if lexer.kind == token.OPEN_PAREN:
                type = self._parse_function(type)
            else:
                type = self._maker.pointer(self._parse_pointer_suffix())
        return type

    def _parse_several_tokens(self) -> Type:
        """Pointers and vectors are most of these, so each has a short way."""
        lexer = self._lexer
        if lexer.text == "ptr":
            self._maker.source_pos = lexer.source_pos
            space = lexer.take_plain_address_space()
            if space >= 0:
                return self._maker.pointer(space)
            lexer.advance()
            return self._maker.pointer(self.address_space(0))
        spelling = lexer.plain_vector() if lexer.kind == token.LESS else b""
        if len(spelling) and (known := self._vectors.get(spelling)) is not None:
            lexer.seek(lexer.start + len(spelling))
            return known
        self._depth += 1
        if self._depth > MAX_NESTING:
            message = f"a type is nested more than {MAX_NESTING} deep"
            raise lexer.source.unsupported(lexer.source_pos, message, "flatten the type")
        type = self._parse_named() if lexer.kind == token.LOCAL else self._parse_unnamed()
        self._depth -= 1
        if len(spelling):
            self._vectors[spelling] = type
        return type

    def address_space(self, default: int) -> int:
        lexer = self._lexer
        if not lexer.accept_word("addrspace"):
            return default
        lexer.expect(token.OPEN_PAREN)
        space = lexer.take_count()
        lexer.expect(token.CLOSE_PAREN)
        return space

    def _at_pointer_suffix(self) -> bool:
        lexer = self._lexer
        return lexer.kind == token.STAR or (lexer.kind == token.WORD and lexer.text == "addrspace")

    def _parse_pointer_suffix(self) -> int:
        self._maker.source_pos = self._lexer.source_pos
        space = self.address_space(0)
        self._lexer.expect(token.STAR)
        return space

    def _parse_unnamed(self) -> Type:
        lexer = self._lexer
        maker = self._maker
        source_pos = lexer.source_pos
        if lexer.kind == token.WORD:
            return self._parse_target() if lexer.text == "target" else self._parse_word()
        is_angled = lexer.accept(token.LESS)
        if lexer.kind == token.OPEN_BRACE:
            members = self._parse_members(is_angled)
            maker.source_pos = source_pos
            return maker.literal_struct(members, is_angled)
        if not is_angled and not lexer.accept(token.OPEN_BRACKET):
            raise lexer.expected("a type")
        is_scalable = is_angled and lexer.accept_word("vscale") and lexer.accept_word("x")
        count = lexer.take_count()
        lexer.expect_word("x")
        element = self._parse_member() if self._unfinished else self.parse()
        lexer.expect(token.GREATER if is_angled else token.CLOSE_BRACKET)
        maker.source_pos = source_pos
        return (
            maker.vector(element, count, is_scalable) if is_angled else maker.array(element, count)
        )

    def _parse_word(self) -> Type:
        lexer = self._lexer
        word = lexer.text
        self._maker.source_pos = lexer.source_pos
        if word in _PRIMITIVES:
            type = self._maker.primitive(word)
        elif _width(word) >= 0:
            make = self._maker.integer if word[0] == "i" else self._maker.byte
            type = make(_width(word))
        else:
            raise lexer.expected("a type")
        lexer.word.type = type
        lexer.advance()
        return type

    def _parse_target(self) -> Type:
        lexer = self._lexer
        source_pos = lexer.source_pos
        lexer.advance()
        lexer.expect(token.OPEN_PAREN)
        name = lexer.take_string()
        members: list[Type] = []
        numbers: list[int] = []
        while lexer.accept(token.COMMA):
            if lexer.kind == token.INTEGER:
                numbers.append(lexer.take_count())
            else:
                members.append(self.parse())
        lexer.expect(token.CLOSE_PAREN)
        self._maker.source_pos = source_pos
        return self._maker.target(name, members, numbers)

    def _parse_function(self, result: Type) -> Type:
        lexer = self._lexer
        source_pos = lexer.source_pos
        lexer.advance()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise lexer.error(f"a type is nested more than {MAX_NESTING} deep")
        parameters: list[Type] = []
        while lexer.kind != token.CLOSE_PAREN and not lexer.accept(token.ELLIPSIS):
            parameters.append(self.parse())
            if not lexer.accept(token.COMMA):
                break
        lexer.expect(token.CLOSE_PAREN)
        self._depth -= 1
        self._maker.source_pos = source_pos
        return self._maker.function(result, parameters)

    def _parse_members(self, is_packed: bool) -> list[Type]:
        lexer = self._lexer
        lexer.advance()
        members: list[Type] = []
        while lexer.kind != token.CLOSE_BRACE and (not members or lexer.accept(token.COMMA)):
            members.append(self._parse_member() if self._unfinished else self.parse())
        lexer.expect(token.CLOSE_BRACE)
        if is_packed:
            lexer.expect(token.GREATER)
        return members

    def _parse_member(self) -> Type:
        """A part of a named type. Behind a typed pointer, it may name that same type again."""
        if self._is_skimming:
            return self.parse()
        start = self._lexer.start
        self._is_skimming = True
        type = self.parse()
        self._is_skimming = False
        if type.is_pointer or type.width:
            return type
        self._lexer.seek(start)
        return self.parse()

    def _parse_named(self) -> Type:
        lexer = self._lexer
        key = lexer.key
        source_pos = lexer.source_pos
        if key not in self.definitions:
            raise lexer.error(f"the type '%{key}' is not defined")
        name = key if isinstance(key, str) else ""
        lexer.advance()
        if self._at_pointer_suffix():
            return self._maker.pointer_to_struct(name, self._parse_pointer_suffix())
        if key in self._named:
            return self._named[key]
        if self._is_skimming:
            return self._maker.metadata
        if key in self._unfinished:
            raise lexer.source.invalid(source_pos, f"the type '%{key}' contains itself")
        if key in self._refused:
            raise self._refused[key]
        resume = lexer.start
        lexer.seek(self.definitions[key])
        self._unfinished.add(key)
        try:
            type = self._named[key] = self._parse_definition(name)
        except Unsupported as refusal:
            self._refused[key] = refusal
            raise
        self._unfinished.remove(key)
        lexer.seek(resume)
        return type

    def _parse_definition(self, name: str) -> Type:
        lexer = self._lexer
        lexer.expect_word("type")
        start = lexer.start
        if lexer.text == "opaque":
            return self._maker.opaque(name)
        is_packed = lexer.accept(token.LESS)
        if lexer.kind != token.OPEN_BRACE:
            lexer.seek(start)
            return self.parse()
        members = self._parse_members(is_packed)
        self._maker.source_pos = start + 1
        return self._maker.named_struct(name, members, is_packed)


class AttributeParser:
    """Takes any word for an attribute, unless it is in `keywords` or starts a type."""

    def __init__(self, lexer: Lexer, types: TypeParser, keywords: frozenset[str]) -> None:
        self._lexer = lexer
        self._types = types
        self._keywords = keywords
        # Where each `attributes #N` has its opening brace.
        self.group_definitions: dict[str | int, int] = {}
        self._groups: dict[str | int, Attributes] = {}

    def _at_attribute(self) -> bool:
        lexer = self._lexer
        if lexer.kind != token.WORD:
            is_group = lexer.kind == token.HASH and lexer.numbered >= 0
            return is_group or lexer.kind == token.STRING
        word = lexer.word
        if word.is_attribute is None:
            text = word.text
            is_value = text in self._keywords or text.startswith(NUMBER_WORDS)
            word.is_attribute = not is_value and not self._types.starts_type(text)
        return word.is_attribute

    def skip(self) -> None:
        while self._at_attribute():
            self._skip_one()

    def _skip_one(self) -> None:
        lexer = self._lexer
        word = lexer.text
        lexer.advance()
        if lexer.kind == token.OPEN_PAREN:
            lexer.skip_group()
        elif lexer.accept(token.EQUALS) or word == "align" or word == "cc":
            lexer.advance()

    def parse(self, attributes: Attributes) -> Attributes:
        """Add the attributes that stand here to `attributes`."""
        lexer = self._lexer
        while self._at_attribute():
            word = lexer.text
            if lexer.kind == token.HASH:
                group = self._group(lexer.key)
                attributes.names.update(group.names)
                attributes.strings.update(group.strings)
                lexer.advance()
            elif lexer.kind == token.STRING:
                key = lexer.take_string()
                attributes.strings[key] = lexer.take_string() if lexer.accept(token.EQUALS) else ""
            elif word in ("section", "partition", "code_model", "gc"):
                lexer.advance()
                lexer.accept(token.STRING)
            elif word in ("align", "cc", "byval", "sret", "captures", "memory"):
                lexer.advance()
                self._parse_argument(word, attributes)
            else:
                attributes.names.add(word)
                self._skip_one()
        return attributes

    def alignment(self) -> int:
        lexer = self._lexer
        if lexer.kind == token.INTEGER and (lexer.number < 1 or lexer.number & lexer.number - 1):
            raise lexer.error("an alignment must be a power of two")
        return lexer.take_count()

    def _parse_argument(self, word: str, attributes: Attributes) -> None:
        lexer = self._lexer
        is_enclosed = lexer.accept(token.OPEN_PAREN)
        if word == "align":
            lexer.accept(token.EQUALS)
            attributes.alignment = self.alignment()
        elif word == "cc":
            attributes.names.add("spir_kernel" if lexer.take_count() in (71, 76) else word)
        elif word == "byval" or word == "sret":
            attributes.names.add(word)
            attributes.type = self._types.parse() if is_enclosed else None
        elif is_enclosed:
            effects: set[str] = set()
            while lexer.kind in (token.WORD, token.LABEL, token.COMMA):
                effects.add(lexer.text)
                lexer.advance()
            effects -= {"", "none"}
            if not effects:
                attributes.names.add("readnone" if word == "memory" else "nocapture")
            elif effects == {"read"}:
                attributes.names.add("readonly")
        if is_enclosed:
            lexer.expect(token.CLOSE_PAREN)

    def _group(self, key: str | int) -> Attributes:
        if key not in self._groups:
            group = self._groups[key] = Attributes()
            if key in self.group_definitions:
                lexer = self._lexer
                resume = lexer.start
                definitions = self.group_definitions
                self.group_definitions = {}  # A group cannot name another.
                lexer.seek(definitions[key])
                lexer.expect(token.OPEN_BRACE)
                self.parse(group)
                lexer.expect(token.CLOSE_BRACE)
                self.group_definitions = definitions
                lexer.seek(resume)
        return self._groups[key]


def _width(word: str) -> int:
    """The width of the integer or byte type `word`, or -1 if it is not one."""
    is_integer = word.startswith(("i", "b")) and word[1:].isdigit() and len(word) < 12
    return int(word[1:]) if is_integer else -1
