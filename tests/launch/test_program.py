"""`spirula.Program` as its users meet it: what it takes, what it refuses, and what it keeps."""

import gc
import os
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import spirula
from hosts import program_host
from hosts.program_host import in_worker, new_device
from referees import CHECKOUT, tools

SAXPY = """kernel void saxpy(global float *y, global const float *x, float a) {
    size_t id = get_global_id(0);
    y[id] += a * x[id];
}"""
VALUES = """
typedef struct { char tag; float3 at; short pair[2]; } Item;
typedef uint count_t;
kernel void values(global long *out, char c, count_t n, ulong big, float3 v, Item item) {
    long all[] = {c, n, big, v.x, v.z, item.tag, item.at.y, item.pair[1]};
    for (int i = 0; i < 8; i++) out[i] = all[i];
}
kernel void items(global Item *all, global void *any) {
    all[get_global_id(0)].at.z = all[get_global_id(0)].pair[1] + *(global int *)any;
}"""
ITEM = np.dtype(
    {
        "names": ["tag", "at", "pair"],
        "formats": ["i1", "3f4", "2i2"],
        "offsets": [0, 16, 32],
        "itemsize": 48,
    }
)
REVERSE = """kernel void reverse(global int *p, local int *t) {
    size_t id = get_local_id(0);
    t[id] = p[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = t[get_local_size(0) - 1 - id];
}"""


def ones(count=4):
    return np.ones(count, "f4")


@in_worker
def test_numbers_take_the_type_of_their_parameter():
    kernel, out = spirula.Program(VALUES)["values"], np.zeros(8, "i8")
    for vector, item in [
        ((1, 2, 3), (7, [0, 8, 0], (0, -9))),
        (np.float32([1, 2, 3]), np.array((7, (0, 8, 0), (0, -9)), ITEM)),
        (np.float32([1, 2, 3, 4]), np.array((7, (0, 8, 0), (0, -9)), ITEM).tobytes()),
    ]:
        out[:] = 0
        kernel(out, -128, np.int64(2**32 - 1), 2**63 - 1, vector, item, global_size=1)
        assert out.tolist() == [-128, 2**32 - 1, 2**63 - 1, 1, 3, 7, 8, -9]


@in_worker
def test_a_wrong_value_is_refused_by_name():
    kernel, out = spirula.Program(VALUES)["values"], np.zeros(8, "i8")
    right = {"c": 0, "n": 0, "big": 0, "v": (0, 0, 0), "item": np.zeros((), ITEM)}
    unpadded = np.zeros((), [("tag", "i1"), ("at", "3f4"), ("pair", "2i2")])
    for name, value, error in [
        ("c", 128, ValueError),
        ("n", -1, ValueError),
        ("n", 1.0, TypeError),
        ("n", "1", TypeError),
        ("big", None, TypeError),
        ("v", 1.0, TypeError),
        ("v", (1, 2), ValueError),
        ("v", (1, 2, 1e39), ValueError),
        ("v", np.zeros(2), TypeError),
        ("item", unpadded, TypeError),
        ("item", bytes(36), ValueError),
    ]:
        with pytest.raises(error, match=f"parameter '{name}' of 'values'"):
            kernel(out, *(right | {name: value}).values(), global_size=1)


@in_worker
def test_a_wrong_array_is_refused_before_anything_runs():
    path = CHECKOUT / "examples" / "saxpy.cl"
    bitcode = tools.clang(22, SAXPY, ["-O0"], bitcode=True)
    for source in (path, bitcode, spirula.translate(bitcode, "opencl").data):
        saxpy, y = spirula.Program(source)["saxpy"], ones()
        for x, error, words in [
            (np.ones(4), TypeError, "takes an array of float32, and got an array of float64"),
            (np.ones(4, "i4"), TypeError, "int32"),
            (np.ones(16, "u1"), TypeError, "uint8"),
            (np.ones(4, ">f4"), TypeError, ">f4"),
            (spirula.to_device(np.ones(4)), TypeError, "float64"),
            ([1.0] * 4, TypeError, "list"),
            (ones(8)[::2], ValueError, "no gaps"),
            (spirula.to_device(ones(), new_device()), ValueError, "another"),
        ]:
            with pytest.raises(error, match=f"parameter 'x' of 'saxpy'.*{words}"):
                saxpy(y, x, 2, global_size=4)
        with pytest.raises(ValueError, match=r"'y'.*read-only"):
            saxpy(np.frombuffer(bytes(16), "f4"), y, 2, global_size=4)
        with pytest.raises(TypeError, match=r"3 arguments \(y, x, a\), and got 2"):
            saxpy(y, y, global_size=4)
        assert (y == 1).all()


