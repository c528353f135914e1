"""Choosing the reader, which is imported only when it is taken."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir import form
from spirula.ir.module import Module
from spirula.options import Options


def read_module(
    source: Source, format: int, options: Options | None = None, defers: bool = False
) -> Module:
    """With `defers`, a symbol of LLVM IR that is refused is left for `drop_unreached` to judge."""
    if format == formats.LLVM_BITCODE:
        from spirula.llvm.read.bitcode.reader import read_bitcode

        return _in_form(read_bitcode(source, options, defers), form.LLVM_IR)
    if format == formats.LLVM_TEXT:
        from spirula.llvm.read.text.parser import read_text

        return _in_form(read_text(source, options, defers), form.LLVM_IR)
    from spirula.spirv.read.reader import read_assembly, read_binary

    is_text = format == formats.SPIRV_ASSEMBLY
    return _in_form(read_assembly(source) if is_text else read_binary(source), form.SPIRV)


def read_for_shader(source: Source, format: int) -> Module:
    """LLVM IR, of whose debug information only the names of variables are kept."""
    module = read_module(source, format, Options(), True)
    if module.debug is not None or module.diagnostics:
        from spirula.llvm.read.debug.names import keep_only_names

        keep_only_names(module)
    return module


def read_for_llvm(source: Source, format: int) -> Module:
    """llvm-spirv misplaces merge instructions, and reads them back. LLVM IR has no such rule."""
    from spirula.spirv.read.reader import Reader

    reader = Reader(source, format == formats.SPIRV_ASSEMBLY)
    module = reader.read()
    if reader.faults:
        reader.name_by_spelling()
        faults = [fault.diagnostic(module) for fault in reader.faults]
        if any(fault.rule != "merge-placement" for fault in faults):
            raise InvalidInput(*faults)
        for fault in faults:
            fault.severity = "warning"
        module.diagnostics += faults
    return _in_form(module, form.SPIRV)


def _in_form(module: Module, flags: int) -> Module:
    module.form = flags
    return module
