"""Floats that depend on rounding or on special values have IEEE's bits; no others pay for it."""

from types import SimpleNamespace

import numpy as np
import pytest

import spirula
from generators.floats import Program, fused
from hosts import kernel_host, shader_host
from passes.to_wgsl import support
from referees import CHECKOUT, opencl, pipelines, tools
from referees.launch import Buffer, Launch

LEVELS = ("-O0", "-O2")
PLAIN = {
    "dot product": "float s = 0; for (uint k = 0; k < n; k++) s += a[k] * b[k]; a[i] = s;",
    "saxpy": "a[i] = a[0] * b[i] + a[i];",
    "lanes": "float4 v = vload4(i, b); a[i] = v.x + v.y + v.z + v.w;",
    "squares": "float x = a[i], y = b[i]; a[i] = sqrt(x * x + y * y);",
    "weighted": "float s = 0, w = a[0]; for (uint k = 0; k < n; k++) s += w * b[k]; a[i] = s;",
}


def kernel(body, flags=("-O2",)):
    head = "kernel void main_kernel(global float *a, global float *b, uint n)"
    return tools.clang(22, f"{head} {{ uint i = get_global_id(0); {body} }}", flags)


def is_guarded(source, **options):
    return "opaque" in spirula.translate(source, to="wgsl", **options).text


def compiled(seed):
    program = Program(seed)
    return program, tools.clang(22, program.source, [LEVELS[seed % 2]])


@pytest.mark.executes
@pytest.mark.parametrize("part", range(4))
def test_generated_programs(part, long_run):
    for seed in range(250 * part, 250 * part + (250 if long_run else 6)):
        program, source = compiled(seed)
        for runtime in kernel_host.RUNTIMES:
            out = kernel_host.run(source, program.launch, runtime)[1]
            assert not program.differences(out), f"seed {seed} on {runtime}"


@pytest.mark.executes
def test_the_model_agrees_with_opencl_and_fast_math_does_not():
    caught = 0
    for seed in range(4):
        program, source = compiled(seed)
        assert not program.differences(opencl.run(program.source, program.launch)[1])
        relaxed = kernel_host.run(source, program.launch, "dawn", accept=["fast-math"])[1]
        caught += bool(program.differences(relaxed))
    assert caught


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", PLAIN)
def test_plain_sums_have_no_guard(name, level):
    assert not is_guarded(kernel(PLAIN[name], [level]))


@pytest.mark.parametrize("level", LEVELS)
def test_the_benchmarks_have_no_guard(level):
    names = ["matrix_product", "reduction", "stencil"]
    paths = [CHECKOUT / "bench" / "shaders" / f"{name}.cl" for name in names]
    guarded = {path.name: is_guarded(tools.clang(22, path.read_text(), [level])) for path in paths}
    assert guarded and not any(guarded.values()), guarded


def test_fast_math_lifts_the_guards_and_contraction_does_not():
    body = "float s = a[i] + b[i]; a[i] = fma(s, b[0], b[1]) - s;"
    assert is_guarded(kernel(body))
    assert is_guarded(kernel(body, ["-O2", "-ffp-contract=fast"]))
    assert not is_guarded(kernel(body, ["-O2", "-cl-fast-relaxed-math"]))
    assert not is_guarded(kernel(body), accept=["fast-math"])


def test_a_value_is_guarded_once_for_all_its_uses():
    source = kernel("float x = a[0] * a[1]; b[0] = x * a[2]; if (n) b[1] = x * a[3];")
    assert spirula.translate(source, to="wgsl").text.count("opaque(") == 2  # With its definition.


def test_contraction_fuses_and_does_not_reorder_on_vulkan():
    source = kernel("a[i] = a[i] * b[i] + b[0] + b[1];", ["-O2", "-ffp-contract=fast"])
    text = kernel_host.translate(source, "vulkan").text
    assert (text.count(" Fma "), text.count("OpFMul"), text.count("NoContraction")) == (1, 0, 2)


