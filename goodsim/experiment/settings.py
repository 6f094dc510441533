"""One frozen value that says everything about a run but the table."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from goodsim import rules
from goodsim.datasets.catalog import bundled_opening
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.experiment.opening import opening_values
from goodsim.text import html_table

FORMAT_VERSION = 1
_RULES = {
    **rules.SLLC,
    **{f"lmnn_{name}": rule for name, rule in rules.LMNN.items()},
    **dict.fromkeys(("tie_lam", "tune_all"), rules.SWITCH),
    "seed": rules.SEED,
    "class_weight": rules.one_of("balanced").or_none(),
    "positive_class": rules.Rule(
        "a class's name as text", lambda name: isinstance(name, str)
    ).or_none(),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of `run` and `compare`.

    `seed` draws the split and the reasonable points. `sigma` to `class_weight` ("balanced" or
    None) are `SLLC`'s, and the `lmnn_` ones are `LMNN`'s. `positive_class` names, as text, the
    class that is ℓ = +1: of many, the one whose A is shown. With `tie_lam`, every compared method
    uses `lam` in place of a λ of its own. With `tune_all`, each takes the σ, β and λ that do best
    on the training rows.
    """

    seed: int = 0
    sigma: float = 1.0
    n_components: int | None = None
    kernel: str = "gaussian"
    scaling: str = "sphere"
    beta: float = 1.0
    gamma: float = 0.01
    tau: float = 1.0
    max_norm: float | None = None
    solver: str = "auto"
    lam: float = 1.0
    class_weight: str | None = None
    positive_class: str | None = None
    tie_lam: bool = False
    tune_all: bool = False
    lmnn_n_neighbors: int = 3
    lmnn_push_weight: float = 0.5
    lmnn_ridge: float = 0.05

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            _RULES[name].check(name, value)
            if isinstance(value, np.generic):  # JSON cannot hold NumPy's numbers
                object.__setattr__(self, name, value.item())

    @classmethod
    def for_dataset(cls, dataset: Dataset) -> Self:
        """The settings on which the app opens this dataset.

        For your own, σ and β come from a quick cross-validation on the training rows of seed 0.
        """
        bundled = bundled_opening(dataset)
        return cls(**(opening_values(dataset) if bundled is None else bundled))

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        return dataclasses.replace(self, **changes)

    def _repr_html_(self) -> str:
        return html_table(("setting", "value"), dataclasses.asdict(self).items())

    def to_json(self) -> str:
        """Every setting spelled out, with the format's version."""
        return json.dumps({"version": FORMAT_VERSION, **dataclasses.asdict(self)}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote. A setting that is left out takes its default."""
        try:
            values = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
        except (ValueError, RecursionError) as error:
            raise DataError(f"The settings are not valid JSON: {error}.") from None
        version = values.pop("version", None) if isinstance(values, dict) else None
        if type(version) is not int or version < 1:
            raise DataError('Settings must be a JSON object with "version": 1, as to_json writes.')
        if version > FORMAT_VERSION:
            raise DataError(
                f"These settings are of version {version}, and this goodsim reads up to "
                f"version {FORMAT_VERSION}. Upgrade goodsim."
            )
        known = [field.name for field in dataclasses.fields(cls)]
        if unknown := [name for name in values if name not in known]:
            raise DataError(f"There is no setting {unknown[0]!r}. Choose from {', '.join(known)}.")
        try:
            return cls(**values)
        except ValueError as error:
            raise DataError(f"In the settings, {error}") from None
