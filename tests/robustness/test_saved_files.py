"""Files as people save them give the bytes that clean ones do, and wrong formats are named."""

import gzip
import os
import struct
import subprocess
import sys

import pytest

import spirula
from referees import CHECKOUT, tools
from snippets import kernel, shader

LLVM = (CHECKOUT / "tests" / "data" / "cases" / "nested_loops_shared_exit.ll").read_text()
ASSEMBLY = "; Version: 1.3\n" + shader("").replace(
    "%void =", '%file = OpString "a"\nOpSource GLSL 450 %file "one\ntwo"\n%void ='
)
OPENCL = "kernel void k(global int *p) { *p = 1; }"
GLSL = "#version 450\nvoid main() {}"


def windows(text):
    return text.replace("\n", "\r\n")


WAYS = {
    "CRLF": lambda text: windows(text).encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: b"\xff\xfe" + windows(text).encode("utf-16-le"),
    "big-endian UTF-16": lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "Latin-1 comments": lambda text: f"; caf\xe9\n{text}; \xa9\x85\xff\n".encode("latin-1"),
    "no last newline": lambda text: text.rstrip().encode(),
    "comment with no newline": lambda text: f"{text}; end".encode(),
    "blank lines": lambda text: f"\n \n\t\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("text", [LLVM, ASSEMBLY], ids=["ll", "spvasm"])
def test_text(text, way):
    assert spirula.translate(WAYS[way](text)).data == spirula.translate(text).data


def test_a_string_keeps_line_ends_that_are_not_those_of_its_file():
    assert b"one\r\ntwo" in spirula.translate(ASSEMBLY.replace("one\n", "one\r\n")).data


@pytest.mark.parametrize("way", ["CRLF", "CR", "PowerShell", "UTF-8 mark"])
def test_a_message_has_the_same_place(way):
    with pytest.raises(spirula.InvalidInput) as caught:
        spirula.translate(WAYS[way](kernel("  %x = add i32 1, %missing")))
    diagnostic = caught.value.diagnostics[0]
    assert (diagnostic.line, diagnostic.excerpt) == (5, "  %x = add i32 1, %missing")


def test_places_far_into_a_text_and_a_line():
    for before in ["; comment\n" * 5000, " " * 100_000]:
        with pytest.raises(spirula.InvalidInput) as caught:
            spirula.translate(shader("").replace("OpReturn", f"{before}OpBogus"))
        diagnostic = caught.value.diagnostics[0]
        column = len(before.rpartition("\n")[2]) + 1
        assert (diagnostic.line, diagnostic.column) == (14 + before.count("\n"), column)


def test_binaries():
    bitcode = tools.llvm_as(LLVM)
    wrapped = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0) + bitcode + bytes(12)
    module = spirula.translate(bitcode).data
    assert spirula.translate(wrapped).data == module
    swapped = b"".join(module[at : at + 4][::-1] for at in range(0, len(module), 4))
    for target in ("opencl", "llvm", "wgsl"):
        assert spirula.translate(swapped, target).data == spirula.translate(module, target).data


@pytest.mark.parametrize(
    "name",
    [
        "kernel",
        "KERNEL.LL",
        "wrong.spv",
        "a b'c\"$(d) é 核.ll",
        "-x.ll",
        os.fsdecode(b"caf\xe9.ll"),
    ],
    ids=ascii,
)
def test_names_of_files(name, tmp_path):
    (tmp_path / name).write_text(LLVM)
    command = [sys.executable, "-m", "spirula", "translate", f"./{name}", "-o", f"./{name}.SPV"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / f"{name}.SPV").read_bytes() == spirula.translate(LLVM).data


def for_a_cpu(*flags):
    clang = tools.program(*tools.CLANGS[22])
    command = [clang, "--target=x86_64-linux-gnu", "-x", "c", *flags, "-o", "-", "-"]
    return tools.run(command, "int f(void) { return 1; }")


def khronos_text():
    bitcode = tools.clang(19, OPENCL, bitcode=True)
    return tools.run([tools.program("pocl", "llvm-spirv-19"), "-spirv-text", "-o", "-"], bitcode)


# How to make the file, what it is called, and a word of the way out.
WRONG_FORMATS = {
    "OpenCL C": (lambda: "// For a kernel.\nvoid f() {}", "OpenCL C source", "--language"),
    "GLSL": (lambda: GLSL, "GLSL source", "glslang"),
    "WGSL": (lambda: "struct S { x: u32 }\n@compute fn main() {}", "WGSL source", "Tint"),
    "HLSL": (lambda: "[numthreads(1, 1, 1)] void main() {}", "HLSL", "dxc"),
    "text for a CPU": (lambda: for_a_cpu("-S", "-emit-llvm"), "x86_64", "spir64"),
    "bitcode for a CPU": (lambda: for_a_cpu("-c", "-emit-llvm"), "x86_64", "spir64"),
    "object file": (lambda: for_a_cpu("-c"), "an object file", "-emit-llvm"),
    "llvm-spirv's text": (khronos_text, "own text form", "-to-binary"),
    "empty": (lambda: b"", "empty", "step"),
    "only a mark": (lambda: b"\xff\xfe\r\0\n\0", "empty", "step"),
    "compressed": (lambda: gzip.compress(LLVM.encode()), "compressed", "unpack"),
    "coloured": (lambda: tools.spirv_dis(tools.glslang(GLSL), ["--color"]), "colour", "--no-color"),
    "hexadecimal": (lambda: tools.glslang(GLSL, flags=["-x"]), "hexadecimal", "binary"),
    "binary through PowerShell": (
        lambda: tools.glslang(GLSL).decode("cp437").encode("utf-16"),
        "saved as text",
        "-o",
    ),
}


@pytest.mark.parametrize("name", WRONG_FORMATS)
def test_wrong_formats(name):
    make, what, help = WRONG_FORMATS[name]
    with pytest.raises(spirula.Error) as caught:
        spirula.translate(make())
    (diagnostic,) = caught.value.diagnostics
    assert what in diagnostic.message
    assert help in diagnostic.help
