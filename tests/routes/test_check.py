"""`check` gives spirv-val's verdict, and says more."""

import csv
import json
import random
import subprocess
import sys

import pytest

import spirula
from generators import damage, shaders
from referees import CHECKOUT, tools
from referees.outcomes import Rejected
from snippets import kernel, shader

CASES = CHECKOUT / "tests" / "data" / "cases"


def complaint_of_spirv_val(module):
    try:
        tools.spirv_val(module)
    except Rejected as rejection:
        return str(rejection)
    return ""


def variants(seed):
    program = shaders.generate(seed)
    bare = damage.without_values(program.assembly)
    yield program.assembly
    yield damage.damage(program.assembly, seed)[0]
    yield damage.damage(program.kernel_assembly, -seed)[0]
    yield damage.damage(bare, seed, [damage.redirected])[0]
    yield damage.damage(bare, seed, [damage.redirected, *damage.HARMLESS])[0]


def test_verdicts_agree_with_spirv_val(long_run):
    verdicts = []
    for seed in range(1000 if long_run else 60):
        for assembly in variants(seed):
            module = tools.spirv_as(assembly)
            theirs, ours = complaint_of_spirv_val(module), spirula.check(module)
            assert bool(ours) == bool(theirs), (seed, theirs, list(map(str, ours)))
            assert all(fault.rule and fault.blocks and fault.help for fault in ours), seed
            verdicts.append(bool(ours))
    assert 0.3 < sum(verdicts) / len(verdicts) < 0.7


@pytest.mark.parametrize("corpus", ["kernel-spirv", "shader-spirv"])
def test_no_complaint_about_the_corpus(corpus, shared, long_run):
    folder = shared / "corpus" / corpus
    with (folder / "manifest.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows if long_run else random.Random(0).sample(rows, 45):
        module = tools.spirv_as((folder / row["path"]).read_text(), row["target_env"])
        assert not spirula.check(module), row["path"]
        assert spirula.repair(module).data == module


TWO_FAULTS = shader("""
    OpSelectionMerge %end None
    OpBranchConditional %yes %inner %end
    %inner = OpLabel
    OpSelectionMerge %end None
    OpBranchConditional %yes %arm %end
    %arm = OpLabel
    OpBranch %end
    %end = OpLabel
    OpBranch %spin
    %spin = OpLabel
    OpBranchConditional %yes %spin %last
    %last = OpLabel
""")


def test_all_faults_are_reported_in_the_users_terms():
    faults = {fault.rule: fault for fault in spirula.check(TWO_FAULTS)}
    shared = faults["shared-merge"]
    assert shared.message == "%end is the merge block of both %entry and %inner"
    assert "main" in shared.function
    assert "OpBranchConditional %yes %arm %end" in shared.excerpt
    assert "the edge %spin -> %spin" in faults["back-edge"].message
    assert "OpLoopMerge in %spin" in faults["back-edge"].help


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        (
            """OpBranch %loop
            %loop = OpLabel OpLoopMerge %inside %loop None OpBranch %inside
            %inside = OpLabel OpBranchConditional %yes %loop %after
            %after = OpLabel""",
            "merge-dominance",
        ),
        (
            """OpBranch %live
            %dead = OpLabel OpLoopMerge %after %live None OpBranch %after
            %after = OpLabel OpUnreachable
            %live = OpLabel""",
            "continue-target",
        ),
    ],
)
def test_rare_faults(body, rule):
    module = tools.spirv_as(shader(body))
    assert complaint_of_spirv_val(module)
    assert [fault.rule for fault in spirula.check(module)] == [rule]


@pytest.mark.parametrize("depth", [1023, 1024])
def test_the_nesting_limit(depth):
    opening = "OpSelectionMerge %m{0} None\nOpBranchConditional %yes %a{0} %m{0}\n%a{0} = OpLabel\n"
    body = "".join(map(opening.format, range(depth)))
    body += "".join(
        f"OpBranch %m{level}\n%m{level} = OpLabel\n" for level in reversed(range(depth))
    )
    module = tools.spirv_as(shader(body))
    assert [fault.rule for fault in spirula.check(module)] == ["nesting"] * (depth > 1023)


def test_values_that_leave_a_loop_unclosed():
    closed = CASES / "hash_loop_lcssa.ll"
    assert not spirula.check(closed, lcssa=True)
    assert not spirula.check(spirula.translate(closed).data, lcssa=True)
    unclosed = kernel("""br label %again
        again: %c = load i32, ptr addrspace(1) %data
               %more = icmp eq i32 %c, 0
               br i1 %more, label %again, label %done
        done:  store i32 %c, ptr addrspace(1) %data""")
    assert not spirula.check(unclosed)
    for source in (unclosed, spirula.translate(unclosed).data):
        (fault,) = spirula.check(source, lcssa=True)
        assert fault.message == "%c is defined in the loop %again and used outside it, in %done"


def test_translate_hands_on_no_fault():
    with pytest.raises(spirula.InvalidInput, match=r"(?s)shared-merge.*spirula repair"):
        spirula.translate(TWO_FAULTS)


def test_the_command(tmp_path):
    def check(*words):
        line = [sys.executable, "-m", "spirula", "check", *map(str, words)]
        return subprocess.run(line, capture_output=True, text=True)

    good, bad, absent = CASES / "phi_rotation.spvasm", tmp_path / "bad.spvasm", tmp_path / "absent"
    bad.write_text(TWO_FAULTS)
    assert (check(good).returncode, check(good).stderr) == (0, "")
    done = check(absent, bad, good)
    assert done.returncode == 1
    assert "No such file" in done.stderr
    assert "[shared-merge]" in done.stderr
    files = json.loads(check("--format=json", good, bad).stdout)["files"]
    assert [bool(file["faults"]) for file in files] == [False, True]
    assert ["%inner", "%entry", "%end"] in [fault["blocks"] for fault in files[1]["faults"]]
    assert "not a whole spirv-val" in " ".join(check("--help").stdout.split())
