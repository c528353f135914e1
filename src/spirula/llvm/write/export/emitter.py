"""Puts instructions into a body in their final form: operands resolved, result numbered."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.opcodes import FIRST_FORM
from spirula.ir.values import Inst, Type, unpack_string
from spirula.llvm.write.export.constants import ConstantPool
from spirula.llvm.write.export.decorations import Decorator
from spirula.llvm.write.export.symbols import Symbols
from spirula.llvm.write.metadata import Argument
from spirula.llvm.write.names import Names
from spirula.llvm.write.program import Program, Routine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Emitter:
    """Serves one function."""

    def __init__(self, symbols: Symbols, routine: Routine) -> None:
        self.symbols = symbols
        self.program: Program = symbols.program
        self.module = symbols.program.module
        self.pool: ConstantPool = symbols.pool
        self.decorator: Decorator = symbols.decorator
        self.names = Names()
        self.out: list[Inst] = []
        self._routine = routine
        self._count: i64 = 0

    def define(self, value: Inst, form: i64) -> None:
        """Number a value, which stands in its place already."""
        value.op = form
        value.mark = self._count
        self._count += 1
        if len(value.name):
            value.name = self.names.claim_local(value.name)
            self._routine.named.append(value)

    def resolve_operands(self, args: list[Inst], first: i64) -> None:
        for position in range(first, len(args)):
            arg = args[position]
            if arg.op < FIRST_FORM:
                args[position] = self._operand(arg)

    def _operand(self, arg: Inst) -> Inst:
        if arg.forward is not None:
            arg = arg.resolved()
            if arg.op >= FIRST_FORM:
                return arg
        if arg.op == op.String:
            attachments = self.program.attachments
            arg = attachments.argument(attachments.string(unpack_string(arg.literals)))
        if isinstance(arg, Argument):
            self._routine.metadata_arguments.append(arg)
            return arg
        return self.pool.use(arg)

    def put(self, inst: Inst, form: i64, flags: i64 = 0, first: i64 = 0) -> None:
        """Append `inst` in this form. Its arguments before `first` are resolved already."""
        self.resolve_operands(inst.args, first)
        inst.flags = flags
        if inst.type.op == op.TypeVoid:
            inst.op = form
        else:
            self.define(inst, form)
        self.out.append(inst)
        decorations = inst.decorations
        if decorations is not None:
            self.decorator.apply(inst, decorations)

    def finish(self, inst: Inst, form: i64, args: list[Inst], flags: i64 = 0) -> None:
        """`put`, with other arguments."""
        inst.args = args
        self.put(inst, form, flags)

    def beside(self, inst: Inst, type: Type, args: list[Inst]) -> Inst:
        """A new instruction at the source position of `inst`, which is yet to be `put`."""
        made = Inst(op.Nop, type, args)
        made.source_pos = inst.source_pos
        locations = self.program.attachments.locations
        if inst in locations:
            locations[made] = locations[inst]
        return made

    def step(self, inst: Inst, form: i64, type: Type, args: list[Inst]) -> Inst:
        """Append a step on the way to `inst`."""
        made = self.beside(inst, type, args)
        self.put(made, form)
        return made

    def refusal(self, inst: Inst, circumstance: str = "") -> Unsupported:
        from spirula.ir.printer import opcode_name

        name = f"{'' if opcodes.is_extended(inst.op) else 'Op'}{opcode_name(inst.op)}"
        message = f"{name}{circumstance} cannot be written as LLVM IR"
        return self.module.unsupported(inst, message, "build the module without it")

    def u32(self, number: int) -> Inst:
        return self.pool.number(self.module.types.u32, number)
