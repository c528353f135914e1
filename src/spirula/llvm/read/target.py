"""A module's target: its triple, and the alignments that its data layout implies."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import AddressingModel, Decoration, MemoryModel
from spirula.ir.module import Module
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.types import round_up
from spirula.ir.values import Inst, Type
from spirula.llvm.read.triples import MACHINES, SPIR32, SPIR64
from spirula.llvm.read.types import TypeMaker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DEFAULT_LAYOUT: Final = "p:64:64-i8:8-i16:16-i32:32-i64:32:64-a:0:64"
_STATE_SPIR_LAYOUT: Final = "set `target datalayout` to what clang gives spir64, before optimizing"
_USE_SPIR_LAYOUT: Final = "build and optimize the module with the data layout of its SPIR target"


class DataLayout:
    """What text leaves to the layout. Sizes and offsets are always OpenCL's (see `ir.types`)."""

    def __init__(self, description: str) -> None:
        self.description = description
        self.pointer_width = 64
        self.program_space = 0
        self.alloca_space = 0
        # The required and the preferred alignment in bytes, by the entry's name, such as `v96`.
        self._entries: dict[str, tuple[int, int]] = {}
        self._known: dict[Type, tuple[int, int]] = {}
        for entry in f"{_DEFAULT_LAYOUT}-{description}".split("-"):
            self._add(entry.split(":"))

    def _add(self, fields: list[str]) -> None:
        name = fields[0][:1] if fields[0] in ("p0", "a0") else fields[0]
        numbers = [int(field) for field in fields[1:] if _is_number(field)]
        if name.startswith("P") and _is_number(name[1:]):
            self.program_space = int(name[1:])
        if name.startswith("A") and _is_number(name[1:]):
            self.alloca_space = int(name[1:])
        if name == "p" and numbers:
            self.pointer_width = numbers.pop(0)
        if numbers:
            self._entries[name] = (max(numbers[0] // 8, 1), max(numbers[:2][-1] // 8, 1))

    def alignments(self, type: Type) -> tuple[int, int]:
        """The alignment of an access that states none, and that of such an alloca."""
        if type not in self._known:
            self._known[type] = self._measure(type)
        return self._known[type]

    def size(self, type: Type) -> int:
        """Of a type that is no struct and no array."""
        bits: int = type.lanes * (type.scalar.width or self.pointer_width)
        return round_up((bits + 7) // 8, self.alignments(type)[0])

    def _measure(self, type: Type) -> tuple[int, int]:
        if type.op == op.TypeArray:
            return self.alignments(type.element)
        if type.op == op.TypeStruct:
            required, preferred = self._entries["a"]
            if type.decoration(Decoration.CPacked) is not None:
                return 1, preferred
            for member in type.members:
                required = max(required, self.alignments(member)[0])
            return required, max(required, preferred)
        if type.op == op.TypeInt or type.op == op.TypeBool:
            widths = [int(n[1:]) for n in self._entries if n[:1] == "i" and _is_number(n[1:])]
            width = min([width for width in widths if width >= type.width] or [max(widths)])
            return self._entries.get(f"i{width}", (1, 1))
        if type.op == op.TypeFloat or type.op == op.TypeVector:
            bits: int = type.lanes * (type.scalar.width or self.pointer_width)
            natural = 1 << ((bits + 7) // 8 - 1).bit_length()
            name = f"f{bits}" if type.op == op.TypeFloat else f"v{bits}"
            return self._entries.get(name, (natural, natural))
        return self._entries["p"]


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 9


def set_target(maker: TypeMaker, name: str, layout: DataLayout, source_pos: int) -> None:
    """Make a Kernel module for the triple `name`. If that has no machine, `layout` decides."""
    module = maker.module
    machine = name.split("-")[0]
    # A version may follow, as in spirv64v1.2.
    triple = MACHINES.get(machine.split("v1.")[0])
    if machine in ("", "unknown"):
        triple = SPIR32 if layout.pointer_width == 32 else SPIR64
    if triple is None:
        raise module.source.unsupported(
            source_pos,
            f"this is LLVM IR for the target '{name}', not for SPIR, SPIR-V or 64-bit NVPTX",
            "compile the source with --target=spir64, or set the module's triple to 'spir64'",
        )
    if "E" in layout.description.split("-"):
        raise module.source.unsupported(
            source_pos, "the data layout is big-endian", _USE_SPIR_LAYOUT
        )
    maker.triple = triple
    module.builtin_families = triple.builtin_families
    width = module.types.pointer_width = triple.pointer_width
    module.addressing = AddressingModel.Physical64 if width == 64 else AddressingModel.Physical32
    module.memory_model = MemoryModel.OpenCL


def check_layout(maker: TypeMaker, layout: DataLayout) -> None:
    """Refuse a type that the stated layout lays out otherwise than OpenCL does.

    An optimizer turns members into byte offsets by the stated layout, which cannot be undone.
    """
    module = maker.module
    types = module.types
    leaves = [type for type in types.all_interned() if type.scalar.width or type.is_pointer]
    if layout.alignments(types.struct([]))[0] == 1 and all(
        layout.size(type) == types.size(type)
        and layout.alignments(type)[0] == types.alignment(type)
        for type in leaves
    ):
        return
    users = module.globals + module.constants.all_interned()
    for function in module.functions:
        users += function.parameters + function.instructions()
    origin = "the data layout"
    if not layout.description:
        # Only a byte offset into a value shows that LLVM's default layout may have been applied.
        users = [user.args[1] for user in users if _is_byte_offset(module, user)]
        origin = "no data layout is stated, and LLVM's default"
    agreeing: set[Type] = set()
    for user in users:
        type = _type_in_memory(user)
        if type is not None and not _agrees(module, layout, type, agreeing):
            message = f"{origin} gives '{maker.spell(type)}' other offsets or sizes than OpenCL's"
            help = _USE_SPIR_LAYOUT if layout.description else _STATE_SPIR_LAYOUT
            raise module.unsupported(user, message, help)


def _is_byte_offset(module: Module, user: Inst) -> bool:
    args = user.args
    is_step = len(args) == 3 and args[0].op == TYPE_OPERAND and args[2].op == op.Constant
    return is_step and args[0].type is module.types.u8


def _type_in_memory(user: Inst) -> Type | None:
    """What it steps over or indexes into, or the aggregate that it holds or accesses."""
    if user.args and user.args[0].op == TYPE_OPERAND:
        type = user.args[0].type
        if len(user.args) > 2:
            return type
    else:
        type = user.args[1].type if user.op == op.Store else user.type
        if user.op != op.Load and user.op != op.Store:
            return None
    return type if type.op in (op.TypeStruct, op.TypeArray) else None


def _agrees(module: Module, layout: DataLayout, type: Type, agreeing: set[Type]) -> bool:
    """Whether its size, and the offset of all that is in it, are the same in both layouts."""
    types = module.types
    if type.op != op.TypeStruct and type.op != op.TypeArray:
        return layout.size(type) == types.size(type)
    if type in agreeing:
        return True
    if not all(_agrees(module, layout, member, agreeing) for member in type.members):
        return False
    if type.op == op.TypeStruct:
        is_packed = type.decoration(Decoration.CPacked) is not None
        end = 0
        for member, offset in zip(type.members, types.offsets(type), strict=False):
            if round_up(end, 1 if is_packed else layout.alignments(member)[0]) != offset:
                return False
            end = offset + types.size(member)
        if round_up(end, layout.alignments(type)[0]) != types.size(type):
            return False
    agreeing.add(type)
    return True
