"""Barriers, fences, atomics' orders and collective functions; and what is refused."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import opencl, tools, webgpu
from referees.launch import Buffer, Launch, compare

WORDS = [7, 300, 2, 91, 55, 1, 1000, 18, 4, 4, 77, 9]


def compiled(body, before="", level="-O2", parameters=""):
    source = f"""#pragma OPENCL EXTENSION cl_khr_subgroups : enable
        {before}
        kernel void main_kernel(global uint *data {parameters}) {{
            uint id = get_local_id(0), size = get_local_size(0), mine = data[id];
            local uint ring[16];
            {body}
            data[id] = mine;
        }}"""
    return tools.clang(22, source, [level, "-cl-std=CL2.0"])


ROTATE = """ring[id] = mine; barrier(CLK_LOCAL_MEM_FENCE);
            mine = ring[(id + 1) % size]; barrier(CLK_LOCAL_MEM_FENCE);"""
SHARE = "if (id == 0) ring[15] = mine; barrier(CLK_LOCAL_MEM_FENCE);"


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("body", "steps"),
    [
        (f"for (uint n = data[2]; n; n--) {{ {ROTATE} }}", 2),
        (f"{SHARE} for (uint n = 0; n < ring[15]; n++) {{ {ROTATE} }}", 7),
        (f"for (uint n = id; n < 3 * size; n += size) {{ {ROTATE} }}", 3),
        (f"if (get_global_id(0) >= 1000) return; {ROTATE}", 1),
        (f"if (get_global_id(0) / size == 0) {{ {ROTATE} }}", 1),
        (
            f"for (int n = 0; n < 2; n++) {{ while (mine > 5000) mine -= id; {ROTATE} }}",
            2,
        ),
        # Invocations come to the barrier after different numbers of turns, or by different entries.
        (
            f"""uint turns = id, n = 0;
            again: if (turns--) goto again; {ROTATE} turns = mine % 5; if (++n < 3) goto again;""",
            3,
        ),
        (
            f"""uint n = 0, turns = id; if (mine & 1) goto late;
            early: if (turns) turns--; late: if (turns) goto early;
            {ROTATE} turns = mine % 3; if (++n < 2) {{ if (id & 1) goto late; goto early; }}""",
            2,
        ),
        ("barrier(size & 7); mine = data[(id + 1) % size]; barrier(CLK_GLOBAL_MEM_FENCE);", 1),
    ],
)
def test_barriers_under_conditions_on_which_all_agree(body, steps, level):
    text = compiled(body, level=level)
    for runtime in ("dawn", "vulkan"):
        assert kernel_host.run_words(text, WORDS, runtime) == WORDS[steps:] + WORDS[:steps]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_workgroup_collectives(runtime):
    source = """kernel void k(global int *in, global int *out) {
        int x = in[get_global_linear_id()];
        out += 10 * get_global_linear_id();
        out[0] = work_group_scan_inclusive_add(x);
        out[1] = work_group_scan_exclusive_min(x);
        out[2] = work_group_scan_exclusive_max((uint)x);
        out[3] = work_group_reduce_max((float)x);
        out[4] = work_group_reduce_add((long)x << 30) >> 25;
        out[5] = work_group_all(x > -90) != 0;
        out[6] = work_group_any(x > 90) != 0;
        out[7] = work_group_broadcast(x, 2, 1);
        out[8] = work_group_broadcast(x, 1, 0, 0);
        out[9] = get_local_linear_id();
    }"""
    values = np.random.RandomState(3).randint(-99, 99, 60).astype("i4")
    launch = Launch("k", (10, 6), (5, 3), [Buffer(values), Buffer(np.zeros((60, 10), "i4"))])
    answer = kernel_host.run(tools.clang(22, source, ["-O2", "-cl-std=CL2.0"]), launch, runtime)
    compare(answer, opencl.run(source, launch, ["-cl-std=CL3.0"]))


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_sub_groups(runtime):
    """The referees' sub-groups have eight lanes, so the second one here is not full."""
    body = """mine = sub_group_scan_exclusive_add(mine) + 3 * sub_group_reduce_max((int)mine)
        + 5 * sub_group_broadcast(mine, size / 6) + 7 * (sub_group_any(mine == 77) != 0)
        + 11 * get_sub_group_size() + 13 * get_sub_group_id() + 17 * get_num_sub_groups()
        + (sub_group_broadcast((ulong)mine << 36, 1) >> 32)
        + 19 * get_sub_group_local_id() + 23 * get_max_sub_group_size();"""
    expected = [
        sum(group[:lane]) + 3 * max(group) + 5 * group[2] + 7 * (77 in group)
        + 11 * len(group) + 13 * number + 17 * 2 + 19 * lane + 23 * 8 + 16 * group[1]
        for number, group in enumerate([WORDS[:8], WORDS[8:]])
        for lane in range(len(group))
    ]  # fmt: skip
    for options in ({"features": ["subgroups"]}, {"sub_group_size": 8}):
        assert kernel_host.run_words(compiled(body), WORDS, runtime, **options) == expected


