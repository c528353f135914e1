"""`printf` on Vulkan and WebGPU, and the text that a host makes of its buffer."""

import ctypes
import random
import struct

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import tools
from referees.launch import on_words

EVERY_KIND = r"""
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    constant char *constant names[3] = {"zero", "one", "zwei €"};
    constant char rows[3][4] = {"a"};
    static void say(constant char *format, int n) { printf(format, n); }
    kernel void main_kernel(global uint *data) {
        uint x = data[0];
        float f = as_float(data[1]);
        printf("plain 100%%\n");
        printf("%d %u %hhd %lx %c|", -x, x, (char)(x + 254), (ulong)x << 40, 'a' + x);
        printf("%.2f %g %.17g %e|", f, (half)f, as_double((uint2)(x, 0x3ff00000)), 0.5);
        printf("%v3hhu %v2hld %.1v4hlf ", (uchar3)(x, 2, 255), (int2)(-1, x), (float4)f);
        printf("%v2ld|%v8hx %.0v2hf|", (long2)-5, (short8)(-x), (half2)f);
        printf("%s %5.2s %s %s|", names[x], x ? "yes" : "no", "abcdef" + x, x > 5 ? "far" : 0);
        printf("[%s]", rows[x]);
        say(x & 1 ? "odd %d\n" : "even %x\n", 255);
        data[0] = printf("%*d\n", 2 * x, 7);
    }
"""
TEXT = (
    "plain 100%\n-2 2 0 20000000000 c|1.75 1.75 1.0000000000000004 5.000000e-01|"
    "2,2,255 -1,2 1.8,1.8,1.8,1.8 -5,-5|fffe,fffe,fffe,fffe,fffe,fffe,fffe,fffe 2,2|"
    "zwei €    ye cdef (null)|[]even ff\n   7\n"
)


def printed(module, words, runtime, room=None, **options):
    texts, given = [], room and {"printf": np.zeros(room, "u4")}
    result = kernel_host.translate(module, runtime, **options)
    launch = on_words(words, group=options.get("local_size", [1])[0])
    return kernel_host.execute(result, launch, runtime, None, given, texts)[0].tolist(), texts[0]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_every_kind_of_argument(runtime):
    modules = [tools.clang(22, EVERY_KIND, [level]) for level in ("-O0", "-O2")]
    for module in [*modules, spirula.translate(modules[1]).data]:
        assert printed(module, [2, 0x3FE00000], runtime) == ([0, 0x3FE00000], TEXT)


MANY = r"""kernel void main_kernel(global int *data) {
    int id = get_global_id(0);
    data[id] = printf("a%d,%d ", id, id) + 2 * printf("b%d ", id);
}"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_records_stay_whole_and_in_order_until_the_buffer_is_full(runtime):
    module = tools.clang(22, MANY)
    results, text = printed(module, [9] * 64, runtime, local_size=[64])
    records = text.split()
    assert results == [0] * 64 and len(records) == 128
    assert all(records.index(f"a{id},{id}") < records.index(f"b{id}") for id in range(64))
    for room in (51, 53):
        results, text = printed(module, [9] * 64, runtime, room, local_size=[64])
        failed = [-result % 4 for result in results]
        kept = [f"a{id},{id}" for id in range(64) if not failed[id] & 1]
        kept += [f"b{id}" for id in range(64) if not failed[id] & 2]
        records, end = text.splitlines()
        assert sorted(records.split()) == sorted(kept) and end == "[printf buffer overflowed]"
        assert len(kept) >= 16


def test_printing_hands_no_data_over():
    source = r"""kernel void k(global int *count) {
        printf("before\n");
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        printf("ticket %d\n", atomic_inc(count));
    }"""
    assert not spirula.translate(tools.clang(22, source), to="wgsl").warnings


@pytest.mark.parametrize("call", ['printf("%s", text)', 'printf("%*s", 1, own)', "printf(given)"])
def test_a_string_that_is_no_constant_is_refused(call):
    source = f"""kernel void k(global char *text, constant char *given) {{
        char own[2] = {{*text}}; {call};
    }}"""
    with pytest.raises(spirula.Unsupported, match="not a constant of the program"):
        spirula.translate(tools.clang(22, source), to="wgsl")


def reflection_of(text, type):
    format = {"text": text, "arguments": [{"type": type, "lanes": 1}]}
    return {"bindings": [{"source": {"kind": "printf", "formats": [format]}}]}


def test_conversions_match_the_c_library():
    draw, snprintf = random.Random(1), ctypes.CDLL(None).snprintf
    floats = [0.0, -0.0, 0.5, 1.5, 2.5, 1e-5, 99999.5, 1e100, 5e-324, float("inf"), float("nan")]
    for _ in range(5000):
        flags = "".join(draw.sample("-+ #0", draw.randrange(3)))
        text = f"%{flags}{draw.choice(['', '1', '12'])}{draw.choice(['', '.', '.0', '.3', '.15'])}"
        if draw.random() < 0.5:
            value = draw.choice([*floats, draw.uniform(-9, 9), draw.expovariate(1e-6)])
            text += draw.choice("fFeEgGaA")
            type, data, passed = "f64", struct.pack("<d", value), ctypes.c_double(value)
        else:
            value = draw.getrandbits(draw.choice([0, 7, 16, 64]))
            length = draw.choice(["", "hh", "h", "l"])
            text += length + draw.choice("diouxX")
            type, passed = "u64" if length == "l" else "u32", ctypes.c_uint64(value)
            data = value.to_bytes(8, "little")[: 8 if length == "l" else 4]
        wanted = ctypes.create_string_buffer(200)
        snprintf(wanted, 200, text.encode(), passed)
        record = struct.pack("<II", 1 + len(data) // 4, 1) + data
        found = spirula.format_printf(reflection_of(text, type), record)
        assert found == wanted.value.decode(), (text, value)


def test_other_data_is_an_error():
    with pytest.raises(ValueError, match="has no printf buffer"):
        spirula.format_printf({"bindings": []}, bytes(4))
    for words in ([2, 7, 0], [1, 1]):
        with pytest.raises(ValueError, match="is no printf buffer"):
            spirula.format_printf(reflection_of("%d", "u32"), np.uint32(words).data)
