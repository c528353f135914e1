"""The typed form of what needs no inference: aggregates, variables, access chains, initializers."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.addresses import selected_type
from spirula.ir.module import Module, initializer_parts
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

READ_ONLY: Final = (StorageClass.UniformConstant, StorageClass.Input)
_SPACE_CASTS: Final = (op.PtrCastToGeneric, op.GenericCastToPtr)


class TypedForms:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.types = module.types
        self.constants = module.constants
        self._types: dict[Type, Type] = {}
        self._constants: dict[Inst, Inst] = {}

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
                self.refuse_function_pointer(holder, part)
            elif part.op == op.SpecConstantOp and part.literals[0] in _SPACE_CASTS:
                self.check_spaces(holder, part.type.space, part.args[0].type.space)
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

    def refuse_function_pointer(self, user: Inst, pointer: Inst) -> None:
        if user.op == op.FunctionCall and user.args[0].name == "__cxa_atexit":
            message = "a program-scope or static object has a destructor, which nothing would run"
            raise self.module.unsupported(user, message, "compile with -fno-c++-static-destructors")
        message = f"this takes the address of the function '{pointer.args[0].name}'"
        raise self.module.unsupported(user, message, "call the function directly")

    def check_spaces(self, user: Inst, first: i64, second: i64) -> None:
        """Refuse a cast between these two storage classes, if SPIR-V has none."""
        if first in READ_ONLY or second in READ_ONLY:
            message = "SPIR-V cannot cast between constant memory and another address space"
            raise self.module.unsupported(user, message, "keep the data in global memory")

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
    return op.SpecConstantTrue <= constant.op <= op.SpecConstantOp or constant.op == op.Variable
