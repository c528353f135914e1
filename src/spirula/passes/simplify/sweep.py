"""One sweep over a function that folds, simplifies and shares its values."""

from __future__ import annotations

from spirula.analysis.scopes import Scopes
from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.values import Inst, Type
from spirula.passes.common.block_order import order_by
from spirula.passes.common.dead_code import (
    remove_dead_code,
    remove_trivial_phis,
    remove_unread_variables,
)
from spirula.passes.simplify.composites import simplify_composite
from spirula.passes.simplify.integers import simplify_integers
from spirula.passes.simplify.numbering import Numbering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def simplify(module: Module, functions: list[Function]) -> None:
    for function in functions:
        simplify_function(module, function)


def find_untidy_functions(module: Module) -> list[Function]:
    """Those of a shader that build composites piece by piece, or only to take them apart.

    The others keep their values in variables or have been optimized, and would gain little.
    """
    return [function for function in module.functions if _is_untidy(function)]


def _is_untidy(function: Function) -> bool:
    for block in function.blocks:
        for inst in block.body:
            if inst.op == op.CompositeExtract:
                if inst.args[0].op == op.CompositeConstruct:
                    return True
            elif inst.op == op.CompositeInsert or (
                inst.op == op.Variable and inst.type.element.op == op.TypeStruct
            ):
                return True
    return False


def simplify_function(module: Module, function: Function) -> None:
    scopes = Scopes(function.blocks)
    order_by(module, function, scopes.dominators)
    sweep = _Sweep(module, Numbering(scopes))
    reached = scopes.preorder()
    for block in reached:
        sweep.visit(block)
    if len(reached) < len(function.blocks):
        function.follow_forwards()
    remove_trivial_phis(function, follows_all=False)
    remove_dead_code(function)
    if sweep.has_variables and remove_unread_variables(function):
        remove_dead_code(function)


class _Sweep(Builder):
    """What a rule emits is simplified in turn. No rule leads to more than a few others."""

    def __init__(self, module: Module, numbering: Numbering) -> None:
        super().__init__(module)
        self._numbering = numbering
        self.has_variables = False

    def visit(self, block: Block) -> None:
        self._numbering.block = block
        if len(block.phis) > 1:
            block.phis = [phi for phi in block.phis if not self._merges(phi)]
        self.out = []
        for inst in block.body:
            follow_forwards(inst)
            if _is_value(inst):
                self.replacing(inst)
                _replace(inst, self._add(inst))
            else:
                self.has_variables = self.has_variables or inst.op == op.Variable
                self.out.append(inst)
        block.body = self.out
        follow_forwards(block.terminator)

    def emit(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...] = ()
    ) -> Inst:
        return self._add(self.make(opcode, type, args, literals))

    def _merges(self, phi: Phi) -> bool:
        """Whether it is replaced by an equal phi before it."""
        follow_forwards(phi)
        if phi.decorations is None:
            _replace(phi, self._numbering.first(phi))
        return phi.forward is not None

    def _add(self, inst: Inst) -> Inst:
        simpler: Inst | None = None
        if opcodes.is_composite_operation(inst.op):
            simpler = simplify_composite(self, inst)
        elif inst.decorations is None:
            simpler = simplify_integers(self, inst)
        # An operand may have another sign or layout than the result.
        if simpler is not None and simpler.type is inst.type:
            return simpler
        if inst.decorations is None and not _is_splat(inst):
            first = self._numbering.first(inst)
            if first is not inst:
                return first
        self.out.append(inst)
        return inst


def _is_value(inst: Inst) -> bool:
    """Whether it computes data from its operands alone."""
    if not opcodes.is_pure(inst.op):
        return False
    type = inst.type
    return type.width > 0 or type.op in (op.TypeVector, op.TypeMatrix, op.TypeArray, op.TypeStruct)


def _is_splat(inst: Inst) -> bool:
    """It reads better repeated, and arithmetic can take the scalar in its place."""
    if inst.op != op.CompositeConstruct or inst.type.op != op.TypeVector:
        return False
    return inst.args.count(inst.args[0]) == inst.type.count


def _replace(old: Inst, new: Inst) -> None:
    if new is not old:
        old.forward = new
        if old.name and not new.name and opcodes.is_pure(new.op):
            new.name = old.name
