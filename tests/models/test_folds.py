"""The one maker of folds and splits."""

import numpy as np
import pytest

from goodsim import DataError
from goodsim.models import folds
from goodsim.models.labels import Labels


def labels_with(*sizes):
    return Labels(np.repeat(np.arange(len(sizes)), sizes), tuple(range(len(sizes))), 1)


@pytest.mark.parametrize("sizes", [(30, 20), (30, 3), (30, 20, 1)])
def test_every_split_parts_all_the_rows(sizes):
    labels = labels_with(*sizes)
    splits = [folds.stratified_split(labels, 4), folds.validation_split(labels, 4)]
    for fit, held in splits + folds.stratified_folds(labels, 4, repeats=2):
        assert sorted([*fit, *held]) == list(range(sum(sizes)))
        assert folds.has_two_classes(labels, fit)


def test_an_estimators_five_folds_are_those_of_the_app():
    labels = labels_with(30, 20)
    theirs = folds.folds_from_cv(5, np.zeros((50, 1)), labels, None, shuffle=True, random_state=3)
    np.testing.assert_equal(theirs, folds.stratified_folds(labels, 3))


def test_a_class_of_one_row_allows_no_folds():
    with pytest.raises(DataError, match="too few to cross-validate"):
        folds.stratified_folds(labels_with(9, 1), 0)
