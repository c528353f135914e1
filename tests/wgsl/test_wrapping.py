"""Long statements are broken between the arguments of a call, and nowhere else."""

import pytest

from spirula.wgsl.wrapping import wrapped

LONG = "a" * 60


@pytest.mark.parametrize("head", ["let x = ", "x[i].y += ", "return ", ""])
def test_a_whole_call_is_broken(head):
    broken = f"  {head}f(\n    {LONG}, g(b, c),\n    {LONG},\n  );"
    assert wrapped(f"{head}f({LONG}, g(b, c), {LONG});", "  ") == broken


@pytest.mark.parametrize(
    "statement",
    [
        "x = f(A, A) + g(b, c);",
        "x = A * f(A, b);",
        "x = (A + f(A, b));",
        "x = f(A + g(A, b));",
        "x = f(A, A).y;",
        "x = f(array<u32, 2>(A, A));",
        "break if f(A, A);",
    ],
)
def test_the_rest_stay_whole(statement):
    statement = statement.replace("A", LONG)
    assert wrapped(statement, "  ") == "  " + statement
