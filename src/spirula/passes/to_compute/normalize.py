"""Canonicalization: small passes that leave a kernel fewer ways to say one thing."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionMode, StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import cast_pointer
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import (
    Inst,
    find_annotation,
)
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.chains import is_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def check_kernels(module: Module) -> None:
    if not module.entry_points:
        message = "the module has no kernel"
        raise module.source.unsupported(0, message, "link it with a kernel that calls it")
    for entry in module.entry_points:  # Even one that --entry leaves out.
        if find_annotation(entry.modes, ExecutionMode.Initializer) is not None:
            message = f"'{entry.name}' must run when the program is loaded, which no shader does"
            raise module.unsupported(entry.function, message, "initialize with constants")


def drop_control_hints(module: Module, function: Function) -> None:
    for block in function.blocks:
        block.merge = None  # In a kernel it is a hint, which need not be well formed.
        block.loop_hint = ()


def drop_function_decorations(module: Module, function: Function) -> None:
    """A shader is linked with nothing."""
    function.decorations = None


def remove_unreachable_blocks(module: Module, function: Function) -> None:
    remove_unreachable(function)


def _as_integers(build: Builder, inst: Inst) -> list[Inst]:
    return [build.emit(op.ConvertPtrToU, build.types.size_t, [arg]) for arg in inst.args]


def subtract_pointers(build: Builder, inst: Inst) -> None:
    pointer = inst.args[0].type
    size = build.types.size(pointer.element) if pointer.members else 1
    left, right = _as_integers(build, inst)
    difference = build.resize(build.binary(op.ISub, left, right), inst.type, signed=True)
    inst.become(op.SDiv, [difference, build.like(difference, size)])


def simplify_pointer_operations(module: Module, function: Function) -> None:
    """Leave one way to compare pointers, to turn them into integers, and to fill a variable."""
    build = Builder(module)
    is_changed = False
    for block in function.blocks:
        for inst in block.body:
            if _is_unsimplified(inst):
                _simplify_block(build, block)
                is_changed = True
                break
    if is_changed:
        function.follow_forwards()


def _is_unsimplified(inst: Inst) -> bool:
    opcode = inst.op
    if opcode == op.Bitcast:
        type, source = inst.type, inst.args[0].resolved().type
        if type.is_pointer and source.is_pointer:
            return type.space != source.space
        return type.is_pointer or source.is_pointer
    if opcode == op.UntypedVariableKHR:
        return len(inst.args) > 1
    is_comparison = opcode == op.PtrEqual or opcode == op.PtrNotEqual or opcode == op.PtrDiff
    return is_comparison or _is_marker(opcode)


def _is_marker(opcode: i64) -> bool:
    is_lifetime = opcode == op.LifetimeStart or opcode == op.LifetimeStop
    return is_lifetime or opcode == op.Nop or opcode == op.AssumeTrueKHR


def _simplify_block(build: Builder, block: Block) -> None:
    build.out = []
    for inst in block.body:
        opcode = inst.op
        build.replacing(inst)
        if _is_marker(opcode) or (opcode == op.Bitcast and not _simplify_cast(build, inst)):
            continue
        if opcode == op.PtrEqual or opcode == op.PtrNotEqual:
            comparison = op.IEqual if opcode == op.PtrEqual else op.INotEqual
            inst.become(comparison, _as_integers(build, inst))
        elif opcode == op.PtrDiff:
            subtract_pointers(build, inst)
        build.out.append(inst)
        is_initialized = opcode == op.UntypedVariableKHR and len(inst.args) > 1
        if is_initialized and inst.type.space == StorageClass.Function:
            build.store(inst, inst.args.pop())
    block.body = build.out


def drop_pointer_casts(module: Module, function: Function) -> None:
    """They said what a builtin's operand points at, which no longer matters."""
    has_forwards = False
    for block in function.blocks:
        has_casts = False
        for inst in block.body:
            if inst.op == op.Bitcast and inst.type.is_pointer:
                if inst.type.members and inst.type.element.op == op.TypeCooperativeMatrixKHR:
                    message = "a cooperative matrix is not in core Vulkan or in WGSL"
                    raise module.unsupported(inst, message, "do without it, or translate to opencl")
                inst.forward = inst.args[0]
                has_forwards = has_casts = True
            elif opcodes.is_generic_cast(inst.op):
                inst.type = module.types.untyped_pointer(inst.type.space)
        if has_casts:
            block.body = [inst for inst in block.body if inst.forward is None]
    if has_forwards:
        function.follow_forwards()


def _simplify_cast(build: Builder, cast: Inst) -> bool:
    """Whether the cast is still needed."""
    source = cast.args[0].resolved()
    size_t = build.types.size_t
    if is_address(source.type) and not cast.type.is_pointer:
        cast.forward = build.bitcast(build.emit(op.ConvertPtrToU, size_t, [source]), cast.type)
    elif is_address(cast.type) and not source.type.is_pointer:
        cast.become(op.ConvertUToPtr, [build.bitcast(source, size_t)])
    elif cast.type.is_pointer and source.type.is_pointer and cast.type.space != source.type.space:
        if cast.type.space == StorageClass.Input:
            raise build.module.invalid(cast, "only a built-in variable has an Input pointer")
        cast.forward = cast_pointer(build, source, build.types.untyped_pointer(cast.type.space))
    return cast.forward is None
