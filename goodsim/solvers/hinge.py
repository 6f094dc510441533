"""A linear SVM without intercept, solved to a certified relative gap at any ρ.

    minimise over v   mean(c_i [1 − z_iᵀv]₊) + ρ ‖v − centre‖²

The centre is 0 unless one is given, and without one there may be a limit, ‖v‖ ≤ radius.

Ready-made SVM solvers stop far from the optimum once ρ is tiny, and the paper's grid takes it to
10⁻²⁰. This is Mehrotra's predictor-corrector method, with a linear system the size of v.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg import blas, lapack, qr
from scipy.optimize import brentq

from goodsim.jobs import checkpoint
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Bools, Floats, largest_norm, row_span
from goodsim.solvers.hinge_large import Optimum, solve_with_pooling
from goodsim.solvers.hinge_wide import is_wide, propose_multipliers
from goodsim.solvers.threads import one_thread_if_small

TARGET_GAP = 1e-10
MAX_ITERATIONS = 200
# Nearer the optimum than this, rounding decides whether a step helps.
ROUNDING_GAP = 1e-7
PATIENCE = 3
SMALLEST_RHO = 1e-100
# On separable rows the objective is far below the rounding error of one margin, so v is stretched
# by such a share, which moves the rows on the margin just clear of it.
CLEARANCES = (1e-12, 1e-10, 1e-8, 1e-7, 3e-7)
REFINEMENTS = 3  # how often a careful step corrects the rounding error of its linear solve
# Rows on the margin are left within this of it, on either side.
ON_THE_MARGIN = 1e-6


@dataclass(frozen=True)
class HingeSolution:
    v: Floats
    multipliers: Floats
    rho: float  # as raised to meet the radius
    objective: float
    gap: float


@dataclass(frozen=True)
class HingeProblem:
    Z: Floats  # rows times their labels
    weights: Floats
    rho: float
    radius: float = np.inf
    centre: Floats | None = None

    @cached_property
    def origin(self) -> Floats:
        """The v that costs no penalty."""
        return np.zeros(self.Z.shape[1]) if self.centre is None else self.centre

    def penalty(self, v: Floats) -> float:
        offset = v - self.origin
        return float(offset @ offset)

    def objective(self, v: Floats) -> float:
        loss = self.weights @ np.maximum(1.0 - self.Z @ v, 0.0) / len(self.Z)
        return float(loss + self.rho * self.penalty(v))

    def lower_bound(self, multipliers: Floats) -> float:
        """Bound the objective from below, by the dual. Any multipliers give a valid bound."""
        a = np.minimum(np.maximum(multipliers, 0.0), self.weights)
        total = a @ self.Z
        pull = float(np.sqrt(total @ total)) / len(a)
        length = min(pull / (2 * self.rho), self.radius)
        shortfall = float(a.sum() - total @ self.origin) / len(a)
        return max(0.0, shortfall + length * (self.rho * length - pull))

    def certify(self, v: Floats, multipliers: Floats, rho: float | None = None) -> HingeSolution:
        objective = self.objective(v)
        gap = max(0.0, objective - self.lower_bound(multipliers))
        return HingeSolution(v, multipliers, rho or self.rho, objective, gap)

    def best_of(self, points: list[Floats], multipliers: list[Floats]) -> HingeSolution:
        """Certify the best point by the best bound, which need not be from one solve."""
        return self.certify(min(points, key=self.objective), max(multipliers, key=self.lower_bound))


def solve_hinge(problem: HingeProblem) -> HingeSolution:
    with one_thread_if_small(problem.Z.size):
        rho = problem.rho
        v, multipliers = _solve_unlimited(problem, rho)
        if np.linalg.norm(v) > problem.radius:
            rho, v, multipliers = _raise_rho_to_fit(problem, (v, multipliers))
        solved = problem.certify(v, multipliers, rho)
        if solved.gap > ROUNDING_GAP * solved.objective and rho == problem.rho:
            # Undoing the rows' scale rounds v again, which can leave some short of the margin.
            return problem.best_of(stretched_copies(v), [multipliers])
        return solved


def stretched_copies(v: Floats) -> list[Floats]:
    return [v, *(v * (1 + clearance) for clearance in CLEARANCES)]


def is_rounding_error(mean: Floats, rows: Floats) -> Bools:
    """For each column, whether a mean of these rows is zero but for rounding."""
    return np.abs(mean) <= 1e-14 * np.maximum(rows.max(axis=0), -rows.min(axis=0))


def _raise_rho_to_fit(problem: HingeProblem, unlimited: Optimum) -> tuple[float, Floats, Floats]:
    low = float(np.log(problem.rho))
    solved = {low: unlimited}

    def excess(log_rho: float) -> float:
        if log_rho not in solved:
            solved[log_rho] = _solve_unlimited(problem, float(np.exp(log_rho)))
        return float(np.log(np.linalg.norm(solved[log_rho][0]) / problem.radius))

    # v = 0 scores mean(c), so ρ‖v‖² cannot be more; and 2ρv is a weighted mean of the rows.
    reach = min(1.0 / problem.radius, largest_norm(problem.Z)) / problem.radius
    high = float(np.log(2 * reach * problem.weights.mean()))
    log_rho = brentq(excess, low, high, xtol=1e-9, maxiter=200, disp=False)
    overshoot = max(0.0, excess(log_rho))
    v, multipliers = solved[log_rho]
    return float(np.exp(log_rho)), v * np.exp(-overshoot), multipliers


def _solve_unlimited(problem: HingeProblem, rho: float) -> Optimum:
    """Find the optimum and its multipliers at this ρ, with no limit on ‖v‖."""
    solve = partial(_solve_directly, problem.origin)
    return solve_with_pooling(solve, problem.Z, problem.weights, rho)


def _solve_directly(centre: Floats, Z: Floats, weights: Floats, rho: float) -> Optimum:
    shortfalls = 1.0 - Z @ centre
    is_short = shortfalls > 0
    mean = (weights * is_short) @ Z / len(Z)
    if is_rounding_error(mean, Z).all():
        return centre, weights * is_short
    # If no row crosses the margin on the way from the centre, the loss is linear there.
    gains, room = Z @ mean, 2 * rho * shortfalls
    if np.where(is_short, gains <= room, gains >= room).all():
        return centre + mean / (2 * rho), weights * is_short

    scale = largest_norm(Z)
    unit_rho = max(rho / scale**2, SMALLEST_RHO)
    unit = HingeProblem(Z / scale, weights, unit_rho, centre=centre * scale)
    if not centre.any() and is_wide(unit.Z, weights, unit.rho):
        multipliers = propose_multipliers(unit.Z, weights, unit.rho)
        v = multipliers @ unit.Z / (2 * len(Z) * unit.rho)
        proposed = unit.best_of(stretched_copies(v), [multipliers])
        if proposed.gap <= TARGET_GAP * proposed.objective:
            return proposed.v / scale, proposed.multipliers
    attempts = _attempts(unit)
    best = next(attempts)
    while best.gap > ROUNDING_GAP * best.objective and (solved := next(attempts, None)):
        best = unit.best_of([best.v, solved.v], [best.multipliers, solved.multipliers])
    return best.v / scale, best.multipliers


def _attempts(problem: HingeProblem) -> Iterator[HingeSolution]:
    """Solve in one way after another, the quickest first."""
    if problem.Z.shape[0] > problem.Z.shape[1]:
        yield _interior_point(problem)
    # Within the rows' own span, collinear columns cannot make the system singular.
    basis = row_span(problem.Z, 1e-15)
    centre = basis @ problem.origin
    spanned = _interior_point(replace(problem, Z=problem.Z @ basis.T, centre=centre))
    yield problem.certify(problem.origin + (spanned.v - centre) @ basis, spanned.multipliers)
    yield _interior_point(problem, careful=True)


def _interior_point(problem: HingeProblem, *, careful: bool = False) -> HingeSolution:
    """Iterate, and keep the best point and the best bound, which may be from different steps.

    `careful` takes slower, more accurate steps. Rows that are nearly equal need them at a tiny ρ.
    """
    best_v, best_multipliers = problem.origin, problem.weights / 2
    upper, lower = problem.objective(best_v), 0.0
    stalled = 0
    with np.errstate(all="ignore"):
        for v, multipliers, complementarity in interior_points(problem, careful=careful):
            if complementarity > 1e-3 * upper:
                continue
            gap_before = upper - lower
            for clearance in CLEARANCES if careful else CLEARANCES[:1]:
                cleared = v * (1 + clearance)
                if (objective := problem.objective(cleared)) < upper:
                    best_v, upper = cleared, objective
            if (bound := problem.lower_bound(multipliers)) > lower:
                best_multipliers, lower = multipliers, bound
            exhausted = complementarity < 1e-3 * TARGET_GAP * upper
            stalled = stalled + 1 if exhausted and upper - lower > gap_before / 2 else 0
            if upper - lower <= TARGET_GAP * upper or stalled > PATIENCE:
                break
    return HingeSolution(best_v, best_multipliers, problem.rho, upper, max(0.0, upper - lower))


def interior_points(
    problem: HingeProblem, *, careful: bool
) -> Iterator[tuple[Floats, Floats, float]]:
    """Give v, the multipliers and the complementarity after each step, while they are finite."""
    v = problem.origin
    margins = problem.Z @ v
    losses = np.maximum(1 - margins, 0.0) + max(1.0, np.abs(margins).mean())
    # Rows: the surplus zᵀv + ξ − 1, the loss ξ, and their multipliers a and c − a.
    state = np.array([margins + losses - 1, losses, problem.weights / 2, problem.weights / 2])
    for _ in range(3 * MAX_ITERATIONS if careful else MAX_ITERATIONS):
        checkpoint()
        v, state = _step(problem, v, state, careful)
        complementarity = float(np.vdot(state[:2], state[2:])) / len(problem.Z)
        if not np.isfinite(complementarity + v.sum()):
            return
        yield v, state[2], complementarity


def _step(problem: HingeProblem, v: Floats, state: Floats, careful: bool) -> tuple[Floats, Floats]:
    Z = problem.Z
    slacks, duals = state[:2], state[2:]
    curvature = 2 * problem.rho * len(Z)
    ratios = slacks / duals
    conductance = 1.0 / (ratios[0] + ratios[1])
    factor = _factorise(Z * np.sqrt(conductance)[:, None], curvature, careful)
    stationarity = duals[0] @ Z - curvature * (v - problem.origin)
    shortfall = 1.0 - Z @ v

    def direction(targets: Floats) -> tuple[Floats, Floats]:
        """Newton's step towards slacks = targets, where the duals stand now."""
        pull = conductance * (shortfall + targets[0] - targets[1])
        dv = lapack.dpotrs(factor, stationarity + pull @ Z, lower=1)[0]
        move = np.empty_like(state)
        move[2] = pull - conductance * (Z @ dv)
        for _ in range(REFINEMENTS if careful else 0):
            residual = stationarity + move[2] @ Z - curvature * dv
            correction = lapack.dpotrs(factor, residual, lower=1)[0]
            dv, move[2] = dv + correction, move[2] - conductance * (Z @ correction)
        move[3] = -move[2]
        move[:2] = targets - slacks - ratios * move[2:]
        return dv, move

    def longest(move: Floats) -> float:
        return 1.0 / max(1e-3, -(move / state).min())

    _, affine = direction(np.zeros((2, 1)))
    trial = state + min(1.0, longest(affine)) * affine
    total = np.vdot(slacks, duals)
    centring = (np.vdot(trial[:2], trial[2:]) / total) ** 3 * total / slacks.size
    dv, move = direction((centring - affine[:2] * affine[2:]) / duals)
    length = min(1.0, 0.995 * longest(move))
    return v + length * dv, state + length * move


def _factorise(rows: Floats, curvature: float, careful: bool) -> Floats:
    """The lower Cholesky factor of rowsᵀ rows + curvature · I."""
    width = rows.shape[1]
    system = blas.dsyrk(1.0, rows.T, lower=1)
    system.flat[:: width + 1] += curvature
    factor, failed = lapack.dpotrf(system, lower=1, overwrite_a=1, clean=0)
    if failed or careful:  # QR never squares the condition number
        stacked = np.vstack([rows, np.sqrt(curvature) * np.eye(width)])
        factor = qr(stacked, mode="r", check_finite=False)[0][:width].T
    return factor
