"""The public functions: they check their arguments and hand over to the routes."""

from __future__ import annotations

import gc
import os

from spirula.errors import Diagnostic
from spirula.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from spirula.options import Options

TARGETS = ("opencl", "vulkan", "wgsl", "llvm", "tree")
FEATURES = ("int8", "int16", "int64", "float16", "float64", "subgroups")
PICTURE_FORMATS = ("html", "svg", "dot")
SPIRV_VERSIONS = {f"1.{minor}": 0x10000 | minor << 8 for minor in range(7)}


def translate(
    source: os.PathLike[str] | bytes | str,
    to: str | None = None,
    *,
    spirv_version: str | None = None,
    extensions: Iterable[str] = (),
    entry: str | None = None,
    spec: Mapping[int, bool | int | float] | None = None,
    flip_y: bool = False,
    features: Iterable[str] = (),
    local_size: Iterable[int] | None = None,
    image_formats: Mapping[str | int, str] | None = None,
    check: bool = False,
) -> Result:
    """Translate LLVM IR or SPIR-V, whose format is told from its content.

    Args:
        source: A path object, or the input itself as bytes or text. A `str` is never a file name.
        to: The target. By default LLVM IR becomes "opencl", and SPIR-V keeps its flavour.
        spirv_version: The newest SPIR-V version to write, such as "1.2".
        extensions: The SPIR-V extensions that the output may use.
        entry: The only entry point to keep.
        spec: Values that fix specialization constants, by id (WGSL, and kernels for Vulkan).
        flip_y: Negate the y of the position that a vertex shader gives (WGSL).
        features: What a kernel may do natively on Vulkan or WebGPU, such as "int64".
        local_size: One to three numbers: the workgroup size of kernels that require none.
        image_formats: The formats of images that kernels write, by argument name or position.
        check: Run `spirula.check` on the SPIR-V that is written.

    Raises:
        InvalidInput: The input breaks the rules of its format.
        Unsupported: The target cannot express the input.
        OSError: The path cannot be read.
        ValueError, TypeError: An argument is wrong.
    """
    _require_one_of(TARGETS, to, "target")
    options = make_options(spirv_version, extensions, entry, spec or {}, flip_y, check)
    set_kernel_options(options, features, local_size, image_formats or {})
    from spirula.routes.dispatch import run_route

    with _NoCollection():
        return Result(*run_route(*_content(source), to or "", options))


def check(source: os.PathLike[str] | bytes | str, *, lcssa: bool = False) -> list[Diagnostic]:
    """List every fault of control flow in SPIR-V or LLVM IR; the list is empty if all is well.

    With `lcssa`, each value that leaves its loop unclosed is a fault too.
    """
    from spirula.routes.check import check

    with _NoCollection():
        return check(*_content(source), bool(lcssa))


def repair(source: os.PathLike[str] | bytes | str, *, lcssa: bool = False) -> Result:
    """Mend the control flow of a SPIR-V module. The result's warnings list each change.

    With `lcssa`, the loops are closed too.
    """
    from spirula.routes.repair import repair

    with _NoCollection():
        return Result(*repair(*_content(source), bool(lcssa)))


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
    _require_one_of(PICTURE_FORMATS, format, "format")
    _require_one_of(TARGETS, to, "target")
    from spirula.routes.view import view

    with _NoCollection():
        return view(*_content(source), format, function, to or "", bool(lcssa))


def _require_one_of(choices: tuple[str, ...], value: str | None, what: str) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


class _NoCollection:
    """The work allocates much and frees nothing until its end, so collecting would only rescan."""

    def __enter__(self) -> None:
        self._was_collecting = gc.isenabled()
        gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self._was_collecting:
            gc.enable()


def make_options(
    spirv_version: str | None,
    extensions: Iterable[str],
    entry: str | None,
    spec: Mapping[int, bool | int | float],
    flip_y: bool,
    check: bool,
) -> Options:
    from spirula.options import Options

    options = Options()
    if spirv_version is not None:
        if spirv_version not in SPIRV_VERSIONS:
            raise ValueError(f"unknown SPIR-V version {spirv_version!r}; give '1.0' to '1.6'")
        options.max_version = SPIRV_VERSIONS[spirv_version]
    options.extensions = {extensions} if isinstance(extensions, str) else set(extensions)
    for extension in sorted(options.extensions):
        if not extension.startswith("SPV_"):
            raise ValueError(
                f"{extension!r} is not a SPIR-V extension; their names start with SPV_"
            )
    for key, value in spec.items():
        if not isinstance(key, int) or not isinstance(value, (int, float)):
            raise TypeError(f"spec maps ids to numbers, not {key!r} to {value!r}")
    options.entry = entry
    options.spec = dict(spec)
    options.flip_y = bool(flip_y)
    options.check = bool(check)
    return options


def set_kernel_options(
    options: Options,
    features: Iterable[str],
    local_size: Iterable[int] | None,
    image_formats: Mapping[str | int, str],
) -> None:
    options.features = {features} if isinstance(features, str) else set(features)
    for feature in sorted(options.features):
        _require_one_of(FEATURES, feature, "feature")
    if local_size is not None:
        from operator import index

        sizes = [index(size) for size in local_size]
        if not 1 <= len(sizes) <= 3 or not all(0 < size < 1 << 31 for size in sizes):
            raise ValueError(f"a local size is one to three positive numbers, not {sizes}")
        sizes += [1, 1]
        options.local_size = (sizes[0], sizes[1], sizes[2])
    options.image_formats = {str(key): str(value) for key, value in image_formats.items()}


def _content(source: os.PathLike[str] | bytes | str) -> tuple[str, bytes]:
    if isinstance(source, str):
        return "<input>", source.encode("utf-8", "surrogateescape")
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            return os.fsdecode(source), file.read()
    return "<input>", source if isinstance(source, bytes) else memoryview(source).tobytes()
