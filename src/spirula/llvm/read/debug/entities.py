"""From LLVM's nodes to the model's entities."""

from __future__ import annotations

from spirula.errors import Error
from spirula.ir.debug import model
from spirula.ir.debug.model import Entity
from spirula.ir.debug.program import Program
from spirula.ir.debug.repair import MALFORMED
from spirula.llvm import debug_schema as schema
from spirula.llvm.read.debug.fields import Decoder, Fields
from spirula.llvm.read.metadata import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
_BY_KIND: Final = {
    "DICompileUnit": model.UNIT, "DINamespace": model.NAMESPACE, "DIModule": model.NAMESPACE,
    "DICommonBlock": model.NAMESPACE, "DISubprogram": model.FUNCTION,
    "DILexicalBlock": model.BLOCK, "DILexicalBlockFile": model.FILE_BLOCK,
    "DIBasicType": model.BASIC, "DIStringType": model.BASIC, "DISubroutineType": model.SIGNATURE,
    "DIEnumerator": model.ENUMERATOR, "DITemplateTypeParameter": model.TEMPLATE_PARAMETER,
    "DITemplateValueParameter": model.TEMPLATE_PARAMETER, "DILocalVariable": model.LOCAL,
    "DIGlobalVariable": model.GLOBAL, "DIImportedEntity": model.IMPORT,
}
_BY_TAG: Final = {
    "pointer_type": model.POINTER, "reference_type": model.POINTER,
    "rvalue_reference_type": model.POINTER, "typedef": model.TYPEDEF, "member": model.MEMBER,
    "variable": model.MEMBER, "inheritance": model.BASE, "ptr_to_member_type": model.MEMBER_POINTER,
    "array_type": model.ARRAY, "enumeration_type": model.ENUMERATION,
    **dict.fromkeys(schema.MODEL_QUALIFIERS, model.QUALIFIED),
    **dict.fromkeys(schema.MODEL_COMPOSITES, model.COMPOSITE),
}
_REFERENCES: Final = {
    "reference_type": model.IS_LVALUE_REFERENCE, "rvalue_reference_type": model.IS_RVALUE_REFERENCE,
}
_LOSSES: Final = {
    "DILabel": "labels", "DIModule": "modules, which become namespaces",
    "DICommonBlock": "common blocks, which become namespaces",
    "DIStringType": "the lengths of string types", "?": "nodes of kinds that SPIR-V does not have",
}
# fmt: on
_WORD_MASK: Final = 0xFFFFFFFF


