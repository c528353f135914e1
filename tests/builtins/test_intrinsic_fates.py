"""Each intrinsic that LLVM has meets a fate, and those on vectors give what LLVM's own code does.

A call is written `TYPE NAME(ARGUMENTS)`, on the values that `VALUES` loads from the buffer.
"""

import re

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import libllvm, opencl, tools
from snippets import kernel, valid
from spirula.builtins.intrinsic_fates import DROPPED, LOWERED, REFUSED
from spirula.passes.from_llvm.builtin_calls.intrinsics import row_of

VALUES = """
  %a = load <4 x i32>, PTR %data, align 4
  %b.at = getelementptr i32, PTR %data, i32 4
  %b = load <4 x i32>, PTR %b.at, align 4
  %wide = load <8 x i32>, PTR %data, align 4
  %own = alloca <8 x i32>
  store <8 x i32> %wide, ptr %own
  %six = load <6 x i32>, PTR %data, align 4
  %x = extractelement <4 x i32> %a, i32 0
  %y = extractelement <4 x i32> %b, i32 1
  %few = and i32 %x, 3
  %some = add i32 %few, 1
  %m = icmp ult <4 x i32> %a, %b
  %odd = or <4 x i32> %b, splat (i32 1)
  %holes = select <4 x i1> %m, <4 x i32> %odd, <4 x i32> zeroinitializer
  %low = and <4 x i32> %a, splat (i32 1)
  %s = trunc <4 x i32> %a to <4 x i16>
  %t = trunc <4 x i32> %odd to <4 x i16>
  %f = sitofp <4 x i16> %s to <4 x float>
  %g = sitofp <4 x i16> %t to <4 x float>
  %p = getelementptr i32, PTR %data, i32 8
  %near = getelementptr i32, PTR %p, i32 %few
  %ps = getelementptr i32, PTR %p, <4 x i32> %low
"""
TYPES = {
    "V": "<4 x i32>", "M": "<4 x i1>", "S": "<4 x i16>", "F": "<4 x float>", "W": "<8 x i32>",
    "X": "<6 x i32>", "P": "<4 x PTR>", "ALL": "<4 x i1> splat (i1 true), i32 4",
}  # fmt: skip
CALLS = [
    "V stepvector()",
    "V vector.reverse(V %a)",
    "V vector.splice.left(V %a, V %b, i32 1)",
    "V vector.splice.right(V %a, V %b, i32 3)",
    "V vector.extract(W %wide, i64 4)",
    "W vector.insert(W %wide, V %a, i64 4)",
    "W vector.interleave2(V %a, V %b)",
    "{V,V} vector.deinterleave2(W %wide)",
    "V experimental.vector.compress(V %a, M %m, V %b)",
    "i32 experimental.vector.extract.last.active(V %a, M %m, i32 %y)",
    "i32 experimental.cttz.elts(M %m, i1 false)",
    "M experimental.vector.match(V %low, V %holes, M %m)",
    "M get.active.lane.mask(i32 %few, i32 3)",
    "M get.active.lane.mask(i32 -3, i32 -1)",
    "i32 experimental.get.vector.length(i32 %some, i32 2, i1 false)",
    "V vector.partial.reduce.add(V %a, W %wide)",
    "X matrix.transpose(X %six, i32 2, i32 3)",
    "X matrix.multiply(X %six, V %b, i32 3, i32 2, i32 2)",
    "void matrix.column.major.store(V %b, ptr %own, i32 3, i1 false, i32 2, i32 2)",
    "X matrix.column.major.load(ptr %own, i32 4, i1 false, i32 3, i32 2)",
    "V masked.expandload(PTR align 4 %data, M %m, V %b)",
    "void masked.compressstore(V %b, PTR align 4 %near, M %m)",
    "void experimental.vector.histogram.add(P %ps, i32 %y, M %m)",
    "void experimental.vector.histogram.umax(P %ps, i32 %y, M %m)",
    "void experimental.memset.pattern(PTR %near, i32 %y, i32 %some, i1 false)",
    "void memset.inline(PTR %near, i8 7, i32 4, i1 false)",
    *[f"S {sign}{name}.fix.sat(S %s, S %t, i32 5)" for sign in "su" for name in ("mul", "div")],
    "V smul.fix(V %a, V %b, i32 31)",
    "V clmul(V %a, V %b)",
    "V vp.sub(V %a, V %b, ALL)",
    "M vp.xor(M %m, M %m, ALL)",
    "V vp.sext(M %m, ALL)",
    "V vp.udiv(V %a, V %odd, ALL)",
    "V vp.smax(V %a, V %b, ALL)",
    "F vp.fadd(F %f, F %g, ALL)",
    'M vp.icmp(V %a, V %b, metadata !"slt", ALL)',
    "V vp.merge(M %m, V %a, V %b, i32 %few)",
    "i32 vp.reduce.umin(i32 %y, V %a, M %m, i32 %some)",
    "void vp.store(V %b, PTR %p, M %m, i32 %some)",
    "void vp.scatter(V %b, P %ps, M %m, i32 %some)",
    "i32 get.rounding()",
]
# What lli cannot run, each with the words that it gives for the vectors `a` and `b`.
MODELLED = {
    "V pext(V %a, V %b)": lambda a, b: list(map(extracted, a, b)),
    "V pdep(V %a, V %b)": lambda a, b: list(map(deposited, a, b)),
    "V masked.urem(V %a, V %odd, M splat (i1 true))": lambda a, b: [
        x % (y | 1) for x, y in zip(a, b, strict=True)
    ],
    "V vector.splice.left(V %a, V %b, i32 %few)": lambda a, b: (a + b)[a[0] & 3 :][:4],
    "M loop.dependence.war.mask(i32 8, i32 16, i32 4)": lambda a, b: [1, 1, 0, 0],
    "M loop.dependence.war.mask(i32 16, i32 8, i32 4)": lambda a, b: [1, 1, 1, 1],
    "M loop.dependence.raw.mask(i32 20, i32 8, i32 4)": lambda a, b: [1, 1, 1, 0],
    "V experimental.vp.reverse(V %a, ALL)": lambda a, b: a[::-1],
    "V experimental.vp.splice(V %a, V %b, i32 -1, M splat (i1 true), i32 %some, i32 4)": (
        lambda a, b: [a[a[0] & 3], *b[:3]]
    ),
    "V experimental.vp.strided.load(PTR %data, i32 8, ALL)": lambda a, b: (a + b)[::2],
    "i32 vp.cttz.elts(V zeroinitializer, i1 false, M %m, i32 %few)": lambda a, b: [a[0] & 3],
}
SLOT = 8
FIRST_SLOT = 2


