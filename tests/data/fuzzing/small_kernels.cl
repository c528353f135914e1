kernel void integers(global int *p, int a, uint b, long c) { p[0] = (a * 3 + b) / (a | 1) % 7 ^ (int)(c >> 33); p[1] = a < b ? a << 2 : b >> a; }

kernel void floats(global float *p, float a, double b) { p[0] = a * p[1] + (float)(b / 3.0) - (a > 1.0f ? -a : (float)(int)b); }

kernel void narrow(global uchar *p, global short *q) { size_t i = get_global_id(0); q[i] = p[i] * 3 - (char)q[i + 1]; }

kernel void vectors(global float4 *p, global int8 *q) { p[0] = p[1].wzyx * p[2].x; q[0].lo = convert_int4_sat_rte(p[3]) + (p[0] < p[1]); }

kernel void loops(global int *p, int n) { int s = 0; for (int i = 0; i < n; i++) { if (p[i] == 3) break; if (p[i] & 1) continue; s += p[i]; } p[0] = s; }

kernel void hints(global int *p, int n) {
    #pragma nounroll
    for (int i = 0; i < n; i++) {
        #pragma nounroll
        for (int j = 0; j < i; j++) { if (p[j] < 0) return; p[i] += j; } } }

kernel void cases(global int *p) { switch (p[0]) { case 1: p[1] = 4; case 2: p[2]++; break; case 9: return; default: p[3] = 0; } p[4] = 1; }

kernel void jumps(global int *p) { if (p[0]) goto b; a: p[1]++; b: if (p[2]-- > 0) goto a; }

typedef struct { char tag; float2 at; int counts[3]; } item;
kernel void structs(global item *p, item one) { p[1] = p[0]; p[2].counts[one.tag] = one.at.y; }

constant int table[4] = {3, 1, 4, 1};
kernel void tables(global int *p) { int own[4] = {0}; own[p[1] & 3] = table[p[0] & 3]; p[2] = own[p[3] & 3]; }

__attribute__((noinline)) int twice(global int *p, int i) { return p[i] * 2; }
kernel void calls(global int *p) { p[0] = twice(p, 1) + twice(p + 4, p[2]); }

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void barriers(global int *p) { local int t[4]; size_t i = get_local_id(0); t[i] = p[i]; barrier(CLK_LOCAL_MEM_FENCE); p[i] = t[3 - i]; }

kernel void atomics(global int *p, local uint *q) { p[1] = atomic_add(p, 2) + atomic_cmpxchg(p, 1, 2) + atomic_max(q, 7u); }

kernel void ordered(global atomic_int *p) { atomic_store(p, atomic_load_explicit(p + 1, memory_order_acquire, memory_scope_device)); }

kernel void math(global float *p) { p[0] = fmin(sqrt(p[1]), fabs(p[2])) + mad(p[0], p[1], ldexp(p[3], 2)) + fract(p[1], p + 5); }

kernel void geometry(global float4 *p) { p[0] = cross(p[1], normalize(p[2])) * dot(p[0], p[1]) + select(p[0], p[1], isnan(p[2])); }

kernel void counts(global uint *p) { p[0] = clz(p[1]) + popcount(p[2]) + rotate(p[0], 3u) + mul_hi(p[1], p[2]) + add_sat(p[0], p[3]); }

kernel void transfers(global float *p, global half *h) { vstore4(vload4(1, p), 0, p); vstore_half(vload_half(1, h), 0, h); }

kernel void images(read_only image2d_t a, write_only image2d_t b, sampler_t s) { write_imagef(b, (int2)(get_image_width(a), 1), read_imagef(a, s, (float2)(0.5f))); }

kernel void groups(global int *p) { p[0] = work_group_reduce_add(p[1]) + sub_group_broadcast(p[2], 0) + work_group_any(p[3]); }

kernel void copies(global int *p, local int *q) { event_t e = async_work_group_copy(q, p, 4, 0); wait_group_events(1, &e); }

kernel void pipes(read_only pipe int in, write_only pipe int out) { int v; if (!read_pipe(in, &v)) write_pipe(out, &v); }

kernel void prints(int a) { printf("%d\n", a); }

kernel void generics(global int *p, local int *q) { int *g = p[0] ? (int *)p : (int *)q; *g = (long)to_global(g) & 4; }

kernel void choices(global int *p, global int *q, int n) { global int *at = n ? p : q; while (at < p + n) *at++ = n; }
