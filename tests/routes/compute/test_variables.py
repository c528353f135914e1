"""Program-scope variables and tables in buffers, and pointers that a kernel keeps in a buffer."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from hosts.program_host import in_worker
from referees import CHECKOUT, opencl, tools
from referees.launch import Buffer, Launch, compare, on_words
from routes.test_defaults import Case
from snippets import kernel

FEATURES = CHECKOUT / "tests" / "data" / "cases" / "features"
LEVELS = ["-O0", "-O2"]


def compiled(source, level="-O2", flags=()):
    return tools.clang(22, source, ["-cl-std=CL2.0", level, *flags])


def shared_sources(module, **options):
    bindings = spirula.translate(module, to="wgsl", **options).reflection["bindings"]
    return [each["source"] for each in bindings if "variables" in each["source"]]


@pytest.mark.executes
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "name",
    [
        "large_constant_table.cl",
        "links_in_buffer.cl",
        "printf_on_error_path.cl",
        "program_scope_counter.cl",
    ],
)
def test_case(name, level):
    case = Case(FEATURES / name, level)
    given, wanted = [list(map(int, case.words(key))) for key in ("input", "expect")]
    source = case.source()
    for runtime in kernel_host.RUNTIMES:
        assert kernel_host.run_words(source, given, runtime, group=4) == wanted


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_a_table_goes_to_a_buffer_on_request(runtime):
    text = (FEATURES / "constant_table_cost.cl").read_text()
    source, words = compiled(text), np.arange(64, dtype="u4") * 77
    launch = Launch("in_module", (64,), (64,), [Buffer(words * 0), Buffer(words)])
    result = kernel_host.translate(source, runtime, table_buffer=4096)
    assert "2654435761" not in result.text and not result.warnings
    compare(kernel_host.execute(result, launch, runtime), opencl.run(text, launch))
    assert not shared_sources(source, table_buffer=4097)


MIXED = """
    typedef struct { char tag; short parts[3]; float4 v; long wide; } Record;
    global char letter = 'a';
    global Record records[4] = {{1, {2, 3, 4}, (float4)(5), 6}, [3] = {.wide = -7}};
    global atomic_uint tickets;
    global float zeros[300];
    constant uchar bytes[5] = {9, 8, 7, 6, 5};
    constant float2 pairs[2] = {(float2)(1, 2), (float2)(3, 4)};
    constant char *constant words[2] = {"one", "three"};
    static void bump(short *at, int by) { *at += by; }
    kernel void main_kernel(global uint *data) {
        static global uint calls = 10;
        uint id = get_global_id(0), x = data[id];
        if (id == 2) letter += 2, calls++;
        bump(&records[id].parts[id % 3], x);
        records[id].v.z += pairs[x & 1].y;
        records[id].wide <<= 1;
        zeros[id + 290] = bytes[x % 5];
        atomic_fetch_add_explicit(&tickets, x, memory_order_relaxed);
        barrier(CLK_GLOBAL_MEM_FENCE);
        Record r = records[3 - id];
        data[id] = letter + calls + r.tag + r.parts[0] * 3 + r.parts[1] * 5 + r.parts[2] * 7 +
            r.wide + (int)(r.v.x + r.v.z + zeros[293 - id] + zeros[id]) + words[x & 1][2] +
            atomic_load_explicit(&tickets, memory_order_relaxed);
    }
"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_variables_of_every_type_share_one_buffer(runtime):
    launch = on_words([3, 14, 15, 92])
    wanted = opencl.run(MIXED, launch, ["-cl-std=CL3.0"])
    by_spirv = spirula.translate(compiled(MIXED)).data
    for source in (compiled(MIXED, "-O0"), compiled(MIXED), by_spirv):
        compare(kernel_host.run(source, launch, runtime, table_buffer=0), wanted)


