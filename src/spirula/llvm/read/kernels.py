"""What the metadata of symbols and of the module says: above all, about kernels."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    Decoration,
    ExecutionMode,
    FunctionParameterAttribute,
    MemoryModel,
    Scope,
    SourceLanguage,
)
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Annotation, Inst, Type, find_annotation, pack_string
from spirula.llvm.read.attachments import (
    DECORATIONS,
    annotation,
    decorate,
    use_old_numbers,
    with_annotation,
)
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.operations import ADDS, MULTIPLIES, STRICTLY_ADDS, STRICTLY_MULTIPLIES
from spirula.llvm.read.symbols import Symbols, function_at, symbol_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The execution mode for each attachment that lists sizes, and how many it takes.
_SIZE_MODES: Final = {
    "reqd_work_group_size": (ExecutionMode.LocalSize, 3),
    "work_group_size_hint": (ExecutionMode.LocalSizeHint, 3),
    "intel_reqd_sub_group_size": (ExecutionMode.SubgroupSize, 1),
}
# Likewise, with SPV_INTEL_kernel_attributes.
_INTEL_MODES: Final = {
    "max_work_group_size": (ExecutionMode.MaxWorkgroupSizeINTEL, 3),
    "max_global_work_dim": (ExecutionMode.MaxWorkDimINTEL, 1),
    "no_global_work_offset": (ExecutionMode.NoGlobalOffsetINTEL, 0),
    "num_simd_work_items": (ExecutionMode.NumSIMDWorkitemsINTEL, 1),
}
_FPGA_HINTS: Final = {
    "initiation_interval", "io_pipe_id", "ip_interface", "kernel_arg_buffer_location", "loop_fuse",
    "max_concurrency", "disable_loop_pipelining", "pipeline_kernel", "prefer_dsp",
    "propagate_dsp_preference", "scheduler_target_fmax_mhz", "stall_enable", "stall_free",
}  # fmt: skip
# SYCL gives this buffer location to each argument that has none.
_NO_LOCATION: Final = 0xFFFFFFFF
_QUALIFIERS: Final = {
    "volatile": Annotation(Decoration.Volatile),
    "restrict": Annotation(Decoration.FuncParamAttr, (FunctionParameterAttribute.NoAlias,)),
}
_HINTED_INTEGERS: Final = {8: 0, 16: 1, 32: 2, 64: 3}
_HINTED_FLOATS: Final = {16: 4, 32: 5, 64: 6}
_BUILTIN_PREFIXES: Final = ("llvm.", "_Z", "__", "printf")


def describe(symbols: Symbols, symbol: Inst, attachments: dict[str, Node]) -> None:
    """Apply the attachments of a function or a global variable."""
    if isinstance(symbol, Function):
        _describe_parameters(symbols.module, symbol, attachments)
        if symbol in symbols.entry_points:
            _describe_kernel(symbols, symbols.entry_points[symbol], attachments)
    if DECORATIONS in attachments:
        decorate(symbols.module, symbol, attachments[DECORATIONS])
        if symbols.allows("SPV_INTEL_global_variable_decorations"):
            use_old_numbers(symbol, symbols.options.extensions)
    if not _FPGA_HINTS.isdisjoint(attachments) and not symbols.options.preserve_auxdata:
        _warn_of_fpga_hints(symbols.module, symbol, attachments)


def _warn_of_fpga_hints(module: Module, symbol: Inst, attachments: dict[str, Node]) -> None:
    for kind in sorted(_FPGA_HINTS.intersection(attachments)):
        is_location = kind == "kernel_arg_buffer_location"
        if not is_location or any(word != _NO_LOCATION for word in attachments[kind].words()):
            module.warn_once(symbol, f"the FPGA hint !{kind} is dropped")


def finish_module(symbols: Symbols, named: dict[str, list[Node]]) -> None:
    """Apply named metadata and LLVM's special variables, once all else has been read."""
    module = symbols.module
    for node in named.get("opencl.kernels", []):
        function = _subject(node)
        if function is not None and function.blocks:
            symbols.entry_point(function)
            describe(symbols, function, {"".join(n.strings()[:1]): _Tail(n) for n in node.nodes()})
    if module.is_cuda:
        from spirula.llvm.read.nvptx import finish_nvptx

        finish_nvptx(symbols, named.get("nvvm.annotations", []))
    _add_special_kernel(symbols, "llvm.global_ctors", ExecutionMode.Initializer)
    _add_special_kernel(symbols, "llvm.global_dtors", ExecutionMode.Finalizer)
    for node in named.get("spirv.ExecutionMode", []):
        function = _subject(node)
        if function is not None and function in symbols.entry_points:
            mode = annotation(module, function, "ExecutionMode", node.operands()[1:])
            symbols.entry_points[function].modes.append(mode)
    for node in named.get("spirv.MemoryModel", [])[:1]:
        if node.words()[1:] != [MemoryModel.OpenCL]:
            message = "!spirv.MemoryModel is ignored: a kernel has OpenCL's memory model"
            module.warn_at(0, message)
    symbols.apply_annotations()
    for name in ("llvm.used", "llvm.compiler.used"):
        module.retained += [symbol_at(address) for address in symbols.lists.get(name, [])]
    if symbols.options.fp_contract == "on":
        _forbid_contraction(symbols)
    elif symbols.options.fp_contract == "off":
        for kernel in module.entry_points:
            kernel.modes.append(Annotation(ExecutionMode.ContractionOff))
    for kernel in module.entry_points:
        _drop_repeated_modes(kernel)
    _note_source(module, named)
    _check_group_matrices(module)


