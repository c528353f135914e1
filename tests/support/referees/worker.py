"""Run a driver in a child process, since drivers abort, exit or spin for ever.

    worker = Worker("referees.opencl_driver", {"OCL_ICD_VENDORS": ...})
    results = worker.call("run", module, launches)

The child imports the named module and calls its `start()`, if it has one. Each `call` then runs a
function of that module on pickled arguments. The function raises `Rejected` when the driver
refuses a module. After a crash or a time-out, the next call starts a new child.
"""

import atexit
import importlib
import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import traceback

from referees import CHECKOUT
from referees.outcomes import Crashed, Failure, TimedOut

START_DEADLINE = 300


class Broken(Exception):
    """The referee did not start, or its own code failed. That is no verdict on a module."""


class Worker:
    def __init__(self, module, environment=None):
        self.module = module
        self.environment = {name: str(value) for name, value in (environment or {}).items()}
        self.process = None
        self.log = None
        atexit.register(self.stop)

    def call(self, function, *arguments, timeout=300, **keywords):
        """Return the function's result, or raise `Rejected`, `Crashed` or `TimedOut`."""
        if self.process is None:
            self._start()
        self.log.truncate(0)
        pickle.dump((function, arguments, keywords), self.process.stdin)
        self.process.stdin.flush()
        return self._receive(timeout)

    def output(self):
        """Return what the driver has printed since the last call began."""
        self.log.seek(0)
        return self.log.read().decode(errors="replace")

    def stop(self):
        """End the child and whatever it started, and return its exit status."""
        if self.process is None:
            return None
        process, self.process = self.process, None
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        self.log.close()
        return process.returncode

    def _start(self):
        folders = [str(CHECKOUT / "tests"), str(CHECKOUT / "tests" / "support")]  # As pytest's.
        path = os.pathsep.join(filter(None, [*folders, os.getenv("PYTHONPATH")]))
        self.log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 (closed by `stop`)
        self.process = subprocess.Popen(
            [sys.executable, "-c", "from referees.worker import serve; serve()", self.module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env={**os.environ, **self.environment, "PYTHONPATH": path},
            start_new_session=True,
        )
        try:
            self._receive(START_DEADLINE)
        except Failure as failure:
            raise Broken(f"{self.module} did not start: {failure}") from None

    def _receive(self, timeout):
        try:
            ready, _, _ = select.select([self.process.stdout], [], [], timeout)
        except BaseException:
            self.stop()  # Its late answer would be taken for the next call's.
            raise
        if not ready:
            self.stop()
            raise TimedOut(f"{self.module} gave no answer in {timeout} s")
        try:
            error, result = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            said = self.output()[-4000:]
            raise Crashed(f"{self.module} ended with status {self.stop()}\n{said}") from None
        if error is not None:
            raise error
        return result


def serve():
    """The child's side: answer calls until the parent closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Drivers print.

    def answer(error, result):
        answers.write(pickle.dumps((error, result)))
        answers.flush()

    module = importlib.import_module(sys.argv[1])
    if hasattr(module, "start"):
        module.start()
    answer(None, None)
    while sys.stdin.buffer.peek(1):
        function, arguments, keywords = pickle.load(sys.stdin.buffer)
        try:
            answer(None, getattr(module, function)(*arguments, **keywords))
        except Failure as failure:
            answer(failure, None)
        except Exception:
            answer(Broken(traceback.format_exc()), None)
