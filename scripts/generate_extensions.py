"""Rewrite the table in docs/extensions.md from `spirula.grammar.extensions`."""

from pathlib import Path

from spirula.grammar.extensions import ONLY_BY_NAME, RETURNED, SUPPORTED

PAGE = Path(__file__).resolve().parents[1] / "docs" / "extensions.md"
START = "<!-- Written by scripts/generate_extensions.py. -->\n"
END = "<!-- End of the table. -->\n"


def table():
    lines = ["| Extension | From LLVM IR | Back to LLVM IR | If not allowed |", "|---|---|---|---|"]
    for name, carried, otherwise in SUPPORTED:
        mark = " †" if f"SPV_{name}" in ONLY_BY_NAME else ""
        lines.append(f"| `SPV_{name}`{mark} | {carried} | {returned(name)} | {otherwise} |")
    return START + "\n".join(lines) + "\n" + END


def returned(name):
    return RETURNED.get(name, "the same")


if __name__ == "__main__":
    before, _, rest = PAGE.read_text().partition(START)
    PAGE.write_text(before + table() + rest.partition(END)[2])
