"""Private variables become SSA values, a field at a time.

This is what makes unoptimised input workable: pointers and images leave memory, and values that
are uniform can be seen to be. Phis are placed as in Cytron et al., "Efficiently Computing Static
Single Assignment Form and the Control Dependence Graph" (1991).
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.logical.memory.blocks import remove_unreachable
from spirula.passes.logical.memory.chains import is_plain_data
from spirula.passes.logical.memory.dead_code import remove_dead_code, remove_trivial_phis
from spirula.passes.logical.memory.fields import Field, find_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A round frees the variables whose addresses were held in those of the round before.
_MAX_ROUNDS: Final = 6


def promote_variables(module: Module, function: Function) -> None:
    remove_unreachable(function)
    promoter = _Promoter(module, function)
    for _ in range(_MAX_ROUNDS):
        fields = find_fields(promoter.build, promoter.preorder)
        if fields:
            promoter.promote(fields)
        remove_trivial_phis(function)
        if not fields:
            break
        remove_dead_code(function)


class _Promoter:
    def __init__(self, module: Module, function: Function) -> None:
        self.build = Builder(module)
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.preorder = list(function.blocks)
        for block in function.blocks:
            self.preorder[self.dominators.first[block.index]] = block
        self.frontiers: list[list[int]] = []

    def promote(self, fields: list[Field]) -> None:
        phis: list[list[tuple[Phi, Field]]] = [[] for _ in self.preorder]
        field_of: dict[Inst, Field] = {}
        for field in fields:
            for access, _ in field.accesses:
                field_of[access] = field
            for index in self._joins(field):
                phi = Phi(field.type, [], [])
                phi.name = field.variable.name.removesuffix(".addr")
                phi.place = field.accesses[0][0].place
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

    def _joins(self, field: Field) -> list[int]:
        """The blocks in which it needs a phi."""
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
            for join in self.frontiers[pending.pop()]:
                if join not in joins and join != home and dominates(home, join):
                    joins[join] = None
                    pending.append(join)
        return list(joins)

    def _find_frontiers(self) -> None:
        immediate = self.dominators.immediate
        frontiers = self.frontiers = [[] for _ in immediate]
        for join, predecessors in enumerate(self.flow.predecessors):
            for predecessor in predecessors:
                node = predecessor
                while node != immediate[join] and frontiers[node][-1:] != [join]:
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
        if type.is_pointer:
            opcode = op.CopyObject if value.type.is_pointer else op.ConvertUToPtr
            return self.build.emit(opcode, type, [value])
        if value.type.is_pointer:
            return self.build.emit(op.ConvertPtrToU, type, [value])
        return self.build.bitcast(value, type)
