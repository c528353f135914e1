"""How a call of the library shares its process: one at a time, and leaving no garbage."""

from __future__ import annotations

import _thread  # `threading` takes longer to import than a small translation.
import gc
import os

from spirula.errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

# The work holds the interpreter's lock throughout, so threads lose nothing by waiting here.
# A call also holds this for each import, since a module that is being imported is locked.
lock = _thread.RLock()
if hasattr(os, "register_at_fork"):
    # A child forked while another thread holds it would wait for ever, with its collector off.
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
    )


def run_locked(work: Callable[[], T]) -> T:
    """Run `work` with the collector off, and then free the IR that it made.

    The work frees nothing until its end, so collecting meanwhile would only rescan. The IR is
    cyclic, and since no collection has run, all of it is still in the youngest generation.
    """
    with lock:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return work()
        except Error as error:
            # Its traceback would keep the IR alive, so a copy is raised.
            kind, diagnostics = type(error), error.diagnostics
        finally:
            gc.collect(0)
            if was_collecting:
                gc.enable()
    raise kind(*diagnostics)
