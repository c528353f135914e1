"""A trap ends the work-item. SPIR-V can only return, so each caller is told to return as well.

A function that may trap takes one more parameter, the address of a flag, which it sets before it
returns. To leave `OpUnreachable` instead would let a driver delete the check that led there.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionControl, LinkageType, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module, addressed_functions, linkage
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.blocks import Splits
from spirula.passes.common.editing import add_parameter
from spirula.passes.from_llvm.symbols import wrap_kernel
from spirula.passes.from_llvm.trap_barriers import misses_barrier, waits_for_group


def lower_traps(module: Module, options: Options, traps: set[Inst]) -> None:
    """`traps` are the declarations whose calls trap."""
    gone = traps - addressed_functions(module)
    module.functions = [function for function in module.functions if function not in gone]
    callers = _callers(module)
    trapping = _reaching(callers, traps, set())
    for entry in module.entry_points:
        if entry.function in trapping and entry.function in callers:
            wrap_kernel(module, entry)
    callers = _callers(module)
    outermost: set[Inst] = {entry.function for entry in module.entry_points}
    if not module.target.runs_shaders:
        outermost |= _called_from_outside(module, options, trapping - outermost)
    trapping = _reaching(callers, traps, outermost)
    reporting = trapping - outermost
    # The barriers of a shader, and CUDA's, later stop waiting for those who have returned.
    if not module.target.runs_shaders and not module.has_warps:
        _check_barriers(module, callers, traps, trapping)
    for function in module.functions:
        if function in trapping:
            _Exits(module, function, traps, reporting).run()


def _callers(module: Module) -> dict[Inst, list[Inst]]:
    callers: dict[Inst, list[Inst]] = {}
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.FunctionCall:
                callers.setdefault(inst.args[0], []).append(function)
    return callers


def _reaching(callers: dict[Inst, list[Inst]], ends: set[Inst], outermost: set[Inst]) -> set[Inst]:
    """The functions that call one of `ends`, however deeply, but not through `outermost`."""
    found: set[Inst] = set()
    pending = list(ends)
    while pending:
        for caller in callers.get(pending.pop(), []):
            if caller not in found:
                found.add(caller)
                if caller not in outermost:
                    pending.append(caller)
    return found


def _called_from_outside(module: Module, options: Options, trapping: set[Inst]) -> set[Inst]:
    """Those that must keep their signature, and so cannot tell their callers.

    Compilers export every helper of a kernel. Such a one is hidden, so that a link to it fails.
    """
    addressed = addressed_functions(module)
    keeps_exports = not module.entry_points or "trap" in options.accept
    kept: set[Inst] = set()
    for function in module.functions:
        if function not in trapping:
            continue
        is_exported = linkage(function) == LinkageType.Export
        if function in addressed or (is_exported and keeps_exports):
            kept.add(function)
            way = "a pointer" if function in addressed else "another module"
            message = f"'{function.name}' may trap, which cannot stop a call from {way}"
            module.lose(function, "trap", message, "link it with its kernels, and call it by name")
            continue
        function.undecorate(Decoration.LinkageAttributes)
        if is_exported:
            message = f"'{function.name}' is not exported: its trap could not stop another module"
            module.warn(function, message, "make it static, or export it with --accept trap")
    return kept


def _check_barriers(
    module: Module, callers: dict[Inst, list[Inst]], traps: set[Inst], trapping: set[Inst]
) -> None:
    waiting: set[Inst] = {
        f for f in module.functions if any(map(waits_for_group, f.instructions()))
    }
    waiting |= _reaching(callers, waiting, set())
    for function in module.functions:
        is_both = function in trapping and function in waiting
        if is_both and misses_barrier(function, traps, trapping, waiting):
            message = f"a work-item that traps in '{function.name}' misses a barrier"
            help = "trap after the last barrier, since a driver may hang or run on past the trap"
            module.lose(function, "divergent-barrier", message, help)


class _Exits(Builder):
    """Makes one function return at each trap, and after each call that has trapped."""

    def __init__(
        self, module: Module, function: Function, traps: set[Inst], reporting: set[Inst]
    ) -> None:
        super().__init__(module)
        self._function = function
        self._traps = traps
        self._reporting = reporting
        self._splits = Splits()
        self.replacing(function)
        self._exit = self.new_block("trapped")
        self._leave(self._exit)
        self._has_exit = False
        space = StorageClass.Function
        pointer = self.types.untyped_pointer(space)
        if function in reporting:
            self._flag = add_parameter(module, function, pointer, "has_trapped")
            function.control &= ~(FunctionControl.Const | FunctionControl.Pure)
        else:
            held = [self.types.operand(self.types.u32)]
            self._flag = self.make(op.UntypedVariableKHR, pointer, held, (space,))
            self._flag.name = "has_trapped"
        self._passes_flag = False

    def run(self) -> None:
        function = self._function
        blocks, function.blocks = function.blocks, []
        for block in blocks:
            function.blocks.append(block)
            self._rewrite(block)
        self._splits.redirect_phis(function)
        if self._has_exit:
            function.blocks.append(self._exit)
            self.module.explain(function, "added a block that returns after a trap", "trapped")
        if self._passes_flag and function not in self._reporting:
            self.replacing(function)
            clear = self.make(op.Store, self.types.void, [self._flag, self.u32(0)])
            function.blocks[0].body[:0] = [self._flag, clear]

    def _rewrite(self, block: Block) -> None:
        body = block.body
        self.out = block.body = []
        for inst in body:
            callee = inst.args[0] if inst.op == op.FunctionCall else None
            is_trap = callee in self._traps
            if not is_trap:
                self.out.append(inst)
                if callee not in self._reporting:
                    continue
                inst.args.append(self._flag)
                self._passes_flag = True
            self.replacing(inst)
            if is_trap and self._function in self._reporting:
                self.store(self._flag, self.u32(1))
            last = self._splits.last(block)
            if inst is not body[-1] or last.targets:
                self._leave_if(block, inst, self._has_trapped(is_trap))
            elif last.terminator.op == op.Unreachable:
                self._leave(last)

    def _has_trapped(self, is_certain: bool) -> Inst:
        """A constant condition keeps the edge to what follows, and with it every dominator."""
        if is_certain:
            return self.constants.number(self.types.boolean, 1)
        flag = self.emit(op.Load, self.types.u32, [self._flag])
        return self.compare(op.INotEqual, flag, self.u32(0))

    def _leave_if(self, block: Block, call: Inst, condition: Inst) -> None:
        before = self._splits.last(block)
        after = self._splits.split(block)
        after.name = block.name and f"{block.name}.continued"
        after.loop_hint, before.loop_hint = before.loop_hint, ()
        self.branch_if(before, condition, self._exit, after)
        self._has_exit = True
        self._function.blocks.append(after)
        self.out = after.body
        self.module.explain(call, "split the block after a call that may trap", after.name)

    def _leave(self, block: Block) -> None:
        void, result = self.types.void, self._function.result_type
        if result is void:
            block.terminator = self.make(op.Return, void, [])
        else:
            block.terminator = self.make(op.ReturnValue, void, [self.constants.undefined(result)])
