"""Runs through the statements of some PTX, and emits what each computes."""

from __future__ import annotations

import re

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.conversions import convert
from spirula.passes.from_llvm.builtin_calls.ptx.floats import FLOATS, compare, compute_float
from spirula.passes.from_llvm.builtin_calls.ptx.integers import INTEGERS
from spirula.passes.from_llvm.builtin_calls.ptx.memory import MEMORY
from spirula.passes.from_llvm.builtin_calls.ptx.statements import (
    Statement,
    is_float,
    lanes_of,
    pack,
    reinterpret,
    unpack,
    width_of,
)
from spirula.passes.from_llvm.builtin_calls.ptx.textures import TEXTURES
from spirula.passes.from_llvm.builtin_calls.ptx.threads import THREADS, special_register

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_COMMENT: Final = r"//[^\n]*|/\*.*?\*/"
# A brace that opens or closes a scope, or a statement.
_ITEM: Final = r"[{}]|[^\s;{}](?:[^;{}]|\{[^;{}]*\})*"
_EFFECTS: Final = MEMORY | THREADS | TEXTURES
_TENSOR_CORES: Final = ("wmma", "mma", "wgmma", "ldmatrix", "stmatrix", "movmatrix", "tcgen05")


def result_types(result: Type) -> list[Type]:
    if result.op == op.TypeStruct:
        return result.members
    return [] if result.op == op.TypeVoid else [result]


def run_ptx(
    b: Lowering, text: str, result: Type, arguments: list[Inst], tied: dict[str, Inst]
) -> Inst | None:
    """The results are `$0` and on, and the arguments follow. `tied` has results' first values."""
    types = result_types(result)
    operands: dict[str, Inst | None] = {f"${at}": tied.get(f"${at}") for at in range(len(types))}
    for at, argument in enumerate(arguments):
        operands[f"${len(types) + at}"] = argument
    registers = [operands]
    text = re.sub(r"\$\{(\d+)(:\w+)?\}", r"$\1", re.sub(_COMMENT, " ", text, flags=re.DOTALL))
    for item in re.findall(_ITEM, " ".join(text.split())):
        if item == "{":
            registers.append({})
        elif item == "}":
            del registers[max(len(registers) - 1, 1) :]
        elif item.startswith(".reg"):
            registers[-1].update(dict.fromkeys(re.findall(r"(?<=[ ,])[^ ,.]+", item)))
        else:
            _run(Statement(b, item, registers))
    values = [
        reinterpret(b, operands[f"${at}"] or b.constants.undefined(type), type)
        for at, type in enumerate(types)
    ]
    if result.op == op.TypeStruct:
        return b.emit(op.CompositeConstruct, result, values)
    return values[0] if values else None


def refusal(b: Lowering, what: str, mnemonic: str) -> Unsupported:
    if mnemonic.partition(".")[0] in _TENSOR_CORES:
        message = f"{what} is for tensor cores, which are not supported"
        return b.refuse(message, "multiply the tiles in a loop")
    return b.refuse(f"{what} is not supported", "write it in C++")


def _run(s: Statement) -> None:
    opcode = s.opcode
    if opcode in _MOVES:
        _MOVES[opcode](s)
    elif opcode in FLOATS and is_float(s.type):
        compute_float(s)
    elif opcode in INTEGERS and not is_float(s.type) and not s.type.endswith("x2"):
        s.write(INTEGERS[opcode](s))
    elif opcode not in _EFFECTS:
        raise refusal(s.b, f"the PTX instruction '{s.mnemonic}'", s.mnemonic)
    elif s.guard is not None:
        message = f"the PTX instruction '{s.mnemonic}' is not supported under a predicate"
        raise s.b.refuse(message, "put the asm statement in an `if`")
    else:
        _EFFECTS[opcode](s)
    if s.modifiers:
        raise s.unsupported()


def _move(s: Statement) -> None:
    b, results, sources = s.b, lanes_of(s.operand(0)), lanes_of(s.operand(1))
    lanes = max(len(results), len(sources))
    if (
        not results
        or not sources
        or lanes not in (1, 2, 4)
        or (lanes > 1 and s.type not in ("b32", "b64", f"b{8 * lanes}"))
    ):
        raise s.unsupported()
    if len(sources) > 1:
        s.write(pack(b, [s.value(each, f"b{width_of(s.type) // lanes}") for each in sources]))
    elif len(results) > 1:
        for name, part in zip(results, unpack(b, s.read(1), lanes), strict=True):
            s.write(part, name)
    elif sources[0].startswith("$"):
        s.write(s.register(sources[0]))
    else:
        s.write(special_register(s, sources[0]) or s.read(1))


def _select(s: Statement) -> None:
    s.write(s.b.select(s.read(3, "pred"), s.read(1), s.read(2)))


_MOVES: Final = {"mov": _move, "selp": _select, "cvt": convert, "set": compare, "setp": compare}
