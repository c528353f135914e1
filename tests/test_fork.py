"""A process forks while another of its threads makes its first call, and so imports."""

import subprocess
import sys

import pytest

import spirula
from snippets import kernel

pytestmark = pytest.mark.slow  # These start processes.

# Whenever the thread is inside an import, it asks for a fork, and gives that a moment to happen.
# Each child makes the same call.
PROGRAM = """
import os, signal, sys, threading
import spirula

source, module = sys.argv[1], sys.stdin.buffer.read()
asked, served, statuses = threading.Event(), threading.Event(), []

def call():
    {call}

def pause(event, arguments):
    is_import = event == "exec" or (event == "import" and arguments[1])
    if is_import and threading.current_thread() is thread and not asked.is_set():
        served.clear()
        asked.set()
        served.wait(0.2)

thread = threading.Thread(target=call, daemon=True)
sys.addaudithook(pause)
thread.start()
while (thread.is_alive() or asked.is_set()) and not any(statuses):
    if asked.wait(0.01):
        if os.fork() == 0:
            signal.alarm(60)
            call()
            os._exit(0)
        asked.clear()
        served.set()
        statuses.append(os.wait()[1])
print(set(statuses))
"""


@pytest.mark.parametrize(
    "call",
    [
        "spirula.translate(source, 'vulkan', local_size=[8]).text",
        "spirula.check(module)",
        "spirula.repair(module)._repr_html_()",
        "spirula.view(module, format='dot')",
    ],
)
def test_the_child_can_make_the_same_call(call):
    source = kernel("store i32 1, ptr addrspace(1) %data")
    line = [sys.executable, "-c", PROGRAM.format(call=call), source]
    done = subprocess.run(
        line, input=spirula.translate(source).data, capture_output=True, timeout=300
    )
    assert done.stdout == b"{0}\n", done.stderr.decode()
