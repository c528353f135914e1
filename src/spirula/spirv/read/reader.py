"""SPIR-V to IR: the ways in, and all that stands outside functions."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.enums import (
    AddressingModel,
    Capability,
    ExecutionMode,
    ExecutionModel,
    StorageClass,
)
from spirula.input.source import Source
from spirula.ir import opcodes
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.opcodes import is_variable
from spirula.ir.values import Annotation, Inst, unpack_string
from spirula.spirv.binary import check_header, little_endian, to_bytes, word_at
from spirula.spirv.read.annotations import Annotations
from spirula.spirv.read.decoder import Decoder
from spirula.spirv.read.functions import FunctionReader, read_line
from spirula.spirv.read.types import TypeReader
from spirula.spirv.read.uses import verify
from spirula.spirv.shapes import implied_capabilities, is_type_declaration, stands_outside_functions
from spirula.verify.types import check_types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def read_binary(source: Source) -> Module:
    return _strictly(Reader(source, False))


def read_assembly(source: Source) -> Module:
    return _strictly(Reader(source, True))


def _strictly(reader: Reader) -> Module:
    module = reader.read()
    if reader.faults:
        reader.name_by_spelling()
        raise InvalidInput(*[fault.diagnostic(module) for fault in reader.faults])
    return module


def _decoder(module: Module, is_assembly: bool) -> Decoder:
    if not is_assembly:
        return Decoder(module, little_endian(module.source), [], {})
    from spirula.spirv.text.assembler import Assembler

    assembler = Assembler(module.source)
    data = to_bytes(assembler.assemble())
    check_header(module.source, data)
    return Decoder(module, data, assembler.positions, assembler.spellings())


class Reader:
    """Faults of layout are gathered in `faults`. The blocks that a merge names are not judged."""

    def __init__(self, source: Source, is_assembly: bool) -> None:
        self._module = Module(source)
        self.decoder = _decoder(self._module, is_assembly)
        self.faults: list[Fault] = []
        # The words from which each function was read.
        self.extents: dict[Function, tuple[int, int]] = {}
        self._module.version = word_at(self.decoder.data, 1)
        self._module.bound = max(word_at(self.decoder.data, 3), 1)
        self._annotations = Annotations(self.decoder)
        self._types = TypeReader(self.decoder, self._annotations)
        self._capabilities: dict[int, None] = {}
        self._has_memory_model = False
        self._has_types = False
        self._entry_points: list[Inst] = []
        self._modes: dict[int, list[Annotation]] = {}

    def read(self) -> Module:
        decoder = self.decoder
        while decoder.advance():
            if decoder.is_unknown():
                self._read_unknown()
            elif not self._annotations.read():
                self._read_instruction(decoder.opcode)
            elif self._has_types and decoder.opcode not in (op.Name, op.MemberName):
                # It would come too late to tell apart two types or constants.
                raise decoder.invalid("a decoration stands after the first type")
        self._take_capabilities()
        if not self._has_memory_model:
            raise self._module.source.invalid(0, "the module has no OpMemoryModel")
        if not self._entry_points and Capability.Linkage not in self._module.capabilities:
            message = "the module has neither an entry point nor the Linkage capability"
            raise self._module.source.invalid(0, message)
        decoder.resolve_all()
        self._annotations.apply()
        self._add_entry_points()
        verify(decoder, self.faults)
        return self._module

    def name_by_spelling(self) -> None:
        """For messages: call what has no OpName what the assembly calls it."""
        for id, spelling in self.decoder.spellings.items():
            meaning = self.decoder.meaning(id)
            if isinstance(meaning, (Inst, Block)) and not spelling.isdigit():
                meaning.name = meaning.name or spelling

    def _read_unknown(self) -> None:
        inst = self.decoder.unknown_instruction()
        if inst.id:
            self._add_global(inst)
        else:
            self._types.read_unknown()

    def _read_instruction(self, opcode: i64) -> None:
        decoder = self.decoder
        decoder.shape(opcode)
        if opcode == op.Function:
            start = decoder.start
            function = FunctionReader(decoder, self._annotations.names, self.faults).read()
            self._module.functions.append(function)
            self.extents[function] = (start, decoder.end)
        elif opcode in (op.Line, op.NoLine):
            read_line(decoder)
        elif opcode in (op.ExecutionMode, op.ExecutionModeId):
            modes = self._modes.setdefault(decoder.word(), [])
            modes.append(self._annotations.annotation("ExecutionMode"))
        elif opcode == op.TypeForwardPointer:
            self._types.read_forward_pointer()
        elif op.TypeStructContinuedINTEL <= opcode <= op.SpecConstantCompositeContinuedINTEL:
            raise decoder.invalid(f"{decoder.name()} follows nothing that it could continue")
        elif is_type_declaration(opcode):
            self._has_types = True
            self._types.read()
        elif opcode == op.ConstantComposite:
            self._add(self._composite(op.ConstantCompositeContinuedINTEL))
        elif opcode == op.SpecConstantComposite:
            self._add(self._composite(op.SpecConstantCompositeContinuedINTEL))
        elif opcode != op.Nop:
            self._add(decoder.instruction())

    def _composite(self, continuation: i64) -> Inst:
        inst = self.decoder.instruction()
        while self.decoder.continues_with(continuation):
            inst.args.extend(self.decoder.instruction().args)
        return inst

    def _add(self, inst: Inst) -> None:
        module = self._module
        opcode = inst.op
        is_complete = self.decoder.complete(inst)
        if opcode == op.Capability:
            self._capabilities[inst.literals[0]] = None
        elif opcode == op.Extension:
            module.extensions.append(unpack_string(inst.literals))
        elif opcode == op.MemoryModel:
            if self._has_memory_model:
                raise self.decoder.invalid("the module has a second OpMemoryModel")
            self._has_memory_model = True
            module.addressing, module.memory_model = inst.literals[0], inst.literals[1]
            is_narrow = module.addressing == AddressingModel.Physical32
            module.types.pointer_width = 32 if is_narrow else 64
            self._take_capabilities()
        elif opcode == op.EntryPoint:
            self._entry_points.append(inst)
        elif opcode == op.ExtInstImport:
            self._import(inst)
        elif op.SourceContinued <= opcode <= op.String or opcode == op.ModuleProcessed:
            module.source_notes.append(inst)
            if inst.id:
                self.decoder.define(inst.id, inst)
        elif _is_fixed_constant(opcode) and is_complete:
            self._add_constant(inst)
        elif stands_outside_functions(opcode) or _may_stand_anywhere(opcode):
            self._add_global(inst)
        else:
            raise self.decoder.invalid(f"{self.decoder.name()} cannot stand outside a function")

    def _take_capabilities(self) -> None:
        module = self._module
        module.capabilities = list(self._capabilities)
        if module.is_kernel and Capability.Shader in implied_capabilities(module.capabilities):
            module.require_capability(Capability.Shader)  # It makes control flow structured.
        self.decoder.is_kernel_only = not module.is_structured

    def _import(self, inst: Inst) -> None:
        name = unpack_string(inst.literals)
        if name == opencl_std.SET_NAME:
            self.decoder.inline_sets[inst.id] = opencl_std.FIRST
        elif name == glsl_std.SET_NAME:
            self.decoder.inline_sets[inst.id] = glsl_std.FIRST
        elif not self.decoder.is_lenient:
            from spirula.spirv.extended_sets import is_known_set

            if not is_known_set(name):
                message = f"the instruction set '{name}' is not known"
                raise self.decoder.unsupported(message, "use GLSL.std.450 or OpenCL.std")
        self.decoder.define(inst.id, inst)

    def _add_global(self, inst: Inst) -> None:
        self._module.globals.append(inst)
        self.decoder.define(inst.id, inst)

    def _add_constant(self, inst: Inst) -> None:
        check_types(self._module, inst)
        constants = self._module.constants
        if inst.op == op.Constant:
            constant = constants.number(inst.type, inst.literals[0])
        elif inst.op in (op.ConstantTrue, op.ConstantFalse):
            constant = constants.number(inst.type, 1 if inst.op == op.ConstantTrue else 0)
        elif inst.op == op.ConstantNull:
            constant = constants.zero(inst.type)
        else:
            constant = constants.get(inst.op, inst.type, inst.args, inst.literals)
        if inst.id in self._annotations.decorations:
            inst.become(constant.op, inst.args, constant.literals)
            self._add_global(inst)
            return
        if not constant.id:
            constant.id = inst.id
            constant.source_pos = inst.source_pos
        self.decoder.define(inst.id, constant)

    def _add_entry_points(self) -> None:
        module = self._module
        judged: set[tuple[int, Function]] = set()
        names: set[tuple[int, str]] = set()
        for inst in self._entry_points:
            function = inst.args[0]
            if not isinstance(function, Function) or function.is_declaration:
                raise module.invalid(inst, "the entry point is not a function with a body")
            entry = EntryPoint(inst.literals[0], function, unpack_string(inst.literals[1:]))
            entry.interface = inst.args[1:]
            entry.modes = list(self._modes.get(function.id, []))
            for variable in entry.interface:
                if not is_variable(variable.op) or variable.literals[0] == StorageClass.Function:
                    raise module.invalid(inst, "an interface lists more than global variables")
            fault = "" if (entry.model, function) in judged else _entry_fault(entry)
            judged.add((entry.model, function))
            if fault or (entry.model, entry.name) in names:
                message = f"the entry point '{entry.name}' {fault or 'is declared twice'}"
                raise module.invalid(inst, message)
            names.add((entry.model, entry.name))
            module.entry_points.append(entry)
        for entry in module.entry_points:
            self._modes.pop(entry.function.id, None)
        for id in self._modes:
            message = f"{self.decoder.spell(id)} has an execution mode, but is not an entry point"
            raise module.source.invalid(0, message)


def _entry_fault(entry: EntryPoint) -> str:
    function = entry.function
    if function.result_type.op != op.TypeVoid:
        return "returns a value"
    if function.parameters and entry.model != ExecutionModel.Kernel:
        return "has parameters"
    for mode in entry.modes:
        if mode.kind == ExecutionMode.LocalSize and 0 in mode.literals:
            return "has a LocalSize of 0"
    if entry.model != ExecutionModel.Fragment:
        for block in function.blocks:
            if block.terminator.op == op.Kill or block.terminator.op == op.TerminateInvocation:
                return "discards, and is not a fragment shader"
    return ""


def _is_fixed_constant(opcode: i64) -> bool:
    return opcodes.is_fixed_constant(opcode) or opcode == op.Undef


def _may_stand_anywhere(opcode: i64) -> bool:
    return is_variable(opcode) or opcode in (op.ExtInst, op.ExtInstWithForwardRefsKHR)
