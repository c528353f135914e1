"""Write a module as WGSL.

The passes before it have left the module in this form:

- Bodies are trees. Parameters are values or pointers to whole function variables.
- There are no Input or Output variables. An entry function's parameters, and the members of its
  result struct, carry the Location, BuiltIn and interpolation decorations, and have the types that
  WGSL wants. The workgroup size is a LocalSize or LocalSizeId mode.
- A PushConstant variable is immediate data.
- A variable's own type gives its address space, its atomic parts (`ir.atomic`) and the kind of its
  texture, whatever the instructions that use it say. NonWritable on it makes a buffer read-only,
  and a private variable a `const`.
- Strides are WGSL's own and matrices are column-major. An Offset beyond the natural one pads the
  member before, and an ArrayStride on a struct pads its last member up to that size.
- An image type's depth field is 1 for a depth texture, and a storage image has a format and an
  access qualifier. A sampler type with the literal 1 is a comparison sampler. No variable is a
  combined image-sampler or an array of textures.
- Specialization constants in `globals` are scalars, or expressions over them.

Afterwards the `name` of each entry point, variable and override is the one that the text uses.
"""

from __future__ import annotations

from spirula.analysis.spec_values import is_override
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.wgsl.body import (
    FIRST_PRIVATE,
    OUTSIDE,
    REGIONS_OF_A_KIND,
    SHARED,
    SUBGROUP_LANE,
    SUBGROUP_SIZE,
    Body,
)
from spirula.wgsl.coalescing import coalesce
from spirula.wgsl.composites import part
from spirula.wgsl.names import identifier, port_name
from spirula.wgsl.needs import FUNCTION_BYTES, Needs, size_of
from spirula.wgsl.overrides import declare_override, derive
from spirula.wgsl.shapes import lay_out
from spirula.wgsl.statements import Callee, Statements
from spirula.wgsl.terms import CONSTANT, RUNTIME, SIMPLE, UNARY, Term
from spirula.wgsl.types import ADDRESS_SPACES
from spirula.wgsl.unit import Unit
from spirula.wgsl.wrapping import LINE_WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_STAGES: Final = {ExecutionModel.Vertex: "@vertex", ExecutionModel.Fragment: "@fragment"}
_HANDED_ON: Final = (
    (SUBGROUP_LANE, BuiltIn.SubgroupLocalInvocationId, "subgroup_lane"),
    (SUBGROUP_SIZE, BuiltIn.SubgroupSize, "subgroup_lanes"),
)
# Tint's limit.
_MAX_PARAMETERS: Final = 255


def write_wgsl(module: Module, needs: Needs | None = None, was_kernel: bool = False) -> str:
    """The text, or else one `Unsupported` that names every use of what WGSL lacks."""
    needs = needs or Needs()
    avoided: set[str] = set()
    while True:
        writer = _Writer(module, avoided, needs, was_kernel)
        text = writer.write()
        if writer.unit.refusals:
            raise Unsupported(*writer.unit.refusals)
        hidden = writer.unit.names.hidden_builtins(text)
        if not hidden:
            writer.publish()
            return text
        avoided |= hidden


