"""Reads LLVM's bitcode: the file's outer layers, and the records of the module itself."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.input.source import Source
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read import kernels
from spirula.llvm.read.bitcode.bitstream import BLOCK, END_OF_BLOCK, Bitstream
from spirula.llvm.read.bitcode.bodies import BodyReader, alignment
from spirula.llvm.read.symbols import Attributes, Header, Symbols, function_at, symbol_at
from spirula.llvm.read.target import DataLayout, check_layout, set_target
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_WRAPPER_MAGIC: Final = b"\xde\xc0\x17\x0b"


# Of the fields that follow a function's attributes, the one that holds its address space.
_ADDRESS_SPACE_FIELD: Final = 11
# Of those that follow a variable's alignment, the one that holds its attributes.
_ATTRIBUTES_FIELD: Final = 7
_LINKAGES: Final = {code: name for name, code in llvm.LINKAGE_CODES.items()}


def read_bitcode(source: Source, options: Options | None = None, defers: bool = False) -> Module:
    """Without `options`, debug information is passed over."""
    start, end = _unwrap(source)
    names = _find_names(Bitstream(source, start, end))
    triple, layout = _find_target(_enter_module(Bitstream(source, start, end)))
    stream = _enter_module(Bitstream(source, start, end))
    module = _ModuleReader(stream, names, options, defers).read(triple, layout)
    _refuse_stray_assembly(module)
    return module


def _refuse_stray_assembly(module: Module) -> None:
    """In bitcode, inline assembly is a constant like any other, yet it can only be called."""
    users = module.constants.all_interned()
    assembly = {constant for constant in users if constant.op == op.AsmINTEL}
    if assembly:
        users += module.globals
        for function in module.functions:
            users += function.instructions()
        for user in users:
            if not assembly.isdisjoint(user.args):
                raise module.source.invalid(user.source_pos, "inline assembly is used as a value")


def _unwrap(source: Source) -> tuple[int, int]:
    """Where the bitstream lies: past its magic number, and inside the wrapper if there is one."""
    data = source.data
    start = 0
    end = len(data)
    if data.startswith(_WRAPPER_MAGIC):
        start = int.from_bytes(data[8:12], "little")
        end = min(end, start + int.from_bytes(data[12:16], "little"))
    if data[start : start + 4] != llvm.BITCODE_MAGIC:
        raise source.invalid(0, "this file does not hold LLVM bitcode")
    return start + 4, end


def _next_outer_block(stream: Bitstream) -> i64:
    if stream.advance() != BLOCK:
        raise stream.error("a record stands outside any block")
    return stream.block_id


def _enter_module(stream: Bitstream) -> Bitstream:
    while _next_outer_block(stream) != llvm.MODULE_BLOCK:
        stream.skip()
    return stream


def _find_target(stream: Bitstream) -> tuple[str, DataLayout]:
    """These precede all symbols, but follow the types, whose meaning depends on the triple."""
    triple = layout = ""
    while (code := stream.advance()) != END_OF_BLOCK:
        if code == BLOCK:
            stream.skip()
        elif code == llvm.MODULE_TRIPLE:
            triple = stream.take_text()
        elif code == llvm.MODULE_DATA_LAYOUT:
            layout = stream.take_text()
        elif code in (llvm.MODULE_VARIABLE, llvm.MODULE_FUNCTION, llvm.MODULE_ALIAS):
            break
    return triple, DataLayout(layout)


def _find_names(stream: Bitstream) -> bytes:
    """The names of the module's symbols, which follow it."""
    modules = 0
    while stream.bytes_left > 0:
        kind = _next_outer_block(stream)
        if kind == llvm.STRINGS_BLOCK and modules:
            stream.next_record()
            return stream.blob
        modules += kind == llvm.MODULE_BLOCK
        if modules > 1:
            message = "this file holds more than one module"
            raise stream.source.unsupported(0, message, "join them with llvm-link")
        stream.skip()
    message = "the bitcode has no table of names: it is cut short, or older than LLVM 5"
    raise stream.source.invalid(0, message, "build it again, or pass it through a newer opt")


