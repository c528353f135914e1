"""Just past each limit of a route, an input is refused within a second and 200 MiB."""

from functools import partial

import pytest

import spirula
from referees import CHECKOUT, webgpu
from robustness import capped, sized

# The route, how to make an input of a size, the largest size that is taken, a part of the refusal,
# and the limit in the manual's words.
LIMITS = {
    "inlining": ("vulkan", sized.inlined_calls, 219, "grows to 220221 ", "200,000 instructions"),
    "copies": ("wgsl", sized.function_copies, 219, "too many combinations", "copying shader"),
    "wide types": ("opencl", sized.wide_lanes, 357, "wide types", "16 more for each byte"),
    "cases": ("vulkan", sized.cases, 205, "over 51416 cases", "50,000 + 2"),
    "tracing": ("vulkan", sized.traced_objects, 2063, "tracing them takes", "2,000,000 + 32"),
    "parts": ("vulkan", sized.moved_parts, 16384, "more than 16384 parts", "16,384"),
    "parts in all": (
        "vulkan", partial(sized.moved_parts, times=10), 10017, "over 100176 parts", "100,000 + 16",
    ),
    "private array": ("vulkan", sized.private_array, 262140, "256 KiB or more", "262,140 bytes"),
    "tables": ("vulkan", sized.table, 4194304, "first contents", "4 MiB"),
    "variables": ("vulkan", sized.variable, 2**31 - 16, "2 GiB or more", "One buffer of variables"),
    "by value": ("vulkan", sized.argument_by_value, 65536, "more than 65536 bytes", "64 KiB"),
    "layouts": ("wgsl", sized.converted_parts, 69, "parts to convert", "100,000 + 64"),
    "places": ("wgsl", sized.places, 24, "more than 24 places", "| 24 |"),
    "descriptors": ("wgsl", sized.descriptors, 48, "more than 48 elements", "| 48 |"),
    "locations": ("wgsl", sized.locations, 256, "more than 256 locations", "| 256 |"),
    "clip distances": ("wgsl", sized.clip_distances, 8, "at most 8 clip", "| 8 |"),
    "bindings": ("wgsl", sized.bindings, 1000, "1000 bindings", "| 1,000 |"),
    "group": ("wgsl", partial(sized.bindings, 1), 2**31 - 1, "no group", "2,147,483,647"),
    "location": ("wgsl", sized.location, 2**31 - 1, "no location", "2,147,483,647"),
    "array": ("wgsl", sized.shader_array, 65535, "more than 65535 elements", "| 65,535 |"),
    "buffer": ("wgsl", sized.buffer_words, 2**29 - 1, "2 GiB or more", "under 2 GiB"),
    "override": ("wgsl", sized.override_expression, 293, "4000 characters", "4,000 characters"),
    "instruction": ("opencl", sized.long_name, 65535, "than 65535 words", "65,535 words"),
    "local sizes": ("opencl", sized.local_sizes, 255, "at most 255", "| 255 |"),
    "constructs": ("vulkan", sized.nested_selections, 1023, "than 1023 deep", "| 1,023 |"),
    "switch": ("vulkan", sized.switch, 16383, "than 16383 cases", "| 16,383 |"),
    "members": ("vulkan", sized.kernel_members, 16383, "than 16383 members", "| 16,383 |"),
    "parameters": ("vulkan", sized.parameters, 255, "than 255 parameters", "| 255 |"),
    "WGSL switch": ("wgsl", sized.clauses, 16383, "than 16383 cases", "| 16,383 |"),
    "WGSL members": ("wgsl", sized.members, 16383, "than 16383 members", "| 16,383 |"),
    "WGSL parameters": ("wgsl", sized.parameters, 255, "than 255 parameters", "| 255 |"),
    "WGSL structs": ("wgsl", sized.nested_value, 255, "than 255 deep", "| 255 |"),
    "WGSL arrays": ("wgsl", sized.nested_arrays, 255, "than 255 deep", "| 255 |"),
    "replicated constant": (
        "llvm", partial(sized.replicated, is_constant=True), 65536, "65536 parts", "| 65,536 |",
    ),
    "replicated value": (
        "llvm", partial(sized.replicated, is_constant=False), 65536, "65536 parts", "| 65,536 |",
    ),
    "logical copy": ("llvm", sized.copied_parts, 65536, "65536 parts", "or of a logical copy"),
    "constant text": ("llvm text", sized.repeated_constant, 18, "text of the constants", "16 MiB"),
    "phis": ("lcssa", sized.values_leaving_loops, 254, "than 50913 entries", "50,000 + 1 "),
    "picture": ("picture", sized.blocks, 1000, "more than 1000 blocks", "| 1,000 |"),
}  # fmt: skip
# At these limits the output is large, so only `--long` translates that input.
COSTLY = {
    "inlining", "copies", "wide types", "cases", "tracing", "parts", "parts in all", "tables",
    "by value", "layouts", "replicated value", "logical copy", "phis", "picture", "WGSL switch",
}  # fmt: skip
# Where a universal limit of SPIR-V only warns: an input, the limit, and a part of the warning.
WARNED = {
    "switch": (sized.switch, 16383, "16383 cases"),
    "members": (sized.kernel_members, 16383, "16383 members"),
    "parameters": (sized.parameters, 255, "255 parameters"),
    "structs": (sized.nested_value, 255, "nested more than 255"),
    "extraction": (sized.nested_arrays, 255, "insertion has more than 255"),
    "chain": (sized.chain, 254, "chain has more than 255"),
}
# These inputs are large, so only `--long` translates them.
WARNED_AT_LENGTH = {
    "globals": (sized.global_variables, 65535, "65535 global variables"),
    "locals": (sized.local_variables, 524287, "524287 variables"),
}
# `repair` takes no LLVM IR, and so many blocks as text would use up half of the second.
AS_BINARY = {"phis", "WGSL switch"}
OUTPUTS = {"llvm text": "output.ll", "picture": "output.svg"}
COMMANDS = {
    "llvm text": ["translate", "--to", "llvm"],
    "lcssa": ["repair", "--lcssa"],
    "picture": ["view"],
}