TWO_KINDS = """
    typedef struct Node { global struct Node *next; int key; } Node;
    global Node pool[4] = {{pool + 2}, {0, 20}, {pool + 1, 300}};
    global int even, odd[2], *global total;
    kernel void main_kernel(global int *data) {
        pool[0].key = *data;
        total = *data & 1 ? odd + 1 : &even;
        for (global Node *at = pool; at; at = at->next) atomic_add(total, at->key + 1);
        *data = odd[1] - even;
    }
"""


@pytest.mark.executes
@pytest.mark.parametrize("level", LEVELS)
def test_variables_hold_pointers_of_two_types(level):
    assert kernel_host.run_words(compiled(TWO_KINDS, level), [5], "vulkan") == [328]


ADDRESSES = """
    typedef struct { int x; short y[3]; } Pair;
    global int numbers[4] = {1, 2, 3, 4}, *global third = numbers + 2;
    global Pair pair = {5, {6, 7, 8}};
    global short *global middle = &pair.y[1];
    constant char text[] = "abc", *global end = text + 2;
    kernel void main_kernel(global int *data) {
        data[0] = *third + 10 * *middle + 100 * end[1 - *data];
    }
"""


@pytest.mark.executes
@pytest.mark.parametrize("producer", ["llvm-spirv", "clang"])
def test_an_address_that_another_producer_gives_in_bytes(producer):
    flags = ["-cl-std=CL2.0", "-O2"]
    if producer == "clang":
        module = tools.clang_spirv(ADDRESSES, flags)
    else:
        module = tools.llvm_spirv(tools.clang(19, ADDRESSES, flags, bitcode=True))
    for source in (module, spirula.translate(module, to="llvm").data):
        assert kernel_host.run_words(source, [1], "vulkan") == [9973]


PROGRAM = """
    typedef struct Node { global struct Node *next; int key; } Node;
    global Node pool[8];
    global Node *head, *unused = pool;
    global int pushed = 100, primes[3] = {2, 3, 5};
    static int get(int *table, int at) { return table[at]; }
    kernel void push(int key) { *unused = (Node){head, key}; head = unused++; pushed++; }
    kernel void list(global int *out) {
        *out = pushed + get(primes, *out);
        for (global Node *n = head; n; n = n->next) *++out = n->key;
    }
"""


@pytest.mark.parametrize("level", LEVELS)
def test_the_layout_is_the_same_for_each_kernel_alone(level):
    module = compiled(PROGRAM, level)
    (whole,) = shared_sources(module)
    assert [(each["name"], each["offset"], each["size"]) for each in whole["variables"]][:2] == [
        ("unused", 0, 8), ("pushed", 16, 4),
    ]  # fmt: skip
    assert {each["name"] for each in whole["variables"][2:]} == {"pool", "head"}
    assert whole["size"] == 176 and whole["initializer"][32:] == "64000000"
    assert shared_sources(module, entry="push") == shared_sources(module, entry="list") == [whole]


@in_worker
def test_variables_and_their_pointers_outlive_a_launch():
    for level in LEVELS:
        program, out = spirula.Program(compiled(PROGRAM, level)), np.ones(4, "i4")
        for key in (7, 8, 9):
            program["push"](key, global_size=1)
        program["list"](out, global_size=1)
        assert out.tolist() == [106, 9, 8, 7]
        assert program.variable("pushed", "i4").numpy().tolist() == [103]


def test_a_refused_kernel_spoils_none_that_uses_no_variable():
    source = """global int count; int unknown(void);
        kernel void refused() { count = unknown(); } kernel void k(global int *out) { *out = 1; }"""
    assert not shared_sources(compiled(source), entry="k")


WRITERS = [
    "V[i] = 1", "int *p = V, **q = &p; (*q)[i] = 1", "pass(V)[i] = 1", "vstore2((int2)1, i, V)",
    "int *all[2] = {V, V + 1}; *all[i] = 1", "*(global int *)((ulong)V + i) = 1", "atomic_inc(V)",
    "__builtin_memcpy(V, &i, 4)", "frexp((float)i, V)", "*(i ? V : V + 1) = 1",
    "static global int *constant links[2] = {V, V + 1}; *links[i] = 1",
    "struct { int *p; } s = {V}, t = s; *t.p = 1",
]  # fmt: skip


