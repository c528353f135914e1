"""Instructions that take several of LLVM's compute the right words, and flags are kept."""

import pytest

import spirula
from llvm.write.modules import agreed, assert_holds, inlined, module, written
from referees import opencl, tools

DECLARATIONS = """
%inner = OpTypeStruct %i32 %v2
%twin = OpTypeStruct %i32 %v2
%pair = OpTypeArray %inner %c2
%twins = OpTypeArray %twin %c2
%to_pair = OpTypePointer Function %pair
%to_byte = OpTypePointer CrossWorkgroup %i8
%v4 = OpTypeVector %i32 4
%one = OpConstant %i8 1
%long = OpConstant %i64 2
%half = OpConstant %f32 0.5
%no_pair = OpConstantNull %pair
"""
PROLOGUE = """
%slot = OpVariable %private Function %c7
%copy = OpVariable %private Function
%whole = OpVariable %to_pair Function %no_pair
%second = OpInBoundsPtrAccessChain %global %words %c1
%a = OpLoad %i32 %words
%b = OpLoad %i32 %second
%ab = OpCompositeConstruct %v2 %a %b
%ab7 = OpCompositeConstruct %v3 %ab %c7
"""
A, B = -7, 3
# Each leaves its word in `%r`. A `$` makes a name its own.
CASES = [
    ("%r = OpSMod %i32 %a %b", 2),
    ("%$n = OpSNegate %i32 %b\n%r = OpSMod %i32 %c7 %$n", -2),
    ("%$n = OpSNegate %i32 %b\n%r = OpSMod %i32 %c6 %$n", 0),
    ("%r = OpSRem %i32 %a %b", -1),
    ("%r = OpNot %i32 %a", 6),
    ("%r = OpShiftRightArithmetic %i32 %a %one", -4),
    ("%r = OpShiftLeftLogical %i32 %b %long", 12),
    ("%r = OpLoad %i32 %slot", 7),
    ("OpCopyMemory %copy %second\n%r = OpLoad %i32 %copy", 3),
    ("OpCopyMemorySized %copy %words %one Aligned 4\n%r = OpLoad %i32 %copy", 0xF9),
    ("%r = OpPtrDiff %i32 %words %second", -1),
    ("%$e = OpPtrNotEqual %bool %words %second\n%r = OpSelect %i32 %$e %c4 %c5", 4),
    ("%r = OpSizeOf %i32 %whole", 32),
    ("%$s = OpVectorShuffle %v3 %ab %ab7 4 0xFFFFFFFF 1\n%r = OpCompositeExtract %i32 %$s 0", 7),
    ("%$s = OpVectorShuffle %v2 %ab7 %ab 4 2\n%r = OpCompositeExtract %i32 %$s 0", 3),
    ("%$v = OpCompositeConstruct %v4 %c1 %ab7\n%r = OpVectorExtractDynamic %i32 %$v %c2", 3),
    (
        "%$p = OpCompositeInsert %pair %a %no_pair 1 1 1\n%$t = OpCopyLogical %twins %$p\n"
        "%r = OpCompositeExtract %i32 %$t 1 1 1",
        -7,
    ),
    (
        "%$p = OpAccessChain %private %whole %c1 %one %c1\nOpStore %$p %b\n"
        "%$w = OpLoad %pair %whole\n%r = OpCompositeExtract %i32 %$w 1 1 1",
        3,
    ),
    (
        "%$h = OpBitcast %v2 %second\n%$p = OpBitcast %to_byte %$h\n%$b = OpLoad %i8 %$p\n"
        "%r = OpUConvert %i32 %$b",
        3,
    ),
    (
        "%$p = OpBitcast %to_byte %words\n%$q = OpPtrAccessChain %to_byte %$p %c4\n"
        "%$b = OpLoad %i8 %$q\n%r = OpSConvert %i32 %$b",
        3,
    ),
    (
        "%$f = OpConvertSToF %vf %ab\n%$g = OpVectorTimesScalar %vf %$f %half\n"
        "%$x = OpCompositeExtract %f32 %$g 0\n%r = OpConvertFToS %i32 %$x",
        -3,
    ),
]


def computing_module():
    body, declarations = PROLOGUE, DECLARATIONS
    for n, (lines, _) in enumerate(CASES):
        declarations += f"%at{n} = OpConstant %i32 {n + 2}\n"
        lines += f"\n%$out = OpPtrAccessChain %global %words %at{n}\nOpStore %$out %$r\n"
        body += lines.replace("%r =", "%$r =").replace("$", f"n{n}_")
    return module(body, declarations)


@pytest.mark.executes
@pytest.mark.parametrize("reader", ["llvm-spirv", "our bitcode reader", "our text reader"])
def test_expansions_compute_the_right_words(reader):
    result = spirula.translate(computing_module(), to="llvm")
    if reader == "llvm-spirv":
        agreed(result)
        forward = tools.llvm_spirv(result.data)
    else:
        forward = spirula.translate(result.text if "text" in reader else result.data).data
    words = opencl.run_words(forward, [A & 0xFFFFFFFF, B] + [0] * len(CASES))
    assert words[2:] == [word & 0xFFFFFFFF for _, word in CASES]


