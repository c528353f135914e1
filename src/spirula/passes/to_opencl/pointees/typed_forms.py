"""The typed form of what needs no inference: aggregates, variables, access chains, initializers."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.addresses import selected_type
from spirula.ir.module import Function, Module, initializer_parts
from spirula.ir.values import Inst, Type
from spirula.passes.to_opencl.pointees.declared import declared_pointees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_READ_ONLY: Final = (StorageClass.UniformConstant, StorageClass.Input)
SPACE_CASTS: Final = (op.PtrCastToGeneric, op.GenericCastToPtr)


class TypedForms:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.types = module.types
        self.constants = module.constants
        self._types: dict[Type, Type] = {}
        self._constants: dict[Inst, Inst] = {}
        # The functions whose address is taken, with the signature that the address points at.
        self.addressed: dict[Inst, Type] = {}

    def type(self, old: Type) -> Type:
        """`old`, with each untyped pointer in it pointing at bytes."""
        if old.width or old.op == op.TypeVector:
            return old
        new = self._types.get(old)
        if new is None:
            if old.op == op.TypeUntypedPointerKHR:
                new = self.types.pointer(old.space, self.types.u8)
            else:
                members = [self.type(member) for member in old.members]
                new = old if members == old.members else self.types.with_members(old, members)
            self._types[old] = new
        return new

    def in_bytes(self, type: Type) -> Type:
        """As `type`, for a value that inference may have typed."""
        return self.types.pointer(type.space, self.types.u8) if type.is_pointer else self.type(type)

    def type_function_pointers(self, functions: set[Inst]) -> None:
        for old in self.constants.all_interned():
            function = old.args[0] if old.op == op.ConstantFunctionPointerINTEL else None
            if isinstance(function, Function) and function in functions:
                signature = self.addressed[function] = self._declared_signature(function)
                pointer = self.types.pointer(old.type.space, signature)
                self._constants[old] = self.constants.get(old.op, pointer, old.args, ())

    def _declared_signature(self, function: Function) -> Type:
        members = list(self.type(function.type).members)
        for position, pointee in declared_pointees(self.module, function).items():
            if function.parameters[position].type.op == op.TypeUntypedPointerKHR:
                space = members[position + 1].space
                members[position + 1] = self.types.pointer(space, self.type(pointee))
        return self.types.function(members[0], members[1:])

    def type_variable(self, variable: Inst) -> None:
        variable.op = op.Variable
        variable.type = self.types.pointer(
            variable.type.space, self.type(variable.args.pop(0).type)
        )

    def type_access_chain(self, chain: Inst) -> Type:
        """Make it typed, and give what its base must point at. That stays on as first argument."""
        start = self.type(chain.args[0].type)
        pointee = start if len(chain.args) == 3 else selected_type(start, chain.args[3:])
        chain.type = self.types.pointer(chain.type.space, pointee)
        return start

    def type_globals(self) -> None:
        variables = [inst for inst in self.module.globals if inst.op == op.UntypedVariableKHR]
        holders = initializer_parts(self.module)
        for part, holder in holders.items():
            if part.op == op.ConstantFunctionPointerINTEL:
                self.check_function_pointer(holder, part)
            elif part.op == op.SpecConstantOp and part.literals[0] in SPACE_CASTS:
                self.check_spaces(holder, part.type.space, part.args[0].type.space)
        for inst in self.module.globals:
            if inst.op == op.AsmINTEL:
                inst.type = self.type(inst.type)
                inst.args[0] = self.types.operand(self.type(inst.args[0].type))
        for variable in variables:
            self.type_variable(variable)
        for constant in self.constants.all_interned():
            if constant.op == op.ConstantComposite:
                self._type_composite(constant)
            elif constant.op == op.SpecConstantOp and constant in holders:
                self._type_expression(constant)
        for variable in variables:
            if variable.args:
                variable.args[0] = self._constant_as(variable.args[0], variable.type.element)

    def constant(self, old: Inst, type: Type) -> Inst:
        """A constant as a `type`, as far as that takes no cast. Other values stay as they are."""
        if old.op in (op.ConstantNull, op.Undef):
            return self.constants.get(old.op, type, [], ())
        return self._constants.get(old, old)

    def check_function_pointer(self, user: Inst, pointer: Inst) -> None:
        if pointer.args[0] in self.addressed:
            return
        if user.op == op.FunctionCall and user.args[0].name == "__cxa_atexit":
            message = "a program-scope or static object has a destructor, which nothing would run"
            raise self.module.unsupported(user, message, "compile with -fno-c++-static-destructors")
        message = f"this takes the address of the function '{pointer.args[0].name}'"
        message += ", which needs the extension SPV_INTEL_function_pointers"
        help = "pass --extension SPV_INTEL_function_pointers, or call the function directly"
        raise self.module.unsupported(user, message, help)

    def check_spaces(self, user: Inst, first: i64, second: i64) -> None:
        """Refuse a cast between these two storage classes, if SPIR-V has none."""
        if first in _READ_ONLY or second in _READ_ONLY:
            message = "SPIR-V cannot cast between constant memory and another address space"
            raise self.module.unsupported(user, message, "keep the data in global memory")
        if StorageClass.CodeSectionINTEL in (first, second):
            message = "SPIR-V cannot cast between code and another address space"
            raise self.module.unsupported(user, message, "keep the pointer in address space 9")

    def check_cast(self, cast: Inst) -> None:
        named, generic = cast.type.space, cast.args[0].type.space
        if cast.op == op.PtrCastToGeneric:
            named, generic = generic, named
        if generic != StorageClass.Generic or named == StorageClass.Generic:
            message = "this cast needs one generic pointer and one that is not"
            raise self.module.invalid(cast, message)
        self.check_spaces(cast, named, generic)

    def check_writable(self, write: Inst) -> None:
        if write.args[0].type.space in _READ_ONLY:
            help = "keep the data in global or private memory"
            raise self.module.unsupported(write, "this writes to constant memory", help)

    def _constant_as(self, old: Inst, type: Type) -> Inst:
        new = self.constant(old, type)
        return new if new.type is type else self.constants.expression(op.Bitcast, type, [new], ())

    def _type_composite(self, old: Inst) -> None:
        type = self.type(old.type)
        if type is old.type and not any(
            _is_computed(part) or part in self._constants for part in old.args
        ):
            return
        parts = [self._constant_as(part, type.member(at)) for at, part in enumerate(old.args)]
        # A variable may not be a constituent, but an expression over it may.
        parts = [
            self.constants.expression(op.Bitcast, part.type, [part], ())
            if part.op == op.Variable
            else part
            for part in parts
        ]
        is_computed = any(_is_computed(part) for part in parts)
        opcode = op.SpecConstantComposite if is_computed else op.ConstantComposite
        self._constants[old] = self.constants.get(opcode, type, parts, ())

    def _type_expression(self, old: Inst) -> None:
        opcode: i64 = old.literals[0]
        if opcode in (op.UntypedPtrAccessChainKHR, op.UntypedInBoundsPtrAccessChainKHR):
            start = self.type(old.args[0].type)
            base = self._constant_as(old.args[1], self.types.pointer(old.type.space, start))
            args = [base, *[self._constants.get(index, index) for index in old.args[2:]]]
            type = self.types.pointer(old.type.space, selected_type(start, args[2:]))
            opcode = typed_access_chain(opcode)
        else:
            args = [self.constant(arg, self.type(arg.type)) for arg in old.args]
            type = self.type(old.type)
            if opcode in (op.PtrCastToGeneric, op.GenericCastToPtr):
                type = self.types.pointer(type.space, args[0].type.element)
        self._constants[old] = self.constants.expression(opcode, type, args, old.literals[1:])


def typed_access_chain(opcode: i64) -> i64:
    return op.PtrAccessChain if opcode == op.UntypedPtrAccessChainKHR else op.InBoundsPtrAccessChain


def _is_computed(constant: Inst) -> bool:
    return opcodes.is_spec_constant(constant.op) or constant.op == op.Variable
