"""The study's chart as plain numbers: a panel for each dataset, and a line for each classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from goodsim.experiment.scores import REFERENCE, row_name
from goodsim.experiment.search import CLASSIFIERS
from goodsim.methods.catalog import COMMONER, REFERENCES
from goodsim.methods.description import Description
from goodsim.methods.looks import REFERENCE_LOOK, Look
from goodsim.study.tables import title_of
from goodsim.text import short_names

OURS, THEIRS = "measured, with its 95 % interval", "the paper's"
AXIS_TITLE = "test accuracy, %"
MOST_PANELS_ACROSS = 4
LONGEST_NAME = 24


@dataclass(frozen=True)
class Mark:
    method: str
    line: int
    look: Look
    accuracy: float
    half_width: float
    paper: float  # NaN where the paper has no figure
    classifier: str
    size: float


@dataclass(frozen=True)
class Panel:
    title: str
    marks: list[Mark]

    @property
    def limits(self) -> tuple[float, float]:
        if not self.marks:
            return 50, 100
        ends = [
            end
            for mark in self.marks
            for end in (
                mark.accuracy - mark.half_width,
                mark.accuracy + mark.half_width,
                mark.paper,
            )
        ]
        return max(0, np.floor(np.nanmin(ends) - 0.5)), min(100.3, np.ceil(np.nanmax(ends) + 0.5))


@dataclass(frozen=True)
class StudyChart:
    lines: list[str]
    panels: list[Panel]

    @property
    def has_paper(self) -> bool:
        return any(not np.isnan(mark.paper) for panel in self.panels for mark in panel.marks)


def study_chart(
    cells: pd.DataFrame, datasets: Iterable[str], methods: Sequence[Description]
) -> StudyChart:
    looks = {method.name: method.look for method in methods}
    lines = [(name, classifier) for classifier in CLASSIFIERS for name in looks]
    if (cells["classifier"] == REFERENCE).any():
        # The commoner class is in the tables. Here it would squash the rest into a corner.
        lines += [(name, REFERENCE) for name in REFERENCES if name != COMMONER]
    drawn = cells[(cells["method"] != COMMONER) & (cells["splits"] > 0)].fillna({"half_width": 0})

    def panel(dataset: str, title: str) -> Panel:
        marks = [
            Mark(
                cell.method,
                lines.index((cell.method, cell.classifier)),
                looks.get(cell.method, REFERENCE_LOOK),
                cell.accuracy,
                cell.half_width,
                cell.paper,
                cell.classifier,
                cell.size,
            )
            for cell in drawn[drawn["dataset"] == dataset].itertuples()
        ]
        return Panel(title, marks)

    short = short_names((name for name, _ in lines), 30)
    names = [row_name(name, classifier) for name, (_, classifier) in zip(short, lines, strict=True)]
    datasets = list(datasets)
    titles = short_names(map(title_of, datasets), LONGEST_NAME)
    return StudyChart(names, list(map(panel, datasets, titles)))
