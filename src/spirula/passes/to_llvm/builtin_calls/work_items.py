"""Loads of built-in variables become calls of the work-item functions."""

from __future__ import annotations

from spirula.builtins.execution import WORK_ITEMS
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, FunctionControl
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_ROWS: Final = {row.variant: row for row in WORK_ITEMS}


def spell_work_items(b: Speller) -> None:
    module = b.module
    variables: dict[Inst, int] = {}
    for variable in module.globals:
        found = variable.decoration(Decoration.BuiltIn)
        if found is not None and variable.type.is_pointer:
            variables[variable] = found.literals[0]
    if not variables:
        return
    for function in module.functions:
        if not _spell_function(b, function, variables):
            from spirula.passes.to_llvm.builtin_calls.built_in_pointers import load_directly

            load_directly(b, function, variables)
            _spell_function(b, function, variables)
    if any(value.op == op.SpecConstantOp or value.args for value in module.globals):
        from spirula.passes.to_llvm.builtin_calls.built_in_pointers import drop_addresses

        drop_addresses(b, variables)
    module.globals = [value for value in module.globals if value not in variables]
    for entry in module.entry_points:
        entry.interface = [value for value in entry.interface if value not in variables]


def _spell_function(b: Speller, function: Function, variables: dict[Inst, int]) -> bool:
    """False, with nothing changed, if a variable is used other than by loading it."""
    uses = _Uses(variables)
    blocks: list[Block] = []
    for block in function.blocks:
        before = uses.count
        for phi in block.phis:
            uses.note(phi)
        for inst in block.body:
            uses.note(inst)
        uses.note(block.terminator)
        if uses.count != before:
            blocks.append(block)
    if uses.has_addresses:
        return False
    for block in blocks:
        b.out = []
        for inst in block.body:
            _spell(b, inst, uses)
        block.body = b.out
    return True


class _Uses:
    """Most loads of a vector only feed extractions, each of which is one call."""

    def __init__(self, variables: dict[Inst, int]) -> None:
        self.variables = variables
        self.count: i64 = 0
        self.needed_whole: set[Inst] = set()
        self.has_addresses = False

    def is_load(self, value: Inst) -> bool:
        return value.op == op.Load and self.is_variable(value.args[0])

    def is_variable(self, value: Inst) -> bool:
        return value.decorations is not None and value in self.variables

    def note(self, inst: Inst) -> None:
        for value in inst.args:
            if self.is_load(value):
                self.count += 1
                if not _is_extraction(inst) or value is not inst.args[0]:
                    self.needed_whole.add(value)
            elif self.is_variable(value):
                self.count += 1
                self.has_addresses = self.has_addresses or inst.op != op.Load
            elif value.op == op.SpecConstantOp and value.type.is_pointer:
                from spirula.passes.to_llvm.builtin_calls.built_in_pointers import steps_to

                self.has_addresses = self.has_addresses or steps_to(value)[-1] in self.variables


def _is_extraction(inst: Inst) -> bool:
    return inst.op == op.CompositeExtract or inst.op == op.VectorExtractDynamic


def _spell(b: Speller, inst: Inst, uses: _Uses) -> None:
    load = inst.args[0] if _is_extraction(inst) else inst
    if not uses.is_load(load) or (load is not inst and load in uses.needed_whole):
        b.out.append(inst)
        return
    built_in = uses.variables[load.args[0]]
    b.replacing(inst)
    start: i64 = len(b.out)
    if load is not inst:
        lane = b.u32(inst.literals[0]) if inst.literals else b.resize(inst.args[1], b.types.u32)
        b.finish(inst, _read_lane(b, built_in, load.type, lane), start)
    elif inst in uses.needed_whole:
        b.finish(inst, _read(b, built_in, inst.type), start)


def _read(b: Speller, built_in: int, type: Type) -> Inst:
    if type.lanes != 3:
        return _call(b, built_in, type, [])
    return b.construct(type, [_call(b, built_in, type.scalar, [b.u32(at)]) for at in range(3)])


def _read_lane(b: Speller, built_in: int, vector: Type, lane: Inst) -> Inst:
    if vector.lanes == 3:
        return _call(b, built_in, vector.scalar, [lane])
    return b.emit(op.VectorExtractDynamic, vector.scalar, [_read(b, built_in, vector), lane])


def _call(b: Speller, built_in: int, type: Type, args: list[Inst]) -> Inst:
    row = _ROWS.get(built_in)
    if row is not None and b.is_opencl and type.scalar.op == op.TypeInt:
        is_size = bool(args) or built_in in (BuiltIn.GlobalLinearId, BuiltIn.LocalInvocationIndex)
        result = b.types.shaped_like(type, b.types.size_t if is_size else b.types.u32)
        return b.resize(b.call(row.name, result, args, "u", FunctionControl.Const), type)
    known = ENUMERANTS["BuiltIn"].get(built_in)
    if known is None:
        raise b.refuse(f"the built-in variable {built_in} is not known", "use a newer spirula")
    suffix = "KHR" if BuiltIn.SubgroupEqMask <= built_in <= BuiltIn.SubgroupLtMask else ""
    return b.call(f"__spirv_BuiltIn{known[0]}{suffix}", type, args, "s", FunctionControl.Const)
