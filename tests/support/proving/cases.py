"""Small inputs for each route whose control flow is proved, each with a judge of its output.

A judge owes nothing to the proof: it has referees validate the output and run it.
"""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import spirula
from generators import barrier_graphs, damage, graphs, shaders
from hosts import kernel_host
from referees import blocks, graphs_on_drivers, tools, vulkan, webgpu
from referees.launch import Buffer, Launch, Value, on_words
from referees.outcomes import Failure, Wrong

LANES = graphs.LANES
# Items come to the barriers in different iterations, which takes a barrier loop.
OVERTAKING = """__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void main_kernel(global uint *data) {
    local uint ring[8];
    uint lane = get_local_id(0), own = data[lane];
    local uint *next = &ring[(lane + 1) % 8];
    for (uint turn = 0, met = 0; met < 4; turn++) {
        own = own * 77 + turn;
        if ((own >> 8) % 3 == 0) {
            ring[lane] = own;
            barrier(CLK_LOCAL_MEM_FENCE);
            own += *next >> 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            met++;
        }
    }
    data[lane] = own;
}"""


@dataclass
class Case:
    name: str
    run: Callable  # Gives a `Result`.
    judge: Callable  # Takes it, and raises a `Failure` if it is wrong or invalid.


def all_cases():
    return [*_graphs(), *_barriers(), *_shaders()]


def _expect(words, expected):
    if list(words) != expected:
        raise Wrong("it computes something else")


def _kernel_cases(name, text, launch, expected):
    def judge(runtime, result):
        if runtime == "vulkan":
            tools.spirv_val(result.data, "vulkan1.1")
        _expect(kernel_host.execute(result, launch, runtime)[0].tolist(), expected)

    for target, runtime in (("wgsl", "dawn"), ("vulkan", "vulkan")):
        run = partial(spirula.translate, text, to=target)
        yield Case(f"{name} to {target}", run, partial(judge, runtime))


def _graphs():
    def judge_kernel(programs, result, text=None):
        tools.spirv_val_opencl(result.data)
        if text is not None:
            blocks.judge(text, result.data, fewest=False)  # A needless block is not wrong.
        elif any(function.escapes() for function in blocks.read_spirv(result.data).values()):
            raise Wrong("a loop is not closed")
        _expect(graphs_on_drivers.run_on_lli(result.data, programs), graphs.results(programs))

    for seed in range(24):
        programs = [graphs.generate(seed, irreducible=seed % 3 == 0, closed=seed % 2 == 0)]
        text, name = graphs.module(programs), f"graph {seed}"
        launch = on_words(graphs.inputs(programs), "main_kernel", LANES)
        yield from _kernel_cases(name, text, launch, graphs.results(programs))
        run = partial(spirula.translate, text, to="opencl")
        yield Case(f"{name} to opencl", run, partial(judge_kernel, programs, text=text))
        close = partial(spirula.repair, run().data, lcssa=True)
        yield Case(f"{name} closed", close, partial(judge_kernel, programs))


def _barriers():
    for seed in range(4):
        program = barrier_graphs.generate(seed, size=8)
        text = tools.clang(22, barrier_graphs.source([program]), ["-O0", "-cl-std=CL1.2"])
        given = [Buffer(np.array(program.inputs, "u4")), Value(np.uint32(barrier_graphs.SEED))]
        launch = Launch(program.name, (LANES,), (LANES,), given)
        yield from _kernel_cases(f"barriers {seed}", text, launch, program.results)
    words = [0x9E3779B1 * lane & graphs.MASK for lane in range(LANES)]
    for level in ("-O0", "-O2"):
        text = tools.clang(22, OVERTAKING, [level, "-cl-std=CL1.2"])
        launch = on_words(words, "main_kernel", LANES)
        yield from _kernel_cases(f"overtaking {level}", text, launch, _overtake(words))


def _overtake(words):
    words, turns = list(words), [0] * LANES
    for _ in range(4):
        for lane in range(LANES):
            has_arrived = False
            while not has_arrived:
                words[lane] = (words[lane] * 77 + turns[lane]) & graphs.MASK
                turns[lane] += 1
                has_arrived = (words[lane] >> 8) % 3 == 0
        passed = zip(words, words[1:] + words[:1], strict=True)
        words = [(own + (other >> 1)) & graphs.MASK for own, other in passed]
    return words


def _shaders():
    def judge_text(program, result):
        webgpu.validate(result.text)
        _expect(webgpu.run_words("dawn", result.text, program.words), program.expected)

    def judge_repair(program, result):
        tools.spirv_val(result.data)
        words = None
        with contextlib.suppress(Failure):
            words = vulkan.run_words(result.data, program.words)
        if words != program.expected:  # lavapipe refuses or misruns some valid shapes.
            source = spirula.translate(result.data, to="wgsl").text
            words = webgpu.run_words_on_swiftshader("dawn", source, program.words)
        _expect(words, program.expected)

    for seed in range(24):
        program = shaders.generate(seed, size=5)
        run = partial(spirula.translate, tools.spirv_as(program.assembly), to="wgsl")
        yield Case(f"shader {seed} to wgsl", run, partial(judge_text, program))
        kinds = [damage.shared] if seed % 4 == 0 else damage.HARMLESS
        damaged = tools.spirv_as(damage.damage(program.assembly, seed, kinds)[0])
        run = partial(spirula.repair, damaged, lcssa=seed % 2 == 1)
        yield Case(f"shader {seed} repaired", run, partial(judge_repair, program))
