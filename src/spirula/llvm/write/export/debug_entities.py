"""From the model's entities to LLVM's nodes. All are made first, so cycles need no care."""

from __future__ import annotations

from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.debug import expressions, model
from spirula.ir.debug.model import Entity, Expression
from spirula.ir.debug.program import Program
from spirula.ir.values import is_variable
from spirula.llvm import debug_schema as schema
from spirula.llvm.write.debug_nodes import DebugNode, ExpressionNode, Field
from spirula.llvm.write.metadata import Attachments, Metadata, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DERIVED: Final = "DIDerivedType"
_COMPOSITE: Final = "DICompositeType"
# The node of each kind of entity, and its tag where the kind decides that.
_NODES: Final = {
    model.UNIT: ("DICompileUnit", ""),
    model.NAMESPACE: ("DINamespace", ""),
    model.FUNCTION: ("DISubprogram", ""),
    model.BLOCK: ("DILexicalBlock", ""),
    model.FILE_BLOCK: ("DILexicalBlockFile", ""),
    model.BASIC: ("DIBasicType", "base_type"),
    model.POINTER: (_DERIVED, "pointer_type"),
    model.QUALIFIED: (_DERIVED, ""),
    model.TYPEDEF: (_DERIVED, "typedef"),
    model.ARRAY: (_COMPOSITE, "array_type"),
    model.VECTOR: (_COMPOSITE, "array_type"),
    model.SIGNATURE: ("DISubroutineType", ""),
    model.ENUMERATION: (_COMPOSITE, "enumeration_type"),
    model.COMPOSITE: (_COMPOSITE, ""),
    model.MEMBER_POINTER: (_DERIVED, "ptr_to_member_type"),
    model.ENUMERATOR: ("DIEnumerator", ""),
    model.MEMBER: (_DERIVED, "member"),
    model.BASE: (_DERIVED, "inheritance"),
    model.TEMPLATE_PARAMETER: ("DITemplateTypeParameter", "template_value_parameter"),
    model.LOCAL: ("DILocalVariable", ""),
    model.GLOBAL: ("DIGlobalVariable", ""),
    model.IMPORT: ("DIImportedEntity", "imported_declaration"),
}
_DISTINCT: Final = (model.UNIT, model.BLOCK, model.COMPOSITE, model.GLOBAL)
_REFERENCE_FLAGS: Final = model.IS_LVALUE_REFERENCE | model.IS_RVALUE_REFERENCE
_MAX_COLUMN: Final = 0xFFFF


