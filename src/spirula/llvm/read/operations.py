"""LLVM's operations on values, as SPIR-V's: those that a constant expression can hold too."""

from __future__ import annotations

from spirula.errors import InvalidInput, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import FPFastMathMode, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.values import APPROXIMATE, NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.types import TypeMaker, is_value_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Each table follows the order of its namesake in `vocabulary`.
# fmt: off
_INTEGER_OPERATORS: Final[tuple[int, ...]] = (
    op.IAdd, op.ISub, op.IMul, op.UDiv, op.SDiv, op.UMod, op.SRem, op.ShiftLeftLogical,
    op.ShiftRightLogical, op.ShiftRightArithmetic, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor,
)
_FLOAT_OPERATORS: Final[tuple[int, ...]] = (op.FAdd, op.FSub, op.FMul, 0, op.FDiv, 0, op.FRem)
_INTEGER_PREDICATES: Final[tuple[int, ...]] = (
    op.IEqual, op.INotEqual, op.UGreaterThan, op.UGreaterThanEqual, op.ULessThan,
    op.ULessThanEqual, op.SGreaterThan, op.SGreaterThanEqual, op.SLessThan, op.SLessThanEqual,
)
_FLOAT_PREDICATES: Final[tuple[int, ...]] = (
    0, op.FOrdEqual, op.FOrdGreaterThan, op.FOrdGreaterThanEqual, op.FOrdLessThan,
    op.FOrdLessThanEqual, op.FOrdNotEqual, op.Ordered, op.Unordered, op.FUnordEqual,
    op.FUnordGreaterThan, op.FUnordGreaterThanEqual, op.FUnordLessThan, op.FUnordLessThanEqual,
    op.FUnordNotEqual, 0,
)
_CASTS: Final[tuple[int, ...]] = (
    op.UConvert, op.UConvert, op.SConvert, op.ConvertFToU, op.ConvertFToS, op.ConvertUToF,
    op.ConvertSToF, op.FConvert, op.FConvert, op.ConvertPtrToU, op.ConvertUToPtr, op.Bitcast, 0,
    op.ConvertPtrToU,
)
# fmt: on
_UNDEFINED_LANE: Final = 0xFFFFFFFF

# Bits of `Operations.float_uses`. An operation is strict if it lacks the flag `contract`.
MULTIPLIES: Final = 1
ADDS: Final = 2
STRICTLY_MULTIPLIES: Final = 4
STRICTLY_ADDS: Final = 8