@in_worker
def test_a_struct_must_have_the_layout_of_the_kernel():
    kernel, items = spirula.Program(VALUES)["items"], np.zeros(3, ITEM)
    items["pair"][:, 1] = 1, 2, 3
    kernel(items, np.int32([10]), global_size=3)
    assert items["at"][:, 2].tolist() == [11, 12, 13]
    shifted = {"names": ITEM.names, "formats": ["i1", "3f4", "2i2"], "offsets": [0, 4, 32]}
    for wrong in (shifted | {"itemsize": 48}, shifted, "f8"):
        with pytest.raises(TypeError, match=r"'all'.*struct of 48 bytes"):
            kernel(np.zeros(18, wrong), None, global_size=1)


@in_worker
def test_layouts_that_only_look_right_are_refused():
    source = """typedef struct { char name[4]; int age; } Person;
    typedef struct { uchar r, g, b, a; } Pixel;
    kernel void k(global float3 *at, global void *any, global Pixel *pixels, Person person) {
        at[1].x = *(global int *)any + pixels[get_global_id(0)].g + person.age;
    }"""
    kernel, rows = spirula.Program(source)["k"], np.zeros((2, 4), "f4")
    right = {"at": rows, "any": np.int32([1]), "pixels": np.uint32([512]), "person": (b"Anna", 4)}
    for name, value, words in [
        ("at", np.zeros((4, 3), "f4"), "rows of 3"),
        ("at", spirula.to_device(np.zeros(4, "f4,f4,f4")), "rows of 3"),
        ("any", np.ones(1, ">i4"), "swapped"),
        ("any", np.ones(1, [("pair", ">i4", 2)]), "swapped"),
        ("pixels", ones(), "float32"),
        ("person", (4,), "1 values"),
    ]:
        with pytest.raises((TypeError, ValueError), match=f"'{name}'.*{words}"):
            kernel(*(right | {name: value}).values(), global_size=1)
    kernel(*right.values(), global_size=1)
    assert rows[1, 0] == 7
    for numbers in ([1.5], [2**31]):
        with pytest.raises(ValueError, match="write takes int32"):
            spirula.to_device(right["any"]).write(numbers)


@in_worker
def test_a_variable_is_shared_with_kernels_that_only_read_it():
    source = """global int count = 1, other = 5;
    kernel void add() { count += 10; }
    kernel void twice() { other *= 2; }
    kernel void get(global int *p) { *p = count + other; }"""
    program, out = spirula.Program(source), np.zeros(1, "i4")
    program["add"](global_size=1)
    program["twice"](global_size=1)
    program["get"](out, global_size=1)
    assert out[0] == 21


@in_worker
def test_a_wrong_range_is_refused():
    saxpy, y = spirula.Program(SAXPY)["saxpy"], ones()
    for range, error, words in [
        ({}, TypeError, "either global_size, or grid and block"),
        ({"global_size": 4, "block": 4}, TypeError, "either"),
        ({"global_size": 4.0}, TypeError, "whole numbers"),
        ({"global_size": (1, 1, 1, 1)}, ValueError, "one to three"),
        ({"global_size": 4, "local_size": 0}, ValueError, "local_size"),
        ({"global_size": 4, "local_size": 3}, ValueError, "do not divide"),
        ({"global_size": 4, "local_size": (2, 2)}, ValueError, "as many numbers"),
        ({"global_size": 4, "global_offset": 2**32 - 3}, ValueError, "32 bits"),
    ]:
        with pytest.raises(error, match=words):
            saxpy(y, y, 1, **range)
    saxpy(y[:0], y[:0], 1, global_size=0)
    fixed = spirula.Program("__attribute__((reqd_work_group_size(8, 1, 1))) " + SAXPY)["saxpy"]
    with pytest.raises(ValueError, match="requires groups of 8 x 1 x 1"):
        fixed(y, y, 1, global_size=4, local_size=4)
    fixed(y, y, 1, global_size=3)
    assert y.tolist() == [2, 2, 2, 1]


