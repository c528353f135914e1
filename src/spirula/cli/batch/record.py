"""The hidden file in the output folder, by which `--update` knows what is up to date.

Its first line is the recipe of the last run: the version, the target and the options. Each further
line has an output's fingerprint and its name, and a later line wins. A fingerprint covers the
recipe, the input and the output, so a line that is stale, torn or lost can only cause more work.
"""

from __future__ import annotations

import hashlib
import json
import os

from spirula.cli.files import write_outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FINGERPRINT_LENGTH = 32


class Record:
    def __init__(self, out_dir: str, suffix: str, recipe: str) -> None:
        self.path = os.path.join(out_dir, f".spirula-{suffix[1:]}-options")
        self._folder = os.path.join(out_dir, "")
        self._recipe = recipe.encode("ascii", "backslashreplace") + b"\n"

    def load(self, outputs: list[str]) -> list[bytes]:
        """Each output's fingerprint, or an empty one. The file is left with no needless line."""
        fingerprints: dict[bytes, bytes] = {}
        try:
            with open(self.path, "rb") as file:
                is_tidy = file.readline() == self._recipe
                for line in file:
                    fingerprint, _, name = line.partition(b" ")
                    is_whole = len(fingerprint) == _FINGERPRINT_LENGTH and name.endswith(b"\n")
                    is_tidy = is_tidy and is_whole and name not in fingerprints
                    if is_whole:
                        fingerprints[name] = fingerprint
        except FileNotFoundError:
            is_tidy = False
        if not is_tidy:
            content = bytearray(self._recipe)
            for name, fingerprint in fingerprints.items():
                content += fingerprint + b" " + name
            os.makedirs(self._folder, exist_ok=True)
            write_outputs([(self.path, bytes(content))])
        return [fingerprints.get(self._name(output), b"") for output in outputs]

    def is_up_to_date(self, output: str, source: bytes, recorded: bytes) -> bool:
        if not recorded or not os.path.isfile(output):  # Reading a pipe would wait.
            return False
        try:
            with open(output, "rb") as file:
                digest = hashlib.file_digest(file, lambda: self._digest(source))
        except OSError:
            return False
        return _fingerprint(digest) == recorded

    def add(self, output: str, source: bytes, translation: bytes, recorded: bytes) -> None:
        """Append a line in one write, which any number of processes may do at once."""
        digest = self._digest(source)
        digest.update(translation)
        if _fingerprint(digest) != recorded:
            try:
                with open(self.path, "ab") as file:
                    file.write(_fingerprint(digest) + b" " + self._name(output))
            except OSError:
                pass  # The next run makes this output again.

    def _digest(self, source: bytes) -> Any:
        return hashlib.sha256(self._recipe + hashlib.sha256(source).digest())

    def _name(self, output: str) -> bytes:
        """The end of an output's line. It stays the same when the folder is moved."""
        return json.dumps(output.removeprefix(self._folder)).encode() + b"\n"


def _fingerprint(digest: Any) -> bytes:
    return str(digest.hexdigest())[:_FINGERPRINT_LENGTH].encode()
