"""The work-item functions, which read built-in variables."""

from __future__ import annotations

from spirula.builtins.execution import SIZES, WORK_ITEMS
from spirula.builtins.rows import Row, by_name
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, LinkageType, StorageClass
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.constants import known_bits
from spirula.ir.module import set_linkage
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORK_ITEMS: Final = by_name(WORK_ITEMS)
_BY_VARIABLE: Final = {row.variant: row for row in WORK_ITEMS}


def classify_work_item(callee: Callee) -> bool:
    return callee.accept_row(_WORK_ITEMS.get(callee.name), lower_work_item)


def work_item_row(built_in: int) -> Row | None:
    return _BY_VARIABLE.get(built_in)


def lower_work_item(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    built_in = callee.variant
    if not args:
        return b.resize(load_built_in(b, built_in), callee.result)
    outside = 1 if built_in in SIZES else 0
    dimension = known_bits(args[0])
    if dimension is not None:
        if dimension > 2:
            return b.constants.number(callee.result, outside)
        return b.resize(b.extract(load_built_in(b, built_in), dimension), callee.result)
    exists = b.compare(op.ULessThan, args[0], b.like(args[0], 3))
    index = b.select(exists, args[0], b.like(args[0], 0))
    value = b.emit(op.VectorExtractDynamic, b.types.size_t, [load_built_in(b, built_in), index])
    return b.resize(b.select(exists, value, b.like(value, outside)), callee.result)


def load_built_in(b: Lowering, built_in: int) -> Inst:
    variable = b.inputs.get(built_in)
    if variable is None:
        name = "__spirv_BuiltIn" + built_in_name(built_in)
        variable = b.global_variable(name, StorageClass.Input, _built_in_type(b, built_in), None)
        variable.decorate(Decoration.BuiltIn, (built_in,))
        set_linkage(variable, LinkageType.Import)
        b.inputs[built_in] = variable
    return b.emit(op.Load, variable.args[0].type, [variable])


def built_in_name(built_in: int) -> str:
    return ENUMERANTS["BuiltIn"][built_in][0]


def _built_in_type(b: Lowering, built_in: int) -> Type:
    """The type that OpenCL's environment gives the variable."""
    row = _BY_VARIABLE.get(built_in)
    if row is not None and row.shape == "z:z":
        return b.types.vector(b.types.size_t, 3)
    if row is not None and row.shape == "4:":
        return b.types.vector(b.types.u32, 4)
    is_linear = built_in in (BuiltIn.GlobalLinearId, BuiltIn.LocalInvocationIndex)
    return b.types.size_t if is_linear else b.types.u32
