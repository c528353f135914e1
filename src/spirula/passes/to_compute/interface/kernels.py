"""The record of each kernel's arguments and workgroup size, and of what a host can specialize."""

from __future__ import annotations

from spirula.analysis.spec_values import default_value, spec_id
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Module, is_imported
from spirula.ir.printer import opcode_name
from spirula.ir.values import SET_BY_HOST, Inst, Type
from spirula.options import Options
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.chains import is_by_value
from spirula.passes.common.resources import Resource
from spirula.passes.common.specialize import given_value, taken_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The kinds of argument, in the words of the reflection.
BUFFER: Final = "buffer"
IMAGE: Final = "image"
SAMPLER: Final = "sampler"
VALUE: Final = "value"
LOCAL: Final = "local"
# The default size of local memory that the host sizes. WGSL's overrides need none, so there it is
# only for the reflection. Vulkan's constants must have one: with more than OpenCL devices offer,
# a pipeline that leaves it unset either fails or is right.
_LOCAL_BYTES: Final = {"wgsl": 16, "vulkan": 1 << 24}
# How AMD's tools write the length 0, which SPIR-V forbids.
_UNKNOWN_LENGTH: Final = 0xFFFFFFFF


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
        # Of a value, or of a buffer's elements, in the words of the reflection.
        self.type: dict[str, object] | None = None
        # Where the launch parameters say at which byte of its binding a buffer starts.
        self.start = -1
        # Whether the kernel can tell that the buffer is null, or the same as another.
        self.is_observed = False
        # The overrides that tell of an image's format, by their keys in the reflection.
        self.format_overrides: dict[str, Inst] = {}
        # What the reflection's `source` says of an image whose shape or kind has changed.
        self.details: dict[str, object] = {}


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
        # The override for the bytes of its `extern __shared__` arrays, if it uses any.
        self.shared_bytes: Inst | None = None
        # The size that the device's sub-groups must have, or 0.
        self.sub_group_size = 0
        # Whether it can tell how its range is cut into groups. Only launch parameters ask.
        self.uses_groups = True


class Interface:
    """The overrides that it makes are globals, which `bind_arguments` puts in their order."""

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
        # The uniform buffer of the launch parameters, if the caller asked for them.
        self.launch: Inst | None = None
        self._first_id = max([-1, *[spec_id(each) for each in module.globals]]) + 1
        self._next_id = self._first_id + 3
        self.open_size: list[Inst] = []
        self.kernels = [
            Kernel(entry, self._arguments(entry), self._size(entry))
            for entry in module.entry_points
        ]
        local_bytes = _LOCAL_BYTES[module.target.kind]
        for kernel in self.kernels:
            for argument in kernel.arguments:
                if argument.kind == LOCAL:
                    argument.override = self.add_override(f"{argument.name}_bytes", local_bytes)
                elif argument.kind == SAMPLER:
                    argument.override = self.add_override(f"{argument.name}_flags", 0)
        self._size_extern_shared(local_bytes)
        if options.local_size and all(_required_size(module, e) for e in module.entry_points):
            message = "--local-size has no effect: every kernel requires a size of its own"
            module.warn_at(0, message)

    def add_override(self, name: str, default: int, flags: int = SET_BY_HOST) -> Inst:
        """A new one, or the constant that `--spec` has given it."""
        self._next_id += 1
        return self._override(self._next_id - 1, name, default, flags)

    def derive(self, opcode: int, left: Inst, right: Inst, name: str) -> Inst:
        """An operation on overrides and constants."""
        if known_bits(right) == (0 if opcode == op.IAdd else 1):
            return left
        derived = Inst(op.SpecConstantOp, self.module.types.u32, [left, right], (opcode,))
        derived.name = name
        self.overrides.append(derived)
        self.module.globals.append(derived)
        return derived

    def sized_array(self, element: Type, length: Inst) -> Type:
        count = known_bits(default_value(self.module, length) or length) or 1
        return self.module.types.get(op.TypeArray, [element], (), [length], count)

    def _override(self, id: int, name: str, default: int, flags: int) -> Inst:
        constant = Inst(op.SpecConstant, self.module.types.u32, [], (default,))
        constant.name = name
        constant.flags = flags
        constant.decorate(Decoration.SpecId, (id,))
        given = given_value(self.module, self.options, constant, False)
        self.overrides.append(constant if given is None else taken_id(self.module, id))
        if given is None:
            self.module.globals.append(constant)
        return given or constant

    def _size(self, entry: EntryPoint) -> list[Inst]:
        module = self.module
        size = _required_size(module, entry) or [
            module.constants.number(module.types.u32, each)
            for each in self.options.local_size or ()
        ]
        if any(known_bits(each) == 0 for each in size):
            raise module.invalid(entry.function, "the required workgroup size is zero")
        if not size and not self.open_size:
            # A launch of fewer dimensions has no height or depth to set.
            self.open_size = [
                self._override(self._first_id + at, f"workgroup_size_{'xyz'[at]}", 1, flags)
                for at, flags in enumerate((SET_BY_HOST, 0, 0))
            ]
        return size or self.open_size

    def _size_extern_shared(self, default: int) -> None:
        """All such arrays are one memory, which the launch sizes."""
        module, types = self.module, self.module.types
        externs = [each for each in module.globals if _is_extern_shared(module, each)]
        if not externs:
            return
        memory = externs[0]
        size = self.add_override(f"{memory.name or 'shared'}_bytes", default)
        memory.args = [types.operand(self.sized_array(types.u8, size))]
        for other in externs[1:]:
            other.forward = memory
        module.globals = [each for each in module.globals if each.forward is None]
        for function in module.functions:
            function.follow_forwards()
        users = Usage(module).with_callers(
            [f for f in module.functions if any(memory in inst.args for inst in f.instructions())]
        )
        for kernel in self.kernels:
            if kernel.entry.function in users:
                kernel.shared_bytes = size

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


def describe_kernels(module: Module, options: Options) -> Interface:
    return Interface(module, options)


def _required_size(module: Module, entry: EntryPoint) -> list[Inst]:
    """Empty if it requires none."""
    size: list[Inst] = []
    for mode in entry.modes:
        if mode.kind == ExecutionMode.LocalSize or mode.kind == ExecutionMode.LocalSizeId:
            size = [module.constants.number(module.types.u32, each) for each in mode.literals]
            for operand in mode.args:
                bits = known_bits(operand)
                if operand.type is not module.types.u32 and (bits is None or bits >> 32):
                    raise module.invalid(entry.function, "a workgroup size is no 32-bit integer")
                size.append(
                    operand if bits is None else module.constants.number(module.types.u32, bits)
                )
    return size


def _is_extern_shared(module: Module, variable: Inst) -> bool:
    if variable.op != op.UntypedVariableKHR or variable.type.space != StorageClass.Workgroup:
        return False
    type = variable.args[0].type
    if type.op == op.TypeRuntimeArray or (is_imported(variable) and type.count >= _UNKNOWN_LENGTH):
        return True
    return is_imported(variable) and not type.args and module.types.size(type) == 0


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
