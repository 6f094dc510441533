"""The Study page."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from goodsim.errors import DataError
from goodsim.files import as_csv
from goodsim.methods.description import PAPER, PROTOCOLS, TUNED
from goodsim.paths import RECORDS
from goodsim.plot.study_chart import study as draw
from goodsim.study import captions, summary
from goodsim.study.folder import StudyFolder, runs_table
from goodsim.study.options import Options
from goodsim.study.protocol import Job, Row, run_job
from goodsim.study.tables import Table, study_tables
from goodsim.text import count
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar
from goodsim.views.sources import Bundled

PROTOCOL_NAMES = {PAPER: "The paper's protocol", TUNED: "Tuned with equal care"}
ABOUT = {
    PAPER: "In each split, one 70/30 cut of the training rows picks β, γ, τ and λ from the paper's "
    "grid.",
    TUNED: "In each split, the same ten folds pick K_A's ρ, every linear classifier's λ and each "
    "reference's C. Kernel widths and LMNN's options stay at their defaults.",
}
PAPERS_SETS, CURRENT = "The paper's four sets", "The current dataset"


@dataclass
class FreshRun:
    label: str
    jobs: list[Job]
    with_paper: bool
    finished: list[list[Row]] = field(default_factory=list)

    @property
    def datasets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(job.name for job in self.jobs))

    def runs(self) -> pd.DataFrame:
        return runs_table([row for rows in self.finished for row in rows], self.datasets)


@st.cache_resource(show_spinner=False)
def _record(protocol: str) -> tuple[StudyFolder, pd.DataFrame, str, list[Table]]:
    folder = StudyFolder.read(RECORDS / protocol)
    runs = folder.runs()
    cells = summary.cells(runs)
    return folder, cells, captions.findings(cells, summary.differences(runs)), study_tables(runs)


def study() -> None:
    open_page("Study", "Do the paper's tables reproduce? Every setting is chosen on training rows.")
    sidebar(
        {
            "sigma": "Used only for fresh splits of the current dataset.",
            "beta": "The study sets β, γ, τ and λ itself.",
        }
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        protocol = st.selectbox(
            "Protocol",
            PROTOCOLS,
            format_func=PROTOCOL_NAMES.__getitem__,
            **widgets.remembered("protocol", PAPER),
        )
        source = st.selectbox(
            "Fresh splits of", (PAPERS_SETS, CURRENT), **widgets.remembered("source", PAPERS_SETS)
        )
        splits = st.number_input("How many", 2, 100, width=130, **widgets.remembered("splits", 5))
        st.button(
            "Run fresh splits", type="primary", on_click=_start, args=(protocol, source, splits)
        )
    widgets.paragraph(ABOUT[protocol])
    fresh: FreshRun | None = st.session_state.get("fresh run")
    if fresh and fresh.jobs[0].protocol == protocol:
        with explained_failures():
            _fresh(fresh)
    else:
        _recorded(protocol)


def _recorded(protocol: str) -> None:
    folder, cells, findings, tables = _record(protocol)
    widgets.paragraph(findings, "verdict")
    title = f"The recorded run: {folder.options.splits} splits of each set"
    widgets.chart(
        draw(cells, folder.options.datasets, title), captions.scores(cells), "study", wide=True
    )
    st.code(folder.options.command, language=None, wrap_lines=True)
    widgets.paragraph(f"That command made this run, with {'; '.join(folder.versions)}.")
    _tables(tables)


def _start(protocol: str, source: str, splits: int) -> None:
    # The recorded runs have seed 0, and each press takes the next.
    seed = st.session_state["fresh seed"] = st.session_state.get("fresh seed", 0) + 1
    if source == PAPERS_SETS:
        options = Options(splits=splits, seed=seed, protocol=protocol)
        fresh = FreshRun(f"The same as: {options.command}", options.jobs(), with_paper=True)
    else:
        stages, data = state.current_stages(), state.current().source
        is_bundled = isinstance(data, Bundled)
        # An upload may be named like one of the paper's sets.
        name = data.key if is_bundled else f"Yours: {data.title}"
        settings = stages.settings.replace(seed=seed)
        jobs = [Job(name, stages.dataset, settings, protocol, index) for index in range(splits)]
        label = (
            f"With seed {seed}, and the σ, embedding and LMNN options that were set at the start. "
            "If those were picked on these same rows, as opening ones are, the scores are a little "
            "too high."
        )
        # The paper's Rings is comparable only with ours as it opens.
        fresh = FreshRun(label, jobs, with_paper=is_bundled and data == Bundled.named(data.key))
    st.session_state["fresh run"] = fresh


def _fresh(fresh: FreshRun) -> None:
    """A rerun interrupts this, and takes it up again where it stopped."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Back to the recorded run", on_click=lambda: st.session_state.pop("fresh run", None)
        )
        progress = st.empty()
    chart, total = st.empty(), len(fresh.jobs)
    while True:
        done = len(fresh.finished)
        if done:
            cells = summary.cells(fresh.runs(), with_paper=fresh.with_paper)
            figure = draw(cells, fresh.datasets, f"Fresh splits: {done} of {total}")
            with chart:
                widgets.chart(figure, captions.scores(cells), f"fresh-{done}", wide=True)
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
    widgets.paragraph(captions.findings(cells, summary.differences(runs)), "verdict")
    _tables(study_tables(runs, with_paper=fresh.with_paper))
    st.download_button("Download runs.csv", as_csv(runs), "runs.csv", on_click="ignore")


def _tables(tables: list[Table]) -> None:
    for position, table in enumerate(tables):
        widgets.heading(table.title)
        widgets.table(table.cells, kind=f"study-{position}")
        widgets.paragraph(table.caption)
