"""OpenCL's sub-group functions on every type, Intel's, and the choice of native or emulated."""

import numpy as np
import pytest

import spirula
from clangs import clang_at
from hosts import kernel_host
from referees import tools
from referees.launch import Buffer, Launch

WORDS = np.random.RandomState(1).randint(1, 100, 24).tolist()


def source(body, before="", attributes=""):
    return f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        {before}
        {attributes} kernel void main_kernel(global uint *data) {{
            uint id = get_local_id(0), lane = get_sub_group_local_id(), x = data[id];
            {body}
            data[id] = x;
        }}"""


def compiled(*parts, level="-O2"):
    return tools.clang(22, source(*parts), [level, "-cl-std=CL2.0"])


def by_sub_group(model, size=8):
    """`model` takes a sub-group's words and a lane."""
    groups = [WORDS[at : at + size] for at in range(0, len(WORDS), size)]
    return [model(group, lane) for group in groups for lane in range(len(group))]


def kinds(result):
    return [each["kind"] for each in result.reflection["adaptations"]]


NATIVE = {"features": ["subgroups"], "sub_group_size": 8}
EMULATED = {"sub_group_size": 8}


@pytest.mark.executes
@pytest.mark.parametrize(("runtime", "options"), [("vulkan", NATIVE), ("dawn", EMULATED)])
def test_every_type(runtime, options):
    body = """x = (uchar)sub_group_reduce_add((uchar)x) + sub_group_scan_inclusive_max((short)-x)
        + (uint)sub_group_reduce_min((half)x) + (uint)sub_group_scan_exclusive_add((double)x)
        + sub_group_broadcast((uint8)(x) * (uint8)(1, 2, 3, 4, 5, 6, 7, 8), 2).s6
        + sub_group_broadcast((char3)(1, 2, x), 1).z + (uint)sub_group_shuffle_xor((double)x, 5)
        + sub_group_rotate(x, 3) + sub_group_clustered_rotate(x, 1, 2)
        + sub_group_non_uniform_scan_inclusive_logical_xor(x > 50)
        + get_sub_group_gt_mask().x + sub_group_ballot_find_lsb(sub_group_ballot(lane > 2));"""

    def model(g, n):
        return (
            sum(g) % 256 - min(g[: n + 1]) + min(g) + sum(g[:n]) + 7 * g[2] + g[1] + g[n ^ 5]
            + g[(n + 3) % 8] + g[n ^ 1] + sum(w > 50 for w in g[: n + 1]) % 2
            + (256 - (2 << n)) + 3
        )  # fmt: skip

    assert kernel_host.run_words(compiled(body), WORDS, runtime, **options) == by_sub_group(model)


