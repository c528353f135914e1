"""The universal limits of SPIR-V that spirv-val enforces, and what becomes of a module past them.

Callers first compare with `limits.ALWAYS_FITS`, so an ordinary module never loads this file.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.input.limits import MAX_GLOBAL_VARIABLES, MAX_LOCAL_VARIABLES
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


class Limit:
    """`flag` raises the limit in spirv-val, if any flag does."""

    def __init__(self, most: int, excess: str, help: str, flag: str) -> None:
        self.most = most
        self.excess = excess
        self.help = help
        self.flag = flag


_CASES: Final = Limit(
    16383, "a switch has more than {} cases", "split the switch", "--max-switch-branches"
)
_MEMBERS: Final = Limit(
    16383, "a struct has more than {} members", "group them in arrays", "--max-struct-members"
)
_NESTING: Final = Limit(
    255, "structs are nested more than {} deep", "flatten the type", "--max-struct-depth"
)
_PARAMETERS: Final = Limit(
    255, "a function has more than {} parameters", "pass them in a struct", "--max-function-args"
)
_CHAIN: Final = Limit(
    255, "an access chain has more than {} indices", "split the chain", "--max-access-chain-indexes"
)
_PATH: Final = Limit(
    255, "an extraction or insertion has more than {} indices", "do it in two steps", ""
)
_GLOBALS: Final = Limit(
    MAX_GLOBAL_VARIABLES,
    "the module has more than {} global variables",
    "group them in arrays, or split the module",
    "--max-global-variables",
)
_LOCALS: Final = Limit(
    MAX_LOCAL_VARIABLES,
    "the module's functions have more than {} variables in all",
    "group them in arrays, or split the module",
    "--max-local-variables",
)
# How many operands of each kind of access chain come before its indices. spirv-val takes the base
# of an untyped chain for an index.
_BEFORE_INDICES: Final = {
    op.AccessChain: 1, op.InBoundsAccessChain: 1, op.PtrAccessChain: 2,
    op.InBoundsPtrAccessChain: 2, op.UntypedAccessChainKHR: 1, op.UntypedInBoundsAccessChainKHR: 1,
    op.UntypedPtrAccessChainKHR: 2, op.UntypedInBoundsPtrAccessChainKHR: 2,
}  # fmt: skip


class Judge:
    """Refuses what is past a limit, or else warns once for each limit."""

    def __init__(self, module: Module, refuses: bool) -> None:
        self._module = module
        self._refuses = refuses

    def check_type(self, at: Inst, type: Type) -> None:
        if type.op == op.TypeFunction:
            self._check(at, _PARAMETERS, len(type.members) - 1)
        elif type.op == op.TypeStruct:
            self._check(at, _MEMBERS, len(type.members))
            self._check(at, _NESTING, _struct_depth(type, {}))

    def check_instruction(self, inst: Inst) -> None:
        if inst.op == op.Switch:
            self._check(inst, _CASES, len(inst.literals))
        elif inst.op == op.CompositeExtract or inst.op == op.CompositeInsert:
            self._check(inst, _PATH, len(inst.literals))
        elif inst.op in _BEFORE_INDICES:
            self._check(inst, _CHAIN, len(inst.args) - _BEFORE_INDICES[inst.op])

    def check_variables(self, at: Inst, global_count: int, local_count: int) -> None:
        self._check(at, _GLOBALS, global_count)
        self._check(at, _LOCALS, local_count)

    def _check(self, at: Inst, limit: Limit, count: int) -> None:
        if count <= limit.most:
            return
        message = f"{limit.excess.format(limit.most)}, which is SPIR-V's universal limit"
        if self._refuses:
            raise self._module.unsupported(at, message, limit.help)
        otherwise = f"; or, if the driver takes it, give spirv-val {limit.flag}"
        self._module.warn_once(at, message, limit.help + (otherwise if limit.flag else ""))


def _struct_depth(struct: Type, known: dict[Type, int]) -> int:
    """As spirv-val counts: an array or a pointer ends the nest."""
    if struct not in known:
        inner = [_struct_depth(each, known) for each in struct.members if each.op == op.TypeStruct]
        known[struct] = 1 + max(inner, default=0)
    return known[struct]
