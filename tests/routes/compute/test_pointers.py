"""C's pointers on Vulkan and WebGPU: generated programs, examples, and what is refused."""

import numpy as np
import pytest

import spirula
from generators import memory
from hosts import kernel_host
from referees import opencl, tools
from referees.launch import Buffer, Launch, Value, compare, on_words
from snippets import kernel


def compiled(source, level="-O2", clang=22, flags=()):
    return tools.clang(clang, source, ["-cl-std=CL2.0", level, *flags])


def wgsl(source, level="-O2"):
    return spirula.translate(compiled(source, level), to="wgsl", local_size=(1, 1, 1)).text


@pytest.mark.executes
@pytest.mark.parametrize("part", range(10))
def test_generated_programs_match_their_model(part, long_run):
    for seed in range(50 * part, 50 * part + 50) if long_run else [part]:
        program = memory.program(seed)
        # A few go by way of Kernel SPIR-V, with its typed pointers.
        source = spirula.translate(program.text).data if seed % 5 == 1 else program.text
        for runtime in ("vulkan", kernel_host.RUNTIMES[1 + seed // 4 % 2]):
            try:
                compare(kernel_host.run(source, program.launch, runtime), program.expected)
            except Exception as error:
                error.add_note(f"seed {seed} on {runtime}")
                raise


@pytest.mark.executes
def test_the_model_agrees_with_pocl():
    program = memory.program(3)
    tools.opt_verify(program.text)
    compare(opencl.run(spirula.translate(program.text).data, program.launch), program.expected)


TOUR = """
typedef struct { float3 position; uchar kind; long serial; } Body;
typedef struct { global uint *at; int step; } Cursor;
typedef struct Link { struct Link *next; uint value; } Link;
typedef struct { short bias; uint table[5]; } Settings;

constant char *constant words[] = {"zero", "one", "two" + 1};

__attribute__((noinline)) Cursor advanced(Cursor cursor) {
    cursor.at += cursor.step;
    cursor.step = 0;
    return cursor;
}

__attribute__((noinline)) void add_to(uint *maybe, uint amount) {
    if (maybe)
        *maybe += amount;
}

__attribute__((noinline)) uint space_of(uint *p) {
    return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
}

kernel void tour(global Body *bodies, global uint *out, Settings settings) {
    local uint tile[4];
    uint id = get_global_id(0), own = 5;
    global uint *row = out + 8 * id;

    Body body = bodies[id];
    body.position.z = body.kind + sizeof(Body);
    body.serial <<= 20;
    bodies[id] = body;

    Cursor start = {row, id & 1}, moved = advanced(start);
    *moved.at = start.step + 10;
    row[2] = words[id % 3][1];

    tile[id] = 7;
    uint *anywhere = id == 0 ? &own : id == 1 ? (uint *)&tile[id] : id == 2 ? (uint *)&row[3] : 0;
    add_to(anywhere, 100);
    add_to(0, 1);
    row[4] = own + 1000 * tile[id];
    row[5] = space_of(anywhere);

    Link links[3] = {{0, 1}, {links, 2}, {links + 1, 3}};
    for (Link *link = links + id % 3; link; link = link->next)
        row[6] = 10 * row[6] + link->value;

    uint zeros[40] = {0};
    zeros[id] = settings.bias;
    settings.table[id] += zeros[2];
    row[7] = settings.table[2];
}
"""
BODY = np.dtype(
    {
        "names": ["position", "kind", "serial"],
        "formats": ["3f4", "u1", "i8"],
        "offsets": [0, 16, 24],
    }
)
SETTINGS = np.dtype([("bias", "i2"), ("table", "5u4")], align=True)


@pytest.mark.executes
@pytest.mark.parametrize(
    ("clang", "level", "triple"),
    [(19, "-O0", "spir64"), (22, "-O2", "spir64"), (22, "-O0", "spir"), (14, "-O1", "spir64")],
)
def test_a_tour_of_pointers(clang, level, triple):
    bodies, after = np.zeros(4, BODY), np.zeros(4, BODY)
    bodies[:] = [((1, 2, 3), item, -item - 5000) for item in range(4)]
    after[:] = [((1, 2, item + 32), item, -item - 5000 << 20) for item in range(4)]
    settings = np.array((30, [1, 2, 3, 4, 5]), SETTINGS)
    arguments = [Buffer(bodies), Buffer(np.zeros((4, 8), "u4")), Value(settings)]
    rows = [
        [10, 0, ord("e"), 0, 7105, 4, 1, 3],
        [0, 11, ord("n"), 0, 107005, 2, 21, 3],
        [10, 0, ord("o"), 100, 7005, 1, 321, 33],
        [0, 11, ord("e"), 0, 7005, 0, 1, 3],
    ]
    source = compiled(TOUR, level, clang, [f"--target={triple}"])
    for runtime in kernel_host.RUNTIMES[:2]:
        answer = kernel_host.run(source, Launch("tour", (4,), (4,), arguments), runtime)
        compare(answer, [after, np.uint32(rows), None])


TYPED_POINTERS = """
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main_kernel" %ids
OpDecorate %ids BuiltIn GlobalInvocationId
OpDecorate %scale SpecId 7
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%ulong3 = OpTypeVector %ulong 3
%0 = OpConstant %uint 0
%1 = OpConstant %uint 1
%2 = OpConstant %uint 2
%3 = OpConstant %uint 3
%scale = OpSpecConstant %uint 5
%pair = OpTypeArray %uint %2
%start = OpSpecConstantComposite %pair %3 %scale
%to_ids = OpTypePointer Input %ulong3
%to_id = OpTypePointer Input %ulong
%to_word = OpTypePointer CrossWorkgroup %uint
%to_pair = OpTypePointer CrossWorkgroup %pair
%to_own = OpTypePointer Function %pair
%null = OpConstantNull %to_word
%ids = OpVariable %to_ids Input
%signature = OpTypeFunction %void %to_word
%main = OpFunction %void None %signature
%data = OpFunctionParameter %to_word
%entry = OpLabel
%own = OpVariable %to_own Function %start
%x = OpInBoundsAccessChain %to_id %ids %0
%id = OpLoad %ulong %x
%pairs = OpBitcast %to_pair %data
%first = OpPtrAccessChain %to_pair %pairs %id
OpCopyMemory %first %own
%second = OpInBoundsPtrAccessChain %to_pair %pairs %1
%at2 = OpAccessChain %to_word %second %0
%at3 = OpAccessChain %to_word %second %1
%distance = OpPtrDiff %uint %at3 %data
OpStore %at2 %distance
%is_null = OpPtrEqual %bool %at3 %null
%size = OpSizeOf %uint %second
%chosen = OpSelect %uint %is_null %0 %size
OpStore %at3 %chosen
OpReturn
OpFunctionEnd
"""


@pytest.mark.executes
def test_operations_that_only_spirv_has():
    source = tools.spirv_as(TYPED_POINTERS, "spv1.4")
    assert kernel_host.run_words(source, [0] * 4, "vulkan", group=1) == [3, 5, 3, 8]
    assert kernel_host.run_words(source, [0] * 4, "dawn", group=1, spec={7: 9}) == [3, 9, 3, 8]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES[:2])
def test_atomics_through_a_generic_pointer(runtime):
    source = """
    #define RELAXED memory_order_relaxed
    kernel void main_kernel(global int *data) {
        int id = get_global_id(0), own[4] = {10, 20, 0, 0}, *row = data + 8 * id;
        int *at = id ? own : row, expected = 13;
        atomic_fetch_add_explicit((atomic_int *)at, 3, RELAXED);
        atomic_compare_exchange_strong_explicit((atomic_int *)at, &expected, 14, RELAXED, RELAXED);
        row[4] = atomic_fetch_min_explicit((atomic_int *)at + 1, -4, RELAXED);
        row[5] = atomic_flag_test_and_set_explicit((atomic_flag *)at + 2, RELAXED);
        row[6] = atomic_flag_test_and_set_explicit((atomic_flag *)at + 2, RELAXED);
        atomic_store_explicit((atomic_float *)at + 3, 6.0f, RELAXED);
        row[7] = atomic_exchange_explicit((atomic_float *)at + 3, 0.0f, RELAXED);
        for (int i = 0; i < 4; i++)
            row[i] = at[i];
    }"""
    words = kernel_host.run_words(compiled(source), [10, 20] + [0] * 14, runtime, group=2)
    assert words == 2 * [14, 2**32 - 4, 1, 0, 20, 0, 1, 6]


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_neighbours_store_neighbouring_bytes(runtime):
    source = """
    kernel void main_kernel(global uchar *bytes) {
        local uchar tile[64];
        uint id = get_local_id(0);
        tile[id] = bytes[id] + id;
        barrier(CLK_LOCAL_MEM_FENCE);
        bytes[id] = tile[63 - id];
    }"""
    launch = Launch("main_kernel", (64,), (64,), [Buffer(np.full(64, 170, "u1"))])
    assert kernel_host.run(compiled(source), launch, runtime)[0].tolist() == list(
        range(233, 169, -1)
    )


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_plain_indexing_stays_plain(level):
    source = """
    void scale(global float4 *to, global const float *by, uint i) { to[i] *= by[i]; }
    kernel void k(global float4 *a, global const float *b, uint n) { scale(a, b, n); }"""
    text = wgsl(source, level)
    assert "array<vec4f>" in text
    assert "array<f32>" in text
    assert "var<storage, read> b" in text or "var<storage> b" in text
    assert not any(sign in text for sign in ("bitcast", ">>", "<<", "atomic"))


def test_copied_structs_and_unions_leave_memory():
    source = """
    typedef union { float4 lanes; uchar bytes[16]; long halves[2]; } Block;
    kernel void k(global Block *blocks) {
        Block block = blocks[0];
        block.bytes[5] = block.halves[1];
        block.lanes.x += 1;
        blocks[1] = block;
    }"""
    assert "array<u32, " not in wgsl(source, "-O0")


def test_functions_without_pointers_stay_functions():
    source = """
    uint twice(uint x) { return 2 * x; }
    void update(global uint *at) { *at = twice(*at); }
    kernel void k(global uint *a) { update(a); update(a + 1); }"""
    text = wgsl(source, "-O0")
    assert text.count("twice(") == 3
    assert "update" not in text


@pytest.mark.parametrize(("length", "warnings"), [(1024, 0), (1025, 1)])
def test_a_large_table_gets_a_warning(length, warnings):
    source = f"""
    constant uint table[{length}] = {{1, 2, 3}};
    kernel void k(global uint *a) {{ *a = table[*a]; }}"""
    assert len(spirula.translate(compiled(source), to="vulkan").warnings) == warnings


def call_chain(depth, calls):
    """Functions that each call the one before, and a kernel that calls the last."""
    pointer = "ptr addrspace(1)"
    functions = [
        f"define void @f0({pointer} %p) {{\n%x = load i32, {pointer} %p\n%y = add i32 %x, 1\n"
        f"store i32 %y, {pointer} %p\nret void\n}}"
    ]
    for level in range(1, depth + 1):
        body = f"call void @f{level - 1}({pointer} %p)\n" * calls
        functions.append(f"define void @f{level}({pointer} %p) {{\n{body}ret void\n}}")
    return kernel(f"call void @f{depth}({pointer} %data)", "\n".join(functions))


@pytest.mark.executes
def test_a_long_chain_of_calls():
    assert kernel_host.run(call_chain(1500, 1), on_words([41]), "vulkan")[0].tolist() == [42]


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_word_is_moved_as_meant_in_records_that_misalign_it(level):
    source = """typedef struct { ushort scale; uchar bits[4]; } Block;
    kernel void main_kernel(global uint *data) {
        global Block *block = (global Block *)data + get_global_id(0);
        for (int i = 0; i < data[6]; i++, block += 2) *(global uint *)block->bits += 0x01000100;
    }"""
    given = np.frombuffer(bytes(range(24)) + b"\2\0\0\0", "u4")
    wanted = given.view("u1").copy()
    wanted[3:24:6] += 1
    wanted[5:24:6] += 1
    for runtime in ("vulkan", "dawn"):
        found = kernel_host.run_words(compiled(source, level), given, runtime, group=2)
        assert found == wanted.view("u4").tolist()


FOLLOW = "store i32 1, ptr addrspace(1) %p"
REFUSALS = {
    "recursion": (
        kernel("call void @f()", "define void @f() {\ncall void @f()\nret void\n}"),
        "this call of 'f' is recursive",
    ),
    "indirect call": (
        kernel("%f = load ptr, ptr addrspace(1) %data\ncall void %f()"),
        "a call through a function pointer",
    ),
    "missing function": (kernel("call void @f()", "declare void @f()"), "'f' is declared but not"),
    "too much inlining": (call_chain(40, 2), "instructions when the functions that take pointers"),
    "pointer from the host": (
        kernel(f"%p = load ptr addrspace(1), ptr addrspace(1) %data\n{FOLLOW}"),
        "a pointer that comes from a buffer",
    ),
    "pointer from the host, or not": (
        kernel(
            "%n = load i64, ptr addrspace(1) %data\n%m = add i64 %n, 4\n%c = icmp eq i64 %n, 0\n"
            "%own = ptrtoint ptr addrspace(1) %data to i64\n%i = select i1 %c, i64 %own, i64 %m\n"
            f"%p = inttoptr i64 %i to ptr addrspace(1)\n{FOLLOW}"
        ),
        "a pointer that comes from a buffer",
    ),
    "pointer from the host, by way of an array": (
        kernel(
            "%kept = alloca [2 x i64]\n%n = load i64, ptr addrspace(1) %data\n"
            "%slot = getelementptr i64, ptr %kept, i64 %n\nstore i64 %n, ptr %slot\n"
            f"%p = load ptr addrspace(1), ptr %kept\n{FOLLOW}"
        ),
        "a pointer that comes from a buffer",
    ),
    "pointer from the host, in a struct passed by value": (
        kernel(f"%p = load ptr addrspace(1), ptr %s\n{FOLLOW}").replace(
            "%data)", "%data, ptr byval({ ptr addrspace(1) }) %s)"
        ),
        "pointer that",
    ),
    "short pointer into either of two buffers": (
        kernel(
            "%kept = alloca [2 x ptr addrspace(1)]\n%n = load i32, ptr addrspace(1) %data\n"
            "%slot = getelementptr ptr, ptr %kept, i32 %n\n"
            "store ptr addrspace(1) %data, ptr %kept\nstore ptr addrspace(1) %more, ptr %slot\n"
            f"%p = load ptr addrspace(1), ptr %kept\n{FOLLOW}"
        )
        .replace("%data)", "%data, ptr addrspace(1) %more)")
        .replace("spir64", "spir"),
        "no room to say which buffer",
    ),
    "made-up address": (
        kernel("store i32 1, ptr addrspace(1) inttoptr (i64 4096 to ptr addrspace(1))"),
        "or a plain number",
    ),
    "missing variable": (
        kernel("store i32 1, ptr addrspace(1) @n", "@n = external addrspace(1) global i32"),
        "'n' is declared but not defined",
    ),
    "missing constant": (
        kernel(
            "%x = load i32, ptr addrspace(2) @c\nstore i32 %x, ptr addrspace(1) %data",
            "@c = external addrspace(2) constant i32",
        ),
        "'c' is declared but not defined",
    ),
    "long atomic": (
        kernel("%x = atomicrmw add ptr addrspace(1) %data, i64 1 monotonic"),
        "atomic operation on 64 bits",
    ),
    "huge variable": (
        kernel(
            "%all = alloca [65536 x i32]\n%n = load i32, ptr addrspace(1) %data\n"
            "%at = getelementptr i32, ptr %all, i32 %n\n%x = load i32, ptr %at\n"
            "store i32 %x, ptr addrspace(1) %data"
        ),
        "'all' takes 256 KiB or more",
    ),
    "huge value": (
        kernel("store [100000 x i32] zeroinitializer, ptr addrspace(1) %data"),
        "parts as one value",
    ),
}


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
@pytest.mark.parametrize("name", REFUSALS)
def test_refusals_name_the_place_and_the_way_out(name, target):
    text, message = REFUSALS[name]
    with pytest.raises(spirula.Unsupported, match=message) as refusal:
        spirula.translate(text, to=target)
    assert refusal.value.diagnostics[0].line
    assert refusal.value.diagnostics[0].help


MIXED_POINTERS = """
    typedef struct { int n; global int *all[COUNT]; } Table;
    kernel void k(global int *out, global const char *in, int i) {
        Table table;
        %s;
        table.all[i] = out;
        *table.all[out[1]] = table.n;
    }
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("count", [2, 40])
def test_the_hosts_pointers_copied_among_the_kernels_own_are_refused(level, count):
    source = MIXED_POINTERS.replace("COUNT", str(count))
    assert wgsl(source % "__builtin_memcpy(&table, in, 4)", level)
    with pytest.raises(spirula.Unsupported, match="a pointer that comes from a buffer"):
        wgsl(source % "__builtin_memcpy(&table, in, sizeof table)", level)


SHARED_MEMORY = """
    typedef union { char bytes[16]; global int *all[2]; } Either;
    typedef struct Node { struct Node *next; int key; } Node;
    typedef struct { int n; global int *all[40]; } Table;
    typedef struct { int a, b; char bytes[16]; float more[8]; global int *all[2]; Either u; } Apart;
"""
FOLLOW_OWN = "s.all[i] = out; *s.all[out[1]] ="
DOUBTFUL = [
    f"Either s; __builtin_memcpy(&s, in, 16); {FOLLOW_OWN} 1",
    f"Either s; for (int j = 0; j < out[2]; j++) s.bytes[j] = in[j]; {FOLLOW_OWN} 1",
    f"Table s; for (char *to = (char *)&s; *in; to += 3) *to = *in++; {FOLLOW_OWN} 1",
    "Table s[2]; __builtin_memcpy(s + i, in, sizeof *s); s->all[i] = out; *s->all[out[1]] = 1",
    "Either s[4], *at = s; __builtin_memcpy(s, in, 64); s[i].all[0] = out;"
    "while (at->bytes[9]) at += *in; *at->all[0] = 1",
    "ulong s[2] = {given, given}; s[i] = (ulong)out; *(global int *)(s[out[1]] + 4) = 1",
]
SURE = [
    "Node s[4] = {}, *at = s; s[i].key = *in; s[i].next = s + 3;"
    "while (at->next) at = at->next; *out = at->key",
    "Either s; __builtin_memcpy(&s, in, 16); s.all[i] = out; *out = s.bytes[out[1]]",
    f"Either s; s.bytes[out[2]] = 7; {FOLLOW_OWN} 1",
    f"Apart s; __builtin_memcpy(&s, in, 24); {FOLLOW_OWN} s.bytes[i] + s.a",
    f"Apart s; s.bytes[i] = in[i]; s.more[i] = s.a = i; {FOLLOW_OWN} s.bytes[*in] + s.more[*in]",
    f"Apart s; __builtin_memcpy(&s.u, in, 16); {FOLLOW_OWN} s.u.bytes[i]",
    "ulong s[2] = {given}; s[i] = (ulong)out; *(global int *)((ulong)out + s[out[1]] % 4) = 1",
]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_pointer_that_may_be_the_hosts_bytes_is_refused(level):
    source = SHARED_MEMORY + "".join(
        f"kernel void k{at}(global int *out, global char *in, int i, ulong given) {{ {body}; }}\n"
        for at, body in enumerate(DOUBTFUL + SURE)
    )
    module = compiled(source, level)
    for at in range(len(DOUBTFUL)):
        with pytest.raises(spirula.Unsupported, match="bytes copied from the host"):
            spirula.translate(module, to="vulkan", entry=f"k{at}")
    for at, body in enumerate(SURE, len(DOUBTFUL)):
        assert not spirula.translate(module, to="vulkan", entry=f"k{at}").warnings, body
