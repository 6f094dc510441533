"""Information-theoretic metric learning (Davis et al.), solved to a certified relative gap.

    minimise over M ≻ 0, ξ   tr M − log det M − width + γ Σ_c (ξ_c − log ξ_c − 1)
    subject to               δ_c (z_cᵀ M z_c − ξ_c) ≤ 0

z_c is a pair's difference over the root of its bound, so that every bound is 1. δ_c is +1 for a
pair of one class and −1 for a pair of two. Any λ gives a lower bound through the dual,

    maximise over λ ≥ 0      log det P + γ Σ_c log(1 − δ_c λ_c / γ),   P = I + Σ_c δ_c λ_c z_c z_cᵀ,

and an upper bound through M = P⁻¹. Projected Newton steps on the dual close the gap in about ten
iterations at moderate γ. At large γ they can creep along the edge where P is singular, so a
primal-dual interior-point method, which is slower but keeps off that edge, takes over.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigvalsh, lapack
from scipy.sparse.linalg import LinearOperator, cg
from scipy.spatial.distance import pdist

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, Ints, squared_norms
from goodsim.solvers.pairs import PairSampler
from goodsim.solvers.threads import one_thread_if_small

TOLERANCE = 1e-6
TARGET_GAP = 1e-9
NEWTON_ITERATIONS = 30
MAX_ITERATIONS = 300
# Up to this many pairs, a matrix with a row and a column for each is affordable.
DIRECT_PAIRS = 3000
# The bounds are percentiles over the pairs of at most this many rows.
BOUND_ROWS = 1000
# Rows whose squared distance is below this share of a long one differ by rounding alone.
SAME_ROW = 1e-20


@dataclass(frozen=True)
class ItmlSolution:
    """Multipliers, and all that follows from them."""

    multipliers: Floats
    L: Floats  # M = LᵀL
    mapped: Floats  # L z, for each pair
    distances: Floats  # zᵀ M z
    slacks: Floats  # ξ
    objective: float
    lower_bound: float
    n_iterations: int = 0  # of the whole solve, once it has ended

    @property
    def gap(self) -> float:
        return max(0.0, self.objective - self.lower_bound)

    @property
    def converged(self) -> bool:
        return self.is_within(TOLERANCE)

    def is_within(self, tolerance: float) -> bool:
        # tr M − width carries rounding error, however near to 0 the objective is.
        return self.gap <= tolerance * self.objective + 1e-14 * len(self.L)


@dataclass(frozen=True)
class ItmlProblem:
    Z: Floats  # no row may be zero
    signs: Floats  # δ
    gamma: float

    def evaluate(self, multipliers: Floats) -> ItmlSolution | None:
        """Both bounds at these multipliers, or None where the dual is not defined."""
        signed = self.signs * multipliers
        shares = signed / self.gamma
        if not np.all(shares < 1):
            return None
        inverse = (self.Z.T * signed) @ self.Z
        inverse.flat[:: len(inverse) + 1] += 1.0
        root, failed = lapack.dpotrf(inverse.T, lower=1, overwrite_a=1)
        if failed:
            return None
        log_det = 2 * float(np.log(root.diagonal()).sum())
        L = lapack.dtrtri(root, lower=1, overwrite_c=1)[0]
        mapped = self.Z @ L.T
        distances = squared_norms(mapped)
        missed = distances[self.signs * (distances - 1) > 0]  # the best slack for any other is 1
        divergence = np.vdot(L, L) - len(L) + log_det
        objective = float(divergence + self.gamma * np.sum(missed - 1 - np.log(missed)))
        bound = log_det + self.gamma * float(np.log1p(-shares).sum())
        if not np.isfinite(objective + bound):
            return None
        return ItmlSolution(multipliers, L, mapped, distances, 1 / (1 - shares), objective, bound)


def distance_bounds(X: Floats, random: np.random.RandomState) -> Floats | None:
    """The 5th and 95th percentiles of the squared distances between rows that differ, if any do.

    Duplicates are left out because no M ≻ 0 could bring two different rows within a bound of 0.
    """
    if len(X) > BOUND_ROWS:
        sample = X[random.choice(len(X), BOUND_ROWS, replace=False)]
        if not np.ptp(sample, axis=0).any():  # the few rows that differ were all missed
            sample[-1] = X[np.argmax(squared_norms(X - sample[0]))]
        X = sample
    distances = pdist(X, "sqeuclidean")
    distances.sort()
    if not len(distances):
        return None
    for share in (0.0, SAME_ROW):
        long = distances[int(0.95 * len(distances))]
        distances = distances[np.searchsorted(distances, share * long, side="right") :]
        if not len(distances):
            return None
    # NumPy's percentile would take longer than the sort did, even on sorted values.
    positions = np.array([0.05, 0.95]) * (len(distances) - 1)
    below, above = distances[positions.astype(int)], distances[np.ceil(positions).astype(int)]
    return below + positions % 1 * (above - below)


def draw_pairs(codes: Ints, count: int, random: np.random.RandomState) -> tuple[Ints, Floats]:
    """`count` pairs of rows within classes, then as many across them; and each pair's δ."""
    sampler = PairSampler(codes, random)
    alike = sampler.rows_not_alone_in_class(count)
    unlike = random.randint(len(codes), size=count)
    others = np.concatenate([sampler.same_class(alike), sampler.other_class(unlike)])
    pairs = np.column_stack([np.concatenate([alike, unlike]), others])
    return pairs, np.repeat([1.0, -1.0], [len(alike), count])


