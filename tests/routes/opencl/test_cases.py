"""The modules in tests/data/cases hold what their comments say."""

import re

import pytest

import spirula
from referees import CHECKOUT, blocks, opencl, tools
from referees.launch import compare, on_words

CASES = CHECKOUT / "tests" / "data" / "cases"
MASK = 0xFFFFFFFF
WORDS = [(index * 2654435761 & MASK) >> index % 28 for index in range(64)]


def checksum(word):
    total = 7
    for byte in word.to_bytes(4, "little")[: word % 5]:
        total = (total * 16777619 & MASK) ^ byte
    return total


def shrink(word):
    word >>= 3
    return shrink(word) if word > 1000 else word


def search(word):
    for _row in range(3):
        for cell in range(4):
            before, word = word, (word * 1103515245 + 12345) & MASK
            if cell < 3 and word <= 400000000:
                return before
    return word


MODELS = {
    "hash_loop_lcssa": checksum,
    "hash_loop_lcssa_typed_pointers": checksum,
    "hint_with_trailing_instruction": shrink,
    "nested_loops_shared_exit": search,
}
# These state their own `input` and `expect` words.
REPORTS = [
    "nested_loops_one_exit",
    "odd_width_integers",
    "phi_repeated_predecessor",
    "switch_edges_round_trip",
]


def read(name):
    return (CASES / f"{name}.ll").read_text()


def translate(source):
    module = spirula.translate(source, to="opencl", check=True).data
    tools.spirv_val_opencl(module)
    return module


def stated_words(text, label):
    return [int(word) for word in re.search(rf"^; {label}: (.*)", text, re.MULTILINE)[1].split()]


@pytest.mark.parametrize("name", [*MODELS, *REPORTS])
def test_no_block_is_added(name):
    text = read(name)
    module = translate(text)
    assert not blocks.judge(text, module)
    if "typed_pointers" not in name:  # llvm-as forgets the pointee types.
        assert translate(tools.llvm_as(text)) == module


@pytest.mark.executes
@pytest.mark.parametrize("name", MODELS)
def test_results_match_the_model(name):
    assert opencl.run_words(translate(read(name)), WORDS) == list(map(MODELS[name], WORDS))


@pytest.mark.executes
@pytest.mark.parametrize("name", REPORTS)
def test_results_match_the_comment(name):
    text = read(name)
    words = opencl.run_words(translate(text), stated_words(text, "input"))
    assert words == stated_words(text, "expect")


@pytest.mark.executes
@pytest.mark.parametrize("clang", tools.CLANGS)
def test_compiled_hash_loop(clang):
    source = (CASES / "hash_loop_lcssa.cl").read_text()
    text = tools.clang(clang, source, ["-O2", "-cl-std=CL1.2"])
    module = translate(text)
    blocks.judge(text, module)
    compare(opencl.run(module, on_words(WORDS)), [list(map(checksum, WORDS))])


@pytest.mark.parametrize("clang", [14, 22])
def test_a_library_keeps_its_blocks_and_stays_loop_closed(clang):
    source, flags = (CASES / "hash_library.clcpp").read_text(), ["-O2", "-cl-std=CLC++"]
    text = tools.clang(clang, source, flags)
    module = translate(text)
    assert translate(tools.clang(clang, source, flags, bitcode=True)) == module
    assert not blocks.judge(text, module)
    (function,) = blocks.read_spirv(module).values()
    assert len(function.graph) == 3
    assert not function.escapes()
    assembly = tools.spirv_dis(module)
    assert "OpEntryPoint" not in assembly
    assert re.search(r'LinkageAttributes "_ZN4text4hash\w+" Export', assembly)
