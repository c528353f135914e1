"""Reads LLVM's text form.

Anything at the top level may be used before it is defined. So a first pass only finds where each
definition starts; then symbols are declared; then initializers and bodies are parsed. Types,
attribute groups and metadata are parsed when something needs them.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.input.source import Source
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.llvm.read import kernels
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.symbols import Attributes, Header, Symbols, symbol_at
from spirula.llvm.read.target import DataLayout, check_layout, set_target
from spirula.llvm.read.text import lexer as token
from spirula.llvm.read.text.bodies import BodyParser
from spirula.llvm.read.text.lexer import Lexer
from spirula.llvm.read.text.types import TypeParser
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.llvm.read.text.debug import TextDebug

# fmt: off
_LINKAGES: Final = (
    "private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
    "common", "appending", "extern_weak", "external",
)
_OPENING_WORDS: Final = frozenset([
    "define", "declare", "attributes", "source_filename", "module", "uselistorder",
    "uselistorder_bb",
])
_NAME_KINDS: Final = (
    token.LOCAL, token.GLOBAL, token.METADATA_NUMBER, token.METADATA_NAME, token.COMDAT,
    token.SUMMARY,
)
# fmt: on


def read_text(source: Source, options: Options | None = None, defers: bool = False) -> Module:
    """Without `options`, debug information is passed over."""
    return _ModuleParser(source, options, defers).parse()


class _Declared:
    """A symbol, and what is left to parse of it once every symbol is known."""

    def __init__(self, key: str | int, header: Header) -> None:
        self.key = key
        self.header = header
        self.is_alias = False
        # Where its initializer or its body starts.
        self.rest: i64 = 0
        self.attachments: dict[str, Node] = {}
        self.parameter_keys: list[str | int | None] = []


class _ModuleParser:
    def __init__(self, source: Source, options: Options | None, defers: bool) -> None:
        self._module = Module(source)
        self._symbols = Symbols(self._module, options, defers)
        self._wants_debug = options is not None and not options.strip_debug
        self._lexer = Lexer(source)
        self._types = TypeParser(self._lexer, self._symbols.types)
        self._values = BodyParser(self._lexer, self._symbols, self._types)
        self._attributes = self._values.attributes
        # Where things start: everything at the top level, symbols, and named metadata.
        self._starts: set[int] = set()
        self._symbol_starts: list[int] = []
        self._named_metadata: list[tuple[str, int]] = []
        self._debug: TextDebug | None = None
        self._triple = ""
        self._triple_position = 0

    def parse(self) -> Module:
        self._index()
        set_target(self._symbols.types, self._triple, self._values.layout, self._triple_position)
        declared = [self._declare(start) for start in self._symbol_starts]
        if self._wants_debug and any(name == "llvm.dbg.cu" for name, _ in self._named_metadata):
            from spirula.llvm.read.text.debug import TextDebug

            self._values.debug = self._debug = TextDebug(self._values)
        for symbol in declared:
            if not symbol.is_alias:
                self._define(symbol)
        for symbol in declared:
            if symbol.is_alias:
                self._symbols.export_alias(symbol.header, self._values.aliasee(symbol.key))
        named: dict[str, list[Node]] = {}
        for name, start in self._named_metadata:
            self._lexer.seek(start)
            named.setdefault(name, []).extend(self._values.node().nodes())
        kernels.finish_module(self._symbols, named)
        if self._symbols.options.preserve_auxdata:
            self._preserve([symbol for symbol in declared if not symbol.is_alias])
        if self._debug is not None:
            self._debug.importer.finish(named)
        check_layout(self._symbols.types, self._values.layout)
        return self._module

    def _preserve(self, declared: list[_Declared]) -> None:
        from spirula.llvm.read.auxiliary import Auxiliary

        auxiliary = Auxiliary(self._module)
        for symbol in declared:
            target = symbol_at(self._values.globals[symbol.key])
            auxiliary.declare(target, symbol.header)
            auxiliary.attach(target, symbol.attachments)
        auxiliary.finish()

    # The first pass

    def _index(self) -> None:
        lexer = self._lexer
        lexer.seek(0)
        first = lexer.start
        while lexer.kind != token.END:
            kind = lexer.kind
            start = lexer.start
            word = lexer.text
            key = lexer.key
            if kind == token.OPEN_BRACE or kind == token.OPEN_PAREN or kind == token.OPEN_BRACKET:
                lexer.skip_group()
            else:
                lexer.advance()
                if lexer.kind == token.EQUALS and kind in _NAME_KINDS:
                    lexer.advance()
                    self._index_name(kind, key, start)
                elif word in _OPENING_WORDS or (word == "target" and lexer.kind == token.WORD):
                    self._index_word(word, start)
            if start == first and first not in self._starts:
                lexer.seek(first)
                raise lexer.expected("a definition or a declaration")

    def _index_name(self, kind: i64, key: str | int, start: i64) -> None:
        self._starts.add(start)
        if kind == token.GLOBAL:
            self._symbol_starts.append(start)
        elif kind == token.METADATA_NAME:
            self._named_metadata.append((str(key), self._lexer.start))
        elif kind == token.LOCAL or kind == token.METADATA_NUMBER:
            is_type = kind == token.LOCAL
            definitions = self._types.definitions if is_type else self._values.node_definitions
            if key in definitions:
                name = f"%{key}" if is_type else f"!{key}"
                raise self._lexer.source.invalid(start + 1, f"'{name}' is defined twice")
            definitions[key] = self._lexer.start
            if is_type:
                self._lexer.expect_word("type")
            else:
                self._values.skip_node()

    def _index_word(self, word: str, start: i64) -> None:
        lexer = self._lexer
        self._starts.add(start)
        if word == "define" or word == "declare":
            self._symbol_starts.append(start)
        elif word == "attributes":
            key = lexer.key
            lexer.expect(token.HASH)
            lexer.expect(token.EQUALS)
            self._attributes.group_definitions[key] = lexer.start
        elif word == "module":
            lexer.expect_word("asm")
            if lexer.kind == token.OPEN_PAREN:  # The target's features.
                lexer.skip_group()
            if lexer.take_string():
                message = "module-level assembly is not supported"
                raise lexer.source.unsupported(start + 1, message, "remove it")
        elif word == "target":
            is_triple = lexer.accept_word("triple")
            if not is_triple:
                lexer.expect_word("datalayout")
            lexer.expect(token.EQUALS)
            if is_triple:
                self._triple_position = lexer.source_pos
                self._triple = lexer.take_string()
            else:
                self._values.layout = DataLayout(lexer.take_string())

    def _expect_end(self) -> None:
        if self._lexer.kind != token.END and self._lexer.start not in self._starts:
            raise self._lexer.expected("a definition or a declaration")

    # Declaring symbols

    def _declare(self, start: int) -> _Declared:
        self._lexer.seek(start)
        is_function = self._lexer.kind != token.GLOBAL
        try:
            return self._declare_function() if is_function else self._declare_variable()
        except Unsupported as refusal:
            self._values.recover()
            self._lexer.seek(start)
            symbol = self._skim_function() if is_function else self._variable_header()
            address = self._symbols.stand_in(symbol.header, refusal, is_function)
            self._values.globals[symbol.key] = address
            return symbol

    def _skim_function(self) -> _Declared:
        """Only its name, linkage and calling convention."""
        lexer = self._lexer
        is_defined = lexer.text == "define"
        keywords = Attributes()
        while lexer.kind != token.GLOBAL and lexer.kind != token.END:
            keywords.names.add(lexer.text)
            lexer.advance()
        symbol = self._take_name()
        symbol.header.is_defined = is_defined
        symbol.header.attributes = keywords
        symbol.header.linkage = _linkage(keywords)
        return symbol

    def _take_name(self) -> _Declared:
        lexer = self._lexer
        key = lexer.key
        if lexer.kind != token.GLOBAL:
            raise lexer.expected("a name that starts with '@'")
        if key in self._values.globals or key in self._values.aliasees:
            raise lexer.error(f"'@{key}' is defined twice")
        symbol = _Declared(key, Header(key if isinstance(key, str) else "", lexer.source_pos))
        lexer.advance()
        return symbol

    def _variable_header(self) -> _Declared:
        lexer = self._lexer
        symbol = self._take_name()
        header = symbol.header
        lexer.expect(token.EQUALS)
        header.is_defined = lexer.text != "external" and lexer.text != "extern_weak"
        self._attributes.parse(header.attributes)
        header.address_space = self._types.address_space(0)
        self._attributes.parse(header.attributes)
        header.linkage = _linkage(header.attributes)
        return symbol

    def _declare_variable(self) -> _Declared:
        lexer = self._lexer
        symbol = self._variable_header()
        header = symbol.header
        kind = lexer.text
        if kind == "ifunc":
            raise lexer.source.unsupported(
                lexer.source_pos, "an ifunc is not supported", "remove it"
            )
        if kind not in ("global", "constant", "alias"):
            raise lexer.expected("'global', 'constant' or 'alias'")
        header.attributes.names.add(kind)
        lexer.advance()
        type = self._types.parse()
        if kind == "alias":
            lexer.expect(token.COMMA)
            symbol.is_alias = True
            self._values.aliasees[symbol.key] = lexer.start
            return symbol
        symbol.rest = lexer.start
        self._skip_initializer()
        self._parse_variable_properties(symbol)
        self._values.globals[symbol.key] = self._symbols.variable(header, type)
        return symbol

    def _skip_initializer(self) -> None:
        lexer = self._lexer
        depth = 0
        while lexer.kind != token.END and lexer.start not in self._starts:
            if lexer.kind in (token.OPEN_BRACE, token.OPEN_PAREN, token.OPEN_BRACKET):
                lexer.skip_group()
            elif depth <= 0 and (lexer.kind == token.COMMA or lexer.kind == token.HASH):
                return
            else:
                depth += 1 if lexer.kind == token.LESS else -1 if lexer.kind == token.GREATER else 0
                lexer.advance()

    def _parse_variable_properties(self, symbol: _Declared) -> None:
        lexer = self._lexer
        while lexer.accept(token.COMMA):
            self._attributes.parse(symbol.header.attributes)
            self._parse_attachments(symbol.attachments)
        self._attributes.parse(symbol.header.attributes)
        self._expect_end()

    def _parse_attachments(self, attachments: dict[str, Node]) -> None:
        lexer = self._lexer
        while lexer.kind == token.METADATA_NAME and lexer.start not in self._starts:
            kind = str(lexer.key)
            lexer.advance()
            attachments[kind] = self._values.node()

    def _declare_function(self) -> _Declared:
        lexer = self._lexer
        is_defined = lexer.text == "define"
        lexer.advance()
        attachments: dict[str, Node] = {}
        self._parse_attachments(attachments)
        # The result's attributes stand among the function's keywords.
        leading = self._attributes.parse(Attributes())
        result = self._types.parse()
        symbol = self._take_name()
        symbol.attachments = attachments
        header = symbol.header
        header.is_defined = is_defined
        header.linkage = _linkage(leading)
        header.attributes.names.update(leading.names)
        header.signature.append(leading)
        parameters = self._parse_parameters(symbol)
        self._attributes.parse(header.attributes)
        header.address_space = self._types.address_space(self._values.layout.program_space)
        self._attributes.parse(header.attributes)
        if lexer.text in ("prefix", "prologue", "personality"):
            message = f"a function with '{lexer.text}' is not supported"
            help = "compile without exceptions and sanitizers"
            raise lexer.source.unsupported(lexer.source_pos, message, help)
        self._parse_attachments(attachments)
        symbol.rest = lexer.start
        if is_defined:
            if lexer.kind != token.OPEN_BRACE:
                raise lexer.expected("the function's body")
        else:
            self._expect_end()
        self._symbols.types.source_pos = header.source_pos
        signature = self._symbols.types.function(result, parameters)
        self._values.globals[symbol.key] = self._symbols.function(header, signature)
        return symbol

    def _parse_parameters(self, symbol: _Declared) -> list[Type]:
        lexer = self._lexer
        types: list[Type] = []
        lexer.expect(token.OPEN_PAREN)
        while lexer.kind != token.CLOSE_PAREN and (not types or lexer.accept(token.COMMA)):
            if lexer.accept(token.ELLIPSIS):
                symbol.header.is_variadic = True
                break
            types.append(self._types.parse())
            symbol.header.signature.append(self._attributes.parse(Attributes()))
            symbol.parameter_keys.append(lexer.key if lexer.kind == token.LOCAL else None)
            lexer.accept(token.LOCAL)
        lexer.expect(token.CLOSE_PAREN)
        return types

    # Defining them

    def _define(self, symbol: _Declared) -> None:
        target = symbol_at(self._values.globals[symbol.key])
        if self._symbols.is_refused(target):
            return
        if self._debug is not None:
            self._debug.importer.attach(target, symbol.attachments)
        try:
            self._parse_definition(symbol, target)
            kernels.describe(self._symbols, target, symbol.attachments)
        except Unsupported as refusal:
            self._values.recover()
            if symbol.header.is_defined and isinstance(target, Function):
                self._symbols.refuse_body(target, refusal)
            else:
                self._symbols.refuse(target, refusal)

    def _parse_definition(self, symbol: _Declared, target: Inst) -> None:
        lexer = self._lexer
        lexer.seek(symbol.rest)
        if symbol.header.is_defined and isinstance(target, Function):
            self._values.parse_body(target, symbol.parameter_keys)
            if lexer.accept(token.CLOSE_BRACE):
                self._expect_end()
        elif symbol.header.is_defined:
            self._symbols.initialize(target, self._values.value(target.args[0].type))
            if lexer.kind != token.COMMA and lexer.kind != token.HASH:
                self._expect_end()


def _linkage(attributes: Attributes) -> str:
    for linkage in _LINKAGES:
        if linkage in attributes.names:
            return linkage
    return "external"
