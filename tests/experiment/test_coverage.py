import numpy as np
import pytest

from goodsim import Dataset, Settings, compare, run
from goodsim.experiment.performance import confusion
from goodsim.experiment.stages import Stages
from goodsim.text import percent
from tests.samples import blobs


def test_a_class_that_was_not_tested_is_named_and_gives_no_perfect_score():
    data = Dataset(blobs(20)[0], ["usual"] * 19 + ["rare"])
    result, compared = run(data, Settings()), compare(data, Settings(tie_lam=True))
    assert np.isnan(result.balanced_accuracy)
    assert compared.table["balanced_accuracy"].isna().all()
    for each in (result, compared):
        assert "The class 'rare' was not tested" in repr(each)
        assert "nan %" not in each._repr_html_()


def test_the_accuracy_on_a_sample_is_also_given_at_the_tables_shares():
    X = np.random.RandomState(0).normal(size=(4000, 2))
    sample = Dataset(X, np.repeat(["rare", "usual"], [19, 3981])).sample(200)
    counts = confusion(Stages(sample, Settings()))
    assert counts.sum(axis=1).tolist() == [2, 58]
    expected = counts.diagonal() / counts.sum(axis=1) @ [19 / 4000, 3981 / 4000]
    result = run(sample, Settings())
    assert f"the test accuracy is {percent(expected, 2)}," in result.notes[-1]
    assert "commonest class gets 99.5" in result.notes[-1]
    assert result.balanced_accuracy == pytest.approx(0.5, abs=0.1)