def extracted(value, mask):
    places = [n for n in range(32) if mask >> n & 1]
    return sum((value >> place & 1) << n for n, place in enumerate(places))


def deposited(value, mask):
    places = [n for n in range(32) if mask >> n & 1]
    return sum((value >> n & 1) << place for n, place in enumerate(places))


def body(calls):
    """Each call fills a slot of the buffer: with its result, or with the memory that it wrote."""
    lines = [VALUES]
    for n, call in enumerate(calls):
        type, _, rest = call.partition(" ")
        lines.append(f"%at{n} = getelementptr i32, PTR %data, i32 {(FIRST_SLOT + n) * SLOT}")
        if type == "void":
            lines += [f"call void @llvm.{rest}", f"%r{n} = load W, PTR %p, align 4"]
            type = "W"
        elif type in ("M", "S"):
            lines += [f"%n{n} = call {type} @llvm.{rest}", f"%r{n} = zext {type} %n{n} to V"]
            type = "V"
        else:
            lines.append(f"%r{n} = call {type} @llvm.{rest}")
        lines.append(f"store {type} %r{n}, PTR %at{n}, align 4")
    return re.sub(r"\b([A-Z]|ALL)\b", lambda name: TYPES[name[0]], "\n".join(lines))


def inputs(seed, calls):
    words = np.random.default_rng(seed).integers(0, 1 << 32, FIRST_SLOT * SLOT).tolist()
    words[0] = words[0] & ~3 | seed % 4
    return words + [0] * (len(calls) * SLOT)


