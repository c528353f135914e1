"""`spirula.translate`, and the formats that it tells apart."""

import gc
import pickle
import re

import pytest

import spirula
from referees import CHECKOUT, tools

EXAMPLE = CHECKOUT / "examples" / "collatz.ll"
SHADER = "#version 450\nlayout(binding = 0) buffer B { uint x; };\nvoid main() { x = 1; }\n"


def test_every_kind_of_source_gives_the_same_bytes():
    data = EXAMPLE.read_bytes()
    text = data.decode()
    sources = [data, bytearray(data), text, text.replace("\n", "\r\n"), tools.llvm_as(text)]
    sources += [text.encode("utf-8-sig"), text.encode("utf-16"), b"; caf\xe9\n" + data.rstrip()]
    assert {spirula.translate(source).data for source in sources} == {
        spirula.translate(EXAMPLE).data
    }


def test_spirv_keeps_its_execution_model_and_its_words():
    for module in (spirula.translate(EXAMPLE).data, tools.glslang(SHADER)):
        swapped = b"".join(module[at : at + 4][::-1] for at in range(0, len(module), 4))
        assert spirula.translate(module).data == spirula.translate(swapped).data == module
        tools.spirv_val(spirula.translate(spirula.translate(module).text).data)


def test_the_cap_lowers_the_version_of_spirv_input():
    module = tools.glslang(SHADER, flags=["--target-env", "vulkan1.2"])
    lowered = spirula.translate(module, spirv_version="1.3").data
    assert tools.spirv_version(lowered) <= (1, 3)
    tools.spirv_val(lowered, "vulkan1.1")


@pytest.mark.parametrize(
    ("source", "what"),
    [
        (b"", "empty"),
        (b"\x7fELF\x02\x01", "an object file"),
        ("119734787 65536 393230 10 0\n", "llvm-spirv's own text form"),
        (SHADER, "GLSL source"),
        ("@compute @workgroup_size(1)\nfn main() {}", "WGSL source"),
        ("@group(0) @binding(0) var<uniform> x: u32; const y = 1;", "WGSL source"),
        ("void helper(__global int *p) {}", "OpenCL C source"),
        ("k.ll", "neither LLVM IR nor SPIR-V"),
    ],
)
def test_a_wrong_format_is_named(source, what):
    with pytest.raises(spirula.InvalidInput, match=f"this file is {what}") as caught:
        spirula.translate(source)
    assert caught.value.diagnostics[0].help


@pytest.mark.parametrize(
    "options", [{"to": "metal"}, {"spirv_version": "7"}, {"extensions": ["x"]}]
)
def test_wrong_arguments(options):
    with pytest.raises(ValueError, match=r"'(metal|7|x)'"):
        spirula.translate(EXAMPLE, **options)


def test_llvm_output_has_both_forms_also_after_pickling():
    module = spirula.translate(EXAMPLE).data
    result = pickle.loads(pickle.dumps(spirula.translate(module, "llvm", builtins="spirv")))
    for text in (result.text, tools.llvm_dis(result.data)):
        tools.opt_verify(text)
        assert "__spirv_BuiltInGlobalInvocationId" in text
    assert "_Z13get_global_idj" in spirula.translate(module, "llvm").text


def test_a_misplaced_merge_is_only_a_warning_on_the_way_back():
    lines = spirula.translate(EXAMPLE).text.splitlines()
    at = next(number for number, line in enumerate(lines) if "OpLoopMerge" in line)
    lines[at - 1 : at + 1] = lines[at], lines[at - 1]
    result = spirula.translate("\n".join(lines), "llvm")
    assert [warning.rule for warning in result.warnings] == ["merge-placement"]
    assert "llvm.loop.unroll.disable" in result.text
    with pytest.raises(spirula.InvalidInput, match="merge-placement"):
        spirula.translate("\n".join(lines), "wgsl")


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"builtins": "cl1.2"}, "--builtins"),
        ({"debug_format": "opencl"}, "--debug-format"),
        ({"spec": {0: 1}}, "--spec"),
        ({"to": "llvm", "flip_y": True}, "--flip-y"),
        ({"to": "llvm", "local_size": [8]}, "--local-size"),
        ({"to": "llvm", "debug_format": "nonsemantic"}, "--debug-format"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(options, flag):
    with pytest.raises(spirula.Unsupported, match=flag):
        spirula.translate(spirula.translate(EXAMPLE).data, **options)


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"to": "wgsl", "features": ["int64", "float16"]}, "--feature int64"),
        ({"to": "wgsl", "spirv_version": "1.3"}, "--spirv-version"),
        ({"to": "wgsl", "check": True}, "--check"),
        ({"to": "vulkan", "strip_debug": True}, "--strip-debug"),
        ({"to": "vulkan", "flip_y": False}, "--no-flip-y"),
        ({"to": "vulkan", "accept": ["fast-math", "point-size"]}, "--accept point-size"),
    ],
)
def test_an_option_with_no_effect_says_so(options, flag):
    (warning,) = spirula.translate(EXAMPLE, **options).warnings
    assert warning.message == f"{flag} has no effect on LLVM IR that goes to {options['to']}"


@pytest.mark.parametrize("debug", ["-g", "-gVS"])
def test_stripping_spirv_leaves_the_code_and_its_strings(debug):
    def code(module):
        lines = tools.spirv_dis(module).splitlines()
        return [re.search(r"Op\w+", line)[0] for line in lines if not line.startswith(";")]

    source = SHADER.replace("\n", "\n#extension GL_EXT_debug_printf : enable\n", 1)
    source = source.replace("x = 1;", 'debugPrintfEXT("kept %u", x);')
    full = tools.glslang(source, flags=[debug])
    stripped = spirula.translate(full, strip_debug=True).data
    tools.spirv_val(stripped)
    assert b"debugPrintfEXT" in full
    assert b"debugPrintfEXT" not in stripped
    assert b"kept %u" in stripped
    ours, plain = code(stripped), code(tools.glslang(source))
    assert ours.count("OpString") == 1
    assert ours[ours.index("OpFunction") :] == plain[plain.index("OpFunction") :]


def test_results_and_errors_pickle():
    result = spirula.translate(EXAMPLE)
    assert pickle.loads(pickle.dumps(result)).data == result.data
    with pytest.raises(spirula.Error) as caught:
        spirula.translate("define void @f() { oops }")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (spirula.InvalidInput, str(caught.value))


def test_a_name_cannot_drive_the_terminal():
    with pytest.raises(spirula.Unsupported) as caught:
        spirula.translate(EXAMPLE, entry="\x1b[2J")
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_it_was(switch):
    switch()
    try:
        spirula.translate(EXAMPLE)
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
