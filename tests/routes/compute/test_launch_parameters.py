"""What another host needs to keep OpenCL's rules, used here as docs/kernels.md tells."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import pipelines, tools, vulkan, webgpu

SOURCE = """kernel void k(global uint *a, global uint *b, global uint *maybe) {
    size_t at = get_global_id(0) - get_global_offset(0);
    b[at] += a[at] + get_global_id(0) + 1000 * (maybe == 0) + 2000 * (b == a + 4);
}"""


def entry(source, level="-O2", **options):
    ir = tools.clang(22, source, [level, "-cl-std=CL2.0", "-cl-kernel-arg-info"])
    return spirula.translate(ir, "wgsl", **options).reflection["entryPoints"][0]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", ["vulkan", "dawn"])
def test_a_piece_of_a_range_on_joined_buffers(runtime):
    ir = tools.clang(22, SOURCE, ["-O0", "-cl-kernel-arg-info"])
    result = kernel_host.translate(ir, runtime, join_buffers=[["a", 1]], local_size=[2])
    arguments = result.reflection["entryPoints"][0]["arguments"]
    assert [(each["binding"], each["startOffset"]) for each in arguments] == [
        (0, 64),
        (0, 68),
        (1, 72),
    ]
    words = [100, 0, 0, 0, 3, 1, 1, 0, 2, 1, 1, 0, 1, 0, 0, 0, 0, 16, 0xFFFFFFFF, 0]
    resources = {
        (0, 0): pipelines.Buffer(np.arange(8, dtype="u4"), "storage"),
        (0, 1): pipelines.Buffer(np.zeros(1, "u4"), "read-only-storage"),
        (1, 0): pipelines.Buffer(np.uint32(words), "uniform"),
    }
    job = pipelines.Dispatch(resources, (1, 1, 1))
    if runtime == "vulkan":
        answer = vulkan.run([pipelines.Stage(result.data, "k")], job)
    else:
        answer = webgpu.run(runtime, [pipelines.Stage(result.text, "k")], job)
    assert answer[0, 0].tolist() == [0, 1, 2, 3, 4, 5, 6 + 2 + 102 + 3000, 7]


@pytest.mark.parametrize(
    ("body", "uses_groups"),
    [
        ("atomic_add(p, get_global_size(0) + get_work_dim())", False),
        ("*p = get_local_size(0)", True),
        ("*p = inner()", True),
        ("barrier(CLK_GLOBAL_MEM_FENCE)", True),
        ("volatile local int t; t = 1; *p = t", True),
        ("*p = work_group_any(*p)", True),
    ],
)
def test_whether_a_kernel_can_tell_its_groups(body, uses_groups):
    source = "__attribute__((noinline)) int inner() { return get_num_groups(1); }"
    found = entry(f"{source} kernel void k(global int *p) {{ {body}; }}", launch_parameters=True)
    assert found["usesGroups"] == uses_groups
    assert "startOffset" not in found["arguments"][0]


def test_an_unknown_buffer_is_refused():
    with pytest.raises(spirula.Unsupported, match="'c', which is no buffer"):
        entry(SOURCE, join_buffers=[["a", "c"]])


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_types_of_arguments(level):
    source = """typedef struct { char c; float f[2]; } S; typedef union { int i; float f; } U;
    kernel void k(global S *s, global atomic_uint *n, global void *v, ushort3 u, S t, U w) {
        s[get_global_id(0)].f[1] = t.f[u.x] + w.f;
    }"""
    floats = {"kind": "array", "size": 8, "count": 2, "element": {"kind": "float", "size": 4}}
    members = [{"offset": 0, "type": {"kind": "int", "size": 1}}, {"offset": 4, "type": floats}]
    struct = {"kind": "struct", "size": 12, "members": members}
    ushort = {"kind": "int", "size": 2, "signed": False}
    arguments = entry(source, level)["arguments"]
    assert [each.get("elementType") for each in arguments[:3]] == [
        struct,
        {"kind": "int", "size": 4, "signed": False},
        None,
    ]
    assert [each["type"] for each in arguments[3:]] == [
        {"kind": "vector", "size": 8, "count": 3, "element": ushort},
        struct,
        {"kind": "opaque", "size": 4},
    ]
