"""Fitting a vote of a few training rows to target probabilities.

    K(x, z) = exp(−‖L(x − z)‖²)
    score_c(x) = b_c + Σ a_j K(x, z_j), over the landmarks z_j of class c, with each a_j > 0

It minimises the cross-entropy of the scores' softmax, plus small penalties on a, b, s and D, where
L = s(I + D). Landmarks are added greedily, and L-BFGS then moves s, D, a and b together. The
problem is not convex, so there is no certificate.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, Ints, squared_distances, squared_norms
from goodsim.solvers.lbfgs import minimise
from goodsim.solvers.softmax_loss import cross_entropy

# The prices of ‖D‖², of log²(s / FIRST_SCALE) and of ‖a‖², against a loss summed over the rows.
SHAPE_PENALTY, SCALE_PENALTY, WEIGHT_PENALTY = 6.0, 6.0, 0.0003
FIRST_SCALE = 2.0
# For each row, the price of unequal intercepts. It lets the votes decide wherever they can.
INTERCEPT_PENALTY = 0.005
# The path is refined at each of these numbers of landmarks, and any model once more at its own.
SIZES = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)
STEPS, LAST_STEPS = 20, 60
DAMPING = 0.1  # added to every curvature, so that a first step stays short
# A few landmarks favour a wide similarity in few directions, under which more would add little. So
# early steps pay at least EARLY_PENALTY a row on ‖D‖², and also try a fresh, narrow start.
EARLY_SIZES, EARLY_PENALTY, RESTART_SCALE = 16, 0.03, 3.0
GREEDY_ROWS = 3000
# Beyond this squared distance a similarity is 0 for all purposes, and far beyond, slow to multiply.
FARTHEST = 40.0


@dataclass(frozen=True)
class Vote:
    """Some landmarks with their weights, in the order in which they were chosen."""

    landmarks: Ints  # positions among the problem's points
    weights: Floats
    intercepts: Floats
    scale: float
    shape: Floats  # D

    @property
    def L(self) -> Floats:
        return self.scale * (np.eye(len(self.shape)) + self.shape)


@dataclass(frozen=True)
class VoteProblem:
    """Points whose mean squared distance is 1. The first are training rows, which have `codes`."""

    points: Floats
    targets: Floats  # over classes × points
    weights: Floats  # their sum is the number of training rows
    codes: Ints  # the classes of the first points, or −1 for one that may not be a landmark
    shape_penalty: float = SHAPE_PENALTY

    @property
    def intercept_penalty(self) -> float:
        return INTERCEPT_PENALTY * float(self.weights.sum())

    def _similarities(self, vote: Vote, landmarks: Ints) -> tuple[Floats, Floats]:
        """The mapped points, and K over landmarks × points."""
        mapped = self.points @ vote.L.T.astype(self.points.dtype)
        squares = squared_distances(mapped[landmarks], mapped)
        return mapped, np.exp(-np.minimum(squares, FARTHEST, out=squares), out=squares)

    def _scores(self, vote: Vote, K: Floats) -> Floats:
        is_own = self.codes[vote.landmarks] == np.arange(len(self.targets))[:, None]
        scores = (is_own * vote.weights).astype(K.dtype) @ K
        return scores + vote.intercepts[:, None].astype(K.dtype)

    def scores(self, vote: Vote) -> Floats:
        return self._scores(vote, self._similarities(vote, vote.landmarks)[1])

    def loss(self, vote: Vote) -> tuple[float, Floats]:
        """The objective, and its gradient in log s, the weights before softplus, b and D."""
        checkpoint()
        at, a, D = vote.landmarks, vote.weights, vote.shape
        mapped, K = self._similarities(vote, at)
        value, errors = cross_entropy(self._scores(vote, K), self.targets, self.weights)
        by_pair = errors[self.codes[at]] * K * a[:, None].astype(K.dtype)
        of_weights = by_pair.sum(axis=1)
        of_mapped = by_pair.sum(axis=0)[:, None] * mapped - by_pair.T @ mapped[at]
        of_mapped[at] += of_weights[:, None] * mapped[at] - by_pair @ mapped
        of_map = -2.0 * (of_mapped.T @ self.points).astype(float)
        log_scale = np.log(vote.scale / FIRST_SCALE)
        centred_intercepts = vote.intercepts - vote.intercepts.mean()
        gradient = [
            [np.vdot(of_map, vote.L) + 2 * SCALE_PENALTY * log_scale],
            (of_weights / a + 2 * WEIGHT_PENALTY * a) * _slopes(a),
            errors.sum(axis=1) + 2 * self.intercept_penalty * centred_intercepts,
            (vote.scale * of_map + 2 * self.shape_penalty * D).ravel(),
        ]
        value += self.shape_penalty * float(np.vdot(D, D)) + WEIGHT_PENALTY * float(a @ a)
        value += self.intercept_penalty * float(centred_intercepts @ centred_intercepts)
        return value + SCALE_PENALTY * log_scale**2, np.concatenate(gradient)

    def _curvatures(self, vote: Vote) -> tuple[Floats, Floats]:
        """The Gauss–Newton matrix of log s, u and b, and a guess at its diagonal for D."""
        K = self._similarities(vote, vote.landmarks)[1]
        shares, n_classes = softmax(self._scores(vote, K), axis=0), len(self.targets)
        # Each parameter but s moves one class's score.
        of_weights = K * _slopes(vote.weights)[:, None]
        moves = np.vstack([of_weights, np.ones(shares.shape)]).astype(K.dtype)
        codes = np.append(self.codes[vote.landmarks], range(n_classes))
        weighed = moves * shares[codes] * self.weights
        H = (weighed @ moves.T) * (codes == codes[:, None]) - weighed @ (moves * shares[codes]).T
        H[-n_classes:, -n_classes:] += 2 * self.intercept_penalty * np.eye(n_classes)
        of_scale = self._scores(vote, 2 * K * np.log(K))
        of_scale -= (shares * of_scale).sum(axis=0)
        scale_with_others = (weighed * of_scale[codes]).sum(axis=1)
        scale_with_itself = float((shares * of_scale**2).sum(axis=0) @ self.weights)
        variances = self.points.var(axis=0) / (self.points.var(axis=0).sum() or 1)
        of_shape = scale_with_itself * np.outer(variances, variances).ravel()
        H = np.block([[scale_with_itself, scale_with_others], [scale_with_others[:, None], H]])
        return H, of_shape + 2 * self.shape_penalty

    def refined(self, vote: Vote, n_steps: int) -> Vote:
        """Run L-BFGS in coordinates that even out the curvature, or it would take far longer."""
        H, of_shape = self._curvatures(vote)
        values, vectors = np.linalg.eigh(H)
        stretch, size = vectors / np.sqrt(np.abs(values) + DAMPING), len(H)
        start = free_parameters(vote)

        def at(step: Floats) -> Vote:
            move = np.append(stretch @ step[:size], step[size:] / of_shape**0.5)
            return with_parameters(vote, start + move)

        def loss(step: Floats) -> tuple[float, Floats]:
            value, gradient = self.loss(at(step))
            return value, np.append(gradient[:size] @ stretch, gradient[size:] / of_shape**0.5)

        return at(minimise(loss, np.zeros(len(start)), n_steps)[0])

    def grown(self, vote: Vote, size: int) -> Vote:
        """Add the rows that lower a quadratic model of the loss most. Each class gets one first."""
        head = slice(max(GREEDY_ROWS, len(self.codes)))
        part = VoteProblem(self.points[head], self.targets[:, head], self.weights[head], self.codes)
        K = part._similarities(vote, np.arange(len(self.codes)))[1]
        shares = softmax(part._scores(vote, K[vote.landmarks]), axis=0)
        by_class = [_Candidates(part, code, K, shares[code], vote) for code in range(len(shares))]
        landmarks, weights = list(vote.landmarks), list(vote.weights)
        for count in range(len(landmarks), size):
            best = max(by_class, key=lambda each: each.gains.max())
            row, weight = (by_class[count] if count < len(by_class) else best).take_best()
            landmarks.append(row)
            weights.append(weight)
        return replace(vote, landmarks=np.array(landmarks), weights=np.array(weights))


def free_parameters(vote: Vote) -> Floats:
    """The vote as free parameters: log s, u with a = softplus(u), b and D."""
    free_weights = vote.weights + np.log(_slopes(vote.weights))
    return np.concatenate([[np.log(vote.scale)], free_weights, vote.intercepts, vote.shape.ravel()])


def _slopes(weights: Floats) -> Floats:
    """The derivative of softplus, where it has these values."""
    return -np.expm1(-weights)


def with_parameters(vote: Vote, parameters: Floats) -> Vote:
    """The same landmarks, with these free parameters."""
    ends = np.cumsum([1, len(vote.landmarks), len(vote.intercepts)])
    log_scale, free_weights, intercepts, D = np.split(parameters, ends)
    scale, weights = np.exp(np.clip(log_scale[0], -9, 9)), np.logaddexp(0, free_weights.clip(-9))
    return Vote(vote.landmarks, weights, intercepts, float(scale), D.reshape(vote.shape.shape))


class _Candidates:
    """The rows of one class, and what each could add to the landmarks that the class has."""

    def __init__(self, part: VoteProblem, code: int, K: Floats, shares: Floats, vote: Vote) -> None:
        self._rows = np.flatnonzero(part.codes == code)
        self._is_taken = np.isin(self._rows, vote.landmarks)
        roots = np.sqrt(part.weights * np.maximum(shares * (1 - shares), 1e-3))
        self._residuals = part.weights * (part.targets[code] - shares) / roots
        votes = K[self._rows] * roots
        basis = np.linalg.qr(np.vstack([roots, votes[self._is_taken]]).T)[0]
        self._votes = votes - votes @ basis @ basis.T
        self._measure()

    def _measure(self) -> None:
        slopes = self._votes @ self._residuals
        self._steps = slopes / (squared_norms(self._votes) + 2 * WEIGHT_PENALTY)
        self.gains = np.where(self._is_taken, -np.inf, self._steps * np.abs(slopes))

    def take_best(self) -> tuple[int, float]:
        """Give the best row with a first weight, and take its part out of the others."""
        checkpoint()
        best = int(self.gains.argmax())
        weight, taken = float(np.clip(self._steps[best] / 2, 0.05, 3)), self._votes[best]
        self._votes = self._votes - np.outer(self._votes @ taken / (taken @ taken or 1), taken)
        self._is_taken[best] = True
        self._measure()
        return int(self._rows[best]), weight


class VotePath:
    """The votes of one problem by their number of landmarks. Each keeps a smaller one's rows."""

    def __init__(self, problem: VoteProblem) -> None:
        self.problem, n_classes, width = problem, len(problem.targets), problem.points.shape[1]
        self.fewest, self.most = n_classes, int(np.count_nonzero(problem.codes >= 0))
        self.sizes = [n_classes, *(size for size in SIZES if n_classes < size <= self.most)]
        intercepts = np.log(problem.targets @ problem.weights).astype(float)
        empty = Vote(np.zeros(0, int), np.zeros(0), intercepts, FIRST_SCALE, np.zeros((width,) * 2))
        self._steps = {0: empty}

    def step(self, size: int) -> Vote:
        """The vote with this many landmarks, refined a little."""
        if size not in self._steps:
            before = self.step(max((each for each in self.sizes if each < size), default=0))
            problem, starts = self.problem, [before]
            if size <= EARLY_SIZES:
                penalty = max(SHAPE_PENALTY, EARLY_PENALTY * float(problem.weights.sum()))
                problem = replace(problem, shape_penalty=penalty)
                starts.append(replace(before, scale=RESTART_SCALE, shape=0 * before.shape))
            votes = (problem.refined(problem.grown(start, size), STEPS) for start in starts)
            self._steps[size] = min(votes, key=lambda vote: problem.loss(vote)[0])
        return self._steps[size]

    def vote(self, size: int) -> Vote:
        """The finished vote with this many landmarks, or as near to that as there can be."""
        return self.problem.refined(self.step(min(max(size, self.fewest), self.most)), LAST_STEPS)