@in_worker
def test_cudas_words():
    source = """
    @shared = external addrspace(3) global [0 x i32]
    declare spir_func i64 @_Z12get_local_idj(i32)
    declare spir_func i64 @_Z12get_group_idj(i32)
    declare spir_func void @_Z7barrierj(i32)
    define spir_kernel void @k(ptr addrspace(1) %p) {
      %id = call spir_func i64 @_Z12get_local_idj(i32 0)
      %group = call spir_func i64 @_Z12get_group_idj(i32 1)
      %mine = getelementptr i32, ptr addrspace(3) @shared, i64 %id
      %word = trunc i64 %id to i32
      store i32 %word, ptr addrspace(3) %mine
      call spir_func void @_Z7barrierj(i32 1)
      %last = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i64 9)
      %at = getelementptr i32, ptr addrspace(1) %p, i64 %group
      %old = atomicrmw add ptr addrspace(1) %at, i32 %last monotonic
      ret void
    }"""
    sums = np.zeros(4, "i4")
    program = spirula.Program('target triple = "spir64-unknown-unknown"' + source)
    with pytest.raises(TypeError, match="needs its bytes as shared"):
        program["k"](sums, grid=(2, 3), block=10)
    program["k"](sums, grid=(2, 3), block=10, shared=40)
    assert sums.tolist() == [180, 180, 180, 0]


@in_worker
def test_views_that_overlap_are_one_memory():
    source = """kernel void k(global uchar *to, global const uchar *from, global long *gap) {
        for (int i = 0; i < 6; i++) to[i] = from[i];
        *gap = to - from;
    }"""
    data, gap = np.arange(9, dtype="u1"), np.zeros(1, "i8")
    spirula.Program(source)["k"](data[3:], data[1:7], gap, global_size=1)
    assert (data.tolist(), gap[0]) == ([0, 1, 2, 1, 2, 1, 2, 1, 2], 2)
    words = np.zeros(12, "f4")
    with pytest.raises(ValueError, match=r"'b'.*not aligned"):
        kernel = spirula.Program("kernel void k(global float *a, global float4 *b) { *b = *a; }")
        kernel["k"](words, words[1:], global_size=1)


@in_worker
def test_arrays_stay_on_the_device_and_die_there():
    saxpy = spirula.Program(SAXPY)["saxpy"]
    y, x = spirula.to_device(np.zeros((3, 5), "f4")), ones(15)
    x.flags.writeable = False  # It is not read back.
    for a in range(300):
        saxpy(y, x, a, global_size=15)
    assert (y.numpy() == np.full((3, 5), sum(range(300)))).all()
    y.write([[2] * 5] * 3)
    assert y.view("u2").numpy()[:2].tolist() == [0, 0x4000]
    with pytest.raises(TypeError, match="float64"):
        y.write(np.ones(15))
    buffer = weakref.ref(y.buffer)
    del y
    gc.collect()
    assert buffer() is None
    assert not [group for each in saxpy._variants.values() for group in each._groups]


@in_worker
def test_a_device_and_buffers_of_ones_own():
    device = new_device()
    program = spirula.Program(SAXPY, device=device)
    y = device.create_buffer_with_data(data=ones(), usage="STORAGE|COPY_SRC")
    program["saxpy"](y, y, 2, global_size=4)
    assert np.frombuffer(device.queue.read_buffer(y), "f4").tolist() == [3] * 4
    assert program.device is device
    with pytest.raises(ValueError, match=r"'x'.*STORAGE"):
        program["saxpy"](y, device.create_buffer(size=16, usage="COPY_DST"), 2, global_size=4)


@in_worker
def test_nothing_is_made_twice():
    device, made = new_device(), []
    for name in ("create_shader_module", "create_compute_pipeline", "create_bind_group"):
        make = getattr(device, name)
        setattr(device, name, lambda make=make, **given: made.append(make) or make(**given))
    program, y, x = spirula.Program(SAXPY, device=device), ones(2000), ones(2000)
    for size in range(1000, 1010):
        program["saxpy"](y, x, size, global_size=size)
    assert len(made) == 4  # There are two bind groups.


@in_worker
def test_threads_share_a_kernel():
    program = spirula.Program(SAXPY)

    def work(a):
        y = ones(64)
        for _ in range(10):
            program["saxpy"](y, ones(64), a, global_size=64)
        return set(y.tolist())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [{1}, {11}, {21}, {31}]