def pair_problem(
    X: Floats, pairs: Ints, signs: Floats, bounds: Floats, gamma: float
) -> ItmlProblem:
    """The problem for these pairs, less those of two equal rows, which no M can move."""
    differences = X[pairs[:, 0]] - X[pairs[:, 1]]
    kept = squared_norms(differences) > SAME_ROW * bounds[1]
    Z = differences / np.sqrt(np.where(signs > 0, *bounds))[:, None]
    return ItmlProblem(Z[kept], signs[kept], gamma)


def solve_itml(problem: ItmlProblem) -> ItmlSolution:
    # Trial steps may overflow; `evaluate` refuses them.
    with one_thread_if_small(problem.Z.size), np.errstate(all="ignore"):
        direct = len(problem.Z) <= DIRECT_PAIRS
        best, count = _projected_newton(problem, NEWTON_ITERATIONS if direct else MAX_ITERATIONS)
        if direct and not best.converged:
            best, more = _interior_point(problem, best)
            count += more
    return replace(best, n_iterations=count)


def _projected_newton(problem: ItmlProblem, limit: int) -> tuple[ItmlSolution, int]:
    """The iterate of least objective, or the first to close the gap; and the steps taken."""
    best = point = problem.evaluate(np.zeros(len(problem.Z)))
    assert best is not None  # λ = 0 is M = I
    for count in range(limit):
        checkpoint()
        if point is None:
            return best, count
        if point.is_within(TARGET_GAP):
            return point, count
        point = _newton_step(problem, point)
        if point is not None and point.objective < best.objective:
            best = point
    return best, limit


def _newton_step(problem: ItmlProblem, point: ItmlSolution) -> ItmlSolution | None:
    """The next iterate, or None if no step helps."""
    signs, multipliers = problem.signs, point.multipliers
    excess = point.distances - point.slacks
    gradient = signs * excess
    slack_curvature = point.slacks**2 / problem.gamma
    # A multiplier that its own curvature would take below 0 goes to 0, and out of the system.
    free = multipliers + gradient / (slack_curvature + point.distances**2) > 0
    step = -multipliers
    if free.any():
        solved = _solve_newton_system(point.mapped[free], slack_curvature[free], excess[free])
        step[free] = signs[free] * solved
    for halvings in range(50):
        checkpoint()
        trial = problem.evaluate(np.maximum(multipliers + 0.5**halvings * step, 0.0))
        if trial is not None:
            promised = max(0.0, float(gradient @ (trial.multipliers - multipliers)))
            gained = trial.lower_bound - point.lower_bound
            # The last gains of the dual are lost in rounding, while the gap still shows them.
            if gained > 1e-4 * promised or trial.gap < point.gap / 2:
                return trial
    return None


def _solve_newton_system(mapped: Floats, diagonal: Floats, right: Floats) -> Floats:
    """Solve ((W Wᵀ) ∘ (W Wᵀ) + diag) u = right, where W is `mapped`."""
    if len(mapped) <= DIRECT_PAIRS:
        return _solve_positive(np.square(mapped @ mapped.T), diagonal, right)

    def multiply(u: Floats) -> Floats:
        checkpoint()
        return np.einsum("ij,ij->i", mapped @ ((mapped.T * u) @ mapped), mapped) + diagonal * u

    shape, sizes = (len(right), len(right)), squared_norms(mapped) ** 2 + diagonal
    system = LinearOperator(shape, multiply, dtype=np.float64)
    preconditioner = LinearOperator(shape, lambda u: u / sizes, dtype=np.float64)
    return cg(system, right, rtol=1e-6, maxiter=200, M=preconditioner)[0]


