"""Install the referees from conda-forge into a cache, and find them there.

PYTHONPATH=tests/support python -m referees.install [--long]
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from referees import Missing

# One prefix for each row, since the rows bring different versions of LLVM and SPIRV-Tools.
PREFIXES = {
    "vulkan": ["spirv-tools=2026.4", "mesa-lavapipe=26.2", "libvulkan-loader=1.4", "glslang=16"],
    "pocl": ["pocl-cpu=7.1", "ocl-icd=2", "clang-19", "llvm-spirv-19", "llvm-tools-19"],
    "llvm22": ["llvm-tools=22.1", "clang=22.1"],
    "clang14": ["clang-14"],
    "clang23": ["clang-23"],
    "dpcpp": ["dpcpp_impl_linux-64=2025.3", "intel-opencl-rt=2025.3", "gxx_linux-64"],
}
# Too big for every run.
ONLY_LONG = ("clang23", "dpcpp")
# Prefixes that are not needed where the system has this program.
SYSTEM_PROGRAMS = {"clang14": "clang-14"}


def cache():
    """Return the folder that holds everything the tests install."""
    return Path(os.environ.get("SPIRULA_CACHE") or Path.home() / ".cache" / "spirula").absolute()


def location(name):
    return cache() / "referees" / name


def is_installed(name):
    return (location(name) / "conda-meta").is_dir() and not _unfinished(name).exists()


def prefix(name):
    """Return the folder of an installed prefix."""
    if not is_installed(name):
        raise Missing(f"the referees in {location(name)} are not installed; run scripts/test.py")
    return location(name)


def system_program(name):
    """Return the system's program that stands in for a prefix, if there is one."""
    return shutil.which(SYSTEM_PROGRAMS[name]) if name in SYSTEM_PROGRAMS else None


def install(name):
    """Create one prefix. A prefix cannot be moved, so a marker tells of an interrupted install."""
    folder = location(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    _unfinished(name).touch()
    shutil.rmtree(folder, ignore_errors=True)
    if micromamba := shutil.which("micromamba"):
        command = [micromamba, "create", "--yes", "--prefix", folder, "--channel", "conda-forge"]
        done = subprocess.run([*command, *PREFIXES[name]], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip())
    else:
        asyncio.run(_install_with_rattler(folder, PREFIXES[name]))
    _unfinished(name).unlink()


async def _install_with_rattler(folder, packages):
    """Use the conda project's client library, which pip can install on any machine."""
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
    await rattler.install(records, target_prefix=folder, show_progress=False)


def _unfinished(name):
    return location(name).with_suffix(".unfinished")


def main():
    """Install what is absent, carry on past failures, and return 1 if there were any."""
    status = 0
    for name, packages in PREFIXES.items():
        if is_installed(name) or system_program(name):
            continue
        if name in ONLY_LONG and "--long" not in sys.argv:
            continue
        print(f"installing {' '.join(packages)} into {location(name)}", flush=True)
        try:
            install(name)
        except Exception as error:  # rattler's errors have no common base class.
            print(f"could not install {name}: {error}", file=sys.stderr, flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
