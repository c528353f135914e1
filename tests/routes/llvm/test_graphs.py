"""Generated graphs and programs come back with their flow, and compute what their models do."""

import re

import pytest

from generators import arithmetic, graphs
from referees import CHECKOUT, blocks, graphs_on_drivers, opencl, tools
from referees.launch import on_words
from routes.llvm.support import SPELLINGS, assert_same_flow, back, run_onward, there
from snippets import kernel

# The words of the buffer that each random program has to itself.
ROOM = 2048


def batches(count, size):
    """Ranges of seeds, each with a spelling."""
    return [
        pytest.param(range(first, first + size), SPELLINGS[first // size % 3], id=str(first))
        for first in range(0, count, size)
    ]


def pytest_generate_tests(metafunc):
    is_long = metafunc.config.getoption("--long")
    if metafunc.function is test_graphs:
        metafunc.parametrize(
            ("seeds", "spelling"), batches(1000, 50) if is_long else batches(12, 12)
        )
    elif metafunc.function is test_random_arithmetic:
        metafunc.parametrize(("seeds", "spelling"), batches(2000, 20) if is_long else batches(4, 4))


@pytest.mark.executes
def test_graphs(seeds, spelling):
    programs = [
        graphs.generate(seed, irreducible=seed % 3 == 0, closed=seed % 2 == 0) for seed in seeds
    ]
    text = graphs.module(programs)
    module = there(text)
    blocks.judge(text, module)
    result = back(module, spelling)
    assert_same_flow(module, result.text)
    assert_same_flow(module, tools.llvm_dis(result.data))
    expected = graphs.results(programs)
    assert graphs_on_drivers.run_llvm(result.text, programs) == expected
    assert graphs_on_drivers.run(tools.llvm_spirv(result.data), programs) == expected


def in_one_kernel(programs):
    """PoCL takes longer to start a kernel than to compile one of these."""
    text = arithmetic.module(programs).replace("spir_kernel", "spir_func")
    body = [
        f"%part{at} = getelementptr i32, ptr addrspace(1) %data, i32 {at * ROOM}\n"
        f"call spir_func void @{program.name}(ptr addrspace(1) %part{at})"
        for at, program in enumerate(programs)
    ]
    return kernel("\n".join(body), text.partition("\n")[2])


@pytest.mark.executes
def test_random_arithmetic(seeds, spelling):
    programs = [arithmetic.Program(seed) for seed in seeds]
    result = back(there(in_one_kernel(programs)), spelling)
    given = [word for program in programs for word in (program.words + [0] * ROOM)[:ROOM]]
    words = run_onward(result, on_words(given, "main_kernel", group=1))[0].tolist()
    for at, program in enumerate(programs):
        assert not program.differences(words[at * ROOM :][: len(program.words)]), program.name


@pytest.mark.executes
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_phi_regains_an_entry_for_each_edge_of_a_switch(spelling):
    text = (CHECKOUT / "tests" / "data" / "cases" / "switch_edges_round_trip.ll").read_text()
    given, expected = (
        [int(word) for word in re.search(rf"; {key}: (.*)", text)[1].split()]
        for key in ("input", "expect")
    )
    module = there(text)
    result = back(module, spelling)
    assert_same_flow(module, result.text)
    assert opencl.run_words(there(result.data), given) == expected
    assert opencl.run_words(tools.llvm_spirv(result.data), given) == expected
