"""Decorations and memory operands, as LLVM's flags and metadata."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, FPFastMathMode, MemoryAccess
from spirula.ir.constants import float_value
from spirula.ir.opcodes import (
    ALLOCA,
    BINARY,
    CALL,
    CAST,
    COMPARE,
    FLOAT_BINARY,
    NEGATE,
    SELECT,
    TYPE_OPERAND,
)
from spirula.ir.values import Annotation, Inst, split_string
from spirula.llvm.vocabulary import (
    CONTRACT,
    FAST,
    FIRST_INTEGER_PREDICATE,
    MUL,
    NSW,
    NUW,
    REASSOC,
    SHL,
)
from spirula.llvm.write.export.constants import required_bits
from spirula.llvm.write.metadata import Metadata, Node, self_referring
from spirula.llvm.write.program import FAST_MATH, SIGNATURE_SHIFT, Program, Signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

DECORATIONS: Final = "spirv.Decorations"

# SPIR-V's four lowest fast-math bits are LLVM's, one place lower.
_SHARED_FAST_MATH: Final = 15
_LITERAL_TWINS: Final = {
    Decoration.AlignmentId: Decoration.Alignment,
    Decoration.MaxByteOffsetId: Decoration.MaxByteOffset,
}
_SCOPE_KINDS: Final = {
    Decoration.AliasScopeINTEL: "alias.scope",
    Decoration.NoAliasINTEL: "noalias",
}
_KNOWN_ACCESS: Final = 7 | MemoryAccess.AliasScopeINTELMask | MemoryAccess.NoAliasINTELMask


class Decorator:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._module = program.module
        self._attachments = program.attachments
        self._alias_nodes: dict[Inst, Node] = {}

    def apply(self, inst: Inst, decorations: list[Annotation]) -> None:
        """Give an instruction, which has its form already, what its decorations say."""
        form = inst.op
        rest: list[Annotation] | None = None
        for decoration in decorations:
            kind = decoration.kind
            if kind == Decoration.NoSignedWrap or kind == Decoration.NoUnsignedWrap:
                if BINARY <= form <= BINARY + MUL or form == BINARY + SHL:
                    inst.flags |= NSW if kind == Decoration.NoSignedWrap else NUW
            elif kind == Decoration.FPFastMathMode:
                if _takes_fast_math(inst):
                    inst.flags |= _fast_math(decoration.literals[0])
            elif form == ALLOCA and is_alignment(decoration):
                continue
            elif kind == Decoration.AliasScopeINTEL or kind == Decoration.NoAliasINTEL:
                self._attach_scopes(inst, _SCOPE_KINDS[kind], decoration.args[0])
            elif kind != Decoration.FPMaxErrorDecorationINTEL or not self._bound(inst, decoration):
                rest = rest or []
                rest.append(decoration)
        if rest is not None:
            self._attachments.attach(inst, DECORATIONS, self.listing(inst, rest))

    def _bound(self, inst: Inst, error: Annotation) -> bool:
        """State the largest error of `inst` in LLVM's own way, if it has one."""
        ulps = float_value(error.literals[0], 32)
        if inst.op == CALL:
            shared = self._program.signatures[inst.flags >> SIGNATURE_SHIFT]
            own = Signature(shared.result, shared.parameters, shared.convention)
            own.attributes, own.is_variadic = shared.attributes, shared.is_variadic
            own.call_attributes = [*shared.call_attributes, ("fpbuiltin-max-error", f"{ulps:f}")]
            number = self._program.add_signature(own)
            inst.flags = inst.flags & FAST_MATH | number << SIGNATURE_SHIFT
            return True
        if inst.type.scalar.op != op.TypeFloat or not 0 < ulps < float("inf"):
            return False
        bound = self._module.constants.number(self._module.types.f32, error.literals[0])
        node = self._attachments.node([self._attachments.constant(bound)])
        self._attachments.attach(inst, "fpmath", node)
        return True

    def alignment(self, holder: Inst) -> int:
        """The alignment in bytes that `holder` is decorated with, or 0."""
        for decoration in holder.decorations or []:
            if is_alignment(decoration):
                stated = self._with_literals(holder, decoration).literals[0]
                return min(stated & -stated, 1 << 31)
        return 0

    def listing(self, holder: Inst, decorations: list[Annotation]) -> Node:
        """Decorations in the way that llvm-spirv reads and writes them."""
        plain = [self._with_literals(holder, decoration) for decoration in decorations]
        return self._attachments.node(
            [self._attachments.node(self.operands("Decoration", each)) for each in plain]
        )

    def _with_literals(self, holder: Inst, decoration: Annotation) -> Annotation:
        if decoration.kind not in _LITERAL_TWINS:
            return decoration
        number = required_bits(self._program, decoration.args[0], holder)
        return Annotation(_LITERAL_TWINS[decoration.kind], (number,))

    def operands(self, kind: str, annotation: Annotation) -> list[Metadata | None]:
        """The number of a Decoration or an ExecutionMode, and then its operands."""
        attachments = self._attachments
        operands: list[Metadata | None] = [attachments.integer(annotation.kind)]
        words = annotation.literals
        if words:
            from spirula.grammar.operands import ENUMERANTS

            for shape in ENUMERANTS[kind][annotation.kind][1].split():
                if shape == "LiteralString":
                    text, words = split_string(words)
                    operands.append(attachments.string(text))
                elif words:
                    operands.append(attachments.integer(words[0]))
                    words = words[1:]
        operands.extend([attachments.integer(word) for word in words])
        for arg in annotation.args:
            is_type = arg.op == TYPE_OPERAND
            value = self._module.constants.undefined(arg.type) if is_type else arg
            operands.append(attachments.constant(value))
        return operands

    def access(self, inst: Inst, mask: i64, scopes: list[Inst]) -> None:
        """Attach what a memory operand says besides Volatile and Aligned."""
        if mask & ~_KNOWN_ACCESS:
            message = "a memory operand of Vulkan's memory model cannot be written as LLVM IR"
            raise self._module.unsupported(inst, message, "use atomics and fences")
        if mask & MemoryAccess.Nontemporal:
            self._attachments.attach(inst, "nontemporal", self._attachments.integers([1]))
        if mask & MemoryAccess.AliasScopeINTELMask:
            self._attach_scopes(inst, "alias.scope", scopes[0])
        if mask & MemoryAccess.NoAliasINTELMask:
            self._attach_scopes(inst, "noalias", scopes[-1])

    def _attach_scopes(self, inst: Inst, kind: str, scopes: Inst) -> None:
        node = self._alias_node(scopes, op.AliasScopeListDeclINTEL)
        self._attachments.attach(inst, kind, node)

    def _alias_node(self, declaration: Inst, opcode: i64) -> Node:
        """A list holds scopes, and a scope its domain. The last two are told apart by identity."""
        if declaration.op != opcode:
            raise self._module.invalid(declaration, "this is not the alias declaration expected")
        node = self._alias_nodes.get(declaration)
        if node is None:
            if opcode == op.AliasScopeListDeclINTEL:
                node = Node([self._alias_node(s, op.AliasScopeDeclINTEL) for s in declaration.args])
            else:
                node = self_referring([])
                if opcode == op.AliasScopeDeclINTEL:
                    domain = self._alias_node(declaration.args[0], op.AliasDomainDeclINTEL)
                    node.operands.append(domain)
            self._alias_nodes[declaration] = node
        return node


def is_alignment(decoration: Annotation) -> bool:
    return decoration.kind == Decoration.Alignment or decoration.kind == Decoration.AlignmentId


def _takes_fast_math(inst: Inst) -> bool:
    form = inst.op
    if form in (CALL, SELECT):
        return inst.type.scalar.op == op.TypeFloat
    is_comparison = COMPARE <= form < COMPARE + FIRST_INTEGER_PREDICATE
    return FLOAT_BINARY <= form < CAST or is_comparison or form == NEGATE


def _fast_math(mode: i64) -> i64:
    if mode & FPFastMathMode.Fast:
        return FAST
    flags: i64 = (mode & _SHARED_FAST_MATH) << 1
    if mode & FPFastMathMode.AllowContract:
        flags |= CONTRACT
    if mode & FPFastMathMode.AllowReassoc:
        flags |= REASSOC
    return flags
