"""The public functions: they check their arguments and hand over to the routes."""

from __future__ import annotations

import os

from spirula.errors import Diagnostic, Error
from spirula.gc_lock import lock, run_locked
from spirula.input.limits import read_file
from spirula.options import (
    PICTURE_FORMATS,
    TARGETS,
    definitions,
    folders,
    joins,
    make_options,
    names,
    require_one_of,
    words,
)
from spirula.result import Request, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from concurrent.futures import Executor, Future
    from typing import Any

    Source = os.PathLike[str] | bytes | str
    Failure = Error | OSError
    Outcome = Result | Failure


def translate(
    source: os.PathLike[str] | bytes | str,
    to: str | None = None,
    *,
    spirv_version: str | None = None,
    extensions: Iterable[str] = (),
    entry: str | None = None,
    spec: Mapping[int, bool | int | float] | None = None,
    flip_y: bool | None = None,
    accept: Iterable[str] = (),
    features: Iterable[str] = (),
    local_size: Iterable[int] | None = None,
    sub_group_size: int | None = None,
    image_formats: Mapping[str | int, str] | None = None,
    array_lengths: Mapping[str | int, int] | None = None,
    fragment: os.PathLike[str] | bytes | str | None = None,
    launch_parameters: bool = False,
    join_buffers: Iterable[Iterable[str | int]] = (),
    table_buffer: int | None = None,
    check: bool = False,
    builtins: str | None = None,
    debug_format: str | None = None,
    strip_debug: bool = False,
    defines: Mapping[str, object] | Iterable[str] = (),
    include_dirs: Iterable[os.PathLike[str] | str] = (),
    std: str | None = None,
    language: str | None = None,
    clang: os.PathLike[str] | str | None = None,
    clang_flags: Iterable[str] = (),
    instances: Iterable[str] = (),
    cuda_path: os.PathLike[str] | str | None = None,
) -> Result:
    """Translate a kernel's source, LLVM IR or SPIR-V, whose format is told from its content.

    Args:
        source: A path object, or the input itself as bytes or text. A `str` is never a file name.
        to: The target. By default SPIR-V keeps its execution model, and the rest becomes "opencl".
        spirv_version: The newest SPIR-V version to write, such as "1.2".
        extensions: The SPIR-V extensions that the output may use.
        entry: The only entry point to keep.
        spec: Values that fix specialization constants, by id (WGSL, LLVM, kernels for Vulkan).
        flip_y: `False` leaves the y of a vertex shader's position as it is (WGSL).
        accept: The losses of meaning to allow, such as "fast-math". Any other is refused.
        features: What the output may use natively on Vulkan or WebGPU, such as "int64".
        local_size: One to three numbers: the workgroup size of kernels that require none.
        sub_group_size: The size of emulated sub-groups; with their feature, that of the device's.
        image_formats: The formats of images, by an argument's or a descriptor's name or number.
        array_lengths: The lengths of a shader's unsized arrays of descriptors, named likewise.
        fragment: The fragment shader that a vertex shader is to link with, given as `source` is.
        launch_parameters: Let the host give a global offset, null buffers and any range.
        join_buffers: Lists of buffer arguments, by name or position, that each share a binding.
        table_buffer: A kernel's constant tables of so many bytes or more go to a buffer.
        check: Run `spirula.check` on the SPIR-V that is written.
        builtins: How LLVM output spells builtins: "cl1.2" (the default), "cl2.0" or "spirv".
        debug_format: How LLVM's debug information is written: "opencl" or "nonsemantic".
        strip_debug: Leave out the debug information.
        defines: A source's macros, as `{"N": 4, "FAST": None}` or `["N=4", "FAST"]`.
        include_dirs: The folders in which a source's headers are looked for.
        std: The version of a source's language, such as "CL2.0".
        language: A source's language, such as "opencl", where its suffix or content does not tell.
        clang: The clang that compiles a source.
        clang_flags: More flags for it, such as "-cl-fast-relaxed-math".
        instances: The instances of CUDA's templates to compile, such as "reduce<float, 256>".
        cuda_path: A CUDA toolkit, whose headers are to be read in place of spirula's.

    Raises:
        InvalidInput: The input breaks the rules of its format.
        Unsupported: The target cannot express the input.
        OSError: The path cannot be read.
        ValueError, TypeError: An argument is wrong.
    """
    settings = checked_settings(
        to,
        spirv_version=spirv_version,
        extensions=extensions,
        entry=entry,
        spec=spec,
        flip_y=flip_y,
        accept=accept,
        features=features,
        local_size=local_size,
        sub_group_size=sub_group_size,
        image_formats=image_formats,
        array_lengths=array_lengths,
        fragment=fragment,
        launch_parameters=launch_parameters,
        join_buffers=join_buffers,
        table_buffer=table_buffer,
        check=check,
        builtins=builtins,
        debug_format=debug_format,
        strip_debug=strip_debug,
        defines=defines,
        include_dirs=include_dirs,
        std=std,
        language=language,
        clang=clang,
        clang_flags=clang_flags,
        instances=instances,
        cuda_path=cuda_path,
    )
    return Request(*read_source(source), to or "", settings).result()


