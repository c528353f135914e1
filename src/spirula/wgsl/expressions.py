"""The way from an instruction that is not control flow to the code that spells it."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.constants import is_constant
from spirula.ir.images import is_reference
from spirula.ir.opcodes import is_subgroup_operation
from spirula.ir.values import Inst
from spirula.wgsl.body import Body
from spirula.wgsl.builtins import spell_builtin
from spirula.wgsl.composites import copy_logical, extract, spell_composite, write_insert
from spirula.wgsl.memory import assign, spell_array_length, spell_load, spell_uniform_load
from spirula.wgsl.operators import spell_extended_part, spell_operator
from spirula.wgsl.refusals import instruction_refusal, type_refusal
from spirula.wgsl.subgroups import spell_subgroup
from spirula.wgsl.synchronization import spell_atomic, write_barrier
from spirula.wgsl.terms import CONSTANT, OVERRIDE, RUNTIME, Term
from spirula.wgsl.textures import spell_texture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def spell(body: Body, inst: Inst) -> Term | None:
    """The instruction as an expression, or None if it has been written as statements."""
    opcode = inst.op
    if opcode == op.Load:
        return spell_load(body, inst.args[0], inst.type)
    if opcode == op.CompositeInsert or opcode == op.VectorInsertDynamic:
        write_insert(body, inst)
        return None
    if opcode == op.CompositeExtract and opcodes.is_extended_arithmetic(inst.args[0].op):
        part = spell_extended_part(body, inst.args[0], inst.literals[0])
        return part if len(inst.literals) == 1 else extract(body, part, inst.literals[1])
    if opcodes.is_composite_operation(opcode):
        return spell_composite(body, inst)
    if (
        opcodes.is_computation(opcode)
        or opcodes.is_derivative(opcode)
        or opcodes.is_glsl_std(opcode)
    ):
        return _spell_numeric(body, inst)
    if opcodes.is_image_access(opcode) or opcode in (
        op.ImageQuerySizeLod,
        op.ImageQuerySize,
        op.ImageQueryLevels,
        op.ImageQuerySamples,
    ):
        return spell_texture(body, inst)
    if opcodes.is_atomic(opcode):
        return spell_atomic(body, inst)
    if is_subgroup_operation(opcode):
        return spell_subgroup(body, inst)
    if opcode == op.ArrayLength:
        return spell_array_length(body, inst)
    if opcode == opcodes.UNIFORM_LOAD:
        return spell_uniform_load(body, inst)
    if opcode == op.CopyLogical:
        operand = body.take(inst.args[0])
        body.stage = RUNTIME
        return copy_logical(body.unit, operand, inst.type)
    if opcode == op.CopyMemory:
        assign(body, inst.args[0], spell_load(body, inst.args[1], inst.args[1].type.element))
        return None
    if opcode == op.ControlBarrier:
        write_barrier(body, inst)
        return None
    return _spell_numeric(body, inst)


def _spell_numeric(body: Body, inst: Inst) -> Term:
    type = inst.type
    term = None
    if not is_reference(type):
        if type.scalar.width != 32 and type_refusal(type.scalar) is not None:
            body.unit.types.name(type)  # Naming it records the refusal.
        body.hides_next = _could_fail_early(body, inst)
        term = spell_operator(body, inst) or spell_builtin(body, inst)
        body.hides_next = False
    elif inst.op == op.Select:
        help = "choose between indices or results instead"
        return body.unit.refuse(inst, "a choice between pointers or textures", help)
    if term is None:
        construct, help = instruction_refusal(inst)
        return body.unit.refuse(inst, construct, help)
    return term


def _could_fail_early(body: Body, inst: Inst) -> bool:
    """Whether WGSL would evaluate it before run time, when overflow and NaN are errors."""
    if inst.op == op.Bitcast:
        return False  # That of a constant is the other constant.
    stage: i64 = CONSTANT
    for arg in inst.args:
        term = body.usage.value(arg).term
        if term is None:
            if not is_constant(arg):
                return False
            term = body.unit.constant(arg)
        stage = min(stage, term.stage)
        if stage == RUNTIME:
            return False
    return stage == CONSTANT or (stage == OVERRIDE and not _never_fails(inst))


def _never_fails(inst: Inst) -> bool:
    opcode = inst.op
    if inst.type.op == op.TypeVector:
        return False  # naga gives some of these the wrong type.
    if opcode == op.ConvertSToF or opcode == op.ConvertUToF:
        return inst.type.scalar.width == 32
    return (
        opcodes.is_logical(opcode)
        or opcodes.is_compare(opcode)
        or opcodes.is_bitwise(opcode)
        or opcode in (op.Select, op.ShiftRightLogical, op.ShiftRightArithmetic)
    )
