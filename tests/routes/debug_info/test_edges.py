"""Debug information that is odd, deep or malformed, and what a format cannot hold."""

import random
import re
import subprocess
import sys

import pytest

import spirula
from referees import tools
from routes.debug_info import dwarf
from routes.debug_info.support import FORMATS, code_of, to_llvm, to_spirv, translated

TEMPLATE = """
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) !dbg !4 {{
entry:
  %sum = add i32 %n, 1, !dbg !8
  {body}
  store i32 %sum, ptr addrspace(1) %out, !dbg !8
  ret void, !dbg !8
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 1, type: !5, unit: !0,
                            spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{{null, !3}})
!7 = !DILocalVariable(name: "v", scope: !4, file: !1, line: 2, type: {type})
!8 = !DILocation(line: 3, column: 4, scope: !4)
{nodes}
"""
CONVERSION = "DW_OP_LLVM_convert, {}, DW_ATE_unsigned, DW_OP_LLVM_convert, {}, DW_ATE_unsigned"


def kernel(body="", nodes="", type="!3"):
    return TEMPLATE.format(body=body, nodes=nodes, type=type)


def value(operand, expression="", location="!8", kind="value"):
    return f"#dbg_{kind}({operand}, !7, !DIExpression({expression}), {location})\n"


def trip(text, format="opencl", **options):
    """The IR that comes back, and the warnings on the way there."""
    result = to_spirv(text, format, **options)
    assert code_of(result.data) == code_of(
        spirula.translate(text, strip_debug=True, **options).data
    )
    return dwarf.verified_text(to_llvm(result.data)), [each.message for each in result.warnings]


def records(text):
    return re.findall(r"#dbg_(\w+)\((.*?), !\d+, !DIExpression\((.*?)\)", text)


@pytest.mark.parametrize("format", FORMATS)
def test_values_follow_what_the_passes_make_of_them(format):
    body = (
        "%cast = bitcast ptr addrspace(1) %out to ptr addrspace(1)\n"
        + value("ptr addrspace(1) %cast", kind="declare")
        + "%next = getelementptr i32, ptr addrspace(1) %out, i32 1\n"
        + value("ptr addrspace(1) %next", kind="declare")
        + value("i32 %later")
        + "%later = mul i32 %sum, %sum\n"
        + value("i32 %later", "DW_OP_plus_uconst, 2, DW_OP_stack_value")
        + value("!DIArgList(i32 %later)", "DW_OP_LLVM_arg, 0, DW_OP_LLVM_fragment, 0, 16")
        + value("i8 -3")
        + "%wide = zext i32 %n to i64\n"
        + value("i64 %wide", f"{CONVERSION.format(64, 32)}, DW_OP_stack_value")
        + value("i32 %n", f"{CONVERSION.format(32, 64)}, DW_OP_stack_value")
    )
    assert records(trip(kernel(body), format)[0]) == [
        ("declare", "ptr addrspace(1) %out", ""),
        ("value", "ptr addrspace(1) %next", "DW_OP_deref"),
        ("value", "i32 undef", ""),
        ("value", "i32 %later", "DW_OP_plus_uconst, 2, DW_OP_stack_value"),
        ("value", "i32 %later", "DW_OP_LLVM_fragment, 0, 16"),
        ("value", "i32 -3", ""),
        ("value", "i64 %wide", "DW_OP_stack_value"),
        ("value", "i32 undef", ""),
    ]


def test_a_value_brings_no_capability_and_each_loss_warns_once():
    several = value(
        "!DIArgList(i32 %n, i32 %sum)", "DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus"
    )
    body = value("double 0.1") + value("i64 -9000000000") + several * 2 + "#dbg_label(!9, !8)\n" * 2
    text, warnings = trip(kernel(body, '!9 = !DILabel(scope: !4, name: "l", file: !1, line: 2)'))
    assert records(text) == [("value", "i32 undef", "")] * 4
    assert len(warnings) == len(set(warnings))
    for loss in ("labels", "made of several", "wider than any"):
        assert sum(loss in warning for warning in warnings) == 1


def test_untyped_pointers_keep_their_variables():
    body = "%slot = alloca i32\n" + value("ptr %slot", kind="declare")
    nodes = """
      @g = addrspace(1) global i32 0, !dbg !9
      !9 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression())
      !10 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, line: 1, type: !3)
    """
    for format in FORMATS:
        text, _ = trip(kernel(body, nodes), format, extensions=["SPV_KHR_untyped_pointers"])
        assert records(text) == [("value", "ptr %slot", "DW_OP_deref")]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("is_allowed", [False, True])
