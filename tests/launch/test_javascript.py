"""The JavaScript module as its users meet it, and the command that writes it."""

import ctypes
import subprocess
import sys

import numpy as np
import pytest

from hosts import page_host
from referees import CHECKOUT

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { char tag; float3 at; } Item;
kernel void saxpy(global float *y, global const float *x, float a) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
kernel void values(global long *out, char c, ulong big, float3 v, Item item) {
    long all[] = {c, big, v.z, item.tag, item.at.y};
    for (int i = 0; i < 5; i++) out[i] = all[i];
}
kernel void bits(global half *out, half h) { out[get_global_id(0)] = h; }
kernel void spread(global int *p, local int *t) {
    t[get_local_id(0)] = get_group_id(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(p, t[0]);
}
"""
FAILURE = "const failure = call => call.then(() => 'ran', String);"


@pytest.mark.executes
def test_values_take_the_type_of_their_parameter(page):
    halves = [0.1, -0.0, 1 + 2**-11, 1 + 3 * 2**-11, 2047.6, 65519, 2**-25, 1.5 * 2**-25, 6.1e-5]
    script = """
    const out = new BigInt64Array(5), halves = new Uint16Array(data.length), sum = Int32Array.of(0);
    const item = [7, Float32Array.of(0, 8, 0)];
    await m.values(out, -128, 2n ** 63n - 1n, [1, 2, 3], item, {globalSize: 1});
    const range = {globalSize: 1, globalOffset: [0]};  // It changes while the calls wait.
    data.forEach((h, at) => { range.globalOffset[0] = at; m.bits(halves, h, range); });
    class Minified extends m.LocalMemory {}
    await m.spread(sum, new Minified(40), {grid: [2, 3], block: 10});
    return [out.join(" "), [...halves], sum[0]];"""
    assert page.evaluate(SOURCE, script, halves) == [
        f"-128 {2**63 - 1} 3 7 8",
        np.float16(halves).view("u2").tolist(),
        60,
    ]


@pytest.mark.executes
def test_what_is_wrong_is_named(page):
    calls = {
        "m.saxpy(y, new Float64Array(4), 1, four)": (
            "TypeError: the parameter 'x' of 'saxpy' takes an array of float32, and got Float64"
        ),
        "m.saxpy(y, undefined, 1, four)": "TypeError: the parameter 'x'",
        "m.saxpy(y, y, four)": "TypeError: 'saxpy' takes 3 arguments (y, x, a), and got 2",
        "m.saxpy(y, y, 1)": "TypeError: 'saxpy' takes either globalSize, or grid and block",
        "m.saxpy(y, y, 1, {...four, local_size: 2})": "and got local_size",
        "m.saxpy(y, y, 1, {...four, localSize: 3})": "RangeError: 'saxpy' runs in groups of 3",
        "m.values(null, 128, 0, [0, 0, 0], [0, [0, 0, 0]], four)": "RangeError: the parameter 'c'",
        "m.values(null, 0, 0.5, [0, 0, 0], [0, [0, 0, 0]], four)": "TypeError: the parameter 'big'",
        "m.values(null, 0, 0, [0, 0], [0, [0, 0, 0]], four)": "RangeError: the parameter 'v'",
        "m.spread(null, 16, four)": "TypeError: the parameter 't' of 'spread' takes a LocalMemory",
        "m.spread(null, new m.LocalMemory(1 << 20), four)": (
            "DeviceError: 'spread' needs a maxComputeWorkgroupStorageSize of 1048576"
        ),
        "m.fromDevice(y, y)": "TypeError: fromDevice takes a GPUBuffer",
        "m.fromDevice(gone, new Int32Array(5))": "RangeError: fromDevice takes at most 16 bytes",
        "m.saxpy(gone, y, 1, four)": "DeviceError: the device refused 'saxpy'",
        "(device.destroy(), m.saxpy(y, y, 1, four))": "DeviceError: the device was lost",
    }
    script = f"""{FAILURE}
    const y = Float32Array.of(1, 1, 1, 1), four = {{globalSize: 4}};
    const device = await m.getDevice(), gone = await m.toDevice(y);
    gone.destroy();
    const messages = [{", ".join(f"await failure({call})" for call in calls)}];
    await m.saxpy(y, y, 2, four);  // On a new device.
    return [messages, [...y]];"""
    messages, y = page.evaluate(SOURCE, script)
    for message, words in zip(messages, calls.values(), strict=True):
        assert words in message
    assert y == [3] * 4


@pytest.mark.executes
def test_a_device_of_ones_own_with_an_image_and_a_variable(page):
    source = """target triple = "spir64-unknown-unknown"
    @count = addrspace(1) externally_initialized global i32 5
    define spir_kernel void @"</script>${fail()}\\22"(i32 %n) {
      %old = atomicrmw add ptr addrspace(1) @count, i32 %n monotonic
      ret void
    }"""
    script = """
    m.useDevice(await (await navigator.gpu.requestAdapter()).requestDevice());
    await m.kernels[data](2, {globalSize: 3});
    const [first] = await m.readVariable("count", new Int32Array(1));
    m.writeVariable("count", Int32Array.of(10 * first));
    m.kernels[data](1, {globalSize: 1});
    return (await m.readVariable("count", new Int32Array(1)))[0];"""
    assert page.evaluate(source, script, '</script>${fail()}"') == 111
    assert "</script" not in page_host.module(source).script
    source = """kernel void delete(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), 0);
        write_imagef(out, at, read_imagef(in, s, at + (int2)(1, 0)));
    }"""
    script = f"""{FAILURE}
    const given = [{{data: Uint8Array.of(10, 20), width: 2}}, {{addressing: "clamp"}}];
    const out = new ImageData(2, 1), floats = {{data: new Float32Array(8), width: 2}};
    await m.delete(...given, out, {{globalSize: 2}});
    const typo = await failure(m.delete(given[0], {{address: "clamp"}}, out, {{globalSize: 2}}));
    return [[...out.data], await failure(m.delete(...given, floats, {{globalSize: 2}})), typo];"""
    out, message, typo = page.evaluate(source, script, image_formats={"out": "rgba8unorm"})
    assert out == [20, 0, 0, 255, 0, 0, 0, 255]
    assert "($in: KernelImage, s: Sampler, out:" in page_host.module(source).declarations
    assert typo.endswith("takes normalized, addressing, filter, and got address")
    assert "'out'" in message and "--image-format" in message


@pytest.mark.executes
def test_it_prints_what_c_prints(page):
    integers = ["d", "+5d", "-6i", "06u", "#x", "#o", ".0d", " .4d", "hhd", "hX"]
    floats = ["f", "+.0f", "#.0f", "012.3e", "g", "#.3g", ".12G", "-10.2F", "a", ".1A"]
    numbers = [0, -1, 300, 2**31 - 1], [0.0, -0.0, 0.5, 2.5, 999999.5, 1e-5, 9.9999e-5, 1e30]
    calls = [
        f'printf("{"|".join(f"%{each}" for each in kind)}|%s\\n", {f"{name}[i], " * 10}"\u20ac")'
        for kind, name in [(integers, "n"), (floats, "x")]
    ]
    source = f"""kernel void k(global int *n, global double *x) {{
        for (int i = 0; i < 4; i++) {calls[0]};
        for (int i = 0; i < 8; i++) {calls[1]};
    }}"""
    script = """let text;
    const given = [Int32Array.from(data[0]), Float64Array.from(data[1])];
    await m.k(...given, {globalSize: 1, print: printed => { text = printed; }});
    return text;"""
    expected, line = "", ctypes.create_string_buffer(1000)
    for kind, type, values in zip(
        (integers, floats), (ctypes.c_int, ctypes.c_double), numbers, strict=True
    ):
        for value in values:
            format = "|".join(f"%{each}" for each in kind).encode()
            ctypes.CDLL(None).snprintf(line, 1000, format, *[type(value)] * 10)
            expected += f"{line.value.decode()}|\u20ac\n"
    assert page.evaluate(source, script, numbers) == expected


def translate(*arguments):
    command = [
        sys.executable,
        "-m",
        "spirula",
        "translate",
        CHECKOUT / "examples" / "mandelbrot.ll",
    ]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def test_the_command_writes_declarations_beside_the_module(tmp_path):
    assert translate("-o", tmp_path / "k.mjs").returncode == 0
    assert "import " not in (tmp_path / "k.mjs").read_text()
    declarations = (tmp_path / "k.d.mts").read_text()
    assert "pixels: Pointer<Int8Array | Uint8Array | Uint8ClampedArray>" in declarations
    assert "pitch: number," in declarations
    assert "export {kernel0 as mandelbrot}" in declarations


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--reflect", "-"], "--reflect does not go with a JavaScript module"),
        (["--join-buffers", "pixels,pixel"], "no kernel has an argument 'pixel'"),
    ],
)
def test_a_refusal_writes_nothing(flags, words, tmp_path):
    assert words in translate("-o", tmp_path / "k.js", *flags).stderr
    assert not list(tmp_path.iterdir())