def on_host(words):
    text = f"""@buffer = global [{len(words)} x i32] [{", ".join(f"i32 {w}" for w in words)}]
        declare i64 @write(i32, ptr, i64)
        define i32 @main() {{
          %data = getelementptr i8, ptr @buffer, i32 0
          {body(CALLS).replace("PTR", "ptr")}
          call i64 @write(i32 1, ptr %data, i64 {4 * len(words)})
          ret i32 0
        }}"""
    passes = "-passes=lower-matrix-intrinsics"
    lowered = tools.run([tools.program("llvm22", "opt-22"), passes, "-o", "-", "-"], text)
    return np.frombuffer(tools.run([tools.program("llvm22", "lli-22")], lowered), "u4").tolist()


def runs(calls, target, words):
    text = kernel(body(calls).replace("PTR", "ptr addrspace(1)"))
    text = text.replace("\n", '\ntarget datalayout = "e-i64:64"\n', 1)
    text, bitcode = libllvm.rewrite(text)
    if target != "opencl":
        return kernel_host.run_words(text, words, target, group=1)
    module = spirula.translate(bitcode).data
    assert module == spirula.translate(text).data
    tools.spirv_val(module)
    return opencl.run_words(module, words, group=1)


def slots(calls, words):
    return {call: words[(FIRST_SLOT + n) * SLOT :][:SLOT] for n, call in enumerate(calls)}


@pytest.mark.executes
@pytest.mark.parametrize(("target", "seed"), [("opencl", 2), ("vulkan", 1), ("dawn", 3)])
def test_against_llvms_own_code(target, seed, long_run):
    for each in range(8) if long_run else [seed]:
        words = inputs(each, CALLS)
        assert slots(CALLS, runs(CALLS, target, words)) == slots(CALLS, on_host(words))


@pytest.mark.executes
@pytest.mark.parametrize("seed", [1, 2])
def test_against_a_model(seed):
    words = inputs(seed, MODELLED)
    found = slots(MODELLED, runs(MODELLED, "opencl", words))
    for call, model in MODELLED.items():
        expected = model(words[:4], words[4:8])
        assert found[call][: len(expected)] == expected, call


@pytest.mark.parametrize("version", libllvm.PREFIXES)
def test_each_of_llvms_intrinsics_has_a_row(version):
    """A name may not pass for a shorter one with a type suffix."""
    names = libllvm.intrinsics(version)
    rows = {name: row_of(f"llvm.{name}") for name in names}
    assert len(rows) > 400
    assert not [name for name, row in rows.items() if row != name and not row.endswith(".")]


def test_no_name_has_two_fates():
    names = " ".join([*LOWERED.values(), *DROPPED.values(), *REFUSED.values()]).split()
    assert len(names) == len(set(names))


# The signatures of the families that have one row. Together they fit each member.
SIGNATURES = [
    *[("F", ", ".join(["F"] * n)) for n in (1, 2, 3)],
    *[("I", ", ".join(["I"] * n)) for n in (1, 2, 3)],
    *[
        ("I", "F"),
        ("F", "I"),
        ("I", "I, i1"),
        ("F", "F, I"),
        ("B", "F, i32"),
        ("I", "Q"),
        ("Q", "I"),
    ],
    *[("float", "F"), ("i32", "I"), ("float", "float, F"), ("i32", "i32, I"), ("i32", "I, i1")],
    *[("B", "F, F, metadata"), ("B", "I, I, metadata"), ("B", "F, F, metadata, metadata")],
    *[("I", "ptr"), ("I", "ptr, i32"), ("{I, i32}", "ptr"), ("I", "i32")],
    *[("void", "I, ptr"), ("void", "I, Q"), ("void", "I, ptr, i32"), ("void", "Q, i32, B")],
    *[("I", "B, I, I, i32"), ("I", "I, I, i32, B, i32, i32")],
]


