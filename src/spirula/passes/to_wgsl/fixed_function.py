"""Find what a shader asks of the pipeline around it that WebGPU lacks, where that can be observed.

Execution modes that are not named here are hints, such as `DepthGreater`, or have an effect only
through an instruction or a builtin that is refused.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage, is_chain
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass
from spirula.ir.constants import float_bits, known_bits
from spirula.ir.module import EntryPoint, Module
from spirula.ir.opcodes import is_subgroup_operation, takes_derivatives
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Inst
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.editing import quoted_name
from spirula.passes.common.resources import BUFFER_SPACES
from spirula.passes.to_wgsl.ports import Leaf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_EARLY_TESTS: Final = (ExecutionMode.EarlyFragmentTests, ExecutionMode.EarlyAndLateFragmentTestsAMD)
_RECONVERGENCE: Final = (
    ExecutionMode.MaximallyReconvergesKHR, ExecutionMode.SubgroupUniformControlFlowKHR,
    ExecutionMode.QuadDerivativesKHR, ExecutionMode.RequireFullQuadsKHR,
)  # fmt: skip
_DROPPED: Final = (
    *_EARLY_TESTS, *_RECONVERGENCE, ExecutionMode.PostDepthCoverage, ExecutionMode.Xfb,
)  # fmt: skip
_DISCARDS: Final = (op.Kill, op.TerminateInvocation, op.DemoteToHelperInvocation)


def find_fixed_function_losses(
    module: Module, entry: EntryPoint, ports: list[Leaf], usage: Usage, adaptations: Adaptations
) -> None:
    """`ports` are the inputs that the entry point reads, and its outputs."""
    stage = _Stage(module, entry, ports, usage)
    for mode in entry.modes:
        if mode.kind in _DROPPED:
            name = enumerant_name("ExecutionMode", mode.kind)
            adaptations.add("execution-mode-dropped", {"mode": name})
            stage.drop_mode(mode.kind, name)
    for leaf in ports:
        if leaf.builtin == BuiltIn.PointSize:
            adaptations.add("point-size-dropped", {})
            stage.drop_point_size(leaf.variable)
        elif leaf.has(Decoration.Invariant) and leaf.builtin != BuiltIn.Position:
            stage.drop_invariance(leaf.variable)


class _Stage:
    def __init__(self, module: Module, entry: EntryPoint, ports: list[Leaf], usage: Usage) -> None:
        self.module = module
        self.entry = entry
        self.usage = usage
        self.builtins = {(leaf.variable.type.space, leaf.builtin) for leaf in ports}

    def drop_mode(self, mode: int, name: str) -> None:
        module, function = self.module, self.entry.function
        lacks = f"WGSL has no execution mode {name}, and '{self.entry.name}'"
        if mode == ExecutionMode.Xfb:
            message = f"{lacks} asks for transform feedback"
            help = "capture the vertices in a compute shader"
            module.lose(function, "transform-feedback", message, help)
        elif mode in _RECONVERGENCE:
            if self._shows_reconvergence(mode):
                message = f"{lacks} depends on which invocations run together"
                help = "use subgroup operations only in uniform control flow, and drop the mode"
                if self.entry.model == ExecutionModel.GLCompute:
                    help = "emulate subgroups, which reconverge maximally, with --sub-group-size 32"
                module.lose(function, "reconvergence", message, help)
        else:
            effect = self._effect_of_test_order(mode)
            if effect:
                message = f"{lacks} {effect}, which depends on early fragment tests"
                help = "draw the depth first, and compare with it in the shader"
                module.lose(function, "early-tests", message, help)

    def drop_point_size(self, variable: Inst) -> None:
        """An initializer of zero only stands for a size that is yet to be written."""
        sizes = [each for each in variable.args if known_bits(each) != 0]
        pointers = {variable}
        for inst in self._instructions():
            if inst.op != op.Load and not pointers.isdisjoint(inst.args):
                if is_chain(inst) or inst.op == op.CopyObject:
                    pointers.add(inst)
                else:
                    sizes.append(inst.args[1] if inst.op == op.Store else inst)
        if any(size.op != op.Constant or known_bits(size) != float_bits(1.0, 32) for size in sizes):
            message = "WebGPU's points are one pixel wide, and the point size is not a constant 1"
            self.module.lose(variable, "point-size", message, "draw points as instanced quads")

    def drop_invariance(self, variable: Inst) -> None:
        if variable.type.space == StorageClass.Output:
            message = f"in WGSL only the position can be invariant, not {quoted_name(variable)}"
            help = "compute it once, and read it from a buffer in each shader"
            self.module.lose(variable, "invariance", message, help)

    def _effect_of_test_order(self, mode: int) -> str:
        """What the shader does that shows whether it runs before or after the depth test."""
        if mode == ExecutionMode.PostDepthCoverage:
            reads_mask = (StorageClass.Input, BuiltIn.SampleMask) in self.builtins
            return "reads the sample mask" if reads_mask else ""
        if (StorageClass.Output, BuiltIn.FragDepth) in self.builtins:
            return "writes the depth"
        if (StorageClass.Output, BuiltIn.SampleMask) in self.builtins:
            return "writes the sample mask"
        for variable in self.usage.reached_variables(self.entry.function):
            if variable.type.space in BUFFER_SPACES and variable in self.usage.written:
                return f"writes to {quoted_name(variable)}"
        for inst in self._instructions():
            if inst.op in (op.ImageWrite, op.ImageTexelPointer) or inst.op in _DISCARDS:
                return "discards" if inst.op in _DISCARDS else "writes to an image"
        return ""

    def _shows_reconvergence(self, mode: int) -> bool:
        if self.module.target.emulates_subgroups and self.entry.model == ExecutionModel.GLCompute:
            return False
        opcodes = {inst.op for inst in self._instructions()}
        in_subgroups = any(is_subgroup_operation(each) for each in opcodes)
        if mode == ExecutionMode.RequireFullQuadsKHR:
            return in_subgroups
        in_quads = any(takes_derivatives(each) for each in opcodes)
        branches = op.BranchConditional in opcodes or op.Switch in opcodes
        return branches and (in_quads if mode == ExecutionMode.QuadDerivativesKHR else in_subgroups)

    def _instructions(self) -> list[Inst]:
        functions = self.usage.reached_functions(self.entry.function)
        return [inst for function in functions for inst in function.instructions()]
