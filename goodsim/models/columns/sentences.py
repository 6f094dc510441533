"""Encoding a column of text: TF-IDF of words and of character triples, reduced by truncated SVD."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from goodsim import column_kinds as kinds
from goodsim.errors import DataError, warn
from goodsim.models.columns.vectors import centre_and_scale
from goodsim.solvers.arrays import Floats
from goodsim.solvers.threads import one_thread
from goodsim.text import first_few

VECTORIZERS: tuple[dict[str, Any], ...] = (
    {"analyzer": "word", "ngram_range": (1, 2), "max_features": 2000},
    {"analyzer": "char_wb", "ngram_range": (3, 3), "max_features": 1000},
)
COMPONENTS, MOST_TEXTS, LONGEST_TEXT = 128, 20_000, 10_000


def _texts(column: pd.Series) -> list[str]:
    return ["" if pd.isna(cell) else str(cell)[:LONGEST_TEXT].strip() for cell in column]


@dataclass(frozen=True, eq=False)
class TextEncoder:
    """Turns each text into a vector of up to 128 numbers, scaled as one block."""

    kind: ClassVar[str] = kinds.TEXT
    vocabularies: Sequence[Sequence[str]]  # for each of VECTORIZERS
    idf: Floats
    components: np.ndarray  # in half precision, as they are most of a model's file
    centre: Floats
    scale: float

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        texts = sorted(set(_texts(column)) - {""})  # so that copies and order are of no account
        texts = texts[:: len(texts) // MOST_TEXTS + 1]
        vocabularies: list[list[str]] = [[] for _ in VECTORIZERS]
        idf, parts = [], []
        for vocabulary, options in zip(vocabularies, VECTORIZERS, strict=True):
            # A term of one text alone tells nothing of another, and may be private.
            vectorizer = TfidfVectorizer(min_df=2, sublinear_tf=True, **options)
            with suppress(ValueError):  # no term is left
                parts.append(vectorizer.fit_transform(texts))
                vocabulary += vectorizer.get_feature_names_out().tolist()
                idf += vectorizer.idf_.tolist()
        if not parts:
            raise DataError(
                f"The texts of column {column.name!r} share no words, so nothing can be learned "
                "from them. Leave it out, or make it a category."
            )
        weights = sparse.hstack(parts, "csr")
        with one_thread():  # more round differently
            count = min(COMPONENTS, *weights.shape)
            axes = randomized_svd(weights, count, n_iter=3, random_state=0)[2].astype(np.float16)
        centre, scale = centre_and_scale(normalize(weights @ axes.T.astype(float)))
        return cls(vocabularies, np.array(idf), axes, centre, scale)

    @property
    def parts(self) -> list[str]:
        return [f"topic {place + 1}" for place in range(len(self.components))]

    def transform(self, column: pd.Series) -> Floats:
        codes, texts = pd.factorize(np.array(_texts(column), object))
        parts, start = [], 0
        for vocabulary, options in zip(self.vocabularies, VECTORIZERS, strict=True):
            if vocabulary:
                vectorizer = TfidfVectorizer(vocabulary=vocabulary, sublinear_tf=True, **options)
                vectorizer.idf_ = self.idf[start : (start := start + len(vocabulary))]
                parts.append(vectorizer.transform(texts))
        rows = normalize(sparse.hstack(parts, "csr") @ self.components.T.astype(float))
        is_empty = ~rows.any(axis=1)
        if len(unknown := texts[is_empty & (texts != "")]):
            warn(
                f"In column {column.name!r}, texts with no known term count as missing: "
                f"{first_few(unknown)}."
            )
        rows[is_empty] = np.nan
        return ((rows - self.centre) * self.scale)[codes]
