"""The files of each corpus that are known not to translate, in `misses/CORPUS.txt`.

A group is a line `OUTCOME: reason` and its files, indented. `scripts/score.py --renew` renews the
lists. It keeps a reason that was written by hand, and gives a new file its message as the reason.
"""

from pathlib import Path

# Any other miss is a fault, which no list excuses.
EXCUSABLE = ("refused", "unjudged")


def _path(corpus):
    return Path(__file__).parents[2] / "data" / "misses" / f"{corpus}.txt"


def read(corpus):
    """Return each listed file's outcome and reason, by its path. No list means no miss."""
    listed, group = {}, None
    for line in _path(corpus).read_text().splitlines() if _path(corpus).exists() else []:
        if line.startswith(" "):
            listed[line.strip()] = group
        elif line:
            outcome, reason = line.split(": ", 1)
            group = outcome, reason
    return listed


def surprises(listed, entries):
    """Return a line for each entry that does not do as the list says, for better or for worse."""
    lines = []
    for entry in entries:
        expected = listed[entry.path][0] if entry.path in listed else "valid"
        if entry.outcome != expected or expected not in ("valid", *EXCUSABLE):
            lines.append(
                f"{entry.path} should be {expected}, and is {entry.outcome} {entry.detail}"
            )
    return lines


def renew(corpus, entries):
    """Make the list say what these entries did. Other files keep their place."""
    listed = read(corpus)
    for entry in entries:
        known = listed.pop(entry.path, None)
        if known is not None and known[0] == entry.outcome:
            listed[entry.path] = known
        elif entry.outcome in EXCUSABLE:
            listed[entry.path] = entry.outcome, " ".join(entry.detail.split())
    groups = {}
    for path, group in sorted(listed.items()):
        groups.setdefault(": ".join(group), []).append(f"    {path}\n")
    if groups:
        text = "\n".join(f"{heading}\n{''.join(paths)}" for heading, paths in groups.items())
        _path(corpus).write_text(text)
    else:
        _path(corpus).unlink(missing_ok=True)