INF, BIG = np.inf, 3e38
# The statements, the buffer before them, and its first number after.
IDIOMS = {
    "one index spelled twice": ("a[0] = (a[2] + a[i + 1]) - a[1 + i];", [0, 1e8, 1], 0),
    "a product and a shift": ("a[0] = a[2 * i + 1] - a[(i << 1) + 1];", [0, INF], np.nan),
    "a lane and a scalar": ("a[0] = (a[2] + a[4 * i + 1]) - vload4(i, a).y;", [0, 1e8, 1, 0], 0),
    "an id in an index": ("a[0] = a[1] - a[1 + get_local_id(1)];", [0, INF], np.nan),
    "an id that is zero": ("a[0] = a[1] * get_local_id(1);", [0, INF], np.nan),
    "a zero from a call": ("a[0] = a[1] * same(0);", [0, INF], np.nan),
    "a zero into a call": ("a[0] = times(a[1], 0);", [0, INF], np.nan),
    "a zero by algebra": ("a[0] = a[1] * min(i, 0u);", [0, INF], np.nan),
    "a dot product with zeros": (
        "a[0] = dot(vload4(0, a), (float4)(1, 0, 0, 0));",
        [2, 2, BIG, BIG],
        2,
    ),
    "a dot product with equal lanes": (
        "a[0] = dot(vload4(1, a), (float4)a[1]);",
        [0, 0.25, 0, 0, *[BIG] * 4],
        BIG,
    ),
    "there and back": ("a[0] = (int)a[1];", [0, -0.5], 0.0),
    "a half's rounding": ("a[0] = (half)a[1];", [0, 1.0001], 1),
    "a half times zero": ("half x = a[1]; a[0] = x * (half)0;", [0, INF], np.nan),
    "a half plus zero": ("half x = a[1]; a[0] = x + (half)0;", [0, -0.0], 0.0),
    "a half's error": ("half x = a[1]; a[0] = (x + (half)1536) - (half)1536;", [0, 1.3], 1),
}


@pytest.mark.executes
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", IDIOMS)
def test_idioms(name, level):
    body, numbers, wanted = IDIOMS[name]
    source = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    __attribute__((noinline)) int same(int n) {{ return n; }}
    __attribute__((noinline)) float times(float x, int n) {{ return x * n; }}
    kernel void main_kernel(global float *a) {{ uint i = get_global_id(0); {body} }}"""
    module, words = tools.clang(22, source, [level]), np.float32(numbers).view("u4")
    for runtime in ("vulkan", "dawn"):
        left = kernel_host.run_words(module, words, runtime, group=1, features=["float16"])
        assert repr(np.uint32(left[0]).view("f4")) == repr(np.float32(wanted)), runtime


def fma_operands(kind, count):
    """Any bits at all, sums that nearly cancel, and ties that the product's last bits decide."""
    random = np.random.default_rng(1)
    bits = np.dtype(f"u{np.dtype(kind).itemsize}")
    x, y, z = random.integers(0, np.iinfo(bits).max, (3, count), bits).view(kind)
    near = random.uniform(-4, 4, (2, count)).astype(kind)
    step = np.spacing(near[0] * near[1])
    edges = np.array([0, -0.0, 1, np.inf, -np.inf, np.nan, np.finfo(kind).max, -2], kind)
    columns = [
        (x, y, z),
        (*near, -(near[0] * near[1])),
        (*near, step * random.integers(-4, 5, count).astype(kind) / 4),
        (*near, near[0] * near[1] * (2.0 ** random.integers(0, 14, count)).astype(kind)),
        [each.ravel() for each in np.meshgrid(edges, edges, edges)],
    ]
    return np.concatenate([np.array(each, kind) for each in columns], axis=1)


def with_failing_probe(result, runtime):
    """lavapipe fuses, so this is how the code for other devices comes to run."""
    if runtime == "vulkan":
        assert result.text.count("OpFOrdLessThan") == 1
        output = tools.spirv_as(result.text.replace("OpFOrdLessThan", "OpFOrdGreaterThan"))
    else:
        assert result.text.count(" < 0.0 {") == 1
        output = result.text.replace(" < 0.0 {", " > 0.0 {")
    return SimpleNamespace(data=output, text=output, reflection=result.reflection)


