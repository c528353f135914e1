"""Atomics of 8 and 16 bits, through the word around them, and the scopes that OpenCL has."""

import re

import numpy as np
import pytest

from hosts import kernel_host
from referees import opencl
from snippets import kernel, kernel_assembly, valid

pytestmark = pytest.mark.executes

ITEMS = 4
# What four items make of 200, or of the half 2.0, when each applies 3.
INTEGERS = {
    "xchg": 3, "add": 212, "sub": 188, "and": 0, "or": 203, "xor": 200, "nand": 252, "umin": 3,
    "umax": 200, "uinc_wrap": 3, "usub_sat": 188,
}  # fmt: skip
HALVES = {"fadd": 14.0, "fsub": -10.0, "fmax": 3.0, "fmin": 2.0, "xchg": 3.0}


def run(text, data, runtime, items=ITEMS):
    words = data.view("u4").tolist()
    if runtime == "opencl":
        result = valid(text)
        assert not re.search(r"OpAtomic\w+ %(uchar|ushort|half)", result.text)
        found = opencl.run_words(result.data, words, group=items)
    else:
        found = kernel_host.run_words(text, words, runtime, group=items)
    return np.array(found, "u4").view(data.dtype).tolist()


def at(position, type):
    return f"%p{position} = getelementptr {type}, ptr addrspace(1) %data, i32 {position}\n"


def updates(names, type, value):
    return "".join(
        f"{at(n, type)}atomicrmw {name} ptr addrspace(1) %p{n}, {type} {value} monotonic\n"
        for n, name in enumerate(names)
    )


@pytest.mark.parametrize("runtime", ["opencl", *kernel_host.RUNTIMES])
def test_every_update_of_a_byte(runtime):
    names = [*INTEGERS, "min", "max"]
    expected = [*INTEGERS.values(), 200, 3, 200, 200, 200]
    assert run(kernel(updates(names, "i8", 3)), np.full(16, 200, "u1"), runtime) == expected


@pytest.mark.parametrize("runtime", ["opencl", *kernel_host.RUNTIMES])
def test_every_update_of_a_half(runtime):
    found = run(kernel(updates(HALVES, "half", 3.0)), np.full(6, 2, "f2"), runtime)
    assert found == [*HALVES.values(), 2.0]


@pytest.mark.parametrize("runtime", ["opencl", *kernel_host.RUNTIMES])
def test_loads_stores_and_exchanges_in_local_memory(runtime):
    body = "".join(at(n, "i16") for n in range(4))
    body += """%own = getelementptr i16, ptr addrspace(3) @shorts, i32 2
  store atomic i16 7, ptr addrspace(3) %own monotonic, align 2
  %miss = cmpxchg ptr addrspace(3) %own, i16 8, i16 9 monotonic monotonic
  %hit = cmpxchg ptr addrspace(3) %own, i16 7, i16 -2 monotonic monotonic
  %old = extractvalue {i16, i1} %miss, 0
  %won = extractvalue {i16, i1} %hit, 1
  %flag = zext i1 %won to i16
  %new = load atomic i16, ptr addrspace(3) %own monotonic, align 2
  store atomic i16 %old, ptr addrspace(1) %p0 monotonic, align 2
  store atomic i16 %flag, ptr addrspace(1) %p1 monotonic, align 2
  store atomic i16 %new, ptr addrspace(1) %p3 monotonic, align 2"""
    text = kernel(body, "@shorts = internal addrspace(3) global [3 x i16] undef, align 2")
    assert run(text, np.full(4, 5, "u2"), runtime, 1) == [7, 1, 5, 65534]


@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_from_kernel_spirv(runtime):
    before = """%uchar = OpTypeInt 8 0
%bytes = OpTypePointer CrossWorkgroup %uchar
%zero = OpConstant %uint 0
%one = OpConstant %uint 1"""
    body = """%first = OpBitcast %bytes %data
%second = OpPtrAccessChain %bytes %first %one
%old = OpAtomicIIncrement %uchar %second %one %zero"""
    text = kernel_assembly(body, before, "OpCapability Int8")
    assert run(text, np.full(4, 254, "u1"), runtime) == [254, 2, 254, 254]


def scopes(text):
    constants = dict(re.findall(r"(%\w+) = OpConstant %\w+ (\d+)", text))
    found = re.findall(r"(?:OpAtomic\w+ %\w+ %\w+|OpMemoryBarrier) (%\w+)", text)
    return {int(constants[name]) for name in found}


def test_the_scope_of_one_thread_becomes_the_work_group():
    body = """atomicrmw add ptr addrspace(1) %data, i32 1 syncscope("singlethread") seq_cst
  fence syncscope("singlethread") seq_cst"""
    assert scopes(valid(kernel(body)).text) == {2}


def test_other_groups_may_own_the_rest_of_the_word():
    body = 'atomicrmw add ptr addrspace(1) %data, i8 1 syncscope("workgroup") monotonic'
    assert scopes(valid(kernel(body)).text) == {1}
