"""Constants as LLVM has them: specialized, folded, and listed once each."""

from __future__ import annotations

from spirula.errors import Error
from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.opcodes import ASSEMBLY, EXPRESSION, TYPE_OPERAND
from spirula.ir.values import Inst, Type
from spirula.llvm.write.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class ConstantPool:
    """While the exporter runs, a constant's `mark` is its position in `Program.constants`."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._module = program.module
        self._listed = program.constants
        self._variables: set[Inst] = set()

    def admit(self, variable: Inst) -> None:
        """Let a global variable be used as an operand."""
        self._variables.add(variable)

    def number(self, type: Type, bits: int) -> Inst:
        return self.use(self._module.constants.number(type, bits))

    def use(self, value: Inst) -> Inst:
        """What to write for `value`, which is no local value, now listed if it is a constant."""
        position: i64 = value.mark
        if 0 <= position < len(self._listed) and self._listed[position] is value:
            return value
        if value.forward is not None:
            return self.use(value.resolved())
        opcode = value.op
        if opcode in (TYPE_OPERAND, op.Function) or value in self._variables:
            return value
        if opcode in (op.ConstantComposite, EXPRESSION):
            self._check_parts(value)
            value.args = [self.use(arg) for arg in value.args]
        elif opcode == op.ConstantNull and not self._program.types.of(value.type).has_zero:
            self._refuse(value)
        elif not _is_simple(opcode) and opcode != ASSEMBLY:
            from spirula.llvm.write.export.constant_expressions import Expressions

            return self.use(Expressions(self._program).lower(value) or self._refuse(value))
        value.mark = len(self._listed)
        self._listed.append(value)
        return value

    def use_if_possible(self, value: Inst) -> Inst:
        """For metadata, which is never the reason for a refusal."""
        try:
            return self.use(value)
        except Error:
            return self.use(self._module.constants.undefined(self._module.types.u32))

    def _check_parts(self, value: Inst) -> None:
        type = value.type
        if value.op == op.ConstantComposite and type.op != op.TypeStruct:
            if type.op == op.TypeCooperativeMatrixKHR:
                self._refuse(value)
            if len(value.args) != type.count:
                message = f"a constant has {len(value.args)} parts, and its type {type.count}"
                raise self._module.invalid(value, message)

    def _refuse(self, value: Inst) -> Inst:
        from spirula.ir.printer import opcode_name

        name = opcode_name(value.literals[0] if value.op == op.SpecConstantOp else value.op)
        message = f"this Op{name} cannot be written as a constant of LLVM's"
        raise self._module.unsupported(value, message, "compute the value inside a function")


def _is_simple(opcode: i64) -> bool:
    """Whether it is the opcode of a constant that has no parts."""
    return opcode in (
        op.ConstantTrue,
        op.ConstantFalse,
        op.Constant,
        op.ConstantNull,
        op.Undef,
        op.PoisonKHR,
    )


def required_bits(program: Program, value: Inst, user: Inst) -> int:
    """The number that the constant `value` is."""
    bits = known_bits(value.resolved())
    if bits is None:
        raise program.module.invalid(user, "an operand that must be a constant number is none")
    return bits
