"""A module whose bodies are trees, as text with one instruction on each line.

Every sequence is shown with its last step, also where the tree leaves that unsaid.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import tree
from spirula.ir.constants import sign_extended
from spirula.ir.module import Function, Module
from spirula.ir.printer import Printer, enumerant_name, type_name
from spirula.ir.tree import Case, If, Loop, Switch
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORDS: Final = {
    tree.EXIT_SWITCH: "exit_switch",
    tree.EXIT_LOOP: "exit_loop",
    tree.CONTINUE: "continue",
    tree.BREAK_IF: "break_if",
    op.Return: "ret",
    op.ReturnValue: "ret",
    op.Unreachable: "unreachable",
    op.Kill: "kill",
    op.TerminateInvocation: "kill",
}


def print_tree(module: Module) -> str:
    printer = _TreePrinter()
    for inst in module.globals:
        printer.lines.append(printer.instruction(inst))
    for function in module.functions:
        if printer.lines:
            printer.lines.append("")
        for entry in module.entry_points:
            if entry.function is function:
                model = enumerant_name("ExecutionModel", entry.model)
                printer.lines.append(f"entry {model} {entry.name!r}")
        printer.function(function)
    return "\n".join(printer.lines) + "\n"


class _TreePrinter(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        # What is still to be printed, last first, each with its indentation.
        self._pending: list[tuple[Inst | str, str]] = []
        self._behaviors: dict[Inst, int] = {}

    def function(self, function: Function) -> None:
        name = self.value(function)
        parameters = [f"{self.value(p)}: {type_name(p.type)}" for p in function.parameters]
        head = f"function {name}({', '.join(parameters)}) -> {type_name(function.result_type)}"
        if function.tree is None:
            self.lines.append(head)
            return
        self._behaviors = tree.behaviors(function.tree)
        self._pending.append(("}", ""))
        self._push(head + " {", function.tree, "", "")
        while self._pending:
            item, indent = self._pending.pop()
            if isinstance(item, str):
                self.lines.append(indent + item)
            elif tree.IF <= item.op <= tree.LOOP:
                self._construct(item, indent)
            else:
                self.lines.append(indent + self._statement(item))

    def _push(self, head: str, sequence: list[Inst], ending: str, indent: str) -> None:
        inner = indent + "  "
        if sequence and not self._behaviors.get(sequence[-1], tree.GOES_ON) & tree.GOES_ON:
            self._pending.append(("unreachable", inner))
        elif ending and not (sequence and sequence[-1].op in _WORDS):
            self._pending.append((ending, inner))
        self._pending.extend([(inst, inner) for inst in reversed(sequence)])
        self._pending.append((head, indent))

    def _construct(self, inst: Inst, indent: str) -> None:
        self._pending.append(("}", indent))
        if isinstance(inst, If):
            if inst.otherwise:
                self._push("} else {", inst.otherwise, "exit_if", indent)
            self._push(f"if {self.value(inst.args[0])} {{", inst.then, "exit_if", indent)
        elif isinstance(inst, Loop):
            if inst.continuing:
                self._pending.append(("}", indent + "  "))
                self._push("continuing {", inst.continuing, "", indent + "  ")
            self._push("loop {", inst.body, "continue", indent)
        elif isinstance(inst, Switch):
            for case in reversed(inst.cases):
                self._pending.append(("}", indent + "  "))
                self._push(_case_head(inst, case), case.body, "exit_switch", indent + "  ")
            self._pending.append((f"switch {self.value(inst.args[0])} {{", indent))

    def _statement(self, inst: Inst) -> str:
        word = _WORDS.get(inst.op)
        if word is None:
            return self.instruction(inst)
        return " ".join([word, *[self.value(arg) for arg in inst.args]])


def _case_head(switch: Switch, case: Case) -> str:
    type = switch.args[0].type
    labels = [str(sign_extended(n, type.width) if type.signed else n) for n in case.values]
    return f"case {', '.join(labels + ['default'] * case.is_default)} {{"