def translate_many(
    sources: Iterable[os.PathLike[str] | bytes | str],
    to: str | None = None,
    *,
    executor: Executor | None = None,
    window: int = 256,
    **options: Any,
) -> Iterator[Result | Error | OSError]:
    """Translate each source, lazily and in order. A failure is given in its result's place.

    Args:
        sources: What `translate` takes. Paths are read here, so workers need not see the files.
        to, options: As for `translate`.
        executor: Where the work runs. By default it runs here, as each result is asked for.
        window: The most sources that are with the executor at one time.
    """
    if isinstance(sources, (str, bytes, os.PathLike)):
        raise TypeError("translate_many takes an iterable of sources, not one source")
    if window < 1:
        raise ValueError(f"the window must be at least 1, not {window}")
    settings = checked_settings(to, **options)
    requests = (_request(source, to or "", settings) for source in sources)
    if executor is None:
        return (_outcome(request) for request in requests)
    return _outcomes_in_order(requests, executor, window)


def check(source: os.PathLike[str] | bytes | str, *, lcssa: bool = False) -> list[Diagnostic]:
    """List every fault of control flow in SPIR-V or LLVM IR; the list is empty if all is well.

    With `lcssa`, each value that leaves its loop unclosed is a fault too.
    """
    with lock:
        from spirula.routes.check import check

    name, data = read_source(source)
    return run_locked(lambda: check(name, data, bool(lcssa)))


def repair(source: os.PathLike[str] | bytes | str, *, lcssa: bool = False) -> Result:
    """Repair the control flow of a SPIR-V module. The result's warnings list each change.

    With `lcssa`, the loops are closed too.
    """
    with lock:
        from spirula.routes.repair import repair

    name, data = read_source(source)
    return Result(*run_locked(lambda: repair(name, data, bool(lcssa))))


def view(
    source: os.PathLike[str] | bytes | str,
    *,
    function: str | None = None,
    format: str = "html",
    to: str | None = None,
    lcssa: bool = False,
) -> str:
    """Draw the control flow of SPIR-V or LLVM IR, with the faults that `check` finds marked.

    Args:
        function: The only function to draw.
        format: "html" for a self-contained page, "svg" or "dot".
        to: A target, whose translation is put beside the input.
        lcssa: Also mark the values that leave their loops unclosed.
    """
    require_one_of(PICTURE_FORMATS, format, "format")
    require_one_of(TARGETS, to, "target")
    with lock:
        from spirula.routes.view import view

    name, data = read_source(source)
    return run_locked(lambda: view(name, data, format, function, to or "", bool(lcssa)))


def format_printf(reflection: Mapping[str, Any], data: bytes | bytearray | memoryview) -> str:
    """Give the text that kernels have printed.

    Args:
        reflection: That of the translation that ran.
        data: The contents of its buffer whose `source.kind` is "printf".

    Raises:
        ValueError: There is no such buffer, or `data` is not what the kernels wrote to it.
    """
    with lock:
        from spirula.reflection.printf import format_printf

    return format_printf(reflection, data)


def checked_settings(to: str | None, **settings: Any) -> dict[str, Any]:
    """The options, checked, as plain data that can be used again and pickled."""
    require_one_of(TARGETS, to, "target")
    plain: dict[str, Any] = {
        "extensions": names, "features": names, "accept": names, "local_size": list, "spec": dict,
        "image_formats": dict, "defines": definitions, "include_dirs": folders,
        "clang_flags": words, "join_buffers": joins, "instances": words,
        "array_lengths": dict, "fragment": read_source,
    }  # fmt: skip
    for name, convert in plain.items():
        if settings.get(name) is not None:
            settings[name] = convert(settings[name])
    with lock:  # It may import.
        make_options(**settings)
    return settings


def _request(source: Source, target: str, settings: dict[str, Any]) -> Request | Failure:
    try:
        return Request(*read_source(source), target, settings)
    except (Error, OSError) as error:
        return error.with_traceback(None)


def _outcome(request: Request | Failure) -> Outcome:
    try:
        return request.result() if isinstance(request, Request) else request
    except Error as error:
        return error.with_traceback(None)


def _outcomes_in_order(
    requests: Iterator[Request | Failure], executor: Executor, window: int
) -> Iterator[Outcome]:
    """`Executor.map` would submit every request at once."""
    with lock:
        from collections import deque

    pending: deque[Future[Outcome]] = deque()
    try:
        for request in requests:
            pending.append(executor.submit(_outcome, request))
            if len(pending) >= window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def read_source(source: Source) -> tuple[str, bytes]:
    if isinstance(source, str):
        return "<input>", source.encode("utf-8", "surrogateescape")
    if isinstance(source, os.PathLike):
        return os.fsdecode(source), read_file(os.fsdecode(source))
    return "<input>", source if isinstance(source, bytes) else memoryview(source).tobytes()
