"""What the paper reports, and the values of λ that it searched. None of this is our measurement."""

from goodsim.datasets.catalog import PAPER_SETS
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.methods.parameters import logarithmic

METHODS = ("K_A", "K_I", "LMNN", "LMNN-KPCA")
LAMS = logarithmic(-3, 2)[::4]

# Table 1: training rows, test rows, attributes and components.
SHAPES = {
    "breast": (488, 211, 9, 27),
    "ionosphere": (245, 106, 34, 102),
    "rings": (700, 300, 2, 8),
    "pima": (537, 231, 8, 24),
}


def _by_cell(classifier: str, *rows: tuple[float, ...]) -> dict[tuple[str, str, str], float]:
    return {
        (dataset, method, classifier): value
        for method, row in zip(METHODS, rows, strict=True)
        for dataset, value in zip(PAPER_SETS, row, strict=True)
    }


# Tables 2 and 3, in percent. Rows are METHODS; columns are as in SHAPES.
ACCURACIES = _by_cell(
    LINEAR,
    (96.93, 93.05, 100, 76.07),
    (96.57, 89.81, 100, 75.62),
    (96.81, 90.21, 100, 75.15),
    (96.01, 86.12, 100, 74.92),
) | _by_cell(
    NEIGHBORS,
    (96.93, 93.05, 100, 76.07),
    (96.71, 83.57, 100, 72.78),
    (96.46, 88.68, 100, 72.84),
    (96.23, 87.13, 100, 73.50),
)
SIZES = _by_cell(
    LINEAR,
    (1, 1, 1, 1),
    (20.39, 52.93, 18.20, 25.93),
    (9.98, 13.30, 18.04, 69.71),
    (8.46, 9.96, 8.73, 22.20),
)
