"""`Settings`: every parameter of a run, as one frozen value, and its JSON format."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from goodsim import rules
from goodsim.datasets.catalog import bundled_settings
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.experiment.initial_settings import initial_values
from goodsim.methods.catalog import Catalog
from goodsim.methods.parameters import is_param_name
from goodsim.progress import long_call
from goodsim.text import html_table

# Version 2 adds attribute_scaling, penalty, method, rivals and params. Their defaults are what
# version 1 meant.
FORMAT_VERSION = 2
_RULES = {
    **rules.SLLC,
    **{f"lmnn_{name}": rule for name, rule in rules.LMNN.items()},
    **dict.fromkeys(("tie_lam", "tune_all"), rules.SWITCH),
    "seed": rules.SEED,
    "method": rules.text("a method's name"),
    "rivals": rules.NAMES,
    "params": rules.Rule(
        'a dict of numbers or text by "method.parameter", such as {"ITML.gamma": 10}',
        lambda params: isinstance(params, Mapping) and all(map(_is_param, params, params.values())),
    ),
    "class_weight": rules.one_of("balanced").or_none(),
    "positive_class": rules.text("a class's name as text").or_none(),
}


def _is_param(name: Any, value: Any) -> bool:
    is_value = isinstance(value, str | bool | None) or rules.FINITE.accepts(value)
    return isinstance(name, str) and is_param_name(name) and is_value


class FrozenParams(dict[str, Any]):
    """A dict that can be hashed, since nothing changes it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return type(self), (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("Settings are frozen. Use settings.replace(params={...}).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of `run`, `compare` and `explore`, as one frozen value.

    Parameters
    ----------
    seed : int, default=0
        Draws the split, the folds and the reasonable points.
    sigma, n_components, kernel, scaling, attribute_scaling
        The embedding's parameters. See `SLLC`.
    beta : float, default=1.0
        The penalty β on the size of A. Unlike `SLLC`'s, it is always a number.
    penalty, gamma, tau, max_norm, solver, lam
        Those of K_A and the linear classifier. See `SLLC`.
    class_weight : "balanced" or None, default=None
        "balanced" makes each class count the same in every loss.
    positive_class : str or None, default=None
        The class that is ℓ = +1, as text. Of many classes, the one that the figures are about.
    tie_lam : bool, default=False
        Whether every compared method uses `lam`, in place of a λ chosen on training folds.
    tune_all : bool, default=False
        Whether every compared method takes the σ, λ and parameters that do best on those folds.
    lmnn_n_neighbors : int, default=3
        LMNN's target neighbours for each row.
    lmnn_push_weight : float, default=0.5
        LMNN's weight on pushing other classes away.
    lmnn_ridge : float, default=0.05
        LMNN's penalty against overfitting.
    method : str, default="K_A"
        What `run` and `explore` are about: "K_A", "K_I", "LMNN", "LMNN-KPCA", or a rival.
    rivals : sequence of str, default=()
        Any of "K_M", "ITML", "NCA" and "OASIS", which `compare` then sets beside the paper's four;
        and K_A under other penalties, named as "K_A-sparse" is.
    params : dict, default={}
        The parameters of the rivals and of your own `Method`, each as "method.parameter":
        "K_M.n_landmarks", "ITML.gamma", "NCA.max_iter", "OASIS.C". Any left out has its default.

    Examples
    --------
    >>> from goodsim import Settings
    >>> settings = Settings(beta=0.1, rivals=["ITML"], params={"ITML.gamma": 10})
    >>> settings.replace(sigma=0.5).sigma
    0.5
    >>> Settings.from_json(settings.to_json()) == settings
    True
    """

    seed: int = 0
    sigma: float = 1.0
    n_components: int | str | None = None
    kernel: str = "gaussian"
    scaling: str = "sphere"
    attribute_scaling: str = "range"
    penalty: str = "frobenius"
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
    method: str = "K_A"
    rivals: Sequence[str] = ()
    params: Mapping[str, Any] = FrozenParams()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            _RULES[name].check(name, value)
            object.__setattr__(self, name, rules.plain(value))
        rules.check_max_norm(self.penalty, self.max_norm)
        object.__setattr__(self, "rivals", tuple(dict.fromkeys(self.rivals)))
        params = {  # a choice such as True or None is held as its text
            name: str(value) if isinstance(value, bool | None) else rules.plain(value)
            for name, value in self.params.items()
        }
        object.__setattr__(self, "params", FrozenParams(params))

    @classmethod
    def for_dataset(cls, dataset: Dataset) -> Self:
        """Give the settings on which the app opens a dataset.

        Parameters
        ----------
        dataset : Dataset
            For your own, σ, β, the attributes' scaling and the components come from a quick
            cross-validation on the training rows of seed 0.
        """
        if (bundled := bundled_settings(dataset)) is not None:
            return cls(**bundled)
        with long_call("Choosing settings") as report:
            return cls(**initial_values(dataset, report))

    def replace(self, **changes: Any) -> Self:
        """Copy the settings, with some of them changed.

        Parameters
        ----------
        **changes : dict
            New values, by the settings' names.
        """
        return dataclasses.replace(self, **changes)

    def _repr_html_(self) -> str:
        return html_table(("setting", "value"), dataclasses.asdict(self).items())

    def to_json(self) -> str:
        """Write every setting as JSON, with the format's version."""
        return json.dumps({"version": FORMAT_VERSION, **dataclasses.asdict(self)}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote, in this release or an earlier one.

        Parameters
        ----------
        text : str or bytes
            A JSON object. A setting that it leaves out takes its default.
        """
        try:
            values = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
        except (ValueError, RecursionError) as error:
            raise DataError(f"The settings are not valid JSON: {error}.") from None
        version = values.pop("version", None) if isinstance(values, dict) else None
        if type(version) is not int or version < 1:
            raise DataError('Settings must be a JSON object with a "version", as to_json writes.')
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


def flat_values(settings: Settings, catalog: Catalog) -> dict[str, Any]:
    """Every setting by its name, and each method's own parameters by "method.parameter"."""
    return catalog.defaults | vars(settings) | dict(settings.params)


def with_values(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """Change settings that are named as `flat_values` names them."""
    fields = {name: value for name, value in values.items() if not is_param_name(name)}
    params = {name: value for name, value in values.items() if is_param_name(name)}
    return settings.replace(**{"params": {**settings.params, **params}} | fields)
