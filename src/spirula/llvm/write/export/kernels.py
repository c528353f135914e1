"""Entry points as kernels, and the metadata that OpenCL's consumers look for."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    Capability,
    Decoration,
    Dim,
    ExecutionMode,
    ExecutionModel,
    FunctionParameterAttribute,
    SourceLanguage,
    StorageClass,
)
from spirula.ir.graph import Block
from spirula.ir.module import EntryPoint, Function
from spirula.ir.opcodes import CALL
from spirula.ir.values import Annotation, Inst, Type, unpack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.export.bodies import export_body
from spirula.llvm.write.export.constants import required_bits
from spirula.llvm.write.export.symbols import EXTERNAL, INTERNAL, Symbols
from spirula.llvm.write.program import Routine
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SIZES: Final = {
    ExecutionMode.LocalSize: "reqd_work_group_size",
    ExecutionMode.LocalSizeId: "reqd_work_group_size",
    ExecutionMode.LocalSizeHint: "work_group_size_hint",
    ExecutionMode.LocalSizeHintId: "work_group_size_hint",
    ExecutionMode.SubgroupSize: "intel_reqd_sub_group_size",
}
_LISTS: Final = {
    ExecutionMode.Initializer: "llvm.global_ctors",
    ExecutionMode.Finalizer: "llvm.global_dtors",
}
_DEFAULT_PRIORITY: Final = 65535
_HINTED_WIDTHS: Final = (8, 16, 32, 64, 16, 32, 64)
_INTEGER_NAMES: Final = {8: "char", 16: "short", 32: "int", 64: "long"}
_FLOAT_NAMES: Final = {16: "half", 32: "float", 64: "double"}
_TYPE_NAMES: Final = {
    op.TypeBool: "bool",
    op.TypeSampler: "sampler_t",
    op.TypePipe: "pipe",
    op.TypeQueue: "queue_t",
    op.TypeEvent: "event_t",
    op.TypeDeviceEvent: "clk_event_t",
    op.TypeReserveId: "reserve_id_t",
}
_ACCESS_NAMES: Final = ("read_only", "write_only", "read_write")
_FEATURES: Final = ((Capability.Float64, "cl_doubles"), (Capability.ImageBasic, "cl_images"))


class Kernels:
    def __init__(self, symbols: Symbols, options: Options) -> None:
        self._symbols = symbols
        self._options = options
        self._program = symbols.program
        self._module = symbols.program.module
        self._attachments = symbols.program.attachments
        self._lists: dict[str, list[Function]] = {}
        # Each function that holds a kernel's code but is not the kernel, with the one that is.
        self._addresses: dict[Inst, Inst] = {}
        self._may_contract = True
        # What llvm-spirv keeps in strings, `kind.kernel.first,second,`, by `kind.kernel`.
        self._stated: dict[str, str] = {}
        for note in self._module.source_notes:
            if note.op == op.String and note.literals[0] == int.from_bytes(b"kern", "little"):
                self._note_string(unpack_string(note.literals))

    def _note_string(self, text: str) -> None:
        end = text.rfind(".", 0, text.find(","))
        self._stated[text[:end]] = text[end + 1 :]

    def export(self) -> None:
        """To be called once every body is exported, when each function's calls are known."""
        shares: dict[Function, int] = {}
        for entry in self._module.entry_points:
            shares[entry.function] = shares.get(entry.function, 0) + 1
        for entry in self._module.entry_points:
            if entry.model != ExecutionModel.Kernel or entry.function.result_type.op != op.TypeVoid:
                message = f"the entry point '{entry.name}' is not a kernel that returns nothing"
                raise self._module.invalid(entry.function, message)
            routine = self._choose(entry, shares[entry.function] > 1)
            routine.name, routine.linkage = entry.name, EXTERNAL
            routine.signature.convention = llvm.SPIR_KERNEL
            routine.signature.remove("sret")
            self._describe(entry, routine)
        self._symbols.drop_merged()
        if self._addresses:
            self._redirect_addresses()
        self._yield_names()
        for name, functions in self._lists.items():
            self._add_list(name, functions)
        self._describe_module()

    def _routine(self, function: Inst) -> Routine:
        routine = self._symbols.of[function]
        assert isinstance(routine, Routine)
        return routine

    def _choose(self, entry: EntryPoint, is_shared: bool) -> Routine:
        """The function that is to be the kernel."""
        routine = self._routine(entry.function)
        has_two_names = routine.linkage != INTERNAL and routine.name != entry.name
        if routine.signature.calls or is_shared or has_two_names:
            kernel = self._wrap(routine, entry)
            self._addresses.setdefault(routine.value, kernel.value)
            return kernel
        inner = self._namesake(entry)
        if inner is None:
            return routine
        if inner.signature.calls > 1 or _copied(inner) != _copied(routine):
            self._addresses[inner.value] = routine.value
            return routine
        self._symbols.merged[routine.value] = inner.value
        return inner

    def _redirect_addresses(self) -> None:
        """A runtime can launch only the kernel, while a call through a pointer needs the other."""
        kernels = {
            function: kernel
            for function, kernel in self._addresses.items()
            if function.decoration(Decoration.ReferencedIndirectlyINTEL) is None
        }
        for variable in self._program.variables:
            if variable.initializer is not None:
                variable.initializer = kernels.get(variable.initializer, variable.initializer)
        users = list(self._program.constants)
        for function in self._module.functions:
            users.extend(function.instructions())
        for user in users:
            for position in range(1 if user.op == CALL else 0, len(user.args)):
                if user.args[position].op == op.Function:
                    user.args[position] = kernels.get(user.args[position], user.args[position])

    def _namesake(self, entry: EntryPoint) -> Routine | None:
        """The function of the kernel's name, if the entry point does nothing but call it."""
        function = entry.function
        body = function.blocks[0].body
        if len(function.blocks) > 1 or len(body) != 1 or body[0].op != CALL:
            return None
        callee = body[0].args[0]
        if callee.op != op.Function or body[0].args[1:] != function.parameters:
            return None
        inner = self._routine(callee)
        is_whole = inner.is_defined and callee.type is function.type
        return inner if is_whole and inner.name == entry.name else None

    def _wrap(self, routine: Routine, entry: EntryPoint) -> Routine:
        """A kernel that calls the function: LLVM lets nothing call a kernel."""
        void = self._module.types.void
        wrapper = Function(routine.value.type, entry.name)
        for parameter, original in zip(wrapper.parameters, entry.function.parameters, strict=True):
            parameter.name, parameter.decorations = original.name, original.decorations
        wrapper.blocks.append(Block("", Inst(op.Return, void, [])))
        call = Inst(op.FunctionCall, void, [routine.value, *wrapper.parameters])
        wrapper.blocks[0].body.append(call)
        made = self._symbols.add_function(wrapper)
        export_body(self._symbols, made)
        return made

    def _yield_names(self) -> None:
        """Entry points and exported functions have separate names in SPIR-V, but not in LLVM."""
        taken = {entry.name for entry in self._module.entry_points}
        for routine in self._program.routines:
            is_kernel = routine.signature.convention == llvm.SPIR_KERNEL
            if routine.is_defined and not is_kernel and routine.name in taken:
                routine.linkage = INTERNAL

    def _describe(self, entry: EntryPoint, routine: Routine) -> None:
        attachments = self._attachments
        kernel = routine.value
        assert isinstance(kernel, Function)
        parameters = entry.function.parameters
        spaces = [self._argument_space(parameter.type) for parameter in parameters]
        types = [_type_name(p.type, _has(p, FunctionParameterAttribute.Zext)) for p in parameters]
        stated = self._strings("kernel_arg_type", entry, types)
        qualifiers = [_qualifiers(parameter) for parameter in parameters]
        attachments.attach(kernel, "kernel_arg_addr_space", attachments.integers(spaces))
        lists = [
            ("kernel_arg_access_qual", [_access(parameter.type) for parameter in parameters]),
            ("kernel_arg_type", stated),
            ("kernel_arg_type_qual", self._strings("kernel_arg_type_qual", entry, qualifiers)),
            ("kernel_arg_base_type", types),
        ]
        if self._options.kernel_arg_name_md:
            pairs = zip(kernel.parameters, parameters, strict=True)
            lists.append(("kernel_arg_name", [own.name or outer.name for own, outer in pairs]))
        for kind, texts in lists:
            attachments.attach(kernel, kind, attachments.strings(texts))
        for mode in entry.modes:
            self._describe_mode(kernel, mode)

    def _argument_space(self, type: Type) -> int:
        if type.is_pointer:
            return self._program.types.address_space(type.space)
        return int(type.op == op.TypeImage or type.op == op.TypePipe)

    def _strings(self, kind: str, entry: EntryPoint, derived: list[str]) -> list[str]:
        """What the module's strings say of each parameter, or else what is `derived`."""
        texts: list[str] = []
        depth = 0
        for piece in self._stated.get(f"{kind}.{entry.name}", "").split(",")[:-1]:
            if depth > 0:  # The comma was one of a template's.
                texts[-1] += f",{piece}"
            else:
                texts.append(piece)
            depth += piece.count("<") - piece.count(">")
        return texts if len(texts) == len(derived) else derived

    def _describe_mode(self, kernel: Function, mode: Annotation) -> None:
        attachments = self._attachments
        if mode.kind in _SIZES:
            sizes = [required_bits(self._program, arg, kernel) for arg in mode.args]
            node = attachments.integers(sizes or list(mode.literals))
            attachments.attach(kernel, _SIZES[mode.kind], node)
        elif mode.kind == ExecutionMode.VecTypeHint:
            example = self._module.constants.undefined(self._hinted(kernel, mode.literals[0]))
            node = attachments.node([attachments.constant(example), attachments.integer(1)])
            attachments.attach(kernel, "vec_type_hint", node)
        elif mode.kind in _LISTS:
            self._lists.setdefault(_LISTS[mode.kind], []).append(kernel)
        else:
            self._may_contract = self._may_contract and mode.kind != ExecutionMode.ContractionOff
            operands = self._symbols.decorator.operands("ExecutionMode", mode)
            node = attachments.node([attachments.constant(kernel), *operands])
            attachments.add_named("spirv.ExecutionMode", node)

    def _hinted(self, kernel: Function, hint: int) -> Type:
        types = self._module.types
        code, lanes = hint & 0xFFFF, hint >> 16
        if code >= len(_HINTED_WIDTHS):
            raise self._module.invalid(kernel, f"VecTypeHint has no type {code}")
        width = _HINTED_WIDTHS[code]
        scalar = types.integer(width) if code < 4 else types.floating(width)
        return types.vector(scalar, lanes) if lanes > 1 else scalar

    def _add_list(self, name: str, functions: list[Function]) -> None:
        types, constants = self._module.types, self._module.constants
        pointer = types.untyped_pointer(StorageClass.Function)
        row = types.struct([types.u32, pointer, pointer])
        priority, nothing = constants.number(types.u32, _DEFAULT_PRIORITY), constants.zero(pointer)
        rows = [constants.composite(row, [priority, function, nothing]) for function in functions]
        table = constants.composite(types.array(row, len(rows)), rows)
        value = Inst(op.Variable, types.pointer(StorageClass.CrossWorkgroup, table.type), [table])
        value.name = name
        self._symbols.add_variable(value)

    def _describe_module(self) -> None:
        attachments, module = self._attachments, self._module
        language, version = self._language()
        major, minor = version // 100_000, version // 1000 % 100
        notes = module.source_notes
        extensions = [unpack_string(n.literals) for n in notes if n.op == op.SourceExtension]
        features = [name for capability, name in _FEATURES if capability in module.capabilities]
        model = attachments.integers([1 if module.types.pointer_width == 32 else 2, 2])
        attachments.add_named("spirv.MemoryModel", model)
        if self._may_contract:
            attachments.named["opencl.enable.FP_CONTRACT"] = []
        attachments.add_named("spirv.Source", attachments.integers([language, version]))
        spir = [2, 0] if major >= 2 or language == SourceLanguage.OpenCL_CPP else [1, 2]
        attachments.add_named("opencl.spir.version", attachments.integers(spir))
        opencl = [major, minor] if language == SourceLanguage.OpenCL_C else spir
        attachments.add_named("opencl.ocl.version", attachments.integers(opencl))
        attachments.add_named("opencl.used.extensions", attachments.strings(extensions))
        attachments.add_named("opencl.used.optional.core.features", attachments.strings(features))

    def _language(self) -> tuple[int, int]:
        """llvm-spirv takes OpenCL's names for builtins only in a module that says OpenCL C."""
        for note in self._module.source_notes:
            if note.op == op.Source:
                is_opencl = note.literals[0] == SourceLanguage.OpenCL_C and note.literals[1] > 0
                if is_opencl or self._options.builtins == "spirv":
                    return note.literals[0], note.literals[1]
        return SourceLanguage.OpenCL_C, 102_000 if self._options.builtins == "cl1.2" else 200_000