def _solve_positive(matrix: Floats, diagonal: Floats, right: Floats) -> Floats:
    """Solve (matrix + diag) u = right, overwriting the matrix. NaN if it is not positive."""
    # A pair drawn twice would leave the system singular once `diagonal` is lost to rounding.
    matrix.flat[:: len(matrix) + 1] += diagonal + 1e-14 * matrix.diagonal()
    _, solution, failed = lapack.dposv(matrix.T, right, lower=1, overwrite_a=1)
    return np.full(len(right), np.nan) if failed else solution


def _interior_point(problem: ItmlProblem, best: ItmlSolution) -> tuple[ItmlSolution, int]:
    """Improve on `best`, from a fresh start. M and ξ are unknowns of their own here.

    Each step is Newton's for M P = max(1, μ) I, ξ (γ − δλ) = max(γ, μ) and λ s = μ, where
    s = δ (ξ − zᵀMz) is a constraint's surplus, and the barrier weight μ falls towards 0.
    """
    signs, gamma = problem.signs, problem.gamma
    point = problem.evaluate(_inner_multipliers(problem))
    if point is None:
        return best, 0
    barrier = point.gap / len(signs)
    surplus, slacks = barrier / point.multipliers, point.slacks
    M, length = max(1.0, barrier) * point.L.T @ point.L, 0.5
    for count in range(1, MAX_ITERATIONS + 1):
        checkpoint()
        multipliers, W = point.multipliers, point.mapped
        room = gamma - signs * multipliers
        # A short step means that the iterate is off centre, so μ waits for it.
        barrier = float(multipliers @ surplus) / len(signs) * max(0.02, 1 - length)
        metric_target, slack_target = max(1.0, barrier), max(gamma, barrier)
        # In the coordinates of W, P is I.
        root = lapack.dtrtri(point.L, lower=1)[0]
        local = root.T @ M @ root
        diagonal = slacks / room + surplus / multipliers
        aims = metric_target * point.distances - slack_target / room + signs * barrier / multipliers
        signed = _solve_positive((W @ local @ W.T) * (W @ W.T), diagonal, aims)
        d_multipliers, d_inverse = signs * signed, (W.T * signed) @ W
        d_surplus = (barrier - surplus * d_multipliers) / multipliers - surplus
        d_slacks = (slack_target + slacks * signed) / room - slacks
        product = local @ d_inverse
        d_local = metric_target * np.eye(len(M)) - local - (product + product.T) / 2
        try:
            dual = _step_length(d_multipliers / multipliers, -signed / room, eigvalsh(d_inverse))
            primal = _step_length(d_surplus / surplus, d_slacks / slacks, eigvalsh(d_local, local))
        except ValueError:  # rounding has cost a matrix its definiteness
            return best, count
        surplus, slacks = surplus + primal * d_surplus, slacks + primal * d_slacks
        M, length = M + primal * point.L.T @ d_local @ point.L, min(primal, dual)
        point = problem.evaluate(multipliers + dual * d_multipliers)
        if point is None:
            return best, count
        if point.is_within(TARGET_GAP):
            return point, count
        best = min(best, point, key=lambda iterate: iterate.gap)
        if multipliers @ surplus < 1e-6 * TARGET_GAP * best.objective:  # only rounding is left
            return best, count
    return best, MAX_ITERATIONS


def _inner_multipliers(problem: ItmlProblem) -> Floats:
    """Positive multipliers with λ ≤ γ/2 and P ⪰ I/2."""
    multipliers = np.minimum(problem.gamma / 2, 1 / squared_norms(problem.Z))
    apart = problem.signs < 0
    push = (problem.Z.T * (apart * multipliers)) @ problem.Z
    multipliers[apart] /= max(1.0, 2 * eigvalsh(push)[-1])
    return multipliers


def _step_length(*relative_changes: Floats) -> float:
    """At most 1, and such that no positive quantity loses over nine tenths of itself."""
    return 0.9 / max(0.9, *(-float(changes.min()) for changes in relative_changes))
