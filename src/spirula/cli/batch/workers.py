"""Processes that translate files. They read and write for themselves, and report in few words.

A `ProcessPoolExecutor` would not do: it gives up on all work when one process dies, and cannot
stop a process that is busy.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
from multiprocessing.connection import wait

from spirula.cli.batch.plan import Job
from spirula.cli.batch.record import Record
from spirula.cli.files import (
    STOP_SIGNALS,
    new_token,
    read_input,
    remove_temporary,
    write_outputs,
)
from spirula.cli.messages import diagnose
from spirula.errors import Diagnostic
from spirula.input import formats
from spirula.options import make_options
from spirula.result import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from typing import Any

TRANSLATED = "translated"
SKIPPED = "skipped"
FAILED = "failed"
# One of those three, and the diagnostics.
Outcome = tuple[str, list[Diagnostic]]

# Jobs go out in runs, so that the parent seldom wakes.
_LONGEST_RUN = 32
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


class Task:
    """What is done to each file."""

    def __init__(
        self, target: str, settings: dict[str, Any], record: Record, explain: bool, update: bool
    ) -> None:
        self.target = target
        self.settings = settings
        self.record = record
        self.explain = explain
        self.update = update

    def do(self, job: Job, fingerprint: bytes, token: str) -> Outcome:
        path, output = job
        try:
            name, data = read_input(path)
            source = data + self._dependencies(name, data)
            if self.update and self.record.is_up_to_date(output, source, fingerprint):
                return SKIPPED, []
            result = Request(name, data, self.target, self.settings).result(with_text=False)
            # The record comes first, so that it has every output of a run that is stopped.
            self.record.add(output, source, result.data, fingerprint)
            os.makedirs(os.path.dirname(output), exist_ok=True)
            write_outputs([(output, result.data)], token)
        except Exception as error:
            return FAILED, diagnose(error, path)
        return TRANSLATED, [*result.warnings, *(result.notes if self.explain else ())]

    def _dependencies(self, name: str, data: bytes) -> bytes:
        """What else an output is made from: for a source, its headers and its compiler."""
        if formats.recognize(name, data)[1] != formats.OTHER:
            return b""
        from spirula.frontend.compiler import preprocessed

        return preprocessed(name, data, self.target, make_options(**self.settings))


def _serve(connection: Connection, parents_end: Connection, task: Task, token: str) -> None:
    """A worker's life. It ends when the parent goes away."""
    parents_end.close()
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN if number == signal.SIGINT else signal.SIG_DFL)
    gc.freeze()  # A collection would copy every page that is shared with the parent.
    try:
        while True:
            connection.send([task.do(job, known, token) for job, known in connection.recv()])
    except (EOFError, OSError):
        os._exit(0)


class _Worker:
    def __init__(self, task: Task) -> None:
        self.token = new_token()
        self.run = range(0)
        self.connection, workers_end = _CONTEXT.Pipe()
        arguments = (workers_end, self.connection, task, self.token)
        self.process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        workers_end.close()


class Pool:
    """A worker that dies is replaced, and its run is done again file by file, to find the cause."""

    def __init__(self, jobs: list[Job], fingerprints: list[bytes], task: Task, size: int) -> None:
        self._jobs = jobs
        self._fingerprints = fingerprints
        self._task = task
        self._size = size
        self._workers: dict[Connection, _Worker] = {}
        self._next = 0
        self._suspects: list[int] = []

    def collect(self, seconds: float) -> dict[int, Outcome]:
        """The outcomes that arrive within `seconds`, by the job's number."""
        while len(self._workers) < self._size and self._has_work():
            worker = _Worker(self._task)
            self._workers[worker.connection] = worker
            self._assign(worker)
        outcomes: dict[int, Outcome] = {}
        ready = wait(list(self._workers), seconds)
        for worker in [each for each in self._workers.values() if each.connection in ready]:
            try:
                outcomes.update(zip(worker.run, worker.connection.recv(), strict=True))
            except (EOFError, OSError):
                self._dismiss(worker)
                if len(worker.run) == 1:
                    outcomes[worker.run[0]] = self._death(worker)
                else:
                    self._suspects += reversed(worker.run)
            else:
                self._assign(worker)
        return outcomes

    def close(self) -> None:
        for worker in list(self._workers.values()):
            self._dismiss(worker)

    def _has_work(self) -> bool:
        return bool(self._suspects) or self._next < len(self._jobs)

    def _assign(self, worker: _Worker) -> None:
        if not self._has_work():
            worker.run = range(0)
            self._dismiss(worker)
            return
        if self._suspects:
            start, length = self._suspects.pop(), 1
        else:
            # Runs shrink towards the end, so that all workers finish together.
            share = (len(self._jobs) - self._next) // (4 * self._size)
            start, length = self._next, max(1, min(_LONGEST_RUN, share))
            self._next += length
        worker.run = range(start, start + length)
        try:
            worker.connection.send([(self._jobs[n], self._fingerprints[n]) for n in worker.run])
        except OSError:
            pass  # It has died, which the next `collect` finds.

    def _dismiss(self, worker: _Worker) -> None:
        del self._workers[worker.connection]
        worker.process.kill()
        worker.process.join()
        worker.connection.close()
        for number in worker.run:
            remove_temporary(self._jobs[number][1], worker.token)

    def _death(self, worker: _Worker) -> Outcome:
        code = worker.process.exitcode
        cause = f"signal {-code}" if code < 0 else f"exit status {code}"
        message = f"the process that was translating this file died, with {cause}"
        help = "if memory ran out, give a lower -j; otherwise please report it with the file"
        return FAILED, [Diagnostic("error", message, help, self._jobs[worker.run[0]][0])]
