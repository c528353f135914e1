"""The families that PoCL cannot run: valid output, holding the instruction that each row names."""

import re

import pytest

import spirula
from referees import tools
from spirula.builtins.groups import COLLECTIVES, SUB_GROUP_ONLY
from spirula.builtins.intrinsics import WORK_ITEM_INTRINSICS
from spirula.builtins.runtime import BLOCK_CALLS, IMAGE_TYPES, RUNTIME
from spirula.grammar.instructions import INSTRUCTIONS

FULL_HEADER = ["-cl-std=CL2.0", "-cl-no-stdinc", "-include", "opencl-c.h"]
BUILDS = [(14, "-O0"), (19, "-O2"), (22, "-O0"), (22, "-O2")]

RUNTIME_SOURCE = """
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define TRANSFER(GROUP) \\
    id = GROUP##reserve_read_pipe(in, 2); read_pipe(in, id, 0, p); \\
    GROUP##commit_read_pipe(in, id); \\
    id = GROUP##reserve_write_pipe(out, 2); write_pipe(out, id, 1, p); \\
    GROUP##commit_write_pipe(out, id);
kernel void k(global int *p, local int *l, read_only pipe int in, write_only pipe int out) {
    reserve_id_t id;
    TRANSFER() TRANSFER(work_group_) TRANSFER(sub_group_)
    p[0] = is_valid_reserve_id(id) + read_pipe(in, p) + write_pipe(out, p);
    p[1] = get_pipe_num_packets(in) + get_pipe_max_packets(out);
    event_t copy = async_work_group_copy(l, p, 4, 0);
    wait_group_events(1, &copy);
    prefetch(p, 2);

    queue_t queue = get_default_queue();
    clk_event_t event = create_user_event(), done;
    size_t sizes[3] = {1, 2, 3};
    ndrange_t range = ndrange_2D(sizes, sizes);
    enqueue_kernel(queue, 0, range, ^{ p[2] = 1; });
    enqueue_kernel(queue, 0, ndrange_1D(5, 6, 7), ^(local void *a) { p[3] = 1; }, 8u);
    enqueue_kernel(queue, 0, ndrange_3D(sizes), 1, &event, &done, ^{ });
    enqueue_kernel(queue, 0, range, 0, 0, 0, ^(local void *a, local void *b) { p[4] = 1; }, 4u, 8u);
    void (^block)(void) = ^{ p[5] = 1; };
    block();
    p[6] = get_kernel_work_group_size(block) + get_kernel_preferred_work_group_size_multiple(block);
    p[7] = get_kernel_max_sub_group_size_for_ndrange(range, block);
    p[8] = get_kernel_sub_group_count_for_ndrange(range, block);
    enqueue_marker(queue, 1, &event, &done);
    retain_event(event);
    set_user_event_status(event, is_valid_event(done));
    capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, p);
    release_event(event);

    int *any = p[9] ? (int *)p : (int *)l;
    p[10] = (to_global(any) != 0) + (to_local(any) != 0) + (to_private(any) != 0) + get_fence(any);
    printf("%d %v2f %s\\n", p[0], (float2)(1), "text");
}
"""


def missing(rows, text):
    names = {INSTRUCTIONS[row.opcode][0] for row in rows}
    return sorted(name for name in names if not re.search(rf"\b(Op)?{name}\b", text))


def module(body, declarations="", parameters=""):
    return (
        f'target triple = "spir64"\n{declarations}\n'
        f"define spir_kernel void @k({parameters}) {{\n{body}\nret void\n}}\n"
    )


@pytest.mark.parametrize(("version", "level"), BUILDS)
def test_pipes_events_and_enqueue(version, level, lower):
    text = lower(tools.clang(version, RUNTIME_SOURCE, [level, "-cl-std=CL2.0"])).text
    assert missing(RUNTIME + BLOCK_CALLS, text) == []
    assert re.search(r"OpBuildNDRange \S+ %ulong_6 %ulong_7 %ulong_5", text)
    assert text.count("OpGenericCastToPtrExplicit") >= 3


@pytest.mark.parametrize("target", ["spir", "spirv64"])
def test_cxx_and_narrow_addresses(target, lower):
    source = """
        template <typename T> T sum(const T *from) { return vload2(get_local_id(1), from).y; }
        kernel void k(global float *f, local float *l, global atomic_float *a, image2d_array_t i) {
            event_t event = async_work_group_copy(l, f, get_image_array_size(i), 0);
            wait_group_events(1, &event);
            float expected = sum(f), whole;
            f[get_global_id(0)] = atomic_compare_exchange_weak(a, &expected, fract(f[1], &whole));
            printf("%f", work_group_broadcast(whole, 1, 2, 3) + atomic_fetch_min(a, 1.0f));
        }
    """
    text = lower(tools.clang(22, source, ["-O2", "-cl-std=clc++2021", f"--target={target}"])).text
    assert ("OpTypeInt 64" in text) == (target == "spirv64")


