"""What defines a study. How it is spread over processes does not."""

import shlex
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from goodsim.datasets.catalog import CATALOG, PAPER_SETS, bundled_opening, load_dataset
from goodsim.datasets.dataset import Dataset, content_digest
from goodsim.errors import DataError, prefix_warnings, warn
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of
from goodsim.io.reading.reader import read_dataset
from goodsim.methods.description import PAPER, PROTOCOLS
from goodsim.rules import EMBEDDING, SEED, one_of, whole_number
from goodsim.study.protocol import Job


@dataclass(frozen=True)
class Options:
    datasets: tuple[str, ...] = PAPER_SETS
    splits: int = 100
    seed: int = 0
    scaling: str = "sphere"
    protocol: str = PAPER
    label: str | None = None  # of the files among `datasets`

    def __post_init__(self) -> None:
        if not self.datasets:
            raise ValueError("--datasets must name at least one dataset.")
        whole_number(1, 100_000).check("--splits", self.splits)
        SEED.check("--seed", self.seed)
        EMBEDDING["scaling"].check("--scaling", self.scaling)
        one_of(*PROTOCOLS).check("--protocol", self.protocol)

    def as_flags(self) -> dict[str, Any]:
        flags = asdict(self) | {"datasets": ",".join(self.datasets)}
        return {name: value for name, value in flags.items() if value is not None}

    @property
    def command(self) -> str:
        return "goodsim study " + " ".join(
            f"--{k} {shlex.quote(str(v))}" for k, v in self.as_flags().items()
        )

    @cached_property
    def tables(self) -> dict[str, Dataset]:
        """By the name that the results give each: a file's is its own, without the folder."""
        tables = {}
        for given in self.datasets:
            if given in CATALOG:
                tables[given] = load_dataset(given)
                continue
            if not Path(given).exists():
                raise DataError(
                    f"There is no dataset named {given!r}, and no such file. Give a file's path, "
                    f"or choose from {', '.join(CATALOG)}."
                )
            name = Path(given).name + " (file)" * (Path(given).name in CATALOG)
            if name in tables:
                raise DataError(f"Two files are named {name!r}. Rename one.")
            try:
                tables[name] = read_dataset(given, self.label)
                labels_of(tables[name])
            except DataError as error:
                raise DataError(f"In {given}: {error}") from None
            with prefix_warnings(name):
                for note in tables[name].notes:
                    warn(note)
        return tables

    @property
    def contents(self) -> dict[str, str]:
        """Each file's digest, so that a study is not resumed on other data."""
        return {
            name: content_digest(data) for name, data in self.tables.items() if name not in CATALOG
        }

    def jobs(self) -> list[Job]:
        """The datasets take turns, so that the time left can be told from the time so far."""
        # A file gets the defaults: tuning it once would use rows that some split tests on.
        settings = {
            name: Settings(seed=self.seed, scaling=self.scaling, **(bundled_opening(dataset) or {}))
            for name, dataset in self.tables.items()
        }
        return [
            Job(name, dataset, settings[name], self.protocol, index)
            for index in range(self.splits)
            for name, dataset in self.tables.items()
        ]
