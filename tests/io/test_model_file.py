import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from goodsim import SLLC, SLLCCV, DataError, load_model, save_model
from tests.samples import blobs, mixed_table

KEPT = Path(__file__).with_name("model_v1.goodsim")


@pytest.mark.filterwarnings("ignore:No landmark is left")
@pytest.mark.parametrize(
    ("model", "data"),
    [
        (SLLC(), blobs()),
        (
            SLLC(kernel="none", scaling="box", class_weight={True: 2.0}),
            (blobs()[0], blobs()[1] > 0),
        ),
        (SLLC(tau=0.5, random_state=3, sigma=np.float64(2)), mixed_table(n_classes=3)),
        (SLLC(lam=1e6), mixed_table()),
        (SLLC(solver="cvxpy", n_components=3), blobs()),
        (SLLCCV(sigmas=[1], betas=[1, 0.1]), mixed_table()),
        (SLLC(penalty="symmetric", max_norm=1, n_components="all"), blobs()),
        (SLLC(penalty="diagonal", beta=0.01), mixed_table(n_classes=3)),
        (SLLC(penalty="sparse", kernel="none"), mixed_table()),
        (SLLCCV(penalty="identity", sigmas=[1], betas=[1, 0.1]), mixed_table()),
    ],
)
def test_a_loaded_model_is_the_saved_one(tmp_path, model, data):
    save_model(model.fit(*data), tmp_path / "model")
    loaded, saved = load_model(tmp_path / "model"), getattr(model, "best_estimator_", model)
    np.testing.assert_array_equal(
        loaded.decision_function(data[0]), saved.decision_function(data[0])
    )
    np.testing.assert_array_equal(loaded.predict(data[0]), saved.predict(data[0]), strict=True)
    assert loaded.get_params() == saved.get_params()
    pairs = [
        (loaded, saved),
        (loaded.embedding_, saved.embedding_),
        (loaded.estimators_[0], saved.estimators_[0]),
    ]
    for ours, theirs in (*pairs, (pairs[2][0].similarity_, pairs[2][1].similarity_)):
        assert vars(ours).keys() == vars(theirs).keys() - {"_embedded"}
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_version_1_opens_and_predicts_as_it_did():
    expected = pd.read_csv(KEPT.with_suffix(".csv"))
    model = load_model(KEPT)
    assert model.penalty == "frobenius"
    assert model.predict(expected).tolist() == expected["prediction"].tolist()
    np.testing.assert_allclose(
        model.decision_function(expected).max(axis=1), expected["score"], atol=1e-9
    )


def rewritten(name, change):
    content = io.BytesIO()
    with zipfile.ZipFile(KEPT) as source, zipfile.ZipFile(content, "w") as target:
        for member in source.namelist():
            target.writestr(
                member, change(source.read(member)) if member == name else source.read(member)
            )
    return content.getvalue()


def array_file(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda: b"size,colour\n", "not a goodsim model"),
        (lambda: KEPT.read_bytes()[:-200], "damaged"),
        (
            lambda: rewritten(
                "model.json", lambda old: json.dumps(json.loads(old) | {"version": 4})
            ),
            "Upgrade",
        ),
        (lambda: rewritten("0/left.npy", lambda _: array_file(np.array([print]))), "plain numbers"),
        (lambda: rewritten("1/left.npy", lambda _: array_file(np.ones((2, 1)))), "damaged"),
    ],
)
def test_damaged_and_newer_files(tmp_path, damage, words):
    (tmp_path / "model").write_bytes(damage())
    with pytest.raises(DataError, match=words):
        load_model(tmp_path / "model")


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left")

    (tmp_path / "model").write_text("earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_model(load_model(KEPT), tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
