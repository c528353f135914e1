"""Run a command, and print its CPU seconds and its peak memory in KiB.

A child's peak starts at its parent's size, so this parent is a process of its own that imports
nothing: run it with `python -I -S`.
"""

import os
import sys

child = os.fork()
if child == 0:
    os.dup2(2, 1)
    os.execv(sys.argv[1], sys.argv[1:])
_, status, usage = os.wait4(child, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
