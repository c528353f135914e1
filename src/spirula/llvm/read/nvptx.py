"""What NVPTX says in its own way: which functions are kernels, and what they are given."""

from __future__ import annotations

from collections import Counter

from spirula.builtins.cpp_names import source_name
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, MemoryAccess, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, linkage, set_linkage
from spirula.ir.values import Annotation, Inst
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.symbols import Symbols, function_at


def finish_nvptx(symbols: Symbols, annotations: list[Node]) -> None:
    """Before LLVM 20 it is `!nvvm.annotations` that marks kernels."""
    module = symbols.module
    module.has_warps = True
    for node in annotations:
        for subject in node.values()[:1]:
            function = function_at(subject)
            if function is not None and function.blocks and "kernel" in node.strings():
                symbols.entry_point(function)
    is_numba = any("NumbaEnv" in variable.name for variable in module.globals)
    called = {callee for callees in symbols.callees.values() for callee in callees}
    for entry in module.entry_points:
        if entry.function in called:
            message = f"the kernel '{entry.name}' is called, and can only be launched"
            raise module.unsupported(entry.function, message, "call a __device__ function")
        if is_numba:
            _forget_host_objects(module, entry.function)
        _place_parameters(module, entry.function)
    for function in module.functions:
        if function.blocks and function not in symbols.entry_points:
            _copy_structs(module, function)
    _name_kernels(module, is_numba)
    _name_functions(module)
    _name_variables(module)


def _forget_host_objects(module: Module, kernel: Function) -> None:
    """The first two of an array's arguments are addresses on the host, and need no buffers."""
    letters = "".join(["p" if each.type.is_pointer else "n" for each in kernel.parameters])
    for position, address in enumerate(kernel.parameters):
        if letters.startswith("ppnnp", position) or letters.startswith("ppnnp", position - 1):
            number = kernel.parameters[position] = Inst(op.FunctionParameter, module.types.u64, [])
            number.name = address.name
            address.forward = module.constants.zero(address.type)
    kernel.follow_forwards()


def _place_parameters(module: Module, kernel: Function) -> None:
    """A kernel's generic pointer is to global memory, or else to its own copy of a struct."""
    build = Builder(module)
    build.replacing(kernel)
    for position, generic in enumerate(kernel.parameters):
        if generic.type.space == StorageClass.Generic:
            space = StorageClass.Function if generic.args else StorageClass.CrossWorkgroup
            placed = build.make(op.FunctionParameter, build.types.untyped_pointer(space), [])
            placed.name, placed.args = generic.name, generic.args
            placed.decorations, generic.decorations = generic.decorations, None
            kernel.parameters[position] = placed
            generic.become(op.PtrCastToGeneric, [placed])
            build.out.append(generic)
    kernel.type = build.types.function(build.types.void, [each.type for each in kernel.parameters])
    kernel.blocks[0].body[:0] = build.out


def _copy_structs(module: Module, function: Function) -> None:
    """SPIR-V passes only private memory by value, so a generic `byval` is the callee's to copy."""
    build, types = Builder(module), module.types
    build.replacing(function)
    for position, generic in enumerate(function.parameters):
        if generic.type.space == StorageClass.Generic and generic.args:
            held, generic.args = generic.args, []
            notes, generic.decorations = generic.decorations or [], None
            if any(_is_by_value(note) for note in notes):
                given = function.parameters[position] = Inst(op.FunctionParameter, generic.type, [])
                space, type = StorageClass.Function, held[0].type
                copy = build.emit(
                    op.UntypedVariableKHR, types.untyped_pointer(space), held, (space,)
                )
                copy.decorations = [note for note in notes if note.kind == Decoration.Alignment]
                size = build.constants.number(types.size_t, types.size(type))
                access = (MemoryAccess.Aligned, types.alignment(type))
                build.emit(op.CopyMemorySized, types.void, [copy, given, size], access)
                generic.become(op.PtrCastToGeneric, [copy])
                build.out.append(generic)
    function.blocks[0].body[:0] = build.out


def _is_by_value(note: Annotation) -> bool:
    is_attribute = note.kind == Decoration.FuncParamAttr
    return is_attribute and note.literals[0] == FunctionParameterAttribute.ByVal


def _name_kernels(module: Module, is_numba: bool) -> None:
    """Overloads are told apart by their parameters, as in `scale(float*, int)`."""
    spelled = [source_name(entry.name) for entry in module.entry_points]
    if is_numba:  # Its namespaces are Python's modules, and its types are Python's.
        spelled = [(name.rpartition("::")[2], []) for name, _ in spelled]
    counts = Counter([name for name, _ in spelled])
    names = [f"{name}({', '.join(types)})" if counts[name] > 1 else name for name, types in spelled]
    counts = Counter(names)
    for entry, name, (_, types) in zip(module.entry_points, names, spelled, strict=True):
        if counts[name] == 1:
            entry.name = entry.function.name = name
        if len(types) == len(entry.function.parameters):
            entry.function.parameter_type_names = types


def _name_functions(module: Module) -> None:
    """A declaration is known by its symbol, and an overload keeps that too."""
    names = {each: source_name(each.name)[0] for each in module.functions if each.blocks}
    counts = Counter([name.partition("(")[0] for name in names.values()])
    for function, name in names.items():
        if counts[name] == 1:
            function.name = name


def _name_variables(module: Module) -> None:
    """A name that the host may ask for stays mangled if two variables would have it."""
    names: dict[Inst, str] = {each: source_name(each.name)[0] for each in module.globals}
    counts = Counter([names[each] for each in names if each.type.space != StorageClass.Workgroup])
    for variable, name in names.items():
        if counts[name] == 1 or variable.type.space == StorageClass.Workgroup:
            variable.name = name
            kind = linkage(variable)
            if kind is not None:
                set_linkage(variable, kind)
