"""Which file becomes which."""

from __future__ import annotations

import os
import sys

from spirula.cli.arguments import UsageError
from spirula.cli.files import identity
from spirula.options import SOURCE_SUFFIXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The paths of an input and of its output.
Job = tuple[str, str]

INPUT_SUFFIXES = (".ll", ".bc", ".spv", ".spvasm", *SOURCE_SUFFIXES)


def plan(inputs: list[str], out_dir: str, suffix: str, record: str) -> list[Job]:
    """Refuses a plan in which an output would replace another, or anything an input."""
    places = _Places()
    jobs = _jobs(inputs, out_dir, suffix, places)
    if not jobs:
        raise UsageError(f"found no input; a folder is searched for {', '.join(INPUT_SUFFIXES)}")
    readers = {places.file_at(path): path for path, _ in jobs}
    for path, output in [*jobs, ("", record)]:
        replaced = readers.get(places.file_at(output))
        if replaced is not None:
            written = f"the output of '{path}'" if path else f"the record '{record}'"
            raise UsageError(f"{written} would replace the input '{replaced}'")
    return jobs


def _jobs(inputs: list[str], out_dir: str, suffix: str, places: _Places) -> list[Job]:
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

    def file_at(self, path: str) -> int | str:
        """What hard links share too."""
        place = self.of(path)
        return identity(place) or place
