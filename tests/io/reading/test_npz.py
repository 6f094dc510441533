"""Vectors and pictures from an .npz or from Parquet, and what stands for a row."""

import numpy as np
import pandas as pd
import pytest

from goodsim import DataError
from goodsim import column_kinds as kinds
from tests.cli.test_models import invoke
from tests.io.reading.helpers import read, saved
from tests.samples import deciding_column

TABLE, LABELS = deciding_column("vector")
X, Y = np.array(TABLE.vector.tolist()), LABELS.to_numpy(str)
TEXTS = np.array([f"=sentence <b>{row}</b>" for row in range(len(X))])


def npz(**arrays):
    return saved(lambda file: np.savez_compressed(file, **arrays))


def test_x_is_one_column_of_vectors_and_the_text_stands_for_it():
    data = read(npz(X=X, y=Y, text=TEXTS))
    np.testing.assert_array_equal(kinds.vectors(data.X.X), X)
    assert (list(data.X), data.y.tolist(), data.show.tolist()) == (["X"], list(Y), list(TEXTS))


def test_parquets_lists_are_vectors():
    data = read(saved(TABLE.assign(label=Y).to_parquet))
    np.testing.assert_array_equal(kinds.vectors(data.X.vector), X)


def test_pictures_keep_their_shape():
    data = read(npz(X=X.reshape(-1, 2, 3), y=Y))
    assert data.image_shape == (2, 3)
    np.testing.assert_array_equal(data.X, X)
    assert read(npz(X=X.reshape(-1, 3, 1, 2), y=Y)).image_shape == (1, 2, 3)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": X, "y": Y.astype(object)}, r"'y' holds Python objects.*astype\(str\)"),
        ({"vectors": X, "y": Y}, "no X"),
        ({"X": X, "y": Y[1:]}, r"160 rows, and y the shape \(159,\)"),
        ({"X": Y, "y": Y}, "rows of numbers"),
    ],
)
def test_a_wrong_npz_names_its_fault(arrays, message):
    with pytest.raises(DataError, match=message):
        read(npz(**arrays))


def test_a_shown_column_is_no_attribute_and_a_shape_must_fit():
    content = pd.DataFrame(X).add_prefix("p").assign(bird=TEXTS, label=Y).to_csv(index=False)
    data = read(content, show="bird", image_shape=(3, 2))
    assert ("bird" not in data.X, data.show[5], data.image_shape) == (True, TEXTS[5], (3, 2))
    with pytest.raises(DataError, match="16"):
        read(content, show="bird", image_shape=(4, 4))


@pytest.mark.parametrize(
    ("arrays", "shown"),
    [({"X": X, "text": TEXTS}, "=sentence <b>"), ({"X": X.reshape(-1, 2, 3)}, "▒")],
)
def test_fit_and_because_show_the_thing_itself(arrays, shown, tmp_path):
    (tmp_path / "train.npz").write_bytes(npz(**arrays, y=Y))
    (tmp_path / "new.npz").write_bytes(npz(**arrays))
    fitted = invoke("fit", tmp_path / "train.npz", "--out", tmp_path / "model")
    assert shown in fitted.stdout, fitted.output
    files = tmp_path / "model", tmp_path / "new.npz"
    invoke("predict", *files, "--because", "--out", tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert (scored.prediction == Y).mean() > 0.95
    assert scored.because.str.contains(shown).mean() > 0.9
