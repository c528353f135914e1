"""The one sweep over a function, which gives each instruction one of LLVM's forms."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir import opcodes
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.opcodes import (
    ADDRESS,
    ALLOCA,
    BINARY,
    CALL,
    CAST,
    COMPARE,
    EXTRACT_ELEMENT,
    FIRST_FORM,
    FLOAT_BINARY,
    INSERT_ELEMENT,
    LOAD,
    NEGATE,
    PARAMETER,
    PHI,
    SELECT,
    STORE,
    is_chain,
)
from spirula.ir.types import is_tiny_float
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.vocabulary import BITCAST, FPEXT, FPTRUNC, INBOUNDS, SEXT, TRUNC, ZEXT
from spirula.llvm.write.export import composites
from spirula.llvm.write.export.addresses import (
    complete_chain,
    is_in_bounds,
    is_pointer_cast,
    reinterpretation,
)
from spirula.llvm.write.export.emitter import Emitter
from spirula.llvm.write.export.symbols import Symbols
from spirula.llvm.write.program import SIGNATURE_SHIFT, VOLATILE, Routine, encode_alignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The instructions that are one of LLVM's as they stand, in the order of its operators.
# fmt: off
_DIRECT: Final[tuple[tuple[int, tuple[int, ...]], ...]] = (
    (BINARY, (
        op.IAdd, op.ISub, op.IMul, op.UDiv, op.SDiv, op.UMod, op.SRem, op.ShiftLeftLogical,
        op.ShiftRightLogical, op.ShiftRightArithmetic, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor,
    )),
    (BINARY + llvm.AND, (op.LogicalAnd, op.LogicalOr)),
    (FLOAT_BINARY, (op.FAdd, op.FSub, op.FMul)),
    (FLOAT_BINARY + 4, (op.FDiv,)),
    (FLOAT_BINARY + 6, (op.FRem,)),
    (CAST + llvm.FPTOUI, (op.ConvertFToU, op.ConvertFToS, op.ConvertUToF, op.ConvertSToF)),
    (CAST + llvm.PTRTOINT, (op.ConvertPtrToU, op.ConvertUToPtr)),
    (COMPARE + 1, (
        op.FOrdEqual, op.FOrdGreaterThan, op.FOrdGreaterThanEqual, op.FOrdLessThan,
        op.FOrdLessThanEqual, op.FOrdNotEqual, op.Ordered, op.Unordered, op.FUnordEqual,
        op.FUnordGreaterThan, op.FUnordGreaterThanEqual, op.FUnordLessThan,
        op.FUnordLessThanEqual, op.FUnordNotEqual,
    )),
    (COMPARE + 6, (op.LessOrGreater,)),
    (COMPARE + llvm.FIRST_INTEGER_PREDICATE, (
        op.IEqual, op.INotEqual, op.UGreaterThan, op.UGreaterThanEqual, op.ULessThan,
        op.ULessThanEqual, op.SGreaterThan, op.SGreaterThanEqual, op.SLessThan, op.SLessThanEqual,
    )),
    (COMPARE + llvm.FIRST_INTEGER_PREDICATE, (op.LogicalEqual, op.LogicalNotEqual)),
    (NEGATE, (op.FNegate,)),
    (EXTRACT_ELEMENT, (op.VectorExtractDynamic,)),
    (INSERT_ELEMENT, (op.VectorInsertDynamic,)),
)
# fmt: on
_NOT_DIRECT: Final = 255


def _direct_forms() -> bytes:
    forms = [_NOT_DIRECT] * 256
    for first, group in _DIRECT:
        for position, opcode in enumerate(group):
            forms[opcode] = first + position - FIRST_FORM
    return bytes(forms)


_FORMS: Final = _direct_forms()


def export_body(symbols: Symbols, routine: Routine) -> None:
    function = routine.value
    assert isinstance(function, Function)
    _Body(Emitter(symbols, routine)).export(function)


class _Body:
    def __init__(self, emitter: Emitter) -> None:
        self._emitter = emitter
        self._program = emitter.program
        self._module = emitter.module
        self._types = emitter.program.types
        # For a block with phis: how many edges come from each predecessor that has several.
        self._repeated: dict[Block, dict[Block, int]] = {}
        self._loop_controls: dict[Block, tuple[int, ...]] = {}

    def export(self, function: Function) -> None:
        emitter = self._emitter
        for parameter in function.parameters:
            emitter.define(parameter, PARAMETER)
        index: i64 = 0
        for block in function.blocks:
            block.index = index
            index += 1
            self._block(block)
        for block in function.blocks:
            for phi in block.phis:
                emitter.resolve_operands(phi.args, 0)
        for block, counts in self._repeated.items():
            _repeat_entries(block, counts)
        if self._loop_controls:
            from spirula.llvm.write.export.loops import hint_latches

            hint_latches(self._program, function, self._loop_controls)

    def _block(self, block: Block) -> None:
        emitter = self._emitter
        if len(block.name):
            block.name = emitter.names.claim_local(block.name)
        for phi in block.phis:
            emitter.define(phi, PHI)
            if phi.decorations is not None:
                emitter.decorator.apply(phi, phi.decorations)
        emitter.out = []
        for inst in block.body:
            if inst.op == op.LoopControlINTEL:
                self._loop_controls[block] = inst.literals or (0,)
            else:
                self._instruction(inst)
        block.body = emitter.out
        merge = block.merge
        if merge is not None and merge.continue_target is not None and merge.control[0]:
            self._loop_controls[block] = merge.control
        self._terminator(block)

    def _instruction(self, inst: Inst) -> None:
        opcode = inst.op
        emitter = self._emitter
        direct: i64 = _FORMS[opcode] if opcode < 256 else _NOT_DIRECT
        if direct != _NOT_DIRECT:
            self._check_operands(inst)
            if opcodes.is_shift(opcode):
                self._widen_shift(inst)
            emitter.put(inst, FIRST_FORM + direct)
        elif opcode == op.Load:
            self._access(inst, LOAD, inst.type, 1)
        elif opcode == op.Store:
            self._access(inst, STORE, inst.args[1].type, 2)
        elif opcode == op.FunctionCall:
            self._call(inst)
        elif is_chain(opcode):
            self._chain(inst)
        elif opcodes.is_resize(opcode):
            self._resize(inst)
        elif opcode == op.Select:
            emitter.put(inst, SELECT)
        elif opcode == op.Bitcast or opcode == op.CopyObject or is_pointer_cast(opcode):
            self._reinterpret(inst)
        elif opcode == op.Variable or opcode == op.UntypedVariableKHR:
            self._variable(inst)
        elif opcode in (
            op.VectorShuffle,
            op.CompositeConstruct,
            op.CompositeExtract,
            op.CompositeInsert,
        ):
            composites.export(emitter, inst)
        else:
            from spirula.llvm.write.export.expansions import expand

            expand(emitter, inst)

    def _check_operands(self, inst: Inst) -> None:
        """LLVM computes only on numbers and pointers, and on vectors of them."""
        source, result = inst.args[0].type.scalar, inst.type.scalar
        is_plain = (source.width or source.is_pointer) and (result.width or result.is_pointer)
        computes = inst.op > op.VectorInsertDynamic
        if not is_plain or (computes and (is_tiny_float(source) or is_tiny_float(result))):
            raise self._emitter.refusal(inst, " on this type")

    def _widen_shift(self, inst: Inst) -> None:
        amount = inst.args[1]
        width, wanted = amount.type.scalar.width, inst.type.scalar.width
        if width != wanted:
            cast = CAST + (ZEXT if width < wanted else TRUNC)
            inst.args[1] = self._emitter.step(inst, cast, inst.type, [amount])

    def _access(self, inst: Inst, form: i64, type: Type, operands: i64) -> None:
        literals = inst.literals
        mask: i64 = literals[0] if len(literals) else 0
        alignment: i64 = literals[1] if mask & MemoryAccess.Aligned else 0
        if not self._types.of(type).is_sized:
            raise self._module.invalid(inst, "the type that is accessed has no size")
        flags = encode_alignment(alignment or self._module.types.alignment(type))
        if mask >= MemoryAccess.Nontemporal:
            self._emitter.decorator.access(inst, mask, inst.args[operands:])
            inst.args = inst.args[:operands]
        self._emitter.put(inst, form, flags | VOLATILE if mask & MemoryAccess.Volatile else flags)

    def _chain(self, inst: Inst) -> None:
        complete_chain(self._program, inst, inst.op, inst.args)
        if inst.type.scalar.space != inst.args[1].type.scalar.space:
            raise self._module.invalid(inst, "an access chain changes its base's storage class")
        self._emitter.put(inst, ADDRESS, INBOUNDS if is_in_bounds(inst.op) else 0)

    def _call(self, inst: Inst) -> None:
        callee = inst.args[0] = inst.args[0].resolved()
        signature = self._program.signatures[callee.mark]
        signature.calls += 1
        if len(inst.args) - 1 > len(signature.parameters):
            signature.is_variadic = True
        self._emitter.put(inst, CALL, callee.mark << SIGNATURE_SHIFT, 1)

    def _resize(self, inst: Inst) -> None:
        self._check_operands(inst)
        source = inst.args[0]
        width, wanted = source.type.scalar.width, inst.type.scalar.width
        if width == wanted and self._types.of(source.type) is self._types.of(inst.type):
            self._reinterpret(inst)
        elif inst.op != op.FConvert:
            longer: i64 = SEXT if inst.op == op.SConvert else ZEXT
            self._emitter.put(inst, CAST + (longer if width < wanted else TRUNC))
        else:
            if width == wanted:  # Between half and bfloat.
                single = self._module.types.shaped_like(inst.type, self._module.types.f32)
                inst.args[0] = self._emitter.step(inst, CAST + FPEXT, single, [source])
            self._emitter.put(inst, CAST + (FPEXT if width < wanted else FPTRUNC))

    def _reinterpret(self, inst: Inst) -> None:
        emitter = self._emitter
        types = self._module.types
        operand = inst.args[0]
        source, result = self._types.of(operand.type), self._types.of(inst.type)
        before, after = operand.type.scalar, inst.type.scalar
        if source is result:
            if inst.decorations is None or not after.is_pointer:
                inst.forward = operand
            else:  # It stays to hold its decorations.
                emitter.put(inst, CAST + BITCAST)
            return
        if not (before.width or before.is_pointer) or not (after.width or after.is_pointer):
            raise emitter.refusal(inst, " on this type")
        if before.is_pointer != after.is_pointer:
            pointer, number = (operand, inst) if before.is_pointer else (inst, operand)
            if number.type.scalar.op != op.TypeInt or number.type.lanes != pointer.type.lanes:
                bits = number.type.scalar.width * number.type.lanes
                if bits != types.pointer_width * pointer.type.lanes:
                    raise self._module.invalid(inst, "OpBitcast changes the number of bits")
                address = types.shaped_like(pointer.type, types.size_t)
                middle = self._types.of(address)
                cast = CAST + reinterpretation(source, middle)
                inst.args[0] = emitter.step(inst, cast, address, [operand])
                source = middle
        emitter.put(inst, CAST + reinterpretation(source, result))

    def _variable(self, inst: Inst) -> None:
        emitter = self._emitter
        types = self._module.types
        held, initializer = emitter.symbols.contents(inst)
        alignment = encode_alignment(emitter.decorator.alignment(inst) or types.alignment(held))
        emitter.finish(inst, ALLOCA, [types.operand(held), emitter.u32(1)], alignment)
        if initializer is not None:
            emitter.put(emitter.beside(inst, types.void, [inst, initializer]), STORE, alignment)

    def _terminator(self, block: Block) -> None:
        inst = block.terminator
        opcode = inst.op
        if opcode == op.Switch:
            type = inst.args[0].type
            inst.args.extend([self._module.constants.number(type, case) for case in inst.literals])
            self._count_edges(block)
        elif opcode == op.BranchConditional:
            if block.targets[0] is block.targets[1]:
                self._count_edges(block)
            if len(inst.literals):
                attachments = self._program.attachments
                weights = attachments.integers(list(inst.literals)).operands
                node = attachments.node([attachments.string("branch_weights"), *weights])
                attachments.attach(inst, "prof", node)
        elif opcode not in (op.Branch, op.Return, op.ReturnValue, op.Unreachable):
            raise self._emitter.refusal(inst)
        self._emitter.resolve_operands(inst.args, 0)

    def _count_edges(self, source: Block) -> None:
        counts: dict[Block, int] = {}
        for target in source.targets:
            if target.phis:
                counts[target] = counts.get(target, 0) + 1
        for target, count in counts.items():
            if count > 1:
                self._repeated.setdefault(target, {})[source] = count


def _repeat_entries(block: Block, counts: dict[Block, int]) -> None:
    for phi in block.phis:
        args: list[Inst] = []
        sources: list[Block] = []
        for position, source in enumerate(phi.sources):
            count = counts.get(source, 1)
            args.extend([phi.args[position]] * count)
            sources.extend([source] * count)
        phi.args, phi.sources = args, sources
