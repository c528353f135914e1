"""With OpLoopControlINTEL allowed, a loop hint never costs a block."""

import pytest

from referees import tools
from snippets import kernel, valid

HINT = '!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}'
# Each body, with the numbers of OpLoopMerge and of OpLoopControlINTEL that it gets.
LOOPS = {
    "plain": ("br label %a\na: br i1 %c, label %a, label %z, !llvm.loop !0\nz:", 1, 0),
    "endless": ("br label %a\na: br label %a, !llvm.loop !0\nz:", 0, 1),
    "switch": (
        """br label %a
        a: switch i32 %n, label %z [i32 0, label %b  i32 1, label %d]
        b: br label %a, !llvm.loop !0
        d: br label %a, !llvm.loop !0
        z:""",
        0,
        2,
    ),
    "shared exit": (
        """br i1 %c, label %a, label %b
        a: br i1 %c, label %a, label %z, !llvm.loop !0
        b: br i1 %c, label %b, label %z, !llvm.loop !0
        z:""",
        1,
        1,
    ),
}


@pytest.mark.parametrize("name", LOOPS)
def test_no_block_is_added(name):
    body, merges, controls = LOOPS[name]
    start = "%n = load i32, ptr addrspace(1) %data\n%c = icmp eq i32 %n, 0\n"
    result = valid(kernel(start + body) + HINT, extensions="SPV_INTEL_unstructured_loop_controls")
    text = tools.spirv_dis(result.data)
    assert not result.notes
    assert text.count("OpLabel") == 1 + body.count(":")
    assert (text.count("OpLoopMerge"), text.count("OpLoopControlINTEL")) == (merges, controls)
