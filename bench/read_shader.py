"""Print the CPU seconds and the growth in KiB that Tint or naga needs to read a SPIR-V file.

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

module = Path(sys.argv[1]).read_bytes()
device = webgpu_driver.start()
# The first call makes the Python binding parse C types, which is no part of reading.
device.create_shader_module(code=tools.glslang("#version 450\nvoid main() {}"))
size = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
start = time.process_time()
device.create_shader_module(code=module)
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - size)
