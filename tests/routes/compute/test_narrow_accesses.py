"""Narrow accesses of one word become one, but only where no byte can be lost or come too late.

A CPU's driver hides races, so what must not be merged is judged by the output's text.
"""

import re

import pytest

import spirula
from generators import neighbours
from hosts import kernel_host
from referees import opencl, tools
from referees.launch import compare
from snippets import kernel

# Each kernel is one of `SOURCE`, which spares starting clang for each.
WHOLE_WORDS = {
    "bytes": "size_t at = 4 * get_global_id(0); EACH(out[at + k] = in[at + k] + 1)",
    "signed_index": "int at = 4 * get_global_id(0); EACH(out[at + k] = in[at + k] + 1)",
    "unsigned_index": "EACH(out[4 * id + k] = id + k)",
    "backwards": "EACH(out[4 * id + 3 - k] = id + k)",
    "rows": "size_t x = get_global_id(1); EACH(out[(id * n + x) * 4 + k] = id + k)",
    "strided": "for (uint i = 4 * id; i < n; i += 4 * get_global_size(0)) EACH(out[i + k] = i)",
    "walking": "for (global uchar *at = out + 4 * id; n--; at += 256) EACH(at[k] = n + k)",
    "fields": "global Pixel *p = (global Pixel *)out + id; p->r = id; p->g = n; p->rest = 7;",
    "shorts": "global short *s = (global short *)out; s[2 * id] = id; s[2 * id + 1] = n;",
    "calls": "EACH(out[4 * id + k] = pow(1.5f + id, k + 0.5f))",
}
PARTS = {
    "three_of_four": ("out[4 * id] = id; out[4 * id + 1] = n; out[4 * id + 2] = id + n;", 1),
    "two_words": ("EACH(out[4 * id + k + 2] = id + k)", 2),
    "unknown_start": ("EACH(out[n + 4 * id + k] = id + k)", 4),
    "odd_stride": ("EACH(out[5 * id + k] = id + k)", 4),
    "volatiles": ("EACH(((volatile global uchar *)out)[4 * id + k] = id + k)", 4),
    "barriers": ("EACH(out[4 * id + k] = id + k; barrier(CLK_GLOBAL_MEM_FENCE))", 4),
    "atomics": ("EACH(out[4 * id + k] = id + k; atomic_inc(count))", 4),
    "calls_of_barriers": ("EACH(out[4 * id + k] = id + k; wait())", 4),
    "read_between": ("EACH(out[4 * id + k] = out[n + k] + 1)", 4),
}
LOOKUP = "EACH(out[4 * id + k] = in[n + id + k])"
SIGNATURE = "(global uchar *out, global const uchar *{}in, global uint *count, uint n)"
BODIES = WHOLE_WORDS | {name: body for name, (body, _) in PARTS.items()}
SOURCE = """
#define STEP(n, statement) { const int k = n; statement; }
#define EACH(s) { STEP(0, s) STEP(1, s) STEP(2, s) STEP(3, s) }
typedef struct { uchar r, g; ushort rest; } Pixel;
__attribute__((noinline)) void wait(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
""" + "".join(
    f"kernel void {name}{SIGNATURE.format(qualifier)} {{ uint id = get_global_id(0); {body} }}\n"
    for name, qualifier, body in [
        *[(name, "", body) for name, body in BODIES.items()],
        ("lookup", "", LOOKUP),
        ("restricted_lookup", "restrict ", LOOKUP),
    ]
)


@pytest.fixture(scope="module", params=[(19, "-O2"), (22, "-O0")], ids=str)
def module(request):
    version, level = request.param
    return tools.clang(version, SOURCE, [level, "-cl-std=CL1.2"], bitcode=True)


@pytest.fixture(scope="module")
def functions(module):
    text = spirula.translate(module, to="wgsl", local_size=(4, 1, 1)).text
    return dict(re.findall(r"^fn (\w+)(.*?)^}", text, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("name", [*WHOLE_WORDS, "lookup"])
def test_stores_that_fill_a_word_are_plain(functions, name):
    assert not re.search("atomic|store_bits", functions[name])


def test_a_word_is_read_once_and_written_once(functions):
    assert functions["bytes"].count("[") == 2


@pytest.mark.parametrize("name", PARTS)
def test_other_stores_change_only_their_own_bytes(functions, name):
    assert functions[name].count("store_bits_to") == PARTS[name][1]
    assert "atomicStore" not in functions[name]


@pytest.mark.parametrize(
    ("name", "is_merged"), [("bytes", True), ("lookup", False), ("restricted_lookup", True)]
)
def test_on_vulkan_no_store_passes_a_load_that_may_read_its_byte(module, name, is_merged):
    text = spirula.translate(module, to="vulkan", entry=name).text
    assert ("Atomic" not in text) == is_merged


@pytest.mark.executes
@pytest.mark.parametrize("part", range(6))
def test_generated_programs_match_their_model(part, long_run):
    for seed in range(50 * part, 50 * part + 50) if long_run else [part]:
        program = neighbours.program(seed)
        runtime = kernel_host.RUNTIMES[seed // 3 % len(kernel_host.RUNTIMES)]
        try:
            compare(kernel_host.run(program.text, program.launch, runtime), program.expected)
        except Exception as error:
            error.add_note(f"seed {seed} on {runtime}")
            raise


@pytest.mark.executes
def test_the_model_agrees_with_pocl():
    program = neighbours.program(2)
    tools.opt_verify(program.text)
    compare(opencl.run(spirula.translate(program.text).data, program.launch), program.expected)


@pytest.mark.executes
def test_no_load_rises_above_a_store_that_has_sunk():
    body = """
        %second = getelementptr i8, ptr addrspace(1) %data, i32 1
        %third = getelementptr i8, ptr addrspace(1) %data, i32 2
        %next = getelementptr i32, ptr addrspace(1) %data, i32 1
        store i8 7, ptr addrspace(1) %data
        %old = load i8, ptr addrspace(1) %second
        store i8 %old, ptr addrspace(1) %third
        %new = load i8, ptr addrspace(1) %data
        store i8 %new, ptr addrspace(1) %next"""
    words = kernel_host.run_words(kernel(body), [0x44332211, 0], "vulkan", group=1)
    assert words == [0x44222207, 7]


@pytest.mark.executes
def test_a_shift_drops_the_high_bits_of_an_index():
    body = """
        %tagged = load i32, ptr addrspace(1) %data
        %offset = shl i32 %tagged, 2
        %wide = zext i32 %offset to i64
        %at = getelementptr i8, ptr addrspace(1) %data, i64 %wide
        store i32 7, ptr addrspace(1) %at"""
    # These drivers multiply an index in 32 bits, so they would forgive one that kept the bits.
    assert not re.search(r"\[\w+\] = 7u", spirula.translate(kernel(body), to="wgsl").text)
    words = kernel_host.run_words(kernel(body), [0x40000001, 0, 0], "dawn", group=1)
    assert words == [0x40000001, 7, 0]
