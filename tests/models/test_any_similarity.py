"""The two classifiers on a function of two sets of rows, and on a precomputed matrix."""

import pickle
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.literal import solve_dense_landmarks
from goodsim import (
    ITML,
    OASIS,
    DataError,
    IdentitySimilarity,
    LandmarkClassifier,
    SimilarityNeighborsClassifier,
    goodness_margins,
    load_dataset,
)

both_classifiers = pytest.mark.parametrize(
    "classifier", [LandmarkClassifier, SimilarityNeighborsClassifier]
)


def draw_words(count, seed):
    """Words of different lengths, in which one class has more a and the other more d."""
    random, codes = np.random.RandomState(seed), np.arange(count) % 2
    shares = [[0.4, 0.25, 0.2, 0.15], [0.15, 0.2, 0.25, 0.4]]
    words = [
        "".join(random.choice(list("abcd"), random.randint(8, 20), p=shares[c])) for c in codes
    ]
    return words, np.array(["no", "yes"])[codes]


WORDS, y = draw_words(60, seed=0)
NEW_WORDS, y_new = draw_words(25, seed=1)


def letter_shares(words):
    return np.array([[word.count(letter) / len(word) for letter in "abcd"] for word in words])


def coverage(A, B):
    """Not symmetric, so that a matrix used the wrong way round gives other results."""
    return 1 - 4 * (np.maximum(A[:, None] - B[None], 0) * [1, 0.3, 0.2, 0.7]).sum(axis=2)


def on_words(A, B):
    return coverage(letter_shares(A), letter_shares(B))


@dataclass
class Note:
    text: str


def on_notes(A, B):
    return on_words([note.text for note in A], [note.text for note in B])


def on_frames(A, B):
    return on_words(A["word"], B["word"])


def on_sparse(A, B):
    return coverage(A.toarray(), B.toarray())


def shuffled_index(words):
    return np.random.RandomState(0).permutation(len(words))


def as_frame(words):
    return pd.DataFrame({"word": words, "day": pd.Timestamp(0)}, index=shuffled_index(words))


# For each kind of X: how to hold the words in it, and the same similarity for that kind.
KINDS = {
    "list": (list, on_words),
    "tuple": (tuple, on_words),
    "series": (lambda words: pd.Series(words, shuffled_index(words)), on_words),
    "frame": (as_frame, on_frames),
    "text array": (np.array, on_words),
    "number array": (letter_shares, coverage),
    "csr": (lambda words: sparse.csr_matrix(letter_shares(words)), on_sparse),
    "coo": (lambda words: sparse.coo_array(letter_shares(words)), on_sparse),
    "dok": (lambda words: sparse.dok_array(letter_shares(words)), on_sparse),
    "ragged lists": (lambda words: list(map(list, words)), on_words),
    "ragged tuples": (lambda words: list(map(tuple, words)), on_words),
    "objects": (lambda words: list(map(Note, words)), on_notes),
}
every_kind = pytest.mark.parametrize(("hold", "function"), KINDS.values(), ids=KINDS)
K, K_new = on_words(WORDS, WORDS), on_words(NEW_WORDS, WORDS)


@both_classifiers
@every_kind
def test_any_kind_of_rows_predicts_as_the_precomputed_matrix_does(classifier, hold, function):
    expected = classifier("precomputed").fit(K, y).predict(K_new)
    assert (expected == y_new).mean() > 0.7
    model = classifier(function).fit(hold(WORDS), pd.Series(y, shuffled_index(y)))
    for each in (model, pickle.loads(pickle.dumps(model)), clone(model).fit(hold(WORDS), y)):
        assert each.predict(hold(NEW_WORDS)).tolist() == expected.tolist()
    assert model.predict(hold(NEW_WORDS[:1])).tolist() == expected[:1].tolist()


@both_classifiers
@every_kind
def test_cross_validation_slices_rows_and_both_axes_of_a_matrix(classifier, hold, function):
    options = {"y": y, "cv": 3, "error_score": "raise"}
    np.testing.assert_array_equal(
        cross_val_score(classifier(function), hold(WORDS), **options),
        cross_val_score(classifier("precomputed"), K, **options),
    )


