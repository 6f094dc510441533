"""Program (1), for a similarity given by its factors, K = U Wᵀ.

    minimise over α   Σ c_i [1 − ℓ_i Σ_j α_j K_ij]₊ + λ ‖α‖₁

Its dual has a variable 0 ≤ a_i ≤ c_i for each row, and a constraint |Σ_i a_i ℓ_i K_ij| ≤ λ for each
landmark. Few of those bind, so HiGHS gets them only as they are found violated, and the factors
find them without forming K. In a large problem the variables come and go likewise: a row that is
well beyond the margin has a_i = 0, and is left out for as long as it stays there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from highspy import HighsStatus

from goodsim.errors import DataError
from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.hinge_large import Optimum, is_worth_pooling, solve_with_pooling
from goodsim.solvers.shortcuts import is_large
from goodsim.solvers.simplex import FEASIBILITY, add_constraints, add_variables, hinge_dual
from goodsim.solvers.threads import one_thread_if_small

TOLERANCE = 1e-5
MAX_ROUNDS = 1000
BATCH = 8
# The simplex slows down sooner than an interior point does, so it is worth pooling fewer rows.
ROWS_PER_COLUMN = 100
# Besides the rows that have a multiplier, this many of the nearest to the margin stay in the dual.
SPARE_ROWS = 50


@dataclass(frozen=True)
class LandmarkSolution:
    alpha: Floats
    multipliers: Floats
    objective: float
    gap: float


@dataclass(frozen=True)
class LandmarkProblem:
    signed: Floats  # U's rows times their labels
    W: Floats | None  # None where U is K itself
    weights: Floats

    def correlations(self, multipliers: Floats) -> Floats:
        total = multipliers @ self.signed
        return total if self.W is None else self.W @ total

    def columns(self, landmarks: Ints) -> Floats:
        """ℓ_i K_ij, with one row for each of these landmarks."""
        return self.signed.T[landmarks] if self.W is None else self.W[landmarks] @ self.signed.T

    def lambda_max(self) -> float:
        """The smallest λ at which α = 0."""
        return float(np.abs(self.correlations(self.weights)).max())

    def certify(self, alpha: Floats, multipliers: Floats, lam: float) -> LandmarkSolution:
        used = np.flatnonzero(alpha)
        losses = np.maximum(1.0 - alpha[used] @ self.columns(used), 0.0)
        objective = float(self.weights @ losses + lam * np.abs(alpha).sum())
        a = np.clip(multipliers, 0.0, self.weights)
        bound = a.sum() * lam / max(lam, np.abs(self.correlations(a)).max())
        return LandmarkSolution(alpha, a, objective, max(0.0, objective - float(bound)))


def solve_landmarks(problem: LandmarkProblem, lams: Sequence[float]) -> list[LandmarkSolution]:
    """One solution for each λ, in the order given."""
    with one_thread_if_small(problem.signed.size):
        if problem.W is not None and problem.W.shape[1] == 1:
            return _solve_rank_one(problem, problem.W[:, 0], lams)
        if is_worth_pooling(problem.signed, ROWS_PER_COLUMN):
            return [_solve_many_rows(problem, lam) for lam in lams]
        is_screened = problem.W is not None and is_large(*problem.signed.shape)
        dual = _Dual(problem, is_screened=is_screened)
        solved = {lam: dual.solve(lam) for lam in sorted(set(lams), reverse=True)}
        return [solved[lam] for lam in lams]


def _solve_rank_one(
    problem: LandmarkProblem, w: Floats, lams: Sequence[float]
) -> list[LandmarkSolution]:
    """Solve in closed form: all landmarks give one direction, and the largest |w| costs least."""
    landmark, weights = int(np.argmax(np.abs(w) >= np.abs(w).max() * (1 - 1e-12))), problem.weights
    margins = problem.signed[:, 0] * w[landmark]
    slope = weights @ margins
    margins = margins * np.sign(slope)
    # As |α| grows, rows clear the margin in this order, and each flattens the descent.
    order = np.argsort(-margins)[: np.count_nonzero(margins > 0)]
    descents, solutions = abs(slope) - np.cumsum(weights[order] * margins[order]), []
    for lam in lams:
        alpha, multipliers, size = np.zeros(len(w)), weights.copy(), 0.0
        if abs(slope) > lam:
            last = min(int((descents > lam).sum()), len(order) - 1)
            size = 1 / margins[order[last]]
            multipliers[order[: last + 1]] = 0.0
            multipliers[order[last]] = (lam - multipliers @ margins) * size
            multipliers = np.clip(multipliers, 0.0, weights)
            alpha[landmark] = np.sign(slope) * size
        objective = float(weights @ np.maximum(1 - size * margins, 0.0) + lam * size)
        bound = float(multipliers.sum() * lam / max(lam, abs(multipliers @ margins)))
        gap = max(0.0, objective - bound)
        solutions.append(LandmarkSolution(alpha, multipliers, objective, gap))
    return solutions


def _solve_many_rows(problem: LandmarkProblem, lam: float) -> LandmarkSolution:
    """Pool the rows that are far from the margin. Each solve starts on the last one's landmarks."""
    landmarks = np.empty(0, dtype=np.intp)

    def directly(signed: Floats, weights: Floats, rho: float) -> Optimum:
        nonlocal landmarks
        dual = _Dual(LandmarkProblem(signed, problem.W, weights))
        solved = dual.solve(rho * len(signed), landmarks)
        landmarks = np.flatnonzero(solved.alpha)
        return solved.alpha, solved.multipliers

    signed, weights, rho = problem.signed, problem.weights, lam / len(problem.signed)
    found = solve_with_pooling(directly, signed, weights, rho, problem.W, ROWS_PER_COLUMN)
    return problem.certify(*found, lam)


