import pytest

from goodsim import load_dataset


@pytest.mark.parametrize(
    ("name", "shape", "counts", "gaps"),
    [
        ("breast", (699, 9), {"benign": 458, "malignant": 241}, 16),
        ("ionosphere", (351, 34), {"bad": 126, "good": 225}, 0),
        ("pima", (768, 8), {"neg": 500, "pos": 268}, 0),
        ("sonar", (208, 60), {"M": 111, "R": 97}, 0),
        ("rings", (1000, 2), {"inner": 500, "outer": 500}, 0),
    ],
)
def test_sizes(name, shape, counts, gaps):
    data = load_dataset(name)
    assert (data.X.shape, dict(data.y.value_counts()), data.X.isna().sum().sum()) == (
        shape,
        counts,
        gaps,
    )


def test_factors_are_their_levels_and_not_their_codes():
    assert load_dataset("breast").X["Mitoses"].max() == 10
    assert set(load_dataset("ionosphere").X["V1"]) == {0, 1}


@pytest.mark.parametrize("name", ["rings", "moons", "xor", "spirals", "blobs"])
def test_size_noise_and_seed(name):
    def points(**options):
        return load_dataset(name, size=41, **options).X

    assert len(points()) == 41
    assert points(seed=1).equals(points(seed=1))
    assert not points(seed=1).equals(points(seed=2))
    assert not points(noise=0).equals(points())


def test_balance():
    assert (load_dataset("blobs", size=200, balance=0.1).y == "right").sum() == 20


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("../pima", {}, "Choose from moons"),
        ("pima", {"size": 10}, "no option size"),
        ("moons", {"balance": 0.2}, "takes size, noise, seed"),
        ("moons", {"noise": -1}, "noise must be"),
        ("blobs", {"balance": 1}, "balance must be"),
    ],
)
def test_refusals(name, options, words):
    with pytest.raises(ValueError, match=words):
        load_dataset(name, **options)
