"""The program-scope variables that lie in buffers, and what the reflection says of those.

One that the host fills has a buffer of its own. Those that kernels write share one, whose layout is
the same whichever kernel is translated. Constant tables that do not fit the shader share another.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.module import is_imported
from spirula.ir.types import round_up
from spirula.ir.values import SET_BY_HOST, Inst, decoration_value
from spirula.passes.common.resources import GLOBALS, TABLES, VARIABLE, Resource
from spirula.passes.to_compute.memory.addresses import Access
from spirula.passes.to_compute.memory.initializers import Contents, not_defined
from spirula.passes.to_compute.memory.offsets import MAX_UNIT
from spirula.passes.to_compute.memory.roots import Root, Roots
from spirula.passes.to_compute.memory.storage import MAX_VARIABLE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# In the shader, tables are written out in full, zeros too. They may take this many bytes in all,
# and this many more for each byte of the input.
_BASE_TABLE_BYTES: Final = 1 << 19
_TABLE_BYTES_PER_BYTE: Final = 16
_LARGEST_BUFFER: Final = (1 << 31) - MAX_UNIT


def place_variables_in_buffers(
    roots: Roots, accesses: dict[Inst, Access], table_bytes: int | None
) -> dict[Inst, Resource]:
    """Moves accesses to the roots of the shared buffers. Describes each buffer, by its origin.

    A table that is indexed at run time goes to a buffer if it has at least `table_bytes`.
    """
    used = {access.root for access in accesses.values() if access.root.function is None}
    if not used:
        return {}
    variables = [root for root in roots.of.values() if root.function is None]
    resources: dict[Inst, Resource] = {}
    for root in variables:
        if root.is_argument and root in used:
            resources[root.origin] = _describe_filled(roots, root.origin)
        elif root in used and root.is_written and is_imported(root.origin):
            raise not_defined(roots.module, root.origin)
    written = [root for root in variables if root.is_written and not root.is_argument]
    if not used.isdisjoint(written):
        defined = [root for root in written if not is_imported(root.origin)]
        _Buffer(roots, GLOBALS, defined).take_over(accesses, resources)
    tables = [root for root in variables if root.is_table and root in used]
    moved = _choose_tables(roots, tables, accesses, table_bytes)
    if moved:
        _Buffer(roots, TABLES, moved).take_over(accesses, resources)
    return resources


def _describe_filled(roots: Roots, variable: Inst) -> Resource:
    size = round_up(max(roots.module.types.size(variable.args[0].type), 1), 4)
    resource = Resource(VARIABLE, variable.name)
    resource.details = {"name": variable.name, "size": size}
    if len(variable.args) > 1 and variable.args[1].op != op.ConstantNull:
        contents = Contents(roots)
        contents.add(variable, 0)
        resource.details["initializer"] = contents.padded(size, variable).hex()
    return resource


def _choose_tables(
    roots: Roots, tables: list[Root], accesses: dict[Inst, Access], table_bytes: int | None
) -> list[Root]:
    moved = {root for root in tables if root.size > MAX_VARIABLE_BYTES}
    if table_bytes is not None:
        indexed = {each.root for each in accesses.values() if each.offset.index is not None}
        moved.update([root for root in tables if root in indexed and root.size >= table_bytes])
    room = _BASE_TABLE_BYTES + _TABLE_BYTES_PER_BYTE * len(roots.module.source.data)
    if sum([root.size for root in tables if root not in moved]) > room:
        moved.update(tables)
    for root in tables:
        if root in moved and len(root.origin.args) < 2:
            raise not_defined(roots.module, root.origin)
    return [root for root in tables if root in moved]


class _Buffer:
    """Variables that start as zeros come last, so that the initializer need not spell them out."""

    def __init__(self, roots: Roots, kind: str, members: list[Root]) -> None:
        self._roots = roots
        self._kind = kind
        self._starts: dict[Root, int] = {}
        self._size = 0
        for root in sorted(members, key=lambda root: _is_zeros(root.origin)):
            # What is known of an offset's alignment takes its root to start at such a multiple.
            stated = decoration_value(root.origin.decorations, Decoration.Alignment)
            self._starts[root] = round_up(self._size, max(stated, MAX_UNIT))
            self._size = round_up(self._starts[root] + max(root.size, 1), MAX_UNIT)
            if self._size > _LARGEST_BUFFER:
                message = "the program-scope variables take 2 GiB or more"
                raise roots.module.unsupported(root.origin, message, "pass them as buffers")

    def take_over(self, accesses: dict[Inst, Access], resources: dict[Inst, Resource]) -> None:
        whole = self._new_root()
        for access in accesses.values():
            start = self._starts.get(access.root)
            if start is not None:
                access.root = whole
                access.offset = access.offset.plus(start)
        resources[whole.origin] = self._describe()

    def _new_root(self) -> Root:
        types = self._roots.module.types
        is_constant = self._kind == TABLES
        space = StorageClass.UniformConstant if is_constant else StorageClass.CrossWorkgroup
        room = types.operand(types.array(types.u8, self._size))
        origin = Inst(op.UntypedVariableKHR, types.untyped_pointer(space), [room], (space,))
        origin.name, origin.flags = self._kind, SET_BY_HOST
        origin.source_pos = next(iter(self._starts)).origin.source_pos
        if any(root.origin.decoration(Decoration.Volatile) is not None for root in self._starts):
            origin.decorate(Decoration.Volatile)
        return self._roots.add(origin, None)

    def _describe(self) -> Resource:
        contents = Contents(self._roots)
        variables: list[dict[str, object]] = []
        for root, start in self._starts.items():
            variables.append({"name": root.origin.name, "offset": start, "size": root.size})
            contents.add(root.origin, start)
        resource = Resource(self._kind, self._kind)
        resource.details = {"size": self._size, "variables": variables}
        if contents.data:
            resource.details["initializer"] = contents.data.hex()
        return resource


def _is_zeros(variable: Inst) -> bool:
    return len(variable.args) < 2 or variable.args[1].op == op.ConstantNull
