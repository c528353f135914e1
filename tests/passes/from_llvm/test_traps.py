"""A trap ends the work-item, however deep the call."""

import pytest

import spirula
from hosts import kernel_host
from referees import opencl, tools
from routes.llvm.support import back, there
from snippets import kernel, valid

pytestmark = pytest.mark.executes

DECLARATIONS = """
declare void @llvm.trap()
declare void @llvm.ubsantrap(i8)
declare spir_func i64 @_Z13get_global_idj(i32)
"""
# 1 traps two calls deep, 2 in a function that goes on, 3 in the kernel, and 4 in a second round.
NESTED = kernel(
    """%id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %x = load i32, ptr addrspace(1) %slot
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %y = call spir_func i32 @middle(i32 %x, i32 %round)
  store i32 %y, ptr addrspace(1) %slot
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %after, !llvm.loop !0
after:
  %three = icmp eq i32 %x, 3
  br i1 %three, label %bad, label %end
bad:
  call void @llvm.trap()
  br label %end
end:
  %last = phi i32 [77, %bad], [1000, %after]
  store i32 %last, ptr addrspace(1) %slot""",
    DECLARATIONS
    + """
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
define internal spir_func void @fail() noreturn {
  call void @llvm.ubsantrap(i8 3)
  unreachable
}
define internal spir_func i32 @middle(i32 %x, i32 %round) memory(none) {
  %left = sub i32 %x, %round
  %key = mul i32 %left, %x
  switch i32 %key, label %fine [i32 1, label %deep  i32 4, label %here  i32 12, label %deep]
deep:
  call spir_func void @fail()
  unreachable
here:
  call void @llvm.trap()
  %never = add i32 %x, 50
  ret i32 %never
fine:
  %y = add i32 %round, 100
  ret i32 %y
}""",
)
CHECK = "\ndefine spir_func void @check() {\ncall void @llvm.trap()\nret void\n}"


@pytest.mark.parametrize("route", ["opencl", "llvm", *kernel_host.RUNTIMES])
def test_nothing_runs_after_a_trap(route):
    words = [0, 1, 2, 3, 4, 5]
    if route == "opencl":
        result = valid(NESTED)
        assert not result.warnings
        found = opencl.run_words(result.data, words)
    elif route == "llvm":
        found = opencl.run_words(tools.llvm_spirv(back(there(NESTED), "cl1.2").data), words)
    else:
        found = kernel_host.run_words(NESTED, words, route)
    assert found == [1000, 1, 2, 101, 100, 1000]


@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_a_trapped_item_stores_nothing_after_a_barrier(runtime):
    source = """__attribute__((noinline)) void check(uint x) { if (x == 1) __builtin_trap(); }
    kernel void main_kernel(global uint *data) {
        uint x = data[get_local_id(0)];
        check(x);
        barrier(CLK_GLOBAL_MEM_FENCE);
        data[get_local_id(0)] = x + 10;
    }"""
    text = tools.clang(22, source, ["-O2"])
    assert kernel_host.run_words(text, [1, 0, 1, 3], runtime) == [1, 10, 1, 13]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("body", "is_lost"),
    [
        ("check(*data); WAIT;", True),
        ("if (*data == 1) __builtin_trap(); WAIT;", True),
        ("for (int i = 0; i < n; i++) { WAIT; check(data[i]); }", True),
        ("for (int i = 0; i < n; i++) WAIT; check(*data);", False),
        ("WAIT; if (*data == 1) __builtin_trap();", False),
    ],
)
def test_opencl_cannot_miss_a_barrier(level, body, is_lost):
    source = f"""#define WAIT barrier(CLK_GLOBAL_MEM_FENCE)
    static __attribute__((noinline)) void check(uint x) {{ if (x == 1) __builtin_trap(); }}
    kernel void k(global uint *data, int n) {{ {body} data[1] = 2; }}"""
    result = valid(tools.clang(22, source, [level]), accept=["divergent-barrier"])
    assert any("misses a barrier" in each.message for each in result.warnings) == is_lost


def test_a_kernel_that_another_calls():
    inner = "\ndefine spir_kernel void @inner() {\ncall void @llvm.trap()\nunreachable\n}"
    body = "call spir_func void @inner()\nstore i32 1, ptr addrspace(1) %data"
    assert opencl.run_words(valid(kernel(body, DECLARATIONS + inner)).data, [5]) == [5]


def test_a_helper_that_may_trap_cannot_be_linked_to():
    result = valid(kernel("call spir_func void @check()", DECLARATIONS + CHECK))
    assert '"check" Export' not in result.text
    assert ["not exported" in each.message for each in result.warnings] == [True]


def test_a_library_that_may_trap_is_a_loss():
    library = 'target triple = "spir64"' + DECLARATIONS + CHECK
    with pytest.raises(spirula.Unsupported, match="--accept trap"):
        spirula.translate(library)
    assert '"check" Export' in valid(library, accept=["trap"]).text
