"""The methods on offer: the paper's, the other rivals, and a user's own."""

import importlib
import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from goodsim import palette
from goodsim.errors import AbsentMethodError, DataError
from goodsim.lazy import cached_property
from goodsim.methods import rivals
from goodsim.methods.bilinear import BILINEAR, PENALTY_RIVALS
from goodsim.methods.description import Description
from goodsim.methods.identity import IDENTITY
from goodsim.methods.lmnn import LMNN_EMBEDDED, LMNN_RAW
from goodsim.methods.looks import Look
from goodsim.methods.own import Method, describe
from goodsim.methods.parameters import Parameter
from goodsim.models.similarities.interface import name_of
from goodsim.text import first_few

# Every comparison has these, and tests the first against each of the others.
PAPER_METHODS = (BILINEAR, IDENTITY, LMNN_RAW, LMNN_EMBEDDED)
RIVALS: tuple[Description, ...] = tuple(
    importlib.import_module(f"{rivals.__name__}.{module.name}").METHOD
    for module in pkgutil.iter_modules(rivals.__path__)
)
# The classifiers that are compared too, though they are no similarities.
COMMONER, LOGISTIC, LINEAR_SVM, RBF_SVM = REFERENCES = (
    "commoner class",
    "logistic regression",
    "linear SVM on the embedding",
    "RBF SVM",
)
_OWN_SYMBOLS = ("diamond", "x", "triangle-left", "hexagon", "triangle-right")
_OWN_DASHES = ("12px,3px,2px,3px,2px,3px", "6px,2px", "14px,3px")
_OWN_LOOKS = (palette.OWN_METHOD_COLOURS, _OWN_SYMBOLS, _OWN_DASHES)


def plain_name(name: str) -> str:
    """A name as people read it. Results and study folders keep the shorter one."""
    return "always guessing the larger class" if name == COMMONER else name


@dataclass(frozen=True, eq=False)
class Catalog:
    """The methods that settings can name. A user's own takes the place of a rival of its name."""

    own: tuple[Description, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # of those from the command line

    @classmethod
    def of(cls, similarities: Mapping[str, Any] | None) -> "Catalog":
        """Make the catalog with a user's similarities added, by name."""
        if not isinstance(similarities, Mapping | None):
            raise TypeError('similarities must be a dict by name, such as {"Mine": mine}.')
        own: list[Description] = []
        for name, given in (similarities or {}).items():
            if not (isinstance(name, str) and name.strip() and name.isprintable()):
                raise DataError(f"A similarity's name must be one line of text, not {name!r}.")
            if name in (*(method.name for method in PAPER_METHODS), *REFERENCES):
                raise DataError(f"Every comparison has a {name} already. Give yours another name.")
            look = Look(*(each[len(own) % len(each)] for each in _OWN_LOOKS))
            own.append(describe(name, given, look))
        return cls(tuple(own))

    def __reduce__(self) -> tuple[Any, ...]:
        # Built-in methods are told apart by identity, so another process must use its own.
        return Catalog, (self.own, self.files)

    @cached_property
    def methods(self) -> dict[str, Description]:
        everything = (*PAPER_METHODS, *PENALTY_RIVALS.values(), *RIVALS, *self.own)
        return {method.name: method for method in everything}

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Every slider that can change some method's predictions, by its setting."""
        methods = self.methods.values()
        return {name: each for method in methods for name, each in method.tunable.items()}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: each.default for name, each in self.parameters.items() if each.is_in_params}

    def get(self, name: str) -> Description:
        if name not in self.methods:
            raise AbsentMethodError(
                f"There is no method {name[:60]!r} here, only {first_few(self.methods, 20)}. "
                "One of your own must be given too: by --similarity, or in Python as a similarity.",
                name[:60],
            )
        return self.methods[name]

    def parameter(self, name: str) -> Parameter:
        """Find the parameter that is named "method.parameter"."""
        self.get(name.rpartition(".")[0])
        if name not in self.defaults:
            choices = first_few(self.defaults, 20)
            raise DataError(f"There is no parameter {name!r}. Choose from {choices}.")
        return self.parameters[name]

    def check_params(self, params: Mapping[str, Any]) -> None:
        for name, value in params.items():
            if rule := self.parameter(name).rule:
                rule.check(name, value)

    def compared(self, names: Iterable[str], penalty: str = "frobenius") -> tuple[Description, ...]:
        """The paper's four, these rivals, and all of the user's own. `penalty` is K_A's."""
        chosen = {*PAPER_METHODS, *map(self.get, names), *self.own}
        chosen.discard(PENALTY_RIVALS[penalty])  # which would be K_A a second time
        return tuple(method for method in self.methods.values() if method in chosen)


BUILT_IN = Catalog()


def with_subject(similarity: Any) -> tuple[Catalog, str | None]:
    """Turn `run`'s `similarity` into a catalog that has it, and its name there."""
    if similarity is None or isinstance(similarity, str):
        return BUILT_IN, similarity
    if not isinstance(similarity, Mapping):
        inner = similarity.estimator if isinstance(similarity, Method) else similarity
        name = name_of(inner).replace("<lambda>", "Yours")
        similarity = {f"Your {name}" if name in BUILT_IN.methods else name: similarity}
    if len(similarity) != 1:
        raise TypeError("A run is about one similarity. To set several side by side, use compare.")
    return Catalog.of(similarity), next(iter(similarity))


def baseline_for(method: Description) -> Description:
    """The method that a run compares with: K_I, or K_A if the run is about K_I."""
    return BILINEAR if method is IDENTITY else IDENTITY


def quoted_beside(method: Description) -> list[Description]:
    """The methods that Explore quotes beside its own."""
    return [rival for rival in (BILINEAR, IDENTITY, LMNN_RAW) if rival is not method]
