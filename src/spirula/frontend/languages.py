"""The source languages: how a file of each is known, and what clang must be told about it."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from spirula.frontend import cuda, opencl
from spirula.options import SOURCE_SUFFIXES

if TYPE_CHECKING:
    from collections.abc import Callable

    from spirula.frontend.clang import Job


class Language(NamedTuple):
    # Its word in `SOURCE_SUFFIXES`, and the name that people use.
    name: str
    title: str
    # What gives away a text that has no such suffix.
    pattern: bytes
    # What `--std` takes, and what is tried without it: the first that accepts the source is taken.
    standards: tuple[str, ...]
    defaults: tuple[str, ...]
    oldest_clang: int
    flags: Callable[[Job, str], list[str]]
    # Whether it has CUDA's launches, and kernels that are templates.
    is_cuda: bool = False


_KERNEL = rb"\b(__)?kernel\s+(void|__attribute)|\bget_global_id\b"
_CPP = ("c++11", "c++14", "c++17", "c++20")
# The first whose pattern is found decides.
LANGUAGES = (
    Language("hip", "HIP", rb"#\s*include\s*[<\"]hip/", _CPP, ("c++17",), 19, cuda.hip_flags, True),
    Language("cuda", "CUDA", rb"\b__global__\b", _CPP, ("c++17",), 19, cuda.flags, True),
    Language(
        "clcpp",
        "C++ for OpenCL",
        rb"(?ms)\A(?=.*^[ \t]*(template\s*<|namespace\s+\w+\s*\{)).*(" + _KERNEL + b")",
        ("CLC++1.0", "CLC++2021"),
        ("CLC++2021",),
        14,
        opencl.flags,
    ),
    Language(
        "opencl",
        "OpenCL C",
        _KERNEL,
        ("CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++1.0", "CLC++2021"),
        # A driver's default comes first. Its programs may use names that later versions took.
        ("CL1.2", "CL3.0"),
        14,
        opencl.flags,
    ),
)


def language_of(name: str, text: bytes, asked: str | None) -> Language | None:
    """The language that the caller names, else that of the file's suffix, else of its content."""
    asked = asked or SOURCE_SUFFIXES.get(os.path.splitext(name)[1].lower())
    if asked is None and b"\0" in text:  # A binary may quote a source.
        return None
    for language in LANGUAGES:
        if language.name == asked if asked else re.search(language.pattern, text):
            return language
    return None
