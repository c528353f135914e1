"""Run CUDA source on this CPU: each thread is a fiber, and warps have 32 lanes.

The system's C++ compiler builds it with the headers in `cuda_host`, which share nothing with
spirula's. A `Local` after the kernel's own arguments is the size of its `extern __shared__` memory.
"""

import re
import shutil
import struct
import tempfile
from pathlib import Path

import numpy as np

from referees import Missing, tools
from referees.launch import Buffer, Local, compare
from referees.outcomes import Wrong

HEADERS = Path(__file__).with_name("cuda_host")
# What is not C++, and what stands for it.
REWRITES = {
    r"#\s*include\s*<(cuda|cooperative_groups|hip/)[^>]*>": "",
    r"extern\s+(?:volatile )?__shared__\s+(?:__align__\(\w+\) )?([^;]*?)\b(\w+)\s*\[\]\s*;": (
        r"static \1 *const \2 = (\1 *)host::dynamic_shared;"
    ),
    r"(static\s+)?__shared__(\s+static)?": "static",
    r"<<<.*?>>>": "",
}


def run_all(source, launches, variables=None, flags=()):
    """Return each launch's answer, as `referees.opencl.run_all` does.

    Each starts from fresh program-scope variables, and `variables` fills some by name. It runs with
    threads and blocks taken in one order and then in the other, and raises `Wrong` if those differ.
    """
    variables = variables or {}
    with tempfile.TemporaryDirectory() as folder:
        entries = list(dict.fromkeys(launch.entry for launch in launches))
        program = _build(source, entries, variables, flags, folder)
        answers = []
        for launch in launches:
            number = entries.index(launch.entry)
            forwards, backwards = [_run(program, number, way, launch, variables) for way in (0, 1)]
            try:
                compare(backwards, forwards, launch.tolerance)
            except Wrong as race:
                raise Wrong(f"'{launch.entry}' depends on the order of threads: {race}") from None
            answers.append(forwards)
        return answers


def run(source, launch, variables=None, flags=()):
    return run_all(source, [launch], variables, flags)[0]


def _build(source, entries, variables, flags, folder):
    compiler = shutil.which("g++") or shutil.which("c++")
    if compiler is None:
        raise Missing("there is no C++ compiler")
    for pattern, replacement in REWRITES.items():
        source = re.sub(pattern, replacement, source)
    fills = "".join(f"host::fill((void *)&{name});" for name in variables)
    cases = "".join(f"case {at}: return host::launch({name});" for at, name in enumerate(entries))
    source += f"\nint main() {{ {fills} switch (host::number()) {{ {cases} }} }}\n"
    program = str(Path(folder, "kernels"))
    command = [compiler, "-std=c++17", "-w", "-ffp-contract=off", *flags, "-o", program]
    tools.run([*command, "-include", str(HEADERS / "library.h"), "-x", "c++", "-"], source)
    return program


def _run(program, number, is_backwards, launch, variables):
    def sized(data):
        return struct.pack("<I", data.nbytes) + data.tobytes()

    block = (*launch.local_size, 1, 1)[:3]
    grid = [all // one for all, one in zip((*launch.global_size, 1, 1), block, strict=False)]
    arguments = [each for each in launch.arguments if not isinstance(each, Local)]
    request = b"".join(map(sized, variables.values()))
    request += struct.pack("<8I", number, is_backwards, *grid, *block)
    reply = tools.run([program], request + b"".join(sized(each.data) for each in arguments))
    # What the kernel prints comes first, and then each argument as it was left.
    start = len(reply) - sum(each.data.nbytes for each in arguments)
    answer = []
    for each in arguments:
        final = np.frombuffer(reply, each.data.dtype, each.data.size, start)
        answer.append(final.reshape(each.data.shape) if isinstance(each, Buffer) else None)
        start += each.data.nbytes
    return answer + [None] * (len(launch.arguments) - len(arguments))
