"""Itanium C++ symbols as the source spells them: `_Z3sumIfLi4EEvPT_` is `sum<float, 4>(float*)`.

This covers what kernels and variables are usually named with. Expressions, lambdas and operators
are not in it, and a symbol that has one keeps its mangled name.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_TYPES: Final = {
    "v": "void", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char", "s": "short",
    "t": "unsigned short", "i": "int", "j": "unsigned int", "l": "long", "m": "unsigned long",
    "x": "long long", "y": "unsigned long long", "n": "__int128", "o": "unsigned __int128",
    "f": "float", "d": "double", "w": "wchar_t", "DF16_": "_Float16", "DF16b": "__bf16",
}  # fmt: skip
_WRAPPERS: Final = {
    "P": "{}*", "R": "{}&", "O": "{}&&", "K": "const {}", "V": "volatile {}", "Dp": "{}",
}  # fmt: skip
_DIGITS: Final = "0123456789"
_BASE_36: Final = _DIGITS + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# A substitution can double a name's length, and each level of a type is a call.
_MAX_LENGTH: Final = 4096
_MAX_DEPTH: Final = 32


def source_name(symbol: str) -> tuple[str, list[str]]:
    """The name and, as far as they are understood, the parameters' types.

    A function's static variable has just its own name.
    """
    if not symbol.startswith("_Z") or len(symbol) > _MAX_LENGTH:
        return symbol, []
    reader = _Reader(symbol.encode("utf-8", "surrogateescape").decode("latin-1"))
    try:
        name = reader.name()
    except ValueError:
        return symbol, []
    try:
        return name, reader.parameters(name)
    except ValueError:
        return name, []


class _Reader:
    """The text has a character for each byte. What is not understood raises `ValueError`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 2
        self._depth = 0
        self._substitutions: list[str] = []
        # Those of the function's own template.
        self._arguments: list[str] = []

    def _take(self, prefix: str) -> bool:
        if not self._text.startswith(prefix, self._position):
            return False
        self._position += len(prefix)
        return True

    def _run_of(self, characters: str) -> str:
        start = self._position
        while self._position < len(self._text) and self._text[self._position] in characters:
            self._position += 1
        return self._text[start : self._position]

    def _is_at(self, characters: str) -> bool:
        return self._position < len(self._text) and self._text[self._position] in characters

    def _remember(self, name: str) -> str:
        if len(name) > _MAX_LENGTH:
            raise ValueError
        self._substitutions.append(name)
        return name

    def _reference(self, table: list[str]) -> str:
        digits = self._run_of(_BASE_36)
        index = int(digits, 36) + 1 if digits else 0
        if not self._take("_") or index >= len(table):
            raise ValueError
        return table[index]

    def _identifier(self) -> str:
        self._take("L")  # It is static.
        length = int(self._run_of(_DIGITS))
        self._position += length
        if self._position > len(self._text):
            raise ValueError
        identifier = self._text[self._position - length : self._position]
        return identifier.encode("latin-1").decode("utf-8", "surrogateescape")

    def name(self) -> str:
        if self._take("Z"):
            self.parameters(self._qualified())
            self._take("E")
        return self._qualified()

    def _qualified(self) -> str:
        """A name that is not remembered whole, since only a type's is."""
        is_nested = self._take("N")
        self._run_of("rVK")
        name = "std" if self._take("St") else ""
        is_new = False
        is_first = True
        while not (is_nested and self._take("E")):
            if not (is_nested or is_first or (self._is_at("I") and not name.endswith(">"))):
                break
            if is_new:
                self._remember(name)
            is_new, is_first = True, False
            if self._take("I"):
                name += f"<{', '.join(self._template_arguments())}>"
            elif self._take("S"):
                name, is_new = self._reference(self._substitutions), False
            elif self._take("T"):
                name = self._reference(self._arguments)
            else:
                part = self._identifier()
                while self._take("B"):  # A tag of the ABI.
                    self._identifier()
                if not part.startswith("_GLOBAL__N"):  # The source gives that namespace no name.
                    name = f"{name}::{part}" if name else part
        return name

    def _template_arguments(self) -> list[str]:
        arguments: list[str] = []
        while not self._take("E"):
            arguments.append(self._type())
        if self._depth == 0:
            self._arguments = arguments
        return [argument for argument in arguments if argument]

    def parameters(self, name: str) -> list[str]:
        self._depth += 1
        types: list[str] = []
        while self._position < len(self._text) and not self._is_at("E."):
            types.append(self._type())
        self._depth -= 1
        # Only a template's symbol has its result.
        return [type for type in types[name.endswith(">") :] if type != "void"]

    def _type(self) -> str:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise ValueError
        type = self._type_or_value()
        self._depth -= 1
        return type

    def _type_or_value(self) -> str:
        for code, type in _TYPES.items():
            if self._take(code):
                return type
        if self._take("VK"):
            return self._remember(f"const volatile {self._type()}")
        for code, wrapper in _WRAPPERS.items():
            if self._take(code):
                return self._remember(wrapper.replace("{}", self._type()))
        if self._take("J"):
            return ", ".join(self._template_arguments())
        if self._take("L"):
            return self._literal()
        if self._take("A"):
            length = self._run_of(_DIGITS)
            self._take("_")
            return self._remember(f"{self._type()}[{length}]")
        start = self._position
        name = self._qualified()
        code = self._text[start : self._position]
        is_substitution = code[0] == "S" and code[1] != "t" and code.find("_") == len(code) - 1
        return name if is_substitution else self._remember(name)

    def _literal(self) -> str:
        type = self._type()
        number = self._run_of("n" + _DIGITS).replace("n", "-")
        if not number or not self._take("E"):
            raise ValueError
        if type == "bool":
            return "false" if number == "0" else "true"
        return number if type in _TYPES.values() else f"({type}){number}"
