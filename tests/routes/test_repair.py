"""`repair` gives valid modules that compute the same, and touches nothing else."""

import subprocess
import sys
from collections import Counter

import pytest

import spirula
from generators import damage, graphs, shaders
from referees import CHECKOUT, blocks, graphs_on_drivers, opencl, tools, vulkan, webgpu
from referees.launch import compare, on_words
from referees.outcomes import Crashed, Rejected
from snippets import shader

CASES = CHECKOUT / "tests" / "data" / "cases"
MERGES = ("OpSelectionMerge", "OpLoopMerge")


def repaired(module, **options):
    result = spirula.repair(module, **options)
    tools.spirv_val(result.data)
    return result


def messages(result):
    return [change.message for change in result.warnings]


def is_structured_anew(result):
    return any("anew" in message for message in messages(result))


def computation(module):
    """Each block's instructions, by result or else by opcode, without its merge."""
    found = set()
    for block in tools.spirv_dis(module, ["--raw-id", "--no-indent"]).split("= OpLabel")[1:]:
        lines = [line for line in block.splitlines() if "Op" in line and "Merge" not in line]
        found.add(tuple(line.split()[0] for line in lines if "End" not in line))
    return found


def run_shader(result, words):
    """lavapipe misruns some of the generator's shapes, though none that the structurizer makes."""
    if is_structured_anew(result):
        return vulkan.run_words(result.data, words)
    source = spirula.translate(result.data, to="wgsl").text
    return webgpu.run_words_on_swiftshader("dawn", source, words)


@pytest.mark.executes
def test_damaged_shaders_compute_what_they_did(long_run):
    outcomes = Counter()
    for seed in range(1500 if long_run else 40):
        program = shaders.generate(seed)
        assembly, kinds = damage.damage(program.assembly, seed)
        result = repaired(tools.spirv_as(assembly))
        assert run_shader(result, program.words) == program.expected, (seed, kinds)
        outcomes[len(kinds), is_structured_anew(result)] += 1
    assert outcomes[1, True] < 0.1 * outcomes[1, False]


def test_only_declarations_change_where_that_is_enough(long_run):
    kinds = [damage.wrong_continue, damage.swapped_operands, damage.misplaced]
    for seed in range(500 if long_run else 30):
        module = tools.spirv_as(damage.damage(shaders.generate(seed).assembly, seed, kinds)[0])
        result = repaired(module)
        assert is_structured_anew(result) or computation(module) <= computation(result.data), seed
        assert bool(result.warnings) == (result.data != module)


@pytest.mark.executes
def test_an_irreducible_shader_with_no_merges():
    program = shaders.generate(0)
    head = program.assembly[: program.assembly.index("%v_word = ")]
    head = head.replace("%zero = ", "%limit = OpConstant %uint 1000\n%zero = ")
    module = tools.spirv_as(f"""{head}
        %x = OpLoad %uint %slot
        %low = OpUMod %uint %x %cells
        %even = OpIEqual %bool %low %zero
        OpBranchConditional %even %divide %add
        %divide = OpLabel
        %a = OpPhi %uint %x %b0 %sum %add
        %quotient = OpUDiv %uint %a %cells
        %small = OpULessThan %bool %quotient %limit
        OpBranchConditional %small %done %add
        %add = OpLabel
        %b = OpPhi %uint %x %b0 %quotient %divide
        %sum = OpIAdd %uint %b %id
        OpBranch %divide
        %done = OpLabel
        OpStore %slot %a
        OpReturn
        OpFunctionEnd""")
    cells = len(program.words) // shaders.INVOCATIONS
    expected = list(program.words)
    for invocation in range(shaders.INVOCATIONS):
        word = expected[invocation * cells]
        word += invocation if word % cells else 0
        while word // cells >= 1000:
            word = word // cells + invocation
        expected[invocation * cells] = word
    assert vulkan.run_words(repaired(module).data, program.words) == expected


def test_nested_selections_that_share_a_merge_get_one_new_block():
    result = repaired(
        shader("""
        OpSelectionMerge %end None
        OpBranchConditional %yes %inner %end
        %inner = OpLabel
        OpSelectionMerge %end None
        OpBranchConditional %yes %left %right
        %left = OpLabel
        OpBranch %end
        %right = OpLabel
        OpBranch %end
        %end = OpLabel
        %which = OpPhi %bool %yes %entry %yes %left %yes %right""")
    )
    (change,) = messages(result)
    assert change.startswith("changed OpSelectionMerge %end to")
    assert result.text.count("OpLabel") <= 6


def test_all_but_the_fault_passes_through():
    source = """#version 450
        layout(binding = 0) buffer B { uint x; };
        uint sound(uint n) { while (n > 9) n /= 3; return n; }
        void main() { if (x > 1) { x = sound(x); } else { x = 7; } x++; }"""
    module = tools.glslang(source, flags=["-gVS"])
    text = tools.spirv_dis(module, ["--raw-id"])
    (merge,) = (line for line in text.splitlines() if "OpSelectionMerge" in line)

    def with_unknown_instruction(text):
        text = text.replace("OpReturn\n", "!0x0002FFF0 !7\nOpReturn\n")
        return tools.spirv_as(text, "spv1.0", ["--preserve-numeric-ids"])

    result = spirula.repair(with_unknown_instruction(text.replace(merge, "")))
    assert len(result.warnings) == 1
    assert result.data == with_unknown_instruction(text)


def test_a_value_that_cannot_be_known_is_refused():
    body = "OpBranch %a\n%dead = OpLabel\nOpBranch %a\n%a = OpLabel\n%x = OpPhi %bool %yes %dead"
    with pytest.raises(spirula.InvalidInput, match="phi-predecessors"):
        spirula.repair(shader(body))


