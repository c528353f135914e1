"""Linear algebra, column by column, for matrices of numbers that the target lacks."""

from __future__ import annotations

from spirula.passes.common.formulas import Number, vector_of
from spirula.passes.math import vectors


def _columns(matrix: Number) -> list[Number]:
    return [
        matrix.sibling(matrix.build.extract(matrix.inst, at)) for at in range(matrix.type.count)
    ]


def _matrix_of(columns: list[Number]) -> Number:
    build = columns[0].build
    type = build.types.matrix(columns[0].type, len(columns))
    return Number(build, build.construct(type, [column.inst for column in columns]))


def scale(matrix: Number, factor: Number) -> Number:
    return _matrix_of([vectors.scale(column, factor) for column in _columns(matrix)])


def outer_product(column: Number, row: Number) -> Number:
    return _matrix_of([vectors.scale(column, factor) for factor in row.lanes()])


def transpose(matrix: Number) -> Number:
    cells = [column.lanes() for column in _columns(matrix)]
    return _matrix_of([vector_of([each[at] for each in cells]) for at in range(len(cells[0]))])


def vector_times_matrix(row: Number, matrix: Number) -> Number:
    return vector_of([vectors.sum_of_products(row, column) for column in _columns(matrix)])


def matrix_times_vector(matrix: Number, vector: Number) -> Number:
    pairs = zip(_columns(matrix), vector.lanes(), strict=True)
    total, *terms = [vectors.scale(column, factor) for column, factor in pairs]
    for term in terms:
        total = total + term
    return total


def product(left: Number, right: Number) -> Number:
    return _matrix_of([matrix_times_vector(left, column) for column in _columns(right)])


class _Minors:
    """The determinants of the parts of a square matrix, each of which is computed once."""

    def __init__(self, matrix: Number) -> None:
        self._cells = [column.lanes() for column in _columns(matrix)]
        self._known: dict[tuple[tuple[int, ...], tuple[int, ...]], Number] = {}
        self.all: tuple[int, ...] = tuple(range(len(self._cells)))

    def of(self, columns: tuple[int, ...], rows: tuple[int, ...]) -> Number:
        first = self._cells[columns[0]]
        if len(rows) == 1:
            return first[rows[0]]
        if (columns, rows) not in self._known:
            total = first[rows[0]] * self.of(columns[1:], rows[1:])
            for at in range(1, len(rows)):
                term = first[rows[at]] * self.of(columns[1:], _without(rows, at))
                total = total - term if at % 2 else total + term
            self._known[columns, rows] = total
        return self._known[columns, rows]

    def cofactor(self, column: int, row: int) -> Number:
        minor = self.of(_without(self.all, column), _without(self.all, row))
        return -minor if (column + row) % 2 else minor


def _without(indices: tuple[int, ...], at: int) -> tuple[int, ...]:
    return indices[:at] + indices[at + 1 :]


def determinant(matrix: Number) -> Number:
    minors = _Minors(matrix)
    return minors.of(minors.all, minors.all)


def inverse(matrix: Number) -> Number:
    minors = _Minors(matrix)
    whole = minors.of(minors.all, minors.all)
    columns = [vector_of([minors.cofactor(at, row) for at in minors.all]) for row in minors.all]
    return scale(_matrix_of(columns), whole.like(1) / whole)
