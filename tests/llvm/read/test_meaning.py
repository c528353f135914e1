"""What attributes and metadata become, and what the operations with no direct opcode compute."""

import itertools
import re
import struct

import pytest

import spirula
from llvm.read import HEADER, read, translate_both
from referees import opencl, tools


def assembly(text):
    """The lines of the SPIR-V that `text` gives, as one string with single spaces."""
    return re.sub(r" +", " ", tools.spirv_dis(translate_both(HEADER + text)))


def check(text, present, absent=()):
    found = assembly(text)
    assert [pattern for pattern in present if not re.search(pattern, found)] == [], found
    assert [pattern for pattern in absent if re.search(pattern, found)] == [], found


def test_kernel_metadata():
    check(
        """
        define spir_kernel void @k(ptr addrspace(1) %0) !reqd_work_group_size !0
            !work_group_size_hint !1 !vec_type_hint !2 !intel_reqd_sub_group_size !3
            !kernel_arg_name !4 !kernel_arg_type_qual !5 !kernel_arg_base_type !6 { ret void }
        define void @old() { ret void }
        !opencl.kernels = !{!7}
        !spirv.ExecutionMode = !{!9}
        !opencl.ocl.version = !{!10}
        !0 = !{i32 8, i32 4, i32 2}
        !1 = !{i32 16}
        !2 = !{<4 x float> undef, i32 0}
        !3 = !{i32 32}
        !4 = !{!"input"}
        !5 = !{!"restrict volatile"}
        !6 = !{!"float*"}
        !7 = !{ptr @old, !8}
        !8 = !{!"reqd_work_group_size", i32 1, i32 2, i32 3}
        !9 = !{ptr @old, i32 31}
        !10 = !{i32 1, i32 2}
        """,
        [
            "%k LocalSize 8 4 2",
            "%k LocalSizeHint 16 1 1",
            f"%k VecTypeHint {4 << 16 | 5}",
            "%k SubgroupSize 32",
            "%input FuncParamAttr NoAlias",
            "%input Volatile",
            "%input = OpFunctionParameter %_ptr_CrossWorkgroup_float",
            'OpEntryPoint Kernel %old "old"',
            "%old LocalSize 1 2 3",
            "%old ContractionOff",
            "OpSource OpenCL_C 102000",
        ],
        ["LinkageAttributes", "%k ContractionOff"],
    )


def test_linkage_and_attributes():
    check(
        """
        @hidden = internal addrspace(1) constant i32 1, align 16
        @shown = addrspace(1) global i32 2, !spirv.Decorations !0
        @wanted = external addrspace(1) global i32
        @anywhere = addrspace(4) global i32 3
        @twin = alias i8 (i8, ptr), ptr @f
        declare i32 @pure(ptr) readnone
        define zeroext i8 @f(i8 signext %small, ptr nocapture readonly align 8 %p) noinline {
          %a = call i32 @pure(ptr %p)
          %b = load i32, ptr addrspace(1) @hidden
          %c = load i32, ptr addrspace(1) @wanted, !nontemporal !{i32 1}
          store volatile i32 %b, ptr addrspace(4) @anywhere, align 2
          ret i8 %small
        }
        define i32 @same(i32 %x) alwaysinline memory(none) { ret i32 %x }
        !0 = !{!{i32 21}}
        """,
        [
            "%hidden Constant",
            "%hidden Alignment 16",
            '%shown LinkageAttributes "shown" Export',
            "%shown Volatile",
            '%wanted LinkageAttributes "wanted" Import',
            r"%anywhere = OpVariable \S+ CrossWorkgroup",
            '%twin LinkageAttributes "twin" Export',
            "%f FuncParamAttr Zext",
            "%small FuncParamAttr Sext",
            "%p FuncParamAttr NoCapture",
            "%p FuncParamAttr NoWrite",
            "%p Alignment 8",
            r"%f = OpFunction \S+ DontInline",
            r"%pure = OpFunction \S+ Const",
            r"%same = OpFunction \S+ Inline\|Const",
            r"%wanted Aligned\|Nontemporal 4",
            r"%b Volatile\|Aligned 2",
        ],
        ["%hidden LinkageAttributes"],
    )


def test_a_decoration_on_the_wrong_kind_of_thing_is_dropped_with_a_warning():
    result = spirula.translate(
        HEADER + "define void @f(float %x) !spirv.ParameterDecorations !{!0} { ret void }\n"
        "!0 = !{!{i32 19}, !{i32 39, i32 2}}",
        to="opencl",
    )
    tools.spirv_val(result.data)
    assert [w.message.split()[2] for w in result.warnings] == ["Restrict", "FPRoundingMode"]


