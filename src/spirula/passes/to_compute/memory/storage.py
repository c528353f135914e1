"""Gives each root a variable: an array of the one type that its accesses share, or of words.

A part of a word takes an atomic loop to store, so the elements are narrow where that spares it.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.atomic import is_volatile
from spirula.ir.module import Function, Module
from spirula.ir.types import Types
from spirula.ir.values import HALF_BITS, Annotation, Inst, Type
from spirula.passes.common.chains import accessed_type, is_composite, stated_alignment
from spirula.passes.common.editing import new_variable
from spirula.passes.common.specialize import is_sized
from spirula.passes.common.words import WHOLE_WORD, PartBudget, covered_bits
from spirula.passes.numbers.support import Support
from spirula.passes.to_compute.memory.addresses import Access
from spirula.passes.to_compute.memory.initializers import initial_words
from spirula.passes.to_compute.memory.roots import Root, Roots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WGSL's limit on the length of an array outside a buffer.
MAX_VARIABLE_BYTES: Final = 4 * 0xFFFF
# A driver may fill a table anew in each invocation, and then takes long to compile a large one.
_LARGE_TABLE_BYTES: Final = 4096


def alignment(types: Types, inst: Inst, access: Access) -> int:
    """What the offset is known, or else promised, to be a multiple of."""
    offset = access.offset
    known = offset.alignment
    if offset.index is None or offset.byte_in_word > 0:
        return known
    promised = stated_alignment(inst, 0) or types.alignment(accessed_type(inst))
    return max(known, min(promised, access.believed))


def atomic_type(inst: Inst) -> Type:
    return inst.args[3].type if inst.op == op.AtomicStore else inst.type


class Region:
    """How a root is used, and the variable that holds it."""

    def __init__(self, module: Module, root: Root) -> None:
        self.root = root
        # A host may pass one buffer twice, though not in WebGPU if it is written.
        is_buffer = root.is_argument and root.space == StorageClass.CrossWorkgroup
        self._may_alias = is_buffer and module.target.kind == "vulkan"
        self.is_read = False
        self.is_written = False
        # Whether some store writes only part of a word.
        self.has_narrow_stores = False
        # The type that every access so far would be content with.
        self.element: Type | None = None
        # The numbers that are accessed, and the bytes to which all of them are aligned. That is 0
        # after an access that only words serve.
        self.scalars: set[Type] = set()
        self.unit = 2
        # An atomic operation on 64 bits, and whether each access is of whole numbers of that width.
        self.long_atomic: Inst | None = None
        self.is_all_long = True
        self.variable: Inst | None = None
        # Of a constant.
        self.words: list[int] = []

    @property
    def is_shared(self) -> bool:
        """Whether other invocations may write to it, if only through another argument."""
        return self._may_alias or (self.is_written and self.root.space != StorageClass.Function)


class Storage:
    def __init__(self, module: Module, roots: Roots, accesses: dict[Inst, Access]) -> None:
        self.module = module
        self.types = module.types
        self.roots = roots
        self.regions = {root: Region(module, root) for root in roots.of.values()}
        # The variable of each parameter or global that the host binds or sizes.
        self.arguments: dict[Inst, Inst] = {}
        # The variables that each function declares.
        self.locals: dict[Function, list[Inst]] = {}
        self._parts = PartBudget(module)
        for inst, access in accesses.items():
            self._note(inst, access)
        module.globals = [inst for inst in module.globals if inst not in roots.of]
        for region in self.regions.values():
            if region.has_narrow_stores and region.is_shared:
                region.element = self._narrow_element(region) or region.element
            if region.long_atomic is not None and region.is_shared:
                region.element = self._long_element(region, region.long_atomic)
            is_used = region.is_read or region.is_written
            if region.root.is_argument and (is_used or region.root.function is not None):
                self._declare_argument(region)

    def _note(self, inst: Inst, access: Access) -> None:
        types = self.types
        region = self.regions[access.root]
        region.is_read = region.is_read or inst.op != op.Store
        if inst.op != op.Load and inst.op != op.AtomicLoad:
            region.is_written = True
        wanted = types.u32
        unit = 0
        if inst.op == op.Load or inst.op == op.Store:
            type = accessed_type(inst)
            self._parts.take_apart(type, inst)
            aligned = alignment(types, inst, access)
            wanted = self._element_for(type, aligned)
            is_partial = access.mask != WHOLE_WORD
            if type.scalar.width >= 8 and not is_volatile(inst) and not is_partial:
                region.scalars.add(types.floating(16) if inst.flags & HALF_BITS else type.scalar)
                unit = min(aligned, type.scalar.width // 8)
            if inst.op == op.Store:
                if aligned < 4 or is_partial or not self._fills_words(type):
                    region.has_narrow_stores = True
                elif inst.args[1] is self.module.constants.zero(types.u32):
                    # Zero is as good a float as an integer, and it is what memset stores.
                    wanted = types.void
            is_long = type.scalar.width == 64 and aligned >= 8
        else:
            is_long = atomic_type(inst).width == 64
            if is_long:
                region.long_atomic = inst
        region.is_all_long = region.is_all_long and is_long
        region.element = self._common(region.element or wanted, wanted)
        region.unit = min(region.unit, unit)

    def _fills_words(self, type: Type) -> bool:
        if type.scalar.width >= 32:
            return True
        return all(mask == WHOLE_WORD for mask in covered_bits(self.types, type).values())

    def _narrow_element(self, region: Region) -> Type | None:
        """A type of the target's own in which each access is one or more whole elements."""
        types, target = self.types, self.module.target
        if not region.unit or region.root.origin.decoration(Decoration.Volatile) is not None:
            return None
        support, half = Support(target.features), types.floating(16)
        if region.unit == 2 and region.scalars == {half} and support.has(half):
            return half  # It need not keep the bits of any other number.
        element = types.integer(8 * region.unit)
        fits = all(scalar.width <= 4 * element.width for scalar in region.scalars)
        return element if fits and support.has(element) else None

    def _long_element(self, region: Region, atomic: Inst) -> Type:
        """A buffer that holds words as well is bound a second time, by `add_long_views`."""
        if "int64" not in self.module.target.features:
            help = "use 32-bit atomics; Vulkan has these with --feature int64"
            raise self.module.unsupported(atomic, "this is an atomic operation on 64 bits", help)
        if region.is_all_long:
            return self.types.u64
        if region.root.space == StorageClass.Workgroup:
            message = "local memory with 64-bit atomics is also accessed in other widths"
            raise self.module.unsupported(atomic, message, "give the atomics an array of their own")
        return self.types.u32

    def _element_for(self, type: Type, aligned: int) -> Type:
        if aligned < 4:
            return self.types.u32
        if type.scalar.width == 32 and type.lanes in (2, 4) and aligned >= 4 * type.lanes:
            return type
        return self.types.f32 if self._is_all_floats(type) else self.types.u32

    def _is_all_floats(self, type: Type) -> bool:
        if type.scalar.width or not is_composite(type):
            return type.scalar is self.types.f32
        is_packed = type.decoration(Decoration.CPacked) is not None
        return not is_packed and all(self._is_all_floats(member) for member in type.members)

    def _common(self, first: Type, second: Type) -> Type:
        """Void stands for any scalar."""
        if first is second:
            return first
        if first is self.types.void or second is self.types.void:
            return (second if first is self.types.void else first).scalar
        return first.scalar if first.scalar is second.scalar else self.types.u32

    def element(self, region: Region) -> Type:
        element = region.element
        if element is None or element is self.types.void:
            return self.types.u32
        return element

    def _declare_argument(self, region: Region) -> None:
        types, root = self.types, region.root
        element = self.element(region)
        if root.space == StorageClass.Workgroup:
            variable = self._new_variable(root, StorageClass.Workgroup, types.array(element, 1))
        elif root.space in (StorageClass.CrossWorkgroup, StorageClass.UniformConstant):
            variable = self._new_variable(root, StorageClass.StorageBuffer, self._buffer(region))
            if not region.is_written:
                variable.decorate(Decoration.NonWritable)
            elif region.is_read:
                variable.decorate(Decoration.Coherent)  # Else a barrier need not publish writes.
        else:
            message = "a kernel's pointer argument is private or generic"
            raise self.module.unsupported(root.origin, message, "make it global, constant or local")
        self.module.globals.append(variable)
        self.arguments[root.origin] = region.variable = variable

    def _buffer(self, region: Region) -> Type:
        """WGSL binds an array as it is, and Vulkan only as a member of a block."""
        element = self.element(region)
        array = self.types.runtime_array(element, self.types.size(element))
        if self.module.target.kind == "wgsl":
            return array
        block = self.types.struct([array], (region.root.origin.name or "argument") + "_buffer")
        block.decorations = [Annotation(Decoration.Block)]
        block.member_names[0] = "data"
        block.member_decorations[0] = [Annotation(Decoration.Offset, (0,))]
        return block

    def variable(self, region: Region) -> Inst:
        """Any root but an argument gets its variable only once it is needed."""
        if region.variable is None:
            root = region.root
            element = self.element(region)
            is_open = root.space == StorageClass.Workgroup and is_sized(root.origin.args[0].type)
            type = self.types.array(element, 1 if is_open else self._length(region))
            if root.function is not None:
                region.variable = self._new_variable(root, StorageClass.Function, type)
                self.locals.setdefault(root.function, []).append(region.variable)
                return region.variable
            if root.space == StorageClass.Workgroup:
                region.variable = self._new_variable(root, StorageClass.Workgroup, type)
                if is_open:
                    self.arguments[root.origin] = region.variable
            else:
                region.variable = self._new_variable(root, StorageClass.Private, type)
                if root.size > _LARGE_TABLE_BYTES:
                    message = f"some drivers are very slow with a table of {root.size} bytes"
                    self.module.warn(root.origin, message, "pass --table-buffer 4096")
                elements = [self.constant(region, index) for index in range(type.count)]
                region.variable.args.append(self.module.constants.composite(type, elements))
            self.module.globals.append(region.variable)
        return region.variable

    def constant(self, region: Region, index: int) -> Inst:
        """An element of a program-scope constant."""
        element = self.element(region)
        lanes = element.lanes
        if not region.words:
            region.words = initial_words(self.roots, region.root, self._length(region) * lanes)
        constants = self.module.constants
        words = region.words[index * lanes : (index + 1) * lanes] or [0] * lanes
        parts = [constants.number(element.scalar, word) for word in words]
        return parts[0] if lanes == 1 else constants.composite(element, parts)

    def _length(self, region: Region) -> int:
        root = region.root
        if root.size > MAX_VARIABLE_BYTES:
            message = f"the variable '{root.origin.name}' takes 256 KiB or more"
            raise self.module.unsupported(root.origin, message, "pass it to the kernel as a buffer")
        size = self.types.size(self.element(region))
        return max((root.size + size - 1) // size, 1)

    def _new_variable(self, root: Root, space: int, type: Type) -> Inst:
        return new_variable(self.module, space, type, root.origin.name, root.origin)