@in_worker
def test_what_the_device_lacks_is_named():
    limits = {"max_storage_buffer_binding_size": 1024, "max_compute_workgroup_size_x": 8}
    device = new_device(max_compute_workgroup_storage_size=16384, **limits)
    reverse = spirula.Program(REVERSE, device=device)["reverse"]
    data, local = np.arange(32, dtype="i4"), spirula.LocalMemory(64)
    for arguments, size, words in [
        ((data, local), 16, "maxComputeWorkgroupSizeX of 16, and the device has 8\n.*smaller"),
        ((data, spirula.LocalMemory(20000)), 8, "StorageSize of 20000.*\n.*less local memory"),
        ((np.zeros(300, "i4"), local), 8, "'p'.*maxStorageBufferBindingSize of 1200"),
    ]:
        with pytest.raises(spirula.DeviceError, match=words):
            reverse(*arguments, global_size=32, local_size=size)
    with pytest.raises(TypeError, match=r"'t'.*LocalMemory"):
        reverse(data, 64, global_size=32)
    reverse(data, local, global_size=32)
    assert data[:9].tolist() == [7, 6, 5, 4, 3, 2, 1, 0, 15]
    kept = spirula.to_device(data, device)
    device.destroy()
    for use in (kept.numpy, lambda: reverse(kept, local, global_size=32)):
        with pytest.raises(spirula.DeviceError, match="the device was lost"):
            use()


@in_worker
def test_images_have_the_format_of_their_array():
    source = """kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(out, at, read_imagef(in, s, at + (int2)(1, 0)));
    }"""
    kernel, border = spirula.Program(source)["k"], spirula.Sampler(addressing="clamp")
    out = np.zeros((1, 2, 4), "u1")
    kernel(np.uint8([[10, 20]]), border, out, global_size=(2, 1))
    assert out.tolist() == [[[20, 0, 0, 255], [0, 0, 0, 255]]]
    out = np.zeros((1, 2, 4), "f4")
    kernel(np.full((1, 2, 4), 0.5, "f2"), border, out, global_size=(2, 1))
    assert out.tolist() == [[[0.5] * 4, [0] * 4]]
    for wrong, error in [(np.ones((2, 2)), TypeError), (np.ones((2, 2, 3), "f4"), ValueError)]:
        with pytest.raises(error, match="parameter 'in'"):
            kernel(wrong, border, out, global_size=(2, 1))


@in_worker
def test_kernels_share_the_variables_that_the_host_fills():
    source = """target triple = "spir64-unknown-unknown"
    @count = addrspace(1) externally_initialized global i32 5
    define spir_kernel void @add(i32 %n) {
      %old = atomicrmw add ptr addrspace(1) @count, i32 %n monotonic
      ret void
    }
    define spir_kernel void @get(ptr addrspace(1) %out) {
      %now = load i32, ptr addrspace(1) @count
      store i32 %now, ptr addrspace(1) %out
      ret void
    }"""
    program, out = spirula.Program(source), np.zeros(1, "i4")
    count = program.variable("count", "i4")
    program["add"](2, global_size=3)
    assert count.numpy().tolist() == [11]
    count.write([-4])
    program["get"](out, global_size=1)
    assert out.tolist() == [-4]
    with pytest.raises(KeyError, match="they use: count"):
        program.variable("total")


@in_worker
def test_a_refused_kernel_spoils_no_other():
    source = SAXPY + "\nkernel void bad(global long *p) { *(global int *)*p = N; }"
    program, y = spirula.Program(source, defines={"N": 1}), ones()
    assert list(program) == ["saxpy", "bad"]
    with pytest.raises(spirula.Unsupported, match="<input>:5:"):
        program["bad"]
    with pytest.raises(KeyError, match="there are: saxpy, bad"):
        program["daxpy"]
    program["saxpy"](y, y, 1, global_size=4)
    assert y.tolist() == [2] * 4


def test_a_name_is_not_taken_for_a_source():
    with pytest.raises(TypeError, match=r"pass Path\('my kernels/saxpy.cl'\)"):
        spirula.Program("my kernels/saxpy.cl")


@pytest.mark.executes
@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        ("", "WebGPU finds no adapter"),
        ("sys.modules['wgpu'] = None", 'needs wgpu: pip install "spirula[run]"'),
        ("sys.modules['numpy'] = None", 'needs NumPy: pip install "spirula[run]"'),
    ],
)
def test_what_is_not_installed_is_named(prelude, words, tmp_path):
    script = f"""import pathlib, sys; {prelude}
import spirula
from spirula import *
program = spirula.Program(pathlib.Path({str(CHECKOUT / "examples" / "mandelbrot.ll")!r}))
assert "fn mandelbrot" in program.wgsl
program["mandelbrot"]"""
    variables = os.environ | program_host.environment() | {"VK_DRIVER_FILES": str(tmp_path / "no")}
    done = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True)
    assert words in done.stderr.decode()
