"""The result of a comparison: its scores, tests, tables and notes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from goodsim.experiment.retrieval import COSINE, Retrieval
from goodsim.experiment.run import TrainedMethod
from goodsim.experiment.scores import RepeatedScore, Score
from goodsim.experiment.settings import Settings
from goodsim.experiment.verdict import paired_tests, repeated_tests, verdict_text
from goodsim.methods.catalog import BUILT_IN, plain_name
from goodsim.methods.description import Description
from goodsim.methods.parameters import SLIDERS, is_param_name, logarithmic
from goodsim.solvers.arrays import Floats, Ints
from goodsim.text import file_size, html_table, listing, number, percent

PATH_LAMS = logarithmic(-3, 3)[::2]
SAME_SETTINGS = (
    "Every split starts from the same settings. If they were chosen on this table, as the first "
    "ones are, later splits test on rows that helped to choose them, which may favour K_A. "
    "With tune_all=True, each split tunes every method on its own training rows."
)

CLEARLY_WORSE = 0.01
TRAINED_ON_AVERAGES = (
    "this finds alike rows less well than the plain cosine, because it was trained on averages. A "
    "row only has to be more similar to its own class on the whole, so its most similar rows are "
    "that class's extremes, and they are all wrong when the predicted class is. To find what is "
    "alike, use K_M or LMNN."
)


@dataclass(frozen=True, repr=False, eq=False)
class ComparedMethod(TrainedMethod):
    """A method at the settings that were chosen for its linear classifier."""

    margins: Floats  # rescaled, of every row
    path_sizes: Ints  # for each of PATH_LAMS
    path_accuracies: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True)
class LaterSplit:
    """The scores on a split after the first, and why any method failed on it."""

    scores: dict[str, Score]
    failures: dict[str, str]
    cosine: Retrieval


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Results on one split or several. The fields from `compared` on are private."""

    settings: Settings
    classes: tuple[object, object]
    compared: dict[str, Description]
    has_many_classes: bool
    about_test_rows: tuple[str, ...]
    n_rows: int
    cosine: Retrieval
    scores: tuple[Score, ...] = ()  # on the first split, as `methods` are
    methods: dict[str, ComparedMethod] = field(default_factory=dict)
    failures: tuple[str, ...] = ()
    later: tuple[LaterSplit, ...] = ()

    @property
    def n_splits(self) -> int:
        return 1 + len(self.later)

    @property
    def subject(self) -> str:
        """The method that the verdict is about: `settings.method`, or K_A if that has no score."""
        asked = self.settings.method
        return asked if asked in self.methods else self.scores[0].method

    @property
    def repeated(self) -> list[RepeatedScore]:
        return [
            RepeatedScore([score, *(split.scores[score.name] for split in self.later)], self.n_rows)
            for score in self.scores
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method and classifier. Over several splits, it has their means."""
        if self.later:
            return pd.DataFrame(map(_means, self.repeated))
        params = [name for score in self.scores for name in score.chosen if is_param_name(name)]
        tuned = ("sigma", "beta", "C", *params)
        return pd.DataFrame(
            {
                "method": score.method,
                "classifier": score.classifier,
                "accuracy": score.accuracy.value,
                "low": score.accuracy.low,
                "high": score.accuracy.high,
                "balanced_accuracy": score.balanced_accuracy,
                "size": score.size,
                "lam": score.lam,
                **{name: score.chosen.get(name, np.nan) for name in tuned},
                "fit_seconds": score.seconds,
                "bytes": score.n_bytes,
                **vars(score.retrieval),
            }
            for score in self.scores
        ).astype({"size": "Int64", "bytes": "Int64", "lam": float})

    @property
    def retrieval(self) -> pd.DataFrame:
        """How well the plain cosine and each similarity find training rows of a query's class."""
        found = {COSINE: [self.cosine, *(split.cosine for split in self.later)]}
        for each in self.repeated:
            if each.first.method in self.methods:
                found[each.first.method] = [score.retrieval for score in each.scores]
        means = [{"method": name, **pd.DataFrame(each).mean()} for name, each in found.items()]
        return pd.DataFrame(means)

    @property
    def tests(self) -> pd.DataFrame:
        """Paired tests of `settings.method` against each rival, with Holm's correction.

        On one split they are exact McNemar tests or, with class weights or groups, sign-flip tests.
        Over several they are Nadeau and Bengio's corrected t-tests, and `wins` and `losses`
        count splits, not rows. With class weights, all are about balanced accuracy.
        """
        if self.later:
            return repeated_tests(self.repeated, self.subject)
        return paired_tests(self.scores, self.subject)

    @property
    def verdict(self) -> str:
        """The tests in plain words."""
        verdict = verdict_text(self.tests, self.subject, self.n_splits)
        return f"By balanced accuracy: {verdict}" if self.settings.class_weight else verdict

    @property
    def notes(self) -> tuple[str, ...]:
        """Why any method is left out, and the caveats of the others."""
        is_favoured = self.later and not self.settings.tune_all
        return (*self.failures, *self.caveats, *([SAME_SETTINGS] if is_favoured else []))

    @property
    def caveats(self) -> tuple[str, ...]:
        sources = [(score.method, score.notes) for score in self.scores]
        sources += [(method, shown.notes) for method, shown in self.methods.items()]
        by_method = (note_about(name, note) for name, notes in sources for note in notes)
        return (*self.about_test_rows, *dict.fromkeys(by_method))

    def _repr_html_(self) -> str:
        table, found = score_table(self), retrieval_table(self)
        scores = html_table(table.columns, table.to_numpy(), [self.verdict, *self.notes])
        return scores + html_table(found.columns, found.to_numpy(), retrieval_notes(self))

    def __repr__(self) -> str:
        table = score_table(self).to_string(index=False)
        found = retrieval_table(self).to_string(index=False)
        return "\n".join([table, self.verdict, *self.notes, "", found, *retrieval_notes(self)])


def _means(repeated: RepeatedScore) -> dict[str, Any]:
    accuracy, scores = repeated.mean(repeated.accuracies), repeated.scores
    return {
        "method": repeated.first.method,
        "classifier": repeated.first.classifier,
        "accuracy": accuracy.value,
        "std": accuracy.std,
        "low": max(accuracy.low, 0.0),
        "high": min(accuracy.high, 1.0),
        "balanced_accuracy": pd.Series([score.balanced_accuracy for score in scores]).mean(),
        "size": pd.Series([score.size for score in scores], dtype=float).mean(),
        "fit_seconds": np.mean([score.seconds for score in scores]),
        "bytes": pd.Series([score.n_bytes for score in scores], dtype=float).mean(),
        **pd.DataFrame([score.retrieval for score in scores]).mean(),
    }


def retrieval_table(result: Comparison) -> pd.DataFrame:
    names = ["similarity", "precision at 1", "mean average precision"]
    table = result.retrieval.set_axis(names, axis=1)
    return table.assign(**{name: table[name].map(percent) for name in names[1:]})


def retrieval_notes(result: Comparison) -> list[str]:
    """Say why K_A finds worse than the plain cosine, if it does."""
    table = result.retrieval.set_index("method")
    is_worse = (table < table.loc[COSINE] - CLEARLY_WORSE).any(axis=1)
    worse = [name for name in table.index[is_worse] if result.compared[name].per_class]
    return [f"{listing(worse)}: {TRAINED_ON_AVERAGES}"] if worse else []


def score_table(result: Comparison) -> pd.DataFrame:
    if result.later:
        return pd.DataFrame(
            {
                "method": plain_name(score.name),
                "mean ± SD": f"{100 * means['accuracy']:.1f} ± {percent(means['std'])}",
                "balanced": percent(means["balanced_accuracy"]),
                "points kept": "–" if score.size is None else f"{means['size']:.0f}",
                "size": "–" if score.n_bytes is None else file_size(means["bytes"]),
            }
            for score, means in zip(result.scores, map(_means, result.repeated), strict=True)
        )
    return pd.DataFrame(
        {
            "method": plain_name(score.name),
            "accuracy": percent(score.accuracy.value),
            "95 % interval": score.accuracy.interval.removesuffix(" %"),
            "balanced": percent(score.balanced_accuracy),
            "points kept": "–" if score.size is None else score.size,
            "size": "–" if score.n_bytes is None else file_size(score.n_bytes),
            "settings": _chosen(score, result.compared.get(score.method)),
            "fit time": f"{1000 * score.seconds:,.0f} ms",
        }
        for score in result.scores
    )


def note_about(name: str, note: str) -> str:
    """Make a note say which method it is about, naming that method once.

    An estimator's warning starts with the estimator's name, which need not be the method's:
    LMNN also warns for LMNN-KPCA, and for a user's method that is built on it.
    """
    if note.startswith((f"{name} ", f"{name}:", f"{name},", f"{name}'s ", f"In {name}, ")):
        return note
    subject, _, predicate = note.partition(" ")
    if subject not in BUILT_IN.methods:
        return f"{name}: {note}"
    return f"{name} {predicate}" if name.startswith(f"{subject}-") else f"In {name}, {note}"


def _chosen(score: Score, method: Description | None) -> str:
    values = score.chosen | ({} if score.lam is None else {"lam": score.lam})
    parameters = method.tunable if method else SLIDERS
    written = [
        f"{parameters[name].short_name} {parameters[name].text(value, 2)}"
        if name in parameters
        else f"{name} {number(value, 2)}"
        for name, value in values.items()
    ]
    return ", ".join(written) or "–"
