"""The judge of control flow passes a faithful module and finds each kind of damage."""

import pytest

from referees import blocks, flow, tools
from referees.outcomes import Wrong

SOURCE = """
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %loop, label %done

loop:
  %x = add i32 1, 1
  br i1 %c, label %loop, label %done, !llvm.loop !0

done:
  %result = phi i32 [ 1, %entry ], [ %x, %loop ]
  ret i32 %result
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
"""
FAITHFUL = """
OpName %f "f" OpName %entry "entry" OpName %loop "loop" OpName %done "done"
%word = OpTypeInt 32 0 %bool = OpTypeBool %one = OpConstant %word 1
%signature = OpTypeFunction %word %bool
%f = OpFunction %word None %signature %c = OpFunctionParameter %bool
%entry = OpLabel OpBranchConditional %c %loop %done
%loop = OpLabel %x = OpIAdd %word %one %one
OpLoopMerge %done %loop DontUnroll OpBranchConditional %c %loop %done
%done = OpLabel %result = OpPhi %word %one %entry %x %loop OpReturnValue %result
OpFunctionEnd
"""
ENTRY = "%entry = OpLabel OpBranchConditional %c %loop %done"
LOOP_END = "OpLoopMerge %done %loop DontUnroll OpBranchConditional %c %loop %done"
DAMAGE = {
    "for no reason": (ENTRY, ENTRY.replace("%loop", "%new") + " %new = OpLabel OpBranch %loop"),
    "blocks added": (
        LOOP_END,
        LOOP_END.replace("%done", "%new") + " %new = OpLabel OpBranch %done",
    ),
    "leads to": (ENTRY, "%entry = OpLabel OpBranch %loop"),
    "hints": ("DontUnroll", "Unroll"),
    "no exit": ("OpLoopMerge %done", "OpLoopMerge %entry"),
    "no latch": ("%loop DontUnroll", "%entry DontUnroll"),
    "misplaced": ("DontUnroll", "DontUnroll %y = OpIAdd %word %x %x"),
    "loop-closed": ("OpReturnValue %result", "OpReturnValue %x"),
    "are gone": ('"done"', '"other"'),
}


def test_a_faithful_module_passes():
    assert not blocks.judge(SOURCE, tools.spirv_as(FAITHFUL))


@pytest.mark.parametrize("complaint", DAMAGE)
def test_damage_is_found(complaint):
    with pytest.raises(Wrong, match=complaint):
        blocks.judge(SOURCE, tools.spirv_as(FAITHFUL.replace(*DAMAGE[complaint])))


def test_matching_takes_back_a_greedy_choice():
    assert flow.matching_size([["x", "y"], ["x"]]) == 2
    assert flow.matching_size([["x", "y"], ["x"], ["y"]]) == 2
