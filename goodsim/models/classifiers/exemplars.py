"""The classifier that is a vote of a few training rows, under a learned similarity."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state

from goodsim import rules
from goodsim.datasets.previews import as_previews, text_column
from goodsim.errors import warn
from goodsim.models.classifiers.calibration import class_codes
from goodsim.models.classifiers.exemplar_path import ExemplarPath, Exemplars
from goodsim.models.classifiers.shapley import background_rows, explanation
from goodsim.models.classifiers.sllc_warnings import warn_if_outside_training
from goodsim.models.columns.encoding import Cells
from goodsim.models.columns.scaling import RobustScaler
from goodsim.models.columns.table_input import TableClassifier
from goodsim.models.folds import groups_of, sample_of_rows, with_copies_grouped
from goodsim.models.validation import checked_weights
from goodsim.models.weights import repeated_rows, without_weightless_rows
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats
from goodsim.tables import named_table, take_rows

# More rows than this hardly move a few dozen landmarks.
MOST_ROWS, MOST_CELLS = 50_000, 20_000_000


@dataclass(eq=False, repr=False)
class ExemplarClassifier(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TableClassifier):
    """Classify a row by how much it resembles a few training rows, the landmarks.

    It learns the similarity K_M(x, z) = exp(−(x − z)ᵀM(x − z)) on the scaled columns, and chooses
    the landmarks. Each votes for its own class, by its weight times its similarity to the row. The
    probabilities are the softmax of each class's votes plus its intercept.

    It takes any table that `SLLC` does, and needs no tuning. The fit is not convex, so it has no
    certificate. Of more than 50,000 rows, or 20 million cells, it uses a sample.
    docs/method.md has the details.

    Parameters
    ----------
    n_landmarks : int or "auto", default="auto"
        How many training rows to keep, from 2 to 512. Each class gets at least one. "auto" takes
        the fewest that twice as many would not measurably improve on, up to 256.
    class_weight : dict, "balanced" or None, default=None
        Multiplies each class's loss, as in `SLLC`. The probabilities are then those of a table
        whose classes have been weighed so.
    random_state : int, RandomState or None, default=None
        Draws the folds and any samples of rows. None acts as 0.

    Attributes
    ----------
    landmarks_ : DataFrame or ndarray of shape (n_landmarks_, n_features_in_)
        The landmarks as rows of X, in the order in which they were chosen.
    landmark_indices_, landmark_labels_, landmark_weights_ : ndarray of shape (n_landmarks_,)
        Their positions in X, their classes, and their weights, which are positive.
    landmark_lines_ : ndarray of shape (n_landmarks_,) or None
        Their lines in the training file, if `goodsim fit` or the app made the model.
    landmark_previews_ : Series or None
        What stands for each: its cell in the first column of text. `goodsim fit` and the app put
        the dataset's `show` column or its pictures here.
    n_landmarks_ : int
        How many there are.
    intercept_ : ndarray of shape (n_classes,)
        Each class's score for a row that resembles no landmark.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the training rows' squared distances under M's diagonal.
    classes_, n_features_in_, feature_names_in_
        See `SLLC`.

    References
    ----------
    M.-F. Balcan, A. Blum and N. Srebro, "Improved Guarantees for Learning via Similarity
    Functions", COLT 2008. The landmarks are its reasonable points.

    Examples
    --------
    >>> from goodsim import ExemplarClassifier, load_dataset
    >>> data = load_dataset("iris")
    >>> model = ExemplarClassifier(n_landmarks=3).fit(data.X, data.y)
    >>> model.landmark_labels_.tolist()
    ['setosa', 'versicolor', 'virginica']
    >>> model.score(data.X, data.y) > 0.95
    True
    >>> model.votes(data.X.iloc[[0]]).argmax(axis=1)  # the landmark that speaks most for a row
    array([0])
    """

    n_landmarks: int | str = "auto"
    class_weight: Any = None
    random_state: Any = None

    _rules: ClassVar[rules.Rules] = rules.SEEDED | {
        "n_landmarks": rules.LANDMARKS_OR_AUTO,
        "class_weight": rules.CLASS_WEIGHT,
    }

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the similarity, and choose and weigh the landmarks.

        Parameters
        ----------
        X, y
            See `SLLC.fit`.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            How many rows each row stands for: 2 is as if it had a copy, and 0 as if it were not
            there. It multiplies `class_weight`.
        groups : array-like of shape (n_samples,) or None, default=None
            Each row's group, such as its subject. The fit then aims at rows of new groups.
        """
        with long_call("Fitting ExemplarClassifier"):
            weights = checked_weights(sample_weight, y)
            X, y, kept_weights = without_weightless_rows(X, y, weights)
            raw, labels = self._rows_and_labels(X, y, kept_weights)
            positions = np.arange(len(raw)) if weights is None else np.flatnonzero(weights)
            table, random = named_table(X), check_random_state(self.random_state or 0)
            if weights is not None and np.shape(groups)[:1] == weights.shape:
                groups = np.asarray(groups, object)[weights > 0]
            labels = with_copies_grouped(labels, raw, groups_of(table, labels, groups))
            size = min(MOST_ROWS, MOST_CELLS // raw.shape[1])
            sample, labels = sample_of_rows(labels, size, random)
            rows = repeated_rows(raw[sample], labels.sample_weight)
            scaler = RobustScaler.fit(rows, self._vector_columns)
            rows = scaler.transform(raw[sample])
            found = ExemplarPath(rows, labels, random).model(self.n_landmarks)
        if self.n_landmarks not in ("auto", len(found.indices)):
            warn(
                f"The model has {len(found.indices)} landmarks, and not {self.n_landmarks}: each "
                "class needs one, and only distinct training rows can be landmarks."
            )
        chosen, spreads = sample[found.indices], rows.var(axis=0) * (found.L**2).sum(axis=0)
        by_column = np.array([spreads[block].sum() for block in self._blocks])
        found = replace(found, indices=positions[chosen])
        written: Cells = {}
        if self._encoder:
            written = self._encoder.written_cells(take_rows(X if table is None else table, chosen))
        self._set_fit(scaler, found, raw[chosen], by_column / (by_column.sum() or 1), written)
        if table is not None:
            if (texts := text_column(table)) is not None:
                previews = as_previews(texts.iloc[chosen])
                self.landmark_previews_: Any = pd.Series(previews, name=texts.name)
            self.landmarks_: Any = table.iloc[chosen]
            if isinstance(index := self.landmarks_.index, pd.MultiIndex):  # it knows every row
                self.landmarks_.index = index.remove_unused_levels()
        return self

    def _set_fit(
        self, scaler: RobustScaler, found: Exemplars, raw: Floats, importances: Floats, cells: Cells
    ) -> None:
        self._scaler, self._exemplars, self._raw_landmarks = scaler, found, raw
        self._n_features_out, self.feature_importances_ = len(found.L), importances
        self.landmarks_ = raw if self._encoder is None else self._encoder.decoded(raw, cells)
        if not hasattr(self, "feature_names_in_"):
            self.landmarks_ = np.asarray(self.landmarks_)
        self.landmark_indices_, self.landmark_labels_ = found.indices, self.classes_[found.codes]
        self.landmark_weights_, self.intercept_ = found.weights, found.intercepts
        self.n_landmarks_, self._written_cells = len(found.indices), cells
        self.landmark_lines_: Any = None
        self.landmark_previews_ = None

    def _checked_against_training(self, X: Any) -> Floats:
        rows = self._new_rows(X)
        warn_if_outside_training(rows, self._scaler, self._encoded_names)
        return rows

    def _scaled(self, X: Any) -> Floats:
        rows = self._checked_against_training(X)
        return self._scaler.transform(rows)

    def _scores(self, scaled: Floats) -> Floats:
        scores = self._exemplars.scores(scaled)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def decision_function(self, X: Any) -> Floats:
        """Score each row by the landmarks' votes.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        scores : ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, the log odds of the second of `classes_`. With more, each class's
            votes plus its intercept.
        """
        return self._scores(self._scaled(X))

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        codes = class_codes(self.decision_function(X))
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> Floats:
        """Estimate each class's probability.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.
        """
        rows = self._scaled(X)
        return softmax(self._exemplars.scores(rows), axis=1)

    def votes(self, X: Any) -> Floats:
        """Compute each landmark's vote on each row: its weight times its similarity.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        votes : ndarray of shape (n_samples, n_landmarks_)
            Each counts for the class in `landmark_labels_`.
        """
        rows = self._scaled(X)
        return self._exemplars.votes(rows)

    def similarity(self, X: Any, Y: Any) -> Floats:
        """Compute the learned similarity K_M of each raw row of X to each raw row of Y.

        For X and Y, see `SLLC.similarity`.

        Returns
        -------
        K : ndarray of shape (n_samples_X, n_samples_Y)
            From 0 to 1, which is a row's similarity to itself. One serves all classes.
        """
        first, second = self._scaled(X), self._scaled(Y)
        return self._exemplars.similarity(first, second)

    def transform(self, X: Any) -> Floats:
        """Map rows to vectors whose Euclidean distances rank as the similarity does.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        vectors : ndarray of shape (n_samples, n_dimensions)
            There are at most 64 dimensions. K_M is exp(−distance²).
        """
        return self._scaled(X) @ self._exemplars.L.T

    def explain(self, X: Any) -> pd.DataFrame:
        """Measure each column's effect on each row's score, as a Shapley value.

        A row is set against up to 32 of the landmarks, whose mean score is the baseline.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        effects : DataFrame of shape (n_samples, n_features)
            As `SLLC.explain` gives it.
        """
        rows = self._checked_against_training(X)
        background = background_rows(self._raw_landmarks)
        return explanation(self, X, rows, self._scaler.transform, background, is_costly=False)