def test_each_member_of_a_lowered_family_is_lowered():
    from spirula.input.formats import identify
    from spirula.options import Options
    from spirula.passes.from_llvm.builtin_calls.intrinsics import _refuse, classify_intrinsic
    from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
    from spirula.routes.reading import read_module

    spelled = {"F": "<2 x float>", "I": "<2 x i32>", "B": "<2 x i1>", "Q": "<2 x ptr>"}
    lines = [
        f"declare {result} @llvm.{n}{bool(more)}({parameters}{more})"
        for n, (result, parameters) in enumerate(SIGNATURES)
        for more in ("", ", B, i32")
    ]
    text = re.sub(r"\b[FIBQ]\b", lambda name: spelled[name[0]], "\n".join(lines))
    module = read_module(*identify("families", text.encode()))
    lowering = Lowering(module, Options())

    def fits(name, function):
        function.name = f"llvm.{name}"
        return classify_intrinsic(lowering, function).lower is not _refuse

    families = tuple(name for name in " ".join(LOWERED.values()).split() if name.endswith("."))
    names = {name for version in libllvm.PREFIXES for name in libllvm.intrinsics(version)}
    members = sorted(name for name in names if name.startswith(families))
    assert not [name for name in members if not any(fits(name, f) for f in module.functions)]


def test_a_refusal_gives_its_reason():
    text = kernel("%n = call i32 @llvm.vscale.i32()\nstore i32 %n, ptr addrspace(1) %data")
    with pytest.raises(spirula.Unsupported, match="belongs to scalable vectors"):
        spirula.translate(text)


def test_hints_and_markers_leave_nothing():
    calls = (
        "pcmarker(i32 1)",
        "reset.fpenv()",
        "set.rounding(i32 1)",
        "clear_cache(ptr null, ptr null)",
    )
    assert valid(kernel("\n".join(f"call void @llvm.{call}" for call in calls))).text == (
        valid(kernel("")).text
    )


def test_another_rounding_mode_is_a_loss():
    with pytest.raises(spirula.Unsupported, match="rounding-mode"):
        spirula.translate(kernel("call void @llvm.set.rounding(i32 0)"))


@pytest.mark.executes
@pytest.mark.parametrize(("word", "left"), [(0, 7), (1, 1)])
def test_a_conditional_loop_is_a_trap(word, left):
    text = kernel("""%x = load i32, ptr addrspace(1) %data
        %stops = trunc i32 %x to i1
        call void @llvm.cond.loop(i1 %stops)
        store i32 7, ptr addrspace(1) %data""")
    module = spirula.translate(text).data
    tools.spirv_val(module)
    assert opencl.run_words(module, [word], group=1) == [left]


# The bits of the exponent and of the fraction, the bias, and what the last codes are.
SMALL_FLOATS = {
    "Float8E5M2": (5, 2, 15, "ieee"),
    "Float8E4M3FN": (4, 3, 7, "nan"),
    "Float8E4M3FNUZ": (4, 3, 8, "uz"),
    "Float6E3M2FN": (3, 2, 3, ""),
    "Float4E2M1FN": (2, 1, 1, ""),
}


def small_values(name):
    """The finite magnitudes, by code."""
    exponent, fraction, bias, ending = SMALL_FLOATS[name]
    count = (1 << exponent + fraction) - {"ieee": 1 << fraction, "nan": 1}.get(ending, 0)
    pairs = [divmod(code, 1 << fraction) for code in range(count)]
    return np.array([(min(e, 1) + f / 2**fraction) * 2.0 ** (max(e, 1) - bias) for e, f in pairs])


