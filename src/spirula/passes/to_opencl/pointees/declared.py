"""What a function's declaration alone says that its pointer parameters point at."""

from __future__ import annotations

from spirula.builtins.mangling import demangle
from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.types import Types
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# By OpenCL C's name and by mangled name. A float's width is negative.
_WIDTHS: Final = {
    "char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32, "long": 64,
    "ulong": 64, "half": -16, "float": -32, "double": -64,
    "c": 8, "a": 8, "h": 8, "s": 16, "t": 16, "i": 32, "j": 32, "l": 64, "m": 64, "x": 64, "y": 64,
    "Dh": -16, "DF16_": -16, "f": -32, "d": -64,
}  # fmt: skip
_LANES: Final = ("2", "3", "4", "8", "16")
_DIGITS: Final = "0123456789"


def declared_pointees(module: Module, function: Function) -> dict[int, Type]:
    """By parameter position: from `byval` or `sret`, kernel metadata, or the mangled name."""
    found: dict[int, Type] = {}
    parameters = function.parameters
    if not any(parameter.type.op == op.TypeUntypedPointerKHR for parameter in parameters):
        return found
    for position, (scalar, lanes) in _spellings(function).items():
        if scalar in _WIDTHS and (not lanes or lanes in _LANES):
            found[position] = _number_type(module.types, _WIDTHS[scalar], lanes)
    for position, parameter in enumerate(parameters):
        if parameter.args:
            found[position] = parameter.args[0].type
    return found


def _spellings(function: Function) -> dict[int, tuple[str, str]]:
    """The scalar's name and the number of lanes, for each pointer to a scalar or a vector."""
    spellings: dict[int, tuple[str, str]] = {}
    for position, name in enumerate(function.parameter_type_names):
        if name.endswith("*"):
            pointee = name[:-1].rstrip()
            scalar, _, attribute = pointee.partition(" __attribute__((ext_vector_type(")
            stem = scalar.rstrip(_DIGITS)
            if len(stem) > 2:
                spellings[position] = (stem, attribute.rstrip(")") or scalar[len(stem) :])
    demangled = None if spellings else demangle(function.name)
    if demangled is not None and len(demangled[1]) == len(function.parameters):
        for position, layers in enumerate(demangled[1]):
            inner = layers[1:-1]
            if layers[0] in ("P", "R") and "P" not in inner:
                lanes = "".join([layer[2:-1] for layer in inner if layer.startswith("Dv")])
                spellings[position] = (layers[-1], lanes)
    return spellings


def _number_type(types: Types, width: int, lanes: str) -> Type:
    scalar = types.integer(width) if width > 0 else types.floating(-width)
    return types.vector(scalar, int(lanes)) if lanes else scalar
