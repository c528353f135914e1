"""Inline PTX, and the intrinsics `llvm.nvvm.*`, most of which are PTX by other names."""

from __future__ import annotations

import re

from spirula.builtins.cuda import INTRINSICS_AS_PTX, WORDS
from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type, unpack_string
from spirula.passes.from_llvm.builtin_calls.cuda_runtime import reflect
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, first_argument
from spirula.passes.from_llvm.builtin_calls.ptx.run import refusal, result_types, run_ptx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_PREFIX: Final = "llvm.nvvm."
# NVIDIA's own dialect, which Numba writes, has an argument where LLVM has a part of the name.
_SHUFFLES: Final = ("idx", "up", "down", "bfly")
_VOTES: Final = ("all", "any", "uni", "ballot")


def classify_nvvm(callee: Callee) -> bool:
    """Every intrinsic is accepted, if only to be refused where it is called."""
    if not callee.name.startswith(_PREFIX):
        return callee.accept(".:..+", _inline)
    name = callee.name = callee.name.removeprefix(_PREFIX)
    if name.startswith(("ldg.global.", "ldu.global.")) and callee.accept(".:*i", _load):
        return True
    if name.startswith("texsurf.handle.internal") and callee.accept("z:*", _load):
        return True
    if name.startswith("ptr.") and callee.accept("*:*", _cast):
        return True
    if name.startswith("internal.addrspace.wrap") and callee.accept("T:T", first_argument):
        return True
    if name == "shfl.sync.i32" and callee.accept(".:iiiii", _shuffle_by_mode):
        return True
    if name == "vote.sync" and callee.accept(".:iib", _vote_by_mode):
        return True
    if name == "reflect" and callee.accept("i:*", reflect):
        return True
    return accept_as_ptx(callee, INTRINSICS_AS_PTX) or callee.accept(".:+", _unknown)


def accept_as_ptx(callee: Callee, rows: list[tuple[str, str]]) -> bool:
    """The callee's name becomes the PTX of the first row that matches it."""
    for pattern, template in rows:
        match = re.fullmatch(pattern, callee.name)
        if match is not None:
            words = [WORDS.get(word, word) for word in ("", *match.groups())]
            first = callee.types[min(1, len(callee.types) - 1)]
            text = template.format(*words, R=_spelled(callee.result), A=_spelled(first))
            if " " not in text:
                count = len(result_types(callee.result)) + len(callee.types) - 1
                text += " " + ", ".join([f"${number}" for number in range(count)])
            callee.name = text
            return callee.accept(".:+", _as_ptx)
    return False


def _spelled(type: Type) -> str:
    return f"f{type.width}" if type.op == op.TypeFloat else str(type.width)


def _as_ptx(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return run_ptx(b, callee.name, callee.result, args, {})


def _inline(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    text, constraints = [unpack_string(each.literals) for each in args[:2]]
    if "*" in constraints:
        raise b.refuse("inline PTX with an operand in memory is not supported", "use a register")
    inputs = [each for each in constraints.split(",") if not each.startswith(("=", "~"))]
    # An input that is tied to an output, as by "+r", is that output's first value.
    tied = {
        f"${each}": value for each, value in zip(inputs, args[2:], strict=False) if each.isdigit()
    }
    return run_ptx(b, text, callee.result, args[2:], tied)


def _load(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    access = (MemoryAccess.Aligned, known_bits(args[-1]) or b.types.alignment(callee.result))
    return b.emit(op.Load, callee.result, args[:1], access)


def _cast(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    generic = b.generic(args[0])
    is_done = generic.type is callee.result
    return generic if is_done else b.emit(op.GenericCastToPtr, callee.result, [generic])


def _mode(b: Lowering, modes: tuple[str, ...], number: Inst) -> str:
    return modes[min(b.literal(number, "the mode"), len(modes) - 1)]


def _shuffle_by_mode(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    text = f"shfl.sync.{_mode(b, _SHUFFLES, args[1])}.b32 $0|$1, $4, $5, $6, $2"
    return run_ptx(b, text, callee.result, args, {})


def _vote_by_mode(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    mode = _mode(b, _VOTES, args[1])
    text = f"vote.sync.{mode} ${0 if mode == 'ballot' else 1}, $4, $2"
    return run_ptx(b, text, callee.result, args, {})


def _unknown(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    raise refusal(b, f"the intrinsic '{callee.function.name}'", callee.name)