@pytest.mark.executes
@pytest.mark.parametrize("name", SMALL_FLOATS)
def test_small_floats(name):
    """There and back, saturating: each value, each tie, and their neighbours, in each mode."""
    values, width = small_values(name), sum(SMALL_FLOATS[name][:2]) + 1
    exact = np.float32([*values, *(values[1:] + values[:-1]) / 2, 1e-42, 1e30, np.inf])
    given = np.concatenate([exact, np.nextafter(exact, np.float32(0)), exact * np.float32(1.001)])
    given = np.concatenate([given, -given])
    modes = ["tonearest", "tonearestaway", "towardzero", "upward", "downward"]
    lines = ["%i = call i64 @_Z13get_global_idj(i32 0)"]
    for n, mode in enumerate(modes):
        lines += [
            f"%at{n} = getelementptr [5 x float], ptr addrspace(1) %data, i64 %i, i32 {n}",
            f"%x{n} = load float, ptr addrspace(1) %at{n}",
            f"%c{n} = call i{width} @llvm.convert.to.arbitrary.fp(float %x{n}, "
            f'metadata !"{name}", metadata !"round.{mode}", i1 true)',
            f"%y{n} = call float @llvm.convert.from.arbitrary.fp(i{width} %c{n}, "
            f'metadata !"{name}")',
            f"store float %y{n}, ptr addrspace(1) %at{n}",
        ]
    text, _ = libllvm.rewrite(kernel("\n".join(lines), "declare i64 @_Z13get_global_idj(i32)"))
    module = spirula.translate(text).data
    tools.spirv_val(module)
    found = opencl.run_words(module, np.repeat(given, 5).view("u4").tolist(), group=len(given))

    size = np.minimum(np.abs(given), values[-1])
    down, up = np.searchsorted(values, size, "right") - 1, np.searchsorted(values, size)
    lean = (size - values[down]) - (values[up] - size)
    goes_up = [(lean > 0) | (lean == 0) & (up % 2 == 0), lean >= 0, False, given > 0, given < 0]
    expected = [np.copysign(values[np.where(each, up, down)], given) for each in goes_up]
    assert np.array_equal(np.uint32(found).view("f4").reshape(-1, 5).T, expected)


def stored(call):
    """A kernel that stores the result of `call`. `%h` is a vector of bfloats."""
    type, _, rest = call.partition(" ")
    lines = f"""{VALUES}
        %h = load H, PTR %data
        %product = fmul F %f, %g
        %r = call {type} @llvm.{rest}
        store {type} %r, PTR %data"""
    types = {**TYPES, "H": "<4 x bfloat>", "PTR": "ptr addrspace(1)"}
    lines = re.sub(r"\b([A-Z]|ALL)\b", lambda name: types[name[0]], lines)
    return kernel(lines.replace("PTR", types["PTR"]))


@pytest.mark.parametrize(
    "call",
    [
        "M matrix.column.major.load(PTR %data, i64 2, i1 false, i32 2, i32 2)",
        "F vp.fpext(H %h, ALL)",
        "H vp.fptrunc(F %f, ALL)",
        "H vp.sitofp(V %a, ALL)",
        "bfloat vp.reduce.fadd(bfloat 0.0, H %h, ALL)",
    ],
)
def test_packed_lanes_and_a_second_rounding_are_refused(call):
    with pytest.raises(spirula.Unsupported, match="is not supported"):
        spirula.translate(stored(call), extensions=["SPV_KHR_bfloat16"])


def test_a_predicated_fma_of_bfloats_rounds_as_the_plain_one():
    plain, predicated = [
        spirula.translate(stored(call), extensions=["SPV_KHR_bfloat16"]).text
        for call in ("H fma(H %h, H %h, H %h)", "H vp.fma(H %h, H %h, H %h, ALL)")
    ]
    assert plain == predicated


@pytest.mark.parametrize(
    "call",
    [
        "float vector.reduce.fadd(float 0.0, F %product)",
        "float vp.reduce.fadd(float 0.0, F %product, ALL)",
        "F vector.partial.reduce.fadd(F %f, F %product)",
        'F experimental.constrained.fsub(F %f, F %product, metadata !"round.tonearest", '
        'metadata !"fpexcept.ignore")',
    ],
)
def test_an_intrinsics_sum_is_not_fused_with_a_product(call):
    assert "ContractionOff" in spirula.translate(stored(call), extensions=["SPV_KHR_bfloat16"]).text


def test_rounding_cannot_be_set_back_to_nearest():
    mode = "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @main_kernel, i32 4463, i32 32}"
    with pytest.raises(spirula.Unsupported, match="rounding-mode"):
        spirula.translate(kernel("call void @llvm.set.rounding(i32 1)", mode))
