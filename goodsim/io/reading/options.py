"""The user's answers on how to read a file, and the record of them that a model keeps."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Self

import numpy as np

from goodsim.column_kinds import KINDS
from goodsim.errors import DataError
from goodsim.rules import IMAGE_SHAPE, SWITCH, Rule, one_of
from goodsim.solvers.arrays import Floats

IGNORE = "ignore"
TYPES = (*KINDS, IGNORE)
FRACTION, POINTS = "fraction", "points"  # 25 % as 0.25, or as 25


def _is_encoding(name: Any) -> bool:
    try:
        "a".encode(name)  # which also refuses codecs such as "hex"
    except (LookupError, TypeError, ValueError):
        return False
    return True


def _are_markers(values: Any) -> bool:
    is_list = isinstance(values, Collection) and not isinstance(values, Mapping | bytes | str)
    listed = values if is_list else [values]
    return all(isinstance(each, str | Real) and not isinstance(each, bool) for each in listed)


_RULES = {
    "header": SWITCH,
    "separator": Rule(
        "one character", lambda it: isinstance(it, str) and len(it) == 1 and it not in "\r\n\"'"
    ),
    "decimal": one_of(".", ","),
    "encoding": Rule("a text encoding, such as 'utf-8', 'cp1252' or 'gbk'", _is_encoding),
    "missing": Rule("a list of the cells that mean a gap, such as ['NA', '-999']", _are_markers),
    "percent": one_of(FRACTION, POINTS),
    "merge_labels": SWITCH,
    "day_first": SWITCH,
    "image_shape": IMAGE_SHAPE,
}


@dataclass(frozen=True)
class ReadingOptions:
    """`read_dataset`'s options of the same names. None leaves a question to the reader."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    missing: Sequence[Any] | None = None
    percent: str | None = None
    merge_labels: bool | None = None
    groups: str | int | None = None
    order: str | int | None = None
    day_first: bool | None = None
    show: str | int | None = None
    image_shape: Sequence[int] | None = None

    def __post_init__(self) -> None:
        for name, rule in _RULES.items():
            if getattr(self, name) is not None:
                rule.check(name, getattr(self, name))
        for kind in self.types.values():
            one_of(*TYPES).check("A column's type", kind)
        if self.missing is not None:
            given = [self.missing] if isinstance(self.missing, str | Real) else self.missing
            # Markers are compared with cells, which are text without outer spaces.
            object.__setattr__(self, "missing", tuple(str(each).strip() for each in given))

    @property
    def given(self) -> dict[str, Any]:
        """The options that were answered, as keywords for `read_dataset` or for JSON."""
        answers = {name: value for name, value in vars(self).items() if value not in (None, {})}
        return answers if self.missing is None else answers | {"missing": list(self.missing)}


@dataclass(frozen=True)
class NumberFormat:
    """How a column's numbers or dates were written. None stands for what the file did not show."""

    decimal: str | None = None
    has_thousands: bool = False  # the other mark was seen between thousands
    units: Sequence[str] = ()
    percent: str | None = None  # the scale on which its percentages are held
    negative: str | None = None  # "CR" or "DR"
    is_duration: bool = False  # held as seconds
    day_first: bool | None = None  # of a column of dates
    usual_size: float | None = None  # from a model file of version 2: this size needs no % sign

    def scale_of(self, bare: Floats) -> str | None:
        """Training's scale, if these numbers fit it better than the other."""
        if not self.usual_size or not len(bare):
            return None
        ratio = np.median(np.abs(bare)) / self.usual_size
        return self.percent if (ratio > 0.1 if self.percent == POINTS else ratio < 10) else None


@dataclass(frozen=True)
class ReadingRecord:
    """How a model's training file was read. A second file is read by this."""

    options: ReadingOptions = field(default_factory=ReadingOptions)
    numbers: Mapping[str, NumberFormat] = field(default_factory=dict)  # by column

    def to_json(self) -> str:
        numbers = {name: vars(each) for name, each in self.numbers.items()}
        return json.dumps(self.options.given | {"numbers": numbers}, default=np.generic.item)

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            options = json.loads(text)
            numbers = {name: NumberFormat(**each) for name, each in options.pop("numbers").items()}
            for each in numbers.values():
                ReadingOptions(decimal=each.decimal, percent=each.percent)  # which checks them
            return cls(ReadingOptions(**options), numbers)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"The model's record of how its table was read is damaged ({error})."
            raise DataError(f"{cause} Copy the model again, or fit it anew.") from None
