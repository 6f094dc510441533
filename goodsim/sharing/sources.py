"""Where a visitor's table comes from, and the lines of Python that would load it again."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd

from goodsim.datasets.catalog import CATALOG, load_dataset
from goodsim.datasets.dataset import Dataset, FileDataset
from goodsim.errors import DataError
from goodsim.experiment.initial_settings import initial_values
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of
from goodsim.experiment.stages import Stages
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.npz import is_npz
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.reader import TypedTable
from goodsim.io.reading.source import PARQUET, XLS, ZIP, content_of
from goodsim.io.reading.table import RawTable
from goodsim.io.reading.workbook import sheet_names
from goodsim.lazy import cached_property
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.tuning.grid_search import Report
from goodsim.sharing.column_answers import ColumnAnswers
from goodsim.sharing.drawing import Drawing

_SCRIPT_END = """
if hasattr(sys.stdout, "reconfigure"):  # or Windows cannot write σ to a file
    sys.stdout.reconfigure(encoding="utf-8")
result = goodsim.run({run})
print(result)
print(goodsim.compare({compare}))
# goodsim.plot.decision(result).show()
"""


@dataclass(frozen=True)
class Bundled:
    key: str
    options: Mapping[str, Any] = field(default_factory=dict)  # of a generated set

    @classmethod
    def named(cls, key: str, **options: Any) -> Self:
        return cls(key, {**CATALOG[key].options, **options})

    @property
    def title(self) -> str:
        return CATALOG[self.key].title

    @property
    def about(self) -> str:
        return CATALOG[self.key].about

    @property
    def opening(self) -> Settings:
        return Settings(**CATALOG[self.key].opening)

    @cached_property
    def whole(self) -> Dataset:
        return load_dataset(self.key, **self.options)

    @cached_property
    def dataset(self) -> Dataset:
        return self.whole.sample(MAX_SHOWN_ROWS)

    def code(self) -> list[str]:
        return [f"data = goodsim.load_dataset({_arguments(self.key, **self.options)})"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class UploadedDataset(FileDataset):
    """A file's dataset, with its cells as they were written."""

    cells: pd.DataFrame  # by line of the file


@dataclass(frozen=True, eq=False)
class Upload:
    """A file or a pasted table, with the user's answers on how to read it."""

    name: str
    content: bytes = field(repr=False)
    is_pasted: bool = False
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    label: str | None = None
    threshold: float | None = None
    names: tuple[str, ...] = ()  # the columns of the last reading, for when the next one fails
    dormant: ColumnAnswers = field(default_factory=ColumnAnswers)  # about columns not found now

    def text_or_sheets(self) -> tuple[bool, tuple[str, ...]]:
        """Whether the file may be text, and a workbook's sheets, even if it gives no table."""
        try:
            content = content_of(io.BytesIO(self.content))[0]
            if is_npz(content):
                return False, ()
            sheets = sheet_names(content) if content.startswith((ZIP, XLS)) else ()
        except DataError:
            return False, ()
        return not sheets and not content.startswith(PARQUET) and bool(content.strip()), sheets

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]

    @cached_property
    def table(self) -> RawTable:
        return read_table(content_of(io.BytesIO(self.content))[0], self.reading)

    @cached_property
    def typed(self) -> TypedTable:
        return TypedTable(self.table, self.reading)

    @cached_property
    def dataset(self) -> UploadedDataset:
        dataset = self.typed.dataset(self.label, self.threshold, self.name)
        return UploadedDataset(**vars(dataset), cells=self.table.cells)

    def reread(self, **changes: Any) -> "Upload":
        """Read with other options. Answers about a column hold wherever it is found."""
        names = tuple(self.table.columns) if "table" in vars(self) else self.names
        other = replace(self, reading=replace(self.reading, **changes), names=names)
        try:
            found = list(other.table.columns)
        except DataError:
            return other
        answers = ColumnAnswers(self.label, self.threshold, self.reading.types)
        # These two give the same columns other names.
        if set(changes) <= {"header", "encoding"} and len(found) == len(names):
            answers = answers.renamed(dict(zip(names, found, strict=True)))
        answers = answers.over(self.dormant)
        dormant = answers.about(set(answers.columns) - set(found))
        return other.with_answers(**vars(answers.about(found)), dormant=dormant)

    def labelled(self, label: str | None, threshold: float | None = None) -> "Upload":
        """With this label, in place of any that was chosen before."""
        dormant = ColumnAnswers(types=self.dormant.types)
        return self.with_answers(label=label, threshold=threshold, dormant=dormant)

    def with_answers(self, **changes: Any) -> "Upload":
        """With another label, threshold or `types`. The file is not parsed again."""
        types = changes.pop("types", None)
        reading = self.reading if types is None else replace(self.reading, types=types)
        other = replace(self, reading=reading, **changes)
        kept = ["digest", "table", "typed"] if types is None else ["digest", "table"]
        vars(other).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return other


