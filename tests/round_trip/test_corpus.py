"""The score on the corpus of Kernel SPIR-V."""

from corpora import score


def test_every_file_gives_ir_that_llvm_verifies():
    entries = score("kernel-spirv")
    assert len(entries) == 45
    assert [entry for entry in entries if entry.outcome != "valid"] == []
