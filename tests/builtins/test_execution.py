"""Work-items, atomics, barriers, collectives, copies and images, against PoCL's own build."""

import numpy as np
import pytest

from referees import opencl, tools
from referees.launch import Buffer, Image, Launch, Sampler
from spirula.builtins.execution import ATOMICS, OLD_ATOMICS, WORK_ITEMS

pytestmark = pytest.mark.executes

# clang declares the builtins of most extensions only in the full header.
FULL_HEADER = ["-cl-no-stdinc", "-include", "opencl-c.h"]


def keeping(expressions, before="", parameters=""):
    """A kernel in which each item stores every expression."""
    lines = [f"out[{n} * 16 + i] = {expression};" for n, expression in enumerate(expressions)]
    head = f"kernel void k(global long *out{parameters}) {{ int i = get_global_linear_id();"
    return "\n".join([head, before, *lines, "}"]), Buffer(np.zeros(16 * len(lines), np.int64))


def test_work_items(agrees_with_source):
    expressions = []
    for row in WORK_ITEMS:
        if row.shape == "z:z":
            expressions += [f"{row.name}({dimension})" for dimension in (0, 1, 2, "i % 3")]
        elif row.shape == "z:" and row.name != "get_enqueued_num_sub_groups":
            expressions.append(f"{row.name}()")
    source, out = keeping(expressions)
    agrees_with_source(source, Launch("k", (4, 2, 2), (2, 1, 2), [out]))


def test_dimensions_that_do_not_exist(lower):
    names = [row.name for row in WORK_ITEMS if row.shape == "z:z"]
    source, out = keeping([f"{name}({at})" for name in names for at in (3, "i + 3", "~i")])
    module = lower(tools.clang(22, source, ["-O2", "-cl-std=CL3.0"])).data
    got = opencl.run(module, Launch("k", (16,), (4,), [out]))[0].reshape(len(names), -1)
    wanted = [{int(name.endswith(("size", "groups")))} for name in names]
    assert [set(row) for row in got.tolist()] == wanted


def test_atomics(agrees_with_source):
    """Each item has a cell of its own, so every old and new value is known."""
    types = {"i": "long", "s": "int", "u": "uint", "f": "float"}
    expressions = []
    for row in OLD_ATOMICS:
        type = types[row.kind]
        if type == "float" and row.name != "atomic_xchg":
            continue  # Only llvm-spirv writes these; OpenCL C does not have them.
        name = row.name.replace("atomic", "atom") if type == "long" else row.name
        values = [f", ({type})(i % 3 * 9 - 7)", f", ({type})i"][: row.shape.count("T") - 1]
        call = f"{name}((global {type} *)(cells + i){''.join(values)})"
        expressions += [
            "cells[i] = i - 7",
            f"as_int(({type.replace('long', 'int')}){call})",
            "cells[i]",
        ]
    for row in ATOMICS:
        if row.kind == "" or (row.kind == "f" and "fetch" in row.name):
            continue
        type = types[row.kind]
        compares = "compare" in row.name
        values = f", ({type} *)&expected" * compares + f", ({type})(5 - i)" * (
            "load" not in row.name
        )
        orders = ", memory_order_seq_cst" + ", memory_order_relaxed" * compares
        for suffix, more in [("", ""), ("_explicit", orders + ", memory_scope_work_group")]:
            call = f"{row.name}{suffix}((global atomic_{type} *)(cells + i){values}{more})"
            start = "(cells[i] = 0x40400000 - i % 2 * 0x80000000L, expected = 0x40400000)"
            expressions += [start, f"({call}, 0)" if row.shape[0] == "v" else call]
            expressions.append("cells[i] * 3 + expected")
    flag = "(global atomic_flag *)(cells + i)"
    expressions += [
        "(atomic_init((global atomic_long *)(cells + i), i), cells[i])",
        f"(atomic_flag_clear({flag}), atomic_flag_test_and_set({flag}))",
        *["atomic_compare_exchange_strong((atomic_long *)(cells + i), (long *)out + i, 3L)"] * 2,
        f"atomic_flag_test_and_set_explicit({flag}, memory_order_acquire)",
        "atomic_fetch_add_explicit((global atomic_long *)(cells + i), 2L, i % 2 * 5, 1 + i % 2)",
    ]
    source, out = keeping(expressions, "long expected = 0;", ", global long *cells")
    agrees_with_source(source, Launch("k", (16,), (1,), [out, Buffer(np.zeros(16, np.int64))]))


