"""Arrays of no elements, which C uses as flexible members, become padding."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import CHAINS, byte_offset
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.retyper import Retyper


def remove_empty_arrays(module: Module) -> None:
    EmptyArrays(module).run()


class EmptyArrays(Retyper):
    def replace_type(self, type: Type) -> Type | None:
        return self.types.literal_struct([]) if _is_empty_array(type) else None

    def rebuild(self, old: Type, members: list[Type]) -> Type:
        if old.op == op.TypeStruct:
            # An empty struct has no alignment, so it takes over the gaps that the array caused.
            offsets = [*self.types.offsets(old)[:-1], self.types.size(old)]
            end = 0
            for index, member in enumerate(old.members):
                if not _is_empty_array(member):
                    end = offsets[index] + self.types.size(member)
                elif offsets[index + 1] > end:
                    members[index] = self.types.array(self.types.u8, offsets[index + 1] - end)
                    end = offsets[index + 1]
        return self.types.with_members(old, members)

    def replace_constant(self, constant: Inst) -> Inst | None:
        new = self.type(constant.type)
        if _is_empty_array(constant.type):
            return self.constants.zero(new)
        if constant.op == op.ConstantComposite and new.op == op.TypeStruct:
            parts = [
                self.constants.zero(member) if _is_empty_array(part.type) else self.value(part)
                for part, member in zip(constant.args, new.members, strict=True)
            ]
            return self.constants.composite(new, parts)
        if constant.op == op.SpecConstantOp and constant.literals[0] in CHAINS:
            return self.constants.expression(
                constant.literals[0], new, self._in_bytes(constant), ()
            )
        return None

    def rewrite(self, inst: Inst) -> Inst:
        if inst.op in CHAINS:
            return self.copy(inst, self._in_bytes(inst))
        if inst.op == op.CompositeExtract and _is_empty_array(inst.type):
            return self.constants.zero(self.type(inst.type))
        if inst.op == op.CompositeInsert and _is_empty_array(inst.args[0].type):
            return self.value(inst.args[1])
        return super().rewrite(inst)

    def _in_bytes(self, chain: Inst) -> list[Inst]:
        """The operands of the same access chain over bytes: nothing can index into padding."""
        indices = self.values(chain.args[2:])
        offset = byte_offset(self.build, chain.args[0].type, indices, self.types.size_t)
        return [self.types.operand(self.types.u8), self.value(chain.args[1]), offset]


def _is_empty_array(type: Type) -> bool:
    return type.op == op.TypeArray and type.count == 0
