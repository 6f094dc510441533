"""A warning of a column that alone predicts the label, which may be a leak."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from goodsim.experiment.stages import Stages, once_for
from goodsim.solvers.arrays import Floats, Ints
from goodsim.text import first_few, percent

LEAK_ACCURACY = 0.99
# With fewer, one column can get them all right by luck.
LEAST_TEST_ROWS = 10


@once_for()
def leak_warnings(stages: Stages) -> list[str]:
    split, truth = stages.split, stages.test_labels
    if len(split.test) < LEAST_TEST_ROWS or len(np.unique(truth.codes)) < 2:
        return []
    found = []
    for name, block in split.column_blocks.items():
        n_leaves = 2 * len(truth.names) + block.stop - block.start
        if name in split.encoder.transformers:
            continue
        if _is_too_mixed(split.X[split.test, block], truth.codes, n_leaves):
            continue
        # Ranks keep apart values that the tree's single precision would merge or overflow.
        values = pd.DataFrame(split.X[:, block]).rank(method="dense").to_numpy()
        tree = DecisionTreeClassifier(max_leaf_nodes=n_leaves, random_state=0)
        tree.fit(values[split.train], stages.training_labels.codes)
        if truth.balanced_accuracy(tree.predict(values[split.test])) >= LEAK_ACCURACY:
            found.append(name)
    if not found:
        return []
    return [
        f"The label may be given away by {first_few(found)}: one such column alone gets "
        f"{percent(LEAK_ACCURACY, 0)} or more of the test rows right. If its value would not be "
        "known at the time of a real prediction, set the column aside."
    ]


def _is_too_mixed(values: Floats, codes: Ints, n_leaves: int) -> bool:
    """Whether the class changes too often along a column for a small tree to predict it.

    It saves fitting one. A prediction changes at each leaf, and a mistake adds two changes.
    """
    sizes = np.bincount(codes)
    most_mistakes = (1 - LEAK_ACCURACY) * len(sizes) * sizes.max()
    n_changes = np.count_nonzero(np.diff(codes[np.lexsort(values.T)]))
    return bool(values.shape[1] == 1 and n_changes > n_leaves + 2 * most_mistakes)
