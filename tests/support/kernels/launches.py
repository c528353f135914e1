"""The arguments and sizes with which each kernel is run. All inputs are seeded."""

import numpy as np

from referees.launch import Buffer, Image, Launch, Local, Sampler, Value

# The legacy generator is the one whose stream numpy promises never to change.
_random = np.random.RandomState(1)

NODE = np.dtype([("low", "f4"), ("high", "f4"), ("children", "i4", 2)])
SETTINGS = np.dtype([("step", "f4"), ("drag", "f4"), ("steps", "i4"), ("floor", "f4")])
PARTICLE = np.dtype(
    {
        "names": ["position", "velocity", "mass", "bounces", "age"],
        "formats": ["3f4", "3f4", "f4", "u1", "i2"],
        "offsets": [0, 16, 32, 36, 38],
        "itemsize": 48,
    }
)


def floats(shape, low=-1, high=1, kind="f4"):
    return _random.uniform(low, high, shape).astype(kind)


def integers(shape, low, high, kind="i4"):
    return _random.randint(low, high, shape, dtype=kind)


def octets(count):
    return integers(count, 0, 256, "u1")


def letters(shape, alphabet):
    return _random.choice(np.frombuffer(alphabet, "u1"), shape)


def zeros(shape, kind):
    return Buffer(np.zeros(shape, kind))


def value(kind, data):
    return Value(np.array(data, kind))


def _words():
    rows = letters((32, 16), b"spirulaSPIRxyz")
    rows[np.arange(32), np.arange(32) % 16] = 0
    return rows


def _particles():
    particles = np.zeros(32, PARTICLE)
    particles["position"], particles["velocity"] = floats((32, 3), 0, 2), floats((32, 3))
    particles["mass"], particles["age"] = floats(32, 1, 3), integers(32, 0, 50)
    return particles


def _interval_tree(leaves=32):
    nodes = np.zeros(2 * leaves - 1, NODE)
    for index, low in enumerate(np.sort(floats(leaves)), leaves - 1):
        nodes[index] = low, low + _random.uniform(0, 0.3), (-1, -1)
    for index in reversed(range(leaves - 1)):
        children = [2 * index + 1, 2 * index + 2]
        nodes[index] = nodes["low"][children].min(), nodes["high"][children].max(), children
    return nodes