@pytest.mark.executes
@pytest.mark.parametrize(("runtime", "options"), [("vulkan", EMULATED), ("dawn", NATIVE)])
def test_intels_functions(runtime, options):
    body = """global uint *row = data + id - lane;
        uint2 pair = intel_sub_group_block_read2(data);
        x = intel_sub_group_shuffle(x, 7 - lane) + 3 * intel_sub_group_shuffle_xor(x, 2)
            + 5 * intel_sub_group_shuffle_down(x, x + 1000, lane)
            + 7 * intel_sub_group_shuffle_up((float2)(x + 2000), (float2)x, 3).y + pair.x * pair.y
            + intel_sub_group_block_read_uc((global uchar *)row);
        barrier(CLK_GLOBAL_MEM_FENCE);
        intel_sub_group_block_write(row, x);
        return;"""

    def model(g, n):
        down, up = g + [w + 1000 for w in g], [w + 2000 for w in g] + g
        return (
            g[7 - n] + 3 * g[n ^ 2] + 5 * down[2 * n] + 7 * up[n + 5] + WORDS[n] * WORDS[n + 8]
            + (0 if n % 4 else g[n // 4])
        )  # fmt: skip

    settings = {"language": "opencl", "defines": ["cl_intel_subgroups"], "clang": clang_at(22)}
    found = kernel_host.run_words(source(body), WORDS, runtime, **settings, **options)
    assert found == by_sub_group(model)


@pytest.mark.executes
@pytest.mark.parametrize("runtime", ["vulkan", "wgpu"])
def test_kernels_of_two_sizes_share_a_function(runtime):
    text = tools.clang(
        22,
        """__attribute__((noinline)) uint total(uint x) { return sub_group_reduce_add(x); }
        #define KERNEL(name, size) __attribute__((intel_reqd_sub_group_size(size))) \\
            kernel void name(global uint *p) { p += get_local_linear_id(); *p = total(*p); }
        KERNEL(narrow, 8) KERNEL(wide, 128)
        kernel void outer(global uint *p) { narrow(p); }""",
        ["-O0", "-cl-std=CL2.0"],
    )
    result = kernel_host.translate(text, runtime, **NATIVE)
    assert [each.get("subgroupSize") for each in result.reflection["entryPoints"]][:2] == [8, None]
    for name, size in [("wide", 128), ("narrow", 8), ("outer", 8)]:
        shape = (6, 2, 2) if size > 8 else (24,)
        launch = Launch(name, shape, shape, [Buffer(np.uint32(WORDS))])
        (found,) = kernel_host.execute(result, launch, runtime)
        assert found.tolist() == by_sub_group(lambda group, _: sum(group), size)


@pytest.mark.executes
def test_lanes_that_come_after_different_numbers_of_turns():
    """Two loops share a header, as LLVM may leave them. A collective still waits for all."""
    body = """uint turns = lane, left = 2;
        again: if (turns) { turns--; goto again; }
        x = sub_group_reduce_add(x) + lane; turns = x % 3; if (--left) goto again;"""
    found = kernel_host.run_words(compiled(body, level="-O0"), WORDS, "vulkan", **EMULATED)
    assert found == by_sub_group(lambda group, lane: 8 * sum(group) + 28 + lane)


SUM = "x = sub_group_reduce_add(x);"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("body", "local_size", "is_in_step"),
    [
        (f"for (uint n = get_group_id(0); n < 9; n++) {{ if (lane == n) x++; {SUM} }}", None, True),
        (f"for (uint n = id; n < 99; n += 8) x += n; if (get_group_id(0)) {SUM}", None, True),
        (f"if (get_sub_group_id()) return; {SUM}", None, False),
        (f"for (uint n = get_sub_group_size(); n; n /= 2) {SUM}", None, False),
        (f"for (uint n = get_sub_group_size(); n; n /= 2) {SUM}", [64], True),
        (f"while (sub_group_any(x < 99)) {SUM}", [64], False),
        (f"while (sub_group_any(x < 99)) {SUM}", [32], True),
        (f"uint a[4] = {{0}}; a[lane & 3] = 1; if (a[data[0]]) {SUM}", [32], False),
        (f"uint n = 0; while (n < x) n += data[1]; if (n > 5) {SUM}", [32], False),
        (f"if (sub_group_ballot_bit_count((uint4)x)) {SUM}", [32], False),
        (f"if (atomic_inc(data)) {SUM}", [32], False),
    ],
)
def test_rounds_are_only_for_flow_that_may_part(body, local_size, is_in_step, level):
    result = spirula.translate(compiled(body, level=level), to="vulkan", local_size=local_size)
    assert kinds(result) == ["subgroups-emulated"] + ["barrier-made-uniform"] * (not is_in_step)
    assert result.reflection["features"] == []


@pytest.mark.parametrize(("condition", "is_native"), [("data[0]", True), ("lane", False)])
def test_a_barrier_that_wgsl_lacks(condition, is_native):
    text = compiled(f"{SUM} if ({condition}) sub_group_barrier(CLK_GLOBAL_MEM_FENCE);")
    result = spirula.translate(text, to="wgsl", features=["subgroups"])
    assert ("subgroupAdd" in result.text) == is_native and "storageBarrier" in result.text
    assert not kinds(spirula.translate(text, to="vulkan", features=["subgroups"]))


def test_sizes_that_are_refused():
    with pytest.raises(ValueError, match="power of two"):
        spirula.translate(compiled(SUM), to="wgsl", sub_group_size=24)
    text = compiled(SUM, "", "__attribute__((intel_reqd_sub_group_size(24)))")
    with pytest.raises(spirula.Unsupported, match="requires sub-groups of 24"):
        spirula.translate(text, to="wgsl")
