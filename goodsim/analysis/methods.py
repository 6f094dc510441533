"""The four similarities of the paper's comparison, and the settings that reach each."""

from typing import Any

from goodsim.analysis.settings import Settings
from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.identity import IdentitySimilarity
from goodsim.models.lmnn import LMNN
from goodsim.models.sllc import configured

LEARNED, PLAIN, LMNN_RAW, LMNN_EMBEDDED = METHODS = ("K_A", "K_I", "LMNN", "LMNN-KPCA")
LINEAR, NEIGHBORS = CLASSIFIERS = ("linear", "3-NN")
N_VOTERS = 3


def new_similarity(method: str, settings: Settings) -> Any:
    if method == LEARNED:
        return configured(BilinearSimilarity, settings).set_params(random_state=settings.seed)
    if method == PLAIN:
        return IdentitySimilarity()
    return LMNN(
        n_neighbors=settings.lmnn_n_neighbors,
        push_weight=settings.lmnn_push_weight,
        ridge=settings.lmnn_ridge,
    )
