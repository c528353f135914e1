"""What no kernel or export reaches is dropped first, so that it can stop no translation."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, LinkageType, StorageClass
from spirula.ir.module import Function, Module, linkage
from spirula.ir.opcodes import is_pure
from spirula.ir.values import SET_BY_HOST, Inst
from spirula.passes.common.chains import is_plain_data
from spirula.passes.common.entry import keep_entry_point

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# With these, a host or a driver finds a symbol whatever its linkage.
_PUBLISHING: Final = (
    Decoration.HostAccessINTEL,
    Decoration.OldHostAccessINTEL,
    Decoration.ReferencedIndirectlyINTEL,
    Decoration.UserSemantic,
)


def drop_unreached(module: Module, entry: str | None) -> None:
    """A shader and a CUDA file are whole programs, in which only the chosen kernels count."""
    if not _needs_other_kernels(module, entry):
        keep_entry_point(module, entry)
    roots: list[Inst] = [each.function for each in module.entry_points]
    if not module.target.runs_shaders and not module.is_cuda:
        symbols: list[Inst] = [*module.globals, *module.functions]
        roots += [symbol for symbol in symbols if _is_published(symbol)]
        roots += module.retained + module.auxiliary
    reached = _reach(roots)
    for symbol, refusal in module.refusals.items():
        if symbol in reached:
            raise refusal
    module.functions = [function for function in module.functions if function in reached]
    module.globals = [variable for variable in module.globals if variable in reached]


def _needs_other_kernels(module: Module, entry: str | None) -> bool:
    """Where a shader keeps a variable, and what that may point to, depends on all who use it."""
    if not module.target.runs_shaders:
        return False
    shared = [each for each in module.globals if _is_shared(module, each)]
    chosen: list[Inst] = [each.function for each in module.entry_points if each.name == entry]
    return bool(shared) and not _reach(chosen).isdisjoint(shared)


def _is_shared(module: Module, variable: Inst) -> bool:
    """One that the host may fill has a buffer of its own, so only its pointers matter."""
    if variable.op != op.UntypedVariableKHR or not variable.args:
        return False
    if variable.flags & SET_BY_HOST:
        return not is_plain_data(variable.args[0].type)
    is_global = variable.type.space in (StorageClass.CrossWorkgroup, StorageClass.Function)
    return is_global and variable.decoration(Decoration.Constant) is None


def _is_published(symbol: Inst) -> bool:
    kind = linkage(symbol)
    if kind is not None and kind != LinkageType.Import:
        return True
    return any(note.kind in _PUBLISHING for note in symbol.decorations or [])


def _reach(roots: list[Inst]) -> set[Inst]:
    reached = set(roots)
    pending = list(roots)
    while pending:
        value = pending.pop()
        for user in value.instructions() if isinstance(value, Function) else [value]:
            for arg in user.args:
                if _may_lead_to_symbols(arg.op) and arg not in reached:
                    reached.add(arg)
                    pending.append(arg)
    return reached


def _may_lead_to_symbols(opcode: i64) -> bool:
    """Leaves out the commonest operands that are numbers, or stand in a function."""
    if opcode in (op.Constant, op.Load, op.Phi, op.FunctionParameter, op.FunctionCall):
        return False
    return not is_pure(opcode)
