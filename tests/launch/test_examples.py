"""The shipped WebGPU examples run as a user would run them, and paint what PoCL does."""

import os
import subprocess
import sys

import numpy as np
import pytest

from hosts import page_host, program_host
from referees import CHECKOUT, opencl
from referees.launch import Buffer, Launch, Value

pytestmark = pytest.mark.executes

EXAMPLES = CHECKOUT / "examples"


def painted(width, height, pitch):
    values = [np.float32([-2.125, -1.25]), np.float32(pitch), np.int32(16)]
    arguments = [Buffer(np.zeros((height, width, 4), "u1")), *map(Value, values)]
    launch = Launch("mandelbrot", (width, height), (8, 8), arguments)
    return opencl.run((EXAMPLES / "mandelbrot.cl").read_text(), launch)[0]


def python(*arguments):
    variables = os.environ | program_host.script_environment()
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=variables, text=True, timeout=300)


def test_the_script():
    printed = python(EXAMPLES / "run_webgpu.py")
    shades = painted(48, 40, 1 / 16)[::2, :, 0]
    assert printed.splitlines() == ["".join(" .:-=+*#"[n // 32] for n in row) for row in shades]


def test_the_page(page, tmp_path):
    module = tmp_path / "mandelbrot.js"
    python("-m", "spirula", "translate", EXAMPLES / "mandelbrot.cl", "-o", module)
    page.files |= {each.name: each.read_text() for each in (module, EXAMPLES / "mandelbrot.html")}
    page.open("mandelbrot.html")
    status = page.page.locator("#status", has_not_text="Running")
    assert status.text_content(timeout=120_000) == "Done"
    red = page.page.evaluate(
        """() => document.querySelector("canvas").getContext("2d")
            .getImageData(0, 0, 384, 320).data.filter((_, at) => at % 4 == 0).join()"""
    )
    expected = painted(384, 320, 1 / 128)[..., 0].ravel()
    # Rounding may tip a pixel on the edge of a band into the next one.
    assert (np.array(red.split(","), int) != expected).mean() < 0.001


def test_the_cuda_script():
    assert python(EXAMPLES / "run_cuda.py") == "It agrees with NumPy: True\n"


def test_the_cuda_page(page):
    page.files["softmax.js"] = page_host.module(EXAMPLES / "softmax.cu").script
    page.files["softmax.html"] = (EXAMPLES / "softmax.html").read_text()
    page.open("softmax.html")
    output = page.page.locator("output", has_not_text="being computed")
    powers = np.exp([1, 2, 3, 4])
    expected = [f"{each:.3f}" for each in powers / powers.sum()]
    assert output.text_content(timeout=120_000).split() == expected
