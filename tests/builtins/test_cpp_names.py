"""The symbols are clang's, for the declarations that they are expected to give."""

import pytest

from spirula.builtins.cpp_names import source_name

NAMES = {
    "plain": "plain",
    "_Z5scalePfPKfi": "scale(float*, const float*, int)",
    "_Z7größePf": "größe(float*)",
    "_ZL4tapsv": "taps",
    "_ZN12_GLOBAL__N_11kEPjS0_": "k(unsigned int*, unsigned int*)",
    "_ZN1a1b1kENS0_1SEPS1_": "a::b::k(a::b::S, a::b::S*)",
    "_Z6reduceIfLi256EEvPT_PKS0_y": "reduce<float, 256>(float*, const float*, unsigned long long)",
    "_Z1kILb1ELin2EL4Mode1EEvv": "k<true, -2, (Mode)1>",
    "_Z1kI3VecIS0_IhELi2EEEvT_": "k<Vec<Vec<unsigned char>, 2>>(Vec<Vec<unsigned char>, 2>)",
    "_Z1kIJifEEvv": "k<int, float>",
    "_ZZ1kPfE4tile": "tile",
    "_Z1kPFvvE": "k",
}


@pytest.mark.parametrize("symbol", NAMES)
def test_name(symbol):
    name, types = source_name(symbol)
    assert name + (f"({', '.join(types)})" if types else "") == NAMES[symbol]


def test_a_broken_or_endless_symbol_keeps_its_name():
    doubling = "_Z1kI1AIiE" + "".join(f"S0_IS{n}_S{n}_E" for n in "123456789ABCDEFGHIJKLMNOP")
    for symbol in ["_Z", "_Z9k", "_ZN1a", "_Z1kIS5_E", "_Z1kI" + "P" * 999, doubling + "Evv"]:
        assert source_name(symbol) == (symbol, [])
    for symbol in NAMES:
        assert all(source_name(symbol[:end])[0] for end in range(1, len(symbol)))
