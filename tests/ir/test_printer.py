"""The text of a whole module, in both body shapes."""

import pytest

from ir import modules
from ir.test_clone import assert_twins
from spirula.grammar import op
from spirula.ir.clone import clone
from spirula.ir.module_printer import print_module
from spirula.ir.values import Inst

GLOBALS = """\
$1 = struct [BufferBlock] {
  words: runtimearray<u32, ArrayStride 4> [Offset 0]
}

%table: ptr<Uniform, $1> = Variable Uniform [DescriptorSet 0, Binding 2]

"""
GRAPH = """\
function %twice(%value: u32) -> u32 [DontInline] {
^1:
  %1: u32 = IAdd %value, %value
  ret %1
}

entry GLCompute 'main' [LocalSize 1 1 1]
function %main() -> void {
^entry:
  %total: ptr<Function, u32> = Variable Function
  br ^head
^head:
  %count: u32 = Phi 0 from ^entry, %next from ^again
  loop_merge ^done, continue ^again [Unroll]
  br ^body
^body:
  %odd: bool = IEqual %count, 1
  selection_merge ^join
  switch %count, default: ^join, 1: ^then
^then:
  %2: u32 = FunctionCall %twice, %count
  br ^join
^join:
  %chosen: u32 = Phi %2 from ^then, 1 from ^body
  Store %total, %chosen, Volatile|Aligned 4
  br ^again
^again:
  %next: u32 = IAdd %count, 1
  br %odd, ^done, ^head
^done:
  ret
}
"""
TREE = """\
function %twice(%value: u32) -> u32 [DontInline] {
  %1: u32 = IAdd %value, %value
  ret %1
}

entry GLCompute 'main' [LocalSize 1 1 1]
function %main() -> void {
  %total: ptr<Function, u32> = Variable Function
  %count: ptr<Function, u32> = Variable Function
  %chosen: ptr<Function, u32> = Variable Function
  Store %count, 0
  loop [Unroll] {
    %2: u32 = Load %count
    %odd: bool = IEqual %2, 1
    switch %2 {
      case 1 {
        %3: u32 = FunctionCall %twice, %2
        Store %chosen, %3
        exit_switch
      }
      case default {
        Store %chosen, 1
        exit_switch
      }
    }
    %4: u32 = Load %chosen
    Store %total, %4, Volatile|Aligned 4
    continue
    continuing {
      %next: u32 = IAdd %2, 1
      Store %count, %next
      break_if %odd
    }
  }
  ret
}
"""


@pytest.mark.parametrize(("make", "expected"), [(modules.graph, GRAPH), (modules.tree, TREE)])
def test_the_text_and_that_it_changes_nothing(make, expected):
    module = make()
    before = clone(module)
    assert print_module(module) == GLOBALS + expected
    assert_twins(before, module)


def test_what_stands_in_no_list_is_declared():
    before = "@g = addrspace(1) global [2 x [1 x i8]] [[1 x i8] [i8 1], [1 x i8] [i8 2]]"
    body = "%sum = add nsw i64 ptrtoint (ptr addrspace(1) @g to i64), 1"
    lines = print_module(modules.llvm(body, before)).splitlines()
    assert lines[:2] == [
        "%1: array<array<u8, 1>, 2> = ConstantComposite {1}, {2}",
        "%2: u64 = SpecConstantOp %g, ConvertPtrToU",
    ]
    assert "  %sum: u64 = IAdd %2, 1 [NoSignedWrap]" in lines


def test_a_broken_module_shows_its_faults():
    m = modules.Named(modules.graph())
    m.next.forward = m.count
    m.odd.name = "count"
    m.chosen.sources.pop()
    m.done.body.append(Inst(op.Store, m.module.types.void, []))
    lines = [line.strip() for line in print_module(m.module).splitlines()]
    assert "%next: u32 = IAdd %count, 1 [replaced by %count]" in lines
    assert "%count'2: bool = IEqual %count, 1" in lines
    assert "%chosen: u32 = Phi %2 from ^then, 1" in lines
    assert "Store" in lines


def test_shared_parts_are_printed_once():
    m = modules.Named(modules.graph())
    value = m.next.args[1]
    for _ in range(40):
        value = m.module.constants.composite(m.module.types.struct([value.type] * 2), [value] * 2)
    m.done.body.append(Inst(op.CopyObject, value.type, [value]))
    assert len(print_module(m.module)) < 10_000