class _Tail(Node):
    """A node without its first operand: `!opencl.kernels` puts the name of each property there."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self._node = node

    def decode(self) -> list[Node | Inst | str | None]:
        return self._node.operands()[1:]


def _subject(node: Node) -> Function | None:
    first = node.operands()[0] if node.operands() else None
    return function_at(first) if isinstance(first, Inst) else None


def _describe_parameters(module: Module, function: Function, attachments: dict[str, Node]) -> None:
    parameters = function.parameters
    for position, name in enumerate(_for_each(function, attachments, "kernel_arg_name")):
        parameters[position].name = name or parameters[position].name
    for position, words in enumerate(_for_each(function, attachments, "kernel_arg_type_qual")):
        parameter = parameters[position]
        for word in words.split():
            if word in _QUALIFIERS and parameter.type.is_pointer:
                known = parameter.decorations or []
                parameter.decorations = with_annotation(known, _QUALIFIERS[word])
    type_names = _for_each(function, attachments, "kernel_arg_base_type")
    type_names = type_names or _for_each(function, attachments, "kernel_arg_type")
    if type_names:
        # Only the qualifiers tell what kind of image or pipe an opaque pointer stands for.
        qualifiers = _for_each(function, attachments, "kernel_arg_type_qual")
        for position, access in enumerate(
            _for_each(function, attachments, "kernel_arg_access_qual")
        ):
            if access not in ("", "none"):
                pipe = "pipe " if qualifiers and "pipe" in qualifiers[position] else ""
                type_names[position] = f"{access} {pipe}{type_names[position]}"
        function.parameter_type_names = type_names
    if "spirv.ParameterDecorations" in attachments:
        lists = attachments["spirv.ParameterDecorations"].operands()
        for parameter, decorations in zip(parameters, lists, strict=False):
            if isinstance(decorations, Node):
                decorate(module, parameter, decorations)


def _for_each(function: Function, attachments: dict[str, Node], kind: str) -> list[str]:
    """The strings of an attachment, if it has one for each parameter."""
    strings = attachments[kind].strings() if kind in attachments else []
    return strings if len(strings) == len(function.parameters) else []


def _describe_kernel(symbols: Symbols, kernel: EntryPoint, attachments: dict[str, Node]) -> None:
    _add_sizes(kernel, _SIZE_MODES, attachments)
    _check_sizes(symbols.module, kernel)
    if symbols.allows("SPV_INTEL_kernel_attributes"):
        _add_sizes(kernel, _INTEL_MODES, attachments)
    if symbols.options.kernel_arg_types_as_strings:
        _note_argument_types(symbols.module, kernel, attachments)
    if "vec_type_hint" in attachments:
        for example in attachments["vec_type_hint"].values()[:1]:
            hint = _type_hint(example.type)
            if hint is not None:
                kernel.modes.append(Annotation(ExecutionMode.VecTypeHint, (hint,)))


def _add_sizes(
    kernel: EntryPoint, modes: dict[str, tuple[int, int]], attachments: dict[str, Node]
) -> None:
    for kind, (mode, count) in modes.items():
        if kind in attachments and (attachments[kind].words() or not count):
            sizes = attachments[kind].words()
            kernel.modes.append(Annotation(mode, tuple([*sizes, 1, 1][:count])))


def _check_sizes(module: Module, kernel: EntryPoint) -> None:
    for mode in kernel.modes:
        if mode.kind == ExecutionMode.LocalSize:
            count = mode.literals[0] * mode.literals[1] * mode.literals[2]
            if not 0 < count < 1 << 32:
                message = f"'{kernel.name}' requires a work-group of {count} items"
                raise module.source.invalid(kernel.function.source_pos, message)
        if mode.kind == ExecutionMode.SubgroupSize and mode.literals[0] >> 31:
            message = "a named sub-group size needs the extension SPV_INTEL_subgroup_requirements"
            message += ", which spirula does not support"
            raise module.source.unsupported(
                kernel.function.source_pos, message, "give it as a number"
            )


def _note_argument_types(module: Module, kernel: EntryPoint, attachments: dict[str, Node]) -> None:
    """The strings from which llvm-spirv restores the source's names for types."""
    for kind in ("kernel_arg_type", "kernel_arg_type_qual"):
        if kind in attachments:
            names = "".join([f"{name}," for name in attachments[kind].strings()])
            words = pack_string(f"{kind}.{kernel.name}.{names}")
            module.source_notes.append(Inst(op.String, module.types.void, [], words))


