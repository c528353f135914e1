"""Numbers that the target lacks become ones that it has.

Each step leaves only what later steps handle. None meets such a number in memory, where the
storage passes have left only 32-bit scalars and their vectors.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import is_constant
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.bitcasts import split_bitcasts
from spirula.passes.numbers.halves import Halves
from spirula.passes.numbers.long_integers import LongIntegers
from spirula.passes.numbers.long_vectors import LongVectors
from spirula.passes.numbers.retyper import Retyper
from spirula.passes.numbers.small_integers import SmallIntegers
from spirula.passes.numbers.support import Support


def find_lacking_types(module: Module) -> set[Type]:
    """The types in use that the target lacks. Doubles are refused."""
    support = _support(module)
    lacking = {type: user for type, user in _users(module).items() if not support.has(type)}
    for type, user in lacking.items():
        if type.op == op.TypeFloat and type.width == 64:
            help = (
                "use float, and write constants as 1.0f or compile with"
                " -cl-single-precision-constant; Vulkan has doubles with --feature float64"
            )
            raise module.unsupported(user, "the target has no doubles", help)
    return set(lacking)


def has_long_vectors(module: Module) -> bool:
    support = _support(module)
    return any(support.splits(type) for type in module.types.all_interned())


def lower_bitcasts(module: Module) -> None:
    split_bitcasts(module, _support(module))


def split_long_vectors(module: Module) -> None:
    _run(LongVectors(module, _support(module)))


def widen_halves(module: Module) -> None:
    _run(Halves(module))


def widen_small_integers(module: Module) -> None:
    _run(SmallIntegers(module, _support(module)))


def split_long_integers(module: Module) -> None:
    _run(LongIntegers(module))


def _support(module: Module) -> Support:
    return Support(module.target.features)


def _run(step: Retyper) -> None:
    step.target = "the target"
    step.help = "use 32-bit numbers in vectors of up to 4 lanes here, or allow a --feature"
    step.run()


def _users(module: Module) -> dict[Type, Inst]:
    """Each type that the module's values are made of, with an instruction that has it."""
    users: dict[Type, Inst] = {}
    for function in module.functions:
        for inst in function.instructions():
            _note(users, inst.type, inst)
            for arg in inst.args:
                _note(users, arg.type, inst)
        _note(users, function.type, function)
    for inst in module.globals:
        if is_constant(inst):
            _note(users, inst.type, inst)
    return users


def _note(users: dict[Type, Inst], type: Type, user: Inst) -> None:
    if type not in users:
        users[type] = user
        for member in type.members:
            _note(users, member, user)
