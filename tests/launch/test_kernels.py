"""The realistic kernels run from their source files, and give PoCL's results."""

import pytest

from hosts import program_host
from kernels import KERNELS
from referees import CHECKOUT
from referees.launch import compare

pytestmark = pytest.mark.executes


def arguments(name):
    kernel = KERNELS[name]
    path = CHECKOUT / "tests" / "data" / "kernels" / f"{name}.cl"
    return path, kernel.launch, {"std": "CLC++1.0"} if "++" in kernel.standard else {}


@pytest.mark.parametrize("name", KERNELS)
def test_python(name):
    path, launch, options = arguments(name)
    compare(program_host.run(path, launch, **options), KERNELS[name].expected, launch.tolerance)


@pytest.mark.parametrize("name", KERNELS)
def test_javascript(page, name):
    path, launch, options = arguments(name)
    compare(page.run(path, launch, **options), KERNELS[name].expected, launch.tolerance)
