"""What the browser needs to keep a student's answers, and to write them out as a sheet."""

from collections.abc import Iterable
from typing import Any

from goodsim.lessons.files import QUOTED_VALUE, Lesson
from goodsim.lessons.prose import Prose


def outline(lessons: Iterable[Lesson]) -> list[dict[str, Any]]:
    """List every question of the course, so that a sheet has those left open too."""
    # A quoted value would have to be solved, for a step that may never be opened.
    return [
        {"name": lesson.name, "title": lesson.title}
        | {"steps": [QUOTED_VALUE.sub("…", step.title) for step in lesson.steps]}
        for lesson in lessons
    ]


def answer(prose: Prose, said: int) -> dict[str, Any]:
    """Describe an answer. It is known by its text, which survives a reordering of the choices."""
    choice = prose.step.choices[said]
    return {"choice": choice, "words": prose.filled(choice), "isRight": said == prose.step.right}