def test_extra_operations_are_kept_only_where_they_are_valid(format, is_allowed):
    expression = "DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value"
    settings = {"debug_format": format, "allow_extra_diexpressions": is_allowed}
    module, warnings = translated(kernel(value("i32 %n", expression)), "opencl", **settings)
    tools.spirv_val(module)
    is_kept = is_allowed and format == "nonsemantic"
    expected = ("value", "i32 %n", expression) if is_kept else ("value", "i32 undef", "")
    assert records(dwarf.verified_text(to_llvm(module))) == [expected]
    assert len(warnings) == (not is_kept)


@pytest.mark.parametrize("format", FORMATS)
def test_lines_and_calls_in_another_file(format):
    nodes = """
      !9 = !DIFile(filename: "body.inc", directory: "/src")
      !10 = !DILexicalBlockFile(scope: !4, file: !9, discriminator: 0)
      !11 = distinct !DISubprogram(name: "f", file: !1, line: 20, type: !5, unit: !0,
                                   spFlags: DISPFlagDefinition)
      !12 = !DILocation(line: 21, scope: !11, inlinedAt: !DILocation(line: 7, scope: !10))
    """
    text, _ = trip(kernel("store i32 0, ptr addrspace(1) %out, !dbg !12", nodes), format)
    block = re.search(r"distinct !DILocation\(line: 7, scope: (!\d+)\)", text)[1]
    file = re.search(rf"{block} = !DILexicalBlockFile\(scope: !\d+, file: (!\d+)", text)[1]
    assert f'{file} = !DIFile(filename: "body.inc", directory: "/src")' in text


def test_lines_alone_give_a_line_table():
    module = tools.spirv_as("""
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %k "k"
        %file = OpString "/src/k.cl"
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %k = OpFunction %void None %signature
        %entry = OpLabel
        OpLine %file 12 3
        OpReturn
        OpFunctionEnd
    """)
    assert dwarf.facts(to_llvm(module)).columns >= {("k.cl", 12, 3)}
    assert "LineTablesOnly" in to_llvm(module, as_text=True)


@pytest.mark.parametrize("format", FORMATS)
def test_deep_chains_need_no_recursion(format):
    depth = 1200
    nodes = []
    for n in range(10, 10 + 3 * depth, 3):
        type, scope, call = (n - 3, n - 2, n - 1) if n > 10 else (3, 4, 8)
        nodes.append(f"!{n} = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{type})")
        nodes.append(f"!{n + 1} = distinct !DILexicalBlock(scope: !{scope}, file: !1, line: 2)")
        nodes.append(f"!{n + 2} = !DILocation(line: 2, scope: !{n + 1}, inlinedAt: !{call})")
    text = kernel(value("i32 %n", location=f"!{n + 2}"), "\n".join(nodes), f"!{n}")
    back = to_llvm(to_spirv(text, format).data, as_text=True)
    assert back.count("DW_TAG_pointer_type") == back.count("DILexicalBlock") == depth
    assert back.count("inlinedAt") == depth


RICH = """
  !9 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", scope: !14, file: !1,
       line: 1, size: 96, elements: !{!10, !12, !21}, templateParams: !{!22})
  !10 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !9, baseType: !11, size: 64)
  !11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
  !12 = !DIDerivedType(tag: DW_TAG_member, name: "e", scope: !9, baseType: !15, offset: 64)
  !13 = !DIDerivedType(tag: DW_TAG_typedef, name: "T", scope: !16, baseType: !9)
  !14 = !DINamespace(name: "n", scope: null)
  !15 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", scope: !9, baseType: !3,
        elements: !{!DIEnumerator(name: "a", value: -1)})
  !16 = distinct !DILexicalBlock(scope: !17, file: !1, line: 5, column: 1)
  !17 = distinct !DISubprogram(name: "f", scope: !9, file: !1, line: 4, type: !18, unit: !0,
        spFlags: DISPFlagDefinition, declaration: !21, retainedNodes: !{!19, !23, !24})
  !18 = !DISubroutineType(types: !{!13, !11, !25})
  !19 = !DILocalVariable(name: "p", arg: 1, scope: !17, file: !1, line: 4, type: !11)
  !20 = !DILocation(line: 6, scope: !16, inlinedAt: !8)
  !21 = !DISubprogram(name: "f", scope: !9, file: !1, line: 2, type: !18, spFlags: 0)
  !22 = !DITemplateValueParameter(name: "N", type: !3, value: i32 4)
  !23 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !16, entity: !14, file: !1, line: 5)
  !24 = !DIGlobalVariable(name: "g", scope: !16, file: !1, type: !25, declaration: !12)
  !25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!DISubrange(count: 2)})
"""
RICH_BODY = value("i32 %n", "DW_OP_LLVM_fragment, 64, 32") + (
    "#dbg_value(ptr addrspace(1) %out, !19, !DIExpression(), !20)"
)