def test_constructors_run_in_order_of_priority():
    entry = "{ i32, ptr, ptr }"
    check(
        f"""
        @llvm.global_ctors = appending global [2 x {entry}]
            [{entry} {{ i32 9, ptr @late, ptr null }}, {entry} {{ i32 1, ptr @early, ptr null }}]
        @llvm.global_dtors = appending global [1 x {entry}]
            [{entry} {{ i32 0, ptr @end, ptr null }}]
        @llvm.used = appending global [1 x ptr] [ptr @end], section "llvm.metadata"
        define internal void @late() {{ ret void }}
        define internal void @early() {{ ret void }}
        define internal void @end() {{ ret void }}
        """,
        ["Initializer", "%end Finalizer", r"OpFunctionCall %void %early\n.*%void %late"],
        ["OpVariable"],
    )


def test_contraction_is_off_only_where_llvm_forbids_it():
    def kernel(name, body):
        return f"define spir_kernel void @{name}(float %x) {{ {body} ret void }}\n"

    check(
        "define float @times(float %x) { %y = fmul float %x, %x  ret float %y }\n"
        + kernel("strict", "%y = fmul float %x, %x  %z = fadd contract float %y, %x")
        + kernel("distant", "%y = call float @times(float %x)  %z = fsub float %y, %x")
        + kernel("free", "%y = fmul contract float %x, %x  %z = fadd fast float %y, %x")
        + kernel("alone", "%y = call float @times(float %x)"),
        ["%strict ContractionOff", "%distant ContractionOff"],
        ["%free ContractionOff", "%alone ContractionOff"],
    )


@pytest.mark.parametrize(
    ("hints", "control"),
    [
        ('!{!"llvm.loop.unroll.enable"}', "Unroll"),
        ('!{!"llvm.loop.unroll.full"}', "Unroll"),
        ('!{!"llvm.loop.unroll.disable"}', "DontUnroll"),
        ('!{!"llvm.loop.unroll.count", i32 1}', "DontUnroll"),
        ('!{!"llvm.loop.ivdep.enable"}', "DependencyInfinite"),
        (
            '!{!"llvm.loop.unroll.count", i32 4}, !{!"llvm.loop.ivdep.safelen", i32 7}',
            "DependencyLength|PartialCount 7 4",
        ),
        ('!{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.runtime.disable"}', None),
    ],
)
def test_loop_hints(hints, control):
    found = assembly(
        "define void @f(i1 %c) { br label %l  l: br i1 %c, label %l, label %e, !llvm.loop !0\n"
        f"e: ret void }}  !0 = distinct !{{!0, {hints}}}"
    )
    assert re.findall("OpLoopMerge %e %l (.*)", found) == ([control] if control else [])


def test_atomics_keep_their_scope_and_order():
    check(
        """
        define void @f(ptr addrspace(1) %p) {
          %a = atomicrmw sub ptr addrspace(1) %p, i32 7 syncscope("workgroup") monotonic
          %b = load atomic i32, ptr addrspace(1) %p syncscope("subgroup") acquire, align 4
          %c = cmpxchg ptr addrspace(1) %p, i32 7, i32 9 syncscope("device") release acquire
          fence seq_cst
          ret void
        }
        """,
        [
            "OpAtomicISub %uint %.+ %uint_2 %uint_0 %uint_7",
            f"OpAtomicLoad %uint %.+ %uint_3 %uint_{0x302}",
            f"OpAtomicCompareExchange %uint .+ %uint_1 %uint_{0x308} %uint_{0x302} %uint_9 %uint_7",
            f"OpMemoryBarrier %uint_0 %uint_{0x310}",
        ],
    )


def test_typed_pointers_to_handles_and_to_oneself():
    check(
        """
        %a = type { [2 x %b]*, void (%a*)* addrspace(1)*, i32 }
        %b = type { %a }
        define i32 @f(%b* %p) {
          %q = getelementptr %b, %b* %p, i32 0, i32 0, i32 2
          %v = load i32, i32* %q
          ret i32 %v
        }
        """,
        ["%b = OpTypeStruct %a"],
    )
    types = read(
        """
        %opencl.image2d_array_depth_wo_t.3 = type opaque
        %spirv.Image._float_2_0_0_0_0_0_0 = type opaque
        declare void @f(%opencl.image2d_array_depth_wo_t.3 addrspace(1)*,
          target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 1),
          %spirv.Image._float_2_0_0_0_0_0_0 addrspace(1)*,
          target("spirv.Image", float, 2, 0, 0, 0, 0, 0, 0))
        """
    ).functions[0].type.members  # fmt: skip
    assert types[1] is types[2] and types[3] is types[4] and types[1] is not types[3]


