"""Writes a `Program` as LLVM's assembly."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.opcodes import (
    ADDRESS,
    ALLOCA,
    BINARY,
    CALL,
    CAST,
    COMPARE,
    EXTRACT_ELEMENT,
    EXTRACT_VALUE,
    FLOAT_BINARY,
    FREEZE,
    INSERT_ELEMENT,
    INSERT_VALUE,
    LOAD,
    NEGATE,
    SELECT,
    SHUFFLE,
)
from spirula.ir.values import Inst
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.metadata import Argument, ArgumentList, Metadata, Node, String, Value
from spirula.llvm.write.program import (
    ALIGNMENT,
    FAST_MATH,
    SIGNATURE_SHIFT,
    VOLATILE,
    Attribute,
    Program,
    Routine,
    Variable,
    has_result,
)
from spirula.llvm.write.text.values import Speller, identifier, metadata_name, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_CONVENTIONS: Final = {llvm.SPIR_FUNC: " spir_func", llvm.SPIR_KERNEL: " spir_kernel"}
_WRAPS: Final[tuple[str, ...]] = ("", " nuw", " nsw", " nuw nsw")
_FAST_MATH_WORDS: Final = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
# The forms that are a word, flags, and then each operand with its type.
_LISTED: Final = {
    NEGATE: "fneg",
    SELECT: "select",
    EXTRACT_ELEMENT: "extractelement",
    INSERT_ELEMENT: "insertelement",
    SHUFFLE: "shufflevector",
    EXTRACT_VALUE: "extractvalue",
    INSERT_VALUE: "insertvalue",
    FREEZE: "freeze",
}
_EFFECTS: Final = {"readnone": "memory(none)", "readonly": "memory(read)"}


def write_text(program: Program) -> str:
    return _Writer(program).write()


class _Writer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._attachments = program.attachments
        self._speller = Speller(program)
        self._lines: list[str] = []
        self._labels: list[str] = []
        # The number of each group of attributes, by its text.
        self._groups: dict[str, int] = {}
        self._first_node = len(program.strings) + len(program.values)

    def write(self) -> str:
        program, lines = self._program, self._lines
        for variable in program.variables:
            lines.append(self._variable(variable))
        self._end_section()
        for routine in program.routines:
            self._routine(routine)
            lines.append("")
        metadata = self._metadata()
        lines.extend([f"attributes #{n} = {{{text} }}" for text, n in self._groups.items()])
        self._end_section()
        head = [f'target datalayout = "{program.layout}"', f'target triple = "{program.triple}"']
        return "\n".join([*head, "", *self._structs(), *lines, *metadata, ""])

    def _end_section(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def _structs(self) -> list[str]:
        speller = self._speller
        lines = []
        for type in self._program.types.all:
            if type.kind == llvm.TYPE_STRUCT or type.kind == llvm.TYPE_OPAQUE:
                body = speller.struct_body(type) if type.kind == llvm.TYPE_STRUCT else "opaque"
                lines.append(f"{speller.llvm_type(type)} = type {body}")
        return [*lines, ""] if lines else lines

    def _group(self, attributes: list[Attribute]) -> str:
        if not attributes:
            return ""
        modern = [(_EFFECTS.get(n, n) if value is None else n, value) for n, value in attributes]
        return f" #{self._groups.setdefault(self._speller.attributes(modern), len(self._groups))}"

    def _variable(self, variable: Variable) -> str:
        speller = self._speller
        words = [speller.value(variable.value), "="]
        if variable.linkage != "external" or variable.initializer is None:
            words.append(variable.linkage)
        if variable.space:
            words.append(f"addrspace({variable.space})")
        words.append("constant" if variable.is_constant else "global")
        words.append(speller.llvm_type(variable.type))
        if variable.initializer is not None:
            words.append(speller.value(variable.initializer))
        alignment = f", align {variable.alignment}" if variable.alignment else ""
        attached = self._attached(variable.value, ",")
        return f"{' '.join(words)}{alignment}{attached}{self._group(variable.attributes)}"

    def _routine(self, routine: Routine) -> None:
        function, signature, speller = routine.value, routine.signature, self._speller
        assert isinstance(function, Function)
        if routine.is_defined:
            self._name_locals(function)
        parameters = []
        for position, type in enumerate(signature.parameters):
            text = speller.llvm_type(type) + speller.attributes(signature.attributes[position + 1])
            if routine.is_defined:
                text += " " + speller.value(function.parameters[position])
            parameters.append(text)
        if signature.is_variadic:
            parameters.append("...")
        header = (
            ("" if routine.linkage == "external" else f" {routine.linkage}")
            + _CONVENTIONS.get(signature.convention, "")
            + f"{speller.attributes(signature.attributes[0])} {speller.llvm_type(signature.result)}"
            + f" {speller.value(function)}({', '.join(parameters)})"
            + self._group(routine.attributes)
        )
        attached = self._attached(function, "")
        if not routine.is_defined:
            self._lines.append(f"declare{attached}{header}")
            return
        self._lines.append(f"define{header}{attached} {{")
        for block in function.blocks:
            self._block(block)
        self._lines.append("}")

    def _name_locals(self, function: Function) -> None:
        """What has no name is numbered, values and blocks in one sequence."""
        names: list[str] = []
        self._labels = []
        count = _name_values(function.parameters, names, 0)
        for block in function.blocks:
            self._labels.append(f"%{identifier(block.name) if block.name else count}")
            count += 0 if block.name else 1
            count = _name_values([*block.phis, *block.body], names, count)
        self._speller.set_locals(names)

    def _block(self, block: Block) -> None:
        if block.index:
            self._lines.append("")
        if block.index or block.name:
            self._lines.append(f"{self._labels[block.index][1:]}:")
        for phi in block.phis:
            self._line(phi, self._phi(phi))
        for inst in block.body:
            self._line(inst, self._instruction(inst))
        self._line(block.terminator, self._terminator(block))

    def _line(self, inst: Inst, text: str) -> None:
        result = f"{self._speller.value(inst)} = " if has_result(inst) else ""
        location = self._attachments.locations.get(inst)
        if location is not None:
            node = self._reference(location) if location.is_distinct else self._node(location)
            text += f", !dbg {node}"
        self._lines.append(f"  {result}{text}{self._attached(inst, ',')}")

    def _phi(self, phi: Phi) -> str:
        entries = [
            f"[ {self._speller.value(phi.args[position])}, {self._labels[source.index]} ]"
            for position, source in enumerate(phi.sources)
        ]
        return f"phi {self._speller.type(phi.type)} {', '.join(entries)}"

    def _instruction(self, inst: Inst) -> str:
        speller = self._speller
        form, args, flags = inst.op, inst.args, inst.flags
        if CAST <= form < COMPARE:
            return (
                f"{llvm.CASTS[form - CAST]} {speller.typed(args[0])} to {speller.type(inst.type)}"
            )
        if form < NEGATE:
            return f"{_operator(form, flags)} {speller.typed(args[0])}, {speller.value(args[1])}"
        if form == ADDRESS:
            word = "getelementptr inbounds" if flags else "getelementptr"
            return f"{word} {speller.type(args[0].type)}, {speller.all_typed(args[1:])}"
        if form == CALL:
            return self._call(inst)
        if LOAD <= form <= ALLOCA:
            return f"{self._memory(inst)}, align {1 << (flags & ALIGNMENT) - 1}"
        text = f"{_LISTED[form]}{_fast_math(flags)} {speller.all_typed(args)}"
        if form in (EXTRACT_VALUE, INSERT_VALUE):
            text += "".join([f", {index}" for index in inst.literals])
        return text

    def _memory(self, inst: Inst) -> str:
        speller, args = self._speller, inst.args
        if inst.op == ALLOCA:
            count = speller.typed(args[1])
            return f"alloca {speller.type(args[0].type)}{'' if count == 'i32 1' else f', {count}'}"
        volatile = " volatile" if inst.flags & VOLATILE else ""
        if inst.op == LOAD:
            return f"load{volatile} {speller.type(inst.type)}, {speller.typed(args[0])}"
        return f"store{volatile} {speller.typed(args[1])}, {speller.typed(args[0])}"

    def _call(self, inst: Inst) -> str:
        speller, table = self._speller, self._program.types
        signature = self._program.signatures[inst.flags >> SIGNATURE_SHIFT]
        slots = signature.attributes
        arguments = []
        for position in range(1, len(inst.args)):
            arg = inst.args[position]
            attributes = speller.attributes(slots[position]) if position < len(slots) else ""
            text = (
                self._reference(arg.metadata) if isinstance(arg, Argument) else speller.value(arg)
            )
            arguments.append(f"{speller.type(arg.type)}{attributes} {text}")
        type = signature.result
        if signature.is_variadic:
            type = table.function(type, signature.parameters, True)
        space = table.of(inst.args[0].type).numbers[0]
        return (
            f"call{_fast_math(inst.flags & FAST_MATH)}{_CONVENTIONS.get(signature.convention, '')}"
            f"{speller.attributes(slots[0])}{f' addrspace({space})' if space else ''}"
            f" {speller.llvm_type(type)} {speller.value(inst.args[0])}({', '.join(arguments)})"
            f"{self._group(signature.call_attributes)}"
        )

    def _terminator(self, block: Block) -> str:
        inst, speller = block.terminator, self._speller
        labels = [f"label {self._labels[target.index]}" for target in block.targets]
        if inst.op == op.Switch:
            cases = [
                f"    {speller.typed(inst.args[position])}, {labels[position]}\n"
                for position in range(1, len(labels))
            ]
            return f"switch {speller.typed(inst.args[0])}, {labels[0]} [\n{''.join(cases)}  ]"
        if labels:
            return "br " + ", ".join([speller.typed(arg) for arg in inst.args] + labels)
        if inst.op == op.Unreachable:
            return "unreachable"
        return f"ret {speller.typed(inst.args[0])}" if inst.args else "ret void"

    def _attached(self, holder: Inst, separator: str) -> str:
        pairs = self._attachments.attached.get(holder)
        if pairs is None:
            return ""
        return "".join(
            [f"{separator} !{metadata_name(kind)} {self._reference(node)}" for kind, node in pairs]
        )

    def _reference(self, metadata: Metadata | None) -> str:
        if isinstance(metadata, Node):
            if metadata.is_inline or isinstance(metadata, ArgumentList):
                return self._node(metadata)
            return f"!{metadata.number - self._first_node}"
        if isinstance(metadata, String):
            return f"!{quoted(metadata.text)}"
        return self._speller.typed(metadata.value) if isinstance(metadata, Value) else "null"

    def _node(self, node: Node) -> str:
        text = node.text([self._reference(operand) for operand in node.operands])
        return f"distinct {text}" if node.is_distinct else text

    def _metadata(self) -> list[str]:
        lines = []
        for name, nodes in self._attachments.named.items():
            listed = ", ".join([self._reference(node) for node in nodes])
            lines.append(f"!{metadata_name(name)} = !{{{listed}}}")
        lines.append("")
        for node in self._program.nodes:
            if not node.is_inline:
                lines.append(f"{self._reference(node)} = {self._node(node)}")
        return lines


def _name_values(values: list[Inst], names: list[str], count: int) -> int:
    for value in values:
        if not has_result(value):
            continue
        if value.name:
            names.append(f"%{identifier(value.name)}")
        else:
            names.append(f"%{count}")
            count += 1
    return count


def _operator(form: i64, flags: i64) -> str:
    if form < FLOAT_BINARY:
        return llvm.INTEGER_OPERATORS[form - BINARY] + _WRAPS[flags]
    if form < CAST:
        return llvm.FLOAT_OPERATORS[form - FLOAT_BINARY] + _fast_math(flags)
    predicate = form - COMPARE
    if predicate < llvm.FIRST_INTEGER_PREDICATE:
        return f"fcmp{_fast_math(flags)} {llvm.FLOAT_PREDICATES[predicate]}"
    return f"icmp {llvm.INTEGER_PREDICATES[predicate - llvm.FIRST_INTEGER_PREDICATE]}"


def _fast_math(flags: i64) -> str:
    if not flags or flags == llvm.FAST:
        return " fast" if flags else ""
    return "".join([f" {word}" for bit, word in enumerate(_FAST_MATH_WORDS) if flags & 2 << bit])
