"""Time the compiled spirula beside its peers, whole process."""

import functools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import workloads

import shaders
from referees import Missing, install, tools, webgpu


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


@dataclass(frozen=True)
class Command:
    """A peer that is a program in one of the referees' prefixes."""

    name: str
    prefix: str
    program: str
    flags: tuple[str, ...] = ()

    def cost(self, _spirula, source, output):
        program = tools.program(self.prefix, self.program)
        return measure([program, source, "-o", output, *self.flags])


@dataclass(frozen=True)
class Clspv:
    """No index has a build by its makers, so it counts only where it is on the path."""

    name: str = "clspv"

    def cost(self, _spirula, source, output):
        return measure([shutil.which("clspv"), source, "-o", output])


@dataclass(frozen=True)
class Ourselves:
    name: str
    flags: tuple[str, ...]

    def cost(self, spirula, source, output):
        return measure([spirula, "translate", source, "-o", output, *self.flags])


@dataclass(frozen=True)
class ShaderReader:
    """A peer that is the SPIR-V reader inside a WebGPU stack."""

    name: str
    stack: str

    def cost(self, _spirula, source, _output):
        return reported_cost(self.command(source))

    def readable(self, paths):
        """Both readers end their process on some valid shaders."""
        taken = []
        while paths:
            command = self.command("--list", *paths)
            read = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
            taken += read
            paths = paths[len(read) + 1 :]
        return taken

    def command(self, *sources):
        variables = [f"{name}={value}" for name, value in webgpu.environment(self.stack).items()]
        reader = Path(__file__).with_name("read_shader.py")
        return ["env", *variables, sys.executable, reader, *sources]


@dataclass(frozen=True)
class Route:
    """spirula reads `input(size)` from a file, and what it writes must pass `check`.

    The peers read the same file, or else `peers_input(size)`.
    """

    input: Callable[[str], bytes]
    flags: list[str]
    peers: list[Command | ShaderReader | Clspv | Ourselves]
    check: Callable[[bytes], None]
    peers_input: Callable[[str], bytes] | None = None
    suffix: str = ""
    # For each size, how many times `--runs` it is run. Noise in start-up takes many to see through.
    factors: dict[str, int] = field(default_factory=lambda: {"small": 25, "medium": 5, "large": 1})


@functools.cache
def kernel_bitcode(size):
    flags = ["-O2", "-cl-std=CL1.2", "-fdiscard-value-names"]
    return tools.clang(19, workloads.opencl(size), flags, bitcode=True)


def kernel_source(size):
    return workloads.opencl(size).encode()


def kernel_text(size):
    return tools.llvm_dis(kernel_bitcode(size), 19).encode()


def kernel_spirv(size):
    return tools.run([tools.program("pocl", "llvm-spirv-19"), "-o", "-"], kernel_bitcode(size))


def shader_spirv(size):
    return tools.glslang(workloads.glsl(size))


def validate_wgsl(text):
    webgpu.validate(text.decode())


LLVM_SPIRV = Command("llvm-spirv 19", "pocl", "llvm-spirv-19")
LLC = Command("llc 22 `-O0`", "llvm22", "llc", ("-O0", "-mtriple=spirv64", "-filetype=obj"))
BACK = Command("llvm-spirv 19 `-r`", "pocl", "llvm-spirv-19", ("-r",))
# No peer reads text, so the translation of bitcode is its yardstick.
TO_OPENCL = Ourselves("spirula, bitcode to OpenCL SPIR-V", ("--to", "opencl"))
SHADER_READERS = [ShaderReader("Tint's reader", "dawn"), ShaderReader("naga's reader", "wgpu")]
ROUTES = {
    "bitcode to OpenCL SPIR-V": Route(
        kernel_bitcode, ["--to", "opencl"], [LLVM_SPIRV, LLC], tools.spirv_val_opencl
    ),
    "Kernel SPIR-V to bitcode": Route(kernel_spirv, ["--to", "llvm"], [BACK], tools.opt_verify),
    "Shader SPIR-V to WGSL": Route(shader_spirv, ["--to", "wgsl"], SHADER_READERS, validate_wgsl),
    "text to OpenCL SPIR-V": Route(
        kernel_text, ["--to", "opencl"], [TO_OPENCL], tools.spirv_val_opencl, kernel_bitcode
    ),
    # llvm-spirv does far less than these, and is only their yardstick.
    "bitcode to Vulkan": Route(kernel_bitcode, ["--to", "vulkan"], [LLVM_SPIRV], tools.spirv_val),
    "bitcode to WGSL": Route(kernel_bitcode, ["--to", "wgsl"], [LLVM_SPIRV], validate_wgsl),
}
if shutil.which("clspv"):
    for title, check in {"Vulkan": tools.spirv_val, "WGSL": validate_wgsl}.items():
        flags, factors = ["--to", title.lower()], {"small": 3, "medium": 1}
        ROUTES[f"source to {title}"] = Route(
            kernel_source, flags, [Clspv()], check, suffix=".cl", factors=factors
        )
