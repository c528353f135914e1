"""Loads from `__spirv_BuiltIn*` globals become loads of whole Input variables.

Such a global is declared in the wrong address space and read through casts and offsets, none of
which an Input variable allows.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir.addresses import CHAINS, MAX_CASTS, POINTER_CASTS, operation
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, is_imported
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.spirv_names import built_in_named
from spirula.passes.from_llvm.builtin_calls.work_items import load_built_in


def lower_builtin_variables(b: Lowering) -> None:
    variables: dict[Inst, int] = {}
    for variable in b.module.globals:
        if variable.name.startswith("__spirv_BuiltIn") and is_imported(variable):
            built_in = built_in_named(variable.name.removeprefix("__spirv_BuiltIn"))
            if built_in is not None:
                variables[variable] = built_in
    b.module.globals = [variable for variable in b.module.globals if variable not in variables]
    for variable in b.module.globals:
        _refuse_uses(b, variable, variables)
    for function in b.module.functions:
        _lower_function(b, function, variables)


def _lower_function(b: Lowering, function: Function, variables: dict[Inst, int]) -> None:
    for block in function.blocks:
        b.out = []
        for inst in block.body:
            steps = _steps(inst.args[0] if inst.op == op.Load else inst)
            if steps[-1] not in variables:
                b.out.append(inst)
            elif inst.op == op.Load:
                b.replacing(inst)
                inst.forward = _load(b, inst, steps, variables[steps[-1]])
        block.body = b.out
    function.follow_forwards()
    for inst in function.instructions():
        _refuse_uses(b, inst, variables)


def _refuse_uses(b: Lowering, user: Inst, variables: dict[Inst, int]) -> None:
    for value in user.args:
        root = _steps(value)[-1]
        if root in variables:
            raise _refusal(b, user, root)


def _refusal(b: Lowering, at: Inst, variable: Inst) -> Unsupported:
    message = f"'{variable.name}' is used other than by loading it or one of its components"
    return b.module.unsupported(at, message, "load it, or call the function of the same name")


def _steps(pointer: Inst) -> list[Inst]:
    """The casts and offsets that lead to a pointer, ending with what they start from."""
    steps = [pointer]
    while pointer.type.is_pointer and len(steps) < MAX_CASTS:
        opcode = operation(pointer)
        if opcode not in CHAINS and opcode not in POINTER_CASTS:
            break
        pointer = pointer.args[1 if opcode in CHAINS else 0]
        steps.append(pointer)
    return steps


def _load(b: Lowering, load: Inst, steps: list[Inst], built_in: int) -> Inst:
    whole = load_built_in(b, built_in)
    lane_size = b.types.size(whole.type.scalar)
    offset = b.u32(0)
    for step in steps:
        if operation(step) in CHAINS:
            offset = b.binary(op.IAdd, offset, _offset(b, step))
    known = known_bits(offset)
    wanted = load.type
    if wanted.scalar.op != op.TypeInt or (known or 0) >= lane_size * whole.type.lanes:
        raise _refusal(b, load, steps[-1])
    if known == 0 and wanted.lanes == whole.type.lanes:
        return b.resize(whole, wanted)
    if wanted.op == op.TypeVector:
        if known is None or known % lane_size or wanted.scalar is not whole.type.scalar:
            raise _refusal(b, load, steps[-1])
        return _lanes_from(b, whole, known // lane_size, wanted)
    if wanted.width > whole.type.scalar.width and known is None:
        raise _refusal(b, load, steps[-1])
    if whole.type.op != op.TypeVector:
        lane = whole
    elif known is not None:
        lane = b.extract(whole, known // lane_size)
    else:
        index = b.binary_by(op.UDiv, offset, lane_size)
        lane = b.emit(op.VectorExtractDynamic, whole.type.scalar, [whole, index])
    if wanted.width < lane.type.width:
        shift = b.binary_by(op.IMul, b.binary_by(op.BitwiseAnd, offset, lane_size - 1), 8)
        lane = b.binary(op.ShiftRightLogical, lane, b.resize(shift, lane.type))
    return b.resize(lane, wanted)


def _lanes_from(b: Lowering, whole: Inst, first: int, type: Type) -> Inst:
    """A vector of three is often loaded as one of four, whose last lane is padding."""
    lanes = [whole]
    if whole.type.op == op.TypeVector:
        lanes = [b.extract(whole, lane) for lane in range(first, whole.type.count)]
    return b.construct(type, (lanes + [b.constants.zero(type.scalar)] * type.count)[: type.count])


def _offset(b: Lowering, chain: Inst) -> Inst:
    """The bytes that an access chain adds."""
    type = chain.args[0].type
    total = b.u32(0)
    for position, index in enumerate(chain.args[2:]):
        if position and type.op == op.TypeStruct:
            member = known_bits(index) or 0
            step, type = b.u32(b.types.offsets(type)[member]), type.members[member]
        else:
            type = type.element if position else type
            step = b.binary_by(op.IMul, b.resize(index, b.types.u32, True), b.types.size(type))
        total = b.binary(op.IAdd, total, step)
    return total