def test_collectives(lower):
    scalars = {"f": "float", "s": "int", "u": "uint", "i": "int", "": "int"}
    lines = []
    rows = [("work", row) for row in COLLECTIVES] + [("sub", row) for row in SUB_GROUP_ONLY]
    for group, row in rows:
        letters = {"T": f"({scalars[row.kind]})p[0]", "z": "p[1]", "i": "2", "4": "(uint4)p[2]"}
        call = f"{group}_group_{row.name}({', '.join(letters[x] for x in row.shape[2:])})"
        lines.append(f"p[3] += {call}{'.x' * (row.shape[0] == '4')};")
    # No clang declares cl_khr_work_group_uniform_arithmetic.
    declarations = {
        "{0} __attribute__((overloadable)) work_group_{1}({0});".format(scalars[row.kind], row.name)
        for row in COLLECTIVES
        if INSTRUCTIONS[row.opcode][0].endswith("KHR")
    }
    masks = " + ".join(f"get_sub_group_{name}_mask().x" for name in ("eq", "ge", "gt", "le", "lt"))
    body = "\n".join([*lines, f"p[4] = {masks}; sub_group_barrier(p[5], p[6]);"])
    source = "\n".join([*sorted(declarations), f"kernel void k(global int *p) {{ {body} }}"])
    ir = tools.clang(22, source, ["-O1", *FULL_HEADER])
    uniform = "SPV_KHR_uniform_group_instructions"
    text = lower(ir, [uniform, "SPV_KHR_subgroup_rotate"]).text
    assert missing(COLLECTIVES + SUB_GROUP_ONLY, text) == []
    assert "Rotate" not in lower(ir, [uniform]).text
    with pytest.raises(spirula.Unsupported, match=uniform):
        lower(ir)


def image_kernel(name, form):
    dimension, is_depth, is_arrayed, is_multisampled = form
    lanes = {1: 2, 2: 4}.get(dimension, 1) + is_arrayed
    whole, real = (f"({scalar}{['', '', 2, 4, 4][lanes]})p[0]" for scalar in ("int", "float"))
    lines = ["p[1] = get_image_width(in) + get_image_channel_order(in);"]
    lines += ["p[2] = get_image_array_size(in);"] * is_arrayed
    lines += ["p[3] = get_image_height(in) + get_image_dim(in).y;"] * (dimension in (1, 2))
    for suffix in ["f"] if is_depth else ["f", "i", "ui"]:
        read, lane = f"read_image{suffix}", "" if is_depth else ".x"
        if is_multisampled:
            lines.append(f"p[4] += {read}(in, {whole}, 1){lane} + get_image_num_samples(in);")
            continue
        lines.append(f"write_image{suffix}(out, {whole}, {read}(in, {whole}));")
        if "buffer" not in name:
            slope = f"(float{['', 2, 4][dimension]})p[5]"
            lines.append(f"write_image{suffix}(out, {whole}, 0, {read}(in, s, {real}, 2.0f));")
            lines.append(f"p[6] += {read}(in, s, {real}, {slope}, {slope}){lane};")
            lines.append(f"p[7] += {read}(in, s, {whole}){lane} + get_image_num_mip_levels(in);")
    out = "" if is_multisampled else f", write_only {name}_t out"
    head = f"kernel void k_{name}(global int *p, sampler_t s, {name}_t in{out})"
    return f"{head} {{ {' '.join(lines)} }}\n"


IMAGE_SOURCE = "".join(
    [
        f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n"
        for name in ("gl_msaa_sharing", "mipmap_image", "mipmap_image_writes", "3d_image_writes")
    ]
    + [image_kernel(name, form) for name, form in IMAGE_TYPES.items()]
)


@pytest.mark.parametrize(("version", "level"), [(14, "-O1"), (22, "-O0")])
def test_every_image_type(version, level, lower):
    text = lower(tools.clang(version, IMAGE_SOURCE, [level, "-cl-std=CL2.0"])).text
    for operand in ("Grad", "Lod %float_2", "Sample %uint_1"):
        assert operand in text


