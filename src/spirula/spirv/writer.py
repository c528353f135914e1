"""IR to a SPIR-V binary.

Ids that the IR has are kept, and the rest are numbered in order of first use. So equal IR gives
equal bytes, in whatever order it was built.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Inst, Location, pack_string, unpack_string
from spirula.options import Options
from spirula.spirv.binary import MAGIC, MAX_BOUND, Words, literal_words
from spirula.spirv.encoder import Encoder, is_declared_on_use
from spirula.spirv.interfaces import Interfaces
from spirula.spirv.requirements import Requirements
from spirula.spirv.write_annotations import AnnotationWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def write_binary(module: Module, options: Options) -> bytes:
    """Encode the module, with the capabilities, extensions and version that it needs."""
    return _Writer(module, options).write()


class _Writer:
    def __init__(self, module: Module, options: Options) -> None:
        self._module = module
        self._needs = Requirements(module, options)
        self._encoder = Encoder(self._needs)
        self._annotations = AnnotationWriter(self._encoder)
        self._modes = Words()
        self._sources = Words()
        self._processes = Words()
        self._code = Words()
        self._files: dict[str, Inst] = {}
        self._location: Location | None = None

    def write(self) -> bytes:
        module, encoder = self._module, self._encoder
        self._write_notes()
        late = self._write_globals()
        for function in module.functions:
            if function.is_declaration:
                self._write_function(function)
        for function in module.functions:
            if not function.is_declaration:
                self._write_function(function)
        for inst in late:
            encoder.instruction(self._code, inst)
        self._write_modes()
        self._annotations.write_all()
        encoder.check_promises()
        self._settle()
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
            self._annotations.decorations,
            encoder.declarations,
            self._code,
        ]
        return b"".join([section.to_bytes() for section in sections])

    def _settle(self) -> None:
        module, needs = self._module, self._needs
        needs.at = None
        if module.bound > MAX_BOUND:
            raise needs.refusal(f"the module needs more than {MAX_BOUND} ids", "split it")
        needs.enumerant("AddressingModel", module.addressing)
        needs.enumerant("MemoryModel", module.memory_model)
        if not module.entry_points:
            needs.capability("a module with no entry point", Capability.Linkage)
        needs.settle()

    def _preamble(self) -> Words:
        out = Words()
        out.add_all((MAGIC, self._needs.version, 0, self._module.bound, 0))
        for capability in sorted(self._needs.capabilities):
            _write_literals(out, op.Capability, (capability,))
        for extension in sorted(self._needs.extensions):
            _write_literals(out, op.Extension, pack_string(extension))
        return out

    def _entry_points(self) -> Words:
        module, encoder = self._module, self._encoder
        out = Words()
        _write_literals(out, op.MemoryModel, (module.addressing, module.memory_model))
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
                self._files.setdefault(unpack_string(note.literals), note)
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

    # Functions

    def _write_function(self, function: Function) -> None:
        if function.tree is not None:
            raise AssertionError(f"the function {function.name} is a tree, not a graph")
        encoder, out = self._encoder, self._code
        encoder.mentioned = encoder.mentions[function] = []
        self._move_to(function)
        self._needs.enumerant("FunctionControl", function.control)
        out.begin(op.Function)
        out.add(encoder.type(function.result_type))
        out.add(encoder.define(function))
        out.add(function.control)
        out.add(encoder.type(function.type))
        out.end()
        for parameter in function.parameters:
            encoder.instruction(out, parameter)
        for block in function.blocks:
            self._write_block(block)
        _write_literals(out, op.FunctionEnd, ())
        if self._location is not None:
            self._write_location(None)
        encoder.mentioned = []

    def _move_to(self, inst: Inst) -> None:
        self._needs.at = inst
        if inst.location is not self._location:
            self._write_location(inst.location)

    def _write_location(self, location: Location | None) -> None:
        self._location = location
        if location is None:
            _write_literals(self._code, op.NoLine, ())
            return
        file = self._files.get(location.file)
        if file is None:
            file = Inst(op.String, self._module.types.void, [], pack_string(location.file))
            self._files[location.file] = file
        id = self._encoder.value(file)
        _write_literals(self._code, op.Line, (id, location.line, location.column))

    def _write_block(self, block: Block) -> None:
        encoder, out = self._encoder, self._code
        out.begin(op.Label)
        out.add(encoder.define_label(block))
        out.end()
        if block.name:
            self._annotations.name(block.id, block.name)
        for phi in block.phis:
            self._move_to(phi)
            self._write_phi(phi)
        for inst in block.body:
            self._move_to(inst)
            if inst.op < op.Function and is_declared_on_use(inst):
                encoder.declare(inst)  # A pass has turned it into a constant where it stood.
            else:
                encoder.instruction(out, inst)
        self._move_to(block.terminator)
        if block.merge is not None:
            self._write_merge(block.merge)
        if block.targets:
            self._write_branch(block)
        else:
            encoder.instruction(out, block.terminator)
        self._location = None  # An OpLine lasts to the end of its block.

    def _write_phi(self, phi: Phi) -> None:
        encoder, out = self._encoder, self._code
        out.begin(op.Phi)
        out.add(encoder.type(phi.type))
        out.add(encoder.define(phi))
        for position in range(len(phi.args)):
            out.add(encoder.value(phi.args[position]))
            out.add(encoder.label(phi.sources[position]))
        encoder.end(out)

    def _write_merge(self, merge: Merge) -> None:
        encoder, out = self._encoder, self._code
        is_loop = merge.continue_target is not None
        out.begin(op.LoopMerge if is_loop else op.SelectionMerge)
        out.add(encoder.label(merge.block))
        if merge.continue_target is not None:
            out.add(encoder.label(merge.continue_target))
        control = merge.control or (0,)
        if control[0]:
            self._needs.enumerant("LoopControl" if is_loop else "SelectionControl", control[0])
        out.add_all(control)
        out.end()

    def _write_branch(self, block: Block) -> None:
        encoder, out = self._encoder, self._code
        branch = block.terminator
        out.begin(branch.op)
        for arg in branch.args:
            out.add(encoder.value(arg))
        out.add(encoder.label(block.targets[0]))
        if branch.op == op.BranchConditional:
            out.add(encoder.label(block.targets[1]))
            out.add_all(branch.literals)
        elif branch.op == op.Switch:
            selector = branch.args[0].type
            for position, bits in enumerate(branch.literals):
                out.add_all(literal_words(bits, selector.width, selector.signed))
                out.add(encoder.label(block.targets[position + 1]))
        encoder.end(out)


def _write_literals(out: Words, opcode: i64, literals: tuple[int, ...]) -> None:
    out.begin(opcode)
    out.add_all(literals)
    out.end()


def _is_non_semantic(inst: Inst) -> bool:
    return inst.op == op.ExtInst and unpack_string(inst.args[0].literals).startswith("NonSemantic.")
