from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.files import csv_download
from goodsim.lazy import cached_property
from goodsim.methods.catalog import COMMONER, plain_name
from goodsim.methods.description import PAPER, TUNED
from goodsim.paths import RECORDS
from goodsim.plot.study_chart import accuracy_against_size
from goodsim.plot.study_chart import study as draw
from goodsim.sharing.sources import Bundled
from goodsim.study import captions, summary
from goodsim.study.chart import study_chart
from goodsim.study.folder import StudyFolder, runs_table
from goodsim.study.options import Options
from goodsim.study.protocol import Row, SplitJob, follows_the_paper, run_job
from goodsim.study.run import split_rows_table
from goodsim.study.tables import Table, study_tables
from goodsim.study.typesetting import as_latex
from goodsim.text import count, listing
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar

# The recorded runs, by their folders. The last is of the tuned protocol too.
EVERY_METHOD = "every-method"
RECORD_NAMES = {
    PAPER: "The paper's protocol",
    TUNED: "Tuned with equal care",
    EVERY_METHOD: "Tuned, with every penalty and rival",
}
ABOUT = {
    PAPER: "Each split divides the data at random into training and test points. Within the "
    "training points, 30 % are held out to choose β, γ, τ and λ from the values that the paper "
    "tried. Any added method's parameters are chosen in the same way.",
    TUNED: "Each split divides the data at random into training and test points. Ten-fold "
    "cross-validation on the training points, with the same folds for all, chooses K_A's ρ, every "
    "linear classifier's λ, each reference classifier's C, and any added method's parameters. "
    "Kernel widths and LMNN's options stay at their defaults.",
}
# The study chooses these itself, under the paper's penalty.
SET_BY_STUDY = ("seed", "beta", "gamma", "tau", "lam", "penalty")
PAPERS_SETS = "paper"
SOURCES = {PAPERS_SETS: "The paper's four datasets", "current": "The current dataset"}
FEWEST_SPLITS, MOST_SPLITS = 2, 100


@dataclass
class FreshRun:
    """A study that the visitor started on this page."""

    label: str
    jobs: list[SplitJob]
    finished: list[list[Row]] = field(default_factory=list)
    is_shown: bool = True

    @property
    def datasets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(job.name for job in self.jobs))

    @cached_property
    def with_paper(self) -> bool:
        return all(follows_the_paper(job) for job in self.jobs if job.index == 0)

    def show(self, is_shown: bool) -> None:
        self.is_shown = is_shown

    def runs(self) -> pd.DataFrame:
        return runs_table([row for rows in self.finished for row in rows], self.datasets)


@st.cache_resource(show_spinner=False)
def _read_record(name: str) -> tuple[StudyFolder, pd.DataFrame, str, list[Table]]:
    folder = StudyFolder.read(RECORDS / name)
    runs = folder.runs()
    findings = captions.findings(runs, folder.options.protocol)
    return folder, summary.cells(runs), findings, study_tables(runs)


def study() -> None:
    question = "Can the paper's results be reproduced? Every setting is chosen on training points."
    open_page("Study", question)
    if state.view().get("source") == "current":  # no control acts on the paper's sets
        sidebar(unused=SET_BY_STUDY)
    with widgets.row("small", "bottom"):
        record = widgets.menu("Protocol", RECORD_NAMES, widgets.one_of("protocol", RECORD_NAMES))
        protocol = PAPER if record == PAPER else TUNED
        widgets.menu("Fresh splits of", SOURCES, widgets.one_of("source", SOURCES))
        splits = widgets.remembered("splits", 5, lambda n: min(max(n, FEWEST_SPLITS), MOST_SPLITS))
        st.number_input("How many", FEWEST_SPLITS, MOST_SPLITS, width=130, **splits)
        st.button("Run fresh splits", type="primary", on_click=_start)
    if record != EVERY_METHOD:
        widgets.rival_picker(Settings().penalty)
    widgets.paragraph(ABOUT[protocol])
    fresh = _fresh_runs().get(record)
    if fresh and fresh.is_shown:
        with explained_failures():
            _run_fresh(fresh)
        return
    if fresh:
        label = f"Back to the fresh splits ({len(fresh.finished)} of {len(fresh.jobs)} done)"
        st.button(label, on_click=fresh.show, args=(True,))
    _show_recorded(record)


def _fresh_runs() -> dict[str, FreshRun]:
    """Return the visitor's latest fresh runs, by the recorded run that each repeats."""
    return st.session_state.setdefault("fresh runs", {})