class _Writer:
    def __init__(self, module: Module, avoided: set[str], needs: Needs, was_kernel: bool) -> None:
        self.module = module
        self.unit = Unit(module, avoided, needs, was_kernel, derive)
        self._entries: dict[Inst, EntryPoint] = {e.function: e for e in module.entry_points}
        self._callees: dict[Inst, Callee] = {}
        self._global_names: dict[Inst, str] = {}
        # Initializers that only a function can evaluate, which each entry point begins with.
        self._prologue: list[str] = []
        self._private: list[Inst] = []

    def write(self) -> str:
        module, unit = self.module, self.unit
        self._choose_names()
        for function in module.functions:
            self._survey(function)
        for inst, name in self._global_names.items():
            if inst.op != op.Variable:
                unit.at = inst
                declare_override(unit, inst, name)
        variables = [
            self._variable(inst, name)
            for inst, name in self._global_names.items()
            if inst.op == op.Variable
        ]
        functions = [self._function(function) for function in self._callees_first()]
        directives = [f"enable {extension};" for extension in sorted(unit.needs.extensions)]
        directives += [f"diagnostic(off, {rule});" for rule in sorted(unit.silenced)]
        sections = [
            _paragraph(directives),
            *unit.types.declarations,
            _paragraph(unit.constant_lines),
            _paragraph(variables + unit.variable_lines),
            *unit.helper_texts,
            *functions,
        ]
        return "\n".join([section for section in sections if section])

    def publish(self) -> None:
        """Leave the final names, and the warnings, in the module."""
        needs = self.unit.needs
        needs.note_private(self.module, self._private, 4 * len(self.unit.variable_lines))
        needs.warn(self.module)
        for entry in self.module.entry_points:
            entry.name = self._callees[entry.function].name
        for inst, name in self._global_names.items():
            inst.name = name

    def _choose_names(self) -> None:
        """Those that a host refers to come first."""
        names = self.unit.names
        for entry in self.module.entry_points:
            self._callees[entry.function] = Callee(names.in_module(entry.name, "main"))
        for inst in self.module.globals:
            if is_override(inst):
                self._global_names[inst] = names.in_module(inst.name, "setting")
        for inst in self.module.globals:
            if inst.op == op.Variable:
                block = inst.type.element.name
                wanted = inst.name or block[:1].lower() + block[1:]
                if inst.type.space == StorageClass.Workgroup and self.unit.usage.was_kernel:
                    wanted = wanted.partition(".")[2] or wanted  # clang puts the kernel's first.
                self._global_names[inst] = names.in_module(wanted, "global")
        # The type of the first parameter of the first function of each name.
        takes: dict[str, Type] = {}
        for function in self.module.functions:
            if function not in self._callees:
                wanted = identifier(function.name, "function")
                type = function.type.members[min(1, len(function.parameters))]
                is_overload = takes.setdefault(wanted, type) is not type
                if is_overload and type.scalar.width == 32 and type.lanes <= 4:
                    wanted += "_" + self.unit.types.name(type)
                self._callees[function] = Callee(names.callable(wanted, "function"))

    def _variable(self, inst: Inst, name: str) -> str:
        unit = self.unit
        unit.at = inst
        space = inst.type.space
        value = unit.usage.value(inst)
        value.term = Term(name, SIMPLE, inst.type.element)
        declaration = f"{name}: {unit.types.name(inst.type.element)}"
        if space == StorageClass.Private:
            is_table = inst.args and inst.decoration(Decoration.NonWritable)
            if is_table and unit.constant(inst.args[0]).stage == CONSTANT:
                value.term.stage = CONSTANT
                return f"const {name} = {unit.constant(inst.args[0]).text};"
            self._private.append(inst)
            value.region = FIRST_PRIVATE << (inst.mark % REGIONS_OF_A_KIND)
            if inst.args:
                initializer = unit.constant(inst.args[0])
                if initializer.stage == RUNTIME:
                    self._prologue.append(f"{name} = {initializer.text};")
                else:
                    declaration += f" = {initializer.text}"
            return f"var<private> {declaration};"
        if space == StorageClass.Workgroup:
            value.region = SHARED
            return f"var<workgroup> {declaration};"
        if space == StorageClass.PushConstant:
            unit.needs.language_features.add("immediate_address_space")
            return f"var<immediate> {declaration};"
        kind = ""
        if space == StorageClass.StorageBuffer and inst.decoration(Decoration.NonWritable) is None:
            value.region = SHARED
            kind = "<storage, read_write>"
        elif space in ADDRESS_SPACES:
            kind = f"<{ADDRESS_SPACES[space]}>"
        elif space != StorageClass.UniformConstant:
            unit.refuse(inst, "a variable of this storage class", "put it in a buffer")
        block = inst.type.element
        if block.op == op.TypeStruct:  # Most accesses begin with one of these.
            value.members = [part(unit, value.term, n) for n in range(len(block.members))]
        group = decoration_value(inst.decorations, Decoration.DescriptorSet, 0)
        binding = decoration_value(inst.decorations, Decoration.Binding, 0)
        return f"@group({group}) @binding({binding}) var{kind} {declaration};"

    def _callees_first(self) -> list[Function]:
        order: list[Function] = []
        is_done: dict[Function, bool] = {}
        functions = self.module.functions
        for start in sorted(functions, key=lambda function: function in self._entries):
            stack = [(start, False)]
            while stack:
                function, is_leaving = stack.pop()
                if is_leaving:
                    is_done[function] = True
                    order.append(function)
                elif function not in is_done:
                    is_done[function] = False
                    stack.append((function, True))
                    stack.extend(
                        [(callee, False) for callee in reversed(self._callees[function].callees)]
                    )
                elif not is_done[function]:
                    self.unit.refuse(function, "recursion", "use a loop and a stack of your own")
        return order

    def _survey(self, function: Function) -> None:
        """Find what other functions need to know of it before it is written."""
        callees = []
        has_loop = False
        sequences = [function.tree or []]
        for sequence in sequences:
            for inst in sequence:
                if inst.op == op.FunctionCall:
                    callee = inst.args[0]
                    if isinstance(callee, Function):
                        callees.append(callee)
                elif inst.op == op.MemoryBarrier:
                    self.unit.fenced |= known_bits(inst.args[1]) or 0
                elif opcodes.is_construct(inst.op):
                    has_loop = has_loop or inst.op == opcodes.LOOP
                    sequences.extend(tree.children(inst))
        distinct = self._callees[function].callees = list(dict.fromkeys(callees))
        # After a discard, only an entry point without loops can safely run on to its end.
        if has_loop or len(callees) > 1 or function not in self._entries:
            for each in distinct:
                self._callees[each].reports_kill = True

    def _function(self, function: Function) -> str:
        unit = self.unit
        unit.at = function
        unit.names.enter_function()
        if function.tree is None:
            unit.refuse(function, "a function with no body", "link the module first")
            return ""
        root = unit.usage.sweep(function)
        coalesce(unit.usage, root)
        statements = Statements(unit, function, self._callees)
        body = statements.body
        parameters = self._parameters(function, body)
        lines = [""]
        lay_out(statements.write(root), lines)
        if function.result_type.op != op.TypeVoid and _needs_return(lines, statements.is_reached):
            lines.append("  " + statements.any_return())
        lines.append("}\n")
        unit.needs.note(function, FUNCTION_BYTES, size_of(body.declared))
        own = self._callees[function]
        own.reads = body.all_reads & OUTSIDE
        own.writes = body.all_writes & OUTSIDE
        own.collective = body.collective
        own.globals = unit.usage.globals
        entry = self._entries.get(function)
        if entry is not None:
            prologue = self._prologue + self._hand_on_builtins(function, body, parameters)
            lines[1:1] = ["  " + line for line in prologue + self._mention_unused(entry)]
        head = self._signature(function, own.name, parameters)
        lines[0] = head if entry is None else f"{self._stage(entry)}\n{head}"
        return "\n".join(lines)

    def _parameters(self, function: Function, body: Body) -> list[str]:
        unit = self.unit
        parameters = []
        for index, parameter in enumerate(function.parameters):
            type = parameter.type
            if type.space == StorageClass.UniformConstant:
                type = type.element
            type_name = unit.types.name(type)
            local = unit.names.in_function(port_name(parameter.name) or f"arg{index}")
            value = unit.usage.value(parameter)
            if type.op == op.TypePointer:
                value.term = Term("*" + local, UNARY, type.element)
                value.region = body.new_region()
            else:
                value.term = Term(local, SIMPLE, type)
            attributes = unit.types.attributes(parameter.decorations)
            parameters.append(f"{attributes}{local}: {type_name}")
        return parameters

    def _hand_on_builtins(self, function: Function, body: Body, parameters: list[str]) -> list[str]:
        """The statements that put builtin values where subgroup operations look for them."""
        unit = self.unit
        lines = []
        for bit, builtin, stem in _HANDED_ON:
            if body.collective & bit:
                source = _builtin_value(unit, function, builtin)
                if not source:
                    source = unit.names.in_function(stem.rpartition("_")[2])
                    decorations = [Annotation(Decoration.BuiltIn, (builtin,))]
                    parameters.append(f"{unit.types.attributes(decorations)}{source}: u32")
                lines.append(f"{unit.variable(stem, 'u32')} = {source};")
        return lines

    def _mention_unused(self, entry: EntryPoint) -> list[str]:
        """The statements that keep a kernel's unused resources in WebGPU's automatic layout."""
        if not entry.bound:
            return []
        used: set[Inst] = {entry.function}
        functions = [entry.function]
        for function in functions:
            own = self._callees[function]
            used.update(own.globals)
            functions.extend([callee for callee in own.callees if callee not in used])
            used.update(own.callees)
        return [
            f"_ = {'' if each.type.space == StorageClass.UniformConstant else '&'}"
            f"{self._global_names[each]};"
            for each in entry.bound
            if each not in used
        ]

    def _signature(self, function: Function, name: str, parameters: list[str]) -> str:
        unit = self.unit
        if len(parameters) > _MAX_PARAMETERS:
            construct = f"a function of more than {_MAX_PARAMETERS} parameters"
            unit.refuse(function, construct, "pass them in a struct")
        result = function.result_type
        tail = ") {" if result.op == op.TypeVoid else f") -> {unit.types.name(result)} {{"
        text = f"fn {name}({', '.join(parameters)}{tail}"
        if len(text) <= LINE_WIDTH:
            return text
        return "".join([f"fn {name}(\n", *[f"  {parameter},\n" for parameter in parameters], tail])

    def _stage(self, entry: EntryPoint) -> str:
        if entry.model in _STAGES:
            return _STAGES[entry.model]
        fixed = find_annotation(entry.modes, ExecutionMode.LocalSize)
        given = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
        sizes = ["1"] if fixed is None else [str(size) for size in fixed.literals]
        if given is not None:
            terms = [self.unit.constant(size) for size in given.args]
            is_mixed = any(term.type is not terms[0].type for term in terms)
            sizes = [
                f"u32({term.text})" if is_mixed and term.type.signed else term.text
                for term in terms
            ]
        while len(sizes) > 1 and sizes[-1] in ("1", "1u"):
            sizes.pop()
        return f"@compute @workgroup_size({', '.join(sizes)})"


def _needs_return(lines: list[str], is_reached: bool) -> bool:
    """naga wants a return after a loop, even after one that is never left."""
    if lines[-1].startswith("  return"):
        return False
    return is_reached or any(line.endswith("loop {") for line in lines)


def _builtin_value(unit: Unit, function: Function, builtin: int) -> str:
    """The parameter of an entry function that has a builtin value, if there is one."""
    for parameter in function.parameters:
        found = parameter.decoration(Decoration.BuiltIn)
        term = unit.usage.value(parameter).term
        if found is not None and found.literals[0] == builtin and term is not None:
            return term.text
    return ""


def _paragraph(lines: list[str]) -> str:
    return "".join([line + "\n" for line in lines])
