"""The record of each kernel's arguments and workgroup size, and of what a host can specialize."""

from __future__ import annotations

from spirula.analysis.spec_values import spec_id
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, StorageClass
from spirula.ir.module import EntryPoint, Module
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type, find_annotation
from spirula.options import Options
from spirula.passes.logical.memory.chains import is_by_value
from spirula.passes.shader.adaptations import Adaptations
from spirula.passes.shader.resources import Resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The kinds of argument, in the words of the reflection.
BUFFER: Final = "buffer"
IMAGE: Final = "image"
SAMPLER: Final = "sampler"
VALUE: Final = "value"
LOCAL: Final = "local"
# The size of a `local` argument until the host gives one.
LOCAL_BYTES: Final = 16


class Argument:
    """Numbers that do not apply are -1."""

    def __init__(self, parameter: Inst, position: int, kind: str, type_name: str) -> None:
        self.parameter = parameter
        self.position = position
        self.kind = kind
        self.source_name = parameter.name
        self.name = parameter.name if parameter.name.strip("0123456789") else f"arg{position}"
        self.type_name = type_name
        self.variable: Inst | None = None
        self.binding = -1
        self.offset = -1
        self.size = -1
        self.override: Inst | None = None

    def describe(self) -> dict[str, object]:
        description: dict[str, object] = {"kind": self.kind}
        numbers = [self.binding, self.offset, self.size, spec_id(self.override)]
        for key, number in zip(("binding", "offset", "size", "override"), numbers, strict=True):
            if number >= 0:
                description[key] = number
        description["source"] = {"name": self.source_name, "type": self.type_name}
        return description


class Kernel:
    def __init__(self, entry: EntryPoint, arguments: list[Argument], size: list[Inst]) -> None:
        self.entry = entry
        self.arguments = arguments
        # Three constants or specialization constants.
        self.size = size
        # The parameters that stand for the members of the uniform buffer, by their offsets.
        self.members: dict[int, Inst] = {}
        # By their `CLK_` flags.
        self.constant_samplers: set[int] = set()


class Interface:
    """The overrides that it makes stay out of the module until the other passes are done."""

    def __init__(self, module: Module, options: Options) -> None:
        names: dict[Inst, str] = {}
        for entry in module.entry_points:
            if entry.function in names:
                message = f"'{names[entry.function]}' and '{entry.name}' are one function"
                raise module.unsupported(entry.function, message, "translate each with --entry")
            names[entry.function] = entry.name
        self.module = module
        self.options = options
        self.overrides: list[Inst] = []
        self.resources: dict[Inst, Resource] = {}
        self.adaptations = Adaptations()
        self.work_dim: Inst | None = None
        self._first_id = max([-1, *[spec_id(each) for each in module.globals]]) + 1
        self._next_id = self._first_id + 3
        self.open_size: list[Inst] = []
        self.kernels = [
            Kernel(entry, self._arguments(entry), self._size(entry))
            for entry in module.entry_points
        ]
        for kernel in self.kernels:
            for argument in kernel.arguments:
                if argument.kind == LOCAL:
                    argument.override = self.add_override(f"{argument.name}_bytes", LOCAL_BYTES)
                elif argument.kind == SAMPLER:
                    argument.override = self.add_override(f"{argument.name}_flags", 0)

    def add_override(self, name: str, default: int) -> Inst:
        self._next_id += 1
        return self._override(self._next_id - 1, name, default)

    def _override(self, id: int, name: str, default: int) -> Inst:
        constant = Inst(op.SpecConstant, self.module.types.u32, [], (default,))
        constant.name = name
        constant.decorate(Decoration.SpecId, (id,))
        self.overrides.append(constant)
        return constant

    def _size(self, entry: EntryPoint) -> list[Inst]:
        module = self.module
        if find_annotation(entry.modes, ExecutionMode.LocalSizeId) is not None:
            message = "the required workgroup size is not a literal (LocalSizeId)"
            raise module.unsupported(entry.function, message, "use LocalSize, or require none")
        required = find_annotation(entry.modes, ExecutionMode.LocalSize)
        fixed = list(required.literals) if required else list(self.options.local_size or ())
        if 0 in fixed:
            raise module.invalid(entry.function, "the required workgroup size is zero")
        if fixed:
            return [module.constants.number(module.types.u32, size) for size in fixed]
        if not self.open_size:
            self.open_size = [
                self._override(self._first_id + axis, f"workgroup_size_{'xyz'[axis]}", 1)
                for axis in range(3)
            ]
        return self.open_size

    def _arguments(self, entry: EntryPoint) -> list[Argument]:
        function = entry.function
        type_names = function.parameter_type_names or [""] * len(function.parameters)
        arguments = []
        for position, parameter in enumerate(function.parameters):
            kind = _kind(parameter)
            if not kind:
                what = "a pointer to private or generic memory"
                if not parameter.type.is_pointer:
                    what = f"an Op{opcode_name(parameter.type.op)}"
                message = f"argument {position} of '{entry.name}' is {what}, which no host can bind"
                raise self.module.unsupported(function, message, "pass a pointer to global memory")
            arguments.append(Argument(parameter, position, kind, type_names[position]))
        return arguments


def copied_type(parameter: Inst) -> Type | None:
    """What a `byval` pointer points at; None for any other parameter."""
    return parameter.args[0].type if is_by_value(parameter) else None


def _kind(parameter: Inst) -> str:
    type = parameter.type
    if type.op == op.TypeImage or type.op == op.TypeSampler:
        return IMAGE if type.op == op.TypeImage else SAMPLER
    if type.scalar.width or type.op in (op.TypeStruct, op.TypeArray) or copied_type(parameter):
        return VALUE
    if type.space in (StorageClass.CrossWorkgroup, StorageClass.UniformConstant):
        return BUFFER
    return LOCAL if type.space == StorageClass.Workgroup else ""
