"""A call of `printf` appends a record to a buffer, which the host turns into text.

A record is the number of its format, then its arguments as words. A string is its offset in a pool
that the reflection has. docs/reflection.md defines the buffer, and `reflection/printf.py` reads it.
"""

from __future__ import annotations

from spirula.builtins.printf import FAILED_ASSERTION, argument_letters
from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.enums import Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir.addresses import origin
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.printer import type_name
from spirula.ir.values import READ_BY_HOST, Annotation, Inst
from spirula.passes.common.chains import is_address
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.editing import Helper, add_parameter, chain, new_variable
from spirula.passes.common.resources import PRINTF, Resource
from spirula.passes.common.words import to_words
from spirula.passes.to_compute.memory.escapes import Escapes
from spirula.passes.to_compute.memory.initializers import Contents, not_defined
from spirula.passes.to_compute.memory.packing import pack_pointers
from spirula.passes.to_compute.memory.roots import DOUBTFUL, FOREIGN, NULL, Origins, Root, Roots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# What the reflection suggests, and the least that OpenCL devices have. A host may bind any size.
_BUFFER_BYTES: Final = 1 << 20
# A record's words are the parameters of a function.
_MOST_WORDS: Final = 255


def lower_printf(module: Module, escapes: Escapes, resources: dict[Inst, Resource]) -> None:
    printer = _Printer(module, Roots(module, escapes))
    for function in list(module.functions):
        if any(inst.op == opencl_std.printf for inst in function.instructions()):
            printer.lower_in(function)
    helpers = set(printer.appenders.values())
    module.functions.sort(key=lambda function: function not in helpers)
    module.globals.append(printer.buffer)
    resource = resources[printer.buffer] = Resource(PRINTF, PRINTF)
    formats = [_describe_format(text, arguments) for text, arguments in printer.formats]
    resource.details = {"size": _BUFFER_BYTES, "formats": formats}
    if any(("string", 1) in arguments for _, arguments in printer.formats):
        resource.details["strings"] = printer.strings.pool.hex()


def _describe_format(text: str | None, arguments: tuple[tuple[str, int], ...]) -> dict[str, object]:
    types = [{"type": type, "lanes": lanes} for type, lanes in arguments]
    described: dict[str, object] = {"text": text, "arguments": types}
    if text is not None and FAILED_ASSERTION in text:
        described["assert"] = True
    return described


class _Strings:
    """The constants that are printed, one after another."""

    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._bytes: dict[Root, bytes] = {}
        self._letters: dict[Root, str] = {}
        self._starts: dict[Root, int] = {}
        self.pool = bytearray(b"(null)\0")

    def text(self, root: Root) -> str:
        return self.read(root).partition(b"\0")[0].decode("utf-8", "replace")

    def letters(self, root: Root) -> str:
        if root not in self._letters:
            self._letters[root] = argument_letters(self.text(root))
        return self._letters[root]

    def start(self, root: Root) -> int:
        if root not in self._starts:
            self._starts[root] = len(self.pool)
            self.pool += self.read(root) + b"\0"
        return self._starts[root]

    def read(self, root: Root) -> bytes:
        """Without the zeros at its end."""
        if root not in self._bytes:
            if len(root.origin.args) < 2:
                raise not_defined(self._roots.module, root.origin)
            contents = Contents(self._roots)
            contents.add(root.origin, 0)
            self._bytes[root] = bytes(contents.data).rstrip(b"\0")
        return self._bytes[root]