class _ModuleReader:
    def __init__(
        self, stream: Bitstream, names: bytes, options: Options | None, defers: bool
    ) -> None:
        self._stream = stream
        self._names = names
        self._taken_names: set[str] = set()
        self._module = Module(stream.source)
        self._symbols = Symbols(self._module, options, defers)
        self._wants_debug = options is not None and not options.strip_debug
        self._bodies = BodyReader(stream, self._symbols)
        if self._symbols.options.preserve_auxdata:
            from spirula.llvm.read.auxiliary import Auxiliary

            self._bodies.auxiliary = Auxiliary(self._module)
        self._table = self._bodies.table
        # The functions whose bodies follow, in the same order.
        self._definitions: list[Function] = []
        self._bodies_read = 0
        # Numbers of values: of each variable and its initializer, and of each alias.
        self._initializers: list[tuple[int, int]] = []
        self._aliases: list[tuple[Header, int]] = []

    def read(self, triple: str, layout: DataLayout) -> Module:
        set_target(self._symbols.types, triple, layout, 0)
        self._bodies.alloca_space = layout.alloca_space
        stream = self._stream
        while (code := stream.advance()) != END_OF_BLOCK:
            if code == BLOCK:
                self._read_block(stream.block_id)
            else:
                self._read_record(code)
        if self._bodies_read < len(self._definitions):
            raise stream.error("a function's body is missing")
        self._finish()
        check_layout(self._symbols.types, layout)
        return self._module

    def _read_block(self, kind: i64) -> None:
        stream = self._stream
        bodies = self._bodies
        if kind == llvm.FUNCTION_BLOCK:
            if self._bodies_read == len(self._definitions):
                raise stream.error("a body belongs to no function")
            self._table.resolve(False)
            bodies.read(self._definitions[self._bodies_read])
            self._bodies_read += 1
        elif kind == llvm.TYPES_BLOCK:
            bodies.types.read_block()
        elif kind == llvm.ATTRIBUTE_GROUPS_BLOCK:
            bodies.attributes.read_groups()
        elif kind == llvm.ATTRIBUTE_LISTS_BLOCK:
            bodies.attributes.read_lists()
        elif kind == llvm.CONSTANTS_BLOCK:
            self._table.read_block(False)
        elif kind in (llvm.METADATA_BLOCK, llvm.METADATA_KINDS_BLOCK):
            bodies.metadata.read_block()
            if (
                self._wants_debug
                and bodies.debug is None
                and "llvm.dbg.cu" in bodies.metadata.named
            ):
                from spirula.llvm.read.bitcode.debug import BitcodeDebug

                bodies.debug = BitcodeDebug(self._module, bodies.metadata, self._table)
        elif kind == llvm.SCOPE_NAMES_BLOCK:
            while stream.next_record() != END_OF_BLOCK:
                bodies.scope_names.append(stream.take_text())
        else:
            stream.skip()

    def _read_record(self, code: i64) -> None:
        stream = self._stream
        if code == llvm.MODULE_VERSION and stream.take() != 2:
            message = "this version of the bitcode format is not supported"
            raise stream.source.unsupported(0, message, "write the module with LLVM 14 to 23")
        if code == llvm.MODULE_VARIABLE:
            self._read_variable(self._read_header())
        elif code == llvm.MODULE_FUNCTION:
            self._read_function(self._read_header())
        elif code == llvm.MODULE_ALIAS:
            self._read_alias(self._read_header())
        elif code == llvm.MODULE_IFUNC or (code == llvm.MODULE_ASSEMBLY and stream.fields_left):
            what = "an ifunc" if code == llvm.MODULE_IFUNC else "module-level assembly"
            raise stream.source.unsupported(0, f"{what} is not supported", "remove it")

    def _read_header(self) -> Header:
        stream = self._stream
        start = stream.take()
        end = start + stream.take()
        if end > len(self._names):
            raise stream.error("a name lies outside the table of names")
        name = stream.decode(self._names[start:end])
        if name and name in self._taken_names:
            raise stream.error(f"'@{name}' is defined twice")
        self._taken_names.add(name)
        return Header(name, stream.source_pos)

    def _linkage(self) -> str:
        return _LINKAGES.get(self._stream.take(), "external")

    def _read_variable(self, header: Header) -> None:
        stream = self._stream
        type_index = stream.take()
        packed = stream.take()
        header.address_space = packed >> 2
        initializer = stream.take()
        header.is_defined = initializer != 0
        header.linkage = self._linkage()
        header.attributes.alignment = alignment(stream.take())
        if packed & 1:
            header.attributes.names.add("constant")
        rest = stream.take_rest()
        if any(rest[2:3]):  # The section and the visibility come first.
            header.attributes.names.add("thread_local")
        if any(rest[4:5]):
            header.attributes.names.add("externally_initialized")
        if len(rest) > _ATTRIBUTES_FIELD:
            for attributes in self._bodies.attributes.get(rest[_ATTRIBUTES_FIELD]).values():
                header.attributes.strings.update(attributes.strings)
        try:
            address = self._symbols.variable(header, self._bodies.types.get(type_index))
            if initializer:
                self._initializers.append((len(self._table.values), initializer - 1))
        except Unsupported as refusal:
            address = self._symbols.stand_in(header, refusal, False)
        self._add_symbol(address, header)

    def _add_symbol(self, address: Inst, header: Header) -> None:
        self._table.add_symbol(address)
        if self._bodies.auxiliary is not None:
            self._bodies.auxiliary.declare(symbol_at(address), header)

    def _read_function(self, header: Header) -> None:
        stream = self._stream
        index = stream.take()
        if stream.take() in (llvm.SPIR_KERNEL, llvm.PTX_KERNEL):
            header.attributes.names.add("spir_kernel")
        header.is_defined = stream.take() == 0
        header.linkage = self._linkage()
        attributes_index = stream.take()
        rest = stream.take_rest()
        if len(rest) > _ADDRESS_SPACE_FIELD:
            header.address_space = rest[_ADDRESS_SPACE_FIELD]
        try:
            address = self._declare_function(header, index, attributes_index)
        except Unsupported as refusal:
            address = self._symbols.stand_in(header, refusal, True)
        self._add_symbol(address, header)
        function = function_at(address)
        if function is not None and header.is_defined:
            self._definitions.append(function)

    def _declare_function(self, header: Header, type_index: int, attributes_index: int) -> Inst:
        signature = self._bodies.types.signature(type_index)
        header.is_variadic = self._bodies.types.is_variadic(type_index)
        slots = self._bodies.attributes.get(attributes_index)
        none = Attributes()
        header.attributes.names.update(slots.get(llvm.FUNCTION_SLOT, none).names)
        header.attributes.strings.update(slots.get(llvm.FUNCTION_SLOT, none).strings)
        header.signature = [slots.get(slot, none) for slot in range(len(signature.members))]
        return self._symbols.function(header, signature)

    def _read_alias(self, header: Header) -> None:
        stream = self._stream
        stream.take()  # The type and the address space, which are the aliasee's.
        stream.take()
        self._aliases.append((header, len(self._table.values)))
        self._table.add_alias(stream.take())
        header.linkage = self._linkage()

    def _finish(self) -> None:
        symbols = self._symbols
        table = self._table
        metadata = self._bodies.metadata
        table.resolve(False)
        for number, initializer in self._initializers:
            variable = symbol_at(table.get(number))
            try:
                symbols.initialize(variable, table.get(initializer))
            except Unsupported as refusal:
                symbols.refuse(variable, refusal)
        for number, pairs in metadata.symbol_attachments.items():
            self._bodies.describe(symbol_at(table.symbol(number)), pairs)
        for header, number in self._aliases:
            symbols.export_alias(header, table.get(number))
        named = {name: [metadata.node(n) for n in nodes] for name, nodes in metadata.named.items()}
        kernels.finish_module(symbols, named)
        if self._bodies.auxiliary is not None:
            self._bodies.auxiliary.finish()
        if self._bodies.debug is not None:
            self._bodies.debug.importer.finish(named)