def _type_hint(type: Type) -> int | None:
    scalar = type.scalar
    code = (_HINTED_FLOATS if scalar.op == op.TypeFloat else _HINTED_INTEGERS).get(scalar.width)
    lanes: int = type.count if type.op == op.TypeVector else 0
    return None if code is None else code | lanes << 16


def _drop_repeated_modes(kernel: EntryPoint) -> None:
    """The first holds. Only an extension's mode, such as one for each float width, may repeat."""
    kept: dict[object, Annotation] = {}
    for mode in kernel.modes:
        is_core = mode.kind <= ExecutionMode.LocalSizeHintId
        kept.setdefault(mode.kind if is_core else (mode.kind, mode.literals, mode.args), mode)
    kernel.modes = list(kept.values())


def _add_special_kernel(symbols: Symbols, list_name: str, mode: int) -> None:
    """Make one kernel of the global constructors, or of the destructors."""
    ranked: list[tuple[int, int]] = []
    functions: list[Function] = []
    for entry in symbols.lists.get(list_name, []):
        function = function_at(entry.args[1]) if len(entry.args) > 1 else None
        if function is not None:
            if function.parameters or function.result_type.op != op.TypeVoid:
                message = f"'{function.name}' is in {list_name}, so it must be 'void ()'"
                raise symbols.module.source.invalid(function.source_pos, message)
            ranked.append((known_bits(entry.args[0]) or 0, len(functions)))
            functions.append(function)
    if not functions:
        return
    kernel = functions[0]
    if len(functions) > 1 or not kernel.blocks:
        ranked.sort(reverse=mode == ExecutionMode.Finalizer)
        name = f"{kernel.name}.{list_name.removeprefix('llvm.')}"
        kernel = symbols.caller(name, [functions[position] for _, position in ranked])
    symbols.entry_point(kernel).modes.append(Annotation(mode))


def _forbid_contraction(symbols: Symbols) -> None:
    """SPIR-V fuses a multiplication and an addition by default, and LLVM only if both agree."""
    uses = dict(symbols.float_uses)
    callers: dict[Function, list[Function]] = {}
    for caller, callees in symbols.callees.items():
        for callee in callees:
            if callee.blocks:
                callers.setdefault(callee, []).append(caller)
            elif not callee.name.startswith(_BUILTIN_PREFIXES):  # Its body is linked in later.
                uses[caller] |= ADDS | STRICTLY_MULTIPLIES
    changed = list(callers)
    while changed:
        callee = changed.pop()
        for caller in callers.get(callee, []):
            if uses[callee] & ~uses[caller]:
                uses[caller] |= uses[callee]
                changed.append(caller)
    for function, kernel in symbols.entry_points.items():
        found = uses[function]
        if (found & STRICTLY_MULTIPLIES and found & ADDS) or (
            found & STRICTLY_ADDS and found & MULTIPLIES
        ):
            kernel.modes.append(Annotation(ExecutionMode.ContractionOff))


def _check_group_matrices(module: Module) -> None:
    if not any(
        type.op == op.TypeCooperativeMatrixKHR and known_bits(type.args[0]) == Scope.Workgroup
        for type in module.types.all_interned()
    ):
        return
    for kernel in module.entry_points:
        if find_annotation(kernel.modes, ExecutionMode.LocalSize) is None:
            message = "a cooperative matrix of work-group scope needs a fixed group size"
            help = f"give '{kernel.name}' a reqd_work_group_size"
            raise module.unsupported(kernel.function, message, help)


def _note_source(module: Module, named: dict[str, list[Node]]) -> None:
    sources = [node.words() for node in named.get("spirv.Source", [])]
    for node in named.get("opencl.ocl.version", []):
        if len(node.words()) == 2:
            major, minor = node.words()
            sources.append([SourceLanguage.OpenCL_C, (major * 100 + minor) * 1000 & 0xFFFFFFFF])
    for words in sources:
        if len(words) >= 2 and words[0] <= SourceLanguage.SYCL:
            module.source_notes.append(Inst(op.Source, module.types.void, [], tuple(words[:2])))
            return
