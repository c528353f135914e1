"""Generate `spirula.grammar` from the Khronos SPIR-V grammar.

    python scripts/generate_grammar.py PREFIX/include/spirv/unified1

PREFIX is a checkout of SPIRV-Headers, at commit 0d25db97cb9b or later. The output is literals only,
because loading the JSON at run time would cost more than translating a small kernel.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PACKAGE = Path(__file__).resolve().parent.parent / "src" / "spirula" / "grammar"

# Sets whose instructions are opcodes of their own in the IR: module, grammar file, first opcode.
INLINE_SETS = {
    "OpenCL.std": ("opencl_std", "opencl.std.100", 0x10000),
    "GLSL.std.450": ("glsl_std", "glsl.std.450", 0x20000),
}
OTHER_SETS = {
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "NonSemantic.Shader.DebugInfo.100": "nonsemantic.shader.debuginfo.100",
    "NonSemantic.DebugPrintf": "nonsemantic.debugprintf",
    "NonSemantic.DebugBreak": "nonsemantic.debugbreak",
    "NonSemantic.ClspvReflection": "nonsemantic.clspvreflection",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
}
# The operand kinds that the code mentions by name.
NAMED_KINDS = [
    "AccessQualifier", "AddressingModel", "BuiltIn", "Capability", "Decoration", "Dim",
    "ExecutionMode", "ExecutionModel", "FPEncoding", "FPFastMathMode", "FPRoundingMode",
    "FunctionControl", "FunctionParameterAttribute", "GroupOperation", "ImageChannelDataType",
    "ImageChannelOrder", "ImageFormat", "ImageOperands", "LinkageType", "LoopControl",
    "MemoryAccess", "MemoryModel", "MemorySemantics", "SamplerAddressingMode", "SamplerFilterMode",
    "Scope", "SelectionControl", "SourceLanguage", "StorageClass",
]  # fmt: skip
# Drivers know these by their older names, which the way back to LLVM IR must spell.
KEPT_NAMES = ("OpControlBarrierArriveINTEL", "OpControlBarrierWaitINTEL")
# DPC++ asks for SPV_INTEL_global_variable_decorations, which Khronos never registered.
_OLD = {"version": "None", "capabilities": ["GlobalVariableDecorationsINTEL"]}
_NUMBER = {"kind": "LiteralInteger"}
UNREGISTERED: dict[str, list[Json]] = {
    "Capability": [
        {"enumerant": "GlobalVariableDecorationsINTEL", "value": 6146, "version": "None",
         "extensions": ["SPV_INTEL_global_variable_decorations"]},
    ],
    "Decoration": [
        {"enumerant": "OldHostAccessINTEL", "value": 6147, **_OLD,
         "parameters": [_NUMBER, {"kind": "LiteralString"}]},
        {"enumerant": "OldInitModeINTEL", "value": 6148, **_OLD, "parameters": [_NUMBER]},
        {"enumerant": "ImplementInCSRINTEL", "value": 6149, **_OLD, "parameters": [_NUMBER]},
    ],
}  # fmt: skip
TABLE_IMPORT = "from spirula.grammar.table import Table\n\n"
STUB_IMPORTS = "from typing import Final\n"
IMPORTS = """\
from __future__ import annotations

