"""Hold a visitor's answers to the lessons. The browser keeps them, and this is Python's copy."""

import secrets
from collections.abc import Mapping
from typing import Any

import streamlit as st

from goodsim.lessons.files import Lesson
from goodsim.lessons.prose import Prose
from goodsim.live.answers import answer, outline
from goodsim.live.frames import as_json
from goodsim.ui import lesson_scenes, live, presenting

CHANNEL = "answers"
# How many of the latest answers each message repeats.
N_REPEATED = 5


def _choices() -> dict[tuple[str, int], int | None]:
    """Return the choices by lesson and step. A presentation has its own, for the class."""
    return st.session_state.setdefault("class's answers" if presenting.is_on() else "answers", {})


def chosen(name: str, at: int) -> int | None:
    return _choices().get((name, at))


def show_as(name: str, at: int, choice: int | None) -> None:
    """Show a step as answered or open. An address can ask for that, so it goes on no sheet."""
    _choices()[name, at] = choice
    lesson_scenes.reset_sliders()


def give(prose: Prose, choice: int | None) -> None:
    """Record the visitor's choice for the answer sheet, or with None take it back."""
    show_as(prose.lesson.name, prose.at, choice)
    given = {
        "id": secrets.token_hex(8),
        "lesson": prose.lesson.name,
        "step": prose.at + 1,
        "answer": None if choice is None else answer(prose, choice),
    }
    latest = [*st.session_state.get("answers given", []), given]
    st.session_state.update({"answers given": latest[-N_REPEATED:], "knows earlier answers": True})


def _take_earlier(earlier: Mapping[str, Any], course: Mapping[str, Lesson]) -> None:
    for name, lesson in course.items():
        for at, step in enumerate(lesson.steps):
            choice = earlier.get(f"{name}/{at + 1}")
            if choice in step.choices and chosen(name, at) is None:
                _choices()[name, at] = step.choices.index(choice)
    st.session_state["knows earlier answers"] = True


def offer_sheet(course: Mapping[str, Lesson]) -> None:
    """Offer the answer sheet, except in a presentation, whose answers are not the visitor's."""
    if presenting.is_on():
        st.session_state["answers given"] = []
        return

    def on_change(changes: dict[str, Any]) -> None:
        if isinstance(changes.get("earlier"), dict):
            _take_earlier(changes["earlier"], course)
        if changes.get("forget"):
            st.session_state.update({"answers": {}, "answers given": []})

    message = {
        "course": outline(course.values()),
        "given": st.session_state.get("answers given", []),
        "wantsEarlier": not st.session_state.get("knows earlier answers"),
        "sequence": live.sequence(CHANNEL),
    }
    live.show("sheet", as_json(answers=message), on_change, CHANNEL)