def _copied(routine: Routine) -> list[bool]:
    """Whether each parameter is passed by value, which the host must know of a kernel."""
    return [any(name == "byval" for name, _ in slot) for slot in routine.signature.attributes]


def _has(parameter: Inst, attribute: int) -> bool:
    return any(
        each.kind == Decoration.FuncParamAttr and each.literals[0] == attribute
        for each in parameter.decorations or []
    )


def _access(type: Type) -> str:
    if type.op == op.TypePipe:
        return _ACCESS_NAMES[type.literals[0]]
    if type.op == op.TypeImage:
        return _ACCESS_NAMES[type.literals[6] if len(type.literals) > 6 else 0]
    return "none"


def _qualifiers(parameter: Inst) -> str:
    if parameter.type.op == op.TypePipe:
        return "pipe"
    words = []
    if _has(parameter, FunctionParameterAttribute.NoAlias):
        words.append("restrict")
    if parameter.type.space == StorageClass.UniformConstant:
        words.append("const")
    if parameter.decoration(Decoration.Volatile) is not None:
        words.append("volatile")
    return " ".join(words)


def _type_name(type: Type, is_unsigned: bool) -> str:
    """As OpenCL C spells it. A kernel's only private pointers are those to its copied arguments."""
    stars = ""
    if type.op == op.TypePointer and type.space == StorageClass.Function:
        type = type.element
    while type.op in (op.TypePointer, op.TypeArray):
        stars += "*" if type.is_pointer else ""
        type = type.element
    scalar = type.scalar
    lanes = str(type.count) if type.op == op.TypeVector else ""
    if scalar.op == op.TypeInt:
        name = ("u" if is_unsigned else "") + _INTEGER_NAMES.get(scalar.width, "int")
    elif scalar.op == op.TypeFloat:
        name = _FLOAT_NAMES.get(scalar.width, "char")
    elif type.op == op.TypeImage:
        name = _image_name(type.literals)
    elif type.op == op.TypeStruct or type.op == op.TypeOpaque:
        name = type.name or unpack_string(type.literals) or "struct"
        kind, dot, tag = name.partition(".")
        name = f"{kind} {tag}" if dot and kind in ("struct", "union", "class") else name
    else:
        name = "void*" if scalar.is_pointer else _TYPE_NAMES.get(scalar.op, "void")
    return f"{name}{lanes}{stars}"


def _image_name(operands: tuple[int, ...]) -> str:
    dimension, depth, arrayed, multisampled = operands[0], operands[1], operands[2], operands[3]
    shape = "1d_buffer" if dimension == Dim.Buffer else f"{min(dimension + 1, 3)}d"
    traits = ("_array" if arrayed else "") + ("_msaa" if multisampled else "")
    return f"image{shape}{traits}{'_depth' if depth == 1 else ''}_t"
