"""Splits and folds keep groups and copies together, and go forward in time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from goodsim import SLLCCV, DataError
from goodsim.models import folds
from goodsim.models.labels import Labels


def labelled(codes, **by_row):
    return Labels(np.asarray(codes), tuple(range(max(codes) + 1)), 1, **by_row)


def every_split(labels, seed):
    rows = np.zeros((len(labels.codes), 1))
    return [
        folds.stratified_split(labels, seed),
        folds.unstratified_split(labels, np.random.RandomState(seed)),
        folds.validation_split(labels, seed),
        *folds.stratified_folds(labels, seed, repeats=2),
        *(
            folds.folds_from_cv(4, rows, labels, None, shuffle=True, random_state=seed)
            if labels.order is None
            else ()
        ),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_groups_and_copies_are_never_parted(seed):
    random = np.random.RandomState(seed)
    source = random.randint(80, size=200)
    X, y = random.normal(size=(80, 2))[source], source % 3
    subjects = np.where(np.arange(200) < 40, np.arange(200) // 2, np.arange(200))
    labels = folds.with_copies_grouped(labelled(y), X, subjects)
    for fit, held in every_split(labels, seed):
        assert sorted([*fit, *held]) == list(range(200))
        assert set(source[fit]).isdisjoint(source[held])
        assert set(subjects[fit]).isdisjoint(subjects[held])
    train, test = folds.stratified_split(labels, seed)
    assert abs(len(train) - 140) < 12
    assert set(y[train]) == set(y[test]) == {0, 1, 2}


@pytest.mark.parametrize("as_indicators", [False, True])
def test_natural_repeats_are_left_alone_and_copies_of_categories_are_not(as_indicators):
    random = np.random.RandomState(0)

    def groups(table):
        y = (table[0] == "a").to_numpy(int)
        table = pd.get_dummies(table, dtype=float).to_numpy() if as_indicators else table
        return folds.with_copies_grouped(labelled(y), table).groups

    assert (
        groups(pd.DataFrame(random.choice(list("abcd"), (900, 3), p=[0.5, 0.3, 0.1, 0.1]))) is None
    )
    wide = pd.DataFrame(random.choice(list("abcd"), (100, 9)))
    assert groups(pd.concat([wide] * 3)).tolist() == list(range(100)) * 3


@pytest.mark.parametrize("seed", range(3))
def test_rows_held_out_are_later_than_those_fitted_on(seed):
    random = np.random.RandomState(seed)
    labels = labelled(random.randint(2, size=200), order=random.randint(50, size=200))
    for fit, held in every_split(labels, seed):
        assert labels.order[fit].max() < labels.order[held].min()
    assert abs(len(folds.stratified_split(labels, seed)[1]) - 60) < 6


def test_what_cannot_be_split_is_refused():
    labels = labelled([0] * 16 + [1] * 4)
    for changes in ({"order": np.arange(20)}, {"groups": np.zeros(20, int)}):
        with pytest.raises(DataError, match="Choose other groups or another order"):
            folds.stratified_split(replace(labels, **changes), 0)


def test_copied_noise_is_not_scored_as_learned():
    random = np.random.RandomState(0)
    X, y = random.normal(size=(60, 4)), random.randint(2, size=60)
    for search in (SLLCCV(), SLLCCV(sigmas=[0.25], betas=[0.001], n_components="all")):
        assert search.fit(np.tile(X, (4, 1)), np.tile(y, 4)).best_score_ < 0.7


def test_a_few_rare_rows_that_meet_by_chance_are_no_copies():
    table = pd.DataFrame(np.random.RandomState(0).choice(list("abcd"), (400, 6)))
    assert table.duplicated().sum() > 10
    assert folds.with_copies_grouped(labelled(np.arange(400) % 2), table).groups is None
    pasted = folds.with_copies_grouped(
        labelled(np.arange(500) % 2), pd.concat([table, table[:100]])
    )
    assert (pasted.groups[:100] == pasted.groups[400:]).all()


def test_a_few_copies_move_no_other_row_to_another_fold():
    X, labels = np.random.RandomState(0).normal(size=(100, 4)), labelled(np.arange(100) % 2)
    X[98] = X[0]
    plain, kept = (
        folds.folds_from_cv(5, X, each, None, shuffle=True, random_state=0)
        for each in (labels, folds.with_copies_grouped(labels, X))
    )
    for (_, before), (_, after) in zip(plain, kept, strict=True):
        assert set(before) ^ set(after) <= {98}
        assert (0 in after) == (98 in after)