# Each row: the entry, the global size, the local size, the arguments, the tolerance.
# fmt: off
_ROWS = [
    Launch("matrix_product", (24, 16), (8, 8), [
        Buffer(floats((13, 19))), Buffer(floats((19, 21))), zeros((13, 21), "f4"),
        value("i4", 13), value("i4", 19), value("i4", 21)], 1e-5),
    Launch("reduction", (128,), (32,), [
        Buffer(floats(1000)), zeros(4, "f4"), Local(32 * 4), value("u4", 1000)], 1e-5),
    Launch("scan", (96,), (32,), [Buffer(integers(96, -99, 99)), zeros(3, "i4")]),
    Launch("bitonic_sort", (128,), (64,), [Buffer(integers(128, -999, 999)), Local(64 * 4)]),
    Launch("radix_sort", (16,), (8,), [Buffer(integers((16, 24), 0, 1 << 16, "u2"))]),
    Launch("hash32", (32,), (16,), [
        Buffer(octets(496)), Buffer(np.arange(-1, 32).clip(0).cumsum().astype("u4")),
        zeros(32, "u4"), value("u4", 0xDEADBEEF)]),
    Launch("hash64", (32,), (16,), [
        Buffer(octets(32 * 32).view("u8")), zeros(32, "u8"), zeros(32, "u4"),
        value("u8", 0xFEDCBA9876543210), value("u4", 1009)]),
    Launch("checksum_table", (16,), (8,), [
        Buffer(octets(16 * 11)), zeros(16 * 5, "u1"), value("i4", 11)]),
    Launch("edit_distance", (32,), (8,), [
        Buffer(_words()), Buffer(np.frombuffer(b"Spirula\0", "u1")), zeros(32, "u1")]),
    Launch("tokenizer", (32,), (8,), [
        Buffer(letters((32, 40), b"0123456789abc xyz;")), zeros((32, 4), "i4"), value("i4", 40)]),
    Launch("particles", (32,), (16,), [
        Buffer(_particles()), value(SETTINGS, (0.05, 0.2, 20, -0.25))], 1e-4),
    Launch("tagged_unions", (32,), (16,), [
        Buffer(octets(32 * 7)), zeros(32, "f4"), zeros(32, "u4")], 1e-6),
    Launch("image_blur", (16, 8), (4, 4), [
        Image(floats((7, 13, 4))), Image(np.zeros((7, 13, 4), "f4"), writable=True)], 1e-5),
    Launch("volume_render", (8, 8), (4, 4), [
        Image(floats((6, 8, 8, 4), 0, 0.7)), Sampler(), Image(integers((2, 4, 4), 0, 256, "u4")),
        zeros((64, 4), "f4")], 1e-5),
    Launch("histogram", (128,), (32,), [
        Buffer(integers(700, -1200, 1200)), zeros(16, "u4"), zeros(3, "i4"), zeros(1, "u4"),
        value("u4", 700)]),
    Launch("hash_set", (128,), (64,), [
        Buffer(integers(128, 0, 150, "u4")), zeros(4, "u4"), zeros(1, "u4"), value("u4", 127)]),
    Launch("tree_traversal", (64,), (16,), [
        Buffer(_interval_tree()), Buffer(floats(64, -1.2, 1.4)), zeros((64, 2), "i4"),
        value("i4", 4)]),
    Launch("merge_runs", (16,), (8,), [
        Buffer(np.sort(integers((16, 9), -50, 50))), Buffer(np.sort(integers((16, 9), -50, 50))),
        zeros((16, 18), "i4"), value("i4", 9)]),
    Launch("linked_list", (16,), (8,), [Buffer(integers((16, 8), -20, 20))]),
    Launch("n_body", (48,), (16,), [
        Buffer(floats((48, 4), 0.1, 2)), zeros((48, 4), "f4"), Local(16 * 16),
        value("f4", 0.05)], 1e-4),
    Launch("stencil", (8, 6, 4), (4, 2, 2), [
        Buffer(floats((4, 6, 8))), zeros((4, 6, 8), "f4"), value("f4", 0.1)], 1e-5),
    Launch("mandelbrot", (24, 16), (8, 4), [
        zeros((16, 24), "u2"), value("f4", (-2.1, -1.05)), value("f4", 0.125), value("i4", 24)]),
    Launch("half_softmax", (16,), (8,), [
        Buffer(floats((16, 12), -3, 3, "f2")), zeros((16, 12), "f2"), value("i4", 12)], 1e-3),
    Launch("pixel_blend", (32,), (8,), [
        Buffer(octets(32 * 16)), Buffer(octets(32 * 16)), zeros(32, "i4"), value("u1", 40)]),
    # Small whole numbers keep every sum exact, so that the rounding to shorts is repeatable.
    Launch("fir_filter", (16,), (8,), [
        Buffer(integers(136, -9, 10).astype("f4")), zeros(128, "i2"),
        value("f4", (1, -2, 3, 4, -4, 3, 2, -1))]),
    Launch("generic_pointers", (32,), (16,), [Buffer(integers(32, 0, 999)), zeros(32, "i4")]),
    Launch("bytecode", (64,), (16,), [
        Buffer(octets(64 * 30)), zeros((64, 2), "u4"), value("i4", 30)]),
    Launch("series", (8,), (4,), [
        Buffer(np.array([0, 1, 2, 77, 2049, 65537, 92683, 150001], "u4")), zeros(8, "u4"),
        zeros(8, "u8")]),
    Launch("option_prices", (32,), (8,), [
        Buffer(floats((32, 2), 0.5, 2, "f8")), zeros((32, 4), "f8"), value("f8", 0.03)], 1e-11),
    Launch("fourier", (32,), (16,), [Buffer(floats((64, 2)))], 1e-4),
    Launch("compaction", (64,), (32,), [
        Buffer(integers(64, -99, 99)), zeros(64, "i4"), zeros((2, 2), "i4")]),
    Launch("dual_numbers", (16,), (8,), [Buffer(floats(16, -9, 9))], 1e-5),
]
# fmt: on

LAUNCHES = {launch.entry: launch for launch in _ROWS}
