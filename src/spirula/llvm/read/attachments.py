"""What metadata means on an instruction, and the decorations and modes that it lists."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, LoopControl, MemoryAccess
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, pack_string
from spirula.llvm.read.metadata import Node
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

DECORATIONS: Final = "spirv.Decorations"
_LOOP: Final = "llvm.loop"
_NONTEMPORAL: Final = "nontemporal"
_MAX_ERROR: Final = "fpmath"
_CACHED_OPERANDS: Final = "spirv.DecorationCacheControlINTEL"
_ALIASING: Final = {"alias.scope": Decoration.AliasScopeINTEL, "noalias": Decoration.NoAliasINTEL}
# Hints that only an extension can state. Without it they are not even decoded.
_OPTIONAL_KINDS: Final = {
    _MAX_ERROR: "SPV_INTEL_fp_max_error",
    _CACHED_OPERANDS: "SPV_INTEL_cache_controls",
    "alias.scope": "SPV_INTEL_memory_access_aliasing",
    "noalias": "SPV_INTEL_memory_access_aliasing",
}
# The numbers that SPV_INTEL_global_variable_decorations gave these before it was split in two.
_RENUMBERED: Final = {
    Decoration.OldHostAccessINTEL: Decoration.HostAccessINTEL,
    Decoration.OldInitModeINTEL: Decoration.InitModeALTERA,
    Decoration.ImplementInCSRINTEL: Decoration.ImplementInRegisterMapALTERA,
}
_HOST_ACCESS: Final = ("SPV_INTEL_global_variable_host_access",)
_FOR_FPGAS: Final = (
    "SPV_INTEL_global_variable_fpga_decorations",
    "SPV_ALTERA_global_variable_fpga_decorations",
)
# SYCL gives these an operand, though the grammar has none.
_SWITCHES: Final = (
    Decoration.Restrict,
    Decoration.ConduitKernelArgumentALTERA,
    Decoration.RegisterMapKernelArgumentALTERA,
    Decoration.StableKernelArgumentALTERA,
)
_LOOP_CONTROLS: Final = {
    "llvm.loop.unroll.enable": LoopControl.Unroll,
    "llvm.loop.unroll.full": LoopControl.Unroll,
    "llvm.loop.unroll.disable": LoopControl.DontUnroll,
    "llvm.loop.ivdep.enable": LoopControl.DependencyInfinite,
}
_COUNTED_LOOP_CONTROLS: Final = {
    "llvm.loop.ivdep.safelen": LoopControl.DependencyLength,
    "llvm.loop.unroll.count": LoopControl.PartialCount,
}
# fmt: off
# How the names of the loop hints for FPGAs start.
_FPGA_LOOP_HINTS: Final = (
    "llvm.loop.coalesce.", "llvm.loop.fusion.", "llvm.loop.ii.", "llvm.loop.intel.",
    "llvm.loop.max_concurrency.", "llvm.loop.max_interleaving.",
    "llvm.loop.parallel_access_indices",
)
_POINTER_DECORATIONS: Final = (
    Decoration.Restrict, Decoration.Aliased, Decoration.Volatile, Decoration.Coherent,
    Decoration.NonWritable, Decoration.NonReadable, Decoration.Alignment, Decoration.MaxByteOffset,
)
_OPERATION_DECORATIONS: Final = (
    Decoration.SaturatedConversion, Decoration.FPRoundingMode, Decoration.FPFastMathMode,
    Decoration.NoContraction, Decoration.NoSignedWrap, Decoration.NoUnsignedWrap,
)
_TYPE_DECORATIONS: Final = (
    Decoration.Block, Decoration.BufferBlock, Decoration.RowMajor, Decoration.ColMajor,
    Decoration.ArrayStride, Decoration.MatrixStride, Decoration.CPacked, Decoration.Offset,
)
# fmt: on
_SINGLE: Final = (
    Decoration.FPRoundingMode,
    Decoration.FPFastMathMode,
    Decoration.MaxByteOffset,
    Decoration.BuiltIn,
    Decoration.SpecId,
    Decoration.FPMaxErrorDecorationINTEL,
)
_CACHE_CONTROLS: Final = (Decoration.CacheControlLoadINTEL, Decoration.CacheControlStoreINTEL)


class Attachments:
    """Applies attachments of these `kinds` to instructions. The readers pass over all others.

    A hint about an access stays on it as a decoration, until `passes.to_opencl.hints` places it.
    """

    def __init__(self, module: Module, options: Options) -> None:
        self.kinds = [_LOOP, _NONTEMPORAL, DECORATIONS]
        for kind, extension in _OPTIONAL_KINDS.items():
            if extension in options.extensions:
                self.kinds.append(kind)
        self._module = module
        # Any number of instructions may share one long node, so each is read only once.
        self._loop_hints: dict[Node, tuple[int, ...]] = {}
        self._scope_lists: dict[Node, Inst | None] = {}
        self._aliasing: dict[tuple[int, Node], Inst] = {}

    def attach(self, kind: str, node: Node, inst: Inst, block: Block) -> None:
        """`inst` stands in `block`."""
        if kind == _LOOP:
            if inst is block.terminator and block.targets:
                if node not in self._loop_hints:
                    self._loop_hints[node] = _loop_hint(self._module, inst, node)
                block.loop_hint = self._loop_hints[node]
        elif kind == _NONTEMPORAL:
            if inst.op == op.Load or inst.op == op.Store:
                inst.literals = (inst.literals[0] | MemoryAccess.Nontemporal, inst.literals[1])
        elif kind == _MAX_ERROR:
            if inst.type.scalar.op == op.TypeFloat and len(node.words()) == 1:
                inst.undecorate(Decoration.FPMaxErrorDecorationINTEL)
                inst.decorate(Decoration.FPMaxErrorDecorationINTEL, (node.words()[0],))
        elif kind == _CACHED_OPERANDS:
            self._control_caches(node, inst)
        elif kind in _ALIASING:
            self._name_scopes(_ALIASING[kind], node, inst)
        elif inst.type.op != op.TypeVoid:
            decorate(self._module, inst, node)

    def _control_caches(self, controls: Node, inst: Inst) -> None:
        """Each decoration ends in the number of an operand, which becomes an index into `args`."""
        for node in controls.nodes():
            words = node.words()
            position = -1
            if len(words) == 4 and words[0] in _CACHE_CONTROLS:
                if inst.op == op.FunctionCall:
                    position = words[3] + 1
                elif inst.op == op.Load or inst.op == op.Store:
                    position = 1 - words[3] if inst.op == op.Store else words[3]
            if not 0 <= position < len(inst.args) or not inst.args[position].type.is_pointer:
                message = "a cache control must name a pointer operand of a load, store or call"
                raise self._module.invalid(inst, message)
            inst.decorate(words[0], (words[1], words[2], position))

    def _name_scopes(self, kind: int, scopes: Node, inst: Inst) -> None:
        if scopes not in self._scope_lists:
            self._scope_lists[scopes] = self._scope_list(scopes)
        listed = self._scope_lists[scopes]
        if listed is not None:
            inst.decorations = [*(inst.decorations or []), Annotation(kind, (), (listed,))]

    def _scope_list(self, scopes: Node) -> Inst | None:
        members: list[Inst] = []
        for scope in scopes.nodes():
            domain = scope.operands()[1] if len(scope.operands()) > 1 else None
            if isinstance(domain, Node):
                within = self._declared(op.AliasDomainDeclINTEL, domain, [])
                members.append(self._declared(op.AliasScopeDeclINTEL, scope, [within]))
        return self._declared(op.AliasScopeListDeclINTEL, scopes, members) if members else None

    def _declared(self, opcode: int, node: Node, args: list[Inst]) -> Inst:
        if (opcode, node) not in self._aliasing:
            self._aliasing[opcode, node] = Inst(opcode, self._module.types.void, args)
        return self._aliasing[opcode, node]


def _loop_hint(module: Module, branch: Inst, loop: Node) -> tuple[int, ...]:
    mask = 0
    counts: dict[int, int] = {}
    for hint in loop.nodes():
        name = "".join(hint.strings()[:1])
        mask |= _LOOP_CONTROLS.get(name, 0)
        if name in _COUNTED_LOOP_CONTROLS and hint.words():
            control = _COUNTED_LOOP_CONTROLS[name]
            count = hint.words()[0]
            if control == LoopControl.PartialCount and count == 1:
                mask |= LoopControl.DontUnroll
            elif count:
                mask |= control
                counts[control] = count
        elif name.startswith(_FPGA_LOOP_HINTS):
            module.warn_once(branch, f"the FPGA hint {name} is dropped")
    return (mask, *[counts[control] for control in sorted(counts)]) if mask else ()


def decorate(module: Module, target: Inst, decorations: Node) -> None:
    """Apply a list of decorations, each a number and its operands."""
    kept = {_identity(old): old for old in target.decorations or []}
    first_of_kind: dict[int, Annotation] = {old.kind: old for old in list(kept.values())[::-1]}
    for node in decorations.nodes():
        new = annotation(module, target, "Decoration", node.operands())
        if not _can_decorate(new.kind, target):
            from spirula.ir.printer import enumerant_name

            name = enumerant_name("Decoration", new.kind)
            module.warn(target, f"the decoration {name} means nothing here, and is dropped")
            continue
        earlier = first_of_kind.get(new.kind)
        if new.kind in _CACHE_CONTROLS and earlier and earlier.literals != new.literals:
            message = f"the cache control hint for level {new.literals[0]} is dropped"
            module.warn(target, message, "spirv-val allows one for loads and one for stores")
            continue
        if earlier and earlier.literals != new.literals and new.kind in _SINGLE:
            raise module.source.invalid(
                target.source_pos, "metadata gives one decoration two values"
            )
        if earlier and new.kind in (Decoration.LinkageAttributes, Decoration.Alignment):
            del kept[_identity(first_of_kind.pop(new.kind))]
        first_of_kind.setdefault(new.kind, new)
        kept.setdefault(_identity(new), new)
    target.decorations = list(kept.values()) or None


def use_old_numbers(variable: Inst, extensions: set[str]) -> None:
    """For a consumer that has SPV_INTEL_global_variable_decorations, and not what followed it."""
    numbers = {
        new: old
        for old, new in _RENUMBERED.items()
        if extensions.isdisjoint(_HOST_ACCESS if new == Decoration.HostAccessINTEL else _FOR_FPGAS)
    }
    variable.decorations = [
        Annotation(numbers[note.kind], note.literals) if note.kind in numbers else note
        for note in variable.decorations or []
    ] or None


def _identity(annotation: Annotation) -> object:
    return annotation.kind, annotation.literals, annotation.args


def _can_decorate(kind: int, target: Inst) -> bool:
    is_symbol = target.op == op.Function or target.op == op.UntypedVariableKHR
    if kind in _POINTER_DECORATIONS:
        return target.type.is_pointer
    if kind in _OPERATION_DECORATIONS:
        return not is_symbol and target.op != op.FunctionParameter
    if kind in (Decoration.LinkageAttributes, Decoration.Constant, Decoration.BuiltIn):
        return is_symbol
    return kind not in _TYPE_DECORATIONS


def with_annotation(annotations: list[Annotation], new: Annotation) -> list[Annotation]:
    """`annotations` and `new`, unless that is among them."""
    for old in annotations:
        if old.kind == new.kind and old.literals == new.literals and old.args == new.args:
            return annotations
    return [*annotations, new]


def annotation(
    module: Module, target: Inst, kind: str, operands: list[Node | Inst | str | None]
) -> Annotation:
    """A Decoration or an ExecutionMode from its number and operands, checked by the grammar."""
    from spirula.grammar.operands import ENUMERANTS

    number = _word(operands[0]) if operands else None
    if number is not None and kind == "Decoration":
        number = _RENUMBERED.get(number, number)
        operands = operands[:1] if number in _SWITCHES else operands
    if number is None or number not in ENUMERANTS[kind]:
        message = f"metadata asks for an unknown {kind}" + (f", {number}" if number else "")
        raise module.source.unsupported(target.source_pos, message, "remove it from the metadata")
    name, shape = ENUMERANTS[kind][number][:2]
    expected = shape.split()
    if shape.endswith("*"):
        expected = [shape[:-1]] * (len(operands) - 1)
    literals: list[int] = []
    args: list[Inst] = []
    fitting = 0
    for operand_kind, operand in zip(expected, operands[1:], strict=False):
        word = _word(operand)
        if operand_kind == "LiteralString" and isinstance(operand, str) and "\0" not in operand:
            literals.extend(pack_string(operand))
        elif operand_kind.startswith("Id") and isinstance(operand, Inst) and word is not None:
            args.append(operand)
        elif operand_kind != "LiteralString" and word is not None:
            literals.append(word)
        else:
            break
        fitting += 1
    if fitting != len(expected) or fitting != len(operands) - 1:
        message = f"metadata gives the {kind} {name} the wrong operands"
        raise module.source.invalid(target.source_pos, message, f"it takes: {shape or 'none'}")
    return Annotation(number, tuple(literals), tuple(args))


def _word(operand: Node | Inst | str | None) -> int | None:
    bits = known_bits(operand) if isinstance(operand, Inst) else None
    return None if bits is None else bits & 0xFFFFFFFF
