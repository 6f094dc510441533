"""The `flag` helper, and the reading flags that `fit`, `predict` and `study` share."""

import re
from collections.abc import Callable, Collection
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from goodsim.errors import DataError
from goodsim.io.reading.options import TYPES, ReadingOptions

PANEL = "Reading the file (worked out from it if not given)"
Command = Callable[..., None]


def flag(about: str, metavar: str | None = None, *names: str, **look: Any) -> Any:
    return typer.Option(*names, help=about, metavar=metavar, **look)


def _reading(kind: Any, about: str, metavar: str | None = None, *names: str) -> Any:
    """Annotate an optional reading flag of this type."""
    return Annotated[kind | None, flag(about, metavar, *names, rich_help_panel=PANEL)]


# What the columns are for, which a model knows already.
COLUMN_FLAGS = {
    "label": _reading(str, "The column to predict, by name or from 0.", "NAME"),
    "threshold": _reading(float, "Cut a label of numbers in two: up to this, and above."),
    "types": _reading(
        list[str], f"Read a column as one of {', '.join(TYPES)}.", "NAME=TYPE", "--type"
    ),
    "groups": _reading(str, "A column, such as a subject, whose rows stay together.", "COLUMN"),
    "order": _reading(str, "A column of dates or numbers: test on the latest rows.", "COLUMN"),
    "show": _reading(str, "A column, such as a name, that only stands for its row.", "COLUMN"),
    "image_shape": _reading(str, "The attributes are pixels of this height and width.", "8x8"),
    "merge_labels": _reading(bool, "Whether labels such as Yes and yes are one class."),
}
FLAGS = COLUMN_FLAGS | {
    "header": _reading(bool, "Whether a line names the columns."),
    "separator": _reading(str, r"One character, or \t."),
    "decimal": _reading(str, "A point or a comma."),
    "sheet": _reading(str, "A workbook's sheet, by name or from 0."),
    "encoding": _reading(str, "Such as utf-8, cp1252 or gbk.", "NAME"),
    "missing": _reading(
        list[str],
        'A cell that means a gap, in place of NA, ? and the like. Repeatable. Give "" for none '
        "but a blank.",
        "CELL",
    ),
    "percent": _reading(str, "Whether 25 % without its sign is 0.25 or 25.", "fraction|points"),
    "day_first": _reading(bool, "Whether 01/02 is the first of February."),
}


def with_reading_flags(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Show Typer these flags in place of a command's `**flags`, which then receives them."""

    def add_flags(command: Command) -> Command:
        *parameters, _ = signature(command).parameters.values()
        parameters += [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in FLAGS.items()
            if name not in without
        ]
        vars(command)["__signature__"] = Signature(parameters)
        return command

    return add_flags


def reading_options(flags: dict[str, Any]) -> ReadingOptions:
    """Gather whichever of these flags a command has, apart from the label and its threshold."""
    given: dict[str, Any] = {name: flags.get(name) for name in vars(ReadingOptions())}
    given["separator"] = given["separator"] and given["separator"].replace(r"\t", "\t")
    given["missing"] = given["missing"] or None
    if shape := given["image_shape"]:
        given["image_shape"] = [int(size) for size in re.findall(r"\d{1,9}", shape)] or shape
    given["types"] = dict(map(_name_and_type, given["types"] or ()))
    return ReadingOptions(**given)


def _name_and_type(flag: str) -> tuple[str, str]:
    name, _, kind = flag.rpartition("=")  # a name may hold "=" too
    if not name or kind not in TYPES:
        raise DataError(f"--type takes NAME={'|'.join(TYPES)}, not {flag!r}.")
    return name, kind
