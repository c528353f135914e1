"""What all of the writer reports to: the names that are taken, what is needed, and refusals."""

from __future__ import annotations

from spirula.builtins.webgpu import LATER_FUNCTIONS
from spirula.errors import Diagnostic
from spirula.grammar import op
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.wgsl.names import Names
from spirula.wgsl.needs import Needs
from spirula.wgsl.refusals import refusal
from spirula.wgsl.terms import SIMPLE, Term


class Context:
    def __init__(self, module: Module, avoided: set[str], needs: Needs) -> None:
        self.module = module
        self.needs = needs
        self.names = Names(avoided)
        self.refusals: list[Diagnostic] = []
        # What is being written, and so takes the blame for a type or a constant.
        self.at = Inst(op.Nop, module.types.void, [])

    def enable(self, extension: str) -> None:
        if extension:
            self.needs.extensions.add(extension)

    def note_call(self, builtin: str) -> None:
        """Of a builtin function that not all of WGSL's compilers have."""
        self.needs.language_features.add(LATER_FUNCTIONS[builtin])

    def refuse_type(self, construct: str, help: str) -> None:
        self.refusals.append(refusal(self.module, self.at, construct, help))

    def refuse(self, inst: Inst, construct: str, help: str) -> Term:
        """Record a refusal, and return a stand-in that lets the search for others go on."""
        self.refusals.append(refusal(self.module, inst, construct, help))
        return Term("refused", SIMPLE, inst.type)