def _damaged_text(text, chance):
    """Some references lead elsewhere, and some numbers are huge."""
    for _ in range(chance.randint(1, 6)):
        spots = list(re.finditer(r"(?<=: )(!\d+|\d+)|(?<=[{ ])!\d+(?=[,}])", text))
        spot = chance.choice([one for one in spots if "llvm." not in text[: one.start()][-24:]])
        nodes = [f"!{number}" for number in range(26) if number != 6]
        new = chance.choice([*nodes, "null", "0", str(2**64 - 1), str(2**70), "-5", '"x"'])
        text = text[: spot.start()] + new + text[spot.end() :]
    return text


@pytest.mark.parametrize("format", FORMATS)
def test_cycles_through_types_and_scopes(format):
    text, _ = trip(kernel(RICH_BODY, RICH, "!9"), format)
    assert text.count('name: "S"') == 1
    assert len(records(text)) == 2


def test_of_two_flags_that_conflict_one_stays():
    flags = "flags: DIFlagTypePassByValue | DIFlagTypePassByReference"
    text, _ = trip(kernel(RICH_BODY, RICH.replace("size: 96", f"size: 96, {flags}"), "!9"))
    assert "flags: DIFlagTypePassByValue, " in text


def test_malformed_metadata_never_makes_a_module_invalid(long_run):
    whole = kernel(RICH_BODY, RICH, "!9")
    expected = code_of(spirula.translate(whole, strip_debug=True).data)
    for seed in range(1500 if long_run else 40):
        module = to_spirv(_damaged_text(whole, random.Random(seed)), FORMATS[seed % 2]).data
        assert code_of(module) == expected, seed
        dwarf.verified_text(to_llvm(module))


@pytest.mark.parametrize("format", FORMATS)
def test_malformed_instructions_never_make_the_ir_invalid(format, long_run):
    whole = tools.spirv_dis(to_spirv(kernel(RICH_BODY, RICH, "!9"), format).data, ["--raw-id"])
    ids = re.findall(r"(%\d+) = Op(?:ExtInst |String|Constant)", whole)
    spots = [
        (line.start(1) + spot.start(), line.start(1) + spot.end())
        for line in re.finditer(r" Debug\w+( .*)", whole)
        for spot in re.finditer(r"%\d+", line[1])
    ]
    translated_count = 0
    for seed in range(750 if long_run else 20):
        chance = random.Random(seed)
        text = whole
        for start, end in sorted(chance.sample(spots, chance.randint(1, 8)), reverse=True):
            text = text[:start] + chance.choice(ids) + text[end:]
        try:
            output = to_llvm(text, as_text=seed % 2 == 0)
        except spirula.Error:
            continue
        dwarf.verified_text(output)
        translated_count += 1
    assert translated_count >= 10


def test_input_without_it_imports_none_of_it():
    script = f"""
import sys, spirula
module = spirula.translate({kernel().replace("!llvm.dbg.cu", "!other")!r}).data
spirula.translate(module, to="llvm")
print([name for name in sys.modules if name.startswith("spirula") and ".debug" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


AUXILIARY = """
target triple = "spir64"
@counter = addrspace(1) global i32 0, section "data", !note !0 #1
declare spir_func i64 @_Z13get_global_idj(i32) #0
define available_externally spir_func i64 @helper() #0 !note !0 !nested !1 {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  ret i64 %id
}
attributes #0 = { convergent nounwind "plain" "key"="value" }
attributes #1 = { "size"="4" }
!0 = !{!"text", i32 7}
!1 = !{!0}
"""


def test_auxiliary_data_comes_back():
    module, warnings = translated(AUXILIARY, "opencl", preserve_auxdata=True)
    tools.spirv_val(module)
    assert module == translated(tools.llvm_as(AUXILIARY), "opencl", preserve_auxdata=True)[0]
    assert len(warnings) == 1 and "!nested" in warnings[0]
    ours = translated(module, "llvm", preserve_auxdata=True)[0]
    text = dwarf.verified_text(ours)
    assert re.search(r"define available_externally .*@helper.* !note", text)
    assert re.search(r"@counter = .* !note", text)
    assert re.search(r'convergent nounwind.* "key"="value" "plain"', text)
    assert '!{!"text", i32 7}' in text and '"size"="4"' in text
    assert b"AuxData" not in spirula.translate(AUXILIARY).data