@pytest.mark.executes
def test_ordered_atomics_and_fences():
    body = """global atomic_uint *counter = (global atomic_uint *)data + 11;
        uint expected = 5000;
        atomic_fetch_add(counter, 1);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_relaxed, memory_scope_device);
        atomic_compare_exchange_weak(counter, &expected, 0);
        atomic_store_explicit((local atomic_uint *)ring + id, mine, size & 1 ? 0 : 3);
        atomic_flag_clear((local atomic_flag *)ring + 15);
        barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
        atomic_fetch_add(counter, !atomic_flag_test_and_set((local atomic_flag *)ring + 15));
        barrier(CLK_GLOBAL_MEM_FENCE);
        mine = atomic_load(counter) + ring[0];"""
    # By its local id, a second workgroup would take `data[id]` over from the first.
    text = compiled(body, "#define get_local_id get_global_id")
    for runtime in kernel_host.RUNTIMES:
        assert kernel_host.run_words(text, WORDS, runtime, group=4)[:4] == [9 + 4 + 1 + 7] * 4
    assert "Coherent" in kernel_host.translate(text, "vulkan").text
    assert not kernel_host.translate(text, "dawn").warnings


@pytest.mark.parametrize(
    ("body", "before", "parameters", "words"),
    [
        (
            "mine = f(mine);",
            "uint f(uint n) { return n < 2 ? n : f(n - 1) * f(n - 2); }",
            "",
            "recurs",
        ),
        ("mine = **(global uint *global *)data;", "", "", "pointer"),
        ("mine = *s.p;", "typedef struct { global uint *p; } S;", ", S s", "pointer"),
        ("", "", ", read_only pipe int p", "argument 1"),
        ("mine = elsewhere(mine);", "uint elsewhere(uint);", "", "elsewhere"),
    ],
)
@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_a_refusal_has_the_construct_its_place_and_the_way_out(
    body, before, parameters, words, target
):
    with pytest.raises(spirula.Unsupported, match=words) as refusal:
        spirula.translate(compiled(body, before, "-O0", parameters), to=target)
    assert all(each.line and each.help for each in refusal.value.diagnostics)


def test_a_library_is_refused():
    with pytest.raises(spirula.Unsupported, match="no kernel"):
        spirula.translate(tools.clang(22, "int f(int x) { return x; }"), to="wgsl")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_barrier_that_cannot_be_made_uniform(level):
    text = compiled("if (id < 4) { barrier(CLK_LOCAL_MEM_FENCE); mine++; }", level=level)
    with pytest.raises(spirula.Unsupported, match="barrier depends on this branch") as refusal:
        spirula.translate(text, to="wgsl")
    assert "br i1" in refusal.value.diagnostics[0].excerpt
    webgpu.validate(spirula.translate(text, to="wgsl", local_size=[4]).text)


@pytest.mark.executes
def test_those_that_return_early_leave_the_barriers_to_the_rest():
    """OpenCL leaves this undefined, and kernels lean on it."""
    body = f"if (id < data[2]) return; if (id == 2) ring[0] = 8; {ROTATE}"
    for runtime in webgpu.STACKS:
        assert kernel_host.run_words(compiled(body), WORDS, runtime) == WORDS[:2] + WORDS[3:] + [8]