def test_flags_and_memory_operands_are_kept():
    body = """
        %slot = OpVariable %private Function
        OpLifetimeStart %slot 0
        %a = OpLoad %i32 %words Volatile|Aligned 16
        %sum = OpIAdd %i32 %a %a
        %minus = OpSNegate %i32 %sum
        %f = OpConvertUToF %f32 %minus
        %g = OpFMul %f32 %f %f
        %h = OpFNegate %f32 %g
        %less = OpFUnordLessThan %bool %g %h
        %chosen = OpSelect %f32 %less %g %h
        %quotient = OpFDiv %f32 %chosen %f
        OpStore %words %minus Nontemporal
        OpCopyMemory %slot %words Aligned 8 Volatile|Aligned 2
        OpLifetimeStop %slot 0
    """
    annotations = """
        OpDecorate %slot Alignment 64
        OpDecorate %sum NoSignedWrap
        OpDecorate %sum NoUnsignedWrap
        OpDecorate %minus NoSignedWrap
        OpDecorate %g FPFastMathMode NotNaN|AllowRecip|AllowContract
        OpDecorate %h FPFastMathMode Fast
        OpDecorate %less FPFastMathMode NotInf
        OpDecorate %chosen FPFastMathMode NSZ|AllowReassoc
        OpDecorate %quotient FPMaxErrorDecorationINTEL 2.5
        OpDecorate %quotient UserSemantic "note"
    """
    assert_holds(
        inlined(written(module(body, annotations=annotations))),
        "alloca i32, align 64",
        "@llvm.lifetime.start.p0(i64 4, ptr",
        "@llvm.lifetime.end.p0(i64 4, ptr",
        "load volatile i32, ptr addrspace(1) %0, align 16",
        "add nuw nsw i32",
        "sub nsw i32 0,",
        "fmul nnan arcp contract float",
        "fneg fast float",
        "fcmp ninf ult float",
        "select reassoc nsz i1",
        "!fpmath !{float 2.500000e+00}",
        '!spirv.Decorations !{!{i32 5635, !"note"}}',
        "align 4, !nontemporal !{i32 1}",
        "(ptr align 8 %2, ptr addrspace(1) align 2 %0, i64 4, i1 true)",
    )


def test_the_end_of_a_part_does_not_end_the_whole_variable():
    body = "%v = OpVariable %private Function\n%b = OpBitcast %bytes %v\nOpLifetimeStop %b {}"
    for size, is_marked in ((2, False), (4, True)):
        source = module(body.format(size), "%bytes = OpTypePointer Function %i8")
        assert ("llvm.lifetime.end" in spirula.translate(source, to="llvm").text) == is_marked


def test_each_edge_has_a_phi_entry_and_each_latch_the_hint():
    body = """
        OpBranch %header
        %header = OpLabel
        %i = OpPhi %i32 %c0 %entry %next %left %c5 %right
        OpLoopMerge %exit %right PartialCount|DependencyLength 9 4
        OpBranch %choose
        %choose = OpLabel
        %next = OpIAdd %i32 %i %c1
        OpSwitch %i %exit 1 %left 2 %exit 3 %right 4 %exit
        %left = OpLabel
        OpBranchConditional %true %header %header
        %right = OpLabel
        OpBranchConditional %true %header %exit 3 5
        %exit = OpLabel
        %closed = OpPhi %i32 %next %choose %c7 %right
    """
    labels = ["entry", "header", "choose", "left", "right", "exit", "next"]
    names = "\n".join(f'OpName %{name} "{name}"' for name in labels)
    source = tools.spirv_as(module(body, annotations=names), "spv1.4")
    listing = inlined(written(source))
    assert_holds(
        listing,
        "[ 0, %entry ], [ %next, %left ], [ %next, %left ], [ 5, %right ]",
        "[ %next, %choose ], [ %next, %choose ], [ %next, %choose ], [ 7, %right ]",
        '!{!"llvm.loop.ivdep.safelen", i32 9}, !{!"llvm.loop.unroll.count", i32 4}}',
        '!prof !{!"branch_weights", i32 3, i32 5}',
    )
    hinted = [line for line in listing.splitlines() if "!llvm.loop !" in line]
    assert len(hinted) == 2
    assert len({line.split("!llvm.loop ")[1] for line in hinted}) == 1
    assert "br label %header\n" in listing


def test_a_hint_without_a_loop_is_dropped_with_a_warning():
    body = "OpLoopMerge %b %a Unroll\nOpBranch %a\n%a = OpLabel\nOpBranch %b\n%b = OpLabel"
    result = spirula.translate(module(body), to="llvm")
    assert "llvm.loop" not in result.text
    assert ["has no back edge" in warning.message for warning in result.warnings] == [True]


def test_a_wide_switch_and_a_long_chain_of_blocks(long_run):
    count = 100_000 if long_run else 300
    cases = " ".join(f"{n} %b{n}" for n in range(min(count, 30_000)))
    body = f"%a = OpLoad %i32 %words\nOpSwitch %a %b0 {cases}\n"
    body += "".join(f"%b{n} = OpLabel\nOpBranch %b{n + 1}\n" for n in range(count))
    result = spirula.translate(module(f"{body}%b{count} = OpLabel"), to="llvm")
    assert agreed(result, [19]).count("br label") == count
