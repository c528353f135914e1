"""Kernel SPIR-V to LLVM IR, block for block."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.target import Target
from spirula.llvm.write.export.exporter import export, fold_expressions
from spirula.llvm.write.metadata import Attachments
from spirula.llvm.write.program import Program
from spirula.options import Options
from spirula.passes.to_llvm.builtin_calls.spell import spell_builtins
from spirula.passes.to_llvm.purity import weaken_const_to_pure
from spirula.routes.pipeline import Pipeline


def translate(pipeline: Pipeline, options: Options) -> tuple[bytes | str, str | None]:
    """The output, and the text that `with_text` asks for beside bitcode."""
    module = pipeline.module
    module.target = Target("llvm")
    if any(note.op == op.String for note in module.source_notes):
        from spirula.spirv.debug.read_bodies import read_debug

        pipeline.run(read_debug, module, options)
    if options.entry is not None:
        from spirula.passes.common.entry import keep_entry_point

        pipeline.run(keep_entry_point, module, options.entry)
    if options.spec or any(value.op != op.Variable for value in module.globals):
        from spirula.passes.common.byte_addresses import cast_byte_addresses
        from spirula.passes.common.specialize import specialize, warn_of_unknown_ids

        pipeline.run(cast_byte_addresses, module)
        pipeline.run(warn_of_unknown_ids, module, options)
        pipeline.run(specialize, module, options, False)
        pipeline.run(fold_expressions, module)
    pipeline.run(weaken_const_to_pure, module)
    pipeline.run(spell_builtins, module, options)
    attachments = Attachments(module)
    if module.debug is not None:
        from spirula.llvm.write.export.debug import describe

        describe(module.debug, attachments)
    program = pipeline.write(export, module, options, attachments)
    if options.as_text:
        return _text(pipeline, program), None
    from spirula.llvm.write.bitcode.writer import write_bitcode

    data = pipeline.write(write_bitcode, program)
    return data, _text(pipeline, program) if options.with_text else None


def _text(pipeline: Pipeline, program: Program) -> str:
    from spirula.llvm.write.text.writer import write_text

    return pipeline.write(write_text, program)