class Entities:
    """An entity is made when it is first asked for, and filled in by `finish`."""

    def __init__(self, program: Program, decoder: Decoder) -> None:
        self._program = program
        self._decoder = decoder
        self._fields: dict[Node, Fields] = {}
        self._entities: dict[Node, Entity | None] = {}
        self._variables: dict[tuple[object, ...], Node] = {}
        self._unfilled: list[tuple[Entity, Fields]] = []
        self._paths: dict[Node | None, str] = {}
        self._nothing = Fields("")
        self._void: Entity | None = None

    def fields(self, node: Node | None) -> Fields:
        if node is None:
            return self._nothing
        if node not in self._fields:
            try:
                self._fields[node] = self._decoder.fields(node)
            except Error:
                self._program.lose(MALFORMED)
                self._fields[node] = self._nothing
        return self._fields[node]

    def nodes(self, list_node: Node | None) -> list[Node]:
        return [one for one in self.fields(list_node).listed if isinstance(one, Node)]

    def file_of(self, node: Node | None) -> str:
        """The path of the file in which a node lies."""
        file = self.fields(node).node("file")
        return self._path(file)

    def _path(self, file: Node | None) -> str:
        if file not in self._paths:
            fields = self.fields(file)
            name = fields.string("filename")
            directory = fields.string("directory")
            if directory and name and name[0] not in "/\\" and name[1:2] != ":":
                name = f"{directory.removesuffix('/')}/{name}"
            self._paths[file] = name
        return self._paths[file]

    def get(self, node: Node | None) -> Entity | None:
        if node is None:
            return None
        if node not in self._entities:
            fields = self.fields(node)
            same = node
            if fields.kind == "DILocalVariable":  # Text may spell one variable twice.
                names = (fields.string("name"), fields.number("line"), fields.number("arg"))
                key = (names, fields.node("scope"), fields.node("type"))
                same = self._variables.setdefault(key, node)
            self._entities[node] = self._make(fields) if same is node else self._entities[same]
        return self._entities[node]

    def _make(self, fields: Fields) -> Entity | None:
        kind = self._kind(fields)
        if kind is None:
            return None
        entity = self._program.add(kind, fields.string("name"))
        self._unfilled.append((entity, fields))
        return entity

    def _kind(self, fields: Fields) -> int | None:
        if fields.kind in _LOSSES:
            self._program.lose(_LOSSES[fields.kind])
        if fields.kind != "DIDerivedType" and fields.kind != "DICompositeType":
            return _BY_KIND.get(fields.kind)
        kind = _BY_TAG.get(fields.word("tag", "DW_TAG_"))
        if kind is None:
            self._program.lose(_LOSSES["?"])
        is_vector = kind == model.ARRAY and fields.number("flags") & schema.FLAGS["Vector"]
        return model.VECTOR if is_vector else kind

    def all(self, list_node: Node | None) -> list[Entity]:
        found = [self.get(node) for node in self.nodes(list_node)]
        return [entity for entity in found if entity is not None]

    def finish(self) -> None:
        """Fill in every entity made so far, and those that they lead to."""
        done = 0
        while done < len(self._unfilled):
            entity, fields = self._unfilled[done]
            self._fill(entity, fields)
            done += 1
        self._unfilled = []

    def _fill(self, entity: Entity, fields: Fields) -> None:
        entity.linkage_name = fields.string("linkageName") or fields.string("identifier")
        entity.file = self._path(fields.node("file"))
        entity.line = fields.number("line") & _WORD_MASK
        entity.column = fields.number("column") & _WORD_MASK
        entity.size = fields.number("size")
        entity.offset = fields.number("offset")
        entity.flags = _flags(fields.number("flags"))
        entity.scope = self.get(fields.node("scope"))
        entity.type = self.get(fields.node("type") or fields.node("baseType"))
        entity.declaration = self.get(fields.node("declaration"))
        entity.template_parameters = self.all(fields.node("templateParams"))
        if entity.is_type:
            self._fill_type(entity, fields)
        else:
            self._fill_other(entity, fields)

    def _fill_other(self, entity: Entity, fields: Fields) -> None:
        kind = entity.kind
        if kind == model.LOCAL:
            entity.number = fields.number("arg")
        elif kind == model.FUNCTION:
            entity.number = fields.number("scopeLine") & _WORD_MASK
            entity.flags |= _function_flags(fields)
            entity.unit = self.get(fields.node("unit"))
            self.all(fields.node("retainedNodes"))
        elif kind == model.GLOBAL:
            entity.flags |= model.IS_LOCAL if fields.number("isLocal") else 0
            entity.flags |= model.IS_DEFINITION if fields.signed("isDefinition") != 0 else 0
        elif kind == model.ENUMERATOR:
            entity.number = fields.signed("value") or 0
        elif kind == model.MEMBER and entity.flags & model.IS_STATIC:
            entity.value = fields.value("extraData")
        elif kind == model.TEMPLATE_PARAMETER:
            entity.value = fields.value("value")
        elif kind == model.IMPORT:
            entity.number = int(fields.word("tag", "DW_TAG_") != "imported_module")
            entity.declaration = self.get(fields.node("entity"))
        elif kind == model.FILE_BLOCK and fields.number("discriminator"):
            self._program.lose("discriminators")
        elif kind == model.UNIT:
            language = fields.word("language", "DW_LANG_")
            entity.number = schema.MODEL_LANGUAGES.get(language, 0)
            if language not in schema.MODEL_LANGUAGES:
                self._program.lose("the source language, which is neither C nor C++")

    def _fill_type(self, type: Entity, fields: Fields) -> None:
        tag = fields.word("tag", "DW_TAG_")
        if type.kind == model.BASIC:
            type.number = schema.MODEL_ENCODINGS.get(fields.word("encoding", "DW_ATE_"), 0)
            if fields.signed("encoding") and not type.number:
                self._program.lose("encodings of numbers that SPIR-V does not have")
        elif type.kind == model.POINTER:
            space = fields.signed("dwarfAddressSpace")
            is_known = space is not None and 0 <= space < len(schema.SPACES)
            type.number = schema.SPACES[space or 0] if is_known else model.NO_SPACE
            type.flags |= _REFERENCES.get(tag, 0)
        elif type.kind == model.QUALIFIED:
            type.number = schema.MODEL_QUALIFIERS.index(tag)
        elif type.kind == model.MEMBER_POINTER:
            type.declaration = self.get(fields.node("extraData"))
        elif type.kind == model.SIGNATURE:
            listed = self.fields(fields.node("types")).listed
            types = [self.get(one) if isinstance(one, Node) else None for one in listed]
            type.type = types[0] if types else None
            type.parts = [parameter or self._unspecified() for parameter in types[1:]]
        elif type.kind == model.ARRAY or type.kind == model.VECTOR:
            type.counts = [self._count(node) for node in self.nodes(fields.node("elements"))] or [0]
        elif type.kind != model.TYPEDEF:
            type.parts = self.all(fields.node("elements"))
            if type.kind == model.COMPOSITE:
                type.number = schema.MODEL_COMPOSITES.index(tag)

    def _unspecified(self) -> Entity:
        """Stands for the `...` of a variadic function."""
        if self._void is None:
            self._void = self._program.add(model.BASIC, model.VOID)
        return self._void

    def _count(self, subrange: Node) -> int:
        fields = self.fields(subrange)
        count = fields.signed("count")
        upper = fields.signed("upperBound")
        lower = fields.signed("lowerBound")
        if count is None and upper is not None and lower is not None:
            count = upper - lower + 1
        if lower or (count is None and any(fields.named.values())):
            self._program.lose("array bounds that vary, or do not start at 0")
        return max(count or 0, 0)


def _flags(bits: int) -> int:
    flags = schema.ACCESS[bits & model.ACCESS]
    if bits > model.ACCESS:
        for word, flag in schema.MODEL_FLAGS.items():
            if bits & schema.FLAGS[word]:
                flags |= flag
    return flags


def _function_flags(fields: Fields) -> int:
    bits = fields.signed("spFlags")
    if bits is None:  # Older text has a field for each.
        flags = model.IS_DEFINITION if fields.signed("isDefinition") != 0 else 0
        flags |= model.IS_OPTIMIZED if fields.number("isOptimized") else 0
        return flags | (model.IS_LOCAL if fields.number("isLocal") else 0)
    words = schema.WORDS["DISPFlag"]
    return sum([flag for word, flag in schema.MODEL_FUNCTION_FLAGS.items() if bits & words[word]])
