"""Similarity learning for sparse linear classifiers. These names are the whole public API."""

from importlib import import_module as _import_module
from typing import Any as _Any

from goodsim.datasets.catalog import load_dataset
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.experiment.comparison import compare
from goodsim.experiment.run import run
from goodsim.experiment.settings import Settings
from goodsim.io.model_file import load_model, save_model
from goodsim.io.reading.reader import read_dataset
from goodsim.methods.own import Method
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.landmarks import LandmarkClassifier
from goodsim.models.classifiers.neighbors import SimilarityNeighborsClassifier
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.embedding import KernelEmbedding
from goodsim.models.similarities.bilinear import BilinearSimilarity
from goodsim.models.similarities.identity import IdentitySimilarity
from goodsim.models.similarities.interface import goodness_margins
from goodsim.models.similarities.itml import ITML
from goodsim.models.similarities.lmnn import LMNN
from goodsim.models.similarities.oasis import OASIS
from goodsim.models.similarities.online import OnlineBilinearSimilarity
from goodsim.models.tuning.sllc_cv import SLLCCV
from goodsim.study.run import run_study

__all__ = [
    "ITML",
    "LMNN",
    "OASIS",
    "SLLC",
    "SLLCCV",
    "BilinearSimilarity",
    "DataError",
    "Dataset",
    "ExemplarClassifier",
    "IdentitySimilarity",
    "KernelEmbedding",
    "LandmarkClassifier",
    "Method",
    "OnlineBilinearSimilarity",
    "Settings",
    "SimilarityNeighborsClassifier",
    "compare",
    "explore",
    "goodness_margins",
    "load_dataset",
    "load_model",
    "plot",
    "read_dataset",
    "run",
    "run_study",
    "save_model",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> _Any:
    if name == "plot":  # Plotly loads only when a figure is wanted
        return _import_module("goodsim.plot")
    if name == "explore":  # and Jupyter's widgets only when one is
        return _import_module("goodsim.notebook").explore
    raise AttributeError(f"module 'goodsim' has no attribute {name!r}")
