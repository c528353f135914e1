"""No poison comes through `freeze`, as LLVM's optimizer sees the way back."""

import re

import pytest

from hosts import kernel_host
from referees import opencl, tools
from routes.llvm.support import back, there
from snippets import kernel, valid

BEFORE = """
define internal i32 @shifted(i32 %by) { %r = shl i32 1, %by  ret i32 %r }
define internal i32 @frozen(i32 %x) { %r = freeze i32 %x  ret i32 %r }
"""
FREEZE = "\n%fixed = freeze i32 %p"
SOURCES = {
    "shift": "%p = shl i32 1, 40",
    "odd shift": "%w = lshr i33 1, 35\n%p = trunc i33 %w to i32",
    "lanes' shift": "%v = ashr <2 x i32> splat (i32 1), <i32 1, i32 32>\n"
    "%p = extractelement <2 x i32> %v, i32 1",
    "nsw": "%p = add nsw i32 2147483647, 1",
    "nuw": "%p = sub nuw i32 0, 1",
    "exact": "%p = udiv exact i32 3, 2",
    "nnan": "%f = fadd nnan float 0x7FF8000000000000, 1.0\n%p = bitcast float %f to i32",
    "fast": "%f = fmul fast float 0x7FF0000000000000, 2.0\n%p = bitcast float %f to i32",
    "too large": "%p = fptosi float 0x41E0000000000000 to i32",
    "negative": "%p = fptoui double -1.0 to i32",
    "infinite half": "%p = fptosi half 0xHFC00 to i32",
    "lane": "%i = add i32 3, 0\n%p = extractelement <3 x i32> splat (i32 1), i32 %i",
    "new lane": "%i = add i32 2, 0\n%v = insertelement <2 x i32> zeroinitializer, i32 1, i32 %i\n"
    "%p = extractelement <2 x i32> %v, i32 0",
    "shuffle": "%v = shufflevector <2 x i32> splat (i32 1), <2 x i32> poison,"
    " <2 x i32> <i32 poison, i32 2>\n%w = bitcast <2 x i32> %v to i64\n%p = trunc i64 %w to i32",
    "undef": "%p = xor i32 undef, 1",
    "phi": "br label %next\nnext:\n%p = phi i32 [poison, %entry]",
    "result": "%p = call i32 @shifted(i32 32)",
    "unwritten": "%v = alloca i32\n%p = load i32, ptr %v",
    "stored": "%q = shl i32 1, 32\n%at = getelementptr i32, ptr addrspace(1) %data, i32 1\n"
    "store i32 %q, ptr addrspace(1) %at\n%p = load i32, ptr addrspace(1) %at",
}
BODIES = {name: source + FREEZE for name, source in SOURCES.items()}
BODIES["argument"] = "%p = shl i32 1, 32\n%fixed = call i32 @frozen(i32 %p)"
NO_WRAP = ["SPV_KHR_no_integer_wrap_decoration"]


@pytest.mark.parametrize("name", BODIES)
def test_the_optimizer_finds_a_value(name):
    text = kernel(BODIES[name] + "\nstore volatile i32 %fixed, ptr addrspace(1) %data", BEFORE)
    returned = back(there(text, NO_WRAP), "cl1.2").text
    assert not re.search(r" (nsw|nuw|exact|nnan|ninf|fast) ", returned)
    optimized = tools.run([tools._llvm("opt", 22), "-O2", "-S"], returned.encode()).decode()
    (stored,) = re.findall(r"store volatile i32 (\S+),", optimized)
    assert stored not in ("poison", "undef")


def test_what_is_not_frozen_keeps_its_promises():
    body = """%x = load i32, ptr addrspace(1) %data
  %fixed = freeze i32 %x
  %y = add nsw i32 %fixed, 1
  %z = zext i32 %y to i64
  store i64 %z, ptr addrspace(1) %data"""
    assert "NoSignedWrap" in valid(kernel(body), extensions=NO_WRAP).text


@pytest.mark.executes
@pytest.mark.parametrize("runtime", ["opencl", "vulkan", "dawn"])
def test_values_in_range_are_kept(runtime):
    body = """%x = load i32, ptr addrspace(1) %data
  %f = uitofp i32 %x to float
  %g = fsub float -0.5, %f
  %n = fptosi float %g to i32
  %s = shl i32 %n, %x
  %v = insertelement <3 x i32> poison, i32 %s, i32 %x
  %p = extractelement <3 x i32> %v, i32 %x
  %fixed = freeze i32 %p
  store i32 %fixed, ptr addrspace(1) %data"""
    if runtime == "opencl":
        found = opencl.run_words(valid(kernel(body)).data, [2])
    else:
        found = kernel_host.run_words(kernel(body), [2], runtime)
    assert found == [2**32 - 8]
