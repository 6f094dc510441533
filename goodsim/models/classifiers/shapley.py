"""Each column's effect on a score, as interventional Shapley values.

Start from a background row, and give its columns the explained row's values, one at a time. A
column's effect is the change in score at its turn, averaged over the orders of the columns and over
the background rows. The changes along any one order add up to the whole difference in score, so the
effects add up to the score less the background's mean even when only some orders are tried.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from scipy.special import comb

from goodsim.models.columns.table_input import TableClassifier
from goodsim.progress import long_call
from goodsim.solvers.arrays import BLOCK_CELLS, Bools, Floats, Ints, row_blocks

RowMap = Callable[[Floats], Floats]

MOST_BACKGROUND_ROWS = 32
FEWEST_BACKGROUND_ROWS = 4
# Work grows with the square of a table's width, so a wide one gets fewer background rows.
BACKGROUND_CELLS = 8192
CANDIDATE_ROWS = 1000
# Up to this many columns, every subset is scored. Beyond, so many are, or fewer if that is slow.
EXACT_COLUMNS = 8
SAMPLED_SUBSETS, FEWER_SUBSETS = 256, 48
# Equal rows can score differently by this share, with their place in a matrix product.
ROUNDING = 1e-13


def background_rows(rows: Floats) -> Floats:
    """Choose up to 32 of the rows to stand for them all, whatever order they come in.

    Each next row is the one that brings the chosen rows' distribution nearest to that of all, by
    the energy distance. That is closer than a random sample of the same size.
    """
    count = BACKGROUND_CELLS // rows.shape[1]
    count = min(MOST_BACKGROUND_ROWS, max(FEWEST_BACKGROUND_ROWS, count))
    table = pd.DataFrame(rows, copy=False)
    order = np.argsort(pd.util.hash_pandas_object(table, index=False).to_numpy())
    if len(rows) <= count:
        return rows[order]
    candidates = order[np.linspace(0, len(rows) - 1, min(len(rows), CANDIDATE_ROWS)).astype(int)]
    # Ranks make every column count alike, whatever its unit and its outliers.
    ranks = table.iloc[candidates].rank()
    ranks = (ranks - 0.5) / ranks.count()
    distances = squareform(pdist(ranks.fillna(0.5).to_numpy()))
    to_all, to_chosen = distances.mean(axis=1), np.zeros(len(candidates))
    chosen: list[int] = []
    for size in range(1, count + 1):
        costs = to_all - to_chosen / size
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        to_chosen += distances[chosen[-1]]
    return rows[candidates[chosen]]


def explanation(
    model: TableClassifier, X: Any, rows: Floats, embed: RowMap, background: Floats, is_costly: bool
) -> pd.DataFrame:
    """The table that `explain` gives for the X of these encoded rows, scored after `embed`."""

    def score(mixed: Floats) -> Floats:
        return model._scores(embed(mixed)).reshape(len(mixed), -1)

    with long_call("Explaining") as report:
        count = FEWER_SUBSETS if is_costly else SAMPLED_SUBSETS
        effects, baselines = shapley_effects(score, rows, background, model._blocks, report, count)
    predicted = score(rows).argmax(axis=1)
    explained = model._shaped_like(X, effects[np.arange(len(rows)), :, predicted])
    by_class = dict(zip(model.classes_.tolist(), baselines.tolist(), strict=False))
    explained.attrs["baseline"] = float(baselines[0]) if len(baselines) == 1 else by_class
    return explained


def shapley_effects(
    score: RowMap,
    rows: Floats,
    background: Floats,
    blocks: Sequence[slice],
    report: Callable[[float], object] = lambda share: None,
    n_subsets: int = SAMPLED_SUBSETS,
) -> tuple[Floats, Floats]:
    """Give the effects, over rows × blocks × outputs, and the baseline of each output.

    `score` maps rows to an array of rows × outputs. `blocks` divide the rows' columns into those
    that change together, such as a category's indicators. A row's effects add up to its score less
    the baseline, which is the background's mean score. They are exact up to EXACT_COLUMNS blocks.
    """
    block_of = np.empty(background.shape[1], dtype=np.intp)
    for position, block in enumerate(blocks):
        block_of[block] = position
    baseline = score(background).mean(axis=0)
    effects = np.zeros((len(rows), len(blocks), len(baseline)))
    for done, (row, row_effects) in enumerate(zip(rows, effects, strict=True)):
        report(done / len(rows))
        pairs = [
            _RowPair(row, other, block_of, seed, n_subsets) for seed, other in enumerate(background)
        ]
        mixtures = (part for pair in pairs for part in pair.mixtures())
        scores = np.concatenate([score(batch) for batch in _in_batches(mixtures)])
        ends = np.cumsum([pair.subsets.count for pair in pairs])
        for pair, pair_scores in zip(pairs, np.split(scores, ends[:-1]), strict=True):
            row_effects[pair.differing] += pair.subsets.effects(pair_scores) / len(pairs)
        row_effects[np.abs(row_effects) < ROUNDING * np.abs(scores).max(axis=0)] = 0.0
    return effects, baseline


class _AllSubsets:
    """Every subset of a few columns, with Shapley's weights."""

    def __init__(self, n_columns: int) -> None:
        self.count = 2**n_columns
        self._members = (np.arange(self.count)[:, None] >> np.arange(n_columns)) % 2 == 1
        # A subset's score counts for each of its members, and against each other column.
        n_others = self._members.sum(axis=1, keepdims=True) - self._members
        signs = np.where(self._members, 1.0, -1.0)
        self._weights = signs / (n_columns * comb(n_columns - 1, n_others))

    def members(self, subsets: slice) -> Bools:
        return self._members[subsets]

    def effects(self, scores: Floats) -> Floats:
        return self._weights.T @ (scores - scores[0])