@pytest.mark.parametrize(
    ("classifier", "grid"),
    [
        (LandmarkClassifier, {"lam": [0.1, 1, 3]}),
        (SimilarityNeighborsClassifier, {"n_neighbors": [1, 5, 9]}),
    ],
)
def test_a_grid_search_is_the_same_on_a_function_and_on_its_matrix(classifier, grid):
    by_function = GridSearchCV(classifier(on_words), grid, cv=3, error_score="raise").fit(WORDS, y)
    by_matrix = GridSearchCV(classifier("precomputed"), grid, cv=3, error_score="raise").fit(K, y)
    np.testing.assert_array_equal(
        by_function.cv_results_["mean_test_score"], by_matrix.cv_results_["mean_test_score"]
    )
    np.testing.assert_array_equal(by_function.predict(NEW_WORDS), by_matrix.predict(K_new))


@every_kind
def test_landmarks_are_chosen_among_the_given_candidates(hold, function):
    candidates = NEW_WORDS[:10]
    model = LandmarkClassifier(function).fit(hold(WORDS), y, landmarks=hold(candidates))
    assert model.alpha_.shape == (10,)
    assert model.alpha_.any()
    np.testing.assert_allclose(
        model.decision_function(hold(WORDS)), on_words(WORDS, candidates) @ model.alpha_, atol=1e-12
    )


@every_kind
def test_goodness_margins_of_a_function(hold, function):
    signs, new_signs = np.where(y == "yes", 1, -1), np.where(y_new == "yes", 1, -1)
    np.testing.assert_allclose(
        goodness_margins(function, hold(NEW_WORDS), y_new, hold(WORDS), y),
        new_signs * (K_new @ signs) / len(y),
        atol=1e-12,
    )


@pytest.mark.parametrize("lam", [0.1, 1, 3])
def test_precomputed_reaches_the_dense_programs_optimum(lam):
    signs = np.where(y == "yes", 1.0, -1.0)
    model = LandmarkClassifier("precomputed", lam=lam).fit(K, y)
    alpha, optimum = solve_dense_landmarks(K, signs, lam)
    assert model.objective_ == pytest.approx(optimum, rel=1e-6)
    np.testing.assert_allclose(model.decision_function(K_new), K_new @ alpha, atol=1e-5)
    by_function = LandmarkClassifier(on_words, lam=lam).fit(WORDS, y)
    np.testing.assert_allclose(by_function.alpha_, model.alpha_)


def test_the_neighbour_is_the_largest_entry_of_a_row_with_any_number_of_classes():
    labels = np.arange(len(K)) % 5
    model = SimilarityNeighborsClassifier("precomputed", n_neighbors=1).fit(K, labels)
    np.testing.assert_array_equal(model.predict(K_new), labels[K_new.argmax(axis=1)])


@both_classifiers
def test_a_precomputed_matrix_of_the_wrong_shape_is_refused(classifier):
    with pytest.raises(DataError, match=r"square matrix .* \(60, 59\)"):
        classifier("precomputed").fit(K[:, 1:], y)
    with pytest.raises(ValueError, match="expecting 60 features"):
        classifier("precomputed").fit(K, y).predict(K_new[:, 1:])


@both_classifiers
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_precomputed_matrix_must_be_finite(classifier, value):
    spoiled = K.copy()
    spoiled[3, 5] = value
    with pytest.raises(DataError, match="row 3, column 5"):
        classifier("precomputed").fit(spoiled, y)
    with pytest.raises(DataError, match="row 3, column 5"):
        classifier("precomputed").fit(K, y).predict(spoiled)


def test_precomputed_landmarks_need_two_classes():
    with pytest.raises(DataError, match="Only binary classification"):
        LandmarkClassifier("precomputed").fit(K, np.arange(len(K)) % 3)


def test_precomputed_takes_no_landmarks():
    with pytest.raises(DataError, match="Leave out landmarks"):
        LandmarkClassifier("precomputed").fit(K, y, landmarks=K[:5])


class Gaussian:
    """A function whose repr has no address in it, so that each process gives a test one name."""

    def __call__(self, X, Y):
        return rbf_kernel(X, Y)

    def __repr__(self):
        return "gaussian"


def checks_that_do_not_apply(estimator):
    """The tests above cover what these checks are after."""
    if estimator.similarity != "precomputed":
        return {}
    names = ["check_estimators_nan_inf", "check_classifier_not_supporting_multiclass"]
    return dict.fromkeys(names, "It passes rows of attributes, which are refused for their shape.")


