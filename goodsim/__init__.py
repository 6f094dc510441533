"""Similarity learning for sparse linear classifiers. These names are the whole public API."""

from goodsim.datasets.catalog import load_dataset
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.identity import IdentitySimilarity
from goodsim.models.landmarks import LandmarkClassifier
from goodsim.models.lmnn import LMNN
from goodsim.models.neighbors import SimilarityNeighborsClassifier
from goodsim.models.similarity import goodness_margins
from goodsim.models.sllc import SLLC

__all__ = [
    "LMNN",
    "SLLC",
    "BilinearSimilarity",
    "DataError",
    "Dataset",
    "IdentitySimilarity",
    "KernelEmbedding",
    "LandmarkClassifier",
    "SimilarityNeighborsClassifier",
    "goodness_margins",
    "load_dataset",
]
