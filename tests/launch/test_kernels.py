"""The realistic kernels run from their source files, and give PoCL's results."""

import pytest

from kernels import KERNELS
from referees import CHECKOUT
from referees.launch import compare

pytestmark = pytest.mark.executes


def test_kernels(host, long_run):
    for name, kernel in list(KERNELS.items())[:: 1 if long_run else 8]:
        path = CHECKOUT / "tests" / "data" / "kernels" / f"{name}.cl"
        options = {"std": "CLC++1.0"} if "++" in kernel.standard else {}
        answer = host.run(path, kernel.launch, **options)
        compare(answer, kernel.expected, kernel.launch.tolerance)
