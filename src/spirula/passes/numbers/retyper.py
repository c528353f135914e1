"""Type legalization: replacing some types throughout a module."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.input.limits import SPLITTING_BUDGET, SPLITTING_GROWTH
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS, add_bytes
from spirula.ir.builder import Builder
from spirula.ir.constants import sign_extended
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module, initializer_parts
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import FAST_MATH, Inst, Type
from spirula.passes.common.dead_code import remove_unused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# These only move values about, so they mean the same in any representation.
_MOVES: Final = (
    op.CompositeConstruct, op.CompositeExtract, op.CompositeInsert, op.CopyObject, op.CopyLogical,
    op.FunctionCall, op.FunctionPointerCallINTEL, op.ReturnValue, op.Select,
)  # fmt: skip
# Through a typed pointer these are moves too: the pointee changes with the value.
_TYPED_ACCESSES: Final = (op.Load, op.Store, op.CopyMemory, op.AccessChain, op.InBoundsAccessChain)
# Through an untyped one they depend on the layout in bytes.
_ACCESSES: Final = (
    op.Load,
    op.Store,
    op.UntypedVariableKHR,
    op.UntypedVariableLengthArrayINTEL,
    *CHAINS,
)


class Retyper:
    """A subclass says what its types become, and rewrites the instructions that touch them.

    Old instructions stay as they are, so an operand still shows its old type, while `value` gives
    what stands for it now. Blocks must be in dominance order. Types keep their offsets and strides,
    so what the host sees may hold a type only if what it becomes has its size.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self.types = module.types
        self.constants = module.constants
        self.build = Builder(module)
        self._types: dict[Type, Type] = {}
        self._constants: dict[Inst, Inst] = {}
        self._keeps_layout: dict[Type, bool] = {}
        self._room = SPLITTING_BUDGET + SPLITTING_GROWTH * len(module.source.data)
        # What a refusal blames, and advises.
        self.target = "SPIR-V"
        self.help = "use integers of 8, 16, 32 or 64 bits, and vectors of 2, 3, 4, 8 or 16 lanes"
        if module.target.runs_shaders:
            self.target = "the target"
            self.help = "use 32-bit numbers in vectors of up to 4 lanes here, or allow a --feature"

    def replace_type(self, type: Type) -> Type | None:
        """What `type` becomes, if it is one of this step's own."""
        raise NotImplementedError

    def replace_constant(self, constant: Inst) -> Inst | None:
        """What a constant of a changed type becomes, unless changing its parts is enough."""
        return None

    def rewrite(self, inst: Inst) -> Inst:
        """Build what stands for `inst`, which has a result or an operand of a changed type."""
        if inst.op == op.Variable or is_typed_access(inst):
            return self.copy(inst)
        if inst.op in _ACCESSES:
            self._check_layout(inst)
        elif inst.op not in _MOVES:
            raise self.refusal(inst)
        return self.copy(inst)

    def receive(self, parameter: Inst, old: Type) -> Inst:
        """The value of a parameter whose type was `old`."""
        return parameter

    def begin(self, function: Function) -> None:
        """Look at a function before any of it is rewritten."""

    def run(self, skipped: set[Function] | None = None) -> None:
        """The functions that are `skipped` are known to have none of the types."""
        holders = initializer_parts(self.module)
        for constant in self.constants.all_interned():
            self._retype_constant(constant, holders.get(constant))
        for inst in self.module.globals:
            if self._is_touched(inst):
                if inst.op == op.UntypedVariableKHR:
                    self._check_layout(inst)
                elif inst.op != op.Variable:
                    raise self.refusal(inst)
                inst.type = self.type(inst.type)
                inst.args = self.values(inst.args)
        for function in self.module.functions:
            if skipped is None or function not in skipped:
                self.begin(function)
                self._retype_function(function)

    def type(self, old: Type) -> Type:
        new = self._types.get(old)
        if new is None:
            new = self.replace_type(old)
            if new is None:
                members = [self.type(member) for member in old.members]
                new = old if members == old.members else self.rebuild(old, members)
            self._types[old] = new
        return new

    def rebuild(self, old: Type, members: list[Type]) -> Type:
        if old.op == op.TypeCooperativeMatrixKHR:
            message = f"{self.target} has no cooperative matrix of {type_name(old.element)}"
            raise self.module.source.unsupported(0, message, "i4 needs --extension SPV_INTEL_int4")
        return self.types.with_members(old, members)

    def changes(self, type: Type) -> bool:
        return self.type(type) is not type

    def value(self, old: Inst) -> Inst:
        if old.forward is not None:
            return old.forward
        if old.op == TYPE_OPERAND:
            return self.types.operand(self.type(old.type))
        if old.op == op.Constant and self.changes(old.type):
            return self.replace_constant(old) or old
        return self._constants.get(old, old)

    def values(self, old: list[Inst]) -> list[Inst]:
        return [self.value(value) for value in old]

    def copy(self, inst: Inst, args: list[Inst] | None = None) -> Inst:
        """The same operation in the new types."""
        operands = self.values(inst.args) if args is None else args
        new = self.build.emit(inst.op, self.type(inst.type), operands, inst.literals)
        new.decorations = inst.decorations
        new.flags = inst.flags & FAST_MATH
        return new

    def access_part(self, access: Inst, offset: int, type: Type, stored: Inst | None) -> Inst:
        """Load or store a `type` at `offset` bytes into what `access` loads or stores."""
        step = self.constants.number(self.types.size_t, offset)
        pointer = add_bytes(self.build, self.value(access.args[0]), step)
        literals = access.literals
        if offset and literals and literals[0] & MemoryAccess.Aligned:
            literals = (literals[0], min(literals[1], offset & -offset), *literals[2:])
        if stored is None:
            return self.build.emit(op.Load, type, [pointer], literals)
        return self.build.emit(op.Store, self.types.void, [pointer, stored], literals)

    def refusal(self, inst: Inst) -> Unsupported:
        types = [value.type for value in [inst, *inst.args] if self.changes(value.type)]
        opcode = inst.literals[0] if inst.op == op.SpecConstantOp else inst.op
        message = f"{self.target} has no {opcode_name(opcode)} on {type_name(types[0])}"
        return self.module.unsupported(inst, message, self.help)

    def _is_touched(self, inst: Inst) -> bool:
        if self.changes(inst.type):
            return True
        for arg in inst.args:
            if arg.op != op.Function and (self.changes(arg.type) or arg in self._constants):
                return True
        return False

    def _retype_constant(self, old: Inst, holder: Inst | None) -> None:
        """`holder` is a global whose initializer has it. Functions compute their expressions."""
        if not self._is_touched(old) or (old.op == op.SpecConstantOp and holder is None):
            return
        new = self.replace_constant(old)
        if new is None:
            is_arithmetic = old.op == op.SpecConstantOp and old.literals[0] not in CHAINS
            if holder and is_arithmetic and any(self.changes(v.type) for v in [old, *old.args]):
                old.source_pos = holder.source_pos
                raise self.refusal(old)
            is_address = old.op == op.SpecConstantOp and not is_arithmetic
            args = [self._index(arg) for arg in old.args] if is_address else self.values(old.args)
            new = self.constants.get(old.op, self.type(old.type), args, old.literals)
        self._constants[old] = new

    def _index(self, old: Inst) -> Inst:
        """An operand of a constant address, where an index is signed and wraps as addresses do."""
        if old.op != op.Constant or not self.changes(old.type):
            return self.value(old)
        number = sign_extended(old.literals[0], old.type.width)
        size_t = self.types.size_t
        return self.constants.number(self.types.u32 if self.changes(size_t) else size_t, number)

    def _retype_function(self, function: Function) -> None:
        build = self.build
        build.out = []
        build.replacing(function)
        function.type = self.type(function.type)
        for position, old in enumerate(function.parameters):
            old.args = self.values(old.args)
            if self.changes(old.type):
                new = function.parameters[position] = build.make(old.op, self.type(old.type), [])
                new.name = old.name
                old.forward = self.receive(new, old.type)
        phis: list[Phi] = []
        is_changed = has_prologue = bool(build.out)
        for block in function.blocks:
            is_changed = self._retype_block(block, phis) or is_changed
        if has_prologue and function.blocks:  # Variables must stay first.
            function.blocks[0].body.sort(key=_is_no_variable)
        for phi in phis:
            phi.args = self.values(phi.args)
        if is_changed:
            function.follow_forwards()
            remove_unused(function, _is_composite)

    def _retype_block(self, block: Block, phis: list[Phi]) -> bool:
        build = self.build
        is_changed = False
        for position, old in enumerate(block.phis):
            if self.changes(old.type):
                phi = block.phis[position] = Phi(self.type(old.type), old.args, old.sources)
                phi.name, phi.source_pos, old.forward = old.name, old.source_pos, phi
                phis.append(phi)
                is_changed = True
        for inst in [*block.body, block.terminator]:
            if self._is_touched(inst):
                build.replacing(inst)
                first = len(build.out)
                new = inst.forward = self.rewrite(inst)
                self._room -= len(build.out) - first
                if self._room < 0:
                    message = "taking apart its wide types makes the module too large"
                    raise self.module.unsupported(inst, message, self.help)
                if len(build.out) > first and build.out[-1] is new:
                    new.name = inst.name
                is_changed = True
            else:
                build.out.append(inst)
        block.terminator = build.out.pop()
        block.body, build.out = build.out, []
        return is_changed

    def _check_layout(self, access: Inst) -> None:
        value = access if access.op == op.Load else access.args[access.op == op.Store]
        is_variable = access.op == op.UntypedVariableKHR
        if is_variable and len(access.args) == 1 and value.type.op == op.TypeVector:
            return  # It only grows, and each access packs or unpacks the bits.
        if not self._has_same_layout(value.type):
            message = f"the layout of {type_name(value.type)} in memory cannot be kept in SPIR-V"
            help = "give structs explicit padding, and hold vectors of bits as integers"
            raise self.module.unsupported(access, message, help)

    def _has_same_layout(self, old: Type) -> bool:
        new = self.type(old)
        if new is not old and old not in self._keeps_layout:
            same = old.op != op.TypeStruct or self._landmarks(old, old) == self._landmarks(new, old)
            if old.op == op.TypeVector:  # LLVM packs lanes that SPIR-V gives a byte or more each.
                lane = self.types.size(new.element)
                same = old.element.is_pointer or old.element.width == 8 * lane
            self._keeps_layout[old] = same and all(self._has_same_layout(m) for m in old.members)
        return self._keeps_layout.get(old, True)

    def _landmarks(self, struct: Type, original: Type) -> list[int]:
        """Its size, and the offsets of the members that hold anything in `original`."""
        offsets = self.types.offsets(struct)
        filled = [at for at, member in enumerate(original.members) if self.types.size(member)]
        return [self.types.size(struct), *[offsets[at] for at in filled]]


def is_typed_access(inst: Inst) -> bool:
    return inst.op in _TYPED_ACCESSES and inst.args[0].type.op == op.TypePointer


def _is_no_variable(inst: Inst) -> bool:
    return not opcodes.is_variable(inst.op)


def _is_composite(inst: Inst) -> bool:
    """A value that was built from parts and only ever taken apart again need not be built."""
    return inst.op == op.CompositeConstruct
