"""Time `spirula.Program` beside a hand-written wgpu host on lavapipe, and pyopencl on PoCL.

python bench/launches.py [--runs N] [--launches N]

All times are CPU time, of every thread and child. The hosts take turns, and the least time counts.
"""

import argparse
import functools
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import numpy as np
from tables import print_table

SOURCE = Path(__file__).resolve().parents[1] / "examples" / "saxpy.cl"
SIZE = 1024
WGSL = """
struct Arguments { a: f32 }
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage> x: array<f32>;
@group(0) @binding(2) var<uniform> arguments: Arguments;
@compute @workgroup_size(128) fn saxpy(@builtin(global_invocation_id) id: vec3u) {
    y[id.x] += arguments.a * x[id.x];
}"""


class Spirula:
    """Each host can launch on NumPy's arrays, or on arrays that stay on the device."""

    def __init__(self, y, x):
        import spirula

        self.program = spirula.Program(SOURCE)
        self.y, self.x = spirula.to_device(y), spirula.to_device(x)

    def launch(self, a):
        self.program["saxpy"](self.y, self.x, a, global_size=SIZE)

    def round_trip(self, y, x, a):
        self.program["saxpy"](y, x, a, global_size=SIZE)

    def result(self):
        return self.y.numpy()


class ByHand:
    """It makes all that it can once, and checks nothing."""

    def __init__(self, y, x):
        import wgpu

        device = self.device = wgpu.gpu.request_adapter_sync().request_device_sync()
        stage = {"module": device.create_shader_module(code=WGSL), "entry_point": "saxpy"}
        self.pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
        usage = "STORAGE|UNIFORM|COPY_SRC|COPY_DST"
        buffers = [device.create_buffer_with_data(data=each, usage=usage) for each in (y, x, x[:4])]
        self.y, self.x, self.a = buffers
        entries = [{"binding": at, "resource": {"buffer": each}} for at, each in enumerate(buffers)]
        layout = self.pipeline.get_bind_group_layout(0)
        self.group = device.create_bind_group(layout=layout, entries=entries)

    def launch(self, a):
        self.device.queue.write_buffer(self.a, 0, np.float32([a]))
        encoder = self.device.create_command_encoder()
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(self.pipeline)
        commands.set_bind_group(0, self.group)
        commands.dispatch_workgroups(SIZE // 128)
        commands.end()
        self.device.queue.submit([encoder.finish()])

    def round_trip(self, y, x, a):
        self.device.queue.write_buffer(self.y, 0, y)
        self.device.queue.write_buffer(self.x, 0, x)
        self.launch(a)
        y[:] = self.result()

    def result(self):
        return np.frombuffer(self.device.queue.read_buffer(self.y), np.float32)


class PyOpenCL:
    def __init__(self, y, x):
        import pyopencl as cl

        self.cl = cl
        context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
        self.queue = cl.CommandQueue(context)
        self.kernel = cl.Program(context, SOURCE.read_text()).build().saxpy
        self.y, self.x = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=a) for a in (y, x)]

    def launch(self, a):
        self.kernel(self.queue, (SIZE,), None, self.y, self.x, np.float32(a))

    def round_trip(self, y, x, a):
        self.cl.enqueue_copy(self.queue, self.y, y)
        self.cl.enqueue_copy(self.queue, self.x, x)
        self.launch(a)
        y[:] = self.result()

    def result(self):
        y = np.empty(SIZE, np.float32)
        self.cl.enqueue_copy(self.queue, y, self.y)
        return y


HOSTS = {"spirula": Spirula, "wgpu by hand": ByHand, "pyopencl": PyOpenCL}


def arrays():
    return np.zeros(SIZE, np.float32), np.ones(SIZE, np.float32)


@functools.cache
def started(name):
    y, x = arrays()
    host = HOSTS[name](y, x)
    host.round_trip(y, x, 2.0)
    assert (y == 2).all()
    return host


def on_device(host, count):
    for at in range(count):
        host.launch(at % 2 * 2.0 - 1)
    assert len(set(host.result())) == 1


def round_trips(host, count):
    y, x = arrays()
    for at in range(count):
        host.round_trip(y, x, at % 2 * 2.0)
    assert (y == count // 2 * 2).all()


def first_milliseconds(name):
    """In a new process, whose drivers have no cache."""
    from referees import opencl

    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, __file__, "--first", name]
    subprocess.run(command, env=os.environ | opencl.environment(), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e3 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def repeat(name, work, count):
    """Runs in the host's own process. Gives the µs of a launch, and the KiB that memory grew by."""
    host = started(name)
    memory, start = resident_kib(), time.process_time()
    globals()[work](host, count)
    return 1e6 * (time.process_time() - start) / count, resident_kib() - memory


def resident_kib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--launches", type=int, default=10_000, help="for the test of memory")
    parser.add_argument("--first", choices=HOSTS, help="only get a first result from this host")
    options = parser.parse_args()
    if options.first:
        started(options.first)
        return
    from hosts import program_host
    from referees import opencl
    from referees.worker import Worker

    os.environ.update(program_host.script_environment() | opencl.environment())
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
    workers = {name: Worker("launches") for name in HOSTS}

    def measured(name, work, count):
        return workers[name].call("repeat", name, work, count)

    measures = {
        "Source to first result, whole process (ms)": first_milliseconds,
        "A launch on the device's arrays (µs)": lambda name: measured(name, "on_device", 256)[0],
        "A launch on NumPy's arrays (µs)": lambda name: measured(name, "round_trips", 64)[0],
    }
    rows = []
    for title, measure in measures.items():
        runs = options.runs * (1 if measure is first_milliseconds else 8)
        least = np.min([[measure(name) for name in HOSTS] for _ in range(runs)], axis=0)
        rows.append([title, *(f"{each:.0f}" for each in least), f"{least[0] / least[1]:.2f}"])
    print_table(["", *HOSTS, "spirula over by hand"], rows, 1)
    for work in ("on_device", "round_trips"):
        # In the first, the allocators' pools still fill.
        first, second = [measured("spirula", work, options.launches)[1] for _ in range(2)]
        print(f"Twice {options.launches} launches, {work}: memory grew by {first} and {second} KiB")


if __name__ == "__main__":
    main()