@pytest.mark.parametrize(
    ("header", "model"),
    [
        ('target triple = "spir"', "Physical32"),
        ('target triple = "spirv32v1.2-unknown-unknown"', "Physical32"),
        ('target triple = "spirv64"', "Physical64"),
        ('target triple = "unknown-unknown-unknown"', "Physical64"),
        ('target datalayout = "e-p:32:32"', "Physical32"),
    ],
)
def test_pointer_width(header, model):
    module = spirula.translate(
        f"{header}\ndefine void @f() {{ ret void }}", to="opencl", check=True
    )
    assert f"OpMemoryModel {model} OpenCL" in tools.spirv_dis(module.data)


@pytest.mark.executes
def test_operations_on_one_bit():
    """The two input words are 0 and 1, so that no operand is a constant."""
    cases = []
    for a, b in itertools.product((0, 1), repeat=2):
        results = {
            "add": a ^ b,
            "sub": a ^ b,
            "xor": a ^ b,
            "mul": a & b,
            "and": a & b,
            "or": a | b,
        }
        results |= {"udiv": a, "urem": 0} if b else {"shl": a, "lshr": a, "ashr": a}
        results |= {"icmp eq": a == b, "icmp ne": a != b}
        for sign, (x, y) in {"u": (a, b), "s": (-a, -b)}.items():
            orders = {"gt": x > y, "ge": x >= y, "lt": x < y, "le": x <= y}
            results |= {f"icmp {sign}{name}": truth for name, truth in orders.items()}
        cases += [(f"{name} i1 %t{a}, %t{b}", "i1", int(bit)) for name, bit in results.items()]
    cases += [
        ("sext i1 %t1 to i32", "i32", 0xFFFFFFFF),
        ("uitofp i1 %t1 to float", "float", 0x3F800000),
        ("sitofp i1 %t1 to float", "float", 0xBF800000),
        ("sitofp i1 %t0 to float", "float", 0),
        ("fptoui float %half to i1", "i1", 0),
        ("trunc i32 %two to i1", "i1", 0),
        ("xor i1 %t0, true", "i1", 1),
        ("fcmp true float %half, %half", "i1", 1),
        ("freeze i32 poison", "i32", 0),
    ]
    lines = [
        "%w0 = load i32, ptr addrspace(1) %p",
        "%p1 = getelementptr i32, ptr addrspace(1) %p, i32 1",
        "%w1 = load i32, ptr addrspace(1) %p1",
        "%t0 = trunc i32 %w0 to i1",
        "%t1 = trunc i32 %w1 to i1",
        "%two = add i32 %w1, %w1",
        "%half = select i1 %t1, float 0.5, float 0.0",
    ]
    for n, (operation, type, _) in enumerate(cases):
        lines.append(f"%r{n} = {operation}")
        lines.append(f"%w.{n} = {'zext' if type == 'i1' else 'bitcast'} {type} %r{n} to i32")
        lines.append(f"%p.{n} = getelementptr i32, ptr addrspace(1) %p, i32 {n + 2}")
        lines.append(f"store i32 %w.{n}, ptr addrspace(1) %p.{n}")
    body = "\n".join(lines)
    module = translate_both(
        f"{HEADER}define spir_kernel void @main_kernel(ptr addrspace(1) %p) {{{body} ret void }}"
    )
    words = opencl.run_words(module, [0, 1] + [7] * len(cases))[2:]
    assert [(case, word) for case, word in zip(cases, words, strict=True) if case[2] != word] == []


def test_floats_written_as_doubles_keep_their_bits():
    singles = [0x00000001, 0x007FFFFF, 0x00800000, 0x7F7FFFFF, 0x80000000, 0xFF800000, 0x3EAAAAAB]
    doubles = [struct.pack(">d", *struct.unpack(">f", struct.pack(">I", n))) for n in singles]
    spelled = [f"float 0x{double.hex()}" for double in doubles] + ["float 0x7FF0000020000000"]
    text = f"@g = addrspace(1) global [8 x float] [{', '.join(spelled)}]"
    parts = read(text).globals[0].args[1].args
    assert [part.literals[0] for part in parts] == [*singles, 0x7F800001]
