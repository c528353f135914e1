"""Running the command under the system's caps on CPU time and memory."""

import subprocess
import sys

from spirula import options

IS_COMPILED = not options.__file__.endswith(".py")
# The interpreted build is about eight times as slow.
CPU_SECONDS = 1 if IS_COMPILED else 8
MEMORY_MIB = 200


def run(*words, **caps):
    """Return the status and the messages. A cap that is passed gives a status other than 0 or 1."""
    return python("-m", "spirula", *words, **caps)


def python(*words, memory=MEMORY_MIB, seconds=CPU_SECONDS):
    caps = f"ulimit -t {seconds}; ulimit -v {memory << 10}; ulimit -c 0"
    script = f'unset SPIRULA_VERIFY_EACH; {caps}; exec "$@"'  # The caps are not for the verifier.
    command = ["sh", "-c", script, "sh", sys.executable, *map(str, words)]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    return done.returncode, done.stderr.decode(errors="replace")


def translate(folder, data, target):
    return convert(folder, data, "translate", "--to", target)


def convert(folder, data, command, *flags, output="output", **caps):
    """Run a command that writes a file. If it fails, it must leave none."""
    path = folder / "input"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    before = set(folder.iterdir())
    status, said = run(command, path, *flags, "-o", folder / output, **caps)
    assert status == 0 or set(folder.iterdir()) == before, said
    return status, said
