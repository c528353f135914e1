"""Text that LLVM reads and never writes: cut off, with odd names, or with metadata in place."""

import cProfile
import pstats

import pytest

import spirula
from llvm.read import HEADER, translate_both

KERNEL = HEADER + "define spir_kernel void @k(ptr addrspace(1) %p) {{\n{}\n}}\n"
DEBUG = """define spir_kernel void @k() !dbg !3 {{
  ret void, !dbg !DILocation(line: 1, scope: {})
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a", directory: "b")
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = distinct !DISubprogram(name: "k", file: !1, unit: !0, spFlags: DISPFlagDefinition,
    type: !DISubroutineType(types: !{{null}}))
"""


@pytest.mark.parametrize("label", ["7", "-1", "-", "$a", "a-b", "A.b", "...", "add", '"1"'])
def test_labels(label):
    translate_both(KERNEL.format(f"br label %{label}\n{label}:\nret void"))


def test_gaps_in_numbers():
    load = "load volatile i32, ptr addrspace(1) %p"
    body = f"%1 = {load}\n%4 = {load}\n%5 = sub i32 %4, %1\nstore i32 %5, ptr addrspace(1) %p"
    translate_both(KERNEL.format(f"{body}\nret void"))
    with pytest.raises(spirula.InvalidInput, match="'%2' is not defined"):
        spirula.translate(KERNEL.format(f"{body}\n%6 = add i32 %2, 1\nret void"))


def test_a_function_that_is_cut_off_anywhere_is_refused():
    body = '"a b": ; c\n%0 = fadd half 0xH3C00, -1.5e+00 /* d */\nbr label %9\n9:\nret void'
    text = KERNEL.format(body).rstrip()
    translate_both(text)
    for length in range(len(HEADER) + len("define"), len(text)):
        for ending in ("", " ", "\r"):
            with pytest.raises(spirula.InvalidInput):
                spirula.translate(text[:length] + ending)


def nested_scopes(count):
    return HEADER + DEBUG.format("!DILexicalBlock(file: !1, scope: " * count + "!3" + ")" * count)


def loops_that_share_a_node(count):
    loops = [
        f"b{n}: br i1 undef, label %b{n}, label %b{n + 1}, !llvm.loop !0" for n in range(count)
    ]
    body = "\n".join(["br label %b0", *loops, f"b{count}: ret void"])
    return KERNEL.format(body) + f'!0 = !{{!0{", !1" * count}}}\n!1 = !{{!"other"}}\n'


def test_scopes_written_in_place_are_all_kept():
    result = spirula.translate(nested_scopes(300))
    assert not result.warnings
    assert result.text.count("DebugLexicalBlock") == 300


@pytest.mark.parametrize("shape", [nested_scopes, loops_that_share_a_node])
def test_metadata_is_read_once(shape):
    """Only the interpreted source shows every call."""

    def calls(count):
        profile = cProfile.Profile()
        profile.runcall(spirula.translate, shape(count))
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(600) <= 12 * calls(60)


def test_a_repeated_decoration_stands_once_and_the_last_alignment_holds():
    notes = '!{i32 5635, !"a"}, !{i32 44, i32 8}, !{i32 5635, !"a"}, !{i32 44, i32 16}'
    text = f"@g = addrspace(1) global i32 0, align 4, !spirv.Decorations !{{{notes}}}"
    written = spirula.translate(HEADER + text).text
    assert written.count("UserSemantic") == written.count("Alignment") == 1
    assert "Alignment 16" in written


def test_a_block_comment_may_come_first():
    text = KERNEL.format("ret void")
    commented = "/* a\n kernel */ /**/ ; b\n" + text
    assert spirula.translate(commented).data == spirula.translate(text).data


def test_the_first_of_a_repeated_mode_holds():
    text = KERNEL.format("ret void") + "!spirv.ExecutionMode = !{!4, !8, !4}\n"
    text += "".join(f"!{size} = !{{ptr @k, i32 17, i32 {size}, i32 1, i32 1}}\n" for size in (4, 8))
    written = spirula.translate(text).text
    assert written.count("LocalSize") == written.count("LocalSize 4 1 1") == 1


def test_a_clock_of_another_width_is_refused():
    text = KERNEL.format("call i16 @_Z17clock_read_devicev()\nret void")
    text += "declare i16 @_Z17clock_read_devicev()"
    with pytest.raises(spirula.Unsupported, match="wrong type"):
        spirula.translate(text, extensions=["SPV_KHR_shader_clock"])