def llvm_spirv(text):
    command = [tools.program("pocl", "llvm-spirv-19"), "--spirv-max-version=1.4", "-o", "-", "-"]
    return tools.run(command, tools.llvm_as(text, 19))


def is_valid(module):
    try:
        tools.spirv_val(module)
    except Rejected:
        return False
    return True


@pytest.mark.executes
def test_llvm_spirvs_shared_merge():
    source = CASES / "nested_loops_shared_exit.ll"
    module = llvm_spirv(source.read_text())
    assert not is_valid(module)
    result = repaired(module)
    assert result.text.count("OpLoopMerge") == 2
    launch = on_words([7919 * index for index in range(64)])
    compare(opencl.run(result.data, launch), opencl.run(spirula.translate(source).data, launch))


@pytest.mark.executes
def test_llvm_spirvs_invalid_graphs(long_run):
    repairs = 0
    for seed in range(600 if long_run else 20):
        programs = [graphs.generate(seed, irreducible=seed % 3 == 0)]
        try:
            module = llvm_spirv(graphs.module(programs))
        except (Rejected, Crashed):
            continue
        if not is_valid(module):
            words = graphs_on_drivers.run(repaired(module).data, programs)
            assert words == graphs.results(programs), seed
            repairs += 1
    assert repairs >= 5


@pytest.mark.executes
def test_closing_the_loops_of_kernels(long_run):
    programs = [
        graphs.generate(seed, irreducible=seed % 3 == 0) for seed in range(400 if long_run else 40)
    ]
    module = spirula.translate(graphs.module(programs), check=True).data
    closed = repaired(module, lcssa=True).data
    before, after = blocks.read_spirv(module), blocks.read_spirv(closed)
    assert any(function.escapes() for function in before.values())
    for name, function in after.items():
        assert not function.escapes()
        assert function.graph == before[name].graph
    words = graphs_on_drivers.run(closed, programs)
    assert words == graphs.results(programs)


@pytest.mark.executes
def test_closing_the_loops_of_shaders(long_run):
    closed = 0
    for seed in range(400 if long_run else 30):
        program = shaders.generate(seed)
        result = repaired(tools.spirv_as(program.assembly), lcssa=True)
        if result.warnings:
            assert run_shader(result, program.words) == program.expected, seed
            closed += 1
    assert closed >= 3


def test_the_command(tmp_path):
    def repair(source, output):
        line = [sys.executable, "-m", "spirula", "repair", source, "-o", tmp_path / output]
        done = subprocess.run(line, capture_output=True, text=True, check=True)
        return done.stderr, (tmp_path / output).read_bytes()

    valid = CASES / "phi_rotation.spvasm"
    assert repair(valid, "same.spvasm") == ("", valid.read_bytes())
    (tmp_path / "bad.spvasm").write_text(damage.damage(valid.read_text(), 0, [damage.missing])[0])
    said, module = repair(tmp_path / "bad.spvasm", "repaired.spv")
    assert "added OpLoopMerge" in said
    tools.spirv_val(module)


NESTED = """#version 450
    layout(binding = 0) buffer B { uint x; uint y[]; };
    uint choices(uint n) {
        if (n > 3) { if (n > 9) return 1; n++; } else n += 2;
        if (n == 5) n = 7;
        switch (n) { case 0: x++; case 1: x += 2; break; case 2: if (x > 1) break; default: x--; }
        return n;
    }
    void main() {
        for (uint i = 0; i < x; i++) {
            if (y[i] == 0) continue;
            if (y[i] == 1) { x++; break; }
            do { if (y[i] > 7 && x < 3) x += 2; else if (x > 2) y[i] = 2; } while (choices(x) > 9);
        }
    }"""


def without_merges(text):
    lines = text.splitlines()
    return "\n".join(line for line in lines if not line.strip().startswith(MERGES))


@pytest.mark.parametrize("flags", [[], ["-gVS"]])
def test_glslangs_merges_all_come_back(flags):
    text = tools.spirv_dis(tools.glslang(NESTED, flags=flags), ["--raw-id"])
    whole, stripped = (
        tools.spirv_as(each, "spv1.0", ["--preserve-numeric-ids"])
        for each in (text, without_merges(text))
    )
    assert stripped != whole
    assert repaired(stripped).data == whole


@pytest.mark.parametrize(
    "rest",
    [
        # A shared merge, which gets a block in front of it, and then an irreducible cycle.
        "OpSelectionMerge %end None\nOpBranchConditional %yes %left %right\n"
        "%left = OpLabel\nOpBranch %end\n%right = OpLabel\nOpBranch %end",
        "OpBranchConditional %yes %left %right\n%left = OpLabel\n"
        "OpBranchConditional %yes %right %end\n%right = OpLabel\n"
        "OpBranchConditional %yes %left %end",
    ],
)
def test_a_phi_keeps_its_decorations(rest):
    text = shader(
        f"""OpSelectionMerge %end None
        OpBranchConditional %yes %inner %end
        %inner = OpLabel
        {rest}
        %end = OpLabel
        %index = OpPhi %uint %one %entry %two %left %one %right
        %sum = OpIAdd %uint %index %one""",
        "%one = OpConstant %uint 1\n%two = OpConstant %uint 2",
    )
    decorations = "OpDecorate %index NonUniform\nOpDecorate %index RelaxedPrecision\n"
    text = "OpCapability ShaderNonUniform\n" + text.replace("%void =", decorations + "%void =")
    after = tools.spirv_dis(repaired(tools.spirv_as(text, "spv1.5")).data, ["--raw-id"])
    (index,) = (line.split()[4] for line in after.splitlines() if "OpIAdd" in line)
    assert f"OpDecorate {index} NonUniform" in after
    assert f"OpDecorate {index} RelaxedPrecision" in after
