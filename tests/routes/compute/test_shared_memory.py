"""Memory that a kernel's work-items, or its arguments, have in common."""

import re

import pytest

import spirula
from hosts import kernel_host
from referees import tools, webgpu

LEVELS = ["-O0", "-O2"]


def compiled(parameters, body, level="-O2"):
    source = f"""kernel void main_kernel({parameters}) {{
        uint id = get_global_id(0);
        {body}
    }}"""
    return tools.clang(22, source, [level, "-cl-std=CL2.0"])


def wgsl(module, **options):
    result = spirula.translate(module, to="wgsl", local_size=(4, 1, 1), **options)
    webgpu.validate(result.text)
    return result


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("type", ["uint", "float", "uchar", "ulong", "float4"])
def test_only_volatile_accesses_become_atomic(type, level):
    body = "plain[id] += 1; barrier(CLK_GLOBAL_MEM_FENCE); seen[id] = seen[plain[0]];"
    text = wgsl(compiled(f"volatile global {type} *seen, global uint *plain", body, level)).text
    assert re.search(r"atomicLoad\(&\(?\*?\w", text)
    buffers = re.findall(r"var<storage.*: (.*);", text)
    assert sorted("atomic" in each for each in buffers) == [False, True]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_racing_narrow_stores_leave_one_of_their_values(runtime):
    body = """local uchar bytes[4];
        ((global uchar *)data)[1] = bytes[2] = 1 << id;
        ((global ushort *)data)[3] = 0x101 << id;
        ((global uchar *)data)[8 + id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        data[3] = bytes[2];"""
    words = kernel_host.run_words(
        compiled("global uint *data", body), [0xAAAAAAAA] * 4, runtime, group=4
    )
    assert words[0] in [0xAAAA00AA | 0x100 << id for id in range(4)]
    assert words[1] in [0xAAAA | 0x1010000 << id for id in range(4)]
    assert words[2] == 0
    assert words[3] in [1, 2, 4, 8]


ATOMICS = "global atomic_uint *n, global uint *data, global uint *out, global uchar *bytes"
EACH = "for (uint i = id; i < 64; i += get_global_size(0))"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "body",
    [
        f"{EACH} {{ data[i] *= 2; atomic_fetch_add(n + data[i] % 8, 1); }}",
        f"{EACH} if (data[i]) out[atomic_fetch_add(n, 1)] = data[i];",
        f"{EACH} {{ uint at = atomic_fetch_add(n, 1); if (at < 9) bytes[at] = data[i]; }}",
        "for (uint i; (i = atomic_fetch_add(n, 1)) < 64;) data[i] += 1;",
        "data[id] += 1; uint ticket = atomic_fetch_add(n, 1); out[id] = data[id] + ticket;",
        f"{EACH} {{ data[i] += 1; if (atomic_fetch_max(n, data[i]) < 5) out[i] = i; }}",
        f"{EACH} {{ data[i] += 1; uint old = atomic_load(n);"
        "while (!atomic_compare_exchange_weak(n, &old, old * 3 + i)) {} }",
        f"{EACH} for (uint at = data[i];; at++) {{ uint empty = 0;"
        "if (atomic_compare_exchange_strong(n + at, &empty, i)) { out[at] = i; break; } }",
        "local atomic_uint count; local uint base, tile[4];"
        "if (id == 0) atomic_store(&count, 0); tile[id] = data[id]; barrier(CLK_LOCAL_MEM_FENCE);"
        "uint at = atomic_fetch_add(&count, 1); barrier(CLK_LOCAL_MEM_FENCE);"
        "if (id == 0) base = atomic_fetch_add(n, atomic_load(&count));"
        "barrier(CLK_LOCAL_MEM_FENCE); out[base + at] = tile[at];",
    ],
)
def test_default_orders_that_hand_nothing_over_are_dropped_in_silence(body, level):
    assert not wgsl(compiled(ATOMICS, body, level)).warnings


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "body",
    [
        "if (id == 0) { data[0] = 1; atomic_store(n, 1); }"
        "else { while (!atomic_load(n)) {} out[id] = data[0]; }",
        "bytes[id] = id; if (atomic_fetch_add(n, 1) == 3) out[0] = bytes[out[1]];",
        "data[1 + id] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE);"
        "if (atomic_inc(data) == 3) data[9] = data[1] + data[2];",
        "data[id] = id; out[id] = data[atomic_exchange(n, id)];",
        "while (atomic_exchange(n, 1)) {} data[0] += 1; atomic_store(n, 0);",
        "atomic_store_explicit(n + 1, id, memory_order_relaxed); atomic_store(n, 1);"
        "out[id] = atomic_load(n); data[id] = atomic_load_explicit(n + 1, memory_order_relaxed);",
    ],
)
def test_orders_that_hand_data_over_are_kept_or_a_loss(body, level):
    module = compiled(ATOMICS, body, level)
    assert not kernel_host.translate(module, "vulkan").warnings
    with pytest.raises(spirula.Unsupported, match="--accept relaxed-atomics"):
        wgsl(module)
    assert len(wgsl(module, accept=["relaxed-atomics"]).warnings) == 1


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("parameters", "aliased", "read_only"),
    [
        ("global uint *a, const global uint *b, global uint *c", 3, 0),
        ("global uint *a, global uint *restrict b, global uint *c", 2, 1),
        ("global uint *restrict a, global uint *b, global uint *c", 0, 2),
        ("global uint *a, constant uint *b, constant uint *c", 0, 2),
    ],
)
def test_buffers_that_may_alias_say_so_on_vulkan(parameters, aliased, read_only, level):
    result = kernel_host.translate(compiled(parameters, "a[id] = b[id] + c[id];", level), "vulkan")
    assert result.text.count(" Aliased") == aliased
    assert result.text.count(" NonWritable") == read_only
    kinds = [each["layout"]["buffer"]["type"] for each in result.reflection["bindings"]]
    assert kinds == ["storage", "read-only-storage", "read-only-storage"]