def _check(status: HighsStatus) -> None:
    """Raise if HiGHS failed. After a mere warning, the certificate judges the answer."""
    if status == HighsStatus.kError:
        raise DataError(
            "HiGHS could not solve for the landmarks' weights, most likely because the "
            "similarities differ too much in size. Scale the rows, or raise λ."
        )


class _Dual:
    """The dual over the landmarks found so far. The simplex restarts from its last basis.

    If screened, it keeps only the rows near the margin, and each λ must be below the one before.
    """

    def __init__(self, problem: LandmarkProblem, *, is_screened: bool = False) -> None:
        self.problem, self.is_screened = problem, is_screened
        self.highs = hinge_dual(problem.weights)
        self.active, self.duals = np.empty(0, dtype=np.intp), np.empty(0)
        self.rows, self.kept = np.arange(len(problem.weights)), problem
        self.margins = np.empty(0)  # of all rows, at the last solve
        self.last: tuple[float, LandmarkSolution] | None = None
        if is_screened:
            self._keep(self.rows)

    def solve(self, lam: float, likely: Ints | None = None) -> LandmarkSolution:
        """Solve at this λ. `likely` are landmarks to add at the start."""
        problem, a = self.problem, self.kept.weights
        if self.is_screened and self.last and (self.last[1].multipliers < problem.weights).all():
            # No row falls short of the margin, so α stays, and the multipliers shrink with λ.
            above, solved = self.last
            return problem.certify(solved.alpha, solved.multipliers * lam / above, lam)
        self._set_lambda(lam)
        if likely is not None and len(likely):
            self._add_landmarks(likely, lam)
        for _ in range(MAX_ROUNDS):
            checkpoint()
            if len(self.active):
                _check(self.highs.run())
                solution = self.highs.getSolution()
                self.duals, a = np.array(solution.row_dual), np.array(solution.col_value)
            excess = np.abs(self.kept.correlations(a)) - lam
            violated = self._most_violated(excess, lam)
            if n_short := self._add_short_rows() if self.is_screened else 0:
                a = np.pad(a, (0, n_short))
            if len(violated):
                self._add_landmarks(violated, lam)
            elif not n_short:
                break
        alpha, multipliers = np.zeros(len(excess)), np.zeros(len(problem.weights))
        alpha[self.active] = np.where(np.abs(self.duals) > FEASIBILITY, -self.duals, 0.0)
        multipliers[self.rows] = a
        if self.is_screened:
            self._drop_far_rows(np.flatnonzero(a == 0))
        self.last = lam, problem.certify(alpha, multipliers, lam)
        return self.last[1]

    def _set_lambda(self, lam: float) -> None:
        """Drop the landmarks that have no weight, and hold the others to this λ."""
        if len(unused := np.flatnonzero(self.duals == 0)):
            self.highs.deleteRows(len(unused), unused.astype(np.int32))
            self.active, self.duals = np.delete(self.active, unused), np.delete(self.duals, unused)
        for row in range(len(self.active)):
            self.highs.changeRowBounds(row, -lam, lam)

    def _most_violated(self, excess: Floats, lam: float) -> Ints:
        is_violated = excess > FEASIBILITY * min(1.0, 10 * lam)
        is_violated[self.active] = False
        violated = np.flatnonzero(is_violated)
        # Copies of a row are equally violated; only the first is worth having.
        _, first = np.unique(-excess[violated], return_index=True)
        return violated[first[: max(BATCH, np.count_nonzero(self.duals) // 2)]]

    def _add_landmarks(self, landmarks: Ints, lam: float) -> None:
        count = len(landmarks)
        _check(add_constraints(self.highs, self.kept.columns(landmarks), np.full(count, lam)))
        self.active = np.concatenate([self.active, landmarks])
        self.duals = np.concatenate([self.duals, np.zeros(count)])

    def _keep(self, rows: Ints) -> None:
        signed, weights = self.problem.signed[rows], self.problem.weights[rows]
        self.rows, self.kept = rows, LandmarkProblem(signed, self.problem.W, weights)

    def _add_short_rows(self) -> int:
        """Find the margins, bring back the rows that fall short of 1, and count those."""
        assert self.problem.W is not None
        signed, W = self.problem.signed, self.problem.W[self.active]
        self.margins = signed @ -(self.duals @ W)
        is_short = self.margins < 1 - FEASIBILITY
        is_short[self.rows] = False
        if len(short := np.flatnonzero(is_short)):
            _check(add_variables(self.highs, signed[short] @ W.T, self.problem.weights[short]))
            self._keep(np.concatenate([self.rows, short]))
        return len(short)

    def _drop_far_rows(self, unused: Ints) -> None:
        """Drop those furthest from the margin among `unused`, which are positions in `rows`."""
        nearest_first = np.argsort(self.margins[self.rows[unused]], kind="stable")
        if len(far := np.sort(unused[nearest_first[SPARE_ROWS:]])):
            self.highs.deleteCols(len(far), far.astype(np.int32))
            self._keep(np.delete(self.rows, far))