class _Printer:
    def __init__(self, module: Module, roots: Roots) -> None:
        self._module = module
        self._types = module.types
        self._build = Builder(module)
        self._roots = roots
        self.strings = _Strings(roots)
        self.buffer = _new_buffer(module)
        # The number of each text, or None for one that is an argument, with its arguments' types.
        self.formats: dict[tuple[str | None, tuple[tuple[str, int], ...]], int] = {}
        # The function that appends a record of so many words.
        self.appenders: dict[int, Function] = {}

    def lower_in(self, function: Function) -> None:
        build = self._build
        pack_pointers(self._module, function)
        self._roots.enter(function)
        origins = Origins(self._roots, function)
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op == opencl_std.printf:
                    build.replacing(inst)
                    inst.forward = build.resize(self._print(inst, origins), inst.type, signed=True)
                else:
                    build.out.append(inst)
            block.body = build.out
        function.follow_forwards()
        remove_dead_code(function)

    def _print(self, call: Inst, origins: Origins) -> Inst:
        build, values = self._build, call.args
        roots = self._constants(call, values[0], origins)
        letters = [self.strings.letters(root) for root in roots]
        is_fixed = len(roots) == 1 and origin(values[0]) is roots[0].origin
        arguments: list[tuple[str, int]] = []
        words: list[Inst] = []
        for position in range(int(is_fixed), len(values)):
            value = values[position]
            is_text = position == 0 or any(each[position - 1 : position] == "s" for each in letters)
            if is_address(value.type) and is_text:
                arguments.append(("string", 1))
                words.append(self._string(call, value, origins))
            else:
                arguments.append(self._number(call, value, words))
        if len(words) >= _MOST_WORDS:
            message = f"the arguments of printf take {_MOST_WORDS} words or more"
            raise self._module.unsupported(call, message, "print them in several calls")
        format = (self.strings.text(roots[0]) if is_fixed else None, tuple(arguments))
        words.insert(0, build.u32(self.formats.setdefault(format, len(self.formats) + 1)))
        if len(words) not in self.appenders:
            self.appenders[len(words)] = _appender(build, self.buffer, len(words))
        return build.emit(op.FunctionCall, self._types.u32, [self.appenders[len(words)], *words])

    def _constants(self, call: Inst, pointer: Inst, origins: Origins) -> list[Root]:
        roots = origins.targets(pointer)
        if origins.mask(pointer) & (FOREIGN | DOUBTFUL) or not all(root.is_table for root in roots):
            message = "printf is given a string that is not a constant of the program"
            help = "pass a string literal, or print each character with %c"
            raise self._module.unsupported(call, message, help)
        self._roots.count_cases(len(roots), call)
        return roots

    def _string(self, call: Inst, pointer: Inst, origins: Origins) -> Inst:
        """Its offset in the pool."""
        build, size_t, u32 = self._build, self._types.size_t, self._types.u32
        roots = self._constants(call, pointer, origins)
        is_sure = len(roots) == 1 and not origins.mask(pointer) & NULL
        address = build.emit(op.ConvertPtrToU, size_t, [pointer])
        result = build.u32(0)
        for root in roots:
            base = build.emit(op.ConvertPtrToU, size_t, [root.origin])
            offset = build.binary(op.ISub, address, base)
            start = build.u32(self.strings.start(root))
            ends = [build.resize(offset, u32), build.u32(len(self.strings.read(root)))]
            place = build.binary(op.IAdd, build.emit(glsl_std.UMin, u32, ends), start)
            is_inside = build.compare(op.ULessThan, offset, build.like(offset, root.size))
            result = place if is_sure else build.select(is_inside, place, result)
        return result

    def _number(self, call: Inst, value: Inst, words: list[Inst]) -> tuple[str, int]:
        """Adds its words, and returns its type in the words of the reflection."""
        build, types = self._build, self._types
        if is_address(value.type):
            value = build.emit(op.ConvertPtrToU, types.size_t, [value])
        elif value.op == op.FConvert and value.args[0].type.scalar.width < value.type.scalar.width:
            value = value.args[0]  # C makes a double of each float, which the host can do.
        type = value.type
        if not type.scalar.width:
            message = f"printf is given a value of type {type_name(type)}"
            raise self._module.unsupported(call, message, "print its parts")
        is_float = type.scalar.op == op.TypeFloat
        for lane in range(type.lanes):
            number = build.extract(value, lane) if type.op == op.TypeVector else value
            if is_float and number.type.width < 32:
                number = build.emit(op.FConvert, types.f32, [number])
            parts: dict[int, Inst] = {}
            to_words(build, number, 0, parts)
            words += [build.bitcast(part, types.u32) for part in parts.values()]
        return f"{'f' if is_float else 'u'}{max(type.scalar.width, 32)}", type.lanes


def _new_buffer(module: Module) -> Inst:
    types = module.types
    block = types.struct([types.u32, types.runtime_array(types.u32, 4)], "PrintfBuffer")
    block.decorations = [Annotation(Decoration.Block)]
    for at, name in enumerate(("count", "records")):
        block.member_names[at] = name
        block.member_decorations[at] = [Annotation(Decoration.Offset, (4 * at,))]
    variable = new_variable(module, StorageClass.StorageBuffer, block, PRINTF, module.functions[0])
    variable.flags = READ_BY_HOST
    return variable


def _appender(caller: Builder, buffer: Inst, length: int) -> Function:
    """It returns 0, or -1 if there is no room. The first record that has none is marked with 0."""
    u32 = caller.types.u32
    helper = Helper(caller, f"spirula_print_{length}", u32)
    build = helper.builder
    words = [add_parameter(build.module, helper.function, u32, "word") for _ in range(length)]
    words[0].name = "format"

    entry = helper.begin()
    room = build.emit(op.ArrayLength, u32, [buffer], (1,))
    counter = [chain(build, buffer, [build.u32(0)], u32)]
    counter += [build.u32(Scope.Device), build.u32(MemorySemantics.Relaxed)]
    # The count stops once it is too high, or it could wrap round.
    is_full = build.compare(op.UGreaterThan, build.emit(op.AtomicLoad, u32, list(counter)), room)
    step = build.select(is_full, build.u32(0), build.u32(length))
    start = build.emit(op.AtomicIAdd, u32, [*counter, step])
    fits = build.compare(op.ULessThanEqual, build.binary_by(op.IAdd, start, length), room)

    write = helper.begin()
    for at, word in enumerate(words):
        index = build.binary_by(op.IAdd, start, at)
        build.store(chain(build, buffer, [build.u32(1), index], u32), word)
    helper.leave(write, build.u32(0))

    lost = helper.begin()
    is_first = build.compare(op.ULessThan, start, room)
    mark = helper.begin()
    build.store(chain(build, buffer, [build.u32(1), start], u32), build.u32(0))
    failed = helper.begin()
    helper.leave(failed, build.u32(-1))
    build.branch_if(entry, fits, write, lost)
    build.branch_if(lost, is_first, mark, failed)
    build.branch(mark, failed)
    return helper.function
