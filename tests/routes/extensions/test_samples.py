"""Each extension appears when it is allowed, comes back, and is never used unasked."""

import re

import pytest

import spirula
from extensions import back, forward
from extensions.samples import SAMPLES
from referees import tools
from spirula.grammar.extensions import SUPPORTED

each_sample = pytest.mark.parametrize("name", SAMPLES)


def test_every_extension_has_a_sample():
    # spirv-val cannot read the first three, and the last carries debug information.
    elsewhere = {
        "INTEL_global_variable_decorations",
        "INTEL_global_variable_host_access",
        "INTEL_long_composites",
        "KHR_non_semantic_info",
    }
    assert {row[0] for row in SUPPORTED} == set(SAMPLES) | elsewhere


@each_sample
def test_there_and_back(name):
    sample, extension = SAMPLES[name], f"SPV_{name}"
    result = forward(sample.ir, extension)
    assert f'OpExtension "{extension}"' in result.text
    assert re.search(sample.written, result.text, re.S), result.text
    assert not re.search(r'"(?!__spirv_BuiltIn)[^"\n]*" Import', result.text)
    bitcode = tools.llvm_as(sample.ir)
    assert spirula.translate(bitcode, to="opencl", extensions=[extension]).data == result.data
    returned = back(result.data)
    assert re.search(sample.returned, returned, re.S), returned
    again = spirula.translate(back(result.data, "spirv"), to="opencl", extensions=[extension]).text
    assert re.search(sample.written, again, re.S), again


@each_sample
def test_without_the_extension(name):
    sample = SAMPLES[name]
    if sample.is_needed:
        with pytest.raises(spirula.Unsupported, match=f"SPV_{name}"):
            spirula.translate(sample.ir, to="opencl")
    else:
        assert "OpExtension" not in forward(sample.ir).text


@each_sample
def test_other_routes_translate_or_refuse(name):
    sample, allowed = SAMPLES[name], [f"SPV_{name}"]
    module = spirula.translate(sample.ir, to="opencl", extensions=allowed).data
    assert spirula.check(module) == []
    assert spirula.view(module, format="dot")
    tools.spirv_val(spirula.translate(module, to="opencl").data)
    for source in (sample.ir, module):
        for target in ("vulkan", "wgsl"):
            try:
                result = spirula.translate(source, to=target, local_size=(1, 1, 1))
            except spirula.Unsupported as refusal:
                assert refusal.diagnostics[0].help
            else:
                if target == "vulkan":
                    tools.spirv_val(result.data, "vulkan1.1")
