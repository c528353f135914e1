"""The calls that reach into a cooperative matrix, or between one and memory."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import CHAINS, operation, origin, selected_type
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.runtime import mangled_pointee


def matrix_memory(b: Lowering, callee: Callee, result: Type, operands: list[Inst]) -> Inst:
    """The pointer of a matrix's load or store. The stride counts what it points at."""
    types = [result, *[value.type for value in operands]]
    matrices = [type for type in types if type.op == op.TypeCooperativeMatrixKHR]
    if not matrices or not operands[0].type.is_pointer:
        raise b.module.invalid(b.call, f"'{callee.name}' needs a pointer and a cooperative matrix")
    return b.pointing_at(operands[0], mangled_pointee(b, callee) or matrices[0].element)


def lower_component(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """`__spirv_AccessChain`, which gives the address of one of an invocation's components."""
    matrix = _matrix_at(args[0]) or _matrix_at(origin(args[0]))
    if matrix is None and origin(args[0]).op != op.UntypedVariableKHR:
        matrix = _named_matrix(b, callee.function.name)
    if matrix is None:
        message = f"'{callee.name}' does not say what kind of cooperative matrix it points into"
        raise b.refuse(message, "pass the address of a variable, or use getelementptr")
    base = b.pointing_at(args[0], matrix)
    space = base.type.space
    component = b.emit(op.AccessChain, b.types.pointer(space, matrix.element), [base, args[1]])
    if space == callee.result.space:
        return b.bitcast(component, callee.result)
    generic = b.generic(b.bitcast(component, args[0].type))
    if generic.type is callee.result:
        return generic
    return b.emit(op.GenericCastToPtr, callee.result, [generic])


def _matrix_at(pointer: Inst) -> Type | None:
    if pointer.op == op.UntypedVariableKHR:
        type = pointer.args[0].type
    elif operation(pointer) in CHAINS:
        type = selected_type(pointer.args[0].type, pointer.args[3:])
    else:
        return None
    while type.op in (op.TypeStruct, op.TypeArray) and type.members:
        type = type.members[0]
    return type if type.op == op.TypeCooperativeMatrixKHR else None


def _named_matrix(b: Lowering, name: str) -> Type | None:
    """The module's only kind of matrix, or the only one of the shape that a mangled name has."""
    if not b.matrices:
        types = b.types.all_interned()
        b.matrices = [type for type in types if type.op == op.TypeCooperativeMatrixKHR]
    matrices = b.matrices
    if len(matrices) > 1:
        matrices = [type for type in matrices if _mangled_shape(type) in name]
    return matrices[0] if len(matrices) == 1 else None


def _mangled_shape(matrix: Type) -> str:
    return "".join([f"_{known_bits(number)}" for number in matrix.args])