@pytest.mark.executes
@pytest.mark.parametrize(
    ("name", "runtime", "features"),
    [
        *[("float", runtime, []) for runtime in kernel_host.RUNTIMES],
        ("half", "dawn", []),
        ("half", "vulkan", ["float16", "int16"]),
        ("double", "vulkan", ["float64"]),
    ],
)
def test_fma_rounds_once(name, runtime, features, long_run):
    kind = {"half": np.float16, "float": np.float32, "double": np.float64}[name]
    with np.errstate(all="ignore"):
        given = fma_operands(kind, 32768 if long_run else 512)
        wanted = np.array([fused(*map(float, row), kind) for row in given.T])
    count = len(wanted)
    source = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void main_kernel(global const {name} *in, global {name} *out) {{
        uint i = get_global_id(0);
        out[i] = fma(in[i], in[{count} + i], in[{2 * count} + i]);
    }}"""
    launch = Launch("main_kernel", (count,), (64,), [Buffer(given), Buffer(np.zeros(count, kind))])
    result = kernel_host.translate(tools.clang(22, source), runtime, features=features)
    # Only the device's own operation may flush.
    numbers = np.array([*given, wanted])
    is_tiny = ((numbers != 0) & (abs(numbers) <= np.finfo(kind).tiny)).any(axis=0)
    is_tiny_and_native = is_tiny & ((given[:2] == 0) | ~np.isfinite(given[:2])).any(axis=0)
    by_integers = result if name == "half" else with_failing_probe(result, runtime)
    for variant, excused in [(result, is_tiny), (by_integers, is_tiny_and_native)]:
        got, bits = kernel_host.execute(variant, launch, runtime)[1], f"u{wanted.itemsize}"
        right = (got.view(bits) == wanted.view(bits)) | (np.isnan(got) & np.isnan(wanted)) | excused
        assert right.all(), given.T[~right][:4]


PRECISE = """
vec4 errors(float a, float b) {
    precise float sum = a + b, lost = b - (sum - a), product = a * b;
    precise float rest = fma(a, b, -product), none = a - a, zero = -a * 0.0;
    return vec4(lost, rest, none, uintBitsToFloat(floatBitsToUint(zero) >> 8));
}
layout(binding = 0) readonly buffer Given { vec2 given; };
"""
STAGES = {
    "comp": """layout(local_size_x = 1) in; layout(binding = 1) buffer Out { vec4 result; };
        void main() { result = errors(given.x, given.y); }""",
    "vert": """layout(location = 0) flat out vec4 result;
        void main() {
            gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.5, 1);
            result = errors(given.x, given.y);
        }""",
    "frag": """layout(location = 0) out vec4 result;
        void main() { result = errors(given.x, given.y); }""",
}


@pytest.mark.executes
@pytest.mark.parametrize("stack", ["dawn", "wgpu"])
@pytest.mark.parametrize("stage", STAGES)
def test_precise_in_each_stage(stage, stack):
    a, b = np.float32([16777218, 1.1])
    wanted = [b - ((a + b) - a), fused(float(a), float(b), -float(a * b)), 0]
    wanted = np.float32([*wanted, np.uint32(1 << 23).view("f4")])
    given = pipelines.Buffer(np.float32([a, b]), "read-only-storage")
    sources = {stage: PRECISE + STAGES[stage]}
    if stage == "comp":
        job = support.dispatch(given, pipelines.Buffer(np.zeros(4, "f4"), "storage"))
    else:
        passes_on = "layout(location = 0) flat in vec4 v; layout(location = 0) out vec4 c;"
        others = {"vert": support.COVERING_TRIANGLE, "frag": passes_on + "void main() { c = v; }"}
        sources, job = others | sources, pipelines.Draw({(0, 0): given})
    results = [(support.translate(source, name), "main") for name, source in sources.items()]
    answer = shader_host.run(stack, results, job)
    got = answer[0, 1] if stage == "comp" else answer[0][0, 0]
    assert np.array_equal(np.asarray(got).view("f4"), wanted)


MODE = """OpCapability Shader
OpCapability {mode}
OpExtension "SPV_KHR_float_controls"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpExecutionMode %main {mode} {width}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Workgroup %float
%data = OpVariable %pointer Workgroup
%zero = OpConstant %float 0
%main = OpFunction %void None %signature
%entry = OpLabel
%x = OpLoad %float %data
%y = OpFAdd %float %x %zero
OpStore %data %y
OpReturn
OpFunctionEnd
"""


@pytest.mark.parametrize(
    ("mode", "loss"),
    [
        ("RoundingModeRTZ", "rounding-mode"),
        ("DenormPreserve", "subnormals"),
        ("DenormFlushToZero", "subnormals"),
    ],
)
def test_float_modes_that_are_lost(mode, loss):
    with pytest.raises(spirula.Unsupported, match=f"{mode}(.|\n)*--accept {loss}$"):
        spirula.translate(MODE.format(mode=mode, width=32), to="wgsl")
    accepted = spirula.translate(MODE.format(mode=mode, width=32), to="wgsl", accept=[loss])
    assert [each.loss for each in accepted.warnings] == [loss]
    assert not spirula.translate(MODE.format(mode=mode, width=16), to="wgsl").warnings


def test_float_modes_that_are_kept():
    assert is_guarded(MODE.format(mode="SignedZeroInfNanPreserve", width=32))
    assert not is_guarded(MODE.format(mode="RoundingModeRTE", width=32))