@dataclass(frozen=True, eq=False)
class OwnTable:
    """An upload that has been read, and that can be learned from."""

    upload: Upload
    dataset: Dataset
    opening: Settings
    key: ClassVar[str] = "own"
    options: ClassVar[Mapping[str, Any]] = {}
    about: ClassVar[str] = "Your own table. No other visitor sees it, and it is gone on reloading."

    @classmethod
    def of(cls, upload: Upload, report: Report = lambda share: None) -> Self:
        labels_of(upload.dataset)  # refuses a label that is no set of classes
        dataset = upload.dataset.sample(MAX_SHOWN_ROWS)
        opening = Settings(**initial_values(dataset, report))
        Stages(dataset, opening).mapped(EMBEDDING)  # refuses a table with nothing to learn from
        return cls(upload, dataset, opening)

    @property
    def title(self) -> str:
        return self.upload.name

    @property
    def whole(self) -> Dataset:
        return self.upload.dataset

    def code(self) -> list[str]:
        upload, given = self.upload, self.upload.reading.given
        if upload.threshold is not None:
            given["threshold"] = upload.threshold
        arguments = _arguments(self.whole.y.name, **given)
        if upload.is_pasted:
            file = f"io.BytesIO({upload.content.decode()!r}.encode())"
            return ["import io", "", f"data = goodsim.read_dataset({file}, {arguments})"]
        file = f"pathlib.Path(__file__).parent / {upload.name!r}"
        return ["import pathlib", "", f"data = goodsim.read_dataset({file}, {arguments})"]


Source = Bundled | OwnTable | Drawing


def is_sampled(source: Source) -> bool:
    return len(source.dataset.X) < len(source.whole.X)


@dataclass(frozen=True)
class Choice:
    """All that a visitor's results depend on."""

    source: Source
    settings: Settings

    @classmethod
    def opening(cls, source: Source) -> Self:
        return cls(source, source.opening)

    def script(self, catalog: Catalog = BUILT_IN) -> str:
        """A program that prints Explore's and Compare's numbers. `repr` keeps text as text."""
        source = self.source
        lines = ["import sys", "", "import goodsim", "", *source.code()]
        if is_sampled(source):
            lines.append(f"data = data.sample({MAX_SHOWN_ROWS})  # the rows that the app explores")
        arguments = others = "data, settings"
        if catalog.files:
            lines += ["", "import pathlib", "import runpy", ""]
            lines += ["here = pathlib.Path(__file__).parent", "own = {"]
            for name, file in catalog.files.items():
                path = f"str(here / {Path(file).name!r})"
                lines.append(f"    {name!r}: runpy.run_path({path})[{name!r}],")
            lines.append("}")
            others += ", similarities=own"
            # A run knows only its own method, and would refuse the parameters of the others.
            method, params = self.settings.method, self.settings.params.items()
            kept = {name: value for name, value in params if name.rpartition(".")[0] == method}
            arguments = f"data, settings.replace(params={kept!r})"
            if method in catalog.files:
                arguments += f", similarity={{{method!r}: own[{method!r}]}}"
        lines.append("settings = goodsim.Settings(")
        lines += [f"    {name}={value!r}," for name, value in asdict(self.settings).items()]
        return "\n".join([*lines, ")", _SCRIPT_END.format(run=arguments, compare=others)])


def _arguments(first: object, **named: object) -> str:
    return ", ".join([repr(first), *(f"{name}={value!r}" for name, value in named.items())])
