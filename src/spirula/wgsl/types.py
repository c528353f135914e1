"""The names of types, and the declarations of structs with their layout and stage attributes."""

from __future__ import annotations

from spirula.analysis.wgsl_layout import Sizes
from spirula.builtins.webgpu import BUILTIN_VALUES, FORMATS
from spirula.grammar import op
from spirula.grammar.enums import Decoration, Dim, StorageClass
from spirula.ir.atomic import is_atomic
from spirula.ir.images import ACCESS, AS_STORAGE, DIM
from spirula.ir.values import Annotation, Inst, Type, find_annotation
from spirula.wgsl.context import Context
from spirula.wgsl.names import member_names, port_name
from spirula.wgsl.needs import MEMBERS, NESTING
from spirula.wgsl.refusals import type_refusal
from spirula.wgsl.terms import Term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

ADDRESS_SPACES: Final = {
    StorageClass.Function: "function",
    StorageClass.Private: "private",
    StorageClass.Workgroup: "workgroup",
    StorageClass.Uniform: "uniform",
    StorageClass.StorageBuffer: "storage",
}
_SUFFIXES: Final = {"f32": "f", "f16": "h", "i32": "i", "u32": "u"}
_DIMENSIONS: Final = {
    Dim.Dim1D: "1d", Dim.Dim2D: "2d", Dim.Rect: "2d", Dim.Dim3D: "3d", Dim.Cube: "cube",
}  # fmt: skip
_ACCESS_MODES: Final = ("read", "write", "read_write")
# The names that helper functions use beside a struct's own.
_HELPER_LOCALS: Final = ("source", "result", "i")
# Tint's limits.
_MAX_MEMBERS: Final = 16383
_MAX_NESTING: Final = 255
# Tint's parser counts nested templates and nested statements together, so an array that takes
# more templates than this gets an alias.
_MAX_TEMPLATES: Final = 15


