"""Each pointer becomes a tag and an offset, and each access gets one root.

An access that may reach several roots becomes a switch on the tag. As an integer, a pointer is its
tag, shifted into the high bits, plus its offset taken as signed.
"""

from __future__ import annotations

from spirula.analysis.trailing_zeros import TrailingZeros
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.blocks import Splits
from spirula.passes.common.chains import CASTS, Step, is_address
from spirula.passes.common.words import WHOLE_WORD
from spirula.passes.to_compute.memory.offsets import MAX_UNIT, START, Alignments, Arithmetic, Offset
from spirula.passes.to_compute.memory.roots import DOUBTFUL, FOREIGN, Origins, Root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Where the tag starts in a pointer of 32 bits.
SHORT_TAG_SHIFT: Final = 24

# Each comparison of addresses, as one of offsets, which may be negative.
_COMPARISONS: Final = {
    op.IEqual: op.IEqual, op.INotEqual: op.INotEqual, op.ULessThan: op.SLessThan,
    op.ULessThanEqual: op.SLessThanEqual, op.UGreaterThan: op.SGreaterThan,
    op.UGreaterThanEqual: op.SGreaterThanEqual,
}  # fmt: skip
_FLAG_OPERATIONS: Final = (op.AtomicFlagTestAndSet, op.AtomicFlagClear)


class Access:
    """Where a load, a store or an atomic operation takes place."""

    def __init__(self, root: Root, offset: Offset, believed: int, mask: int = WHOLE_WORD) -> None:
        self.root = root
        self.offset = offset
        # How far its stated alignment is believed.
        self.believed = believed
        # Of a word that narrow accesses were merged into, the bits that they had.
        self.mask = mask


class _Address:
    def __init__(self, tag: Inst, offset: Offset, believed: int = MAX_UNIT) -> None:
        self.tag = tag
        self.offset = offset
        self.believed = believed


def resolve_addresses(
    module: Module, function: Function, origins: Origins, accesses: dict[Inst, Access]
) -> bool:
    """Adds to `accesses`, whose first operands mean nothing afterwards.

    Returns whether it may have left forwards, or phis that choose nothing.
    """
    resolver = _Resolver(module, function, origins, accesses)
    resolver.run()
    return resolver.is_untidy


