"""Just past each limit, an input is refused within a second and 200 MiB. At it, it is taken."""

import re
import struct

import pytest

import spirula
from referees import CHECKOUT, tools
from robustness import capped
from snippets import kernel, shader
from spirula.input import limits


def assembled(text):
    return spirula.translate(text).data


def with_bound(bound):
    module = assembled(shader(""))
    return module[:12] + struct.pack("<I", bound) + module[16:]


def llvm_integer(width):
    load = f"%x = load i{width}, ptr addrspace(1) %data"
    return kernel(f"{load}\nstore i{width} %x, ptr addrspace(1) %data")


def llvm_call(types):
    """What nothing reaches is not held to the limits."""
    arguments = ", ".join(f"{type} undef" for type in types)
    return kernel(
        f"call void @f({arguments})", f"define void @f({', '.join(types)}) {{ ret void }}"
    )


def llvm_vector(length):
    return llvm_call([f"<{length} x i8>"])


def llvm_parameters(count):
    return llvm_call(["i32"] * count)


def llvm_array(depth):
    type = f"{'[1 x ' * (depth - 1)}i32{']' * (depth - 1)}"
    return kernel("store i32 1, ptr addrspace(1) @g", f"@g = addrspace(1) global {type} undef")


def llvm_constant(depth):
    value = "i64 ptrtoint (ptr addrspace(1) @g to i64)"
    for _ in range(depth - 2):
        value = f"i64 add ({value}, i64 1)"
    return kernel(f"store {value}, ptr addrspace(1) %data", "@g = addrspace(1) global i32 0")


def llvm_aliases(count):
    links = [f"@g{n} = alias i32, ptr addrspace(1) @g{n + 1}" for n in range(count)]
    return kernel("", "\n".join([*links, f"@g{count} = addrspace(1) global i32 0"]))


def forward_constants(count):
    """LLVM writes first the constants that are used most, so each of these refers to the next."""
    value, body = "i64 ptrtoint (ptr addrspace(1) @g to i64)", []
    for level in range(count):
        value = f"i64 sub ({value}, i64 1)"
        body += [f"store {value}, ptr addrspace(1) %data"] * (level + 2)
    text = kernel("\n".join(body), "@g = addrspace(1) global i32 0")
    assembler = tools.program("llvm22", "llvm-as-22")
    return tools.run([assembler, "-preserve-bc-uselistorder=false", "-o", "-", "-"], text)


def llvm_metadata(depth):
    return kernel("") + f"!named = !{{!0}}\n!0 = {'!{' * depth}{'}' * depth}\n"


def spirv_arrays(depth):
    lines = ["%one = OpConstant %uint 1", "%t0 = OpTypeFloat 32"]
    lines += [f"%t{level + 1} = OpTypeArray %t{level} %one" for level in range(depth)]
    return shader("", "\n".join(lines))


def spirv_groups(count):
    decorations = "OpDecorate %group RelaxedPrecision\n" * 1000 + "%group = OpDecorationGroup\n"
    decorations += f"OpGroupDecorate %group {'%yes ' * -(-count // 1000)}\n"
    return shader("").replace("%void =", f"{decorations}%void =")


def bitcode(make):
    return lambda size: tools.llvm_as(make(size))