def test_barriers_collectives_and_copies(agrees_with_source):
    before = """
        local int shared[16]; local long4 wide[4];
        int own = get_local_id(0), x = i * i % 7 - 3;
        shared[own] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
        int next = shared[(own + 1) % 8];
        work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
        prefetch(in, 4);
        event_t event = async_work_group_strided_copy(shared, (global const int *)in, 8, 3, 0);
        event = async_work_group_copy(wide, (global const long4 *)in, 4, event);
        wait_group_events(1, &event);
    """
    expressions = ["next", "shared[own]", "wide[own % 4].z"]
    expressions += ["work_group_all(x > -3) != 0", "work_group_any(x > 0) != 0"]
    expressions += ["work_group_broadcast(x, 3)", "work_group_broadcast(x, 2, 0)"]
    expressions += [
        "work_group_reduce_add(x)",
        "work_group_reduce_min((uint)x)",
        "work_group_scan_inclusive_max(x)",
        "work_group_scan_exclusive_add((float)x)",
        "sub_group_reduce_min(x)",
        "sub_group_scan_inclusive_add(x)",
        "sub_group_broadcast(x, 1)",
    ]
    source, out = keeping(expressions, before, ", global const long *in")
    agrees_with_source(source, Launch("k", (16,), (8,), [out, Buffer(np.arange(16) * (2**32 + 3))]))


def test_images(agrees_with_source):
    before = """
        sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
        const sampler_t edge = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        int2 at = (int2)(i % 4, i / 4);
        write_imageui(target, at, (uint4)(i, -i, 2, 3));
    """
    expressions = [
        "read_imagef(flat, smooth, (float2)(i * 0.125f, 0.5f)).y * 16",
        "read_imagef(flat, edge, at - 1).x",
        "read_imagef(flat, given, at * 3).z",
        "read_imagei(deep, (int4)(at / 2, 1, 0)).w",
        "read_imagei(deep, edge, (int4)(at, 0, 0)).x",
        *[f"get_image_{name}(flat)" for name in ("width", "height", "channel_order")],
        *[f"get_image_{name}(deep)" for name in ("depth", "channel_data_type")],
        *["get_image_dim(flat).y", "get_image_dim(deep).z", "get_image_dim(deep).w"],
    ]
    parameters = ", image2d_t flat, image3d_t deep, write_only image2d_t target, sampler_t given"
    source, out = keeping(expressions, before, parameters)
    images = [
        Image(np.arange(80, dtype=np.float32).reshape(4, 5, 4)),
        Image(np.arange(-48, 48, dtype=np.int32).reshape(2, 3, 4, 4)),
        Image(np.zeros((4, 4, 4), np.uint32), writable=True),
    ]
    agrees_with_source(source, Launch("k", (16,), (4,), [out, *images, Sampler()]))