# Prints what `measure.py` does, for a call in a process that has made it before: the least of three
# for each input, and the mean of those.
CALLER = """
import sys, time, spirula
to, *paths = sys.argv[1:]
def seconds(data):
    start = time.process_time()
    spirula.translate(data, to=to)
    return time.process_time() - start
inputs = [open(path, "rb").read() for path in paths]
rounds = [[seconds(data) for data in inputs] for _ in range(4)]
print(sum(map(min, zip(*rounds[1:]))) / len(inputs), 0)
"""


def measure(command):
    measurer = [sys.executable, "-I", "-S", Path(__file__).with_name("measure.py")]
    return reported_cost([*measurer, *command])


def reported_cost(command):
    seconds, kibibytes = tools.run(command).split()
    return Cost(float(seconds), int(kibibytes) / 1024)


def median_pair(pairs):
    """A machine's speed drifts, so only runs that follow one another are compared."""
    pairs = sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)
    return pairs[(len(pairs) - 1) // 2]


def race(route, size, spirula, runs):
    """Return our cost and the peer's, for each peer."""
    with tempfile.TemporaryDirectory() as folder:
        source, other = (Path(folder, name + route.suffix) for name in "ab")
        ours, theirs = Path(folder, "ours"), Path(folder, "theirs")
        source.write_bytes(route.input(size))
        other.write_bytes(route.peers_input(size) if route.peers_input else source.read_bytes())
        command = [spirula, "translate", source, "-o", ours, *route.flags]
        rounds = [
            [measure(command), *(peer.cost(spirula, other, theirs) for peer in route.peers)]
            for _ in range(runs)
        ]
        route.check(ours.read_bytes())
    our_costs, *peers_costs = zip(*rounds, strict=True)
    return [median_pair(zip(our_costs, costs, strict=True)) for costs in peers_costs]


def race_in_process(spirula, runs):
    """Return the cost of `spirula.translate` on `small`, and that of starting llvm-spirv on it."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "small.bc"), Path(folder, "small.spv")
        source.write_bytes(kernel_bitcode("small"))
        caller = [Path(spirula).with_name("python"), "-c", CALLER, "opencl", source]
        rounds = [
            [reported_cost(caller), LLVM_SPIRV.cost(spirula, source, output)] for _ in range(runs)
        ]
    return median_pair(rounds)


def race_small_shaders(spirula, reader, runs):
    """Return how many of the tests' shaders both take, and each side's cost for one on average."""
    with tempfile.TemporaryDirectory() as folder:
        names = [name for name in shaders.sources() if name not in shaders.LOSSES]
        modules = dict.fromkeys(module for name in names for module, _ in shaders.build(name))
        paths = [Path(folder, f"{number}.spv") for number in range(len(modules))]
        for path, module in zip(paths, modules, strict=True):
            path.write_bytes(module)
        taken = reader.readable(paths)
        caller = [Path(spirula).with_name("python"), "-c", CALLER, "wgsl", *taken]
        rounds = [
            [reported_cost(caller), reported_cost(reader.command(*taken))] for _ in range(runs)
        ]
    return len(taken), *median_pair(rounds)


def compiled_spirula(command):
    """Find the command beside this Python, on the path, or where scripts/test.py installs it."""
    places = [Path(sys.executable).with_name("spirula"), "spirula"]
    places.append(install.cache() / "venv" / "bin" / "spirula")
    for found in filter(None, map(shutil.which, [command] if command else places)):
        if b"compiled" in tools.run([found, "--version"]):
            return found
    raise Missing("no compiled spirula is installed; run `pip install .` or scripts/test.py")