@pytest.mark.parametrize("level", LEVELS)
def test_a_reader_alone_sees_what_any_other_kernel_writes(level):
    source = "__attribute__((noinline)) int *pass(int *p) { return p; }"
    for at, body in enumerate(WRITERS):
        writer = f"global int V[4] = {{1}}; kernel void k{at}(int i) {{ {body}; }}"
        source += writer.replace("V", f"v{at}")
    source += "kernel void reader(global int *out) { *out = v0[0]; }"
    (buffer,) = shared_sources(compiled(source, level), entry="reader")
    assert len(buffer["variables"]) == len(WRITERS)


def test_new_bindings_follow_those_of_variables_that_the_host_fills():
    declared = """@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]
        @count = addrspace(1) global i32 0
        @filled = addrspace(1) externally_initialized global i32 0"""
    body = """%n = load i32, ptr addrspace(1) @filled
        %at = getelementptr i32, ptr addrspace(2) @table, i32 %n
        %x = load i32, ptr addrspace(2) %at
        store i32 %x, ptr addrspace(1) @count"""
    result = spirula.translate(kernel(body, declared), to="wgsl", table_buffer=0)
    assert [
        (each["binding"], each["source"]["kind"], each["layout"]["buffer"]["type"])
        for each in result.reflection["bindings"][1:]
    ] == [
        (1, "variable", "read-only-storage"), (2, "globals", "storage"),
        (3, "tables", "read-only-storage"),
    ]  # fmt: skip


TREE = """
    typedef struct Node { global struct Node *kids[2]; global uint *note; uint key; } Node;
    kernel void main_kernel(global uint *keys, global Node *nodes, global uint *spare) {
        for (int i = 0; i < 8; i++) {
            nodes[i] = (Node){{0, 0}, keys[i] & 1 ? keys + i : spare + i, keys[i]};
            global Node *at = nodes;
            while (i && at->kids[keys[i] > at->key]) at = at->kids[keys[i] > at->key];
            if (i) at->kids[keys[i] > at->key] = nodes + i;
        }
        uint depth = 0;
        for (global Node *at = nodes; at; at = at->kids[depth++ & 1]) *at->note += 1000 + depth;
    }
"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_a_tree_in_one_buffer_points_into_others(runtime):
    keys = np.uint32([50, 21, 70, 30, 25, 10, 27, 99])
    launch = Launch(
        "main_kernel", (1,), (1,), [Buffer(each) for each in (keys, keys.repeat(8), keys)]
    )
    wanted = opencl.run(TREE, launch)
    wanted[1] = None  # Addresses differ.
    for level in LEVELS:
        compare(kernel_host.run(compiled(TREE, level), launch, runtime), wanted)


NOT_ITS_OWN = [
    "kernel void k(global Node *n, global Node *other) { other->next = n; n->next->key = 1; }",
    "kernel void k(global Node *n) { n->key = (ulong)n >> 4; n[n->key].next->key = 1; }",
    """kernel void k(global Node *n, global Node *host) {
        n[0].next = n; n[1].next = host->next; n[host->key].next->key = 1; }""",
    """kernel void hang(global Node *n, global Node *other) { *n = (Node){other}; }
    kernel void k(global Node *n) { n[1].next = n; n->next->key = 1; }""",
    """global Node first, *saved = &first;
    kernel void keep(global Node *n) { saved = n; } kernel void k() { saved->key = 1; }""",
]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("source", NOT_ITS_OWN)
def test_a_pointer_that_comes_from_elsewhere_is_refused(source, level):
    node = "typedef struct Node { global struct Node *next; int key; } Node;"
    with pytest.raises(spirula.Unsupported, match="a pointer that comes from a buffer"):
        spirula.translate(compiled(node + source, level), to="wgsl", entry="k")
