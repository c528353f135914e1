"""The part of the Itanium C++ mangling that builtins use, in both directions.

A type is a tuple of its layers as they are spelled, outermost first: `global const float4 *` is
`("P", "U3AS1K", "Dv4_", "f")`. A named type is its name with its length: `("11ocl_sampler",)`.
"""

from __future__ import annotations

from spirula.grammar.enums import StorageClass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

Layers = tuple[str, ...]

# SPIR's number for each storage class, in the names and the pointers that are written.
ADDRESS_SPACES: Final = {
    StorageClass.Function: 0,
    StorageClass.CrossWorkgroup: 1,
    StorageClass.UniformConstant: 2,
    StorageClass.Workgroup: 3,
    StorageClass.Generic: 4,
    StorageClass.DeviceOnlyALTERA: 5,
    StorageClass.HostOnlyALTERA: 6,
    StorageClass.Input: 7,
    StorageClass.CodeSectionINTEL: 9,
}

_DIGITS: Final = "0123456789"
_BASE_36: Final = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ONE_LETTER: Final = "vbcahstijlmxynofdz"
_SIGNED: Final = ("c", "a", "s", "i", "l", "x", "n")
_ATOMIC: Final = "U7_Atomic"
# No builtin comes near these, and they keep the work on a hostile name linear.
_MAX_LAYERS: Final = 16
_MAX_DIGITS: Final = 6


def demangle(symbol: str) -> tuple[str, list[Layers]] | None:
    """The name and parameters of a function outside any namespace; None for any other symbol.

    The list stops before the first parameter that needs more of the mangling than is known here.
    """
    if not symbol.startswith("_Z"):
        return None
    reader = _Reader(symbol, 2)
    name = reader.source_name()
    if not name:
        return None
    parameters: list[Layers] = []
    if not reader.take("I") or reader.template_arguments():
        layers = reader.type()
        while layers:
            parameters.append(layers)
            layers = reader.type()
    return name.lstrip(_DIGITS), [] if parameters == [("v",)] else parameters


def mangle(name: str, parameters: list[Layers]) -> str:
    parts = [f"_Z{len(name)}{name}"]
    seen: list[Layers] = []
    for layers in parameters or [("v",)]:
        spelled = 0
        while spelled < len(layers) and layers[spelled:] not in seen:
            spelled += 1
        parts.extend(layers[:spelled])
        if spelled < len(layers):
            parts.append(_substitution(seen.index(layers[spelled:])))
        for start in range(spelled - 1, -1, -1):
            if _is_substitutable(layers[start:]):
                seen.append(layers[start:])
    return "".join(parts)


def is_signed(layers: Layers) -> bool:
    """Whether the number at the heart of a type is a signed integer."""
    return layers[-1] in _SIGNED


def type_name(layers: Layers) -> str:
    """The name at the heart of a type (`ocl_sampler`), or nothing if it is a number."""
    return layers[-1].lstrip(_DIGITS) if layers[-1][0] in _DIGITS else ""


def _is_substitutable(layers: Layers) -> bool:
    return len(layers) > 1 or layers[0][0] in _DIGITS


def _substitution(index: int) -> str:
    if index == 0:
        return "S_"
    high, low = divmod(index - 1, 36)
    return f"S{_BASE_36[high] if high else ''}{_BASE_36[low]}_"


class _Reader:
    """Each method gives an empty result where the text is not what it reads."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position
        self.seen: list[Layers] = []
        self.arguments: list[Layers] = []

    def take(self, prefix: str) -> bool:
        if not self.text.startswith(prefix, self.position):
            return False
        self.position += len(prefix)
        return True

    def run_of(self, characters: str) -> str:
        start = self.position
        end = min(len(self.text), start + _MAX_DIGITS)
        while self.position < end and self.text[self.position] in characters:
            self.position += 1
        return self.text[start : self.position]

    def source_name(self) -> str:
        digits = self.run_of(_DIGITS)
        length = int(digits or "0")
        if not length or self.position + length > len(self.text):
            return ""
        self.position += length
        return digits + self.text[self.position - length : self.position]

    def template_arguments(self) -> bool:
        """Read them, and the result type, which only a template's name has."""
        self.seen.append(("v",))  # The template's own name takes the first substitution.
        while not self.take("E"):
            argument = self.type()
            if not argument:
                return False
            self.arguments.append(argument)
        return bool(self.type())

    def type(self) -> Layers:
        outer: list[str] = []
        layer = self.layer()
        while layer and len(outer) < _MAX_LAYERS:
            outer.append(layer)
            layer = self.layer()
        layers = self.heart()
        if layer or not layers or len(layers) > _MAX_LAYERS:
            return ()
        while outer:
            layers = (outer.pop(), *layers)
            self.seen.append(layers)
        return layers

    def layer(self) -> str:
        start = self.position
        if self.take("Dv"):
            self.run_of(_DIGITS)
            self.take("_")
        elif not (self.take("P") or self.take("R") or self.take(_ATOMIC)):
            if self.take("U"):
                self.source_name()
            self.run_of("rVK")
        return self.text[start : self.position]

    def heart(self) -> Layers:
        if self.take("S"):
            return self.reference(self.seen)
        if self.take("T"):
            found = self.reference(self.arguments)
            self.seen.append(found)
            return found
        for spelling in ("Dh", "DF16_", "DF16b"):
            if self.take(spelling):
                return (spelling,)
        letter = self.text[self.position : self.position + 1]
        if letter and letter in _ONE_LETTER:
            self.position += 1
            return (letter,)
        name = self.source_name()
        if not name:
            return ()
        self.seen.append((name,))
        return (name,)

    def reference(self, table: list[Layers]) -> Layers:
        digits = self.run_of(_BASE_36)
        index = int(digits, 36) + 1 if digits else 0
        return table[index] if self.take("_") and index < len(table) else ()
