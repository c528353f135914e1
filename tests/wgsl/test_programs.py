"""Whole compute shaders that give the same words on Vulkan, Dawn and wgpu."""

import random

import pytest

from referees import tools, webgpu
from wgsl.support import as_floats, assembly, glsl, run_everywhere, to_wgsl

pytestmark = pytest.mark.executes
WORDS = [3, 0xFFFFFFF9, 5, 0x80000001, 1, 0, 0xDEADBEEF, 2] + [0] * 248
PUT = """
uint next = 8;
void put(uint x) { words[next++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(x ? 7u : 3u); }
void put(float x) { put(int(round(x * 64.0))); }
void put(vec4 v) { put(v.x); put(v.y); put(v.z); put(v.w); }
void put(uvec2 v) { put(v.x); put(v.y); }
"""
PROGRAMS = {
    "matrices": """
        void main() {
            float a = float(words[0]), b = float(words[2]);
            mat4 m = mat4(a, 1, 0, 2, 0, b, 1, 1, 3, 0, 2, a, 1, 1, b, 4);
            mat4 i4 = inverse(m) * 9.0;
            mat3 i3 = inverse(mat3(m)) * 9.0;
            mat2 i2 = inverse(mat2(m[1].yz, m[2].xw)) * 9.0;
            for (int c = 0; c < 4; c++) put(i4[c]);
            for (int c = 0; c < 3; c++) put(vec4(i3[c], determinant(mat3(m))));
            put(vec4(i2[0], i2[1]));
            mat2x3 o = outerProduct(m[0].xyz + a, m[3].zw);
            put(vec4(transpose(o) * m[1].xyz, m[2].xyz * o));
            put(vec4((o * i2)[1], matrixCompMult(m, m)[words[4]][words[4]]));
            put(vec4(inverse(mat2(1, 2, 3, 4))[0], transpose(mat2(1, 2, 3, 4))[1]));
        }""",
    "two results": """
        void main() {
            for (int k = 0; k < 7; k++) {
                uvec2 x = uvec2(words[k], words[3]), y = uvec2(words[k + 1], words[1]), high, low;
                put(uaddCarry(x, y, high)); put(high);
                put(usubBorrow(x.x, y.x, high.y)); put(high);
                umulExtended(x, y, high, low); put(high); put(low);
                ivec2 top, bottom;
                imulExtended(ivec2(x), ivec2(y), top, bottom); put(uvec2(top)); put(uvec2(bottom));
            }
            vec4 v = vec4(-2.75, 0.375, 100.5, 6) * float(words[0]), whole;
            ivec4 exponent;
            put(modf(v, whole)); put(whole);
            put(frexp(v, exponent)); put(vec4(exponent));
            put(modf(v.x, v.x)); put(v);
        }""",
    "swizzles and inserts": """
        struct S { vec4 v; float a[3]; };
        const S table[2] = S[](S(vec4(1, 2, 3, 4), float[](5, 6, 7)), S(vec4(8), float[](9, 1, 2)));
        void main() {
            vec4 v = vec4(words[0], words[2], words[4], words[7]), w = v * 2.0;
            v.wx = w.yz; put(v);
            v.zy = v.yz; put(v);
            put(vec4(v.x, w.y, v.z, w.w).wzyx.xxzy);
            v[words[4]] += v[words[0]]; put(v);
            S s = table[words[4]], t = s;
            t.a[1] = s.v.y; t.v.z = s.a[words[7]];
            s = words[0] > 2 ? t : s;
            put(s.v); put(s.a[1]); put(s == t); put(s == table[0]);
            put(any(bvec2(v.x < w.x, v.y > w.y)));
            put(words[0] < words[2] >> words[4]);
        }""",
    "pointer parameters": """
        uint total = 1;
        void twice(inout uint a, inout uint b) { a += b; b += a; total *= 3; }
        uint changed(uint x) { x += total; return x; }
        void fill(out uint a[3], uint n) { for (int i = 0; i < 3; i++) a[i] = n++; }
        void main() {
            uvec2 v = uvec2(words[0], words[2]);
            twice(v.x, v.y); twice(total, words[5]); twice(v[words[4]], total);
            uint a[3];
            fill(a, changed(v.x) + changed(total));
            put(v); put(a[words[7]]); put(total);
        }""",
    "atomics beside plain access": """
        struct Cell { uint hits; float weight; int low; };
        shared Cell cells[3];
        shared uvec3 lanes[2];
        void main() {
            cells = Cell[](Cell(1, 0.5, 2), Cell(3, 1.5, 4), Cell(5, 2.5, 6));
            lanes[1] = uvec3(7, 8, 9);
            put(atomicAdd(cells[words[4]].hits, 10));
            put(atomicMin(cells[2].low, int(words[1])));
            atomicXor(lanes[1].y, 1);
            put(atomicCompSwap(words[0], 3, 40)); put(atomicCompSwap(words[0], 3, 50));
            put(atomicExchange(words[2], words[0]) + words[2]);
            Cell copy[3] = cells;
            for (int i = 0; i < 3; i++) put(vec4(copy[i].hits, copy[i].weight, copy[i].low, 0));
            put(lanes[1].yz); put(words.length());
        }""",
    "names of builtins and keywords": """
        struct vec3f { float self, fn; };
        float step_(float loop) { return step(loop, 2.0); }
        float select(float f32) { return f32 + 1.0; }
        void main() {
            float length = float(words[0]), t1 = 2.0, let = 3.0;
            { float floor = floor(length * 0.5); put(floor); }
            vec3f var = vec3f(select(t1), step_(let));
            put(mix(var.self, var.fn, length > 1.0) + mod(length, t1));
        }""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_glsl(name):
    run_everywhere(glsl(PUT + PROGRAMS[name]), WORDS)


def test_half_floats():
    source = """
        void main() {
            f16vec2 v = f16vec2(words[0], words[2]) * 0.1hf + f16vec2(65504.0hf, 6e-8hf) * 0.001hf;
            put(packFloat2x16(f16vec2(words[0], words[2]))); put(float(v.y));
            f16vec2 w = unpackFloat2x16(words[6]);
            put(float(w.x)); put(isinf(w.y * 60000.0hf)); put(isnan(w.x));
            int exponent;
            put(float(frexp(w.y, exponent))); put(exponent);
            put(float(mod(w.y, 3.0hf))); put(isinf(w.x + 1.0hf / 0.0hf));
            put(float(inverse(f16mat2(w.xy * 0.0hf + 2.0hf, 0, 4))[1].y));
        }"""
    extensions = ["EXT_shader_explicit_arithmetic_types_float16"]
    run_everywhere(glsl(PUT + source, extensions), WORDS)


def test_subgroups():
    kinds = ["", "Inclusive", "Exclusive"]
    names = ["Add", "Mul", "Min", "Max", "And", "Or", "Xor"]
    calls = [f"subgroup{kind}{name}(x)" for kind in kinds for name in names[::2]]
    calls += [f"subgroupInclusive{name}(int(x) - 9)" for name in names[1::2]]
    calls += ["subgroupClusteredAdd(x, 4)", "subgroupExclusiveMin(float(x)) < 9.0"]
    calls += ["subgroupInclusiveXor(odd)", "subgroupAnd(odd)", "subgroupElect()"]
    calls += ["subgroupAll(odd)", "subgroupAny(odd)", "subgroupAllEqual(uvec2(1, x / 99))"]
    calls += ["subgroupBroadcastFirst(x)", "subgroupBroadcast(odd, 4)", "subgroupShuffle(x, 5)"]
    calls += ["subgroupInverseBallot(ballot)"]
    calls += [f"subgroupBallot{name}(ballot)" for name in ("FindLSB", "FindMSB", "BitCount")]
    calls += [f"subgroupBallot{kind}BitCount(ballot)" for kind in kinds[1:]]
    calls += ["subgroupBallotBitExtract(ballot, id / 2)", "subgroupBallotBitCount(~ballot)"]
    together = ["subgroupShuffleXor(x, 3)", "subgroupQuadBroadcast(x, 2)"]
    together += [f"subgroupQuadSwap{way}(x)" for way in ("Horizontal", "Vertical", "Diagonal")]
    together += ["subgroupRotate(x, 3)", "subgroupClusteredRotate(x, 1, 4)"]
    together += [
        "subgroupShuffleUp(x, 2) * uint(id > 1)",
        "subgroupShuffleDown(x, 1) * uint(id < 7)",
    ]
    source = f"""
        void main() {{
            uint id = gl_LocalInvocationIndex, x = (id * 5 + 3) % 13, at = id * 64;
            bool odd = x % 2 == 1;
            {" ".join(f"words[at++] = uint({call});" for call in together)}
            if (id % 3 == 0) return;
            uvec4 ballot = subgroupBallot(odd);
            {" ".join(f"words[at++] = uint({call});" for call in calls)}
        }}"""
    parts = ["vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "clustered", "quad"]
    parts.append("rotate")
    run_everywhere(glsl(source, [f"KHR_shader_subgroup_{part}" for part in parts], 8), [0] * 512)


def random_program(rng):
    """Expressions whose operands change one another, so that any reordering shows."""

    def place(depth):
        index = f"({expression(depth - 1)}) % 4u" if depth > 0 else "1"
        return rng.choice(["a", "b", "g", f"v[{index}]", "v.y", f"p[{index}]", f"words[{index}]"])

    def expression(depth):
        if depth <= 0:
            return rng.choice([place(0), place(0), f"{rng.randrange(9)}u"])
        left, right = expression(depth - 1), expression(depth - 1)
        return rng.choice(
            [
                f"({left} {rng.choice('+-*^|&')} {right})",
                f"({left} {rng.choice('+-*^')} {place(depth)})",
                f"({place(depth)} {rng.choice(['=', '+=', '^='])} {right})",
                f"({place(depth)}{rng.choice(['++', '--'])})",
                f"{rng.choice(['bump', 'peek', 'poke', 'pure'])}({left})",
                f"swap({rng.choice('abg')}, {right})",
                f"atomicAdd(words[{rng.randrange(4)}], {right})",
                f"uint({left} < {right} {rng.choice(['&&', '||'])} {expression(depth - 1)} > 4u)",
                f"({left} > 3u ? {right} : {place(depth)})",
                f"uvec3({left}, v.zx).zyx[{right} % 3u]",
            ]
        )

    def statement():
        first, second = (f"{place(1)} = {expression(rng.randrange(1, 4))};" for _ in range(2))
        return rng.choice(
            [
                first,
                f"{{ uint c = {expression(1)}; {first} a += c; }}",
                f"if ({expression(2)} > 5u) {{ {first} }} else if (a > b) {{ {second} }}",
                f"for (uint i = 0; i < 2u; i++, b += {expression(0)}) {{ {first} }}",
            ]
        )

    return f"""
        uint g = 2, p[4] = uint[](1, 2, 3, 4);
        uint bump(uint x) {{ g = g * 3u + x; return p[x % 4u]++; }}
        uint peek(uint x) {{ return g + words[x % 4u]; }}
        uint poke(uint x) {{ words[x % 4u] += 5u; return x; }}
        uint pure(uint x) {{ return x * x; }}
        uint swap(inout uint x, uint y) {{ uint old = x; x = y; return old; }}
        void main() {{
            uint a = words[4], b = words[5];
            uvec4 v = uvec4(a, b, 6, 7);
            {" ".join(statement() for _ in range(10))}
            words[4] = a; words[5] = b; words[6] = g;
            words[7] = v.x ^ v.y * 3u ^ v.z * 5u ^ v.w * 7u;
            words[8] = p[0] ^ p[1] * 3u ^ p[2] * 5u ^ p[3] * 7u;
        }}"""


def test_folding_keeps_the_order_of_effects(long_run):
    for seed in range(120 if long_run else 4):
        module = glsl(random_program(random.Random(seed)))
        if seed % 2:
            passes = "-O" if seed % 4 == 3 else "--ssa-rewrite"
            command = [tools.program("vulkan", "spirv-opt"), passes, "-o", "-", "-"]
            module = tools.run(command, module)
        run_everywhere(module, [9, 8, 7, 6, 5, 4, 0, 0, 0])


def test_atomics_of_the_other_signedness():
    body = """
        %first = OpAccessChain %pword %data %u0 %u0
        %second = OpAccessChain %pword %data %u0 %u1
        %third = OpAccessChain %pword %data %u0 %u2
        %minus = OpLoad %u %second
        %old = OpAtomicSMin %u %first %u1 %u0 %minus
        %older = OpAtomicSMax %u %second %u1 %u0 %old
        %counted = OpAtomicIDecrement %u %third %u1 %u0
    """
    assert run_everywhere(assembly(body), [3, 0xFFFFFFF9, 5]) == [0xFFFFFFF9, 3, 4]


def test_pointers_that_alias_or_point_into_a_variable():
    declarations = """
        %ux2 = OpTypeVector %u 2
        %plocal = OpTypePointer Function %u
        %ppair = OpTypePointer Function %ux2
        %pair = OpConstantComposite %ux2 %u2 %u3
        %both = OpTypeFunction %void %plocal %plocal %pword
        %add = OpFunction %void None %both
        %a = OpFunctionParameter %plocal
        %c = OpFunctionParameter %plocal
        %out = OpFunctionParameter %pword
        %entry = OpLabel
        %before = OpLoad %u %c
        OpStore %a %u10
        %after = OpLoad %u %c
        %sum = OpIAdd %u %before %after
        OpStore %out %sum
        OpReturn
        OpFunctionEnd
    """
    body = """
        %x = OpVariable %plocal Function %u1
        %y = OpVariable %plocal Function %u4
        %v = OpVariable %ppair Function %pair
        %vy = OpAccessChain %plocal %v %u1
        %w0 = OpAccessChain %pword %data %u0 %u0
        %w1 = OpAccessChain %pword %data %u0 %u1
        %w2 = OpAccessChain %pword %data %u0 %u2
        %same = OpFunctionCall %void %add %x %x %w0
        %apart = OpFunctionCall %void %add %x %y %w1
        %inside = OpFunctionCall %void %add %vy %vy %w2
    """
    module = assembly(body, declarations, "", ["VariablePointers"], ["--relax-logical-pointer"])
    assert run_everywhere(module, [0, 0, 0]) == [11, 8, 13]


def test_pointers_chosen_at_run_time():
    """A pointer walks along the buffer, and another alternates between two shared variables."""
    declarations = """
        %pshared = OpTypePointer Workgroup %u
        %row = OpTypeArray %u %u4
        %prow = OpTypePointer Workgroup %row
        %single = OpVariable %pshared Workgroup
        %several = OpVariable %prow Workgroup
    """
    body = """
        %begin = OpAccessChain %pword %data %u0 %u1
        %third = OpAccessChain %pshared %several %u2
        OpStore %single %u1
        OpStore %third %u2
        OpBranch %loop
        %loop = OpLabel
        %walker = OpPhi %pword %begin %start %onward %loop
        %total = OpPhi %pshared %single %start %other %loop
        %other = OpPhi %pshared %third %start %total %loop
        %word = OpLoad %u %walker
        %old = OpLoad %u %total
        %new = OpIAdd %u %old %word
        OpStore %total %new
        %small = OpULessThan %b %word %u5
        %chosen = OpSelect %pshared %small %total %other
        %seen = OpLoad %u %chosen
        OpStore %walker %seen
        %onward = OpPtrAccessChain %pword %walker %u1
        %again = OpINotEqual %b %word %u0
        OpLoopMerge %done %loop None
        OpBranchConditional %again %loop %done
        %done = OpLabel
    """
    module = assembly(body, declarations, "OpDecorate %pword ArrayStride 4", ["VariablePointers"])
    assert run_everywhere(module, [9, 3, 7, 4, 0, 9]) == [9, 4, 4, 8, 9, 9]


def test_copies_between_layouts():
    text = """
        struct Item { vec3 place; float weights[2]; mat2 turn; };
        layout(binding = 0) buffer View { uint before[8]; Item items[]; };
        void main() {
            Item item = Item(vec3(before[0]), float[](before[2], 4), mat2(before[7], 1, 2, 3));
            items[0] = item;
            Item again = items[before[5]];
            again.weights[1] += 1.0;
            items[1] = again;
        }"""
    module = tools.glslang(f"#version 450\n{text}", flags=["--target-env", "vulkan1.2"])
    assert "OpCopyLogical" in tools.spirv_dis(module)
    run_everywhere(module, WORDS)


def run_on_webgpu(module, words):
    """For shaders that need more than the Vulkan referee's device has to offer."""
    first, second = (webgpu.run_words(stack, to_wgsl(module), words) for stack in webgpu.STACKS)
    assert first == second
    return first


def test_float_atomics():
    text = """
        shared float total, least, most;
        void main() {
            if (gl_LocalInvocationIndex == 0) total = least = most = 0.0;
            barrier();
            float mine = float(gl_LocalInvocationIndex) - 2.5;
            atomicAdd(total, mine * 2.0);
            atomicMin(least, mine);
            atomicMax(most, mine);
            barrier();
            if (gl_LocalInvocationIndex == 0) {
                words[0] = floatBitsToUint(atomicAdd(total, 1.0));
                words[1] = floatBitsToUint(atomicExchange(least, 9.0));
                words[2] = floatBitsToUint(most + least + total);
            }
        }"""
    module = glsl(text, ["EXT_shader_atomic_float", "EXT_shader_atomic_float2"], size=8)
    assert as_floats(run_on_webgpu(module, [0] * 3)).tolist() == [16.0, -2.5, 4.5 + 9.0 + 17.0]


def test_integer_dot_products():
    text = """
        void main() {
            uint a = words[0], b = words[1];
            words[0] = dotPacked4x8EXT(a, b);
            words[1] = dotPacked4x8EXT(int(a), int(b));
            words[2] = dotPacked4x8EXT(int(a), b);
            words[3] = dotEXT(uvec2(a, 3), uvec2(2, b));
            words[4] = dotEXT(ivec2(a, -3), uvec2(2, b));
        }"""
    a, b = 0xFF0280FD, 0x81FE0304
    products = [
        253 * 4 + 128 * 3 + 2 * 254 + 255 * 129,
        -3 * 4 - 128 * 3 - 2 * 2 + 127,
        -3 * 4 - 128 * 3 + 2 * 254 - 129,
        2 * a + 3 * b,
        2 * a - 3 * b,
    ]
    module = glsl(text, ["EXT_integer_dot_product"])
    assert run_on_webgpu(module, [a, b, 0, 0, 0]) == [each % 2**32 for each in products]


def test_pointers_that_swap_in_a_loop():
    module = assembly(
        """
        %first = OpAccessChain %pword %data %u0 %u0
        %second = OpAccessChain %pword %other %u0 %u2
        OpBranch %loop
        %loop = OpLabel
        %from = OpPhi %pword %first %start %to %loop
        %to = OpPhi %pword %second %start %from %loop
        %n = OpPhi %u %u0 %start %next %loop
        %x = OpLoad %u %from
        %y = OpIMul %u %x %u7
        OpStore %to %y
        %next = OpIAdd %u %n %u1
        %again = OpULessThan %b %next %u3
        OpLoopMerge %end %loop None
        OpBranchConditional %again %loop %end
        %end = OpLabel
        %last = OpAtomicIAdd %u %from %u1 %u0 %u5""",
        "%other = OpVariable %pData StorageBuffer",
        "OpDecorate %other DescriptorSet 0\nOpDecorate %other Binding 0",
        ["VariablePointers"],
    )
    assert run_on_webgpu(module, [3, 0, 0]) == [3 * 7**2 + 5, 0, 3 * 7**3]
