"""With SPV_KHR_untyped_pointers, pointers stay as LLVM has them.

Only a `byval` or `sret` parameter is typed, since nothing else would say how much it stands for.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, initializer_parts
from spirula.ir.values import Inst, insert_after_variables
from spirula.passes.to_opencl.pointees.typed_forms import SPACE_CASTS, TypedForms


def keep_untyped(module: Module, forms: TypedForms) -> None:
    _rewrite_initializers(module, forms)
    for function in module.functions:
        _type_parameters(module, function)
    build = Builder(module)
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                _visit(build, forms, inst)
                build.out.append(inst)
            block.body = build.out


def _visit(build: Builder, forms: TypedForms, inst: Inst) -> None:
    opcode = inst.op
    is_update = opcodes.is_atomic(opcode) and opcode != op.AtomicLoad
    if is_update or opcode in (op.Store, op.CopyMemorySized):
        forms.check_writable(inst)
    elif opcode in SPACE_CASTS or opcode == op.GenericCastToPtrExplicit:
        forms.check_cast(inst)
    elif opcode == op.LifetimeStart or opcode == op.LifetimeStop:
        build.replacing(inst)
        typed = build.types.pointer(inst.args[0].type.space, build.types.u8)
        if inst.args[0].op == op.UntypedVariableKHR:
            typed = build.types.pointer(typed.space, inst.args[0].args[0].type)
        inst.become(opcode, [build.bitcast(inst.args[0], typed)], (0,))
    elif opcode in CHAINS:
        inst.args[0] = _stepped_over(build.module, inst.args[0])
    elif opcode == op.UntypedVariableLengthArrayINTEL:  # spirv-val rejects its type operand.
        build.replacing(inst)
        typed = build.types.pointer(inst.type.space, inst.args[0].type)
        array = build.emit(op.VariableLengthArrayINTEL, typed, inst.args[1:])
        array.decorations, inst.decorations = inst.decorations, None
        inst.become(op.Bitcast, [array])
    elif opcode == op.FunctionCall:
        build.replacing(inst)
        for position, parameter in enumerate(inst.args[0].type.members[1:], 1):
            inst.args[position] = build.bitcast(
                forms.constant(inst.args[position], parameter), parameter
            )


def _stepped_over(module: Module, base_type: Inst) -> Inst:
    """The base type of a chain may not be a pointer, and an array of one is as large."""
    type = base_type.type
    return module.types.operand(module.types.array(type, 1)) if type.is_pointer else base_type


def _type_parameters(module: Module, function: Function) -> None:
    build = Builder(module)
    build.replacing(function)
    for position, old in enumerate(function.parameters):
        if old.args:
            typed = module.types.pointer(old.type.space, old.args[0].type)
            new = function.parameters[position] = build.make(old.op, typed, [])
            new.name, new.decorations = old.name, old.decorations
            old.forward = build.emit(op.Bitcast, old.type, [new])
    if not build.out:
        return
    parameters = [parameter.type for parameter in function.parameters]
    function.type = module.types.function(function.result_type, parameters)
    if function.blocks:
        function.follow_forwards()
        insert_after_variables(function.blocks[0].body, build.out)


def _rewrite_initializers(module: Module, forms: TypedForms) -> None:
    """A composite that holds an address is a specialization constant, of expressions."""
    constants = module.constants
    holders = initializer_parts(module)
    rewritten: dict[Inst, Inst] = {}
    for old in constants.all_interned():
        if old not in holders:
            continue
        parts = [rewritten.get(part, part) for part in old.args]
        if old.op == op.SpecConstantOp:
            if old.literals[0] in SPACE_CASTS:
                forms.check_spaces(holders[old], old.type.space, old.args[0].type.space)
            elif old.literals[0] in CHAINS:
                parts[0] = _stepped_over(module, parts[0])
            rewritten[old] = constants.get(old.op, old.type, parts, old.literals)
        elif old.op == op.ConstantComposite and any(
            part in rewritten or part.op == op.UntypedVariableKHR for part in old.args
        ):
            for position, part in enumerate(parts):
                if part.op == op.UntypedVariableKHR:
                    parts[position] = constants.expression(op.Bitcast, part.type, [part], ())
            rewritten[old] = constants.get(op.SpecConstantComposite, old.type, parts, ())
    for variable in module.globals:
        variable.args = [rewritten.get(arg, arg) for arg in variable.args]