# How to make an input of a size, the limit on that size, and a part of the message.
LIMITS = {
    "id bound": (with_bound, limits.MAX_BOUND, "id bound"),
    "integer, text": (llvm_integer, limits.MAX_INTEGER_WIDTH, "wider than"),
    "integer, bitcode": (bitcode(llvm_integer), limits.MAX_INTEGER_WIDTH, "wider than"),
    "integer, SPIR-V": (
        lambda width: shader("", f"%wide = OpTypeInt {width} 0"),
        limits.MAX_INTEGER_WIDTH,
        "wider than",
    ),
    "vector, text": (llvm_vector, limits.MAX_VECTOR_LENGTH, "at most"),
    "vector, bitcode": (bitcode(llvm_vector), limits.MAX_VECTOR_LENGTH, "at most"),
    "vector, SPIR-V": (
        lambda length: shader("", f"%long = OpTypeVector %uint {length}"),
        limits.MAX_VECTOR_LENGTH,
        "longer than",
    ),
    "parameters, text": (llvm_parameters, limits.MAX_PARAMETERS, "parameters"),
    "parameters, bitcode": (bitcode(llvm_parameters), limits.MAX_PARAMETERS, "parameters"),
    "parameters, SPIR-V": (
        lambda count: shader("", f"%many = OpTypeFunction %void {'%uint ' * count}"),
        limits.MAX_PARAMETERS,
        "parameters",
    ),
    "type, text": (llvm_array, limits.MAX_NESTING, "nested"),
    "type, bitcode": (bitcode(llvm_array), limits.MAX_NESTING, "nested"),
    "type, SPIR-V": (spirv_arrays, limits.MAX_TYPE_DEPTH, "nested"),
    "constant, text": (llvm_constant, limits.MAX_CONSTANT_NESTING, "nested"),
    "constant, bitcode": (forward_constants, limits.MAX_CONSTANT_NESTING, "nested"),
    "decoration groups": (spirv_groups, limits.MAX_GROUP_DECORATIONS, "groups"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_just_past_a_limit(name, tmp_path):
    make, limit, words = LIMITS[name]
    status, said = capped.translate(tmp_path, make(limit + 1), "tree")
    assert status == 1, said
    assert words in said and str(limit) in said


@pytest.mark.parametrize("name", LIMITS)
def test_at_a_limit(name):
    make, limit, _ = LIMITS[name]
    assert spirula.check(make(limit)) == []


def test_a_row_of_aliases(tmp_path):
    assert spirula.check(llvm_aliases(32)) == []
    status, said = capped.translate(tmp_path, llvm_aliases(33), "tree")
    assert (status, "nested more than 64 deep" in said) == (1, True), said


def test_metadata_may_nest_to_any_depth(tmp_path):
    assert capped.translate(tmp_path, llvm_metadata(100_000), "opencl") == (0, "")


def test_a_large_file_is_not_read(tmp_path):
    path = tmp_path / "large.ll"
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    for command in ("translate", "check", "repair", "view"):
        status, said = capped.run(command, path, *([] if command == "check" else ["-o", "-"]))
        assert (status, "larger than the limit of 256 MiB" in said) == (1, True), said
    with pytest.raises(spirula.Unsupported, match="larger than"):
        spirula.translate(path)


def test_an_endless_stream_is_read_only_to_the_limit():
    status, said = capped.run("translate", "/dev/zero", memory=(limits.MAX_FILE_BYTES >> 20) + 100)
    assert (status, "larger than the limit" in said) == (1, True), said


def doubling_calls(levels):
    """Each function takes a pointer, so it must be inlined, and calls the next one twice."""
    text = "define spir_func void @f0(ptr addrspace(1) %p) {\n"
    text += "store i32 1, ptr addrspace(1) %p\nret void\n}\n"
    for level in range(levels):
        call = f"call spir_func void @f{level}(ptr addrspace(1) %p)\n"
        text += (
            f"define spir_func void @f{level + 1}(ptr addrspace(1) %p) {{\n{call * 2}ret void\n}}\n"
        )
    return kernel(f"call spir_func void @f{levels}(ptr addrspace(1) %data)", text)


def test_exponential_growth_by_inlining(tmp_path):
    status, said = capped.translate(tmp_path, doubling_calls(100), "vulkan")
    assert (status, "inlin" in said) == (1, True), said


def test_growth_by_taking_types_apart(tmp_path):
    type, pointer = "<4096 x i4096>", "ptr addrspace(1) %data"
    body = f"%a = load {type}, {pointer}\n%b = mul {type} %a, %a\nstore {type} %b, {pointer}"
    status, said = capped.translate(tmp_path, kernel(body), "opencl")
    assert (status, "too large" in said) == (1, True), said


def test_the_manual_states_each_limit():
    page = (CHECKOUT / "docs" / "limits.md").read_text()
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", page)}
    for name, value in vars(limits).items():
        if name.startswith(("MAX_", "INLINING_", "SPLITTING_")):
            assert (value >> 20 if name.endswith("BYTES") else value) in stated, name
