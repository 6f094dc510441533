"""The hinge problem for many values of ρ, with as few solves as its certificate allows.

While the same rows stay on the margin, v is linear in 1/ρ and the multipliers are linear in ρ. So a
point between two solved ones is first interpolated, and solved only if its gap is too large.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goodsim.jobs import checkpoint
from goodsim.solvers.hinge import TARGET_GAP, HingeProblem, HingeSolution, solve_hinge
from goodsim.solvers.threads import one_thread_if_small

ACCEPTED_GAP = 3 * TARGET_GAP


def rounded_rho(rho: float) -> float:
    """Round off the last bits, in which products such as βγ² differ that are equal on paper."""
    return float(f"{rho:.12e}")


def solve_hinge_path(problems: Sequence[HingeProblem]) -> list[HingeSolution]:
    """Solve problems that differ in `rho` and `radius` alone."""
    if len(problems) == 1:
        return [solve_hinge(problems[0])]
    with one_thread_if_small(problems[0].Z.size):
        keys = [rounded_rho(problem.rho) for problem in problems]
        rhos = sorted(set(keys))
        path = _unlimited_path([replace(problems[0], rho=rho, radius=np.inf) for rho in rhos])
        free = dict(zip(rhos, path, strict=True))
        limited: dict[float, HingeSolution] = {}  # a binding limit gives one v, whatever ρ is
        solutions = []
        for problem, key in zip(problems, keys, strict=True):
            solved = free[key]
            if np.linalg.norm(solved.v) > problem.radius:
                if problem.radius not in limited:
                    limited[problem.radius] = solve_hinge(problem)
                solved = limited[problem.radius]
                solved = problem.certify(solved.v, solved.multipliers, solved.rho)
            solutions.append(solved)
        return solutions


def _unlimited_path(problems: list[HingeProblem]) -> list[HingeSolution]:
    last = len(problems) - 1
    solved = {end: solve_hinge(problems[end]) for end in {0, last}}
    intervals = [(0, last)]
    while intervals:
        checkpoint()
        low, high = intervals.pop()
        if high - low > 1:
            middle = (low + high) // 2
            guess = _interpolated(problems[middle], solved[low], solved[high])
            accepted = guess.gap <= ACCEPTED_GAP * guess.objective
            solved[middle] = guess if accepted else solve_hinge(problems[middle])
            intervals += [(low, middle), (middle, high)]
    return [solved[position] for position in range(len(problems))]


def _interpolated(problem: HingeProblem, low: HingeSolution, high: HingeSolution) -> HingeSolution:
    rho = problem.rho
    towards_high = (rho - low.rho) / (high.rho - low.rho)
    towards_low = (1 / rho - 1 / high.rho) / (1 / low.rho - 1 / high.rho)
    multipliers = low.multipliers + towards_high * (high.multipliers - low.multipliers)
    return problem.certify(high.v + towards_low * (low.v - high.v), multipliers)
