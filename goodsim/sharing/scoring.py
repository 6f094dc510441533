"""The model that a visitor takes away, and a second file scored with it."""

import io
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from goodsim.errors import DataError, collect_notes
from goodsim.experiment.fitting import calibrated_model, model_key
from goodsim.io.predicting import predict_table, read_for, result_names
from goodsim.io.reading.table import RawTable
from goodsim.jobs import computing
from goodsim.models.classifiers.fitted_arrays import Model
from goodsim.models.classifiers.sllc import SLLC, classes_of_scores, has_probabilities
from goodsim.sharing.sources import Choice, Upload, is_sampled
from goodsim.text import first_few

PREVIEW_ROWS = 5


def model_inputs(choice: Choice) -> tuple[Any, ...]:
    """What a refitted model depends on. The class that is shown is no part of it."""
    return choice.source, model_key(choice.settings)


@dataclass(frozen=True, eq=False)
class Refit:
    """K_A or K_M, fitted and calibrated on all of a table's rows."""

    inputs: tuple[Any, ...]
    model: Model
    has_probabilities: bool
    notes: list[str]

    @property
    def has_votes(self) -> bool:
        return not isinstance(self.model, SLLC)

    @classmethod
    def of(cls, choice: Choice) -> Self:
        shown = choice.source.dataset
        with computing(), collect_notes() as notes:
            # Both solvers find the same A.
            model = calibrated_model(choice.source.whole, choice.settings.replace(solver="auto"))
        if model.class_weight != choice.settings.class_weight:
            notes.append(
                "One class is rare, so this model learns with balanced classes, and then shifts "
                "its scores back to the true shares. The figures above are without those weights."
            )
        with collect_notes():
            scores = model.decision_function(shown.X)
        is_found = classes_of_scores(scores, model.classes_) == shown.y.to_numpy()
        missed = np.setdiff1d(model.classes_, shown.y[is_found]).tolist()
        # A sample favours a rare class, so the charts can show rows found that this model misses.
        if missed and is_sampled(choice.source):
            way_out = "Lower β" if isinstance(model, SLLC) else "Give it more landmarks"
            way_out = way_out if choice.settings.class_weight else "Turn on “Weigh classes equally”"
            notes.append(
                f"After refitting on all rows, the model misclassifies every row of "
                f"{first_few(missed)} in the sample, although it was trained on them. {way_out}."
            )
        return cls(model_inputs(choice), model, has_probabilities(model), notes)


@dataclass(frozen=True, eq=False)
class Scored:
    """What came of scoring a file: its rows with their results, or else the reason."""

    inputs: tuple[Refit, Upload, bool]
    reading: RawTable | None = None  # with its first rows only
    rows: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    error: str = ""

    @classmethod
    def of(cls, refit: Refit, upload: Upload, probability: bool) -> Self:
        """Score the file as `goodsim predict` does, with the upload's answers as its flags."""
        model, given, inputs = refit.model, upload.reading, (refit, upload, probability)
        reading = None
        try:
            with computing(), collect_notes() as notes:
                table = read_for(model, io.BytesIO(upload.content), given)
                reading = table.take(np.arange(len(table.lines))[:PREVIEW_ROWS])
                added = {"probability": probability, "because": refit.has_votes}
                rows = predict_table(model, table, given, **added)
        except DataError as error:
            return cls(inputs, reading, error=str(error))
        return cls(inputs, reading, rows, tuple(notes))

    def results_first(self) -> pd.DataFrame:
        """The scored rows for a narrow view, in which the last columns would be out of sight."""
        refit, _, probability = self.inputs
        assert self.rows is not None
        results = list(result_names(refit.model, probability, refit.has_votes))
        return self.rows[[*results, *self.rows.columns.drop(results)]]


def meaning_of_score(classes: list[object] | tuple[object, ...]) -> str:
    """What the column "score" says in every table, whichever class is shown as positive."""
    if len(classes) > 2:
        return (
            "Each class gets a score against all the other classes, and the highest wins. The "
            "column “score” has that of the predicted class."
        )
    return f"A score above 0 predicts {classes[1]!r}, and any other score predicts {classes[0]!r}."
