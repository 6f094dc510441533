"""What SLLC warns of: a fit that is plainly too weak, and new rows unlike the training rows."""

from collections.abc import Sequence

import numpy as np

from goodsim.errors import warn
from goodsim.models.columns.scaling import BoxScaler
from goodsim.models.labels import Labels
from goodsim.option_hints import by_front_end
from goodsim.solvers.arrays import Bools, Floats, Ints, row_blocks
from goodsim.text import first_few, number, percent

# A fit is too weak if ridge regression, on rows that it has not seen, beats its accuracy on the
# training rows by this much, and by this many standard errors.
PLAIN_SHORTFALL, STANDARD_ERRORS = 0.08, 2.5
DOMINANT_SHARE = 0.75
RIDGE_ROWS, RIDGE_PENALTIES = 1000, (0.01, 0.1, 1.0)
# Of a few values, most may lie just outside the range by chance. They must then lie well outside.
FEW_VALUES, WELL_OUTSIDE = 10, 0.25
# A smaller share counts if it lies this many ranges away, as a marker such as -999 does.
SOME, FAR_OUTSIDE = 0.05, 3.0
ROUNDING = 1e-9
# By these words a page tells such a warning from the routine notes on a file.
IN_DOUBT = "The predictions may be"


def warn_if_underfitted(
    rows: Floats, labels: Labels, predicted: Ints, beta: float, is_beta_tuned: bool
) -> None:
    """Warn if the embedded training rows can be told apart far better than `predicted` does."""
    advice = f"At β = {number(beta)} the penalty may be too strong: " + by_front_end(
        python="lower beta, or use SLLCCV.",
        command_line="give a lower --beta, or none to have it tuned.",
        page="lower β, or see the Tune page.",
    )
    if is_beta_tuned:
        advice = "No other setting that the search tried did better in cross-validation."
    if not np.ptp(predicted):
        if labels.class_weight is None and np.mean(predicted == labels.codes) > DOMINANT_SHARE:
            advice += " To find a rare class, " + by_front_end(
                python='set class_weight to "balanced".',
                command_line="give --balanced.",
                page="switch on “Weigh classes equally”.",
            )
        name = labels.names[predicted[0]]
        warn(f"Every training point is predicted to be of class {name!r}. {advice}")
        return
    reached = float(np.average(predicted == labels.codes, weights=labels.weights))
    chosen = np.random.RandomState(0).permutation(len(rows))[:RIDGE_ROWS]
    error = np.sqrt(reached * (1 - reached) / len(chosen))
    plainly_better = reached + max(PLAIN_SHORTFALL, STANDARD_ERRORS * error)
    if plainly_better > 1:
        return
    possible = _leave_one_out_accuracy(rows[chosen], labels.take(chosen))
    if possible > plainly_better:
        warn(
            f"The model has underfitted: it is right on {percent(reached, 0)} of its training "
            f"points, while a simple ridge classifier gets about {percent(possible, 0)}. {advice}"
        )


def _leave_one_out_accuracy(rows: Floats, labels: Labels) -> float:
    """That of ridge regression at its best penalty, which takes one decomposition of the rows."""
    roots = np.sqrt(labels.weights)[:, None]
    targets = roots * np.column_stack([problem.signs for problem in labels.one_vs_rest])
    weighted = roots * rows
    variances, axes = np.linalg.eigh(weighted.T @ weighted)
    components, accuracies = weighted @ axes, []
    for penalty in RIDGE_PENALTIES:
        shrunk = components / (np.abs(variances) + penalty)
        own_share = np.einsum("ij,ij->i", shrunk, components)[:, None]
        # Without a row's own label, its score is this, up to a positive factor.
        scores = shrunk @ (components.T @ targets) - own_share * targets
        is_right = labels.decide(scores.T) == labels.codes
        accuracies.append(float(np.average(is_right, weights=labels.weights)))
    return max(accuracies)


def warn_if_outside_training(rows: Floats, scaler: BoxScaler, names: Sequence[str]) -> None:
    """Warn of each column whose new values lie outside its training range, or are all missing."""
    present, outside, well_outside, far_outside = np.zeros((4, rows.shape[1]))
    lowest, highest = scaler.centres - scaler.half_ranges, scaler.centres + scaler.half_ranges
    for block in row_blocks(*rows.shape):
        present += np.count_nonzero(~np.isnan(rows[block]), axis=0)
        # Few rows lie outside, and finding them first saves a small model much of its time.
        is_outside = (rows[block] < lowest) | (rows[block] > highest)
        excess = scaler.outside_range(rows[block][is_outside.any(axis=1)])
        outside += np.count_nonzero(excess > ROUNDING, axis=0)
        well_outside += np.count_nonzero(excess > WELL_OUTSIDE, axis=0)
        far_outside += np.count_nonzero(excess > FAR_OUTSIDE, axis=0)
    varied = scaler.half_ranges > 0
    mostly = 2 * np.where(present < FEW_VALUES, well_outside, outside) > present
    partly = ~mostly & varied & (far_outside > np.maximum(2, SOME * present))

    def say(columns: Bools, subject: str, advice: str) -> None:
        if not columns.any():
            return
        first, *others = np.flatnonzero(columns).tolist()
        centre, half_range = scaler.centres[first], scaler.half_ranges[first]
        also = f" The same holds for {first_few(names[at] for at in others)}." if others else ""
        warn(
            f"{subject.format(repr(names[first]))} outside its training range, "
            f"{centre - half_range:,.6g} to {centre + half_range:,.6g}.{also} {IN_DOUBT} wrong: "
            f"{advice}."
        )

    subject = "The value of {} lies" if len(rows) == 1 else "Most new values of {} lie"
    say(mostly, subject, "check the unit and the decimal mark")
    advice = "check for a code, such as -999, that stands for a missing value"
    say(partly, "Some new values of {} lie far", advice)
    if len(rows) >= FEW_VALUES and (empty := np.flatnonzero(varied & (present == 0)).tolist()):
        warn(
            f"No new row has a value of {first_few(names[at] for at in empty)}, so the median "
            f"of the training rows is used instead. {IN_DOUBT} worse."
        )
