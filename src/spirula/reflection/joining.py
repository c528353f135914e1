"""Which bindings of two stages one pipeline layout can hold, as docs/reflection.md joins them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

    from spirula.reflection import schema

# A layout takes the more demanding of two values for these.
_JOINED: Final = ("binding", "visibility", "minBindingSize")
# The keys of a `source` that tell one resource from another.
_IDENTITY: Final = ("kind", "set", "binding", "element", "type")


def is_same_resource(one: schema.Binding, other: schema.Binding) -> bool:
    return all(one["source"].get(key) == other["source"].get(key) for key in _IDENTITY)


def can_join(one: schema.Binding, other: schema.Binding) -> bool:
    """Whether the two can have one number."""
    return (
        is_same_resource(one, other)
        and one["source"].get("texels") == other["source"].get("texels")
        and _fixed_part(one["layout"]) == _fixed_part(other["layout"])
    )


def is_writable(binding: schema.Binding) -> bool:
    part = _fixed_part(binding["layout"])
    access = part.get("storageTexture.access", "read-only")
    return part.get("buffer.type") == "storage" or access != "read-only"


def _fixed_part(layout: Any) -> dict[str, object]:
    return {
        f"{kind}.{key}": "float" if value == "unfilterable-float" else value
        for kind in layout
        if kind not in _JOINED
        for key, value in layout[kind].items()
        if key not in _JOINED
    }
