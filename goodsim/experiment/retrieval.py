"""How well a similarity finds rows of a query's class. Test rows query the training rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler

from goodsim.experiment.stages import Stages, once_for
from goodsim.methods.description import Description
from goodsim.models.columns.scaling import BoxScaler
from goodsim.models.similarities.interface import factorise
from goodsim.solvers.arrays import Bools, Floats, Ints

COSINE = "plain cosine"
# Of a large table, only so many test rows are queries as make this many pairs.
MOST_PAIRS, FEWEST_QUERIES = 3_000_000, 100


@dataclass(frozen=True)
class Retrieval:
    p_at_1: float = np.nan
    mean_average_precision: float = np.nan

    @classmethod
    def of(cls, K: Floats, is_relevant: Bools) -> "Retrieval":
        """Score the rankings in K's rows. Rows that tie all take the last of their ranks."""
        order = np.argsort(-K, axis=1)
        values, hits = (np.take_along_axis(each, order, axis=1) for each in (K, is_relevant))
        last = np.where(np.diff(values, append=-np.inf) < 0, np.arange(K.shape[1]), K.shape[1])
        last = np.minimum.accumulate(last[:, ::-1], axis=1)[:, ::-1]
        precisions = np.take_along_axis(hits.cumsum(axis=1), last, axis=1) / (last + 1)
        averages = (precisions * hits).sum(axis=1) / hits.sum(axis=1).clip(1)
        return cls(float(precisions[:, 0].mean()), float(averages.mean()))


def similarities(stages: Stages, method: Description, rows: Ints, others: Ints) -> Floats:
    """K from some of the table's rows to others. Of one for each class, it is the predicted's."""
    mapped, fits = stages.rows(method), stages.fits(method).value
    which = stages.trained(method).value.predicted[0, rows] if fits[1:] else np.zeros_like(rows)
    K = np.empty((len(rows), len(others)))
    for code in np.unique(which):
        U, W = factorise(fits[code].similarity, mapped[rows[which == code]], mapped[others])
        K[which == code] = U if W is None else U @ W.T
    return K


def _queries(stages: Stages) -> Ints:
    test, most = stages.split.test, max(FEWEST_QUERIES, MOST_PAIRS // len(stages.split.train))
    return np.random.RandomState(0).permutation(test)[:most]


def _scored(stages: Stages, K: Floats) -> Retrieval:
    codes = stages.split.labels.codes
    return Retrieval.of(K, codes[_queries(stages), None] == codes[stages.split.train])


@once_for(lambda stages, method: (stages.key(method), stages.settings.lam))
def retrieval(stages: Stages, method: Description) -> Retrieval:
    return _scored(stages, similarities(stages, method, _queries(stages), stages.split.train))


@once_for()
def cosine_retrieval(stages: Stages) -> Retrieval:
    """Score the cosine of standardised columns. Pixels, texts and vectors stay as they are."""
    split, rows = stages.split, stages.split.X.copy()
    if not stages.dataset.image_shape:
        rows = BoxScaler.fit(rows[split.train]).filled(rows)
        rows = StandardScaler().fit(rows[split.train]).transform(rows)
    for name, own in split.encoder.transformers.items():
        if (centre := getattr(own, "centre", None)) is not None:
            at = split.column_blocks[name].start + np.arange(len(centre))
            rows[:, at] = split.X[:, at] + own.scale * centre  # type: ignore[union-attr]
    rows = np.nan_to_num(rows)
    return _scored(stages, cosine_similarity(rows[_queries(stages)], rows[split.train]))
