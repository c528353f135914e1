"""Functions, entry points, and the module that holds them."""

from __future__ import annotations

from spirula.errors import Diagnostic, InvalidInput, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import AddressingModel, Capability, Decoration, LinkageType, MemoryModel
from spirula.input.source import Source
from spirula.ir.constants import Constants, is_constant
from spirula.ir.form import UNKNOWN
from spirula.ir.graph import Block
from spirula.ir.target import Target
from spirula.ir.tree import all_sequences
from spirula.ir.types import Types
from spirula.ir.values import Annotation, Inst, Type, pack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64

    from spirula.ir.debug.program import Program


class Function(Inst):
    """A function, whose `type` is its signature. It has `blocks`, or a `tree`, or is declared only.

    A call has it as first argument. Its address is an `op.ConstantFunctionPointerINTEL` of it.
    """

    def __init__(self, signature: Type, name: str) -> None:
        super().__init__(op.Function, signature, [])
        self.name = name
        self.control: i64 = 0
        self.parameters = [Inst(op.FunctionParameter, type, []) for type in signature.members[1:]]
        self.blocks: list[Block] = []
        self.tree: list[Inst] | None = None
        # Each parameter's type as the source spells it (`float4*`), where the input says so.
        self.parameter_type_names: list[str] = []

    @property
    def result_type(self) -> Type:
        return self.type.members[0]

    @property
    def is_declaration(self) -> bool:
        return not self.blocks and self.tree is None

    def instructions(self) -> list[Inst]:
        """Every instruction of the body, with phis and terminators."""
        found: list[Inst] = []
        for block in self.blocks:
            found.extend(block.phis)
            found.extend(block.body)
            found.append(block.terminator)
        if self.tree is not None:
            for sequence in all_sequences(self.tree):
                found.extend(sequence)
        return found

    def follow_forwards(self) -> None:
        """Replace each use of a value that has a `forward`."""
        for block in self.blocks:
            for phi in block.phis:
                follow_forwards(phi)
            for inst in block.body:
                follow_forwards(inst)
            follow_forwards(block.terminator)
        for sequence in all_sequences(self.tree or []):
            for inst in sequence:
                follow_forwards(inst)


def follow_forwards(inst: Inst) -> None:
    position: i64 = 0
    for arg in inst.args:
        if arg.forward is not None:
            inst.args[position] = arg.resolved()
        position += 1


class EntryPoint:
    def __init__(self, model: i64, function: Function, name: str) -> None:
        self.model = model
        self.function = function
        self.name = name
        # The variables that the input listed. The SPIR-V writer adds those that are missing.
        self.interface: list[Inst] = []
        self.modes: list[Annotation] = []
        # Resources that belong to its pipeline even if it never uses them.
        self.bound: list[Inst] = []


