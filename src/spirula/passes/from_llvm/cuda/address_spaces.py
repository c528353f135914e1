"""Address space inference: a generic pointer that can only point into one space gets that space.

Every pointer of CUDA is generic, and OpenCL 3.0 lets a driver do without those.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type


def infer_address_spaces(module: Module) -> None:
    rewriter = _Rewriter(module)
    for function in list(module.functions):
        if function.blocks:
            rewriter.run(function, _infer(function))


def _sources(inst: Inst) -> range:
    """The positions of the pointers that it may be, but for an offset."""
    if inst.op in CHAINS:
        return range(1, 2)
    if inst.op == op.Select:
        return range(1, 3)
    return range(len(inst.args) if inst.op == op.Phi else 0)


def _is_nowhere(pointer: Inst) -> bool:
    return pointer.op == op.ConstantNull or pointer.op == op.Undef


def _infer(function: Function) -> dict[Inst, int]:
    """The generic pointers that have one space, each with that space."""
    generic = [each for each in function.instructions() if each.type.space == StorageClass.Generic]
    users: dict[Inst, list[Inst]] = {}
    for inst in generic:
        for position in _sources(inst):
            users.setdefault(inst.args[position], []).append(inst)
    spaces: dict[Inst, int] = {
        each: each.args[0].type.space for each in generic if each.op == op.PtrCastToGeneric
    }
    _spread(spaces, users, list(spaces))
    unknown = [each for each in users if each not in spaces and not _is_nowhere(each)]
    for pointer in unknown:
        spaces[pointer] = StorageClass.Generic
    _spread(spaces, users, unknown)
    return {each: space for each, space in spaces.items() if space != StorageClass.Generic}


def _spread(spaces: dict[Inst, int], users: dict[Inst, list[Inst]], pending: list[Inst]) -> None:
    while pending:
        source = pending.pop()
        for user in users.get(source, []):
            old = spaces.get(user)
            new = spaces[source] if old is None or old == spaces[source] else StorageClass.Generic
            if new != old:
                spaces[user] = new
                pending.append(user)


class _Rewriter(Builder):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._generic = self.types.untyped_pointer(StorageClass.Generic)
        self._overloads: dict[tuple[Inst, Type], Function] = {}

    def run(self, function: Function, spaces: dict[Inst, int]) -> None:
        for pointer, space in spaces.items():
            pointer.type = self.types.untyped_pointer(space)
            if pointer.op == op.PtrCastToGeneric:
                pointer.forward = pointer.args[0]
        for block in function.blocks:
            self.out = []
            for inst in [*block.body, block.terminator]:
                if inst.forward is None:
                    self._rewrite(inst, spaces)
            block.body = self.out[:-1]
        for block in function.blocks:
            for phi in block.phis:
                self.replacing(phi)
                for position, source in enumerate(phi.sources):
                    self.out = source.body
                    self._adapt(phi, position, phi in spaces, spaces)
        function.follow_forwards()

    def _rewrite(self, inst: Inst, spaces: dict[Inst, int]) -> None:
        self.replacing(inst)
        first = inst.args[0] if inst.args else inst
        if inst.op == op.GenericCastToPtr and spaces.get(first) == inst.type.space:
            inst.forward = first
            return
        if (
            inst.op == op.FunctionCall
            and first.name.startswith("llvm.")
            and not inst.type.is_pointer
        ):
            self._overload(inst)
        else:
            is_access = inst.op == op.Load or inst.op == op.Store or opcodes.is_atomic(inst.op)
            for position in range(is_access, len(inst.args)):
                self._adapt(inst, position, inst in spaces, spaces)
        self.out.append(inst)

    def _adapt(self, user: Inst, position: int, is_placed: bool, spaces: dict[Inst, int]) -> None:
        pointer = user.args[position]
        if not is_placed and pointer in spaces:
            user.args[position] = self.emit(op.PtrCastToGeneric, self._generic, [pointer])
        elif is_placed and pointer.type is self._generic and _is_nowhere(pointer):
            user.args[position] = self.constants.get(pointer.op, user.type, [], ())

    def _overload(self, call: Inst) -> None:
        """An intrinsic is lowered by its signature, and takes pointers to any space."""
        callee = call.args[0]
        signature = self.types.function(call.type, [each.type for each in call.args[1:]])
        if signature is not callee.type:
            if (callee, signature) not in self._overloads:
                self._overloads[callee, signature] = Function(signature, callee.name)
                self.module.functions.append(self._overloads[callee, signature])
            call.args[0] = self._overloads[callee, signature]
