import pytest


@pytest.fixture
def plain_vote(monkeypatch):
    """Set many classes against the rest with an unbalanced μ, as these releases did."""
    monkeypatch.setattr("goodsim.solvers.sampling.balanced_weights", lambda sides, counts: counts)
