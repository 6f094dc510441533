"""The live view in a Jupyter cell."""

from concurrent.futures import Future
from functools import partial
from typing import Any

import anywidget
import traitlets

from goodsim.datasets.dataset import Dataset, by_row_fields
from goodsim.errors import DataError
from goodsim.experiment.fitting import fitted_model
from goodsim.experiment.run import Run, run_stages, subject_stages
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import assets, background_requests, card, messages
from goodsim.live.background_requests import BackgroundRequest
from goodsim.live.space import space
from goodsim.methods.parameters import Parameter
from goodsim.models.classifiers.fitted_arrays import Model
from goodsim.solvers.threads import one_thread
from goodsim.views.idle_sliders import idle_sliders, sliders_in_use


class Explorer(anywidget.AnyWidget):
    """The widget that `explore` returns. `settings`, `result` and `model` follow the sliders."""

    _esm = assets.module("jupyter")
    _css = assets.style()
    _view = traitlets.Unicode("{}").tag(sync=True)
    _rivals = traitlets.Unicode("{}").tag(sync=True)
    _replay = traitlets.Unicode("{}").tag(sync=True)
    _point = traitlets.Unicode("{}").tag(sync=True)
    _space = traitlets.Unicode("{}").tag(sync=True)
    _is_watching = False
    _map: str | None = None
    _picked: int | None = None
    _requests: tuple[BackgroundRequest, ...] = ()

    def __init__(self, dataset: Dataset, settings: Settings | None, similarity: Any = None) -> None:
        super().__init__()
        self._sequence, sample = 0, dataset.sample(MAX_SHOWN_ROWS)
        self._notes = [] if sample is dataset else [sample.notes[-1]]
        self._stages = subject_stages(sample, settings, similarity)
        self._is_subject_given = similarity is not None
        self._show(self._stages, [])
        self.on_msg(self._on_change)

    @property
    def settings(self) -> Settings:
        """The sliders' settings. Assign others to move them."""
        return self._stages.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        now = self._stages
        if self._is_subject_given:
            settings = settings.replace(method=now.subject.name)
        self._show(Stages(now.dataset, settings, now.cache, catalog=now.catalog), [])

    @property
    def result(self) -> Run:
        """What `run` gives at these settings, for `goodsim.plot`."""
        return run_stages(self._stages)

    @property
    def model(self) -> Model:
        """The model on the screen, fitted on the training rows: an `SLLC`, or K_M's classifier."""
        if not (self._stages.subject.is_sllc or self._stages.subject.own_classifier):
            raise DataError(
                f"An SLLC learns K_A, and the screen shows {self.settings.method}. For a model of "
                "that, fit LandmarkClassifier(estimator) on rows of the method's space, or read "
                "its numbers from .result."
            )
        training = Dataset(**by_row_fields(self._stages.dataset, self._stages.split.train))
        return fitted_model(training, self.settings)

    def _show(self, stages: Stages, notes: list[str]) -> None:
        self._abandon_requests()
        self.send('{"run":true}')  # the browser then asks again for what it lacks
        with one_thread():
            result, labels = run_stages(stages), stages.split.labels
            if stages.subject.as_given:  # the last that can fail, before anything is changed
                self._rivals = messages.rivals(stages)
            self._stages = stages
            is_watching = self._is_watching and stages.subject.online is not None
            controls = messages.controls(
                sliders_in_use(stages, is_watching=is_watching),
                {**stages.values, "positive_class": str(labels.sign_names[1])},
                idle={} if is_watching else idle_sliders(result.stages),
                sequence=self._sequence,
                classes=map(str, labels.names) if labels.has_many_classes else (),
                can_play=True,
            )
            layout = messages.Layout(
                can_ask=True, is_watching=self._is_watching, has_card=True, picked=self._picked
            )
            scene = messages.scene(stages, layout, self._sequence, [*self._notes, *notes])
            self._view = f"[{controls},{scene},{messages.glossary()}]"
            self._space = space(stages, self._map, sequence=self._sequence)
            if is_watching:
                self._replay = messages.replay(stages)
            elif self._picked is not None:
                self._point = messages.point(stages, self._picked)

    def _abandon_requests(self) -> None:
        for each in self._requests:
            each.abandon()

    def _answer(self, request: dict[str, Any]) -> None:
        """Solve frames and the rivals' line in threads, so that the kernel stays free."""
        self._abandon_requests()
        stages = self._stages
        frames = background_requests.frames(stages, request)
        started = [BackgroundRequest(each, self.send) for each in frames]
        if background_requests.lacks_rivals(stages, request):
            line = background_requests.rivals_or_failure(stages)
            started.append(BackgroundRequest(line, partial(setattr, self, "_rivals")))
        for each in started:
            each.outcome.add_done_callback(Future.result)  # which logs a failure
        self._requests = tuple(started)

    def close(self) -> None:
        self._abandon_requests()
        super().close()

    def _on_change(self, _: Any, report: dict[str, Any], __: Any) -> None:
        if "request" in report:
            self._answer(report["request"])
            return
        self._sequence, changes = report["sequence"], dict(report["changes"])
        self._is_watching = changes.pop("watch", self._is_watching)
        self._map = changes.pop("map", self._map)
        if "picked" in changes:
            self._picked = card.picked_row(self._stages, changes.pop("picked"))
        sliders = self._stages.subject.sliders
        values = {
            name: _as_stop(sliders[name], value) if name in sliders else value
            for name, value in changes.items()
        }
        try:
            self._show(self._stages.changed(**values), [])
        except DataError as error:  # an exception here would be seen only in Jupyter's log
            self._show(self._stages, [f"The slider went back. {error}"])

    def __repr__(self) -> str:
        return repr(self.result)


def _as_stop(slider: Parameter, value: Any) -> Any:
    """Give a value the type of the stop that it equals, since JSON writes 1.0 as 1."""
    stops = slider.stops
    return stops[stops.index(value)] if value in stops else type(stops[0])(value)


def explore(
    data: Any, y: Any = None, *, settings: Settings | None = None, similarity: Any = None
) -> Explorer:
    """Show the sliders and Explore's views in a notebook's cell.

    A click on a point shows its values, its prediction, each column's effect on its score, and the
    nearest training rows of each class. A menu below the views shows the points before and after
    LMNN's, ITML's or NCA's map, or the kernel embedding. `SLLC` cites the method's source.

    Parameters
    ----------
    data : Dataset, DataFrame or array-like of shape (n_samples, n_features)
        A dataset, or the rows that go with `y`. Of more than 1,500, a stratified sample is shown.
    y : array-like of shape (n_samples,), default=None
        The labels, unless `data` is a Dataset.
    settings : Settings, default=None
        Where the sliders start. None is `Settings.for_dataset`, on which the app opens.
    similarity : object, transformer, callable, Method, str or dict, default=None
        What to show in place of K_A, as in `run`. A `Method`'s parameters become sliders.

    Returns
    -------
    widget : Explorer
        Its `settings` follow the sliders, and move them when assigned. Its `result` is what `run`
        gives there, and its `model` is K_A's `SLLC`, fitted on the training rows.

    Examples
    --------
    >>> from goodsim import explore, load_dataset
    >>> widget = explore(load_dataset("rings", size=100))
    >>> widget.settings = widget.settings.replace(beta=0.1)
    >>> widget.result.n_landmarks
    1
    """
    if isinstance(data, Dataset) != (y is None):
        raise TypeError('Give explore(X, y), or one dataset, as in explore(load_dataset("moons")).')
    return Explorer(data if y is None else Dataset(data, y), settings, similarity)
