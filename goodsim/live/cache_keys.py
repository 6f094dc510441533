"""The keys under which the cache and the browser keep messages. Equal keys mean equal content."""

import hashlib

from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import quoted_beside
from goodsim.methods.description import Description, ScaledMatrix
from goodsim.views.path import path_key, why_not_live
from goodsim.views.replay import exact_stages


def _digest(stages: Stages, *parts: object) -> str:
    """Hash the split and these parts as text, in which 1 and 1.0 differ."""
    return hashlib.blake2b(repr((stages.split_key, parts)).encode(), digest_size=12).hexdigest()


def methods_outside_frames(stages: Stages) -> list[Description]:
    """List the methods whose similarities cannot be worked out from a frame's matrix."""
    is_in_frames = isinstance(stages.fit(stages.subject).matrix, ScaledMatrix)
    return quoted_beside(stages.subject) + ([] if is_in_frames else [stages.subject])


def rivals(stages: Stages) -> str:
    method, settings = stages.subject, stages.settings
    fits = method.space.key(stages.values), *map(stages.key, methods_outside_frames(stages))
    classifier = stages.split.labels.positive, settings.tie_lam, settings.lam
    return _digest(stages, "rivals", method, *fits, *classifier)


def replay(stages: Stages) -> str:
    exact = exact_stages(stages)
    classifier = exact.split.labels.positive, exact.settings.lam
    return _digest(stages, "replay", exact.key(exact.subject), *classifier)


def path(stages: Stages) -> str:
    return _digest(stages, path_key(stages))


def nearest_rows(stages: Stages, *, is_learned: bool = True) -> str:
    fit = effects(stages) if is_learned or stages.subject.own_classifier else None
    return _digest(stages, "nearest", stages.settings.attribute_scaling, fit)


def effects(stages: Stages) -> str:
    return _digest(stages, "effects", stages.key(stages.subject), stages.settings.lam)


def sliders(stages: Stages) -> dict[str, str]:
    """Give each live slider a key, which covers every setting but that slider's own."""
    not_live, values = why_not_live(stages), sorted(stages.values.items())
    return {
        name: _digest(stages, stages.subject, [item for item in values if item[0] != name])
        for name in stages.subject.sliders
        if name not in not_live
    }
