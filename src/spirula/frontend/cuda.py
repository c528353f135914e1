"""clang's flags for CUDA and HIP. Only the device's side of a file is compiled."""

from __future__ import annotations

import os
import re

from spirula.errors import Diagnostic, Unsupported
from spirula.frontend.clang import HEADERS, Clang, Job

# The variables that hold the instances which were asked for start with this, and end in a number.
INSTANCE = "__spirula_instance_"
# Editors put a space into a launch's brackets, which nvcc allows.
_SPACED_LAUNCH = rb"(?<!operator)(?<!operator )<< <([^;\"]{1,400}?)>> >(?=\s*\()"
_HEADERS = os.path.join(HEADERS, "cuda")
_DEVICE = [
    "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_80", "--cuda-feature=+ptx80",
    "-nocudalib", "-fuse-cuid=none", "--no-default-config",
    # nvcc takes much that clang warns of, and most of that is in the host's code.
    "-Wno-everything",
    # A function that forgets to return a value still returns.
    "-fno-strict-return",
]  # fmt: skip
# Zig brings a C and a C++ library, so that pip alone is enough on any system. Its own driver would
# configure them like this.
_ZIG_FOLDERS = [
    "libcxx/include", "libcxxabi/include", "include", "libc/include/x86_64-linux-musl",
    "libc/include/generic-musl", "libc/include/x86-linux-any", "libc/include/any-linux-any",
]  # fmt: skip
_ZIG_LIBCPP = """
    ABI_VERSION=1 ABI_NAMESPACE=__1 HAS_MUSL_LIBC=1 HAS_THREADS=1 HAS_MONOTONIC_CLOCK HAS_TERMINAL
    HAS_FILESYSTEM=1 HAS_RANDOM_DEVICE HAS_LOCALIZATION HAS_UNICODE HAS_WIDE_CHARACTERS
    HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0 PSTL_BACKEND_SERIAL
    HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE
    ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE
"""


def prepared(text: bytes, instances: list[str]) -> bytes:
    """The source for clang, with its lines and columns as they were."""
    requests = "".join(
        f'\n\n#line 1 "<instance>"\n__device__ auto {INSTANCE}{number} = &{instance};\n'
        for number, instance in enumerate(instances)
    )
    return re.sub(_SPACED_LAUNCH, rb"<<< \1>>> ", text) + requests.encode(
        "utf-8", "surrogateescape"
    )


def flags(job: Job, standard: str) -> list[str]:
    headers = _our_headers() if job.options.cuda_path is None else _nvidias_headers(job)
    return [*_DEVICE, f"-std={standard}", *headers, *_host(job.clang)]


def hip_flags(job: Job, standard: str) -> list[str]:
    if job.options.cuda_path is not None:
        message = "--cuda-path does not apply to HIP"
        raise Unsupported(Diagnostic("error", message, "leave it out", job.name))
    macros = ["-D__HIPCC__", "-D__HIP__", "-D__HIP_DEVICE_COMPILE__"]
    runtime = os.path.join(_HEADERS, "hip", "hip_runtime.h")
    return [*flags(job, standard), *macros, "-include", runtime]


def _our_headers() -> list[str]:
    prelude = os.path.join(_HEADERS, "spirula", "prelude.h")
    # A folder that holds no SDK keeps clang from finding one that is installed.
    return ["-nocudainc", f"--cuda-path={_HEADERS}", "-isystem", _HEADERS, "-include", prelude]


def _nvidias_headers(job: Job) -> list[str]:
    folder = job.options.cuda_path or ""
    include = os.path.join(folder, "include")
    if not os.path.isfile(os.path.join(include, "cuda.h")):
        message = f"'{folder}' has no include/cuda.h"
        help = "give --cuda-path the folder of a CUDA toolkit, or leave it out"
        raise Unsupported(Diagnostic("error", message, help, job.name))
    if job.clang.is_zig:
        message = "the clang of the extra `clang` lacks what it takes to read NVIDIA's headers"
        help = "install clang itself, or leave out --cuda-path"
        raise Unsupported(Diagnostic("error", message, help, job.name))
    # For a toolkit newer than it knows, clang would take launches as CUDA 9 made them.
    version = ["-Xclang", "-target-sdk-version=12.8"]
    folders = ["-isystem", os.path.join(include, "cccl")]
    folders += ["-idirafter", os.path.join(HEADERS, "without_curand")]
    return [f"--cuda-path={folder}", *folders, *version]


def _host(clang: Clang) -> list[str]:
    """Where the standard headers come from."""
    if clang.is_zig:
        library = os.path.join(os.path.dirname(os.path.realpath(clang.command[0])), "lib")
        return [
            "--target=x86_64-unknown-linux-musl",
            "-nostdinc",
            *(f"-isystem{os.path.join(library, folder)}" for folder in _ZIG_FOLDERS),
            *(f"-D_LIBCPP_{setting}" for setting in _ZIG_LIBCPP.split()),
        ]
    if "-conda-linux" in clang.host:  # Its own root has no headers.
        return [f"--target={clang.host.replace('-conda-', '-unknown-')}", "--sysroot=/"]
    return []
