"""The rules for entry points: their modes, their interfaces, and what their stage may do."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionMode, ExecutionModel, StorageClass
from spirula.ir import opcodes
from spirula.ir.module import EntryPoint, Function
from spirula.ir.printer import enumerant_name, opcode_name
from spirula.ir.values import Inst
from spirula.spirv.validate.listing import Listing
from spirula.spirv.write.encoder import is_global_variable
from spirula.spirv.write.interfaces import Interfaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
_ORIGINS: Final[tuple[int, ...]] = (ExecutionMode.OriginUpperLeft, ExecutionMode.OriginLowerLeft)
_FRAGMENT_MODES: Final[tuple[int, ...]] = (
    *_ORIGINS, ExecutionMode.PixelCenterInteger, ExecutionMode.EarlyFragmentTests,
    ExecutionMode.DepthReplacing, ExecutionMode.DepthGreater, ExecutionMode.DepthLess,
    ExecutionMode.DepthUnchanged,
)
_SIZES: Final[tuple[int, ...]] = (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId)
_FRAGMENT_ONLY: Final[tuple[int, ...]] = (
    op.Kill, op.TerminateInvocation, op.DemoteToHelperInvocation, op.IsHelperInvocationEXT,
)
_IMPLICIT_LEVELS: Final[tuple[int, ...]] = (
    op.ImageSampleImplicitLod, op.ImageSampleDrefImplicitLod, op.ImageSampleProjImplicitLod,
    op.ImageSampleProjDrefImplicitLod, op.ImageQueryLod,
)
# fmt: on


def check_entry_points(listing: Listing) -> list[list[Inst]]:
    """Return the global variables that each entry point lists or uses."""
    module = listing.module
    mentions: dict[Inst, list[Inst]] = {}
    for function in module.functions:
        mentions[function] = _mentions(function)
    used = Interfaces(mentions, 0x10400)
    reaches = [used.of(entry) for entry in module.entry_points]
    called = {each for found in mentions.values() for each in found}
    for entry, variables in zip(module.entry_points, reaches, strict=True):
        fault = _mode_fault(entry) or _interface_fault(listing, entry, variables)
        if entry.function in called and entry.model != ExecutionModel.Kernel:
            fault = "is also called as a function"
        if fault:
            statement = listing.entry_statement(entry.function)
            raise listing.invalid(statement, f"the entry point '{entry.name}' {fault}")
    _check_stages(listing, mentions)
    return reaches


def _mentions(function: Function) -> list[Inst]:
    return [
        arg
        for inst in function.instructions()
        if inst.op != op.ExtInst
        for arg in inst.args
        if is_global_variable(arg) or (arg.op == op.Function and inst.op == op.FunctionCall)
    ]


def _mode_fault(entry: EntryPoint) -> str:
    is_fragment = entry.model == ExecutionModel.Fragment
    kinds: set[int] = set()
    for mode in entry.modes:
        name = enumerant_name("ExecutionMode", mode.kind)
        if mode.kind in kinds and mode.kind <= ExecutionMode.LocalSizeHintId:
            return f"has the mode {name} twice"
        kinds.add(mode.kind)
        if (mode.kind in _FRAGMENT_MODES and not is_fragment) or (
            mode.kind in _SIZES and entry.model <= ExecutionModel.Fragment
        ):
            return f"has the mode {name}, which its stage cannot have"
    if is_fragment and len(kinds.intersection(_ORIGINS)) != 1:
        return "needs either OriginUpperLeft or OriginLowerLeft"
    return ""


def _interface_fault(listing: Listing, entry: EntryPoint, variables: list[Inst]) -> str:
    lists_all = listing.module.version >= 0x10400
    listed = set(entry.interface)
    if lists_all and len(listed) < len(entry.interface):
        return "lists a variable twice"
    for variable in variables:
        belongs = lists_all or variable.type.space in (StorageClass.Input, StorageClass.Output)
        name = listing.decoder.spell(variable.id)
        if belongs and variable not in listed:
            return f"uses {name}, and does not list it"
        if not belongs and variable in listed:
            return f"lists {name}, which before SPIR-V 1.4 only inputs and outputs may be"
    return ""


def _check_stages(listing: Listing, mentions: dict[Inst, list[Inst]]) -> None:
    """Each function is swept at most once for each stage that reaches it."""
    entries = listing.module.entry_points
    for model in sorted({entry.model for entry in entries} - {ExecutionModel.Fragment}):
        reached: list[Inst] = [entry.function for entry in entries if entry.model == model]
        seen = set(reached)
        for function in reached:
            assert isinstance(function, Function)
            for inst in function.instructions():
                if _needs_a_fragment(inst, model):
                    message = (
                        f"Op{opcode_name(inst.op)} is reached from a stage other than Fragment"
                    )
                    raise listing.invalid_at(inst, message)
            for callee in mentions[function]:
                if callee.op == op.Function and callee not in seen:
                    seen.add(callee)
                    reached.append(callee)


def _needs_a_fragment(inst: Inst, model: int) -> bool:
    """Extensions give derivatives to the stages that have workgroups."""
    is_derivative = opcodes.is_derivative(inst.op) or inst.op in _IMPLICIT_LEVELS
    return inst.op in _FRAGMENT_ONLY or (is_derivative and model < ExecutionModel.Fragment)