def test_dot_products(lower):
    def lanes(word, sign):
        return np.array([word], np.uint32).view(np.int8 if sign == "s" else np.uint8).astype(int)

    words = [0x80808080, 0xFFFFFFFF, 0x7F01FE80, 0x01020304] * 4
    expressions, wanted = [], []
    for signs in ("ss", "uu", "su", "us"):
        result, limit = ("uint", 2**32 - 1) if signs == "uu" else ("int", 2**31 - 1)
        a, b = (
            f"as_{'u' * (sign == 'u')}char4(in[{at}])"
            for sign, at in zip(signs, ("i", "i / 4"), strict=True)
        )
        packed = f"4x8packed_{signs}_{result}(in[i], in[i / 4]"
        start = f"({result}){limit - 100}"
        expressions += [f"dot({a}, {b})", f"dot_{packed})"]
        expressions += [f"dot_acc_sat({a}, {b}, {start})", f"dot_acc_sat_{packed}, {start})"]
        sums = [int(lanes(words[i], signs[0]) @ lanes(words[i // 4], signs[1])) for i in range(16)]
        wanted += sums * 2 + [min(limit, limit - 100 + total) for total in sums] * 2
    source, out = keeping(expressions, "", ", global uint *in")
    ir = tools.clang(22, source, ["-O2", "-cl-std=CL3.0", *FULL_HEADER])
    launch = Launch("k", (16,), (1,), [out, Buffer(np.array(words, np.uint32))])
    assert opencl.run(lower(ir).data, launch)[0].tolist() == wanted
    assert lower(ir, ["SPV_KHR_integer_dot_product"]).text.count("Dot") >= 16


def kernel(body, declarations=""):
    head = "define spir_kernel void @main_kernel(ptr addrspace(1) %p)"
    return f'target triple = "spir64"\n{declarations}\n{head} {{\n{body}\nret void\n}}'


def test_updates_that_need_a_loop(lower):
    """Eight items apply each update to one cell, with the same operand."""
    updates = [
        ("nand", "i32 12", 10, lambda old: ~(old & 12) % 2**32),
        ("uinc_wrap", "i32 5", 3, lambda old: 0 if old >= 5 else old + 1),
        ("udec_wrap", "i32 5", 9, lambda old: 5 if old == 0 or old > 5 else old - 1),
        ("usub_cond", "i32 5", 23, lambda old: old - 5 if old >= 5 else old),
        ("usub_sat", "i32 5", 23, lambda old: max(0, old - 5)),
        ("fadd", "float 1.5", 2.0, lambda old: old + 1.5),
        ("fsub", "float 1.5", 2.0, lambda old: old - 1.5),
        ("fmin", "float -1.5", 2.0, lambda old: -1.5),
        ("fmax", "float -1.5", 2.0, lambda old: old),
        ("fminimum", "float -0.0", 0.0, lambda old: -0.0),
    ]

    def word(value):
        return int(np.float32(value).view(np.uint32)) if isinstance(value, float) else value

    lines, wanted = [], []
    for index, (name, operand, value, step) in enumerate(updates):
        lines.append(f"%{name} = getelementptr i32, ptr addrspace(1) %p, i64 {index}")
        lines.append(f"atomicrmw {name} ptr addrspace(1) %{name}, {operand} acq_rel")
        for _ in range(8):
            value = step(value)
        wanted.append(word(value))
    text = kernel("\n".join(lines))
    assert opencl.run_words(lower(text).data, [word(row[2]) for row in updates], group=8) == wanted
    extended = lower(text, ["SPV_EXT_shader_atomic_float_add"]).text
    assert extended.count("OpAtomicFAddEXT") == 2
    assert "OpAtomicFMinEXT" not in extended


def test_copies_and_fills(lower):
    """The first word holds the sizes and the byte that are not constants."""
    steps = [
        ("memmove", 10, 8, "i64 %n"),
        ("memmove", 20, 23, "i64 9"),
        ("memcpy", 40, 8, "i64 %n"),
        ("memcpy", 50, 8, "i64 0"),
        ("memset", 52, "0", "i64 5"),
        ("memset", 58, "171", "i64 3"),
        ("memset", 62, "%byte", "i64 %n"),
        ("memset", 80, "7", "i64 1500"),
    ]
    lines = ["%byte = load i8, ptr addrspace(1) %p", "%n = zext i8 %byte to i64"]
    memory = bytearray((7 + 3 * at) % 251 for at in range(1600))
    words = np.frombuffer(bytes(memory), np.uint32)
    for name, target, source, size in steps:
        count = 7 if "%" in size else int(size[4:])
        lines.append(f"%to{target} = getelementptr i8, ptr addrspace(1) %p, i64 {target}")
        if name == "memset":
            name, given = "memset.p1", f"i8 {source}"
            memory[target : target + count] = [7 if "%" in source else int(source)] * count
        else:
            lines.append(f"%from{target} = getelementptr i8, ptr addrspace(1) %p, i64 {source}")
            name, given = f"{name}.p1.p1", f"ptr addrspace(1) %from{target}"
            memory[target : target + count] = memory[source : source + count]
        lines.append(
            f"call void @llvm.{name}.i64(ptr addrspace(1) %to{target}, {given}, {size}, i1 0)"
        )
    lines += [
        "%masked = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %to62, i64 -16)",
        "store i8 1, ptr addrspace(1) %masked",
    ]
    memory[48] = 1
    got = opencl.run_words(lower(kernel("\n".join(lines))).data, words, group=1)
    assert got == np.frombuffer(memory, np.uint32).tolist()


def test_built_in_variables(lower):
    declarations = """
        @__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
        @__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
        declare i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32)
        declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
        declare i32 @_Z17__spirv_ocl_s_maxii(i32, i32)
    """
    body = """
        %at = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4)
        %ids = load <4 x i64>, ptr addrspace(4) %at
        %i = extractelement <4 x i64> %ids, i32 0
        %size.at = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 %i
        %size = load i32, ptr addrspace(1) %size.at
        %depth = load i32, ptr addrspace(1) getelementptr (
            i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16)
        %group = call i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 0)
        %narrow = trunc i64 %group to i32
        %ten = call i32 @_Z20__spirv_SpecConstantii(i32 4, i32 10)
        %larger = call i32 @_Z17__spirv_ocl_s_maxii(i32 %ten, i32 -1)
        %a = mul i32 %size, %larger
        %b = add i32 %a, %depth
        %c = mul i32 %b, %narrow
        %out = getelementptr i32, ptr addrspace(1) %p, i64 %i
        store i32 %c, ptr addrspace(1) %out
    """
    assert opencl.run_words(lower(kernel(body, declarations)).data, [0, 0, 0]) == [93, 33, 33]
