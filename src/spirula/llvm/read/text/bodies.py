"""Parses the blocks and instructions of a function."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read import atomics
from spirula.llvm.read.importer import Importer
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.symbols import Attributes, Symbols
from spirula.llvm.read.target import DataLayout
from spirula.llvm.read.text import lexer as token
from spirula.llvm.read.text.lexer import Lexer
from spirula.llvm.read.text.types import AttributeParser, TypeParser
from spirula.llvm.read.text.values import CONSTANT_WORDS, ValueParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


# fmt: off
_STATEMENTS: Final = frozenset([
    "load", "store", "call", "tail", "musttail", "notail", "br", "phi", "ret", "alloca", "switch",
    "unreachable", "freeze", "atomicrmw", "cmpxchg", "fence",
])
# The words that end a list of attributes.
_KEYWORDS: Final = frozenset([
    *_STATEMENTS, *CONSTANT_WORDS, *[name for name, _ in llvm.REFUSED_INSTRUCTIONS.values()],
    "addrspace", "global", "constant", "alias", "ifunc", "prefix", "prologue", "personality",
    "define", "declare", "attributes", "source_filename", "module", "uselistorder",
    "uselistorder_bb", "asm",
])
# fmt: on


class DebugNotes:
    """Where debug information stands in the current body. A subclass reads it when that ends."""

    def __init__(self) -> None:
        # The `!dbg` at each source position.
        self.attached: dict[int, Node] = {}
        # Each record's or intrinsic call's block, position and kind, and where its operands start.
        self.records: list[tuple[Block, int, str, int]] = []

    def finish_body(self, function: Function) -> None:
        raise NotImplementedError


class BodyParser(ValueParser):
    def __init__(self, lexer: Lexer, symbols: Symbols, types: TypeParser) -> None:
        super().__init__(lexer, symbols, types)
        self.attributes = AttributeParser(lexer, types, _KEYWORDS)
        self.layout = DataLayout("")
        self.debug: DebugNotes | None = None
        self._importer = Importer(symbols)
        # The values up to the first gap in their numbers, with None for each block; and the rest.
        self._numbered: list[Inst | None] = []
        self._locals: dict[str | int, Inst] = {}
        self._blocks: dict[str | int, Block] = {}
        # What has been used but not yet defined: values, and where each block is first used.
        self._awaited: dict[str | int, Inst] = {}
        self._awaited_blocks: dict[str | int, int] = {}
        self._next_number = 0
        self._in_phi = False
        self._in_body = False

    def parse_body(self, function: Function, parameter_keys: list[str | int | None]) -> None:
        lexer = self.lexer
        importer = self._importer
        importer.begin(function, function.source_pos)
        importer.source_pos = function.source_pos
        self._blocks = {}
        self._awaited = {}
        self._awaited_blocks = {}
        self._next_number = 0
        for parameter, key in zip(function.parameters, parameter_keys, strict=True):
            self._define(key, parameter)
        self._in_body = True
        lexer.expect(token.OPEN_BRACE)
        self._parse_block()
        while lexer.kind != token.CLOSE_BRACE and not lexer.text.startswith("uselistorder"):
            self._parse_block()
        self._in_body = False
        for name, placeholder in self._awaited.items():
            raise lexer.source.invalid(placeholder.source_pos, f"'%{name}' is not defined")
        for name, source_pos in self._awaited_blocks.items():
            raise lexer.source.invalid(source_pos, f"the block '%{name}' is not defined")
        importer.finish()
        if self.debug is not None:
            self.debug.finish_body(function)
        self._numbered = []
        self._locals = {}
        lexer.source.enter_function(lexer.source_pos, "")

    def recover(self) -> None:
        super().recover()
        self._numbered = []
        self._locals = {}
        self._in_phi = self._in_body = False
        if self.debug is not None:
            self.debug.attached = {}
            self.debug.records = []
        self.lexer.source.enter_function(self.lexer.source_pos, "")

    # Names

    def defined_local(self) -> Inst | None:
        """The value that the current token names, if this body has defined it so far."""
        number = self.lexer.numbered
        if 0 <= number < len(self._numbered):
            return self._numbered[number]
        return self._locals.get(self.lexer.key)

    def local(self, type: Type) -> Inst:
        if not self._in_body:
            return super().local(type)
        value = self.defined_local()
        if value is not None:
            return value
        key = self.lexer.key
        if not self._in_phi:
            self._importer.looks_ahead = True
        value = self._awaited.get(key)
        if value is None:
            value = self._awaited[key] = self._importer.placeholder(type)
            value.source_pos = self.lexer.source_pos
        return value

    def _claim(self, key: str | int | None) -> str | int:
        """The key of a new value or block. Those without a name are numbered in order."""
        if isinstance(key, str):
            if key in self._locals:
                raise self._importer.invalid(f"'%{key}' is defined twice")
            return key
        number = self._next_number if key is None else key
        if number < self._next_number:
            raise self._importer.invalid(f"expected a number of at least {self._next_number} here")
        self._next_number = number + 1
        return number

    def _define(self, given: str | int | None, value: Inst) -> None:
        key = self._claim(given)
        if isinstance(key, int) and key == len(self._numbered):
            self._numbered.append(value)
        else:
            self._locals[key] = value
        if isinstance(key, str) and self._importer.is_new(value):
            value.name = key
        if self._awaited and key in self._awaited:
            self._importer.resolve(self._awaited.pop(key), value)

    def _block_reference(self) -> Block:
        lexer = self.lexer
        if lexer.kind != token.LOCAL:
            raise lexer.expected("the name of a block")
        key = lexer.key
        block = self._blocks.get(key)
        if block is None:
            block = self._blocks[key] = self._importer.add_block()
            self._awaited_blocks[key] = lexer.source_pos
        lexer.advance()
        return block

    def _label(self) -> Block:
        self.lexer.expect_word("label")
        return self._block_reference()

    def _next_label(self) -> Block:
        self.lexer.expect(token.COMMA)
        return self._label()

    # Blocks

    def _parse_block(self) -> None:
        lexer = self.lexer
        importer = self._importer
        importer.source_pos = lexer.source_pos
        key = self._claim(lexer.key if lexer.kind == token.LABEL else None)
        block = self._blocks.get(key)
        if block is None:
            block = self._blocks[key] = importer.add_block()
        elif key in self._awaited_blocks:
            del self._awaited_blocks[key]
        else:
            raise lexer.error(f"the block '%{key}' is defined twice")
        if isinstance(key, str):
            block.name = key
        elif key == len(self._numbered):
            self._numbered.append(None)
        lexer.accept(token.LABEL)
        importer.enter(block)
        while block.terminator is importer.nothing:
            if lexer.kind == token.HASH:
                self._parse_debug_record()
            else:
                self._parse_instruction()

    def _parse_debug_record(self) -> None:
        self._importer.source_pos = self.lexer.source_pos
        self._note_debug_operands()

    def _note_debug_operands(self) -> None:
        """Pass the name and operands of a record or an intrinsic, which may name later values."""
        lexer = self.lexer
        name = str(lexer.key)
        lexer.advance()
        if lexer.kind != token.OPEN_PAREN:
            raise lexer.expected(f"the operands of '{name}'")
        if self.debug is not None:
            importer = self._importer
            self.debug.records.append((importer.block, importer.source_pos, name, lexer.start))
        lexer.skip_group()

    def _parse_instruction(self) -> None:
        lexer = self.lexer
        importer = self._importer
        key: str | int | None = None
        if lexer.kind == token.LOCAL:
            key = lexer.key
            lexer.advance()
            lexer.expect(token.EQUALS)
        source_pos = importer.source_pos = lexer.source_pos
        code = lexer.word.operation
        if code:
            lexer.advance()
            result = self.operation(importer, code, source_pos)
        else:
            result = self._statement(lexer.text)
        if result.type.op != op.TypeVoid:
            self._define(key, result)
        elif key is not None:
            raise importer.invalid("this instruction has no result to name")
        if lexer.kind == token.COMMA or lexer.kind == token.METADATA_NAME:
            lexer.accept(token.COMMA)
            self._parse_attachments(result)

    def _parse_attachments(self, inst: Inst) -> None:
        lexer = self.lexer
        importer = self._importer
        while True:
            kind = lexer.key
            if not lexer.accept(token.METADATA_NAME):
                raise lexer.expected("an attachment such as '!dbg'")
            if (
                isinstance(kind, str)
                and kind in importer.attachments.kinds
                and importer.is_new(inst)
            ):
                importer.attachments.attach(kind, self.node(), inst, importer.block)
            elif self.debug is not None and kind == "dbg":
                self.debug.attached[importer.source_pos] = self.node()
            else:
                self.skip_node()
            if not lexer.accept(token.COMMA):
                return

    def _statement(self, word: str) -> Inst:
        lexer = self.lexer
        if word not in _STATEMENTS:
            for name, help in llvm.REFUSED_INSTRUCTIONS.values():
                if name == word:
                    raise self._importer.unsupported(f"the instruction '{name}'", help)
            if lexer.kind == token.LABEL or lexer.kind == token.CLOSE_BRACE:
                raise lexer.error("the block before this does not end in a terminator")
            raise lexer.expected("an instruction")
        lexer.advance()
        if word == "load":
            return self._load()
        if word == "store":
            return self._store()
        if word == "br":
            return self._branch()
        if word == "phi":
            return self._phi()
        if word == "call":
            return self._call()
        if word == "ret":
            type = self.types.parse()
            return self._importer.leave(None if type.op == op.TypeVoid else self.value(type))
        if word == "alloca":
            return self._alloca()
        if word == "switch":
            return self._switch()
        if word == "unreachable":
            return self._importer.unreachable()
        if word == "freeze":
            return self._importer.freeze(self.typed_value())
        if word == "atomicrmw":
            return self._atomic_update()
        if word == "cmpxchg":
            return self._compare_exchange()
        if word == "fence":
            return atomics.fence(self._importer, self._scope(), self._ordering())
        lexer.expect_word("call")
        return self._call()

    # Control flow

    def _branch(self) -> Inst:
        if self.lexer.text == "label":
            return self._importer.jump(self._label())
        return self._importer.jump_if(self.typed_value(), self._next_label(), self._next_label())

    def _switch(self) -> Inst:
        selector = self.typed_value()
        targets = [self._next_label()]
        cases: list[Inst] = []
        self.lexer.expect(token.OPEN_BRACKET)
        while not self.lexer.accept(token.CLOSE_BRACKET):
            cases.append(self.typed_value())
            targets.append(self._next_label())
        return self._importer.switch(selector, cases, targets)

    def _phi(self) -> Inst:
        lexer = self.lexer
        self.flags()
        type = self.types.parse()
        values: list[Inst] = []
        sources: list[Block] = []
        self._in_phi = True
        has_entry = lexer.kind == token.OPEN_BRACKET
        while has_entry:
            lexer.expect(token.OPEN_BRACKET)
            values.append(self.value(type))
            lexer.expect(token.COMMA)
            sources.append(self._block_reference())
            lexer.expect(token.CLOSE_BRACKET)
            has_entry = self.more()
        self._in_phi = False
        return self._importer.phi(type, values, sources)

    # Calls

    def _call(self) -> Inst:
        lexer = self.lexer
        importer = self._importer
        flags = self.flags()
        self.attributes.skip()
        space = self.types.address_space(self.layout.program_space)
        type = self.types.parse()
        result = type.members[0] if type.op == op.TypeFunction else type
        name = str(lexer.key) if lexer.kind == token.GLOBAL else ""
        is_intrinsic = name.startswith("llvm.")
        if is_intrinsic and name.startswith("llvm.dbg."):
            self._note_debug_operands()
            self.attributes.skip()
            return importer.nothing
        attributes: list[Attributes] | None = [] if importer.reads_attributes(name) else None
        operands = [importer.nothing]
        if is_intrinsic and name not in self.globals:  # It needs no declaration.
            lexer.advance()
            self._arguments(operands, attributes)
            signature = self.symbols.types.function(result, [value.type for value in operands[1:]])
            operands[0] = self.symbols.intrinsic(name, signature, importer.source_pos)
        else:
            is_named = lexer.kind == token.GLOBAL
            operands[0] = self.global_value() if is_named else self._callee(space)
            self._arguments(operands, attributes)
        if attributes is None:
            self.attributes.skip()
        else:
            attributes.append(self.attributes.parse(Attributes()))
        if lexer.kind == token.OPEN_BRACKET:  # Operand bundles only inform the optimizer.
            lexer.skip_group()
        inst = importer.call(result, operands, flags)
        if attributes is not None:
            importer.annotate_call(inst, attributes[-1], attributes[:-1])
        return inst

    def _callee(self, address_space: int) -> Inst:
        lexer = self.lexer
        self.symbols.types.source_pos = self.constants.source_pos = lexer.source_pos
        pointer = self.symbols.types.pointer(address_space)
        if not lexer.accept_word("asm"):
            return self.value(pointer)
        has_side_effects = lexer.accept_word("sideeffect")
        while lexer.text in ("alignstack", "inteldialect", "unwind"):
            lexer.advance()
        text = lexer.take_string()
        lexer.expect(token.COMMA)
        return self.constants.assembly(pointer, text, lexer.take_string(), has_side_effects)

    def _arguments(self, operands: list[Inst], attributes: list[Attributes] | None) -> None:
        lexer = self.lexer
        lexer.expect(token.OPEN_PAREN)
        while lexer.kind != token.CLOSE_PAREN and (len(operands) == 1 or lexer.accept(token.COMMA)):
            type = self.types.parse()
            if type is self.symbols.types.metadata:
                if attributes is not None:
                    attributes.append(Attributes())
                operands.append(self._importer.metadata_argument(self._metadata_argument()))
            else:
                if attributes is None:
                    self.attributes.skip()
                else:
                    attributes.append(self.attributes.parse(Attributes()))
                operands.append(self.value(type))
        lexer.expect(token.CLOSE_PAREN)

    def _metadata_argument(self) -> str:
        string = self.metadata_string()
        if string is not None:
            return string
        if self.at_node():
            self.skip_node()
        else:
            type = self.types.parse()
            if not self.lexer.accept(token.LOCAL):
                self.value(type)
        return ""

    # Memory

    def _alloca(self) -> Inst:
        lexer = self.lexer
        lexer.accept_word("inalloca")
        lexer.accept_word("swifterror")
        type = self.types.parse()
        count: Inst | None = None
        alignment = 0
        space = 0
        while self.more():
            if lexer.accept_word("align"):
                alignment = self.attributes.alignment()
            elif lexer.text == "addrspace":
                space = self.types.address_space(0)
            else:
                count = self.typed_value()
        alignment = alignment or self.layout.alignments(type)[1]
        return self._importer.allocate(type, count, alignment, space)

    def _alignment(self, type: Type) -> int:
        if not self.more():
            return self.layout.alignments(type)[0]
        self.lexer.expect_word("align")
        return self.attributes.alignment()

    def _load(self) -> Inst:
        is_atomic = self.lexer.accept_word("atomic")
        is_volatile = self.lexer.accept_word("volatile")
        type = self.types.parse()
        pointer = self.next_value()
        if not is_atomic:
            return self._importer.read(type, pointer, self._alignment(type), is_volatile)
        result = atomics.load(self._importer, type, pointer, self._scope(), self._ordering())
        self._alignment(type)
        return result

    def _store(self) -> Inst:
        is_atomic = self.lexer.accept_word("atomic")
        is_volatile = self.lexer.accept_word("volatile")
        value = self.typed_value()
        pointer = self.next_value()
        if not is_atomic:
            return self._importer.write(pointer, value, self._alignment(value.type), is_volatile)
        result = atomics.store(self._importer, pointer, value, self._scope(), self._ordering())
        self._alignment(value.type)
        return result

    def _atomic_update(self) -> Inst:
        self.lexer.accept_word("volatile")
        lanes = llvm.ELEMENTWISE if self.lexer.accept_word("elementwise") else 0
        operation = lanes | self._one_of(llvm.ATOMIC_OPERATIONS, "an atomic operation")
        pointer = self.typed_value()
        value = self.next_value()
        scope = self._scope()
        result = atomics.update(self._importer, operation, pointer, value, scope, self._ordering())
        self._alignment(value.type)
        return result

    def _compare_exchange(self) -> Inst:
        self.lexer.accept_word("weak")
        self.lexer.accept_word("volatile")
        pointer = self.typed_value()
        expected = self.next_value()
        desired = self.next_value()
        scope = self._scope()
        success = self._ordering()
        failure = self._ordering()
        self._alignment(expected.type)
        return atomics.compare_exchange(
            self._importer, pointer, expected, desired, scope, success, failure
        )

    def _scope(self) -> str:
        lexer = self.lexer
        if not lexer.accept_word("syncscope"):
            return ""
        lexer.expect(token.OPEN_PAREN)
        scope = lexer.take_string()
        lexer.expect(token.CLOSE_PAREN)
        return scope

    def _ordering(self) -> int:
        return self._one_of(llvm.ORDERINGS, "a memory ordering")

    def _one_of(self, words: tuple[str, ...], what: str) -> int:
        word = self.lexer.text
        if not word or word not in words:
            raise self.lexer.expected(what)
        self.lexer.advance()
        return words.index(word)
