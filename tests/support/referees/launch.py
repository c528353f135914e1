"""A description of one kernel launch that is the same for every runtime, and its comparison.

The arguments, in the kernel's order, are `Buffer`, `Value`, `Local`, `Image` and `Sampler`; for
OpenCL and spirula's own hosts, also `Same` and `None`. A runtime answers with one entry for each:
the final array of a buffer or an image, else `None`.
"""

from dataclasses import dataclass

import numpy as np

from referees.outcomes import Wrong


@dataclass(frozen=True)
class Buffer:
    """A `global` or `constant` pointer to a copy of `data`."""

    data: np.ndarray


@dataclass(frozen=True)
class Same:
    """The buffer of an earlier argument."""

    position: int


@dataclass(frozen=True)
class Value:
    """A scalar, vector or struct passed by value, as a numpy scalar or array of its bytes."""

    data: np.generic | np.ndarray


@dataclass(frozen=True)
class Local:
    """A `local` pointer to `size` bytes."""

    size: int


@dataclass(frozen=True)
class Image:
    """An image of shape ([depth,] [height,] width, channels), with 1 or 4 channels.

    `kind` is "array" if the first axis counts layers, and "buffer" for an `image1d_buffer_t`.
    Channels of 8 bits are normalized.
    """

    data: np.ndarray
    writable: bool = False
    kind: str = ""


@dataclass(frozen=True)
class Sampler:
    normalized: bool = False
    addressing: str = "clamp_to_edge"
    filter: str = "nearest"


@dataclass(frozen=True)
class Launch:
    """A float may be off by `tolerance` times one more than its size."""

    entry: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None
    arguments: list
    tolerance: float = 0.0
    global_offset: tuple[int, ...] | None = None


def on_words(words, entry="main_kernel", group=None):
    """Return a launch on one buffer of 32-bit words, by default one group with an item a word."""
    data = np.array(words, np.uint32)
    return Launch(entry, (group or len(data),), (group or len(data),), [Buffer(data)])


def compare(actual, expected, tolerance=0.0):
    """Raise `Wrong` unless two runtimes' answers agree."""
    for index, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        if wanted is not None:
            _compare_arrays(f"argument {index}", got, np.asarray(wanted), tolerance)


def _compare_arrays(place, got, wanted, tolerance):
    if got.shape != wanted.shape:
        raise Wrong(f"{place} has shape {got.shape}, not {wanted.shape}")
    if wanted.dtype.names:
        for field in wanted.dtype.names:
            _compare_arrays(f"{place}.{field}", got[field], wanted[field], tolerance)
        return
    if wanted.dtype.kind == "f":
        agree = np.isclose(got, wanted, rtol=tolerance, atol=tolerance, equal_nan=True)
    else:
        agree = got == wanted
    if not agree.all():
        where = np.flatnonzero(~agree)
        first = where[:8]
        raise Wrong(
            f"{place} differs in {len(where)} of {agree.size} elements: at {first.tolist()} "
            f"it holds {got.ravel()[first].tolist()}, not {wanted.ravel()[first].tolist()}"
        )
