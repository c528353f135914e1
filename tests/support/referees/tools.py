"""The command-line referees and producers, as functions from text or bytes to text or bytes.

Each raises `Rejected`, with the tool's own words, when the tool refuses its input.
"""

import subprocess
import tempfile
from pathlib import Path

from referees import install
from referees.outcomes import Crashed, Rejected, TimedOut

CLANGS = {14: ("clang14", "clang-14"), 19: ("pocl", "clang-19"), 22: ("llvm22", "clang-22")}
# Installed only for `--long`.
LATER_CLANGS = {23: ("clang23", "clang-23")}
DEADLINE = 600


def program(prefix, name):
    """Return the path of a program in one of the prefixes of `install.PREFIXES`."""
    return install.system_program(prefix) or str(install.prefix(prefix) / "bin" / name)


def run(command, source=b"", folder=None, deadline=DEADLINE):
    """Feed `source` to a command and return its standard output. `deadline` may be None."""
    if isinstance(source, str):
        source = source.encode("utf-8", "surrogateescape")
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, timeout=deadline, cwd=folder
        )
    except subprocess.TimeoutExpired:
        raise TimedOut(f"{name} ran for over {deadline} s") from None
    if done.returncode != 0:
        said = (done.stderr + done.stdout[:4000]).decode(errors="replace").strip()
        raise (Crashed if done.returncode < 0 else Rejected)(f"{name}: {said}")
    return done.stdout


def _text(data):
    return data.decode("utf-8", "surrogateescape")


def spirv_version(module):
    """Return the (major, minor) version in a SPIR-V binary's header."""
    return module[6], module[5]


def spirv_val(module, environment=None, flags=()):
    """Validate a SPIR-V binary, by default by the universal rules of its own version."""
    environment = environment or "spv{}.{}".format(*spirv_version(module))
    run([program("vulkan", "spirv-val"), "--target-env", environment, *flags, "-"], module)


def spirv_val_opencl(module):
    """Validate a Kernel module, by OpenCL's rules too where spirv-val has them (to SPIR-V 1.2)."""
    spirv_val(module, "opencl2.2" if spirv_version(module) <= (1, 2) else None)


def spirv_as(text, environment="spv1.3", flags=()):
    command = [program("vulkan", "spirv-as"), "--target-env", environment, *flags, "-o", "-", "-"]
    return run(command, text)


def spirv_dis(module, flags=()):
    return _text(run([program("vulkan", "spirv-dis"), *flags, "-"], module))


def clang(version, source, flags=("-O2",), *, bitcode=False):
    """Compile OpenCL source text to LLVM IR: `str`, or `bytes` for bitcode.

    `flags` may override the language (`-cl-std=`) and the target (`--target=`). Value names are
    kept, so that a test can speak of blocks by name.
    """
    language = "clcpp" if any("++" in flag for flag in flags) else "cl"
    command = [
        program(*(CLANGS | LATER_CLANGS)[version]),
        "--target=spir64",
        "-x",
        language,
        "-emit-llvm",
    ]
    command += ["-fno-discard-value-names", "-fdebug-compilation-dir=.", *flags]
    output = run([*command, "-c" if bitcode else "-S", "-o", "-", "-"], source)
    return output if bitcode else _text(output)


def _llvm(name, version):
    return program({19: "pocl", 22: "llvm22"}[version], f"{name}-{version}")


def llvm_as(text, version=22):
    return run([_llvm("llvm-as", version), "-o", "-", "-"], text)


def llvm_dis(bitcode, version=22):
    return _text(run([_llvm("llvm-dis", version), "-o", "-", "-"], bitcode))


def opt_verify(module, version=22):
    """Run LLVM's verifier on text or bitcode."""
    run([_llvm("opt", version), "-passes=verify", "-disable-output", "-"], module)


def llvm_spirv(source, flags=()):
    """Run llvm-spirv 19: on bitcode, or with `-r` among the flags on a SPIR-V binary."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(source)
        file.flush()
        return run([program("pocl", "llvm-spirv-19"), *flags, "-o", "-", file.name])


def clang_spirv(source, flags=("-O2",)):
    """Compile OpenCL source text to Kernel SPIR-V with clang 22's own back end."""
    command = [program(*CLANGS[22]), "--target=spirv64", "-fintegrated-objemitter", "-c"]
    language = "clcpp" if any("++" in flag for flag in flags) else "cl"
    return run([*command, "-x", language, *flags, "-o", "-", "-"], source)


def glslang(source, stage="comp", flags=()):
    """Compile GLSL text, or HLSL with `-D` among the flags, to a Vulkan SPIR-V binary."""
    command = [program("vulkan", "glslang"), "-V", "--stdin", "-S", stage, *flags, "-o", "out.spv"]
    with tempfile.TemporaryDirectory() as folder:
        run(command, source, folder)
        return (Path(folder) / "out.spv").read_bytes()
