"""What is said about hints and blocks. The route's tests judge the graphs themselves."""

import pytest

import spirula
from referees import tools
from snippets import kernel, valid

HINTS = """
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
"""
CONDITION = "%c = load i1, ptr addrspace(1) %data\n"


def translate(body, **options):
    return valid(kernel(CONDITION + body) + HINTS, **options)


def messages(diagnostics):
    return [diagnostic.message for diagnostic in diagnostics]


def test_a_hint_sets_the_version_unless_that_is_capped():
    body = "br label %a\na: br i1 %c, label %a, label %b, !llvm.loop !1\nb:"
    kept = translate(body)
    assert "PartialCount 4" in kept.text
    assert tools.spirv_version(kept.data) == (1, 4)
    assert not kept.warnings
    capped = translate(body, spirv_version="1.2")
    assert "PartialCount" not in capped.text
    assert messages(capped.warnings) == ["dropped the loop hint PartialCount: it needs SPIR-V 1.4"]


def test_conflicting_hints_are_dropped():
    result = translate("""br label %a
        a: br i1 %c, label %a, label %b, !llvm.loop !0
        b: br i1 %c, label %a, label %d, !llvm.loop !1
        d:""")
    assert "OpLoopMerge" not in result.text
    assert messages(result.warnings) == ["dropped the hints of loop %a: they conflict"]


def test_a_hint_on_an_irreducible_cycle_is_dropped():
    result = translate("""br i1 %c, label %a, label %b
        a: br label %b
        b: br i1 %c, label %a, label %d, !llvm.loop !0
        d:""")
    assert "OpLoopMerge" not in result.text
    (warning,) = result.warnings
    assert "irreducible" in warning.message
    assert "br i1 %c, label %a, label %d" in warning.excerpt


@pytest.mark.parametrize(
    ("body", "note"),
    [
        (
            "br i1 %c, label %a, label %d\na: br label %a, !llvm.loop !0\nd:",
            "added block %a.merge: hinted loop %a has no exit",
        ),
        (
            "br label %a\na: switch i8 0, label %a [ i8 1, label %d ], !llvm.loop !0\nd:",
            "added block %a.switch: the header of hinted loop %a ends in a switch",
        ),
        (
            """br i1 %c, label %a, label %b
            a: br i1 %c, label %a, label %d, !llvm.loop !0
            b: br i1 %c, label %b, label %d, !llvm.loop !0
            d:""",
            "added block %b.merge: hinted loop %b has no exit left for itself, "
            "as %d is another loop's merge",
        ),
        (
            "br label %b\na: br label %d\nb: br label %a\nd:",
            "moved block %a after its dominator %b, as SPIR-V requires",
        ),
    ],
)
def test_each_added_or_moved_block_is_explained(body, note):
    assert note in messages(translate(body).notes)


def test_dead_code_may_use_a_value_before_its_definition():
    result = translate("ret void\ndead: %x = add i32 %y, 1\n%y = add i32 %x, 1")
    assert "OpUndef" in result.text


def test_a_use_that_its_definition_does_not_dominate_is_refused():
    body = (
        "br i1 %c, label %a, label %b\na: %x = zext i1 %c to i8\nbr label %b\nb: %y = add i8 %x, 1"
    )
    with pytest.raises(spirula.InvalidInput, match="'%x', whose definition does not dominate"):
        spirula.translate(kernel(CONDITION + body))
