"""Shaders with doubles give on WebGPU what their source gives on Vulkan, with the CPU's doubles."""

import re

import numpy as np
import pytest

import spirula
from hosts import shader_host
from passes.to_wgsl.support import COVERING_TRIANGLE, assert_same, build, dispatch, translate
from referees import vulkan
from referees.pipelines import Buffer, Draw, Stage

SHADER = """
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_vote : enable
layout(local_size_x = 4) in;
struct Row { dmat3 m; dvec3 u, v; double s, t; };
layout(binding = 0, std430) readonly buffer Given { Row rows[]; };
layout(binding = 1, std430) buffer Found { double found[]; };
shared double passed[4];
const double table[3] = double[](0.1lf, -0.2lf, 1e100lf);
uint at;
void put(double x) { found[gl_LocalInvocationIndex * 128 + at++] = x; }
void put(dvec3 x) { put(x.x); put(x.y); put(x.z); }
void put(dmat3 x) { put(x[0]); put(x[1]); put(x[2]); }
void main() {
    uint id = gl_LocalInvocationIndex;
    at = 0;
    dmat3 m = rows[id].m;
    dvec3 u = rows[id].u, v = rows[id].v;
    double s = rows[id].s, t = rows[id].t;
    %s
}"""
EXACT = """
    passed[id] = s; barrier(); put(passed[3 - id]); put(table[id % 3]); put(u[id % 3]);
    put(transpose(m)); put(m[id % 3]); put(u * s); put(sign(u)); put(step(u, v)); put(fract(u));
    put(clamp(u, -1.0lf, 2.0lf)); put(round(s)); put(mix(u, v, lessThan(u, v)));
    dvec3 whole; ivec3 power; put(modf(u, whole)); put(whole); put(frexp(v, power));
    put(dvec3(power)); put(ldexp(u, power)); put(packDouble2x32(unpackDouble2x32(s).yx >> 2));
    double odd = packDouble2x32(uvec2(id, 0x7FF00000)); put(isnan(odd) ? s : isinf(odd) ? t : 0);
    put(floatBitsToInt(float(s)));
    put(double(int(s * 1e6lf))); put(double(uint(abs(t)))); put(double(int64_t(s * 1e15lf)));
    precise double lost = (s + 1e10lf) - 1e10lf; put(lost); put(double(float(s) * 0.5lf < 0.1lf));
"""
PRODUCTS = "put(m * u); put(u * m); put(dot(u, v)); put(outerProduct(u, v)); put(cross(u, v));"
SQUARES = "dmat2 n = dmat2(m); put(dmat3(n * n * s)); put(determinant(m)); put(dmat3(inverse(n)));"
GEOMETRY = """
    put(length(u)); put(distance(s, t)); put(normalize(v)); put(reflect(u, v)); put(mod(s, t));
    put(faceforward(u, u, v)); put(refract(s / 9, t / 9, 1.2lf)); put(inversesqrt(abs(s)));
    put(smoothstep(-3.0lf, 4.0lf, s)); put(mix(s, t, u.x));
"""
SUB_GROUPS = """
    put(subgroupShuffleXor(u, 1)); put(subgroupBroadcastFirst(s)); put(subgroupAdd(s));
    put(subgroupExclusiveMul(t)); put(subgroupInclusiveMin(u.xy).y); put(subgroupMax(t));
    put(double(subgroupAllEqual(s))); put(double(subgroupAllEqual(dvec2(1.5))));
"""


def run(body, stack, **options):
    module = build(SHADER % body)
    given = np.random.default_rng(1).uniform(-5, 5, 4 * 24)
    job = dispatch(Buffer(given), Buffer(np.zeros(4 * 128)))
    wanted = vulkan.run([Stage(module)], job)[0, 1]
    result = spirula.translate(module, to="wgsl", **options)
    got = shader_host.run(stack, [(result, "main")], job)[0, 1]
    assert wanted.any()
    return got.view("f8"), wanted.view("f8"), result.text


@pytest.mark.executes
def test_exact_operations():
    got, wanted, _ = run(EXACT, "wgpu")
    assert got.tolist() == wanted.tolist()


@pytest.mark.executes
@pytest.mark.parametrize(
    "body", [PRODUCTS, SQUARES, GEOMETRY], ids=["products", "squares", "geometry"]
)
def test_compound_operations(body):
    got, wanted, _ = run(body, "dawn")
    assert got == pytest.approx(wanted, rel=1e-12, abs=1e-13)


@pytest.mark.executes
def test_a_large_inverse(long_run):
    size = 4 if long_run else 3
    got, wanted, _ = run(f"put(dmat3(inverse(dmat{size}(m)))[1]);", "dawn")
    assert got == pytest.approx(wanted, rel=1e-11)


@pytest.mark.executes
def test_sub_groups():
    got, wanted, _ = run(SUB_GROUPS, "dawn")
    assert got == pytest.approx(wanted, rel=1e-13)


@pytest.mark.executes
def test_doubles_as_floats_converts_nothing_in_a_loop():
    body = (
        "dvec3 w = u * s; for (int i = 0; i < 9; i++) { w = w * 0.5lf + 1; w.y *= 1.1lf; } put(w);"
    )
    got, wanted, text = run(body, "dawn", accept=["doubles-as-floats"])
    assert got == pytest.approx(wanted, rel=1e-5)
    (loop,) = re.findall(r"^(\s+)(?:loop|for|while)\b(.*?)^\1}", text, re.MULTILINE | re.DOTALL)
    assert "0.5" in loop[1] and "spirula_f64" not in loop[1]


@pytest.mark.executes
def test_stages_pass_doubles():
    vertex = "layout(location = 0) in double given; layout(location = 1) out dvec2 pair;"
    vertex += COVERING_TRIANGLE.replace("gl_Position", "pair = dvec2(given, -3); gl_Position")
    fragment = """layout(location = 1) flat in dvec2 pair; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(pair, pair - 1); }"""
    stages = [(translate(vertex, "vert"), "main"), (translate(fragment, "frag"), "main")]
    given = np.full((3, 1), 1 + 2.0**-40).view("u4")
    (image,) = shader_host.run("dawn", stages, Draw({}, {0: given})).values()
    assert (image == [1, -3, 2.0**-40, -4]).all()


@pytest.mark.executes
def test_specialization_constants():
    module = build("""layout(constant_id = 0) const double STEP = 0.1lf;
        layout(constant_id = 1) const float SCALE = 2;
        const double WIDE = double(SCALE);
        layout(binding = 0) buffer B { double x, y; };
        void main() { x += STEP; y *= WIDE; }""")
    job = dispatch(Buffer(np.array([0.7, 0.3])))
    (result,) = assert_same([module], job, constants={1: np.float32(3)}, stacks=["dawn"])
    assert [each["name"] for each in result.reflection["overrides"]] == ["SCALE"]
    assert "0x3fd33333u" in spirula.translate(module, to="wgsl", spec={0: 0.3}).text


def test_an_atomic_is_refused_by_name():
    source = """#extension GL_EXT_shader_atomic_float : enable
        layout(binding = 0) buffer B { double sum; }; void main() { atomicAdd(sum, 1.0lf); }"""
    with pytest.raises(spirula.Unsupported) as refusal:
        translate(source)
    (diagnostic,) = refusal.value.diagnostics
    assert diagnostic.message == "WGSL has no atomic operations on f64"
