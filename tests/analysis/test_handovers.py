"""Which orders and fences WGSL can do without."""

import pytest

import spirula
from referees import tools

KERNEL = """
#define A(p) ((global atomic_uint *)(p))
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#define LOCKED(s) while (atomic_exchange(A(b), 1)) {{}} s; atomic_store(A(b), 0);
#define EACH for (uint k = i; k < n; k += get_global_size(0))
__attribute__((noinline)) uint draw(global uint *p) {{ return atomic_fetch_add(A(p), 1); }}
__attribute__((noinline)) void bump(global uint *p, uint at) {{ p[at] += 1; }}
kernel void main_kernel(global uint *a, global uint *b, global uint *c, uint n) {{
    uint i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);
    local uint s[64];
    {}
}}"""

HANDED_OVER = {
    "ticket as index": "a[i] = i; uint o = draw(b); if (o >= 15) c[o] = a[0] + a[15];",
    "early return": "a[i] = i; uint o = draw(b); c[o] = i; if (o < 15) return; b[1] = a[0];",
    "chosen afterwards": "a[i] = i; uint o = draw(b), v = a[n]; c[i] = o == 15 ? v : 0;",
    "claim after a barrier": "a[i] = i; barrier(CLK_GLOBAL_MEM_FENCE);"
    "if (l == 0 && atomic_exchange(A(b + g / 2), 1)) c[g] = a[(g ^ 1) * 8];",
    "one array": "uint at = c[0]; if (i == 0) { a[at + 1] = 1; atomic_store(A(a + at), 1); }"
    "else if (atomic_load(A(a + at))) b[i] = a[at + 1];",
    "store buffering": "atomic_store(A(a + i), 1); b[i] = atomic_load(A(a + (i ^ 1)));",
    "store buffering by fences": "volatile global uint *v = a; v[i] = 1; FENCE; b[i] = v[i ^ 1];",
    "chain of flags": "if (i == 0) { a[0] = 1; atomic_store(A(b), 1); }"
    "else if (i == 1) { if (atomic_load(A(b))) atomic_store(A(c), 1); }"
    "else if (atomic_load(A(c))) a[i] = a[0];",
    "given back": "if (i == 0) { c[0] = a[0]; atomic_store(A(b), 1); }"
    "else if (atomic_load(A(b))) a[0] = 1;",
    "relaxed sum": "c[i] = atomic_add(a, i); FENCE;"
    "if (atomic_inc(b) == 15) b[1] = atomic_add(a, n);",
    "barrier of other memory": "s[l] = i; barrier(CLK_GLOBAL_MEM_FENCE);"
    "if (draw(b) == 15) c[0] = s[n];",
    "neighbor": "a[i] = 1; if (draw(b)) c[i] = a[i + 1];",
    "next struct": "a[2 * i] = 1; if (draw(b)) c[i] = a[2 * i + 2];",
    "halved id": "LOCKED(a[i / 2] += 1)",
    "quartered id": "LOCKED(a[i >> 2] += 1)",
    "local id": "LOCKED(a[l] += 1)",
    "column": "LOCKED(a[i] += get_global_id(1))",
    "diagonal": "LOCKED(a[i + get_global_id(1)] += 1)",
    "short stride": "for (uint k = i; k < n; k += 4) { LOCKED(a[k] += 1) }",
    "two callers": "LOCKED(bump(a, i); bump(a, n))",
    "counter that goes down": "uint o = draw(c); LOCKED(a[o] += 1) atomic_dec(c);",
    "slot that is freed": "uint at = c[i], e = 0;"
    "if (atomic_compare_exchange_strong(A(b + at), &e, 1)) "
    "{ a[at]++; atomic_store(A(b + at), 0); }",
    "slot that was lost": "EACH { uint at = c[k], e = 0;"
    "if (!atomic_compare_exchange_strong(A(b + at), &e, 1)) a[at]++; }",
}

KEPT_APART = {
    "maximum": "a[i] *= 2; if (atomic_fetch_max(A(b), a[i]) < a[i]) a[i] += 1;",
    "budget": "if (--a[i] == 0) { uint o = atomic_fetch_sub(A(c), 1); if (o) a[i] += b[o - 1]; }",
    "fence": "a[i] += 1; FENCE; if (atomic_inc(b) < 9) a[i] += 2;",
    "members": "a[2 * i] = 1; if (draw(b)) c[i] = a[2 * i + 1];",
    "rows": "uint at = get_global_id(1) * n + i; a[at] += 1; if (draw(b)) a[at] += 2;",
    "calls": "bump(a, i); if (draw(b)) bump(a, i);",
    "own local word": "s[l] = i; if (draw(b)) c[i] = s[l];",
    "list behind its length": "EACH if (a[k]) b[1 + draw(b)] = k;",
    "partition": "EACH if (a[k]) c[draw(b)] = k; else a[k] = atomic_fetch_add(A(b + 1), 1);",
    "local histogram": "local atomic_uint *h = (local atomic_uint *)s;"
    "for (uint k = l; k < 64; k += 8) atomic_store(h + k, 0); barrier(CLK_LOCAL_MEM_FENCE);"
    "EACH atomic_fetch_add(h + a[k], 1); barrier(CLK_LOCAL_MEM_FENCE);"
    "for (uint k = l; k < 64; k += 8) atomic_fetch_add(A(b + k), atomic_load(h + k));",
    "float histogram": "EACH { global atomic_uint *p = A(b + a[k]); uint o = atomic_load(p);"
    "while (!atomic_compare_exchange_weak(p, &o, as_uint(as_float(o) + 1))) {} }",
}


def compiled(body, level):
    return tools.clang(22, KERNEL.format(body), [level, "-cl-std=CL2.0"])


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", HANDED_OVER)
def test_what_may_be_handed_over_is_refused(name, level):
    with pytest.raises(spirula.Unsupported, match="--accept relaxed-atomics"):
        spirula.translate(compiled(HANDED_OVER[name], level), to="wgsl")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", KEPT_APART)
def test_what_is_provably_apart_needs_no_order(name, level):
    assert not spirula.translate(compiled(KEPT_APART[name], level), to="wgsl").warnings


@pytest.mark.parametrize(("index", "losses"), [("i", 0), ("gl_LocalInvocationIndex", 1)])
def test_a_shader_may_keep_its_id_in_a_variable_and_use_it_in_a_function(index, losses):
    source = f"""#version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ int budget; float life[]; }};
        void revive() {{ uint i = gl_GlobalInvocationID.x; life[{index}] += 5; }}
        void main() {{
            life[gl_GlobalInvocationID.x] -= 1;
            memoryBarrierBuffer();
            if (atomicAdd(budget, -1) > 0) revive();
        }}"""
    result = spirula.translate(tools.glslang(source, "comp"), to="wgsl", accept=["relaxed-atomics"])
    assert len(result.warnings) == losses