_all_subsets = cache(_AllSubsets)


class _SampledOrders:
    """The subsets met along some random orders of the columns, and along their reverses.

    An order and its reverse are exact together if no more than two columns interact at a time.
    """

    def __init__(self, n_columns: int, seed: int, n_subsets: int) -> None:
        self._length = n_columns + 1
        n_orders = max(1, n_subsets // (2 * self._length))
        turns = np.random.RandomState(seed).rand(n_orders, n_columns).argsort(axis=1)
        self._turns = np.vstack([turns, n_columns - 1 - turns])  # over orders × columns
        self.count = len(self._turns) * self._length

    def members(self, subsets: slice) -> Bools:
        orders, sizes = np.divmod(np.arange(subsets.start, subsets.stop), self._length)
        return self._turns[orders] < sizes[:, None]

    def effects(self, scores: Floats) -> Floats:
        changes = np.diff(scores.reshape(len(self._turns), self._length, -1), axis=1)
        return np.take_along_axis(changes, self._turns[:, :, None], axis=1).mean(axis=0)


class _RowPair:
    """The explained row and one background row. Where they agree, a block has no effect."""

    def __init__(
        self, row: Floats, other: Floats, block_of: Ints, seed: int, n_subsets: int
    ) -> None:
        self._row, self._other = row, other
        self._cells = np.flatnonzero((row != other) & ~(np.isnan(row) & np.isnan(other)))
        self.differing, self._owners = np.unique(block_of[self._cells], return_inverse=True)
        self.subsets: _AllSubsets | _SampledOrders
        if (count := len(self.differing)) <= EXACT_COLUMNS:
            self.subsets = _all_subsets(count)
        else:
            self.subsets = _SampledOrders(count, seed, n_subsets)

    def mixtures(self) -> Iterator[Floats]:
        """For each subset, the background row with the explained row's values in those blocks."""
        for subsets in row_blocks(self.subsets.count, len(self._row)):
            is_taken = np.zeros((subsets.stop - subsets.start, len(self._row)), dtype=bool)
            is_taken[:, self._cells] = self.subsets.members(subsets)[:, self._owners]
            yield np.where(is_taken, self._row, self._other)


def _in_batches(parts: Iterable[Floats]) -> Iterator[Floats]:
    """Join small arrays of rows, since each call of a model's score has a fixed cost."""
    waiting: list[Floats] = []
    for part in parts:
        if waiting and part.size + sum(each.size for each in waiting) > BLOCK_CELLS:
            yield np.vstack(waiting)
            waiting = []
        waiting.append(part)
    yield np.vstack(waiting)
