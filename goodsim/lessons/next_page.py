"""Choosing the page of the app that shows the same views and numbers as an answered step."""

from goodsim.experiment.settings import Settings
from goodsim.lessons.files import QUOTED_VALUE, Step
from goodsim.lessons.scenes import LIVE_VIEWS
from goodsim.lessons.values import Values
from goodsim.methods.parameters import SLIDERS

# Each page's views, and the values that it prints as a lesson does, with nothing to unfold.
SHOWN = {
    "Explore": (
        LIVE_VIEWS,
        (
            *("accuracy", "test_loss", "landmarks", "plain_landmarks", "norm"),
            *("training_rows", "test_rows", "lmnn_neighbors_accuracy", *SLIDERS),
        ),
    ),
    "Compare": (
        ("space", "boundaries", "comparison"),
        ("lmnn_accuracy", "lmnn_neighbors_accuracy", "plain_neighbors_accuracy", *SLIDERS),
    ),
    "Theory": (("bound",), ("bound", "trivial_bound", "rows_needed", "training_rows", *SLIDERS)),
}


def quoted_values(step: Step) -> list[str]:
    """List the values that a step quotes from the scene that its answer shows."""
    values = Values(step.before, step.after)
    references = QUOTED_VALUE.findall("\n".join([*step.choices, step.answer]))
    return [each for each in references if values.find(each)[0].choice == step.after[0].choice]


def page_after(step: Step) -> str | None:
    scene, *others = step.after
    settings = scene.choice.settings
    if others or scene.example or scene.overlay:  # which no page opens on
        return None
    has_other_numbers = {
        "Compare": settings.tune_all,
        "Theory": settings.class_weight or settings.penalty != Settings().penalty,
    }
    quoted = {reference.partition(".")[2] for reference in quoted_values(step)}
    for page, (views, values) in SHOWN.items():
        shows_all = set(scene.views) <= set(views) and quoted <= set(values)
        if shows_all and not has_other_numbers.get(page):
            return page
    return None
