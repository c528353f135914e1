"""The shipped WebGPU examples run as a user would run them, and paint what PoCL does."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from referees import CHECKOUT, Missing, opencl, tools, webgpu
from referees.launch import Buffer, Launch, Value

pytestmark = pytest.mark.executes

EXAMPLES = CHECKOUT / "examples"
# Chromium's own software adapter, and no traffic of its own.
FLAGS = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
]


def painted(width, height, pitch):
    values = [np.float32([-2.125, -1.25]), np.float32(pitch), np.int32(16)]
    arguments = [Buffer(np.zeros((height, width, 4), "u1")), *map(Value, values)]
    launch = Launch("mandelbrot", (width, height), (8, 8), arguments)
    return opencl.run((EXAMPLES / "mandelbrot.cl").read_text(), launch)[0]


def python(*arguments):
    variables = os.environ | webgpu.environment("wgpu") | {"WGPU_BACKEND_TYPE": "Vulkan"}
    variables["LD_PRELOAD"] = variables["SPIRULA_VULKAN_LOADER"]
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=variables, text=True, timeout=300)


def test_the_script_sets_what_a_kernel_requires():
    kernel = """kernel void k(global uint *p, local uint *t) {
        uint id = get_local_id(0);
        t[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        p[id] = 10 * t[5 - id] + get_work_dim();
    }"""
    script = f"""if True:
        import runpy
        globals().update(runpy.run_path({str(EXAMPLES / "run_webgpu.py")!r}))
        words = np.zeros(6, np.uint32)
        result = spirula.translate({tools.clang(22, kernel, ["-O2"])!r}, to="wgsl")
        run(device, result, (6,), (6,), words, 24)
        print(*words)"""
    assert python("-c", script).splitlines()[-1] == "51 41 31 21 11 1"


def test_the_script():
    printed = python(EXAMPLES / "run_webgpu.py")
    shades = painted(48, 40, 1 / 16)[::2, :, 0]
    assert printed.splitlines() == ["".join(" .:-=+*#"[n // 32] for n in row) for row in shades]


def test_the_page(tmp_path):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise Missing("chromium is not on the path")
    from playwright.sync_api import sync_playwright

    shutil.copy(EXAMPLES / "mandelbrot.html", tmp_path)
    command = [sys.executable, "-m", "spirula", "translate", EXAMPLES / "mandelbrot.ll"]
    command += ["-o", tmp_path / "mandelbrot.wgsl", "--reflect", tmp_path / "mandelbrot.json"]
    subprocess.run(command, check=True)

    def serve(route):
        file = tmp_path / route.request.url.rpartition("/")[2]
        return route.fulfill(path=file) if file.is_file() else route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program, args=FLAGS).new_page()
        page.route("**/*", serve)  # No request leaves the browser.
        page.goto("https://example.test/mandelbrot.html")
        status = page.locator("#status", has_not_text="Running")
        assert status.text_content(timeout=120_000) == "Done"
        red = page.evaluate(
            """() => document.querySelector("canvas").getContext("2d")
                .getImageData(0, 0, 384, 320).data.filter((_, at) => at % 4 == 0).join()"""
        )
    expected = painted(384, 320, 1 / 128)[..., 0].ravel()
    # Rounding may tip a pixel on the edge of a band into the next one.
    assert (np.array(red.split(","), int) != expected).mean() < 0.001