def _show_recorded(record: str) -> None:
    folder, cells, findings, tables = _read_record(record)
    chosen = state.catalog().compared(state.current().settings.rivals)
    if absent := [each.name for each in chosen if each.name not in folder.methods]:
        note = (
            f"This recorded run does not include {listing(absent)}. Fresh splits include every "
            "method that you chose"
        )
        if set(absent) <= set(_read_record(EVERY_METHOD)[0].methods):
            note += f", and so does the protocol “{RECORD_NAMES[EVERY_METHOD]}”"
        widgets.warning(f"{note}.")
    widgets.paragraph(findings, "verdict")
    title = f"The recorded run: {folder.options.splits} splits of each dataset"
    chart = study_chart(cells, map(str, folder.options.datasets), folder.options.methods)
    widgets.chart(draw(chart, title), captions.scores(cells), "study", wide=True)
    widgets.chart(accuracy_against_size(chart), captions.sizes(cells), "study-sizes", wide=True)
    st.code(folder.options.command, language=None, wrap_lines=True)
    versions = "; ".join(folder.versions)
    widgets.paragraph(f"That command repeats this run, which was made with {versions}.")
    _tables(tables)


def _start() -> None:
    # From the widgets, since a typed number can arrive together with the click.
    record, source, splits = (st.session_state[key] for key in ("protocol", "source", "splits"))
    protocol, rivals = PAPER if record == PAPER else TUNED, tuple(state.current().settings.rivals)
    if record == EVERY_METHOD:
        rivals = _read_record(record)[0].options.rivals
    # The recorded runs have seed 0, and each press takes the next.
    seed = st.session_state["fresh seed"] = st.session_state.get("fresh seed", 0) + 1
    if source == PAPERS_SETS:
        options = Options(
            splits=splits, seed=seed, protocol=protocol, rivals=rivals, catalog=state.catalog()
        )
        fresh = FreshRun(f"The command for this run is: {options.command}", options.jobs())
    else:
        stages, data = state.current_stages(), state.current().source
        # An upload may be named like one of the paper's sets.
        name = data.key if isinstance(data, Bundled) else f"Yours: {data.title}"
        settings = stages.settings.replace(seed=seed, rivals=rivals)
        jobs = [
            SplitJob(name, stages.dataset, settings, protocol, index, stages.catalog)
            for index in range(splits)
        ]
        label = (
            f"This run uses seed {seed}, and the σ, embedding and LMNN options that were set when "
            "it started. If those were chosen on this same dataset, as the starting settings are, "
            "the scores may be a little too high."
        )
        fresh = FreshRun(label, jobs)
    _fresh_runs()[record] = fresh


def _run_fresh(fresh: FreshRun) -> None:
    """Run the splits that are left, and show the results so far. A rerun goes on from there."""
    with widgets.row("small"):
        st.button("Back to the recorded run", on_click=fresh.show, args=(False,))
        progress = st.empty()
    headline, place = st.container(gap="xsmall"), st.empty()
    total, first = len(fresh.jobs), fresh.jobs[0]
    methods = first.catalog.compared(first.settings.rivals)
    while True:
        done = len(fresh.finished)  # which an interrupted run may still change
        if done:
            cells = summary.cells(fresh.runs(), with_paper=fresh.with_paper)
            chart = study_chart(cells, fresh.datasets, methods)
            figure, key = draw(chart, f"Fresh splits: {done} of {total}"), f"fresh-{done}"
            widgets.chart(figure, captions.scores(cells), key, place, wide=True, name="study")
        if done == total:
            break
        progress.progress(done / total, f"{count(total - done, 'split')} to go…")
        try:
            fresh.finished[done:] = [run_job(fresh.jobs[done])]
        except DataError:
            progress.empty()
            raise
    widgets.paragraph(fresh.label, place=progress)
    runs = fresh.runs()
    findings = captions.findings(runs, first.protocol, with_paper=fresh.with_paper)
    widgets.paragraph(findings, "verdict", headline)
    for failure in captions.failures(runs):
        widgets.failure(failure, headline)
    widgets.chart(accuracy_against_size(chart), captions.sizes(cells), "study-sizes", wide=True)
    _tables(tables := study_tables(runs, with_paper=fresh.with_paper))
    files: dict[str, Callable[[], str | bytes]] = {
        "runs.csv": lambda: csv_download(runs),
        "split_rows.csv": lambda: csv_download(split_rows_table(fresh.jobs)),
        "tables.tex": lambda: as_latex(tables, [fresh.label]),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for name, write in files.items():
            widgets.download(f"Download {name}", write, name)


def _tables(tables: list[Table]) -> None:
    for position, table in enumerate(tables):
        widgets.heading(table.title)
        cells = table.cells.replace(COMMONER, plain_name(COMMONER), regex=True)
        widgets.table(cells, kind=f"study-{position}")
        widgets.paragraph(table.caption)
