"""A linear SVM with an L1 penalty, solved to a certified relative gap at any ρ.

    minimise over v   mean(c_i [1 − z_iᵀv]₊) + ρ ‖v‖₁

HiGHS solves the dual, which has a constraint |mean(a_i z_ij)| ≤ ρ for each column j, so the zeros
of v are exact. The sliders take ρ to 10⁻¹⁴, far below HiGHS's tolerance. There the program is
shifted to its last answer and magnified, and solved again (Gleixner, Steffy and Wolter's iterative
refinement). Where rows are so nearly equal that v reaches 10⁹, the simplex fails even so, and an
interior point takes over.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goodsim.jobs import checkpoint
from goodsim.solvers import hinge
from goodsim.solvers.arrays import Floats
from goodsim.solvers.hinge import HingeProblem, HingeSolution, interior_points, stretched_copies
from goodsim.solvers.hinge_large import Optimum, is_worth_pooling, solve_with_pooling
from goodsim.solvers.hinge_path import rounded_rho
from goodsim.solvers.simplex import FEASIBILITY, add_constraints, hinge_dual
from goodsim.solvers.threads import one_thread_if_small

TARGET_GAP = 1e-8
# For each round: the magnification, and how far inside its constraints the answer must stay, in
# units of the rounding error of checking them.
ROUNDS = ((1.0, 0.0), (1e4, 0.0), (1e8, 0.1), (1e8, 1.0), (1e8, 4.0), (1e12, 4.0))
# In a magnified program, no multiplier is let move further than this.
LONGEST_MOVE = 1e6


class L1HingeProblem(HingeProblem):
    """The same loss under the L1 penalty, which takes no radius and no centre."""

    def penalty(self, v: Floats) -> float:
        return float(np.abs(v).sum())

    def largest_correlation(self, multipliers: Floats) -> float:
        return float(np.abs(multipliers @ self.Z).max()) / len(self.Z)

    def rho_max(self) -> float:
        """The smallest ρ at which v = 0."""
        return self.largest_correlation(self.weights)

    def lower_bound(self, multipliers: Floats) -> float:
        a = np.clip(multipliers, 0.0, self.weights)
        return float(a.mean()) * self.rho / max(self.rho, self.largest_correlation(a))

    def improved(self, best: HingeSolution, v: Floats, multipliers: Floats) -> HingeSolution:
        return self.best_of([best.v, *stretched_copies(v)], [best.multipliers, multipliers])


def solve_l1_hinge_path(problems: Sequence[HingeProblem]) -> list[HingeSolution]:
    """Solve problems that differ in `rho` alone, under the L1 penalty."""
    Z, weights = problems[0].Z, problems[0].weights
    rhos = [rounded_rho(problem.rho) for problem in problems]

    def directly(rows: Floats, totals: Floats, rho: float) -> Optimum:
        solved = _Dual(rows, totals).solve(rho)
        return solved.v, solved.multipliers

    def solve_pooled(rho: float) -> HingeSolution:
        found = solve_with_pooling(directly, Z, weights, rho)
        return L1HingeProblem(Z, weights, rho).certify(*found)

    with one_thread_if_small(Z.size):
        solve = solve_pooled if is_worth_pooling(Z) else _Dual(Z, weights).solve
        solved = {rho: solve(rho) for rho in sorted(set(rhos), reverse=True)}
    return [solved[rho] for rho in rhos]


def _by_interior_point(problem: L1HingeProblem, best: HingeSolution) -> HingeSolution:
    """Improve on a solution, with the penalty written as two more rows for each column.

    [1 − v_j]₊ + [1 + v_j]₊ is |v_j| + 1 beyond ±1, and flat within: near enough, for a huge v.
    """
    (n_rows, width), Z = problem.Z.shape, problem.Z
    rows = np.vstack([Z, np.eye(width), -np.eye(width)])
    rounding = np.finfo(float).eps * np.sqrt(n_rows) * np.abs(Z).max()
    for clearance in (0.0, 0.01, 0.03, 0.1, 0.3, 1.0):
        price = n_rows * problem.rho - clearance * rounding
        if best.gap <= hinge.ROUNDING_GAP * best.objective or price <= 0:
            break
        weights = np.concatenate([problem.weights, np.full(2 * width, price)])
        steps = interior_points(HingeProblem(rows, weights, hinge.SMALLEST_RHO), careful=True)
        with np.errstate(all="ignore"):
            for v, multipliers, complementarity in steps:
                if complementarity < 1e-3 * best.objective:
                    best = problem.improved(best, v, multipliers[:n_rows])
                if complementarity < np.finfo(float).eps * best.objective:
                    break
    return best


class _Dual:
    """The dual, with every column scaled to size 1. The simplex restarts from its last basis."""

    def __init__(self, Z: Floats, weights: Floats) -> None:
        self.problem = L1HingeProblem(Z, weights, 1.0)
        sizes = np.abs(Z).max(axis=0)
        self.sizes = np.where(sizes > 0, sizes, 1.0)
        self.columns = np.ascontiguousarray((Z / self.sizes).T)
        self.highs = hinge_dual(weights)
        add_constraints(self.highs, self.columns, np.ones(len(sizes)))

    def solve(self, rho: float) -> HingeSolution:
        problem = replace(self.problem, rho=rho)
        best = problem.certify(np.zeros(len(self.sizes)), problem.weights)
        multipliers = np.zeros(len(problem.weights))
        for magnification, clearance in ROUNDS:
            checkpoint()
            if best.gap <= TARGET_GAP * best.objective:
                return best
            v, multipliers = self._solve_around(multipliers, rho, magnification, clearance)
            best = problem.improved(best, v, multipliers)
        return _by_interior_point(problem, best)

    def _solve_around(
        self, start: Floats, rho: float, magnification: float, clearance: float
    ) -> Optimum:
        """Solve for the magnified move from these multipliers. Give v, and where they end."""
        weights, n_rows = self.problem.weights, len(start)
        moves = magnification * np.array([-start, weights - start])
        if magnification > 1:
            moves = np.clip(moves, -LONGEST_MOVE, LONGEST_MOVE)
        self.highs.changeColsBounds(n_rows, np.arange(n_rows, dtype=np.int32), *moves)
        rounding = np.finfo(float).eps * (np.abs(self.columns) @ start)
        limits = np.maximum(n_rows * rho / self.sizes - clearance * rounding, 0.0)
        pulls = self.columns @ start
        for at, bounds in enumerate(magnification * np.c_[-limits - pulls, limits - pulls]):
            self.highs.changeRowBounds(at, *bounds)
        self.highs.run()  # whatever its status, the certificate says how good the answer is
        solution = self.highs.getSolution()
        duals, moved = np.array(solution.row_dual), np.array(solution.col_value)
        if len(duals) != len(limits) or not np.isfinite(duals.sum() + moved.sum()):
            return np.zeros(len(limits)), start
        v = np.where(np.abs(duals) > FEASIBILITY, -duals, 0.0) / self.sizes
        return v, np.clip(start + moved / magnification, 0.0, weights)