# A kernel's body, in which `WAIT` is a barrier on all memory, and whether that must order buffers.
AROUND_A_BARRIER = {
    "data[id] = 1; WAIT; data[id] += data[id ^ 1];": True,
    "uint x = data[id ^ 1]; WAIT; data[id] = x;": True,
    "data[id] = 1; WAIT; data[id ^ 1] = 2;": True,
    "atomic_inc(data); WAIT; near[id] = atomic_or(data, 0);": True,
    "((global uchar *)data)[id] = 1; WAIT; near[id] = *data;": True,
    "for (uint i = 0; i < *given; i++) { WAIT; data[id ^ i] = i; }": True,
    "for (uint i = 0; i < *given; i++) { data[id ^ i] = i; WAIT; }": True,
    "if (given[id]) { data[id] = 1; return; } WAIT; data[id] = data[id ^ 1];": True,
    "*near = set(); WAIT; data[id] = set();": True,
    "data[id] = 1; wait(); data[id ^ 1] = 2;": True,
    "near[id] = given[id]; WAIT; data[id] = near[id ^ 1];": False,
    "for (uint i = 0; i < *given; i++) { near[id] += given[i]; WAIT; } data[id] = *near;": False,
    "data[id] = 1; WAIT; near[id] = given[id];": False,
    "if (*given) { data[id] = data[id + 4]; return; } WAIT; data[id] = 1;": False,
}


@pytest.mark.parametrize("level", LEVELS)
def test_a_barrier_orders_buffers_only_between_accesses_to_writable_ones(level):
    source = """
        #define WAIT barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
        __attribute__((noinline)) void wait(void) { WAIT; }
        __attribute__((noinline)) uint set(void) { return printf("!"); }
        kernel void k(global uint *data, global const uint *given, volatile local uint *near) {
            uint id = get_global_id(0);
            BODY
        }"""
    for body, is_needed in AROUND_A_BARRIER.items():
        text = wgsl(tools.clang(22, source.replace("BODY", body), [level])).text
        assert ("storageBarrier" in text, "workgroupBarrier" in text) == (is_needed, True), body
