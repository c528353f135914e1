"""What `enums.pyi` declares, looked up on first use."""

from __future__ import annotations


class _Enumerants:
    """The enumerants of one kind, as attributes."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __getattr__(self, name: str) -> int:
        from spirula.grammar.operands import ENUMERANTS

        # `None` and `2D` are no identifiers: the stub has them as `NONE` and `Dim2D`.
        table = ENUMERANTS[self._kind]
        value = table.number_of("None" if name == "NONE" else name)
        if value < 0 and name.startswith(self._kind):
            value = table.number_of(name.removeprefix(self._kind))
        if value < 0:
            raise AttributeError(name)
        setattr(self, name, value)
        return value


def __getattr__(kind: str) -> _Enumerants:
    if not kind[0].isupper():  # The import system asks for `__path__`.
        raise AttributeError(kind)
    enumerants = globals()[kind] = _Enumerants(kind)
    return enumerants
