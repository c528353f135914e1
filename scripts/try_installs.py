"""Install spirula in every way that users do, outside the checkout, and run the main job.

    python scripts/try_installs.py [--compile-once] PYTHON...

For each Python, pip and uv each install the sdist, a wheel built from it, and the committed tree by
a git URL. Last, the sdist is installed with no C compiler. Needs `uv` on the path.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
EXAMPLE = CHECKOUT / "examples" / "collatz.ll"
INTERPRETED = {"SPIRULA_INTERPRETED": "1"}
NO_COMPILER = {"CC": "there-is-no-compiler"}
# Both commands in both directions. Each install must write the same files.
JOB = [
    ["spirula", "translate", EXAMPLE, "-o", "kernel.spv"],
    ["spirula", "translate", EXAMPLE, "-o", "kernel.wgsl"],
    ["spirula-llvm-spirv", "-r", "kernel.spv", "-o", "kernel.bc"],
]


def run(command, folder, variables=()):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=folder, env=inherited | dict(variables), capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def new_environment(python, folder):
    """Return the programs' folder of a virtual environment that has only pip."""
    run([python, "-m", "venv", "venv"], folder)
    return Path(folder, "venv", "Scripts" if os.name == "nt" else "bin")


def build_wheel(python, sdist, folder):
    folder.mkdir()
    run([new_environment(python, folder) / "pip", "wheel", "--no-cache-dir", sdist], folder)
    return next(folder.glob("spirula-*.whl"))


def install_and_run(python, installer, package, variables, build):
    """Return what the job writes."""
    with tempfile.TemporaryDirectory() as folder:
        programs = new_environment(python, folder)
        if installer == "pip":
            command = [programs / "pip", "install", "--no-cache-dir"]
        else:
            command = ["uv", "pip", "install", "--no-cache", "--python", programs / "python"]
        run([*command, package], folder, variables)
        version = run([programs / "spirula", "--version"], folder)
        if build not in version:
            sys.exit(f"{installer} installed {version} from {package}, which should be {build}")
        for program, *arguments in JOB:
            run([programs / program, *arguments], folder)
        return [path.read_bytes() for path in sorted(Path(folder).glob("kernel.*"))]


def installs(pythons, compile_once, folder):
    """Yield the name of each form of the package, and the arguments that install it."""
    run(["uv", "build", "--sdist", "--out-dir", folder], CHECKOUT, INTERPRETED)
    sdist = next(folder.glob("spirula-*.tar.gz"))
    from_source = (INTERPRETED, "interpreted") if compile_once else ({}, "compiled")
    for number, python in enumerate(pythons):
        wheel = build_wheel(python, sdist, folder / f"wheel{number}")
        for installer in ("pip", "uv"):
            yield "wheel", (python, installer, wheel, {}, "compiled")
            yield "sdist", (python, installer, sdist, *from_source)
            yield "git URL", (python, installer, f"git+{CHECKOUT.as_uri()}", *from_source)
    yield "sdist, no C compiler", (pythons[0], "pip", sdist, NO_COMPILER, "interpreted")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    parser.add_argument(
        "--compile-once",
        action="store_true",
        help="compile only each Python's wheel, and install the sources interpreted",
    )
    options = parser.parse_args()
    expected = None
    with tempfile.TemporaryDirectory() as folder:
        for form, arguments in installs(options.pythons, options.compile_once, Path(folder)):
            python, installer, *_, build = arguments
            title = f"{run([python, '--version'], folder)}, {installer}, {form}, {build}"
            written = install_and_run(*arguments)
            expected = expected or written
            if written != expected:
                sys.exit(f"{title}: the output differs from that of the first install")
            print(f"{title}: works", flush=True)


if __name__ == "__main__":
    main()
