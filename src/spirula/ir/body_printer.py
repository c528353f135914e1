"""A module's functions as text with one instruction on each line, be they graphs or trees.

Every sequence of a tree is shown with its last step, also where the tree leaves that unsaid.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes, tree
from spirula.ir.constants import sign_extended
from spirula.ir.graph import Block
from spirula.ir.literals import spell_literals
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.printer import Printer, enumerant_name
from spirula.ir.tree import Case, If, Loop, Switch
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORDS: Final = {
    opcodes.EXIT_SWITCH: "exit_switch",
    opcodes.EXIT_LOOP: "exit_loop",
    opcodes.CONTINUE: "continue",
    opcodes.BREAK_IF: "break_if",
    op.Return: "ret",
    op.ReturnValue: "ret",
    op.Unreachable: "unreachable",
    op.Kill: "kill",
    op.TerminateInvocation: "kill",
}


def print_tree(module: Module) -> str:
    """What `--to tree` shows, which leaves out details. `module_printer` has them all."""
    printer = BodyPrinter()
    printer.module(module)
    return "\n".join(printer.lines) + "\n"


class BodyPrinter(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        # What is still to be printed, last first, each with its indentation.
        self._pending: list[tuple[Inst | str, str]] = []
        self._behaviors: dict[Inst, int] = {}

    def module(self, module: Module) -> None:
        for inst in module.globals:
            self.lines.append(self.instruction(inst) + self.details(inst))
        entry_points: dict[Function, list[EntryPoint]] = {}
        for entry in module.entry_points:
            entry_points.setdefault(entry.function, []).append(entry)
        for function in module.functions:
            if self.lines:
                self.lines.append("")
            for entry in entry_points.get(function, []):
                self.entry_point(entry)
            self.function(function)

    def details(self, inst: Inst) -> str:
        """What follows an instruction, a parameter or the head of a function or construct."""
        return ""

    def entry_point(self, entry: EntryPoint) -> None:
        self.lines.append(f"entry {enumerant_name('ExecutionModel', entry.model)} {entry.name!r}")

    def function(self, function: Function) -> None:
        name = self.value(function)
        parameters = [
            f"{self.value(each)}: {self.type(each.type)}{self.details(each)}"
            for each in function.parameters
        ]
        head = f"function {name}({', '.join(parameters)}) -> {self.type(function.result_type)}"
        head += self.details(function)
        if function.tree is not None:
            self._tree(head, function.tree)
        elif function.blocks:
            self.lines.append(head + " {")
            for block in function.blocks:
                self._block(block)
            self.lines.append("}")
        else:
            self.lines.append(head)

    def _block(self, block: Block) -> None:
        lines = [self._statement(inst) for inst in [*block.phis, *block.body]]
        merge = block.merge
        if merge is not None and merge.continue_target is None:
            control = _control("SelectionControl", merge.control)
            lines.append(f"selection_merge {self.block(merge.block)}{control}")
        elif merge is not None and merge.continue_target is not None:
            blocks = f"{self.block(merge.block)}, continue {self.block(merge.continue_target)}"
            lines.append(f"loop_merge {blocks}{_control('LoopControl', merge.control)}")
        if block.loop_hint:
            lines.append(f"loop_hint{_control('LoopControl', block.loop_hint)}")
        lines.append(self._terminator(block))
        self.lines.append(f"{self.block(block)}:")
        self.lines.extend(["  " + line for line in lines])

    def _terminator(self, block: Block) -> str:
        exit = block.terminator
        if not opcodes.is_branch(exit.op):
            return self._statement(exit)
        operands = [self.value(arg) for arg in exit.args]
        labels = ["default", *[_case_value(exit, case) for case in exit.literals if exit.args]]
        for position, target in enumerate(block.targets):
            is_case = exit.op == op.Switch and position < len(labels)
            operands.append((f"{labels[position]}: " if is_case else "") + self.block(target))
        word = "switch" if exit.op == op.Switch else "br"
        return f"{word} {', '.join(operands)}{self.details(exit)}"

    def _tree(self, head: str, root: list[Inst]) -> None:
        self._behaviors = tree.behaviors(root)
        self._pending.append(("}", ""))
        self._push(head + " {", root, "", "")
        while self._pending:
            item, indent = self._pending.pop()
            if isinstance(item, str):
                self.lines.append(indent + item)
            elif opcodes.is_construct(item.op):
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
            self._push(f"loop{self.details(inst)} {{", inst.body, "continue", indent)
        elif isinstance(inst, Switch):
            for case in reversed(inst.cases):
                self._pending.append(("}", indent + "  "))
                self._push(_case_head(inst, case), case.body, "exit_switch", indent + "  ")
            self._pending.append((f"switch {self.value(inst.args[0])} {{", indent))

    def _statement(self, inst: Inst) -> str:
        word = _WORDS.get(inst.op)
        if word is None:
            return self.instruction(inst) + self.details(inst)
        return " ".join([word, *[self.value(arg) for arg in inst.args]])


def _case_head(switch: Switch, case: Case) -> str:
    labels = [_case_value(switch, bits) for bits in case.values]
    return f"case {', '.join(labels + ['default'] * case.is_default)} {{"


def _case_value(switch: Inst, bits: int) -> str:
    type = switch.args[0].type
    return str(sign_extended(bits, type.width) if type.signed else bits)


def _control(kind: str, words: tuple[int, ...]) -> str:
    return f" [{' '.join(spell_literals(kind, words))}]" if words and words[0] else ""
