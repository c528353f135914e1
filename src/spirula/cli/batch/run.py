"""`spirula translate --out-dir`: many files, on all cores."""

from __future__ import annotations

import os
import signal

from spirula.cli.arguments import Arguments, UsageError
from spirula.cli.batch.plan import plan
from spirula.cli.batch.record import Record
from spirula.cli.batch.report import Report
from spirula.cli.batch.workers import FAILED, Pool, Task
from spirula.cli.files import STOP_SIGNALS
from spirula.cli.messages import OUR_FAULT, version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SUFFIXES = {"wgsl": ".wgsl", "llvm": ".bc", "tree": ".txt"}
# How soon a signal is acted on.
_PATIENCE = 0.05


def run_batch(arguments: Arguments, target: str, settings: dict[str, Any]) -> int:
    out_dir = arguments.last("--out-dir")
    if not out_dir or not arguments.inputs:
        raise UsageError("--out-dir takes a folder, and goes with at least one input")
    for flag in ("--output", "--reflect"):
        if arguments.has(flag):
            raise UsageError(f"{flag} names one file, so it does not go with --out-dir")
    as_json = arguments.choice("--format", ("text", "json")) == "json"
    size = _pool_size(arguments.last("--jobs"))
    suffix = _SUFFIXES.get(target, ".spv")
    record = Record(out_dir, suffix, _recipe(target, settings))
    jobs = plan(arguments.inputs, out_dir, suffix, record.path)
    fingerprints = record.load([output for _, output in jobs])
    task = Task(target, settings, record, arguments.has("--explain"), arguments.has("--update"))
    report = Report(jobs, as_json)
    _work(Pool(jobs, fingerprints, task, size), report)
    return OUR_FAULT if report.has_own_fault else int(report.counts[FAILED] > 0)


def _recipe(target: str, settings: dict[str, Any]) -> str:
    """All that an output depends on, beside its input."""
    given = {name: value for name, value in settings.items() if value not in (None, [], {})}
    for name in given.keys() & {"accept", "extensions", "features"}:
        given[name] = sorted(set(given[name]))
    return f"{version()} {target} {given}"


def _pool_size(word: str | None) -> int:
    if word is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return min(os.cpu_count() or 1, 60)
    if not word.isdecimal() or len(word) > 4 or int(word) == 0:
        raise UsageError(f"--jobs takes a number of processes from 1 on, not '{word}'")
    return int(word)


def _work(pool: Pool, report: Report) -> None:
    """After a signal, tidy up and then die of it, so that a shell stops its script too."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: received.append(number))
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # A dead worker must not kill us.
    try:
        while report.unfinished and not received:
            report.add(pool.collect(_PATIENCE))
    finally:
        pool.close()
    report.finish()
    if received:
        signal.signal(received[0], signal.SIG_DFL)
        signal.raise_signal(received[0])
