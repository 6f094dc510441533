"""A study on disk. Each finished split is one file, so none is lost or counted twice."""

import json
import re
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path
from typing import Self

import pandas as pd

from goodsim import rules
from goodsim.errors import DataError
from goodsim.experiment.scores import REFERENCE
from goodsim.files import write_atomically
from goodsim.methods.parameters import is_param_name
from goodsim.study import paper
from goodsim.study.definitions import definition_digest
from goodsim.study.options import Options
from goodsim.study.protocol import COLUMNS, SETTING_COLUMNS, SHAPE_COLUMNS, Row, cells_of
from goodsim.text import listing

# Version 2 lists its methods, and has a digest of each that is the user's own.
FORMAT_VERSION = 2
MANIFEST = "study.json"
RESULT_FILES = ("runs.csv", "split_rows.csv", "splits", "tables.*", "chart.svg", "chart.pdf")
ELSEWHERE = "choose another folder for the results"


def runs_table(rows: list[Row], datasets: tuple[str, ...]) -> pd.DataFrame:
    """Make runs.csv's table, in a fixed order. Each tuned "method.parameter" adds a column."""
    ordered = sorted(rows, key=lambda row: (datasets.index(row["dataset"]), row["split"]))
    params = {name: None for row in ordered for name in row if is_param_name(name)}
    table = pd.DataFrame(ordered, columns=[*COLUMNS, *params])
    return table.astype({"size": "Int64", "accuracy": float})


@dataclass(frozen=True)
class StudyFolder:
    path: Path
    options: Options
    versions: tuple[str, ...]  # of each environment that has worked on it
    contents: dict[str, str]
    methods: tuple[str, ...]
    similarities: dict[str, str]  # names and digests; no code is ever stored

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads((path / MANIFEST).read_text("utf-8"))
            if stored["version"] <= FORMAT_VERSION:
                flags = stored["options"]
                listed = flags.keys() & {"datasets", "rivals"}
                lists = {name: tuple(flags[name].split(",")) for name in listed}
                options, versions = Options(**flags | lists), tuple(stored["versions"])
                methods = paper.METHODS if stored["version"] == 1 else tuple(stored["methods"])
                digests = dict(stored.get("similarities", {}))
                return cls(path, options, versions, stored.get("contents", {}), methods, digests)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DataError(f"{path / MANIFEST} is damaged. Restore it, or {ELSEWHERE}.") from None
        raise DataError(f"{path} was written by a newer goodsim. Upgrade, or {ELSEWHERE}.")

    @classmethod
    def open(cls, path: Path, options: Options) -> Self:
        """Start a study in this folder, or resume the one there if it has these options."""
        methods = tuple(method.name for method in options.methods)
        digests = {own.name: definition_digest(own.as_given) for own in options.catalog.own}
        folder = cls(path, options, (), options.contents, methods, digests)
        if (path / MANIFEST).exists():
            earlier = cls.read(path)
            if mismatch := earlier._mismatch_with(folder):
                raise DataError(f"{path} holds a study {mismatch}, or {ELSEWHERE}.")
            folder = replace(folder, versions=earlier.versions)
        elif any(entry for name in RESULT_FILES for entry in path.glob(name)):
            raise DataError(f"{path} holds results but no {MANIFEST}. Move them, or {ELSEWHERE}.")
        path.mkdir(parents=True, exist_ok=True)
        folder.write_manifest()
        return folder

    def _mismatch_with(self, later: Self) -> str:
        """Say why a later run cannot resume this study, and what to do. Empty if it can."""
        if absent := [name for name in self.methods if name not in later.options.catalog.methods]:
            return (
                f"of {listing(absent)}, which this run was not given. A folder holds no code: add "
                f"--similarity FILE.py:{absent[0]} to resume it"
            )
        flags, asked = self.options.as_flags(), later.options.as_flags()
        if differing := [f"--{name} {it}" for name, it in flags.items() if asked.get(name) != it]:
            return f"with other options: {' '.join(differing)}. Give those to resume it"
        if self.methods != later.methods:
            return f"of {listing(list(self.methods))}. Give just those, in that order, to resume it"
        old, new = self.similarities, later.similarities
        if names := [name for name in self.methods if old.get(name) != new.get(name)]:
            changed = "whose code or parameters have changed since"
            return f"of {listing(names)}, {changed}. Put them back to resume it"
        if not later.options.has_contents(self.contents):
            return "of other data: a file or its reading has changed since. Put it back to resume"
        return ""

    def write_manifest(self) -> None:
        stored = {"version": FORMAT_VERSION, "options": self.options.as_flags()}
        for name in ("versions", "contents", "methods", "similarities"):
            stored[name] = getattr(self, name)
        write_atomically(self.path / MANIFEST, json.dumps(stored, indent=2) + "\n")

    def _split_file(self, dataset: str, index: int) -> Path:
        # A table made in Python can have any name, and must stay within the folder.
        name = re.sub(r"[/\\\0]", lambda found: f"%{ord(found[0]):02X}", dataset)
        return self.path / "splits" / f"{name}-{index}.json"

    def save(self, rows: list[Row]) -> None:
        target = self._split_file(rows[0]["dataset"], rows[0]["split"])
        target.parent.mkdir(exist_ok=True)
        write_atomically(target, json.dumps(rows))

    def load(self, dataset: str, index: int) -> list[Row]:
        """Read a split. One that is missing, damaged or failed has no rows, and is run again."""
        try:
            rows = json.loads(self._split_file(dataset, index).read_text("utf-8"))
            found = [itemgetter("dataset", "split", "method", "classifier")(row) for row in rows]
            cells = cells_of(self.options.protocol, self.methods)
            is_complete = found == [(dataset, index, *cell) for cell in cells]
            return rows if is_complete and all(map(_is_valid, rows)) else []
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return []

    def runs(self) -> pd.DataFrame:
        exactly = {"accuracy": lambda text: float(text or "nan")}
        return pd.read_csv(self.path / "runs.csv", converters=exactly)


def _is_valid(row: Row) -> bool:
    """Whether each cell that the tables use has a value of its kind. A missing one raises."""
    is_count = rules.whole_number(0).accepts
    is_number = rules.number("a number", lambda value: True).accepts
    return (
        all(is_number(row[name]) and 0 <= row[name] <= 1 for name in ("accuracy", "variance"))
        and (is_count(row["size"]) or (row["size"] is None and row["classifier"] == REFERENCE))
        and all(is_count(row[name]) for name in ("split", *SHAPE_COLUMNS))
        and all(row.get(name) is None or is_number(row[name]) for name in SETTING_COLUMNS)
        and all(isinstance(row[name], str) for name in ("versions", "notes"))
    )
