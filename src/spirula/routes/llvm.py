"""Kernel SPIR-V to LLVM IR, block for block."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Module
from spirula.llvm.write.export.exporter import export, fold_expressions, weaken_const_to_pure
from spirula.llvm.write.metadata import Attachments
from spirula.options import Options
from spirula.passes.to_llvm.builtin_calls.spell import spell_builtins


def translate(module: Module, options: Options) -> bytes | str:
    if any(note.op == op.String for note in module.source_notes):
        from spirula.spirv.debug.read_bodies import read_debug

        read_debug(module, options)
    if options.entry is not None:
        from spirula.passes.common.entry import keep_entry_point

        keep_entry_point(module, options.entry)
    if options.spec or any(value.op != op.Variable for value in module.globals):
        from spirula.passes.common.specialize import specialize, warn_of_unknown_ids

        warn_of_unknown_ids(module, options)
        specialize(module, options, keeps_overrides=False)
        fold_expressions(module)
    weaken_const_to_pure(module)
    spell_builtins(module, options)
    attachments = Attachments(module)
    if module.debug is not None:
        from spirula.llvm.write.export.debug import describe

        describe(module.debug, attachments)
    program = export(module, options, attachments)
    if options.as_text:
        from spirula.llvm.write.text.writer import write_text

        return write_text(program)
    from spirula.llvm.write.bitcode.writer import write_bitcode

    return write_bitcode(program)
