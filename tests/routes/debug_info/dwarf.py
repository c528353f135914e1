"""What a debugger would learn from LLVM IR, once it is compiled for a CPU."""

import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass

from referees import tools

_TAGS = ("subprogram", "inlined_subroutine", "variable", "formal_parameter")


def verified_text(module, version=22):
    """LLVM only warns of invalid debug information, and goes on without it."""
    command = [tools.program({19: "pocl", 22: "llvm22"}[version], f"opt-{version}")]
    source = module.encode() if isinstance(module, str) else module
    done = subprocess.run([*command, "-passes=verify", "-S"], input=source, capture_output=True)
    assert done.returncode == 0 and b"debug info" not in done.stderr, done.stderr.decode()
    return done.stdout.decode(errors="replace")


@dataclass
class Facts:
    # For each function, inlined call, parameter and variable: the names and lines that lead to it.
    names: Counter
    # Those of the variables that have a place or a value.
    located: set
    # Each file and line of the line table, and each with its columns.
    lines: set
    columns: set


def facts(module):
    # The CPU's back end knows neither SPIR's calling conventions nor its image types.
    text = re.sub(r"\bspir_(kernel|func) ", "", verified_text(module))
    text = re.sub(r'target\("spirv\.[^)]*\)', "ptr", text)
    text = re.sub(r"^target .*", "", text, flags=re.MULTILINE)
    llc = [tools.program("llvm22", "llc"), "-mtriple=x86_64-linux", "-O0", "-filetype=obj"]
    with tempfile.NamedTemporaryFile() as file:
        tools.run([*llc, "-o", file.name], text)
        command = [tools.program("llvm22", "llvm-dwarfdump"), file.name]
        entries = tools.run([*command, "--debug-info"]).decode()
        table = tools.run([*command, "--debug-line"]).decode()
    columns = _rows(table)
    return Facts(*_entries(entries), {row[:2] for row in columns}, columns)


def _entries(dump):
    entries = {}
    for found in re.finditer(r"^(0x\w+): ( *)DW_TAG_(\w+)\n((?: +.*\n)*)", dump, re.MULTILINE):
        attributes = dict(re.findall(r"DW_AT_(\w+)\s+\((.*)", found[4]))
        entries[found[1]] = (len(found[2]) // 2, found[3], attributes)
    names = Counter()
    located = set()
    path = []
    for depth, tag, own in entries.values():
        origin = own.get("abstract_origin") or own.get("specification")
        attributes = entries[origin.split()[0].rstrip(")")][2] | own if origin else own
        name = attributes.get("name", "").strip('")')
        step = (tag, name, attributes.get("decl_line"), attributes.get("call_line"))
        path[depth:] = [step if tag in _TAGS and "declaration" not in own else None]
        if path[-1] and name:
            key = tuple(filter(None, path))
            # Whether an inlined copy lists a variable again depends on the choice of registers.
            if tag in _TAGS[:2] or "abstract_origin" not in own:
                names[key] += 1
            if "location" in own or "const_value" in own:
                located.add(key)
    return names, located


def _rows(dump):
    files = dict(re.findall(r'file_names\[ *(\d+)\]:\s+name: "(?:.*/)?(.*)"', dump))
    rows = re.findall(r"^0x\w+ +(\d+) +(\d+) +(\d+) ", dump, re.MULTILINE)
    return {(files[file], int(line), int(column)) for line, column, file in rows if line != "0"}