@pytest.mark.filterwarnings("ignore:(No landmark is left|.* far outside)")
@parametrize_with_checks(
    [
        classifier(similarity)
        for classifier in (LandmarkClassifier, SimilarityNeighborsClassifier)
        for similarity in ("precomputed", Gaussian())
    ],
    expected_failed_checks=checks_that_do_not_apply,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def raises(A, B):
    raise KeyError("colour")


def gives_nan(A, B):
    return np.full((len(A), len(B)), np.nan)


def gives_a_scalar(A, B):
    return 0.5


def gives_nothing(A, B):
    pass


def gives_a_column(A, B):
    return np.ones((len(A), 1))


def gives_text(A, B):
    return [[a + b for b in B] for a in A]


@pytest.mark.parametrize(
    "use",
    [
        lambda function: LandmarkClassifier(function).fit(WORDS, y),
        lambda function: SimilarityNeighborsClassifier(function).fit(WORDS, y).predict(WORDS),
        lambda function: goodness_margins(partial(function), WORDS, y, WORDS, y),
    ],
    ids=["landmarks", "neighbours", "margins"],
)
@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (raises, "raised KeyError: 'colour'"),
        (gives_nan, "gave NaN"),
        (gives_a_scalar, r"must give .* \(60, 60\), and gave one number"),
        (gives_nothing, "must give .* and gave None"),
        (gives_a_column, r"must give .* \(60, 60\), and gave \(60, 1\)"),
        (gives_text, "must give real numbers"),
    ],
)
def test_a_faulty_function_is_named_with_its_fault(use, function, cause):
    with pytest.raises(DataError, match=f"^{function.__name__} {cause}"):
        use(function)


@both_classifiers
@pytest.mark.parametrize(
    "X",
    ["abcd", {"a": 1}, {"a", "b"}, iter(WORDS), None, np.float64(1), np.array("abcd")],
    ids=lambda X: type(X).__name__,
)
def test_what_has_no_rows_to_pick_is_refused(classifier, X):
    with pytest.raises(DataError, match="one item for each row"):
        classifier(on_words).fit(X, y)
    with pytest.raises(DataError, match="one item for each row"):
        classifier(on_words).fit(WORDS, y).predict(X)


@both_classifiers
def test_a_model_keeps_its_own_list_and_forgets_an_earlier_fits_columns(classifier):
    words = list(WORDS)
    model = classifier("precomputed").fit(K, y)
    expected = model.predict(K_new)
    model.set_params(similarity=on_words).fit(words, y)
    words.reverse()
    np.testing.assert_array_equal(model.predict(NEW_WORDS), expected)
    assert not hasattr(model, "n_features_in_")


@both_classifiers
def test_a_function_may_give_a_sparse_matrix(classifier):
    X = sparse.csr_array(letter_shares(WORDS))
    dense = classifier(linear_kernel).fit(X, y)
    model = classifier(partial(linear_kernel, dense_output=False)).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), dense.predict(X))


def cubic(X, Y):
    return (X @ Y.T + 1) ** 3


def test_huge_similarities_fit_with_a_warning_and_alpha_is_in_their_units():
    pima = load_dataset("pima")
    X = pima.X.to_numpy(float)
    with pytest.warns(UserWarning, match="cubic gives values up to .* divided by that"):
        model = LandmarkClassifier(cubic, lam=0.01).fit(X, pima.y)
    assert model.alpha_.any()
    matrix = cubic(X, X)
    np.testing.assert_allclose(model.decision_function(X), matrix @ model.alpha_, atol=1e-9)
    scaled = LandmarkClassifier("precomputed", lam=0.01).fit(matrix / matrix.max(), pima.y)
    assert model.objective_ == pytest.approx(scaled.objective_, rel=1e-6)


class OwnParameters(IdentitySimilarity):
    def __init__(self, kernel="poly", gamma=-1):
        self.kernel = kernel
        self.gamma = gamma


@both_classifiers
def test_a_subclass_may_name_its_parameters_like_another_estimators(classifier):
    model = classifier(OwnParameters()).fit(letter_shares(WORDS), y)
    assert model.similarity_.get_params() == {"kernel": "poly", "gamma": -1}


@both_classifiers
@pytest.mark.parametrize(("similarity", "name"), [(ITML(gamma=-1), "gamma"), (OASIS(C=0), "C")])
def test_our_own_similarities_still_refuse_values_out_of_range(classifier, similarity, name):
    with pytest.raises(ValueError, match=f"^{name} must be a positive number"):
        classifier(similarity).fit(letter_shares(WORDS), y)