def test_a_write_to_a_level_is_refused():
    source = """
        #pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
        kernel void k(write_only image1d_t out) { write_imagei(out, 7, 3, (int4)(0)); }
    """
    with pytest.raises(spirula.Unsupported, match="mipmap level other than 0"):
        spirula.translate(tools.clang(22, source, ["-O1", "-cl-std=CL2.0"]))


def with_plain_pointers(ir):
    """What clang 15 and 16 write, made from what a later one does."""
    spaces = {"Image": 1, "Pipe": 1, "Sampler": 2}
    ir = re.sub(r'(target\("spirv\.\w+"[^)]*\)) zeroinitializer', r"\1 null", ir)
    pointer = lambda found: f"ptr addrspace({spaces.get(found[1], 0)})"  # noqa: E731
    return re.sub(r'target\("spirv\.(\w+)"[^)]*\)', pointer, ir)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("source", [RUNTIME_SOURCE, IMAGE_SOURCE], ids=["runtime", "images"])
def test_plain_pointers_get_the_same_types(source, level, lower):
    source += """
        __attribute__((noinline)) event_t pass(event_t event) { return event; }
        __attribute__((noinline)) int width(image2d_t image) { return get_image_width(image); }
        kernel void unused(global int *p, local int *l, write_only image3d_t idle,
                           write_only pipe int quiet, image2d_t image) {
            event_t event = 0;
            for (int i = 0; i < p[0]; i++) event = pass(async_work_group_copy(l, p, 1, event));
            p[1] = width(image);
        }
    """
    ir = tools.clang(19, source, [level, "-cl-std=CL2.0"])
    opaque = r"OpType(?:Image|Sampler|Event|DeviceEvent|Queue|Pipe|ReserveId).*"
    typed, plain = (re.findall(opaque, lower(text).text) for text in (ir, with_plain_pointers(ir)))
    assert sorted(plain) == sorted(typed)


def test_spirv_spellings(lower):
    source = """
        #define DECLARE __attribute__((overloadable))
        typedef struct { uint low, high; } pair;
        DECLARE pair __spirv_IAddCarry(uint, uint);
        DECLARE uchar __spirv_ConvertFToU_Ruchar_sat_rtp(float);
        DECLARE char4 __spirv_IsNan(float4);
        DECLARE bool __spirv_Any(char4);
        DECLARE int __spirv_GroupIAdd(int, int, int);
        DECLARE int __spirv_AtomicIAdd(global int *, int, int, int);
        DECLARE int __spirv_Load(global int *, int, int);
        DECLARE float4 __spirv_ocl_vloadn_Rfloat4(size_t, global float *, int);
        DECLARE void __spirv_ocl_vstore_half_r(float, size_t, global half *, int);
        DECLARE float __spirv_ocl_frexp(float, global int *);
        DECLARE event_t __spirv_GroupAsyncCopy(int, local int *, global int *, size_t, size_t,
                                               event_t);
        DECLARE local void *__spirv_GenericCastToPtrExplicit_ToLocal(void *, int);
        DECLARE int __spirv_NoSuchInstruction(int);
        DECLARE void __spirv_Return(void);
        kernel void k(global int *p, global float *f, local int *l) {
            p[0] = __spirv_IAddCarry(p[1], p[2]).high + __spirv_ConvertFToU_Ruchar_sat_rtp(f[0]);
            p[1] = __spirv_Any(__spirv_IsNan(__spirv_ocl_vloadn_Rfloat4(1, f, 4)));
            p[2] = __spirv_GroupIAdd(2, 2, __spirv_AtomicIAdd(p, 1, 0, __spirv_Load(p, 3, 4)));
            __spirv_ocl_vstore_half_r(__spirv_ocl_frexp(f[1], p), 0, (global half *)f, 3);
            __spirv_GroupAsyncCopy(2, l, p, 1, 1, 0);
            p[3] = __spirv_NoSuchInstruction(!__spirv_GenericCastToPtrExplicit_ToLocal(l, 4));
            __spirv_Return();
        }
    """
    imports = ["_Z25__spirv_NoSuchInstructioni", "_Z14__spirv_Returnv"]
    text = lower(tools.clang(22, source, ["-O1", "-cl-std=CL2.0"]), imports=imports).text
    for pattern in (
        "OpIAddCarry", "SaturatedConversion", "FPRoundingMode RTP", "OpIsNan", "OpAny",
        "OpGroupIAdd .* ExclusiveScan", r"OpLoad .* Volatile\|Aligned 4", "vloadn .* 4",
        "vstore_half_r .* RTN", "frexp", "OpGroupAsyncCopy", "CastToPtrExplicit .* Workgroup",
    ):  # fmt: skip
        assert re.search(pattern, text)