class Module:
    def __init__(self, source: Source) -> None:
        self.source = source
        # What may be in it, as flags of `ir/form.py`, and what it is on its way to.
        self.form: int = UNKNOWN
        self.target = Target("spirv")
        # The libraries whose functions a declaration may name, as the input's triple says.
        self.builtin_families: tuple[str, ...] = ("llvm", "opencl")
        # Whether CUDA's rules hold: sub-groups have 32 lanes, and a barrier waits only for the
        # invocations that have not returned.
        self.has_warps = False
        self.types = Types(source)
        self.constants = Constants()
        self.addressing: i64 = AddressingModel.Logical
        self.memory_model: i64 = MemoryModel.GLSL450
        # What the input or a pass declared. The SPIR-V writer adds what else the module needs.
        self.version: i64 = 0
        self.capabilities: list[int] = []
        self.extensions: list[str] = []
        # One more than the largest `id` in use.
        self.bound: i64 = 1
        self.entry_points: list[EntryPoint] = []
        # OpString, OpSource and their like.
        self.source_notes: list[Inst] = []
        # Variables, specialization constants and other instructions outside functions, in order.
        self.globals: list[Inst] = []
        self.functions: list[Function] = []
        # Non-semantic instructions about a symbol, their second argument, which no pass is to see.
        self.auxiliary: list[Inst] = []
        self.debug: Program | None = None
        # Symbols that `llvm.used` keeps, though nothing may name them.
        self.retained: list[Inst] = []
        # Stand-ins for what the reader could not take, which matters only if it is reached.
        self.refusals: dict[Inst, Unsupported] = {}
        # Warnings, and the notes that `--explain` prints.
        self.diagnostics: list[Diagnostic] = []
        self._warned: set[str] = set()
        self.wants_notes = True

    @property
    def is_kernel(self) -> bool:
        return self.memory_model == MemoryModel.OpenCL

    @property
    def is_cuda(self) -> bool:
        return "nvvm" in self.builtin_families

    @property
    def is_structured(self) -> bool:
        """Whether the rules of structured control flow apply, as they do with Shader."""
        return not self.is_kernel or Capability.Shader in self.capabilities

    def require_capability(self, capability: int) -> None:
        if capability not in self.capabilities:
            self.capabilities.append(capability)

    def invalid(self, at: Inst, message: str, help: str = "") -> InvalidInput:
        return InvalidInput(self.diagnostic("error", at, message, help))

    def unsupported(self, at: Inst, message: str, help: str) -> Unsupported:
        """The refusal of `at`, to be raised. `help` is the way out."""
        return Unsupported(self.diagnostic("error", at, message, help))

    def warn(self, at: Inst, message: str, help: str = "") -> None:
        """Only for what cannot change a result. Anything else is a loss, or a refusal."""
        self.diagnostics.append(self.diagnostic("warning", at, message, help))

    def warn_once(self, at: Inst, message: str, help: str = "") -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(at, message, help)

    def warn_at(self, source_pos: int, message: str, help: str = "") -> None:
        """For what is no instruction. The position 0 is the whole input."""
        self.diagnostics.append(self.source.diagnostic("warning", source_pos, message, help))

    def lose(self, at: Inst, loss: str, message: str, help: str) -> None:
        """Go on without some of the input's meaning. `help` is the way to avoid that.

        The route ends by refusing the input, unless the caller accepts `loss`, one of `LOSSES`.
        """
        if message not in self._warned:
            self.warn_once(at, message, help)
            self.diagnostics[-1].loss = loss

    def explain(self, at: Inst, message: str, block: str = "") -> None:
        """`block` is the name of the block that was added or moved."""
        if self.wants_notes:
            self.diagnostics.append(self.diagnostic("note", at, message, ""))
            self.diagnostics[-1].blocks = (block,) if block else ()

    def diagnostic(self, severity: str, at: Inst, message: str, help: str) -> Diagnostic:
        diagnostic = self.source.diagnostic(severity, at.source_pos, message, help)
        if not diagnostic.line:
            from spirula.ir.printer import describe

            diagnostic.instruction = describe(at)
        return diagnostic


def initializer_parts(module: Module) -> dict[Inst, Inst]:
    """Each value that the initializer of a global is made of, with one global that has it."""
    holders: dict[Inst, Inst] = {}
    for holder in module.globals:
        pending = list(holder.args)
        while pending:
            part = pending.pop()
            if part not in holders:
                holders[part] = holder
                pending.extend(part.args)
    return holders


def set_linkage(symbol: Inst, kind: int) -> None:
    """Make a function or variable visible to the linker under its name."""
    symbol.undecorate(Decoration.LinkageAttributes)
    symbol.decorate(Decoration.LinkageAttributes, (*pack_string(symbol.name), kind))


def linkage(symbol: Inst) -> int | None:
    """Its `LinkageType`, or None if it is internal."""
    found = symbol.decoration(Decoration.LinkageAttributes)
    return None if found is None else found.literals[-1]


def is_imported(symbol: Inst) -> bool:
    return linkage(symbol) == LinkageType.Import


def addressed_functions(module: Module) -> set[Inst]:
    """Those whose address an instruction or an initializer has."""
    pending = list(module.globals)
    for function in module.functions:
        pending.extend(function.instructions())
    seen: set[Inst] = set()
    while pending:
        for value in pending.pop().args:
            is_address = value.op == op.ConstantFunctionPointerINTEL
            if (is_address or is_constant(value)) and value not in seen:
                seen.add(value)
                pending.append(value)
    return {value.args[0] for value in seen if value.op == op.ConstantFunctionPointerINTEL}
