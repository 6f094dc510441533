import subprocess
import sys

import cloudpickle
import numpy as np
import pytest
from sklearn.decomposition import PCA

from goodsim import Method
from goodsim.methods.loading import load_catalog
from goodsim.study.definitions import definition_digest


def power(exponent):
    return lambda X, Y: (X @ Y.T + 1) ** exponent


class Weighted:
    def __init__(self, middle):
        self.weights, self.me = np.insert(np.ones(2000), 1000, middle), self


def from_source(constant):
    variables = {"__name__": "__main__"}
    exec(f"C = {constant}\ndef helper(): return C\ndef mine(X, Y): return helper()", variables)
    return variables["mine"]


@pytest.mark.parametrize(
    "make", [power, Weighted, PCA, from_source, lambda n: Method(PCA(), params={"tol": [n]})]
)
def test_a_digest_changes_with_the_similarity_and_only_then(make):
    assert definition_digest(make(2)) == definition_digest(make(2)) != definition_digest(make(3))


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    for value, name in enumerate("AB"):
        (tmp_path / name / "parts").mkdir(parents=True)
        (tmp_path / name / "parts" / "__init__.py").write_text("")
        (tmp_path / name / "parts" / "core.py").write_text(f"def value(): return {value}")
        (tmp_path / name / "sim.py").write_text(
            f"from parts.core import value\ndef {name}(X, Y): return value()"
        )
    own = load_catalog(tuple(f"{tmp_path / name / 'sim.py'}:{name}" for name in "AB")).own
    sent = cloudpickle.dumps([method.as_given.estimator for method in own])
    program = "import pickle, sys; print([f(0, 0) for f in pickle.load(sys.stdin.buffer)])"
    assert subprocess.check_output([sys.executable, "-c", program], input=sent).strip() == b"[0, 1]"
