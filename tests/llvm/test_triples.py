"""A row of the table of triples is all that the readers need to know of a machine."""

import pytest

from spirula import InvalidInput
from spirula.grammar.enums import StorageClass
from spirula.input.source import Source
from spirula.llvm.read.text.parser import read_text
from spirula.llvm.read.triples import MACHINES, Triple
from spirula.passes.from_llvm.builtin_calls.classify import PREFIXES, load

SPACES = {0: StorageClass.Generic, 1: StorageClass.CrossWorkgroup, 5: StorageClass.Function}


@pytest.fixture
def read(monkeypatch):
    monkeypatch.setitem(MACHINES, "other", Triple(32, SPACES, 5, ("llvm",)))
    template = 'target triple = "other-a-b"\ndefine void @f(ptr %p) {{\n{}\nret void\n}}'
    return lambda body: read_text(Source("f.ll", template.format(body).encode(), True))


def test_a_new_row_gives_spaces_width_and_builtins(read):
    module = read("%v = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %v")
    (function,) = module.functions
    assert function.parameters[0].type.space == StorageClass.Generic
    assert function.instructions()[0].type.space == StorageClass.Function
    assert (module.types.pointer_width, module.builtin_families) == (32, ("llvm",))


def test_messages_use_the_numbers_of_the_triple(read):
    with pytest.raises(InvalidInput, match=r"'ptr', not 'ptr addrspace\(5\)'"):
        read("store i32 0, ptr addrspace(5) %p")


def test_each_family_has_its_classifiers():
    named = {family for triple in MACHINES.values() for family in triple.builtin_families}
    assert named == {"llvm", *PREFIXES}
    for rows in PREFIXES.values():
        for _, classifiers in rows:
            assert all(callable(load(name)) for name in classifiers.split())
