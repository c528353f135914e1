"""Print the CPU seconds and the growth in KiB that Tint or naga needs to read a SPIR-V file.

python bench/read_shader.py FILE...         the least of three times for each, and the mean of those
python bench/read_shader.py --list FILE...  each file, up to the first that it cannot read

Neither has a command that pip or conda installs, so this times `create_shader_module` alone. That
leaves out start-up and writing WGSL, both of which spirula's figures include. Run it in the
environment that `referees.webgpu.environment` gives.
"""

import resource
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from referees import tools, webgpu_driver


def seconds(module, attempt):
    """Dawn keeps a module that it has seen, so each attempt names another generator."""
    code = module[:8] + attempt.to_bytes(4, "little") + module[12:]
    start = time.process_time()
    shader = device.create_shader_module(code=code)
    spent = time.process_time() - start
    del shader
    return spent


def kibibytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


device = webgpu_driver.start()
# The first call makes the Python binding parse C types, which is no part of reading.
device.create_shader_module(code=tools.glslang("#version 450\nvoid main() {}"))
if sys.argv[1] == "--list":
    for path in sys.argv[2:]:
        seconds(Path(path).read_bytes(), 0)
        print(path, flush=True)
else:
    modules = [Path(path).read_bytes() for path in sys.argv[1:]]
    size = kibibytes()
    rounds = [[seconds(module, 0) for module in modules]]
    growth = kibibytes() - size
    rounds += [[seconds(module, attempt) for module in modules] for attempt in (1, 2)]
    print(sum(map(min, zip(*rounds, strict=True))) / len(modules), growth)
