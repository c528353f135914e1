"""The types of the reflection: packing a value of one, and telling whether a dtype holds it."""

from __future__ import annotations

import numbers
import struct
from typing import Any

import numpy as np

from spirula.launch.rules import fault

Type = dict[str, Any]
# A number within a type: its offset, "int" or "float", and its size.
Leaf = tuple[int, str, int]

_FLOAT_CODES = {2: "<e", 4: "<f", 8: "<d"}


def spelled(type: Type) -> str:
    kind, size = type["kind"], type["size"]
    if kind in ("int", "float"):
        return f"{'' if type.get('signed', True) else 'u'}{kind}{8 * size}"
    if kind in ("vector", "array"):
        return f"{type['count']} of {spelled(type['element'])}"
    if kind == "opaque":
        return f"{size} bytes"
    members = [f"{spelled(each['type'])} at {each['offset']}" for each in type["members"]]
    return f"a struct of {size} bytes ({', '.join(members)})"


def described(value: object) -> str:
    """What a caller gave, for a message."""
    dtype = getattr(value, "dtype", None)
    if dtype is not None and getattr(value, "ndim", None) != 0:
        return f"an array of {dtype}" + " with its bytes swapped" * _is_swapped(dtype)
    return "None" if value is None else type(value).__name__


def pack(who: str, type: Type, value: Any) -> bytes:
    kind, size = type["kind"], type["size"]
    if kind == "float" and isinstance(value, float):
        return _pack_float(who, type, value)
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if kind == "int" and isinstance(value, (int, np.integer, np.bool_)):
        return _pack_integer(who, type, int(value))
    if kind == "float" and isinstance(value, numbers.Real):
        return _pack_float(who, type, value)
    if isinstance(value, (tuple, list)) and kind in ("vector", "array", "struct"):
        return _pack_parts(who, type, value)
    if isinstance(value, (bytes, bytearray)):
        data = bytes(value)
    elif isinstance(value, (np.ndarray, np.generic)) and holds(value.dtype, type):
        data = value.tobytes()
        if data and len(data) == unpadded_size(type):
            data = data.ljust(size, b"\0")
    else:
        raise fault("type", who=who, wanted=spelled(type), given=described(value))
    if len(data) != size:
        raise fault("value", who=who, wanted=spelled(type), given=f"{len(data)} bytes")
    return data


def unpadded_size(type: Type | None) -> int:
    """Of a vector of three that takes the room of four. For any other type it is 0."""
    if type is None or type["kind"] != "vector":
        return 0
    return int(type["count"] * type["element"]["size"] % type["size"])


def _pack_integer(who: str, type: Type, number: int) -> bytes:
    """Where the sign is not known, a number may fit with either."""
    try:
        return number.to_bytes(type["size"], "little", signed=type.get("signed", number < 0))
    except OverflowError:
        raise fault("value", who=who, wanted=spelled(type), given=number) from None


def _pack_float(who: str, type: Type, number: Any) -> bytes:
    try:
        return struct.pack(_FLOAT_CODES[type["size"]], number)
    except (OverflowError, struct.error):
        raise fault("value", who=who, wanted=spelled(type), given=number) from None


def _pack_parts(who: str, type: Type, values: tuple[Any, ...] | list[Any]) -> bytes:
    parts = _parts(type)
    if len(parts) != len(values) and type["kind"] == "struct":
        parts = [part for part in parts if not _may_be_padding(type, *part)]
    if len(parts) != len(values):
        raise fault("value", who=who, wanted=spelled(type), given=f"{len(values)} values")
    data = bytearray(type["size"])
    for (offset, part), value in zip(parts, values, strict=True):
        data[offset : offset + part["size"]] = pack(who, part, value)
    return bytes(data)


def _may_be_padding(struct: Type, offset: int, member: Type) -> bool:
    """clang writes some padding as a member, and so the one byte of an empty struct."""
    is_bytes = member["kind"] == "array" and member["element"]["size"] == 1
    return bool(struct["size"] == 1 or (offset and is_bytes))


def _parts(type: Type) -> list[tuple[int, Type]]:
    if type["kind"] == "struct":
        return [(member["offset"], member["type"]) for member in type["members"]]
    element = type["element"]
    return [(index * element["size"], element) for index in range(type["count"])]


def holds(dtype: np.dtype[Any], type: Type | None) -> bool:
    """Whether an array of `dtype` has numbers of the right kind and size where `type` has them.

    As in C, the sign of an integer does not count, and a struct may be given as its bytes.
    """
    if dtype.hasobject or _is_swapped(dtype):
        return False
    is_raw = dtype.kind == "V" and dtype.names is None and dtype.type is np.void
    if type is None or is_raw:
        return True
    given = _dtype_leaves(dtype, 0)
    if type["kind"] in ("int", "float", "vector"):
        scalar = type.get("element", type)
        return (scalar["kind"], scalar["size"]) in {leaf[1:] for leaf in given}
    leaves = _leaves(type, 0)
    wanted = {leaf for leaf in leaves if leaf[2] > 1}
    if dtype.names is not None:
        return dtype.itemsize == type["size"] and wanted <= set(given)
    if leaves and not wanted:  # Bytes may come packed in wider integers.
        return given[0][1] == "int"
    return dtype.itemsize == 1 or all(leaf[1:] == given[0][1:] for leaf in wanted)


def _is_swapped(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and not dtype.hasobject and dtype != dtype.newbyteorder("=")


def _leaves(type: Type, start: int) -> list[Leaf]:
    """Of an array, only those of the first element."""
    if type["kind"] in ("int", "float"):
        return [(start, type["kind"], type["size"])]
    if type["kind"] == "opaque":
        return []
    parts = _parts(type | {"count": min(type["count"], 1)} if type["kind"] == "array" else type)
    return [leaf for offset, part in parts for leaf in _leaves(part, start + offset)]


def _dtype_leaves(dtype: np.dtype[Any], start: int) -> list[Leaf]:
    if dtype.fields is not None:
        fields = [dtype.fields[name] for name in dtype.names or ()]
        return [leaf for field in fields for leaf in _dtype_leaves(field[0], start + field[1])]
    if dtype.subdtype is not None:
        element = dtype.subdtype[0]
        offsets = range(start, start + dtype.itemsize, element.itemsize or 1)
        return [leaf for offset in offsets for leaf in _dtype_leaves(element, offset)]
    if dtype.kind not in "biufcS":
        return [(start, "other", dtype.itemsize)]
    if dtype.kind == "c":
        half = dtype.itemsize // 2
        return [(start, "float", half), (start + half, "float", half)]
    size = 1 if dtype.kind == "S" else dtype.itemsize
    return [(start, "float" if dtype.kind == "f" else "int", size)]


def alignment(type: Type | None) -> int:
    """What the address of such an element is a multiple of, at most."""
    size = 1 if type is None else type["size"] or 1
    if type is None or type["kind"] not in ("struct", "array"):
        return min(size & -size, 16)
    parts = [each["type"] for each in type.get("members", [])] or [type.get("element")]
    return min(size & -size, max(alignment(part) for part in parts))
