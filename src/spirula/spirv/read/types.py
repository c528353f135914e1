"""Reading type declarations, with the pointers that are used before them."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.operands import ENUMERANTS
from spirula.input.limits import (
    MAX_INTEGER_WIDTH,
    MAX_PARAMETERS,
    MAX_TYPE_DEPTH,
    MAX_VECTOR_LENGTH,
)
from spirula.ir.constants import is_constant, known_bits, sign_extended
from spirula.ir.opcodes import RAW, TYPE_OPERAND
from spirula.ir.values import Inst, Type
from spirula.spirv.read.annotations import Annotations
from spirula.spirv.read.decoder import Decoder
from spirula.spirv.shapes import is_type_declaration
from spirula.verify.types import check_types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class TypeReader:
    def __init__(self, decoder: Decoder, annotations: Annotations) -> None:
        self._decoder = decoder
        self._types = decoder.module.types
        self._annotations = annotations
        # The default values of the specialization constants among the first `_folded` globals.
        self._defaults: dict[Inst, Inst] = {}
        self._folded = 0
        self._forward_pointers: set[int] = set()
        # Types that were made before their turn, because a forward pointer leads to them.
        self._early: dict[int, Type] = {}

    def read_forward_pointer(self) -> None:
        self._forward_pointers.add(self._decoder.word())

    def read(self) -> None:
        decoder = self._decoder
        id = decoder.word()
        if decoder.opcode == op.TypeStruct:
            members = []
            while decoder.at < decoder.end or decoder.continues_with(op.TypeStructContinuedINTEL):
                members.append(self._member(self._operand(0)))
            type = self._early.get(id) or self._types.struct([])
            self._types.define_struct(type, members)
        else:
            type = self._early.get(id) or self._distinct(self._interned(id, 0))
        type.id = type.id or id
        decoder.define(id, type)

    def read_unknown(self) -> None:
        """Take an unknown instruction that starts with a free id for a type."""
        decoder = self._decoder
        if decoder.is_unclaimed(decoder.peek()):
            type = Type(RAW + decoder.opcode, [], [], ())
            type.id = decoder.word()
            decoder.define(type.id, type)

    def _distinct(self, type: Type) -> Type:
        """A repair must keep apart the types that SPIR-V lets a module declare twice."""
        may_repeat = type.is_pointer or type.op in (op.TypeArray, op.TypeRuntimeArray)
        if not (self._decoder.is_lenient and type.id and may_repeat):
            return type
        twin = Type(type.op, type.members, type.args, type.literals)
        twin.count, twin.space, twin.depth = type.count, type.space, type.depth
        return twin

    def _interned(self, id: i64, depth: i64) -> Type:
        """The type that the rest of the instruction declares. `depth` counts looks ahead."""
        decoder = self._decoder
        opcode = decoder.opcode
        members: list[Type] = []
        args: list[Inst] = []
        literals: list[int] = []
        kinds = decoder.shape(opcode).kinds
        if opcode == op.TypePointer:
            literals.append(self._storage_class())
            kinds = kinds[1:]
        for kind in kinds:
            if not kind.startswith("Id"):
                break
            wanted = kind[-1] not in "?*"
            while wanted or (decoder.at < decoder.end and kind[-1] in "?*"):
                wanted = False
                operand = self._operand(depth)
                if operand.op == TYPE_OPERAND and not args:
                    members.append(operand.type)
                elif is_constant(operand) and opcode not in (op.TypeFunction, op.TypePointer):
                    args.append(operand)
                else:
                    raise decoder.invalid(f"an operand of {decoder.name()} is of the wrong kind")
        others = [kind for kind in kinds if not kind.startswith("Id")]
        if others:
            rest = Inst(opcode, self._types.void, [])
            decoder.operands(rest, others)
            literals.extend(rest.literals)
        decoder.finish()
        self._check_limits(opcode, members, literals)
        fault = _fault(opcode, members, literals)
        if fault:
            raise decoder.invalid(fault)
        count = 0
        if opcode == op.TypeArray:
            count = self._length(args[0])
            if args[0].op == op.Constant:
                args = []
        stride = self._annotations.stride(id)
        return self._types.get(opcode, members, tuple(literals), args, count, stride)

    def _check_limits(self, opcode: i64, members: list[Type], literals: list[int]) -> None:
        if opcode == op.TypeInt and literals[0] > MAX_INTEGER_WIDTH:
            message = f"an integer is wider than the limit of {MAX_INTEGER_WIDTH} bits"
            raise self._decoder.unsupported(message, "use an array of narrower integers")
        if opcode == op.TypeVector and literals[0] > MAX_VECTOR_LENGTH:
            message = f"a vector is longer than the limit of {MAX_VECTOR_LENGTH} components"
            raise self._decoder.unsupported(message, "use an array")
        if opcode == op.TypeFunction and len(members) > MAX_PARAMETERS + 1:
            message = f"a function has more than {MAX_PARAMETERS} parameters"
            raise self._decoder.unsupported(message, "pass them in a struct")

    def _storage_class(self) -> int:
        decoder = self._decoder
        space = decoder.word()
        if space not in ENUMERANTS["StorageClass"] and not decoder.is_lenient:
            raise decoder.invalid(f"{space} is not a known StorageClass")
        return space

    def _member(self, operand: Inst) -> Type:
        if operand.op != TYPE_OPERAND or not _is_data(operand.type):
            raise self._decoder.invalid("a member of a struct is not a type that holds data")
        return operand.type

    def _length(self, length: Inst) -> int:
        type = length.type
        if type.op != op.TypeInt or length.op == op.Undef:
            raise self._decoder.invalid("the length of an array is not an integer constant")
        bits = known_bits(length if length.op == op.Constant else self._default(length)) or 0
        count = sign_extended(bits, type.width) if type.signed else bits
        if count < 1 and length.op == op.Constant:
            raise self._decoder.invalid(f"the length of an array is {count}; the least is 1")
        return max(count, 0)

    def _default(self, constant: Inst) -> Inst:
        """What it is when nothing is specialized, or itself if that cannot be told."""
        from spirula.analysis.spec_values import is_specializable
        from spirula.ir.fold import fold

        module = self._decoder.module
        for value in module.globals[self._folded :]:
            operands = [self._defaults.get(arg, arg) for arg in value.args]
            if is_specializable(value) and all(_is_foldable(operand) for operand in operands):
                check_types(module, value)
                self._defaults[value] = fold(module, value, operands) or value
        self._folded = len(module.globals)
        return self._defaults.get(constant, constant)

    def _operand(self, depth: i64) -> Inst:
        decoder = self._decoder
        id = decoder.word()
        found = decoder.meaning(id)
        if isinstance(found, Inst):
            return found
        if isinstance(found, Type):
            return self._types.operand(found)
        if depth == 0 and id not in self._forward_pointers:
            raise decoder.invalid(f"{decoder.spell(id)} is not defined by this point")
        return self._types.operand(self._early.get(id) or self._look_ahead(id, depth + 1))

    def _look_ahead(self, id: i64, depth: i64) -> Type:
        """Make a type that is declared later. A struct stays empty until then."""
        decoder = self._decoder
        if depth > MAX_TYPE_DEPTH:
            raise decoder.invalid("pointers lead round in a circle with no struct on the way")
        start, at = decoder.start, decoder.at
        decoder.seek(decoder.find_definition(id))
        is_pointer = decoder.opcode in (op.TypePointer, op.TypeUntypedPointerKHR)
        if not (is_pointer if depth == 1 else is_type_declaration(decoder.opcode)):
            raise decoder.invalid(f"a forward pointer wrongly leads to {decoder.spell(id)}")
        decoder.word()
        is_struct = decoder.opcode == op.TypeStruct
        type = self._early[id] = (
            self._types.struct([]) if is_struct else self._distinct(self._interned(id, depth))
        )
        type.id = type.id or id
        decoder.seek(start)
        decoder.at = at
        return type


def _is_foldable(operand: Inst) -> bool:
    """A null array is not: it may have more parts than memory holds."""
    return operand.op in (op.ConstantTrue, op.ConstantFalse, op.Constant, op.ConstantComposite) or (
        operand.op == op.ConstantNull and operand.type.op == op.TypeVector
    )


def _is_data(type: Type) -> bool:
    return type.op != op.TypeVoid and type.op != op.TypeFunction


def _fault(opcode: i64, members: list[Type], literals: list[int]) -> str:
    """What is wrong with a type's operands, or nothing."""
    if opcode == op.TypeInt:
        if literals[0] < 2 or literals[1] > 1:
            return f"there is no integer of width {literals[0]} and signedness {literals[1]}"
    elif opcode == op.TypeFloat:
        if literals[0] not in ((16, 32, 64) if len(literals) == 1 else (4, 6, 8, 16)):
            return f"there is no such floating-point type of width {literals[0]}"
    elif op.TypeVector <= opcode <= op.TypeRuntimeArray and opcode != op.TypeSampler:
        if len(members) != 1:
            return "the type needs exactly one other type as its first operand"
        return _element_fault(opcode, members[0], literals)
    elif opcode == op.TypeFunction:
        if members[0].op == op.TypeFunction:
            return "a function cannot return a function"
        for parameter in members[1:]:
            if not _is_data(parameter):
                return "a parameter's type does not hold data"
    return ""


def _element_fault(opcode: i64, element: Type, literals: list[int]) -> str:
    if opcode == op.TypeVector:
        if not (element.width or element.is_pointer) or literals[0] < 2:
            return "a vector holds two or more scalars"
    elif opcode == op.TypeMatrix:
        is_column = element.op == op.TypeVector and element.element.op == op.TypeFloat
        if not is_column or not 2 <= literals[0] <= 4:
            return "a matrix holds from 2 to 4 floating-point vectors"
    elif opcode == op.TypeImage:
        if element.op not in (op.TypeVoid, op.TypeInt, op.TypeFloat):
            return "an image's sampled type is void or a number"
        if literals[1] > 2 or literals[2] > 1 or literals[3] > 1 or literals[4] > 2:
            return "an image's Depth, Arrayed, MS or Sampled is out of range"
    elif opcode == op.TypeSampledImage:
        if element.op != op.TypeImage:
            return "a sampled image is made from an image type"
    elif not _is_data(element):
        return "an array's element type does not hold data"
    return ""
