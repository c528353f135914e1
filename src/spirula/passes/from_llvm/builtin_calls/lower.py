"""Builtin lowering: calls of OpenCL builtins, `__spirv_*` and intrinsics become instructions.

Each declaration is classified once, by the file of its family (`classify`), into a `Callee` that
says how to lower a call. One sweep then rewrites the calls.
"""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module, addressed_functions, follow_forwards
from spirula.ir.opcodes import is_pure
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.from_llvm.builtin_calls.atomic_limits import legalize_atomics
from spirula.passes.from_llvm.builtin_calls.classify import classify
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.result_checks import check_lowered, unchecked_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def lower_calls(module: Module, options: Options) -> Lowering:
    """The result says what some calls ask of the whole module, which later passes see to."""
    b = Lowering(module, options)
    positions = unchecked_calls(module)
    b.has_bfloats = any(
        type.op == op.TypeFloat and len(type.literals) > 1 for type in module.types.all_interned()
    )
    callees = _classify_declarations(b)
    if _has_plain_handles(module, callees):
        from spirula.passes.from_llvm.builtin_calls.handles import retype_handles

        retype_handles(module, callees)
    if any(variable.name.startswith("__spirv_BuiltIn") for variable in module.globals):
        from spirula.passes.from_llvm.builtin_calls.builtin_variables import lower_builtin_variables

        lower_builtin_variables(b)
    if callees:
        for function in module.functions:
            _lower_function(b, function, callees)
    if not module.target.runs_shaders and any(
        callee.opcode == op.SampledImage for callee in callees
    ):
        from spirula.passes.from_llvm.builtin_calls.images import place_sampled_images

        for function in module.functions:
            place_sampled_images(b, function)
    if b.invoked or any("_block_invoke" in function.name for function in module.functions):
        from spirula.passes.from_llvm.builtin_calls.enqueue import finish_blocks

        finish_blocks(b)
    legalize_atomics(b)
    _remove_declarations(b, callees)
    module.functions.extend(b.helpers.values())
    check_lowered(module, positions)
    return b


def _classify_declarations(b: Lowering) -> list[Callee]:
    """The builtins. Each function's `mark` becomes its position among them, or -1."""
    callees: list[Callee] = []
    for function in b.module.functions:
        callee = None if function.blocks else _classify(b, function)
        function.mark = -1 if callee is None else len(callees)
        if callee is not None:
            callees.append(callee)
    return callees


def _classify(b: Lowering, function: Function) -> Callee | None:
    callee = None
    if b.has_bfloats:
        from spirula.passes.from_llvm.builtin_calls.bfloats import classify_widened

        callee = classify_widened(b, function)
    callee = callee or classify(b, function)
    if callee is not None and callee.opcode == opencl_std.fma and b.kernel_allows("SPV_KHR_fma"):
        callee.opcode = op.FmaKHR
    return callee


def _has_plain_handles(module: Module, callees: list[Callee]) -> bool:
    """Whether an image, a sampler or the like is passed as a pointer, as older IR does."""
    for entry in module.entry_points:
        function = entry.function
        for parameter, name in zip(
            function.parameters, function.parameter_type_names, strict=False
        ):
            if parameter.type.is_pointer and (name.endswith("_t") or " pipe " in name):
                return True
    return any(callee.has_plain_handles() for callee in callees)


def _lower_function(b: Lowering, function: Function, callees: list[Callee]) -> None:
    b.begin(function)
    for block in function.blocks:
        _lower_block(b, block, callees)
    if b.temporaries:
        function.blocks[0].body[0:0] = b.temporaries
    if b.drops_lifetimes:
        for block in function.blocks:
            block.body = [i for i in block.body if i.op not in (op.LifetimeStart, op.LifetimeStop)]
    if b.pairs:
        _dissolve_pairs(function, b.pairs)
    elif b.has_forwards:
        function.follow_forwards()
    if b.losses:
        _report_losses(b, function)


def _report_losses(b: Lowering, function: Function) -> None:
    pending = [inst for inst in function.instructions() if not is_pure(inst.op)]
    used = set(pending)
    while pending:
        for arg in pending.pop().args:
            if arg not in used:
                used.add(arg)
                pending.append(arg)
    for call, loss, message, help in b.losses:
        if call.resolved() in used:
            b.module.lose(call, loss, message, help)


def _lower_block(b: Lowering, block: Block, callees: list[Callee]) -> None:
    body = block.body
    # What stands before this position is in `b.out`. Most blocks keep their list.
    copied: i64 = 0
    position: i64 = 0
    for inst in body:
        position += 1
        if inst.op != op.FunctionCall:
            continue
        target = inst.args[0]
        if target.op != op.Function or target.mark < 0:
            continue
        callee = callees[target.mark]
        if not callee.matches(inst):
            if target.name.startswith("llvm."):
                raise b.module.invalid(inst, f"the call does not match '{target.name}'")
            callee.is_still_called = True
        elif callee.lower is None:
            inst.become(callee.opcode, inst.args[1 : callee.operand_count + 1])
        else:
            if copied == 0:
                b.out = []
            b.out.extend(body[copied : position - 1])
            copied = position
            _expand(b, callee, inst)
    if copied:
        b.out.extend(body[copied:])
        block.body = b.out


def _expand(b: Lowering, callee: Callee, call: Inst) -> None:
    assert callee.lower is not None
    if b.has_forwards:
        follow_forwards(call)
    b.replacing(call)
    b.call = call
    start = len(b.out)
    result = callee.lower(b, callee, call.args[1:])
    if result is None or call.type.op == op.TypeVoid:
        return
    if len(b.out) > start and b.out[-1] is result:
        # The call itself becomes the last instruction, so its uses need no change.
        call.become(result.op, result.args, result.literals)
        if call.op != callee.opcode:
            call.flags = 0  # What was promised of the whole need not hold for a part.
        if result.decorations is not None:
            call.decorations = (call.decorations or []) + result.decorations
        b.out[-1] = call
        if call.op == op.CompositeConstruct and call.type.op == op.TypeStruct:
            b.pairs.append(call)
    elif result is not call:
        call.forward = result
        b.has_forwards = True
    else:  # Only unreachable code can pass a call its own result.
        call.forward = b.constants.undefined(call.type)
        b.has_forwards = True


def _dissolve_pairs(function: Function, pairs: list[Inst]) -> None:
    """Use the halves of a two-part result directly, and keep the struct only if it is needed."""
    unused = set(pairs)
    instructions = function.instructions()
    for inst in instructions:
        if inst.op == op.CompositeExtract and len(inst.literals) == 1 and inst.args[0] in unused:
            half = inst.args[0].args[inst.literals[0]]
            if half.resolved() is not inst:
                inst.forward = half
    for inst in instructions:
        if inst.forward is None:
            follow_forwards(inst)
            for argument in inst.args:
                if argument.op == op.CompositeConstruct:
                    unused.discard(argument)
    for block in function.blocks:
        block.body = [inst for inst in block.body if inst.forward is None and inst not in unused]


def _remove_declarations(b: Lowering, callees: list[Callee]) -> None:
    """Remove the builtins, but for those that were called oddly or have their address taken."""
    module = b.module
    gone: set[Inst] = {callee.function for callee in callees if not callee.is_still_called}
    gone -= b.traps  # Their calls stay for `lower_traps`.
    if b.allows("SPV_INTEL_function_pointers"):
        gone -= addressed_functions(module)
    module.functions = [function for function in module.functions if function not in gone]
