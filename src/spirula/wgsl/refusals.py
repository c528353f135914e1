"""The instructions and types that have no WGSL form, each with its way out."""

from __future__ import annotations

from spirula.errors import Diagnostic
from spirula.grammar import glsl_std, op, opencl_std
from spirula.ir import opcodes
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type, is_non_semantic, unpack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The runs of opcodes that the writer or an earlier pass deals with, first and last.
_WRITTEN: Final = (
    (op.Nop, op.Line), (op.FunctionCall, op.CopyMemory), (op.AccessChain, op.ArrayLength),
    (op.VectorExtractDynamic, op.Image), (op.ImageQuerySizeLod, op.QuantizeToF16),
    (op.Bitcast, op.IsInf),
    (op.LogicalEqual, op.FwidthCoarse), (op.ControlBarrier, op.Unreachable), (op.NoLine, op.NoLine),
    (op.GroupNonUniformElect, op.GroupNonUniformQuadSwap), (op.CopyLogical, op.CopyLogical),
    (op.TerminateInvocation, op.TerminateInvocation), (op.FmaKHR, op.FmaKHR),
    (op.SDot, op.SUDotAccSat), (op.FDot2MixAcc32VALVE, op.FDot2MixAcc16VALVE),
    (op.SubgroupBallotKHR, op.SubgroupFirstInvocationKHR),
    (op.SubgroupAllKHR, op.SubgroupReadInvocationKHR),
    (op.DemoteToHelperInvocation, op.DemoteToHelperInvocation),
    (op.AtomicFMinEXT, op.AtomicFMaxEXT),
    (op.AssumeTrueKHR, op.ExpectKHR), (op.AtomicFAddEXT, op.AtomicFAddEXT),
    (glsl_std.Round, glsl_std.FindUMsb), (glsl_std.NMin, glsl_std.NClamp),
    (opcodes.IF, opcodes.UNIFORM_LOAD),
)  # fmt: skip
# By a part of the instruction's name: what it belongs to, and the way out.
_FAMILIES: Final = (
    ("RayQuery", "ray queries", "trace rays in a compute shader, over a tree of your own"),
    ("Sparse", "sparse images", "use an ordinary texture, and keep residency in another"),
    ("QueryLod", "the level of a rectangle texture", "use a 2D one, with coordinates up to 1"),
    ("Interpolate", "interpolation functions", "declare the input as centroid or sample"),
    ("Cooperative", "cooperative matrices", "multiply tiles in workgroup memory"),
    ("Interlock", "fragment interlocks", "use atomics, or a second pass"),
    ("Emit", "geometry and mesh output", "generate the vertices in a compute shader"),
    ("EndPrimitive", "geometry output", "generate the vertices in a compute shader"),
    ("Ptr", "pointer arithmetic", "index an array in a storage buffer"),
    ("IsHelper", "helper queries", "do without it: a helper's writes have no effect"),
    ("Clock", "shader clocks", "use timestamp queries on the host"),
)


def type_refusal(type: Type) -> tuple[str, str] | None:
    """What is wrong with a number or vector type, and the way out."""
    if type.op == op.TypeInt and type.width != 32:
        return f"{type.width}-bit integers", "use 32-bit integers, packed or in pairs"
    if type.op == op.TypeFloat and (type.width not in (16, 32) or len(type.literals) > 1):
        kind = "floats" if len(type.literals) == 1 else "floats of another encoding"
        return f"{type.width}-bit {kind}", "use 32-bit floats"
    if type.op == op.TypeVector and type.count > 4:
        return f"vectors of {type.count}", "use arrays, or vectors of at most 4"
    return None


def instruction_refusal(inst: Inst) -> tuple[str, str]:
    """What to call an instruction that has no WGSL form, and the way out."""
    from spirula.ir.printer import opcode_name

    if inst.op == op.ExtInst:
        name = f"instruction {inst.literals[0]} of {unpack_string(inst.args[0].literals)}"
    else:
        name = ("Op" if inst.op < opencl_std.FIRST else "") + opcode_name(inst.op)
    for part, family, help in _FAMILIES:
        if part in name:
            return f"{family} ({name})", help
    return name, "rewrite the shader without it"


def refusal(module: Module, at: Inst, construct: str, help: str) -> Diagnostic:
    return module.diagnostic("error", at, f"WGSL cannot express {construct}", help)


def find_refusals(module: Module) -> list[Diagnostic]:
    """What the writer would refuse by opcode or number type, for a report made before it runs."""
    found = []
    seen: set[Type] = set()
    for function in module.functions:
        for inst in function.instructions():
            if not _is_written(inst):
                construct, help = instruction_refusal(inst)
                found.append(refusal(module, inst, construct, help))
            for value in [inst, *inst.args]:
                if value.type.scalar not in seen and not _is_lowered(value.type.scalar):
                    seen.add(value.type.scalar)
                    problem = type_refusal(value.type.scalar)
                    if problem is not None:
                        found.append(refusal(module, inst, problem[0], problem[1]))
    return found


def _is_lowered(number: Type) -> bool:
    """Whether a pass that has not run yet may still make it into words."""
    return number.op == op.TypeInt or number.width in (16, 64)


def _is_written(inst: Inst) -> bool:
    if inst.op == op.ExtInst or inst.op == op.ExtInstWithForwardRefsKHR:
        return is_non_semantic(inst)
    return any(first <= inst.op <= last for first, last in _WRITTEN)
