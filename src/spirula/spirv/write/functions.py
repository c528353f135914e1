"""Writing a function's blocks, with the OpLine that each instruction needs."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst, Location, pack_string, unpack_string
from spirula.spirv.binary import Words, literal_words
from spirula.spirv.write.encoder import Encoder, is_declared_on_use


class FunctionWriter:
    def __init__(self, encoder: Encoder) -> None:
        self.code = Words()
        self._encoder = encoder
        self._needs = encoder.needs
        self._location: Location | None = None
        self._files: dict[str, Inst] = {}
        for note in self._needs.module.source_notes:
            if note.op == op.String:
                self._files.setdefault(unpack_string(note.literals), note)

    def write(self, function: Function) -> None:
        if function.tree is not None:
            raise AssertionError(f"the function {function.name} is a tree, not a graph")
        encoder, out = self._encoder, self.code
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
        out.instruction(op.FunctionEnd, ())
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
            self.code.instruction(op.NoLine, ())
            return
        file = self._files.get(location.file)
        if file is None:
            file = Inst(op.String, self._needs.module.types.void, [], pack_string(location.file))
            self._files[location.file] = file
        id = self._encoder.value(file)
        self.code.instruction(op.Line, (id, location.line, location.column))

    def _write_block(self, block: Block) -> None:
        encoder, out = self._encoder, self.code
        out.begin(op.Label)
        out.add(encoder.define_label(block))
        out.end()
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
        encoder, out = self._encoder, self.code
        out.begin(op.Phi)
        out.add(encoder.type(phi.type))
        out.add(encoder.define(phi))
        for position in range(len(phi.args)):
            out.add(encoder.value(phi.args[position]))
            out.add(encoder.label(phi.sources[position]))
        encoder.end(out)

    def _write_merge(self, merge: Merge) -> None:
        encoder, out = self._encoder, self.code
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
        encoder, out = self._encoder, self.code
        branch = block.terminator
        out.begin(branch.op)
        for arg in branch.args:
            out.add(encoder.value(arg))
        out.add(encoder.label(block.targets[0]))
        if branch.op == op.BranchConditional:
            out.add(encoder.label(block.targets[1]))
            out.add_all(branch.literals)
        elif branch.op == op.Switch:
            encoder.check_operand_count(branch)
            selector = branch.args[0].type
            for position, bits in enumerate(branch.literals):
                out.add_all(literal_words(bits, selector.width, selector.signed))
                out.add(encoder.label(block.targets[position + 1]))
        encoder.end(out)