def test_clangs_own_intrinsics(lower):
    source = (
        "#include <__clang_spirv_builtins.h>\nkernel void k(global long *p) { int *g = 0; p[0] = "
    )
    names = re.findall(r"\w+", """NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId
        GlobalInvocationId GlobalSize GlobalOffset""")  # fmt: skip
    calls = [f"__spirv_BuiltIn{name}(1)" for name in names]
    names = "SubgroupSize SubgroupMaxSize NumSubgroups SubgroupId SubgroupLocalInvocationId"
    calls += [f"__spirv_BuiltIn{name}()" for name in names.split()]
    source += " + ".join(calls) + " + !__spirv_GenericCastToPtrExplicit_ToLocal(g, 4); }"
    ir = tools.clang(22, source, ["-O1", "-cl-std=CL2.0", "--target=spirv64"])
    assert ir.count("declare") >= len(WORK_ITEM_INTRINSICS)
    text = lower(ir).text
    for call in calls:
        assert "BuiltIn " + call.removeprefix("__spirv_BuiltIn").partition("(")[0] in text


def test_hints_leave_only_their_values(lower):
    body = """
        %v = alloca i32
        call void @llvm.lifetime.start.p0(ptr %v)
        %saved = call ptr @llvm.stacksave.p0()
        %kept = call ptr @llvm.invariant.start.p0(i64 4, ptr %v)
        call void @llvm.invariant.end.p0(ptr %kept, i64 4, ptr %v)
        %likely = call i32 @llvm.expect.i32(i32 %x, i32 1)
        %known = call i1 @llvm.is.constant.i32(i32 %likely)
        call void @llvm.assume(i1 %known)
        %size = call i32 @llvm.objectsize.i32.p0(ptr %v, i1 false, i1 true, i1 false)
        %chosen = select i1 %known, i32 %likely, i32 %size
        store i32 %chosen, ptr %v
        call void @llvm.stackrestore.p0(ptr %saved)
        call void @llvm.lifetime.end.p0(i64 4, ptr %v)
    """
    declarations = """
        declare void @llvm.lifetime.start.p0(ptr)
        declare void @llvm.lifetime.end.p0(i64, ptr)
    """
    ir = module(body, declarations, "i32 %x")
    text = lower(ir).text
    assert "OpSelect %uint %false %x %uint_4294967295" in text
    assert re.findall(r"OpLifetime\w+", text) == ["OpLifetimeStart", "OpLifetimeStop"]
    assert "OpAssumeTrueKHR" in lower(ir, ["SPV_KHR_expect_assume"]).text
    ends_elsewhere = ir.replace("end.p0(i64 4, ptr %v)", "end.p0(i64 4, ptr %saved)")
    assert "OpLifetime" not in lower(ends_elsewhere).text


def test_what_is_no_builtin_stays_a_call(lower):
    declarations = """
        define float @_Z3cosf(float %x) { ret float %x }
        declare i32 @_Z3sini(i32)
        declare float @_Z4fmaxf(float)
        declare float @sqrt(float)
    """
    body = """
        call float @_Z3cosf(float 1.0)
        call i32 @_Z3sini(i32 1)
        call float @_Z4fmaxf(float 1.0)
        call float @sqrt(float 1.0)
    """
    text = lower(module(body, declarations), imports=["_Z3sini", "_Z4fmaxf", "sqrt"]).text
    assert text.count("OpFunctionCall") == 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("i32 @llvm.no.such.thing(i32 %x)", "llvm.no.such.thing"),
        ("i32 @llvm.sqrt.i32(i32 %x)", "llvm.sqrt.i32"),
        ("i32 @printf(ptr %p)", "SPV_EXT_relaxed_printf_string_address_space"),
        ("i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 %x, i32 %x)", "not a constant"),
        ("i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 99, i32 %x)", "not a valid GroupOperation"),
        ("i32 @_Z15get_image_width3foo(ptr %p)", "what kind of image"),
    ],
)
def test_refusals(call, words):
    declaration = "declare " + re.sub(r" (%\w+|[\d.]+)(?=[,)])", "", call)
    with pytest.raises(spirula.Error, match=words) as caught:
        spirula.translate(
            module(f"call {call}", declaration, "i32 %x, ptr %p"), to="opencl", check=True
        )
    assert caught.value.diagnostics[0].line
