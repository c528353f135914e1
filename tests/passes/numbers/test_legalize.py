"""Integers of any width, vectors of any length and empty arrays keep their meaning."""

import numpy as np
import pytest

import spirula
from generators import arithmetic
from referees import opencl, tools
from referees.launch import on_words
from snippets import kernel, run, valid

BATCH = 20


@pytest.mark.executes
def test_random_arithmetic(long_run):
    # LLVM's SLP vectorizer (19 and 22) miscompiles seed 98, which is right with that pass off.
    options = ["-cl-opt-disable"] if long_run else []
    for first in range(0, 2000 if long_run else 20, BATCH):
        programs = [arithmetic.Program(seed) for seed in range(first, first + BATCH)]
        module = valid(arithmetic.module(programs)).data
        assert "OpExtension" not in tools.spirv_dis(module)
        launches = [on_words(program.words, program.name, group=1) for program in programs]
        answers = opencl.run_all(module, launches, options)
        for program, (words,) in zip(programs, answers, strict=True):
            assert not program.differences(words.tolist()), program.name


def words_of(number, count):
    return [number >> 32 * at & 0xFFFFFFFF for at in range(count)]


@pytest.mark.executes
@pytest.mark.parametrize(
    ("number", "rounded"),
    [
        (0, 0.0),
        (-5, -5.0),
        ((1 << 100) + (1 << 76), 2.0**100),  # A tie goes to even,
        ((1 << 100) + (1 << 76) + 1, 2.0**100 + 2.0**77),  # and the lowest bit breaks it.
        (-(1 << 127), -(2.0**127)),
        ((1 << 64) + (1 << 41), 2.0**64 + 2.0**41),
    ],
)
def test_wide_integers_to_floats_and_back(number, rounded):
    body = """
      %number = load i128, ptr addrspace(1) %data, align 4
      %real = sitofp i128 %number to float
      %back = fptosi float %real to i128
      store i128 %back, ptr addrspace(1) %data, align 4
      %slot = getelementptr i32, ptr addrspace(1) %data, i32 4
      store float %real, ptr addrspace(1) %slot, align 4
    """
    bits = int(np.float32(rounded).view(np.uint32))
    assert run(kernel(body), [*words_of(number, 4), 0]) == [*words_of(int(rounded), 4), bits]


@pytest.mark.executes
def test_wide_and_odd_values_cross_phis_switches_calls_and_initializers():
    before = """
      @table = addrspace(2) constant { i24, i128 } { i24 -2, i128 36893488147419103232 }
      define internal spir_func i65 @twice(i65 %x) {
        %sum = add i65 %x, %x
        ret i65 %sum
      }
    """
    body = """
      %word = load i32, ptr addrspace(1) %data
      %start = zext i32 %word to i65
      br label %again
    again:
      %x = phi i65 [ %start, %entry ], [ %next, %again ]
      %next = call spir_func i65 @twice(i65 %x)
      switch i65 %next, label %again [ i65 18446744073709551616, label %done
                                       i65 0, label %never ]
    never:
      ret void
    done:
      %both = load { i24, i128 }, ptr addrspace(2) @table
      %small = extractvalue { i24, i128 } %both, 0
      %large = extractvalue { i24, i128 } %both, 1
      %step = sext i24 %small to i128
      %sum = add i128 %large, %step
      store i128 %sum, ptr addrspace(1) %data, align 4
    """
    assert run(kernel(body, before), [3, 0, 0, 0]) == words_of((1 << 65) - 2, 4)


@pytest.mark.executes
def test_a_flexible_member_keeps_the_layout():
    before = """
      %packet = type { i8, [0 x i32] }
      @header = addrspace(2) constant [2 x %packet] [%packet { i8 1, [0 x i32] [] },
                                                     %packet { i8 9, [0 x i32] [] }]
    """
    body = """
      %item = getelementptr %packet, ptr addrspace(1) %data, i32 1, i32 1, i32 1
      %second = getelementptr i8, ptr addrspace(2) @header, i32 4
      %byte = load i8, ptr addrspace(2) %second
      %word = zext i8 %byte to i32
      store i32 %word, ptr addrspace(1) %item
    """
    assert run(kernel(body, before), [0, 0, 0, 0]) == [0, 0, 0, 9]


@pytest.mark.executes
def test_a_bool_in_memory_is_a_byte():
    body = """
      %slot = alloca i1
      %bit = load i1, ptr addrspace(1) %data
      store i1 %bit, ptr %slot
      %again = load i1, ptr %slot
      switch i1 %again, label %done [ i1 true, label %set ]
    set:
      %next = getelementptr i8, ptr addrspace(1) %data, i32 1
      store i1 true, ptr addrspace(1) %next
      br label %done
    done:
    """
    assert run(kernel(body), [0x7700_0001]) == [0x7700_0101]


def test_an_atomic_of_a_width_that_no_device_has_is_refused():
    with pytest.raises(spirula.Unsupported, match=r"<input>:\d+:\d+: .*u128"):
        spirula.translate(kernel("%old = atomicrmw add ptr addrspace(1) %data, i128 1 seq_cst"))
