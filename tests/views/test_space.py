import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from goodsim import Dataset, Settings, load_dataset
from goodsim.experiment.stages import Stages
from goodsim.live.space import space
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.views.space import KERNEL, maps, space_view


@pytest.fixture(scope="module")
def stripes():
    return Stages(load_dataset("stripes"), None)


@pytest.mark.parametrize("name", ["LMNN", "ITML", "NCA"])
def test_in_the_plane_the_pictures_have_the_plain_and_the_learned_distances(stripes, name):
    view, method = space_view(stripes, name), stripes.catalog.get(name)
    rows, metric = stripes.training_rows(method), stripes.fit(method).matrix.values
    for picture, distances in [
        (view.before, pdist(rows)),
        (view.after, pdist(rows, "mahalanobis", VI=metric)),
    ]:
        ratios = pdist(picture.places) / distances
        np.testing.assert_allclose(ratios, ratios[0], rtol=1e-6)
    ellipse, circle = view.outlines["equal learned distance"]
    for form in (ellipse.T @ metric @ ellipse, circle.T @ circle):
        np.testing.assert_allclose(form / form[0, 0], np.eye(2), atol=1e-6)
    _, linear_map = view.outlines["equal plain distance"]
    np.testing.assert_allclose(view.before.places @ linear_map.T, view.after.places, atol=1e-9)


def test_targets_and_impostors_are_those_of_a_naive_loop():
    stages = Stages(load_dataset("iris"), None)
    view, codes = space_view(stages, "LMNN"), stages.training_labels.codes
    rows = stages.training_rows(LMNN_RAW)
    mapped = stages.fit(LMNN_RAW).similarity.transform(rows)
    for row, targets in enumerate(view.targets):
        plain = cdist(rows[[row]], rows)[0]
        own = sorted(plain[codes == codes[row]])
        np.testing.assert_allclose(sorted(plain[targets]), own[1:4])
        for picture, distances in [(view.before, plain), (view.after, cdist(mapped, mapped)[row])]:
            reach = max(distances[targets])
            found = {
                at for at, code in enumerate(codes) if code != codes[row] and distances[at] < reach
            }
            assert (set(picture.impostors[row]) - {-1}, picture.n_impostors[row]) == (
                found,
                len(found),
            )


def test_rings_come_apart_in_the_kernel_embedding():
    stages = Stages(load_dataset("rings"), None)
    across, signs = space_view(stages, KERNEL).after.places[:, 0], stages.training_labels.signs
    first, second = sorted((across[signs == sign] for sign in (-1, 1)), key=np.mean)
    assert first.max() < second.min()
    view = space_view(stages, KERNEL)
    assert (view.before.accuracy < 0.7, view.after.accuracy) == (True, 1)


@pytest.mark.parametrize("shape", [(12, 1), (8, 30)], ids=["one column", "wide"])
def test_every_map_draws_an_awkward_table(shape):
    X = np.random.default_rng(0).normal(size=shape)
    stages = Stages(Dataset(X, np.arange(len(X)) % 2), Settings())
    for name in maps():
        assert len(json.loads(space(stages, name))["space"]["ends"]) == 2


def test_while_a_lesson_asks_nothing_tells_of_the_map(stripes):
    sent = json.loads(space(stripes, "LMNN", has_menu=False, is_asking=True))["space"]
    assert (sent["title"], sent["reading"], len(sent["outlines"])) == ("The attributes", "", 1)
