"""Generated graphs keep their blocks, hints and loop-closed form, and compute what a model does."""

from collections import Counter

import pytest

import spirula
from generators import graphs
from referees import blocks, flow, graphs_on_drivers, tools

BATCH = 50


def batch(number):
    seeds = range(number * BATCH, (number + 1) * BATCH)
    return [
        graphs.generate(seed, irreducible=seed % 3 == 0, closed=seed % 2 == 0) for seed in seeds
    ]


def pytest_generate_tests(metafunc):
    if "number" in metafunc.fixturenames:
        count = 2000 if metafunc.config.getoption("--long") else 200
        metafunc.parametrize("number", range(count // BATCH))


def test_blocks_are_kept(number):
    text = graphs.module(batch(number))
    result = spirula.translate(text, to="opencl", check=True)
    tools.spirv_val_opencl(result.data)
    added = blocks.judge(text, result.data)
    assert len(result.notes) >= added.total()
    assert spirula.translate(tools.llvm_as(text), to="opencl", check=True).data == result.data


@pytest.mark.executes
def test_results_match_the_model(number):
    programs = batch(number)
    words = graphs_on_drivers.run(
        spirula.translate(graphs.module(programs), check=True).data, programs
    )
    wrong = {
        programs[index // graphs.LANES].name
        for index, (got, wanted) in enumerate(zip(words, graphs.results(programs), strict=True))
        if got != wanted
    }
    assert not wrong


def test_llvm_agrees_on_which_programs_are_loop_closed():
    # LLVM also makes phis for uses in dead code, which its own definition does not ask for.
    text = graphs.module([each for each in batch(0) if flow.live(each.graph) == set(each.graph)])
    closing = tools.run([tools.program("llvm22", "opt"), "-passes=lcssa", "-S"], text).decode()
    after = blocks.read_llvm(closing)
    for name, before in blocks.read_llvm(text).items():
        assert bool(before.escapes()) == (before.homes != after[name].homes), name
        assert not after[name].escapes()


def test_the_generator_makes_every_promised_shape():
    programs = [program for number in range(4) for program in batch(number)]
    text = graphs.module(programs)
    functions, seen = blocks.read_llvm(text), Counter()
    for seed, program in enumerate(programs):
        function, graph = functions[program.name], program.graph
        latches, loops = flow.latches(graph), flow.loops(graph)
        assert not (seed % 2 == 0 and function.escapes())
        seen += blocks.blocks_needed(function)
        seen["open"] += bool(function.escapes())
        seen["irreducible"] += bool(flow.irreducible_blocks(graph))
        seen["dead"] += len(flow.live(graph)) < len(graph)
        for header in function.hints:
            seen["latches"] += len(latches[header]) > 1
            for outer in function.hints.keys() - {header}:
                common = flow.exits(graph, loops[header]) & flow.exits(graph, loops[outer])
                seen["nest_sharing_an_exit"] += header in loops[outer] and bool(common)
        for block in program.blocks.values():
            sources = [set(incoming.values()) for phi, incoming in block.phis.items()]
            seen["phi_of_phi"] += sum(bool(each & block.phis.keys()) for each in sources) > 1
            repeats = len(set(block.successors)) < len(block.successors)
            seen[f"repeating_{block.terminator}"] += repeats
    wanted = "switch endless shared_exit open irreducible dead latches nest_sharing_an_exit"
    wanted += " phi_of_phi repeating_switch repeating_branch"
    assert {shape: seen[shape] for shape in wanted.split() if seen[shape] < 10} == {}


@pytest.mark.executes
def test_a_graph_that_crashes_pocl_is_right_on_lli():
    programs = [graphs.generate(464, closed=True), graphs.generate(3, irreducible=True)]
    module = spirula.translate(graphs.module(programs), check=True).data
    assert graphs_on_drivers.run_on_lli(module, programs) == graphs.results(programs)
