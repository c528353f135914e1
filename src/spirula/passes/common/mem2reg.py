"""mem2reg: the variables of a function become SSA values, a field at a time.

This is what makes unoptimised input workable: pointers and images leave memory, and values that
are uniform can be seen to be. Phis are placed as in Cytron et al., "Efficiently Computing Static
Single Assignment Form and the Control Dependence Graph" (1991).
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.addresses import cast_pointer
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.chains import is_plain_data
from spirula.passes.common.dead_code import remove_dead_code, remove_trivial_phis
from spirula.passes.common.fields import Field, find_fields
from spirula.passes.common.growth import Growth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A round frees the variables whose addresses were held in those of the round before.
_MAX_ROUNDS: Final = 6
# Frontiers and phis can be quadratic, as for many variables in a deep nest. Past this many steps,
# and this many more for each instruction, a variable that needs phis stays in memory.
_BASE_STEPS: Final = 500_000
_STEPS_PER_INSTRUCTION: Final = 4


def promote_variables(module: Module, functions: list[Function]) -> None:
    growth = Growth(module, _BASE_STEPS, _STEPS_PER_INSTRUCTION)
    for function in functions:
        _promote(module, function, growth)


def _promote(module: Module, function: Function, growth: Growth) -> None:
    if not any(opcodes.is_variable(inst.op) for each in function.blocks for inst in each.body):
        remove_trivial_phis(function, follows_all=False)
        return
    remove_unreachable(function)
    promoter = _Promoter(module, function, growth)
    for _ in range(_MAX_ROUNDS):
        fields = find_fields(promoter.build, promoter.preorder)
        is_changed = len(fields) > 0 and promoter.promote(fields)
        remove_trivial_phis(function)
        if not is_changed:
            break
        remove_dead_code(function)


class _Promoter:
    def __init__(self, module: Module, function: Function, growth: Growth) -> None:
        self.build = Builder(module)
        self.growth = growth
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.preorder = list(function.blocks)
        for block in function.blocks:
            self.preorder[self.dominators.first[block.index]] = block
        self.frontiers: list[list[int]] = []

    def promote(self, fields: list[Field]) -> bool:
        """Whether any field could be promoted."""
        phis: list[list[tuple[Phi, Field]]] = [[] for _ in self.preorder]
        field_of: dict[Inst, Field] = {}
        for field in fields:
            joins = self._joins(field)
            if joins is None:
                continue
            for access, _ in field.accesses:
                field_of[access] = field
            for index in joins:
                phi = Phi(field.type, [], [])
                phi.name = field.variable.name.removesuffix(".addr")
                phi.source_pos = field.accesses[0][0].source_pos
                phis[index].append((phi, field))
        for block in self.preorder:
            for phi, field in phis[block.index]:
                block.phis.append(phi)
                field.values.append((phi, block.index))
            self._rename(block, field_of)
            for successor in self.flow.successors[block.index]:
                for phi, field in phis[successor]:
                    phi.args.append(self._value(field, block))
                    phi.sources.append(block)
        return len(field_of) > 0

    def _joins(self, field: Field) -> list[int] | None:
        """The blocks in which it needs a phi, or None if that would take too much."""
        dominates = self.dominators.dominates
        first, home = field.accesses[0]
        # Below a store that comes before every other access, what was there earlier is dead.
        if first.op != op.Store or not all(dominates(home, at) for _, at in field.accesses):
            home = 0
        pending = [at for access, at in field.accesses if access.op == op.Store and at != home]
        if pending and not self.frontiers:
            self._find_frontiers()
        joins: dict[int, None] = {}
        pending = list(dict.fromkeys(pending))
        while pending:
            frontier = self.frontiers[pending.pop()]
            if not self.growth.allows(len(frontier)):
                return None
            for join in frontier:
                if join not in joins and join != home and dominates(home, join):
                    joins[join] = None
                    pending.append(join)
        entries = sum([len(self.flow.predecessors[join]) for join in joins])
        return list(joins) if not joins or self.growth.allows(entries) else None

    def _find_frontiers(self) -> None:
        """They are left unfinished once the allowance is used up, after which none is read."""
        immediate = self.dominators.immediate
        frontiers = self.frontiers = [[] for _ in immediate]
        for join, predecessors in enumerate(self.flow.predecessors):
            for predecessor in predecessors:
                node = predecessor
                while node != immediate[join] and frontiers[node][-1:] != [join]:
                    if not self.growth.allows(1):
                        return
                    frontiers[node].append(join)
                    node = immediate[node]

    def _rename(self, block: Block, field_of: dict[Inst, Field]) -> None:
        build = self.build
        build.out = []
        for inst in block.body:
            field = field_of.get(inst)
            build.replacing(inst)
            if field is None:
                build.out.append(inst)
            elif inst.op == op.Load:
                inst.forward = self._converted(self._value(field, block), inst.type)
            else:
                value = self._converted(inst.args[1].resolved(), field.type)
                field.values.append((value, block.index))
                if value is inst.args[1] and field.variable.name and _is_computed(value):
                    value.name = field.variable.name.removesuffix(".addr")
        block.body = build.out

    def _value(self, field: Field, block: Block) -> Inst:
        values = field.values
        while values and not self.dominators.dominates(values[-1][1], block.index):
            values.pop()
        if values:
            return values[-1][0]
        # A word may be filled a byte at a time, which an undefined start could spoil.
        constants = self.build.constants
        type = field.type
        return constants.zero(type) if is_plain_data(type) else constants.undefined(type)

    def _converted(self, value: Inst, type: Type) -> Inst:
        if value.type is type:
            return value
        if type.is_pointer and value.type.is_pointer:
            # clang's HIP stores a kernel's global pointer, and loads it as a generic one.
            return cast_pointer(self.build, value, type)
        if type.is_pointer:
            return self.build.emit(op.ConvertUToPtr, type, [value])
        if value.type.is_pointer:
            return self.build.emit(op.ConvertPtrToU, type, [value])
        return self.build.bitcast(value, type)


def _is_computed(value: Inst) -> bool:
    """Whether it is a number that the source can only name by storing it in a variable."""
    is_result = opcodes.is_computation(value.op) or opcodes.is_extended(value.op)
    return (is_result or value.op == op.Load) and value.type.scalar.width > 0
