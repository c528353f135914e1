"""The builtins of extensions that ordinary arithmetic stands in for, run on lavapipe."""

import numpy as np
import pytest

from hosts.kernel_host import run_words
from snippets import kernel

pytestmark = pytest.mark.executes
E2M1 = [0, 0.5, 1, 1.5, 2, 3, 4, 6]


def converted(name, result, source, words, *more):
    """The words of the result. Halves are floats in memory."""
    given, kept = (type.replace("half", "float") for type in (source, result))
    lines = [f"%given = load {given}, ptr addrspace(1) %data, align 4"]
    lines.append(f"%x = {'bitcast' if given == source else 'fptrunc'} {given} %given to {source}")
    lines.append(f"%y = call {result} @{name}({', '.join([f'{source} %x', *more])})")
    lines.append(f"%kept = {'bitcast' if kept == result else 'fpext'} {result} %y to {kept}")
    lines.append(f"store {kept} %kept, ptr addrspace(1) %data, align 4")
    types = ", ".join([source, *[each.split()[0] for each in more]])
    text = kernel("\n".join(lines), f"declare {result} @{name}({types})")
    return np.uint32(run_words(text, [*words, *[0] * 8][:8], "vulkan", group=1))


def bits(*floats):
    return np.float32(floats).view("u4").tolist()


def test_eight_floats_in_a_word():
    name = "__builtin_spirv_ConvertE2M1ToFP16EXT"
    assert converted(name, "<8 x half>", "i32", [0xF6543210]).view("f4").tolist() == [*E2M1[:7], -6]
    name = "__builtin_spirv_ConvertFP16ToE2M1EXT"
    words = bits(0.25, 0.75, 1.2, 1.25, 2.5, 3.5, 100, -np.inf)
    assert converted(name, "i32", "<8 x half>", words)[0] == 0xF7642220


@pytest.mark.parametrize(("clamp", "codes"), [("", 0xFF7F7E38), ("Clamp", 0xFE7E7E38)])
def test_a_byte_that_overflows(clamp, codes):
    name = f"__builtin_spirv_{clamp}ConvertFP16ToE4M3{'INTEL' if clamp else 'EXT'}"
    assert converted(name, "<4 x i8>", "<4 x half>", bits(1, 460, 480, -np.inf))[0] == codes


def test_nibbles():
    name = "__builtin_spirv_ClampConvertFP16ToInt4INTEL"
    words = bits(1.9, -1.9, 7, 100, -100, 0, 3, -8)
    assert converted(name, "i32", "<8 x half>", words)[0] == 0x830877F1


@pytest.mark.parametrize("name", ["StochasticRoundFP16ToE2M1", "ClampStochasticRoundFP16ToInt4"])
def test_stochastic_rounding_picks_either_neighbour(name):
    word = converted(f"__builtin_spirv_{name}INTEL", "i32", "<8 x half>", bits(*[2.5] * 8), "i32 1")
    assert set(f"{word[0]:08x}") == ({"4", "5"} if "E2M1" in name else {"2", "3"})


def test_sigmoid():
    given = np.float32([0, 2, -12, -200])
    found = converted("__spirv_FSigmoidINTEL", "<4 x float>", "<4 x float>", bits(*given))
    assert np.allclose(found.view("f4")[:4], 1 / (1 + np.exp(-np.float64(given))), 1e-6, 1e-40)