class TypeNames:
    def __init__(self, context: Context, spell_length: Callable[[Inst], Term]) -> None:
        self._context = context
        self._spell_length = spell_length
        self._names: dict[Type, str] = {}
        self._members: dict[Type, list[str]] = {}
        self._sizes = Sizes()
        # Producers repeat a struct for each layout. Those that come out alike are declared once.
        self._structs_by_text: dict[tuple[str, str], str] = {}
        self._aliases: dict[str, str] = {}
        self.declarations: list[str] = []

    def name(self, type: Type) -> str:
        found = self._names.get(type)
        if found is None:
            found = self._names[type] = self._spell(type)
        return found

    def members(self, struct: Type) -> list[str]:
        found = self._members.get(struct)
        if found is None:
            given = [_member_name(struct, index) for index in range(len(struct.members))]
            found = self._members[struct] = member_names(given)
        return found

    def attributes(self, decorations: list[Annotation] | None) -> str:
        """The attributes of a stage input or output, each followed by a space."""
        builtin = find_annotation(decorations, Decoration.BuiltIn)
        if builtin is not None and builtin.literals[0] in BUILTIN_VALUES:
            name, extension = BUILTIN_VALUES[builtin.literals[0]]
            self._context.enable(extension)
            is_invariant = name == "position" and _has(decorations, Decoration.Invariant)
            return f"@builtin({name}) " + ("@invariant " if is_invariant else "")
        location = find_annotation(decorations, Decoration.Location)
        if location is None:
            return ""
        text = f"@location({location.literals[0]}) "
        index = find_annotation(decorations, Decoration.Index)
        if index is not None:
            self._context.enable("dual_source_blending")
            text += f"@blend_src({index.literals[0]}) "
        return text + _interpolation(decorations)

    def _spell(self, type: Type) -> str:
        refusal = type_refusal(type)
        if refusal is not None:
            self._context.refuse_type(refusal[0], refusal[1])
            return "u32"
        if type.depth >= _MAX_NESTING and not type.is_pointer and _depth(type, {}) > _MAX_NESTING:
            construct = f"a type that is nested more than {_MAX_NESTING} deep"
            self._context.refuse_type(construct, "flatten the type")
            return "u32"
        if not type.is_pointer:
            self._context.needs.note(self._context.at, NESTING, type.depth)
        if type.op == op.TypeBool:
            return "bool"
        if type.op == op.TypeInt:
            name = "i32" if type.signed else "u32"
            return f"atomic<{name}>" if is_atomic(type) else name
        if type.op == op.TypeFloat:
            self._context.enable("f16" if type.width == 16 else "")
            return f"f{type.width}"
        if type.op == op.TypeVector:
            return f"vec{type.count}" + _SUFFIXES.get(self.name(type.element), "<bool>")
        if type.op == op.TypeMatrix:
            return f"mat{type.count}x{self.name(type.element)[3:]}"
        if type.op == op.TypeArray:
            count = self._spell_length(type.args[0]).text if type.args else str(type.count)
            text = f"array<{self.name(type.element)}, {count}>"
            return self._alias(text) if text.count("<") > _MAX_TEMPLATES else text
        if type.op == op.TypeRuntimeArray:
            return f"array<{self.name(type.element)}>"
        if type.op == op.TypeStruct:
            return self._declare(type)
        if type.op == op.TypeSampler:
            return "sampler_comparison" if type.literals else "sampler"
        if type.op == op.TypeImage and type.literals[DIM] in _DIMENSIONS:
            return self._texture(type)
        if type.op == op.TypePointer and type.space in ADDRESS_SPACES:
            return f"ptr<{ADDRESS_SPACES[type.space]}, {self.name(type.element)}>"
        from spirula.ir.printer import type_name

        self._context.refuse_type(f"the type {type_name(type)}", "use a type that WGSL has")
        return "u32"

    def _texture(self, type: Type) -> str:
        dimension, depth, arrayed, multisampled, sampled, format = type.literals[:ACCESS]
        shape = _DIMENSIONS[dimension] + ("_array" if arrayed else "")
        if sampled == AS_STORAGE:
            if format not in FORMATS:
                self._context.refuse_type(
                    "this storage image format", "declare one that WebGPU has"
                )
                return "u32"
            access = (
                _ACCESS_MODES[type.literals[ACCESS]]
                if len(type.literals) > ACCESS
                else "read_write"
            )
            return f"texture_storage_{shape}<{FORMATS[format][0]}, {access}>"
        if multisampled:
            shape = "multisampled_" + shape
        if depth == 1:
            return "texture_depth_" + shape
        return f"texture_{shape}<{self.name(type.element)}>"

    def _alias(self, text: str) -> str:
        if text not in self._aliases:
            name = self._aliases[text] = self._context.names.callable("Nested", "Nested")
            self.declarations.append(f"alias {name} = {text};\n")
        return self._aliases[text]

    def _declare(self, struct: Type) -> str:
        if len(struct.members) > _MAX_MEMBERS:
            construct = f"a struct of more than {_MAX_MEMBERS} members"
            self._context.refuse_type(construct, "group them in arrays")
            return "u32"
        self._context.needs.note(self._context.at, MEMBERS, len(struct.members))
        names = self.members(struct)
        sizes = self._sizes.padded_sizes(struct)
        lines = []
        for index, member in enumerate(struct.members):
            decorations = struct.member_decorations.get(index)
            attributes = self.attributes(decorations)
            alignment = self._sizes.stated_alignment(struct, index)
            if alignment:
                attributes += f"@align({alignment}) "
            if sizes[index]:
                attributes += f"@size({sizes[index]}) "
            lines.append(f"  {attributes}{names[index]}: {self.name(member)},\n")
        text = "".join(lines) or "  unused: u32,\n"
        name = self._structs_by_text.get((struct.name, text))
        if name is None:
            wanted = struct.name + "_" if struct.name in _HELPER_LOCALS else struct.name
            if self._context.names.is_taken(wanted):  # HLSL names a buffer's struct after it.
                wanted = wanted[:1].upper() + wanted[1:]
            name = self._context.names.callable(wanted, "Struct")
            self._structs_by_text[struct.name, text] = name
            self.declarations.append(f"struct {name} {{\n{text}}}\n")
        return name


def _member_name(struct: Type, index: int) -> str:
    name = struct.member_names.get(index, "")
    if len(struct.members) == 1 and name in ("", "__member0"):
        return "data"
    return port_name(name)


def _depth(type: Type, known: dict[Type, int]) -> int:
    """As `Type.depth`, but an empty struct counts, since it is written with a member."""
    if type not in known:
        depths = [_depth(member, known) + 1 for member in type.members]
        known[type] = max(depths, default=1 if type.op == op.TypeStruct else 0)
    return known[type]


def _has(decorations: list[Annotation] | None, kind: int) -> bool:
    return find_annotation(decorations, kind) is not None


def _interpolation(decorations: list[Annotation] | None) -> str:
    if _has(decorations, Decoration.Flat):
        return "@interpolate(flat) "
    kind = "linear" if _has(decorations, Decoration.NoPerspective) else "perspective"
    if _has(decorations, Decoration.Sample):
        return f"@interpolate({kind}, sample) "
    if _has(decorations, Decoration.Centroid):
        return f"@interpolate({kind}, centroid) "
    return "@interpolate(linear) " if kind == "linear" else ""