class Operations(Builder):
    """Checks operands and emits. A result may be an operand or a constant rather than new."""

    def __init__(self, maker: TypeMaker) -> None:
        super().__init__(maker.module)
        self.maker = maker
        self.float_uses: i64 = 0

    def note_float_use(self, use: i64, flags: i64) -> None:
        """`use` is `MULTIPLIES` or `ADDS`."""
        self.float_uses |= use
        if not flags & llvm.CONTRACT:
            self.float_uses |= STRICTLY_ADDS if use == ADDS else STRICTLY_MULTIPLIES

    def invalid(self, message: str) -> InvalidInput:
        return self.module.source.invalid(self.source_pos, message)

    def unsupported(self, what: str, help: str) -> Unsupported:
        return self.module.source.unsupported(self.source_pos, f"{what} is not supported", help)

    def wrong_type(self, expected: str, found: Type) -> InvalidInput:
        return self.invalid(f"expected {expected}, but the type is '{self.maker.spell(found)}'")

    def expect(self, value: Inst, type: Type) -> None:
        if value.type is not type:
            raise self.wrong_type(f"a value of type '{self.maker.spell(type)}'", value.type)

    def arithmetic(self, operator: i64, left: Inst, right: Inst, flags: i64) -> Inst:
        type = left.type
        self.expect(right, type)
        kind = type.scalar.op
        if kind == op.TypeFloat:
            return self._float_arithmetic(operator, left, right, flags)
        if operator > llvm.XOR:
            raise self.invalid(f"unknown binary operator {operator}")
        if kind == op.TypeBool:
            return self._logic(operator, left, right)
        if kind != op.TypeInt:
            raise self.wrong_type("integers or floats", type)
        inst = self.emit(_INTEGER_OPERATORS[operator], type, [left, right])
        if flags and (operator <= llvm.MUL or operator == llvm.SHL):
            if flags & llvm.NSW:
                inst.flags |= NO_SIGNED_WRAP
            if flags & llvm.NUW:
                inst.flags |= NO_UNSIGNED_WRAP
        return inst

    def _float_arithmetic(self, operator: i64, left: Inst, right: Inst, flags: i64) -> Inst:
        if operator >= len(_FLOAT_OPERATORS) or not _FLOAT_OPERATORS[operator]:
            raise self.wrong_type("integers", left.type)
        if operator == llvm.MUL:
            self.note_float_use(MULTIPLIES, flags)
        elif operator <= llvm.SUB:
            self.note_float_use(ADDS, flags)
        inst = self.emit(_FLOAT_OPERATORS[operator], left.type, [left, right])
        inst.flags = fast_math(flags)
        return inst

    def _logic(self, operator: i64, left: Inst, right: Inst) -> Inst:
        if operator == llvm.OR:
            return self.emit(op.LogicalOr, left.type, [left, right])
        if operator == llvm.AND or operator == llvm.MUL:
            return self.emit(op.LogicalAnd, left.type, [left, right])
        if operator == llvm.XOR or operator <= llvm.SUB:
            if known_bits(right) == 1:
                return self.unary(op.LogicalNot, left)
            return self.emit(op.LogicalNotEqual, left.type, [left, right])
        # At one bit, the only defined divisor is 1 and the only defined shift is by 0.
        is_remainder = operator == llvm.UREM or operator == llvm.SREM
        return self.constants.zero(left.type) if is_remainder else left

    def negate(self, value: Inst, flags: i64) -> Inst:
        if value.type.scalar.op != op.TypeFloat:
            raise self.wrong_type("a float", value.type)
        inst = self.unary(op.FNegate, value)
        inst.flags = fast_math(flags)
        return inst

    def comparison(self, predicate: i64, left: Inst, right: Inst, flags: i64) -> Inst:
        self.expect(right, left.type)
        if predicate < len(_FLOAT_PREDICATES):
            return self._compare_floats(predicate, left, right, flags)
        predicate -= llvm.FIRST_INTEGER_PREDICATE
        if not 0 <= predicate < len(_INTEGER_PREDICATES):
            raise self.invalid("unknown comparison")
        opcode: i64 = _INTEGER_PREDICATES[predicate]
        scalar = left.type.scalar
        if scalar.op == op.TypeBool:
            return self._compare_truths(opcode, left, right)
        if scalar.op != op.TypeInt:
            if not _is_address(scalar):
                raise self.wrong_type("integers or pointers", left.type)
            left = self.as_integer(left)
            right = self.as_integer(right)
        return self.compare(opcode, left, right)

    def _compare_floats(self, predicate: i64, left: Inst, right: Inst, flags: i64) -> Inst:
        if left.type.scalar.op != op.TypeFloat:
            raise self.wrong_type("floats", left.type)
        opcode: i64 = _FLOAT_PREDICATES[predicate]
        if opcode == 0:
            truth = self.types.shaped_like(left.type, self.types.boolean)
            return self.constants.number(truth, 1 if predicate else 0)
        inst = self.compare(opcode, left, right)
        inst.flags = fast_math(flags)
        return inst

    def _compare_truths(self, opcode: i64, left: Inst, right: Inst) -> Inst:
        if opcode == op.IEqual or opcode == op.INotEqual:
            same = opcode == op.IEqual
            return self.compare(op.LogicalEqual if same else op.LogicalNotEqual, left, right)
        # As a signed number, true is -1 and so the lesser.
        if opcode in (op.ULessThan, op.ULessThanEqual, op.SGreaterThan, op.SGreaterThanEqual):
            left, right = right, left
        is_strict = opcode in (op.UGreaterThan, op.ULessThan, op.SGreaterThan, op.SLessThan)
        negated = self.unary(op.LogicalNot, right)
        return self.compare(op.LogicalAnd if is_strict else op.LogicalOr, left, negated)

    def as_integer(self, pointer: Inst) -> Inst:
        type = self.types.shaped_like(pointer.type, self.types.size_t)
        if pointer.op == op.ConstantNull:
            return self.constants.zero(type)
        self._refuse_handle(pointer.type)
        return self.emit(op.ConvertPtrToU, type, [pointer])

    def _refuse_handle(self, type: Type) -> None:
        """Typed-pointer IR may cast or compare one, but in SPIR-V it has no address."""
        if type.scalar.width == 0 and type.scalar.space < 0:
            raise self.unsupported(
                f"using '{self.maker.spell(type)}' as an address", "only pass it on"
            )

    def convert(self, cast: i64, value: Inst, type: Type) -> Inst:
        if cast >= len(_CASTS):
            raise self.invalid(f"unknown cast {cast}")
        if not _can_cast(cast, value.type, type):
            if cast == llvm.BITCAST and self._are_bytes_and_pointers(value.type, type):
                return self._pun(value, type)
            types = f"'{self.maker.spell(value.type)}' to '{self.maker.spell(type)}'"
            raise self.invalid(f"'{llvm.CASTS[cast]}' cannot turn {types}")
        if cast >= llvm.PTRTOINT and value.type is not type:
            self._refuse_handle(value.type)
            self._refuse_handle(type)
        if cast == llvm.BITCAST or cast == llvm.ADDRSPACECAST:
            return self._reinterpret(value, type)
        if value.type.scalar.op == op.TypeBool:
            return self._from_truth(cast, value, type)
        if type.scalar.op == op.TypeBool:
            if cast != llvm.TRUNC:
                value = self.convert(cast, value, self.types.shaped_like(type, self.types.u32))
            lowest = self.emit(op.BitwiseAnd, value.type, [value, self.like(value, 1)])
            return self.compare(op.INotEqual, lowest, self.constants.zero(value.type))
        return self.emit(_CASTS[cast], type, [value])

    def _are_bytes_and_pointers(self, first: Type, second: Type) -> bool:
        kinds = [type.scalar for type in (first, second)]
        has_pointers = any(kind.is_pointer for kind in kinds)
        return self.maker.has_bytes and has_pointers and any(k.op == op.TypeInt for k in kinds)

    def _pun(self, value: Inst, type: Type) -> Inst:
        """A bitcast of bytes to pointers, or back."""
        if value.type.scalar.is_pointer:
            return self.convert(llvm.BITCAST, self.as_integer(value), type)
        addresses = self.types.shaped_like(type, self.types.size_t)
        return self.convert(llvm.INTTOPTR, self.convert(llvm.BITCAST, value, addresses), type)

    def _from_truth(self, cast: i64, value: Inst, type: Type) -> Inst:
        if cast == llvm.INTTOPTR:
            wide = self.types.shaped_like(type, self.types.size_t)
            return self.convert(cast, self._from_truth(llvm.ZEXT, value, wide), type)
        if type.scalar.op == op.TypeInt:
            one = self.constants.number(type, -1 if cast == llvm.SEXT else 1)
        else:
            fraction = fraction_width(type.scalar)
            sign = 1 << (type.scalar.width - 1)
            bits = (sign >> 1) - (1 << fraction)
            one = self.constants.number(type, bits | sign if cast == llvm.SITOFP else bits)
        return self.emit(op.Select, type, [value, one, self.constants.zero(type)])

    def _reinterpret(self, value: Inst, type: Type) -> Inst:
        if value.type is type:
            return value
        old = value.type.scalar.space
        new = type.scalar.space
        if old < 0 or new < 0 or old == new:
            return self.emit(op.Bitcast, type, [value])
        if old != StorageClass.Generic:
            generic = self.types.shaped_like(type, self.types.untyped_pointer(StorageClass.Generic))
            value = self.emit(op.PtrCastToGeneric, generic, [value])
        if new != StorageClass.Generic:
            value = self.emit(op.GenericCastToPtr, type, [value])
        return value

    def choose(self, condition: Inst, if_true: Inst, if_false: Inst) -> Inst:
        type = if_true.type
        self.expect(if_false, type)
        if condition.type is not self.types.boolean:
            self.expect(condition, self.types.shaped_like(type, self.types.boolean))
        elif type.op == op.TypeVector:
            condition = self.splat(condition, type.count)
        return self.emit(op.Select, type, [condition, if_true, if_false])

    def address(self, type: Type, operands: list[Inst], flags: i64) -> Inst:
        """A getelementptr. `operands` are `types.operand(type)`, the base and the indices."""
        if len(operands) < 2:
            raise self.invalid("getelementptr needs a pointer")
        base = operands[1]
        if base.type.space < 0:
            return self._address_by_lanes(operands, flags, "a pointer", base)
        if len(operands) == 2:
            return base
        self.check_sized(type)
        position: i64 = 2
        while position < len(operands):
            index = operands[position]
            if index.op == op.ConstantTrue or index.op == op.ConstantFalse:
                operands[position] = self.u32(-1 if index.op == op.ConstantTrue else 0)
            elif index.type.op == op.TypeBool:
                operands[position] = self._from_truth(llvm.SEXT, index, self.types.u32)
            elif index.type.op != op.TypeInt:
                return self._address_by_lanes(operands, flags, "an integer index", index)
            if position > 2:
                type = self._step_into(type, index)
            position += 1
        if flags & llvm.INBOUNDS:
            return self.emit(op.UntypedInBoundsPtrAccessChainKHR, base.type, operands)
        return self.emit(op.UntypedPtrAccessChainKHR, base.type, operands)

    def _address_by_lanes(
        self, operands: list[Inst], flags: i64, expected: str, vector: Inst
    ) -> Inst:
        """`vector` is an operand that is not the `expected` scalar."""
        if vector.type.op != op.TypeVector:
            raise self.wrong_type(expected, vector.type)
        count = vector.type.count
        lanes: list[Inst] = []
        for lane in range(count):
            scalars = operands[:1]
            for operand in operands[1:]:
                is_vector = operand.type.op == op.TypeVector
                if is_vector and operand.type.count != count:
                    raise self.wrong_type(f"a vector of {count} elements", operand.type)
                scalars.append(self.extract(operand, lane) if is_vector else operand)
            lanes.append(self.address(operands[0].type, scalars, flags))
        return self.gather(self.types.vector(lanes[0].type, count), lanes)

    def gather(self, type: Type, lanes: list[Inst]) -> Inst:
        return self.emit(op.CompositeConstruct, type, lanes)

    def _step_into(self, type: Type, index: Inst) -> Type:
        if type.op == op.TypeArray or type.op == op.TypeVector:
            return type.element
        if type.op == op.TypeStruct and (index.op != op.Constant or index.type.width != 32):
            raise self.invalid("an index into a struct must be a constant i32")
        return self._member(type, index.literals[0] if type.op == op.TypeStruct else 0)

    def _member(self, type: Type, index: int) -> Type:
        if type.op != op.TypeStruct and type.op != op.TypeArray:
            raise self.invalid(f"cannot index into '{self.maker.spell(type)}'")
        count: int = len(type.members) if type.op == op.TypeStruct else type.count
        if not 0 <= index < count or index >> 32:
            raise self.invalid(f"'{self.maker.spell(type)}' has no member {index}")
        return type.member(index)

    def check_sized(self, type: Type) -> None:
        if type.op == op.TypeOpaque or not is_value_type(type):
            raise self.invalid(f"the type '{self.maker.spell(type)}' has no size")

    def extract_value(self, aggregate: Inst, indices: list[int]) -> Inst:
        type = self._nested_member(aggregate.type, indices)
        return self.emit(op.CompositeExtract, type, [aggregate], tuple(indices))

    def insert_value(self, aggregate: Inst, value: Inst, indices: list[int]) -> Inst:
        self.expect(value, self._nested_member(aggregate.type, indices))
        return self.emit(op.CompositeInsert, aggregate.type, [value, aggregate], tuple(indices))

    def _nested_member(self, type: Type, indices: list[int]) -> Type:
        if not indices:
            raise self.invalid("expected an index")
        for index in indices:
            type = self._member(type, index)
        return type

    def lane_type(self, vector: Inst) -> Type:
        if vector.type.op != op.TypeVector:
            raise self.wrong_type("a vector", vector.type)
        return vector.type.element

    def extract_element(self, vector: Inst, index: Inst) -> Inst:
        type = self.lane_type(vector)
        index = self._lane_index(index)
        if index.op != op.Constant:
            return self.emit(op.VectorExtractDynamic, type, [vector, index])
        if index.literals[0] >= vector.type.count:
            return self.constants.undefined(type)
        return self.emit(op.CompositeExtract, type, [vector], index.literals)

    def insert_element(self, vector: Inst, value: Inst, index: Inst) -> Inst:
        self.expect(value, self.lane_type(vector))
        index = self._lane_index(index)
        if index.op != op.Constant:
            return self.emit(op.VectorInsertDynamic, vector.type, [vector, value, index])
        if index.literals[0] >= vector.type.count:
            return self.constants.undefined(vector.type)
        return self.emit(op.CompositeInsert, vector.type, [value, vector], index.literals)

    def _lane_index(self, index: Inst) -> Inst:
        if index.type.op == op.TypeBool:
            return self._from_truth(llvm.ZEXT, index, self.types.u32)
        if index.type.op != op.TypeInt:
            raise self.wrong_type("an integer index", index.type)
        return index

    def shuffle(self, first: Inst, second: Inst, mask: Inst) -> Inst:
        element = self.lane_type(first)
        self.expect(second, first.type)
        if self.lane_type(mask) is not self.types.u32:
            raise self.wrong_type("a mask of i32", mask.type)
        lanes: list[int] = []
        for position in range(mask.type.count):
            lane = self.constants.part(mask, position)
            if lane is not None and lane.op == op.Undef:
                lanes.append(_UNDEFINED_LANE)
            elif lane is None or lane.op != op.Constant or lane.literals[0] >= 2 * first.type.count:
                raise self.invalid("a shuffle's mask must be constant, and choose lanes that exist")
            else:
                lanes.append(lane.literals[0])
        type = self.types.vector(element, len(lanes))
        return self.emit(op.VectorShuffle, type, [first, second], tuple(lanes))


