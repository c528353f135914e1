"""Bindings, by-value arguments, workgroup sizes and the reflection that tells of them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import opencl, tools, webgpu
from referees.launch import Buffer, Launch, Local, Value, compare

STORED = Path(__file__).with_name("reflections")


def compiled(source, level="-O2", standard="CL1.2", clang=22):
    return tools.clang(clang, source, [level, f"-cl-std={standard}", "-cl-kernel-arg-info"])


def check(source, launch, level="-O2", runtimes=kernel_host.RUNTIMES, **options):
    expected, text = opencl.run(source, launch), compiled(source, level)
    for runtime in runtimes:
        compare(kernel_host.run(text, launch, runtime, **options), expected)


def words(count):
    return Buffer(np.zeros(count, "u4"))


# The promised layout


def with_keys_of(stored, value):
    """Later releases may add keys to any object."""
    if isinstance(stored, dict):
        return {key: with_keys_of(stored[key], value[key]) for key in stored}
    if isinstance(stored, list):
        return [with_keys_of(*pair) for pair in zip(stored, value, strict=True)]
    return value


def promised():
    """No bound sampler is used any more, so `picture` takes the textures that it did, and more."""
    stored = json.loads((STORED / "layout.v1.json").read_text())
    stored["bindings"][4]["layout"]["texture"]["sampleType"] = "unfilterable-float"
    return stored


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_reflection_keeps_its_meaning(level):
    result = spirula.translate(compiled((STORED / "layout.cl").read_text(), level), to="wgsl")
    webgpu.validate(result.text)
    stored = promised()
    # Guards take their zero from this built-in, which asks nothing of a host.
    assert result.reflection["entryPoints"][0]["inputs"].pop(0)["builtin"] == "num_workgroups"
    added = result.reflection["overrides"][len(stored["overrides"]) :]
    # `EDGE` has a border, whose alpha depends on the format. That is the changelog's upgrade step.
    assert [each["name"] for each in added if "required" in each] == ["picture_border_alpha"]
    del result.reflection["overrides"][len(stored["overrides"]) :]
    assert with_keys_of(stored, result.reflection) == stored
    for binding in result.reflection["bindings"]:
        assert re.search(
            rf"@binding\({binding['binding']}\) \S+( \S+)? {binding['name']}:", result.text
        )


def test_only_a_constant_sampler_with_a_border_needs_something_new_of_a_host():
    source = (STORED / "layout.cl").read_text().replace("ADDRESS_CLAMP", "ADDRESS_CLAMP_TO_EDGE")
    overrides = spirula.translate(compiled(source, "-O2"), to="wgsl").reflection["overrides"]
    stored = json.loads((STORED / "layout.v1.json").read_text())
    added = overrides[len(stored["overrides"]) :]
    assert [(each["name"], "required" in each) for each in added] == [
        ("picture_border_alpha", False)
    ]


def test_vulkan_has_the_same_layout_as_webgpu():
    result = kernel_host.translate(compiled((STORED / "layout.cl").read_text()), "vulkan")
    stored = promised()
    for ours, theirs in zip(result.reflection["entryPoints"], stored["entryPoints"], strict=True):
        assert ours["name"] == ours["source"]["name"]
        assert with_keys_of(theirs["arguments"], ours["arguments"]) == theirs["arguments"]
        assert ours["bindings"] == theirs["bindings"]
    layouts = [each["layout"] for each in stored["bindings"]]
    assert [each["layout"] for each in result.reflection["bindings"]] == layouts
    declared = re.findall(r"OpDecorate %\S+ Binding (\d+)", tools.spirv_dis(result.data))
    assert sorted(map(int, declared)) == [each["binding"] for each in layouts]


def test_an_unused_buffer_stays_in_the_automatic_layout():
    source = "kernel void k(global int *unused, global int *used) { *used = 1; }"
    assert "_ = &unused;" in spirula.translate(compiled(source), to="wgsl").text


@pytest.mark.parametrize("version", ["1.0", "1.6"])
def test_the_version_is_never_beyond_vulkan_1_1(version):
    text = compiled("kernel void k(global int *p) { *p = 1; }")
    module = spirula.translate(text, to="vulkan", spirv_version=version).data
    tools.spirv_val(module, "vulkan1.0" if version == "1.0" else "vulkan1.1")


# Arguments


VALUES = """
typedef struct { char tag; short parts[3]; } small;
typedef struct __attribute__((packed)) { uchar a; uint b; ushort c; } tight;
typedef struct { int table[5]; ulong wide; } large;
kernel void values(char a, global uint *out, ushort b, small c, tight d, float e, ulong f,
                   uchar3 g, float3 h, int i, large j, short8 k, uint16 l, ulong2 m, uchar n) {
    uint id = get_global_id(0);
    j.table[id] += id;
    uint all[] = {a, b, c.tag, c.parts[id % 3], d.a, d.b, d.c, as_uint(e), f, f >> 32, g.x,
                  g.z, as_uint(h.z), i, j.table[id], j.table[4], j.wide >> 20, k.s0, k.s7,
                  l.s9, l.sf, m.y >> 16, n};
    for (int at = 0; at < 23; at++)
        out[id * 23 + at] = all[at];
}"""


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_values_of_every_shape(level):
    chance = np.random.RandomState(4)
    sizes = [1, 2, 8, 7, 4, 8, 4, 16, 4, 32, 16, 64, 16, 1]
    first, *rest = [Value(chance.randint(1, 250, size).astype("u1")) for size in sizes]
    check(VALUES, Launch("values", (4,), (4,), [first, words(4 * 23), *rest]), level)


@pytest.mark.executes
def test_local_arguments_are_sized_in_bytes():
    source = """kernel void k(local uchar *a, global uint *out, local float4 *b, local int *spare) {
        uint id = get_local_id(0), last = get_local_size(0) - 1;
        a[id] = 3 * id;
        b[id] = (float4)(id, 1, 2, 5 * id);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[id] = a[last - id] + 256 * b[last - id].w;
    }"""
    launch = Launch("k", (23,), (23,), [Local(23), words(23), Local(23 * 16), Local(1)])
    check(source, launch)


# Work-items and workgroup sizes


@pytest.mark.executes
@pytest.mark.parametrize("local_size", [None, (2, 3, 2)])
def test_work_item_functions(local_size):
    source = """kernel void k(global uint *out) {
        size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
        out += 40 * (row * get_global_size(0) + get_global_id(0));
        for (uint d = 0; d < 3; d++) {
            *out++ = get_global_id(d), *out++ = get_local_id(d), *out++ = get_group_id(d);
            *out++ = get_global_size(d), *out++ = get_local_size(d), *out++ = get_num_groups(d);
            *out++ = get_global_offset(d);
        }
        *out = get_work_dim();
    }"""
    launch = Launch("k", (4, 3, 6), (2, 3, 2), [words(72 * 40)])
    expected = np.zeros((72, 40), "u4")  # PoCL crashes on a dimension that is not constant.
    for row, (z, y, x) in zip(expected, np.ndindex(6, 3, 4), strict=True):
        sizes = zip((x, y, z), launch.global_size, launch.local_size, strict=True)
        answers = [[at, at % one, at // one, all, one, all // one, 0] for at, all, one in sizes]
        row[:22] = [*np.ravel(answers), 3]
    text = compiled(source, "-O0" if local_size else "-O2")
    for runtime in kernel_host.RUNTIMES:
        compare(kernel_host.run(text, launch, runtime, local_size=local_size), [expected.ravel()])


SEVERAL = """
__attribute__((noinline)) uint place(void) { return 100 * get_local_size(0) + get_local_id(0); }
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void four(global uint *out) { out[get_global_id(0)] = place(); }
kernel void any_size(uint more, global uint *in, global uint *out) {
    out[get_global_id(0)] = place() + more;
}
"""
EIGHT = "__attribute__((reqd_work_group_size(8, 1, 1))) kernel void eight(global uint *p) {}"


@pytest.mark.executes
@pytest.mark.parametrize("local_size", [None, [6]])
def test_kernels_of_one_module_keep_their_own_sizes_and_bindings(local_size):
    check(SEVERAL, Launch("four", (8,), (4,), [words(8)]), local_size=local_size)
    arguments = [Value(np.uint32(7)), words(1), words(12)]
    check(SEVERAL, Launch("any_size", (12,), (6,), arguments), local_size=local_size)


def test_vulkan_cannot_mix_two_required_sizes_with_an_open_one():
    text = compiled(SEVERAL + EIGHT)
    webgpu.validate(kernel_host.translate(text, "dawn").text)
    with pytest.raises(spirula.Unsupported, match=r"(?s)'eight' requires.*--local-size"):
        kernel_host.translate(text, "vulkan")
    entries = kernel_host.translate(text, "vulkan", local_size=[2, 3]).reflection["entryPoints"]
    assert [each["workgroupSize"] for each in entries] == [[4, 1, 1], [2, 3, 1], [8, 1, 1]]
    (entry,) = kernel_host.translate(text, "vulkan", entry="any_size").reflection["entryPoints"]
    assert entry["workgroupSizeOverrides"] == [[0], [1], [2]]


@pytest.mark.executes
def test_spec_fixes_a_size():
    source = """kernel void k(global uint *out, local uint *shared) {
        shared[get_local_id(0)] = get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_local_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
    }"""
    launch = Launch("k", (9,), (9,), [words(9), Local(36)])
    check(source, launch, spec={0: 9, 3: 36})
    check(source, launch, runtimes=["vulkan"], spec={0: 9, 1: 1, 2: 1})


# The command


def command(*words):
    command = [sys.executable, "-m", "spirula", "translate", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_command(tmp_path):
    source, module, reflection = (tmp_path / name for name in ("k.ll", "k.spv", "k.json"))
    source.write_text(compiled("kernel void k(global ulong *p) { p[0] *= p[1]; }"))
    flags = ["--to", "vulkan", "--feature", "int64", "--local-size", "8,2", "--reflect", reflection]
    assert command(source, "-o", module, *flags).returncode == 0
    tools.spirv_val(module.read_bytes(), "vulkan1.1")
    described = json.loads(reflection.read_text())
    assert described["features"] == ["shaderInt64"]
    assert described["entryPoints"][0]["workgroupSize"] == [8, 2, 1]
    assert "AccessChain" in command(source, "--to", "tree").stdout
    for flag, value in [("--local-size", "8,0"), ("--local-size", "x"), ("--feature", "int128")]:
        assert command(source, "--to", "wgsl", flag, value).returncode == 2
    assert "--feature does not apply" in command(source, "-o", module, "--feature", "int8").stderr
