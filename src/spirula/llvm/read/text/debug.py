"""Debug information in LLVM's text. The parser only notes where it stands, until a body ends."""

from __future__ import annotations

from spirula.errors import Error
from spirula.ir.debug.repair import MALFORMED
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.llvm import debug_schema as schema
from spirula.llvm.read.debug.fields import Decoder, Field, Fields
from spirula.llvm.read.debug.importer import DebugImporter, Note
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.text import lexer as token
from spirula.llvm.read.text.bodies import BodyParser, DebugNotes
from spirula.llvm.read.text.values import TextNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BAR: Final = 124
# What a word stands for that is not in the schema.
_UNKNOWN: Final = 1 << 62
_OLDER_FIELDS: Final = ("isLocal", "isDefinition", "isOptimized")


class TextDebug(DebugNotes):
    def __init__(self, parser: BodyParser) -> None:
        super().__init__()
        self._lexer = parser.lexer
        self._decoder = _TextDecoder(parser)
        self.importer = DebugImporter(parser.symbols.module, self._decoder)

    def finish_body(self, function: Function) -> None:
        importer = self.importer
        resume = self._lexer.start
        positions = {
            source_pos: importer.position(node) for source_pos, node in self.attached.items()
        }
        notes: list[Note] = []
        for block, source_pos, name, start in self.records:
            note = Note(block, source_pos, name.removeprefix("dbg_").removeprefix("llvm.dbg."))
            try:
                self._read_operands(note, start, name.startswith("dbg_"))
                notes.append(note)
            except Error:
                importer.program.lose(MALFORMED)
        importer.add_body(function, positions, notes)
        self.attached = {}
        self.records = []
        self._lexer.seek(resume)

    def _read_operands(self, note: Note, start: int, is_record: bool) -> None:
        note.operands = self._decoder.operands(start)
        last = note.operands.pop() if is_record and note.operands else None
        if isinstance(last, Node):
            note.position = self.importer.position(last)


class _TextDecoder(Decoder):
    def __init__(self, parser: BodyParser) -> None:
        self._parser = parser
        self._lexer = parser.lexer
        self._lexer.remember_groups()
        self._words = {"true": 1, "false": 0}
        for prefix, words in schema.WORDS.items():
            self._words.update({schema.spelled(prefix, word): n for word, n in words.items()})
        self._labels = {
            name: {*[label for label, _ in kind.fields], *_OLDER_FIELDS}
            for name, kind in schema.KINDS.items()
        }

    def operands(self, start: int) -> list[Field]:
        self._lexer.seek(start)
        self._lexer.expect(token.OPEN_PAREN)
        return self._list(token.CLOSE_PAREN)

    def fields(self, node: Node) -> Fields:
        assert isinstance(node, TextNode)
        lexer = self._lexer
        lexer.seek(node.position)
        lexer.accept_word("distinct")
        if lexer.accept(token.BANG):
            fields = Fields("")
            lexer.expect(token.OPEN_BRACE)
            fields.listed = self._list(token.CLOSE_BRACE)
            return fields
        kind = str(lexer.key)
        if lexer.kind != token.METADATA_NAME or kind not in self._labels:
            return Fields("?")
        fields = Fields(kind)
        lexer.advance()
        lexer.expect(token.OPEN_PAREN)
        if lexer.kind != token.LABEL:
            fields.listed = self._list(token.CLOSE_PAREN)
        labels = self._labels[kind]
        while lexer.kind == token.LABEL:
            label = str(lexer.key)
            lexer.advance()
            field = self._field()
            if label in labels:  # Only what bitcode gives too.
                fields.named[label] = field
            lexer.accept(token.COMMA)
        return fields

    def _list(self, closer: int) -> list[Field]:
        listed: list[Field] = []
        while self._lexer.kind != closer and (not listed or self._lexer.accept(token.COMMA)):
            listed.append(self._field())
        if self._lexer.kind != closer:
            raise self._lexer.expected(f"'{chr(closer)}'")
        return listed

    def _field(self) -> Field:
        lexer = self._lexer
        parser = self._parser
        lexer.accept_word("metadata")
        if lexer.kind == token.STRING:
            return lexer.take_string()
        if parser.at_node():
            string = parser.metadata_string()
            return parser.node() if string is None else string
        if lexer.accept_word("null"):
            return None
        word = lexer.text
        is_keyword = word[:1].isupper() or word in self._words
        return self._number() if lexer.kind == token.INTEGER or is_keyword else self._value()

    def _number(self) -> int:
        """A number, a word that stands for one, or several flags."""
        lexer = self._lexer
        number = 0
        while True:
            is_integer = lexer.kind == token.INTEGER
            number |= lexer.number if is_integer else self._words.get(lexer.text, _UNKNOWN)
            lexer.advance()
            if not lexer.accept(_BAR):
                return number

    def _value(self) -> Inst | None:
        lexer = self._lexer
        type = self._parser.types.parse()
        if lexer.kind != token.LOCAL:
            return self._parser.lone_constant(type)
        value = self._parser.defined_local()
        lexer.advance()
        return value
