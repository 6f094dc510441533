"""The was-missing indicators."""

import numpy as np
import pandas as pd
import pytest

from goodsim import SLLC, Dataset, Settings, load_model, run, save_model
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.views.decision import decision_view
from goodsim.views.point import score_effects


def telling_gaps(seed):
    """Noise, in which only the gaps of "mass" tell the class."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(200, 3)), columns=["length", "mass", "hue"])
    y = pd.Series(random.random(200) < 0.5, name="class")
    return X.assign(mass=X["mass"].mask(y)), y


@pytest.mark.parametrize(("n_gaps", "flagged"), [(4, ()), (5, ("a",)), (100, ())])
def test_a_column_is_flagged_from_five_in_a_hundred(n_gaps, flagged):
    table = pd.DataFrame({"a": np.where(np.arange(100) < n_gaps, np.nan, 2.0), "b": 1.0})
    assert ColumnEncoder.fit(table).flagged == flagged


def test_encoded_rows_are_not_flagged_again():
    X, _ = telling_gaps(0)
    rows = ColumnEncoder.fit(X).transform(X)
    np.testing.assert_array_equal(rows[:, 2], X["mass"].isna())
    assert ColumnEncoder.fit(pd.DataFrame(rows)).flagged == ()


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray])
def test_gaps_are_learned_explained_and_saved(form, tmp_path):
    (X, y), (new, truth) = telling_gaps(0), telling_gaps(1)
    model, new = SLLC().fit(form(X), y), form(new)
    assert model.n_features_in_ == 3
    assert model.score(new, truth) > 0.97
    effects, scores = model.explain(new[:20]), model.decision_function(new)
    np.testing.assert_allclose(effects.sum(axis=1) + effects.attrs["baseline"], scores[:20])
    assert effects.abs().mean().argmax() == 1
    save_model(model, tmp_path / "model.goodsim")
    np.testing.assert_array_equal(
        load_model(tmp_path / "model.goodsim").decision_function(new), scores
    )


def test_a_run_sets_the_gaps_effect_on_their_column():
    result = run(Dataset(*telling_gaps(0)), Settings())
    assert decision_view(result).test_accuracy > 0.95
    (explained,) = score_effects(result.stages, 0)
    assert len(explained.effects) == 3
    assert np.abs(explained.effects).argmax() == 1
