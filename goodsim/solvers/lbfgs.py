"""L-BFGS without bounds, for a loss with kinks and tens of thousands of unknowns.

SciPy's L-BFGS-B takes about 4 ms a step at that size, which is more than such a loss does. The line
search is Lewis and Overton's, which asks for the weak Wolfe conditions alone.
"""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy.linalg import get_blas_funcs

from goodsim.solvers.arrays import Floats

MEMORY = 10
MAX_TRIALS = 30
DECREASE, CURVATURE = 1e-4, 0.9
LEAST_GAIN = 1e-5

# A point in; the value and the gradient out.
Loss = Callable[[Floats], tuple[float, Floats]]


def minimise(
    loss: Loss, point: Floats, most_steps: int, least_gain: float = LEAST_GAIN, window: int = 1
) -> tuple[Floats, list[float]]:
    """Give the last point, and the values from the start on.

    It stops early if no step helps, or the last `window` gained under `least_gain` of the value.
    """
    value, gradient = loss(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    values = [value]
    while gradient @ gradient > 0 and len(values) <= most_steps:
        found = _line_search(loss, point, value, gradient, _direction(gradient, history))
        if found is None:
            if not history:
                break
            history.clear()
            continue
        step, change = found[0] - point, found[2] - gradient
        if (curvature := float(step @ change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = found
        values.append(value)
        if len(values) > window and values[-1 - window] - value < least_gain * value:
            break
    return point, values


def _direction(gradient: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    if not history:
        return -gradient / np.linalg.norm(gradient)
    add = get_blas_funcs("axpy", [gradient])  # NumPy would allocate
    direction, shares = -gradient, []
    for step, change, curvature in reversed(history):
        shares.append(float(step @ direction) / curvature)
        direction = add(change, direction, a=-shares[-1])
    _, change, curvature = history[-1]
    direction *= curvature / float(change @ change)
    for step, change, curvature in history:
        direction = add(step, direction, a=shares.pop() - float(change @ direction) / curvature)
    return direction


def _line_search(
    loss: Loss, point: Floats, value: float, gradient: Floats, direction: Floats
) -> tuple[Floats, float, Floats] | None:
    slope = float(gradient @ direction)
    short, length, long, found = 0.0, 1.0, np.inf, None
    for _ in range(MAX_TRIALS if slope < 0 else 0):
        trial = point + length * direction
        new_value, new_gradient = loss(trial)
        if new_value < value + DECREASE * length * slope:
            short, found = length, (trial, new_value, new_gradient)
            if new_gradient @ direction >= CURVATURE * slope:
                break
        else:
            long = length
        length = 4 * short if long == np.inf else (short + long) / 2
    return found
