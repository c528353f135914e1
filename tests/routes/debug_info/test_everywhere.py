"""With a line for each instruction and a variable for each value, every pass is put to the test."""

import csv
import random
import re

import spirula
from referees import CHECKOUT, tools
from routes.debug_info import dwarf
from routes.debug_info.support import FORMATS, code_of, to_llvm, to_spirv


def check(path, format, extensions=()):
    """Whether the input is translated at all."""
    command = [tools.program("llvm22", "opt-22"), "-passes=debugify", "-o", "-"]
    bitcode = tools.run(command, path.read_bytes())
    try:
        bare = spirula.translate(bitcode, strip_debug=True, extensions=extensions).data
    except spirula.Error:
        return False
    module = to_spirv(bitcode, format, extensions=extensions).data
    assert code_of(module) == code_of(bare), path
    text = dwarf.verified_text(to_llvm(module))
    assert "!llvm.dbg.cu" in text, path
    return True


def test_hard_cases():
    paths = sorted((CHECKOUT / "tests" / "data" / "cases").glob("*.ll"))
    assert all(check(path, FORMATS[number % 2]) for number, path in enumerate(paths))


def test_corpus(shared, long_run):
    folder = shared / "corpus" / "llvm-ir"
    with (folder / "manifest.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["tier"] in ("core", "khr") and row["llc_22"] == "valid"]
    rows = rows if long_run else random.Random(1).sample(rows, 8)
    done = [
        check(folder / row["path"], FORMATS[number % 2], re.findall(r"\w+", row["extensions"]))
        for number, row in enumerate(rows)
    ]
    assert sum(done) >= len(rows) * 0.8
