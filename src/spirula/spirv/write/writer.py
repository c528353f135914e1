"""IR to a SPIR-V binary.

Ids that the IR has are kept, and the rest are numbered in order of first use. So equal IR gives
equal bytes, in whatever order it was built.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability
from spirula.input.limits import MAX_BOUND
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.target import Target
from spirula.ir.values import Inst, pack_string, unpack_string
from spirula.spirv.binary import MAGIC, Words
from spirula.spirv.write.annotations import AnnotationWriter
from spirula.spirv.write.encoder import Encoder
from spirula.spirv.write.functions import FunctionWriter
from spirula.spirv.write.interfaces import Interfaces
from spirula.spirv.write.requirements import Requirements


def write_binary(module: Module, target: Target, refuses_excess: bool = False) -> bytes:
    """Encode the module, with the capabilities, extensions and version that it needs.

    What is past a universal limit gets a warning, unless `refuses_excess`.
    """
    return _Writer(module, target, refuses_excess).write()


class _Writer:
    def __init__(self, module: Module, target: Target, refuses_excess: bool) -> None:
        self._module = module
        self._needs = Requirements(module, target)
        self._encoder = Encoder(self._needs, refuses_excess)
        self._annotations = AnnotationWriter(self._encoder)
        self._modes = Words()
        self._sources = Words()
        self._processes = Words()

    def write(self) -> bytes:
        module, encoder = self._module, self._encoder
        functions = FunctionWriter(encoder)
        self._write_notes()
        late = self._write_globals()
        for function in module.functions:
            if function.is_declaration:
                functions.write(function)
        for function in module.functions:
            if not function.is_declaration:
                functions.write(function)
        for inst in late:
            encoder.instruction(functions.code, inst)
        self._write_modes()
        self._annotations.write_from(1)
        encoder.check_promises()
        self._resolve_requirements()
        self._annotations.write_flags()
        entry_points = self._entry_points()
        sections = [
            self._preamble(),
            encoder.imports,
            entry_points,
            self._modes,
            encoder.strings,
            self._sources,
            self._annotations.names,
            self._processes,
            encoder.alias_scopes,
            self._annotations.decorations,
            encoder.declarations,
            functions.code,
        ]
        return b"".join([section.to_bytes() for section in sections])

    def _resolve_requirements(self) -> None:
        module, needs = self._module, self._needs
        needs.at = None
        if module.bound > MAX_BOUND:
            raise needs.refusal(f"the module needs more than {MAX_BOUND} ids", "split it")
        needs.enumerant("AddressingModel", module.addressing)
        needs.enumerant("MemoryModel", module.memory_model)
        if not module.entry_points:
            needs.capability("a module with no entry point", Capability.Linkage)
        needs.resolve()

    def _preamble(self) -> Words:
        out = Words()
        out.add_all((MAGIC, self._needs.version, 0, self._module.bound, 0))
        for capability in sorted(self._needs.capabilities):
            out.instruction(op.Capability, (capability,))
        for extension in sorted(self._needs.extensions):
            out.instruction(op.Extension, pack_string(extension))
        return out

    def _entry_points(self) -> Words:
        module, encoder = self._module, self._encoder
        out = Words()
        out.instruction(op.MemoryModel, (module.addressing, module.memory_model))
        interfaces = Interfaces(encoder.mentions, self._needs.version)
        for entry in module.entry_points:
            self._needs.at = entry.function
            out.begin(op.EntryPoint)
            out.add(entry.model)
            out.add(entry.function.id)
            out.add_all(pack_string(entry.name))
            for variable in interfaces.of(entry):
                out.add(variable.id)
            encoder.end(out)
        return out

    def _write_modes(self) -> None:
        # Modes belong to the function, which may be the entry point of several models.
        done: set[Function] = set()
        for entry in self._module.entry_points:
            self._needs.at = entry.function
            self._needs.enumerant("ExecutionModel", entry.model)
            for value in [entry.function, *entry.interface]:
                self._encoder.value(value)
            if entry.function not in done:
                done.add(entry.function)
                self._write_modes_of(entry)

    def _write_modes_of(self, entry: EntryPoint) -> None:
        for mode in entry.modes:
            opcode = op.ExecutionModeId if mode.args else op.ExecutionMode
            args: list[Inst] = [entry.function, *mode.args]
            inst = Inst(opcode, self._module.types.void, args, (mode.kind, *mode.literals))
            self._encoder.instruction(self._modes, inst)

    def _write_notes(self) -> None:
        for note in self._module.source_notes:
            if note.op == op.String:
                self._encoder.declare(note)
            else:
                out = self._processes if note.op == op.ModuleProcessed else self._sources
                self._encoder.instruction(out, note)

    def _write_globals(self) -> list[Inst]:
        """Returns the non-semantic instructions that must follow the functions that they name."""
        late: dict[Inst, None] = {}
        for inst in self._module.globals:
            self._needs.at = inst
            if _is_non_semantic(inst) and any(a.op == op.Function or a in late for a in inst.args):
                late[inst] = None
            else:
                self._encoder.declare(inst)
        return list(late)


def _is_non_semantic(inst: Inst) -> bool:
    return inst.op == op.ExtInst and unpack_string(inst.args[0].literals).startswith("NonSemantic.")