{}TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final
"""


def number(value: int | str) -> int:
    return value if isinstance(value, int) else int(value, 0)


def version_word(entry: Json) -> int:
    """The first core version that has the entry, or 0 if only an extension does."""
    version = entry.get("version", "1.0")
    if version == "None":
        return 0
    major, minor = version.split(".")
    return int(major) << 16 | int(minor) << 8


def shape(operands: Iterable[Json]) -> str:
    return " ".join(operand["kind"] + operand.get("quantifier", "") for operand in operands)


def table(rows: list[str]) -> str:
    ordered = sorted(rows, key=lambda row: int(row.partition("|")[0]))
    return "\n".join(['Table("""', *ordered, '""")'])


def identifier(kind: str, name: str) -> str:
    if name == "None":
        return "NONE"
    return kind + name if name[0].isdigit() else name


class Generator:
    def __init__(self, headers: Path) -> None:
        self.headers = headers
        self.core = json.loads((headers / "spirv.core.grammar.json").read_text())
        self.kinds = {kind["kind"]: kind for kind in self.core["operand_kinds"]}
        for kind, entries in UNREGISTERED.items():
            self.kinds[kind]["enumerants"] += entries
        for entry in self.core["instructions"]:
            for name in set(entry.get("aliases", ())).intersection(KEPT_NAMES):
                entry["aliases"][entry["aliases"].index(name)] = entry["opname"]
                entry["opname"] = name
        self.capabilities = {
            name: entry["value"]
            for entry in self.kinds["Capability"]["enumerants"]
            for name in (entry["enumerant"], *entry.get("aliases", ()))
        }

    def extended(self, file: str) -> Json:
        return json.loads((self.headers / f"extinst.{file}.grammar.json").read_text())

    def write(self, file: str, summary: str, lines: Iterable[str], imports: str = "") -> None:
        release = "{major_version}.{minor_version} revision {revision}".format(**self.core)
        head = [
            f"# Generated by scripts/generate_grammar.py from the Khronos grammar {release}.",
            f'"""{summary}"""\n',
            STUB_IMPORTS if file.endswith(".pyi") else IMPORTS.format(imports),
            "# fmt: off",
        ]
        (PACKAGE / file).write_text("\n".join([*head, *lines]) + "\n")

    def row(self, value: int, entry: Json, name: str, operands: str) -> str:
        """A line of a `Table`."""
        capabilities = [str(self.capabilities[name]) for name in entry.get("capabilities", ())]
        fields = [str(value), name, shape(entry.get(operands, ())), f"{version_word(entry):x}"]
        return "|".join([*fields, " ".join(capabilities), " ".join(entry.get("extensions", ()))])

    def instruction_rows(self, grammar: Json, first: int = 0, prefix: str = "") -> list[str]:
        return [
            self.row(first + i["opcode"], i, i["opname"].removeprefix(prefix), "operands")
            for i in grammar["instructions"]
        ]

    def enumerant_rows(self, kind: Json) -> list[str]:
        rows: dict[int, str] = {}
        for entry in kind["enumerants"]:
            value = number(entry["value"])
            rows.setdefault(value, self.row(value, entry, entry["enumerant"], "parameters"))
        return list(rows.values())

    def opcodes(self) -> None:
        lines = [f"{i['opname'][2:]}: Final = {i['opcode']}" for i in self.core["instructions"]]
        self.write("op.pyi", "Core opcodes, without their `Op`.", lines)
        for name, (module, file, first) in INLINE_SETS.items():
            instructions = self.extended(file)["instructions"]
            lines = [f"SET_NAME: Final = {name!r}", f"FIRST: Final = {first:#x}"]
            lines += [f"{i['opname']}: Final = {first + i['opcode']:#x}" for i in instructions]
            summary = f"`{name}` as opcodes: FIRST plus the number in the set."
            self.write(f"{module}.pyi", summary, lines)

    def enums(self) -> None:
        lines = []
        for kind in NAMED_KINDS:
            lines += ["", f"class {kind}:"]
            for entry in self.kinds[kind]["enumerants"]:
                lines.append(
                    f"    {identifier(kind, entry['enumerant'])}: Final = {entry['value']}"
                )
        self.write("enums.pyi", "Enumerants as plain integers, in a class for each kind.", lines)

    def instructions(self) -> None:
        rows = self.instruction_rows(self.core, prefix="Op")
        for _, file, first in INLINE_SETS.values():
            rows += self.instruction_rows(self.extended(file), first)
        lines = [f"INSTRUCTIONS: Final = {table(rows)}"]
        self.write("instructions.py", "A row for each opcode of the IR.", lines, TABLE_IMPORT)

    def operands(self) -> None:
        masks = tuple(name for name, kind in self.kinds.items() if kind["category"] == "BitEnum")
        lines = [f"MASK_KINDS: Final[tuple[str, ...]] = {masks}"]
        lines.append("ENUMERANTS: Final[dict[str, Table]] = {")
        for name, kind in self.kinds.items():
            if "enumerants" in kind:
                lines.append(f"    {name!r}: {table(self.enumerant_rows(kind))},")
        summary = "A row for each enumerant, by operand kind."
        self.write("operands.py", summary, [*lines, "}"], TABLE_IMPORT)

    def aliases(self) -> None:
        lines = ["INSTRUCTION_ALIASES: Final[dict[str, int]] = {"]
        for entry in self.core["instructions"]:
            lines += [f"    {name[2:]!r}: {entry['opcode']}," for name in entry.get("aliases", ())]
        lines += ["}", "ENUMERANT_ALIASES: Final[dict[tuple[str, str], int]] = {"]
        for kind, entries in self.kinds.items():
            for entry in entries.get("enumerants", ()):
                value = number(entry["value"])
                lines += [f"    {(kind, name)}: {value}," for name in entry.get("aliases", ())]
        self.write("aliases.py", "Other spellings that assembly may use.", [*lines, "}"])

    def extended_sets(self) -> None:
        sets = ["EXTENDED_SETS: Final[dict[str, Table]] = {"]
        kinds = ["EXTENDED_ENUMERANTS: Final[dict[tuple[str, str], Table]] = {"]
        masks = set()
        for name, file in OTHER_SETS.items():
            grammar = self.extended(file)
            sets.append(f"    {name!r}: {table(self.instruction_rows(grammar))},")
            for kind in grammar.get("operand_kinds", ()):
                kinds.append(f"    {(name, kind['kind'])}: {table(self.enumerant_rows(kind))},")
                if kind["category"] == "BitEnum":
                    masks.add(kind["kind"])
        lines = [*sets, "}", *kinds, "}"]
        lines.append(f"EXTENDED_MASK_KINDS: Final[tuple[str, ...]] = {tuple(sorted(masks))}")
        summary = "The instruction sets that stay `OpExtInst` in the IR."
        self.write("extended.py", summary, lines, TABLE_IMPORT)


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate spirula.grammar.")
    parser.add_argument("headers", type=Path, help="the folder of spirv.core.grammar.json")
    generator = Generator(parser.parse_args().headers)
    generator.opcodes()
    generator.enums()
    generator.instructions()
    generator.operands()
    generator.aliases()
    generator.extended_sets()


if __name__ == "__main__":
    main()
