"""Row weights in SLLCCV."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_sample_weight_equivalence_on_dense_data

from goodsim import SLLCCV
from tests.samples import blobs


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("given", [{}, {"betas": [1, 0.01], "scoring": "neg_log_loss"}])
def test_a_weight_is_as_many_copies(given):
    check_sample_weight_equivalence_on_dense_data("SLLCCV", SLLCCV(**given))


def test_weights_are_routed():
    X, y = blobs()
    weights, grid = np.arange(len(y)) % 3, {"sigmas": [1], "betas": [1], "cv": 2}
    with config_context(enable_metadata_routing=True):
        search = SLLCCV(**grid).set_fit_request(sample_weight=True)
        routed = make_pipeline(search).fit(X, y, sample_weight=weights).decision_function(X)
    direct = SLLCCV(**grid).fit(X, y, None, weights).decision_function(X)
    np.testing.assert_array_equal(routed, direct)
    assert not np.allclose(routed, SLLCCV(**grid).fit(X, y).decision_function(X))
