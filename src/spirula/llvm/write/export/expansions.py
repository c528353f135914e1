"""The less common instructions, each of which takes a few of LLVM's, or an intrinsic."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.opcodes import (
    ADDRESS,
    ALLOCA,
    ASSEMBLY,
    BINARY,
    CALL,
    CAST,
    COMPARE,
    FLOAT_BINARY,
    FREEZE,
    INSERT_ELEMENT,
    SELECT,
    SHUFFLE,
    TYPE_OPERAND,
)
from spirula.ir.values import Inst, Type, is_non_semantic, split_string, unpack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.export import composites
from spirula.llvm.write.export.emitter import Emitter
from spirula.llvm.write.program import (
    MAX_PARTS,
    SIGNATURE_SHIFT,
    Signature,
    encode_alignment,
    too_many_parts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_EQUAL: Final = COMPARE + llvm.FIRST_INTEGER_PREDICATE
_NOT_EQUAL: Final = _EQUAL + 1
_SIGNED_LESS: Final = _EQUAL + 8
_SIGNED_DIVIDE: Final = BINARY + 4
# These have been read, or are kept only on request.
_QUIET_SETS: Final = ("NonSemantic.Shader.DebugInfo", "NonSemantic.AuxData")
# They declare something, which those who use it look up.
_DECLARATIONS: Final = (
    op.Nop, op.AliasDomainDeclINTEL, op.AliasScopeDeclINTEL, op.AliasScopeListDeclINTEL,
    op.AsmTargetINTEL, op.AsmINTEL,
)  # fmt: skip
_POINTER_CASTS: Final = (CAST + llvm.BITCAST, CAST + llvm.ADDRSPACECAST)
# Many marks at the end of one long chain of casts would take quadratic time.
_MAX_CASTS: Final = 32


def expand(emitter: Emitter, inst: Inst) -> None:
    opcode = inst.op
    if opcode == op.ExtInst or opcode == op.ExtInstWithForwardRefsKHR:
        _skip_extended(emitter, inst)
    elif opcode in (op.LifetimeStart, op.LifetimeStop):
        _lifetime(emitter, inst)
    elif opcode in (op.CopyMemory, op.CopyMemorySized):
        _copy_memory(emitter, inst)
    elif opcode in (op.Not, op.LogicalNot, op.SNegate, op.SMod, op.VectorTimesScalar):
        _arithmetic(emitter, inst)
    elif opcode in (op.PtrEqual, op.PtrNotEqual, op.PtrDiff):
        _on_two_pointers(emitter, inst)
    elif opcode in (op.VariableLengthArrayINTEL, op.UntypedVariableLengthArrayINTEL):
        _allocate(emitter, inst)
    elif opcode == op.SaveMemoryINTEL or opcode == op.RestoreMemoryINTEL:
        _stack(emitter, inst)
    elif opcode == op.FunctionPointerCallINTEL:
        _call_pointer(emitter, inst)
    elif opcode == op.AsmCallINTEL:
        _call_assembly(emitter, inst)
    elif opcode == op.CopyLogical:
        _copy_logical(emitter, inst, inst, inst.args[0], MAX_PARTS)
    elif opcode == op.CompositeConstructReplicateEXT:
        if inst.type.part_count > MAX_PARTS:
            raise too_many_parts(emitter.module, inst)
        composites.construct(emitter, inst, inst.args * inst.type.part_count)
    elif opcode == op.SizeOf and inst.type.op == op.TypeInt:
        size = emitter.module.types.size(_pointee(emitter, inst, inst.args))
        inst.forward = emitter.module.constants.number(inst.type, size)
    elif opcode == op.PoisonKHR:
        inst.forward = emitter.module.constants.get(opcode, inst.type, [], ())
    elif opcode == op.FreezeKHR:
        emitter.put(inst, FREEZE)
    elif opcode not in _DECLARATIONS:
        raise emitter.refusal(inst)


def _skip_extended(emitter: Emitter, inst: Inst) -> None:
    """Such an instruction may go only if its set means nothing to the program."""
    instruction_set = inst.args[0]
    if instruction_set in emitter.symbols.skipped_sets:
        return
    emitter.symbols.skipped_sets.add(instruction_set)
    name = unpack_string(instruction_set.literals)
    if not is_non_semantic(inst):
        raise emitter.refusal(inst, f" of the set '{name}'")
    if not name.startswith(_QUIET_SETS):
        emitter.module.warn(inst, f"the instructions of '{name}' are dropped")


def _arithmetic(emitter: Emitter, inst: Inst) -> None:
    type, first = inst.type, inst.args[0]
    types, constants = emitter.module.types, emitter.module.constants
    if not type.scalar.width:
        raise emitter.refusal(inst, " on this type")
    zero = constants.zero(type)
    if inst.op == op.SNegate:
        emitter.finish(inst, BINARY + llvm.SUB, [zero, first])
    elif inst.op == op.VectorTimesScalar:
        one = emitter.step(inst, INSERT_ELEMENT, type, [first, inst.args[1], emitter.u32(0)])
        lanes = composites.mask(emitter, [0] * type.count)
        factor = emitter.step(inst, SHUFFLE, type, [one, one, lanes])
        emitter.finish(inst, FLOAT_BINARY + llvm.MUL, [first, factor])
    elif inst.op == op.SMod:
        # A remainder that is not zero, and has not the divisor's sign, is one divisor short.
        divisor, truth = inst.args[1], types.shaped_like(type, types.boolean)
        remainder = emitter.step(inst, BINARY + llvm.SREM, type, [first, divisor])
        signs = emitter.step(inst, BINARY + llvm.XOR, type, [remainder, divisor])
        differs = emitter.step(inst, _SIGNED_LESS, truth, [signs, zero])
        is_left = emitter.step(inst, _NOT_EQUAL, truth, [remainder, zero])
        is_short = emitter.step(inst, BINARY + llvm.AND, truth, [differs, is_left])
        total = emitter.step(inst, BINARY + llvm.ADD, type, [remainder, divisor])
        emitter.finish(inst, SELECT, [is_short, total, remainder])
    else:
        emitter.finish(inst, BINARY + llvm.XOR, [first, constants.number(type, -1)])


def _pointee(emitter: Emitter, inst: Inst, pointers: list[Inst]) -> Type:
    """What the first typed one of these pointers points at."""
    for pointer in pointers:
        if pointer.type.op == op.TypePointer:
            return pointer.type.element
    raise emitter.module.invalid(inst, "an operand must be a typed pointer")


def _on_two_pointers(emitter: Emitter, inst: Inst) -> None:
    module, table = emitter.module, emitter.program.types
    left, right = inst.args[0], inst.args[1]
    wanted = op.TypeInt if inst.op == op.PtrDiff else op.TypeBool
    is_alike = left.type.is_pointer and table.of(left.type) is table.of(right.type)
    if not is_alike or inst.type.op != wanted:
        raise module.invalid(inst, "the operands are not two pointers of one storage class")
    if inst.op != op.PtrDiff:
        emitter.put(inst, _EQUAL if inst.op == op.PtrEqual else _NOT_EQUAL)
        return
    address = module.types.size_t
    size = module.types.size(left.type.element) if left.type.members else 1
    ends = [emitter.step(inst, CAST + llvm.PTRTOINT, address, [end]) for end in inst.args]
    distance = emitter.step(inst, BINARY + llvm.SUB, address, ends)
    operands = [distance, module.constants.number(address, size or 1)]
    if inst.type.width == address.width:
        emitter.finish(inst, _SIGNED_DIVIDE, operands)
    else:
        cast = llvm.SEXT if inst.type.width > address.width else llvm.TRUNC
        emitter.finish(inst, CAST + cast, [emitter.step(inst, _SIGNED_DIVIDE, address, operands)])


def _copy_logical(emitter: Emitter, at: Inst, result: Inst, source: Inst, budget: int) -> None:
    """Make `result` a copy of `source`, whose type has the same parts but other names."""
    type, table = result.type, emitter.program.types
    if table.of(type) is table.of(source.type):
        result.forward = source
        return
    count = type.part_count
    is_alike = type.op == source.type.op and type.count == source.type.count
    is_alike = is_alike and len(type.members) == len(source.type.members)
    if not is_alike or type.op not in (op.TypeStruct, op.TypeArray):
        raise emitter.module.invalid(at, "the types of OpCopyLogical do not match")
    if count > budget:
        raise too_many_parts(emitter.module, at)
    parts = []
    for index in range(count):
        part = composites.extracted(emitter, at, source, source.type.member(index), (index,))
        parts.append(emitter.beside(at, type.member(index), []))
        _copy_logical(emitter, at, parts[-1], part, budget // count)
    composites.construct(emitter, result, parts)


def _call(emitter: Emitter, inst: Inst, callee: Inst, args: list[Inst], signature: int) -> None:
    inst.args = [callee, *args]
    emitter.put(inst, CALL, signature << SIGNATURE_SHIFT)


def _call_intrinsic(emitter: Emitter, inst: Inst, name: str, args: list[Inst]) -> None:
    callee = emitter.symbols.intrinsic(name, inst.type, args)
    _call(emitter, inst, callee, args, callee.mark)


def _signature(emitter: Emitter, inst: Inst, args: list[Inst], convention: int) -> Signature:
    table = emitter.program.types
    if any(arg.op == TYPE_OPERAND or not table.of(arg.type).is_sized for arg in args):
        raise emitter.module.invalid(inst, "an argument of the call is no value")
    return Signature(table.of(inst.type), [table.of(arg.type) for arg in args], convention)


def _suffix(emitter: Emitter, pointer: Type) -> str:
    return f".p{emitter.program.types.address_space(pointer.space)}"


def _lifetime(emitter: Emitter, inst: Inst) -> None:
    """LLVM marks only whole allocas, and a program means the same without the marks."""
    root = inst.args[0].resolved()
    for _ in range(_MAX_CASTS):
        if root.op not in _POINTER_CASTS and not _is_start(root):
            break
        root = root.args[1 if root.op == ADDRESS else 0]
    if root.op != ALLOCA or known_bits(root.args[1]) != 1:
        return
    module = emitter.module
    size = module.types.size(root.args[0].type)
    pointer, stated = inst.args[0], inst.literals[0]
    if not stated and pointer.resolved() is root:
        stated = size
    elif not stated and pointer.type.op == op.TypePointer:
        stated = module.types.size(pointer.type.element)
    if stated >= size:
        name = "llvm.lifetime.start.p0" if inst.op == op.LifetimeStart else "llvm.lifetime.end.p0"
        _call_intrinsic(emitter, inst, name, [emitter.pool.number(module.types.u64, size), root])


def _is_start(address: Inst) -> bool:
    return address.op == ADDRESS and all(known_bits(index) == 0 for index in address.args[2:])


def _copy_memory(emitter: Emitter, inst: Inst) -> None:
    types, constants = emitter.module.types, emitter.module.constants
    target, source = inst.args[0], inst.args[1]
    if inst.op == op.CopyMemorySized:
        size, scopes = inst.args[2], inst.args[3:]
        if size.type.op != op.TypeInt:
            raise emitter.module.invalid(inst, "the size of OpCopyMemorySized is no integer")
    else:
        size = constants.number(types.size_t, types.size(_pointee(emitter, inst, inst.args[:2])))
        scopes = inst.args[2:]
    masks, alignments = _memory_operands(inst.literals)
    is_volatile = (masks[0] | masks[-1]) & MemoryAccess.Volatile
    if len(masks) == 1:  # What holds of only one side cannot be said of the call.
        emitter.decorator.access(inst, masks[0], scopes)
    args = [target, source, size, constants.number(types.boolean, is_volatile)]
    name = f"llvm.memcpy{_suffix(emitter, target.type)}{_suffix(emitter, source.type)}"
    callee = emitter.symbols.intrinsic(f"{name}.i{size.type.width}", types.void, args)
    signature = _signature(emitter, inst, args, llvm.C_CONVENTION)
    for slot, alignment in ((1, alignments[0]), (2, alignments[-1])):
        if alignment:
            signature.attributes[slot].append(("align", alignment & -alignment))
    _call(emitter, inst, callee, args, emitter.program.add_signature(signature))


def _memory_operands(words: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """The mask and the alignment of the one operand, or of the target's and the source's."""
    masks, alignments = [], []
    rest = list(words) or [0]
    while rest:
        masks.append(rest.pop(0))
        alignments.append(rest.pop(0) if masks[-1] & MemoryAccess.Aligned else 0)
    return masks, alignments


def _allocate(emitter: Emitter, inst: Inst) -> None:
    types = emitter.module.types
    is_typed = inst.op == op.VariableLengthArrayINTEL
    element = _pointee(emitter, inst, [inst]) if is_typed else inst.args[0].type
    count = inst.args[-1]
    is_right = inst.type.space == StorageClass.Function and count.type.op == op.TypeInt
    if not is_right or not emitter.program.types.of(element).is_sized:
        raise emitter.module.invalid(inst, "the array needs Function storage and an integer length")
    alignment = encode_alignment(emitter.decorator.alignment(inst) or types.alignment(element))
    emitter.finish(inst, ALLOCA, [types.operand(element), count], alignment)


def _stack(emitter: Emitter, inst: Inst) -> None:
    pointer = inst.type if inst.op == op.SaveMemoryINTEL else inst.args[0].type
    if not pointer.is_pointer:
        raise emitter.module.invalid(inst, "the state of the stack is held in a pointer")
    name = "llvm.stacksave" if inst.op == op.SaveMemoryINTEL else "llvm.stackrestore"
    _call_intrinsic(emitter, inst, name + _suffix(emitter, pointer), inst.args)


def _call_pointer(emitter: Emitter, inst: Inst) -> None:
    if not inst.args or not inst.args[0].type.is_pointer:
        raise emitter.module.invalid(inst, "OpFunctionPointerCallINTEL needs a pointer to call")
    signature = _signature(emitter, inst, inst.args[1:], llvm.SPIR_FUNC)
    signature.call_attributes = [("convergent", None), ("nounwind", None)]
    _call(emitter, inst, inst.args[0], inst.args[1:], emitter.program.add_signature(signature))


def _call_assembly(emitter: Emitter, inst: Inst) -> None:
    module = emitter.module
    assembly, args = inst.args[0], inst.args[1:]
    if assembly.op != op.AsmINTEL:
        raise module.invalid(inst, "OpAsmCallINTEL needs an OpAsmINTEL to call")
    signature = _signature(emitter, inst, args, llvm.C_CONVENTION)
    signature.call_attributes = [("convergent", None), ("nounwind", None)]
    constraints = split_string(split_string(assembly.literals)[1])[0].split(",")
    outputs = [each for each in constraints if each.startswith("=") and "*" not in each[:3]]
    inputs = [each for each in constraints if each[:1] not in ("", "~") and each not in outputs]
    results = len(inst.type.members) if inst.type.op == op.TypeStruct else 1
    if len(inputs) != len(args) or len(outputs) != (0 if inst.type.op == op.TypeVoid else results):
        raise module.invalid(inst, "the constraints of the assembly do not fit its operands")
    for position, constraint in enumerate(inputs):
        if "*" in constraint[:3]:
            pointee = emitter.program.types.of(_pointee(emitter, inst, [args[position]]))
            signature.attributes[position + 1].append(("elementtype", pointee))
    type = module.types.function(inst.type, [arg.type for arg in args])
    callee = Inst(ASSEMBLY, type, [], assembly.literals)
    callee.flags = int(assembly.decoration(Decoration.SideEffectsINTEL) is not None)
    _call(emitter, inst, callee, args, emitter.program.add_signature(signature))
