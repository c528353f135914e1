"""Which bindings of two stages one pipeline layout can hold, as docs/reflection.md joins them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

    from spirula.reflection import schema

# A layout takes the more demanding of two values for these.
_JOINED: Final = ("binding", "visibility", "minBindingSize")


def is_same_resource(one: schema.Binding, other: schema.Binding) -> bool:
    first: Any = one["source"]
    second: Any = other["source"]
    return all(
        first.get(key) == second.get(key) for key in ("kind", "set", "binding", "element", "type")
    )


def can_join(one: schema.Binding, other: schema.Binding) -> bool:
    """Whether the two can have one number."""
    is_same = is_same_resource(one, other) and one["source"].get("texels") == other["source"].get(
        "texels"
    )
    return is_same and _fixed_part(one["layout"]) == _fixed_part(other["layout"])


def is_writable(binding: schema.Binding) -> bool:
    part = _fixed_part(binding["layout"])
    return (
        part.get("buffer.type") == "storage"
        or part.get("storageTexture.access", "read-only") != "read-only"
    )


def _fixed_part(layout: Any) -> dict[str, object]:
    return {
        f"{kind}.{key}": "float" if value == "unfilterable-float" else value
        for kind in layout
        if kind not in _JOINED
        for key, value in layout[kind].items()
        if key not in _JOINED
    }
