"""The mangling codec, against the names that clang writes."""

import re

import pytest

from referees import tools
from spirula.builtins.mangling import demangle, is_signed, mangle

SOURCE = """
kernel void k(global float4 *f, local int *l, global const int *g, global atomic_uint *a,
              read_only image2d_t image, sampler_t sampler, queue_t queue, global half *h) {
    uint expected = 0;
    int4 exponents;
    clk_event_t event;
    f[0] = remquo(fract(f[1], f + 2), clamp(f[3], 0.0f, 1.0f), &exponents) + vload_half4(0, h);
    f[1] = read_imagef(image, sampler, (int2)(get_work_dim()));
    async_work_group_copy(l, g, 4, 0);
    atomic_compare_exchange_strong_explicit(a, &expected, 1, memory_order_relaxed,
                                            memory_order_relaxed, memory_scope_device);
    enqueue_marker(queue, 1, &event, &event);
}
"""


@pytest.mark.parametrize("version", [14, 22])
def test_clangs_names_come_back_the_same(version):
    names = re.findall(r"declare .*@(_Z\w+)", tools.clang(version, SOURCE, ["-cl-std=CL2.0"]))
    assert len(names) >= 9
    assert [mangle(*demangle(name)) for name in names] == names


def test_substitutions_are_resolved():
    name, parameters = demangle("_Z5fractDv4_fPU3AS1S_")
    assert (name, parameters) == ("fract", [("Dv4_", "f"), ("P", "U3AS1", "Dv4_", "f")])
    assert [is_signed(layers) for layers in demangle("_Z1fPU3AS1VU7_Atomicij")[1]] == [True, False]


def test_template_parameters_are_resolved():
    name, parameters = demangle("_Z17__spirv_ImageReadIi14ocl_image3d_roDv4_iET_T0_T1_")
    assert (name, parameters) == ("__spirv_ImageRead", [("14ocl_image3d_ro",), ("Dv4_", "i")])


@pytest.mark.parametrize("symbol", ["sin", "_Z", "_Z9sin", "_ZN3foo3sinEf", "_Z" + "9" * 5000])
def test_other_symbols_are_not_demangled(symbol):
    assert demangle(symbol) is None


@pytest.mark.parametrize("rest", ["S9_", "T_", "P" * 5000 + "f", "Dv", "U3AS", "N1a1bE"])
def test_the_list_stops_at_what_is_not_understood(rest):
    assert demangle("_Z1fi" + rest) == ("f", [("i",)])