def run(folder, name, size, **caps):
    route, make, *_ = LIMITS[name]
    data = spirula.translate(make(size)).data if name in AS_BINARY else make(size)
    command = COMMANDS.get(route, ["translate", "--to", route])
    return capped.convert(folder, data, *command, output=OUTPUTS.get(route, "output"), **caps)


@pytest.mark.slow
@pytest.mark.parametrize("name", LIMITS)
def test_just_past_a_limit(name, tmp_path):
    _, _, largest, words, _ = LIMITS[name]
    status, said = run(tmp_path, name, largest + 1)
    assert (status, words in said) == (1, True), said


def test_at_each_limit(long_run, tmp_path):
    for name, (_, _, largest, _, _) in LIMITS.items():
        if long_run or name not in COSTLY:
            status, said = run(tmp_path, name, largest, memory=2000, seconds=200)
            assert status == 0, (name, said)


def test_kernels_and_kept_words_get_one_warning(long_run):
    for row in (WARNED | WARNED_AT_LENGTH if long_run else WARNED).values():
        check_warning(*row)


def check_warning(make, largest, words):
    assert spirula.translate(make(largest)).warnings == (), words
    first = spirula.translate(make(largest + 1))
    again = spirula.translate(first.data)
    repaired = spirula.repair(first.data)
    assert again.data == repaired.data == first.data
    for result in (first, again, repaired):
        assert sum(words in warning.message for warning in result.warnings) == 1, words
        assert all(len(str(warning)) < 1000 for warning in result.warnings), words


def test_a_module_that_is_written_anew_warns_once():
    twice = sized.parameters(256) + f"declare spir_func void @g({', '.join(['i8'] * 300)})"
    first = spirula.translate(
        twice.replace("ret i32", f"call void @g({'i8 0, ' * 299}i8 0)\nret i32")
    )
    for result in (first, spirula.translate(first.data, entry="main_kernel")):
        assert ["255 parameters" in warning.message for warning in result.warnings] == [True]


def test_arrays_nested_past_what_tint_parses_get_aliases():
    text = spirula.translate(sized.nested_arrays(255), to="wgsl").text
    webgpu.validate(text, ["dawn"])


def test_an_insertion_is_counted_before_it_is_spelled(tmp_path):
    status, said = capped.translate(tmp_path, sized.override_insertion(600_000_000), "wgsl")
    assert (status, "4000 characters" in said) == (1, True), said


def test_the_manual_states_each_limit():
    page = (CHECKOUT / "docs" / "limits.md").read_text()
    assert [name for name, row in LIMITS.items() if row[-1] not in page] == []
