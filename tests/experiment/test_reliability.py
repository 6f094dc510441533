import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from goodsim import Dataset, Settings, load_dataset, run
from goodsim.experiment.reliability import Reliability, reliability
from goodsim.experiment.stages import Stages


def test_groups_agree_with_scikit_learns_curve():
    random = np.random.RandomState(0)
    said = random.uniform(size=400)
    happened = random.uniform(size=400) < said**2
    result = Reliability.of(said, happened)
    shares, probabilities = calibration_curve(happened, said, n_bins=10)
    assert [group.share.value for group in result.groups] == pytest.approx(shares)
    assert [group.probability for group in result.groups] == pytest.approx(probabilities)
    assert result.mean_gap == pytest.approx(1 / 6, abs=0.04)


def test_probabilities_are_of_the_positive_class_and_do_not_see_the_test_rows():
    data = load_dataset("blobs", noise=0.7, balance=0.3)
    stages = Stages(data, Settings())
    usual = reliability(stages)
    flipped = reliability(stages.changed(positive_class=str(stages.split.classes[0])))
    assert sum(group.size for group in usual.groups) == len(stages.split.test)
    assert usual.mean_gap < 0.1
    assert flipped.groups[0].probability == pytest.approx(1 - usual.groups[-1].probability)

    moved = data.X.copy()
    moved.iloc[stages.split.test] = moved.iloc[np.roll(stages.split.test, 7)].to_numpy()
    shuffled = reliability(Stages(Dataset(moved, data.y), Settings()))
    assert shuffled.groups[-1].probability == pytest.approx(usual.groups[-1].probability)
    assert shuffled.mean_gap > 0.15


def test_a_group_of_a_few_rows_joins_its_neighbour():
    said = np.repeat([0.01, 0.55, 0.75, 0.95], [400, 8, 4, 3])
    assert [group.size for group in Reliability.of(said, said > 0.5).groups] == [400, 15]


def test_with_many_classes_it_is_about_each_rows_predicted_one():
    stages = Stages(load_dataset("iris"), Settings())
    groups = reliability(stages).groups
    assert min(group.probability for group in groups) > 1 / 3
    right = sum(group.size * group.share.value for group in groups) / len(stages.split.test)
    assert right == pytest.approx(run(stages.dataset, Settings()).accuracy.value)
