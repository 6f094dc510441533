"""Shapley effects, against their definition written out as a loop."""

from itertools import pairwise, permutations

import numpy as np
import pytest

from goodsim.models.classifiers import shapley
from goodsim.models.classifiers.shapley import background_rows, shapley_effects
from goodsim.solvers.arrays import BLOCK_CELLS


def single_columns(count):
    return [slice(at, at + 1) for at in range(count)]


def curved_score(n_columns, ignored=()):
    """Two outputs in which all columns interact, and NaN counts as 0.5."""
    weights = np.random.RandomState(0).randn(n_columns, 6) / np.sqrt(n_columns)
    weights[list(ignored)] = 0
    mixing = np.random.RandomState(1).randn(6, 2)
    return lambda rows: np.tanh(np.nan_to_num(rows, nan=0.5) @ weights) @ mixing


def by_definition(score, row, background, blocks):
    effects, orders = np.zeros((len(blocks), 2)), list(permutations(range(len(blocks))))
    for order in orders:
        mixed = background.copy()
        for column in order:
            before = score(mixed).mean(axis=0)
            mixed[:, blocks[column]] = row[blocks[column]]
            effects[column] += score(mixed).mean(axis=0) - before
    return effects / len(orders)


def test_few_columns_get_the_exact_values_with_a_category_and_gaps():
    random = np.random.RandomState(0)
    table = np.column_stack([random.randn(12, 4), np.eye(3)[random.randint(3, size=12)]])
    table[[0, 5, 6], 1] = np.nan
    blocks = [slice(*ends) for ends in pairwise([0, 1, 2, 3, 4, 7])]
    rows, background, score = table[:4], table[3:], curved_score(7)  # one row is in both
    effects, baseline = shapley_effects(score, rows, background, blocks)
    expected = [by_definition(score, row, background, blocks) for row in rows]
    np.testing.assert_allclose(effects, expected, atol=1e-12)
    np.testing.assert_allclose(baseline, score(background).mean(axis=0))


def test_sampled_effects_are_near_the_exact_ones(monkeypatch):
    table, score = np.random.RandomState(0).randn(35, 12), curved_score(12)
    sampled, _ = shapley_effects(score, table[:3], table[3:], single_columns(12))
    monkeypatch.setattr(shapley, "EXACT_COLUMNS", 12)
    exact, _ = shapley_effects(score, table[:3], table[3:], single_columns(12))
    assert 0 < np.abs(sampled - exact).max() < 0.03 * np.abs(exact).max()


@pytest.mark.parametrize("n_columns", [2, 8, 9, 70])
def test_effects_add_up_ignore_what_the_score_does_and_do_not_depend_on_other_rows(n_columns):
    table = np.random.RandomState(0).randn(15, n_columns)
    rows, background, blocks = table[:5], table[5:], single_columns(n_columns)
    score = curved_score(n_columns, ignored=[1])
    effects, baseline = shapley_effects(score, rows, background, blocks)
    np.testing.assert_allclose(effects.sum(axis=1) + baseline, score(rows), atol=1e-11)
    assert not effects[:, 1].any()
    assert effects[:, 0].all()
    alone, _ = shapley_effects(score, rows[3:4], background, blocks)
    np.testing.assert_array_equal(alone[0], effects[3])


def test_a_wide_table_is_scored_in_few_and_small_batches():
    table, shapes = np.random.RandomState(0).randn(40, 2000), []

    def total(rows):
        shapes.append(rows.shape)
        return rows.sum(axis=1, keepdims=True)

    background = background_rows(table)
    effects, _ = shapley_effects(total, table[:1], background, single_columns(2000))
    np.testing.assert_allclose(effects[0, :, 0], table[0] - background.mean(axis=0), atol=1e-9)
    assert sum(n_rows for n_rows, _ in shapes) < 17_000
    assert max(n_rows * width for n_rows, width in shapes) <= BLOCK_CELLS


@pytest.mark.parametrize("n_rows", [5, 300, 3000])
def test_the_background_is_some_of_the_rows_whatever_their_order(n_rows):
    random = np.random.RandomState(0)
    rows = np.column_stack([random.randn(n_rows, 2).round(), np.full(n_rows, np.nan)])
    rows[::7, 0] = np.nan
    background = background_rows(rows)
    assert len(background) == min(n_rows, 32)
    assert {row.tobytes() for row in background} <= {row.tobytes() for row in rows}
    np.testing.assert_array_equal(background, background_rows(random.permutation(rows)))


def test_the_background_has_the_shares_and_the_means_of_all_rows():
    random = np.random.RandomState(0)
    rows = np.column_stack([random.rand(800, 3) * [1, 1e6, 1e-6], random.rand(800) < 0.25])
    errors = (background_rows(rows).mean(axis=0) - rows.mean(axis=0)) / rows.std(axis=0)
    assert np.abs(errors).max() < 0.06  # a random sample's standard error is 0.18
