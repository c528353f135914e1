"""Entry points and linkage, as SPIR-V allows them."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, LinkageType
from spirula.ir.builder import Builder
from spirula.ir.module import (
    EntryPoint,
    Function,
    Module,
    addressed_functions,
    linkage,
    set_linkage,
)
from spirula.ir.values import Inst
from spirula.options import Options


def assign_linkage(module: Module, options: Options) -> None:
    if options.entry is not None:
        from spirula.passes.common.entry import keep_entry_point

        keep_entry_point(module, options.entry)
    if "SPV_KHR_linkonce_odr" not in module.target.extensions:
        symbols: list[Inst] = [*module.globals, *module.functions]
        for symbol in symbols:
            if linkage(symbol) == LinkageType.LinkOnceODR:
                set_linkage(symbol, LinkageType.Export)
    called = _called_functions(module)
    if "SPV_INTEL_function_pointers" in module.target.extensions:
        addressed = addressed_functions(module)
        called |= addressed
        for function in module.functions:
            if function.blocks and function in addressed:
                _expect_no_widening(function)
    for entry in module.entry_points:
        if entry.function in called or linkage(entry.function) is not None:
            wrap_kernel(module, entry)


def _expect_no_widening(function: Function) -> None:
    """A call through a pointer has no way to say `zeroext` or `signext`, so none is relied on."""
    widenings = (FunctionParameterAttribute.Zext, FunctionParameterAttribute.Sext)
    for parameter in function.parameters:
        parameter.decorations = [
            note
            for note in parameter.decorations or []
            if note.kind != Decoration.FuncParamAttr or note.literals[0] not in widenings
        ] or None


def _called_functions(module: Module) -> set[Inst]:
    """The same sweep refuses the variadic calls that are left."""
    called: set[Inst] = set()
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.op == op.FunctionCall:
                    callee = inst.args[0]
                    called.add(callee)
                    if len(inst.args) > len(callee.type.members):
                        message = f"'{callee.name}' is no builtin, so its call cannot be variadic"
                        raise module.unsupported(inst, message, "declare it as OpenCL C does")
    return called


def wrap_kernel(module: Module, entry: EntryPoint) -> None:
    """An entry point cannot be called or linked, so a kernel that is gets one that calls it."""
    kernel = entry.function
    wrapper = Function(kernel.type, kernel.name)
    wrapper.source_pos = kernel.source_pos
    wrapper.parameter_type_names = kernel.parameter_type_names
    for parameter, original in zip(wrapper.parameters, kernel.parameters, strict=True):
        parameter.name = original.name
        parameter.args = list(original.args)
        parameter.decorations = list(original.decorations or []) or None
    if linkage(kernel) is None:
        kernel.name += ".body"
    build = Builder(module)
    build.replacing(kernel)
    block = build.new_block("entry")
    block.body.append(
        build.make(op.FunctionCall, kernel.result_type, [kernel, *wrapper.parameters])
    )
    block.terminator = build.make(op.Return, module.types.void, [])
    wrapper.blocks.append(block)
    module.functions.append(wrapper)
    entry.function = wrapper
