"""Compiling a source to LLVM IR."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from spirula.errors import Diagnostic, InvalidInput, Unsupported
from spirula.frontend import cuda, messages
from spirula.frontend.clang import Job, find_clang
from spirula.frontend.languages import Language, language_of
from spirula.input import formats

if TYPE_CHECKING:
    from subprocess import CompletedProcess

    from spirula.options import Options

_COMPILE = [
    "-c", "-emit-llvm", "-O2",
    # Drivers vectorize for themselves, and the names make the output readable.
    "-fno-vectorize", "-fno-slp-vectorize", "-fno-discard-value-names",
    # Without a folder to start from, the table of lines names each file as the messages do.
    "-fdebug-compilation-dir=.",
]  # fmt: skip
# Plain `-g` gives optimized CUDA only its lines.
_DEBUG_TYPES = ["-g", "-Xclang", "-debug-info-kind=constructor"]


class Compiled(NamedTuple):
    """Its bitcode has a table of lines, which lead back into `text`."""

    language: Language
    text: bytes
    bitcode: bytes
    warnings: tuple[Diagnostic, ...]
    instances: list[str]


def compile_source(name: str, data: bytes, target: str, options: Options) -> Compiled | None:
    """None if the input is in no source language. `name` is its path, if it has one."""
    found = _recognize(name, data, target, options)
    if found is None:
        return None
    language, job = found
    debug = _DEBUG_TYPES if "debug_format" in options.given else ["-gline-tables-only"]
    # Kernels broadcast a variable that only one thread has set. If passing it unset were undefined,
    # LLVM would conclude that every thread sets it.
    unset = "-no-enable-noundef-analysis" if job.clang.major > 14 else "-disable-noundef-analysis"
    if language.is_cuda:
        job = job._replace(text=cuda.prepared(job.text, instances(options)))
    for standard in _standards(language, job):
        done = job.run([*_COMPILE, "-Xclang", unset, *debug, *_flags(language, job, standard)])
        if done.returncode == 0:
            warnings = messages.parse(done.stderr, name, job.text)
            return Compiled(language, job.text, done.stdout, tuple(warnings), instances(options))
    raise _failure(job, done)


def preprocessed(name: str, data: bytes, target: str, options: Options) -> bytes:
    """What a source's translation depends on, beside the source: its headers, and which clang."""
    found = _recognize(name, data, target, options)
    if found is None:
        return b""
    language, job = found
    parts = [job.clang.banner.encode()]
    for standard in _standards(language, job):
        done = job.run(["-E", *_flags(language, job, standard)])
        parts += [done.stdout, done.stderr]
    return b"".join(parts)


def instances(options: Options) -> list[str]:
    """The instances of templates that are asked for. An entry point may be one."""
    entry = [options.entry] if options.entry and options.entry.endswith(">") else []
    return list(dict.fromkeys([*options.instances, *entry]))


def _recognize(
    name: str, data: bytes, target: str, options: Options
) -> tuple[Language, Job] | None:
    source, format = formats.recognize(name, data)
    # A binary or an empty file is better named as that than compiled.
    if format != formats.OTHER or b"\0" in source.data[:1024] or not source.data.strip():
        return None
    language = language_of(name, source.data, options.language)
    if language is None:
        return None
    clang = find_clang(options.clang, language.oldest_clang, name, language.title)
    return language, Job(name, source.data, target, options, clang)


def _standards(language: Language, job: Job) -> tuple[str, ...]:
    asked = job.options.std
    if asked is None:
        return language.defaults
    for standard in language.standards:
        if standard.lower() == asked.lower():
            return (standard,)
    message = f"'{asked}' is not a standard of {language.title}"
    help = f"--std takes one of {', '.join(language.standards)}"
    raise Unsupported(Diagnostic("error", message, help, job.name))


def _flags(language: Language, job: Job, standard: str) -> list[str]:
    """A folder is absolute and a macro starts with its name, so neither can pass for a flag."""
    options = job.options
    return [
        *messages.FLAGS,
        *language.flags(job, standard),
        f"-fmacro-prefix-map=<stdin>={os.path.basename(job.name)}",
        *(f"-I{folder}" for folder in options.include_dirs),
        *(f"-D{definition}" for definition in options.defines),
        *options.clang_flags,
    ]


def _failure(job: Job, done: CompletedProcess[bytes]) -> InvalidInput | Unsupported:
    errors = messages.parse(done.stderr, job.name, job.text)
    if errors and errors[0].severity == "error":
        return InvalidInput(*errors)
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    message = f"clang stopped with status {done.returncode}" + (f": {said}" if said else "")
    return Unsupported(Diagnostic("error", message, "try another, with --clang", job.name))
