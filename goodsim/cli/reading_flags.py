"""The flags on how to read a file, which `fit`, `predict` and `study` share."""

import re
from dataclasses import fields
from typing import Annotated, Any

import typer

from goodsim.errors import DataError
from goodsim.io.reading.options import TYPES, ReadingOptions


def _flag(about: str, *names: str, metavar: str | None = None) -> Any:
    panel = "Reading the file (worked out from it if not given)"
    return typer.Option(*names, help=about, metavar=metavar, rich_help_panel=panel)


Label = Annotated[str | None, _flag("The column to predict, by name or from 0.", metavar="NAME")]
Threshold = Annotated[float | None, _flag("Cut a label of numbers in two: up to this, and above.")]
Types = Annotated[
    list[str] | None,
    _flag(f"Read a column as one of {', '.join(TYPES)}.", "--type", metavar="NAME=TYPE"),
]
Groups = Annotated[
    str | None, _flag("A column, such as a subject, whose rows stay together.", metavar="COLUMN")
]
Order = Annotated[
    str | None, _flag("A column of dates or numbers: test on the latest rows.", metavar="COLUMN")
]
Show = Annotated[
    str | None, _flag("A column, such as a name, that only stands for its row.", metavar="COLUMN")
]
ImageShape = Annotated[
    str | None, _flag("The attributes are pixels of this height and width.", metavar="8x8")
]
DayFirst = Annotated[
    bool | None, _flag("Whether 01/02 is the first of February.", "--day-first/--no-day-first")
]
Header = Annotated[bool | None, _flag("Whether a line names the columns.", "--header/--no-header")]
Separator = Annotated[str | None, _flag(r"One character, or \t.")]
Decimal = Annotated[str | None, _flag("A point or a comma.")]
Sheet = Annotated[str | None, _flag("A workbook's sheet, by name or from 0.")]
Encoding = Annotated[str | None, _flag("Such as utf-8, cp1252 or gbk.", metavar="NAME")]
Missing = Annotated[
    list[str] | None,
    _flag(
        'A cell that means a gap, in place of NA, ? and the like. Repeatable. Give "" for none '
        "but a blank.",
        metavar="CELL",
    ),
]
Percent = Annotated[
    str | None, _flag("Whether 25 % without its sign is 0.25 or 25.", metavar="fraction|points")
]
MergeLabels = Annotated[
    bool | None,
    _flag("Whether labels such as Yes and yes are one class.", "--merge-labels/--no-merge-labels"),
]


def reading_options(context: typer.Context) -> ReadingOptions:
    """Gather whichever of these flags the running command has."""
    given = {each.name: context.params.get(each.name) for each in fields(ReadingOptions)}
    given["separator"] = given["separator"] and given["separator"].replace(r"\t", "\t")
    given["missing"] = given["missing"] or None
    if shape := given["image_shape"]:
        given["image_shape"] = [int(size) for size in re.findall(r"\d{1,9}", shape)] or shape
    given["types"] = dict(map(_name_and_type, given["types"] or ()))
    return ReadingOptions(**given)  # type: ignore[arg-type]


def _name_and_type(flag: str) -> tuple[str, str]:
    name, _, kind = flag.rpartition("=")  # a name may hold "=" too
    if not name or kind not in TYPES:
        raise DataError(f"--type takes NAME={'|'.join(TYPES)}, not {flag!r}.")
    return name, kind
