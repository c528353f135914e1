"""Run mandelbrot.cl on any GPU, and print its picture.

Needs `pip install "spirula[run,clang]"`.
"""

from pathlib import Path

import numpy as np

import spirula

program = spirula.Program(Path(__file__).with_name("mandelbrot.cl"))
pixels = np.zeros((40, 48, 4), np.uint8)
program["mandelbrot"](pixels, (-2.125, -1.25), 1 / 16, 16, global_size=(48, 40))
for row in pixels[::2, :, 0]:
    print("".join(" .:-=+*#"[shade // 32] for shade in row))
