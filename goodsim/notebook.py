"""The live view in a Jupyter cell."""

from typing import Any

import anywidget
import traitlets

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.evaluation.fitting import fitted_model
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import assets, messages
from goodsim.methods.parameters import SLIDERS
from goodsim.models.sllc import SLLC
from goodsim.solvers.threads import one_thread
from goodsim.views.path import why_not_live
from goodsim.views.runs import Run, run_stages


class Explorer(anywidget.AnyWidget):
    """What `explore` returns. `settings`, `result` and `model` follow the sliders."""

    _esm = assets.module()
    _css = assets.style()
    _view = traitlets.Unicode("{}").tag(sync=True)
    _path = traitlets.Unicode("{}").tag(sync=True)
    _rivals = traitlets.Unicode("{}").tag(sync=True)

    def __init__(self, dataset: Dataset, settings: Settings | None) -> None:
        super().__init__()
        self._dataset, self._cache, self._sequence = dataset.sample(MAX_SHOWN_ROWS), WorkCache(), 0
        self._notes = [] if self._dataset is dataset else [self._dataset.notes[-1]]
        self.settings = settings or Settings.for_dataset(self._dataset)
        self.on_msg(self._on_change)

    @property
    def settings(self) -> Settings:
        """The sliders' settings. Assign others to move them."""
        return self._stages.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._show(Stages(self._dataset, settings, self._cache), [])

    @property
    def result(self) -> Run:
        """What `run` gives at these settings, for `goodsim.plot`."""
        return run_stages(self._stages)

    @property
    def model(self) -> SLLC:
        """The model on the screen: an `SLLC` fitted on the training rows."""
        X, y, train = self._dataset.X, self._dataset.y, self._stages.split.train
        return fitted_model(Dataset(X.iloc[train], y.iloc[train]), self.settings)

    def _show(self, stages: Stages, notes: list[str]) -> None:
        with one_thread():
            result, labels, obstacle = run_stages(stages), stages.split.labels, why_not_live(stages)
            self._stages = stages
            controls = messages.controls(
                stages.settings.replace(positive_class=str(labels.sign_names[1])),
                idle=result.idle_sliders,
                sequence=self._sequence,
                classes=map(str, labels.names) if labels.has_many_classes else (),
                can_play=True,
            )
            scene = messages.scene(stages, notes=filter(None, [*self._notes, *notes, obstacle]))
            self._view = f"[{controls},{scene},{messages.glossary()}]"
            self._path = "{}" if obstacle else messages.path(stages)
            self._rivals = messages.rivals(stages)

    def _on_change(self, _: Any, report: dict[str, Any], __: Any) -> None:
        self._sequence, changes = report["sequence"], report["changes"]
        values = {
            name: float(value) if name in SLIDERS else value for name, value in changes.items()
        }
        try:
            self._show(self._stages.changed(**values), [])
        except DataError as error:  # an exception here would be seen only in Jupyter's log
            self._show(self._stages, [f"The slider went back. {error}"])

    def __repr__(self) -> str:
        return repr(self.result)


def explore(data: Any, y: Any = None, *, settings: Settings | None = None) -> Explorer:
    """Sliders and the four views, in a notebook's cell: `explore(dataset)` or `explore(X, y)`.

    The result's `settings`, `result` and `model` follow the sliders. Without `settings` it opens
    as the app does. Of a large table it shows a stratified sample of 1,500 rows.
    """
    if isinstance(data, Dataset) != (y is None):
        raise TypeError('Give explore(X, y), or one dataset, as in explore(load_dataset("moons")).')
    return Explorer(data if y is None else Dataset(data, y), settings)
