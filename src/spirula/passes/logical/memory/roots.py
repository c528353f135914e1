"""Finds, by forward data flow, the arguments and variables that each pointer may point into.

A set of origins is a mask: the three flags below, then a bit for each root. If a function makes a
pointer from an integer, origins are followed through integers and through memory too, where all
that one root holds counts as one value.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.atomic import is_atomic_operation
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.logical.memory.chains import CASTS, CHAINS, is_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

NULL: Final = 1
# A number that no pointer of this kernel went into: the host's, or one that was made up.
FOREIGN: Final = 2
# Read from memory or a struct that holds such numbers too, presumably in other fields.
_MIXED: Final = 4
_FIRST_ROOT: Final = 3

_CHOICES: Final = (op.Phi, op.CompositeExtract, op.ConvertPtrToU, *CASTS)
_CONTAINERS: Final = (op.CompositeConstruct, op.CompositeInsert)


class Root:
    """What a pointer points into. `tag` tells it from the others at run time; null has tag 0."""

    def __init__(self, module: Module, origin: Inst, tag: int, function: Function | None) -> None:
        self.origin = origin
        self.tag = tag
        # None for a global.
        self.function = function
        self.space = origin.type.space
        self.is_argument = origin.op == op.FunctionParameter
        # In bytes, or -1 if only the host knows it.
        self.size = -1 if self.is_argument else module.types.size(origin.args[0].type)
        self.is_constant = self.space == StorageClass.UniformConstant or (
            function is None and origin.decoration(Decoration.Constant) is not None
        )

    @property
    def mask(self) -> int:
        return 1 << (self.tag - 1 + _FIRST_ROOT)


class Roots:
    """Globals have the first tags. Each function numbers its own roots after them."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.of: dict[Inst, Root] = {}
        self._by_tag: list[Root] = []
        for variable in module.globals:
            if variable.op == op.UntypedVariableKHR and is_address(variable.type):
                self._add(variable, None)
        self._global_count = len(self._by_tag)

    def enter(self, function: Function) -> None:
        del self._by_tag[self._global_count :]
        for parameter in function.parameters:
            if is_address(parameter.type):
                self._add(parameter, function)
        for block in function.blocks:
            for inst in block.body:
                if inst.op == op.UntypedVariableKHR:
                    self._add(inst, function)

    def _add(self, origin: Inst, function: Function | None) -> None:
        self._by_tag.append(Root(self.module, origin, len(self._by_tag) + 1, function))
        self.of[origin] = self._by_tag[-1]

    def among(self, mask: int) -> list[Root]:
        """The roots in a mask of the function that was entered last."""
        found: list[Root] = []
        bits = mask >> _FIRST_ROOT
        while bits:
            lowest = bits & -bits
            found.append(self._by_tag[lowest.bit_length() - 1])
            bits ^= lowest
        return found


