"""The verifier's rules for one instruction: its operands, their types, and the form it takes."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import StorageClass
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import form, opcodes
from spirula.ir.atomic import is_atomic
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.verify.report import Report
from spirula.verify.types import type_fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The arguments of the instructions that the grammar lacks, or gives labels.
_ARGUMENT_COUNTS: Final[dict[int, int]] = {
    op.Branch: 0, op.BranchConditional: 1, op.Switch: 1, TYPE_OPERAND: 0, opcodes.IF: 1,
    opcodes.SWITCH: 1, opcodes.LOOP: 0, opcodes.EXIT_SWITCH: 0, opcodes.EXIT_LOOP: 0,
    opcodes.CONTINUE: 0, opcodes.BREAK_IF: 1, opcodes.UNIFORM_LOAD: 1, opcodes.WARP_SYNC: 1,
    opcodes.WARP_SHUFFLE: 3, opcodes.WARP_BALLOT: 2, opcodes.WARP_MATCH: 2, opcodes.WARP_REDUCE: 2,
    opcodes.BARRIER_COUNT: 1,
}  # fmt: skip
# The instruction of SPIR-V whose rule of types each of these follows.
_TYPED_LIKE: Final[dict[int, int]] = {
    opcodes.IF: op.BranchConditional,
    opcodes.BREAK_IF: op.BranchConditional,
    opcodes.SWITCH: op.Switch,
    opcodes.UNIFORM_LOAD: op.Load,
}
_BUILTIN_PREFIXES: Final = ("llvm.", "__spirv_")


class _Arity:
    """How many operands the grammar gives an opcode. Its rows for other sets have no result."""

    def __init__(self, opcode: i64) -> None:
        self.least = self.most = _ARGUMENT_COUNTS.get(opcode, 0)
        self.least_literals = 0
        self.is_open = False
        if opcode in _ARGUMENT_COUNTS:
            return
        row = INSTRUCTIONS.get(opcode)
        for kind in ["*"] if row is None else row[1].split():
            if kind.startswith("IdResult"):
                continue
            if kind.startswith("Id") and not kind.endswith("*"):
                self.least += 0 if kind.endswith("?") else 1
                self.most += 1
                continue
            self.least_literals += 0 if kind.endswith(("?", "*")) else 1
            # An enumerant may bring ids of its own, and so does an operation of `SpecConstantOp`.
            self.is_open = self.is_open or not kind.startswith(("LiteralInteger", "StorageClass"))

    def admits(self, inst: Inst) -> bool:
        if len(inst.args) < self.least or len(inst.literals) < self.least_literals:
            return False
        return self.is_open or len(inst.args) <= self.most


class InstructionCheck:
    def __init__(self, module: Module, report: Report) -> None:
        self._module = module
        self._report = report
        self._arities: dict[int, _Arity] = {}
        self._seen_types: set[Type] = set()

    def check_signature(self, function: Function) -> None:
        self._note_type(function.type, function)
        if [parameter.type for parameter in function.parameters] != function.type.members[1:]:
            self._report.add("signature", function, "its parameters are not those of its type")

    def check(self, inst: Inst) -> None:
        report = self._report
        self._note_type(inst.type, inst)
        if not self._has_operands(inst):
            message = f"{len(inst.args)} arguments and {len(inst.literals)} literals do not fit it"
            report.add("operands", inst, message)
            return
        report.note(_flags_of(inst), inst)
        function = report.function
        if function is not None and inst.op in (op.Return, op.ReturnValue):
            returned = inst.args[0].type if inst.args else self._module.types.void
            if returned is not function.result_type:
                report.add("signature", inst, "it does not return the function's result type")
        wanted = self._type_fault(inst)
        if wanted:
            excuse = form.RETYPED_VARIABLES if _may_use_retyped(inst) else 0
            if _takes_bool_as_integer(inst):
                excuse = form.ANY_WIDTHS
            report.add_unless(excuse, "type", inst, f"{opcode_name(inst.op)} needs {wanted}")

    def _has_operands(self, inst: Inst) -> bool:
        if inst.op not in self._arities:
            self._arities[inst.op] = _Arity(inst.op)
        return self._arities[inst.op].admits(inst)

    def _type_fault(self, inst: Inst) -> str:
        """SPIR-V's rules, applied to the nearest thing that SPIR-V has."""
        if inst.op in _TYPED_LIKE:
            inst = Inst(_TYPED_LIKE[inst.op], inst.type, inst.args)
        elif inst.op >= TYPE_OPERAND or inst.op in (op.String, op.ExtInstImport, op.ExtInst):
            return ""
        elif inst.op == op.FunctionCall and _is_variadic(inst):
            inst = Inst(inst.op, inst.type, inst.args[: len(inst.args[0].type.members)])
        return type_fault(self._module, inst)

    def _note_type(self, whole: Type, user: Inst) -> None:
        pending = [whole]
        while pending:
            type = pending.pop()
            if type not in self._seen_types:
                self._seen_types.add(type)
                self._report.note(_flags_of_type(type), user)
                pending.extend(type.members)