class _Resolver:
    def __init__(
        self, module: Module, function: Function, origins: Origins, accesses: dict[Inst, Access]
    ) -> None:
        self.module = module
        self.types = module.types
        self.build = Builder(module)
        self.compute = Arithmetic(self.build)
        self.function = function
        self.origins = origins
        self.accesses = accesses
        self.zeros = TrailingZeros()
        pointers = origins.roots.pointers
        chooses = any(
            inst.op not in CHAINS and inst.op != op.UntypedVariableKHR for inst in pointers
        )
        self.alignments = Alignments(self.types, pointers if chooses else [], self.zeros)
        self.addresses: dict[Inst, _Address] = {}
        # The address that each integer was converted from.
        self.converted: dict[Inst, _Address] = {}
        self.splits = Splits()
        self.is_untidy = chooses

    def run(self) -> None:
        function, build = self.function, self.build
        blocks = function.blocks
        function.blocks = []
        choices: list[tuple[Phi, Phi, Phi]] = []
        for block in blocks:
            function.blocks.append(block)
            self.compute.enter_block()
            self._split_phis(block, choices)
            body = block.body
            build.out = block.body = []
            for inst in body:
                if _involves_address(inst):
                    build.replacing(inst)
                    self._rewrite(inst, block)
                    self.is_untidy = self.is_untidy or inst.forward is not None
                elif not (self.converted and self._relate(inst)):
                    build.out.append(inst)
        for phi, tag, index in choices:
            build.replacing(phi)
            for pointer, source in zip(phi.args, phi.sources, strict=True):
                build.out = self.splits.last(source).body
                self.compute.enter_block()
                address = self._address(pointer)
                tag.args.append(address.tag)
                index.args.append(self._count(address, self.alignments.units[phi]))
        self.splits.redirect_phis(function)

    def _split_phis(self, block: Block, choices: list[tuple[Phi, Phi, Phi]]) -> None:
        phis = block.phis
        block.phis = []
        for phi in phis:
            if not is_address(phi.type):
                block.phis.append(phi)
                continue
            tag = Phi(self.types.u32, [], phi.sources)
            index = Phi(self.types.u32, [], list(phi.sources))
            tag.name, index.name = phi.name + ".root", phi.name
            tag.source_pos = index.source_pos = phi.source_pos
            block.phis += [tag, index]
            choices.append((phi, tag, index))
            self._define(phi, tag, index)

    def _define(self, pointer: Inst, tag: Inst, index: Inst) -> None:
        """A pointer that is chosen at run time, whose `index` counts its units."""
        root, known = self.origins.only_root(pointer), self.alignments
        offset = Offset(index, known.units[pointer], 0, known.divisors[pointer])
        tag = self.build.u32(root.tag) if root else tag
        self.addresses[pointer] = _Address(tag, offset, known.believed.get(pointer, MAX_UNIT))

    def _count(self, address: _Address, unit: int) -> Inst:
        return address.offset.counted_in(self.compute, unit)

    def _address(self, pointer: Inst) -> _Address:
        found = self.addresses.get(pointer)
        if found is not None:
            return found
        root = self.origins.roots.of.get(pointer)
        if root is None and pointer.op not in (op.ConstantNull, op.Undef):
            message = f"a pointer comes from {opcode_name(pointer.op)}, which shaders lack"
            raise self.module.unsupported(pointer, message, "use an index into a buffer")
        found = self.addresses[pointer] = _Address(self.build.u32(root.tag if root else 0), START)
        return found

    def _rewrite(self, inst: Inst, block: Block) -> None:
        opcode = inst.op
        if is_address(inst.type):
            if opcode != op.UntypedVariableKHR:
                self._derive(inst)
        elif opcode == op.ConvertPtrToU:
            address = self._address(inst.args[0])
            inst.forward = self._to_integer(inst, address)
            if inst.type.width >= self.types.pointer_width:
                self.converted[inst] = address
        elif opcode == op.GenericPtrMemSemantics:
            is_local = self._is_in(inst.args[0], StorageClass.Workgroup)
            local = self.build.u32(MemorySemantics.WorkgroupMemory)
            other = self.build.u32(MemorySemantics.CrossWorkgroupMemory)
            inst.forward = self.build.select(is_local, local, other)
        elif (
            opcode in (op.Load, op.Store) or opcodes.is_atomic(opcode) or opcode in _FLAG_OPERATIONS
        ):
            self._access(inst, block)
        else:
            message = f"{opcode_name(opcode)} takes a pointer, and shaders have nothing like it"
            raise self.module.unsupported(inst, message, "use loads and stores")

    def _derive(self, inst: Inst) -> None:
        build = self.build
        if inst.op in CHAINS:
            base = self._address(inst.args[1])
            step = Step(self.types, inst, self.zeros)
            believed = step.record_alignment if step.record_alignment < 4 else MAX_UNIT
            offset = base.offset.moved(self.compute, step)
            self.addresses[inst] = _Address(base.tag, offset, min(base.believed, believed))
        elif inst.op in CASTS:
            self.addresses[inst] = self._address(inst.args[0])
        elif inst.op == op.Select:
            self._choose(inst, inst.args[0], inst.args[1], inst.args[2])
        elif inst.op == op.GenericCastToPtrExplicit:
            is_there = self._is_in(inst.args[0], inst.type.space)
            self._choose(inst, is_there, inst.args[0], build.constants.zero(inst.type))
        elif inst.op == op.ConvertUToPtr:
            self._from_integer(inst)
        else:
            self._address(inst)

    def _choose(self, inst: Inst, condition: Inst, if_true: Inst, if_false: Inst) -> None:
        build = self.build
        unit = self.alignments.units[inst]
        first, second = self._address(if_true), self._address(if_false)
        index = build.select(condition, self._count(first, unit), self._count(second, unit))
        self._define(inst, build.select(condition, first.tag, second.tag), index)

    def _is_in(self, pointer: Inst, space: int) -> Inst:
        tag = self._address(pointer).tag
        result = self.build.constants.zero(self.types.boolean)
        roots = self.origins.targets(pointer)
        self.origins.roots.count_cases(len(roots), pointer)
        for root in roots:
            if root.space == space:
                is_root = self._compare(op.IEqual, tag, self.build.u32(root.tag))
                result = self.build.select(is_root, self.build.like(result, 1), result)
        return result

    def _compare(self, opcode: int, left: Inst, right: Inst) -> Inst:
        is_known = left is right or (left.op == op.Constant and right.op == op.Constant)
        if is_known and opcode in (op.IEqual, op.INotEqual):
            is_true = (left is right) == (opcode == op.IEqual)
            return self.build.constants.number(self.types.boolean, int(is_true))
        return self.build.compare(opcode, left, right)

    def _relate(self, inst: Inst) -> bool:
        """Compare or subtract two pointers in 32 bits, if that is what the instruction does."""
        if inst.op not in _COMPARISONS and inst.op != op.ISub:
            return False
        left, right = self._as_address(inst.args[0]), self._as_address(inst.args[1])
        if left is None or right is None or (inst.op == op.ISub and left.tag is not right.tag):
            return False
        build = self.build
        build.replacing(inst)
        unit = 1 if inst.op == op.ISub else min(left.offset.unit, right.offset.unit)
        first, second = self._count(left, unit), self._count(right, unit)
        if inst.op == op.ISub:
            inst.forward = build.resize(build.binary(op.ISub, first, second), inst.type, True)
            return True
        by_offset = self._compare(_COMPARISONS[inst.op], first, second)
        by_tag = self._compare(inst.op, left.tag, right.tag)
        if left.tag is right.tag:
            inst.forward = by_offset
        elif known_bits(by_tag) is not None:
            inst.forward = by_tag
        elif inst.op == op.IEqual or inst.op == op.INotEqual:
            both = op.LogicalAnd if inst.op == op.IEqual else op.LogicalOr
            inst.forward = build.emit(both, inst.type, [by_tag, by_offset])
        else:
            is_same = build.compare(op.IEqual, left.tag, right.tag)
            inst.forward = build.select(is_same, by_offset, by_tag)
        return True

    def _as_address(self, integer: Inst) -> _Address | None:
        if integer.op == op.Constant and known_bits(integer) == 0:
            return _Address(self.build.u32(0), START)
        return self.converted.get(integer)

    def _to_integer(self, inst: Inst, address: _Address) -> Inst:
        build = self.build
        low = self._count(address, 1)
        if self.types.pointer_width == 32:
            if any(root.tag >> 32 - SHORT_TAG_SHIFT for root in self.origins.targets(inst.args[0])):
                raise self._too_short(inst)
            base = build.binary_by(op.ShiftLeftLogical, address.tag, SHORT_TAG_SHIFT)
            return build.resize(build.binary(op.IAdd, base, low), inst.type)
        if inst.type.width <= 32:
            return build.resize(low, inst.type)
        high = build.binary(op.ISub, address.tag, build.binary_by(op.ShiftRightLogical, low, 31))
        return build.bitcast(build.construct(self._pair(), [low, high]), inst.type)

    def _from_integer(self, inst: Inst) -> None:
        build = self.build
        number = build.resize(inst.args[0], self.types.size_t)
        if self.types.pointer_width == 64:
            halves = build.bitcast(number, self._pair())
            low = build.extract(halves, 0)
            borrowed = build.binary_by(op.ShiftRightLogical, low, 31)
            tag = build.binary(op.IAdd, build.extract(halves, 1), borrowed)
        else:
            tag = self._short_tag(inst, number)
            base = build.binary_by(op.ShiftLeftLogical, tag, SHORT_TAG_SHIFT)
            low = build.binary(op.ISub, number, base)
        self._define(inst, tag, low)

    def _short_tag(self, inst: Inst, number: Inst) -> Inst:
        """In 32 bits, the offset into a large root runs over into the tag."""
        build = self.build
        roots = self.origins.targets(inst)
        half = 1 << SHORT_TAG_SHIFT - 1
        if all(0 <= root.size < half or root.space == StorageClass.Workgroup for root in roots):
            rounded = build.binary_by(op.IAdd, number, half)
            return build.binary_by(op.ShiftRightLogical, rounded, SHORT_TAG_SHIFT)
        if len(roots) > 1:
            raise self._too_short(inst)
        is_null = build.compare(op.IEqual, number, build.u32(0))
        return build.select(is_null, build.u32(0), build.u32(roots[0].tag))

    def _too_short(self, inst: Inst) -> Exception:
        message = "a 32-bit pointer in memory or in an integer has no room to say which buffer"
        return self.module.unsupported(inst, message, "compile for spir64")

    def _pair(self) -> Type:
        return self.types.vector(self.types.u32, 2)

    def _access(self, inst: Inst, block: Block) -> None:
        pointer = inst.args[0]
        only = self.origins.only_root(pointer)
        if only is not None and not only.is_constant:
            self.accesses[inst] = _new_access(only, self._address(pointer))
            self.build.out.append(inst)
            return
        if self.origins.mask(pointer) & FOREIGN:
            message = (
                "this follows a pointer that comes from a buffer, an argument or a plain number, "
                "and shaders have no addresses"
            )
            raise self.module.unsupported(inst, message, "keep an index into a buffer instead")
        if self.origins.mask(pointer) & DOUBTFUL:
            message = (
                "this follows a pointer that is read from memory which also holds bytes copied "
                "from the host, and shaders have no addresses"
            )
            raise self.module.unsupported(inst, message, "keep pointers in a variable of their own")
        # OpenCL's pointers hold for one launch, and CUDA's for as long as their memory does.
        if self.module.is_cuda and self.origins.may_be_stale(pointer):
            message = (
                "this follows a pointer into an argument that is read from global memory, "
                "which holds only while launches have the same arguments"
            )
            self.module.lose(inst, "stored-pointers", message, "keep an index instead")
        address = self._address(pointer)
        roots = self.origins.targets(pointer)
        if inst.op != op.Load and inst.op != op.AtomicLoad:
            roots = [root for root in roots if not root.is_constant]
        if len(roots) > 1:
            self._switch(inst, block, address, roots)
        elif roots:
            self.accesses[inst] = _new_access(roots[0], address)
            self.build.out.append(inst)
        elif inst.type.op != op.TypeVoid:  # The pointer is null, so this must never run.
            inst.forward = self.build.constants.zero(inst.type)

    def _switch(self, inst: Inst, block: Block, address: _Address, roots: list[Root]) -> None:
        build = self.build
        self.origins.roots.count_cases(len(roots), inst)
        before = self.splits.last(block)
        after = self.splits.split(block)
        result = Phi(inst.type, [], [])
        result.name, result.source_pos = inst.name, inst.source_pos
        for root in roots:
            case = build.new_block(root.origin.name)
            case.body.append(build.make(inst.op, inst.type, list(inst.args), inst.literals))
            self.accesses[case.body[0]] = _new_access(root, address)
            build.branch(case, after)
            result.args.append(case.body[0])
            result.sources.append(case)
        cases = list(result.sources)
        if len(roots) == 2:
            is_first = build.compare(op.IEqual, address.tag, build.u32(roots[0].tag))
            build.branch_if(before, is_first, cases[0], cases[1])
        else:
            tags = tuple([root.tag for root in roots[1:]])
            before.terminator = build.make(op.Switch, self.types.void, [address.tag], tags)
            before.targets = cases
        if inst.type.op != op.TypeVoid:
            after.phis.append(result)
            inst.forward = result
        self.function.blocks += [*cases, after]
        build.out = after.body


def _involves_address(inst: Inst) -> bool:
    for arg in inst.args:
        if is_address(arg.type):
            return True
    return is_address(inst.type)


def _new_access(root: Root, address: _Address) -> Access:
    return Access(root, address.offset, address.believed)
