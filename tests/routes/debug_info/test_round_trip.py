"""A debugger learns the same from a kernel that has been to SPIR-V and back."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import spirula
from kernels import KERNELS
from referees import opencl, tools
from routes.debug_info import dwarf
from routes.debug_info.support import FORMATS, code_of, to_llvm, to_spirv

SAMPLER = Path(__file__).with_name("sampler.clcpp").read_text()
BUILDS = [(19, "-O0"), (19, "-O2"), (22, "-O0"), (22, "-O2")]


@functools.cache
def sampler(clang, level, bitcode=True):
    return tools.clang(clang, SAMPLER, ["-cl-std=CLC++", "-g", level], bitcode=bitcode)


def assert_same_facts(bitcode, lost_lines=frozenset()):
    expected = dwarf.facts(bitcode)
    assert expected.names and expected.lines
    for format in FORMATS:
        found = dwarf.facts(to_llvm(to_spirv(bitcode, format).data))
        assert found.names == expected.names
        assert found.lines - lost_lines == expected.lines - lost_lines
        assert len(found.located) >= len(expected.located) * 0.7


@pytest.mark.parametrize(("clang", "level"), BUILDS)
def test_same_functions_variables_and_lines(clang, level):
    assert_same_facts(sampler(clang, level))


def test_realistic_kernels(long_run):
    for name in KERNELS if long_run else ["particles"]:
        for clang, level in BUILDS if long_run else BUILDS[-1:]:
            # The call that makes a sampler becomes a constant, which has no line.
            lost = {("<stdin>", 2)} if name == "image_blur" else set()
            assert_same_facts(KERNELS[name].compile(clang, f"{level} -g", bitcode=True), lost)


def test_everyday_types_give_notes_and_no_warning():
    source = "typedef struct { float8 a; } S; kernel void k(global S *p) { p->a *= p[1].a; }"
    result = to_spirv(tools.clang(19, source, ["-cl-std=CL1.2", "-O2", "-g"]))
    assert not result.warnings
    assert sum("debug information leaves out" in note.message for note in result.notes) == 2


def test_the_comparison_sees_a_missing_variable_and_a_wrong_line():
    text = sampler(22, "-O0", bitcode=False)
    expected = dwarf.facts(text)
    changed = dwarf.facts(text.replace('"product"', '"other"').replace("(line: 25,", "(line: 99,"))
    assert changed.names != expected.names
    assert changed.lines != expected.lines


def test_every_variable_of_unoptimized_code_keeps_its_place():
    bitcode = sampler(22, "-O0")
    found = dwarf.facts(to_llvm(to_spirv(bitcode).data))
    assert found.located == dwarf.facts(bitcode).located


@pytest.mark.parametrize("format", FORMATS)
def test_types_come_back(format):
    module = to_spirv(sampler(22, "-O0"), format).data
    text = dwarf.verified_text(to_llvm(module, as_text=True))
    assert text == dwarf.verified_text(to_llvm(module))
    dwarf.verified_text(to_llvm(module), 19)
    link = re.search(r'(!\d+) = distinct !DICompositeType\(tag: \w+, name: "Link".*elem', text)[1]
    assert text.count('name: "Link"') == 1
    assert f"pointer_type, baseType: {link}, size: 64, dwarfAddressSpace: 1)" in text
    for pattern in [
        r'DINamespace\(name: "shapes"',
        r'DIEnumerator\(name: "left", value: -2\)',
        r'name: "Side".*DIFlagEnumClass',
        r'name: "high".* size: 5, offset: 611, flags: DIFlagBitField',
        r'name: "limit".*DIFlagStaticMember, extraData: i64 9',
        r"DW_TAG_array_type.* size: 128, flags: DIFlagVector",
        r"DW_TAG_array_type.* size: 96",
        r'DW_TAG_union_type, name: "Bits"',
        r'DW_TAG_typedef, name: "Count"',
        r'DW_TAG_structure_type, name: "Pair"',
        r"DW_TAG_reference_type",
        r"DW_TAG_pointer_type, baseType: null",
        r'DITemplateValueParameter\(name: "N".* value: i64 3',
        r'distinct !DISubprogram\(name: "twice".* declaration: !',
        r"@table = .*!dbg",
        "DW_TAG_inheritance" if format == "opencl" else "DW_TAG_imported_declaration",
    ]:
        assert re.search(pattern, text), pattern


@pytest.mark.parametrize(("clang", "level"), [(14, "-O1"), (19, "-O2"), (22, "-O2"), (22, "-O0")])
def test_text_and_bitcode_give_the_same_bytes(clang, level):
    from_text = spirula.translate(sampler(clang, level, bitcode=False)).data
    assert b"OpenCL.DebugInfo.100" in from_text
    assert from_text == spirula.translate(sampler(clang, level)).data


def test_the_code_is_the_same_without_it(long_run):
    inputs = [sampler(22, "-O2"), sampler(19, "-O0")]
    if long_run:
        inputs += [kernel.compile(22, "-O2 -g", bitcode=True) for kernel in KERNELS.values()]
    for bitcode in inputs:
        bare = spirula.translate(bitcode, strip_debug=True).data
        assert b"DebugInfo" not in bare
        for format in FORMATS:
            module = to_spirv(bitcode, format).data
            assert code_of(module) == code_of(bare)
            stripped = spirula.translate(module, to="llvm", strip_debug=True).data
            assert "!DI" not in tools.llvm_dis(stripped)


@pytest.mark.parametrize("format", FORMATS)
def test_a_driver_runs_it(format):
    kernel = KERNELS["linked_list"]
    module = to_spirv(kernel.compile(22, "-O2 -g", bitcode=True), format).data
    for found, expected in zip(opencl.run(module, kernel.launch), kernel.expected, strict=True):
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("format", FORMATS)
def test_llvm_spirv_reads_it(format):
    text = dwarf.verified_text(tools.llvm_spirv(to_spirv(sampler(19, "-O2"), format).data, ["-r"]))
    assert 'DILocalVariable(name: "product"' in text


@pytest.mark.parametrize(
    "version", ["ocl-100", "legacy", "nonsemantic-shader-100", "nonsemantic-shader-200"]
)
def test_what_llvm_spirv_writes_is_read(version):
    bitcode = KERNELS["linked_list"].compile(19, "-O2 -g", bitcode=True)
    flags = [f"--spirv-debug-info-version={version}", "--spirv-ext=+SPV_KHR_non_semantic_info"]
    expected = dwarf.facts(bitcode)
    found = dwarf.facts(to_llvm(tools.llvm_spirv(bitcode, flags)))
    assert found.names == expected.names
    assert found.lines == expected.lines


def test_shaders_are_made_without_it():
    kernel = KERNELS["stencil"]
    bitcode = kernel.compile(22, "-O2 -g", bitcode=True)
    for source in (bitcode, to_spirv(bitcode).data, to_spirv(bitcode, "nonsemantic").data):
        shader = spirula.translate(source, to="vulkan").data
        tools.spirv_val(shader, "vulkan1.1")
        assert b"DebugInfo" not in shader
        assert "@compute" in spirula.translate(source, to="wgsl").text
        assert spirula.check(source) == []
        assert "stencil" in str(spirula.view(source, format="dot"))
