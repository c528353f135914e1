"""What the caller asked for. No route changes it; `ir/target.py` says what the target has."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, Final

# Versions are as the SPIR-V header has them: 0x10400 is 1.4.
OLDEST_VERSION: Final = 0x10000
NEWEST_VERSION: Final = 0x10600
SPIRV_VERSIONS: Final = {f"1.{minor}": 0x10000 | minor << 8 for minor in range(7)}
TARGETS: Final = ("opencl", "vulkan", "wgsl", "llvm", "tree")
KERNEL_FEATURES: Final = ("int8", "int16", "int64", "float16", "float64", "subgroups")
# What WGSL has of those, and what else it has gained that a shader can use.
WGSL_FEATURES: Final = ("float16", "subgroups")
SHADER_FEATURES: Final = ("immediates", "uniform-layout")
FEATURES: Final = KERNEL_FEATURES + SHADER_FEATURES
SUB_GROUP_SIZES: Final = (1, 2, 4, 8, 16, 32, 64, 128)
BUILTIN_SPELLINGS: Final = ("cl1.2", "cl2.0", "spirv")
# What `--accept` can allow, with the targets on which each can be lost.
LOSSES: Final = {
    "aliased-buffers": ("wgsl",),
    "cycle-counter": ("opencl", "vulkan", "wgsl"),
    "divergent-barrier": ("opencl",),
    "doubles-as-floats": ("vulkan", "wgsl"),
    "early-tests": ("wgsl",),
    "fast-math": ("vulkan", "wgsl"),
    "image-format": ("vulkan",),
    "invariance": ("wgsl",),
    "point-size": ("wgsl",),
    "reconvergence": ("wgsl",),
    "relaxed-atomics": ("wgsl",),
    "rounding-mode": ("opencl", "vulkan", "wgsl", "llvm"),
    "stored-pointers": ("vulkan", "wgsl"),
    "subnormals": ("vulkan", "wgsl"),
    "transform-feedback": ("wgsl",),
    "trap": ("opencl",),
}
DEBUG_FORMATS: Final = ("opencl", "nonsemantic")
# The languages of `frontend/languages.py`, by the suffixes of their files.
SOURCE_SUFFIXES: Final = {".cl": "opencl", ".clcpp": "clcpp", ".cu": "cuda", ".hip": "hip"}
LANGUAGES: Final = tuple(SOURCE_SUFFIXES.values())
PICTURE_FORMATS: Final = ("html", "svg", "dot")


def version_name(version: int) -> str:
    return f"{version >> 16}.{version >> 8 & 0xFF}"


class Options:
    def __init__(self) -> None:
        self.max_version = NEWEST_VERSION
        # The SPIR-V extensions that the output may use.
        self.extensions: set[str] = set()
        # The only entry point to keep.
        self.entry: str | None = None
        # Values for specialization constants, by their SpecId.
        self.spec: dict[int, bool | int | float] = {}
        self.flip_y = True
        # The words of `LOSSES` that the caller accepts.
        self.accept: set[str] = set()
        # For a kernel that becomes a shader: what it may do natively, and its workgroup size.
        self.features: set[str] = set()
        self.local_size: tuple[int, int, int] | None = None
        # That of the device's sub-groups, with their feature, and else of emulated ones; or 0.
        self.sub_group_size = 0
        # WebGPU's name for the format of images, by an argument's or a descriptor's name or number.
        self.image_formats: dict[str, str] = {}
        # The lengths of a shader's unsized arrays of descriptors, by name or number.
        self.array_lengths: dict[str, int] = {}
        # The name and the bytes of the fragment shader that a vertex shader is to fit.
        self.fragment: tuple[str, bytes] | None = None
        # Whether a uniform buffer gives the range of a launch, and where its buffers start.
        self.launch_parameters = False
        # The buffer arguments that share each binding, by name or position; "*" is all of them.
        self.join_buffers: list[list[str]] = []
        # The bytes from which a constant table goes to a buffer, where it need not.
        self.table_buffer: int | None = None
        # Whether to check the control flow of the SPIR-V that is written.
        self.check = False
        # Whether SPIR-V or LLVM IR is wanted in its text form, where the writer has two.
        self.as_text = False
        # Whether LLVM's text is wanted beside its bitcode, since nothing makes one of the other.
        self.with_text = False
        # Finding the position of each note takes time, which a caller that prints none can save.
        self.wants_notes = True
        # How LLVM output spells builtins: "cl1.2", "cl2.0" or "spirv".
        self.builtins = "cl1.2"
        # The debug information of OpenCL SPIR-V: "opencl" or "nonsemantic".
        self.debug_format = "opencl"
        self.strip_debug = False
        # For a source: macros as NAME or NAME=VALUE, absolute folders, and the rest as given.
        self.defines: list[str] = []
        self.include_dirs: list[str] = []
        self.std: str | None = None
        self.language: str | None = None
        self.clang: str | None = None
        self.clang_flags: list[str] = []
        # For CUDA and HIP: instances such as `reduce<float, 256>`, and NVIDIA's toolkit.
        self.instances: list[str] = []
        self.cuda_path: str | None = None
        # The rows of `routes/option_table.py` that the caller gave, perhaps with their defaults.
        self.given: list[str] = []
        # The rest is set only by llvm-spirv's flags, which have the same names.
        self.allow_extra_diexpressions = False
        # Intrinsics with one of these prefixes stay calls if they are not known.
        self.allow_unknown_intrinsics: list[str] = []
        # "on" follows the input, "off" forbids contraction, and "fast" allows it.
        self.fp_contract = "on"
        self.replace_fmuladd_with_mad = True
        self.kernel_arg_name_md = False
        self.kernel_arg_types_as_strings = False
        self.preserve_auxdata = False
        # Whether the "spirv" spelling keeps builtin variables as globals.
        self.builtin_variables = False


def make_options(
    *,
    spirv_version: str | None = None,
    extensions: Iterable[str] = (),
    entry: str | None = None,
    spec: Mapping[int, bool | int | float] | None = None,
    flip_y: object = None,
    accept: Iterable[str] = (),
    features: Iterable[str] = (),
    local_size: Iterable[int] | None = None,
    sub_group_size: object = None,
    image_formats: Mapping[str | int, str] | None = None,
    array_lengths: Mapping[str | int, int] | None = None,
    fragment: tuple[str, bytes] | None = None,
    launch_parameters: object = False,
    join_buffers: Iterable[Iterable[str | int]] = (),
    table_buffer: object = None,
    check: object = False,
    builtins: str | None = None,
    debug_format: str | None = None,
    strip_debug: object = False,
    defines: Mapping[str, object] | Iterable[str] = (),
    include_dirs: Iterable[os.PathLike[str] | str] = (),
    std: str | None = None,
    language: str | None = None,
    clang: os.PathLike[str] | str | None = None,
    clang_flags: Iterable[str] = (),
    instances: Iterable[str] = (),
    cuda_path: os.PathLike[str] | str | None = None,
) -> Options:
    """Check the keyword arguments of `spirula.translate`."""
    options = Options()
    if spirv_version is not None:
        if spirv_version not in SPIRV_VERSIONS:
            raise ValueError(f"unknown SPIR-V version {spirv_version!r}; give '1.0' to '1.6'")
        options.max_version = SPIRV_VERSIONS[spirv_version]
    for extension in names(extensions):
        if not extension.startswith("SPV_"):
            raise ValueError(
                f"{extension!r} is not a SPIR-V extension; their names start with SPV_"
            )
        options.extensions.add(extension)
    for feature in names(features):
        require_one_of(FEATURES, feature, "feature")
        options.features.add(feature)
    for loss in names(accept):
        require_one_of(tuple(LOSSES), loss, "loss")
        options.accept.add(loss)
    if spec is not None:
        options.spec = _specializations(spec)
    if local_size is not None:
        options.local_size = _local_size(local_size)
    if sub_group_size is not None:
        if sub_group_size not in SUB_GROUP_SIZES:
            raise ValueError(
                f"a sub-group size is a power of two up to 128, not {sub_group_size!r}"
            )
        options.sub_group_size = 1 << SUB_GROUP_SIZES.index(sub_group_size)
    if image_formats is not None:
        options.image_formats = {str(key): str(image_formats[key]) for key in image_formats}
    if table_buffer is not None:
        if not isinstance(table_buffer, int) or isinstance(table_buffer, bool) or table_buffer < 0:
            raise ValueError(f"table_buffer is a number of bytes, not {table_buffer!r}")
        options.table_buffer = table_buffer
    if array_lengths:
        options.array_lengths = _array_lengths(array_lengths)
    options.fragment = fragment
    require_one_of(LANGUAGES, language, "language")
    options.defines = definitions(defines)
    options.include_dirs = folders(include_dirs)
    options.std = std
    options.language = language
    options.clang = None if clang is None else os.fspath(clang)
    options.clang_flags = words(clang_flags)
    options.join_buffers = joins(join_buffers)
    options.launch_parameters = bool(launch_parameters or options.join_buffers)
    options.instances = words(instances)
    options.cuda_path = None if cuda_path is None else folders(cuda_path)[0]
    options.flip_y = flip_y is None or bool(flip_y)
    given = {
        "spirv_version": spirv_version, "extensions": options.extensions, "spec": options.spec,
        "flip_y": flip_y, "no_flip_y": not options.flip_y, "features": options.features,
        "local_size": options.local_size, "image_formats": options.image_formats, "check": check,
        "builtins": builtins, "debug_format": debug_format, "strip_debug": strip_debug,
        "defines": options.defines, "include_dirs": options.include_dirs, "std": std,
        "language": language, "clang_flags": options.clang_flags,
        "sub_group_size": sub_group_size,
        "launch_parameters": launch_parameters, "join_buffers": options.join_buffers,
        "table_buffer": table_buffer is not None, "instances": options.instances,
        "cuda_path": cuda_path,
        "array_lengths": options.array_lengths, "fragment": fragment,
    }  # fmt: skip
    options.given = [name for name in given if given[name]]
    if builtins is not None:
        require_one_of(BUILTIN_SPELLINGS, builtins, "spelling of builtins")
        options.builtins = builtins
    if debug_format is not None:
        require_one_of(DEBUG_FORMATS, debug_format, "debug format")
        options.debug_format = debug_format
        if debug_format == "nonsemantic":
            options.extensions.add("SPV_KHR_non_semantic_info")
    options.entry = entry
    options.check = bool(check)
    options.strip_debug = bool(strip_debug)
    return options


def require_one_of(choices: tuple[str, ...], value: object, what: str) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def names(given: Iterable[str]) -> list[str]:
    """One name may stand for a list of one."""
    return [given] if isinstance(given, str) else sorted(given)


def words(given: Iterable[str]) -> list[str]:
    """As `names`, where the order counts."""
    return [given] if isinstance(given, str) else list(given)


def folders(given: Any) -> list[str]:
    paths = [given] if isinstance(given, (str, os.PathLike)) else given
    return [os.path.join(os.getcwd(), path) for path in paths]


def definitions(given: Any) -> list[str]:
    """In a mapping, None defines a macro as `-D NAME` does, and a `bool` is 0 or 1."""
    if hasattr(given, "items"):
        given = [
            name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"
            for name, value in given.items()
        ]
    for definition in (listed := words(given)):
        name = definition.partition("=")[0].partition("(")[0]
        # clang would read the file that a leading @ names, and drop what follows a line's end.
        if not name.isidentifier() or any(end in definition for end in "\n\r\0"):
            raise ValueError(f"a macro is NAME or NAME=VALUE, on one line, not {definition!r}")
    return listed


def joins(given: Iterable[Iterable[object]]) -> list[list[str]]:
    lists = list(given)
    if any(isinstance(keys, str) and keys != "*" for keys in lists):
        raise TypeError("join_buffers takes lists of arguments, such as [['a', 'b']]")
    return [[str(key) for key in keys] for keys in lists]


def _specializations(given: Mapping[Any, object]) -> dict[int, bool | int | float]:
    spec: dict[int, bool | int | float] = {}
    for key, value in given.items():
        if not isinstance(key, int) or not isinstance(value, (int, float)):
            raise TypeError(f"spec maps ids to numbers, not {key!r} to {value!r}")
        spec[key] = value
    return spec


def _array_lengths(given: Mapping[Any, Any]) -> dict[str, int]:
    from operator import index

    lengths = {str(key): index(given[key]) for key in given}
    for length in lengths.values():
        if not 1 <= length < 1 << 31:
            raise ValueError(f"an array's length is a positive number, not {length}")
    return lengths


def _local_size(given: Iterable[Any]) -> tuple[int, int, int]:
    from operator import index

    sizes = list(map(index, given))
    if not 1 <= len(sizes) <= 3 or min(sizes) < 1 or max(sizes) >= 1 << 31:
        raise ValueError(f"a local size is one to three positive numbers, not {sizes}")
    sizes += [1, 1]
    return sizes[0], sizes[1], sizes[2]
