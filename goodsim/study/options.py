"""The options that a study's results depend on, and the tables and splits that they give."""

import shlex
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from goodsim import rules
from goodsim.datasets.catalog import CATALOG, PAPER_SETS, bundled_settings, load_dataset
from goodsim.datasets.dataset import Dataset, content_digest
from goodsim.errors import DataError, prefix_warnings, warn
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.reader import read_dataset
from goodsim.lazy import cached_property
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.description import PAPER, PROTOCOLS, Description
from goodsim.methods.loading import FLAG
from goodsim.option_hints import as_flag, by_front_end
from goodsim.study.protocol import SplitJob
from goodsim.text import listing


@dataclass(frozen=True)
class Options:
    datasets: tuple[str | Dataset, ...] = PAPER_SETS
    splits: int = 100
    seed: int = 0
    scaling: str = "sphere"
    protocol: str = PAPER
    # These three are about the files among `datasets`.
    label: str | None = None
    threshold: float | None = None
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    rivals: tuple[str, ...] = ()
    catalog: Catalog = BUILT_IN

    def __post_init__(self) -> None:
        dashes = by_front_end(python="", command_line="--")
        if not self.datasets:
            raise ValueError(f"{dashes}datasets must name at least one dataset.")
        rules.whole_number(1, 100_000).check(f"{dashes}splits", self.splits)
        rules.SEED.check(f"{dashes}seed", self.seed)
        rules.EMBEDDING["scaling"].check(f"{dashes}scaling", self.scaling)
        rules.one_of(*PROTOCOLS).check(f"{dashes}protocol", self.protocol)

    @property
    def methods(self) -> tuple[Description, ...]:
        return self.catalog.compared(self.rivals)

    def as_flags(self) -> dict[str, Any]:
        """The options as a study folder stores them."""
        names = (each if isinstance(each, str) else each.name for each in self.datasets)
        flags = {
            "datasets": ",".join(names),
            "splits": int(self.splits),
            "seed": int(self.seed),
            "scaling": self.scaling,
            "protocol": self.protocol,
            "label": self.label,
            "rivals": ",".join(sorted(self.rivals)) or None,
        }
        return {name: value for name, value in flags.items() if value is not None}

    @property
    def command(self) -> str:
        """The command that would run the study again."""
        flags = [f"--{name} {shlex.quote(str(value))}" for name, value in self.as_flags().items()]
        # A folder need not store these, since it has a digest of each table as it was read.
        reading = self.reading.given | {"threshold": self.threshold}
        flags += [as_flag(name, value) for name, value in reading.items() if value is not None]
        files = self.catalog.files
        flags += [f"{FLAG} {shlex.quote(f'{file}:{name}')}" for name, file in files.items()]
        in_python = [each.name for each in self.datasets if isinstance(each, Dataset)]
        in_python += [each.name for each in self.catalog.own if each.name not in files]
        remark = f" (by run_study, which was given {listing(in_python)})" if in_python else ""
        return f"goodsim study {' '.join(flags)}{remark}"

    @cached_property
    def tables(self) -> dict[str, Dataset]:
        """The datasets, by their names in the results. A file's name leaves out its folder."""
        tables = {}
        for given in self.datasets:
            name, table = _named(given) if isinstance(given, Dataset) else self._loaded(given)
            if name in tables:
                naming = 'Name each, as in Dataset(X, y, name="mine")'
                way_out = naming if table is given else "Rename one"
                raise DataError(f"Two datasets are named {name!r}. {way_out}.")
            tables[name] = table
            if table.order is not None:
                warn(
                    f"{name}: each split tests on the latest 20 to 40 % of the rows. Those "
                    "overlap, so the standard errors are too small."
                )
        return tables

    def _loaded(self, given: str) -> tuple[str, Dataset]:
        if given in CATALOG:
            return given, load_dataset(given)
        if not Path(given).exists():
            raise DataError(
                f"There is no dataset named {given!r}, and no such file. Give a file's path, "
                f"or choose from {', '.join(CATALOG)}."
            )
        name = Path(given).name
        name = f"{name} (file)" if name in CATALOG else name
        try:
            table = read_dataset(given, self.label, threshold=self.threshold, **self.reading.given)
            labels_of(table)
        except DataError as error:
            raise DataError(f"In {given}: {error}") from None
        with prefix_warnings(name):
            for note in table.notes:
                warn(note)
        return name, table

    @property
    def contents(self) -> dict[str, str]:
        """A digest of each table of the user's, so that a study is not resumed on other data."""
        return {name: content_digest(it) for name, it in self.tables.items() if name not in CATALOG}

    def has_contents(self, stored: dict[str, str]) -> bool:
        """Whether a folder's stored digests are those of these tables, under pandas 2 or 3."""
        return stored.keys() == self.contents.keys() and all(
            digest in {content_digest(self.tables[name], kind) for kind in ("", "object", "str")}
            for name, digest in stored.items()
        )

    def jobs(self) -> list[SplitJob]:
        """List the splits. The datasets take turns, so that the time left can be estimated."""
        # A user's table gets the defaults: tuning it once would use rows that some split tests on.
        shared = Settings(seed=self.seed, scaling=self.scaling, rivals=self.rivals)
        tables = self.tables.items()
        settings = {name: shared.replace(**bundled_settings(table) or {}) for name, table in tables}
        return [
            SplitJob(name, table, settings[name], self.protocol, index, self.catalog)
            for index, (name, table) in product(range(self.splits), tables)
        ]


def _named(table: Dataset) -> tuple[str, Dataset]:
    """Name a table. Only an unchanged bundled set gets its key, and so the paper's figures."""
    name = str(table.name)
    if (key := name.lower()) not in CATALOG:
        return name, table
    has_its_rows = content_digest(table) == content_digest(load_dataset(key))
    return key if has_its_rows and bundled_settings(table) is not None else f"{name} (yours)", table
