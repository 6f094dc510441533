"""Seeded draws of rows from a row's own class, or from another, without listing the candidates."""

import numpy as np

from goodsim.solvers.arrays import Ints


class PairSampler:
    """Draws a second row for each given row. `codes` numbers two or more classes from 0."""

    def __init__(self, codes: Ints, random: np.random.RandomState) -> None:
        self._random = random
        # With the rows sorted by class, a class is a range, and a draw is a number in a range.
        self._order = np.argsort(codes, kind="stable")
        self._positions = np.argsort(self._order)
        sizes = np.bincount(codes)
        self._starts = (np.cumsum(sizes) - sizes)[codes]
        self._sizes = sizes[codes]

    def rows_not_alone_in_class(self, count: int) -> Ints:
        """`count` rows that are not alone in their class; or none, if every row is."""
        rows = np.flatnonzero(self._sizes > 1)
        return self._random.choice(rows, count) if len(rows) else rows

    def same_class(self, rows: Ints) -> Ints:
        """For each row, another of its class. None of them may be alone in its class."""
        drawn = self._starts[rows] + self._random.randint(self._sizes[rows] - 1)
        return self._order[drawn + (drawn >= self._positions[rows])]

    def other_class(self, rows: Ints) -> Ints:
        """For each row, one of any other class."""
        sizes = self._sizes[rows]
        drawn = self._random.randint(len(self._order) - sizes)
        return self._order[drawn + sizes * (drawn >= self._starts[rows])]
