"""The verifier: checks a module against its form, and changes nothing in it, not even a mark.

The rules, as a `Violation` names them:

    form        nothing is there that the form excludes
    definition  each value stands in one place, and each operand stands somewhere in reach
    forward     no value that has a `forward` is left standing, or is used
    operands    an instruction has as many operands as the grammar gives it
    type        operands and results have the types that the instruction needs, calls included
    signature   parameters and returned values agree with the function's type
    terminator  a terminator ends each block, stands nowhere else, and has its targets
    phi         a phi stands among the phis, with one value of its type for each predecessor
    dominance   a definition dominates its uses
    tree        exits and constructs are as `spirula.ir.tree` says
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel, StorageClass
from spirula.ir import form, opcodes
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst
from spirula.verify.graphs import check_graph
from spirula.verify.instructions import InstructionCheck
from spirula.verify.report import Report, Violation, operand_name
from spirula.verify.trees import check_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def verify(module: Module, form: i64) -> list[Violation]:
    return _Verifier(module, form).run().violations


def least_form(module: Module) -> i64:
    """The flags that the module cannot do without."""
    return _Verifier(module, -1).run().found


class _Verifier:
    def __init__(self, module: Module, form: i64) -> None:
        self._module = module
        self._report = Report(form)
        self._instructions = InstructionCheck(module, self._report)
        # The function that each value stands in; None for a global or a function.
        self._homes: dict[Inst, Function | None] = {}
        self._interned = set(module.constants.all_interned())
        # The values in use that stand in no list, in the order in which they were met.
        self._unlisted: list[Inst] = []
        self._is_met: set[Inst] = set()

    def run(self) -> Report:
        module, report = self._module, self._report
        self._define([*module.source_notes, *module.globals, *module.functions])
        bodies = [function.instructions() for function in module.functions]
        for function, body in zip(module.functions, bodies, strict=True):
            report.function = function
            self._define(function.parameters + body)
        for function, body in zip(module.functions, bodies, strict=True):
            report.function = function
            self._check_function(function, body)
        report.function = None
        for inst in module.globals:
            self._check(inst)
            if opcodes.is_variable(inst.op) and inst.type.space == StorageClass.Function:
                report.note(form.MISPLACED_VARIABLES, inst)
        self._check_entry_points()
        for inst in self._unlisted:  # It grows by the parts of these.
            self._check(inst)
        return report

    def _define(self, values: list[Inst]) -> None:
        for value in values:
            if value in self._homes:
                self._report.add("definition", value, "it stands twice")
            if value.forward is not None:
                message = "it was replaced, and still stands"
                self._report.add_unless(form.FORWARDS, "forward", value, message)
            self._homes[value] = self._report.function

    def _check_function(self, function: Function, body: list[Inst]) -> None:
        report = self._report
        self._instructions.check_signature(function)
        for inst in body:
            self._check(inst)
        if function.blocks and function.tree is not None:
            report.add("tree", function, "it has both blocks and a tree")
        elif function.blocks:
            check_graph(function, report)
            self._check_variables(function.blocks[0].body, body)
        elif function.tree is not None:
            check_tree(function, function.tree, report)
            self._check_variables(function.tree, body)

    def _check_variables(self, start: list[Inst], body: list[Inst]) -> None:
        """Variables lead the first block or the outermost sequence, with only notes among them."""
        leading: set[Inst] = set()
        for inst in start:
            if not opcodes.is_variable(inst.op) and inst.op != op.ExtInst:
                break
            leading.add(inst)
        for inst in body:
            if opcodes.is_variable(inst.op) and inst not in leading:
                self._report.note(form.MISPLACED_VARIABLES, inst)

    def _check_entry_points(self) -> None:
        for entry in self._module.entry_points:
            function = entry.function
            sizes = [arg for mode in entry.modes for arg in mode.args]
            for value in [function, *entry.bound, *sizes]:
                self._check_use(function, value)
            if any(self._homes.get(each, function) is not None for each in entry.interface):
                self._report.note(form.STALE_INTERFACES, function)
            if function.is_declaration:
                self._report.add("definition", function, "an entry point has no body")
            has_signature = bool(function.parameters) or function.result_type.op != op.TypeVoid
            if has_signature and entry.model != ExecutionModel.Kernel:
                self._report.note(form.STAGE_PARAMETERS, function)

    def _check(self, inst: Inst) -> None:
        for arg in inst.args:
            self._check_use(inst, arg)
        self._instructions.check(inst)

    def _check_use(self, user: Inst, value: Inst) -> None:
        """Within one function, the checks of graphs and of trees go on from here."""
        report = self._report
        if value.forward is not None:
            message = f"{operand_name(value)} was replaced, and is still used"
            report.add_unless(form.FORWARDS, "forward", user, message)
        elif value in self._homes:
            home = self._homes[value]
            if home is not None and home is not report.function:
                report.add("definition", user, f"{operand_name(value)} stands in '{home.name}'")
        elif (
            opcodes.is_fixed_constant(value.op)
            or opcodes.is_unlisted(value.op)
            or value.op in (TYPE_OPERAND, op.Undef)
            or value in self._interned
        ):
            if value.op == op.SpecConstantOp and report.function is not None:
                report.note(form.CONSTANT_EXPRESSIONS, user)
            if value not in self._is_met:
                self._is_met.add(value)
                self._unlisted.append(value)
        else:
            is_address = value.op == op.Function and user.op != op.FunctionCall
            flag = form.STALE_ADDRESSES if is_address else 0
            report.add_unless(flag, "definition", user, f"{operand_name(value)} stands nowhere")
