from zlib import crc32

RUNTIMES = ["opencl", "vulkan", "dawn"]


def pytest_generate_tests(metafunc):
    """A test that takes `some_runtime` has one of the three, or in a long run each."""
    if "some_runtime" in metafunc.fixturenames:
        own = RUNTIMES[crc32(metafunc.function.__name__.encode()) % 3]
        metafunc.parametrize("some_runtime", RUNTIMES if metafunc.config.option.long else [own])
