"""Only an operation whose lanes are independent may be split into one for each lane."""

import pytest

from spirula.grammar import opencl_std
from spirula.input.source import Source
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.numbers.odd_vectors import works_lane_by_lane


def splits(name, lanes):
    module = Module(Source("test", b"", False))
    type = module.types.vector(module.types.u32, lanes)
    return works_lane_by_lane(Inst(getattr(opencl_std, name), type, [module.constants.zero(type)]))


@pytest.mark.parametrize("name", ["fmin", "u_abs", "u_abs_diff", "u_mul_hi", "bitselect"])
def test_independent_lanes(name):
    assert splits(name, 5)


@pytest.mark.parametrize("name", ["cross", "normalize", "fast_normalize", "shuffle", "select"])
def test_lanes_that_meet(name):
    assert not splits(name, 5)


def test_one_lane_meets_no_other():
    assert splits("normalize", 1)
