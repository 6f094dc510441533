"""The spaces in which a method can work: scaled attributes, and the kernel embedding."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from goodsim import rules
from goodsim.methods.parameters import SIGMA, Parameter
from goodsim.models.columns.embedding import KernelEmbedding
from goodsim.models.columns.scaling import ATTRIBUTE_SCALERS
from goodsim.solvers.arrays import Floats

# Every setting's value, by its name.
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Attributes:
    """The table's own columns, scaled: by `scaling`, or else as the settings say."""

    scaling: str | None = None
    name = "attributes"
    coordinate = "attribute"  # what one column of a row is called here
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    def fit(self, values: Values, X: Floats, vector_columns: tuple[int, ...]) -> Any:
        """Fit what transforms raw rows into this space."""
        return ATTRIBUTE_SCALERS[self.scaling or values["attribute_scaling"]].fit(X, vector_columns)

    def key(self, values: Values) -> Hashable:
        """Make a cache key, which is equal for settings that give the same space."""
        return self.name, self.scaling or values["attribute_scaling"]

    def has_width(self, values: Values) -> bool:
        """Whether σ changes the space."""
        return False


class Embedding:
    name = "embedding"
    coordinate = "component"
    parameters = (SIGMA,)

    def fit(self, values: Values, X: Floats, vector_columns: tuple[int, ...]) -> Any:
        options = {name: values[name] for name in rules.EMBEDDING}
        options |= {"random_state": values["seed"], "vector_columns": vector_columns}
        return KernelEmbedding(**options).fit(X)

    def key(self, values: Values) -> Hashable:
        kernel = (values["sigma"], values["n_components"]) if self.has_width(values) else None
        return values["attribute_scaling"], values["scaling"], kernel

    def has_width(self, values: Values) -> bool:
        return values["kernel"] != "none"


Space = Attributes | Embedding
ATTRIBUTES, COLUMNS, EMBEDDING = Attributes(), Attributes("robust"), Embedding()