def fast_math(flags: i64) -> i64:
    """LLVM's fast-math flags as bits of `Inst.flags`."""
    mask = flags >> 1 & 0xF  # nnan, ninf, nsz and arcp are in the same order in both.
    if flags & llvm.CONTRACT:
        mask |= FPFastMathMode.AllowContract
    if flags & llvm.REASSOC:
        mask |= FPFastMathMode.AllowReassoc
    if flags & llvm.AFN:
        mask |= APPROXIMATE
    if flags & llvm.FAST == llvm.FAST:
        mask |= FPFastMathMode.Fast
    return mask


def fraction_width(type: Type) -> int:
    """The bits of a float that follow its exponent."""
    if type.width == 16:
        return 10 if len(type.literals) == 1 else 7
    return 23 if type.width == 32 else 52


def _is_address(type: Type) -> bool:
    """Whether LLVM may hold it in a pointer, which under typed pointers is true of handles too."""
    return type.space >= 0 or (
        type.width == 0 and type.op not in (op.TypeStruct, op.TypeArray, op.TypeOpaque)
        and is_value_type(type)
    )  # fmt: skip


def _can_cast(cast: i64, source: Type, result: Type) -> bool:
    old = source.scalar
    new = result.scalar
    if cast == llvm.BITCAST and old.width:
        return old.width * source.lanes == new.width * result.lanes
    if source.lanes != result.lanes or (source is old) != (result is new):
        return False
    from_float = old.op == op.TypeFloat
    to_float = new.op == op.TypeFloat
    from_integer = old.width != 0 and not from_float
    to_integer = new.width != 0 and not to_float
    if cast <= llvm.SEXT:
        is_ordered = old.width > new.width if cast == llvm.TRUNC else old.width < new.width
        return from_integer and to_integer and is_ordered
    if cast <= llvm.FPTOSI:
        return from_float and to_integer
    if cast <= llvm.SITOFP:
        return from_integer and to_float
    if cast <= llvm.FPEXT:
        is_ordered = old.width > new.width if cast == llvm.FPTRUNC else old.width < new.width
        return from_float and to_float and is_ordered
    if cast == llvm.INTTOPTR:
        return from_integer and _is_address(new)
    if cast == llvm.PTRTOINT or cast == llvm.PTRTOADDR:
        return _is_address(old) and to_integer
    if cast == llvm.BITCAST and old.space >= 0 and new.space >= 0:
        return old is new
    return _is_address(old) and _is_address(new)
