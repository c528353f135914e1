"""What the functions of one WGSL text share: types, constants, variables and helpers."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.wgsl.context import Context
from spirula.wgsl.helpers import TEMPLATES
from spirula.wgsl.literals import has_literal, literal
from spirula.wgsl.needs import ELEMENTS, Needs
from spirula.wgsl.refusals import type_refusal
from spirula.wgsl.terms import CONSTANT, PRIMARY, SIMPLE, UNARY, Construction, Term
from spirula.wgsl.types import TypeNames
from spirula.wgsl.usage import Usage
from spirula.wgsl.wrapping import LINE_WIDTH, rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from mypy_extensions import i64

# An array or struct constant with a longer text gets a declaration of its own.
_LONGEST_INLINE: Final = 60


class Unit(Context):
    """`derive` spells an expression over overrides, which takes all the rest of the writer."""

    def __init__(
        self,
        module: Module,
        avoided: set[str],
        needs: Needs,
        was_kernel: bool,
        derive: Callable[[Unit, Inst], Term],
    ) -> None:
        super().__init__(module, avoided, needs)
        self._derive = derive
        self.usage = Usage(was_kernel)
        # The memory semantics of all fences together.
        self.fenced: int = 0
        self.types = TypeNames(self, self.constant)
        self.has_overrides = False
        # The override that has been declared for each expression over others.
        self.derived: dict[str, Term] = {}
        self.silenced = needs.silenced
        self.constant_lines: list[str] = []
        self.variable_lines: list[str] = []
        self.helper_texts: list[str] = []
        # The helper that copies from one type to another of the same shape.
        self.copiers: dict[tuple[Type, Type], str] = {}
        self._helpers: dict[str, str] = {}
        self._variables: dict[str, str] = {}

    def variable(self, stem: str, type_name: str) -> str:
        """The name of a private variable of the writer's own, declared at its first use."""
        if stem not in self._variables:
            name = self._variables[stem] = self.names.in_module(stem, stem)
            self.variable_lines.append(f"var<private> {name}: {type_name};")
        return self._variables[stem]

    def number(self, type: Type, bits: int) -> Term:
        return self.constant(self.module.constants.number(type, bits))

    def constant(self, inst: Inst) -> Term:
        value = self.usage.value(inst)
        term = value.term
        if term is None:
            if inst.op == op.SpecConstantOp:
                return self._derive(self, inst)
            term = value.term = self._spell_constant(inst)
        return term

    def helper(self, stem: str, type: Type, template: str = "") -> str:
        """The name of a helper function for `type`, declared at its first use: see `helpers`."""
        type_name = self.types.name(type)
        types = self.module.types
        text = (template or TEMPLATES[stem]).replace("$T", type_name)
        name = self._helpers.get(stem + text)
        if name is None:
            suffix = type_name.partition("<")[0]
            name = self._helpers[stem + text] = self.names.callable(f"{stem}_{suffix}", stem)
            text = text.replace("$X", "x" if type.scalar is types.f32 else "$F(x)")
            is_vector = type.op == op.TypeVector
            text = text.replace("$<", "$U(" * is_vector).replace("$>", ")" * is_vector)
            for mark, scalar in (("$B", types.boolean), ("$U", types.u32), ("$F", types.f32)):
                text = text.replace(mark, self.types.name(types.shaped_like(type, scalar)))
            self.helper_texts.append(f"fn {name}{text.strip()}\n")
        return name

    def _spell_constant(self, inst: Inst) -> Term:
        type = inst.type
        name = self.types.name(type)
        if inst.op == op.ConstantComposite or inst.op == op.SpecConstantComposite:
            term = self._composite(inst, name)
        elif inst.op == op.ConstantNull or inst.op == op.Undef:
            if type.width:
                return self.number(type, 0)
            term = _fixed(name + "()", SIMPLE, type)
        elif inst.op == op.ConstantTrue or inst.op == op.ConstantFalse:
            term = _fixed("true" if inst.op == op.ConstantTrue else "false", SIMPLE, type)
        elif inst.op != op.Constant:
            return self.refuse(self.at, "this operand", "compute it in the function that uses it")
        elif type_refusal(type) is not None:
            return Term("refused", SIMPLE, type)
        elif has_literal(type, inst.literals[0]):
            text = literal(type, inst.literals[0])
            term = _fixed(text, UNARY if text.startswith("-") else SIMPLE, type)
        else:
            helper = self.helper("from_bits" if type.width == 32 else "from_half_bits", type)
            term = Term(f"{helper}({hex(inst.literals[0])}u)", PRIMARY, type)
        if term.stage == CONSTANT:
            term.constant = inst
        return term

    def _composite(self, inst: Inst, name: str) -> Term:
        type = inst.type
        is_splat = type.op == op.TypeVector and known_bits(inst) is not None
        parts = [self.constant(part) for part in (inst.args[:1] if is_splat else inst.args)]
        if type.op != op.TypeVector and all(_is_zero(part) for part in parts):
            return _fixed(name + "()", SIMPLE, type)
        if type.op == op.TypeVector and all(each.text == parts[0].text for each in parts):
            parts = parts[:1]  # An undefined lane is written as a zero.
        term = Construction(name, parts, type)
        if type.op == op.TypeArray:
            self.needs.note(self.at, ELEMENTS, len(parts))
        if len(term.text) > _LONGEST_INLINE and type.op != op.TypeVector:
            return self._declare(inst, term)
        return term

    def _declare(self, inst: Inst, term: Construction) -> Term:
        """Give a long constant a name: a `const` if it can be one, and else a function."""
        name = self.names.callable(inst.name, "table")
        type_name = self.types.name(term.type)
        if term.stage != CONSTANT:
            self.helper_texts.append(f"fn {name}() -> {type_name} {{\n  return {term.text};\n}}\n")
            return Term(name + "()", PRIMARY, term.type)
        line = f"const {name} = {term.text};"
        if len(line) > LINE_WIDTH:
            parts = rows([part.text for part in term.parts], "  ")
            line = f"const {name} = {type_name}(\n{parts}\n);"
        self.constant_lines.append(line)
        return _fixed(name, SIMPLE, term.type)


def _fixed(text: str, level: i64, type: Type) -> Term:
    term = Term(text, level, type)
    term.stage = CONSTANT
    return term


def _is_zero(term: Term) -> bool:
    constant = term.constant
    return constant is not None and (known_bits(constant) == 0 or term.text.endswith("()"))
