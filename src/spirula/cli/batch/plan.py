"""Which file becomes which, and whether that has been done already."""

from __future__ import annotations

import os
import sys

from spirula.cli.arguments import UsageError
from spirula.cli.files import write_outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The paths of an input and of its output.
Job = tuple[str, str]

INPUT_SUFFIXES = (".ll", ".bc", ".spv", ".spvasm")


def plan(inputs: list[str], out_dir: str, suffix: str) -> list[Job]:
    """Refuses a plan in which an output would replace another, or an input."""
    places = _Places()
    writers: dict[str, str] = {}
    jobs = []
    for path, relative in _files(inputs, out_dir):
        stem, extension = os.path.splitext(relative)
        name = stem if extension.lower() in INPUT_SUFFIXES else relative
        output = os.path.join(out_dir, name + suffix)
        place = places.of(output)
        if place not in writers:
            writers[place] = path
            jobs.append((path, output))
        elif places.of(writers[place]) != places.of(path):
            raise UsageError(f"'{writers[place]}' and '{path}' would both write '{output}'")
    for path, _ in jobs:
        writer = writers.get(places.of(path))
        if writer is not None:
            raise UsageError(f"the output of '{writer}' would replace the input '{path}'")
    if not jobs:
        raise UsageError(f"found no input; a folder is searched for {', '.join(INPUT_SUFFIXES)}")
    return jobs


def _files(inputs: list[str], out_dir: str) -> Iterator[tuple[str, str]]:
    """Each file, and its path within the output folder."""
    outputs = os.path.realpath(out_dir)
    for given in inputs:
        if given == "-":
            raise UsageError("--out-dir takes files and folders, and not standard input")
        if not os.path.isdir(given):
            yield given, os.path.basename(given)
            continue
        for folder, folders, names in os.walk(given, onerror=_raise):
            folders[:] = sorted(
                name for name in folders if os.path.realpath(os.path.join(folder, name)) != outputs
            )
            within = folder[len(given) :].lstrip(os.sep)
            for name in sorted(names):
                if name.lower().endswith(INPUT_SUFFIXES):
                    yield os.path.join(folder, name), os.path.join(within, name)


def _raise(error: OSError) -> None:
    raise error


class _Places:
    """Gives one spelling to all paths of a file, resolving each folder only once."""

    def __init__(self) -> None:
        self._folders: dict[str, str] = {}

    def of(self, path: str) -> str:
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(folder)
        place = os.path.join(self._folders[folder], name)
        return place.casefold() if sys.platform in ("darwin", "win32") else place


def settle_recipe(out_dir: str, suffix: str, recipe: str) -> int:
    """Record how outputs are made, and give the time since which they have been made so.

    The record is rewritten only when it changes, and before any output, so its own time is that
    time, also after a run that was stopped or that covered only some of the files.
    """
    path = os.path.join(out_dir, f".spirula-{suffix[1:]}-options")
    content = recipe.encode("ascii", "backslashreplace") + b"\n"
    try:
        with open(path, "rb") as file:
            is_same = file.read() == content
    except FileNotFoundError:
        is_same = False
    if not is_same:
        os.makedirs(out_dir, exist_ok=True)
        write_outputs([(path, content)])
    return os.stat(path).st_mtime_ns


def is_up_to_date(job: Job, since: int) -> bool:
    try:
        made = os.stat(job[1]).st_mtime_ns
        return made >= since and made > os.stat(job[0]).st_mtime_ns
    except OSError:
        return False
