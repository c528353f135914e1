"""A launch for each of the realistic CUDA kernels, by its file in tests/data/cuda."""

import numpy as np

from hosts.cuda_host import launch
from referees import CHECKOUT
from referees.launch import Buffer, Local, Value

FOLDER = CHECKOUT / "tests" / "data" / "cuda"
RANDOM = np.random.default_rng(17)
ADAM = np.dtype("f4, f4, f4, i2, ?", align=True)


def reals(count, dtype="f4"):
    return Buffer(RANDOM.normal(size=count).astype(dtype))


def whole(count, low, high, dtype="i4"):
    return Buffer(RANDOM.integers(low, high, count).astype(dtype))


def rising(count, high):
    return Buffer(np.sort(whole(count, 0, high).data))


def zeros(count, dtype="f4"):
    return Buffer(np.zeros(count, dtype))


def ints(*numbers):
    return [Value(np.int32(number)) for number in numbers]


def close(*description):
    return launch(*description, tolerance=1e-4)


def bfloats(count):
    return Buffer((reals(count).data.view("u4") >> 16).astype("u2"))


# fmt: off
LAUNCHES = {
    "reductions": [
        close("reduce<float, 128>", 3, 128, zeros(3), reals(1000), *ints(1000)),
        close("dot", 2, 64, zeros(1), reals(800), reals(800), *ints(200)),
        launch("argmax", 2, (32, 3), zeros(5, "i4"), reals(350), *ints(5, 70)),
        launch("sum_doubles", 2, 64, zeros(2, "f8"), reals(128, "f8"), Local(512)),
        close("spmv", 2, 64, zeros(13), rising(14, 200), whole(200, 0, 30), reals(200), reals(30),
              *ints(13)),
        launch("histogram", 2, 96, zeros(256, "u4"), whole(1001, 0, 256, "u1"), *ints(1001)),
        launch("histogram_by_match", 2, 64, zeros(9, "u4"), whole(107, 0, 9), *ints(107)),
        launch("extremes", 2, 64, zeros(2, "i4"), zeros(1), whole(128, -9999, 9999)),
    ],
    "orders": [
        launch("scan_by_warps", 2, 96, whole(192, 0, 99)),
        launch("scan_by_tree", 2, 32, whole(128, -99, 99), Local(256)),
        launch("compact", 2, 96, zeros(192, "i4"), zeros(2, "i4"), whole(192, -9, 9)),
        launch("bitonic_sort", 2, 128, reals(256)),
        launch("warp_sort", 1, 64, whole(64, -(2**62), 2**62, "i8")),
        launch("radix_sort", 1, 128, whole(128, 0, 1024, "u2"), *ints(10)),
        launch("merge", 2, 16, zeros(128, "i4"), rising(50, 99), *ints(50), rising(77, 99),
               *ints(77)),
        launch("relax", 1, 64, zeros(64, "i4"), whole(400, 0, 64), *ints(200)),
    ],
    "learning": [
        close("softmax", 3, 64, zeros(300), reals(300), *ints(100)),
        close("layer_norm", 2, 96, zeros(250), reals(250), reals(50), reals(50), *ints(5, 50)),
        close("rms_norm", 2, 64, zeros(150), bfloats(150), *ints(75)),
        close("attention<8>", 3, 16, zeros(384), reals(384), reals(384), reals(384)),
        close("matmul", (3, 2), (8, 8), zeros(260), reals(247), reals(380), *ints(13, 20, 19)),
        close("gelu", 2, 64, reals(100), Value(np.uint64(100))),
        close("adam", 2, 32, reals(64), whole(128, 1, 4, "f4"), reals(64),
              Value(np.array((0.01, 0.9, 0.99, 3, True), ADAM))),
        launch("axpy_halves", 4, 64, reals(512, "f2"), zeros(256, "u2"), reals(512, "f2"),
               Value(np.float32(1.7))),
    ],
    "grids": [
        close("filters::blur_rows", (2, 3), 32, zeros(150), reals(150), *ints(50), Local(144)),
        launch("filters::sobel", (2, 2), (8, 8), zeros(156, "u1"), whole(624, 0, 99, "u1"),
               Value(np.int32([13, 12]))),
        close("heat", 1, (12, 12), reals(70), *ints(10, 7, 5)),
        close("laplacian", (2, 1, 2), (4, 5, 3), zeros(240), reals(240)),
        launch("transpose", (3, 2), (16, 4), zeros(1536, "i2"), whole(1536, -999, 999, "i2"),
               *ints(48, 32)),
        close("gravity", 2, 32, zeros(192), reals(256), *ints(64), Local(512)),
        launch("walk", 1, 100, zeros(1, "u4"), Value(np.uint64(2**40 + 5)), *ints(30)),
    ],
}
# fmt: on
