"""Fix specialization constants at values, and fold the expressions and lengths that follow.

A constant that is fixed leaves an `op.Nop` with its SpecId among the globals, so that its id is
still known, and is given to no other.
"""

from __future__ import annotations

from spirula.analysis.spec_values import (
    default_value,
    dependencies,
    is_override,
    is_specializable,
    spec_id,
)
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.constants import float_bits, float_value, known_bits, sign_extended
from spirula.ir.fold import fold
from spirula.ir.module import Module, follow_forwards
from spirula.ir.printer import type_name
from spirula.ir.values import Annotation, Inst, Type
from spirula.options import Options
from spirula.passes.common.editing import quoted_name


def specialize(module: Module, options: Options, keeps_overrides: bool = True) -> None:
    """Apply `--spec`. The other constants take their defaults, unless overrides are kept."""
    if not any(is_specializable(each) for each in module.globals):
        return
    # A host sets all the constants with one id or none, so they are fixed together.
    fixed_ids = {-1, *[spec_id(each) for each in module.globals if each.forward is not None]}
    for value in module.globals:
        if value.forward is not None or not is_specializable(value):
            continue
        if is_override(value):
            value.forward = given_value(module, options, value, module.is_kernel)
            if value.forward is not None or (keeps_overrides and spec_id(value) not in fixed_ids):
                continue
        _fold(module, value)
    for type in module.types.all_interned():
        if is_sized(type):
            _fix_length(module, type)
    _follow_forwards(module)


def given_value(module: Module, options: Options, override: Inst, signless: bool) -> Inst | None:
    """The constant that `--spec` gives it. A signless integer takes both readings of its bits."""
    id = spec_id(override)
    if id < 0 or id not in options.spec:
        return None
    value = options.spec[id]
    bits = _bits_of(override.type, value, signless)
    if bits is None:
        name, type = _label(override), type_name(override.type)
        message = f"the specialization constant {name} of type {type} cannot be {value}"
        raise module.invalid(override, message)
    return module.constants.number(override.type, bits)


def fix_at_default(module: Module, value: Inst, reason: str) -> None:
    """Give up the overrides that `value` is made of. `specialize` must run afterwards.

    WebGPU fails a pipeline that sets an override which is not there. Vulkan ignores the setting.
    """
    for part in dependencies(value):
        if is_override(part) and spec_id(part) >= 0:
            message = f"the specialization constant {_label(part)} {reason}"
            option = f"--spec {spec_id(part)}=VALUE"
            if module.target.kind == "vulkan":
                message += ", so it cannot be left to the host"
                raise module.unsupported(part, message, f"give its value with {option}")
            message += ", which a WGSL override cannot: it is fixed at its default"
            module.warn(part, message, f"choose another value with {option}")
        _fold(module, part)


def fix_lengths(module: Module, type: Type, seen: set[Type]) -> None:
    """Fix the length of each array in `type`, unless it is `seen`."""
    stack = [type]
    while stack:
        type = stack.pop()
        if type not in seen:
            seen.add(type)
            stack.extend(type.members)
            if is_sized(type):
                _check_default_length(module, type.args[0])
                reason = "sizes an array other than a whole workgroup variable"
                fix_at_default(module, type.args[0], reason)


def _check_default_length(module: Module, length: Inst) -> None:
    """Some shaders count on being specialized. Once it is folded, nothing shows by what."""
    overrides = [each for each in dependencies(length) if spec_id(each) >= 0]
    default = default_value(module, length)
    if overrides and default is not None and known_bits(default) == 0:
        names = ", ".join([_label(each) for each in overrides])
        message = f"the defaults of the specialization constants {names} give an array the length 0"
        options = " ".join([f"--spec {spec_id(each)}=VALUE" for each in overrides])
        raise module.invalid(length, message, f"give their values with {options}")


def warn_of_unknown_ids(module: Module, options: Options) -> None:
    if options.spec:
        known = {spec_id(each) for each in module.globals} - {-1}
        for id in sorted(set(options.spec) - known):
            message = f"no specialization constant has the id {id}"
            help = f"--spec {id}=... has no effect; leave it out"
            module.warn_at(0, message, help)


def is_sized(type: Type) -> bool:
    """Whether it is an array whose length can be specialized."""
    return type.op == op.TypeArray and bool(type.args)


def taken_id(module: Module, id: int) -> Inst:
    """What stands among the globals for a constant that has been fixed."""
    marker = Inst(op.Nop, module.types.void, [])
    marker.decorate(Decoration.SpecId, (id,))
    return marker


def _label(override: Inst) -> str:
    return quoted_name(override) if override.name else str(spec_id(override))


def _bits_of(type: Type, value: bool | int | float, signless: bool) -> int | None:
    width: int = type.width
    if type.op == op.TypeFloat:
        if len(type.literals) > 1 or (isinstance(value, int) and value.bit_length() > 1000):
            return None
        bits = float_bits(float(value), width)
        overflows = value * 0 == 0 and float_value(bits, width) * 0 != 0
        return None if overflows else bits
    if not width or (isinstance(value, float) and not value.is_integer()):
        return None
    half = 1 << (width - 1)
    lowest = -half if type.signed or (signless and width > 1) else 0
    return int(value) if lowest <= value < (half if type.signed else 2 * half) else None


def _fold(module: Module, value: Inst) -> None:
    follow_forwards(value)
    if not any(is_specializable(arg) for arg in value.args):
        value.forward = fold(module, value, list(value.args))


def _fix_length(module: Module, array: Type) -> None:
    length = array.args[0]
    count = known_bits(length.resolved())
    if count is None:
        return
    if length.type.signed:
        count = sign_extended(count, length.type.width)
    if not (0 <= count < 1 << 62 if module.is_kernel else 0 < count < 1 << 31):
        message = f"{quoted_name(length)} gives an array the length {count}"
        raise module.invalid(length, message, "choose another value with --spec")
    array.count = count
    array.args = []


def _follow_forwards(module: Module) -> None:
    if all(each.forward is None for each in module.globals):
        return
    kept: list[Inst] = []
    for value in module.globals:
        if value.forward is None or not is_specializable(value):
            kept.append(value)
        elif spec_id(value) >= 0:
            kept.append(taken_id(module, spec_id(value)))
    module.globals = kept
    for value in kept + module.constants.all_interned():
        follow_forwards(value)
    for function in module.functions:
        function.follow_forwards()
    for entry in module.entry_points:
        entry.modes = [
            Annotation(mode.kind, mode.literals, tuple([arg.resolved() for arg in mode.args]))
            for mode in entry.modes
        ]