def _may_use_retyped(inst: Inst) -> bool:
    """Whether it takes a global variable, and agrees with it at least on the storage class."""
    for arg in inst.args:
        if arg.op == op.Variable and arg.type.space != StorageClass.Function:
            return not inst.type.is_pointer or inst.type.space == arg.type.space
    return False


def _takes_bool_as_integer(inst: Inst) -> bool:
    """In LLVM a bool is an integer of one bit, which can be switched on and cast."""
    if inst.op == op.Switch:
        return inst.args[0].type.op == op.TypeBool
    if inst.op != op.Bitcast:
        return False
    source, result = inst.args[0].type, inst.type
    has_bool = source.scalar.op == op.TypeBool or result.scalar.op == op.TypeBool
    return has_bool and source.lanes * source.scalar.width == result.lanes * result.scalar.width


def _flags_of(inst: Inst) -> i64:
    opcode = inst.op
    if opcodes.is_opencl_std(opcode):
        return form.PHYSICAL_ADDRESSES if opcode == opencl_std.printf else form.OPENCL_BUILTINS
    if opcode == op.FunctionCall:
        return form.BUILTIN_CALLS if _calls_builtin(inst) else 0
    if opcodes.is_pointer_chain(opcode) or opcode == op.CopyMemorySized:
        return form.PHYSICAL_ADDRESSES
    if opcodes.is_conversion(opcode):
        is_cast = inst.type.scalar.is_pointer or inst.args[0].type.scalar.is_pointer
        return form.PHYSICAL_ADDRESSES if is_cast else 0
    if opcode in (op.Phi, op.Select, op.Load):
        return form.VARIABLE_POINTERS if inst.type.is_pointer else 0
    if opcode == op.Store or opcode == op.ReturnValue:
        moved = inst.args[1 if opcode == op.Store else 0]
        return form.VARIABLE_POINTERS if moved.type.is_pointer else 0
    return 0


def _calls_builtin(call: Inst) -> bool:
    callee = call.args[0]
    is_declared = isinstance(callee, Function) and callee.is_declaration
    return _is_variadic(call) or (is_declared and callee.name.startswith(_BUILTIN_PREFIXES))


def _is_variadic(call: Inst) -> bool:
    callee = call.args[0]
    is_declared = isinstance(callee, Function) and callee.is_declaration
    return is_declared and len(call.args) > len(callee.type.members)


def _flags_of_type(type: Type) -> i64:
    if type.is_pointer:
        return form.TYPED_POINTERS if type.op == op.TypePointer else form.UNTYPED_POINTERS
    if is_atomic(type):
        return form.ATOMIC_TYPES
    if type.op == op.TypeInt:
        is_odd = type.width not in (8, 16, 32, 64)
    elif type.op == op.TypeVector:
        is_odd = type.count not in (2, 3, 4, 8, 16) or type.element.is_pointer
    else:
        is_odd = type.op == op.TypeArray and type.count == 0 and not type.args
    return form.ANY_WIDTHS if is_odd else 0
