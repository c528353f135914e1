"""Points-to analysis: the arguments and variables that each pointer may point into, by data flow.

A set of origins is a mask: the flags below, then the number of a set of roots. If a function
makes a pointer from an integer, origins are followed through integers and through memory too, where
all that one root holds counts as one value.

A host has no addresses to put in a buffer. So a pointer that is read from one can be followed only
if the buffer is *linked*: this kernel stores pointers there and no other kernel may, or it is a
variable that may hold those of other variables.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.module import Function, Module
from spirula.ir.types import nested_types
from spirula.ir.values import SET_BY_HOST, Inst
from spirula.passes.common.chains import CASTS, Place, is_address, is_union
from spirula.passes.common.growth import Growth
from spirula.passes.to_compute.memory.escapes import Escapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

NULL: Final = 1
# A number that no pointer of this kernel went into: the host's, or one that was made up.
FOREIGN: Final = 2
# Read from memory or a struct that holds such numbers too, presumably in other fields.
_MIXED: Final = 4
# Perhaps made only of the host's bytes. It comes beside one of the two above, and with `_MIXED`
# only the kernel's logic tells them from its own pointers.
DOUBTFUL: Final = 8
# Of a root's contents only: the host's bytes are there, but not where its type has a pointer.
_ASIDE: Final = 16
# Read from a linked buffer, where an earlier launch may have left it.
_KEPT: Final = 32
_FLAGS: Final = 63
_SET_SHIFT: Final = 6

# Pointers that may each point into many objects make work that is quadratic. These bound the steps
# of the data flow and the cases of all accesses: so many, and so many more for each instruction.
_BASE_STEPS: Final = 2_000_000
_STEPS_PER_INSTRUCTION: Final = 32
_BASE_CASES: Final = 50_000
_CASES_PER_INSTRUCTION: Final = 2

_CHOICES: Final = (op.Phi, op.CompositeExtract, op.ConvertPtrToU, *CASTS)
_CONTAINERS: Final = (op.CompositeConstruct, op.CompositeInsert)
# What these give may be a pointer as it is. Arithmetic on one mostly gives a distance or a hash.
_MOVES: Final = (op.Load, op.Select, op.AtomicExchange, *_CHOICES, *_CONTAINERS)


class Root:
    """What a pointer points into. `tag` tells it from the others at run time; null has tag 0."""

    def __init__(
        self, module: Module, origin: Inst, tag: int, function: Function | None, is_written: bool
    ) -> None:
        self.origin = origin
        self.tag = tag
        # None for a global.
        self.function = function
        self.space = origin.type.space
        # A global that the host fills is bound as an argument is.
        is_filled = origin.flags & SET_BY_HOST != 0 and self.space != StorageClass.Workgroup
        self.is_argument = origin.op == op.FunctionParameter or is_filled
        # In bytes, or -1 if only the host knows it.
        self.size = -1 if self.is_argument else module.types.size(origin.args[0].type)
        # Of a program-scope variable: whether some kernel of the program may write it.
        self.is_written = is_written
        is_fixed = function is None and self.space != StorageClass.Workgroup and not is_written
        self.is_constant = is_fixed or self.space == StorageClass.UniformConstant
        self.is_table = is_fixed and not is_filled
        self.is_buffer = is_written or (self.is_argument and self.space != StorageClass.Workgroup)
        self.mask = 0

    def is_in(self, space: int) -> bool:
        """A `constant` buffer may be joined with a `global` one."""
        may_be_joined = self.is_argument and self.space == StorageClass.CrossWorkgroup
        return self.space == space or (may_be_joined and space == StorageClass.UniformConstant)


class Roots:
    """Globals have the first tags. Each function numbers its own roots after them."""

    def __init__(self, module: Module, escapes: Escapes) -> None:
        self.module = module
        self.escapes = escapes
        # The bytes of first contents that have been spelled out.
        self.spelled_bytes = 0
        self.of: dict[Inst, Root] = {}
        # The instructions that give a pointer, in the function that was entered last.
        self.pointers: list[Inst] = []
        self._by_tag: list[Root] = []
        # Each set of tags that a mask stands for, sorted, and the number of each.
        self._sets: list[tuple[int, ...]] = [()]
        self._numbers: dict[tuple[int, ...], int] = {(): 0}
        self._steps = Growth(module, _BASE_STEPS, _STEPS_PER_INSTRUCTION)
        self._cases = Growth(module, _BASE_CASES, _CASES_PER_INSTRUCTION)
        for variable in module.globals:
            if variable.op == op.UntypedVariableKHR and is_address(variable.type):
                self.add(variable, None)
        self._global_count = len(self._by_tag)

    def enter(self, function: Function) -> None:
        self.pointers = [inst for inst in function.instructions() if is_address(inst.type)]
        del self._by_tag[self._global_count :]
        for parameter in function.parameters:
            if is_address(parameter.type):
                self.add(parameter, function)
        for inst in self.pointers:
            if inst.op == op.UntypedVariableKHR:
                self.add(inst, function)

    def add(self, origin: Inst, function: Function | None) -> Root:
        tag, is_written = len(self._by_tag) + 1, origin in self.escapes.written
        root = self.of[origin] = Root(self.module, origin, tag, function, is_written)
        root.mask = self._mask_of((root.tag,))
        self._by_tag.append(root)
        return root

    def _mask_of(self, tags: tuple[int, ...]) -> int:
        number = self._numbers.setdefault(tags, len(self._sets))
        if number == len(self._sets):
            self._sets.append(tags)
        return number << _SET_SHIFT

    def union(self, masks: list[int], at: Inst) -> int:
        flags = 0
        numbers: set[int] = set()
        for mask in masks:
            flags |= mask & _FLAGS
            if mask > _FLAGS:
                numbers.add(mask >> _SET_SHIFT)
        if len(numbers) < 2:
            return flags | (numbers.pop() << _SET_SHIFT if numbers else 0)
        tags: set[int] = set()
        for number in numbers:
            self._take_steps(len(self._sets[number]), at)
            tags.update(self._sets[number])
        return flags | self._mask_of(tuple(sorted(tags)))

    def single(self, mask: int) -> Root | None:
        tags = self._sets[mask >> _SET_SHIFT]
        return self._by_tag[tags[0] - 1] if len(tags) == 1 else None

    def among(self, mask: int, at: Inst) -> list[Root]:
        """The roots in a mask of the function that was entered last."""
        tags = self._sets[mask >> _SET_SHIFT]
        self._take_steps(len(tags), at)
        return [self._by_tag[tag - 1] for tag in tags]

    def count_cases(self, count: int, at: Inst) -> None:
        """Code is about to be written for each of `count` roots."""
        if not self._cases.allows(count):
            self._refuse(f"their accesses need over {self._cases.limit} cases", at)

    def _take_steps(self, count: int, at: Inst) -> None:
        if not self._steps.allows(count):
            self._refuse(f"tracing them takes over {self._steps.limit} steps", at)

    def _refuse(self, excess: str, at: Inst) -> None:
        message = f"too many pointers may each point into too many objects: {excess}"
        raise self.module.unsupported(at, message, "put the objects in one array, and index it")


class Origins:
    def __init__(self, roots: Roots, function: Function) -> None:
        self.roots = roots
        self._masks: dict[Inst, int] = {}
        self._users: dict[Inst, list[Inst]] = {}
        self._contents: dict[Root, int] = {}
        self._readers: dict[Root, dict[Inst, None]] = {}
        self._has_plain_links: dict[Root, bool] = {}
        # The roots whose contents have grown in this round.
        self._changed: dict[Root, None] = {}
        self._pending: dict[Inst, None] = {}
        self._linked: set[Root] = set()
        self._read_links: list[Root] = []
        followed = pointers = roots.pointers
        if any(inst.op == op.ConvertUToPtr for inst in pointers):
            followed = function.instructions()
        elif not any(inst.op == op.Phi for inst in pointers):
            for inst in pointers:  # Each comes after those that it is made from.
                if inst.op != op.UntypedVariableKHR:
                    self._masks[inst] = self._evaluate(inst)
            return
        for inst in followed:
            for arg in inst.args:
                self._users.setdefault(arg, []).append(inst)
        followed = [inst for inst in followed if inst not in roots.of]
        self._solve(followed)
        # Only now is it known where pointers are stored.
        linked = self._find_linked(followed)
        if not linked <= self._linked:
            self._linked |= linked
            self._solve(followed)
        self._read_links = [root for root in self._linked if self._readers.get(root)]

    def _solve(self, followed: list[Inst]) -> None:
        self._masks = dict.fromkeys(followed, 0)
        self._contents = {}
        # Worked off in rounds, in each of which an instruction stands once.
        self._pending = dict.fromkeys(followed)
        self._propagate()
        # What may be a plain number, and can be no pointer, is one.
        for inst in followed:
            if self.mask(inst) & _MIXED and self.mask(inst) <= _FLAGS:
                self._grow(inst, FOREIGN)
        self._propagate()

    def _find_linked(self, followed: list[Inst]) -> set[Root]:
        linked: set[Root] = set()
        for inst in [] if self.roots.escapes.has_several_linkers else followed:
            is_write = inst.op == op.Store or opcodes.is_atomic(inst.op)
            if is_write and is_address(inst.args[0].type):
                values = [value for value in inst.args[1:] if value.op in _MOVES]
                if any(self.mask(value) > _FLAGS for value in values):
                    linked.update([root for root in self.targets(inst.args[0]) if root.is_buffer])
        return linked

    def _may_hold_variables(self, root: Root) -> bool:
        """Whether a program-scope variable may come with addresses, and only those of others."""
        if root.function is not None or not root.is_buffer:
            return False
        if root.is_written and self.roots.escapes.stores_arguments:
            return False
        has_pointers = any(type.is_pointer for type in nested_types(root.origin.args[0].type))
        # For all that is known, a link of any type may lead to it.
        is_reached = root.origin in self.roots.escapes.stored
        return (root.is_written and (has_pointers or is_reached)) or self._initial(root) > _FLAGS

    def mask(self, value: Inst) -> int:
        known = self._masks.get(value)
        if known is not None:
            return known
        if value in self.roots.of:
            return self.roots.of[value].mask
        if value.op == op.Undef:
            return 0
        if value.op == op.FunctionParameter:
            return FOREIGN | DOUBTFUL
        return NULL if value.op == op.ConstantNull or known_bits(value) == 0 else FOREIGN

    def only_root(self, pointer: Inst) -> Root | None:
        """The root of a pointer that has just one, and is never null."""
        mask = self.mask(pointer)
        return None if mask & _FLAGS else self.roots.single(mask)

    def targets(self, pointer: Inst) -> list[Root]:
        """The roots that it may point into, given its own address space."""
        roots = self.roots.among(self.mask(pointer), pointer)
        if len(roots) < 2 or pointer.type.space == StorageClass.Generic:
            return roots
        return [root for root in roots if root.is_in(pointer.type.space)] or roots

    def may_be_stale(self, pointer: Inst) -> bool:
        """Whether an earlier launch, with other arguments, may have stored it.

        A tag names a parameter, not a buffer. That does no harm if the one buffer whose links are
        read points only into itself.
        """
        if not self.mask(pointer) & _KEPT:
            return False
        targets = self.targets(pointer)
        if not any(root.is_buffer and root.function is not None for root in targets):
            return False
        return len(targets) > 1 or self._read_links != targets

    def _propagate(self) -> None:
        while self._pending:
            due = self._pending
            self._pending = {}
            for inst in due:
                self._pending.pop(inst, None)
                self._grow(inst, self._evaluate(inst))
            for root in self._changed:
                self._pending.update(self._readers[root])
            self._changed = {}

    def _grow(self, inst: Inst, mask: int) -> None:
        old = self._masks[inst]
        new = self.roots.union([old, mask], inst) if old and old != mask else mask
        if new != old:
            self._masks[inst] = new
            for user in self._users.get(inst, []):
                self._pending[user] = None

    def _evaluate(self, inst: Inst) -> int:
        opcode = inst.op
        args = inst.args
        if opcode in CHAINS:
            return self.mask(args[1])
        if opcode == op.Select:
            return self.roots.union([self.mask(args[1]), self.mask(args[2])], inst)
        if opcode == op.ConvertUToPtr or opcode == op.GenericCastToPtrExplicit:
            return self.mask(args[0]) | NULL
        if opcode == op.Load or opcode == op.Store or opcodes.is_atomic(opcode):
            return self._access(inst)
        if opcode in _CHOICES:
            return self.roots.union([self.mask(arg) for arg in args], inst)
        if opcode in _CONTAINERS:
            return self.roots.union([self._as_field(arg) for arg in args], inst)
        return self._compute(inst)

    def _compute(self, inst: Inst) -> int:
        """Arithmetic keeps the roots of any operand, and is foreign only if all of them are."""
        if inst.type.scalar.op == op.TypeBool:
            return FOREIGN
        masks = [FOREIGN if is_constant(arg) else self.mask(arg) for arg in inst.args]
        flags = FOREIGN | _MIXED
        for mask in masks:
            flags &= mask | _MIXED if mask & (FOREIGN | NULL) else mask
        whole = self.roots.union(masks, inst)
        flags = FOREIGN if flags & FOREIGN else flags
        if flags and all(mask & (FOREIGN | DOUBTFUL) for mask in masks):
            flags |= whole & DOUBTFUL
        return whole & (~_FLAGS | _KEPT) | flags

    def _as_field(self, value: Inst) -> int:
        mask = self.mask(value)
        if value.op == op.ConvertPtrToU or not mask & FOREIGN:
            return mask
        return mask & ~FOREIGN | _MIXED

    def _access(self, inst: Inst) -> int:
        if not is_address(inst.args[0].type):
            return FOREIGN
        written = self.roots.union([self._as_field(value) for value in inst.args[1:]], inst)
        if inst.op == op.Store:
            written = written & ~DOUBTFUL | self._hosts_bytes(inst)
        read = [self.mask(inst.args[0]) & FOREIGN]
        for root in self.targets(inst.args[0]):
            if root not in self._contents:
                if self._may_hold_variables(root):
                    self._linked.add(root)
                self._contents[root] = self._first_contents(root)
                self._readers[root] = {}
            contents = self.roots.union([self._contents[root], written], inst)
            if contents != self._contents[root]:
                self._contents[root] = contents
                self._changed[root] = None
            if inst.op != op.Store:
                self._readers[root][inst] = None
                if root in self._linked:  # Its other fields are the host's, as a matter of course.
                    contents &= ~(_ASIDE | DOUBTFUL)
                is_doubtful = contents & _ASIDE and not self._reads_as_declared(inst, root)
                read.append(contents & ~_ASIDE | (DOUBTFUL if is_doubtful else 0))
        return self.roots.union(read, inst)

    def _reads_as_declared(self, load: Inst, root: Root) -> bool:
        """Whether a pointer that it reads comes from a place that is declared as one."""
        place = Place(self.roots.module.types, load.args[0])
        if place.is_known():
            return place.is_pointer()
        # A list's walk reads its links, unless the type leaves room for doubt.
        if root not in self._has_plain_links:
            types = nested_types(root.origin.args[0].type)
            has_pointers = any(type.is_pointer for type in types)
            self._has_plain_links[root] = has_pointers and not any(map(is_union, types))
        return self._has_plain_links[root]

    def _hosts_bytes(self, store: Inst) -> int:
        """What a store adds to its root's contents, if it moves bytes that the host gave."""
        types, value = self.roots.module.types, store.args[1]
        mask = self.mask(value)
        is_loaded = value.op == op.Load and mask & FOREIGN != 0
        if not is_loaded and not mask & DOUBTFUL:
            return 0
        place = Place(types, store.args[0])
        if is_loaded and place.is_pointer():
            return FOREIGN
        if not mask & DOUBTFUL:
            return 0
        return _ASIDE if place.is_apart_from_pointers(types.size(value.type)) else DOUBTFUL

    def _first_contents(self, root: Root) -> int:
        if root.space == StorageClass.Workgroup:
            return _MIXED
        if root not in self._linked:
            return FOREIGN | DOUBTFUL if root.is_buffer else self._initial(root)
        masks = [NULL | _MIXED | _KEPT]
        if root.function is None:
            stored = self.roots.escapes.stored if root.is_written else {}
            masks += [self._initial(root), *[self.roots.of[each].mask for each in stored]]
        return self.roots.union(masks, root.origin)

    def _initial(self, root: Root) -> int:
        masks: list[int] = []
        pending = root.origin.args[1:]
        seen = set(pending)
        while pending:
            part = pending.pop()
            if part in self.roots.of:
                masks.append(self.roots.of[part].mask)
                continue
            masks.append(_MIXED if known_bits(part) else 0)
            pending.extend([arg for arg in part.args if arg not in seen])
            seen.update(part.args)
        return self.roots.union(masks, root.origin)
