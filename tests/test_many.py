"""Many calls of the library: on executors, from threads, and one after another."""

import gc
import itertools
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import spirula
from referees import tools
from snippets import kernel, shader

SHADER = "#version 450\nlayout(binding = 0) buffer B {{ uint x; }};\nvoid main() {{ x = {}; }}\n"


def storing(number):
    return kernel(f"store i32 {number}, ptr addrspace(1) %data")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    shaders = [tools.glslang(SHADER.format(number)) for number in range(4)]
    (folder / "s.spv").write_bytes(shaders[0])
    return [*shaders, b"oops", folder / "missing.spv", folder / "s.spv", storing(1), *shaders]


def essence(outcomes):
    return [
        (each.data, each.reflection)
        if isinstance(each, spirula.Result)
        else (type(each), str(each))
        for each in outcomes
    ]


@pytest.fixture(scope="module")
def expected(sources):
    outcomes = []
    for source in sources:
        try:
            outcomes.append(spirula.translate(source, "wgsl"))
        except (spirula.Error, OSError) as error:
            outcomes.append(error)
    assert sum(isinstance(each, Exception) for each in outcomes) == 2
    return essence(outcomes)


def test_outcomes_come_in_order_with_or_without_an_executor(sources, expected):
    assert essence(spirula.translate_many(sources, "wgsl")) == expected
    processes = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    for executor in (ThreadPoolExecutor(3), processes):
        with executor:
            outcomes = spirula.translate_many(sources, "wgsl", executor=executor, window=5)
            assert essence(outcomes) == expected


def test_a_dask_cluster_gives_identical_bytes(sources, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=2,
        processes=True,
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    )
    with cluster, distributed.Client(cluster) as client:
        outcomes = spirula.translate_many(sources, "wgsl", executor=client.get_executor())
        assert essence(outcomes) == expected


def test_endless_sources_are_taken_a_window_ahead():
    numbers = itertools.count()
    with ThreadPoolExecutor(2) as executor:
        outcomes = spirula.translate_many(map(storing, numbers), executor=executor, window=4)
        third = next(itertools.islice(outcomes, 2, None))
        outcomes.close()
    assert third.data == spirula.translate(storing(2)).data
    assert next(numbers) == 2 + 4


def test_options_are_checked_at_once_and_hold_for_every_source():
    for wrong in ({"to": "metal"}, {"features": ["x"]}, {"window": 0}, {"flipy": True}):
        with pytest.raises((ValueError, TypeError)):
            spirula.translate_many([], **wrong)
    with pytest.raises(TypeError, match="not one source"):
        spirula.translate_many(storing(1))
    outcomes = spirula.translate_many([storing(1)] * 2, "wgsl", local_size=iter([8, 2]))
    alone = spirula.translate(storing(1), "wgsl", local_size=(8, 2)).text
    assert [each.text for each in outcomes] == [alone, alone]
    assert alone != spirula.translate(storing(1), "wgsl").text


def test_threads_that_overlap_from_the_first_import(tmp_path):
    """A new process, so that the tables which are built on first use are built in the race."""
    program = f"""
import gc, sys, spirula
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-5)
calls = [({storing(1)!r}, "opencl"), ({storing(2)!r}, "vulkan"), ({shader("OpNop")!r}, "wgsl")] * 6
with ThreadPoolExecutor(6) as pool:
    texts = list(pool.map(lambda call: spirula.translate(*call).text, calls))
assert gc.isenabled()
assert texts == [spirula.translate(*call).text for call in calls]
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_calls_leave_no_memory_behind(switch, long_run):
    def call(number):
        spirula.translate(spirula.translate(storing(number)).data, "wgsl")
        try:
            spirula.translate(storing(number) + "oops")
        except spirula.InvalidInput:
            return
        raise AssertionError("not refused")

    def blocks_after(numbers):
        with ThreadPoolExecutor(2) as pool:
            for number in numbers[::2]:
                list(pool.map(call, [number, number + 1]))
        return sys.getallocatedblocks()

    rounds = 3400 if long_run else 40
    gc.collect()
    switch()
    try:
        warm = blocks_after(range(20))
        # The IR of one round is thousands of blocks.
        assert blocks_after(range(20, 20 + rounds)) - warm < 1000
    finally:
        gc.enable()
