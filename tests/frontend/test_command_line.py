"""Sources on the command line, one at a time and in batches."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("clang")

KERNEL = (
    '#include "near.h"\n#include <far.h>\nkernel void k(global int *p) { *p = NEAR + FAR + N; }'
)


def translate(folder, *words):
    command = [sys.executable, "-m", "spirula", "translate", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("odd", ["a b", 'it\'s "$x" ;', "-o", "@flags", "=é"])
def test_paths_stay_text(odd, tmp_path):
    files = {
        f"{odd}/{odd}.cl": KERNEL,
        f"{odd}/near.h": "#define NEAR 1000",
        f"{odd} too/far.h": "#define FAR 200",
        # Neither may be read.
        "near.h": "#error",
        "flags too": "-DFAR=0",
    }
    make(tmp_path, files)
    done = translate(tmp_path, "--to=wgsl", "-I", f"{odd} too", "-DN=34", "--", f"{odd}/{odd}.cl")
    assert done.stderr == "" and "1234" in done.stdout


def test_update_notices_a_changed_header_or_macro(tmp_path):
    def statuses(n=0):
        words = ["in", "--out-dir=out", "--to=wgsl", "--update", "--format=json", "-j1"]
        report = json.loads(translate(tmp_path, *words, "-Ifirst", "-Isecond", f"-DN={n}").stdout)
        return [entry["status"] for entry in report["files"]]

    files = {"in/a.cl": KERNEL, "in/b.clcpp": "kernel void k() {}", "in/near.h": "#define NEAR 1"}
    make(tmp_path, files | {"second/far.h": "#define FAR 1"})
    assert statuses() == ["translated", "translated"]
    assert statuses() == ["skipped", "skipped"]
    make(tmp_path, {"in/near.h": "#define NEAR 4000"})
    assert statuses() == ["translated", "skipped"]
    make(tmp_path, {"first/far.h": "#define FAR 321"})  # It hides the one that was read.
    assert statuses() == ["translated", "skipped"]
    assert "4321" in (tmp_path / "out" / "a.wgsl").read_text()
    assert statuses(1) == ["translated", "translated"]
    (tmp_path / "in" / "near.h").unlink()
    assert statuses(1) == ["failed", "skipped"]
