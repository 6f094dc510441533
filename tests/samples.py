"""Rows that several test modules use."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from goodsim import KernelEmbedding, load_dataset

HOSTILE_TEXT = ("<b>x</b>", "$a$ [x](y) %{x}")

# The environment in which output is encoded as when Windows redirects it.
WINDOWS_OUTPUT = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}


def blobs(n_rows=60, width=4, seed=0, apart=1.0):
    """Overlapping classes of −1 and +1, in the unit ball."""
    random = np.random.RandomState(seed)
    signs = np.where(np.arange(n_rows) % 5 < 2, 1.0, -1.0)
    X = random.standard_normal((n_rows, width))
    X[:, 0] += apart * signs
    return X / np.linalg.norm(X, axis=1).max(), signs


@cache
def embedded(name):
    data = load_dataset(name)
    X, _, y, _ = train_test_split(data.X, data.y.to_numpy(), test_size=0.3, random_state=0)
    return KernelEmbedding().fit_transform(X), np.where(y == max(y), 1.0, -1.0)


def mixed_table(n_rows=90, n_classes=2):
    """A number and a category, both with gaps, and labels that need both."""
    rows = np.arange(n_rows)
    size, colour = (rows * 0.618) % 1, np.array(["red", "blue", None], dtype=object)[rows % 3]
    codes = ((size + (colour == "red")) * n_classes / 2).astype(int)
    table = pd.DataFrame({"size": np.where(rows % 29, size, np.nan), "colour": colour})
    return table, pd.Series(np.array(["low", "high", "top"])[codes], name="class")


LESSON = """# A heavy penalty shrinks A

## Raise it

```toml
dataset = "blobs"
controls = ["sigma"]
claims = ["after.norm < before.norm"]

[[after]]
settings = { beta = 1000 }
```

Where does ‖A‖ go from {before.norm}?

- [ ] Up
- [x] Down

To {after.norm}, as $\\frac{a.b}{c}$ does not say.
"""


def manual_examples(page):
    text = (Path(__file__).parents[1] / page).read_text("utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def write_mine(folder):
    """The manual's mine.py, and two more similarities beside it. Gives its path."""
    (folder / "beside.py").write_text("POWER = 3\n")
    more = "import beside\ndef cubic(X, Y): return (X @ Y.T + 1) ** beside.POWER\n"
    (folder / "more.py").write_text(f"{more}def broken(X, Y): return X @ Y\n")
    (folder / "mine.py").write_text(manual_examples("docs/add-a-similarity.md")[0], "utf-8")
    return folder / "mine.py"


DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><circle r="9"/></svg>'
ILLUSTRATED_LESSON = LESSON.replace(
    "{before.norm}", r"{before.norm} ![A dot](dot.svg) ![Far](/far.png) <img src=x> $\frac{a}{b}$"
).replace('dataset = "blobs"', 'dataset = "blobs"\ndata = { size = 40 }')


def deciding_column(kind, n_rows=160, seed=0):
    """A column of this kind that decides the class, beside one of noise."""
    random = np.random.RandomState(seed)
    is_yes = random.permutation(n_rows) % 2 == 1
    words = ["my", "parcel", "order", "please", "today", "the", "was", "about", "card", "again"]
    hours = 24 * random.randint(60, size=n_rows) + 12 * is_yes + random.uniform(2, 8, n_rows)
    cells = {
        "text": [
            " ".join([*random.choice(words, 6), "refund" if yes else "thanks"]) for yes in is_yes
        ],
        "date": (pd.Timestamp("2024-01-01") + pd.to_timedelta(hours, "h")).strftime("%F %R"),
        "duration": [f"{1 + 2 * yes}:{random.randint(60):02}" for yes in is_yes],
        "vector": (random.standard_normal((n_rows, 6)) + 2 * is_yes[:, None]).round(3).tolist(),
    }
    table = pd.DataFrame({"noise": random.standard_normal(n_rows).round(3), kind: cells[kind]})
    return table, pd.Series(np.where(is_yes, "yes", "no"), name="label")