class EntityNodes:
    def __init__(self, program: Program, attachments: Attachments) -> None:
        self._program = program
        self._attachments = attachments
        self._files: dict[str, Node] = {}
        self._expressions: dict[Expression, Node] = {}
        self._globals = set(program.module.globals)
        self.nodes = {entity: self._make(entity) for entity in program.entities}
        # What a unit, a function or a composite lists, by the name of the field.
        self._lists: dict[tuple[Entity | None, str], list[Metadata | None]] = {}
        self._optimized: set[Entity | None] = set()
        self._void = self.new(
            "DIBasicType", {"tag": schema.TAGS["unspecified_type"], "name": "void"}
        )

    def new(self, kind: str, fields: dict[str, Field]) -> Node:
        return DebugNode(kind, self._attachments, False).fill(fields)

    def file(self, path: str) -> Node:
        if path not in self._files:
            directory, slash, name = path.rpartition("/")
            fields: dict[str, Field] = {
                "filename": name or "<unknown>",
                "directory": directory or slash,
            }
            self._files[path] = self.new("DIFile", fields)
        return self._files[path]

    def expression(self, expression: Expression) -> Node:
        if expression not in self._expressions:
            self._expressions[expression] = ExpressionNode(expression)
        return self._expressions[expression]

    def _make(self, entity: Entity) -> DebugNode:
        kind = _NODES[entity.kind][0]
        if entity.kind == model.TEMPLATE_PARAMETER and self._constant(entity) is not None:
            kind = "DITemplateValueParameter"
        is_distinct = entity.kind in _DISTINCT or entity.function is entity
        return DebugNode(kind, self._attachments, is_distinct)

    def fill_all(self) -> None:
        for entity in self._program.entities:
            self._enlist(entity)
        for entity in self._program.entities:
            fields = self._common_fields(entity)
            if entity.is_type:
                self._add_type_fields(entity, fields)
            else:
                self._add_other_fields(entity, fields)
            self.nodes[entity].fill(fields)

    def _enlist(self, entity: Entity) -> None:
        """LLVM keeps only what its code or one of these lists leads to."""
        kind = entity.kind
        node: Node = self.nodes[entity]
        scope = entity.scope
        key: tuple[Entity | None, str] = (None, "")
        if kind == model.LOCAL:
            key = (entity.function, "retainedNodes")
        elif kind == model.IMPORT and entity.declaration is not None:
            key = (
                (entity.function, "retainedNodes") if entity.function else (entity.unit, "imports")
            )
        elif kind == model.GLOBAL:
            key = (entity.unit, "globals")
            node = self._global_expression(entity)
        elif kind == model.ENUMERATION and entity.function is None:
            key = (entity.unit, "enums")
        elif kind == model.FUNCTION and not entity.is_local_scope:
            key = (scope, "methods")
        elif kind == model.FUNCTION and entity.flags & model.IS_OPTIMIZED:
            self._optimized.add(entity.unit)
        if key[1]:
            self._lists.setdefault(key, []).append(node)

    def _global_expression(self, entity: Entity) -> Node:
        bits = self._bits(entity)
        steps: Expression = ()
        if bits is not None:
            steps = ((expressions.CONSTANT, bits & (1 << 64) - 1), (expressions.STACK_VALUE,))
        fields: dict[str, Field] = {"var": self.nodes[entity], "expr": self.expression(steps)}
        node = self.new("DIGlobalVariableExpression", fields)
        variable = None if entity.value is None else entity.value.resolved()
        if variable is not None and variable in self._globals and is_variable(variable):
            self._attachments.attach(variable, "dbg", node)
        return node

    def _bits(self, entity: Entity) -> int | None:
        value = entity.value
        bits = known_bits(value) if value is not None and 0 < value.type.width <= 64 else None
        if value is None or bits is None:
            return None
        return sign_extended(bits, value.type.width) if entity.is_signed else bits

    def _constant(self, entity: Entity) -> Metadata | None:
        bits = self._bits(entity)
        return None if bits is None else self._attachments.integer(bits, 64)

    def _get(self, entity: Entity | None) -> Node | None:
        return None if entity is None else self.nodes[entity]

    def _list(self, owner: Entity, name: str) -> Node | None:
        listed = self._lists.get((owner, name))
        return Node(listed) if listed else None

    def _common_fields(self, entity: Entity) -> dict[str, Field]:
        scope = entity.scope
        is_outermost = scope is None or scope.kind == model.UNIT
        parameters: list[Metadata | None] = [self.nodes[one] for one in entity.template_parameters]
        has_file = entity.file or entity.line or not (entity.is_type or entity.kind == model.BASE)
        return {
            "tag": schema.TAGS.get(_NODES[entity.kind][1]),
            "name": entity.name,
            "linkageName": entity.linkage_name,
            "file": self.file(entity.file) if has_file else None,
            "line": entity.line,
            "column": entity.column if entity.column <= _MAX_COLUMN else 0,
            "scope": None if is_outermost else self._get(scope),
            "type": self._get(entity.type),
            "baseType": self._get(entity.type),
            "size": entity.size,
            "offset": entity.offset,
            "flags": _flags(entity.flags),
            "declaration": self._get(entity.declaration),
            "templateParams": Node(parameters) if parameters else None,
        }

    def _add_other_fields(self, entity: Entity, fields: dict[str, Field]) -> None:
        kind = entity.kind
        if kind == model.UNIT:
            self._add_unit_fields(entity, fields)
        elif kind == model.FUNCTION:
            words = schema.WORDS["DISPFlag"]
            flags = schema.MODEL_FUNCTION_FLAGS.items()
            fields["spFlags"] = sum([words[word] for word, flag in flags if entity.flags & flag])
            fields["scope"] = fields["scope"] or fields["file"]
            fields["type"] = fields["type"] or self.new("DISubroutineType", {"types": Node([None])})
            fields["scopeLine"] = entity.number
            fields["unit"] = self._get(entity.unit) if entity.is_local_scope else None
            fields["retainedNodes"] = self._list(entity, "retainedNodes")
        elif kind == model.LOCAL:
            fields["arg"] = entity.number
            fields["type"] = fields["type"] or self._void
        elif kind == model.GLOBAL:
            fields["scope"] = self._get(entity.scope)
            fields["type"] = fields["type"] or self._void
            fields["isLocal"] = int(entity.flags & model.IS_LOCAL != 0)
            fields["isDefinition"] = int(entity.flags & model.IS_DEFINITION != 0)
        elif kind == model.IMPORT:
            fields["scope"] = self._get(entity.scope)
            fields["entity"] = fields["declaration"]
            if not entity.number:
                fields["tag"] = schema.TAGS["imported_module"]
        elif kind == model.ENUMERATOR:
            fields["value"] = entity.number
        elif kind == model.TEMPLATE_PARAMETER:
            fields["value"] = self._constant(entity)
        elif kind == model.MEMBER or kind == model.BASE:
            self._add_member_fields(entity, fields)

    def _add_unit_fields(self, unit: Entity, fields: dict[str, Field]) -> None:
        words = [word for word, number in schema.MODEL_LANGUAGES.items() if number == unit.number]
        emission = "LineTablesOnly" if self._program.has_only_lines else "FullDebug"
        fields["language"] = schema.WORDS["DW_LANG_"][words[0] if words else "OpenCL"]
        fields["producer"] = "spirula"
        fields["isOptimized"] = int(unit in self._optimized)
        fields["emissionKind"] = schema.WORDS["Emission"][emission]
        fields["nameTableKind"] = schema.WORDS["NameTable"]["None"]
        for name in ("enums", "globals", "imports"):
            fields[name] = self._list(unit, name)

    def _add_member_fields(self, member: Entity, fields: dict[str, Field]) -> None:
        fields["baseType"] = fields["baseType"] or self._void
        plain = member.plain_type
        if member.kind == model.BASE:
            fields["size"] = 0
        elif member.flags & model.IS_STATIC:
            fields["extraData"] = self._constant(member)
        elif plain is not None and plain.kind == model.BASIC and 0 < member.size < plain.size:
            fields["flags"] = _flags(member.flags) | schema.FLAGS["BitField"]
            storage = member.offset - member.offset % plain.size
            fields["extraData"] = self._attachments.integer(storage, 64)

    def _add_type_fields(self, type: Entity, fields: dict[str, Field]) -> None:
        kind = type.kind
        parts: list[Metadata | None] = [self.nodes[part] for part in type.parts]
        if kind == model.BASIC:
            words = [
                word for word, number in schema.MODEL_ENCODINGS.items() if number == type.number
            ]
            if words or type.size:
                fields["encoding"] = schema.WORDS["DW_ATE_"][words[0] if words else "unsigned"]
            else:
                fields["tag"] = schema.TAGS["unspecified_type"]
        elif kind == model.POINTER:
            if type.flags & _REFERENCE_FLAGS:
                is_lvalue = type.flags & model.IS_LVALUE_REFERENCE
                fields["tag"] = schema.TAGS[
                    "reference_type" if is_lvalue else "rvalue_reference_type"
                ]
                fields["flags"] = _flags(type.flags & ~_REFERENCE_FLAGS)
            if type.number in schema.SPACES:
                fields["dwarfAddressSpace"] = schema.SPACES.index(type.number)
        elif kind == model.QUALIFIED or kind == model.TYPEDEF:
            fields["size"] = 0
            if kind == model.QUALIFIED:
                fields["tag"] = schema.TAGS[schema.MODEL_QUALIFIERS[type.number & 3]]
        elif kind == model.MEMBER_POINTER:
            fields["extraData"] = fields["declaration"] or self._void
        elif kind == model.SIGNATURE:
            listed = [None if _is_void(part) else self.nodes[part] for part in type.parts]
            # Only the last parameter may be null, for `...`.
            fields["types"] = Node([self._get(type.type), *parts[:-1], *listed[-1:]])
        elif kind == model.ARRAY or kind == model.VECTOR:
            ranges = [self.new("DISubrange", {"count": count or -1}) for count in type.counts]
            fields["elements"] = Node([*ranges])
            fields["baseType"] = fields["baseType"] or self._void
            fields["flags"] = schema.FLAGS["Vector"] if kind == model.VECTOR and type.size else 0
        else:
            if kind == model.COMPOSITE:
                fields["tag"] = schema.TAGS[schema.MODEL_COMPOSITES[min(type.number, model.UNION)]]
            fields["elements"] = Node(parts + self._lists.get((type, "methods"), []))


def _is_void(type: Entity) -> bool:
    return type.kind == model.BASIC and type.name == model.VOID and not type.size


def _flags(flags: int) -> int:
    bits = schema.ACCESS[flags & model.ACCESS]
    for word, flag in schema.MODEL_FLAGS.items():
        if flags & flag:
            bits |= schema.FLAGS[word]
    return bits
