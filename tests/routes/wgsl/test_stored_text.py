"""The WGSL of each test kernel and shader is stored, so that a change to it shows in a review.

Other tests judge whether it is right. `--renew` writes the files.
"""

import re

import pytest

import shaders
import spirula
from kernels import KERNELS
from referees import CHECKOUT

STORED = CHECKOUT / "tests" / "data" / "wgsl"

# What nobody would write, as patterns. `\s+` stands for the end of a line.
HABITS = {
    "a select of truth values": r"select\((false|true),|select\([\w.]+, (false|true),",
    "an if that chooses between two names": r"\{\s+(\w+) = \w+;\s+\} else \{\s+\1 = \w+;\s+\}",
    "an if for && or ||": r"var (\w+) = (\w+);\s+if !?\2 \{\s+\1 =",
    "a constant condition": r"if !?(true|false) \{\n",
    "arithmetic on literals": r"[(=,] ?\d+u? [-+*/&|] \d+u?[;,)]|\w [*/] 1u\b|\w [-+|] 0u\b",
    "a copy through a temporary": r"let (t\d+) = (\w+) [-+*] [^;]+;\s+\2 = \1;(?![^}]*\b\2\b)",
    "a variable assigned to itself": r"\s(\w+) = \1;",
    "no compound assignment": r"\s(\w+) = \1 [-+*/&|^] \w+;",
    "a name for a constant divisor": r"let (t\d+) = vec\d\w\([1-9][\d.]*\);[^}]*/ \1\b",
    "a vector set by components": r"var (\w+) = vec\d\w\(\);\s+\1\.x =",
    "a loop that is a while": r"loop \{\s+if [^{]+\{\s+break;\s+\}(?![\s\S]*continuing)",
    "work in continuing": r"continuing \{(\s+[^{};]+;){3}|continuing \{[^}]*\{",
    "a matrix transposed twice, or for a product": r"transpose\(transpose|\* transpose\([\w.]+\);",
    "a matrix added by columns": r"mat\dx\df\((\w+)\[0\] \+ (\w+)\[0\], \1\[1\] \+ \2\[1\]",
    "a doubled barrier": r"(\w+Barrier\(\);)\s+(\w+Barrier\(\);\s+)?\1",
    "a subtraction as an addition": r"\+ 0xffff[0-9a-f]{4}u",
    "a cast that is undone": r"\bi32\(u32\([\w.]+\)\)",
    "narrow stores in a row": r"(store_bits_to_\w+\([^,]+,)[^;]+;\s+\1",
    "two equal overrides": r"\noverride \w+: (\w+ = [^;]+;)[\s\S]*\noverride \w+: \1",
    "a name that a compiler made up": (
        r"_lcssa|_sroa|\b(cmp|conv|add|call|vecinit)\d*_i|entryPoint(Param|Output)|__clang"
        r"|member\d|fn (spirula|work_group)\w+\(arg\d|struct Struct\b|argument_buffer|opaque_\d"
    ),
}


def text_of(source, **options):
    try:
        return spirula.translate(source, to="wgsl", **options).text
    except spirula.Unsupported as refusal:
        return "".join(f"// {each.message}\n" for each in refusal.diagnostics)


@pytest.mark.parametrize("name", KERNELS)
def test_kernel(name, stored):
    stored(STORED / f"{name}.cl.wgsl", text_of(KERNELS[name].compile(22, "-O2")))


@pytest.mark.parametrize("name", shaders.sources())
def test_shader(name, stored):
    modules = dict.fromkeys(module for module, _ in shaders.build(name))
    texts = [text_of(module, accept=shaders.LOSSES.get(name, [])) for module in modules]
    stored(STORED / f"{name}.wgsl", "\n// The next stage\n\n".join(texts))


def test_no_stored_text_has_a_habit_that_nobody_would_write():
    found = []
    for path in sorted(STORED.glob("*.wgsl")):
        for text in path.read_text().split("// The next stage"):
            for habit, pattern in HABITS.items():
                found += [(path.name, habit, match[0]) for match in re.finditer(pattern, text)]
            if path.name.endswith(".cl.wgsl") and ".data[" in text:
                found.append((path.name, "an array in a struct", ".data["))
            for flag in re.findall(r"var (\w+) = (?:false|true);", text):
                if not re.search(rf"\b{flag}\b(?! = )", text):
                    found.append((path.name, "a flag that is never read", flag))
    assert not found
