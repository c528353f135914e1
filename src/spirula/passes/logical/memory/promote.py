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
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type
from spirula.passes.logical.memory.blocks import remove_unreachable
from spirula.passes.logical.memory.chains import CASTS, CHAINS, Step
from spirula.passes.logical.memory.dead_code import remove_dead_code, remove_trivial_phis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A round frees the variables whose addresses were held in those of the round before.
_MAX_ROUNDS: Final = 6


class _Field:
    """The bytes at one offset of a variable, which are only ever read and written whole."""

    def __init__(self, type: Type, name: str) -> None:
        self.type = type
        self.name = name
        # In a preorder of the dominator tree, each with the index of its block.
        self.accesses: list[tuple[Inst, int]] = []
        # The values that it takes on the way down the dominator tree, each with its block.
        self.values: list[tuple[Inst, int]] = []


def promote_variables(module: Module, function: Function) -> None:
    remove_unreachable(function)
    promoter = _Promoter(module, function)
    for _ in range(_MAX_ROUNDS):
        fields = _find_fields(module.types, promoter.preorder)
        if not fields:
            break
        promoter.promote(fields)
        remove_trivial_phis(function)
        remove_dead_code(function)


def _find_fields(types: Types, blocks: list[Block]) -> list[_Field]:
    """The fields of the variables that are used in no other way."""
    places: dict[Inst, tuple[Inst, int]] = {}
    variables: dict[Inst, dict[int, _Field]] = {}
    for block in blocks:
        for inst in block.body:
            if inst.op == op.UntypedVariableKHR:
                places[inst] = (inst, 0)
                variables[inst] = {}
            for position, arg in enumerate(inst.args):
                if arg not in places:
                    continue
                variable, offset = places[arg]
                if variable not in variables:
                    continue
                step = Step(types, inst) if inst.op in CHAINS else None
                if step is not None and not step.terms:
                    places[inst] = (variable, offset + step.constant)
                elif inst.op in CASTS:
                    places[inst] = (variable, offset)
                elif position == 0 and (inst.op == op.Load or inst.op == op.Store):
                    type = inst.type if inst.op == op.Load else inst.args[1].type
                    fields = variables[variable]
                    if offset not in fields:
                        fields[offset] = _Field(type, variable.name.removesuffix(".addr"))
                    fields[offset].accesses.append((inst, block.index))
                    if not _is_convertible(types, type, fields[offset].type):
                        del variables[variable]
                else:
                    del variables[variable]
    for block in blocks:
        for user in [*block.phis, block.terminator]:
            for arg in user.args:
                if arg in places:
                    variables.pop(places[arg][0], None)
    apart = [fields for fields in variables.values() if not _overlap(types, fields)]
    return [field for fields in apart for field in fields.values()]


def _is_convertible(types: Types, first: Type, second: Type) -> bool:
    if first is second:
        return True
    if first.is_pointer or second.is_pointer:
        return all(type.is_pointer or type is types.size_t for type in (first, second))
    widths = (first.scalar.width, second.scalar.width)
    return min(widths) >= 8 and widths[0] * first.lanes == widths[1] * second.lanes


def _overlap(types: Types, fields: dict[int, _Field]) -> bool:
    end = 0
    for offset in sorted(fields):
        if offset < end:
            return True
        end = offset + types.size(fields[offset].type)
    return False


class _Promoter:
    def __init__(self, module: Module, function: Function) -> None:
        self.build = Builder(module)
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.preorder = list(function.blocks)
        for block in function.blocks:
            self.preorder[self.dominators.first[block.index]] = block
        self.frontiers: list[list[int]] = []

    def promote(self, fields: list[_Field]) -> None:
        phis: list[list[tuple[Phi, _Field]]] = [[] for _ in self.preorder]
        field_of: dict[Inst, _Field] = {}
        for field in fields:
            for access, _ in field.accesses:
                field_of[access] = field
            for index in self._joins(field):
                phi = Phi(field.type, [], [])
                phi.name = field.name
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

    def _joins(self, field: _Field) -> list[int]:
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

    def _rename(self, block: Block, field_of: dict[Inst, _Field]) -> None:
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

    def _value(self, field: _Field, block: Block) -> Inst:
        values = field.values
        while values and not self.dominators.dominates(values[-1][1], block.index):
            values.pop()
        return values[-1][0] if values else self.build.constants.undefined(field.type)

    def _converted(self, value: Inst, type: Type) -> Inst:
        if value.type is type:
            return value
        if type.is_pointer:
            opcode = op.CopyObject if value.type.is_pointer else op.ConvertUToPtr
            return self.build.emit(opcode, type, [value])
        if value.type.is_pointer:
            return self.build.emit(op.ConvertPtrToU, type, [value])
        return self.build.bitcast(value, type)
