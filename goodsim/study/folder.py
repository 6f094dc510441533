"""A study on disk. Each finished split is one file, so none is lost or counted twice."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from goodsim.errors import DataError
from goodsim.files import write_atomically
from goodsim.study.options import Options
from goodsim.study.protocol import COLUMNS, Row, cells_of

FORMAT_VERSION = 1
MANIFEST = "study.json"


def runs_table(rows: list[Row], datasets: tuple[str, ...]) -> pd.DataFrame:
    """In one order, however the splits arrived."""
    ordered = sorted(rows, key=lambda row: (datasets.index(row["dataset"]), row["split"]))
    return pd.DataFrame(ordered, columns=COLUMNS).astype({"size": "Int64"})


@dataclass(frozen=True)
class StudyFolder:
    path: Path
    options: Options
    versions: tuple[str, ...]  # of each environment that has worked on it
    contents: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads((path / MANIFEST).read_text("utf-8"))
            if stored["version"] <= FORMAT_VERSION:
                datasets = tuple(stored["options"]["datasets"].split(","))
                options = Options(**stored["options"] | {"datasets": datasets})
                return cls(path, options, tuple(stored["versions"]), stored.get("contents", {}))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DataError(f"{path / MANIFEST} is damaged. Choose another --out.") from None
        raise DataError(f"{path} was written by a newer goodsim. Upgrade, or choose another --out.")

    @classmethod
    def open(cls, path: Path, options: Options) -> Self:
        """Start a study here, or take up the one with these options."""
        versions: tuple[str, ...] = ()
        if (path / MANIFEST).exists():
            earlier = cls.read(path)
            theirs, versions = earlier.options.as_flags(), earlier.versions
            differing = [f"--{k} {v}" for k, v in theirs.items() if options.as_flags().get(k) != v]
            if differing:
                raise DataError(
                    f"{path} holds a study with other options: {' '.join(differing)}. "
                    "Give those to resume it, or choose another --out."
                )
            if earlier.contents != options.contents:
                raise DataError(
                    f"{path} holds a study of other data: a file or its label has changed since. "
                    "Choose another --out."
                )
        elif any(entry for name in ("runs.csv", "splits", "tables.*") for entry in path.glob(name)):
            raise DataError(f"{path} holds results but no {MANIFEST}. Choose another --out.")
        path.mkdir(parents=True, exist_ok=True)
        folder = cls(path, options, versions, options.contents)
        folder._write_manifest()
        return folder

    def _write_manifest(self) -> None:
        stored = {
            "version": FORMAT_VERSION,
            "options": self.options.as_flags(),
            "versions": self.versions,
        } | ({"contents": self.contents} if self.contents else {})
        write_atomically(self.path / MANIFEST, json.dumps(stored, indent=2) + "\n")

    def note_versions(self, versions: tuple[str, ...]) -> None:
        replace(self, versions=versions)._write_manifest()

    def _split_file(self, dataset: str, index: int) -> Path:
        return self.path / "splits" / f"{dataset}-{index}.json"

    def save(self, rows: list[Row]) -> None:
        target = self._split_file(rows[0]["dataset"], rows[0]["split"])
        target.parent.mkdir(exist_ok=True)
        write_atomically(target, json.dumps(rows))

    def load(self, dataset: str, index: int) -> list[Row]:
        """No rows if the split is unfinished or its file is damaged: it is then computed again."""
        try:
            rows = json.loads(self._split_file(dataset, index).read_text("utf-8"))
            found = [
                (row["dataset"], row["split"], row["method"], row["classifier"]) for row in rows
            ]
            expected = [(dataset, index, *cell) for cell in cells_of(self.options.protocol)]
            is_whole = all(0 <= row["accuracy"] <= 1 and row["versions"] for row in rows)
            return rows if found == expected and is_whole else []
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return []

    def runs(self) -> pd.DataFrame:
        return pd.read_csv(self.path / "runs.csv", converters={"accuracy": float})