class Origins:
    def __init__(self, roots: Roots, function: Function) -> None:
        self.roots = roots
        self._masks: dict[Inst, int] = {}
        self._users: dict[Inst, list[Inst]] = {}
        self._contents: dict[Root, int] = {}
        self._readers: dict[Root, dict[Inst, None]] = {}
        followed = function.instructions()
        if not any(inst.op == op.ConvertUToPtr for inst in followed):
            followed = [inst for inst in followed if is_address(inst.type)]
        for inst in followed:
            if inst not in roots.of:
                self._masks[inst] = 0
            for arg in inst.args:
                self._users.setdefault(arg, []).append(inst)
        # Worked off in rounds, in each of which an instruction stands once.
        self._pending = dict.fromkeys([inst for inst in followed if inst not in roots.of])
        self._settle()
        # What may be a plain number, and can be no pointer, is one.
        for inst in followed:
            if self.mask(inst) & _MIXED and not self.mask(inst) >> _FIRST_ROOT:
                self._grow(inst, FOREIGN)
        self._settle()

    def mask(self, value: Inst) -> int:
        known = self._masks.get(value)
        if known is not None:
            return known
        if value in self.roots.of:
            return self.roots.of[value].mask
        if value.op == op.Undef:
            return 0
        return NULL if value.op == op.ConstantNull or known_bits(value) == 0 else FOREIGN

    def only_root(self, pointer: Inst) -> Root | None:
        """The root of a pointer that has just one, and is never null."""
        mask = self.mask(pointer)
        is_single = mask >> _FIRST_ROOT and mask & (mask - 1) == 0
        return self.roots.among(mask)[0] if is_single else None

    def targets(self, pointer: Inst) -> list[Root]:
        """The roots that it may point into, given its own address space."""
        roots = self.roots.among(self.mask(pointer))
        if len(roots) < 2 or pointer.type.space == StorageClass.Generic:
            return roots
        return [root for root in roots if root.space == pointer.type.space] or roots

    def _settle(self) -> None:
        while self._pending:
            due = self._pending
            self._pending = {}
            for inst in due:
                self._pending.pop(inst, None)
                self._grow(inst, self._evaluate(inst))

    def _grow(self, inst: Inst, mask: int) -> None:
        if mask & ~self._masks[inst]:
            self._masks[inst] |= mask
            for user in self._users.get(inst, []):
                self._pending[user] = None

    def _evaluate(self, inst: Inst) -> int:
        opcode = inst.op
        args = inst.args
        if opcode in CHAINS:
            return self.mask(args[1])
        if opcode == op.Select:
            return self.mask(args[1]) | self.mask(args[2])
        if opcode == op.ConvertUToPtr or opcode == op.GenericCastToPtrExplicit:
            return self.mask(args[0]) | NULL
        if opcode == op.Load or opcode == op.Store or is_atomic_operation(opcode):
            return self._access(inst)
        if opcode in _CHOICES or opcode in _CONTAINERS:
            mask = 0
            for arg in args:
                mask |= self._as_field(arg) if opcode in _CONTAINERS else self.mask(arg)
            return mask
        return self._compute(inst)

    def _compute(self, inst: Inst) -> int:
        """Arithmetic keeps the roots of any operand, and is foreign only if all of them are."""
        if inst.type.scalar.op == op.TypeBool:
            return FOREIGN
        roots = 0
        flags = FOREIGN | _MIXED
        for arg in inst.args:
            mask = FOREIGN if is_constant(arg) else self.mask(arg)
            roots |= mask >> _FIRST_ROOT
            flags &= mask | _MIXED if mask & (FOREIGN | NULL) else mask
        return roots << _FIRST_ROOT | (FOREIGN if flags & FOREIGN else flags)

    def _as_field(self, value: Inst) -> int:
        mask = self.mask(value)
        if value.op == op.ConvertPtrToU or not mask & FOREIGN:
            return mask
        return mask & ~FOREIGN | _MIXED

    def _access(self, inst: Inst) -> int:
        if not is_address(inst.args[0].type):
            return FOREIGN
        written = 0
        for value in inst.args[1:]:
            written |= self._as_field(value)
        read = self.mask(inst.args[0]) & FOREIGN
        for root in self.targets(inst.args[0]):
            if root not in self._contents:
                self._contents[root] = self._first_contents(root)
                self._readers[root] = {}
            if written & ~self._contents[root]:
                self._contents[root] |= written
                self._pending.update(self._readers[root])
            if inst.op != op.Store:
                self._readers[root][inst] = None
                read |= self._contents[root]
        return read

    def _first_contents(self, root: Root) -> int:
        if root.space == StorageClass.Workgroup:
            return _MIXED
        if root.is_argument:
            return FOREIGN
        mask = 0
        pending = root.origin.args[1:]
        seen = set(pending)
        while pending:
            part = pending.pop()
            if part in self.roots.of:
                mask |= self.roots.of[part].mask
                continue
            mask |= _MIXED if known_bits(part) else 0
            pending.extend([arg for arg in part.args if arg not in seen])
            seen.update(part.args)
        return mask
