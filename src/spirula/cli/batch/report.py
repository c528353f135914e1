"""What a batch shows: diagnostics in the inputs' order, a progress bar, and the summary."""

from __future__ import annotations

import json
import sys

from spirula.cli.batch.plan import Job
from spirula.cli.batch.workers import FAILED, SKIPPED, TRANSLATED, Outcome
from spirula.cli.messages import as_json_data

_JSON_VERSION = 1
_BAR_WIDTH = 30


class Report:
    """Each outcome is written as soon as those before it have been, and is then forgotten."""

    def __init__(self, jobs: list[Job], as_json: bool) -> None:
        self.counts = dict.fromkeys([TRANSLATED, SKIPPED, FAILED], 0)
        self.has_own_fault = False
        self._jobs = jobs
        self._as_json = as_json
        self._early: dict[int, Outcome] = {}
        self._shown = 0
        self._has_bar = sys.stderr.isatty() and not (as_json and sys.stdout.isatty())
        self._bar = ""
        if as_json:
            print(f'{{"version": {_JSON_VERSION}, "files": [', end="")

    @property
    def unfinished(self) -> int:
        return len(self._jobs) - sum(self.counts.values())

    def add(self, outcomes: dict[int, Outcome]) -> None:
        for status, diagnostics in outcomes.values():
            self.counts[status] += 1
            self.has_own_fault |= any(each.severity == "internal error" for each in diagnostics)
        self._early.update(outcomes)
        while self._shown in self._early:
            self._show(self._shown)
        done, total = len(self._jobs) - self.unfinished, len(self._jobs)
        failed = f", {self.counts[FAILED]} failed" if self.counts[FAILED] else ""
        self._draw(f"[{'#' * (_BAR_WIDTH * done // total):<{_BAR_WIDTH}}] {done}/{total}{failed}")

    def finish(self) -> None:
        for number in sorted(self._early):
            self._show(number)
        self._draw("")
        if self._as_json:
            counts = json.dumps({**self.counts, "unfinished": self.unfinished})
            print(f'\n], "summary": {counts}}}', flush=True)
            return
        parts = [f"{self.counts[TRANSLATED]} translated"]
        parts += [f"{self.counts[SKIPPED]} up to date"] if self.counts[SKIPPED] else []
        parts += [f"{self.counts[FAILED]} failed"]
        parts += [f"{self.unfinished} unfinished"] if self.unfinished else []
        print(f"spirula: {', '.join(parts)}", file=sys.stderr, flush=True)

    def _show(self, number: int) -> None:
        status, diagnostics = self._early.pop(number)
        if self._as_json:
            path, output = self._jobs[number]
            said = [
                {"severity": each.severity, **as_json_data(each), "loss": each.loss}
                for each in diagnostics
            ]
            entry = {"file": path, "output": output, "status": status, "diagnostics": said}
            print("," if self._shown else "", json.dumps(entry), sep="\n", end="")
        else:
            for diagnostic in diagnostics:
                self._draw("")
                print(diagnostic, file=sys.stderr)
        self._shown += 1

    def _draw(self, bar: str) -> None:
        if self._has_bar and bar != self._bar:
            print(f"\r{bar:<{len(self._bar)}}\r", end="", file=sys.stderr, flush=True)
            self._bar = bar
