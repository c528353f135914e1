"""A small seeded run of the fuzzer, and proof that it would see each kind of fault."""

import os
import signal

import pytest

import spirula
from fuzzing import campaign, inputs
from fuzzing.mutate_bitcode import Bitcode
from referees import tools
from robustness import capped
from snippets import kernel, shader


@pytest.fixture(scope="module")
def folder(tmp_path_factory, long_run):
    folder = tmp_path_factory.mktemp("inputs")
    inputs.build(folder, every=1 if long_run else 7 if capped.IS_COMPILED else 14)
    return folder


@pytest.mark.parametrize("reader", inputs.READERS)
def test_mutants(reader, folder, long_run):
    count = 200_000 if long_run else 2000 if capped.IS_COMPILED else 200
    run = campaign.Campaign(folder, reader)
    run.run(range(count))
    assert run.tally.faults() == {}
    assert run.tally.judged > count // 20
    assert run.tally.accepted_share >= (0.98 if long_run else 0.95), run.tally.groups


def test_the_validators_tell_right_from_wrong():
    text = shader("")
    module = spirula.translate(text).data
    wrong = text.replace("OpCapability Shader", "")
    for form, good, bad in [
        ("spv", module, tools.spirv_as(wrong)),
        ("spvasm", text.encode(), wrong.encode()),
        ("llvm", kernel("").encode(), kernel("%x = add i32 %x, 1").encode()),
        ("llvm", tools.llvm_as(kernel("")), tools.llvm_as(kernel(""))[:200]),
        ("wgsl", b"fn f() {}", b"fn f() { g(); }"),
    ]:
        assert [said is None for said in campaign.complaints(form, [good, bad])] == [True, False]


@pytest.mark.parametrize(
    ("number", "outcome"), [(signal.SIGSEGV, "segfault"), (signal.SIGPROF, "hang")]
)
def test_a_death_is_told_by_its_signal(number, outcome, folder, monkeypatch):
    worker = campaign.translator()
    worker.call("case", str(folder), "spv", 1)
    receive = worker._receive

    def after_a_signal(timeout):
        monkeypatch.undo()
        os.kill(worker.process.pid, number)
        os.kill(worker.process.pid, signal.SIGCONT)
        return receive(timeout)

    os.kill(worker.process.pid, signal.SIGSTOP)
    monkeypatch.setattr(worker, "_receive", after_a_signal)
    run = campaign.Campaign(folder, "spv")
    run.run(range(1, 2))
    assert [kind for kind, _ in run.tally.faults()] == [outcome]


def test_bitcode_that_is_taken_apart_and_put_together_means_the_same():
    bitcode = tools.clang(22, "kernel void k(global int *p) { *p = 1; }", ["-g"], bitcode=True)
    module = Bitcode(bitcode)
    assert tools.llvm_dis(module.rewritten({}, set(module.chains))) == tools.llvm_dis(bitcode)
