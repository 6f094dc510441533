"""The students' notebook is the solved one less its solutions, and its checks catch usual slips."""

import runpy

import nbformat
import numpy as np
import pytest

from scripts.practical import SOLVED, STUDENTS, students_copy
from tests.samples import blobs

CHECKS = runpy.run_path(str(SOLVED.with_name("practical_checks.py")))


def test_the_students_copy_is_up_to_date_and_has_no_solution():
    stored = nbformat.read(STUDENTS, as_version=4)
    assert stored == students_copy(), "Run python -m scripts.practical"
    text = "".join(cell.source for cell in stored.cells)
    assert (text.count("your code here"), "Solution" in text, "Answer." in text) == (
        4,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("check", "attempt", "advice"),
    [
        ("margins", lambda K, own, others: ..., "nothing yet"),
        ("margins", lambda K, own, others: K.mean(axis=0), "one margin for each row"),
        ("margins", lambda K, own, others: K @ others / len(others), "of the other class"),
        ("margins", lambda K, own, others: own * K.mean(axis=1), "swapped classes"),
        ("margins", lambda K, own, others: own * (K @ others), "twice"),
        ("margins", lambda K, own, others: -own * (K * others).mean(axis=1), "positive margin"),
        ("margins", lambda K, own, others: own * (K * others).mean(), "its own row"),
        ("margins", lambda K, own, others: (K * own).mean(axis=1), "Which axes"),
        ("loss", lambda margins, gamma: max(0, 1 - margins.mean() / gamma), "cost of its own"),
        ("loss", lambda margins, gamma: np.mean(1 - margins / gamma), "earn nothing"),
        ("loss", lambda margins, gamma: np.mean((gamma - margins).clip(0)), "one whole γ"),
        ("loss", lambda margins, gamma: np.sum((1 - margins / gamma).clip(0)), "number of points"),
        ("loss", lambda margins, gamma: np.mean(margins < gamma), "wrong side"),
        ("similarity", lambda A, B: 9 * A @ B.T, "between −1 and 1"),
        ("similarity", lambda A, B: A @ B.T / len(B), "which others"),
        ("similarity", lambda A, B: -A @ B.T, "wrong side"),
        ("similarity", lambda A, B: (A[:, None] == B).all(axis=2), "wrong side"),
        ("landmarks", lambda X, signs, count: [0] * count, "twice"),
        ("landmarks", lambda X, signs, count: X[:count, 0], "positions"),
    ],
)
def test_a_check_says_what_is_wrong(check, attempt, advice):
    given = {"similarity": blobs(), "landmarks": (np.inner, *blobs())}.get(check, ())
    with pytest.raises(CHECKS["NotYet"], match=advice):
        CHECKS[check](attempt, *given)
